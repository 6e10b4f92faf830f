"""New responses drawn from a fitted linear model."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.base.vectors.random_state import random_stream
from rlite.library.stats.linear.lm import LinearModel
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
    if nsim < 1:
        raise RError("'nsim' must be at least 1")
    fit, count = object.fit, check_length(nsim * object.frame.height)
    with seeded(ctx, seed):
        errors = doubles(ctx.apply("rnorm", count)).reshape(nsim, -1)
    responses = fit.fitted + errors * fit.sigma / np.sqrt(1 if fit.weights is None else fit.weights)
    columns = {f"sim_{at + 1}": Double(response) for at, response in enumerate(responses)}
    return make_frame(columns, object.frame.labels).with_attr("seed", seed)
