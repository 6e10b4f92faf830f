"""The Householder triangle of `[X y]`, which holds all that least squares needs of the data.

It is updated one block of rows at a time, so memory does not grow with the rows, and the
triangles of two sets of rows merge into the triangle of both.

With an intercept, every other column is first shifted by one of its own typical values. That
changes no fit, but a timestamp no longer looks like a copy of the intercept, and a constant
column becomes exactly zero.
"""

from __future__ import annotations

import math
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design, Grouping
from rlite.numerics.row_updates import with_rows
from rlite.numerics.threads import blas_on_one_thread, map_in_threads

# A column's typical value is the median of this many rows.
_SAMPLE = 15
# A thread takes up to this many rows at a time. It is fixed, so no digit depends on the cores.
_SPAN_ROWS = 1 << 17
# With more columns, BLAS's own threads do as well.
_WIDEST_IN_THREADS = 150


class Triangle(NamedTuple):
    """Upper triangular `r` such that `r.T @ r` is the weighted cross-product of `[X y] - shift`."""

    r: Floats
    shift: Floats
    # The number of rows that have any weight.
    rows: int

    def shifted_to(self, shift: Floats) -> Triangle:
        """The same data under another shift, which touches only the intercept's row."""
        r = self.r.copy("F")
        r[0] += (self.shift - shift) * r[0, 0]
        return Triangle(r, shift, self.rows)

    def merged(self, other: Triangle) -> Triangle:
        """The triangle of the rows of both."""
        if not self.rows:
            return other
        r = with_rows(self.r.copy("F"), other.shifted_to(self.shift).r)
        return Triangle(r, self.shift, self.rows + other.rows)

    def restricted(self, positions: list[int]) -> Triangle:
        """The triangle for some of the columns of X, with no new pass over the data."""
        source = self if 0 in positions else self.shifted_to(np.zeros_like(self.shift))
        columns = [*positions, len(self.shift) - 1]
        r = with_rows(_empty(len(columns)), np.asfortranarray(source.r[:, columns]))
        return Triangle(r, source.shift[columns], self.rows)


def triangle_of(design: Design, response: Floats, weights: Floats | None = None) -> Triangle:
    system, height = design.extended(response), design.height
    if system.grouping is not None:
        return _grouped_triangle(system, system.grouping, weights)
    if height <= _SPAN_ROWS or system.width > _WIDEST_IN_THREADS:
        return _span_triangle(system, weights, range(height))
    count = 2 * math.ceil(height / _SPAN_ROWS / 2)
    spans = [range(height * at // count, height * (at + 1) // count) for at in range(count)]
    with blas_on_one_thread():
        parts = map_in_threads(partial(_span_triangle, system, weights), spans)
    return reduce(Triangle.merged, parts)


def _span_triangle(system: Design, weights: Floats | None, span: range) -> Triangle:
    r, shift = _empty(system.width), np.zeros(system.width)
    for part, block in system.blocks(span):
        if system.has_intercept:
            if part.start == span.start:
                shift[1:] = _typical_values(block)[1:]
            block -= shift
        r = with_rows(r, _weighted(block, weights, part))
    return Triangle(r, shift, _rows_with_weight(weights, span))


def _rows_with_weight(weights: Floats | None, span: range) -> int:
    return len(span) if weights is None else int(np.count_nonzero(weights[span.start : span.stop]))


def _grouped_triangle(system: Design, grouping: Grouping, weights: Floats | None) -> Triangle:
    """Absorb a factor: the cross-product is the sum of one between and one within its groups.

    The first needs one row for each group, and the second has only the dense columns.
    """
    count, shift = len(grouping.table), np.zeros(system.width)
    if system.has_intercept:
        shift[system.dense] = _typical_values(next(system.blocks())[1])
    sizes = np.bincount(grouping.codes, weights, minlength=count)
    totals = np.zeros((len(shift[system.dense]), count))
    for part, block in system.blocks():
        codes = grouping.codes[part].astype(np.intp)
        block -= shift[system.dense]
        if weights is not None:
            block *= weights[part, None]
        totals += [np.bincount(codes, column, minlength=count) for column in block.T]
    present = sizes > 0
    means = totals / np.where(present, sizes, 1)

    within = _empty(len(means))
    for part, block in system.blocks():
        block -= shift[system.dense]
        block -= means.take(grouping.codes[part], axis=1).T
        within = with_rows(within, _weighted(block, weights, part))

    between = np.empty((np.count_nonzero(present), system.width), order="F")
    between[:, grouping.positions] = grouping.table[present]
    between[:, system.dense] = means.T[present]
    between *= np.sqrt(sizes[present, None])
    r, dense = _empty(system.width), np.arange(system.width)[system.dense]
    r[np.ix_(dense, dense)] = within
    rows = _rows_with_weight(weights, range(system.height))
    return Triangle(with_rows(r, between) if len(between) else r, shift, rows)


def _empty(width: int) -> Floats:
    return np.zeros((width, width), order="F")


def _typical_values(block: Floats) -> Floats:
    sample = block[:: max(1, len(block) // _SAMPLE)].copy("F")
    sample.sort(axis=0)
    median: Floats = sample[len(sample) // 2]
    return median


def _weighted(block: Floats, weights: Floats | None, part: slice) -> Floats:
    if weights is not None:
        block *= np.sqrt(weights[part])[:, None]
    return block
