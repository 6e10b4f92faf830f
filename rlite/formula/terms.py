"""The first stage: a formula's operators expanded into a list of terms.

`y ~ (a + b) * x - b:x` has the variables y, a, b and x, and the terms a, b, x and a:x. A term is
a set of variables, held as the bits of an integer, so `:` is a bitwise or. Terms keep the order
in which they first appear, and are then sorted by how many variables they have.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from typing import Any

from rlite.errors import RError
from rlite.syntax.deparse import deparse_line
from rlite.values import NULL, Atomic, Call, Character, Double, Symbol, Value
from rlite.values.coercion import doubles
from rlite.values.language import symbols_in
from rlite.values.names import backticked

MAX_TERMS = 20_000
_OPERATORS = frozenset({"+", "-", "*", "/", ":", "^", "%in%", "("})


class Terms:
    """A formula, expanded. If it has a response, that is variable 0."""

    def __init__(self, formula: Call, keep_order: bool = False) -> None:
        self.formula = formula
        self.has_response = len(formula.args) == 2
        self.has_intercept = True
        self.variables: list[Value] = []
        self.variable_labels: list[str] = []
        # Lone variables that were raised to a power, which in a formula does nothing.
        self.powered: list[tuple[int, int]] = []
        # Code such as `1/x`, which has no terms because its left side has none.
        self.voided: list[Call] = []
        self._numbers: dict[str, int] = {}
        # What later stages have worked out from these terms alone.
        self.cache: dict[Any, Any] = {}
        if self.has_response:
            self._variable(formula.args[0])
        masks = self._expand(formula.args[-1], adding=True)
        self.offsets = [at for at, code in enumerate(self.variables) if _is_offset(code)]
        masks = [mask for mask in masks if not any(mask >> at & 1 for at in self.offsets)]
        self.masks = masks if keep_order else sorted(masks, key=int.bit_count)

    @cached_property
    def members(self) -> list[list[int]]:
        """The variables of each term."""
        return [_bits(mask) for mask in self.masks]

    @cached_property
    def predictors(self) -> list[int]:
        """The variables that some term uses."""
        return sorted({at for term in self.members for at in term})

    @cached_property
    def labels(self) -> list[str]:
        return [":".join(self.variable_labels[at] for at in term) for term in self.members]

    @cached_property
    def column_names(self) -> list[str]:
        """What a model frame calls each variable: its label, without backticks round a name."""
        pairs = zip(self.variables, self.variable_labels, strict=True)
        return [code.name if isinstance(code, Symbol) else label for code, label in pairs]

    @cached_property
    def label_sets(self) -> list[frozenset[str]]:
        """Each term in a form that is the same in every formula that has it."""
        return [frozenset(self.variable_labels[at] for at in term) for term in self.members]

    def needs_every_level(self, term: int, variable: int) -> bool:
        """Whether a factor in a term takes indicators, because no earlier term has the rest.

        In `a + a:b` the factor b takes contrasts, since `a` is there; a does not, since `b` is not.
        """
        rest = self.masks[term] & ~(1 << variable)
        return bool(rest) and not any(rest & earlier == rest for earlier in self.masks[:term])

    def _variable(self, code: Value) -> int:
        label = backticked(code.name) if isinstance(code, Symbol) else deparse_line(code)
        if label not in self._numbers:
            self._numbers[label] = len(self.variables)
            self.variables.append(code)
            self.variable_labels.append(label)
        return self._numbers[label]

    def _expand(self, code: Value, adding: bool) -> list[int]:
        if isinstance(code, Call) and code.head in _OPERATORS and 1 <= len(code.args) <= 2:
            masks = list(dict.fromkeys(self._apply(code, adding)))
            _check_size(len(masks))
            return masks
        if isinstance(code, Call | Symbol):
            return [1 << self._variable(code)]
        if code is not NULL:
            if _number(code) not in (0, 1):
                hint = f"{deparse_line(code)} is not a variable. For arithmetic, write I(...)."
                if isinstance(code, Character):
                    raise RError("invalid term in model formula", "Write names without quotes.")
                raise RError("invalid model formula in ExtractVars", hint)
            self.has_intercept = (_number(code) == 1) == adding
        return []

    def _apply(self, call: Call, adding: bool) -> Iterable[int]:
        operator = call.head
        left = self._expand(call.args[0], adding) if len(call.args) == 2 else []
        if operator == "^":
            return self._power(left, call.args[-1])
        right = self._expand(call.args[-1], adding != (operator == "-"))
        if operator in ("*", "/") and not left:
            self.voided += [call] if right else []
            return []
        if operator in ("*", ":") and left == right:
            self._note_power(left, 2)
        match operator:
            case "-":
                removed = set(right)
                return [mask for mask in left if mask not in removed]
            case ":":
                return _crossed(left, right)
            case "*":
                return [*left, *right, *_crossed(left, right)]
            case "/":
                return [*left, *_crossed(right, [reduce(int.__or__, left, 0)])]
            case "%in%":
                return _crossed(left, [reduce(int.__or__, right, 0)])
        return [*left, *right]

    def _note_power(self, base: list[int], power: int) -> None:
        if len(base) == 1 and base[0].bit_count() == 1:
            self.powered.append((_bits(base[0])[0], power))

    def _power(self, base: list[int], exponent: Value) -> list[int]:
        power = _number(exponent)
        if not 2 <= power < 2**31:
            raise RError("invalid power in formula", "For a power of a variable, write I(x^p).")
        self._note_power(base, int(power))
        masks = base
        for _ in range(min(int(power), len(base)) - 1):
            masks = list(dict.fromkeys(_crossed(base, masks)))
        return masks


def terms_of(formula: Call, columns: Sequence[str] | None = None) -> Terms:
    """The terms of a formula, in which `.` stands for the columns that the response does not use.

    They are kept with the formula's code, so a formula in a loop is expanded only once.
    """
    if formula.compiled is None:
        formula.compiled = {}
    cache = formula.compiled
    if "has dot" not in cache:
        cache["has dot"] = _has_dot(formula.args[-1])
    key = ("terms", tuple(columns) if cache["has dot"] and columns is not None else None)
    if key not in cache:
        cache[key] = Terms(
            with_dot_expanded(formula, columns) if cache["has dot"] else formula.bare()
        )
    terms: Terms = cache[key]
    return terms


def with_dot_expanded(formula: Call, columns: Sequence[str] | None) -> Call:
    if columns is None:
        raise RError("'.' in formula and no 'data' argument")
    used = set(symbols_in(formula.args[0])) if len(formula.args) == 2 else set()
    others = sum_of([Symbol(name) for name in columns if name not in used])
    return Call("~", [*formula.args[:-1], replace_dot(formula.args[-1], others)])


def replace_dot(code: Value, replacement: Value, within: str = "", deep: bool = False) -> Value:
    """Put code in the place of `.`, in brackets where needed. `deep` looks inside functions too."""
    if isinstance(code, Symbol) and code.name == ".":
        loose = isinstance(replacement, Call) and replacement.head in ("+", "-")
        needs_brackets = loose and within in _OPERATORS and within not in ("(", "+")
        return Call("(", [replacement]) if needs_brackets else replacement
    if isinstance(code, Call) and (deep or code.head in _OPERATORS):
        return code.with_args([replace_dot(arg, replacement, code.head, deep) for arg in code.args])
    return code


def sum_of(parts: Sequence[Value]) -> Value:
    """The code `a + b + ...`, or `1` if there are no parts."""
    return reduce(lambda left, right: Call("+", [left, right]), parts) if parts else Double.of(1)


def names_in(code: Value) -> list[str]:
    """The names of the variables that code reads, in order. In `d$x` that is only `d`."""
    if isinstance(code, Symbol):
        return [code.name] if code.name else []
    if not isinstance(code, Call) or code.head in ("function", "::"):
        return []
    args = code.args[:1] if code.head == "$" else code.args
    return list(dict.fromkeys(name for arg in args for name in names_in(arg)))


def _has_dot(code: Value) -> bool:
    if isinstance(code, Call):
        return code.head in _OPERATORS and any(map(_has_dot, code.args))
    return isinstance(code, Symbol) and code.name == "."


def _is_offset(code: Value) -> bool:
    return isinstance(code, Call) and code.head == "offset"


def _number(code: Value) -> float:
    is_number = isinstance(code, Atomic) and len(code) == 1 and not isinstance(code, Character)
    return float(doubles(code).item()) if is_number else float("nan")


def _crossed(left: Sequence[int], right: Sequence[int]) -> list[int]:
    _check_size(len(left) * len(right) // 50)
    return [one | other for one in left for other in right]


def _check_size(count: int) -> None:
    if count > MAX_TERMS:
        raise RError("this formula has too many terms", f"The limit is {MAX_TERMS:,}.")


def _bits(mask: int) -> list[int]:
    bits = []
    while mask:
        bits.append((mask & -mask).bit_length() - 1)
        mask &= mask - 1
    return bits
