"""Samplers for the exponential, gamma, beta, t and F distributions."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate
from types import ModuleType
from typing import NamedTuple

import numpy as np

from rlite.numerics.arrays import Floats, Indices, Mask, Real
from rlite.numerics.cases import only_if
from rlite.numerics.random.by_row import RowForecast, draw_rows
from rlite.numerics.random.rejection import (
    ChainSampler,
    EvenSampler,
    Forecast,
    Window,
    draw_each,
    is_constant,
    normal_bins,
)
from rlite.numerics.random.stream import RandomStream

_LOG_TWO = math.log(2)
# The partial sums of log(2)^k / k!, which tend to 1.
_LOG_TWO_SERIES = (*accumulate(_LOG_TWO**k / math.factorial(k) for k in range(1, 12)), 1.0)
_SERIES_BOUNDS = np.array(_LOG_TWO_SERIES)


class Exponential:
    """Algorithm SA of Ahrens and Dieter (1972).

    The leading zero bits of a uniform give a multiple of log 2. The other bits give the rest, or
    say how many more uniforms to take the least of.
    """

    @staticmethod
    def draw(stream: RandomStream) -> float:
        whole, rest = 0.0, 2.0 * stream.uniform()
        while rest <= 1.0:
            whole, rest = whole + _LOG_TWO, rest + rest
        rest -= 1.0
        if rest <= _LOG_TWO:
            return whole + rest
        least = stream.uniform()
        for bound in _LOG_TWO_SERIES:
            if rest <= bound:
                break
            if (u := stream.uniform()) < least:
                least = u
        return whole + least * _LOG_TWO

    @staticmethod
    def forecast(window: Window) -> Forecast:
        values, lengths = Exponential.draws_at(window, np.arange(window.size))
        return Forecast(values.take, lengths)

    @staticmethod
    def draws_at(window: Window, starts: Indices) -> tuple[Floats, Indices]:
        mantissas, exponents = np.frexp(window.uniforms_at(starts))
        whole, rest = -_LOG_TWO * exponents, 2 * mantissas - 1
        is_least = rest > _LOG_TWO
        least = np.minimum(window.uniforms_at(starts, 1), window.uniforms_at(starts, 2))
        lengths = 2 * is_least + (rest > 0)
        if (longer := (rest > _LOG_TWO_SERIES[1]).nonzero()[0]).size:
            counts = _SERIES_BOUNDS.searchsorted(rest[longer]) + 1
            offsets = np.minimum(np.arange(1, counts.max() + 1)[:, np.newaxis], counts)
            least[longer] = window.uniforms_at(starts[longer] + offsets).min(axis=0)
            lengths[longer] = counts + 1
        return whole + np.where(is_least, least * _LOG_TWO, rest), lengths


# So few draws still under a hat are quicker made step by step.
_STRAGGLERS = 20


def draws_under_hat(
    window: Window,
    starts: Indices,
    attempt: Callable[[Indices, Floats, Floats], tuple[Floats, Mask]],
) -> tuple[Floats, Indices]:
    """Rejection from a Laplace distribution: the values from some positions, and their lengths.

    `attempt(which, jump, u)` gives candidates for some of the draws, and whether they are accepted,
    from exponentials and from uniforms between -1 and 1.
    """
    values, ends = np.zeros(starts.size), np.zeros_like(starts)
    pending, at = np.arange(starts.size), starts
    while pending.size > _STRAGGLERS:
        jump, used = Exponential.draws_at(window, at)
        known, at = (at < window.size) & (used > 0), at + used + 1
        values[pending], accepted = attempt(pending, jump, 2 * window.uniforms_at(at - 1) - 1)
        ends[pending] = at * (accepted & known)
        again = (known & ~accepted).nonzero()[0]
        pending, at = pending[again], at[again]
    return values, np.maximum(ends - starts, 0)


class SmallShapeGamma:
    """Algorithm GS of Ahrens and Dieter (1974), for a shape below 1."""

    def __init__(self, shape: float) -> None:
        self.shape = shape
        self.area = 1 + shape / math.e

    def draw(self, stream: RandomStream) -> float:
        while True:
            p = self.area * stream.uniform()
            if p < 1:
                x = hurdle = math.exp(math.log(p) / self.shape)
            else:
                x = -math.log((self.area - p) / self.shape)
                hurdle = (1 - self.shape) * math.log(x)
            if Exponential.draw(stream) >= hurdle:
                return x

    def forecast(self, window: Window) -> Forecast:
        p = self.area * window.uniforms()
        x = np.where(p < 1, np.exp(np.log(p) / self.shape), -np.log((self.area - p) / self.shape))
        hurdle = np.where(p < 1, x, (1 - self.shape) * np.log(x))
        jumps, lengths = Exponential.draws_at(window, np.arange(1, window.size + 1))
        return Forecast(x.take, lengths + (lengths > 0), jumps < hurdle)


# The paper's series in 1 / shape for the log of the quotient of densities at t = 0.
_QUOTIENT_SERIES = (0.04166669, 0.02083148, 0.00801191, 0.00144121, -7.388e-5, 2.4511e-4, 2.424e-4)
_SQUEEZE_AT_ZERO, _SQUEEZE_SLOPE = 5.656854, 12
_LOWEST_UNDER_HAT = -0.71874483771719


class _LaplaceHat(NamedTuple):
    centre: float
    spread: float
    height: float


class LargeShapeGamma:
    """Algorithm GD of Ahrens and Dieter (1982): the square of a normal, corrected by rejection."""

    def __init__(self, shape: float) -> None:
        self.shape = shape
        self.root = math.sqrt(shape - 0.5)
        self.squeeze = _SQUEEZE_AT_ZERO - _SQUEEZE_SLOPE * self.root

    def draw(self, stream: RandomStream) -> float:
        t = stream.normal()
        if t < 0:
            u = stream.uniform()
            if self.squeeze * u > t * t * t and not (
                t > -2 * self.root and math.log1p(-u) <= self._log_quotient(t, math)
            ):
                t = self._draw_under_hat(stream)
        x = self.root + 0.5 * t
        return x * x

    def forecast(self, window: Window) -> Forecast:
        u, lengths = window.uniforms(2), (window.uniforms() < 0.5) + 2
        lowest = normal_bins()[:-1]
        squeezed_from = lowest * lowest * lowest / self.squeeze
        doubtful = np.flatnonzero(u < squeezed_from.take(window.bins()))
        t, u = window.normals_at(doubtful), u[doubtful]
        accepted = (self.squeeze * u <= t * t * t) | (np.log1p(-u) <= self._log_quotient(t, np))
        rejected, redrawn = doubtful[~accepted], np.empty(window.size)
        redrawn[rejected], more = draws_under_hat(window, rejected + 3, self._attempts_under_hat)
        lengths[rejected] = (3 + more) * (more > 0)

        def values_at(starts: Indices) -> Floats:
            t, under_hat = window.normals_at(starts), np.flatnonzero(lengths[starts] > 3)
            t[under_hat] = redrawn[starts[under_hat]]
            return np.square(self.root + 0.5 * t)

        return Forecast(values_at, lengths)

    def _draw_under_hat(self, stream: RandomStream) -> float:
        centre, spread, height = self._hat
        while True:
            jump, u = Exponential.draw(stream), 2.0 * stream.uniform() - 1.0
            t = centre + math.copysign(spread * jump, u)
            if t >= _LOWEST_UNDER_HAT and height * abs(u) <= self._excess(t, jump, math):
                return t

    def _attempts_under_hat(self, _: Indices, jump: Floats, u: Floats) -> tuple[Floats, Mask]:
        t = self._hat.centre + np.copysign(self._hat.spread * jump, u)
        excess = self._excess(np.maximum(t, _LOWEST_UNDER_HAT), jump, np)
        return t, (t >= _LOWEST_UNDER_HAT) & (self._hat.height * np.abs(u) <= excess)

    def _log_quotient(self, t: Real, maths: ModuleType) -> Real:
        """The log of the wanted density of t over the normal one; `maths` is math or numpy."""
        root = self.root
        change: Real = t * (t / 4 - root) + 2 * root * root * maths.log1p(t / (2 * root))
        return self._log_quotient_at_zero + change

    def _excess(self, t: Real, jump: Real, maths: ModuleType) -> Real:
        """How far the wanted density exceeds the normal one, relative to the hat."""
        quotient, rest = self._log_quotient(t, maths), jump - t * t / 2
        excess: Real = maths.exp(quotient + rest) - maths.exp(rest)
        return excess

    @cached_property
    def _log_quotient_at_zero(self) -> float:
        total = 0.0
        for coefficient in reversed(_QUOTIENT_SERIES):
            total = (total + coefficient) / self.shape
        return total

    @property
    def _hat(self) -> _LaplaceHat:
        root = self.root
        if self.shape <= 3.686:
            centre, height = 0.463 + root + 0.178 * root**2, 0.195 / root - 0.079 + 0.16 * root
            return _LaplaceHat(centre, 1.235, height)
        if self.shape <= 13.022:
            return _LaplaceHat(1.654 + 0.0076 * root**2, 1.68 / root + 0.275, 0.062 / root + 0.024)
        return _LaplaceHat(1.77, 0.75, 0.1515 / root)


def gamma_sampler(shape: float) -> ChainSampler:
    return SmallShapeGamma(shape) if shape < 1 else LargeShapeGamma(shape)


def gamma_forecast_by_row(window: Window) -> RowForecast:
    """The level of a row is its shape, of 1 or more. The larger it is, the more is squeezed in."""
    lowest, bins, bounds = normal_bins()[:-1], window.bins(), np.zeros((3, window.size))
    np.where(lowest < 0, 0, np.inf).take(bins, out=bounds[1])
    roots = (_SQUEEZE_AT_ZERO - (lowest**3).take(bins) / window.uniforms(2)) / _SQUEEZE_SLOPE
    bounds[2] = roots * roots + 0.5

    def values_at(starts: Indices, shapes: Floats) -> Floats:
        return np.square(np.sqrt(shapes - 0.5) + 0.5 * window.normals_at(starts))

    return RowForecast(values_at, np.ones(window.size, np.intp), bounds)


def _gamma_levels(shapes: Floats) -> Floats:
    return only_if((shapes >= 1) & (shapes < np.inf), shapes)


def draw_gamma(stream: RandomStream, count: int, shape: Floats) -> Floats:
    """Draws for positive, finite shapes."""
    if is_constant(shape):
        return draw_each(stream, gamma_sampler, count, shape)

    def draw(shape: float) -> float:
        return gamma_sampler(shape).draw(stream)

    return draw_rows(stream, gamma_forecast_by_row, draw, _gamma_levels(shape), shape)


class Beta(EvenSampler):
    """Algorithms BB and BC of Cheng (1978): rejection from a log-logistic distribution."""

    width = 2

    def __init__(self, a: float, b: float) -> None:
        small, large = (a, b) if a < b else (b, a)
        if small > 1:
            self.first, self.second = small, large
            self.spread = math.sqrt((a + b - 2) / (2 * a * b - a - b))
            self.mirrored = a > b
        else:
            self.first, self.second, self.spread = large, small, 1 / small
            self.mirrored = a <= b

    def _attempt(self, u: Real, v: Real, maths: ModuleType) -> tuple[Real, Real]:
        """A candidate, and a margin that is negative if it is rejected."""
        total, log_second = self.first + self.second, math.log(self.second)
        logit = self.spread * maths.log(u / (1 - u))
        log_w = math.log(self.first) + logit
        larger = np.maximum(log_w, log_second) if maths is np else max(log_w, log_second)
        log_sum = larger + maths.log1p(maths.exp(-abs(log_w - log_second)))
        bound = (self.first + 1 / self.spread) * logit + total * (math.log(total) - log_sum)
        x = maths.exp((log_second if self.mirrored else log_w) - log_sum)
        return x, bound - maths.log(4 * u * u * v)

    def draw(self, stream: RandomStream) -> float:
        while True:
            x, margin = self._attempt(stream.uniform(), stream.uniform(), math)
            if not margin < 0:
                return x

    def attempts(self, uniforms: Floats) -> Floats:
        x, margin = self._attempt(uniforms[0], uniforms[1], np)
        return np.where(margin < 0, np.nan, x)


class Coin(EvenSampler):
    """0 or 1 with equal chances: the limit of the beta distribution as both shapes go to 0."""

    def draw(self, stream: RandomStream) -> float:
        return float(stream.uniform() >= 0.5)

    def attempts(self, uniforms: Floats) -> Floats:
        return np.floor(2 * uniforms.ravel())


def beta_sampler(a: float, b: float) -> EvenSampler:
    return Beta(a, b) if a > 0 else Coin()


class MeanSquare:
    """A chi-squared variable over its degrees of freedom; 1, at no cost, if they are infinite."""

    def __init__(self, df: float) -> None:
        self.shape = df / 2
        self.gamma = gamma_sampler(self.shape)

    def draw(self, stream: RandomStream) -> float:
        return self.gamma.draw(stream) / self.shape if self.shape < math.inf else 1.0

    def forecast(self, window: Window) -> Forecast:
        if self.shape == math.inf:
            return Forecast(np.ones(window.size).take, np.zeros(window.size, np.intp))
        values_at, lengths, _ = self.gamma.forecast(window).retried()
        return Forecast(lambda starts: values_at(starts) / self.shape, lengths)


def _ratio(numerator: float, denominator: float) -> float:
    """A gamma variable of tiny shape can underflow to 0."""
    return numerator / denominator if denominator else math.copysign(math.inf, numerator)


class Student:
    def __init__(self, df: float) -> None:
        self.variance = MeanSquare(df)

    def draw(self, stream: RandomStream) -> float:
        return _ratio(stream.normal(), math.sqrt(self.variance.draw(stream)))

    def forecast(self, window: Window) -> Forecast:
        variances_at, more, _ = self.variance.forecast(window)
        lengths = np.zeros_like(more)
        np.add(more[2:], 2, out=lengths[:-2], where=more[2:] > 0)

        def values_at(starts: Indices) -> Floats:
            variances = variances_at(np.minimum(starts + 2, window.size - 1))
            return window.normals_at(starts) / np.sqrt(variances)

        return Forecast(values_at, lengths)


def draw_student(stream: RandomStream, count: int, df: Floats) -> Floats:
    """Draws for positive degrees of freedom."""
    if is_constant(df):
        return draw_each(stream, Student, count, df)

    def forecast(window: Window) -> RowForecast:
        gamma = gamma_forecast_by_row(window)

        def values_at(starts: Indices, df: Floats) -> Floats:
            variances = gamma.values_at(starts + 2, df / 2) / (df / 2)
            return window.normals_at(starts) / np.sqrt(variances)

        return gamma.later(np.full(window.size, 2), values_at)

    return draw_rows(
        stream, forecast, lambda df: Student(df).draw(stream), _gamma_levels(df / 2), df
    )


class Sum:
    """The sum of two variables, drawn in turn."""

    def __init__(self, first: ChainSampler, second: ChainSampler) -> None:
        self.first, self.second = first, second

    def draw(self, stream: RandomStream) -> float:
        return self.first.draw(stream) + self.second.draw(stream)

    def forecast(self, window: Window) -> Forecast:
        return self.first.forecast(window).then(self.second.forecast(window), np.add)


class Fisher:
    def __init__(self, df1: float, df2: float) -> None:
        self.numerator, self.denominator = MeanSquare(df1), MeanSquare(df2)

    def draw(self, stream: RandomStream) -> float:
        return _ratio(self.numerator.draw(stream), self.denominator.draw(stream))

    def forecast(self, window: Window) -> Forecast:
        return self.numerator.forecast(window).then(self.denominator.forecast(window), np.divide)
