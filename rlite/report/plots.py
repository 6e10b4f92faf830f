"""The report's plots. Their captions, which name these colours, are in the templates."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlite.graphics.date_ticks import DAY, date_ticks
from rlite.graphics.display import Lines, Mark, Page, Panel, Points, Polygons, Rect, Segments, Texts
from rlite.graphics.fonts import Font, Label, label_width
from rlite.graphics.ticks import scale_for, tick_labels, tick_values
from rlite.numerics.arrays import Floats, Indices
from rlite.report.subject import MOST_POINTS, Subject, Variable
from rlite.stats.findings.problem import sample_of_rows

BLUE, ORANGE, RED, INK = "#1F6FB2", "#E08A00", "#C22E2E", "#30363D"
_GRID, _FAINT = "#E6E9ED", "#7A838C"
_FONT = Font(10.5)
WIDE, SMALL = (410.0, 270.0), (280.0, 205.0)
_MOST_LABELS, _MOST_MARKED = 6, 200
_LONGEST_NAME = 18


def flagged_rows(subject: Subject) -> Indices:
    return np.append(subject.diagnosis.influential, subject.diagnosis.outliers)


def shown_rows(subject: Subject) -> Indices:
    """The rows that the plots draw: all, or a sample and those that were flagged."""
    sample = subject.used[sample_of_rows(len(subject.used), MOST_POINTS)]
    flagged = flagged_rows(subject)
    return np.union1d(sample, flagged[sample_of_rows(len(flagged), _MOST_MARKED)])


def shortened(name: str, most: int = _LONGEST_NAME) -> str:
    return name if len(name) <= most else name[: most - 3] + "..."


class Chart:
    """A panel with a grid, that covers the values of two variables.

    The axis of `x_names` or `y_names` has these labels at 0, 1, 2 and so on.
    """

    def __init__(
        self,
        size: tuple[float, float],
        x: Variable,
        y: Variable,
        x_names: Sequence[str] = (),
        y_names: Sequence[str] = (),
    ) -> None:
        self.page = page = Page(*size)
        scales = [scale_for(v.values.min(), v.values.max(), padding=0.05) for v in (x, y)]
        panel = Panel(page.rect, *scales)
        (x_ticks, x_labels), (y_ticks, y_labels) = (
            _ticks(panel, "x", x, x_names),
            _ticks(panel, "y", y, y_names),
        )
        left = (
            10 + 16 * bool(y.name) + max((label_width(one, _FONT) for one in y_labels), default=0)
        )
        self.panel = panel._replace(rect=Rect(left, 36, page.width - 10, page.height - 8))
        box, across, up = self.panel.rect, self.panel.page_x(x_ticks), self.panel.page_y(y_ticks)
        widest = max((label_width(label, _FONT) for label in x_labels), default=0)
        stride = int((widest + 6) * len(x_labels) / box.width) + 1
        page.add(Segments(across, box.bottom, across, box.top, _GRID))
        page.add(Segments(box.left, up, box.right, up, _GRID))
        page.add(Lines([box.left, box.left, box.right], [box.top, box.bottom, box.bottom], _FAINT))
        page.add(Texts(across[::stride], box.bottom - 6, x_labels[::stride], INK, _FONT, vjust=1))
        page.add(Texts(box.left - 5, up, y_labels, INK, _FONT, hjust=1))
        x_title, y_title = (
            shortened(x.title, int(box.width / 6)),
            shortened(y.title, int(box.height / 5)),
        )
        page.add(Texts((box.left + box.right) / 2, 6, [x_title], INK, _FONT, vjust=0))
        page.add(Texts(10, (box.bottom + box.top) / 2, [y_title], INK, _FONT, angle=90))

    def add(self, mark: Mark) -> None:
        self.page.add(mark, self.panel)

    def band(self, x: Floats, middle: Floats, margin: Floats, opacity: str) -> None:
        edge = np.append(middle - margin, (middle + margin)[::-1])
        self.add(Polygons(np.append(x, x[::-1]), edge, fill=BLUE + opacity, colour=None))

    def straight(self, intercept: float, slope: float, colour: str = _FAINT) -> None:
        ends = np.array(self.panel.x.limits())
        self.add(Lines(ends, intercept + slope * ends, colour, 1.2))

    def rows(self, subject: Subject, rows: Indices, x: Floats, y: Floats) -> None:
        """The points of some rows, with those that were flagged in red and named."""
        size, opacity = (
            (5, "B0") if len(rows) <= 150 else (3.6, "70") if len(rows) <= 1000 else (2.6, "48")
        )
        self.add(Points(x, y, INK + opacity, size, symbol=16))
        marked = np.flatnonzero(np.isin(rows, flagged_rows(subject)))
        self.add(Points(x[marked], y[marked], RED, size + 1, symbol=16))
        if 0 < len(marked) <= _MOST_LABELS:
            on_right = self.panel.x.fraction(x[marked]) > 0.6
            across = self.panel.page_x(x[marked]) + np.where(on_right, -6, 6)
            names = [shortened(name) for name in subject.row_names(rows[marked])]
            self.page.add(
                Texts(
                    across,
                    self.panel.page_y(y[marked]),
                    names,
                    RED,
                    _FONT,
                    on_right.astype(np.float64),
                )
            )


def _ticks(
    panel: Panel, axis: str, x: Variable, names: Sequence[str]
) -> tuple[Floats, list[Label]]:
    scale = panel.x if axis == "x" else panel.y
    if names:
        return np.arange(len(names), dtype=float), [shortened(name) for name in names]
    if x.spell:
        return date_ticks(scale, DAY if x.unit == "days" else 1.0)
    ticks = tick_values(scale)
    return ticks, [*tick_labels(ticks, scipen=3)]


def axis(title: str, *values: Floats) -> Variable:
    """An axis that is no variable of the data, and covers all these values."""
    return Variable(title, "", np.concatenate(values))


def jittered(codes: Indices) -> Floats:
    """Places for the points of groups, spread sideways by steps of the golden ratio."""
    return codes + 0.4 * ((np.arange(len(codes)) * 0.618034) % 1 - 0.5)


def group_axis(title: str, count: int) -> Variable:
    return axis(title, np.array([-0.4, count - 0.6]))
