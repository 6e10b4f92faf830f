"""Evaluating simple code for all groups at once, such as `x - mean(x)` or `sd(x) / sqrt(n())`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from rlite.interpreter.builtins import Builtin
from rlite.interpreter.generics import Generic
from rlite.interpreter.machine import find_function
from rlite.interpreter.parameters import Context
from rlite.library.rlang.quosures import Quosure, unwrapped
from rlite.values import Atomic, Call, Environment, Logical, Symbol, Value
from rlite.values.conversion import from_array
from rlite.values.frame_indexing import rows_of
from rlite.values.partitions import Partition
from rlite.values.reductions import REDUCTIONS, reduce_groups

# Each element of the result depends only on the same element of the arguments.
_ELEMENTWISE = frozenset(
    {"(", "+", "-", "*", "/", "^", "%%", "%/%", "<", ">", "<=", ">=", "==", "!=", "&", "|", "!"}
    | {"abs", "sqrt", "exp", "log", "log10", "round", "is.na"}
)


class Shortcut(NamedTuple):
    value: Value
    # It has a value for each group, rather than for each row.
    is_summary: bool


def all_groups_at_once(
    ctx: Context, quosure: Quosure, columns: Mapping[str, Shortcut], groups: Partition
) -> Shortcut | None:
    """The value of some code, or `None` if it has to be run in each group."""
    return _Evaluator(ctx, columns, groups).value_of(*quosure)


class _Evaluator(NamedTuple):
    ctx: Context
    columns: Mapping[str, Shortcut]
    groups: Partition

    def value_of(self, code: Value, env: Environment) -> Shortcut | None:
        code, env = unwrapped(code, env)
        if isinstance(code, Symbol) and code.name in self.columns:
            column = self.columns[code.name]
            return column if _is_plain(column.value) else None
        if not isinstance(code, Call):
            value = env.find(code.name) if isinstance(code, Symbol) else code
            if isinstance(value, Atomic) and len(value) == 1 and not value.attrs:
                return Shortcut(value.recycled(self.groups.count), True)
            return None
        name = _builtin_name(code.head, env)
        if name == "n" and not code.args:
            return Shortcut(from_array(self.groups.sizes), True)
        if name == "row_number" and not code.args:
            return Shortcut(from_array(self.groups.places + 1), False)
        if name in REDUCTIONS and code.arg_names in (("",), ("", "na.rm")):
            return self._reduced(name, code, env)
        if name in _ELEMENTWISE and code.args and not any(code.arg_names):
            return self._elementwise(name, code, env)
        return None

    def _reduced(self, name: str, call: Call, env: Environment) -> Shortcut | None:
        x, *options = (self.value_of(arg, env) for arg in call.args)
        if x is None or x.is_summary:
            return None
        na_rm = False
        for option in options:
            if option is None or not isinstance(flags := option.value, Logical):
                return None
            na_rm = bool(flags.is_true().all())
            if not na_rm and flags.data.any():
                return None
        summaries = reduce_groups(name, x.value, self.groups, na_rm)
        return None if summaries is None else Shortcut(summaries, True)

    def _elementwise(self, name: str, call: Call, env: Environment) -> Shortcut | None:
        operands = [x for arg in call.args if (x := self.value_of(arg, env))]
        if len(operands) < len(call.args):
            return None
        is_summary = all(x.is_summary for x in operands)
        values = [
            rows_of(x.value, self.groups.codes) if x.is_summary and not is_summary else x.value
            for x in operands
        ]
        return Shortcut(values[0] if name == "(" else self.ctx.apply(name, *values), is_summary)


def _is_plain(column: Value) -> bool:
    return isinstance(column, Atomic) and not column.attrs


def _builtin_name(name: str, env: Environment) -> str:
    """The name of the built-in that a call would run; "" if the user's own function hides it."""
    function = find_function(env, name)
    return function.name if isinstance(function, Builtin | Generic) else ""
