"""stargazer's table: rows of cells in LaTeX's markup, centred between rules."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from itertools import accumulate, cycle
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from rlite.numerics.rounding import round_to
from rlite.render.alignment import display_width, pad
from rlite.render.kable import Kable
from rlite.render.table import Column
from rlite.render.views import Text, View

_NEGLIGIBLE = 1.5e-8
_ESCAPES = {
    **{char: f"\\{char}" for char in "_%#&"},
    "<": "\\textless ",
    ">": "\\textgreater ",
    "|": "\\textbar ",
    "*": "\\textasteriskcentered ",
    "^": "$\\hat{\\mkern6mu}$",
}
_PLAIN = {
    "\\textless": "<",
    "\\textgreater": ">",
    "\\textbar": "|",
    "\\textasteriskcentered": "*",
    **dict.fromkeys(("\\hat{\\mkern6mu}", "\\textit", "\\textbf"), ""),
}

Side: TypeAlias = Literal["left", "centre", "right"]
Part: TypeAlias = Literal[
    "caption",
    "heading",
    "subheading",
    "numbers",
    "header",
    "term",
    "gap",
    "text",
    "measure",
    "note",
]
# A single and a double rule, and the rule under the caption.
Rule: TypeAlias = Literal["-", "=", "~"]


class Span(NamedTuple):
    """Text over one column, or over several neighbours."""

    text: str
    columns: int = 1


class Row(NamedTuple):
    """With no label, the spans take the place of the labels too."""

    part: Part
    label: str | None
    spans: Sequence[Span]
    side: Side = "centre"


def row_of(part: Part, label: str | None, cells: Sequence[str]) -> Row:
    return Row(part, label, [Span(cell) for cell in cells])


class Figures(NamedTuple):
    """How numbers are written. One that would look like 0 gets up to `extra` more places."""

    places: int = 3
    extra: int = 2
    decimal_mark: str = "."
    separator: str = ","
    initial_zero: bool = True
    # stargazer keeps `getOption("digits")` digits, though never fewer than the whole part has.
    significant: int = 7

    def __call__(self, number: float, upward: bool = False) -> str:
        if not math.isfinite(number):
            return "" if math.isnan(number) else f"{number}".replace("i", "I")
        is_visible = self.places and abs(number) > _NEGLIGIBLE
        most = self.places + self.extra if is_visible else self.places
        places = next((count for count in range(self.places, most) if round(number, count)), most)
        rounded = round_to(np.array([number]), places).item()
        if upward and 0 < rounded < number:
            rounded += 10.0**-places
        is_small = abs(rounded) < 10**self.significant
        rounded = float(f"{rounded:.{self.significant}g}") if is_small else round(rounded)
        text = f"{abs(rounded):,.{places}f}"
        text = text if self.initial_zero or not rounded else text.removeprefix("0")
        marks = {ord(","): self.separator, ord("."): self.decimal_mark}
        return ("$-$" if number < 0 else "") + text.translate(marks)

    def whole(self, number: float) -> str:
        return self._replace(places=0)(number)


def escaped(name: str) -> str:
    """A name from the data, as LaTeX."""
    return "".join(_ESCAPES.get(char, char) for char in name)


def plain(markup: str) -> str:
    for command, text in _PLAIN.items():
        markup = markup.replace(command, text)
    return " ".join(re.sub(r"[\^$\\{}]|(?<!\\)_(?=\{)", "", markup).split())


class StarTable(View):
    __slots__ = ("title", "lines", "count")

    def __init__(self, lines: Sequence[Row | Rule], count: int) -> None:
        self.title = ""
        self.lines = lines
        # The columns beside the labels.
        self.count = count

    @property
    def rows(self) -> list[Row]:
        return [line for line in self.lines if isinstance(line, Row)]

    @property
    def has_labels(self) -> bool:
        return any(row.label is not None for row in self.rows)

    def text(self) -> str:
        widths = self._widths()
        total, shown = sum(widths) + len(widths) - 1, ["", *filter(None, [plain(self.title)])]
        for line, following in zip(self.lines, [*self.lines[1:], None], strict=True):
            if isinstance(line, Row):
                cells = (
                    pad(text, sum(widths[at] + 1 for at in columns) - 1, side)
                    for columns, text, side in _placed(line)
                )
                shown.append(" ".join(cells))
            elif line == "~":
                shown.append(" " * (widths[0] + 1) + "-" * (total - widths[0] - 1))
            else:
                shown.append(("=" if following == "=" else line) * total)
        return "\n".join(shown) + "\n"

    def _widths(self) -> list[int]:
        """Text over several columns widens them in turn, though none beyond one before it."""
        widths = [0] * (self.count + self.has_labels)
        cells = [cell for row in self.rows for cell in _placed(row)]
        for columns, text, _ in sorted(cells, key=lambda cell: len(cell[0])):
            turns = cycle(columns)
            while sum(widths[at] for at in columns) < display_width(text):
                at = next(turns)
                widths[at] += all(widths[at] < earlier for earlier in widths[columns[0] : at])
        return widths

    def html(self) -> str:
        def cells(row: Row) -> list[str]:
            return [text for columns, text, _ in _placed(row) for _ in columns]

        heads = ("heading", "subheading", "numbers", "header")
        headings = [cells(row) for row in self.rows if row.part in heads]
        body = [cells(row) for row in self.rows if row.part in ("term", "text", "measure")]
        columns = [
            Column(
                " ".join(filter(None, (heading[at] for heading in headings))),
                [row[at] for row in body],
                "left" if self.has_labels and not at else "centre",
            )
            for at in range(self.count + self.has_labels)
        ]
        notes = (plain(row.spans[0].text) for row in self.rows if row.part == "note")
        return Kable("", columns, plain(self.title)).html() + "".join(Text(x).html() for x in notes)


def _side(row: Row, start: int) -> Side:
    return "left" if not start and row.side == "centre" else row.side


def _placed(row: Row) -> list[tuple[range, str, Side]]:
    first = int(row.label is not None)
    ends = accumulate((span.columns for span in row.spans), initial=first)
    label: list[tuple[range, str, Side]] = [(range(1), plain(row.label or ""), "left")]
    return label[:first] + [
        (range(start, start + span.columns), plain(span.text), _side(row, start))
        for span, start in zip(row.spans, ends, strict=False)
    ]
