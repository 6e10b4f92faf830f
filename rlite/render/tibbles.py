"""The view of a tibble: its first rows, and as many columns as fit, each under its type."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from rlite.render.alignment import align, display_width, pad, trim_to_width, widest
from rlite.render.table import Column, Table
from rlite.render.tibble_cells import Cells, Formatter, cells_of, type_label
from rlite.render.views import Text, View
from rlite.values import Character, List, Value, Vector
from rlite.values.frame_indexing import rows_of
from rlite.values.frames import height, is_frame, row_names_of
from rlite.values.names import backticked
from rlite.values.rows import matrix_columns
from rlite.wording import plural

# A long title keeps this many characters, before an ellipsis and the number of its footnote.
_SHORTEST_TITLE = 20
_SHORTEST_KIND = len("<lis>")
_SUPERSCRIPTS = "¹²³⁴⁵⁶⁷⁸⁹"


class TibbleSettings(NamedTuple):
    rows: int
    # The width of a line, and of all the tiers of columns together.
    line_width: int
    total_width: float
    figures: int = 3
    footer_lines: float = 7
    extra_columns: float = 100


class _Pillar(NamedTuple):
    """One printed column. A matrix or a data frame in a tibble has several."""

    source: int
    title: str
    kind: str
    cells: Cells

    @property
    def least_width(self) -> int:
        title = min(display_width(self.title), _SHORTEST_TITLE + 2)
        return max(title, min(_SHORTEST_KIND, len(self.kind)), self.cells.least_width)

    @property
    def full_width(self) -> int:
        return widest([self.title, self.kind, *self.cells.full])

    def width_within(self, room: int) -> int:
        """A list that falls back to its narrow form leaves the rest of the room to others."""
        if self.cells.justify == "right":
            return min(room, self.full_width)
        return min(room, widest([self.title, self.kind, *self.cells.fitted(room)]))


class TibbleView(View):
    """`headings` are the lines under the first, such as the groups, as a label and its text."""

    def __init__(
        self,
        frame: List,
        headings: Sequence[tuple[str, str]],
        settings: TibbleSettings,
        format_: Formatter,
    ) -> None:
        self._frame = frame
        self._headings = [("A tibble", f"{height(frame):,} × {len(frame):,}"), *headings]
        self._settings = settings
        self._rows = min(settings.rows, height(frame))
        self._format = format_

    def text(self) -> str:
        stub = ["", "*" if isinstance(row_names_of(self._frame), Character) else ""]
        stub = align([*stub, *map(str, range(1, self._rows + 1))], "right")
        body: list[str] = []
        abbreviated: list[str] = []
        shown = 0
        tiers, cut_short = self._layout(len(stub[0]))
        for tier, spare in tiers:
            columns = []
            for pillar in tier:
                width = pillar.width_within(pillar.least_width + spare)
                spare -= width - pillar.least_width
                columns.append(_lines(pillar, width, abbreviated))
                shown = pillar.source + 1
            body += map(" ".join, zip(stub, *columns, strict=True))
        footer = self._footer(shown, abbreviated, [at for at in cut_short if at < shown])
        return "".join(f"{line}\n" for line in (*self._header(), *body, *footer))

    def html(self) -> str:
        columns = [
            Column(f"{pillar.title} {pillar.kind}", pillar.cells.full, pillar.cells.justify)
            for pillar in self._pillars()
        ]
        table = Table([str(row + 1) for row in range(self._rows)], columns)
        notes = [*self._header(), *self._footer(len(self._frame) if self._rows else 0, [])]
        return table.html() + Text("\n".join(notes) + "\n").html()

    def _pillars(self) -> Iterator[_Pillar]:
        if not self._rows:
            return
        for source, (name, whole) in enumerate(self._frame.pairs()):
            # Taking rows would cost a column such as a `logLik` its class.
            is_whole = whole.inherits("logLik") and len(whole) == self._rows
            shown = whole if is_whole else rows_of(whole, np.arange(self._rows))
            for title, part in _parts(backticked(name) or "``", shown):
                cells = cells_of(part, self._settings.figures, self._format)
                kind = type_label(whole if len(whole.dim or ()) == 1 else part)
                yield _Pillar(source, title, f"<{kind}>", cells)

    def _layout(self, stub_width: int) -> tuple[list[tuple[list[_Pillar], int]], list[int]]:
        """The tiers, and the matrices that give up all but one column so that others can show."""
        tiers = self._tiers(self._pillars(), stub_width)
        widths = [(column.dim or ())[1:] for column in self._frame.items]
        wide = [at for at, extents in enumerate(widths) if len(extents) == 1 and extents[0] > 1]
        if not wide or sum(len(tier) for tier, _ in tiers) == len(list(self._pillars())):
            return tiers, []
        leading = (
            pillar
            for source, own in groupby(self._pillars(), key=lambda pillar: pillar.source)
            for pillar in islice(own, 1 if source in wide else None)
        )
        return self._tiers(leading, stub_width), wide

    def _tiers(
        self, pillars: Iterable[_Pillar], stub_width: int
    ) -> list[tuple[list[_Pillar], int]]:
        """The columns that share each block of lines, and the room left over at their narrowest.

        As many leading columns keep their full width as can without hiding any other.
        """
        line, total = self._settings.line_width, self._settings.total_width
        room, count = int(min(line, total)) - stub_width, np.ceil(max(total, 1) / line)
        fitting = list(islice(pillars, None if np.isinf(count) else max(int(room * count), 0)))
        layouts = (_packed(fitting, whole, room, count) for whole in range(len(fitting), -1, -1))
        most = sum(map(len, _packed(fitting, 0, room, count)))
        tiers = next(tiers for tiers in layouts if sum(map(len, tiers)) == most)
        return [(tier, room - sum(1 + pillar.least_width for pillar in tier)) for tier in tiers]

    def _header(self) -> list[str]:
        labels = align([f"{label}:" for label, _ in self._headings])
        return [
            line
            for label, (_, text) in zip(labels, self._headings, strict=True)
            for line in self._comment([label, *text.split(" ")] if text else [label.rstrip(), ""])
        ]

    def _footer(
        self, shown: int, abbreviated: Sequence[str], cut_short: Sequence[int] = ()
    ) -> list[str]:
        lines = []
        if hidden := height(self._frame) - self._rows:
            lines.append(f"# ℹ {hidden:,} more {plural('row', hidden)}")
        if abbreviated:
            notes = [f"{_mark(at)}\u200b{title}" for at, title in enumerate(abbreviated)]
            lines += self._comment(
                ["ℹ abbreviated", plural("name", len(notes)) + ":", *_with_commas(notes)]
            )
        pairs = self._frame.pairs()
        rest = [_later_columns(*pairs[at]) for at in cut_short]
        rest += [f"{backticked(name)} <{type_label(column)}>" for name, column in pairs[shown:]]
        if rest:
            count = f"ℹ {len(rest):,} {'more ' * bool(self._rows)}{plural('variable', len(rest))}:"
            listed = rest[: int(min(self._settings.extra_columns, len(rest)))]
            lines += self._comment(
                [*count.split(" "), *_with_commas(listed + ["…"] * (len(listed) < len(rest)))]
            )
        if len(lines) > self._settings.footer_lines:
            lines = lines[: int(self._settings.footer_lines)]
            if lines:
                lines[-1] = trim_to_width(lines[-1], self._settings.line_width - 2) + " …"
        return lines

    def _comment(self, words: Sequence[str]) -> list[str]:
        total = self._settings.total_width
        width = self._settings.line_width if np.isinf(total) else total
        lines = [f"# {words[0]}"]
        for word in words[1:]:
            if display_width(lines[-1]) + 1 + display_width(word) < width:
                lines[-1] += f" {word}"
            else:
                lines.append(f"#   {word}")
        return lines


def _packed(pillars: Sequence[_Pillar], whole: int, room: int, count: float) -> list[list[_Pillar]]:
    """Up to `count` tiers, with the first `whole` columns at full width and the rest at least."""
    tiers: list[list[_Pillar]] = []
    spare = 0
    for at, pillar in enumerate(pillars):
        needed = min(1 + pillar.full_width, room) if at < whole else 1 + pillar.least_width
        if 1 + pillar.least_width > room or (needed > spare and len(tiers) >= count):
            break
        if needed > spare:
            tiers.append([])
            spare = room
        tiers[-1].append(pillar)
        spare -= needed
    return tiers


def _later_columns(name: str, matrix: Value) -> str:
    last = (matrix.dim or ())[1]
    return f"{backticked(name)}[{'2:' * (last > 2)}{last}] <{type_label(matrix.bare())}>"


def _parts(title: str, column: Value) -> list[tuple[str, Value]]:
    """The printed columns of one variable. Only the first repeats its name."""
    if is_frame(column):
        parts = [part for name, x in column.pairs() for part in _parts(f"${backticked(name)}", x)]
    elif isinstance(column, Vector) and len(column.dim or ()) == 2:
        labels = column.dimnames[1]
        parts = [
            (f'[,"{labels.strings()[at]}"]' if labels else f"[,{at + 1}]", part)
            for at, (_, part) in enumerate(matrix_columns(column))
        ]
    else:
        return [(title, column)]
    return [(title * (at == 0) + own, part) for at, (own, part) in enumerate(parts)]


def _lines(pillar: _Pillar, width: int, abbreviated: list[str]) -> list[str]:
    title = pillar.title
    if display_width(title) > width:
        title = trim_to_width(title.replace("`", ""), width - 2) + "…" + _mark(len(abbreviated))
        abbreviated.append(pillar.title)
    kind = trim_to_width(pillar.kind[:-1], width - 1) + ">"
    texts = [title, kind, *pillar.cells.fitted(width)]
    return [pad(text, width, pillar.cells.justify) for text in texts]


def _mark(footnote: int) -> str:
    return _SUPERSCRIPTS[footnote] if footnote < len(_SUPERSCRIPTS) else "˟"


def _with_commas(items: Sequence[str]) -> list[str]:
    return [*(f"{item}," for item in items[:-1]), *items[-1:]]
