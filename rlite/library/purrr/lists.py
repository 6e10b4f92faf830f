"""Taking nested lists apart, and putting their elements together."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, LazyDots
from rlite.library.dplyr.binding import columns_bound, rows_bound
from rlite.library.rlang.quosures import list2
from rlite.library.tibble.columns import combine_pieces
from rlite.values import NULL, Atomic, Character, Integer, List, Value, Vector
from rlite.values.attributes import describe, set_attribute
from rlite.values.coercion import as_list, coerce, doubles
from rlite.values.frames import is_frame
from rlite.values.indexing import element


def _plucked(x: Value, path: Atomic) -> Value:
    for step in path.elements():
        if isinstance(step, Character):
            is_there = step.tolist()[0] in x.name_list()
        else:
            place = doubles(step)[0]
            is_there = 1 <= abs(place) <= len(x)
            step = Integer.of(len(x) + 1 + int(place)) if is_there and place < 0 else step
        x = element(x, [step]) if is_there else NULL
    return x


def indices_of(x: Value) -> Atomic:
    return x.names or Integer.of(np.arange(1, len(x) + 1))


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
    if names_to is None or x.names or all(item is NULL for item in x.items):
        return rows_bound(ctx, [("", x)], names_to)
    bound = rows_bound(ctx, [(str(at + 1), item) for at, item in enumerate(x.items)], names_to)
    return List([coerce(bound.at(0), Integer), *bound.items[1:]], bound.attrs)


@builtin("list_cbind")
def list_cbind(ctx: Context, x: List) -> List:
    """A list of data frames, side by side.

    > list_cbind(list(head(cars, 2), head(women, 2)))
    """
    return columns_bound(ctx, [("", List(x.items))])


@builtin("list_c")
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
    return _transposed(_l, indices_of(first))


def _transposed(x: List, indices: Atomic) -> List:
    steps = [indices.at(at) for at in range(len(indices))]
    parts = [List.of([_plucked(item, step) for item in x.items], x.names) for step in steps]
    return List.of(parts, indices if isinstance(indices, Character) else None)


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


@builtin("flatten")
def flatten(_x: List) -> List:
    """A list of the elements of the elements. The outer names serve for those that are single.

    > flatten(list(a = 1, b = list(c = 2, d = 3)))
    """
    pairs = [
        (inner or (outer if len(item) == 1 else ""), part)
        for outer, item in _x.pairs()
        for inner, part in as_list(item).pairs()
    ]
    names = [name for name, _ in pairs]
    return List.of([part for _, part in pairs], names if any(names) else None)


@builtin("flatten_dbl")
@builtin("flatten_int")
@builtin("flatten_lgl")
@builtin("flatten_chr")
def flatten_typed(ctx: Context, _x: List) -> Value:
    """As `flatten`, giving a vector of one type.

    > flatten_dbl(list(1:2, 3))
    """
    return ctx.apply(
        ctx.generic.replace("flatten", "map"),
        flatten(_x),
        ctx.interpreter.library_function("identity"),
    )


@builtin("as_vector")
@builtin("list_simplify")
def as_vector(ctx: Context, _x: Vector) -> Value:
    """A list as one vector. `list_simplify` requires that each element is a single value.

    > as_vector(list(a = 1, b = 2))
    """
    if ctx.generic == "as_vector":
        return ctx.apply("unlist", _x)
    return ctx.apply("map_vec", _x, ctx.interpreter.library_function("identity"))


@builtin("list_transpose")
def list_transpose(x: List, *, simplify: bool = True) -> List:
    """As `transpose`, giving vectors where the parts are single values.

    > list_transpose(list(list(a = 1, b = "u"), list(a = 3, b = "v")))
    """
    names = list(dict.fromkeys(name for item in x.items for name in item.name_list() if name))
    parts = _transposed(x, Character.of(names)) if names else transpose(x)
    return List(
        [simplified(part) if simplify and isinstance(part, List) else part for part in parts.items],
        parts.attrs,
    )


def simplified(x: List) -> Value:
    """One vector if the elements are single values of one kind, and otherwise the list."""
    if not len(x) or not all(isinstance(item, Atomic) and len(item) == 1 for item in x.items):
        return x
    try:
        return set_attribute(combine_pieces(x.items), "names", x.names or NULL)
    except RError:
        return x


@builtin("flatten_df")
@builtin("flatten_dfr")
def flatten_rows(ctx: Context, _x: List, _id: str | None = None) -> List:
    """As `flatten`, and then `bind_rows`.

    > flatten_dfr(list(list(head(cars, 1), tail(cars, 1))))
    """
    return rows_bound(ctx, [("", flatten(_x))], _id)


@builtin("list_modify")
@builtin("list_assign")
def list_modify(ctx: Context, _x: List, dots: LazyDots) -> List:
    """A list with some named elements replaced or added. `list_modify` goes into nested lists.

    > str(list_modify(list(a = 1, b = list(c = 2)), b = list(d = 3)))
    """
    return _modified(_x, list2(ctx, dots), recursive=ctx.generic == "list_modify")


def _modified(x: List, changes: List, recursive: bool) -> List:
    if not all(changes.name_list()):
        raise RError("rlite modifies a list only by names")
    names, items = list(x.name_list()), list(x.items)
    for name, new in changes.pairs():
        if name not in names:
            names, items = [*names, name], [*items, NULL]
        old = items[names.index(name)]
        if recursive and isinstance(old, List) and isinstance(new, List) and not is_frame(old):
            new = _modified(old, new, recursive)
        items[names.index(name)] = new
    return List.of(items, names)


@builtin("has_element")
def has_element(ctx: Context, _x: Vector, _y: Value) -> bool:
    """Whether a list holds an element that is identical to a value.

    > has_element(list(1:2, "a"), "a")
    """
    answers = (ctx.apply("identical", item, _y) for item in as_list(_x).items)
    return any(doubles(answer)[0] for answer in answers)


@builtin("array_branch")
def array_branch(ctx: Context, array: Value, margin: int) -> Value:
    """A list of the rows of a matrix, or with `margin = 2` of its columns.

    > array_branch(diag(2), 1)
    """
    return ctx.apply("apply", array, margin, "identity", simplify=False)
