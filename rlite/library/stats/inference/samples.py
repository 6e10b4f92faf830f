"""The arguments that hypothesis tests share: samples, groups and confidence levels."""

from __future__ import annotations

from typing import Annotated, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.interpreter.parameters import Context
from rlite.numerics.arrays import Floats
from rlite.values import Atomic, List, Logical, Value
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import doubles
from rlite.values.factors import as_factor, codes_of, levels_of
from rlite.values.frames import is_column_of, is_frame
from rlite.values.partitions import Partition


def _confidence_level(value: Value) -> float:
    level = float(doubles(value)[0]) if is_numeric(value) and len(value) == 1 else np.nan
    if not 0 <= level <= 1:
        hint = f"For {level:g}%, give {level / 100:g}." if 1 < level < 100 else ""
        raise RError("'conf.level' must be a single number between 0 and 1", hint)
    return level


Level: TypeAlias = Annotated[float, _confidence_level]


def numbers(x: Value, argument: str) -> Floats:
    """The elements of a numeric or logical vector, missing ones included."""
    if not (is_numeric(x) or isinstance(x, Logical) or x.inherits("difftime")):
        advice = " Choose one column with $." if is_frame(x) else ""
        raise RError(f"'{argument}' must be a numeric vector", f"It is {describe(x)}.{advice}")
    return doubles(x)


def sample(x: Value, argument: str) -> Floats:
    """The numbers in a vector, or in a data frame of one column, that are not missing."""
    data = numbers(x.items[0] if is_frame(x) and len(x) == 1 else x, argument)
    missing = np.isnan(data)
    return data[~missing] if missing.any() else data


def paired_samples(x: Value, y: Value | None) -> tuple[Floats, Floats]:
    """The pairs in which neither number is missing."""
    if y is None:
        raise RError("'y' is missing for paired test")
    first, second = numbers(x, "x"), numbers(y, "y")
    require_same_length(x, y, "x", "y")
    missing = np.isnan(first) | np.isnan(second)
    return (first[~missing], second[~missing]) if missing.any() else (first, second)


def grouped_samples(x: Value, g: Value) -> dict[str, Floats]:
    """The numbers of each group that has any, without missing ones."""
    if not isinstance(g, Atomic):
        raise RError("'g' must be a vector or a factor", f"It is {describe(g)}.")
    data, factor = numbers(x, "x"), as_factor(g)
    require_same_length(x, g, "x", "g")
    levels = levels_of(factor).strings()
    partition = Partition(np.where(np.isnan(data), -1, codes_of(factor)), len(levels))
    groups = zip(levels, partition.members, strict=True)
    return {level: data[rows] for level, rows in groups if len(rows)}


def several_samples(x: Value, g: Value | None) -> list[Floats]:
    """Two or more samples, given as a list or as a vector and its groups."""
    if isinstance(x, List):
        if g is not None:
            raise RError("'x' is a list of samples, so 'g' must be left out")
        groups = [sample(item, "x") for item in x.items]
        if not all(map(len, groups)):
            raise RError("all groups must contain data")
    elif g is None:
        raise RError('argument "g" is missing, with no default', "Give the group of each value.")
    else:
        groups = list(grouped_samples(x, g).values())
    if len(groups) < 2:
        raise RError("all observations are in the same group")
    return groups


def check_habitual(na_rm: bool, data: Value | None, *samples: Value | None) -> None:
    """Allow `na.rm` and `data`, which R's tests of vectors ignore, where they say what is so."""
    if not na_rm:
        raise RError("'na.rm' can only be TRUE", "A test always leaves out missing values.")
    if data is not None and not all(is_column_of(data, x) for x in samples if x is not None):
        raise RError(
            "'data' applies only to a formula, and the samples are not its columns",
            "Leave it out, or take the samples from it with with(data, ...).",
        )


def data_name(ctx: Context, *parameters: str) -> str:
    """The code given for those of these parameters that were supplied, as a test reports it."""
    return " and ".join(ctx.label(name) for name in parameters if ctx.supplied(name))


def require_same_length(x: Value, y: Value, x_name: str, y_name: str) -> None:
    if len(x) != len(y):
        raise RError(
            f"'{x_name}' and '{y_name}' must have the same length",
            f"'{x_name}' has {len(x)} values and '{y_name}' has {len(y)}.",
        )


def require_number(value: float, argument: str) -> None:
    if not np.isfinite(value):
        raise RError(f"'{argument}' must be a single number", "It is missing or infinite.")
