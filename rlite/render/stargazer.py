"""stargazer's table: fits side by side, centred between rules."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import accumulate, cycle, islice
from typing import NamedTuple

from rlite.render.alignment import display_width, pad, widest
from rlite.render.kable import Kable
from rlite.render.table import Column
from rlite.render.views import Text, View

_CAPTION = "Dependent variable:"
_LEGEND = "*p<0.1; **p<0.05; ***p<0.01"
_LEVELS = (0.1, 0.05, 0.01)
_EXTRA_PLACES = 2
_KEPT_DIGITS = 7
_NEGLIGIBLE = 1.5e-8


class Span(NamedTuple):
    """A heading over neighbouring columns."""

    text: str
    columns: int


class Row(NamedTuple):
    label: str
    cells: Sequence[str]


def figure(number: float, places: int) -> str:
    """A number to some decimal places, with up to two more if it would otherwise look like 0."""
    if not math.isfinite(number):
        return "" if math.isnan(number) else f"{number}".replace("i", "I")
    most = places + _EXTRA_PLACES if places and abs(number) > _NEGLIGIBLE else places
    places = next((count for count in range(places, most) if round(number, count)), most)
    rounded = round(number, places)
    # stargazer keeps seven significant digits, though never fewer than the whole part has.
    rounded = (
        float(f"{rounded:.{_KEPT_DIGITS}g}") if abs(rounded) < 10**_KEPT_DIGITS else round(rounded)
    )
    return f"{'-' if number < 0 else ''}{abs(rounded):,.{places}f}"


def stars(p_value: float) -> str:
    return "*" * sum(p_value < level for level in _LEVELS)


class StarTable(View):
    __slots__ = ("title", "headings", "terms", "measures", "count")

    def __init__(
        self, title: str, headings: list[list[Span]], terms: list[Row], measures: list[Row]
    ) -> None:
        self.title = title
        self.headings = headings
        self.terms = terms
        self.measures = measures
        self.count = sum(span.columns for span in headings[0])

    def text(self) -> str:
        stub = widest(["Note:", *(row.label for row in (*self.terms, *self.measures))])
        widths = self._widths()
        inner = sum(widths) + len(widths) - 1

        def line(label: str, spans: Sequence[Span]) -> str:
            remaining = iter(widths)
            rooms = (sum(islice(remaining, span.columns)) + span.columns - 1 for span in spans)
            cells = (
                pad(span.text, room, "centre") for span, room in zip(spans, rooms, strict=True)
            )
            return " ".join([pad(label, stub), *cells])

        def lines(rows: list[Row]) -> list[str]:
            return [line(label, [Span(cell, 1) for cell in cells]) for label, cells in rows]

        thick, thin = ("=" * (stub + 1 + inner), "-" * (stub + 1 + inner))
        table = [
            *("", *([self.title] if self.title else []), thick),
            line("", [Span(_CAPTION, self.count)]),
            line("", [Span("-" * inner, self.count)]),
            *(line("", heading) for heading in self.headings),
            *(
                thin,
                *lines(self.terms),
                thin if self.measures else thick,
                *lines(self.measures),
                thick,
            ),
            f"{pad('Note:', stub)} {pad(_LEGEND, inner, 'right')}",
        ]
        return "\n".join(table) + "\n"

    def _widths(self) -> list[int]:
        """Each column's width. Text over several columns widens them in turn until it fits."""
        rows = [[Span(cell, 1) for cell in row.cells] for row in (*self.terms, *self.measures)]
        rows += [[Span(_LEGEND, self.count)], *self.headings]
        placed = [
            (range(end - span.columns, end), span.text)
            for row in rows
            for span, end in zip(row, accumulate(span.columns for span in row), strict=True)
        ]
        widths = [0] * self.count
        for columns, text in sorted(placed, key=lambda pair: len(pair[0])):
            lacking = display_width(text) - sum(widths[at] for at in columns)
            for at in islice(cycle(columns), max(lacking, 0)):
                widths[at] += 1
        return widths

    def html(self) -> str:
        rows = [row for row in (*self.terms, *self.measures) if any(row.cells)]
        spread = [[text for text, count in row for _ in range(count)] for row in self.headings]
        columns = [
            Column(" ".join(texts), [row.cells[at] for row in rows], "centre")
            for at, texts in enumerate(zip(*spread, strict=True))
        ]
        stub = Column("", [row.label for row in rows], "left")
        return Kable("", [stub, *columns], self.title).html() + Text(_LEGEND).html()
