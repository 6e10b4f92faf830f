"""Seeding the random stream, and sampling from it."""

from __future__ import annotations

import math

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.library.base.vectors.random_state import random_stream
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.random import sampling, variates, weighted
from rlite.numerics.random.stream import RandomStream
from rlite.values import NULL, Atomic, Double, Integer, Value, Vector, check_length
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import doubles
from rlite.values.indexing import select
from rlite.values.vectors import MAX_INTEGER

_LARGEST_POPULATION = 4.5e15


def _kinds(stream: RandomStream) -> list[str]:
    return ["Mersenne-Twister", "Inversion", "Rounding" if stream.rounds_indices else "Rejection"]


def _choice(argument: str, given: str, *choices: str) -> str:
    matches = [choice for choice in (*choices, "default") if choice.startswith(given)]
    if len(matches) != 1:
        offered = " and ".join(f'"{choice}"' for choice in choices)
        raise RError(
            f"'{given}' is not a supported choice of '{argument}'", f"rlite has {offered}."
        )
    return matches[0]


def _set_kinds(
    stream: RandomStream, kind: str | None, normal_kind: str | None, sample_kind: str | None
) -> None:
    if normal_kind is not None:
        _choice("normal.kind", normal_kind, "Inversion")
    if kind is not None:
        _choice("kind", kind, "Mersenne-Twister")
        # Choosing a generator seeds it from the one in use.
        stream.seed(int(stream.uniform() * (2**32 - 1)))
    if sample_kind is not None:
        chosen = _choice("sample.kind", sample_kind, "Rejection", "Rounding")
        stream.rounds_indices = chosen == "Rounding"
        if stream.rounds_indices:
            warn("non-uniform 'Rounding' sampler used")


@builtin("set.seed", visible=False)
def set_seed(
    ctx: Context,
    seed: Atomic | None,
    kind: str | None = None,
    normal_kind: str | None = None,
    sample_kind: str | None = None,
) -> None:
    """Start the random stream afresh, so that the draws that follow are those that R would make.

    To go back to a later point, save `.Random.seed` there and assign it again.

    > set.seed(1)
    > runif(2)
    """
    numbers = None if seed is None else doubles(seed)
    if numbers is not None and not (numbers.size and abs(numbers[0]) < 2**31):
        hint = f"A seed is a whole number no larger in size than {MAX_INTEGER}."
        raise RError("supplied seed is not a valid integer", hint)
    stream = random_stream(ctx)
    _set_kinds(stream, kind, normal_kind, sample_kind)
    stream.seed(None if numbers is None else int(numbers[0]))


@builtin("RNGkind", visible=None)
def rng_kind(
    ctx: Context,
    kind: str | None = None,
    normal_kind: str | None = None,
    sample_kind: str | None = None,
) -> list[str]:
    """The methods behind random draws, before any change that the arguments ask for.

    Only R's default generator and its default method for normals exist. `sample.kind = "Rounding"`
    gives the samples of R before version 3.6.0.

    > RNGkind()
    """
    stream = random_stream(ctx)
    before = _kinds(stream)
    _set_kinds(stream, kind, normal_kind, sample_kind)
    ctx.set_visible(kind is None and normal_kind is None and sample_kind is None)
    return before


@builtin("RNGversion", visible=False)
def rng_version(ctx: Context, vstr: str) -> list[str]:
    """Draw as an earlier version of R did, from 1.7.0 on.

    > RNGversion("4.0.0")
    """
    parts = vstr.split(".")[:2]
    if len(parts) < 2 or not all(part.isdecimal() for part in parts):
        raise RError("malformed version string", 'Write it as in "3.5.0".')
    version = tuple(map(int, parts))
    if version < (1, 7):
        raise RError(f"the generators of R {vstr} are not supported", "The earliest is 1.7.0.")
    stream = random_stream(ctx)
    before = _kinds(stream)
    _set_kinds(stream, "default", None, "Rounding" if version < (3, 6) else "Rejection")
    return before


def normalized(weights: Floats) -> Floats:
    """Weights as probabilities that sum to 1."""
    if not np.isfinite(weights).all():
        raise RError("NA in probability vector", "Every weight must be a finite number.")
    if (weights < 0).any():
        raise RError("negative probability", f"The smallest weight is {weights.min():g}.")
    if not weights.any():
        raise RError("no positive probabilities")
    total: float = np.cumsum(weights).item(-1)
    return weights / total if total < math.inf else normalized(weights / weights.max())


