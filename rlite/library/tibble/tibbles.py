"""Making tibbles, and moving between row names and a column."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, Dots, LazyDots, Strings
from rlite.library.base.frames.data_frames import to_frame
from rlite.library.base.time.time_conversion import as_column_of_times, spelled_if_time
from rlite.library.rlang.quosures import as_name, capture_dots, mask_of
from rlite.library.tibble.columns import (
    NameRepair,
    combine_pieces,
    common_size,
    is_column,
    make_tibble,
    recycled,
    repaired,
    repaired_by,
    spliced,
    stack_frames,
    take,
)
from rlite.numerics.arrays import Indices
from rlite.values import (
    NULL,
    Atomic,
    Call,
    Character,
    Environment,
    Integer,
    List,
    Logical,
    Symbol,
    Value,
    Vector,
    check_length,
)
from rlite.values.attributes import SHAPE, set_attribute
from rlite.values.coercion import as_list
from rlite.values.frame_indexing import column_positions, take_columns
from rlite.values.frames import has_automatic_row_names, height, is_frame, row_labels, row_names_of
from rlite.values.lazy import RowNumbers


@builtin("tibble", snake_case=("_name_repair",))
@builtin("data_frame", snake_case=("_name_repair",))
def tibble(
    ctx: Context,
    dots: LazyDots,
    _rows: int | None = None,
    _name_repair: Value | None = None,
) -> List:
    """A data frame that keeps names and types as given. Each column can use those before it.

    > tibble(x = 1:3, square = x^2, unit = "m")
    """
    columns: list[tuple[str, Value]] = []
    scope = Environment(None)
    for name, quosure in capture_dots(ctx, dots):
        value = as_column_of_times(ctx, ctx.evaluate(quosure.code, mask_of(scope, quosure.env)))
        if value is not NULL:
            columns += spliced(name, name or quosure.label, value)
            columns = _recycled_together(columns, _rows)
            scope.frame.update(columns)
    names = repaired_by(ctx, [name for name, _ in columns], _name_repair, "check_unique")
    return make_tibble(columns, None if _rows is None else check_length(_rows)).with_names(names)


def _recycled_together(
    columns: list[tuple[str, Value]], rows: int | None = None
) -> list[tuple[str, Value]]:
    size = common_size(column for _, column in columns) if rows is None else check_length(rows)
    return [(name, recycled(column, size, name)) for name, column in columns]


@builtin("tribble")
def tribble(dots: Dots) -> List:
    """A tibble that is typed row by row, after a formula for the name of each column.

    > tribble(~dose, ~effect, 1, 0.25, 2, 0.475)
    """
    names: list[str] = []
    for x in dots.values:
        if (
            not isinstance(x, Call)
            or len(x.args) != 1
            or not isinstance(x.args[0], Symbol | Character)
        ):
            break
        names.append(as_name(x.args[0]))
    cells = list(dots.values[len(names) :])
    if cells and (not names or len(cells) % len(names)):
        raise RError(
            "Data must be rectangular.", f"Found {len(names)} columns and {len(cells)} cells."
        )
    columns = []
    for at, name in enumerate(names):
        own = cells[at :: len(names)]
        is_atomic = all(isinstance(cell, Atomic) and len(cell) == 1 for cell in own)
        columns.append(
            (name, combine_pieces([Logical.of(()), *own], name) if is_atomic else List(own))
        )
    return make_tibble(columns)


@builtin("as_tibble", method="default", snake_case=("_name_repair",))
@builtin("as.tibble", snake_case=("_name_repair",))
@builtin("as_data_frame", snake_case=("_name_repair",))
@builtin("tbl_df", snake_case=("_name_repair",))
def as_tibble(
    ctx: Context,
    x: Value,
    *,
    _name_repair: Value | None = None,
    rownames: Atomic | None = None,
) -> List:
    """A data frame, list, matrix or table as a tibble. `rownames` names a column to keep them in.

    > as_tibble(mtcars[1:2, 1:3], rownames = "model")
    """
    if x.inherits("table"):
        frame = to_frame(
            ctx, ctx.apply("as.data.frame", x, responseName="n", stringsAsFactors=False)
        )
    elif isinstance(x, Atomic) and len(x.dim or ()) < 2:
        frame = to_frame(ctx, x).with_names(["x" if x.inherits("ts") else "value"])
    elif isinstance(x, List) and not x.classes and not x.dim:
        frame = make_tibble(_recycled_together([pair for pair in x.pairs() if pair[1] is not NULL]))
    else:
        frame = to_frame(ctx, x)
    if _name_repair is not None and x.inherits("table"):
        titles = x.attrs.get("dimnames", NULL).name_list() or [""] * (len(frame) - 1)
        frame = frame.with_names([*titles, "n"])
    elif _name_repair is not None and len(x.dim or ()) == 2 and not x.dimnames[1]:
        frame = frame.with_names([""] * len(frame))
    if isinstance(rownames, Character) and not rownames.has_na() and len(rownames) == 1:
        frame = rownames_to_column(frame, rownames.strings()[0])
    result = make_tibble(frame.pairs(), height(frame))
    if is_frame(x) and not x.inherits("tbl_df"):
        result = result.with_attrs({**x.attrs, **result.attrs})
    if rownames is not None and rownames.has_na():
        result = result.with_attr("row.names", row_names_of(frame))
    return result.with_names(repaired_by(ctx, result.name_list(), _name_repair, "check_unique"))


@builtin("is_tibble")
@builtin("is.tibble")
def is_tibble(x: Value) -> bool:
    """Whether a value is a tibble.

    > is_tibble(cars)
    """
    return x.inherits("tbl_df")


def _with_first_column(frame: List, name: str, column: Value) -> List:
    widened = List([column, *frame.items], frame.attrs)
    return remove_rownames(widened.with_names(repaired([name, *frame.name_list()])))


@builtin("rownames_to_column")
def rownames_to_column(_data: DataFrame, var: str = "rowname") -> List:
    """A data frame with its row names moved into a first column.

    > head(rownames_to_column(mtcars[1:2], "model"), 2)
    """
    return _with_first_column(_data, var, row_labels(_data))


@builtin("rowid_to_column")
def rowid_to_column(_data: DataFrame, var: str = "rowid") -> List:
    """A data frame with the number of each row in a first column.

    > head(rowid_to_column(cars), 2)
    """
    return _with_first_column(_data, var, Integer.of(np.arange(1, height(_data) + 1)))


@builtin("column_to_rownames")
def column_to_rownames(ctx: Context, _data: DataFrame, var: str = "rowname") -> Value:
    """A plain data frame with one column moved into the row names.

    > column_to_rownames(tibble(id = c("a", "b"), x = 1:2), "id")
    """
    (at,) = column_positions(_data, Character.of(var))
    rest = take_columns(_data, np.delete(np.arange(len(_data)), at)).with_class("data.frame")
    return ctx.apply("row.names<-", rest, _data.at(at))


@builtin("remove_rownames")
def remove_rownames(_data: DataFrame) -> List:
    """A data frame with its rows numbered afresh.

    > remove_rownames(mtcars[1:2, 1:2])
    """
    return _data.with_attr("row.names", RowNumbers(height(_data)))


def _insertion(count: int, added: int, before: int | None, after: int | None) -> Indices:
    """The order that moves what was added at the end to before or after some place."""
    if before is not None and after is not None:
        raise RError("Can't specify both `.before` and `.after`.")
    place = before - 1 if before is not None else count if after is None else after
    return np.insert(np.arange(count), min(max(place, 0), count), count + np.arange(added))


@builtin("add_row")
@builtin("add_case")
def add_row(
    ctx: Context,
    _data: DataFrame,
    dots: LazyDots,
    _before: int | None = None,
    _after: int | None = None,
) -> Value:
    """A data frame with more rows. Columns that are not given get NA.

    > add_row(head(cars, 2), speed = 30)
    """
    added = tibble(ctx, dots, _rows=None if dots.names else 1)
    if unknown := [name for name in added.name_list() if name not in _data.name_list()]:
        raise RError("New rows can't add columns.", f"There is no column `{unknown[0]}`.")
    order = _insertion(height(_data), height(added), _before, _after)
    return take(stack_frames([_data, added]), order)


@builtin("add_column", snake_case=("_name_repair",))
def add_column(
    ctx: Context,
    _data: DataFrame,
    dots: LazyDots,
    _before: Atomic | None = None,
    _after: Atomic | None = None,
    _name_repair: NameRepair = "check_unique",
) -> List:
    """A data frame with more columns, at the end or beside one given by name or number.

    > add_column(head(cars, 2), id = 1:2, .before = "speed")
    """
    added = tibble(ctx, dots, _rows=height(_data))
    before, after = (
        None if place is None else int(column_positions(_data, place).max(initial=-1)) + 1
        for place in (_before, _after)
    )
    order = _insertion(len(_data), len(added), before, after)
    columns = [*_data.pairs(), *added.pairs()]
    widened = List([columns[at][1] for at in order], _data.attrs)
    return widened.with_names(repaired([columns[at][0] for at in order], _name_repair))


@builtin("enframe")
def enframe(x: Vector, name: str | None = "name", value: str = "value") -> List:
    """A named vector as a tibble of names and values.

    > enframe(c(a = 1, b = 2))
    """
    labels = [] if name is None else [(name, x.names or Integer.of(np.arange(1, len(x) + 1)))]
    return make_tibble([*labels, (value, x.without_attrs(*SHAPE))])


@builtin("deframe")
def deframe(ctx: Context, x: DataFrame) -> Value:
    """The second column of a data frame, named by the first.

    > deframe(tibble(name = c("a", "b"), value = 1:2))
    """
    if not len(x):
        raise RError("`x` must be a one- or two-column data frame in `deframe()`.")
    if len(x) == 1:
        return x.at(0)
    return set_attribute(x.at(1), "names", spelled_if_time(ctx, x.at(0)))


@builtin("lst")
def lst(ctx: Context, dots: LazyDots) -> List:
    """A list whose elements are named by their code, and can use those before them.

    > lst(n = 2, twice = n * 2)
    """
    items: list[tuple[str, Value]] = []
    for name, quosure in capture_dots(ctx, dots):
        value = ctx.evaluate(quosure.code, quosure.env.child(dict(items)))
        items.append((name or quosure.label, value))
    return List.of([value for _, value in items], [name for name, _ in items])


@builtin("as_tibble_row")
def as_tibble_row(x: Value) -> List:
    """A tibble of one row, from a named vector or list.

    > as_tibble_row(quantile(cars$dist))
    """
    cells = as_list(x)
    named = zip(repaired(cells.name_list()), cells.items, strict=True)
    return make_tibble([(name, recycled(cell, 1, name)) for name, cell in named], 1)


@builtin("as_tibble_col", snake_case=("column_name",))
def as_tibble_col(x: Vector, column_name: str = "value") -> List:
    """A tibble of one column.

    > as_tibble_col(1:2, "id")
    """
    return make_tibble({column_name: x})


@builtin("has_name")
def has_name(x: Value, name: Strings) -> Logical:
    """Whether a value has an element with each of some names.

    > has_name(cars, "speed")
    """
    return Logical.of([wanted in x.name_list() for wanted in name])


@builtin("has_rownames")
def has_rownames(_data: Value) -> bool:
    """Whether a data frame's rows have names, and not just their numbers.

    > has_rownames(mtcars)
    """
    return is_frame(_data) and not has_automatic_row_names(_data)


@builtin("tibble_row")
def tibble_row(ctx: Context, dots: LazyDots) -> List:
    """A tibble of one row. A value that is not a vector, such as a fit, goes in a list.

    > tibble_row(name = "line", fit = lm(dist ~ speed, cars))
    """
    cells = lst(ctx, dots)
    return as_tibble_row(List([x if is_column(x) else List([x]) for x in cells.items], cells.attrs))
