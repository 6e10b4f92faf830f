"""Binding data frames by rows and by columns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, LazyDots
from rlite.library.rlang.quosures import evaluate_dots
from rlite.library.tibble.columns import (
    NameRepair,
    common_size,
    make_tibble,
    numbered_repeats,
    recycled,
    repaired,
    stack_frames,
    starred_rows,
)
from rlite.library.tibble.groups import is_grouped, shaped_like
from rlite.library.tibble.tibbles import as_tibble
from rlite.values import NULL, Atomic, Character, List, Value
from rlite.values.attributes import describe
from rlite.values.coercion import as_list
from rlite.values.frames import height, is_frame, row_names_of
from rlite.values.partitions import Partition


def _unpacked(given: Sequence[tuple[str, Value]]) -> Iterator[tuple[str, Value]]:
    """The arguments, with a list of tables standing for the tables. A named list may be one."""
    for name, x in given:
        if isinstance(x, List) and not is_frame(x) and not _is_table(x):
            yield from _unpacked(x.pairs())
        elif x is not NULL:
            yield name, x


def _is_table(x: List) -> bool:
    if not len(x) or not all(x.name_list()) or any(map(is_frame, x.items)):
        return False
    return not all(item.names is not None and len(item) > 1 for item in x.items)


@builtin("bind_rows")
def bind_rows(ctx: Context, dots: LazyDots, _id: str | None = None) -> List:
    """Data frames one below another, with NA in the columns that some lack.

    `.id` names a column that says which one each row came from.

    > bind_rows(a = tibble(x = 1:2), b = tibble(x = 2.5, y = "k"), .id = "wave")
    """
    return rows_bound(ctx, evaluate_dots(ctx, dots), _id)


def rows_bound(ctx: Context, arguments: Sequence[tuple[str, Value]], id_name: str | None) -> List:
    given = list(_unpacked(arguments))
    frames = [_as_rows(ctx, x, number) for number, (_, x) in enumerate(given, start=1)]
    if not frames:
        return make_tibble({})
    columns = stack_frames(frames).pairs()
    if id_name is not None:
        labels = Character.of([name or str(at + 1) for at, (name, _) in enumerate(given)])
        sources = labels.take(Partition.of_sizes(list(map(height, frames))).codes)
        columns = [(id_name, sources), *(pair for pair in columns if pair[0] != id_name)]
    return shaped_like(frames[0], columns, _stacked_row_names(frames))


def _as_rows(ctx: Context, x: Value, number: int) -> List:
    if is_frame(x):
        return x
    if x.names is None:
        raise RError(
            f"Argument {number} must be a data frame or a named atomic vector.",
            f"It is {describe(x)}.",
        )
    return as_tibble(ctx, as_list(x).bare().with_names(x.names))


def _stacked_row_names(frames: Sequence[List]) -> Atomic | int:
    own = list(map(row_names_of, frames))
    if is_grouped(frames[0]) or not any(isinstance(labels, Character) for labels in own):
        return sum(map(len, own))
    if frames[0].inherits("tbl_df"):
        return starred_rows(sum(map(len, own)))
    texts = [x.strings() if isinstance(x, Character) else [""] * len(x) for x in own]
    return Character.of(numbered_repeats([label for labels in texts for label in labels]))


@builtin("bind_cols", snake_case=("_name_repair",))
def bind_cols(ctx: Context, dots: LazyDots, _name_repair: NameRepair = "unique") -> List:
    """Data frames and vectors side by side. A name that repeats gets its position appended.

    > bind_cols(head(cars, 2), fast = c(FALSE, TRUE))
    """
    return columns_bound(ctx, evaluate_dots(ctx, dots), _name_repair)


def columns_bound(
    ctx: Context, arguments: Sequence[tuple[str, Value]], repair: NameRepair = "unique"
) -> List:
    given = [(name, _as_columns(ctx, name, x)) for name, x in _unpacked(arguments)]
    rows = common_size(frame for _, frame in given) if given else 0
    columns = [
        (name, recycled(column, rows, name or f"..{number}"))
        for number, (_, frame) in enumerate(given, start=1)
        for name, column in frame.pairs()
    ]
    names = repaired([name for name, _ in columns], repair)
    model = given[0][1] if given else make_tibble({})
    own = (row_names_of(frame) for _, frame in given if not is_grouped(model))
    labels = next((x for x in own if isinstance(x, Character) and len(x) == rows), rows)
    if model.inherits("tbl_df") and isinstance(labels, Character):
        labels = starred_rows(rows)
    return shaped_like(model, columns, labels).with_names(names)


def _as_columns(ctx: Context, name: str, x: Value) -> List:
    if is_frame(x):
        return x
    if isinstance(x, List) or len(x.dim or ()) == 2:
        return as_tibble(ctx, x, _name_repair=Character.of("minimal"))
    return make_tibble({name: x})
