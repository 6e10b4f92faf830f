"""The section on the residuals: their plots, and which checks were made of them."""

from __future__ import annotations

from functools import partial

import numpy as np

from rlite.graphics.display import Lines, Page
from rlite.numerics.arrays import Floats
from rlite.numerics.distributions import normal
from rlite.render.views import View
from rlite.report import plots
from rlite.report.layout import Plot, paragraphs, section, table
from rlite.report.subject import MOST_POINTS, Subject, Variable
from rlite.stats.findings.diagnosis import NAMES
from rlite.stats.quantile_plots import plotting_positions, quartile_line

_MOST_JOINED = 200


def residuals(subject: Subject) -> View:
    y, found = subject.y, subject.diagnosis
    fitted = y._replace(name=f"Fitted {y.name}", values=subject.fitted)
    order = Variable(
        "Row", "", subject.data_rows(np.arange(subject.frame.height)).astype(np.float64)
    )
    parts: dict[str, Plot | View] = {
        "by_fitted": Plot(partial(_draw, subject, fitted)),
        "by_order": Plot(partial(_draw, subject, order, joined=True)),
        "quantiles": Plot(partial(_draw_quantiles, subject)),
    }
    predictors = list(subject.predictors.values())
    bent = [subject.predictors[curve.predictor] for curve in found.curves]
    shown = [*bent, *(x for x in predictors if x.name not in {one.name for one in bent})][:3]
    parts |= {f"by_x{at}": Plot(partial(_draw, subject, x)) for at, x in enumerate(shown)}
    if subject.kind == "groups":
        parts["by_group"] = Plot(partial(_draw_groups, subject))
    results = {
        name: "found" if name in found.names else "passed" if name in found.checked else "skipped"
        for name in NAMES
    }
    if found.outliers_pull and "influence" not in found.names:
        results["influence"] = "see outlier"
    fields = {**subject.fields, "predictors": [x.name for x in shown], "results": results}
    header, *rows = (line.split(" | ") for line in paragraphs("checks", fields))
    parts["checks"] = table(header, rows, words=2)
    return section("residuals", fields, parts)


def _residual_axis(subject: Subject, values: Floats) -> Variable:
    if subject.fit.weights is not None:
        return plots.axis("Weighted residual", values)
    return Variable("Residual", "", values, subject.y.unit)


def _draw(subject: Subject, x: Variable, joined: bool = False) -> Page:
    rows = plots.shown_rows(subject)
    across, misses = x.values[rows], subject.fit.weighted_residuals[rows]
    chart = plots.Chart(plots.SMALL, x._replace(values=across), _residual_axis(subject, misses))
    chart.straight(0, 0, plots.BLUE)
    if joined and len(rows) <= _MOST_JOINED:
        chart.add(Lines(across, misses, plots.INK + "40"))
    chart.rows(subject, rows, across, misses)
    return chart.page


def _draw_groups(subject: Subject) -> Page:
    rows, factor = plots.shown_rows(subject), subject.factor
    misses, across = (
        subject.fit.weighted_residuals[rows],
        plots.group_axis(factor.name, len(factor.levels)),
    )
    chart = plots.Chart(plots.SMALL, across, _residual_axis(subject, misses), x_names=factor.levels)
    chart.straight(0, 0, plots.BLUE)
    chart.rows(subject, rows, plots.jittered(factor.codes[rows]), misses)
    return chart.page


def _draw_quantiles(subject: Subject) -> Page:
    misses = subject.fit.weighted_residuals[subject.used]
    ordered, n = np.argsort(misses), len(misses)
    ranks = np.arange(n)
    if n > MOST_POINTS:
        # Ranks that are evenly spaced along the axis draw the same picture, tails and all.
        reach = normal.quantile(0.5 / n)
        ranks = np.unique((normal.cdf(np.linspace(reach, -reach, MOST_POINTS)) * n).astype(np.intp))
    scores, heights = normal.quantile(plotting_positions(n)[ranks]), misses[ordered[ranks]]
    chart = plots.Chart(
        plots.SMALL, plots.axis("Normal quantile", scores), _residual_axis(subject, heights)
    )
    chart.straight(*quartile_line(misses), plots.BLUE)
    chart.rows(subject, subject.used[ordered[ranks]], scores, heights)
    return chart.page
