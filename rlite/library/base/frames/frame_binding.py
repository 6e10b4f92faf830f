"""Binding data frames by rows and by columns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots
from rlite.library.base.frames.data_frames import data_frame
from rlite.library.base.time.time_conversion import on_scale_of
from rlite.library.base.vectors.stray_options import caution_about_strays
from rlite.values import Atomic, Character, Integer, List, Value, Vector
from rlite.values.attributes import describe
from rlite.values.coercion import as_character, as_list
from rlite.values.combining import concatenate
from rlite.values.frames import height, is_frame, row_labels, row_names_of
from rlite.values.grouping import groups_of
from rlite.values.lazy import KeptRowNumbers, LazyText, RowNumbers
from rlite.values.names import make_unique
from rlite.values.stacking import stack_columns


@builtin("cbind", method="data.frame")
def cbind_frames(
    ctx: Context,
    dots: Dots,
    deparse_level: int = 1,
    row_names: Value | None = None,
    stringsAsFactors: bool = False,
) -> List:
    """Data frames and other columns side by side, under their own names even if those repeat.

    > cbind(head(cars, 2), unit = "ft")
    """
    return data_frame(ctx, dots, row_names, check_names=False, stringsAsFactors=stringsAsFactors)


class _Piece(NamedTuple):
    """One argument of `rbind`."""

    tag: str
    value: Value


@builtin("rbind", method="data.frame")
def rbind_frames(
    ctx: Context,
    dots: Dots,
    deparse_level: int = 1,
    make_row_names: bool = True,
    stringsAsFactors: bool = False,
) -> Value:
    """Data frames one below another, matched by column name. A list or a vector adds a row.

    > rbind(head(women, 2), mean = colMeans(women))
    """
    caution_about_strays(dots, "stringsAsFactors", "make.row.names")
    pieces = [_Piece(tag, value) for tag, value in dots.items() if len(value)]
    filled = [piece for piece in pieces if not is_frame(piece.value) or height(piece.value)]
    if not filled:
        return pieces[0].value if pieces else ctx.apply("data.frame")
    for at, (tag, value) in enumerate(filled):
        if not isinstance(value, Vector):
            raise RError(f"cannot bind {describe(value)} to a data frame")
        if len(value.dim or ()) == 2:
            frame = ctx.apply("as.data.frame", value, stringsAsFactors=stringsAsFactors)
            filled[at] = _Piece(tag, frame)
    first: Value | None = next((value for _, value in filled if is_frame(value)), None)
    if not any(isinstance(value, List) for _, value in filled):
        # Vectors alone give no names, so the columns are named after their values.
        cells = ctx.apply("unname", ctx.apply("rbind", *(value for _, value in filled)))
        by_column = ctx.apply("unname", ctx.apply("split", cells, ctx.apply("col", cells)))
        return ctx.apply("as.data.frame", by_column, stringsAsFactors=stringsAsFactors)
    if first is None:
        first = ctx.apply(
            "as.data.frame", as_list(filled[0].value), stringsAsFactors=stringsAsFactors
        )
        filled[0] = _Piece(filled[0].tag, first)
    names = first.name_list()
    rows = [_columns_of(value, names, at + 1) for at, (_, value) in enumerate(filled)]
    columns = [
        _stacked(ctx, template, column)
        for template, column in zip(as_list(first).items, zip(*rows, strict=True), strict=True)
    ]
    sizes = [height(row[0]) for row in rows]
    row_names = _row_names(filled, sizes) if make_row_names else RowNumbers(sum(sizes))
    return List(columns, {**first.attrs, "row.names": row_names})


def _columns_of(piece: Value, names: list[str], number: int) -> Sequence[Value]:
    if not isinstance(piece, List):
        if len(names) % len(piece):
            warn(
                f"number of columns of result, {len(names)}, is not a multiple of "
                f"vector length {len(piece)} of arg {number}"
            )
        return as_list(piece).recycled(len(names)).items
    if len(piece) != len(names):
        raise RError(
            "numbers of columns of arguments do not match",
            f"Argument {number} has {len(piece)} columns, not {len(names)}.",
        )
    if not is_frame(piece) and len(set(map(height, piece.items))) > 1:
        raise RError("invalid list argument: all variables should have the same length")
    own = piece.name_list()
    if own == names or not any(own):
        return piece.items
    if sorted(own) != sorted(names):
        odd = ", ".join(sorted(set(own) ^ set(names)))
        raise RError("names do not match previous names", f"Not in both: {odd}.")
    # Columns that share a name pair off in order.
    by_name = dict(zip(make_unique(own), piece.items, strict=True))
    return [by_name[name] for name in make_unique(names)]


def _stacked(ctx: Context, template: Value, pieces: Sequence[Value]) -> Value:
    if "class" not in template.attrs:
        return stack_columns(pieces)
    pieces = [on_scale_of(ctx, template, piece) for piece in pieces]
    if pieces[0] is not template and isinstance(template, Atomic):
        pieces = [template.recycled(0).with_attrs(template.without_attrs("names").attrs), *pieces]
    return stack_columns(pieces)


def _row_names(pieces: Sequence[_Piece], sizes: Sequence[int]) -> Atomic:
    """Rows keep their names. Numbering runs on for as long as no piece has names of its own."""
    labels: list[Value] = []
    rows = 0
    for (tag, value), size in zip(pieces, sizes, strict=True):
        own = None
        if isinstance(value, List):
            own = row_names_of(value) if is_frame(value) else RowNumbers(size)
        if tag and (labels or own is not None):
            labels.append(Character.of(tag) if size == 1 else _tagged(tag, value, size))
        elif own is not None and (labels or not _counts_from_one(own)):
            labels.append(own)
        elif labels:
            labels.append(Integer.of(np.arange(rows + 1, rows + size + 1)))
        rows += size
    if not labels:
        return RowNumbers(rows)
    labels.insert(0, RowNumbers(rows - sum(map(len, labels))))
    if all(isinstance(own, Integer) for own in labels):
        numbers = concatenate(labels)
        if isinstance(numbers, Integer) and len(groups_of(numbers).first) == rows:
            if _counts_from_one(numbers):
                return RowNumbers(rows)
            are_places = all(isinstance(own, RowNumbers | KeptRowNumbers) for own in labels)
            return KeptRowNumbers(numbers.data) if are_places else numbers
    return LazyText(
        rows, lambda: Character.of(make_unique(as_character(concatenate(labels)).strings(), ""))
    )


def _tagged(tag: str, piece: Value, size: int) -> Character:
    own = row_labels(piece) if is_frame(piece) else as_character(RowNumbers(size))
    return LazyText(size, lambda: Character.of([f"{tag}.{label}" for label in own.strings()]))


def _counts_from_one(labels: Atomic) -> bool:
    return isinstance(labels, RowNumbers) or (
        isinstance(labels, Integer) and np.array_equal(labels.data, np.arange(1, len(labels) + 1))
    )
