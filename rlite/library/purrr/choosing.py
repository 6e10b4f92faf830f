"""Testing the elements of a list, and keeping or changing some of them."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.purrr.lists import indices_of
from rlite.library.purrr.mapping import Direction, results_of
from rlite.library.tibble.columns import cast_like, combine_pieces, recycled, take
from rlite.numerics.arrays import Mask
from rlite.values import NULL, Atomic, Character, List, Logical, Value, Vector
from rlite.values.coercion import as_list, coerce, doubles
from rlite.values.combining import concatenate
from rlite.values.frames import height, is_frame


def _passing(ctx: Context, x: Vector, test: Value, dots: Dots = NO_DOTS) -> Mask:
    if isinstance(test, Logical) and len(test) == len(x) and not test.has_na():
        return test.is_true()
    answers = results_of(ctx, [("", x)], test, dots).items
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
def every(ctx: Context, _x: Vector, _p: Value, dots: Dots) -> Value | bool:
    """Whether all, any or none of the elements pass a test.

    > every(trees, is.numeric)
    """
    is_unknown = False
    for item in as_list(_x).items:
        answer = results_of(ctx, [("", List([item]))], _p, dots).at(0)
        if not isinstance(answer, Logical) or len(answer) != 1:
            raise RError("`.p()` must return a single `TRUE`, `FALSE` or `NA`.")
        if answer.tolist() == [ctx.generic != "every"]:
            return ctx.generic == "some"
        is_unknown |= answer.has_na()
    return Logical.missing(1) if is_unknown else ctx.generic != "some"


@builtin("detect")
@builtin("detect_index")
def detect(
    ctx: Context,
    _x: Vector,
    _f: Value,
    dots: Dots,
    _dir: Direction = "forward",
    _default: Value = NULL,
) -> Value | int:
    """The first element that passes a test, or its position, which is 0 if there is none.

    > detect(c(3, 8, 12), ~ .x > 5)
    """
    items = list(enumerate(as_list(_x).items, start=1))[:: 1 if _dir == "forward" else -1]
    passing = ((at, x) for at, x in items if _passing(ctx, List([x]), _f, dots).all())
    position, found = next(passing, (0, _default))
    return found if ctx.generic == "detect" else position


def _changed(
    ctx: Context, x: Vector, chosen: Mask, f: Value, dots: Dots, other: Value | None = None
) -> Value:
    """`map_` functions give a list, and `modify` functions the kind of value that they took."""
    items = list(as_list(x).items)
    for places, function in ((np.flatnonzero(chosen), f), (np.flatnonzero(~chosen), other)):
        if function is not None:
            results = results_of(ctx, [("", List([items[at] for at in places]))], function, dots)
            for at, item in zip(places.tolist(), results.items, strict=True):
                items[at] = item
    return List.of(items, x.names) if ctx.generic.startswith("map") else _like(x, items)


def _like(x: Vector, items: list[Value]) -> Value:
    if is_frame(x):
        items = [recycled(item, height(x), n) for item, n in zip(items, x.name_list(), strict=True)]
    if isinstance(x, List):
        return List(items, x.attrs)
    cells = [cast_like(recycled(item, 1, ".f()"), x) for item in items]
    return combine_pieces([take(x, np.arange(0)), *cells]).with_attr("names", x.names)


@builtin("modify")
def modify(ctx: Context, _x: Vector, _f: Value, dots: Dots) -> Value:
    """As `map`, but a data frame or a vector stays one.

    > head(modify(cars, sqrt), 2)
    """
    return _changed(ctx, _x, np.ones(len(_x), dtype=bool), _f, dots)


@builtin("modify2")
def modify2(ctx: Context, _x: Vector, _y: Vector, _f: Value, dots: Dots) -> Value:
    """As `modify`, over two lists in step.

    > modify2(head(cars, 2), c(1.609, 0.3048), `*`)
    """
    results = results_of(ctx, [("", _x), ("", _y)], _f, dots)
    if len(results) != len(_x):
        raise RError(f"`.y` must have size {len(_x)} or 1.")
    return _like(_x, results.items)


@builtin("imodify")
def imodify(ctx: Context, _x: Vector, _f: Value, dots: Dots) -> Value:
    """As `modify`, with each element's name, or else its position, as a second argument.

    > imodify(c(5, 5), ~ .x * .y)
    """
    return modify2(ctx, _x, indices_of(_x), _f, dots)


@builtin("head_while")
@builtin("tail_while")
def head_while(ctx: Context, _x: Vector, _p: Value, dots: Dots) -> Value:
    """The elements at the start, or at the end, that all pass a test.

    > head_while(c(1, 2, 9, 1), ~ .x < 5)
    """
    step = 1 if ctx.generic == "head_while" else -1
    passed = np.zeros(len(_x), dtype=bool)
    for at, item in list(enumerate(as_list(_x).items))[::step]:
        if not _passing(ctx, List([item]), _p, dots).all():
            break
        passed[at] = True
    return ctx.apply("[", _x, passed)


@builtin("map_if")
@builtin("modify_if")
def map_if(
    ctx: Context, _x: Vector, _p: Value, _f: Value, dots: Dots, _else: Value | None = None
) -> Value:
    """As `map` or `modify`, for the elements that pass a test. `.else` is for the others.

    > head(modify_if(iris, is.factor, as.character), 2)
    """
    return _changed(ctx, _x, _passing(ctx, _x, _p), _f, dots, _else)


def _named(x: Vector, at: Atomic) -> Mask:
    if isinstance(at, Character):
        return np.isin(x.name_list(), at.strings())
    places = doubles(at)
    return np.isin(np.arange(1, len(x) + 1), np.abs(places), invert=bool(np.any(places < 0)))


@builtin("map_at")
@builtin("modify_at")
def map_at(ctx: Context, _x: Vector, _at: Atomic, _f: Value, dots: Dots) -> Value:
    """As `map` or `modify`, for the elements with some names or positions.

    > head(modify_at(cars, "dist", log), 2)
    """
    return _changed(ctx, _x, _named(_x, _at), _f, dots)


@builtin("keep_at")
@builtin("discard_at")
def keep_at(ctx: Context, x: Vector, at: Atomic) -> Value:
    """The elements with some names or positions, or for `discard_at` the others.

    > keep_at(list(a = 1, b = 2), "b")
    """
    return ctx.apply("[", x, _named(x, at) == (ctx.generic == "keep_at"))


@builtin("compact")
def compact(ctx: Context, _x: Vector) -> Value:
    """A list without its empty elements.

    > compact(list(a = 1, b = NULL))
    """
    return ctx.apply("[", _x, np.array([len(x) > 0 for x in as_list(_x).items], dtype=bool))
