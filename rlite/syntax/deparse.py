"""Values and code back to text, with R's spacing and line breaks.

R does not fill lines up to a width. It breaks at the first chance after the width has been
passed: after a comma or a spaced operator. Calls and lists then indent what follows; atomic
vectors do not.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Set
from contextlib import suppress
from typing import Final

from rlite.syntax.elements import element_texts, is_range
from rlite.syntax.literals import quoted
from rlite.syntax.operators import (
    POSTFIX,
    Operator,
    binary_operator,
    ends_in_open_if,
    needs_brackets,
    prefix_precedence,
)
from rlite.values.language import MISSING, Call, Closure, Function, Symbol
from rlite.values.lazy import RowNumbers
from rlite.values.names import backticked, is_syntactic
from rlite.values.vectors import NULL, Atomic, Character, Double, Integer, List, Value

# The options of R's `control` argument that `deparse` and `dput` start with.
USUAL: Final = frozenset({"keepNA", "keepInteger", "niceNames", "showAttributes"})
# What `as.character` uses for the elements of a list.
SIMPLE: Final[frozenset[str]] = frozenset({"niceNames"})

# In a call of one of these, R keeps an `if` on one line.
_PRIMITIVES = frozenset(
    {"c", "list", "return", "switch", "invisible", "quote", "substitute", "expression", "on.exit"}
    | {"sum", "prod", "min", "max", "range", "any", "all", "abs", "sqrt", "exp", "log", "round"}
    | {"length", "names", "rep", "seq_len", "seq_along", "as.numeric", "as.integer", "is.na"}
)


def deparse(
    value: Value,
    width: float = 60,
    control: Set[str] = USUAL,
    *,
    backtick: bool = True,
    max_lines: float = math.inf,
    scipen: int = 0,
) -> list[str]:
    """The lines of code that give `value`. `control` holds options by their names in R."""
    writer = _Writer(width, max_lines, control, backtick, scipen)
    with suppress(_EnoughLinesError):
        writer.value(value)
        writer.end_line()
    return writer.lines


def deparse_line(value: Value) -> str:
    """Code on one line, for a label. A lone name has no backticks."""
    if isinstance(value, Symbol):
        return value.name
    return " ".join(deparse(value, math.inf))


class _EnoughLinesError(Exception):
    pass


class _Lines:
    """Text that is built from left to right."""

    def __init__(self, width: float, max_lines: float) -> None:
        self.lines: list[str] = []
        self.indent = 0
        self._width, self._max_lines = width, max_lines
        self._pieces: list[str] = []
        self._length = 0

    def write(self, text: str) -> None:
        if not self._pieces:
            text = "    " * min(self.indent, 4) + "  " * (self.indent - 4) + text
        self._pieces.append(text)
        # R measures a line in bytes.
        self._length += len(text) if text.isascii() else len(text.encode(errors="replace"))

    def end_line(self) -> None:
        self.lines.append("".join(self._pieces))
        self._pieces, self._length = [], 0
        if len(self.lines) >= self._max_lines:
            raise _EnoughLinesError

    def break_if_long(self, indent: int) -> None:
        if self._length > self._width:
            self.end_line()
            self.indent = indent


class _Writer(_Lines):
    def __init__(
        self, width: float, max_lines: float, control: Set[str], backtick: bool, scipen: int
    ) -> None:
        super().__init__(width, max_lines)
        self._control, self._backtick, self._scipen = control, backtick, scipen
        self._in_braces = self._in_primitive = False

    def value(self, x: Value) -> None:
        """Write data, in which any code may need quoting."""
        is_formula = isinstance(x, Call) and x.head == "~"
        attributes = [] if is_formula else self._shown_attributes(x)
        is_quoted = "quoteExpressions" in self._control and isinstance(x, Call | Symbol)
        is_quoted = is_quoted and not is_formula and x is not MISSING
        if attributes:
            self.write("structure(")
        if is_quoted:
            self.write("quote(")
        self._contents(x)
        if is_quoted:
            self.write(")")
        for name, attribute in attributes:
            self.write(f", {name if is_syntactic(name) else quoted(name)} = ")
            self.value(_compact_row_names(attribute) if name == "row.names" else attribute)
        if attributes:
            self.write(")")

    def code(self, x: Value, following: int = 0) -> None:
        if isinstance(x, Call):
            self._call(x, following)
        elif isinstance(x, Symbol):
            self.write(backticked(x.name) if self._backtick else x.name)
        else:
            self.value(x)

    def _contents(self, x: Value) -> None:
        if isinstance(x, Call | Symbol):
            self.code(x)
        elif isinstance(x, Atomic):
            self._atomic(x)
        elif isinstance(x, List):
            self._list(x)
        elif isinstance(x, Closure):
            self._closure(x)
        elif isinstance(x, Function):
            self.write(f".Primitive({quoted(getattr(x, 'name', ''))})")
        else:
            self.write("NULL" if x is NULL else f"<{x.typeof}>")

    # Data

    def _inline_names(self, x: Value) -> list[str] | None:
        """The names, if they can be written as `name = element`."""
        names = x.attrs.get("names")
        if not isinstance(names, Character) or names.has_na() or not any(names.data):
            return None
        if isinstance(x, Atomic) and (
            is_range(x) or not {"recursive", "use.names"}.isdisjoint(names.data)
        ):
            return None
        return names.strings() if "niceNames" in self._control else None

    def _shown_attributes(self, x: Value) -> list[tuple[str, Value]]:
        if not x.attrs or x.typeof == "environment":
            return []
        shown = dict(x.attrs) if "showAttributes" in self._control else {}
        if "niceNames" in self._control and "names" in x.attrs:
            shown["names"] = x.attrs["names"]
            if self._inline_names(x):
                del shown["names"]
        return list(shown.items())

    def _tag(self, name: str) -> None:
        if name:
            quote = "`" if self._backtick else '"'
            self.write(f"{name if is_syntactic(name) else quoted(name, quote)} = ")

    def _atomic(self, x: Atomic) -> None:
        if not len(x):
            self.write("numeric(0)" if isinstance(x, Double) else f"{x.typeof}(0)")
            return
        if is_range(x):
            self.write(f"{x.data[0]}:{x.data[-1]}")
            return
        names = self._inline_names(x) if x.attrs else None
        texts = element_texts(x, self._control, self._scipen)
        if len(x) == 1 and not names:
            self.write(next(texts))
            return
        self.write("c(")
        for position, text in enumerate(texts, start=1):
            if names:
                self._tag(names[position - 1])
            self.write(text if position == len(x) else text + ", ")
            if len(x) > 1:
                self.break_if_long(self.indent)
        self.write(")")

    def _list(self, x: List) -> None:
        is_expression = x.typeof == "expression"
        indent, names = self.indent, self._inline_names(x) or [""] * len(x)
        self.write("expression(" if is_expression else "list(")
        for position, item in enumerate(x.items):
            if position:
                self.write(", ")
            self.break_if_long(indent + 1)
            self._tag(names[position])
            (self.code if is_expression else self.value)(item)
        self.indent = indent
        self.write(")")

    def _closure(self, x: Closure) -> None:
        self.write("function (")
        self._arguments(x.defaults.items(), are_formals=True)
        self.write(") ")
        self.end_line()
        self.code(x.body)

    # Code

    def _call(self, call: Call, following: int) -> None:
        head, count = call.head, len(call.args)
        if binary_operator(call):
            self._binary(call, following)
        elif head in _FORMS and count in _FORMS[head][1] and _is_well_formed(call):
            _FORMS[head][0](self, call)
        elif head in ("+", "-", "!", "~") and count == 1:
            self.write(head)
            operator = Operator(prefix_precedence(call) or 0, "left", False, False)
            self._operand(call.args[0], operator, "right", following)
        elif head == "{":
            self._block(call)
        elif head in ("[", "[[") and count > 1:
            self._left_operand(call.args[0], POSTFIX)
            self._bracketed(head, call.arguments()[1:], "]" * len(head), is_primitive=False)
        else:
            if head:
                self.write(backticked(head))
            else:
                self._left_operand(call.function, POSTFIX)
            self._bracketed("(", call.arguments(), ")", head in _PRIMITIVES)

    def _binary(self, call: Call, following: int) -> None:
        # A long sum nests to the left, so walk down that side without recursion.
        chain: list[tuple[Call, Operator]] = []
        left: Value = call
        while isinstance(left, Call) and (operator := binary_operator(left)):
            if chain and needs_brackets(left, chain[-1][1], "left", 0):
                break
            chain.append((left, operator))
            left = left.args[0]
        self._left_operand(left, chain[-1][1])
        while chain:
            link, operator = chain.pop()
            indent = self.indent
            self.write(f" {link.head} " if operator.spaced else link.head)
            if operator.breaks:
                self.break_if_long(indent + 1)
            after = chain[-1][1].precedence if chain else following
            self._operand(link.args[1], operator, "right", after)
            self.indent = indent

    def _left_operand(self, x: Value, parent: Operator) -> None:
        self._operand(x, parent, "left", parent.precedence)

    def _operand(self, x: Value, parent: Operator, side: str, following: int) -> None:
        if needs_brackets(_as_written(x), parent, side, following):
            self.write("(")
            self.code(x)
            self.write(")")
        else:
            self.code(x, following)

    def _bracketed(
        self, opener: str, arguments: list[tuple[str, Value]], closer: str, is_primitive: bool
    ) -> None:
        outside, self._in_primitive = self._in_primitive, self._in_primitive or is_primitive
        self.write(opener)
        self._arguments(arguments)
        self.write(closer)
        self._in_primitive = outside

    def _arguments(self, arguments: Iterable[tuple[str, Value]], are_formals: bool = False) -> None:
        indent = self.indent
        for position, (name, value) in enumerate(arguments):
            if position:
                self.write(", ")
                self.break_if_long(indent + 1)
            if are_formals and value is MISSING:
                self.write(backticked(name))
                continue
            self._tag(name)
            # Bare, `a = 1` would name an argument.
            is_assignment = isinstance(value, Call) and value.head == "=" and len(value.args) == 2
            self.code(Call("(", [value]) if is_assignment else value)
        self.indent = indent

    def _block(self, call: Call) -> None:
        outside, self._in_braces = self._in_braces, True
        self.write("{")
        self.indent += 1
        self.end_line()
        for statement in call.args:
            self.code(statement)
            self.end_line()
        self.indent -= 1
        self.write("}")
        self._in_braces = outside

    def _if(self, call: Call) -> None:
        condition, consequence, *alternative = call.args
        if alternative and ends_in_open_if(consequence):
            consequence = Call("(", [consequence])
        self._interleave("if (", condition, ") ")
        is_spread = self._in_braces and not self._in_primitive
        is_indented = is_spread and not (isinstance(consequence, Call) and consequence.head == "{")
        if is_indented:
            self.end_line()
        self.indent += is_indented
        self.code(consequence)
        self.indent -= is_indented
        if alternative:
            if is_spread:
                self.end_line()
            self._interleave("else " if is_spread else " else ", *alternative)

    def _function(self, call: Call) -> None:
        formals, body = call.args[:2]
        self.write("function(")
        self._arguments(formals.pairs() if isinstance(formals, List) else (), are_formals=True)
        self._interleave(") ", body)

    def _member(self, call: Call) -> None:
        target, name = call.args
        self._left_operand(target, POSTFIX)
        self.write(call.head)
        if isinstance(name, Character) and is_syntactic(name.strings()[0]):
            name = Symbol(name.strings()[0])
        self.code(name)

    def _interleave(self, *parts: str | Value) -> None:
        for part in parts:
            if isinstance(part, str):
                self.write(part)
            else:
                self.code(part)


def _template(*texts: str) -> Callable[[_Writer, Call], None]:
    """A form that is fixed text with the arguments in between."""

    def write(writer: _Writer, call: Call) -> None:
        for text, argument in zip(texts, call.args, strict=False):
            writer.write(text)
            writer.code(argument)
        writer.write(texts[-1])

    return write


# Each form with a syntax of its own, and the numbers of arguments that the syntax allows.
_FORMS: dict[str, tuple[Callable[[_Writer, Call], None], tuple[int, ...]]] = {
    "(": (_template("(", ")"), (1,)),
    "if": (_Writer._if, (2, 3)),
    "for": (_template("for (", " in ", ") ", ""), (3,)),
    "while": (_template("while (", ") ", ""), (2,)),
    "repeat": (_template("repeat ", ""), (1,)),
    "break": (_template("break"), (0,)),
    "next": (_template("next"), (0,)),
    "function": (_Writer._function, (2, 3)),
    "::": (_template("", "::", ""), (2,)),
    ":::": (_template("", ":::", ""), (2,)),
    "$": (_Writer._member, (2,)),
    "@": (_Writer._member, (2,)),
}


def _is_well_formed(call: Call) -> bool:
    if MISSING in call.args:
        return False
    if call.head in ("$", "@"):
        name = call.args[1]
        return isinstance(name, Symbol | Character) and len(name) == 1
    return call.head != "function" or isinstance(call.args[0], List) or call.args[0] is NULL


def _as_written(x: Value) -> Value:
    """Code with the same outermost operator as the text of `x`, which may be data."""
    if isinstance(x, Closure):
        return Call("function")
    if isinstance(x, Integer | Double) and not x.attrs:
        if is_range(x):
            return Call(":", [x, x])
        if len(x) == 1 and x.data[0] < 0 and not x.has_na():
            return Call("-", [x])
    return x


def _compact_row_names(row_names: Value) -> Value:
    count = len(row_names)
    if isinstance(row_names, RowNumbers) and count:
        return Integer.of([None, -count])
    if isinstance(row_names, Integer) and count > 2 and is_range(row_names):
        return Integer.of([None, count]) if row_names.data[0] == 1 else row_names
    return row_names
