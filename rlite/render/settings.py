"""The options and arguments that decide how values print."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import NamedTuple

from rlite.errors import RError
from rlite.values import Atomic, Character, Value

MAX_DIGITS = 22
_OPTIONS = ("digits", "width", "scipen", "OutDec", "max.print", "show.signif.stars")


class PrintSettings(NamedTuple):
    """R's defaults. `from_options` reads a session's, and `_replace` changes any of them."""

    digits: int = 7
    width: int = 80
    scipen: int = 0
    decimal_mark: str = "."
    max_print: int = 99999
    signif_stars: bool = True
    quote: bool = True
    # Whether text is aligned to the right, as numbers always are.
    right: bool = False
    na_print: str | None = None
    gap: int = 1

    @staticmethod
    def from_options(options: Mapping[str, Value]) -> PrintSettings:
        return _read(*map(options.get, _OPTIONS))

    def with_digits(self, digits: int | None) -> PrintSettings:
        """The settings with a user's `digits` argument, if there is one."""
        if digits is None or digits == self.digits:
            return self
        if not 1 <= digits <= MAX_DIGITS:
            raise RError(f"invalid digits {digits}", f"Give 1 to {MAX_DIGITS} digits.")
        return self._replace(digits=digits)

    def for_summary(self, digits: int | None = None, fewer: int = 3) -> PrintSettings:
        """The settings of R's summaries, which unless told otherwise show fewer digits."""
        return self.with_digits(max(3, self.digits - fewer) if digits is None else digits)


# Values never change, so their identities stand for them.
@functools.lru_cache(maxsize=4)
def _read(*options: Value | None) -> PrintSettings:
    digits, width, scipen, mark, max_print, stars = options
    usual = PrintSettings()
    return PrintSettings(
        _whole_number(digits, usual.digits),
        _whole_number(width, usual.width),
        _whole_number(scipen, usual.scipen),
        mark.strings()[0] if isinstance(mark, Character) and len(mark) else usual.decimal_mark,
        _whole_number(max_print, usual.max_print),
        bool(_whole_number(stars, usual.signif_stars)),
    )


def _whole_number(option: Value | None, default: int) -> int:
    if not isinstance(option, Atomic) or isinstance(option, Character) or not len(option):
        return default
    number = option.data.item(0)
    return default if number != number or number == option.na else int(max(min(number, 2e9), -2e9))
