"""The dimensions of an array: what they are called, and which of them `MARGIN` picks."""

import numpy as np

from rlite.errors import RError, did_you_mean
from rlite.values import Character, Value
from rlite.values.coercion import doubles


def axis_names(x: Value) -> list[str]:
    """The name of each dimension of an array, "" where it has none."""
    return x.axis_titles.strings("<NA>") if x.axis_titles else [""] * len(x.dim or ())


def axes_of(x: Value, margin: Value, count: int) -> list[int]:
    """The dimensions, from 0, that numbers or names pick out of the `count` that `x` has."""
    if isinstance(margin, Character):
        axes = [_axis_named(name, axis_names(x)) for name in margin.strings()]
    else:
        numbers = np.nan_to_num(doubles(margin)).clip(-count - 1, count + 1).astype(np.intp)
        negative = len(numbers) > 0 and (numbers < 0).all()
        axes = (np.setdiff1d(np.arange(count), -numbers - 1) if negative else numbers - 1).tolist()
    if not axes or min(axes) < 0 or max(axes) >= count or len(set(axes)) < len(axes):
        raise RError("'MARGIN' does not match dim(X)", f"The array has {count} dimensions.")
    return axes


def _axis_named(name: str, names: list[str]) -> int:
    if name not in names:
        raise RError(
            "not all elements of 'MARGIN' are names of dimensions",
            did_you_mean(name, names) or f"There is no dimension '{name}'.",
        )
    return names.index(name)
