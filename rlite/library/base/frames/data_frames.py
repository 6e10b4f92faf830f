"""Making data frames."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Promise
from rlite.library.base.time.time_conversion import spelled_if_time
from rlite.library.base.vectors.stray_options import caution_about_strays
from rlite.numerics.arrays import recycle
from rlite.syntax.deparse import deparse_line
from rlite.values import (
    NULL,
    Atomic,
    Call,
    Character,
    Integer,
    List,
    Symbol,
    Value,
    Vector,
    check_length,
)
from rlite.values.attributes import SHAPE, class_of, describe
from rlite.values.coercion import as_character
from rlite.values.factors import as_factor
from rlite.values.frame_assignment import refuse_shortened
from rlite.values.frame_indexing import take_rows
from rlite.values.frames import has_automatic_row_names, height, is_frame, make_frame, row_names_of
from rlite.values.grouping import distinct
from rlite.values.lazy import NumberLabels, RowNumbers
from rlite.values.names import make_names

# A vector with one of these classes is a column as it stands.
_COLUMN_CLASSES = frozenset({"factor", "ordered", "Date", "POSIXct", "difftime"})


@builtin("data.frame")
def data_frame(
    ctx: Context,
    dots: Dots,
    row_names: Value | None = None,
    check_rows: bool = False,
    check_names: bool = True,
    fix_empty_names: bool = True,
    stringsAsFactors: bool = False,
) -> List:
    """A table of columns. Short columns are recycled, and lists and matrices are unpacked.

    > data.frame(dose = c(1, 2, 4), arm = "test", log(1:3))
    """
    caution_about_strays(dots, "stringsAsFactors", "check.names")
    columns = dots.values
    if not stringsAsFactors and row_names is None and _are_plain(columns, dots.names):
        names = make_names(dots.names, unique=True) if check_names else dots.names
        return make_frame(zip(names, columns, strict=True), len(columns[0]))
    labels = dots.expressions if fix_empty_names else [Symbol("")] * len(columns)
    parts = [
        _part(ctx, name, value, code, stringsAsFactors)
        for name, value, code in zip(dots.names, columns, labels, strict=True)
    ]
    if check_rows:
        _check_rows(parts)
    frame = _side_by_side(parts, inherit_row_names=not ctx.supplied("row_names"))
    if row_names is not None:
        frame = _with_given_row_names(ctx, frame, row_names)
    return frame.with_names(make_names(frame.name_list(), unique=True)) if check_names else frame


def _are_plain(columns: Sequence[Value], names: Sequence[str]) -> bool:
    """Whether the arguments are the columns as they stand, which is the usual case."""
    if not columns or "" in names:
        return False
    rows = len(columns[0])
    return all(isinstance(x, Atomic) and not x.attrs and len(x) == rows for x in columns)


def bind_columns(
    ctx: Context, arguments: Iterable[tuple[str, Value]], factors: bool = False
) -> List:
    """`data.frame` of values, with the names as they are. A value with no name is its own label."""
    return _side_by_side([_part(ctx, name, value, value, factors) for name, value in arguments])


def _part(ctx: Context, name: str, value: Value, code: Value, factors: bool) -> List:
    """The columns that one argument of `data.frame` gives, under their final names."""
    part = _converted(ctx, value, factors)
    own = part.name_list()
    if len(part) > 1:
        own = own if any(own) else [str(number) for number in range(1, len(part) + 1)]
        return part.with_names([f"{name}.{label}" for label in own] if name else own)
    if not own or own[0]:
        return part
    if isinstance(code, Call) and code.head == "I" and len(code.args) == 1:
        code = code.args[0]
    return part.with_names(
        [name or (code.name if isinstance(code, Symbol) else deparse_line(code))]
    )


def _converted(ctx: Context, x: Value, factors: bool) -> List:
    """A value as a data frame, in which columns that have no name of their own are named ""."""
    if is_frame(x):
        return x
    if "class" in x.attrs and x.classes[0] not in _COLUMN_CLASSES:
        if ctx.find_method("as.data.frame", x) is None:
            return _unclassified(ctx, x, factors)
        converted = ctx.apply("as.data.frame", x, optional=True, stringsAsFactors=factors)
        if not is_frame(converted):
            raise RError(f"as.data.frame gave {describe(converted)}, not a data frame")
        return converted
    return _by_shape(ctx, x, factors)


def _unclassified(ctx: Context, x: Value, factors: bool) -> List:
    if x.inherits("AsIs") and isinstance(x, Vector):
        return _one_column(x, factors=False) if x.dim is None else make_frame({"": x})
    if isinstance(x, Atomic) or x.inherits("list"):
        return _by_shape(ctx, x, factors)
    raise _no_frame(x)


def _by_shape(ctx: Context, x: Value, factors: bool) -> List:
    if x is NULL:
        return make_frame({})
    if not isinstance(x, Vector):
        raise _no_frame(x)
    if len(x.dim or ()) > 1:
        return _matrix_columns(x, factors)
    if isinstance(x, List):
        return bind_columns(ctx, x.pairs(), factors)
    return _one_column(x, factors)


def _no_frame(x: Value) -> RError:
    quoted = ", ".join(f'"{name}"' for name in class_of(x))
    shown = f"c({quoted})" if ", " in quoted else quoted
    return RError(f"cannot coerce class ‘{shown}’ to a data.frame", f"It is {describe(x)}.")


def _one_column(x: Vector, factors: bool) -> List:
    names = x.names
    column = x.without_attrs(*SHAPE) if x.attrs else x
    if factors and isinstance(column, Character):
        column = as_factor(column)
    return make_frame({"": column}, names if names and _can_name_rows(names) else len(x))


def _can_name_rows(labels: Character) -> bool:
    if isinstance(labels, NumberLabels):
        return len(distinct(labels.numbers)[1]) == len(labels)
    texts = set(labels.data.tolist())
    return len(texts) == len(labels) and None not in texts and texts != {""}


def _matrix_columns(x: Vector, factors: bool) -> List:
    """The columns of a matrix, or of an array whose further dimensions are laid side by side."""
    rows, *extents = x.dim or ()
    row_names, *labels = x.dimnames
    names = [""] * math.prod(extents)
    if any(labels):
        names = joined_labels(
            [own or NumberLabels(RowNumbers(n)) for own, n in zip(labels, extents, strict=True)]
        )
    columns = [x.take(np.arange(at * rows, (at + 1) * rows)) for at in range(len(names))]
    if factors:
        columns = [as_factor(x) if isinstance(x, Character) else x for x in columns]
    if any(names):
        names = [name or f"V{number}" for number, name in enumerate(names, start=1)]
    if row_names is not None and not _can_name_rows(row_names):
        row_names = Character.of(make_names(row_names.strings(), unique=True))
    return make_frame(zip(names, columns, strict=True), rows if row_names is None else row_names)


def joined_labels(
    label_sets: Sequence[Character], separator: str = ".", last_fastest: bool = False
) -> list[str]:
    """Every combination of one label from each set. By default the first set varies fastest."""
    check_length(math.prod(map(len, label_sets)))
    step = 1 if last_fastest else -1
    combinations = product(*(labels.strings() for labels in label_sets[::step]))
    return [separator.join(labels[::step]) for labels in combinations]


def _side_by_side(parts: Sequence[List], inherit_row_names: bool = True) -> List:
    heights = [height(part) for part in parts]
    rows = max(heights, default=0)
    for part in parts:
        if 1 < height(part) < rows and isinstance(labels := row_names_of(part), Character):
            refuse_shortened(labels.with_names(labels), parts[heights.index(rows)])
    if any(own < rows and (own == 0 or rows % own) for own in heights):
        sizes = [f"{x.name_list()[0]} has {height(x)}" for x in parts if len(x)]
        raise RError(
            "arguments imply differing number of rows: "
            + ", ".join(map(str, dict.fromkeys(heights))),
            ", ".join(sizes[:10]) + ".",
        )
    columns: list[tuple[str, Value]] = []
    row_names: Atomic | None = None
    for part, own in zip(parts, heights, strict=True):
        if inherit_row_names and row_names is None and _has_telling_row_names(part):
            if own == rows:
                row_names = row_names_of(part)
            else:
                warn("row names were found from a short variable and have been discarded")
        if own < rows:
            part = take_rows(part, recycle(np.arange(own), rows), RowNumbers(rows))
        columns += part.pairs()
    return make_frame(columns, rows if row_names is None else row_names)


def _has_telling_row_names(frame: List) -> bool:
    return not has_automatic_row_names(frame) and height(frame) > 0


def _check_rows(parts: Sequence[List]) -> None:
    named = [as_character(row_names_of(x)).tolist() for x in parts if _has_telling_row_names(x)]
    if any(labels != named[0] for labels in named):
        raise RError("mismatch of row names in arguments of 'data.frame'")


def _with_given_row_names(ctx: Context, frame: List, given: Value) -> List:
    """Row names given as labels, or as the name or number of the column that holds them."""
    if not isinstance(given, Atomic):
        raise RError("invalid 'row.names'", f"It is {describe(given)}.")
    if len(frame) and len(given) == 1 and height(frame) != 1:
        names, key = frame.name_list(), given.tolist()[0]
        number = names.index(key) + 1 if key in names else key
        if not isinstance(number, int | float) or not 1 <= number <= len(frame):
            raise RError("'row.names' should specify one of the variables")
        pairs = frame.pairs()
        given = pairs.pop(int(number) - 1)[1]
        frame = make_frame(pairs, height(frame))
    labels: Atomic = as_character(spelled_if_time(ctx, given))
    if isinstance(given, Integer) and not given.classes:
        labels = given.bare()
    if labels.has_na():
        raise RError("row names contain missing values")
    codes, values = distinct(labels)
    if len(values) < len(labels):
        repeated = as_character(values.take(np.flatnonzero(np.bincount(codes) > 1)))
        raise RError(f"duplicate row.names: {', '.join(repeated.strings())}")
    if len(frame) and len(labels) != height(frame):
        raise RError(
            "row names supplied are of the wrong length",
            f"There are {len(labels)} names for {height(frame)} rows.",
        )
    return frame.with_attr("row.names", labels)


@builtin("as.data.frame", method="default")
def as_data_frame(
    ctx: Context,
    x: Value,
    row_names: Value | None = None,
    optional: bool = False,
    *,
    col_names: Character | None = None,
    check_names: bool | None = None,
    stringsAsFactors: bool = False,
) -> List:
    """A vector, matrix, array or list as a data frame.

    > as.data.frame(matrix(1:4, 2))
    > as.data.frame(list(id = 1:2, arm = c("a", "b")))
    """
    if col_names is not None and isinstance(x, List):
        x = x.with_names(col_names.take(np.arange(len(x))))
    is_known = "class" not in x.attrs or x.inherits("data.frame")
    frame = (_converted if is_known else _unclassified)(ctx, x, stringsAsFactors)
    names = frame.name_list()
    if isinstance(x, List) and x.dim is None and not is_frame(x) and not x.inherits("AsIs"):
        if not optional if check_names is None else check_names:
            names = make_names(names, unique=True)
    elif not optional and not any(names):
        is_matrix = len(x.dim or ()) > 1
        names = [f"V{at + 1}" if is_matrix else ctx.label("x") for at in range(len(names))]
    frame = frame.with_names(names)
    return frame if row_names is None else _with_given_row_names(ctx, frame, row_names)


@builtin("as.data.frame.matrix")
def matrix_as_data_frame(
    ctx: Context,
    x: Value,
    row_names: Value | None = None,
    optional: bool = False,
    *,
    stringsAsFactors: bool = False,
) -> List:
    """A two-way table as a data frame of the same shape, where `as.data.frame` makes it long.

    > as.data.frame.matrix(table(mtcars$cyl, mtcars$am))
    """
    if len(x.dim or ()) != 2:
        raise RError("'x' must have two dimensions")
    plain = x.without_attrs("class", "call") if x.inherits("table") else x
    return as_data_frame(ctx, plain, row_names, optional, stringsAsFactors=stringsAsFactors)


@builtin("as.data.frame", method="data.frame")
def as_plain_data_frame(
    ctx: Context,
    x: List,
    row_names: Value | None = None,
    optional: bool = False,
    stringsAsFactors: bool = False,
) -> List:
    """A data frame without any class that comes before "data.frame". Its columns do not change.

    > as.data.frame(head(cars, 2))
    """
    classes = x.classes
    frame = x.without_attrs("groups")
    if "tbl_df" in classes and isinstance(row_names_of(x), Integer):
        frame = frame.with_attr("row.names", RowNumbers(height(x)))
    if "data.frame" in classes:
        frame = frame.with_class(*classes[classes.index("data.frame") :])
    return frame if row_names is None else _with_given_row_names(ctx, frame, row_names)


def to_frame(ctx: Context, x: Value, label: str = "x") -> List:
    """`as.data.frame(x)`, for the verbs that accept anything that it accepts."""
    frame = (
        x if is_frame(x) else ctx.apply("as.data.frame", Promise(Symbol(label), ctx.env, None, x))
    )
    if not is_frame(frame):
        raise _no_frame(x)
    return frame


@builtin("list2DF")
def list_to_frame(x: List | None = None, nrow: int = 0) -> List:
    """A data frame whose columns are the items of a list, just as they are.

    > list2DF(list(n = 1:2, parts = list(1, 2:3)))
    """
    columns = x.pairs() if x else []
    if len({len(column) for _, column in columns} | ({nrow} - {0})) > 1:
        raise RError("all variables should have the same length")
    return make_frame(columns, RowNumbers(len(columns[0][1]) if columns else check_length(nrow)))


@builtin("is.data.frame")
def is_data_frame(x: Value) -> bool:
    """Whether a value is a data frame.

    > is.data.frame(cars)
    """
    return is_frame(x)


@builtin("I")
def as_is(x: Value) -> Value:
    """A value marked to stay as it is: one column in a data frame, arithmetic in a formula.

    > data.frame(id = 1:2, scores = I(list(1:3, 4:5)))
    """
    return x if x is NULL or x.inherits("AsIs") else x.with_class("AsIs", *x.classes)
