"""Pairing the rows of two tables whose keys are equal, for `merge` and dplyr's joins."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Indices, Mask
from rlite.values.coercion import as_character
from rlite.values.combining import concatenate
from rlite.values.factors import is_factor
from rlite.values.partitions import Partition, by_appearance
from rlite.values.vectors import NA_POSITION, Atomic, check_length


class Keys(NamedTuple):
    """The rows of both tables, in groups that have the same number where the keys are equal."""

    left: Partition
    right: Partition

    def swapped(self) -> Keys:
        return Keys(self.right, self.left)

    def match_counts(self) -> Indices:
        """How many right rows each left row matches."""
        return np.append(self.right.sizes, 0).take(self.left.codes)

    def matched(self) -> Mask:
        return self.match_counts() > 0


def shared_keys(left: Sequence[Atomic], right: Sequence[Atomic]) -> Keys:
    """Groups are numbered in order of appearance, in the left table and then in the right."""
    keys = [_one_after_other(ours, theirs) for ours, theirs in zip(left, right, strict=True)]
    return stacked_keys(keys, len(left[0]))


def stacked_keys(keys: Sequence[Atomic], left_rows: int, match_na: bool = True) -> Keys:
    """The same, from keys that hold the left table's rows and then the right's."""
    groups = by_appearance(keys)
    codes = groups.codes
    if not match_na:
        codes = np.where(np.any([key.is_na() for key in keys], axis=0), -1, codes)
    return Keys(*(Partition(own, groups.count) for own in np.split(codes, [left_rows])))


def cross_keys(left_rows: int, right_rows: int) -> Keys:
    """Keys under which every row matches every other."""
    return Keys(Partition.whole(left_rows), Partition.whole(right_rows))


def paired_rows(keys: Keys, keep_unmatched: bool = False) -> tuple[Indices, Indices]:
    """Each left row, in order, with each right row that it matches.

    A left row that is kept with no match has a partner past the end, so taking that gives NA.
    """
    matches = keys.match_counts()
    if matches.max(initial=0) <= 1:
        left = np.arange(len(matches)) if keep_unmatched else np.flatnonzero(matches)
        return left, np.append(keys.right.first, NA_POSITION).take(keys.left.codes.take(left))
    repeats = np.maximum(matches, 1) if keep_unmatched else matches
    pairs = check_length(int(repeats.sum()))
    left = np.arange(len(matches)).repeat(repeats)
    offsets = keys.right.starts.take(keys.left.codes) - (np.cumsum(repeats) - repeats)
    right = keys.right.order.take(np.arange(pairs) + offsets.repeat(repeats), mode="clip")
    if keep_unmatched:
        right[matches.take(left) == 0] = NA_POSITION
    return left, right


def _one_after_other(left: Atomic, right: Atomic) -> Atomic:
    both = concatenate([as_character(key) if is_factor(key) else key for key in (left, right)])
    assert isinstance(both, Atomic)
    return both
