"""The sections for one factor: the groups' points, their means and their differences."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from rlite.graphics.display import Page, Points, Segments
from rlite.numerics.arrays import Floats, Indices
from rlite.render.views import View
from rlite.report import plots
from rlite.report.comparisons import all_comparisons
from rlite.report.layout import Plot, section, table
from rlite.report.phrases import count, figure
from rlite.report.subject import LEVEL, Subject

_MOST_LISTED = 30


class Means(NamedTuple):
    """For each level that has rows: its code, its size, its mean, SD and standard error."""

    codes: Indices
    sizes: Indices
    means: Floats
    sds: Floats
    errors: Floats


def means_of(subject: Subject) -> Means:
    rows = subject.used
    codes, weights = subject.factor.codes[rows], subject.weights[rows]
    present, examples, sizes = np.unique(codes, return_index=True, return_counts=True)
    totals = np.bincount(codes, weights)[present]
    squares = np.bincount(codes, weights * subject.fit.residuals[rows] ** 2)[present]
    sds = np.sqrt(squares / totals * sizes / (sizes - 1))
    return Means(
        present, sizes, subject.fitted[rows[examples]], sds, subject.fit.sigma / np.sqrt(totals)
    )


def extremes(subject: Subject) -> dict[str, object]:
    """The lowest and the highest group, for the answer."""
    groups, levels = means_of(subject), subject.factor.levels
    low, high = (
        (subject.y.amount(groups.means[at], groups.errors[at]), levels[groups.codes[at]])
        for at in (groups.means.argmin(), groups.means.argmax())
    )
    return {"lowest": low, "highest": high, "groups": count(len(groups.codes))}


def picture(subject: Subject) -> View:
    groups, y = means_of(subject), subject.y
    fields = {
        **subject.fields,
        "groups": count(len(groups.codes)),
        "sizes": [count(size) for size in sorted({groups.sizes.min(), groups.sizes.max()})],
        "y_range": y.span(*subject.limits(y)),
    }
    return section("group_plot", fields, {"plot": Plot(partial(_draw, subject, groups))})


def _draw(subject: Subject, groups: Means) -> Page:
    factor, y, rows = subject.factor, subject.y, plots.shown_rows(subject)
    margins = np.nan_to_num(groups.errors * subject.fit.critical_value(LEVEL))
    lower, upper = groups.means - margins, groups.means + margins
    across = plots.group_axis(factor.name, len(factor.levels))
    heights = y._replace(values=np.concatenate([y.values[rows], lower, upper]))
    chart = plots.Chart(plots.WIDE, across, heights, x_names=factor.levels)
    chart.rows(subject, rows, plots.jittered(factor.codes[rows]), y.values[rows])
    beside = groups.codes.astype(np.float64) + 0.32
    chart.add(Segments(beside, lower, beside, upper, plots.BLUE, 2))
    chart.add(Points(beside, groups.means, "white", 8, 23, plots.BLUE))
    return chart.page


def means(subject: Subject) -> View:
    groups, factor = means_of(subject), subject.factor
    critical, rows = subject.fit.critical_value(LEVEL), []
    for code, size, mean, sd, error in list(zip(*groups, strict=True))[:_MOST_LISTED]:
        interval = " to ".join(figure(mean + side * critical * error, error) for side in (-1, 1))
        spread = figure(sd, sd) if size > 1 else ""
        rows.append([factor.levels[code], count(size), figure(mean, error), spread, interval])
    headers = [factor.name, "Rows", f"Mean {subject.y.title}", "SD", "95% interval"]
    shown = table(headers[: 4 + subject.can_test], rows)
    fields = {**subject.fields, "shown": len(rows) if len(rows) < len(groups.codes) else 0}
    return section("group_means", fields, {"table": shown})


def differences(subject: Subject) -> View:
    comparisons, groups = all_comparisons(subject), len(means_of(subject).codes)
    fields = {
        **subject.fields,
        "comparisons": comparisons,
        "others": groups - 1 - len(comparisons),
        "is_pair": groups == 2,
        "y_is_logged": bool(subject.y.logged),
    }
    return section("group_differences", fields, {})
