"""Calling a function on each element of a vector, or on each row or column of an array."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, LazyDots
from rlite.library.base.matrices import axes_of
from rlite.values import (
    NULL,
    Atomic,
    Call,
    Character,
    Function,
    List,
    Promise,
    Symbol,
    Value,
    Vector,
    check_length,
)
from rlite.values.attributes import describe
from rlite.values.binding import permuted
from rlite.values.coercion import as_character, as_list
from rlite.values.combining import concatenate, unlist
from rlite.values.conversion import shaped
from rlite.values.environments import Operand
from rlite.values.equality import identical
from rlite.values.frames import is_frame
from rlite.values.simplifying import simplify

# What `substitute` shows of an argument, inside the function that is applied.
_ELEMENT = Call("[[", (Symbol("X"), Symbol("i")))


def elements_of(ctx: Context, x: Value) -> tuple[Sequence[Operand], Character | None]:
    """What a function is applied to, and the names. Plain numbers stay bare, for speed."""
    if isinstance(x, Atomic) and "class" not in x.attrs:
        is_plain = not isinstance(x, Character) and not x.has_na()
        return x.tolist() if is_plain else x.elements(), x.names
    items = x if isinstance(x, List) else as_list(ctx.apply("as.list", x))
    return items.items, items.names


def call_each(
    ctx: Context, function: Function, elements: Iterable[Operand], dots: LazyDots
) -> list[Value]:
    invoke, env, rest, names = ctx.invoke, ctx.env, dots.promises, ("", *dots.names)
    return [
        invoke(function, [Promise(_ELEMENT, env, None, element), *rest], names)
        for element in elements
    ]


@builtin("lapply")
def lapply(ctx: Context, X: Value, FUN: Function, dots: LazyDots) -> List:
    """A list of the results of a function on each element. Further arguments go to the function.

    > lapply(cars, range)
    """
    elements, names = elements_of(ctx, X)
    return List(call_each(ctx, FUN, elements, dots)).with_names(names)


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
    results = lapply(ctx, X, FUN, dots)
    if USE_NAMES and isinstance(X, Character) and results.names is None:
        results = results.with_names(X.bare())
    return simplified(results, simplify)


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
    elements, names = elements_of(ctx, X)
    results = call_each(ctx, FUN, elements, dots)
    for number, result in enumerate(results, start=1):
        if result.typeof != FUN_VALUE.typeof or len(result) != len(FUN_VALUE):
            _check_against_template(result, FUN_VALUE, number)
    cells = concatenate([FUN_VALUE.take(np.arange(0)), *results])
    names = (names or (X.bare() if isinstance(X, Character) else None)) if USE_NAMES else None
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
    return simplified(results, SIMPLIFY)


@builtin("Map")
def map_(
    ctx: Context, f: Function, dots: Dots, MoreArgs: List | None = None, USE_NAMES: bool = True
) -> Value:
    """As `mapply`, but the result is always a list.

    > Map(function(x, y) x + y, 1:2, c(10, 20))
    """
    return map_together(ctx, f, dots.values, dots.names, MoreArgs, USE_NAMES)


@builtin("replicate")
def replicate(ctx: Context, n: float, expr: Promise, simplify: Value | None = None) -> Value:
    """The results of running some code `n` times, simplified as by `sapply`.

    > replicate(3, mean(rnorm(10)))
    """
    code, env = expr.expression, ctx.env
    results = List([ctx.evaluate(code, env.child()) for _ in range(check_length(n))])
    return simplified(results, simplify or Character.of("array"))


@builtin("simplify2array")
def simplify2array(x: List, higher: bool = True) -> Value:
    """A list of results of one length as a vector, a matrix or, with `higher`, an array.

    > simplify2array(list(1:2, 3:4))
    """
    return simplify(x, higher)


@builtin("apply")
def apply(
    ctx: Context, X: Value, MARGIN: Value, FUN: Function, dots: LazyDots, simplify: bool = True
) -> Value:
    """A function of each row (`MARGIN = 1`), column (2) or other slice of an array.

    Results that are vectors become the columns of the answer.

    > apply(cars, 2, sd)
    """
    array = ctx.apply("as.matrix", X) if is_frame(X) else X
    if not isinstance(array, Vector) or not (dim := array.dim):
        raise RError("dim(X) must have a positive length", f"X is {describe(X)}; try sapply.")
    margins = axes_of(array, MARGIN, len(dim))
    return _assembled(call_each(ctx, FUN, _slices(array, margins), dots), array, margins, simplify)


def _assembled(results: list[Value], array: Vector, margins: list[int], flatten: bool) -> Value:
    """The results of `apply`, laid out along the margins that they came from."""
    dim = array.dim or ()
    extents = [dim[axis] for axis in margins]
    labels = [array.dimnames[axis] for axis in margins]
    titles = _titles(array, margins)
    if not results:
        nothing = array.take(np.arange(0))
        return shaped(nothing, extents) if len(margins) > 1 else nothing
    first = results[0]
    cells: Value = List(results)
    if flatten and not isinstance(first, List) and all(len(x) == len(first) for x in results):
        cells = unlist(List(results), recursive=False, use_names=False)
    if not isinstance(cells, Vector) or not len(cells):
        return cells
    if len(cells) == len(results):
        if len(margins) == 1:
            return cells.with_names(labels[0])
        return shaped(cells, extents, labels, titles)
    inner = first.names
    if inner and not all(identical(inner, result.names or NULL) for result in results):
        inner = None
    cells = as_character(cells) if cells.inherits("factor") else cells
    within = [axis for axis in range(len(dim)) if axis not in margins]
    is_like_input = inner is not None and [dim[axis] for axis in within] == [len(first)]
    inner_title = (_titles(array, within) if is_like_input else None) or [""]
    titles = titles and [*inner_title, *titles]
    return shaped(cells, (len(first), *extents), (inner, *labels), titles)


def map_together(
    ctx: Context,
    function: Function,
    vectors: Sequence[Value],
    tags: Sequence[str],
    fixed: List | None,
    use_names: bool,
) -> List:
    """The results of a function on corresponding elements of some vectors, which are recycled."""
    columns = [elements_of(ctx, vector)[0] for vector in vectors]
    lengths = [len(column) for column in columns]
    count = max(lengths, default=0) if all(lengths) else 0
    if count and any(count % length for length in lengths):
        warn("longer argument not a multiple of length of shorter")
    rest, names = (fixed.items, (*tags, *fixed.name_list())) if fixed else ([], tuple(tags))
    results = List(
        [
            ctx.invoke(function, [*(column[at % len(column)] for column in columns), *rest], names)
            for at in range(count)
        ]
    )
    if not use_names or not vectors:
        return results
    labels = vectors[0].names or (vectors[0] if isinstance(vectors[0], Character) else None)
    return results.with_names(labels and labels.take(np.arange(count)))


def simplified(results: List, how: Value | None) -> Value:
    """The results as the argument `simplify` asks: TRUE, FALSE or "array"."""
    choice = ["TRUE"] if how is None else as_character(how).tolist()
    return results if choice in (["FALSE"], ["0"]) else simplify(results, choice == ["array"])


def _check_against_template(result: Value, template: Vector, number: int) -> None:
    culprit = f"but FUN(X[[{number}]]) result is"
    if len(result) != len(template):
        raise RError(f"values must be length {len(template)},\n {culprit} length {len(result)}")
    if not isinstance(result, Atomic) or not result.rank < template.rank < Character.rank:
        raise RError(f"values must be type '{template.typeof}',\n {culprit} type '{result.typeof}'")


def _slices(array: Vector, margins: Sequence[int]) -> Iterator[Vector]:
    """The parts of an array at each combination of the margins, the first moving fastest."""
    dim, labels = array.dim or (), array.dimnames
    within = [axis for axis in range(len(dim)) if axis not in margins]
    cells = permuted(array, dim, [*within, *margins])
    extents = [dim[axis] for axis in within]
    if len(within) > 1:
        kept = [labels[axis] for axis in within]
        attrs = shaped(cells, extents, kept, _titles(array, within)).attrs
    else:
        attrs = cells.with_names(labels[within[0]] if within else None).attrs
    size = math.prod(extents)
    for at in range(math.prod(dim[axis] for axis in margins)):
        span = slice(at * size, (at + 1) * size)
        if isinstance(cells, Atomic):
            yield cells.kind(cells.data[span], attrs)
        else:
            yield List(list(cells.elements()[span]), attrs)


def _titles(array: Vector, axes: Sequence[int]) -> list[str] | None:
    names = array.attrs.get("dimnames", NULL).names
    return None if names is None else [names.strings()[axis] for axis in axes]
