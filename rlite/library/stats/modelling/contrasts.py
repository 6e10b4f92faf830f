"""Contrasts: how a factor's levels are coded as columns."""

from __future__ import annotations

from functools import partial

import numpy as np

from rlite.errors import RError, warn
from rlite.formula.encoding import MAX_COLUMNS, Coding, Contrasts, Encoding, encode
from rlite.formula.frame import ModelFrame
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Promise, Unsupported
from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.stats import contrasts as codings
from rlite.values import NULL, Atomic, Character, Function, Integer, List, Logical, Symbol, Value
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import matrix
from rlite.values.factors import is_factor, levels_of, make_factor

_DEFAULTS = Character.of(("contr.treatment", "contr.poly"))


def contrasts_chooser(ctx: Context, chosen: List | None) -> Contrasts:
    """Contrasts as the call gives them, or else the factor's own, or else those of `options`."""
    if chosen is not None and len(chosen) and chosen.names is None:
        raise RError("invalid 'contrasts.arg' argument", "Name each after its factor.")
    return partial(_choose, ctx, chosen)


def encoded(
    ctx: Context, frame: ModelFrame, chosen: List | None = None, drop_levels: bool = True
) -> tuple[Encoding, Design]:
    """The encoding and the design of a frame, with any contrasts that the call gives."""
    names = frame.terms.column_names
    for name in chosen.name_list() if chosen else ():
        if name not in names:
            warn(f"variable '{name}' is absent, its contrast will be ignored")
        elif is_numeric(frame.variables[names.index(name)]):
            raise RError("contrasts apply only to factors", f"'{name}' is numeric: use factor().")
    return encode(frame, contrasts_chooser(ctx, chosen), drop_levels=drop_levels)


def _choose(ctx: Context, chosen: List | None, name: str, factor: Integer) -> Coding:
    given = chosen and chosen.get(name)
    if given is not None:
        factor = set_contrasts(ctx, factor, given.dim[-1] if given.dim else None, value=given)
    description = _description(ctx, factor)
    coding = _coding_matrix(ctx, factor, description)
    numbers, suffixes = (
        doubles(coding).reshape(len(levels_of(factor)), -1, order="F"),
        coding.dimnames[1],
    )
    numbered = [str(number + 1) for number in range(numbers.shape[1])]
    return Coding(numbers, numbered if suffixes is None else suffixes.strings(), description)


def _description(ctx: Context, factor: Value) -> Value:
    if "contrasts" in factor.attrs:
        return factor.attrs["contrasts"]
    defaults = as_character(ctx.options.get("contrasts", _DEFAULTS))
    if len(defaults) != 2:
        raise RError("options(contrasts) must name two functions: for factors and ordered factors")
    return defaults.at(int(factor.inherits("ordered")))


def _coding_matrix(ctx: Context, factor: Value, description: Value) -> Value:
    if not isinstance(description, Character):
        return description
    function = ctx.find_function(description.strings()[0])
    if function is None:
        raise RError(f"object '{description.strings()[0]}' of mode 'function' was not found")
    return ctx.apply(function, levels_of(factor))


def _as_factor(x: Value) -> Integer:
    if isinstance(x, Logical):
        return make_factor(x.data.astype(np.intp), Character.of(("FALSE", "TRUE")))
    if not is_factor(x):
        raise RError("contrasts apply only to factors", f"This is {describe(x)}: use factor().")
    return x


@builtin("contrasts")
def contrasts(ctx: Context, x: Value, contrasts: bool = True, sparse: Unsupported = None) -> Value:
    """The matrix that codes a factor's levels as columns of a model.

    > contrasts(warpbreaks$tension)
    """
    factor = _as_factor(x)
    if not contrasts:
        return _indicators(levels_of(factor))
    return _coding_matrix(ctx, factor, _description(ctx, factor))


@builtin("contrasts<-")
def set_contrasts(ctx: Context, x: Value, how_many: int | None = None, *, value: Value) -> Integer:
    """Give a factor its own contrasts: a matrix, or a function or its name.

    Too few columns are completed with orthogonal ones, unless `how.many` says otherwise.

    > g <- gl(3, 1); contrasts(g) <- contr.sum(3); contrasts(g)
    """
    factor = _as_factor(x)
    levels = levels_of(factor)
    if len(levels) < 2:
        raise RError("contrasts can be applied only to factors with 2 or more levels")
    if isinstance(value, Function):
        value = ctx.apply(value, levels)
    if value is NULL or isinstance(value, Character):
        return factor.with_attr("contrasts", value)
    if not is_numeric(value):
        raise RError("numeric contrasts or contrast name expected")
    if (value.dim or (len(value),))[0] != len(levels):
        raise RError("wrong number of contrast matrix rows", f"There are {len(levels)} levels.")
    numbers = doubles(value).reshape(len(levels), -1, order="F")
    wanted = len(levels) - 1 if how_many is None else how_many
    names = value.dimnames[1] if value.dim else None
    if numbers.shape[1] < wanted:
        numbers = codings.completed(numbers)
    suffixes = names and (names.strings() + [""] * wanted)[:wanted]
    return factor.with_attr("contrasts", matrix(numbers[:, :wanted], levels, suffixes))


