"""R's rules for syntactic and unique names."""

from __future__ import annotations

import re
from collections.abc import Sequence

RESERVED_WORDS = frozenset(
    {"if", "else", "repeat", "while", "function", "for", "next", "break", "in"}
    | {"TRUE", "FALSE", "NULL", "Inf", "NaN", "NA", "NA_integer_", "NA_real_", "NA_character_"}
)
_GOOD_START = re.compile(r"[^\W\d_]|\.(?!\d)")
_BAD_CHARACTER = re.compile(r"[^\w.]|[²³¹¼½¾]")


def is_syntactic(name: str) -> bool:
    """Whether a name can be written without backticks."""
    return make_name(name) == name


def backticked(name: str) -> str:
    """A name as it must be written in code."""
    if not name or is_syntactic(name):
        return name
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def make_name(text: str) -> str:
    name = _BAD_CHARACTER.sub(".", text if _GOOD_START.match(text) else "X" + text)
    return name + "." if name in RESERVED_WORDS else name


def make_names(texts: Sequence[str], unique: bool = False) -> list[str]:
    names = [make_name(text) for text in texts]
    if not unique:
        return names
    # Names that were already valid have the first claim to stay as they are.
    order = sorted(range(len(names)), key=lambda at: names[at] != texts[at])
    for at, name in zip(order, make_unique([names[at] for at in order]), strict=True):
        names[at] = name
    return names


def make_unique(names: Sequence[str], separator: str = ".") -> list[str]:
    """The names, with a count appended to each repeat."""
    taken = set(names)
    if len(taken) == len(names):
        return list(names)
    counts: dict[str, int] = {}
    unique = []
    for name in names:
        count = counts.get(name, 0)
        candidate = name
        if count:
            while (candidate := f"{name}{separator}{count}") in taken:
                count += 1
            taken.add(candidate)
        counts[name] = count + 1
        unique.append(candidate)
    return unique
