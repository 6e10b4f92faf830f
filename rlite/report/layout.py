"""Prose, tables and plots, set as text or as HTML.

The wording of a section is written once, as a text template. Its first paragraph is the title. A
paragraph that starts with `[[name]]` stands for the table, code or plot of that name, and the
rest of it is the caption. Everything else is plain text, which HTML escapes. Only an empty line
ends a paragraph, so the templates indent a line that may come out as nothing.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from rlite.graphics.display import Page, Points
from rlite.render.alignment import Justify
from rlite.render.table import Column, Table
from rlite.render.views import Stack, TemplateView, View

_PLACE = re.compile(r"\[\[(\w+)\]\] ?(.*)")
WIDTH = 80
# A plot with more points is smaller as pixels than as shapes.
_MOST_VECTOR_POINTS = 250


class Plot(NamedTuple):
    """A plot that is drawn only if it is shown. Its caption is also its alt text."""

    draw: Callable[[], Page]
    caption: str = ""

    def image(self) -> dict[str, object]:
        from rlite.graphics.export import data_uri, paletted, to_data_uri, to_png

        page = self.draw()
        page.alt = self.caption
        marks = (item.mark for item in page.items if isinstance(item.mark, Points))
        is_crowded = sum(np.size(mark.x) for mark in marks) > _MOST_VECTOR_POINTS
        source = data_uri("image/png", paletted(to_png(page))) if is_crowded else to_data_uri(page)
        return {"source": source, "width": round(page.width * 96 / 72)}


class Block(NamedTuple):
    """A "paragraph", a "plot", "code" or any other "view", with its text or its caption."""

    kind: str
    text: str
    content: Plot | View | None = None

    @property
    def wrapped(self) -> str:
        return fill(self.text)


def fill(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def paragraphs(template: str, fields: Mapping[str, object]) -> list[str]:
    text = TemplateView(f"report/{template}", **fields).text()
    return [" ".join(lines.split()) for lines in text.split("\n\n") if lines.strip()]


def section(
    template: str,
    fields: Mapping[str, object],
    parts: Mapping[str, Plot | View | str | None],
    style: str = "section",
) -> View:
    """A section, or by `style` the "lead", a "finding" or a "foldout". A text part is code."""
    title, *rest = paragraphs(template, fields) or [""]
    blocks = []
    for paragraph in rest:
        place = _PLACE.fullmatch(paragraph)
        if place is None or place[1] not in parts:
            blocks.append(Block("paragraph", paragraph))
        elif isinstance(part := parts[place[1]], str):
            blocks.append(Block("code", part))
        elif isinstance(part, Plot):
            blocks.append(Block("plot", place[2], part._replace(caption=place[2])))
        elif part is not None:
            blocks.append(Block("view", place[2], part))
    if not blocks:
        return Stack()
    runs = [(kind, list(run)) for kind, run in groupby(blocks, lambda block: block.kind)]
    return TemplateView("report_section", title=title, style=style, blocks=blocks, runs=runs)


def table(headers: Sequence[str], rows: Sequence[Sequence[str]], words: int = 0) -> Table:
    """A table whose first column labels its rows. Its last `words` columns hold words."""
    columns = []
    for at, header in enumerate(headers[1:], 1):
        justify: Justify = "left" if at >= len(headers) - words else "right"
        columns.append(Column(header, [row[at] for row in rows], justify))
    return _Labelled([row[0] for row in rows], columns, WIDTH + 1, gap=2, titles=(headers[0], ""))


class _Labelled(Table):
    """A table with a title over its row labels and none over its columns."""

    __slots__ = ()

    def text(self) -> str:
        lines = (line.rstrip() for line in super().text().splitlines())
        return "\n".join(lines).lstrip("\n") + "\n"
