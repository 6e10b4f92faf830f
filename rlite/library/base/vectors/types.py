"""Testing for the basic types, converting between them, and missing values."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlite.errors import RError, caution
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.numerics.arrays import Mask
from rlite.syntax.deparse import SIMPLE, deparse
from rlite.values import (
    NULL,
    Atomic,
    Call,
    Character,
    Closure,
    Double,
    Environment,
    Expression,
    Function,
    Integer,
    List,
    Logical,
    Symbol,
    Value,
    Vector,
)
from rlite.values.attributes import is_numeric, mode_of, only_shape
from rlite.values.coercion import (
    VECTOR_TYPES,
    as_character,
    as_double,
    as_integer,
    as_list,
    as_logical,
    coerce,
    text_to_number,
)
from rlite.values.factors import is_factor, levels_of
from rlite.values.vectors import is_na_real

_TESTS: dict[str, Callable[[Value], bool]] = {
    "is.null": lambda x: x is NULL,
    "is.logical": lambda x: isinstance(x, Logical),
    "is.integer": lambda x: isinstance(x, Integer) and not is_factor(x),
    "is.double": lambda x: isinstance(x, Double),
    "is.numeric": is_numeric,
    "is.character": lambda x: isinstance(x, Character),
    "is.complex": lambda _: False,
    "is.atomic": lambda x: isinstance(x, Atomic),
    "is.list": lambda x: isinstance(x, List) and not isinstance(x, Expression),
    "is.recursive": lambda x: not isinstance(x, Atomic | Symbol) and x is not NULL,
    "is.function": lambda x: isinstance(x, Function),
    "is.environment": lambda x: isinstance(x, Environment),
    "is.symbol": lambda x: isinstance(x, Symbol),
    "is.name": lambda x: isinstance(x, Symbol),
    "is.call": lambda x: isinstance(x, Call),
    "is.expression": lambda x: isinstance(x, Expression),
    "is.language": lambda x: isinstance(x, Call | Symbol | Expression),
    "is.matrix": lambda x: len(x.dim or ()) == 2,
    "is.array": lambda x: "dim" in x.attrs,
    "is.object": lambda x: "class" in x.attrs,
}


@builtin("is.null")
@builtin("is.logical")
@builtin("is.integer")
@builtin("is.double")
@builtin("is.numeric")
@builtin("is.character")
@builtin("is.complex")
@builtin("is.atomic")
@builtin("is.list")
@builtin("is.recursive")
@builtin("is.function")
@builtin("is.environment")
@builtin("is.symbol")
@builtin("is.name")
@builtin("is.call")
@builtin("is.expression")
@builtin("is.language")
@builtin("is.matrix")
@builtin("is.array")
@builtin("is.object")
def is_of_type(ctx: Context, x: Value) -> bool:
    """Whether a value is of this type. Factors and dates do not count as numeric.

    > is.numeric(1L); is.null(c())
    """
    return _TESTS[ctx.generic](x)


@builtin("is.vector")
def is_vector(x: Value, mode: str = "any") -> bool:
    """Whether a value is a vector or list with no attributes but names.

    > is.vector(1:3); is.vector(factor(1))
    """
    is_plain = isinstance(x, Vector) and all(name == "names" for name in x.attrs)
    return is_plain and mode in ("any", x.typeof, mode_of(x))


@builtin("as.logical", generic=True)
def as_logical_(x: Value = NULL) -> Logical:
    """Convert to `TRUE`, `FALSE` and `NA`.

    > as.logical(c(0, 2)); as.logical("T")
    """
    return as_logical(x)


@builtin("as.integer", generic=True)
def as_integer_(x: Value = NULL) -> Integer:
    """Convert to whole numbers, cutting off any fraction. A factor gives its codes.

    > as.integer(c(2.9, -2.9))
    """
    _caution_about_codes(x)
    return as_integer(x)


@builtin("as.numeric", generic=True)
@builtin("as.double", generic=True)
def as_numeric(x: Value = NULL) -> Double:
    """Convert to numbers. A factor gives its codes, with a warning if its labels are numbers.

    > as.numeric(c("1.5", "2e3"))
    """
    _caution_about_codes(x)
    return as_double(x)


def _caution_about_codes(x: Value) -> None:
    if is_factor(x):
        numbers = [text_to_number(level) for level in levels_of(x).strings()]
        if None not in numbers and numbers != list(range(1, len(numbers) + 1)):
            caution(
                "this gives the factor's level codes (1, 2, ...), not the numbers in its labels",
                "For those, use as.numeric(as.character(x)).",
            )


@builtin("as.character", generic=True)
def as_character_(x: Value = NULL) -> Character:
    """Convert to text. Numbers keep 15 significant digits, and a factor gives its labels.

    > as.character(c(1e5, 1 / 3))
    """
    if not isinstance(x, List | Call):
        return as_character(x)
    return Character.of([_item_text(item) for item in as_list(x).items])


def _item_text(item: Value) -> str | None:
    if isinstance(item, Symbol):
        return item.name
    if isinstance(item, Atomic) and len(item) == 1:
        texts = as_character(item.bare())
        return texts.tolist()[0] if isinstance(item, Character) else texts.strings()[0]
    return "\n".join(deparse(item, width=500, control=SIMPLE))


@builtin("as.list", method="default")
def as_list_(x: Value) -> List:
    """A list with one item for each element, column or part of a call.

    > as.list(c(a = 1, b = 2))
    """
    if isinstance(x, Function):
        formals, body = x.formals(), x.body if isinstance(x, Closure) else NULL
        return List.of([*formals.values(), body], [*formals, ""] if formals else None)
    items = as_list(x)
    if x.inherits("data.frame") or isinstance(x, Expression):
        return List.of(items.items, items.names)
    return items


@builtin("as.list", method="environment")
def environment_as_list(x: Environment, all_names: bool = False, sorted: bool = False) -> List:
    """The variables of an environment."""
    pairs = [pair for pair in x.variables().items() if all_names or not pair[0].startswith(".")]
    if sorted:
        pairs.sort(key=lambda pair: pair[0])
    return List.named(dict(pairs)) if pairs else List([])


@builtin("as.vector", generic=True)
def as_vector(x: Value, mode: str = "any") -> Value:
    """A vector without attributes, of another type if `mode` says so. A factor gives its labels.

    > as.vector(diag(2))
    """
    if mode != "any" and mode not in VECTOR_TYPES:
        raise RError(f"vector: cannot make a vector of mode '{mode}'.")
    if mode == "list" or (mode == "any" and isinstance(x, List)):
        return as_list_(x)
    if is_factor(x) and mode in ("any", "character"):
        return as_character(x)
    if mode == "any":
        return x.bare() if isinstance(x, Atomic) else x
    return as_character_(x) if mode == "character" else coerce(x, VECTOR_TYPES[mode]).bare()


def _shaped_like(x: Value, flags: Mask) -> Logical:
    return Logical.from_mask(flags, only_shape(x.attrs))


@builtin("is.na", generic=True)
def is_na(x: Value) -> Logical:
    """Which elements are missing. `NaN` counts as missing.

    > is.na(c(1, NA, NaN))
    """
    return _shaped_like(x, x.is_na() if isinstance(x, Vector) else np.zeros(len(x), dtype=bool))


@builtin("is.na<-")
def set_na(ctx: Context, x: Vector, value: Value) -> Value:
    """Make the selected elements missing.

    > x <- 1:3; is.na(x) <- 2; x
    """
    return ctx.apply("[<-", x, value, value=Logical.missing(1))


@builtin("anyNA", generic=True)
def any_na(x: Value, recursive: bool = False) -> bool:
    """Whether any element is missing.

    > anyNA(airquality)
    """
    if isinstance(x, List) and (recursive or x.inherits("data.frame")):
        return any(any_na(item, recursive) for item in x.items)
    return isinstance(x, Vector) and x.has_na()


@builtin("is.nan", generic=True)
@builtin("is.finite", generic=True)
@builtin("is.infinite", generic=True)
def classify_numbers(ctx: Context, x: Value) -> Logical:
    """Which elements are `NaN`, ordinary numbers, or infinite.

    > is.finite(c(1, NA, Inf))
    """
    if x is NULL:
        return Logical.of(())
    if not isinstance(x, Atomic):
        raise RError(f"default method not implemented for type '{x.typeof}'")
    numbers = np.full(len(x), np.nan) if isinstance(x, Character) else as_double(x).data
    if ctx.generic == "is.nan":
        return _shaped_like(x, np.isnan(numbers) & ~is_na_real(numbers) & isinstance(x, Double))
    return _shaped_like(x, (np.isfinite if ctx.generic == "is.finite" else np.isinf)(numbers))
