"""Facets: which panels a plot has, where they stand, and which rows each of them shows."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.graphics.fonts import Label
from rlite.graphics.grammar.scales import merged_levels
from rlite.graphics.grammar.table import (
    Level,
    Meaning,
    Table,
    Variable,
    combination_codes,
    height,
    rows_of,
)
from rlite.numerics.arrays import Indices

# The faceting variables in one table, with None for each that it lacks.
Keys: TypeAlias = Sequence[Variable | None]
_Combination: TypeAlias = tuple[Level, ...]
_MOST_PANELS = 2500
_ALL = "(all)"


class Cell(NamedTuple):
    """A panel: its level of each variable, its place, its scales and its strips' lines by side."""

    levels: tuple[Level, ...] = ()
    row: int = 0
    column: int = 0
    x_scale: int = 0
    y_scale: int = 0
    strips: Mapping[str, Sequence[Label]] = {}


def _plain_labels(values: Mapping[str, Sequence[str]]) -> Sequence[Sequence[Label]]:
    return list(values.values())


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
    # The sides of the strips for the variables across, which are all that wrap, and for those down.
    strip_sides: tuple[str, str] = ("top", "right")
    # The axes along which a panel is as long as its range, and those that every panel draws.
    free_space: str = ""
    repeated_axes: str = ""
    # Whether a grid has a last row and column for all of the data.
    margins: bool = False
    # From the values of some variables in each panel, each line of their strips.
    labeller: Callable[[Mapping[str, Sequence[str]]], Sequence[Sequence[Label]]] = _plain_labels

    def cells(self, tables: Sequence[Keys]) -> list[Cell]:
        if not self.names:
            return [Cell()]
        levels = [self._levels(at, tables) for at in range(len(self.names))]
        split = self.row_variables or 0
        down = self._combinations(range(split), levels, tables)
        across = self._combinations(range(split, len(levels)), levels, tables)
        if len(down) * len(across) > _MOST_PANELS:
            raise RError(
                f"The facets would make {len(down) * len(across)} panels.", "Facet by categories."
            )
        rows, columns = grid_shape(len(across), self.rows, self.columns)
        above, beside = self._strips(self.names[split:], across), self._strips(self.names, down)
        along, side = self.strip_sides
        ends = {"top": 0, "left": 0, "bottom": len(down) - 1, "right": len(across) - 1}
        cells = []
        for at, (first, second) in enumerate(product(down, across)):
            if self.row_variables is None:
                row, column = divmod(at, rows)[::-1] if self.by_column else divmod(at, columns)
                scales, strips = (at, at), {along: above[at]}
            else:
                row, column = divmod(at, len(across))
                scales, strips = (column, row), {along: above[column]} if row == ends[along] else {}
                strips |= {side: beside[row]} if column == ends[side] else {}
            x, y = scales[0] * self.free_x, scales[1] * self.free_y
            cells.append(Cell(first + second, row, column, x, y, strips))
        return cells

    def _strips(self, names: Sequence[str], panels: list[_Combination]) -> list[Sequence[Label]]:
        columns = zip(names, zip(*panels, strict=True), strict=False)
        values = {name: Meaning("text", levels).names for name, levels in columns}
        lines = self.labeller(values) if values else []
        return [[line[at] for line in lines] for at in range(len(panels))]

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
        codes = self._codes(variables, levels, tables)
        if self.margins:
            last = tuple(len(levels[at]) for at in variables)
            codes |= {own[:kept] + last[kept:] for own in codes for kept in range(len(own))}
        named = [[*levels[at], _ALL] for at in variables]
        return [tuple(named[at][code] for at, code in enumerate(own)) for own in sorted(codes)]

    def _codes(
        self, variables: range, levels: list[list[Level]], tables: Sequence[Keys]
    ) -> set[tuple[int, ...]]:
        if not variables or not self.drop:
            if math.prod(len(levels[at]) for at in variables) > _MOST_PANELS:
                raise RError(f"The facets would make more than {_MOST_PANELS} panels.")
            return set(product(*(range(len(levels[at])) for at in variables)))
        found: set[tuple[int, ...]] = set()
        for keys in tables:
            codes = [_recoded(key, levels[at]) for at in variables if (key := keys[at]) is not None]
            if len(codes) == len(variables):
                first = np.unique(combination_codes(codes, len(codes[0])), return_index=True)[1]
                found.update(zip(*(code[first].tolist() for code in codes), strict=True))
        if not found:
            raise RError("Faceting variables must have at least one value.")
        return found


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

    def rows_in(cell: Cell) -> Indices:
        wanted = tuple(cell.levels[at] for at, _ in known)
        if _ALL not in wanted:
            return by_levels.get(wanted, codes[:0])
        matches = (
            own
            for levels, own in by_levels.items()
            if all(want in (level, _ALL) for level, want in zip(levels, wanted, strict=True))
        )
        return np.sort(np.concatenate([codes[:0], *matches]))

    chosen = [rows_in(cell) for cell in cells]
    order, panels = np.concatenate(chosen), np.repeat(np.arange(len(cells)), [*map(len, chosen)])
    if len(order) == height(table):
        panels, order = panels[np.argsort(order, kind="stable")], np.sort(order)
    return {**rows_of(table, order), "PANEL": panels}
