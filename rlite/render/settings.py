"""The options and arguments that decide how values print."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from rlite.errors import RError
from rlite.values import Atomic, Character, Value

MAX_DIGITS = 22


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
        mark = options.get("OutDec")
        return PrintSettings(
            _whole_number(options.get("digits"), 7),
            _whole_number(options.get("width"), 80),
            _whole_number(options.get("scipen"), 0),
            mark.strings()[0] if isinstance(mark, Character) and len(mark) else ".",
            _whole_number(options.get("max.print"), 99999),
            bool(_whole_number(options.get("show.signif.stars"), 1)),
        )

    def with_digits(self, digits: int | None) -> PrintSettings:
        """The settings with a user's `digits` argument, if there is one."""
        if digits is None or digits == self.digits:
            return self
        if not 0 <= digits <= MAX_DIGITS:
            raise RError(f"invalid digits {digits}", f"Give 0 to {MAX_DIGITS} digits.")
        return self._replace(digits=digits)

    def for_summary(self, digits: int | None = None, fewer: int = 3) -> PrintSettings:
        """The settings of R's summaries, which unless told otherwise show fewer digits."""
        return self.with_digits(max(3, self.digits - fewer) if digits is None else digits)


def _whole_number(option: Value | None, default: int) -> int:
    if not isinstance(option, Atomic) or isinstance(option, Character) or not len(option):
        return default
    number = option.data.item(0)
    return default if number != number or number == option.na else int(max(min(number, 2e9), -2e9))
