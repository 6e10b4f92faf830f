"""The view of `knitr::kable`: a table whose text is Markdown, HTML or LaTeX source."""

from __future__ import annotations

import html
from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

from rlite.render.alignment import Justify, align, widest
from rlite.render.table import Column
from rlite.render.views import View, render_html

_NARROWEST = 3
_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)


class Kable(View):
    """Columns under a caption. `source` is what a script prints; `styles` are classes for HTML."""

    __slots__ = ("source", "columns", "caption", "styles")

    def __init__(
        self, source: str, columns: Sequence[Column], caption: str, styles: Sequence[str] = ()
    ) -> None:
        self.source = source
        self.columns = columns
        self.caption = caption
        self.styles = styles

    def text(self) -> str:
        return self.source

    def html(self) -> str:
        fields: dict[str, object] = {
            "columns": self.columns,
            "rows": _rows(self.columns),
            "caption": self.caption,
            "styles": self.styles,
        }
        return render_html("kable", fields) or ""


def pipe_table(columns: Sequence[Column], caption: str) -> list[str]:
    laid_out = []
    for header, cells, justify in columns:
        header, *cells = _padded(
            [text.replace("|", "&#124;") for text in (header, *cells)], justify
        )
        left, right = "-" if justify == "right" else ":", "-" if justify == "left" else ":"
        laid_out.append([header, left + "-" * (widest([header]) - 2) + right, *cells])
    return [*_caption(caption), *(f"|{'|'.join(row)}|" for row in zip(*laid_out, strict=True))]


def simple_table(columns: Sequence[Column], caption: str) -> list[str]:
    """Pandoc's simple table, which has a rule above and below if it has no header."""
    laid_out = []
    for header, cells, justify in columns:
        header, *cells = _padded([header, *cells], justify)
        rule = "-" * widest([header])
        laid_out.append([header, rule, *cells] if _has_header(columns) else [rule, *cells, rule])
    return [*_caption(caption), *map("  ".join, zip(*laid_out, strict=True))]


class Markup(NamedTuple):
    """The choices that shape a table's HTML or LaTeX."""

    escape: bool
    table_attributes: str
    label: str
    booktabs: bool
    longtable: bool
    position: str
    # What follows each row but the last, in turn.
    separators: Sequence[str] | None


def html_table(columns: Sequence[Column], caption: str, markup: Markup) -> str:
    def quoted(text: str) -> str:
        return html.escape(text).replace("&#x27;", "'") if markup.escape else text

    def row(tag: str, cells: Sequence[str]) -> list[str]:
        sides = (column.justify.replace("centre", "center") for column in columns)
        shown = (
            f'   <{tag} style="text-align:{side};"> {quoted(cell)} </{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )
        return ["  <tr>", *shown, "  </tr>"]

    opening = f"<table {markup.table_attributes}".rstrip() + ">"
    lines = [opening, *([f"<caption>{quoted(caption)}</caption>"] if caption else [])]
    if _has_header(columns):
        lines += [" <thead>", *row("th", [column.header for column in columns]), " </thead>"]
    body = (line for cells in _rows(columns) for line in row("td", cells))
    return "\n".join([*lines, "<tbody>", *body, "</tbody>", "</table>"])


def latex_table(columns: Sequence[Column], caption: str, markup: Markup) -> str:
    def quoted(text: str) -> str:
        return text.translate(_LATEX_ESCAPES) if markup.escape else text

    def row(cells: Sequence[str]) -> str:
        return " & ".join(map(quoted, cells)) + r"\\"

    booktabs, kind = markup.booktabs, "longtable" if markup.longtable else "tabular"
    top, middle, bottom = (
        rf"\{rule}rule" if booktabs else r"\hline" for rule in ("top", "mid", "bottom")
    )
    sides = ("" if booktabs else "|").join(column.justify[0] for column in columns)
    label = rf"\label{{tab:{markup.label}}}" if markup.label else ""
    title = rf"\caption{{{label}{quoted(caption)}}}"
    inner_title = [title + r"\\"] if caption and markup.longtable else []
    lines = [rf"\begin{{{kind}}}{'[t]' if caption else ''}{{{sides}}}", *inner_title, top]
    if _has_header(columns):
        lines += [row([column.header for column in columns]), middle]
    rows = _rows(columns)
    # A booktabs table takes a breath after every fifth row.
    usual = [""] * 4 + [r"\addlinespace"] if booktabs else [middle]
    for number, (cells, separator) in enumerate(zip(rows, cycle(markup.separators or usual)), 1):
        lines += [row(cells), *([separator] if separator and number < len(rows) else [])]
    lines += [bottom, rf"\end{{{kind}}}"]
    if not caption or markup.longtable:
        return "\n".join(["", *lines])
    position = f"[{markup.position}]" if markup.position else ""
    heading = [rf"\begin{{table}}{position}", "", title, r"\centering"]
    return "\n".join([*heading, *lines, r"\end{table}"])


def _padded(texts: list[str], justify: Justify) -> list[str]:
    margin = 2 if justify == "centre" else 1
    return align(texts, justify, max(_NARROWEST, widest(texts) + margin))


def _caption(caption: str) -> list[str]:
    return [f"Table: {caption}", ""] if caption else []


def _has_header(columns: Sequence[Column]) -> bool:
    return any(column.header.strip() for column in columns)


def _rows(columns: Sequence[Column]) -> list[tuple[str, ...]]:
    return list(zip(*(column.cells for column in columns), strict=True))
