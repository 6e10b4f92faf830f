"""Facets: which panels a plot has, where they stand, and which rows each of them shows."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.graphics.fonts import Label
from rlite.graphics.grammar.scales import merged_levels
from rlite.graphics.grammar.table import Level, Table, Variable, combination_codes, height, rows_of
from rlite.numerics.arrays import Indices

# The faceting variables in one table, with None for each that it lacks.
Keys: TypeAlias = Sequence[Variable | None]
_Combination: TypeAlias = tuple[int, ...]
_MOST_PANELS = 2500


class Cell(NamedTuple):
    """A panel: its level of each variable, its place, its scales and the lines of its strips."""

    levels: tuple[Level, ...] = ()
    row: int = 0
    column: int = 0
    x_scale: int = 0
    y_scale: int = 0
    above: Sequence[Label] = ()
    beside: Sequence[Label] = ()


def _plain_labels(name: str, levels: Sequence[Level]) -> Sequence[Label]:
    return ["NA" if level is None else level for level in levels]


class Facets(NamedTuple):
    """Panels that wrap, or if `row_variables` is given a grid with so many of `names` down it."""

    names: Sequence[str] = ()
    row_variables: int | None = None
    rows: int | None = None
    columns: int | None = None
    by_column: bool = False
    free_x: bool = False
    free_y: bool = False
    drop: bool = True
    strips_below: bool = False
    labeller: Callable[[str, Sequence[Level]], Sequence[Label]] = _plain_labels

    def cells(self, tables: Sequence[Keys]) -> list[Cell]:
        if not self.names:
            return [Cell()]
        levels = [self._levels(at, tables) for at in range(len(self.names))]
        labels = [self.labeller(*pair) for pair in zip(self.names, levels, strict=True)]
        split = self.row_variables or 0
        down = self._combinations(range(split), levels, tables)
        across = self._combinations(range(split, len(levels)), levels, tables)
        if len(down) * len(across) > _MOST_PANELS:
            raise RError(
                f"The facets would make {len(down) * len(across)} panels.", "Facet by categories."
            )
        rows, columns = grid_shape(len(across), self.rows, self.columns)
        cells = []
        for at, (first, second) in enumerate(product(down, across)):
            own = [(levels[i][code], labels[i][code]) for i, code in enumerate(first + second)]
            strips = [label for _, label in own]
            if self.row_variables is None:
                row, column = divmod(at, rows)[::-1] if self.by_column else divmod(at, columns)
                scales, above, beside = (at, at), strips, []
            else:
                row, column = divmod(at, len(across))
                scales, above = (column, row), strips[split:] * (row == 0)
                beside = strips[:split] * (column == len(across) - 1)
            x, y = scales[0] * self.free_x, scales[1] * self.free_y
            cells.append(Cell(tuple(level for level, _ in own), row, column, x, y, above, beside))
        return cells

    def _levels(self, at: int, tables: Sequence[Keys]) -> list[Level]:
        meanings = [key.meaning for keys in tables if (key := keys[at]) is not None]
        if not meanings:
            raise RError(
                "At least one layer must contain all faceting variables.",
                f"No data has `{self.names[at]}`.",
            )
        sort = all(meaning.kind == "text" for meaning in meanings)
        none: list[Level] = []
        return reduce(lambda old, new: merged_levels(old, new.levels, sort), meanings, none)

    def _combinations(
        self, variables: range, levels: list[list[Level]], tables: Sequence[Keys]
    ) -> list[_Combination]:
        if not variables or not self.drop:
            if math.prod(len(levels[at]) for at in variables) > _MOST_PANELS:
                raise RError(f"The facets would make more than {_MOST_PANELS} panels.")
            return list(product(*(range(len(levels[at])) for at in variables)))
        found: set[_Combination] = set()
        for keys in tables:
            codes = [_recoded(key, levels[at]) for at in variables if (key := keys[at]) is not None]
            if len(codes) == len(variables):
                first = np.unique(combination_codes(codes, len(codes[0])), return_index=True)[1]
                found.update(zip(*(code[first].tolist() for code in codes), strict=True))
        if not found:
            raise RError("Faceting variables must have at least one value.")
        return sorted(found)


def _recoded(key: Variable, levels: Sequence[Level]) -> Indices:
    places = {level: at for at, level in enumerate(levels)}
    table = np.array([places.get(level, -1) for level in key.meaning.levels], dtype=np.intp)
    return table[key.values.astype(np.intp)]


def grid_shape(count: int, rows: int | None, columns: int | None) -> tuple[int, int]:
    """The rows and columns that hold so many things: nearly square, and wider than tall."""
    if any(side is not None and side < 1 for side in (rows, columns)):
        raise RError("`nrow` and `ncol` must be whole numbers larger than or equal to 1.")
    if rows is None and columns is None:
        columns = max(count, 1) if count <= 3 else math.ceil(math.sqrt(count))
    columns = columns or math.ceil(count / (rows or 1))
    rows = rows or math.ceil(count / columns)
    if rows * columns < count:
        raise RError(
            f"Need {count} panels, but together `nrow` and `ncol` only provide {rows * columns}."
        )
    return rows, columns


def dealt(table: Table, rows: int, keys: Keys, cells: Sequence[Cell]) -> Table:
    """The rows with their PANEL, from 0. Without a faceting variable, they repeat across it."""
    if len(cells) == 1 and not any(keys):
        return {**table, "PANEL": np.zeros(rows, dtype=np.intp)}
    known = [(at, key) for at, key in enumerate(keys) if key is not None]
    codes = combination_codes((key.values for _, key in known), rows)
    members = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    by_levels = {
        tuple(key.meaning.levels[int(key.values[own[0]])] for _, key in known): own
        for own in members
        if len(own)
    }
    chosen = [by_levels.get(tuple(cell.levels[at] for at, _ in known), codes[:0]) for cell in cells]
    order, panels = np.concatenate(chosen), np.repeat(np.arange(len(cells)), [*map(len, chosen)])
    if len(order) == height(table):
        panels, order = panels[np.argsort(order, kind="stable")], np.sort(order)
    return {**rows_of(table, order), "PANEL": panels}
