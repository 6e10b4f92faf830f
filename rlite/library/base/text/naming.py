"""Making names valid, unique or short, and matching them from their first letters."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.text.text_arguments import as_text, map_text
from rlite.render.abbreviation import abbreviated
from rlite.values import Character, Integer, Value
from rlite.values.attributes import describe
from rlite.values.grouping import distinct, groups_of
from rlite.values.names import make_name, make_names, make_unique

_NA = Integer.missing(1)


@builtin("make.names", snake_case=("allow_",))
def make_names_(ctx: Context, names: Value, unique: bool = False, allow_: bool = True) -> list[str]:
    """Names that can be written without backticks.

    > make.names(c("Body Mass", "2020", "a", "a"), unique = TRUE)
    """
    texts = as_text(ctx, names).strings()
    if not allow_:
        texts = [make_name(text).replace("_", ".") for text in texts]
    return make_names(texts, unique)


@builtin("make.unique")
def make_unique_(names: Value, sep: str = ".") -> Character:
    """The strings, with a count appended to each repeat.

    > make.unique(c("a", "b", "a"))
    """
    if not isinstance(names, Character):
        raise RError("'names' must be a character vector", f"It is {describe(names)}.")
    pairs = zip(names.tolist(), make_unique(names.strings(), sep), strict=True)
    return Character.of([None if old is None and new == "NA" else new for old, new in pairs])


def _abbreviations(
    texts: Character, length: int, use_classes: bool, strict: bool, both_sides: bool
) -> Character:
    """Of distinct strings. Those that clash are done again, one letter longer."""
    short, pending = Character.missing(len(texts)), np.flatnonzero(~texts.is_na())
    longest = max(map(len, texts.data[pending]), default=0)
    while len(pending):
        short.data[pending] = abbreviated(texts.data[pending].tolist(), length, use_classes)
        if both_sides:
            codes, first = groups_of(short)
            later = pending[first[codes[pending]] != pending]
            backwards = abbreviated([text[::-1] for text in texts.data[later]], length, use_classes)
            short.data[later] = [text[::-1] for text in backwards]
        if strict or length >= longest:
            break
        codes = groups_of(short).codes
        pending, length = np.flatnonzero(np.bincount(codes)[codes] > 1), length + 1
    return short


@builtin("abbreviate")
def abbreviate(
    ctx: Context,
    names_arg: Value,
    minlength: int = 4,
    use_classes: bool = True,
    dot: bool = False,
    strict: bool = False,
    method: Literal["left.kept", "both.sides"] = "left.kept",
    named: bool = True,
) -> Character:
    """Strings shortened to `minlength`, or to as little more as keeps them distinct.

    Small vowels go first, then other small letters, then the rest.

    > abbreviate(c("Statistics", "Mathematics"), 5)
    """
    texts = as_text(ctx, names_arg).bare()
    codes, each = distinct(texts)
    short = _abbreviations(each, max(minlength, 0), use_classes, strict, method == "both.sides")
    if dot:
        short.data[short.data != map_text(Character, str.strip, each).data] += "."
    return short.take(codes).with_names(texts if named else None)


def _starting_with(prefix: str, table: list[str]) -> list[int]:
    return [at for at, entry in enumerate(table) if entry.startswith(prefix)]


def _numbered(found: list[int | None], nomatch: Integer) -> Integer:
    otherwise = nomatch.tolist()[0] if len(nomatch) else None
    return Integer.of([otherwise if at is None else at + 1 for at in found])


@builtin("pmatch")
def pmatch(
    x: Character, table: Character, nomatch: Integer = _NA, duplicates_ok: bool = False
) -> Integer:
    """The position of the entry that each string equals, or else of the only one that it begins.

    An entry is matched once at most, unless `duplicates.ok = TRUE`.

    > pmatch(c("med", "m"), c("mean", "median"))
    """
    texts, entries = x.strings(), table.strings()
    found: list[int | None] = [None] * len(texts)
    for exact in (True, False):
        for position, text in enumerate(texts):
            if not text or found[position] is not None:
                continue
            matches = _starting_with(text, entries)
            if exact:
                matches = [at for at in matches if entries[at] == text][:1]
            if len(matches) == 1:
                found[position] = matches[0]
                if not duplicates_ok:
                    entries[matches[0]] = ""
    return _numbered(found, nomatch)


@builtin("charmatch")
def charmatch(x: Character, table: Character, nomatch: Integer = _NA) -> Integer:
    """Like `pmatch`, but an entry may be matched many times, and an ambiguous string gives 0.

    > charmatch(c("med", "m", "x"), c("mean", "median"))
    """
    entries = table.strings()

    def find(text: str) -> int | None:
        matches = _starting_with(text, entries)
        matches = [at for at in matches if entries[at] == text] or matches
        return None if not matches else matches[0] if len(matches) == 1 else -1

    return _numbered(list(map(find, x.strings())), nomatch)
