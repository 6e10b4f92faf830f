"""Hypergeometric draws, by algorithms HIN and H2PE of Kachitvichyanukul and Schmeiser (1985)."""

from __future__ import annotations

import math

from rlite.numerics.random.stream import RandomStream


def draw_hypergeometric(stream: RandomStream, white: float, black: float, drawn: float) -> float:
    """Count the rarer colour in the smaller part of the urn, and work back from that."""
    total = white + black
    taken_is_larger = 2 * drawn >= total
    urn = _Urn(min(white, black), max(white, black), total - drawn if taken_is_larger else drawn)
    count = urn.draw(stream)
    if taken_is_larger:
        count = urn.few - count
    return drawn - count if white > black else count


class _Urn:
    def __init__(self, few: float, many: float, drawn: float) -> None:
        self.few, self.many, self.drawn = few, many, drawn
        self.highest = min(few, drawn)
        self.mode = int((drawn + 1) * (few + 1) / (few + many + 2))

    def draw(self, stream: RandomStream) -> float:
        if self.highest == 0:
            return 0
        return self._by_inversion(stream) if self.mode < 10 else self._by_rejection(stream)

    def _log_weight(self, x: float) -> float:
        cells = x, self.few - x, self.drawn - x, self.many - self.drawn + x
        return -sum(math.lgamma(int(cell) + 1) for cell in cells)

    def _step_ratio(self, x: float) -> float:
        """P(x) / P(x - 1)."""
        return (self.few - x + 1) * (self.drawn - x + 1) / x / (self.many - self.drawn + x)

    def _by_inversion(self, stream: RandomStream) -> float:
        few, many, drawn = self.few, self.many, self.drawn
        log_ways = math.lgamma(many + 1) - math.lgamma(many - drawn + 1)
        mass = math.exp(
            log_ways + math.lgamma(few + many - drawn + 1) - math.lgamma(few + many + 1)
        )
        count, rest = 0, stream.uniform() - mass
        while rest > 0 and count < self.highest and mass > 0:
            count += 1
            mass *= self._step_ratio(count)
            rest -= mass
        return count

    def _by_rejection(self, stream: RandomStream) -> float:
        """The hat is a rectangle with an exponential tail on each side."""
        total, peak = self.few + self.many, self._log_weight(self.mode)
        variance = (total - self.drawn) * self.drawn * self.few * self.many / (total - 1) / total**2
        radius = int(1.5 * math.sqrt(variance)) + 0.5
        left, right = self.mode + 0.5 - radius, self.mode + 0.5 + radius
        left_rate, right_rate = math.log(self._step_ratio(left)), -math.log(self._step_ratio(right))
        body = 2 * radius
        with_left = body + math.exp(self._log_weight(left) - peak) / left_rate
        area = with_left + math.exp(self._log_weight(right - 1) - peak) / right_rate
        while True:
            u, v = area * stream.uniform(), stream.uniform()
            if u < body:
                count = int(left + u)
            elif u <= with_left:
                count, v = int(left + math.log(v) / left_rate), v * (u - body) * left_rate
            else:
                count, v = int(right - math.log(v) / right_rate), v * (u - with_left) * right_rate
            if 0 <= count <= self.highest and v <= math.exp(self._log_weight(count) - peak):
                return count
