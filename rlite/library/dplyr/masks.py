"""Evaluating the arguments of a verb among the columns of a data frame, group by group."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.interpreter.parameters import Context
from rlite.library.base.time.time_conversion import as_column_of_times
from rlite.library.dplyr.shortcuts import Shortcut, all_groups_at_once
from rlite.library.rlang.quosures import Quosure, mask_of
from rlite.library.tibble.columns import combine_pieces, make_tibble, recycled, take
from rlite.library.tibble.groups import Groups, groups_by, groups_of_frame, is_grouped
from rlite.library.tidyselect.selection import select_names
from rlite.syntax.trees import walk
from rlite.values import NULL, Environment, List, Promise, Symbol, Value
from rlite.values.environments import Binding
from rlite.values.frames import height
from rlite.values.partitions import Partition


class Step(NamedTuple):
    """One result of `across`: its name, the column that it comes from, and its code."""

    name: str
    column: str
    quosure: Quosure


class DataMask:
    """The columns as a verb has left them so far, and the group that is being worked on."""

    def __init__(self, ctx: Context, frame: List, groups: Groups) -> None:
        self.ctx = ctx
        self.groups = groups
        self.group = 0
        self.columns = dict(frame.pairs())
        self.used: set[str] = set()
        # The column that `across` is at.
        self.current_column: str | None = None
        # While this is a list, `across` only notes there what it would compute.
        self.plan: list[Step] | None = None
        self._is_rowwise = frame.inherits("rowwise_df")
        # The groups of the rows of the summaries, which are not those of the data.
        self._summaries: dict[str, Partition] = {}
        self._slices: dict[str, Value] = {}
        self._scope = Environment(None, {name: _Slice(self, name) for name in self.columns})

    @property
    def key_names(self) -> list[str]:
        return self.groups.keys.name_list()

    @property
    def size(self) -> int:
        """The number of rows in the current group."""
        rows = self.groups.rows
        return len(rows.codes) if rows.count < 2 else int(rows.sizes[self.group])

    def assign(self, name: str, column: Value, rows: Partition | None = None) -> None:
        """Add or replace a column, or with NULL remove it."""
        if column is NULL:
            self.columns.pop(name, None)
            self._scope.frame.pop(name, None)
            return
        self.columns[name] = column
        self._scope.set(name, _Slice(self, name))
        if rows is not None:
            self._summaries[name] = rows

    def slice_of(self, name: str) -> Value:
        """A column's rows in the current group."""
        if name not in self._slices:
            self.used.add(name)
            part, rows = self.columns[name], self._summaries.get(name, self.groups.rows)
            if rows.count > 1:
                part = take(part, rows.members[self.group])
            is_cell = self._is_rowwise and len(part) and (not part.classes or part.inherits("list"))
            self._slices[name] = part.at(0) if is_cell and isinstance(part, List) else part
        return self._slices[name]

    def selectable(self) -> List:
        """The columns that `across` chooses among: all but the keys."""
        keys = self.key_names
        return make_tibble([pair for pair in self.columns.items() if pair[0] not in keys])

    def each_group(self, quosure: Quosure, only_first: bool = False) -> list[Value]:
        """The value of some code in each group. With no groups it runs once, to show its type."""
        masks, values = self.ctx.state(_ActiveMasks), []
        masks.append(self)
        try:
            for group in range(1 if only_first else max(self.groups.rows.count, 1)):
                self.group, self._slices = group, {}
                value = self.ctx.evaluate(quosure.code, mask_of(self._scope, quosure.env))
                values.append(as_column_of_times(self.ctx, value))
        finally:
            masks.pop()
        return values

    def _at_once(self, quosure: Quosure) -> Shortcut | None:
        if self.groups.rows.count < 2 or self._is_rowwise:
            return None
        columns = {name: Shortcut(x, name in self._summaries) for name, x in self.columns.items()}
        if any(rows.sizes.min() != 1 or rows.sizes.max() != 1 for rows in self._summaries.values()):
            return None
        shortcut = all_groups_at_once(self.ctx, quosure, columns, self.groups.rows)
        if shortcut:
            self.used |= {part.name for part, _ in walk(quosure.code) if isinstance(part, Symbol)}
        return shortcut

    def for_rows(self, name: str, quosure: Quosure) -> Value:
        """The value of some code as a column of the data; or NULL."""
        rows = self.groups.rows
        if shortcut := self._at_once(quosure):
            return take(shortcut.value, rows.codes) if shortcut.is_summary else shortcut.value
        pieces = self.each_group(quosure)
        if all(piece is NULL for piece in pieces):
            return NULL
        if rows.count < 2:
            return recycled(pieces[0], len(rows.codes), name)
        sized = zip(pieces, rows.sizes.tolist(), strict=True)
        stacked = combine_pieces([recycled(piece, size, name) for piece, size in sized], name)
        return take(stacked, rows.slots)

    def for_groups(self, name: str, quosure: Quosure) -> tuple[Value, Partition]:
        """The values of some code for each group end to end, and the group of each."""
        count = self.groups.rows.count
        shortcut = self._at_once(quosure)
        if shortcut and shortcut.is_summary:
            return shortcut.value, Partition(np.arange(count), count)
        pieces = [
            x if x is NULL else recycled(x, height(x), name) for x in self.each_group(quosure)
        ]
        if not count and pieces[0] is not NULL:
            return take(pieces[0], np.arange(0)), self.groups.rows
        return combine_pieces(pieces, name), Partition.of_sizes(list(map(height, pieces)))


class _Slice(Binding):
    __slots__ = ("_mask", "_name")

    def __init__(self, mask: DataMask, name: str) -> None:
        self._mask = mask
        self._name = name

    def resolve(self) -> Value:
        return self._mask.slice_of(self._name)


class _ActiveMasks(list[DataMask]):
    """The masks of the verbs that are running, for `n` and `across` to find the innermost."""


def current_mask(ctx: Context) -> DataMask:
    masks = ctx.state(_ActiveMasks)
    if not masks:
        raise RError(
            "Must only be used inside data-masking verbs like `mutate()`, `filter()`, and "
            "`group_by()`."
        )
    return masks[-1]


def verb_groups(ctx: Context, frame: List, by: Promise | None = None) -> Groups:
    """The groups of a data frame, or those that a verb's `.by` asks for."""
    names = select_names(ctx, frame, by)
    if names and is_grouped(frame):
        raise RError("Can't supply `.by` when `.data` is a grouped data frame.")
    return groups_by(frame, names, sort=False) if names else groups_of_frame(frame)


def mask_for(ctx: Context, frame: List, by: Promise | None = None) -> DataMask:
    return DataMask(ctx, frame, verb_groups(ctx, frame, by))


def ungrouped_mask(ctx: Context, frame: List) -> DataMask:
    return DataMask(ctx, frame.with_class("data.frame"), groups_by(frame, [], sort=False))
