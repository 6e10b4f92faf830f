"""Calling a function on each element of a vector."""

from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_LAZY_DOTS, Context, Dots, LazyDots, Strings
from rlite.library.base.apply.iteration import Results, call_each, map_over, map_together
from rlite.values import (
    NULL,
    Atomic,
    Character,
    Environment,
    Function,
    List,
    Promise,
    Value,
    Vector,
    check_length,
)
from rlite.values.attributes import class_of
from rlite.values.coercion import as_character
from rlite.values.combining import concatenate
from rlite.values.conversion import shaped
from rlite.values.environments import box
from rlite.values.simplifying import simplify


@builtin("lapply")
def lapply(ctx: Context, X: Value, FUN: Function, dots: LazyDots) -> List:
    """A list of the results of a function on each element. Further arguments go to the function.

    > lapply(cars, range)
    """
    return map_over(ctx, FUN, X, dots, use_text=False).as_list()


@builtin("sapply")
def sapply(
    ctx: Context,
    X: Value,
    FUN: Function,
    dots: LazyDots,
    simplify: Value | None = None,
    USE_NAMES: bool = True,
) -> Value:
    """As `lapply`, but results of one length become a vector or the columns of a matrix.

    `simplify` may be FALSE, or `"array"` to stack matrices.

    > sapply(cars, range)
    """
    return _simplified(map_over(ctx, FUN, X, dots, USE_NAMES), simplify)


@builtin("vapply")
def vapply(
    ctx: Context,
    X: Value,
    FUN: Function,
    FUN_VALUE: Vector,
    dots: LazyDots,
    USE_NAMES: bool = True,
) -> Value:
    """As `sapply`, but each result must have the type and length of `FUN.VALUE`.

    > vapply(cars, mean, numeric(1))
    """
    answers = map_over(ctx, FUN, X, dots, use_text=True)
    names, numbers = answers.names if USE_NAMES else None, answers.as_numbers()
    if numbers and numbers.typeof == FUN_VALUE.typeof and len(FUN_VALUE) == 1:
        return numbers.with_names(names)
    results = answers.as_list().items
    for number, result in enumerate(results, start=1):
        if result.typeof != FUN_VALUE.typeof or len(result) != len(FUN_VALUE):
            _check_against_template(result, FUN_VALUE, number)
    cells = concatenate([FUN_VALUE.take(np.arange(0)), *results])
    if len(FUN_VALUE) == 1:
        return cells.with_names(names)
    inner = FUN_VALUE.dimnames or [FUN_VALUE.names or (results[0].names if results else None)]
    dim = (*(FUN_VALUE.dim or (len(FUN_VALUE),)), len(results))
    return shaped(cells, dim, (*inner, names) if USE_NAMES else ())


@builtin("mapply")
def mapply(
    ctx: Context,
    FUN: Function,
    dots: Dots,
    MoreArgs: List | None = None,
    SIMPLIFY: Value | None = None,
    USE_NAMES: bool = True,
) -> Value:
    """A function of the first elements of several vectors, then of the second ones, and so on.

    `MoreArgs` holds arguments that are the same in every call.

    > mapply(rep, c("a", "b"), 2:1)
    """
    results = map_together(ctx, FUN, dots.values, dots.names, MoreArgs, USE_NAMES)
    return _simplified(results, SIMPLIFY)


@builtin("Map")
def map_(
    ctx: Context, f: Function, dots: Dots, MoreArgs: List | None = None, USE_NAMES: bool = True
) -> Value:
    """As `mapply`, but the result is always a list.

    > Map(function(x, y) x + y, 1:2, c(10, 20))
    """
    return map_together(ctx, f, dots.values, dots.names, MoreArgs, USE_NAMES).as_list()


@builtin("rapply")
def rapply(
    ctx: Context,
    object_: List,
    f: Function,
    classes: Strings | None = None,
    deflt: Value = NULL,
    how: Literal["unlist", "replace", "list"] = "unlist",
    dots: LazyDots = NO_LAZY_DOTS,
) -> Value:
    """A function of each element of a nested list that has one of these classes.

    The others give `deflt`, or with `how = "replace"` stay as they are.

    > head(rapply(iris, round, "numeric", how = "replace"), 2)
    """

    def visit(x: Value) -> Value:
        if isinstance(x, List):
            visited = List([visit(item) for item in x.items], x.attrs)
            return visited if how == "replace" else visited.bare().with_names(x.names)
        if classes is None or not {"ANY", *class_of(x)}.isdisjoint(classes):
            return box(call_each(ctx, f, [x], dots)[0])
        return x if how == "replace" else deflt

    return ctx.apply("unlist", visit(object_)) if how == "unlist" else visit(object_)


@builtin("replicate")
def replicate(ctx: Context, n: float, expr: Promise, simplify: Value | None = None) -> Value:
    """The results of running some code `n` times, simplified as by `sapply`.

    > replicate(3, mean(rnorm(10)))
    """
    run, env = ctx.interpreter.compiler.argument(expr.expression), ctx.env
    results = Results([run(Environment(env)) for _ in range(check_length(n))])
    return _simplified(results, simplify or Character.of("array"))


@builtin("simplify2array")
def simplify2array(x: List, higher: bool = True) -> Value:
    """A list of results of one length as a vector, a matrix or, with `higher`, an array.

    > simplify2array(list(1:2, 3:4))
    """
    return simplify(x, higher)


def _simplified(results: Results, how: Value | None) -> Value:
    """The results as the argument `simplify` asks: TRUE, FALSE or "array"."""
    choice = ["TRUE"] if how is None else as_character(how).tolist()
    if choice in (["FALSE"], ["0"]):
        return results.as_list()
    return results.simplified(higher=choice == ["array"])


def _check_against_template(result: Value, template: Vector, number: int) -> None:
    culprit = f"but FUN(X[[{number}]]) result is"
    if len(result) != len(template):
        raise RError(f"values must be length {len(template)},\n {culprit} length {len(result)}")
    if not isinstance(result, Atomic) or not result.rank < template.rank < Character.rank:
        raise RError(f"values must be type '{template.typeof}',\n {culprit} type '{result.typeof}'")
