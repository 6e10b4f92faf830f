"""Stata, SPSS and SAS files, whose variables and values carry labels."""

from __future__ import annotations

import io
import re
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.files.dates.vectors import make_dates, make_spans, make_times
from rlite.files.optional import requiring
from rlite.files.sources import Content
from rlite.numerics.calendar import DAY
from rlite.values import NA_REAL, Atomic, Character, Double
from rlite.values.coercion import as_character
from rlite.values.factors import codes_in_levels, make_factor, sorted_groups
from rlite.values.grouping import distinct

Format: TypeAlias = Literal["stata", "spss", "sas"]

# The day that each program counts from, in days since 1970.
_EPOCHS = {"stata": -3653, "sas": -3653, "spss": -141428}
# Display formats that mark a date or a time, and the seconds in one stored unit.
_TEMPORAL: dict[Format, list[tuple[str, str, float]]] = {
    "stata": [(r"%-?t?d", "date", DAY), (r"%-?t[cC]", "moment", 0.001)],
    "spss": [("DATETIME|YMDHMS", "moment", 1), ("[AEJS]?DATE", "date", 1), ("D?TIME", "span", 1)],
    "sas": [
        ("DATETIME|[EB]8601DT", "moment", 1),
        ("DATE|WEEKDATE|MMDDYY|DDMMYY|YYMMDD|[EB]8601DA", "date", DAY),
        ("TIME|HHMM", "span", 1),
    ],
}


class Variable(NamedTuple):
    name: str
    values: Atomic
    label: str
    # The labelled values, named by their labels.
    value_labels: Atomic | None
    display_format: str
    is_whole: bool


def read_variables(
    content: Content,
    source: str,
    kind: Format,
    encoding: str | None = None,
    convert_dates: bool = True,
) -> list[Variable]:
    with requiring("pyreadstat", "Stata, SPSS and SAS files"):
        import pyreadstat

    readers = {"stata": pyreadstat.read_dta, "spss": pyreadstat.read_sav}
    read = readers.get(kind, pyreadstat.read_sas7bdat)
    try:
        columns, about = read(
            io.BytesIO(content),
            output_format="dict",
            disable_datetime_conversion=True,
            encoding=encoding,
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise RError(f"Failed to parse {source}: {error}", f"Is it a {kind} file?") from None
    variables = []
    for name, cells in columns.items():
        storage = about.readstat_variable_types[name]
        display = about.original_variable_types[name] or ""
        if storage == "string":
            codes, texts = distinct(Character.of(cells))
            values: Atomic = texts.take(codes)
        else:
            numbers = np.array(cells, dtype=np.float64)
            numbers[np.isnan(numbers)] = NA_REAL
            values = _with_time_class(Double(numbers), display if convert_dates else "", kind)
        labels = _value_labels(about.variable_value_labels.get(name, {}), values)
        label = about.column_names_to_labels[name] or ""
        variables.append(Variable(name, values, label, labels, display, storage.startswith("int")))
    return variables


def _value_labels(labels: Mapping[Any, str], values: Atomic) -> Atomic | None:
    # Stata's labelled missing values, such as .a, are read as plain NA.
    usable = {
        k: v for k, v in labels.items() if isinstance(k, str) == isinstance(values, Character)
    }
    return values.kind.of(list(usable), usable.values()) if usable else None


def _with_time_class(numbers: Double, display: str, kind: Format) -> Double:
    for pattern, meaning, unit in _TEMPORAL[kind]:
        if re.match(pattern, display):
            if meaning == "span":
                return make_spans(numbers.data, "secs")
            seconds = numbers.data / (1 / unit) if unit < 1 else numbers.data * unit
            seconds += _EPOCHS[kind] * DAY
            return make_dates(seconds / DAY) if meaning == "date" else make_times(seconds)
    return numbers


def labelled_factor(values: Atomic, labels: Atomic, ordered: bool = False) -> Atomic:
    """A factor with a level for each label, and for each value that has none, in value order."""
    _, known = sorted_groups(values.kind(np.concatenate([values.data, labels.data])))
    spelled = as_character(known)
    meanings = dict(zip(as_character(labels).tolist(), labels.name_list(), strict=True))
    merged, levels = distinct(Character.of([meanings.get(t, t) for t in spelled.tolist()]))
    return make_factor(
        np.append(merged, -1)[codes_in_levels(values.bare(), spelled)], levels, ordered
    )


def haven_column(variable: Variable, kind: Format) -> Atomic:
    """A variable with its labels as attributes, as the package haven gives it."""
    column = variable.values
    if variable.label:
        column = column.with_attr("label", Character.of(variable.label))
    if variable.display_format:
        column = column.with_attr(f"format.{kind}", Character.of(variable.display_format))
    return with_value_labels(column, variable.value_labels) if variable.value_labels else column


def with_value_labels(values: Atomic, labels: Atomic | None) -> Atomic:
    labelled = values.with_class("haven_labelled", "vctrs_vctr", values.typeof)
    return labelled.with_attr("labels", labels)


def is_fully_labelled(values: Atomic, labels: Atomic) -> bool:
    """Whether every value has a label, which marks categories as opposed to amounts."""
    return bool(np.isin(values.data[~values.is_na()], labels.data).all())
