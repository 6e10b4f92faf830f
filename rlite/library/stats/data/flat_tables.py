"""Tables of several dimensions laid out flat, with some variables in rows and some in columns."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Numeric
from rlite.library.base.arrays.axes import axes_of, axis_names
from rlite.library.base.frames.data_frames import joined_labels
from rlite.library.base.frames.tables import axis_labels, make_table
from rlite.library.stats.modelling.formulas import frame_of
from rlite.render.alignment import align
from rlite.render.views import Text
from rlite.syntax.trees import walk
from rlite.values import NULL, Atomic, Call, Character, List, Promise, Symbol, Value, Vector
from rlite.values.coercion import as_character, as_list
from rlite.values.conversion import shaped


@builtin("ftable", method="default")
def ftable(
    ctx: Context,
    dots: Dots,
    exclude: Value | None = None,
    row_vars: Atomic | None = None,
    col_vars: Atomic | None = None,
) -> Value:
    """A flat table of a table, or of variables to count. The last variable makes the columns.

    > ftable(Titanic, row.vars = 1:2)
    """
    given = dots.values[0] if len(dots.values) == 1 else NULL
    if given.dim:
        table = ctx.apply("as.table", given)
    else:
        options = {"exclude": exclude or NULL} if ctx.supplied("exclude") else {}
        table = ctx.invoke("table", [*dots.arguments, *options.values()], [*dots.names, *options])
    return _flattened(table, row_vars, col_vars)


@builtin("ftable", method="formula")
def ftable_formula(
    ctx: Context,
    formula: Call,
    data: Value | None = None,
    subset: Promise | None = None,
    na_action: Value = NULL,
) -> Value:
    """A flat table with the left side of a formula in columns and the right side in rows.

    > ftable(Survived ~ Sex + Class, Titanic)
    """
    if len(formula.args) != 2:
        raise RError("'formula' must have both left and right hand sides")
    columns, rows = (_variable_names(side) for side in formula.args)
    if data is not None and data.dim:
        return _flattened(ctx.apply("as.table", data), rows, columns)
    both = formula.with_args([Call("+", formula.args[::-1])], [""])
    variables = dict(frame_of(ctx, both, data=data, subset=subset, na_action=na_action).pairs())
    return _flattened(ctx.apply("table", variables), rows, columns)


def _variable_names(side: Value) -> Character | None:
    names = [x.name for x, _ in walk(side) if isinstance(x, Symbol) and x.name != "+"]
    return None if "." in names else Character.of(names)


def _flattened(table: Value, row_vars: Atomic | None, col_vars: Atomic | None) -> Value:
    if not isinstance(table, Atomic) or isinstance(table, Character):
        raise RError("a flat table must hold numbers")
    axes = range(len(table.dim or ()))
    rows, columns = (
        axes_of(table, chosen, len(table.dim or ())) if chosen and len(chosen) else []
        for chosen in (row_vars, col_vars)
    )
    if row_vars is None:
        columns = [axes[-1]] if col_vars is None else columns
        rows = [axis for axis in axes if axis not in columns]
    elif col_vars is None:
        columns = [axis for axis in axes if axis not in rows]
    if len({*rows, *columns}) < len(rows) + len(columns):
        raise RError("a variable cannot be given twice")
    others = [axis for axis in axes if axis not in rows + columns]
    labels, names = axis_labels(table), axis_names(table)
    shape = [math.prod(len(labels[axis]) for axis in side) for side in (rows, columns, others)]
    cells = table.array().transpose(rows + columns + others).reshape(shape)
    flat = table.kind(cells.sum(axis=2, dtype=table.dtype).ravel("F"))
    row_side, column_side = (
        List.of([labels[axis] for axis in side], [names[axis] for axis in side])
        for side in (rows, columns)
    )
    matrix = shaped(flat, shape[:2]).with_class("ftable")
    return matrix.with_attr("row.vars", row_side).with_attr("col.vars", column_side)


def _side(x: Value, name: str) -> list[tuple[str, Character]]:
    return [(axis, as_character(own)) for axis, own in as_list(x.attrs.get(name, NULL)).pairs()]


def _sides(x: Value) -> tuple[list[tuple[str, Character]], list[tuple[str, Character]]]:
    rows, columns = sides = _side(x, "row.vars"), _side(x, "col.vars")
    shape = tuple(int(np.prod([len(labels) for _, labels in side])) for side in sides)
    if x.dim != shape or not (rows or columns):
        raise RError("'x' must be an \"ftable\" object")
    return sides


@builtin("as.table", method="ftable")
def flat_as_table(x: Numeric) -> Vector:
    """A flat table as a table with a dimension for each variable.

    > dim(as.table(ftable(Titanic)))
    """
    rows, columns = _sides(x)
    variables = [*rows, *columns]
    cells = x.array().reshape([len(labels) for _, labels in variables])
    names, labels = zip(*variables, strict=True)
    return make_table(x.kind(cells.ravel("F")), labels, names)


@builtin("as.data.frame", method="ftable")
def flat_as_data_frame(
    ctx: Context, x: Numeric, optional: bool = False, stringsAsFactors: bool = True
) -> Value:
    """A flat table with one row for each cell.

    > head(as.data.frame(ftable(Titanic)), 2)
    """
    return ctx.apply("as.data.frame", flat_as_table(x), stringsAsFactors=stringsAsFactors)


@builtin("as.matrix", method="ftable")
def flat_as_matrix(x: Numeric, sep: str = "_") -> Vector:
    """A flat table as a matrix, whose labels join the levels of the variables.

    > as.matrix(ftable(gear ~ am + vs, mtcars))
    """
    sides = [_side(x, "row.vars"), _side(x, "col.vars")]
    labels = [
        joined_labels([own for _, own in side], sep, last_fastest=True) if side else None
        for side in sides
    ]
    return shaped(x, x.dim or (), labels, [sep.join(name for name, _ in side) for side in sides])


@builtin("print", method="ftable", visible=False)
def print_flat_table(
    ctx: Context, x: Numeric, digits: int | None = None, zero_print: str = "0"
) -> Value:
    """Print a flat table, with each label only where its level starts.

    > ftable(gear ~ am + vs, mtcars)
    """
    rows, columns = _sides(x)
    cells = as_character(ctx.apply("format", x.bare(), digits=digits)).data
    if zero_print != "0":
        cells = np.where(x.data == 0, zero_print, cells)
    cells = cells.reshape(x.dim or (), order="F")
    above = [""] * len(columns)
    stubs = [align([*above, name, *labels]) for name, labels in _spread(rows)]
    titles = align([*(name for name, _ in columns), *[""] * (len(cells) + 1)])
    headers = [labels for _, labels in _spread(columns)]
    body = [
        align([*(header[at] for header in headers), "", *column], "right")
        for at, column in enumerate(cells.T.tolist())
    ]
    lines = [" ".join(line) for line in zip(*stubs, titles, *body, strict=True)]
    ctx.show(Text("\n".join(lines) + "\n"))
    return x


def _spread(variables: Sequence[tuple[str, Character]]) -> list[tuple[str, list[str]]]:
    """Each variable's labels over all the combinations, blank where the level goes on."""
    extents = [len(labels) for _, labels in variables]
    spread = []
    for at, (name, labels) in enumerate(variables):
        blanks = [""] * (math.prod(extents[at + 1 :]) - 1)
        once = [text for label in labels.strings() for text in (label, *blanks)]
        spread.append((name, once * math.prod(extents[:at])))
    return spread
