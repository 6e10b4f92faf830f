"""stargazer's tables of data: summary statistics, or the cells themselves."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.interpreter.parameters import Context
from rlite.library.stargazer.options import Variables, relabelled
from rlite.numerics.arrays import Floats
from rlite.render.stargazer import Figures, Row, Rule, Span, StarTable, escaped, row_of
from rlite.values import Double, Integer, Logical, Value
from rlite.values.attributes import is_numeric
from rlite.values.coercion import as_character, as_list, doubles

STATISTICS: Mapping[str, tuple[str, Callable[[Floats], float]]] = {
    "n": ("N", len),
    "mean": ("Mean", np.mean),
    "sd": ("St. Dev.", lambda x: float(x.std(ddof=1)) if len(x) > 1 else math.nan),
    "min": ("Min", np.min),
    "p25": ("Pctl(25)", lambda x: float(np.quantile(x, 0.25))),
    "median": ("Median", np.median),
    "p75": ("Pctl(75)", lambda x: float(np.quantile(x, 0.75))),
    "max": ("Max", np.max),
}
_WHOLE = 1.5e-8


def _is_whole(numbers: Floats) -> bool:
    finite = numbers[np.isfinite(numbers)]
    return bool((np.abs(finite - finite.round()) < _WHOLE).all())


def _transposed(grid: list[list[str]]) -> list[list[str]]:
    return [list(row) for row in zip(*grid, strict=True)]


class DataTable(NamedTuple):
    ctx: Context
    figures: Figures
    variables: Variables
    notes: Sequence[str]
    flip: bool

    def summary(self, x: Value, codes: Sequence[str], logicals: bool) -> StarTable:
        columns = [
            (name, doubles(column))
            for name, column in as_list(x).pairs()
            if is_numeric(column) or (logicals and isinstance(column, Logical))
        ]
        shown = [columns[at] for at in self.variables.shown(self.ctx, [n for n, _ in columns])]
        labels = relabelled([name for name, _ in shown], self.variables.labels)
        grid = [["Statistic", *(STATISTICS[code][0] for code in codes)]]
        for label, (_, numbers) in zip(labels, shown, strict=True):
            present = numbers[~np.isnan(numbers)]
            grid.append([label, *(self._statistic(code, present) for code in codes)])
        return self._table(_transposed(grid) if self.flip else grid, True, True)

    def _statistic(self, code: str, numbers: Floats) -> str:
        value = float(STATISTICS[code][1](numbers)) if len(numbers) or code == "n" else math.nan
        if code == "n" or (code not in ("mean", "sd") and _is_whole(numbers)):
            is_half = not _is_whole(np.array([value]))
            return self.figures._replace(places=int(is_half))(value)
        return self.figures(value)

    def contents(self, x: Value, rownames: bool | None, colnames: bool | None) -> StarTable:
        ctx = self.ctx
        if self.flip:
            flipped = ctx.apply("t", x if x.dim or x.inherits("data.frame") else ctx.apply("t", x))
            return self._replace(flip=False).contents(flipped, rownames, colnames)
        if not x.inherits("data.frame"):
            if len(x.dim or ()) > 2:
                raise RError("stargazer() takes arrays of up to two dimensions")
            x = ctx.apply("unclass", x if len(x.dim or ()) == 2 else ctx.apply("t", x))
        names = [as_character(ctx.apply(generic, x)) for generic in ("rownames", "colnames")]
        frame = ctx.apply("as.data.frame", x)
        stubs, heads = (
            as_character(ctx.apply(generic, frame)).strings() for generic in ("rownames", "names")
        )
        rownames, colnames = (
            len(own) > 0 if wanted is None else wanted
            for wanted, own in zip((rownames, colnames), names, strict=True)
        )
        columns, shown = as_list(frame).items, self.variables.shown(ctx, heads)
        grid = [["", *map(escaped, stubs)]] * rownames
        grid += [[escaped(heads[at]), *self._cells(columns[at])] for at in shown]
        rows = _transposed(grid)[not colnames :]
        if rows and colnames and (labels := self.variables.labels):
            given = zip(rows[0], [*labels.tolist(), *[None] * len(rows[0])], strict=False)
            rows[0] = [name if label is None else label for name, label in given]
        return self._table(rows, rownames, colnames)

    def _cells(self, column: Value) -> list[str]:
        if not isinstance(column, Double | Integer) or not is_numeric(column):
            texts = as_character(self.ctx.apply("as.character", column)).tolist()
            return [escaped(text or "") for text in texts]
        figures = self.figures
        return [
            f"${figures.whole(x) if _is_whole(np.array([x])) else figures(x)}$"
            for x in doubles(column).tolist()
        ]

    def _table(
        self,
        grid: list[list[str]],
        has_stubs: bool,
        has_header: bool,
    ) -> StarTable:
        if not grid or not grid[0]:
            raise RError("there is nothing to show")
        rows = [row_of("text", row[0] if has_stubs else None, row[has_stubs:]) for row in grid]
        header: list[Row | Rule] = [rows.pop(0)._replace(part="header"), "-"] if has_header else []
        notes = [Row("note", None, [Span(note, len(grid[0]))], "left") for note in self.notes]
        return StarTable(["=", *header, *rows, "-", *notes], len(grid[0]) - has_stubs)