@builtin("C")
def with_contrasts(
    ctx: Context, object: Value, contr: Promise | None = None, how_many: int | None = None
) -> Value:
    """A factor with given contrasts, for use in a formula. `sum` is short for `contr.sum`.

    > coef(lm(breaks ~ C(tension, sum), warpbreaks))
    """
    if contr is None:
        usual = as_character(ctx.options.get("contrasts", _DEFAULTS)).strings()
        contr = ctx.promise(Character.of(usual[-1 if object.inherits("ordered") else 0]))
    short = contr.expression.name if isinstance(contr.expression, Symbol) else ""
    is_short = short in ("treatment", "sum", "helmert", "poly", "SAS")
    value = Character.of(f"contr.{short}") if is_short else contr.force()
    if how_many is not None:
        value = _coding_matrix(ctx, object, value)
    return set_contrasts(ctx, object, how_many, value=value)


def _levels(n: Atomic) -> Character:
    """Levels as they are given, or numbered if only their count is."""
    count = doubles(n).item() if len(n) == 1 and is_numeric(n) else len(n)
    if not 2 <= count <= MAX_COLUMNS:
        raise RError(
            "not enough degrees of freedom to define contrasts"
            if not count >= 2
            else f"contrasts can have at most {MAX_COLUMNS:,} levels"
        )
    return as_character(n if len(n) > 1 else Integer.of(np.arange(1, int(count) + 1)))


def _indicators(levels: Character) -> Value:
    return matrix(np.eye(len(levels)), levels, levels)


@builtin("contr.treatment")
def contr_treatment(
    n: Atomic, base: int = 1, contrasts: bool = True, sparse: Unsupported = None
) -> Value:
    """Contrasts that compare each level with a baseline: the default for factors.

    > contr.treatment(3, base = 2)
    """
    levels = _levels(n)
    if not contrasts:
        return _indicators(levels)
    if not 1 <= base <= len(levels):
        raise RError("baseline group number out of range")
    others = levels.take(np.delete(np.arange(len(levels)), base - 1))
    return matrix(codings.treatment(len(levels), base - 1), levels, others)


@builtin("contr.SAS")
def contr_sas(n: Atomic, contrasts: bool = True, sparse: Unsupported = None) -> Value:
    """Contrasts that compare each level with the last.

    > contr.SAS(3)
    """
    return contr_treatment(n, len(_levels(n)), contrasts)


@builtin("contr.sum")
@builtin("contr.helmert")
def contr_sum_or_helmert(
    ctx: Context, n: Atomic, contrasts: bool = True, sparse: Unsupported = None
) -> Value:
    """Contrasts of each level with the mean of all (sum), or of those before it (Helmert).

    > contr.sum(3); contr.helmert(3)
    """
    levels = _levels(n)
    coding = codings.sum_to_zero if ctx.generic == "contr.sum" else codings.helmert
    return matrix(coding(len(levels)), levels) if contrasts else _indicators(levels)


@builtin("contr.poly")
def contr_poly(
    n: Atomic, scores: Doubles | None = None, contrasts: bool = True, sparse: Unsupported = None
) -> Value:
    """Linear, quadratic and higher trends: the default contrasts for ordered factors.

    > contr.poly(3)
    """
    count = len(_levels(n))
    if count > 95:
        raise RError(
            "orthogonal polynomials cannot be represented accurately enough for "
            f"{count - 1} degrees of freedom"
        )
    points: Floats = np.arange(1.0, count + 1) if scores is None else scores
    if len(points) != count or len(np.unique(points[np.isfinite(points)])) < count:
        raise RError("'scores' must be all different numbers, one for each level")
    trends, powers = codings.polynomial(points), [f"^{power}" for power in range(count)]
    if contrasts:
        return matrix(trends, None, [".L", ".Q", ".C", *powers[4:]][: count - 1])
    return matrix(np.column_stack([np.ones(count), trends]), None, powers)
