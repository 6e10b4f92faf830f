"""The type of a column. Each distinct cell is looked at once, wherever in the file it stands."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.files.spreadsheet_formulas import without_text_marks
from rlite.files.tables import numbers
from rlite.files.tables.options import Remarks
from rlite.numerics.arrays import Indices
from rlite.values import Atomic, Character, Double, Integer, Logical
from rlite.values.coercion import as_double, as_integer, as_logical, text_to_number
from rlite.values.grouping import distinct
from rlite.values.vectors import MAX_INTEGER
from rlite.wording import listed

Kind: TypeAlias = Literal["guess", "character", "logical", "integer", "double"]

_WHOLE = re.compile(r"\s*[-+]?[0-9]+\s*")
_LEADING_ZERO = re.compile(r"0[0-9]")
_TRUTH = frozenset({"T", "F", "TRUE", "FALSE", "true", "false", "True", "False"})
_WITH_UNIT = re.compile(r"-?[$€£¥] ?-?[\d.,]+|-?[\d.,]+ ?[%€]")
_FEW_STRAYS = 3
_FEW_LABELS = 30
_MANY_WORDS = 100


class Cells(NamedTuple):
    """A column before it has a type: its distinct texts, and which of them each row holds."""

    codes: Indices
    texts: list[str]

    @staticmethod
    def of(cells: Sequence[str]) -> Cells:
        codes, texts = distinct(Character(np.array(cells, dtype=object)))
        return Cells(codes, texts.tolist())

    def rewritten(self, texts: list[str]) -> Cells:
        """The column with each text replaced, and those that became equal merged."""
        merged = Cells.of(texts)
        return Cells(merged.codes[self.codes], merged.texts)

    def first_row(self, text: str) -> int:
        """The first row, counted from 1, that holds a text."""
        return int(np.argmax(self.codes == self.texts.index(text))) + 1


class Notation(NamedTuple):
    """How a file writes its values."""

    missing: Sequence[str] = ("NA",)
    decimal: str = "."
    # The decimal marks that a column may turn out to use.
    possible_decimals: str = "."
    is_decimal_certain: bool = True
    # Whether N/A and its like may stand for a missing number.
    guess_missing: bool = False
    keep_leading_zeros: bool = False


def plain_column(cells: Cells, notation: Notation) -> Atomic | None:
    """The column as logical, integer or double by R's own rules, or `None` if it is text."""
    present = _present(cells, notation)
    texts = [cells.texts[at] for at in present]
    values = _plain_values(texts, notation)
    return None if values is None else _spread(values, present, cells)


def text_column(cells: Cells, notation: Notation) -> Character:
    texts = np.array(cells.texts, dtype=object)
    for spelling in notation.missing:
        if spelling in cells.texts:
            texts[[text == spelling for text in cells.texts]] = None
    return Character(texts.take(cells.codes))


def typed_column(
    cells: Cells, name: str, kind: Kind, notation: Notation, remarks: Remarks
) -> Atomic:
    """The column as the kind asked for, with numbers repaired and oddities pointed out."""
    if kind == "character":
        return text_column(cells._replace(texts=without_text_marks(cells.texts)), notation)
    if kind != "guess" or not _is_plainly_text(cells, notation):
        column = plain_column(cells, notation) or _repaired(cells, name, notation, remarks)
        if kind != "guess":
            return _required(column, cells, name, kind, notation, remarks)
        if column is not None:
            return column
        _point_out_strays(cells, name, notation, remarks)
    if not unicodedata.is_normalized("NFC", "\n".join(cells.texts)):
        cells = cells.rewritten([unicodedata.normalize("NFC", text) for text in cells.texts])
        remarks.assume("joined accents to their letters", name)
    _point_out_twins(cells, name, remarks)
    return typed_column(cells, name, "character", notation, remarks)


def _is_plainly_text(cells: Cells, notation: Notation) -> bool:
    """Whether a column opens with so many words that its other cells need no look."""
    words = (
        text
        for text in cells.texts[: 2 * _MANY_WORDS]
        if text not in notation.missing
        and _plain_number(text, notation.decimal) is None
        and not (numbers.is_number(text) or _WITH_UNIT.fullmatch(text))
    )
    return len(cells.texts) > _MANY_WORDS and len(list(words)) > _MANY_WORDS


def _present(cells: Cells, notation: Notation) -> list[int]:
    missing = set(notation.missing)
    return [at for at, text in enumerate(cells.texts) if text not in missing and text.strip()]


def _spread(values: Atomic, places: list[int], cells: Cells) -> Atomic:
    by_text = values.missing(len(cells.texts))
    by_text.data[places] = values.data
    return by_text.take(cells.codes)


def _plain_values(texts: list[str], notation: Notation) -> Atomic | None:
    if _TRUTH.issuperset(texts):
        return as_logical(Character.of(texts))
    if notation.keep_leading_zeros and any(map(_LEADING_ZERO.match, texts)):
        return None
    values = []
    for text in texts:
        if (value := _plain_number(text, notation.decimal)) is None:
            return None
        values.append(value)
    return _narrowest(values, all(map(_WHOLE.fullmatch, texts)))


def _plain_number(text: str, decimal: str) -> float | None:
    if decimal == ".":
        return text_to_number(text)
    return None if "." in text else text_to_number(text.replace(decimal, "."))


def _narrowest(values: list[float], are_whole: bool) -> Atomic:
    data = np.array(values, dtype=np.float64)
    fits = are_whole and np.abs(data).max(initial=0) <= MAX_INTEGER
    return Integer(data.astype(np.int32)) if fits else Double(data)


