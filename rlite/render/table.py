"""The view of anything with rows and columns: a matrix, a data frame, a table of coefficients."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rlite.render.alignment import Justify, align, display_width, pad, widest
from rlite.render.views import View, render_html

# Row labels are set in from their title by at least this much.
_INDENT = 2


class Column(NamedTuple):
    header: str
    cells: Sequence[str]
    justify: Justify = "right"


class Table(View):
    """Formatted cells under headers. As text it wraps into blocks of columns, as R's matrices do.

    `titles` name the rows and the columns, as the variables of a two-way table do. The row
    labels take up at least `label_width`.
    """

    __slots__ = ("row_labels", "columns", "width", "gap", "titles", "label_width")

    def __init__(
        self,
        row_labels: Sequence[str],
        columns: Sequence[Column],
        width: int = 80,
        gap: int = 1,
        titles: tuple[str, str] | None = None,
        label_width: int = 0,
    ) -> None:
        self.row_labels = row_labels
        self.columns = columns
        self.width = width
        self.gap = gap
        self.titles = titles
        self.label_width = max(label_width, widest(row_labels))

    def text(self) -> str:
        stub = self._stub()
        stub_width = display_width(stub[0])
        lines: list[str] = []
        for block in self._blocks(stub_width):
            if self.titles:
                lines.append(" " * stub_width + self.titles[1])
            lines += map((" " * self.gap).join, zip(stub, *block, strict=True))
        return "\n".join(lines) + "\n"

    def html(self) -> str:
        rows = zip(self.row_labels, *(column.cells for column in self.columns), strict=True)
        fields: dict[str, object] = {
            "titles": self.titles,
            "columns": self.columns,
            "has_row_labels": any(label.strip() for label in self.row_labels),
            "rows": [(label, cells) for label, *cells in rows],
        }
        return render_html("table", fields) or ""

    def _stub(self) -> list[str]:
        """The first column: a corner, then the row labels."""
        if self.titles is None:
            return align(["", *self.row_labels], width=self.label_width)
        indent = " " * max(_INDENT, display_width(self.titles[0]) - self.label_width)
        corner = pad(self.titles[0], len(indent) + self.label_width)
        return align([corner, *(indent + label for label in self.row_labels)])

    def _blocks(self, stub_width: int) -> Iterator[list[list[str]]]:
        """The aligned columns, as many at a time as fit on a line."""
        block: list[list[str]] = []
        used = stub_width
        for column in self.columns:
            cells = align([column.header, *column.cells], column.justify)
            needed = self.gap + display_width(cells[0])
            if block and used + needed >= self.width:
                yield block
                block, used = [], stub_width
            block.append(cells)
            used += needed
        yield block
