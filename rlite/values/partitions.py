"""Rows dealt into numbered groups: the basis of `split`, `table`, `aggregate` and `group_by`."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from rlite.numerics.arrays import Indices
from rlite.numerics.ranks import dense_ranks
from rlite.values.collation import collation_ranks
from rlite.values.factors import codes_of, levels_of
from rlite.values.grouping import distinct, groups_of_rows
from rlite.values.vectors import NA_POSITION, Atomic, Character, Double, Integer, check_length

# For fewer numbers, sorting them all is quicker than first finding the distinct ones.
_FEW_TO_SORT = 20_000
_BLOCK = 1 << 15


class Partition:
    """The group of each row, counted from 0. A stray row, coded -1, is in no group."""

    def __init__(self, codes: Indices, count: int) -> None:
        self.codes = codes
        self.count = count

    @staticmethod
    def whole(rows: int) -> Partition:
        return Partition(np.zeros(rows, dtype=np.intp), 1)

    @staticmethod
    def of_sizes(sizes: Sequence[int] | Indices) -> Partition:
        """Consecutive runs of rows."""
        check_length(int(np.sum(sizes)))
        return Partition(np.arange(len(sizes)).repeat(sizes), len(sizes))

    @cached_property
    def has_strays(self) -> bool:
        return len(self.codes) > 0 and self.codes.item(self.codes.argmin()) < 0

    @cached_property
    def sizes(self) -> Indices:
        members = self.codes[self.codes >= 0] if self.has_strays else self.codes
        return np.bincount(members, minlength=self.count)

    @cached_property
    def starts(self) -> Indices:
        """Where each group begins in `order`."""
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def order(self) -> Indices:
        """The rows of the first group, then those of the second, and so on."""
        rows = len(self.codes)
        if self.count < 2**15:  # numpy sorts short integers by radix.
            order = np.argsort(self.codes.astype(np.int16), kind="stable")
        else:
            order = np.sort(self.codes * rows + np.arange(rows)) % max(rows, 1)
        return order[rows - int(self.sizes.sum()) :]

    @cached_property
    def slots(self) -> Indices:
        """Where each row is in `order`, which puts pieces end to end back in the rows' order."""
        slots = np.full(len(self.codes), NA_POSITION, dtype=np.intp)
        slots[self.order] = np.arange(len(self.order))
        return slots

    @cached_property
    def places(self) -> Indices:
        """The place of each row within its group, from 0."""
        places: Indices = self.slots - np.append(self.starts, 0).take(self.codes)
        return places

    @cached_property
    def members(self) -> list[Indices]:
        """The rows of each group."""
        order = self.order
        bounds = zip(self.starts.tolist(), self.sizes.tolist(), strict=True)
        return [order[start : start + size] for start, size in bounds]

    @cached_property
    def first(self) -> Indices:
        """The first row of each group; past the end for an empty one."""
        first = np.full(self.count + 1, NA_POSITION, dtype=np.intp)
        first[self.codes[::-1]] = np.arange(len(self.codes) - 1, -1, -1)
        return first[:-1]

    def tables(self) -> Iterator[Indices]:
        """The rows of the groups as matrices: one for each size, with a line for each group."""
        for alike in by_appearance([Integer.of(self.sizes)]).members:
            yield self.order.take(self.starts[alike, np.newaxis] + np.arange(self.sizes[alike[0]]))

    def reordered(self, groups: Indices, in_place: bool = False) -> Partition:
        """Only these groups, numbered in this order. In place, this partition is used up."""
        numbers = np.full(self.count + 1, -1, dtype=np.intp)
        numbers[groups] = np.arange(len(groups))
        codes = self.codes if in_place else np.empty_like(self.codes)
        for start in range(0, len(codes), _BLOCK):
            codes[start : start + _BLOCK] = numbers.take(self.codes[start : start + _BLOCK])
        chosen = Partition(codes, len(groups))
        for known in ("first", "sizes"):
            if known in vars(self):
                vars(chosen)[known] = vars(self)[known][groups]
        return chosen

    def occupied(self) -> tuple[Partition, Indices]:
        """The partition without its empty groups, and the old numbers of those that remain."""
        groups = np.flatnonzero(self.sizes)
        return self if len(groups) == self.count else self.reordered(groups), groups


def crossed(factors: Sequence[Integer]) -> Partition:
    """A group for every combination of levels, the first factor varying fastest."""
    extents = [len(levels_of(factor)) for factor in factors]
    count = check_length(math.prod(extents))
    codes = codes_of(factors[0])
    stride = extents[0]
    for factor, extent in zip(factors[1:], extents[1:], strict=True):
        own = codes_of(factor)
        strays = (own | codes) < 0
        codes += own * stride
        codes[strays] = -1
        stride *= extent
    return Partition(codes, count)


def by_appearance(keys: Sequence[Atomic]) -> Partition:
    """A group for each combination of keys that occurs. NA is a key like any other."""
    codes, first = groups_of_rows(keys)
    groups = Partition(codes, len(first))
    groups.first = first
    return groups


def by_sorted_keys(
    keys: Sequence[Atomic], drop_na: bool = False, code_points: bool = False
) -> Partition:
    """The same groups in the order of the keys, NA last. Text may sort by its code points."""
    groups = by_appearance(keys)
    values = [key.take(groups.first) for key in keys]
    order = np.lexsort([key_ranks(key, code_points) for key in reversed(values)])
    if drop_na:
        order = order[~np.any([key.is_na() for key in values], axis=0)[order]]
    return groups.reordered(order, in_place=True)


def key_ranks(x: Atomic, code_points: bool = False) -> Indices:
    """The place of each element among the sorted distinct values, from 0. NA comes last."""
    if isinstance(x, Character) and not code_points:
        return collation_ranks(x)
    if isinstance(x, Double) and 0 < len(x) < _FEW_TO_SORT and not x.has_na():
        return dense_ranks(x.data)
    codes, values = distinct(x)
    data = values.data
    if isinstance(values, Character):
        data = np.array(values.strings(), dtype=np.dtypes.StringDType())
    order = np.argsort(data)
    if values.has_na():
        order = order[np.argsort(values.is_na()[order], kind="stable")]
    ranks = np.empty(len(values), dtype=np.intp)
    ranks[order] = np.arange(len(values))
    return ranks.take(codes)


def cell_rows(rows: Partition, columns: Partition) -> Indices:
    """For each column and row of a wide table, the first row of the long one that falls there.

    A cell that nothing falls in has a position past the end.
    """
    cells = Partition(
        columns.codes * rows.count + rows.codes, check_length(rows.count * columns.count)
    )
    return cells.first.reshape(columns.count, rows.count)
