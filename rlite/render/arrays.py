"""Matrices, and arrays as a series of matrices."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from rlite.render.alignment import Justify, pad, widest
from rlite.render.elements import printed_cells, printed_labels
from rlite.render.settings import PrintSettings
from rlite.render.table import Column, Table
from rlite.render.vectors import omission
from rlite.render.views import Stack, Text, View
from rlite.values import Atomic, Character, Value
from rlite.wording import counted


def matrix_view(x: Atomic, settings: PrintSettings) -> View:
    """A matrix, each of whose columns is formatted on its own."""
    height, breadth = x.dim or (0, 0)
    if not height and not breadth:
        return Text("<0 x 0 matrix>\n")
    columns = min(breadth, settings.max_print)
    rows = min(height, max(1, settings.max_print // breadth)) if breadth else height
    table = _layer(x, 0, rows, columns, settings)
    left_out = [(height - rows, "row"), (breadth - columns, "column")]
    what = " and ".join(counted(count, noun) for count, noun in left_out if count)
    return Stack(table, Text(omission(what) + "\n")) if what else table


def array_view(x: Atomic, settings: PrintSettings) -> View:
    """An array of three or more dimensions: a matrix for each combination of the later ones."""
    height, breadth, *later = dim = x.dim or ()
    layers = math.prod(later)
    if not layers:
        heading = Text(f"<{' x '.join(map(str, dim))} array of {x.typeof}>\n")
        blank = Character.of([""] * height * breadth).with_attrs(x.attrs)
        lines = _layer(blank, 0, height, breadth, settings._replace(quote=False)).text()
        return Stack(heading, Text(re.sub(" +\n", "\n", lines) + "\n"))
    rows_left = max(1, settings.max_print // breadth) if len(x) else math.inf
    parts: list[View] = []
    for layer, heading_text in enumerate(_layer_headings(x)):
        if rows_left <= 0:
            parts.append(Text(omission(counted(layers - layer, "slice")) + " \n"))
            break
        rows = int(min(height, rows_left))
        table = _layer(x, layer * height * breadth, rows, breadth, settings)
        parts += [Text(f", , {heading_text}\n\n"), table, Text("\n")]
        rows_left -= height
    else:
        if rows_left < 0:
            parts.append(Text(omission(counted(int(-rows_left), "row")) + " \n"))
    return Stack(*parts)


def numbered_rows(shown: int, height: int) -> list[str]:
    """The labels of rows that have no names. R leaves room for one row more."""
    width = len(f"[{height + 1},]")
    return [f"[{row},]".rjust(width) for row in range(1, shown + 1)]


def _layer_headings(x: Value) -> Iterator[str]:
    titles = x.axis_titles and x.axis_titles.strings()
    choices: list[Sequence[str]] = []
    for axis, (extent, labels) in enumerate(zip(x.dim or (), x.dimnames, strict=True)):
        if axis >= 2:
            prefix = f"{titles[axis]} = " if titles and labels else ""
            texts = map(str, range(1, extent + 1)) if labels is None else labels.strings()
            choices.append([prefix + text for text in texts])
    # The first of these dimensions runs fastest.
    combinations = itertools.product(*reversed(choices))
    return (", ".join(reversed(combination)) for combination in combinations)


def _layer(x: Atomic, offset: int, rows: int, columns: int, settings: PrintSettings) -> Table:
    """The top left corner of the matrix that starts at an offset into the elements."""
    height = (x.dim or (0,))[0]
    row_names, column_names = x.dimnames[:2]
    justify: Justify = "left" if isinstance(x, Character) and not settings.right else "right"
    headers = _first_labels(column_names, columns)
    shown = []
    for column in range(columns):
        start = offset + column * height
        cells = printed_cells(x.kind(x.data[start : start + rows]), settings)
        if headers is None:
            header = f"[,{column + 1}]"
            header = pad(header, widest(cells)) if isinstance(x, Character) else header
        else:
            header = headers[column]
        shown.append(Column(header, cells, justify))
    labels = _first_labels(row_names, rows)
    if labels is None:
        labels = numbered_rows(rows, height)
    titles = x.axis_titles and x.axis_titles.strings()
    return Table(
        labels,
        shown,
        settings.width,
        settings.gap,
        (titles[0], titles[1]) if titles else None,
        label_width=0 if row_names else len(f"[{height + 1},]"),
    )


def _first_labels(labels: Character | None, count: int) -> list[str] | None:
    return None if labels is None else printed_labels(labels.take(np.arange(count)))
