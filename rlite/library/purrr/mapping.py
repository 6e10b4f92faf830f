"""Calling a function on each element of a list, and collecting the results."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Sequence
from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots
from rlite.library.base.apply.iteration import Results, call_across, elements_of
from rlite.library.dplyr.binding import columns_bound, rows_bound
from rlite.library.purrr.lists import indices_of, pluck, simplified
from rlite.library.rlang.functions import as_function
from rlite.library.tibble.columns import combine_pieces, common_size
from rlite.values import (
    NULL,
    Atomic,
    Call,
    Character,
    Double,
    Integer,
    List,
    Logical,
    Promise,
    Symbol,
    Value,
    Vector,
)
from rlite.values.attributes import describe, set_attribute
from rlite.values.coercion import as_list, coerce, doubles
from rlite.values.combining import concatenate
from rlite.values.lazy import Elements

Direction = Literal["forward", "backward"]
_DEEPEST = 50
_TYPES: dict[str, type[Atomic]] = {"lgl": Logical, "int": Integer, "dbl": Double, "chr": Character}


def results_of(
    ctx: Context, lists: Sequence[tuple[str, Value]], f: Value, dots: Dots, from_list: bool = False
) -> List:
    """What a function gives for the elements in each position of some lists."""
    if ".progress" in dots.names:
        # A progress bar is for the console, and never part of the output.
        passed = [pair for pair in dots.items() if pair[0] != ".progress"]
        dots = Dots([value for _, value in passed], [name for name, _ in passed])
    columns = [as_list(x).bare() for _, x in lists]
    size = common_size(columns) if columns else 0
    if odd := [len(items) for items in columns if len(items) not in (1, size)]:
        raise RError(f"Can't recycle a list of size {odd[0]} to size {size}.")
    if isinstance(f, Atomic | List):
        options = dict(dots.items())
        default = options.pop(".default", NULL)
        if options:
            raise RError("Only `.default` can follow a name or a position to extract.")
        path = Dots(f.items if isinstance(f, List) else list(f.elements()))
        results = List([pluck(item, path, default) for x in columns[:1] for item in x.items])
    else:
        codes = _element_codes(len(lists), from_list)
        given = [
            [Promise(code, ctx.env, None, element) for element in elements_of(ctx, column)[0]]
            for code, column in zip(codes, columns, strict=True)
        ]
        call, names = Call(".f", [*codes, Symbol("...")]), (*(tag for tag, _ in lists), *dots.names)
        answers = call_across(ctx, as_function(ctx, f), call, given, dots.arguments, names)
        results = Results(answers).as_list()
    return results.with_names(lists[0][1].names if lists and len(columns[0]) == size else None)


def _element_codes(count: int, from_list: bool) -> list[Call]:
    """What purrr calls the element of each list, which a fit or a test then shows."""
    wholes: Sequence[Value] = [Symbol(".x"), Symbol(".y")][:count]
    if from_list:
        wholes = [Call("[[", (Symbol(".l"), Integer.of(at + 1))) for at in range(count)]
    return [Call("[[", (whole, Symbol("i"))) for whole in wholes]


def _collected(ctx: Context, results: List, id_name: str | None) -> Value:
    """The results in the form that the ending of the function's name asks for."""
    ending = ctx.generic.partition("_")[2]
    if ending in ("df", "dfr"):
        return rows_bound(ctx, [("", results)], id_name)
    if id_name is not None:
        raise RError(f"{ctx.generic}() does not take `.id`")
    if ending == "dfc":
        return columns_bound(ctx, [("", results)])
    if not ending:
        return results
    kind = _TYPES.get(ending)
    if kind and isinstance(results, Elements) and isinstance(results.vector, kind):
        return results.vector.with_names(results.names)
    for index, result in enumerate(results.items, start=1):
        if len(result) != 1:
            raise RError(f"Result must be length 1, not {len(result)}.", f"In index: {index}.")
        if kind and not _fits(result, kind):
            raise RError(
                f"Can't coerce from {describe(result)} to {kind.typeof}.", f"In index: {index}."
            )
    if kind is None:
        return set_attribute(combine_pieces(results.items), "names", results.names or NULL)
    return coerce(concatenate(results.items), kind).with_names(results.names)


def _fits(x: Value, kind: type[Atomic]) -> bool:
    if not isinstance(x, Atomic):
        return False
    if (x.rank <= kind.rank and kind is not Character) or isinstance(x, kind) or x.has_na():
        return True
    is_number = kind is not Character and not isinstance(x, Character)
    return is_number and np.array_equal(doubles(coerce(x, kind)), doubles(x))


@builtin("map")
@builtin("map_lgl")
@builtin("map_int")
@builtin("map_dbl")
@builtin("map_chr")
@builtin("map_vec")
@builtin("map_df")
@builtin("map_dfr")
@builtin("map_dfc")
def map_(ctx: Context, _x: Vector, _f: Value, dots: Dots, _id: str | None = None) -> Value:
    """What a function or formula gives for each element; a name or position extracts a part.

    `map` gives a list. The others give a vector of one type, or bind data frames by row or column.

    > map_dbl(trees, mean)
    > map(1:2, ~ .x * 10)
    """
    return _collected(ctx, results_of(ctx, [("", _x)], _f, dots), _id)


@builtin("map2")
@builtin("map2_lgl")
@builtin("map2_int")
@builtin("map2_dbl")
@builtin("map2_chr")
@builtin("map2_vec")
@builtin("map2_dfc")
@builtin("map2_df")
@builtin("map2_dfr")
def map2(
    ctx: Context, _x: Vector, _y: Vector, _f: Value, dots: Dots, _id: str | None = None
) -> Value:
    """As `map`, over two lists in step.

    > map2_dbl(1:2, c(10, 20), ~ .x + .y)
    """
    return _collected(ctx, results_of(ctx, [("", _x), ("", _y)], _f, dots), _id)


