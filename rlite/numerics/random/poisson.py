"""Poisson draws: by inversion for a small mean, and otherwise from a corrected normal."""

from __future__ import annotations

import math

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.random.continuous import Exponential
from rlite.numerics.random.inversion import draw_counts, invert
from rlite.numerics.random.rejection import Forecast, Window, tabulate
from rlite.numerics.random.stream import RandomStream

_LARGE_MEAN = 10


class LargeMeanPoisson:
    """Algorithm PD of Ahrens and Dieter (1982)."""

    def __init__(self, mean: float) -> None:
        self.mean = mean
        self.sd = math.sqrt(mean)
        # From here up, the Poisson probabilities exceed those of the rounded normal.
        self.always_accepted = math.floor(mean - 1.1484)
        self._known_masses: dict[int, tuple[float, float]] = {}

    def draw(self, stream: RandomStream) -> float:
        count = math.floor(self.mean + self.sd * stream.normal())
        if count >= self.always_accepted:
            return count
        if count >= 0 and stream.uniform() >= self._rejection_chance(count):
            return count
        while True:
            jump, u = Exponential.draw(stream), 2 * stream.uniform() - 1
            t = 1.8 + math.copysign(jump, u)
            if t > -0.6744:
                count = math.floor(self.mean + self.sd * t)
                log_wanted, log_normal = self._log_masses(count)
                excess = math.exp(log_wanted) - math.exp(log_normal)
                if 0.1069 / self.mean * abs(u) <= excess * math.exp(jump):
                    return count

    def forecast(self, window: Window) -> Forecast:
        counts = np.floor(self.mean + self.sd * window.normals)
        low = counts < self.always_accepted
        lengths = (low + 2) * (counts >= 0)
        u, shortfall = window.uniforms(2), self.mean - counts
        squeezed = 6 * self.mean * self.mean * u >= shortfall * shortfall * shortfall
        doubtful = np.flatnonzero(low & ~squeezed & (counts >= 0))
        lengths[doubtful] *= u[doubtful] >= tabulate(self._rejection_chance, counts[doubtful])
        return Forecast(counts, lengths)

    def _rejection_chance(self, count: int) -> float:
        log_wanted, log_normal = self._log_masses(count)
        return -math.expm1(log_wanted - log_normal)

    def _log_masses(self, count: int) -> tuple[float, float]:
        if count not in self._known_masses:
            self._known_masses[count] = self._log_mass(count), self._log_normal_mass(count)
        return self._known_masses[count]

    def _log_mass(self, count: int) -> float:
        if count < 1000:
            return count * math.log(self.mean) - self.mean - math.lgamma(count + 1)
        shortfall = self.mean - count
        deviance = shortfall - count * math.log1p(shortfall / count)
        return -deviance - 1 / (12 * count) - 0.5 * math.log(2 * math.pi * count)

    def _log_normal_mass(self, count: int) -> float:
        """The chance that the normal rounds down to `count`, by a series of Hermite polynomials."""
        square = ((count + 0.5 - self.mean) / self.sd) ** 2
        first = 1 / (24 * self.mean)
        second = 0.3 * first * first
        series = (
            1
            + first * (square - 1)
            + second * ((square - 6) * square + 3)
            + first * second / 7 * (((square - 15) * square + 45) * square - 15)
        )
        return math.log(series / (self.sd * math.sqrt(2 * math.pi))) - square / 2


def _by_inversion(uniforms: Floats, mean: Floats) -> Floats:
    return invert(uniforms, np.exp(-mean), mean, np.zeros(1))


def draw_poisson(stream: RandomStream, count: int, mean: Floats) -> Floats:
    """Draws for positive, finite means."""
    return draw_counts(stream, count, mean < _LARGE_MEAN, _by_inversion, LargeMeanPoisson, mean)


def draw_one_poisson(stream: RandomStream, mean: float) -> float:
    if mean == 0 or not math.isfinite(mean):
        return 0.0 if mean == 0 else math.nan
    if mean >= _LARGE_MEAN:
        return LargeMeanPoisson(mean).draw(stream)
    count, mass = 0, math.exp(-mean)
    rest = stream.uniform() - mass
    while rest > 0:
        count += 1
        mass *= mean / count
        rest -= mass
    return count
