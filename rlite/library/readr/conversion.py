"""Turning a column of text into values of a type, by the conventions of a locale."""

import re

import numpy as np

from rlite.errors import RError
from rlite.files.dates.parsing import parse_times
from rlite.files.tables.numbers import OTHER_MARK
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.text.text_arguments import map_text
from rlite.library.readr.clock_times import CLOCK_TIME, make_clock_times, read_clock_times
from rlite.library.readr.columns import Collector, first_numbers
from rlite.numerics.calendar import DAY
from rlite.values import NULL, Atomic, Character, Integer, List, Value
from rlite.values.coercion import as_character, as_double, doubles
from rlite.values.grouping import distinct

_DATE = re.compile(r"\d{4}([-/])\d\d\1\d\d")
_DATE_CODES = {"%m": re.compile("%[mbBhjFDxs]"), "%d": re.compile("%[dejFDxs]")}
_FLAG_WORDS = ("t", "T", "true", "True", "TRUE", "f", "F", "false", "False", "FALSE")
_WHOLE = re.compile(r" *[-+]?\d+ *")
_TIME = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+][\d:]{2,5})?)?")
EXPECTED = {
    "logical": "1/0/T/F/TRUE/FALSE",
    "double": "a double",
    "integer": "an integer",
    "number": "a number",
    "factor": "value in level set",
}
_FLAGS = {"0": "FALSE", "1": "TRUE"}
_CONVERSIONS = {"double": "as.double", "integer": "as.integer", "logical": "as.logical"}


@builtin("locale", snake_case=("decimal_mark", "grouping_mark", "date_format"))
def locale(
    decimal_mark: str | None = None,
    grouping_mark: str | None = None,
    date_format: str | None = None,
    tz: str | None = None,
    encoding: str | None = None,
) -> List:
    """How a file writes numbers, dates and text, for `read_csv`.

    > european <- readr::locale(decimal_mark = ",", encoding = "latin1")
    """
    if decimal_mark is not None and decimal_mark == grouping_mark:
        raise RError("`decimal_mark` and `grouping_mark` must be different")
    decimal_mark = decimal_mark or OTHER_MARK.get(grouping_mark or "")
    given = {
        "decimal_mark": decimal_mark,
        "grouping_mark": grouping_mark,
        "date_format": date_format,
        "tz": tz,
        "encoding": encoding,
    }
    settings: dict[str, Value] = {name: Character.of(text) for name, text in given.items() if text}
    return List.named(settings).with_class("locale")


def settings_of(locale: List | None) -> dict[str, str]:
    return {name: "".join(as_character(x).strings()) for name, x in (locale or List([])).pairs()}


def collected(
    ctx: Context, column: Atomic, collector: Collector, settings: dict[str, str]
) -> Value:
    if not isinstance(column, Character):
        return as_double(column) if isinstance(column, Integer) else column
    kind = _guessed_kind(column, settings) if collector.kind == "guess" else collector.kind
    if kind == "number" and (mark := settings.get("grouping_mark", ",")) not in OTHER_MARK:
        # The usual grouping mark then ends a number, as any other sign does.
        usual = OTHER_MARK["," if settings.get("decimal_mark") == "," else "."]
        column = map_text(Character, lambda x: x.replace(mark, "").replace(usual, "_"), column)
    if kind in ("double", "number") and settings.get("decimal_mark") == ",":
        column = as_character(ctx.apply("chartr", ",.", ".,", column))
    if kind == "logical":
        column = map_text(Character, lambda text: _FLAGS.get(text, text.upper()), column)
    if kind == "integer":
        column = map_text(Character, lambda text: text if _WHOLE.fullmatch(text) else None, column)
    if kind in _CONVERSIONS:
        return ctx.apply(_CONVERSIONS[kind], column)
    if kind == "number":
        return first_numbers(column)
    if kind == "date":
        texts, pattern = _completed(column, collector.format or settings.get("date_format", ""))
        texts = texts if pattern else _in_iso_form(texts, _DATE)
        return ctx.apply("as.Date", texts, format=pattern or "%Y-%m-%d")
    if kind == "datetime":
        zone = settings.get("tz", "UTC")
        texts, pattern = _completed(column, collector.format)
        texts = texts if pattern else _in_iso_form(texts, _TIME)
        return ctx.apply("as.POSIXct", texts, tz=zone, format=pattern or None)
    if kind == "time" and collector.format:
        moments = ctx.apply("as.POSIXct", column, tz="UTC", format=collector.format)
        return make_clock_times(doubles(moments) % DAY)
    if kind == "time":
        return read_clock_times(column)
    if kind == "factor":
        levels = distinct(column)[1] if collector.levels is NULL else collector.levels
        return ctx.apply("factor", column, levels=levels, ordered=collector.ordered)
    return column


def _in_iso_form(column: Character, form: re.Pattern[str]) -> Character:
    """Dates or times with dashes for slashes, and NA for any other text."""

    def dashed(text: str) -> str | None:
        text = text.replace("/", "-")
        return text if form.fullmatch(text) else None

    return map_text(Character, dashed, column)


def _completed(column: Character, pattern: str) -> tuple[Character, str]:
    """Texts and a format for `strptime`, which neither starts a month nor sees trailing text."""
    if not pattern:
        return column, pattern
    absent = [code for code, given in _DATE_CODES.items() if not given.search(pattern)]
    ending = "|" + "1|" * len(absent)
    texts = map_text(Character, lambda text: text + ending, column)
    return texts, "|".join([pattern, *absent, ""])


def _guessed_kind(column: Character, settings: dict[str, str]) -> str:
    """Whether a column of text holds only dates, times or flags, or is "character"."""
    first = next(filter(None, column.data), "")
    if first in _FLAG_WORDS and set(distinct(column)[1].tolist()) <= {None, *_FLAG_WORDS}:
        return "logical"
    pattern = settings.get("date_format")
    if CLOCK_TIME.fullmatch(first):
        return "time" if np.all(read_clock_times(column).is_na() == column.is_na()) else "character"
    if not pattern and not _TIME.match(first) and not _DATE.match(first):
        return "character"
    texts = list(filter(None, distinct(column)[1].tolist()))
    if pattern and not np.isnan(parse_times(texts, pattern)).any():
        return "date"
    if np.isnan(parse_times([text.replace("/", "-") for text in texts], "%Y-%m-%d")).any():
        return "character"
    if all(map(_DATE.fullmatch, texts)):
        return "character" if pattern else "date"
    return "datetime" if all(map(_TIME.fullmatch, texts)) else "character"
