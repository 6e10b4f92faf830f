"""Evaluating simple code for all groups at once, such as `x - mean(x)` or `sd(x) / sqrt(n())`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rlite.interpreter.builtins import Builtin
from rlite.interpreter.generics import Generic
from rlite.interpreter.machine import find_function
from rlite.interpreter.parameters import Context
from rlite.library.rlang.quosures import Quosure, unwrapped
from rlite.library.tibble.columns import common_size, recycled
from rlite.values import Atomic, Call, Closure, Double, Environment, Integer, Logical, Symbol, Value
from rlite.values.conversion import from_array
from rlite.values.frame_indexing import rows_of
from rlite.values.language import is_dots
from rlite.values.partitions import Partition, by_appearance
from rlite.values.reductions import ACCUMULATIONS, REDUCTIONS, accumulate_groups, reduce_groups

# Each element of the result depends only on the same element of the arguments.
_ELEMENTWISE = frozenset(
    {"(", "+", "-", "*", "/", "^", "%%", "%/%", "<", ">", "<=", ">=", "==", "!=", "&", "|", "!"}
    | {"abs", "sqrt", "exp", "log", "log10", "round", "is.na", "floor", "ceiling", "if_else"}
)
_OF_ROWS = frozenset({"%in%", "n_distinct", "[", *ACCUMULATIONS})
# Code made only of these, with no column in it, has the same value in every group.
_CONSTANT = frozenset({"c", ":", "(", "-"})
# Classes whose methods work on a whole column as they do on its parts.
_PLAIN_CLASSES: tuple[list[str], ...] = ([], ["factor"], ["ordered", "factor"], ["Date"])
# The methods of a generic that a column with no class can reach.
_IMPLICIT_CLASSES = ("numeric", "double", "integer", "logical", "character", "default")


class Shortcut(NamedTuple):
    value: Value
    # It has a value for each group, or one for all of them, rather than one for each row.
    is_summary: bool


def all_groups_at_once(
    ctx: Context, quosure: Quosure, columns: Mapping[str, Shortcut], groups: Partition
) -> Shortcut | None:
    """The value of some code, or `None` if it has to be run in each group."""
    found = _Evaluator(ctx, columns, groups).value_of(*quosure)
    if found is None or not found.is_summary:
        return found
    return Shortcut(recycled(found.value, groups.count, ""), True)


class _Evaluator(NamedTuple):
    ctx: Context
    columns: Mapping[str, Shortcut]
    groups: Partition

    def value_of(self, code: Value, env: Environment) -> Shortcut | None:
        code, env = unwrapped(code, env)
        if is_dots(code):
            return None
        if isinstance(code, Symbol) and code.name in self.columns:
            column = self.columns[code.name]
            return column if _is_plain(column.value) else None
        if not isinstance(code, Call):
            value = env.find(code.name) if isinstance(code, Symbol) else code
            if isinstance(value, Atomic) and len(value) == 1 and not value.attrs:
                return Shortcut(value, True)
            return None
        name = builtin_name(code.head, env)
        if name == "n" and not code.args:
            return Shortcut(from_array(self.groups.sizes), True)
        if name == "row_number" and not code.args:
            return Shortcut(from_array(self.groups.places + 1), False)
        inner = code.args[0] if code.arg_names == ("",) else None
        if name == "length" and isinstance(inner, Call) and _calls("unique", inner, env):
            return self._of_rows("n_distinct", inner.args, env)
        has_na_rm = code.arg_names == ("", "na.rm") and name != "length"
        if name in REDUCTIONS and (inner is not None or has_na_rm):
            return self._reduced(name, code, env)
        if not code.args or any(code.arg_names):
            return None
        if name in _ELEMENTWISE:
            return self._elementwise(name, code, env)
        return self._of_rows(name, code.args, env)

    def _of_rows(self, name: str, args: Sequence[Value], env: Environment) -> Shortcut | None:
        """A function whose first argument has a value for each row."""
        if (x := self._rows(args[0], env) if name in _OF_ROWS else None) is None:
            return None
        match name, args[1:]:
            case "%in%", (table,) if self._is_constant(table, env):
                return Shortcut(self.ctx.apply(name, x, self.ctx.evaluate(table, env)), False)
            case "n_distinct", ():
                first = by_appearance([from_array(self.groups.codes), x]).first
                counts = np.bincount(self.groups.codes[first], minlength=self.groups.count)
                return Shortcut(from_array(counts), True)
            case "[", (Double() | Integer() as index,) if index.tolist() == [1]:
                return Shortcut(rows_of(x, self.groups.first), True)
            case _, () if name in ACCUMULATIONS:
                running = accumulate_groups(name, x, self.groups)
                return None if running is None else Shortcut(running, False)
        return None

    def _rows(self, code: Value, env: Environment) -> Atomic | None:
        x = self.value_of(code, env)
        return x.value if x and not x.is_summary and isinstance(x.value, Atomic) else None

    def _is_constant(self, code: Value, env: Environment) -> bool:
        if isinstance(code, Call):
            is_pure = builtin_name(code.head, env) in _CONSTANT
            return is_pure and all(self._is_constant(arg, env) for arg in code.args)
        return not isinstance(code, Symbol) or code.name not in self.columns

    def _reduced(self, name: str, call: Call, env: Environment) -> Shortcut | None:
        if (x := self._rows(call.args[0], env)) is None:
            return None
        na_rm = False
        for option in (self.value_of(arg, env) for arg in call.args[1:]):
            if option is None or not isinstance(flags := option.value, Logical):
                return None
            na_rm = bool(flags.is_true().all())
            if not na_rm and flags.data.any():
                return None
        kept = x.attrs if name in ("min", "max") and x.inherits("Date") else {}
        summaries = reduce_groups(name, x.bare() if kept else x, self.groups, na_rm)
        return None if summaries is None else Shortcut(summaries.with_attrs(kept), True)

    def _elementwise(self, name: str, call: Call, env: Environment) -> Shortcut | None:
        operands = [x for arg in call.args if (x := self.value_of(arg, env))]
        if len(operands) < len(call.args):
            return None
        is_summary = all(x.is_summary for x in operands)
        values = [
            rows_of(x, self.groups.codes) if by_group and not is_summary and len(x) > 1 else x
            for x, by_group in operands
        ]
        if name == "if_else" and len(values[0]) != common_size(values):
            return None
        return Shortcut(values[0] if name == "(" else self.ctx.apply(name, *values), is_summary)


def _is_plain(column: Value) -> bool:
    if not isinstance(column, Atomic) or column.classes not in _PLAIN_CLASSES:
        return False
    return column.attrs.keys() <= ({"class", "levels"} if column.classes else set())


def _calls(name: str, code: Call, env: Environment) -> bool:
    """Whether code calls a built-in with one argument."""
    return code.arg_names == ("",) and builtin_name(code.head, env) == name


def builtin_name(name: str, env: Environment) -> str:
    """The name of the built-in that a call would run; "" if the user's own function hides it."""
    function = find_function(env, name)
    methods = (env.find(f"{name}.{kind}") for kind in _IMPLICIT_CLASSES)
    if isinstance(function, Generic) and any(isinstance(x, Closure) for x in methods):
        return ""
    return function.name if isinstance(function, Builtin | Generic) else ""
