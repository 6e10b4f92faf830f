"""Typesetting of simple formulas: rows, scripts, fractions, roots and accents.

Formulas are built from boxes, never from a markup string, so no character in a label is special.

    r_squared = row(scripts(atom("R"), above=atom("2")), operator("="), atom("0.65"))
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable

from rlite.graphics.fonts import (
    CAP_HEIGHT,
    DESCENT,
    X_HEIGHT,
    Font,
    Maths,
    Run,
    Stroke,
    label_width,
)

_SCRIPT_SIZE = 0.7
_AXIS = 0.28  # the height of a minus sign, on which fractions are centred
_GAP = 0.12
_SHORT = frozenset("acegmnopqrsuvwxyzαγεηικμνπρστυχω.,+−=<> ")
_DESCENDING = frozenset("gjpqyQβγζημξρφχψ,()[]{}|∑∏∫")

# The strokes of each accent, in a box one unit wide and high.
ACCENTS: dict[str, Stroke] = {
    "hat": ((0, 0), (0.5, 1), (1, 0)),
    "bar": ((0, 0.2), (1, 0.2)),
    "tilde": ((0, 0.1), (0.2, 0.7), (0.35, 0.7), (0.65, 0.1), (0.8, 0.1), (1, 0.7)),
    "dot": ((0.45, 0.3), (0.5, 0.55), (0.55, 0.3), (0.45, 0.3)),
}


def greek_letter(name: str) -> str | None:
    """The letter that a name such as "beta" or "Sigma" stands for."""
    if not (name.isascii() and name.isalpha() and name[1:].islower()):
        return None
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    try:
        letter = unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMB', 'LAM')}")
    except KeyError:
        return None
    return letter if "α" <= letter.lower() <= "ω" else None


def atom(text: str, bold: bool = False, italic: bool = False) -> Maths:
    """Text, as typed."""
    text = text.replace("\n", " ")
    font = Font(1.0, bold, italic)
    ascent = X_HEIGHT if _SHORT.issuperset(text) else CAP_HEIGHT
    descent = 0.0 if _DESCENDING.isdisjoint(text) else DESCENT
    return Maths(text, label_width(text, font), ascent, descent, (Run(text, 0.0, 0.0, font),))


def space(width: float) -> Maths:
    return Maths(" ", width, 0.0, 0.0)


def operator(sign: str) -> Maths:
    """A sign with room on both sides."""
    return row(space(0.2), atom(sign), space(0.2))


def phantom(part: Maths) -> Maths:
    """The room that a formula takes, left blank."""
    return part._replace(text=" ", runs=(), strokes=())


def moved(part: Maths, x: float = 0.0, y: float = 0.0, scale: float = 1.0) -> Maths:
    """A formula scaled and then shifted. Its width is measured from the old origin."""
    runs = tuple(
        Run(text, x + scale * left, y + scale * base, font._replace(size=scale * font.size))
        for text, left, base, font in part.runs
    )
    strokes = tuple(tuple((x + scale * u, y + scale * v) for u, v in s) for s in part.strokes)
    ascent, descent = scale * part.ascent + y, scale * part.descent - y
    return Maths(part.text, x + scale * part.width, ascent, descent, runs, strokes)


def _overlay(text: str, parts: Iterable[Maths]) -> Maths:
    boxes = [Maths("", 0.0, 0.0, 0.0), *parts]
    return Maths(
        text,
        max(box.width for box in boxes),
        max(box.ascent for box in boxes),
        max(box.descent for box in boxes),
        tuple(run for box in boxes for run in box.runs),
        tuple(stroke for box in boxes for stroke in box.strokes),
    )


def _stroke(*points: tuple[float, float]) -> Maths:
    xs, ys = zip(*points, strict=True)
    return Maths("", max(xs), max(ys), -min(ys), (), (points,))


def row(*parts: Maths) -> Maths:
    """Formulas side by side."""
    placed: list[Maths] = []
    for part in parts:
        placed.append(moved(part, placed[-1].width if placed else 0.0))
    return _overlay("".join(part.text for part in parts), placed)


def scripts(base: Maths, below: Maths | None = None, above: Maths | None = None) -> Maths:
    """A formula with a subscript, a superscript or both."""
    text, parts = base.text, [base]
    if below is not None:
        text += f"[{below.text}]"
        parts.append(moved(below, base.width, -0.2, _SCRIPT_SIZE))
    if above is not None:
        text += f"^{above.text}"
        parts.append(moved(above, base.width + 0.03, max(0.33, base.ascent - 0.3), _SCRIPT_SIZE))
    return _overlay(text, parts)


def fraction(top: Maths, bottom: Maths, rule: bool = True) -> Maths:
    """One formula centred over another, with or without a line between them."""
    width = max(top.width, bottom.width) + _GAP
    parts = [
        moved(top, (width - top.width) / 2, _AXIS + 1.5 * _GAP + top.descent),
        moved(bottom, (width - bottom.width) / 2, _AXIS - 1.5 * _GAP - bottom.ascent),
        _stroke((0, _AXIS), (width, _AXIS)) if rule else space(width),
    ]
    return _overlay(f"{top.text}{' / ' if rule else ' '}{bottom.text}", parts)


def root(part: Maths) -> Maths:
    """A square root."""
    top, bottom, start = max(part.ascent, CAP_HEIGHT) + _GAP, -part.descent, 0.55
    hook = (0.03, 0.3), (0.13, 0.36), (0.28, bottom)
    sign = _stroke(*hook, (start - 0.07, top), (start + part.width + 0.05, top))
    return _overlay(f"sqrt({part.text})", [sign, moved(part, start)])


def accented(part: Maths, accent: str, wide: bool = False) -> Maths:
    """A formula under one of the `ACCENTS`."""
    width = 0.9 * part.width if wide else min(0.9 * part.width, 0.4)
    left, base = (part.width - width) / 2, part.ascent + _GAP
    mark = _stroke(*((left + u * width, base + 0.16 * v) for u, v in ACCENTS[accent]))
    return _overlay(f"{part.text} {accent}", [part, mark])


def underlined(part: Maths) -> Maths:
    depth = -part.descent - _GAP
    return _overlay(part.text, [part, _stroke((0, depth), (part.width, depth))])


def with_limits(sign: Maths, below: Maths | None, above: Maths | None) -> Maths:
    """A sign such as a sum's, with its limits centred under and over it."""
    width = max(sign.width, *(_SCRIPT_SIZE * end.width if end else 0 for end in (below, above)))
    parts = [moved(sign, (width - sign.width) / 2), space(width + _GAP)]
    if below is not None:
        drop = -sign.descent - _GAP - _SCRIPT_SIZE * below.ascent
        parts.append(moved(below, (width - _SCRIPT_SIZE * below.width) / 2, drop, _SCRIPT_SIZE))
    if above is not None:
        rise = sign.ascent + _GAP + _SCRIPT_SIZE * above.descent
        parts.append(moved(above, (width - _SCRIPT_SIZE * above.width) / 2, rise, _SCRIPT_SIZE))
    return _overlay(scripts(sign, below, above).text + " ", parts)
