"""Splitting a column of text into several, and joining several into one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, DataFrame, LazyDots
from rlite.library.dplyr.columns import with_columns
from rlite.library.rlang.quosures import as_name, capture
from rlite.library.stringr.matching import split_texts
from rlite.library.stringr.patterns import pattern_of
from rlite.library.tibble.columns import make_tibble
from rlite.library.tidyr.nesting import unnested
from rlite.library.tidyselect.selection import select_dots, select_name, select_positions
from rlite.values import NULL, Character, Integer, List, Promise, Value
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import as_character, as_integer
from rlite.values.frames import height, is_frame

Extra = Literal["warn", "drop", "merge"]
Fill = Literal["warn", "right", "left"]
_NOT_ALPHANUMERIC = "[^[:alnum:]]+"


def _texts(ctx: Context, column: Value) -> Character:
    if is_frame(column) or len(column) != height(column):
        raise RError(f"Can't use {describe(column)} as a column of text.")
    return as_character(ctx.apply("as.character", column))


def _as_columns(rows: Sequence[Sequence[str | None]], count: int) -> list[Character]:
    return [Character.of([row[at] for row in rows]) for at in range(count)]


def split_into(
    x: Character, separator: Value, count: int, extra: Extra = "warn", fill: Fill = "warn"
) -> list[Character]:
    """Each string cut into `count` pieces, at a regular expression or after some positions."""
    if is_numeric(separator):
        cuts = [0, *as_integer(separator).tolist(), None]
        if len(cuts) != count + 1:
            raise RError("The length of `sep` must be one less than `into`.")
        return [Character.of([s and s[a:b] for s in x.tolist()]) for a, b in pairwise(cuts)]
    rows = split_texts(x, pattern_of(separator), count if extra == "merge" else None)
    sizes = [len(row) for row in rows if row != [None]]
    if extra == "warn" and (long := sum(size > count for size in sizes)):
        warn(f"Expected {count} pieces. Additional pieces discarded in {long} rows.")
    if fill == "warn" and (short := sum(size < count for size in sizes)):
        warn(f"Expected {count} pieces. Missing pieces filled with `NA` in {short} rows.")
    gaps: list[list[str | None]] = [[None] * (count - len(row)) for row in rows]
    padded = [
        gap + row if fill == "left" else row + gap for row, gap in zip(rows, gaps, strict=True)
    ]
    return _as_columns(padded, count)


def captured_groups(x: Character, pattern: str, count: int) -> list[Character]:
    """What each of `count` groups of a regular expression matches in each string."""
    compiled = pattern_of(Character.of(pattern))
    if compiled.groups != count:
        raise RError(f"`regex` should define {count} groups; {compiled.groups} found.")
    matches = (None if text is None else compiled.search(text) for text in x.tolist())
    return _as_columns([match.groups("") if match else [None] * count for match in matches], count)


def _in_place_of(
    ctx: Context,
    data: List,
    name: str,
    into: Character,
    parts: list[Character],
    remove: bool,
    convert: bool,
) -> List:
    new = {
        label: ctx.apply("type.convert", part, as_is=True) if convert else part
        for label, part in zip(into.tolist(), parts, strict=True)
        if label is not None
    }
    columns: dict[str, Value] = {}
    for own, column in data.pairs():
        if own not in new and (own != name or not remove):
            columns[own] = column
        if own == name:
            columns |= new
    return with_columns(data, columns.items())


@builtin("separate")
def separate(
    ctx: Context,
    data: DataFrame,
    col: Promise,
    into: Character,
    sep: Value | None = None,
    remove: bool = True,
    convert: bool = False,
    extra: Extra = "warn",
    fill: Fill = "warn",
) -> List:
    """A column of text split into several, by default at anything but letters and digits.

    > separate(data.frame(code = c("a-1", "b-2")), code, c("arm", "visit"))
    """
    name = select_name(ctx, data, col)
    texts = _texts(ctx, data.get(name) or NULL)
    parts = split_into(texts, sep or Character.of(_NOT_ALPHANUMERIC), len(into), extra, fill)
    return _in_place_of(ctx, data, name, into, parts, remove, convert)


@builtin("separate_wider_delim", snake_case=("names_sep", "too_few", "too_many", "cols_remove"))
def separate_wider_delim(
    ctx: Context,
    data: DataFrame,
    cols: Promise,
    delim: str,
    *,
    names: Character | None = None,
    names_sep: str | None = None,
    too_few: Literal["error", "align_start", "align_end"] = "error",
    too_many: Literal["error", "drop", "merge"] = "error",
    cols_remove: bool = True,
) -> Value:
    """A tibble with a column of text split into several at a delimiter.

    > separate_wider_delim(data.frame(code = "a-1"), code, "-", names = c("arm", "visit"))
    """
    name, separator = select_name(ctx, data, cols), Character.of(re.escape(delim))
    texts = _texts(ctx, data.get(name) or NULL)
    sizes = [text.count(delim) + 1 for text in texts.tolist() if text is not None]
    if names is None and names_sep is None:
        raise RError("Must specify at least one of `names` or `names_sep`.")
    names = names or Character.of([str(at + 1) for at in range(max(sizes, default=0))])
    if names_sep is not None:
        names = Character.of([own and name + names_sep + own for own in names.tolist()])
    for option, choice, count in (
        ("too_few", too_few, sum(size < len(names) for size in sizes)),
        ("too_many", too_many, sum(size > len(names) for size in sizes)),
    ):
        if count and choice == "error":
            raise RError(
                f"Expected {len(names)} pieces in each element of `{name}`.",
                f"{count} have {option.replace('_', ' ')}. `{option}` says what to do with them.",
            )
    extra: Extra = "merge" if too_many == "merge" else "drop"
    parts = split_into(
        texts, separator, len(names), extra, "left" if too_few == "align_end" else "right"
    )
    if not cols_remove:
        names, parts = Character.of([*names.tolist(), name]), [*parts, texts]
    return _as_tibble(_in_place_of(ctx, data, name, names, parts, True, False))


@builtin("separate_wider_regex", snake_case=("cols_remove",))
def separate_wider_regex(
    ctx: Context, data: DataFrame, cols: Promise, patterns: Character, *, cols_remove: bool = True
) -> Value:
    """A tibble with a column of text split by a sequence of patterns, of which the named are kept.

    > separate_wider_regex(data.frame(code = "a-1"), code, c(arm = ".", "-", visit = "[0-9]+"))
    """
    name, labels = select_name(ctx, data, cols), patterns.name_list()
    pairs = zip(labels, patterns.strings(), strict=True)
    whole = "".join(f"({part})" if label else f"(?:{part})" for label, part in pairs)
    texts, names = _texts(ctx, data.get(name) or NULL), list(filter(None, labels))
    if not names:
        raise RError("`patterns` must be a named character vector.")
    parts = captured_groups(texts, f"^{whole}$", len(names))
    if np.any(parts[0].is_na() & ~texts.is_na()):
        raise RError(f"Expected each value of `{name}` to match the pattern, the whole pattern.")
    if not cols_remove:
        names, parts = [*names, name], [*parts, texts]
    return _as_tibble(_in_place_of(ctx, data, name, Character.of(names), parts, True, False))


@builtin("separate_wider_position", snake_case=("cols_remove",))
def separate_wider_position(
    ctx: Context, data: DataFrame, cols: Promise, widths: Integer, *, cols_remove: bool = True
) -> Value:
    """A tibble with a column of text cut to fixed widths, of which the named pieces are kept.

    > separate_wider_position(data.frame(code = "ab12"), code, c(site = 2, plot = 2))
    """
    if widths.has_na() or np.any(widths.data < 1):
        raise RError("All values of `widths` must be positive.")
    patterns = Character.of([f".{{{width}}}" for width in widths.tolist()], widths.name_list())
    return separate_wider_regex(ctx, data, cols, patterns, cols_remove=cols_remove)


def _as_tibble(data: List) -> List:
    return data if data.inherits("tbl_df") else make_tibble(data.pairs(), height(data))


@builtin("separate_longer_delim")
def separate_longer_delim(ctx: Context, data: DataFrame, cols: Promise, delim: str) -> Value:
    """A row for each piece of the text in some columns, split at a delimiter.

    > separate_longer_delim(tibble(tags = c("a,b", "c")), tags, ",")
    """
    long = _row_for_each_piece(ctx, data, select_positions(ctx, data, cols), re.escape(delim))
    return long if data.inherits("tbl_df") else long.with_class("data.frame")


def _row_for_each_piece(ctx: Context, data: List, chosen: list[int], separator: str) -> List:
    pattern, columns = pattern_of(Character.of(separator)), list(data.items)
    for at in chosen:
        pieces = split_texts(_texts(ctx, columns[at]), pattern)
        columns[at] = List([Character.of(row) for row in pieces])
    return unnested(List(columns, data.attrs), chosen)


@builtin("extract")
def extract(
    ctx: Context,
    data: DataFrame,
    col: Promise,
    into: Character,
    regex: str = "([[:alnum:]]+)",
    remove: bool = True,
    convert: bool = False,
) -> List:
    """A column of text split into what the groups of a regular expression match.

    > extract(data.frame(code = c("a1", "b2")), code, c("arm", "visit"), "(.)(.)")
    """
    name = select_name(ctx, data, col)
    parts = captured_groups(_texts(ctx, data.get(name) or NULL), regex, len(into))
    return _in_place_of(ctx, data, name, into, parts, remove, convert)


@builtin("separate_rows")
def separate_rows(
    ctx: Context,
    data: DataFrame,
    dots: LazyDots,
    sep: str = "[^[:alnum:].]+",
    convert: bool = False,
) -> List:
    """A tibble with a row for each piece of the text in some columns.

    > separate_rows(data.frame(id = 1:2, tags = c("a,b", "c")), tags)
    """
    chosen = list(select_dots(ctx, data, dots))
    long = _row_for_each_piece(ctx, data, chosen, sep)
    if not convert:
        return long
    items = [
        ctx.apply("type.convert", x, as_is=True) if at in chosen else x
        for at, x in enumerate(long.items)
    ]
    return List(items, long.attrs)


@builtin("unite")
def unite(
    ctx: Context,
    data: DataFrame,
    col: Promise,
    dots: LazyDots,
    sep: str = "_",
    remove: bool = True,
    na_rm: bool = False,
) -> List:
    """Some columns, or all, pasted together into one, where the first of them was.

    > unite(head(warpbreaks, 2), "cell", wool, tension)
    """
    name = as_name(capture(ctx, col).code)
    chosen = list(select_dots(ctx, data, dots) if len(dots) else range(len(data)))
    if not chosen:
        raise RError("`...` must select at least one column.")
    texts = [_texts(ctx, data.at(at)) for at in chosen]
    rows: Iterable[Iterable[str]] = zip(
        *(x.tolist() if na_rm else x.strings() for x in texts), strict=True
    )
    if na_rm:
        rows = ([text for text in row if text is not None] for row in rows)
    united = np.fromiter(map(sep.join, rows), object)
    columns: list[tuple[str, Value]] = []
    for at, (own, column) in enumerate(data.pairs()):
        if at == min(chosen):
            columns.append((name, Character.of(united)))
        if own != name and not (remove and at in chosen):
            columns.append((own, column))
    return with_columns(data, columns)
