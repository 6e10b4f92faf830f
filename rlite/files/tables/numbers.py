"""The ways that people write numbers, and the absence of one."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

_SPACES = " '’"
_ABSENT = frozenset(
    {"na", "n/a", "n.a.", "#n/a", "#na", "<na>", "null", "#null!", ".", "..", "-", "--", "–", "—"}
    | {"#div/0!", "#value!", "#num!", "#ref!", "#name?"}
)
OTHER_MARK = {".": ",", ",": "."}


def _notation(decimal: str) -> re.Pattern[str]:
    group = f"(?P<group>[{OTHER_MARK[decimal]}{_SPACES}])"
    thousands = rf"[1-9]\d{{0,2}}{group}\d{{3}}(?:(?P=group)\d{{3}})*"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if decimal == "." else ""
    digits = rf"(?:{thousands}{lakhs}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"[-+]?(?:(?:{digits})(?:[eE][-+]?\d+)?|Inf|NaN)", re.ASCII)


_NOTATIONS = {decimal: _notation(decimal) for decimal in ".,"}


def tidied(cell: str) -> str:
    """The cell with typographic minus signs, wide digits and odd spaces made plain."""
    if cell.isascii() or not re.fullmatch(r"[\d\s.,'’+−．，－-]+", cell):
        return cell.strip()
    return unicodedata.normalize("NFKC", cell).replace("−", "-").strip()


def means_missing(cell: str) -> bool:
    return cell.strip().lower() in _ABSENT


def is_number(cell: str) -> bool:
    """Whether the cell is a number under either decimal mark."""
    cell = tidied(cell)
    return fits(cell, ".") or fits(cell, ",")


def fits(cell: str, decimal: str) -> bool:
    return _NOTATIONS[decimal].fullmatch(cell) is not None


def number_in(cell: str, decimal: str) -> float:
    """The value of a cell that `fits`."""
    for mark in OTHER_MARK[decimal] + _SPACES:
        cell = cell.replace(mark, "")
    return float(cell.replace(",", "."))


def reads_two_ways(cell: str) -> bool:
    """Whether the cell is like 1,250, which is a thousand times more in one country."""
    return ("." in cell or "," in cell) and fits(cell, ".") and fits(cell, ",")


def evident_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that some cell requires."""
    marks = set()
    for cell in map(tidied, cells):
        for mark, other in OTHER_MARK.items():
            if mark not in marks and mark in cell and fits(cell, mark) and not fits(cell, other):
                marks.add(mark)
    return marks
