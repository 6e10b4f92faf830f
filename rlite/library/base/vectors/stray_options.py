"""Options that `...` swallows as data, because they are misspelt or belong to another function."""

from __future__ import annotations

from functools import lru_cache

from rlite.errors import caution
from rlite.interpreter.parameters import Dots

_SYNONYMS = {"separator": "sep", "seperator": "sep"}
# A name this short is too easily like an option's by chance.
_SHORTEST = 4
_LIKENESS = 0.8


def caution_about_strays(dots: Dots, *options: str) -> None:
    """Warn of a single value under a name that is nearly one of the `options`."""
    if not any(dots.names):
        return
    for name, value in dots.items():
        if len(name) >= _SHORTEST and len(value) == 1 and (meant := _nearest(name, options)):
            caution(f"'{name}' is taken as data, not as an option", f"Did you mean '{meant}'?")


@lru_cache(maxsize=256)
def _nearest(name: str, options: tuple[str, ...]) -> str:
    from difflib import get_close_matches

    by_lower_case = {option.lower(): option for option in options}
    near = get_close_matches(_SYNONYMS.get(name, name).lower(), by_lower_case, 1, _LIKENESS)
    return by_lower_case[near[0]] if near else ""
