"""Labels and the room that they take, known without loading a font.

Text is drawn in DejaVu, which comes with matplotlib, so a plot is the same on every machine.
DejaVu is wider than the Helvetica that R's margins were made for, and is scaled down to match it.
"""

from __future__ import annotations

import json
import unicodedata
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple, TypeAlias

Family: TypeAlias = Literal["sans", "serif", "mono"]

DEJAVU_SCALE = 0.9
# These are fractions of the font size.
CAP_HEIGHT = 0.729 * DEJAVU_SCALE
X_HEIGHT = 0.547 * DEJAVU_SCALE
DESCENT = 0.208 * DEJAVU_SCALE
LINE_HEIGHT = 1.2
_MONO_WIDTH, _USUAL_WIDTH, _FULL_WIDTH = 602, 636, 1000


class Font(NamedTuple):
    """A typeface, with its size in points and the distance between its lines."""

    size: float = 12.0
    bold: bool = False
    italic: bool = False
    family: Family = "sans"
    line_height: float = LINE_HEIGHT


class Run(NamedTuple):
    """A piece of a formula: text in one font, with the start of its baseline."""

    text: str
    x: float
    y: float
    font: Font


Stroke: TypeAlias = tuple[tuple[float, float], ...]


class Maths(NamedTuple):
    """A typeset formula, as `maths` builds it, for a font size of 1. `text` reads it aloud."""

    text: str
    width: float
    ascent: float
    descent: float
    runs: tuple[Run, ...] = ()
    strokes: tuple[Stroke, ...] = ()


Label: TypeAlias = str | Maths


@cache
def _widths(bold: bool) -> dict[str, int]:
    """The advance of each common character of DejaVu Sans, in thousandths of its size."""
    table = json.loads(files(__package__).joinpath("font_widths.json").read_text("utf-8"))
    return dict(zip(table["characters"], table["bold" if bold else "plain"], strict=True))


def _estimated_width(character: str, widths: dict[str, int]) -> int:
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return _FULL_WIDTH
    return widths.get(unicodedata.normalize("NFD", character)[0], _USUAL_WIDTH)


def _line_width(line: str, font: Font) -> int:
    if font.family == "mono":
        return _MONO_WIDTH * len(line)
    widths = _widths(font.bold)
    return sum(widths.get(character) or _estimated_width(character, widths) for character in line)


def label_width(label: Label, font: Font) -> float:
    """The width of the longest line of a label, in points."""
    if isinstance(label, Maths):
        return label.width * font.size
    thousandths = max(_line_width(line, font) for line in label.split("\n"))
    return thousandths / 1000 * DEJAVU_SCALE * font.size


def label_height(label: Label, font: Font) -> float:
    """From the last baseline to the top of the first line's capitals; all of a formula."""
    if isinstance(label, Maths):
        return (label.ascent + label.descent) * font.size
    return (CAP_HEIGHT + label.count("\n") * font.line_height) * font.size


def plain_text(label: Label) -> str:
    """A label on one line, for alt text."""
    return " ".join((label.text if isinstance(label, Maths) else label).split())


def listed(labels: Sequence[Label]) -> str:
    """Labels for alt text: all of them, or the ends of a long list."""
    return ", ".join(
        map(plain_text, labels if len(labels) <= 8 else [*labels[:3], "…", labels[-1]])
    )
