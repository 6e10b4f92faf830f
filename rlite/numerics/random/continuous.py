"""Samplers for the exponential, gamma, beta, t and F distributions."""

from __future__ import annotations

import math
from bisect import bisect_left
from functools import cached_property
from itertools import accumulate
from types import ModuleType
from typing import NamedTuple, TypeVar

import numpy as np

from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.random.rejection import Forecast, Sampler, Window
from rlite.numerics.random.stream import RandomStream

Real = TypeVar("Real", float, Floats)

_LOG_TWO = math.log(2)
# The partial sums of log(2)^k / k!, which tend to 1.
_LOG_TWO_SERIES = (*accumulate(_LOG_TWO**k / math.factorial(k) for k in range(1, 12)), 1.0)


class Exponential:
    """Algorithm SA of Ahrens and Dieter (1972).

    The leading zero bits of a uniform give a multiple of log 2. The other bits give the rest, or
    say how many more uniforms to take the least of.
    """

    @staticmethod
    def draw(stream: RandomStream) -> float:
        whole, rest = 0.0, 2 * stream.uniform()
        while rest <= 1:
            whole, rest = whole + _LOG_TWO, 2 * rest
        rest -= 1
        if rest <= _LOG_TWO:
            return whole + rest
        more = bisect_left(_LOG_TWO_SERIES, rest) + 1
        return whole + min([stream.uniform() for _ in range(more)]) * _LOG_TWO

    @staticmethod
    def forecast(window: Window) -> Forecast:
        mantissas, exponents = np.frexp(window.uniforms())
        whole, rest = -_LOG_TWO * exponents, 2 * mantissas - 1
        values, lengths = whole + rest, (rest > 0).astype(np.intp)
        starts = np.flatnonzero(rest > _LOG_TWO)
        least = window.all_uniforms[starts + 1]
        for more, bound in enumerate(_LOG_TWO_SERIES[1:], start=2):
            least = np.minimum(least, window.all_uniforms[starts + more])
            values[starts], lengths[starts] = whole[starts] + least * _LOG_TWO, more + 1
            going = np.flatnonzero(rest[starts] > bound)
            starts, least = starts[going], least[going]
        return Forecast(values, lengths)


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
        jumps, lengths = Exponential.forecast(window)
        x[:-1][jumps[1:] < hurdle[:-1]] = np.nan
        return Forecast(x, np.append(lengths[1:] + (lengths[1:] > 0), 0))


# The paper's series in 1 / shape for the log of the quotient of densities at t = 0.
_QUOTIENT_SERIES = (0.04166669, 0.02083148, 0.00801191, 0.00144121, -7.388e-5, 2.4511e-4, 2.424e-4)
_LOWEST_UNDER_HAT = -0.71874483771719
# For fewer rejections in a window than this, arrays cost more than they save.
_WORTH_FORESEEING = 30
# So few draws still under the hat are quicker made step by step.
_STRAGGLERS = 3


class _LaplaceHat(NamedTuple):
    centre: float
    spread: float
    height: float


class LargeShapeGamma:
    """Algorithm GD of Ahrens and Dieter (1982): the square of a normal, corrected by rejection."""

    def __init__(self, shape: float) -> None:
        self.shape = shape
        self.root = math.sqrt(shape - 0.5)
        self.squeeze = 5.656854 - 12 * self.root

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
        t, u = window.normals.copy(), window.uniforms(2)
        lengths = (t < 0) + 2
        doubtful = np.flatnonzero(self.squeeze * u > t * t * t)
        rejected = doubtful[~(np.log1p(-u[doubtful]) <= self._log_quotient(t[doubtful], np))]
        lengths[rejected] = 0
        if rejected.size > _WORTH_FORESEEING:
            t[rejected], more = self._forecast_under_hat(window, rejected + 3)
            lengths[rejected] = (3 + more) * (more > 0)
        return Forecast((self.root + 0.5 * t) ** 2, lengths)

    def _draw_under_hat(self, stream: RandomStream) -> float:
        while True:
            jump, u = Exponential.draw(stream), 2 * stream.uniform() - 1
            t = self._hat.centre + math.copysign(self._hat.spread * jump, u)
            if t >= _LOWEST_UNDER_HAT and self._hat.height * abs(u) <= self._excess(t, jump, math):
                return t

    def _forecast_under_hat(self, window: Window, starts: Indices) -> Forecast:
        """The forecast from only these positions. The few that take many tries are not foreseen."""
        jumps, jump_lengths = Exponential.forecast(window)
        values, lengths = np.zeros(starts.size), np.zeros_like(starts)
        pending, at = np.arange(starts.size), starts
        while pending.size > _STRAGGLERS:
            known = (at < window.size) & (jump_lengths.take(at, mode="clip") > 0)
            pending, at = pending[known], at[known]
            jump, at = jumps[at], at + jump_lengths[at] + 1
            u = 2 * window.all_uniforms[at - 1] - 1
            t = self._hat.centre + np.copysign(self._hat.spread * jump, u)
            excess = self._excess(np.maximum(t, _LOWEST_UNDER_HAT), jump, np)
            accepted = (t >= _LOWEST_UNDER_HAT) & (self._hat.height * np.abs(u) <= excess)
            values[pending], lengths[pending] = t, (at - starts[pending]) * accepted
            pending, at = pending[~accepted], at[~accepted]
        return Forecast(values, lengths)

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

    @cached_property
    def _hat(self) -> _LaplaceHat:
        root = self.root
        if self.shape <= 3.686:
            centre, height = 0.463 + root + 0.178 * root**2, 0.195 / root - 0.079 + 0.16 * root
            return _LaplaceHat(centre, 1.235, height)
        if self.shape <= 13.022:
            return _LaplaceHat(1.654 + 0.0076 * root**2, 1.68 / root + 0.275, 0.062 / root + 0.024)
        return _LaplaceHat(1.77, 0.75, 0.1515 / root)


