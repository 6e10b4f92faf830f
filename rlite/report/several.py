"""The sections for several terms: the fit as a whole, each predictor's share, each coefficient."""

from __future__ import annotations

from functools import partial
from itertools import islice

import numpy as np

from rlite.graphics.display import Page, Points, Segments
from rlite.render.views import View
from rlite.report import plots
from rlite.report.comparisons import Comparison, all_comparisons, coefficient, slopes_in_groups
from rlite.report.layout import Plot, section, table
from rlite.report.phrases import figure, fraction, listed, one_line
from rlite.report.subject import Subject
from rlite.stats.first_course import column_correlations, variance_inflations
from rlite.stats.influence import whitened

_MOST_SENTENCES, _MOST_PLOTS, _MOST_ROWS = 12, 6, 30
_HIGH_INFLATION = 5


def strongest(comparisons: list[Comparison], most: int) -> list[Comparison]:
    """Those that lie most standard errors from zero, in the order of the formula."""
    ranked = np.argsort([-abs(one.typical.t) for one in comparisons], kind="stable")
    return [comparisons[at] for at in sorted(ranked[:most])]


def picture(subject: Subject) -> View:
    comparisons = strongest(all_comparisons(subject), _MOST_SENTENCES)
    slopes = strongest([one for one in comparisons if one.column is not None], _MOST_PLOTS)
    parts = {
        "fitted": Plot(partial(_draw_fitted, subject)),
        "coefficients": Plot(partial(_draw_coefficients, subject, comparisons)),
        **{f"added{at}": Plot(partial(_draw_added, subject, one)) for at, one in enumerate(slopes)},
    }
    y, names = subject.y, subject.encoding.names
    fields = {
        **subject.fields,
        "terms": listed([one_line(label) for label in subject.frame.terms.labels]),
        "y_range": y.span(*subject.limits(y)),
        "has_comparisons": bool(comparisons) and subject.can_test,
        "slopes": [one_line(names[one.column or 0]) for one in slopes],
    }
    return section("model_plots", fields, parts)


def _draw_fitted(subject: Subject) -> Page:
    rows, y = plots.shown_rows(subject), subject.y
    across = y._replace(name=f"Fitted {y.name}", values=subject.fitted[rows])
    chart = plots.Chart(plots.SMALL, across, y._replace(values=y.values[rows]))
    chart.straight(0, 1, plots.BLUE)
    chart.rows(subject, rows, subject.fitted[rows], y.values[rows])
    return chart.page


def _draw_coefficients(subject: Subject, comparisons: list[Comparison]) -> Page:
    values, _, margins, _ = np.array([one.typical for one in comparisons[::-1]]).T
    names = [f"{one.x}: {one.level}" if one.level else one.x for one in comparisons[::-1]]
    reach = np.concatenate([values - margins, values + margins, [0]])
    across = subject.y._replace(name=f"Difference in {subject.y.name}", values=reach, spell=None)
    chart = plots.Chart(plots.SMALL, across, plots.group_axis("", len(names)), y_names=names)
    places = np.arange(len(names), dtype=float)
    chart.add(Segments(0, -1, 0, len(names), plots.INK))
    chart.add(Segments(values - margins, places, values + margins, places, plots.BLUE, 2))
    chart.add(Points(values, places, "white", 8, 23, plots.BLUE))
    return chart.page


def _draw_added(subject: Subject, one: Comparison) -> Page:
    """The added-variable plot: y against a column, each less its fit on all other columns."""
    fit, rows, column = subject.fit, plots.shown_rows(subject), one.column or 0
    at, slope = int(fit.solution.kept.searchsorted(column)), coefficient(subject, column).value
    x = whitened(fit.design.take(rows), fit.solution) @ fit.solution.covariance_root()[at]
    x /= fit.unscaled_errors[at] ** 2
    y = fit.residuals[rows] + slope * x
    names = one_line(subject.encoding.names[column]), subject.y.name
    across, up = (plots.axis(f"{name}, adjusted", v) for name, v in zip(names, (x, y), strict=True))
    chart = plots.Chart(plots.SMALL, across, up)
    chart.straight(0, slope, plots.BLUE)
    chart.rows(subject, rows, x, y)
    return chart.page


def correlations(subject: Subject) -> View:
    fit = subject.centred
    # The centred fit has an intercept in front, whether or not the user's has.
    columns = fit.solution.kept[1:] - (not subject.fit.has_intercept)
    names = [one_line(subject.encoding.names[at]) for at in columns]
    alone, partials = column_correlations(fit)
    inflations = variance_inflations(fit)
    rows = [
        [name, fraction(r), fraction(partial_r) if subject.can_test else "", f"{inflation:,.1f}"]
        for name, r, partial_r, inflation in zip(names, alone, partials, inflations, strict=True)
    ]
    plain = {one.column for one in all_comparisons(subject) if one.column is not None}
    is_plain, is_clear = (
        np.isin(columns, list(plain)),
        fit.coefficient_table()[1:, 3] < 0.05,
    )
    tangled = np.flatnonzero(is_plain & (inflations >= _HIGH_INFLATION))
    turned = np.flatnonzero(is_plain & is_clear & (alone * np.sign(partials) < -0.1))
    fields = {
        **subject.fields,
        "multiple_r": fraction(np.sqrt(fit.r_squared)),
        "shown": _MOST_ROWS if len(rows) > _MOST_ROWS else 0,
        "tangled": listed([names[at] for at in tangled]),
        "widening": figure(np.sqrt(inflations[tangled].max(initial=1)), digits=2),
        "turned": listed([names[at] for at in turned]),
        "has_derived_columns": not plain.issuperset(columns.tolist()),
    }
    headers = ["Column", "r alone", "Partial r", "Variance inflation"]
    return section("correlations", fields, {"table": table(headers, rows[:_MOST_ROWS])})


def coefficients(subject: Subject) -> View:
    comparisons, fit, names = all_comparisons(subject), subject.fit, subject.encoding.names
    shown = strongest(comparisons, _MOST_SENTENCES)
    rows = []
    for column in fit.solution.kept[:_MOST_ROWS]:
        value, lower, upper = coefficient(subject, column).texts()
        rows.append([one_line(names[column]), value, f"{lower} to {upper}"])
    terms = subject.frame.terms
    joint = [
        one_line(label)
        for label, members in zip(terms.labels, terms.members, strict=True)
        if not all(map(subject.stands_alone, members))
    ]
    fields = {
        **subject.fields,
        "comparisons": shown,
        "others": len(comparisons) - len(shown),
        "group_slopes": list(islice(slopes_in_groups(subject), _MOST_SENTENCES)),
        "joint": listed(joint),
        "shown": _MOST_ROWS if fit.rank > _MOST_ROWS else 0,
        "y_is_logged": bool(subject.y.logged),
        **_intercept(subject),
    }
    headers = ["Coefficient", "Estimate", "95% interval"][: 2 + subject.can_test]
    return section("coefficients", fields, {"table": table(headers, rows)})


def _intercept(subject: Subject) -> dict[str, object]:
    """The intercept is read only where it is plainly the fit at zero, and zero was observed."""
    if not subject.fit.has_intercept:
        return {"intercept": None}
    start, limits = coefficient(subject, 0), map(subject.limits, subject.predictors.values())
    pairs = zip(subject.predictors, limits, strict=True)
    return {
        "intercept": subject.y.amount(start.value, start.error),
        "never_zero": listed([name for name, (low, high) in pairs if not low <= 0 <= high]),
        "is_plain": not subject.factors and all(map(subject.stands_alone, subject.in_terms)),
    }