def _weighted_positions(
    stream: RandomStream, n: int, size: int, replace: bool, weights: Floats
) -> Indices:
    if weights.size != n:
        hint = f"There are {n} items to choose from, and {weights.size} probabilities."
        raise RError("incorrect number of probabilities", hint)
    prob = normalized(weights)
    if replace:
        return weighted.with_replacement(stream, prob, size)
    if (positive := np.count_nonzero(prob)) < size:
        hint = f"Only {positive} of the items can be drawn, and {size} are asked for."
        raise RError("too few positive probabilities", hint)
    return weighted.without_replacement(stream, prob, size)


def _positions(
    ctx: Context,
    population: float,
    size: Floats | None,
    replace: bool,
    prob: Floats | None,
    use_hash: bool | None = None,
) -> Indices:
    if size is not None and not (size.size == 1 and size.item() >= 0):
        raise RError("invalid 'size' argument", "The size must be one number, 0 or more.")
    if not 0 <= population <= _LARGEST_POPULATION:
        raise RError("invalid first argument", f"The number of items cannot be {population:g}.")
    n, count = int(population), check_length(population if size is None else size.item())
    if n == 0 and count:
        raise RError("invalid first argument", "There is nothing to choose from.")
    if count > n and not replace:
        raise RError(
            "cannot take a sample larger than the population when 'replace = FALSE'",
            f"There are {n} items, and {count} are asked for.",
        )
    stream = random_stream(ctx)
    can_hash = not replace and prob is None and count <= n / 2
    if use_hash and not can_hash:
        raise RError("'useHash' needs size <= n/2, no replacement and no 'prob'")
    if prob is not None:
        return _weighted_positions(stream, n, count, replace, prob)
    if replace:
        return sampling.with_replacement(stream, n, count)
    if can_hash and (n > 1e7 if use_hash is None else use_hash or n > MAX_INTEGER):
        return sampling.without_repeats(stream, n, count)
    return sampling.without_replacement(stream, n, count)


def _counting_from_one(positions: Indices, n: float) -> Atomic:
    return Double(positions + 1.0) if n > MAX_INTEGER else Integer((positions + 1).astype(np.int32))


@builtin("sample.int")
def sample_int(
    ctx: Context,
    n: float,
    size: Doubles | None = None,
    replace: bool = False,
    prob: Doubles | None = None,
    useHash: bool | None = None,
) -> Atomic:
    """A random sample of the numbers 1 to `n`.

    > sample.int(100, 3)
    """
    return _counting_from_one(_positions(ctx, n, size, replace, prob, useHash), n)


@builtin("sample")
def sample(
    ctx: Context,
    x: Value,
    size: Doubles | None = None,
    replace: bool = False,
    prob: Doubles | None = None,
) -> Value:
    """A random sample of the elements of `x`; by default, all of them in a random order.

    A single number, 1 or more, stands for the numbers from 1 to it.

    > sample(10)
    > sample(c("H", "T"), 5, replace = TRUE, prob = c(0.6, 0.4))
    """
    if len(x) == 1 and is_numeric(x) and 1 <= (n := doubles(x).item()) < math.inf:
        return _counting_from_one(_positions(ctx, n, size, replace, prob), n)
    if x is not NULL and not isinstance(x, Vector):
        raise RError(f"object of type '{x.typeof}' is not subsettable", "'x' must be a vector.")
    if "class" in x.attrs:
        n = doubles(ctx.apply("length", x)).item()
        return ctx.apply("[", x, _counting_from_one(_positions(ctx, n, size, replace, prob), n))
    positions = _positions(ctx, len(x), size, replace, prob)
    return select(x, positions) if isinstance(x, Vector) else x


def _smallest_gap(values: Floats, spread: float) -> float:
    """The least distance between values that differ by more than about `spread` / 1000."""
    distinct = np.unique(np.round(values, 3 - math.floor(math.log10(spread))))
    if distinct.size > 1:
        return float(np.diff(distinct).min())
    return float(distinct[0] or spread) / 10


@builtin("jitter")
def jitter(ctx: Context, x: Value, factor: float = 1.0, amount: float | None = None) -> Value:
    """Numbers with a little uniform noise added, to break ties.

    The noise is at most `amount`. By default that is `factor` fifths of the smallest gap between
    values, and `amount = 0` makes it `factor` fiftieths of their range.

    > jitter(c(1, 1, 2, 2))
    """
    if len(x) == 0:
        return x
    if not is_numeric(x):
        raise RError("'x' must be numeric", f"It is {describe(x)}.")
    values = doubles(x)
    finite = values[np.isfinite(values)]
    if finite.size == 0:
        raise RError("'x' has no finite values")
    spread = float(np.ptp(finite) or abs(finite[0]) or 1)
    if amount is None:
        amount = factor / 5 * abs(_smallest_gap(finite, spread))
    elif amount == 0:
        amount = factor * (spread / 50)
    limit = np.array([amount])
    return Double(values + variates.uniform(random_stream(ctx), len(x), -limit, limit), x.attrs)
