"""The sections for one numeric predictor: the scatterplot, the correlation and the slope."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from rlite.graphics.display import Lines, Page, Points
from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.render.views import TemplateView, View
from rlite.report import plots
from rlite.report.comparisons import Comparison, coefficient, of_slope
from rlite.report.layout import Plot, section, table
from rlite.report.phrases import count, exact_p, figure, fraction, p_value
from rlite.report.subject import LEVEL, Subject
from rlite.stats.first_course import Strips, correlation_of, strips, variation
from rlite.stats.inference.association import pearson_test_of
from rlite.stats.inference.result import HypothesisTest

_ROWS_IN_A_STRIP, _FEWEST_STRIPS, _MOST_STRIPS = 8, 3, 10
_WORKED_ROWS = 12
_GRID_POINTS = 100


def comparison(subject: Subject) -> Comparison:
    return of_slope(subject, subject.x, subject.fit.design.width - 1)


def scatterplot(subject: Subject) -> View:
    x, y, averages = subject.x, subject.y, _strips(subject)
    # A mean gets the digits that half the width of its interval calls for.
    mean_x, shrinkage = subject.mean(x.values), math.sqrt(subject.fit.observations) / 2
    fields = {
        **subject.fields,
        "x_range": x.span(*subject.limits(x)),
        "y_range": y.span(*subject.limits(y)),
        "mean_x": x.spell(mean_x)
        if x.spell
        else x.amount(mean_x, subject.sd(x.values) / shrinkage),
        "mean_y": y.amount(subject.mean(y.values), subject.sd(y.values) / shrinkage),
        "has_strips": averages is not None,
    }
    parts = {
        "plot": Plot(partial(_draw, subject, averages)),
        "strips": averages and _strip_table(subject, averages),
    }
    return section("scatterplot", fields, parts)


def _strips(subject: Subject) -> Strips | None:
    rows = subject.used
    if len(rows) < _FEWEST_STRIPS * 3:
        return None
    number = min(max(len(rows) // _ROWS_IN_A_STRIP, _FEWEST_STRIPS), _MOST_STRIPS)
    columns = (subject.y.values[rows], subject.fitted[rows])
    return strips(subject.x.values[rows], columns, subject.weights[rows], number)


def _strip_table(subject: Subject, averages: Strips) -> View:
    x, scale = subject.x, subject.sd(subject.y.values) / 3
    rows = [
        [x._replace(unit="").span(low, high), count(size), *(figure(m, scale, 1) for m in means)]
        for low, high, size, *means in zip(*averages[:3], *averages.means, strict=True)
    ]
    return table([x.title, "Rows", f"Average {subject.y.name}", "Average fitted"], rows)


def _draw(subject: Subject, averages: Strips | None) -> Page:
    x, y, fit, rows = subject.x, subject.y, subject.fit, plots.shown_rows(subject)
    grid, design = _grid(subject)
    middle = fit.solution.predict(design)
    bands: list[tuple[Floats, str]] = []
    if subject.can_test:
        bands = [(fit.margins(design, LEVEL), "40")]
        # With weights, the width of a prediction band depends on the weight of the new case.
        bands += [(fit.margins(design, LEVEL, new_case=True), "18")] * (fit.weights is None)
    reach = np.minimum(bands[-1][0], np.ptp(y.values[rows]) / 2) if bands else 0
    heights = np.concatenate([y.values[rows], middle - reach, middle + reach])
    chart = plots.Chart(plots.WIDE, x._replace(values=grid), y._replace(values=heights))
    for margin, opacity in bands:
        chart.band(grid, middle, margin, opacity)
    chart.rows(subject, rows, x.values[rows], y.values[rows])
    chart.add(Lines(grid, middle, plots.BLUE, 2))
    if averages:
        chart.add(Points(averages.centres, averages.means[0], "white", 8, 23, plots.ORANGE))
    centre = subject.mean(x.values), subject.mean(y.values)
    chart.add(Points(*centre, "black", 10, symbol=3, width=1.8))
    return chart.page


def _grid(subject: Subject) -> tuple[Floats, Design]:
    """Values across the range of x, and the design at them."""
    grid = np.linspace(*subject.limits(subject.x), _GRID_POINTS)
    if subject.kind == "line":
        return grid, Design(len(grid), [()] * subject.fit.has_intercept).extended(grid)
    # A curve's design is known at the rows, so take the first row beyond each value.
    ordered = subject.used[np.argsort(subject.x.values[subject.used])]
    rows = ordered[np.unique(subject.x.values[ordered].searchsorted(grid))]
    return subject.x.values[rows], subject.fit.design.take(rows)


def r_of(subject: Subject) -> float:
    return correlation_of(subject.centred)


def _test_of_r(subject: Subject) -> HypothesisTest | None:
    fit = subject.centred
    can_test = fit.residual_df > 0 and abs(r_of(subject)) < 1
    return pearson_test_of(r_of(subject), fit.observations) if can_test else None


def correlation(subject: Subject) -> View:
    r, test = r_of(subject), _test_of_r(subject)
    fields = {**subject.fields, "r": fraction(r), "sign": np.sign(round(r, 9)), "test": None}
    fields["size"] = fraction(abs(r))
    if test:
        interval = test.interval if subject.fit.weights is None else None
        places = 2 if interval is None or interval.upper - interval.lower > 0.05 else 4
        fields["test"] = {
            "t": figure(test.statistic["t"]),
            "df": count(subject.centred.residual_df),
            "p": p_value(test.p_value),
            "is_clear": test.p_value < 1 - LEVEL,
            "interval": interval and [fraction(end, places) for end in interval[:2]],
        }
        fields["r"] = fraction(r, places)
    is_plain = subject.fit.weights is None and subject.fit.has_intercept
    return section("correlation", fields, {"working": _working(subject) if is_plain else None})


def _working(subject: Subject) -> View:
    x, y, fit, r = subject.x, subject.y, subject.fit, r_of(subject)
    (mean_x, sd_x), (mean_y, sd_y) = (
        (subject.mean(v.values), subject.sd(v.values)) for v in (x, y)
    )
    z_x, z_y = (x.values - mean_x) / sd_x, (y.values - mean_y) / sd_y
    shown = np.arange(min(len(z_x), _WORKED_ROWS))
    rows = [
        [name, x.bare(x.values[at]), y.bare(y.values[at])]
        + [f"{round(z, 3) + 0.0:.3f}" for z in (z_x[at], z_y[at], z_x[at] * z_y[at])]
        for at, name in zip(shown, subject.row_names(shown), strict=True)
    ]
    slope, parts, n = coefficient(subject, 1), variation(fit), fit.observations
    numbers = {
        "sd_x": sd_x,
        "sd_y": sd_y,
        "products": n * r,
        "slope": slope.value,
        "intercept": coefficient(subject, 0).value,
        "sse": parts.unexplained,
        "sigma": fit.sigma,
        "sxx": n * sd_x**2,
        "error": slope.error,
        "t": slope.t,
        "critical": fit.critical_value(LEVEL),
        "rms_error": math.sqrt(parts.unexplained / n),
        "lower": slope.value - slope.margin,
        "upper": slope.value + slope.margin,
    }
    texts = {name: figure(number, digits=5) for name, number in numbers.items()}
    texts["r"] = fraction(r, 5)
    texts |= {"mean_x": _precisely(mean_x, sd_x), "mean_y": _precisely(mean_y, sd_y)}
    fields = {**subject.fields, **texts, "shown": len(shown) if n > len(shown) else 0}
    headers = ["Row", x.name, y.name, "z of x", "z of y", "Product"]
    formulas = TemplateView("report/formulas", **fields).text().rstrip()
    return section(
        "working", fields, {"table": table(headers, rows), "formulas": formulas}, "foldout"
    )


def _precisely(mean: float, sd: float) -> str:
    extra = max(0, math.floor(math.log10(abs(mean) / sd))) if mean else 0
    return figure(mean, digits=min(5 + extra, 15)) if abs(mean) > 1e-9 * sd else "0"


def slope(subject: Subject) -> View:
    x, fit = subject.x, subject.fit
    rise, (low, high) = coefficient(subject, fit.design.width - 1), subject.limits(x)
    fields = {
        **subject.fields,
        "comparison": comparison(subject),
        "slope": figure(rise.value, rise.error),
        "error": figure(rise.error, rise.error),
        "x_range": x.span(low, high),
        "zero_is_in_range": low <= 0 <= high,
        "y_is_logged": bool(subject.y.logged),
    }
    if fit.has_intercept:
        start = coefficient(subject, 0)
        fields["intercept"] = figure(start.value, start.error)
        fields["at_zero"] = (subject.y.amount(start.value, start.error), *start.texts()[1:])
    parts = {"equation": _equation(subject), "tests": _three_tests(subject)}
    return section("slope", fields, parts)


def _equation(subject: Subject) -> str:
    """The line, with enough digits to give its fitted values back even far from zero."""
    low, high = subject.limits(subject.x)
    needed = np.ptp(subject.y.values) / 10
    *start, rise = subject.fit.solution.coefficients.tolist()
    slope, intercept = figure(rise, needed / max(-low, high)), start and figure(start[0], needed)
    if not subject.can_test:
        slope, intercept = figure(rise, digits=7), start and figure(start[0], digits=7)
    view = TemplateView("report/equation", **subject.fields, slope=slope, intercept=intercept)
    return view.text().strip()


def _three_tests(subject: Subject) -> View | None:
    of_r, overall = _test_of_r(subject), subject.fit.overall_test
    if of_r is None or not subject.fit.has_intercept:
        return None
    rise, df = coefficient(subject, 1), count(overall.denominator_df)
    rows = [
        ["r is 0", f"t = {figure(of_r.statistic['t'], digits=4)}", df, exact_p(of_r.p_value)],
        ["The slope is 0", f"t = {figure(rise.t, digits=4)}", df, exact_p(rise.p)],
        [
            "The line explains nothing",
            f"F = {figure(overall.statistic, digits=4)}",
            f"1 and {df}",
            exact_p(overall.p_value),
        ],
    ]
    return table(["Hypothesis", "Statistic", "df", "p-value"], rows)
