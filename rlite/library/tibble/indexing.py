"""Where indexing a tibble differs from indexing a data frame."""

from __future__ import annotations

from rlite.errors import RError, did_you_mean, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, Dots, LazyDots
from rlite.library.tibble.columns import cast_like, recycled
from rlite.library.tibble.groups import shaped_like, with_keys_renamed, without_spec
from rlite.values import MISSING, NULL, Atomic, Character, List, Logical, Promise, Value
from rlite.values.attributes import set_attribute
from rlite.values.frame_indexing import column_positions
from rlite.values.frames import height, is_frame, make_frame, row_names_of
from rlite.values.lazy import RowNumbers


@builtin("[", method="tbl_df")
def subset_tibble(ctx: Context, x: DataFrame, dots: LazyDots, drop: bool = False) -> Value:
    """Rows and columns of a tibble, which stay a tibble even if there is one column.

    > as_tibble(cars)[1:2, "dist"]
    """
    options = {"drop": Logical.of(False)} if len(dots) == 2 else {}
    arguments: list[Value | Promise] = [
        x.with_class("data.frame"),
        *dots.promises,
        *options.values(),
    ]
    part = ctx.invoke("[", arguments, ["", *dots.names, *options])
    if not is_frame(part):
        return part
    if drop and len(part) == 1:
        return part.at(0)
    return shaped_like(without_spec(x), part.pairs(), height(part))


@builtin("[<-", method="tbl_df")
def replace_cells(ctx: Context, x: DataFrame, dots: LazyDots, value: Value) -> Value:
    """Replace columns of a tibble, or cells, which must then suit the type of their column.

    > counts <- tibble(n = c(1L, NA)); counts[is.na(counts)] <- 0; counts
    """
    result = ctx.next_method()
    first = dots.promises[0] if len(dots) else None
    if not is_frame(result) or first is None:
        return result
    if first.expression is MISSING:
        if len(dots) == 2 and isinstance(value, Atomic) and not value.dim:
            recycled(value, height(result), "value")
        return result
    if len(dots) == 1 and not first.force().dim:
        return result
    items = list(result.items)
    for at, old in enumerate(x.items[: len(items)]):
        if type(items[at]) is not type(old) and not isinstance(old, Logical):
            items[at] = cast_like(items[at], old)
            if type(items[at]) is not type(old):
                raise RError(
                    "Assigned data must be compatible with existing data.",
                    f"Column `{x.name_list()[at]}` is {old.typeof}. Convert it first.",
                )
    return List(items, result.attrs)


@builtin("$<-", method="tbl_df")
@builtin("[[<-", method="tbl_df")
def replace_column(ctx: Context, x: DataFrame, dots: LazyDots, value: Value) -> Value:
    """Replace a column of a tibble. Unlike that of a data frame, it keeps its names.

    > fitted <- tibble(id = 1:2); fitted$y <- c(a = 1, b = 2); fitted$y
    """
    result = ctx.next_method()
    if not is_frame(result):
        return result
    if len(dots) == 1 and isinstance(value, Atomic):
        value = recycled(value, height(result), "value")
    if isinstance(row_names_of(x), Character):
        result = List(result.items, {**result.attrs, "row.names": RowNumbers(height(x))})
    if len(dots) != 1 or not isinstance(value, Atomic) or "names" not in value.attrs:
        return result if len(result) >= len(x) else shaped_like(x, result.pairs(), height(x))
    key = dots.promises[0].force()
    (at,) = column_positions(result, key)
    items = list(result.items)
    items[at] = value
    return List(items, result.attrs)


@builtin("cbind", method="grouped_df")
def cbind_grouped(ctx: Context, dots: LazyDots) -> Value:
    """`bind_cols`, so that the groups are kept.

    > cbind(dplyr::group_by(head(cars, 2), speed), id = 1:2)
    """
    return ctx.invoke("bind_cols", dots.promises, dots.names)


@builtin("as.data.frame", method="tbl_df")
def as_plain_frame(ctx: Context, x: DataFrame, dots: Dots) -> Value:
    """A tibble as a plain data frame, without its groups, row names or the names in its columns.

    > as.data.frame(tibble(x = 1:2))
    """
    columns = [
        (n, c.with_attr("names", None) if isinstance(c, Atomic) else c) for n, c in x.pairs()
    ]
    frame = make_frame(columns, height(x))
    return ctx.forward("as.data.frame", frame, dots=dots)


@builtin("$", method="tbl_df")
def tibble_column(x: DataFrame, name: str) -> Value:
    """A column of a tibble by its whole name. Any other name gives NULL, with a warning.

    > as_tibble(cars)$dist[1:3]
    """
    column = x.get(name)
    if column is None:
        warn(f"Unknown or uninitialised column: `{name}`.", did_you_mean(name, x.name_list()))
    return column or NULL


@builtin("names<-", method="grouped_df")
def rename_grouped(x: DataFrame, value: Value) -> Value:
    """Rename the columns of a grouped tibble, which stays grouped by the same ones.

    > setNames(dplyr::group_by(cars, speed), c("mph", "feet"))
    """
    renamed = set_attribute(x, "names", value)
    return with_keys_renamed(renamed, dict(zip(x.name_list(), renamed.name_list(), strict=True)))
