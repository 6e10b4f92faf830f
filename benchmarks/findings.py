"""How often `diagnose` cries wolf, and how often it names a real fault.

    python benchmarks/findings.py [clean] [trivial] [clear] [--scale 0.2]

Every sample is seeded. The exit status is 1 if a rate misses its target.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.stats.findings.diagnosis import diagnose
from rlite.stats.linear_model import LinearFit

SAMPLES = {20: 2000, 100: 1000, 1000: 400, 100_000: 30}
MOST_FALSE_ALARMS, FEWEST_RIGHT = 0.10, 0.95


class Sample(NamedTuple):
    y: Floats
    predictors: tuple[Floats, ...] = ()
    groups: Floats | None = None
    weights: Floats | None = None

    def findings(self) -> list[str]:
        levels = () if self.groups is None else np.unique(self.groups)[1:]
        indicators = [1.0 * (self.groups == level) for level in levels]
        design = Design(len(self.y), [()]).extended(*self.predictors, *indicators)
        named = {f"x{at}": x for at, x in enumerate(self.predictors)}
        return diagnose(LinearFit(design, self.y, self.weights), named).names


Draw = Callable[[Generator, int], Sample]
Part = Callable[[Generator, Floats], Floats | float]


def normal_x(rng: Generator, n: int) -> Floats:
    return rng.normal(size=n)


def skewed_x(rng: Generator, n: int) -> Floats:
    return rng.lognormal(size=n)


def even_x(rng: Generator, n: int) -> Floats:
    return np.sort(rng.uniform(-2, 2, n))


def noise(rng: Generator, x: Floats) -> Floats:
    return rng.normal(size=len(x))


def line(
    errors: Part = noise,
    bend: Callable[[Floats], Floats | float] = lambda x: 0.0,
    xs: Callable[[Generator, int], Floats] = normal_x,
) -> Draw:
    def draw(rng: Generator, n: int) -> Sample:
        x = xs(rng, n)
        return Sample(x + bend(x) + errors(rng, x), (x,))

    return draw


def dependent(correlation: float) -> Part:
    def errors(rng: Generator, x: Floats) -> Floats:
        from scipy.signal import lfilter

        return np.asarray(lfilter([1], [1, -correlation], rng.normal(size=len(x) + 50))[50:])

    return errors


def groups(sds: tuple[float, ...] = (1, 1, 1, 1), with_x: bool = False) -> Draw:
    def draw(rng: Generator, n: int) -> Sample:
        codes = rng.choice(4, n, p=(0.4, 0.3, 0.2, 0.1)) if with_x else np.arange(n) * 4 // n
        x = normal_x(rng, n) * with_x
        y = codes + x + np.take(sds, codes) * rng.normal(size=n)
        return Sample(y, (x,) if with_x else (), codes.astype(float))

    return draw


def weighted(bend: float = 0.0, honest: bool = True) -> Draw:
    def draw(rng: Generator, n: int) -> Sample:
        x = normal_x(rng, n)
        weights = np.exp(x + rng.normal(size=n) / 2)
        errors = noise(rng, x) / (np.sqrt(weights) if honest else 1)
        return Sample(x + bend * x**2 + errors, (x,), weights=weights)

    return draw


def several(bend: float = 0.0) -> Draw:
    def draw(rng: Generator, n: int) -> Sample:
        a, c = normal_x(rng, n), skewed_x(rng, n)
        b = a / 2 + normal_x(rng, n)
        return Sample(a + b + c + bend * b**2 + noise(rng, a), (a, b, c))

    return draw


def moved(count: int, up: float, to_x: float | None = None) -> Draw:
    def draw(rng: Generator, n: int) -> Sample:
        x, rows = normal_x(rng, n), rng.choice(n, count, replace=False)
        if to_x is not None:
            x[rows] = to_x + 0.2 * rng.normal(size=count)
        y = x + noise(rng, x)
        y[rows] += up
        return Sample(y, (x,))

    return draw


CLEAN: dict[str, Draw] = {
    "Normal x": line(),
    "Uniform x, sorted": line(xs=even_x),
    "Skewed x (lognormal)": line(xs=skewed_x),
    "Four equal groups, sorted": groups(),
    "Four unequal groups and x": groups(with_x=True),
    "Weights": weighted(),
    "Three predictors, one skewed": several(),
}
TRIVIAL: dict[str, Draw] = {
    "A curve of 0.05 x^2": line(bend=lambda x: 0.05 * x**2),
    "SD of exp(0.05 x)": line(lambda rng, x: noise(rng, x) * np.exp(0.05 * x)),
    "Errors from t on 20 df": line(lambda rng, x: rng.standard_t(20, len(x))),
    "Errors with skewness 0.2": line(lambda rng, x: rng.gamma(100, 0.1, len(x))),
    "Lag-1 correlation of 0.05": line(dependent(0.05)),
    "One row 6 SDs out": moved(1, 6),
}
CLEAR: dict[str, tuple[str, Draw]] = {
    "A curve of 0.7 x^2": ("curve", line(bend=lambda x: 0.7 * x**2)),
    "exp(1.5 x), sorted by x": ("curve", line(bend=lambda x: np.exp(1.5 * x), xs=even_x)),
    "4 log(x), skewed x": ("curve", line(bend=lambda x: 4 * np.log(x), xs=skewed_x)),
    "A curve, with weights": ("curve", weighted(bend=0.7)),
    "A curve in one of three predictors": ("curve", several(bend=1)),
    "SD of exp(0.6 x)": ("spread", line(lambda rng, x: noise(rng, x) * np.exp(0.6 * x))),
    "SD in proportion to skewed x": (
        "spread",
        line(lambda rng, x: noise(rng, x) * x / 3, xs=skewed_x),
    ),
    "One group with 4 times the SD": ("spread", groups((1, 4, 1, 1))),
    "Weights that the errors do not follow": ("spread", weighted(honest=False)),
    "Exponential errors": ("normality", line(lambda rng, x: rng.exponential(size=len(x)))),
    "Lognormal errors": ("normality", line(lambda rng, x: rng.lognormal(size=len(x)))),
    "Lag-1 correlation of 0.6": ("order", line(dependent(0.6))),
    "The same, sorted by x": ("order", line(dependent(0.6), xs=even_x)),
    "One row 7 SDs out": ("outlier", moved(1, 7)),
    "A block of 15 rows, 10 SDs out": ("outlier", moved(15, 10)),
    "A block of 10 at x = 5, 10 SDs out": ("outlier", moved(10, -10, to_x=5)),
    "One row at x = 15, 12 SDs out": ("influence", moved(1, -12, to_x=15)),
}


def simulate(draw: Draw, n: int, samples: float) -> list[list[str]]:
    rng = np.random.default_rng(n)
    return [draw(rng, n).findings() for _ in range(max(1, round(samples)))]


def share(results: list[list[str]], counts: Callable[[list[str]], object] = bool) -> float:
    return sum(bool(counts(names)) for names in results) / len(results)


def row(*cells: object) -> None:
    texts = (f"{cell:.1%}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def clean(scale: float) -> bool:
    heading("Clean data: any finding", *(f"{n:,} rows" for n in SAMPLES))
    rates = []
    for name, draw in CLEAN.items():
        rates.append([share(simulate(draw, n, count * scale)) for n, count in SAMPLES.items()])
        row(name, *rates[-1])
    return max(map(max, rates)) <= MOST_FALSE_ALARMS


def trivial(scale: float) -> bool:
    heading("Trivial departure, 100,000 rows", "Any finding")
    rates = []
    for name, draw in TRIVIAL.items():
        rates.append(share(simulate(draw, 100_000, SAMPLES[100_000] * scale)))
        row(name, rates[-1])
    return not any(rates)


def clear(scale: float) -> bool:
    heading("Clear departure, 100 rows", "Right name", "Named", "Named alone", "Commonest other")
    rates = []
    for name, (right, draw) in CLEAR.items():
        results = simulate(draw, 100, 500 * scale)
        others = Counter(one for names in results for one in names if one != right)
        rates.append(share(results, {right}.intersection))
        alone = share(results, [right].__eq__)
        row(
            name,
            f"`{right}`",
            rates[-1],
            alone,
            *[f"`{one}`" for one, _ in others.most_common(1)] or [""],
        )
    return min(rates) >= FEWEST_RIGHT


def main() -> int:
    tables = {table.__name__: table for table in (clean, trivial, clear)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"some of {', '.join(tables)}; all by default")
    parser.add_argument(
        "--scale", type=float, default=1.0, help="multiplies the numbers of samples"
    )
    arguments = parser.parse_args()
    met = [tables[name](arguments.scale) for name in arguments.tables or tables]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
