"""How tightly each operator binds, and how it is laid out when code is written back as text."""

from __future__ import annotations

from typing import Final, NamedTuple

from rlite.values.language import Call
from rlite.values.vectors import Value


class Operator(NamedTuple):
    precedence: int
    # Which side may hold an operator of the same precedence without brackets.
    groups: str
    spaced: bool
    # A long line may break after it.
    breaks: bool


_ASSIGNMENT = Operator(3, "right", spaced=True, breaks=False)
_SPECIAL = Operator(11, "left", spaced=True, breaks=True)
POSTFIX: Final = Operator(15, "left", spaced=False, breaks=False)

_BINARY = {
    "=": Operator(1, "right", spaced=True, breaks=False),
    **dict.fromkeys(("<-", "<<-"), _ASSIGNMENT),
    "~": Operator(4, "left", spaced=True, breaks=True),
    **dict.fromkeys(("|", "||"), Operator(5, "left", spaced=True, breaks=True)),
    **dict.fromkeys(("&", "&&"), Operator(6, "left", spaced=True, breaks=True)),
    **dict.fromkeys(
        ("<", ">", "<=", ">=", "==", "!="), Operator(8, "neither", spaced=True, breaks=True)
    ),
    **dict.fromkeys(("+", "-"), Operator(9, "left", spaced=True, breaks=True)),
    "*": Operator(10, "left", spaced=True, breaks=True),
    "/": Operator(10, "left", spaced=False, breaks=False),
    **dict.fromkeys(("%%", "%/%"), Operator(11, "left", spaced=False, breaks=False)),
    ":": Operator(12, "left", spaced=False, breaks=False),
    "^": Operator(14, "right", spaced=False, breaks=False),
}
_PREFIX = {"~": 4, "!": 7, "+": 13, "-": 13}
_CONTROL_FLOW = frozenset({"if", "for", "while", "repeat", "function"})
# The body of `if` or `function` takes in everything to its right.
_CONTROL_PRECEDENCE = 0


def binary_operator(code: Value) -> Operator | None:
    """The operator, if this is a call that is written `a op b`."""
    if not isinstance(code, Call) or len(code.args) != 2:
        return None
    head = code.head
    if head in _BINARY:
        return _BINARY[head]
    is_special = len(head) > 2 and head[0] == head[-1] == "%" and head.count("%") == 2
    return _SPECIAL if is_special and not any(code.arg_names) else None


def prefix_precedence(code: Value) -> int | None:
    """The precedence, if this is a call that starts with its operator or keyword."""
    if not isinstance(code, Call):
        return None
    if code.head in _CONTROL_FLOW:
        return _CONTROL_PRECEDENCE
    return _PREFIX.get(code.head) if len(code.args) == 1 else None


def needs_brackets(operand: Value, parent: Operator, side: str, following: int) -> bool:
    """Whether an operand would be read differently without brackets.

    `following` is the precedence of the next operator, which a looser prefix form would take in.
    """
    if inner := binary_operator(operand):
        if inner.precedence == parent.precedence:
            return parent.groups != side
        return inner.precedence < parent.precedence
    precedence = prefix_precedence(operand)
    return precedence is not None and precedence < following


def ends_in_open_if(code: Value) -> bool:
    """Whether an `else` written after this code would join an `if` inside it."""
    while isinstance(code, Call) and code.args:
        if code.head == "if" and len(code.args) == 2:
            return True
        if binary_operator(code) is None and prefix_precedence(code) is None:
            break
        code = code.args[-1]
    return False
