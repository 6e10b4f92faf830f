"""Repeated measurements between one row for each subject and one row for each occasion."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, Strings, Unsupported
from rlite.library.base.frames.factors import categories
from rlite.values import NULL, Atomic, Character, Integer, List, Value
from rlite.values.coercion import as_character
from rlite.values.conversion import matrix, to_r
from rlite.values.frame_indexing import column_positions, rows_of, take_columns, take_rows
from rlite.values.frames import height, make_frame, row_names_of
from rlite.values.lazy import LazyText
from rlite.values.partitions import cell_rows
from rlite.values.rows import equal_rows
from rlite.values.stacking import stack_columns


@builtin("reshape")
def reshape(
    ctx: Context,
    data: DataFrame,
    varying: Value | None = None,
    v_names: Strings | None = None,
    timevar: str = "time",
    idvar: Strings | None = None,
    ids: Atomic | None = None,
    times: Atomic | None = None,
    drop: Atomic | None = None,
    direction: Literal["wide", "long"] | None = None,
    new_row_names: Atomic | None = None,
    sep: str = ".",
    split: Unsupported = None,
) -> Value:
    """A data frame made wide, with a column for each time, or long, with a row for each.

    With no other argument, an earlier `reshape` is undone.

    > wide <- reshape(Indometh, direction = "wide", idvar = "Subject", timevar = "time")
    > head(reshape(data.frame(x.1 = 1:2, x.2 = 3:4), direction = "long", varying = 1:2))
    """
    undone = "reshapeLong" if direction == "wide" else "reshapeWide"
    if direction is None and "reshapeLong" in data.attrs:
        undone = "reshapeLong"
    record = data.attrs.get(undone)
    if isinstance(record, List) and not any(map(ctx.supplied, ("varying", "timevar", "idvar"))):
        arguments = {name: item for name, item in record.pairs() if item is not NULL}
        arguments["direction"] = Character.of("wide" if undone == "reshapeLong" else "long")
        return ctx.invoke("reshape", [data, *arguments.values()], ["", *arguments])
    if direction is None:
        raise RError("no 'reshapeWide' attribute, must specify 'varying' and 'direction'")
    sets = None if varying is None else _name_sets(data, varying, v_names)
    frame = data if drop is None else _without(data, _column_names(data, drop))
    if direction == "wide":
        result = _to_wide(ctx, frame, sets, v_names, timevar, idvar or ["id"], sep)
    elif sets is None or varying is None:
        raise RError("no 'reshapeWide' attribute, must specify 'varying'")
    else:
        if v_names is None and isinstance(varying, Atomic) and varying.dim is None:
            sets, v_names, guessed = _guess_layout(ctx, sets[0], sep)
            times = times or guessed
        result = _to_long(frame, sets, v_names, timevar, idvar or ["id"], ids, times)
    return result if new_row_names is None else ctx.apply("row.names<-", result, new_row_names)


def _column_names(frame: List, index: Value) -> list[str]:
    names = frame.name_list()
    return [names[at] for at in column_positions(frame, index)]


def _columns(frame: List, names: Sequence[str]) -> List:
    return take_columns(frame, column_positions(frame, Character.of(names)))


def _without(frame: List, names: Sequence[str]) -> List:
    return _columns(frame, [name for name in frame.name_list() if name not in names])


def _name_sets(frame: List, varying: Value, v_names: list[str] | None) -> list[list[str]]:
    """For each measured variable, the names of its columns in the wide form."""

    def names_in(index: Value) -> list[str]:
        return index.strings() if isinstance(index, Character) else _column_names(frame, index)

    if isinstance(varying, List):
        return [names_in(item) for item in varying.items]
    count = varying.dim[0] if varying.dim else len(v_names or [""])
    names = names_in(varying.bare())
    return [names[start::count] for start in range(count)]


def _guess_layout(
    ctx: Context, names: list[str], separator: str
) -> tuple[list[list[str]], list[str], Atomic]:
    """The variables and times in names such as `x.1` and `x.2`."""
    boundary = re.escape(separator) if separator else "(?<=[A-Za-z])(?=[0-9])"
    parts = [re.split(boundary, name, maxsplit=0 if separator else 1) for name in names]
    if any(len(pair) != 2 for pair in parts):
        raise RError(
            "failed to guess time-varying variables from their names", "Give 'v.names' or 'sep'."
        )
    sets: dict[str, list[str]] = {}
    for name, (variable, _) in zip(names, parts, strict=True):
        sets.setdefault(variable, []).append(name)
    times = ctx.apply("type.convert", list(dict.fromkeys(time for _, time in parts)), as_is=True)
    return list(sets.values()), list(sets), categories(times)


def _to_long(
    frame: List,
    sets: list[list[str]],
    v_names: list[str] | None,
    timevar: str,
    idvar: list[str],
    ids: Atomic | None,
    times: Atomic | None,
) -> List:
    rows, count = height(frame), len(sets[0]) if sets else 0
    times = times or Integer.of(np.arange(1, count + 1))
    names = v_names or [own[0] for own in sets if own]
    if not count or any(len(own) != count for own in sets) or len(names) != len(sets):
        raise RError("'varying' arguments must be the same length")
    if len(times) != count:
        raise RError("'lengths(varying)' must all match 'length(times)'")
    subjects = np.tile(np.arange(rows), count)
    fixed = _without(frame, [name for own in sets for name in own])
    columns = {name: rows_of(column, subjects) for name, column in fixed.pairs()}
    columns[timevar] = rows_of(times, np.arange(count).repeat(rows))
    for name, own in zip(names, sets, strict=True):
        columns[name] = stack_columns(_columns(frame, own).items)
    if len(idvar) == 1 and idvar[0] not in columns:
        columns[idvar[0]] = rows_of(ids or Integer.of(np.arange(1, rows + 1)), subjects)
    keys = _columns(make_frame(columns), [*idvar, timevar])
    if equal_rows(keys).count < height(keys):
        raise RError("duplicate 'row.names' are not allowed", "'idvar' must identify the rows.")

    def labels() -> Character:
        texts = [as_character(key).strings() for key in keys.items]
        return Character.of(list(map(".".join, zip(*texts, strict=True))))

    record = {"varying": sets, "v.names": v_names, "idvar": idvar, "timevar": timevar}
    long = make_frame(columns, LazyText(len(subjects), labels))
    return long.with_attr("reshapeLong", to_r(record))


def _to_wide(
    ctx: Context,
    frame: List,
    sets: list[list[str]] | None,
    v_names: list[str] | None,
    timevar: str,
    idvar: list[str],
    separator: str,
) -> List:
    subjects = equal_rows(_columns(frame, idvar))
    occasions = equal_rows(_columns(frame, [timevar]))
    times = rows_of(_columns(frame, [timevar]).at(0), occasions.first)
    labels = as_character(ctx.apply("as.character", times)).strings()
    measured = _columns(frame, v_names) if v_names else _without(frame, [*idvar, timevar])
    sets = sets or [[f"{name}{separator}{t}" for t in labels] for name in measured.name_list()]
    if len(sets) != len(measured) or any(len(own) != len(labels) for own in sets):
        raise RError("'varying' must have a name for each variable and time")
    sources = cell_rows(subjects, occasions)
    if np.count_nonzero(sources < height(frame)) < height(frame):
        warn(f"multiple rows match for some values of {timevar}: first taken")
    fixed = take_rows(_without(frame, [timevar, *measured.name_list()]), subjects.first)
    spread = [
        (own[at], rows_of(column, rows))
        for at, rows in enumerate(sources)
        for own, column in zip(sets, measured.items, strict=True)
    ]
    varying = matrix(np.array(sets, dtype=object).reshape(len(sets), len(labels)))
    record = {"v.names": v_names, "timevar": timevar, "idvar": idvar, "times": times}
    wide = make_frame([*fixed.pairs(), *spread], row_names_of(fixed))
    return wide.with_attr("reshapeWide", to_r({**record, "varying": varying}))
