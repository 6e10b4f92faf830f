"""The variables of a formula, and the arguments that refer to its data, for plotting."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.interpreter.parameters import Context, LazyDots, Promise
from rlite.library.graphics.arguments import Arguments
from rlite.numerics.arrays import Indices
from rlite.values import NULL, Call, Character, Environment, List, Logical, Value
from rlite.values.attributes import describe
from rlite.values.coercion import doubles
from rlite.values.frame_indexing import rows_of
from rlite.values.frames import height, row_labels

_DEFERRED = "panel.first", "panel.last"


class FormulaData(NamedTuple):
    """The named variables of a formula. Rows with missing values are kept."""

    response: tuple[str, Value] | None
    predictors: list[tuple[str, Value]]
    row_names: Character
    arguments: Arguments
    # `panel.first` and `panel.last`, which must wait until the plot has its ranges.
    deferred: dict[str, Promise]

    @property
    def columns(self) -> list[tuple[str, Value]]:
        return [*([self.response] if self.response else []), *self.predictors]

    def two_sided(self) -> tuple[str, Value]:
        if self.response is None or not self.predictors:
            raise RError("'formula' missing or incorrect", "It needs two sides, as in y ~ x.")
        return self.response


def _within(ctx: Context, data: Value | None, promise: Promise) -> Promise:
    """An argument that sees the columns of the data before the caller's variables."""
    if data is None or promise.value is not None:
        return promise
    if isinstance(data, Environment):
        return ctx.promise(promise.expression, data)
    if not isinstance(data, List):
        raise RError(
            "'data' must be a data.frame, environment, or list", f"It is {describe(data)}."
        )
    return ctx.promise(promise.expression, promise.env.child(dict(reversed(data.pairs()))))


def _chosen_rows(ctx: Context, subset: Value, count: int) -> Indices:
    if isinstance(subset, Logical):
        return np.flatnonzero(subset.recycled(count).is_true())
    rows = doubles(ctx.apply("[", np.arange(count), subset))
    return rows[~np.isnan(rows)].astype(np.intp)


def formula_data(
    ctx: Context, formula: Call, data: Value | None, dots: LazyDots, subset: Promise | None
) -> FormulaData:
    """Evaluate a formula and `...` in `data`. `subset` also cuts arguments with a value a row."""
    if data is not None and len(data.dim or ()) == 2:
        data = ctx.apply("as.data.frame", data)
    frame = ctx.apply("model.frame", formula, data=data, na_action=ctx.find_function("na.pass"))
    columns, count = frame.pairs() if isinstance(frame, List) else [], height(frame)
    promises = [(name, _within(ctx, data, promise)) for name, promise in dots.items()]
    given = [(name, promise.force()) for name, promise in promises if name not in _DEFERRED]
    chosen = NULL if subset is None else _within(ctx, data, subset).force()
    names = row_labels(frame)
    if chosen is not NULL:
        rows = _chosen_rows(ctx, chosen, count)
        names = names.take(rows)
        columns = [(name, rows_of(column, rows)) for name, column in columns]
        given = [
            (name, rows_of(value, rows) if len(value) == count > 1 else value)
            for name, value in given
        ]
    response = columns.pop(0) if len(formula.args) == 2 else None
    deferred = {name: promise for name, promise in promises if name in _DEFERRED}
    return FormulaData(response, columns, names, Arguments(ctx, given), deferred)
