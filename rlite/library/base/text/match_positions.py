"""Where patterns match, and the text at those places."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.text.patterns import Match, Pattern, pattern_of, subject
from rlite.library.base.text.text_arguments import as_text
from rlite.numerics.arrays import Indices
from rlite.values import NA_INTEGER, Attributes, Character, Integer, List, Logical, Value, Vector
from rlite.values.coercion import as_character, as_integer, as_list
from rlite.values.conversion import shaped

# A start counted from 1, and a length. Both are -1 for no match and NA for NA.
Span: TypeAlias = tuple[int, int]

_NO_MATCH: Span = (-1, -1)
_MISSING: Span = (NA_INTEGER, NA_INTEGER)


def _span(match: Match | Span, group: int = 0) -> Span:
    if isinstance(match, tuple):
        return match
    start, end = match.span(group)
    return start + 1, end - start


def _first_match(pattern: Pattern | None, text: str | None) -> Match | Span:
    if pattern is None or text is None:
        return _MISSING
    return pattern.search(text) or _NO_MATCH


def _all_matches(pattern: Pattern, text: str) -> list[Match | Span]:
    matches: list[Match | Span] = []
    start = 0
    while start < len(text) and (match := pattern.search(text, start)):
        matches.append(match)
        start = max(match.end(), match.start() + 1)
    return matches or [_NO_MATCH]


def _index_attributes(pattern: Character, texts: Character) -> Attributes:
    """R says that it counted bytes when all the text is ASCII, and the attributes print."""
    if "".join(pattern.strings() + texts.strings()).isascii():
        return {"index.type": Character.of("chars"), "useBytes": Logical.of(True)}
    return {}


def _positions(spans: Iterable[Span], attrs: Attributes) -> Integer:
    table = np.fromiter(chain.from_iterable(spans), np.int32)
    return Integer(table[::2].copy(), {"match.length": Integer(table[1::2].copy()), **attrs})


def _group_names(pattern: Pattern) -> list[str]:
    names = {number: name for name, number in pattern.groupindex.items()}
    return [names.get(number, "") for number in range(1, pattern.groups + 1)]


def _captures(pattern: Pattern | None, matches: Sequence[Match | Span], perl: bool) -> Attributes:
    if not (perl and pattern and pattern.groups):
        return {}
    names = _group_names(pattern)
    spans = [_span(match, group + 1) for group in range(len(names)) for match in matches]
    starts, lengths = (
        shaped(
            Integer.of([span[part] for span in spans]), (len(matches), len(names)), (None, names)
        )
        for part in (0, 1)
    )
    return {
        "capture.start": starts,
        "capture.length": lengths,
        "capture.names": Character.of(names),
    }


@builtin("regexpr")
def regexpr(
    ctx: Context,
    pattern: Character,
    text: Value,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
    useBytes: bool = False,
) -> Integer:
    """Where a pattern first matches in each string, or -1, with the lengths as an attribute.

    > regexpr("[0-9]+", c("12 kg", "none"))
    """
    compiled, texts = pattern_of(pattern, ignore_case, perl, fixed), subject(ctx, text, useBytes)
    attrs = _index_attributes(pattern, texts)
    if compiled is None or (perl and compiled.groups):
        matches = [_first_match(compiled, string) for string in texts.tolist()]
        return _positions(map(_span, matches), {**attrs, **_captures(compiled, matches, perl)})
    found = map(compiled.search, texts.strings())
    ends = np.fromiter(chain.from_iterable(m.span() if m else (-2, -3) for m in found), np.int32)
    starts, lengths = ends[::2] + 1, ends[1::2] - ends[::2]
    starts[texts.is_na()] = lengths[texts.is_na()] = NA_INTEGER
    return Integer(starts, {"match.length": Integer(lengths), **attrs})


@builtin("gregexpr")
def gregexpr(
    ctx: Context,
    pattern: Character,
    text: Value,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
    useBytes: bool = False,
) -> List:
    """For each string, everywhere that a pattern matches.

    > gregexpr("a", "banana")
    """
    compiled, texts = pattern_of(pattern, ignore_case, perl, fixed), subject(ctx, text, useBytes)
    attrs = _index_attributes(pattern, texts)

    def locate(string: str | None) -> Integer:
        if compiled is None or string is None:
            return _positions([_MISSING], {})
        matches = _all_matches(compiled, string)
        spans = [_span(match) for match in matches]
        return _positions(spans, {**attrs, **_captures(compiled, matches, perl)})

    return List.of(map(locate, texts.tolist()))


@builtin("regexec")
def regexec(
    ctx: Context,
    pattern: Character,
    text: Value,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
    useBytes: bool = False,
) -> List:
    """For each string, where a pattern first matches, and then where each of its groups does.

    > regmatches("7.5 cm", regexec("([0-9.]+) ([a-z]+)", "7.5 cm"))
    """
    compiled, texts = pattern_of(pattern, ignore_case, perl, fixed), subject(ctx, text, useBytes)
    attrs = _index_attributes(pattern, texts)
    if perl:
        attrs = dict(reversed(list(attrs.items())))

    def locate(string: str | None) -> Integer:
        match = _first_match(compiled, string)
        if isinstance(match, tuple):
            return _positions([match], {} if match == _MISSING else attrs)
        names = ["", *_group_names(match.re)]
        positions = _positions([_span(match, group) for group in range(len(names))], attrs)
        return positions.with_names(names if any(names) else None)

    return List.of(map(locate, texts.tolist()))


def _bounds(positions: Value) -> tuple[Indices, list[int], list[int]]:
    """Which of some positions are matches, and where in its string each starts and stops."""
    starts, given = as_integer(positions).data, positions.attrs.get("match.length")
    if given is None or len(given) != len(starts):
        raise RError("invalid match data", "'m' must come from regexpr, gregexpr or regexec.")
    lengths = as_integer(given).data
    matched = ((starts | lengths) >= 0).nonzero()[0]
    before = starts[matched] - np.intp(1)
    ends: list[list[int]] = np.maximum((before, before + lengths[matched]), 0).tolist()
    return matched, ends[0], ends[1]


def _check_lengths(x: Character, m: Value) -> None:
    if len(x) != len(m):
        hint = f"There are {len(x)} strings, and match data for {len(m)}."
        raise RError("‘x’ and ‘m’ must have the same length", hint)


def _slices_by_string(x: Character, m: Value) -> list[list[slice]]:
    _check_lengths(x, m)
    if isinstance(m, List):
        return [list(map(slice, *_bounds(positions)[1:])) for positions in m.items]
    matched, starts, stops = _bounds(m)
    parts = dict(zip(matched.tolist(), map(slice, starts, stops), strict=True))
    return [[parts[at]] if at in parts else [] for at in range(len(x))]


def _segments(text: str, parts: list[slice]) -> list[str]:
    """The text cut at both ends of each match, so that the matches are the odd segments."""
    cuts = [0, *(cut for part in parts for cut in (part.start, part.stop)), len(text)]
    if cuts != sorted(cuts):
        raise RError("need non-overlapping matches for ‘invert = TRUE’")
    return [text[start:stop] for start, stop in pairwise(cuts)]


@builtin("regmatches")
def regmatches(ctx: Context, x: Value, m: Value, invert: Logical | None = None) -> Vector:
    """The text that `regexpr`, `gregexpr` or `regexec` found.

    `invert = TRUE` gives the text between the matches, and `invert = NA` both in turn.

    > regmatches("12 kg, 7.5 cm", gregexpr("[0-9.]+", "12 kg, 7.5 cm"))
    """
    texts = as_text(ctx, x)
    is_inverted = invert is not None and invert.tolist() != [False]
    if not is_inverted and not isinstance(m, List):
        _check_lengths(texts, m)
        matched, starts, stops = _bounds(m)
        cuts = zip(texts.data[matched].tolist(), starts, stops, strict=True)
        pieces = np.array([text and text[start:stop] for text, start, stop in cuts], object)
        return Character.of(pieces, texts.names and texts.names.take(matched))
    rows = zip(texts.tolist(), _slices_by_string(texts, m), strict=True)
    if invert is not None and is_inverted:
        step = 1 if invert.has_na() else 2
        between = (text and _segments(text, parts)[::step] for text, parts in rows)
        return List.of(map(Character.of, between), texts.names)
    found = ([text and text[part] for part in parts] for text, parts in rows)
    named = (
        Character.of(pieces, positions.names if len(pieces) == len(positions) else None)
        for pieces, positions in zip(found, as_list(m).items, strict=True)
    )
    return List.of(named, texts.names)


@builtin("regmatches<-")
def replace_matches(
    ctx: Context, x: Value, m: Value, invert: bool = False, *, value: Vector
) -> Character:
    """Replace the text that `regexpr` or `gregexpr` found, or the text between the matches.

    > x <- "a1b22"
    > regmatches(x, gregexpr("[0-9]+", x)) <- list(c("one", "two"))
    > x
    """
    texts = as_text(ctx, x)
    slices = _slices_by_string(texts, m)
    # Match data from regexpr takes one value for each string that matched.
    every_string = invert or isinstance(m, List)
    changed = [at for at, parts in enumerate(slices) if every_string or parts]
    values = as_list(value).recycled(len(changed)).items
    results = texts.tolist()
    for at, item in zip(changed, values, strict=True):
        if results[at] is None:
            continue
        segments, replacements = _segments(results[at], slices[at]), as_character(item)
        places = range(not invert, len(segments), 2)
        if places and len(replacements) == 0:
            raise RError("must have replacement values for matches")
        if places and replacements.has_na():
            raise RError("missing replacement values are not allowed")
        segments[not invert :: 2] = replacements.recycled(len(places)).tolist()
        results[at] = "".join(segments)
    return Character.of(results, texts.names)
