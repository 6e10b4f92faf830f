"""Formulas with cases, written once for single numbers and for arrays.

Arithmetic on a numpy scalar is some twenty times quicker than on an array of one element, and it
follows the same rules. So single numbers stay scalars here, where `np.where` would give arrays.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numpy as np
from numpy import ndarray
from numpy.typing import ArrayLike, NDArray

from rlite.numerics.arrays import Floats, Mask

Reals: TypeAlias = float | Floats
Condition: TypeAlias = bool | np.bool_ | Mask

# For formulas in which infinities and NaN are ordinary answers.
quietly = np.errstate(all="ignore")

# An array of doubles as it is, and a single number as a scalar, which has an array's methods.
floats = cast("Callable[[ArrayLike], Floats]", np.float64)


def anywhere(condition: Condition) -> bool:
    return bool(np.count_nonzero(condition) if type(condition) is ndarray else condition)


def everywhere(condition: Condition) -> bool:
    if type(condition) is ndarray:
        return bool(np.count_nonzero(condition) == condition.size)
    return bool(condition)


def choose(condition: Condition, yes: Reals, no: Reals) -> Floats:
    """`yes` where the condition holds, and `no` elsewhere."""
    if type(condition) is ndarray or type(no if condition else yes) is ndarray:
        return np.where(condition, yes, no)
    return floats(yes if condition else no)


def only_if(valid: Condition, result: Reals) -> Floats:
    """`result` where the parameters are valid, and NaN elsewhere."""
    return choose(valid, result, np.nan)


def patch(
    result: Reals, where: Condition, rule: Callable[..., ArrayLike], *arguments: Reals
) -> Floats:
    """`result`, with `rule(*arguments)` in the places marked, and evaluated only there.

    The rule is given flat arrays of one length, or nothing but scalars.
    """
    if not anywhere(where):
        return floats(result)
    operands = (where, result, *arguments)
    if ndarray not in map(type, operands):
        return floats(rule(*map(floats, arguments)))
    shape = np.broadcast(*operands).shape
    marked = _spread(where, shape)
    patched: NDArray[Any] = np.full(shape, result, np.float64)
    places = marked.nonzero() if shape else marked
    patched[places] = floats(rule(*[_spread(argument, shape)[places] for argument in arguments]))
    return patched


def on_arrays(rule: Callable[..., Floats]) -> Callable[..., Floats]:
    """A rule for `patch`, from one that can work only on flat arrays."""

    def adapted(*arguments: Floats) -> Floats:
        if type(arguments[0]) is ndarray:
            return rule(*arguments)
        return floats(rule(*np.array(arguments)[:, np.newaxis])[0])

    return adapted


def _spread(x: Reals | Condition, shape: tuple[int, ...]) -> NDArray[Any]:
    return x if type(x) is ndarray and x.shape == shape else np.full(shape, x)
