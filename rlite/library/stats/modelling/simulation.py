"""New responses drawn from a fitted linear model."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.vectors.random_state import random_stream
from rlite.library.stats.linear.lm import LinearModel
from rlite.library.stats.modelling.models import Model
from rlite.numerics.arrays import Floats
from rlite.values import Double, Value, check_length
from rlite.values.coercion import doubles
from rlite.values.frames import make_frame


@contextmanager
def seeded(ctx: Context, seed: Value | None) -> Iterator[None]:
    """Draw from a seed within this block, and then go on from where the stream was."""
    if seed is None:
        yield
        return
    stream = random_stream(ctx)
    before = stream.state()
    ctx.apply("set.seed", seed)
    try:
        yield
    finally:
        stream.restore(*before)


@builtin("simulate", method="lm")
def simulate(ctx: Context, object: LinearModel, nsim: int = 1, seed: Value | None = None) -> Value:
    """A data frame of `nsim` responses: the fitted values plus normal errors.

    A `seed` serves this call alone, and leaves the random stream as it was.

    > head(simulate(lm(dist ~ speed, cars), 2, seed = 1))
    """
    fit = object.fit
    check_simulations(object, nsim)
    with seeded(ctx, seed):
        responses = normal_responses(ctx, object, nsim, fit.sigma, fit.weights)
    return simulations_frame(object, map(Double, responses), seed)


def check_simulations(model: Model[Any], nsim: int) -> None:
    if nsim < 1:
        raise RError("'nsim' must be at least 1")
    check_length(nsim * model.frame.full_height)


def normal_responses(
    ctx: Context, model: Model[Any], nsim: int, sigma: float, weights: Floats | None
) -> Floats:
    """One simulation to a row. As in R, a row that `na.exclude` dropped uses up a draw."""
    is_used = ~np.isnan(doubles(model.with_excluded_rows(Double(np.zeros(model.height)))))
    spreads = np.ones(len(is_used))
    spreads[is_used] = sigma / np.sqrt(1 if weights is None else weights)
    errors = doubles(ctx.apply("rnorm", nsim * len(spreads), 0.0, spreads)).reshape(nsim, -1)
    responses: Floats = model.fit.fitted + errors[:, is_used]
    return responses


def simulations_frame(model: Model[Any], responses: Iterable[Value], seed: Value | None) -> Value:
    """The responses side by side, padded as `na.exclude` asks."""
    columns = {f"sim_{at}": model.with_excluded_rows(one) for at, one in enumerate(responses, 1)}
    labels = model.with_excluded_rows(model.by_row(model.fit.fitted)).names
    return make_frame(columns, labels).with_attr("seed", seed)
