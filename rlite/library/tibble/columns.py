"""The tidyverse's rules for columns, which are stricter than base R's.

Only a single value is recycled, numbers never become text, and names do not repeat.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypeAlias, get_args

import numpy as np

from rlite.errors import RError, note
from rlite.files.dates.vectors import make_spans, make_times, zone_named
from rlite.interpreter.parameters import Context
from rlite.library.base.time.dates import zone_name_of
from rlite.library.base.time.time_spans import in_units
from rlite.library.rlang.functions import as_function
from rlite.numerics.arrays import Indices
from rlite.numerics.calendar import DAY, moment_of
from rlite.render.tibble_cells import type_label
from rlite.values import NULL, Atomic, Character, Double, Integer, List, Logical, Value, Vector
from rlite.values.attributes import describe
from rlite.values.coercion import as_character, as_integer, as_list, as_logical, doubles
from rlite.values.combining import concatenate
from rlite.values.factors import codes_in_levels, is_factor, levels_of, make_factor
from rlite.values.frame_indexing import rows_of, take_rows
from rlite.values.frames import height, is_frame, make_frame
from rlite.values.indexing import FIELDS
from rlite.values.lazy import NumberLabels, RowNumbers
from rlite.values.names import make_names
from rlite.values.stacking import stack_columns
from rlite.values.vectors import MAX_INTEGER, NA_POSITION

NameRepair: TypeAlias = Literal[
    "check_unique", "unique", "universal", "minimal", "unique_quiet", "universal_quiet"
]

TIBBLE = ("tbl_df", "tbl", "data.frame")
_TIME_CLASSES = ("Date", "POSIXct", "difftime", "Period", "Duration", "Interval")
_POSITION_SUFFIX = re.compile(r"\.\.\.\d+$")


def make_tibble(
    columns: Mapping[str, Value] | Iterable[tuple[str, Value]], rows: int | None = None
) -> List:
    """A tibble of columns that are known to have equal heights."""
    return make_frame(columns, rows).with_class(*TIBBLE)


def starred_rows(count: int) -> Character:
    """The row names of a tibble made from rows that had names: numbers, under a printed `*`."""
    return NumberLabels(RowNumbers(count))


def recycled(column: Value, rows: int, name: str) -> Value:
    if not isinstance(column, Vector) or not is_column(column):
        raise RError(f"`{name}` must be a vector, not {describe(column)}.", "Wrap it in list().")
    size = height(column)
    if size == rows:
        return column
    if size != 1:
        raise RError(f"`{name}` must be size {rows}{' or 1' * (rows != 1)}, not {size}.")
    return (
        column.recycled(rows) if not column.attrs else take(column, np.zeros(rows, dtype=np.intp))
    )


def is_column(x: Value) -> bool:
    """Whether a value is a vector, and not a record such as a fit."""
    if isinstance(x, List) and x.classes:
        return not {"data.frame", "list", "AsIs"}.isdisjoint(x.classes)
    return isinstance(x, Vector)


def spliced(name: str, label: str, value: Value) -> list[tuple[str, Value]]:
    """The columns that an argument gives: a data frame with no name gives all of its own."""
    return value.pairs() if is_frame(value) and not name else [(label, value)]


def common_size(columns: Iterable[Value]) -> int:
    """The size that columns are recycled to: the first that is not 1."""
    return next((size for size in map(height, columns) if size != 1), 1)


def take(column: Value, positions: Indices) -> Value:
    """Some rows of a column. Those of a data frame are numbered afresh."""
    if is_frame(column):
        return take_rows(column, positions, RowNumbers(len(positions)))
    return rows_of(column, positions)


def cast_like(value: Value, column: Value) -> Value:
    """A filler for a column. Where it fits the type of the column, it takes that type."""
    if is_factor(column) and isinstance(value, Character):
        codes = codes_in_levels(value, levels_of(column))
        if np.any((codes < 0) & ~value.is_na()):
            raise RError(f'Can\'t convert "{value.strings()[0]}" to a level of the factor.')
        return make_factor(codes, levels_of(column), column.inherits("ordered"))
    if isinstance(column, Logical) and isinstance(value, Double | Integer) and not value.attrs:
        return as_logical(value) if np.all(np.isin(value.data, (0, 1)) | value.is_na()) else value
    if not isinstance(value, Double) or not isinstance(column, Integer) or column.classes:
        return value
    is_whole = (value.data % 1 == 0) & (abs(value.data) <= MAX_INTEGER)
    return as_integer(value) if not value.attrs and np.all(is_whole | value.is_na()) else value


def combine_pieces(pieces: Sequence[Value], name: str = "") -> Value:
    """Pieces of one column end to end. NULL adds nothing, and a bare NA fits any type."""
    pieces = [piece for piece in pieces if piece is not NULL]
    if len(pieces) < 2:
        return pieces[0] if pieces else NULL
    if not any(piece.attrs for piece in pieces) and len(set(map(type, pieces))) == 1:
        return concatenate(pieces)
    typed = [piece for piece in pieces if not _is_untyped(piece)] or pieces
    if times := [piece for piece in typed if piece.inherits("POSIXct")]:
        pieces = [_as_times(x, times[0]) if x.inherits("Date") else x for x in pieces]
    if len({str(x.attrs.get("units")) for x in typed if x.inherits("difftime")}) > 1:
        pieces = [_in_seconds(x) if x.inherits("difftime") else x for x in pieces]
    typed = [piece for piece in pieces if not _is_untyped(piece)] or pieces
    kinds = {_kind(piece): piece for piece in typed}
    if len(kinds) > 1:
        first, second, *_ = (f"<{type_label(piece)}>" for piece in kinds.values())
        raise RError(f"Can't combine {first} and {second}" + (f" in `{name}`." if name else "."))
    model = typed[0]
    pieces = [
        take(model, np.full(len(piece), NA_POSITION)).with_attr("names", None)
        if _is_untyped(piece) and not is_frame(model)
        else piece
        for piece in pieces
    ]
    if is_frame(model):
        return stack_frames([x if is_frame(x) else make_frame({}, len(x)) for x in pieces])
    if all(piece.inherits("glue") for piece in typed):
        return concatenate([piece.bare() for piece in pieces]).with_class(*model.classes)
    if any(isinstance(piece, Character) for piece in typed):
        pieces = [as_character(piece).with_names(piece.names) for piece in pieces]
    combined = stack_columns(pieces)
    if FIELDS in model.attrs:
        fields = zip(*(as_list(x.attrs.get(FIELDS, NULL)).items for x in pieces), strict=False)
        combined = combined.with_attr(FIELDS, List(list(map(concatenate, fields))))
    if not any("names" in piece.attrs for piece in pieces):
        return combined
    return combined.with_attr("names", Character.of([n for x in pieces for n in x.name_list()]))


def _as_times(dates: Value, model: Value) -> Value:
    """The midnight that starts each day, in the zone of some other times."""
    zone = zone_name_of(model)
    return make_times(moment_of(np.floor(doubles(dates)) * DAY, zone_named(zone)), zone)


def _in_seconds(spans: Value) -> Value:
    return make_spans(in_units(spans, "secs").data, "secs")


def list_of(items: Sequence[Value], model: Value) -> List:
    """A list that prints as one whose elements are all of a model's type."""
    typed = List(list(items)).with_attr("ptype", take(model, np.arange(0)))
    return typed.with_class("vctrs_list_of", "vctrs_vctr", "list")