def gamma_sampler(shape: float) -> Sampler:
    return SmallShapeGamma(shape) if shape < 1 else LargeShapeGamma(shape)


class Beta:
    """Algorithms BB and BC of Cheng (1978): rejection from a log-logistic distribution."""

    def __init__(self, a: float, b: float) -> None:
        small, large = min(a, b), max(a, b)
        if small > 1:
            self.first, self.second = small, large
            self.spread = math.sqrt((a + b - 2) / (2 * a * b - a - b))
            self.mirrored = a > b
        else:
            self.first, self.second, self.spread = large, small, 1 / small
            self.mirrored = a <= b

    def _attempt(self, u: Real, v: Real) -> tuple[Real, Real]:
        """A candidate, and a margin that is negative if it is rejected."""
        total = self.first + self.second
        logit = self.spread * np.log(u / (1 - u))
        log_w = math.log(self.first) + logit
        log_sum = np.logaddexp(math.log(self.second), log_w)
        bound = (self.first + 1 / self.spread) * logit + total * (math.log(total) - log_sum)
        x = np.exp((math.log(self.second) if self.mirrored else log_w) - log_sum)
        return x, bound - np.log(4 * u * u * v)

    def draw(self, stream: RandomStream) -> float:
        while True:
            x, margin = self._attempt(stream.uniform(), stream.uniform())
            if not margin < 0:
                return x

    def forecast(self, window: Window) -> Forecast:
        x, margin = self._attempt(window.uniforms(), window.uniforms(1))
        return Forecast(np.where(margin < 0, np.nan, x), np.full(window.size, 2))


class Coin:
    """0 or 1 with equal chances: the limit of the beta distribution as both shapes go to 0."""

    def draw(self, stream: RandomStream) -> float:
        return float(stream.uniform() >= 0.5)

    def forecast(self, window: Window) -> Forecast:
        return Forecast(np.floor(2 * window.uniforms()), np.full(window.size, 1))


def beta_sampler(a: float, b: float) -> Sampler:
    return Beta(a, b) if a > 0 else Coin()


class MeanSquare:
    """A chi-squared variable over its degrees of freedom; 1, at no cost, if they are infinite."""

    def __init__(self, df: float) -> None:
        self.shape = df / 2
        self.gamma = gamma_sampler(self.shape)

    def draw(self, stream: RandomStream) -> float:
        return self.gamma.draw(stream) / self.shape if self.shape < math.inf else 1.0

    def forecast(self, window: Window) -> Forecast:
        values, lengths = self.gamma.forecast(window)
        return Forecast(values / self.shape, lengths * (self.shape < math.inf))


def _ratio(numerator: float, denominator: float) -> float:
    """A gamma variable of tiny shape can underflow to 0."""
    return numerator / denominator if denominator else math.copysign(math.inf, numerator)


class Student:
    def __init__(self, df: float) -> None:
        self.variance = MeanSquare(df)

    def draw(self, stream: RandomStream) -> float:
        return _ratio(stream.normal(), math.sqrt(self.variance.draw(stream)))

    def forecast(self, window: Window) -> Forecast:
        normals = Forecast(window.normals, np.full(window.size, 2))
        return normals.then(self.variance.forecast(window), lambda z, v: z / np.sqrt(v))


class Fisher:
    def __init__(self, df1: float, df2: float) -> None:
        self.numerator, self.denominator = MeanSquare(df1), MeanSquare(df2)

    def draw(self, stream: RandomStream) -> float:
        return _ratio(self.numerator.draw(stream), self.denominator.draw(stream))

    def forecast(self, window: Window) -> Forecast:
        return self.numerator.forecast(window).then(self.denominator.forecast(window), np.divide)
