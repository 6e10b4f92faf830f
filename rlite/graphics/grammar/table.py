"""The rows of a layer: arrays of one length, named by aesthetic."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rlite.numerics.arrays import Indices, Mask

Column: TypeAlias = NDArray[Any]
Table: TypeAlias = dict[str, Column]
# None is the category of missing values.
Level: TypeAlias = str | None
# A literal is a colour, a shape or the like that passes through no scale.
Kind: TypeAlias = Literal["number", "date", "time", "text", "factor", "ordered", "literal"]

_X_NAMES = (
    *("x", "xmin", "xmax", "xend", "xintercept"),
    *("xlower", "xmiddle", "xupper", "xmin_final", "xmax_final"),
)
_Y_NAMES = (
    *("y", "ymin", "ymax", "yend", "yintercept"),
    *("lower", "middle", "upper", "ymin_final", "ymax_final"),
)
AXIS_OF = {**dict.fromkeys(_X_NAMES, "x"), **dict.fromkeys(_Y_NAMES, "y")}
_MIRROR = dict(zip(_X_NAMES + _Y_NAMES, _Y_NAMES + _X_NAMES, strict=True))


class Meaning(NamedTuple):
    """What the numbers of a column stand for. Those of categories count `levels` from 0."""

    kind: Kind = "number"
    levels: tuple[Level, ...] = ()

    @property
    def is_discrete(self) -> bool:
        return self.kind in ("text", "factor", "ordered")

    @property
    def names(self) -> list[str]:
        return ["NA" if level is None else level for level in self.levels]


class Variable(NamedTuple):
    values: Column
    meaning: Meaning = Meaning()


def scale_name(aesthetic: str) -> str:
    """The scale that an aesthetic is measured on: `ymin` on that of `y`."""
    return AXIS_OF.get(aesthetic, aesthetic)


def mirror_name(name: str, flipped: bool = True) -> str:
    return _MIRROR.get(name, name) if flipped else name


def mirrored(table: Table, flipped: bool) -> Table:
    """The table with its x and y columns exchanged, if `flipped`."""
    return {mirror_name(name, flipped): column for name, column in table.items()}


def height(table: Table) -> int:
    return max(map(len, table.values()), default=0)


def table_of(**columns: ArrayLike) -> Table:
    """A table in which single values are repeated down their columns."""
    return dict(
        zip(columns, np.broadcast_arrays(*map(np.atleast_1d, columns.values())), strict=True)
    )


def rows_of(table: Table, rows: Indices | Mask | slice) -> Table:
    return {name: column[rows] for name, column in table.items()}


def stacked(tables: Sequence[Table]) -> Table:
    """The tables end to end, with the columns that all of them have."""
    tables = [table for table in tables if height(table)]
    shared = [name for name in tables[0] if all(name in t for t in tables)] if tables else []
    return {name: np.concatenate([table[name] for table in tables]) for name in shared}


def is_constant(column: Column) -> bool:
    if not len(column) or column.strides == (0,):
        return True
    return bool(np.all(column == column[0]) or np.all(column != column))


def combination_codes(keys: Iterable[Column], rows: int) -> Indices:
    """A number from 0 for each combination of keys that occurs, in their sorted order."""
    codes = np.zeros(rows, dtype=np.intp)
    for key in keys:
        if not is_constant(key):
            values, places = np.unique(key, return_inverse=True)
            is_first = not codes.any()
            codes = codes * len(values) + places
            codes = codes if is_first else np.unique(codes, return_inverse=True)[1]
    return codes


def pieces(table: Table, *keys: str) -> Iterator[Table]:
    """The rows that share their keys, in the order of the keys."""
    if not height(table):
        return
    codes = combination_codes((table[key] for key in keys), height(table))
    if not codes.any():
        yield table
        return
    order = np.argsort(codes, kind="stable")
    for rows in np.split(order, np.cumsum(np.bincount(codes))[:-1]):
        yield rows_of(table, rows)