def _repaired(cells: Cells, name: str, notation: Notation, remarks: Remarks) -> Atomic | None:
    """The column as numbers, if it holds only grouped numbers and other spellings of NA."""
    places, texts, absent = [], [], []
    for at in _present(cells, notation):
        text = numbers.tidied(cells.texts[at])
        if notation.guess_missing and numbers.means_missing(text):
            absent.append(text)
        elif numbers.is_number(text):
            places.append(at)
            texts.append(text)
        else:
            return None
    if not texts or (notation.keep_leading_zeros and any(map(_LEADING_ZERO.match, texts))):
        return None
    decimal = _decimal_of(texts, name, notation, remarks)
    if decimal is None:
        return None
    if absent:
        remarks.assume(f"took {listed([repr(text) for text in absent])} as missing", name)
    written = (cells.texts[at] for at in places)
    if odd := next((t for t in written if _plain_number(t, notation.decimal) is None), None):
        style = "decimal commas" if decimal == "," and "," in odd else "grouped or typeset digits"
        remarks.assume(f"read numbers with {style}", name)
    values = [numbers.number_in(text, decimal) for text in texts]
    are_whole = not any(decimal in text or "e" in text.lower() for text in texts)
    return _spread(_narrowest(values, are_whole), places, cells)


def _decimal_of(texts: list[str], name: str, notation: Notation, remarks: Remarks) -> str | None:
    marks = [m for m in notation.possible_decimals if all(numbers.fits(t, m) for t in texts)]
    if len(marks) == 2 and not notation.is_decimal_certain:
        # Where the expected mark is the only one in sight, R's reading stands.
        unexpected = numbers.OTHER_MARK[notation.decimal]
        if doubtful := next((text for text in texts if unexpected in text), None):
            raise two_way_number(doubtful, name, remarks)
    if notation.decimal in marks:
        return notation.decimal
    # Without its own mark in sight, 192.168.100.200 is an address and not a grouped number.
    return next((mark for mark in marks if any(mark in text for text in texts)), None)


def two_way_number(text: str, column: str, remarks: Remarks) -> RError:
    return RError(
        f"{remarks.source}: '{text}' in column '{column}' is ambiguous",
        f"It may be {numbers.number_in(text, '.'):g} or {numbers.number_in(text, ','):g}. "
        'Name the decimal mark: dec = "." or dec = ",".',
    )


def _required(
    column: Atomic | None, cells: Cells, name: str, kind: Kind, notation: Notation, remarks: Remarks
) -> Atomic:
    accepted = {"logical": (Logical,), "integer": (Integer,), "double": (Integer, Double)}[kind]
    if column is not None and (isinstance(column, accepted) or column.is_na().all()):
        return conform(column, kind)
    texts = [cells.texts[at] for at in _present(cells, notation)]
    culprit = next(
        (text for text in texts if not isinstance(_plain_values([text], notation), accepted)),
        texts[0],
    )
    expected = {"logical": "a logical", "integer": "an integer", "double": "a real"}[kind]
    raise RError(
        f"scan() expected '{expected}', got '{culprit}'",
        f"It is in row {cells.first_row(culprit)} of column '{name}' of {remarks.source}.",
    )


def conform(column: Atomic, kind: Kind) -> Atomic:
    """A column of numbers as a kind that is known to hold it."""
    convert = {"double": as_double, "integer": as_integer, "logical": as_logical}.get(kind)
    return column if convert is None else convert(column)


def _point_out_strays(cells: Cells, name: str, notation: Notation, remarks: Remarks) -> None:
    """Warn of the few cells that keep a column from being numbers."""
    present = _present(cells, notation)
    if present and all(_WITH_UNIT.fullmatch(cells.texts[at]) for at in present):
        # Readers that keep text as written leave units to the script.
        if notation.keep_leading_zeros:
            return
        remarks.caution(
            f"column '{name}' is text, because values such as '{cells.texts[present[0]]}' "
            "carry a unit",
            'as.numeric(gsub("[^0-9.-]", "", x)) keeps only the number.',
        )
        return
    strays: list[int] = []
    for at in present:
        if not numbers.is_number(cells.texts[at]):
            strays.append(at)
            if len(strays) > max(_FEW_STRAYS, len(present) // 20):
                return
    counts = np.bincount(cells.codes, minlength=len(cells.texts))
    if notation.guess_missing:
        strays.sort(key=lambda at: numbers.means_missing(cells.texts[at]))
    if strays and 3 * counts[strays].sum() <= counts[present].sum():
        text = cells.texts[strays[0]]
        others = f" (and {len(strays) - 1} more such values)" if len(strays) > 1 else ""
        remarks.caution(
            f"column '{name}' is text, because row {cells.first_row(text)} holds '{text}'{others} "
            "among numbers",
            f'Correct the cell, or if it means missing, say so: na.strings = c("NA", "{text}").',
        )


def _point_out_twins(cells: Cells, name: str, remarks: Remarks) -> None:
    """Warn of a rare label that differs from a common one only in case or a final stop."""
    if len(cells.texts) > _FEW_LABELS:
        return
    seen: dict[str, int] = {}
    for at, text in enumerate(cells.texts):
        twin = seen.setdefault(unicodedata.normalize("NFKC", text).casefold().rstrip("."), at)
        if len(text) > 2 and twin != at:
            counts = np.bincount(cells.codes, minlength=len(cells.texts))
            rare, usual = sorted((at, twin), key=counts.__getitem__)
            if 3 * counts[rare] <= counts[usual]:
                odd = cells.texts[rare]
                remarks.caution(
                    f"column '{name}' has '{odd}' in row {cells.first_row(odd)}, "
                    f"beside the usual '{cells.texts[usual]}'",
                    "They count as two groups.",
                )
                return
