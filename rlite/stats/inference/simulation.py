"""P-values for counts from simulated counts, drawn in R's order from the session's stream."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from scipy.special import gammaln

from rlite.errors import RError
from rlite.numerics.arrays import Floats
from rlite.numerics.digits import number_to_text
from rlite.numerics.random.stream import RandomStream
from rlite.numerics.random.tables import draw_table
from rlite.stats.inference.counts import CountFit, pearson_statistic
from rlite.stats.inference.result import HypothesisTest

# A simulated statistic this close to the one seen differs from it only by rounding.
_ALMOST_ONE = 1 - 64 * np.finfo(np.float64).eps


def tables_like(table: Floats, count: int, stream: RandomStream) -> Iterator[Floats]:
    """Random tables with the margins of `table`."""
    rows, columns = (table.sum(axis=axis).astype(np.intp).tolist() for axis in (1, 0))
    if sum(rows) != sum(columns) or 0 in rows or 0 in columns:
        raise RError("cannot compute simulated p-value with zero marginals or fractional counts")
    return (np.array(draw_table(stream, rows, columns), np.float64) for _ in range(count))


def simulate_pearson(
    test: HypothesisTest, fit: CountFit, draws: Iterable[Floats]
) -> HypothesisTest:
    """Judge Pearson's statistic against its values on simulated counts."""
    return _simulate(test, lambda x: pearson_statistic(x, fit.expected), fit.observed, draws)


def simulate_fisher(test: HypothesisTest, table: Floats, draws: Iterable[Floats]) -> HypothesisTest:
    """Judge the chance of a table against the chances of simulated ones."""
    return _simulate(test, lambda x: float(gammaln(x + 1).sum()), table, draws)


def _simulate(
    test: HypothesisTest,
    statistic: Callable[[Floats], float],
    observed: Floats,
    draws: Iterable[Floats],
) -> HypothesisTest:
    """The data count as one more simulation (Hope, 1968)."""
    simulated = np.fromiter(map(statistic, draws), np.float64)
    as_extreme = np.count_nonzero(simulated >= _ALMOST_ONE * statistic(observed))
    basis = f"(based on {number_to_text(float(len(simulated)))} replicates)"
    return test._replace(
        method=f"{test.method} with simulated p-value\n\t {basis}",
        p_value=(1 + int(as_extreme)) / (1 + len(simulated)),
    )
