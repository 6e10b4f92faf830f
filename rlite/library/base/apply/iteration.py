"""Calling an R function many times over, with as little as possible spent between calls.

Plain numbers go in and come out as bare Python scalars, and become a vector only at the end.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from rlite.errors import warn
from rlite.interpreter.calls import Names, invoke
from rlite.interpreter.parameters import Context, LazyDots
from rlite.values import (
    Atomic,
    Call,
    Character,
    Double,
    Function,
    Integer,
    List,
    Logical,
    Promise,
    Symbol,
    Value,
)
from rlite.values.coercion import as_list
from rlite.values.environments import Argument, Operand, box
from rlite.values.lazy import Elements
from rlite.values.simplifying import simplify
from rlite.values.vectors import common_length

# What `substitute` and `sys.call` show inside the function that is applied.
ELEMENT = Call("[[", (Symbol("X"), Symbol("i")))
_CALL = Call("FUN", (ELEMENT, Symbol("...")))
_VECTOR_TYPES: dict[type, type[Atomic]] = {float: Double, int: Integer, bool: Logical}


class Results(NamedTuple):
    items: list[Operand]
    names: Character | None = None

    def as_list(self) -> List:
        numbers = self.as_numbers()
        items = Elements(numbers.bare()) if numbers else List(list(map(box, self.items)))
        return items.with_names(self.names)

    def as_numbers(self) -> Atomic | None:
        """The results as a vector, if all are bare scalars of one type."""
        types = set(map(type, self.items))
        if len(types) != 1 or (kind := _VECTOR_TYPES.get(types.pop())) is None:
            return None
        return kind(np.array(self.items, dtype=kind.dtype)).with_names(self.names)

    def simplified(self, higher: bool = False) -> Value:
        return self.as_numbers() or simplify(self.as_list(), higher)


def elements_of(ctx: Context, x: Value) -> tuple[Sequence[Operand], Character | None]:
    """What a function is applied to, and the names."""
    if isinstance(x, Elements) and "class" not in x.attrs:
        return elements_of(ctx, x.vector)[0], x.names
    if isinstance(x, Atomic) and "class" not in x.attrs:
        is_plain = not isinstance(x, Character) and not x.has_na()
        return x.tolist() if is_plain else x.elements(), x.names
    if not isinstance(x, List) or ("class" in x.attrs and ctx.find_method("as.list", x)):
        x = ctx.apply("as.list", x)
    items = as_list(x)
    return items.items, items.names


def call_each(
    ctx: Context,
    function: Function,
    elements: Iterable[Operand],
    dots: LazyDots,
    code: Call = ELEMENT,
) -> list[Operand]:
    """A function of each element, which it knows by `code`, as in the `data:` line of a test."""
    machine, env, rest, names = ctx.interpreter, ctx.env, dots.promises, ("", *dots.names)
    return [
        invoke(machine, function, _CALL, env, [Promise(code, env, None, x), *rest], names)
        for x in elements
    ]


def map_over(ctx: Context, function: Function, x: Value, dots: LazyDots, use_text: bool) -> Results:
    """A function of each element. With `use_text`, text that has no names serves as its own."""
    elements, names = elements_of(ctx, x)
    if names is None and use_text and isinstance(x, Character):
        names = x.bare()
    return Results(call_each(ctx, function, elements, dots), names)


def _coded_elements(ctx: Context, x: Value, number: int) -> Sequence[Argument]:
    """A list's elements go by R's code for them, so that a test does not quote a whole column."""
    elements, _ = elements_of(ctx, x)
    if not isinstance(x, List) or isinstance(x, Elements):
        return elements
    whole = Call("[[", (Symbol("dots"), Integer.of(number)))
    return [
        Promise(Call("[[", (whole, Integer.of(at))), ctx.env, None, element)
        for at, element in enumerate(elements, start=1)
    ]


def call_across(
    ctx: Context,
    function: Function,
    call: Call,
    columns: Sequence[Sequence[Argument]],
    rest: Sequence[Argument],
    names: Names,
) -> list[Operand]:
    """A function of each row of some recycled columns, and of the same `rest` each time."""
    machine, env = ctx.interpreter, ctx.env
    rows = islice(zip(*map(cycle, columns), strict=False), common_length(*columns))
    return [invoke(machine, function, call, env, [*row, *rest], names) for row in rows]


def map_together(
    ctx: Context,
    function: Function,
    vectors: Sequence[Value],
    tags: Sequence[str],
    fixed: List | None,
    use_names: bool,
) -> Results:
    """A function of the corresponding elements of some vectors, which are recycled."""
    columns = [_coded_elements(ctx, x, number) for number, x in enumerate(vectors, start=1)]
    count = common_length(*columns)
    if count and any(count % len(column) for column in columns):
        warn("longer argument not a multiple of length of shorter")
    rest, names = (fixed.items, (*tags, *fixed.name_list())) if fixed else ([], tuple(tags))
    items = call_across(ctx, function, _CALL, columns, rest, names)
    if not use_names or not vectors:
        return Results(items)
    labels = vectors[0].names or (vectors[0] if isinstance(vectors[0], Character) else None)
    return Results(items, labels and labels.take(np.arange(count)))


def fold(
    ctx: Context, function: Function, elements: Sequence[Operand], right: bool
) -> Iterator[Operand]:
    """The first element, then the function of each result and the next element."""
    machine, env, result = ctx.interpreter, ctx.env, elements[0]
    yield result
    for element in elements[1:]:
        pair = (element, result) if right else (result, element)
        yield (result := invoke(machine, function, _CALL, env, pair, ("", "")))
