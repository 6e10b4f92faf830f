"""Transformations for scales, and what to do with values beyond their limits."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from rlite.errors import RError, did_you_mean
from rlite.graphics.grammar.transforms import TRANSFORMS, Transform, logarithm, pseudo_logarithm
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.numerics.arrays import Floats
from rlite.values import NULL, Character, Function, Value
from rlite.values.attributes import describe
from rlite.values.coercion import doubles
from rlite.values.records import Record
from rlite.values.vectors import with_na


def transform_of(value: Value) -> Transform:
    """A transformation, or the one that a string names."""
    if isinstance(value, Record) and isinstance(value.source, Transform):
        return value.source
    if value is not NULL and not (isinstance(value, Character) and len(value) == 1):
        raise RError(f"A transformation must be a name or a <transform>, not {describe(value)}.")
    name = value.strings()[0] if isinstance(value, Character) else "identity"
    if name not in TRANSFORMS:
        hint = did_you_mean(name, TRANSFORMS) or f"It has {', '.join(TRANSFORMS)}."
        raise RError(f"rlite lacks the transformation '{name}'", hint)
    return TRANSFORMS[name]


def _as_value(transform: Transform) -> Value:
    return Record(transform, {"name": lambda own: own.name}, "transform")


@builtin("log10_trans")
@builtin("transform_log10")
@builtin("log2_trans")
@builtin("transform_log2")
@builtin("log1p_trans")
@builtin("transform_log1p")
@builtin("sqrt_trans")
@builtin("transform_sqrt")
@builtin("reverse_trans")
@builtin("transform_reverse")
@builtin("logit_trans")
@builtin("transform_logit")
def named_transform(ctx: Context) -> Value:
    """The transformation of this name, for a scale's `transform`.

    > log10_trans()$name
    """
    return _as_value(TRANSFORMS[ctx.generic.removeprefix("transform_").removesuffix("_trans")])


@builtin("trans_new")
@builtin("new_transform")
def new_transform(ctx: Context, name: str, transform: Function, inverse: Function) -> Value:
    """A transformation of your own.

    > cube_root <- trans_new("cube root", function(x) x^(1 / 3), function(x) x^3)
    """

    def through(function: Function, x: Floats) -> Floats:
        if len(result := doubles(ctx.apply(function, x))) != len(x):
            raise RError(f"The {name} transformation must give one value for each.")
        return result

    return _as_value(Transform(name, partial(through, transform), partial(through, inverse)))


def _checked(base: float) -> float:
    if not 1 < base < math.inf:
        raise RError("`base` must be a number above 1.")
    return base


@builtin("log_trans")
@builtin("transform_log")
def transform_log(base: float = math.e) -> Value:
    """Logarithms to any base.

    > log_trans(5)$name
    """
    unit = math.log(_checked(base))
    return _as_value(logarithm(f"log-{base:.7g}", lambda x: np.log(x) / unit, base))


@builtin("pseudo_log_trans")
@builtin("transform_pseudo_log")
def transform_pseudo_log(sigma: float = 1, base: float = math.e) -> Value:
    """Like a logarithm, but straight within `sigma` of zero and defined below it.

    > pseudo_log_trans(base = 10)$name
    """
    if not sigma > 0:
        raise RError("`sigma` must be positive.")
    return _as_value(pseudo_logarithm(sigma, _checked(base)))


@builtin("squish")
@builtin("oob_squish")
@builtin("censor")
@builtin("oob_censor")
@builtin("oob_keep")
def out_of_bounds(ctx: Context, x: Doubles, range: Doubles | None = None) -> Floats:
    """For a scale's `oob`: finite values beyond `range` moved to its ends, made NA, or kept.

    > squish(c(-1, 0.5, 2))
    """
    if range is not None and len(range) != 2:
        raise RError("`range` must be two numbers.")
    low, high = (0, 1) if range is None else range
    is_outside = np.isfinite(x) & ((x < low) | (x > high)) & (ctx.generic != "oob_keep")
    return with_na(
        np.where(is_outside, np.clip(x, low, high) if "squish" in ctx.generic else np.nan, x)
    )


@builtin("rescale")
def rescale(x: Doubles, to: Doubles | None = None, from_: Doubles | None = None) -> Floats:
    """Numbers moved linearly from their range, or from `from`, to that of `to`: 0 to 1 by default.

    > rescale(c(2, 4, 10))
    """
    known = x[np.isfinite(x)] if from_ is None else from_
    if any(ends is not None and len(ends) != 2 for ends in (to, from_)):
        raise RError("`to` and `from` must each be two numbers.")
    if not len(known):
        return x
    low, high = (known.min(), known.max()) if from_ is None else from_
    start, end = (0, 1) if to is None else to
    share = (x - low) / (high - low) if high != low else x * 0 + 0.5
    return np.asarray(share * (end - start) + start)
