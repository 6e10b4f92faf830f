"""R values as labels. Text is shown as typed, and code as mathematics (see R's `?plotmath`)."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeGuard

from rlite.errors import RError
from rlite.graphics import maths
from rlite.graphics.fonts import Label, Maths
from rlite.interpreter.parameters import Context
from rlite.numerics.digits import number_to_text
from rlite.syntax.deparse import deparse_line
from rlite.values import Atomic, Call, Character, Double, List, Symbol, Value
from rlite.values.attributes import describe
from rlite.values.coercion import as_character
from rlite.values.language import Expression

_SYMBOLS = {
    "infinity": "∞", "partialdiff": "∂", "nabla": "∇", "degree": "°", "minute": "′",
    "cdots": "⋯", "ldots": "…", "...": "…", "varphi": "φ", "phi1": "φ", "vartheta": "θ",
    "theta1": "θ", "varsigma": "ς", "sigma1": "ς",
}  # fmt: skip
_OPERATORS = {
    "+": "+", "-": "−", "==": "=", "=": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥",
    "%+-%": "±", "%*%": "×", "%/%": "÷", "%.%": "⋅", "%~~%": "≈", "%==%": "≡", "%prop%": "∝",
    "%~%": "∼", "%in%": "∈", "%notin%": "∉", "%subset%": "⊂", "%subseteq%": "⊆", "%->%": "→",
    "%<-%": "←", "%<->%": "↔", "%up%": "↑", "%down%": "↓", "%=>%": "⇒", "|": "|", "!": "¬",
}  # fmt: skip
# What these put between their operands, with no extra room.
_JOINERS = {"*": "", "~": " ", "/": "/", ":": ":", "$": "$", "paste": "", "{": "", "list": ", "}
_BIG_OPERATORS = {"sum": "∑", "prod": "∏", "integral": "∫"}
_FACES = {
    "plain": (False, False),
    "bold": (True, False),
    "italic": (False, True),
    "bolditalic": (True, True),
}
_DECORATIONS: dict[str, Callable[[Maths], Maths]] = {
    "sqrt": maths.root,
    "underline": maths.underlined,
    "phantom": maths.phantom,
    "hat": lambda part: maths.accented(part, "hat"),
    "tilde": lambda part: maths.accented(part, "tilde"),
    "dot": lambda part: maths.accented(part, "dot"),
    "bar": lambda part: maths.accented(part, "bar", wide=True),
    "widehat": lambda part: maths.accented(part, "hat", wide=True),
    "widetilde": lambda part: maths.accented(part, "tilde", wide=True),
    "displaystyle": lambda part: part,
    "textstyle": lambda part: part,
    "scriptstyle": lambda part: maths.moved(part, scale=0.7),
    "scriptscriptstyle": lambda part: maths.moved(part, scale=0.5),
}


class _Typesetter(NamedTuple):
    bold: bool = False
    italic: bool = False

    def text(self, text: str) -> Maths:
        return maths.atom(text, self.bold, self.italic)

    def typeset(self, code: Value) -> Maths:
        if isinstance(code, Call):
            return self.call(code)
        if isinstance(code, Symbol):
            sign = _SYMBOLS.get(code.name) or maths.greek_letter(code.name)
            return maths.atom(sign) if sign else self.text(code.name)
        if isinstance(code, Character) and len(code):
            return self.text(code.strings()[0])
        if isinstance(code, Double) and len(code) and not code.has_na():
            return maths.atom(number_to_text(code.data.item(0), 7).replace("-", "−", 1))
        return maths.atom(
            as_character(code).strings()[0] if _has_text(code) else deparse_line(code)
        )

    def call(self, code: Call) -> Maths:
        head, args = code.head, code.args
        if head in _FACES and len(args) == 1:
            return _Typesetter(*_FACES[head]).typeset(args[0])
        if head == "^" and len(args) == 2 and _is_subscripted(base := args[0]):
            return maths.scripts(*map(self.typeset, (*base.args, args[1])))
        parts = [self.typeset(argument) for argument in args]
        match head, parts:
            case "[", [base_part, below]:
                return maths.scripts(base_part, below=below)
            case "^", [base_part, above]:
                return maths.scripts(base_part, above=above)
            case "(", [inside]:
                return maths.row(maths.atom("("), inside, maths.atom(")"))
            case "abs", [inside]:
                return maths.row(maths.atom("|"), inside, maths.atom("|"))
            case "group" | "bgroup", [_, _, _]:
                return maths.row(*parts)
            case "frac" | "over" | "atop", [top, bottom]:
                return maths.fraction(top, bottom, rule=head != "atop")
            case "~", [operand]:
                return maths.row(maths.atom(" "), operand)
            case _, [operand] if head in _DECORATIONS:
                return _DECORATIONS[head](operand)
            case _, [operand] if head in _OPERATORS:
                return maths.row(maths.atom(_OPERATORS[head]), operand)
            case _, [left, right] if head in _OPERATORS:
                return maths.row(left, maths.operator(_OPERATORS[head]), right)
            case _, [term, *limits] if head in _BIG_OPERATORS:
                sign = maths.moved(maths.atom(_BIG_OPERATORS[head]), scale=1.25)
                return maths.row(maths.with_limits(sign, *[*limits, None, None][:2]), term)
        if head in _JOINERS:
            return _joined(parts, _JOINERS[head])
        name = self.typeset(code.function)
        return maths.row(name, maths.atom("("), _joined(parts, ", "), maths.atom(")"))


def _has_text(code: Value) -> bool:
    return isinstance(code, Atomic) and len(code) > 0


def _is_subscripted(code: Value) -> TypeGuard[Call]:
    return isinstance(code, Call) and code.head == "[" and len(code.args) == 2


def _joined(parts: list[Maths], separator: str) -> Maths:
    between = [maths.atom(separator)] if separator else []
    return maths.row(*[piece for part in parts for piece in (*between, part)][len(between) :])


def labels_of(ctx: Context, value: Value) -> list[Label]:
    """A label for each element. NA gives a blank."""
    if isinstance(value, Call | Symbol):
        return [_Typesetter().typeset(value)]
    if isinstance(value, Expression):
        return [_Typesetter().typeset(code) for code in value.items]
    if isinstance(value, List):
        return [label_of(ctx, item) for item in value.items]
    if not len(value):
        return []
    if not isinstance(value, Atomic):
        raise RError("invalid label", f"It is {describe(value)}, not text or an expression.")
    return [*as_character(ctx.apply("as.character", value) if value.classes else value).strings("")]


def label_of(ctx: Context, value: Value) -> Label:
    """One label, in which several strings are lines."""
    labels = labels_of(ctx, value)
    lines = [label for label in labels if isinstance(label, str)]
    return "\n".join(lines) if len(lines) == len(labels) else labels[0]
