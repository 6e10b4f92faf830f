"""Joining two data frames by their common columns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np

from rlite.errors import RError, did_you_mean, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Strings
from rlite.library.base.frames.data_frames import to_frame
from rlite.library.base.frames.factors import categories
from rlite.library.base.time.time_conversion import on_scale_of, spelled_if_time
from rlite.numerics.arrays import Indices
from rlite.numerics.ranks import shell_order
from rlite.numerics.rounding import signif
from rlite.values import Atomic, Character, Double, List, Logical, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.factors import is_factor
from rlite.values.frame_indexing import rows_of
from rlite.values.frames import height, make_frame, row_labels
from rlite.values.grouping import distinct
from rlite.values.joins import Keys, cross_keys, paired_rows, shared_keys
from rlite.values.matching import match_positions
from rlite.values.ordering import order_by
from rlite.values.partitions import Partition, key_ranks
from rlite.values.stacking import stack_columns
from rlite.values.vectors import NA_POSITION

_ROW_NAMES = -1


@builtin("merge", method="default")
def merge(
    ctx: Context,
    x: Value,
    y: Value,
    by: Atomic | None = None,
    by_x: Atomic | None = None,
    by_y: Atomic | None = None,
    all: bool = False,
    all_x: bool | None = None,
    all_y: bool | None = None,
    sort: bool = True,
    suffixes: Strings | None = None,
    no_dups: bool = True,
    incomparables: Atomic | None = None,
) -> List:
    """The rows of two data frames that agree in the key columns, side by side.

    `all.x` and `all.y` keep the rows that have no partner.

    > people <- data.frame(id = 1:3, name = c("ann", "bo", "cy"))
    > merge(people, data.frame(id = c(3, 1), score = c(7, 9)), all.x = TRUE)
    """
    left, right = to_frame(ctx, x), to_frame(ctx, y, "y")
    if not ctx.supplied("by"):
        by = Character.of([name for name in left.name_list() if name in right.name_list()])
    left_keys, left_rest = _keys_and_rest(left, by_x if ctx.supplied("by_x") else by)
    right_keys, right_rest = _keys_and_rest(right, by_y if ctx.supplied("by_y") else by)
    if len(left_keys) != len(right_keys):
        raise RError("'by.x' and 'by.y' specify different numbers of columns")
    key_columns = []
    if left_keys:
        ours, theirs = ([categories(key, "by") for _, key in k] for k in (left_keys, right_keys))
        keep = (all if all_x is None else all_x, all if all_y is None else all_y)
        left_rows, right_rows = _joined_rows(_matching(ctx, ours, theirs, incomparables), *keep)
        merged = [
            _merged_key(ctx, *pair, left_rows, right_rows)
            for pair in zip(ours, theirs, strict=True)
        ]
        if sort:
            is_outer = bool(np.any(np.maximum(left_rows, right_rows) >= NA_POSITION))
            is_plain = len(merged) == 1 and not is_factor(merged[0])
            order = order_by(merged) if is_outer or is_plain else _text_order(merged)
            left_rows, right_rows = left_rows[order], right_rows[order]
            merged = [categories(rows_of(key, order)) for key in merged]
        key_columns = [(name, key) for (name, _), key in zip(left_keys, merged, strict=True)]
    else:
        right_rows, left_rows = paired_rows(cross_keys(height(right), height(left)))
    names = _column_names(key_columns, left_rest, right_rest, suffixes or [".x", ".y"], no_dups)
    columns = [
        *(key for _, key in key_columns),
        *(rows_of(column, left_rows) for _, column in left_rest),
        *(rows_of(column, right_rows) for _, column in right_rest),
    ]
    return make_frame(zip(names, columns, strict=True), len(left_rows))


def _keys_and_rest(
    frame: List, by: Atomic | None
) -> tuple[list[tuple[str, Value]], list[tuple[str, Value]]]:
    columns = frame.pairs()
    places = [] if by is None else list(dict.fromkeys(_key_places(frame.name_list(), by)))
    keys = [
        ("Row.names", row_labels(frame).with_class("AsIs")) if at == _ROW_NAMES else columns[at]
        for at in places
    ]
    return keys, [column for at, column in enumerate(columns) if at not in places]


def _key_places(names: list[str], by: Atomic) -> list[int]:
    if isinstance(by, Character):
        names = ["row.names", *names]
        for name in by.strings():
            if names.count(name) != 1:
                raise RError(
                    "'by' must specify a uniquely valid column",
                    f"There are {names.count(name)} columns '{name}'. {did_you_mean(name, names)}",
                )
        return [names.index(name) - 1 for name in by.strings()]
    if isinstance(by, Logical) and len(by) == len(names):
        return [at for at, flag in enumerate(by.tolist()) if flag]
    numbers = doubles(by)
    if isinstance(by, Logical) or not np.all((numbers >= 0) & (numbers <= len(names))):
        raise RError("'by' must match numbers of columns")
    return [int(number) - 1 for number in numbers]


def _comparable(ctx: Context, key: Atomic, other: Atomic, is_only_key: bool) -> Atomic:
    """R compares dates with text as text, and so too the parts of a key of several columns."""
    if isinstance(other, Character) or is_factor(other):
        return categories(spelled_if_time(ctx, key))
    if is_only_key or not isinstance(key, Double) or key.classes:
        return key
    has_fraction = np.abs(key.data - np.rint(key.data)) > 0
    if not has_fraction.any():
        return key
    return Double(np.where(has_fraction, signif(key.data, 15), key.data))


def _matching(
    ctx: Context, ours: list[Atomic], theirs: list[Atomic], incomparables: Atomic | None
) -> Keys:
    pairs = list(zip(ours, theirs, strict=True))
    keys = shared_keys(
        [_comparable(ctx, left, right, len(pairs) == 1) for left, right in pairs],
        [_comparable(ctx, right, left, len(pairs) == 1) for left, right in pairs],
    )
    if incomparables is None:
        return keys
    if len(ours) > 1:
        raise RError("'incomparables' is supported only for merging on a single column")
    barred = match_positions(ours[0], incomparables) >= 0
    return Keys(Partition(np.where(barred, -1, keys.left.codes), keys.left.count), keys.right)


def _joined_rows(keys: Keys, keep_left: bool, keep_right: bool) -> tuple[Indices, Indices]:
    """The matched pairs key by key, then the lone left rows, then the lone right rows."""
    left_alone, left = _by_key(keys)
    right_alone, right = _by_key(keys.swapped())
    count = keys.left.count
    in_left, in_right = paired_rows(
        Keys(Partition(keys.left.codes[left], count), Partition(keys.right.codes[right], count))
    )
    left_alone = left_alone if keep_left else left_alone[:0]
    right_alone = right_alone if keep_right else right_alone[:0]
    return (
        np.concatenate([left[in_left], left_alone, np.full(len(right_alone), NA_POSITION)]),
        np.concatenate([right[in_right], np.full(len(left_alone), NA_POSITION), right_alone]),
    )


def _by_key(keys: Keys) -> tuple[Indices, Indices]:
    """The left rows that have no partner, and the others sorted by key."""
    matched = keys.matched()
    order = shell_order(np.where(matched, keys.left.codes, -1))
    alone = len(order) - np.count_nonzero(matched)
    return order[:alone], order[alone:]


def _merged_key(
    ctx: Context, ours: Atomic, theirs: Atomic, left_rows: Indices, right_rows: Indices
) -> Atomic:
    from_left = np.count_nonzero(left_rows < NA_POSITION)
    key = rows_of(ours, left_rows[:from_left])
    if from_left < len(left_rows):
        rest = rows_of(theirs, right_rows[from_left:])
        is_text = isinstance(ours, Character) or is_factor(ours)
        rest = spelled_if_time(ctx, rest) if is_text else on_scale_of(ctx, ours, rest)
        key = stack_columns([key, rest])
    return categories(key)


def _text_order(keys: Sequence[Atomic]) -> Indices:
    """R sorts an inner join on a factor or on several keys as text, so 10 comes before 9."""
    ranks = []
    for key in keys:
        codes, values = distinct(key)
        labels = as_character(values.with_attrs(key.attrs) if is_factor(key) else values)
        is_date = key.inherits("Date") or key.inherits("POSIXct")
        ranks.append(key_ranks(values if is_date else Character.of(labels.strings())).take(codes))
    return np.lexsort(ranks[::-1])


def _column_names(
    keys: Sequence[tuple[str, Value]],
    left: Sequence[tuple[str, Value]],
    right: Sequence[tuple[str, Value]],
    suffixes: list[str],
    no_dups: bool,
) -> list[str]:
    if len(suffixes) != 2:
        raise RError("'suffixes' must be two strings")
    key_names, ours, theirs = ([name for name, _ in columns] for columns in (keys, left, right))
    taken = {*ours, *(key_names if no_dups else ())}
    names = [
        *key_names,
        *(name + suffixes[0] if name in theirs else name for name in ours),
        *(name + suffixes[1] if name in taken else name for name in theirs),
    ]
    if repeated := [f"‘{name}’" for name, count in Counter(names).items() if count > 1]:
        plural, verb = ("s", "are") if len(repeated) > 1 else ("", "is")
        warn(f"column name{plural} {', '.join(repeated)} {verb} duplicated in the result")
    return names
