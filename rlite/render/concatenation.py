"""The text that `cat` writes."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle

from rlite.errors import RError
from rlite.render.alignment import display_width
from rlite.render.elements import format_atomic, format_number
from rlite.render.settings import PrintSettings
from rlite.values import NULL, Atomic, Character, Double, List, Symbol, Value


def cat_items(values: Sequence[Value], settings: PrintSettings) -> list[str]:
    """The elements of all the values as text, each formatted on its own."""
    items: list[str] = []
    for position, value in enumerate(values):
        texts = _texts(value, settings)
        if texts is None:
            hint = "Use print() for a table or a fit, and deparse() for code."
            kind = f"argument {position + 1} (type '{value.typeof}')"
            raise RError(f"{kind} cannot be handled by 'cat'", hint)
        # An empty vector still takes a separator, and so does a NULL that comes first.
        if texts or value is not NULL or position == 0:
            items += texts or [""]
    return items


def joined(items: list[str], separators: list[str]) -> str:
    """The items between separators that are used in turn."""
    end = "\n" if any("\n" in separator for separator in separators) else ""
    if len(separators) == 1:
        return separators[0].join(items) + end
    pairs = (item + separator for item, separator in zip(items[:-1], cycle(separators)))
    return "".join([*pairs, *items[-1:], end])


def filled(items: list[str], separators: list[str], width: int, labels: list[str]) -> str:
    """The items in lines that fit a width, each line after a label if there are any."""
    starts = cycle([f"{label} " for label in labels] or [""])
    pieces: list[str] = []
    used = 0
    for position, (item, separator) in enumerate(zip(items, cycle(separators))):
        needed = display_width(item + separator)
        if position == 0 or used + needed > width:
            start = next(starts)
            pieces.append(f"\n{start}" if position else start)
            used = display_width(start)
        pieces += [item, separator]
        used += needed
    return "".join(pieces[:-1]) + "\n"


def _texts(value: Value, settings: PrintSettings) -> list[str] | None:
    if isinstance(value, Character):
        return value.strings()
    if isinstance(value, Double):
        return [format_number(number, settings) for number in value.tolist()]
    if isinstance(value, Atomic):
        return format_atomic(value, settings, trim=True)
    if isinstance(value, Symbol):
        return [value.name]
    if isinstance(value, List):
        if all(isinstance(item, Atomic | Symbol) and len(item) == 1 for item in value.items):
            return cat_items(value.items, settings)
        return None
    return [] if value is NULL else None
