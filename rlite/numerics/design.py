"""A design matrix that never exists whole: a recipe for each column, cooked a block at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rlite.numerics.arrays import Floats, Indices

# A block should fit in the processor's second-level cache.
_BLOCK_CELLS = 49_152
_FEWEST_ROWS, _MOST_ROWS = 4096, 16_384


class Numbers(NamedTuple):
    """A numeric variable: all of `data`, or the rows that `selection` picks from it."""

    data: NDArray[Any]
    selection: Indices | None = None

    def read(self, rows: slice) -> NDArray[Any]:
        if self.selection is None:
            return self.data[rows]
        return self.data.take(self.selection[rows], mode="clip")


class Coded(NamedTuple):
    """One column of a factor's coding: each row has `table[code]`. A negative code counts as 0."""

    codes: NDArray[np.int32]
    table: Floats

    def read(self, rows: slice) -> Floats:
        return self.table.take(self.codes[rows], mode="clip")


# A column is the product of its factors. The empty product is the intercept.
Column: TypeAlias = Sequence[Numbers | Coded]


class Grouping(NamedTuple):
    """Columns that depend only on a row's group, and so need never be spelled out row by row."""

    codes: NDArray[np.int32]
    # One row for each code, and one column for each of `positions`.
    table: Floats
    positions: Indices


class Design:
    """`height` rows of some columns. If there is an intercept, it is the first.

    With a `grouping`, blocks hold only the other, dense columns.
    """

    __slots__ = ("height", "columns", "has_intercept", "grouping", "dense")

    def __init__(
        self, height: int, columns: Sequence[Column], grouping: Grouping | None = None
    ) -> None:
        self.height = height
        self.columns = columns
        self.has_intercept = bool(columns) and not columns[0]
        self.grouping = grouping
        self.dense: Indices | slice = slice(None)
        if grouping is not None:
            self.dense = np.setdiff1d(np.arange(len(columns)), grouping.positions)

    @staticmethod
    def from_matrix(matrix: Floats) -> Design:
        """The design with these columns. A first column of ones is taken as the intercept."""
        columns: list[Column] = [[Numbers(column)] for column in matrix.T]
        if columns and (matrix[:, 0] == 1).all():
            columns[0] = ()
        return Design(len(matrix), columns)

    @property
    def width(self) -> int:
        return len(self.columns)

    def extended(self, *columns: Floats) -> Design:
        """This design with more columns on the right."""
        more = [(Numbers(column),) for column in columns]
        return Design(self.height, [*self.columns, *more], self.grouping)

    def restricted(self, positions: Sequence[int]) -> Design:
        """The design of some of these columns, in increasing order."""
        grouping = self.grouping
        if grouping is not None:
            kept = np.isin(grouping.positions, positions)
            places = np.searchsorted(positions, grouping.positions[kept])
            grouping = Grouping(grouping.codes, grouping.table[:, kept], places)
        columns = [self.columns[at] for at in positions]
        return Design(self.height, columns, grouping if grouping and kept.sum() > 1 else None)

    def take(self, rows: Indices) -> Design:
        """The design of some rows, which shares the numbers of the whole."""
        # A factor's columns share their codes, and all numeric columns their selection.
        taken: dict[int, NDArray[Any]] = {}

        def part(array: NDArray[Any]) -> NDArray[Any]:
            if id(array) not in taken:
                taken[id(array)] = array[rows]
            return taken[id(array)]

        def narrowed(source: Numbers | Coded) -> Numbers | Coded:
            if isinstance(source, Coded):
                return Coded(part(source.codes), source.table)
            return Numbers(
                source.data, rows if source.selection is None else part(source.selection)
            )

        grouping = self.grouping and self.grouping._replace(codes=part(self.grouping.codes))
        return Design(len(rows), [list(map(narrowed, column)) for column in self.columns], grouping)

    def blocks(self, span: range | None = None) -> Iterator[tuple[slice, Floats]]:
        """The dense columns, some rows at a time. Each block overwrites the one before."""
        columns = self.columns
        if not isinstance(self.dense, slice):
            columns = [columns[at] for at in self.dense.tolist()]
        width = len(columns)
        span = range(self.height) if span is None else span
        step = min(max(_BLOCK_CELLS // (width or 1), _FEWEST_ROWS), _MOST_ROWS, len(span) or 1)
        block = np.empty((width, step))
        for start in span[::step]:
            if start + step > span.stop:
                block = np.empty((width, span.stop - start))
            rows = slice(start, start + block.shape[1])
            # Interactions share their factors with other columns, so each is read only once.
            known: dict[int, NDArray[Any]] = {}
            for at, factors in enumerate(columns):
                if len(factors) == 1:
                    block[at] = known[id(factors[0])] = factors[0].read(rows)
                    continue
                block[at] = 1.0
                for factor in factors:
                    if id(factor) not in known:
                        known[id(factor)] = factor.read(rows)
                    block[at] *= known[id(factor)]
            yield rows, block.T

    def products(self, matrix: Floats, shift: Floats) -> Iterator[tuple[slice, Floats]]:
        """`(X - shift) @ matrix`, some rows at a time. `matrix` may be a vector."""
        dense_part, dense_shift, grouping = matrix[self.dense], shift[self.dense], self.grouping
        by_group = None
        if grouping is not None:
            # A fit to few rows absorbs no factor, so it shifts these columns too.
            by_group = (grouping.table - shift[grouping.positions]) @ matrix[grouping.positions]
        for rows, block in self.blocks():
            block -= dense_shift
            product = block @ dense_part
            if grouping is not None and by_group is not None:
                product += by_group.take(grouping.codes[rows], axis=0, mode="clip")
            yield rows, product

    def times(self, coefficients: Floats, shift: Floats) -> Floats:
        """`(X - shift) @ coefficients`."""
        result = np.empty(self.height)
        for rows, product in self.products(coefficients, shift):
            result[rows] = product
        return result

    def to_matrix(self) -> Floats:
        """The whole matrix, for a user who asks for it."""
        matrix = np.empty((self.height, self.width), order="F")
        for rows, block in Design(self.height, self.columns).blocks():
            matrix[rows] = block
        return matrix
