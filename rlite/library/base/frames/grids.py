"""Every combination of some values, as the rows of a data frame."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.numerics.arrays import Indices
from rlite.values import (
    NULL,
    Character,
    List,
    Value,
    Vector,
    check_length,
)
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import as_character
from rlite.values.conversion import from_array
from rlite.values.factors import codes_in_levels, make_factor
from rlite.values.frame_indexing import rows_of
from rlite.values.frames import make_frame
from rlite.values.grouping import distinct
from rlite.values.lazy import LazyText


@builtin("expand.grid")
def expand_grid(
    ctx: Context, dots: Dots = NO_DOTS, KEEP_OUT_ATTRS: bool = True, stringsAsFactors: bool = True
) -> List:
    """A data frame with a row for every combination of the values. The first varies fastest.

    > expand.grid(dose = c(1, 2), arm = c("test", "control"))
    """
    given = list(dots.items())
    if len(given) == 1 and isinstance(given[0][1], List):
        given = given[0][1].pairs()
    axes = [(name or f"Var{at}", x) for at, (name, x) in enumerate(given, start=1)]
    for name, x in axes:
        if x is not NULL and not isinstance(x, Vector):
            raise RError(f"'{name}' must be a vector", f"It is {describe(x)}.")
    frame = grid_of(axes, stringsAsFactors)
    return (
        frame.with_attr("out.attrs", _grid_layout(ctx, axes)) if KEEP_OUT_ATTRS and axes else frame
    )


def grid_of(axes: Sequence[tuple[str, Value]], factors: bool) -> List:
    """Every combination of the values. Text can become factors, with levels in the order given."""
    rows, positions = grid_positions([len(x) for _, x in axes])
    columns = []
    for (name, x), own in zip(axes, positions, strict=True):
        if factors and isinstance(x, Character):
            levels = distinct(x.take(np.flatnonzero(~x.is_na())))[1]
            x = make_factor(codes_in_levels(x, levels), levels)
        if x is not NULL:
            columns.append((name, rows_of(x.without_attrs("dim", "dimnames"), own)))
    return make_frame(columns, rows if axes else 0)


def grid_positions(extents: Sequence[int]) -> tuple[int, list[Indices]]:
    """How many combinations there are, and the place of each on each axis, the first fastest."""
    rows = check_length(math.prod(extents))
    return rows, [
        np.arange(rows) // max(math.prod(extents[:at]), 1) % max(extent, 1)
        for at, extent in enumerate(extents)
    ]


def _grid_layout(ctx: Context, axes: Sequence[tuple[str, Value]]) -> List:
    def labels(name: str, x: Value) -> Character:
        def texts() -> list[str]:
            return as_character(ctx.apply("format", x) if is_numeric(x) else x).strings()

        return LazyText(len(x), lambda: Character.of(f"{name}={text}" for text in texts()))

    names = [name for name, _ in axes]
    dim = from_array(np.array([len(x) for _, x in axes])).with_names(names)
    return List.named({"dim": dim, "dimnames": List.of([labels(*axis) for axis in axes], names)})
