"""What a caller may say about a table, and what the reader says back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rlite.errors import caution, note
from rlite.wording import listed


class Defaults(NamedTuple):
    """What a reading function expects, unless the file shows otherwise."""

    separator: str = ","
    decimal: str = "."
    missing: Sequence[str] = ("NA",)
    fill: bool = True


class Options(NamedTuple):
    """The user's own arguments, which always win. `None` leaves a choice to the file."""

    defaults: Defaults = Defaults()
    # With `None`, there is a header if the first line is one field short, as in `read.table`.
    header: bool | None = True
    # "" stands for any run of white space.
    separator: str | None = None
    decimal: str | None = None
    missing: Sequence[str] | None = None
    strip: bool | None = None
    fill: bool | None = None
    skip: int | None = None
    max_rows: int | None = None
    quotes: str = '"'
    comment: str = ""
    keep_blank_lines: bool = False
    # Drop the fields past the last column.
    flush: bool = False
    # The number of columns that the user has named.
    width: int = 0
    encoding: str | None = None
    # Read "007" as text, as readr does.
    keep_leading_zeros: bool = False

    @property
    def missing_cells(self) -> Sequence[str]:
        return self.defaults.missing if self.missing is None else self.missing


class Remarks:
    """Gathers what was assumed about one file, to be said in one line."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._columns_by_assumption: dict[str, list[str]] = {}

    def assume(self, assumption: str, column: str = "") -> None:
        columns = self._columns_by_assumption.setdefault(assumption, [])
        if column:
            columns.append(column)

    def caution(self, message: str, hint: str = "") -> None:
        caution(f"{self.source}: {message}", hint)

    def report(self) -> None:
        parts = [
            f"{assumption} in {listed(columns)}" if columns else assumption
            for assumption, columns in self._columns_by_assumption.items()
        ]
        if parts:
            note(f"{self.source}: {'; '.join(parts)}.")