def _is_untyped(x: Value) -> bool:
    return isinstance(x, Logical) and x.dim is None and bool(x.is_na().all())


def _kind(x: Value) -> str:
    if is_frame(x):
        return "frame"
    if isinstance(x, Character) or is_factor(x):
        return "text"
    dated = [name for name in x.classes if name in _TIME_CLASSES]
    return dated[0] if dated else "number" if isinstance(x, Atomic) else x.typeof


def stack_frames(frames: Sequence[List]) -> List:
    """Data frames one below another, with NA in the columns that some of them lack."""
    tables = [dict(frame.pairs()) for frame in frames]
    heights = [height(frame) for frame in frames]
    columns = {
        name: combine_pieces(
            [own.get(name) or Logical.missing(n) for own, n in zip(tables, heights, strict=True)],
            name,
        )
        for name in dict.fromkeys(name for table in tables for name in table)
    }
    stacked = make_frame(columns, sum(heights))
    return stacked.with_class(*TIBBLE) if not frames or frames[0].inherits("tbl_df") else stacked


def numbered_repeats(names: Sequence[str]) -> list[str]:
    """The names, with its position appended to each that is empty or repeated."""
    stems = [_POSITION_SUFFIX.sub("", name) for name in names]
    counts = Counter(stems)
    return [
        stem if stem and counts[stem] == 1 else f"{stem}...{at}"
        for at, stem in enumerate(stems, start=1)
    ]


def repaired(names: Sequence[str], repair: NameRepair = "check_unique") -> list[str]:
    if repair == "minimal":
        return list(names)
    if repair == "check_unique":
        if "" in names:
            raise RError(f"Column {names.index('') + 1} must be named.")
        if twice := [name for name, count in Counter(names).items() if count > 1]:
            raise RError(f"Column name `{twice[0]}` must not be duplicated.")
        return list(names)
    new = numbered_repeats(names)
    if repair.startswith("universal"):
        new = make_names(new, unique=True)
    changes = [f"`{old}` -> `{name}`" for old, name in zip(names, new, strict=True) if old != name]
    if changes and not repair.endswith("quiet"):
        note(f"New names: {', '.join(changes)}")
    return new


def repaired_by(
    ctx: Context, names: Sequence[str], repair: Value | None, usual: NameRepair
) -> list[str]:
    """As `repaired`, for an argument that may also be a function of the names."""
    if repair is not None and not isinstance(repair, Character):
        new = ctx.apply(as_function(ctx, repair), Character.of(names))
        if not isinstance(new, Character) or len(new) != len(names):
            raise RError(f"Repaired names must be a character vector of length {len(names)}.")
        return new.strings()
    for choice in get_args(NameRepair):
        if [choice] == (repair.strings() if repair else [usual]):
            return repaired(names, choice)
    raise RError(f"Name repair must be a function or one of {', '.join(get_args(NameRepair))}.")
