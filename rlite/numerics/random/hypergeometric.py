"""Hypergeometric draws, by algorithms HIN and H2PE of Kachitvichyanukul and Schmeiser (1985)."""

from __future__ import annotations

import math
from types import ModuleType

import numpy as np

from rlite.numerics.arrays import Floats, Real
from rlite.numerics.cases import everywhere
from rlite.numerics.random.inversion import invert_masses
from rlite.numerics.random.rejection import EvenSampler, draw_each, tabulate
from rlite.numerics.random.stream import RandomStream

_LARGE_MODE = 10
# With a mode below that, no uniform of 32 bits reaches this count.
_MOST_BY_INVERSION = 110


def draw_hypergeometric(
    stream: RandomStream, count: int, white: Floats, black: Floats, drawn: Floats
) -> Floats:
    """Count the rarer colour in the smaller part of the urn, and work back from that."""
    few, rest = np.minimum(white, black), white + black - drawn
    urn = few, np.maximum(white, black), np.minimum(drawn, rest)
    is_certain = everywhere((few == 0) | (urn[2] == 0))
    counts = (
        np.zeros(count) if is_certain else draw_each(stream, hypergeometric_sampler, count, *urn)
    )
    counts = np.where(drawn >= rest, few - counts, counts)
    return np.where(white > black, drawn - counts, counts)


def hypergeometric_sampler(few: float, many: float, drawn: float) -> EvenSampler:
    mode = int((drawn + 1) * (few + 1) / (few + many + 2))
    return (_SmallUrn if mode < _LARGE_MODE else _LargeUrn)(few, many, drawn, mode)


class _Urn(EvenSampler):
    def __init__(self, few: float, many: float, drawn: float, mode: int) -> None:
        self.few, self.many, self.drawn, self.mode = few, many, drawn, mode
        self.highest = min(few, drawn)

    def _log_weight(self, x: float) -> float:
        cells = x, self.few - x, self.drawn - x, self.many - self.drawn + x
        return -sum(math.lgamma(int(cell) + 1) for cell in cells)

    def _step_ratio(self, x: float) -> float:
        """P(x) / P(x - 1)."""
        return (self.few - x + 1) * (self.drawn - x + 1) / x / (self.many - self.drawn + x)


class _SmallUrn(_Urn):
    """By inversion. A count that is certain takes no uniform."""

    def draw(self, stream: RandomStream) -> float:
        if self.highest == 0:
            return 0
        count, mass = 0, self._mass_at_zero()
        rest = stream.uniform() - mass
        while rest > 0 and count < self.highest and mass > 0:
            count += 1
            mass *= self._step_ratio(count)
            rest -= mass
        return count

    def attempts(self, uniforms: Floats) -> Floats:
        counts = range(1, int(min(self.highest, _MOST_BY_INVERSION)) + 1)
        masses = np.array([self._mass_at_zero(), *map(self._step_ratio, counts)]).cumprod()
        return invert_masses(masses, uniforms.ravel())

    def _mass_at_zero(self) -> float:
        few, many, drawn = self.few, self.many, self.drawn
        log_ways = math.lgamma(many + 1) - math.lgamma(many - drawn + 1)
        return math.exp(
            log_ways + math.lgamma(few + many - drawn + 1) - math.lgamma(few + many + 1)
        )


class _LargeUrn(_Urn):
    """By rejection. The hat is a rectangle with an exponential tail on each side."""

    width = 2

    def __init__(self, few: float, many: float, drawn: float, mode: int) -> None:
        super().__init__(few, many, drawn, mode)
        total, self.peak = few + many, self._log_weight(mode)
        variance = (total - drawn) * drawn * few * many / (total - 1) / total**2
        radius = int(1.5 * math.sqrt(variance)) + 0.5
        self.left, self.right = mode + 0.5 - radius, mode + 0.5 + radius
        self.left_rate = math.log(self._step_ratio(self.left))
        self.right_rate = -math.log(self._step_ratio(self.right))
        with_left = 2 * radius + self._relative_mass(self.left) / self.left_rate
        area = with_left + self._relative_mass(self.right - 1) / self.right_rate
        self.areas = 2 * radius, with_left, area

    def draw(self, stream: RandomStream) -> float:
        body, with_left, area = self.areas
        while True:
            u, v = area * stream.uniform(), stream.uniform()
            x, v = (self.left + u, v) if u < body else self._tails(u, v, math)[u > with_left]
            if v <= self._relative_mass(int(x)) > 0:
                return int(x)

    def attempts(self, uniforms: Floats) -> Floats:
        body, with_left, area = self.areas
        u, v = area * uniforms[0], uniforms[1]
        x, outer = self.left + u, np.flatnonzero(u >= body)
        x[outer], v[outer] = np.where(u[outer] <= with_left, *self._tails(u[outer], v[outer], np))
        masses = tabulate(self._relative_mass, np.trunc(x, out=x))
        return np.where((v <= masses) & (masses > 0), x + 0.0, np.nan)

    def _tails(self, u: Real, v: Real, maths: ModuleType) -> list[tuple[Real, Real]]:
        """The point and its height, were it in the left tail and were it in the right."""
        (body, with_left, _), log_v = self.areas, maths.log(v)
        return [
            (self.left + log_v / self.left_rate, v * (u - body) * self.left_rate),
            (self.right - log_v / self.right_rate, v * (u - with_left) * self.right_rate),
        ]

    def _relative_mass(self, x: float) -> float:
        return math.exp(self._log_weight(x) - self.peak) if 0 <= x <= self.highest else 0.0
