"""Each finding in words: what was seen, how large it is, what it spoils and what to run next."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Indices
from rlite.render.views import Stack, TemplateView, View
from rlite.report.layout import paragraphs, section, table
from rlite.report.phrases import count, figure, fraction, listed, one_line, p_value, percent
from rlite.report.subject import Subject
from rlite.stats.first_course import correlation_of, rms_error
from rlite.stats.influence import cases_of, cooks_distances, studentized_residuals
from rlite.stats.linear_model import LinearFit

_MOST_ROWS_LISTED, _MOST_ROWS_IN_CODE, _MOST_COEFFICIENTS = 10, 20, 12
_SKEWED, _LARGEST_T = 0.5, 100_000


class Finding(NamedTuple):
    """`size` and `p_value` are those that `diagnose` gives. The rest fills in the templates."""

    name: str
    size: float
    p_value: float
    fields: Mapping[str, object]
    rows: Indices = np.arange(0)

    def clause(self) -> str:
        """What was seen, as part of a sentence."""
        return " ".join(paragraphs("clause", {**self.fields, "finding": self.name}))


def findings_of(subject: Subject) -> list[Finding]:
    found = (_DESCRIBERS[name](subject, name) for name in subject.diagnosis.names)
    return [one._replace(fields={**subject.fields, **one.fields}) for one in found]


def findings(subject: Subject, found: list[Finding]) -> View:
    views = []
    for finding in found:
        steps = TemplateView("report/next_steps", **finding.fields, finding=finding.name).text()
        parts: dict[str, View | str] = {"code": "\n".join([*subject.setup, steps.strip()])}
        if len(finding.rows):
            parts["rows"] = _row_table(subject, finding.rows)
            parts["both_fits"] = _both_fits(subject, finding.rows)
        views.append(section(finding.name, finding.fields, parts, "finding"))
    fields = {**subject.fields, "checked": bool(subject.diagnosis.checked)}
    return section("findings", fields, {"findings": Stack(*views) if views else None})


def _aside(subject: Subject, measured: int) -> str:
    rows = subject.fit.observations - measured
    return count(rows) if rows else ""


def _can_take_logs(subject: Subject) -> bool:
    y, fit = subject.y, subject.fit
    is_plain = not (y.logged or y.spell or subject.through_origin) and fit.offset is None
    return is_plain and y.values.min() > 0 and y.values.max() > 2 * y.values.min()


def _curve(subject: Subject, name: str) -> Finding:
    curves = subject.diagnosis.curves
    first, terms = curves[0], subject.frame.terms.labels
    powers = [
        f"I({subject.predictors[curve.predictor].code}^{power})"
        for curve in curves
        for power in range(2, curve.degree + 1)
    ]
    splines = [
        f"splines::ns({subject.predictors[curve.predictor].code}, {curve.pieces})"
        for curve in curves
        if curve.pieces
    ]
    fields = {
        "predictor": first.predictor,
        "predictors": listed([curve.predictor for curve in curves]),
        "others": listed([curve.predictor for curve in curves[1:]]),
        "pieces": first.pieces,
        "is_cubic": first.degree > 2,
        "share": percent(first.share),
        "p": p_value(first.p_value),
        "aside": _aside(subject, first.rows),
        "powers": " + ".join(power for power in (*powers, *splines) if power not in terms),
    }
    return Finding(name, first.share, first.p_value, fields)


def _spread(subject: Subject, name: str) -> Finding:
    spread = subject.diagnosis.spread
    assert spread is not None
    ends = int(spread.sds.argmin()), int(spread.sds.argmax())
    ratio = float(spread.sds.max() / spread.sds.min())
    if subject.kind == "groups" and spread.by_group:
        factor = subject.factor
        places = [factor.levels[factor.codes[spread.examples[at]]] for at in ends]
    elif spread.by_group and (spread.along or subject.kind == "line"):
        x = subject.predictors[spread.along] if spread.along else subject.x
        places = [x.value(x.values[spread.examples[at]]) for at in ends]
    elif spread.by_group:
        places = [subject.y.amount(subject.fitted[spread.examples[at]]) for at in ends]
    else:
        places = [("lowest", "middle", "highest")[spread.bands[at]] for at in ends]
    unit = subject.y.unit if subject.fit.weights is None else ""
    fields = {
        "along": spread.along,
        "by_group": spread.by_group,
        "aside": _aside(subject, spread.rows),
        "narrow": (
            subject.y._replace(unit=unit).size(spread.sds.min()),
            places[0],
        ),
        "wide": (
            subject.y._replace(unit=unit).size(spread.sds.max()),
            places[1],
        ),
        "ratio": figure(ratio, digits=2) if ratio < 1e6 else "",
        "p": p_value(spread.p_value),
        "try_logs": not spread.along
        and ends == (0, len(spread.sds) - 1)
        and _can_take_logs(subject),
    }
    return Finding(name, ratio, spread.p_value, fields)


def _normality(subject: Subject, name: str) -> Finding:
    shape = subject.diagnosis.normality
    assert shape is not None
    # Heavy tails alone make the skewness of a sample wander far from zero.
    is_skewed = (
        abs(shape.skewness) > _SKEWED and shape.quantile_skewness * np.sign(shape.skewness) > 0.12
    )
    tails = (
        "heavy" if shape.excess_kurtosis > 0.5 else "light" if shape.excess_kurtosis < -0.5 else ""
    )
    fields = {
        "shape": ("right" if shape.skewness > 0 else "left") if is_skewed else tails,
        "aside": _aside(subject, shape.rows),
        "w": fraction(shape.w),
        "p": "" if math.isnan(shape.p_value) else p_value(shape.p_value),
        "skewness": figure(shape.skewness, digits=2),
        "kurtosis": figure(shape.excess_kurtosis, digits=2),
        "try_logs": is_skewed and shape.skewness > 0 and _can_take_logs(subject),
    }
    return Finding(name, shape.w, shape.p_value, fields)


def _order(subject: Subject, name: str) -> Finding:
    order = subject.diagnosis.order
    assert order is not None
    fields = {
        "aside": _aside(subject, order.rows),
        "is_positive": order.correlation > 0,
        "correlation": fraction(order.correlation),
        "durbin_watson": figure(order.durbin_watson),
        "p": p_value(order.p_value),
    }
    return Finding(name, order.correlation, order.p_value, fields)


def _strays(subject: Subject, name: str) -> Finding:
    fit, found = subject.fit, subject.diagnosis
    rows = found.outliers if name == "outlier" else found.influential
    rows = rows[np.argsort(-np.abs(fit.weighted_residuals[rows]), kind="stable")]
    rest, cases = _fit_without(subject, rows), cases_of(fit)
    share = 1 - rest.residual_sum_of_squares / (fit.residual_sum_of_squares or math.nan)
    leverage, cook = fit.leverage[rows].max(), np.fmax.reduce(cooks_distances(cases)[rows])
    positions = ", ".join(map(str, np.sort(subject.data_rows(rows))[: _MOST_ROWS_IN_CODE + 1]))
    fields = {
        "count": count(len(rows)),
        "is_one": len(rows) == 1,
        "rows": listed(subject.row_names(np.sort(rows)), most=5) if len(rows) <= 5 else "",
        "shown": _MOST_ROWS_LISTED if len(rows) > _MOST_ROWS_LISTED else 0,
        "miss": subject.y.amount(abs(miss := rest.residuals[rows[0]])),
        "side": "above" if miss > 0 else "below",
        "rest_rms": subject.y.size(rms_error(rest)),
        "share": percent(share),
        "leverage": fraction(leverage),
        "average_leverage": figure(fit.rank / fit.observations, digits=2),
        "cook": figure(cook) if cook >= 1 else "",
        "loses_a_coefficient": rest.rank < fit.rank,
        "positions": positions if len(rows) <= _MOST_ROWS_IN_CODE else "",
        "subset": subject.subset,
        "height": subject.frame.full_height,
    }
    return Finding(name, share if name == "outlier" else leverage, math.nan, fields, rows)


def _fit_without(subject: Subject, rows: Indices) -> LinearFit:
    kept = np.ones(subject.frame.height)
    kept[rows] = 0
    return subject.problem.reweighted(kept).fit()


def _row_table(subject: Subject, rows: Indices) -> View:
    fit, y, rows = subject.fit, subject.y, rows[:_MOST_ROWS_LISTED]
    predictors = list(subject.predictors.values())[:2]
    scale, t = fit.sigma, studentized_residuals(cases_of(fit))
    cells = [
        [
            name,
            *(x.bare(x.values[at]) for x in (*predictors, y)),
            figure(subject.fitted[at], scale),
            _studentized(t[at]),
            fraction(fit.leverage[at]),
        ]
        for at, name in zip(rows, subject.row_names(rows), strict=True)
    ]
    headers = [
        "Row",
        *(x.name for x in (*predictors, y)),
        "Fitted",
        "Studentised residual",
        "Leverage",
    ]
    return table(headers, cells)


def _studentized(t: float) -> str:
    """Beyond a point, its size depends on rounding alone."""
    if abs(t) > _LARGEST_T:
        return f"beyond {figure(math.copysign(_LARGEST_T, t))}"
    return "" if math.isnan(t) else figure(t)


def _both_fits(subject: Subject, rows: Indices) -> View:
    fit, names = subject.fit, subject.encoding.names
    labels = [*map(one_line, names[:_MOST_COEFFICIENTS]), "r", "R-squared", "r.m.s. error", "Rows"]
    columns = []
    for one in (fit, _fit_without(subject, rows)):
        estimates = one.solution.padded(one.coefficient_table(), math.nan)[:_MOST_COEFFICIENTS]
        cells = [
            "undefined" if math.isnan(b) else f"{figure(b, se)} ({figure(se, se, digits=2)})"
            for b, se, *_ in estimates
        ]
        has_r = subject.kind == "line" and one.has_intercept
        cells.append(fraction(correlation_of(one)) if has_r else "")
        cells.append(fraction(one.r_squared) if one.has_intercept else "")
        columns.append([*cells, figure(rms_error(one)), count(one.observations)])
    lines = [line for line in zip(labels, *columns, strict=True) if line[1]]
    return table(["", "With", "Without"], lines)


_DESCRIBERS: Mapping[str, Callable[[Subject, str], Finding]] = {
    "curve": _curve,
    "spread": _spread,
    "normality": _normality,
    "order": _order,
    "outlier": _strays,
    "influence": _strays,
}
