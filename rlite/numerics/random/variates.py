"""Random draws from each distribution.

A parameter is a scalar for all `count` draws, or an array with one for each. As in R, invalid
parameters give NaN and degenerate ones give their constant, and neither uses up the stream.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from rlite.numerics.arrays import Floats, Mask
from rlite.numerics.cases import everywhere, floats, only_if, quietly
from rlite.numerics.random import continuous
from rlite.numerics.random.binomial import draw_binomial
from rlite.numerics.random.hypergeometric import draw_hypergeometric
from rlite.numerics.random.poisson import (
    MixedPoisson,
    PoissonGamma,
    draw_mixed_poisson,
    draw_poisson,
)
from rlite.numerics.random.rejection import (
    ChainSampler,
    draw_each,
    draw_many,
    is_constant,
    one_by_one,
)
from rlite.numerics.random.sampling import without_replacement
from rlite.numerics.random.stream import RandomStream


def _where(
    live: Mask, draw: Callable[..., Floats], count: int, *parameters: Floats, otherwise: float = 0.0
) -> Floats:
    """`draw(n, *parameters)` for the n places that are live."""
    if everywhere(live):
        return draw(count, *parameters)
    live, draws = np.broadcast_to(live, count), np.full(count, otherwise)
    if live.any():
        chosen = (column if column.size == 1 else column[live] for column in parameters)
        draws[live] = draw(np.count_nonzero(live), *chosen)
    return draws


def _positive(x: Floats) -> Mask:
    return (x > 0) & (x < np.inf)


def _shift_and_scale(
    standard: Callable[[int], Floats], count: int, location: Floats, scale: Floats
) -> Floats:
    if location.size == scale.size == 1:
        shift, stretch = location.item(), scale.item()
        if 0 < stretch < 1e290 and abs(shift) < 1e290:
            return (
                standard(count) if (shift, stretch) == (0, 1) else shift + stretch * standard(count)
            )
    with np.errstate(all="ignore"):
        draws = location + scale * _where(_positive(scale) & np.isfinite(location), standard, count)
    return only_if((scale >= 0) & (scale < np.inf), draws)


@quietly
def uniform(stream: RandomStream, count: int, low: Floats, high: Floats) -> Floats:
    return _shift_and_scale(stream.uniforms, count, low, high - low)


def normal(stream: RandomStream, count: int, mean: Floats, sd: Floats) -> Floats:
    return _shift_and_scale(stream.normals, count, mean, sd)


@quietly
def lognormal(stream: RandomStream, count: int, mean: Floats, sd: Floats) -> Floats:
    return np.exp(normal(stream, count, mean, sd))


def logistic(stream: RandomStream, count: int, location: Floats, scale: Floats) -> Floats:
    def standard(count: int) -> Floats:
        u = stream.uniforms(count)
        return np.log(u / (1 - u))

    return _shift_and_scale(standard, count, location, scale)


def cauchy(stream: RandomStream, count: int, location: Floats, scale: Floats) -> Floats:
    return _shift_and_scale(lambda n: np.tan(np.pi * stream.uniforms(n)), count, location, scale)


@quietly
def weibull(stream: RandomStream, count: int, shape: Floats, scale: Floats) -> Floats:
    live = _positive(shape) & _positive(scale)
    draws = scale * (-np.log(_where(live, stream.uniforms, count))) ** (1 / shape)
    return np.where(scale == 0, 0.0, only_if(live, draws))


@quietly
def exponential(stream: RandomStream, count: int, rate: Floats) -> Floats:
    draws = _where(_positive(rate), partial(draw_many, stream, continuous.Exponential), count)
    return only_if(rate > 0, draws * (1 / rate))


@quietly
def gamma(stream: RandomStream, count: int, shape: Floats, scale: Floats) -> Floats:
    live = _positive(shape) & _positive(scale)
    draw = partial(continuous.draw_gamma, stream)
    draws = scale * _where(live, draw, count, shape, otherwise=np.inf)
    if everywhere(live):
        return draws
    return np.where((shape == 0) | (scale == 0), 0.0, only_if((shape > 0) & (scale > 0), draws))


def chi_squared(stream: RandomStream, count: int, df: Floats) -> Floats:
    return only_if(df < np.inf, gamma(stream, count, df / 2, floats(2)))


def noncentral_chi_squared(stream: RandomStream, count: int, df: Floats, ncp: Floats) -> Floats:
    def sampler(shape: float, mean: float) -> ChainSampler:
        if shape and mean:
            return continuous.Sum(PoissonGamma(mean), continuous.gamma_sampler(shape))
        return continuous.gamma_sampler(shape) if shape else PoissonGamma(mean)

    valid = (df >= 0) & (ncp >= 0) & np.isfinite(df) & np.isfinite(ncp)
    shape, mean = df / 2, ncp / 2
    draw = partial(draw_each, stream, sampler)
    return only_if(valid, 2 * _where(valid & ((shape > 0) | (mean > 0)), draw, count, shape, mean))


def student(stream: RandomStream, count: int, df: Floats) -> Floats:
    if df.size == 1 and df.item() == np.inf:
        return stream.normals(count)
    draw = partial(continuous.draw_student, stream)
    return _where(df / 2 > 0, draw, count, df, otherwise=np.nan)


@quietly
def noncentral_student(stream: RandomStream, count: int, df: Floats, ncp: Floats) -> Floats:
    return normal(stream, count, ncp, floats(1)) / np.sqrt(chi_squared(stream, count, df) / df)


def fisher(stream: RandomStream, count: int, df1: Floats, df2: Floats) -> Floats:
    draw = partial(draw_each, stream, continuous.Fisher)
    valid, varies = (df1 / 2 > 0) & (df2 / 2 > 0), (df1 < np.inf) | (df2 < np.inf)
    return only_if(valid, _where(valid & varies, draw, count, df1, df2, otherwise=1.0))


@quietly
def noncentral_fisher(
    stream: RandomStream, count: int, df1: Floats, df2: Floats, ncp: Floats
) -> Floats:
    numerator = noncentral_chi_squared(stream, count, df1, ncp) / df1
    return numerator / (chi_squared(stream, count, df2) / df2)


@quietly
def beta(stream: RandomStream, count: int, a: Floats, b: Floats) -> Floats:
    live = (_positive(a) & _positive(b)) | ((a == 0) & (b == 0))
    draws = _where(live, partial(draw_each, stream, continuous.beta_sampler), count, a, b)
    if everywhere(live):
        return draws
    limit = np.where(a == b, 0.5, 1 / (1 + b / a))
    return only_if((a >= 0) & (b >= 0), np.where(live, draws, limit))


@quietly
def noncentral_beta(stream: RandomStream, count: int, a: Floats, b: Floats, ncp: Floats) -> Floats:
    part = noncentral_chi_squared(stream, count, 2 * a, ncp)
    return part / (part + chi_squared(stream, count, 2 * b))


@quietly
def binomial(stream: RandomStream, count: int, size: Floats, prob: Floats) -> Floats:
    valid = (size >= 0) & (size < np.inf) & (size == np.rint(size)) & (prob >= 0) & (prob <= 1)
    live = valid & (size > 0) & (prob > 0) & (prob < 1)
    draws = _where(live, partial(draw_binomial, stream), count, size, prob)
    return draws if everywhere(live) else only_if(valid, np.where(prob == 1, size, draws))


def poisson(stream: RandomStream, count: int, mean: Floats) -> Floats:
    draws = _where(_positive(mean), partial(draw_poisson, stream), count, mean)
    return only_if((mean >= 0) & (mean < np.inf), draws)


@quietly
def geometric(stream: RandomStream, count: int, prob: Floats) -> Floats:
    draw = partial(draw_mixed_poisson, stream, continuous.Exponential)
    return _where((prob > 0) & (prob <= 1), draw, count, (1 - prob) / prob, otherwise=np.nan)


@quietly
def negative_binomial(stream: RandomStream, count: int, size: Floats, mean: Floats) -> Floats:
    mixing = lru_cache(continuous.gamma_sampler)

    def draw(count: int, size: Floats, mean: Floats) -> Floats:
        if is_constant(size):
            return draw_mixed_poisson(stream, mixing(size.item(0)), count, mean / size.item(0))
        return draw_each(
            stream, lambda own, scale: MixedPoisson(mixing(own), scale), count, size, mean / size
        )

    valid = (size > 0) & (mean >= 0) & (mean < np.inf)
    return only_if(valid, _where(valid & (mean > 0), draw, count, np.minimum(size, 1e300), mean))


@quietly
def hypergeometric(
    stream: RandomStream, count: int, white: Floats, black: Floats, drawn: Floats
) -> Floats:
    white, black, drawn = np.rint(white), np.rint(black), np.rint(drawn)
    total = white + black
    live = (white >= 0) & (black >= 0) & (drawn >= 0) & (drawn <= total) & (total < 2.0**53)
    draw = partial(draw_hypergeometric, stream)
    return _where(live, draw, count, white, black, drawn, otherwise=np.nan)


def signed_rank(stream: RandomStream, count: int, n: Floats) -> Floats:
    def draw(n: float) -> float:
        return float((np.flatnonzero(stream.uniforms(round(n)) >= 0.5) + 1).sum())

    return _where((n >= 0) & (n < 1e8), partial(one_by_one, draw), count, n, otherwise=np.nan)


def rank_sum(stream: RandomStream, count: int, m: Floats, n: Floats) -> Floats:
    def draw(m: float, n: float) -> float:
        if m == 0 or n == 0:
            return 0.0
        return float(without_replacement(stream, int(m + n), int(n)).sum()) - n * (n - 1) / 2

    live = (m >= 0) & (n >= 0) & (m < 1e8) & (n < 1e8)
    return _where(live, partial(one_by_one, draw), count, np.rint(m), np.rint(n), otherwise=np.nan)
