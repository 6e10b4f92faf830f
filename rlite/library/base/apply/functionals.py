"""Folding, filtering and searching with a function, and making new functions from old."""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.calls import Names, Native
from rlite.interpreter.machine import Dispatch, Interpreter
from rlite.interpreter.matching import match_arguments
from rlite.interpreter.parameters import NO_LAZY_DOTS, Context, Strings
from rlite.library.base.apply.iteration import Results, call_each, elements_of, fold, map_together
from rlite.library.base.vectors.selection import pick
from rlite.values import (
    MISSING,
    NULL,
    Call,
    Closure,
    Environment,
    Function,
    Integer,
    List,
    Symbol,
    Value,
)
from rlite.values.coercion import as_logical
from rlite.values.combining import unlist
from rlite.values.environments import Argument, box, value_of
from rlite.values.vectors import NO_ATTRIBUTES


@builtin("Reduce")
def reduce(
    ctx: Context,
    f: Function,
    x: Value,
    init: Value = NULL,
    right: bool = False,
    accumulate: bool = False,
    simplify: bool = True,
) -> Value:
    """Combine the elements two at a time, from the left or the `right`, starting with `init`.

    `accumulate` gives every step.

    > Reduce(`+`, 1:4, accumulate = TRUE)
    """
    elements = list(elements_of(ctx, x)[0])[:: -1 if right else 1]
    if ctx.supplied("init"):
        elements.insert(0, init)
    if not elements:
        return NULL
    steps = fold(ctx, f, elements, right)
    if not accumulate:
        return box(deque(steps, maxlen=1)[0])
    history = Results(list(steps)[:: -1 if right else 1]).as_list()
    is_flat = simplify and all(len(step) == 1 for step in history.items)
    return unlist(history, recursive=False) if is_flat else history


@builtin("Filter")
def filter_(ctx: Context, f: Function, x: Value) -> Value:
    """The elements for which a function gives TRUE.

    > names(Filter(is.numeric, iris))
    """
    answers = Results(call_each(ctx, f, elements_of(ctx, x)[0], NO_LAZY_DOTS))
    flags = answers.as_numbers() or unlist(answers.as_list(), use_names=False)
    return pick(ctx, x, np.flatnonzero(as_logical(flags).is_true()))


@builtin("Find")
def find(ctx: Context, f: Function, x: Value, right: bool = False, nomatch: Value = NULL) -> Value:
    """The first element for which a function gives TRUE, or with `right` the last.

    > Find(function(n) n > 2, c(1, 5, 9))
    """
    return next((element for _, element in _matches(ctx, f, x, right)), nomatch)


@builtin("Position")
def position(
    ctx: Context, f: Function, x: Value, right: bool = False, nomatch: Value | None = None
) -> Value:
    """The position of the first element for which a function gives TRUE, or else `nomatch`.

    > Position(function(n) n > 2, c(1, 5, 9))
    """
    found = (Integer.of(at + 1) for at, _ in _matches(ctx, f, x, right))
    return next(found, nomatch or Integer.missing(1))


@builtin("Negate")
def negate(ctx: Context, f: Function) -> Closure:
    """A function that gives the opposite answer to `f`.

    > Negate(is.na)(c(1, NA))
    """
    body = Call("!", [Call("f", [Symbol("...")])])
    return Closure({"...": MISSING}, body, ctx.env.child({"f": f}))


@builtin("Vectorize")
def vectorize(
    ctx: Context,
    FUN: Function,
    vectorize_args: Strings | None = None,
    SIMPLIFY: bool = True,
    USE_NAMES: bool = True,
) -> Function:
    """A function that calls `FUN` on each element of its arguments, or of the ones named.

    > Vectorize(function(n, k) sum(seq_len(n)^k))(1:3, 2)
    """
    formals = FUN.formals()
    named = [name for name in formals if name != "..."]
    varying = named if vectorize_args is None else vectorize_args
    if not varying:
        return FUN
    if not set(varying) <= set(named):
        raise RError("must specify names of formal arguments for 'vectorize'")
    return _Vectorized(FUN, varying, SIMPLIFY, USE_NAMES)


class _Vectorized(Native):
    def __init__(self, function: Function, varying: list[str], flat: bool, named: bool) -> None:
        self.name, self.attrs = "Vectorize", NO_ATTRIBUTES
        self._function, self._varying, self._flat, self._named = function, varying, flat, named

    def formals(self) -> dict[str, Value]:
        return self._function.formals()

    def invoke(
        self,
        machine: Interpreter,
        call: Call,
        env: Environment,
        arguments: Sequence[Argument],
        names: Names,
        dispatch: Dispatch | None = None,
    ) -> Value:
        match = match_arguments(list(self.formals()), names)
        given = [(name, match.given[name]) for name in self.formals() if name in match.given]
        tags = [name for name, _ in given if name in self._varying]
        vectors = [value_of(arguments[match.given[name]]) for name in tags]
        others = [(name, at) for name, at in given if name not in tags]
        others += [(names[at], at) for at in match.rest]
        fixed = List.of([value_of(arguments[at]) for _, at in others], [name for name, _ in others])
        ctx = Context(machine, call, env)
        results = map_together(ctx, self._function, vectors, tags, fixed, self._named)
        machine.visible = True
        return results.simplified() if self._flat else results.as_list()


def _matches(ctx: Context, f: Function, x: Value, right: bool) -> Iterator[tuple[int, Value]]:
    numbered = list(enumerate(elements_of(ctx, x)[0]))
    for at, element in reversed(numbered) if right else numbered:
        answer = as_logical(ctx.invoke(f, [element], ("",)))
        if len(answer) != 1 or answer.has_na():
            raise RError("the function must give one TRUE or FALSE for each element")
        if answer.data[0]:
            yield at, box(element)
