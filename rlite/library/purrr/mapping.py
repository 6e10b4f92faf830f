"""Calling a function on each element of a list, and collecting the results."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Sequence

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.dplyr.binding import columns_bound, rows_bound
from rlite.library.rlang.functions import as_function
from rlite.library.tibble.columns import combine_pieces, common_size, recycled
from rlite.numerics.arrays import Mask
from rlite.values import NULL, Atomic, Character, Double, Integer, List, Logical, Value, Vector
from rlite.values.attributes import describe, set_attribute
from rlite.values.coercion import as_list, coerce, doubles
from rlite.values.combining import concatenate
from rlite.values.frames import height, is_frame
from rlite.values.indexing import element

_TYPES: dict[str, type[Atomic]] = {"lgl": Logical, "int": Integer, "dbl": Double, "chr": Character}


def _results(ctx: Context, lists: Sequence[tuple[str, Value]], f: Value, dots: Dots) -> List:
    """What a function gives for the elements in each position of some lists."""
    columns = [as_list(x).items for _, x in lists]
    size = common_size(List(items) for items in columns) if columns else 0
    if odd := [len(items) for items in columns if len(items) not in (1, size)]:
        raise RError(f"Can't recycle a list of size {odd[0]} to size {size}.")
    rows = zip(*(items if len(items) == size else items * size for items in columns), strict=True)
    if isinstance(f, Atomic | List):
        options = dict(dots.items())
        default = options.pop(".default", NULL)
        if options:
            raise RError("Only `.default` can follow a name or a position to extract.")
        path = Dots(f.items if isinstance(f, List) else list(f.elements()))
        results = [pluck(row[0], path, default) for row in rows]
    else:
        function, names = as_function(ctx, f), [*(name for name, _ in lists), *dots.names]
        results = [ctx.invoke(function, [*row, *dots.values], names) for row in rows]
    return List.of(results, lists[0][1].names if lists and len(columns[0]) == size else None)


def _plucked(x: Value, path: Atomic) -> Value:
    for step in path.elements():
        is_there = (
            step.tolist()[0] in x.name_list()
            if isinstance(step, Character)
            else doubles(step) <= len(x)
        )
        x = element(x, [step]) if is_there else NULL
    return x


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
    return _collected(ctx, _results(ctx, [("", _x)], _f, dots), _id)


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
    return _collected(ctx, _results(ctx, [("", _x), ("", _y)], _f, dots), _id)


@builtin("imap")
@builtin("imap_dbl")
@builtin("imap_chr")
@builtin("imap_int")
@builtin("imap_lgl")
@builtin("imap_dfc")
@builtin("imap_dfr")
def imap(ctx: Context, _x: Vector, _f: Value, dots: Dots, _id: str | None = None) -> Value:
    """As `map`, with each element's name, or else its position, as a second argument.

    > imap_chr(c(a = 1, b = 2), ~ paste(.y, .x))
    """
    return map2(ctx, _x, _indices(_x), _f, dots, _id)


def _indices(x: Value) -> Atomic:
    return x.names or Integer.of(np.arange(1, len(x) + 1))


@builtin("pmap")
@builtin("pmap_dbl")
@builtin("pmap_chr")
@builtin("pmap_int")
@builtin("pmap_lgl")
@builtin("pmap_vec")
@builtin("pmap_df")
@builtin("pmap_dfr")
def pmap(ctx: Context, _l: List, _f: Value, dots: Dots, _id: str | None = None) -> Value:
    """As `map`, over any number of lists in step, such as the columns of a data frame.

    > pmap_dbl(head(cars, 2), function(speed, dist) dist / speed)
    """
    return _collected(ctx, _results(ctx, _l.pairs(), _f, dots), _id)


@builtin("walk", visible=False)
def walk(ctx: Context, _x: Vector, _f: Value, dots: Dots) -> Value:
    """Call a function on each element for its effect.

    > walk(1:2, print)
    """
    _results(ctx, [("", _x)], _f, dots)
    return _x


@builtin("walk2", visible=False)
def walk2(ctx: Context, _x: Vector, _y: Vector, _f: Value, dots: Dots) -> Value:
    """As `walk`, over two lists in step.

    > walk2(1:2, c("a", "b"), ~ cat(.x, .y, "\\n"))
    """
    _results(ctx, [("", _x), ("", _y)], _f, dots)
    return _x


@builtin("iwalk", visible=False)
def iwalk(ctx: Context, _x: Vector, _f: Value, dots: Dots) -> Value:
    """As `walk`, with each element's name, or else its position, as a second argument.

    > iwalk(c(a = 1), ~ cat(.y, .x, "\\n"))
    """
    return walk2(ctx, _x, _indices(_x), _f, dots)


@builtin("pwalk", visible=False)
def pwalk(ctx: Context, _l: List, _f: Value, dots: Dots) -> Value:
    """As `walk`, over any number of lists in step.

    > pwalk(head(cars, 2), function(speed, dist) cat(dist / speed, "\\n"))
    """
    _results(ctx, _l.pairs(), _f, dots)
    return _l


def _passing(ctx: Context, x: Vector, test: Value, dots: Dots = NO_DOTS) -> Mask:
    answers = _results(ctx, [("", x)], test, dots).items
    if not all(isinstance(x, Logical) and len(x) == 1 and not x.has_na() for x in answers):
        raise RError("`.p()` must return a single `TRUE` or `FALSE`.")
    return coerce(concatenate(answers), Logical).is_true()


@builtin("keep")
@builtin("discard")
def keep(ctx: Context, _x: Vector, _p: Value, dots: Dots) -> Value:
    """The elements that pass a test, or for `discard` those that fail it.

    > names(keep(iris, is.factor))
    """
    return ctx.apply("[", _x, _passing(ctx, _x, _p, dots) == (ctx.generic == "keep"))


@builtin("every")
@builtin("some")
@builtin("none")
def every(ctx: Context, _x: Vector, _p: Value, dots: Dots) -> bool:
    """Whether all, any or none of the elements pass a test.

    > every(trees, is.numeric)
    """
    passed = _passing(ctx, _x, _p, dots)
    return bool(passed.all() if ctx.generic == "every" else passed.any() == (ctx.generic == "some"))


@builtin("map_if")
@builtin("modify_if")
def map_if(ctx: Context, _x: List, _p: Value, _f: Value, dots: Dots) -> List:
    """A list with a function applied to the elements that pass a test.

    `modify_if` keeps the class, so that a data frame stays one.

    > head(modify_if(iris, is.factor, as.character), 2)
    """
    items, chosen = list(_x.items), np.flatnonzero(_passing(ctx, _x, _p)).tolist()
    changed = _results(ctx, [("", List([items[at] for at in chosen]))], _f, dots)
    for at, item in zip(chosen, changed.items, strict=True):
        is_column = ctx.generic == "modify_if" and is_frame(_x)
        items[at] = recycled(item, height(_x), _x.name_list()[at]) if is_column else item
    return List(items, _x.attrs) if ctx.generic == "modify_if" else List.of(items, _x.names)


@builtin("compact")
def compact(ctx: Context, _x: Vector) -> Value:
    """A list without its empty elements.

    > compact(list(a = 1, b = NULL))
    """
    return ctx.apply("[", _x, np.array([len(x) > 0 for x in as_list(_x).items], dtype=bool))


@builtin("reduce")
@builtin("accumulate")
def reduce(ctx: Context, _x: Vector, _f: Value, dots: Dots, _init: Value | None = None) -> Value:
    """The elements combined one after another by a function of two. `accumulate` gives each step.

    > reduce(1:4, `+`)
    """
    items, function = [*([_init] if _init else []), *as_list(_x).items], as_function(ctx, _f)
    steps = itertools.accumulate(
        items, lambda a, b: ctx.invoke(function, [a, b, *dots.values], ["", "", *dots.names])
    )
    if ctx.generic == "reduce":
        if not items:
            raise RError("Must supply `.init` when `.x` is empty.")
        return deque(steps, maxlen=1)[0]
    results = List(list(steps))
    is_simple = all(isinstance(x, Atomic) and len(x) == 1 for x in results.items)
    whole = combine_pieces(results.items) if is_simple and items else results
    names = _x.names and Character.of([*([".init"] if _init else []), *_x.name_list()])
    return set_attribute(whole, "names", names or NULL)


@builtin("pluck")
def pluck(_x: Value, dots: Dots, _default: Value = NULL) -> Value:
    """A part of a nested list, by names or positions, or a default if it is not there.

    > pluck(list(fit = list(r2 = 0.7)), "fit", "r2")
    """
    for step in dots.values:
        if not isinstance(step, Atomic) or len(step) != 1:
            raise RError(f"An index must be one name or position, not {describe(step)}.")
        _x = _plucked(_x, step)
    return _default if _x is NULL else _x


@builtin("list_rbind", snake_case=("names_to",))
def list_rbind(ctx: Context, x: List, *, names_to: str | None = None) -> List:
    """A list of data frames, one below another.

    > list_rbind(list(a = head(cars, 1), b = tail(cars, 1)), names_to = "end")
    """
    bound = rows_bound(ctx, [("", x)], names_to)
    if names_to is None or x.names or not len(bound):
        return bound
    return List([coerce(bound.at(0), Integer), *bound.items[1:]], bound.attrs)


@builtin("list_cbind")
def list_cbind(ctx: Context, x: List) -> List:
    """A list of data frames, side by side.

    > list_cbind(list(head(cars, 2), head(women, 2)))
    """
    return columns_bound(ctx, [("", List(x.items))])


@builtin("list_c")
@builtin("flatten_dbl")
@builtin("flatten_chr")
def list_c(x: List) -> Value:
    """The elements of a list, end to end.

    > list_c(list(1:2, 3))
    """
    return combine_pieces(x.items)


@builtin("transpose")
def transpose(_l: List) -> List:
    """A list of lists turned inside out, with the parts of its first element.

    > transpose(list(list(a = 1, b = 2), list(a = 3, b = 4)))$a
    """
    first = _l.at(0) if len(_l) else NULL
    indices = _indices(first)
    steps = [indices.at(at) for at in range(len(indices))]
    parts = [List.of([_plucked(x, step) for x in _l.items], _l.names) for step in steps]
    return List.of(parts, first.names)


@builtin("list_flatten")
def list_flatten(x: List) -> List:
    """A list in which each element that is a list gives way to its own elements.

    > names(list_flatten(list(a = list(b = 1, c = 2), d = 3)))
    """
    pairs: list[tuple[str, Value]] = []
    for outer, item in x.pairs():
        if not isinstance(item, List) or item.classes:
            pairs.append((outer, item))
            continue
        for at, (inner, part) in enumerate(item.pairs(), start=1):
            suffix = inner if item.names else str(at)
            is_qualified = outer and (item.names or len(item) > 1)
            pairs.append((f"{outer}_{suffix}" if is_qualified else outer or inner, part))
    names = [name for name, _ in pairs]
    return List.of([item for _, item in pairs], names if any(names) else None)
