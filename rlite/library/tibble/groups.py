"""Which columns a tibble is grouped by.

Only their names are kept, in the attribute `groups`. Each verb finds the groups anew, so that no
change to the rows can leave them stale.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from rlite.library.base.frames.splitting import pieces_of
from rlite.library.tibble.columns import (
    TIBBLE,
    NameRepair,
    make_tibble,
    repaired,
    stack_frames,
    take,
)
from rlite.values import NULL, Atomic, Character, List, Logical, Value
from rlite.values.factors import is_factor, levels_of, make_factor
from rlite.values.frame_indexing import take_rows
from rlite.values.frames import height, is_frame, make_frame
from rlite.values.lazy import RowNumbers
from rlite.values.partitions import Partition, by_appearance, by_sorted_keys
from rlite.values.rows import row_keys

V = TypeVar("V", bound=Value)


class Groups(NamedTuple):
    rows: Partition
    # One row for each group.
    keys: List


def group_names(frame: List) -> list[str]:
    given = frame.attrs.get("groups")
    if not isinstance(given, Character) or not is_grouped(frame):
        return []
    present = frame.name_list()
    return [name for name in given.strings() if name in present]


def is_grouped(frame: Value) -> bool:
    return frame.inherits("grouped_df") or frame.inherits("rowwise_df")


def keeps_empty_groups(frame: Value) -> bool:
    return "empty" in frame.attrs.get("groups", NULL).attrs


def grouped(frame: List, names: Sequence[str], keep_empty: bool = False) -> List:
    """A tibble that is grouped by these columns, or by none."""
    tibble = make_tibble(frame.pairs(), height(frame))
    if not names:
        return tibble
    groups = Character.of(names).with_attr("empty", Logical.of(True) if keep_empty else None)
    return tibble.with_class("grouped_df", *TIBBLE).with_attr("groups", groups)


def grouped_like(
    model: List,
    columns: Sequence[tuple[str, Value]],
    rows: int,
    repair: NameRepair = "check_unique",
) -> List:
    """A tibble of columns whose names must differ, with those of a model's groups that remain."""
    names = repaired([name for name, _ in columns], repair)
    return grouped(
        make_tibble(columns, rows).with_names(names),
        [key for key in group_names(model) if key in names],
    )


def with_keys_renamed(frame: V, new_names: Mapping[str, str]) -> V:
    """The frame with its groups under their new names. A key that has none is dropped."""
    keys = frame.attrs.get("groups")
    if not isinstance(keys, Character):
        return frame
    renamed = Character.of([new_names[key] for key in keys.strings() if key in new_names])
    return frame.with_attr("groups", renamed.with_attrs(keys.attrs))


def shaped_like(model: List, columns: Iterable[tuple[str, Value]], rows: Atomic | int) -> List:
    """Columns in the same kind of data frame as another, with those of its groups that remain."""
    frame = make_frame(columns, rows)
    frame = frame.with_attrs({**model.attrs, **frame.attrs, "class": model.attrs["class"]})
    return grouped(frame, []) if frame.inherits("grouped_df") and not group_names(frame) else frame


def without_spec(frame: List) -> List:
    """Once its columns are chosen or changed, a table forgets how `read_csv` read it."""
    if not frame.inherits("spec_tbl_df"):
        return frame
    classes = [name for name in frame.classes if name != "spec_tbl_df"]
    return frame.without_attrs("spec", "problems").with_class(*classes)


def columns_named(frame: List, names: Iterable[str]) -> list[tuple[str, Value]]:
    columns = dict(frame.pairs())
    return [(name, columns[name]) for name in names]


def groups_by(frame: List, names: Sequence[str], sort: bool) -> Groups:
    """The groups in the order of their keys, text by code point, or else in order of appearance."""
    columns = columns_named(frame, names)
    if not columns:
        return Groups(Partition.whole(height(frame)), make_tibble({}, 1))
    keys = row_keys(column for _, column in columns)
    rows = by_sorted_keys(keys, code_points=True) if sort else by_appearance(keys)
    return Groups(
        rows, make_tibble([(name, take(x, rows.first)) for name, x in columns], rows.count)
    )


def tibbles_of(table: List, rows: Partition) -> list[Value]:
    """The rows of a tibble that are in each group, cut a column at a time."""
    if not len(table) or any(x.dim or is_frame(x) for x in table.items):
        return [take(table, members) for members in rows.members]
    sizes = rows.sizes.tolist()
    shapes = {size: take(table, np.arange(size)).attrs for size in set(sizes)}
    columns = zip(*(pieces_of(x, rows) for x in table.items), strict=True)
    return [List(list(own), shapes[size]) for own, size in zip(columns, sizes, strict=True)]


def groups_of_frame(frame: List) -> Groups:
    names, rows = group_names(frame), height(frame)
    if frame.inherits("rowwise_df"):
        return Groups(
            Partition(np.arange(rows), rows), make_tibble(columns_named(frame, names), rows)
        )
    groups = groups_by(frame, names, sort=True)
    return _with_empty_groups(groups) if keeps_empty_groups(frame) else groups


def _with_empty_groups(groups: Groups) -> Groups:
    """Within each group of the keys before it, a factor gets all its levels."""
    table = groups.keys
    for at, (name, key) in enumerate(groups.keys.pairs()):
        if is_factor(key):
            levels = levels_of(key)
            outer = groups_by(table, table.name_list()[:at], sort=True).keys
            parents = np.arange(height(outer)).repeat(len(levels))
            every = make_factor(
                np.arange(len(parents)) % len(levels), levels, key.inherits("ordered")
            )
            wanted = make_tibble(
                [*((n, take(x, parents)) for n, x in outer.pairs()), (name, every)]
            )
            table = stack_frames([table, wanted])
            firsts = groups_by(table, table.name_list()[: at + 1], sort=False).rows.first
            kept = np.union1d(np.arange(height(table) - height(wanted)), firsts)
            table = take_rows(table, kept, RowNumbers(len(kept)))
    places, keys = groups_by(table, table.name_list(), sort=True)
    return Groups(Partition(places.codes.take(groups.rows.codes), places.count), keys)