@builtin("imap")
@builtin("imap_dbl")
@builtin("imap_chr")
@builtin("imap_int")
@builtin("imap_lgl")
@builtin("imap_dfc")
@builtin("imap_vec")
@builtin("imap_dfr")
def imap(ctx: Context, _x: Vector, _f: Value, dots: Dots, _id: str | None = None) -> Value:
    """As `map`, with each element's name, or else its position, as a second argument.

    > imap_chr(c(a = 1, b = 2), ~ paste(.y, .x))
    """
    return map2(ctx, _x, indices_of(_x), _f, dots, _id)


@builtin("pmap")
@builtin("pmap_dbl")
@builtin("pmap_chr")
@builtin("pmap_int")
@builtin("pmap_lgl")
@builtin("pmap_vec")
@builtin("pmap_df")
@builtin("pmap_dfr")
@builtin("pmap_dfc")
def pmap(ctx: Context, _l: List, _f: Value, dots: Dots, _id: str | None = None) -> Value:
    """As `map`, over any number of lists in step, such as the columns of a data frame.

    > pmap_dbl(head(cars, 2), function(speed, dist) dist / speed)
    """
    return _collected(ctx, results_of(ctx, _l.pairs(), _f, dots, from_list=True), _id)


@builtin("walk", visible=False)
def walk(ctx: Context, _x: Vector, _f: Value, dots: Dots) -> Value:
    """Call a function on each element for its effect.

    > walk(1:2, print)
    """
    results_of(ctx, [("", _x)], _f, dots)
    return _x


@builtin("walk2", visible=False)
def walk2(ctx: Context, _x: Vector, _y: Vector, _f: Value, dots: Dots) -> Value:
    """As `walk`, over two lists in step.

    > walk2(1:2, c("a", "b"), ~ cat(.x, .y, "\\n"))
    """
    results_of(ctx, [("", _x), ("", _y)], _f, dots)
    return _x


@builtin("iwalk", visible=False)
def iwalk(ctx: Context, _x: Vector, _f: Value, dots: Dots) -> Value:
    """As `walk`, with each element's name, or else its position, as a second argument.

    > iwalk(c(a = 1), ~ cat(.y, .x, "\\n"))
    """
    return walk2(ctx, _x, indices_of(_x), _f, dots)


@builtin("pwalk", visible=False)
def pwalk(ctx: Context, _l: List, _f: Value, dots: Dots) -> Value:
    """As `walk`, over any number of lists in step.

    > pwalk(head(cars, 2), function(speed, dist) cat(dist / speed, "\\n"))
    """
    results_of(ctx, _l.pairs(), _f, dots, from_list=True)
    return _l


def _start(ctx: Context, init: Value | None) -> list[Value]:
    """NULL is a start like any other."""
    return [init or NULL] if ctx.supplied("_init") else []


@builtin("reduce")
@builtin("accumulate")
def reduce(
    ctx: Context,
    _x: Vector,
    _f: Value,
    dots: Dots,
    _init: Value | None = None,
    _dir: Direction = "forward",
    _simplify: bool = True,
) -> Value:
    """The elements combined one after another by a function of two. `accumulate` gives each step.

    > reduce(1:4, `+`)
    """
    function, step = as_function(ctx, _f), 1 if _dir == "forward" else -1
    items = [*_start(ctx, _init), *as_list(_x).items[::step]]
    steps = itertools.accumulate(
        items,
        lambda a, b: ctx.forward(function, *[a, b][::step], dots=dots),
    )
    if ctx.generic == "reduce":
        if not items:
            raise RError("Must supply `.init` when `.x` is empty.")
        return deque(steps, maxlen=1)[0]
    names = _x.names and [*[".init"] * (len(items) - len(_x)), *_x.name_list()[::step]][::step]
    results = List.of(list(steps)[::step], names)
    return simplified(results) if _simplify else results


@builtin("reduce2")
@builtin("accumulate2")
def reduce2(
    ctx: Context, _x: Vector, _y: Vector, _f: Value, dots: Dots, _init: Value | None = None
) -> Value:
    """As `reduce` and `accumulate`, with an element of `.y` as a third argument at each step.

    > reduce2(c("a", "b", "c"), c("+", "*"), function(a, b, sign) paste(a, sign, b))
    """
    function, items = as_function(ctx, _f), [*_start(ctx, _init), *as_list(_x).items]
    if len(_y) != len(items) - 1:
        raise RError(f"`.y` must have length {len(items) - 1}, not {len(_y)}.")
    steps = items[:1]
    for pair in zip(items[1:], as_list(_y).items, strict=True):
        steps.append(ctx.forward(function, steps[-1], *pair, dots=dots))
    return steps[-1] if ctx.generic == "reduce2" else simplified(List(steps))


@builtin("map_depth")
def map_depth(ctx: Context, _x: Value, _depth: int, _f: Value, dots: Dots) -> Value:
    """As `map`, for the elements that lie some levels down in a nested list.

    > map_depth(list(a = list(1, 4)), 2, sqrt)
    """
    if not 0 <= _depth <= _DEEPEST:
        raise RError(f"`.depth` must be from 0 to {_DEEPEST}.")
    if not _depth:
        return results_of(ctx, [("", List([_x]))], _f, dots).at(0)
    return List.of([map_depth(ctx, x, _depth - 1, _f, dots) for x in as_list(_x).items], _x.names)
