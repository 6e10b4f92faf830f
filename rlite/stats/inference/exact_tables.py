"""Fisher's exact test: the chance of a table among all tables with the same margins."""

import math
import sys
from collections import defaultdict
from collections.abc import Callable

import numpy as np
from scipy.special import gammaln, softmax

from rlite.errors import RError
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.roots import find_root
from rlite.stats.inference.result import (
    Alternative,
    HypothesisTest,
    sided_interval,
    tail_area,
)

METHOD = "Fisher's Exact Test for Count Data"
# Tables whose chances agree this closely count as equally likely.
_TIE = 1e-7
_MOST_CELLS = 20_000_000
_MOST_BRANCHES = 500_000


class _FirstCell:
    """The distribution of the first cell of a 2 x 2 table, given the margins."""

    def __init__(self, table: Indices) -> None:
        (a, b), (c, d) = table.tolist()
        _require_feasible(min(a, d) + min(b, c), _MOST_CELLS)
        # Every other table adds the same amount to one diagonal and takes it from the other.
        self.moves = np.arange(-min(a, d), min(b, c) + 1.0)
        cells = (a + self.moves, b - self.moves, c - self.moves, d + self.moves)
        self._log_weights = -sum(gammaln(cell + 1) for cell in cells)

    def chances(self, odds_ratio: float) -> Floats:
        if odds_ratio in (0, math.inf):
            return np.where(self.moves == self.moves[-1 if odds_ratio else 0], 1.0, 0.0)
        chances: Floats = softmax(self._log_weights + self.moves * math.log(odds_ratio))
        return chances

    def at_most(self, odds_ratio: float) -> float:
        return float(self.chances(odds_ratio)[self.moves <= 0].sum())

    def at_least(self, odds_ratio: float) -> float:
        return float(self.chances(odds_ratio)[self.moves >= 0].sum())

    def no_likelier(self, odds_ratio: float) -> float:
        chances = self.chances(odds_ratio)
        return float(chances[chances <= chances[self.moves == 0] * (1 + _TIE)].sum())


def two_by_two_test(
    table: Indices,
    odds_ratio: float = 1,
    alternative: Alternative = "two.sided",
    level: float = 0.95,
) -> HypothesisTest:
    """The test of an odds ratio, with its conditional maximum likelihood estimate."""
    cell = _FirstCell(table)
    tail = {"two.sided": cell.no_likelier, "less": cell.at_most, "greater": cell.at_least}
    is_least, is_most = cell.moves[0] == 0, cell.moves[-1] == 0
    area = tail_area(level, alternative)
    lower = 0.0 if is_least else _solve_odds(lambda odds: cell.at_least(odds) - area)
    upper = math.inf if is_most else _solve_odds(lambda odds: area - cell.at_most(odds))
    if is_least or is_most:
        estimate = 0.0 if is_least else math.inf
    else:
        estimate = _solve_odds(lambda odds: float(cell.chances(odds) @ cell.moves))
    return HypothesisTest(
        METHOD,
        min(tail[alternative](odds_ratio), 1.0),
        alternative=alternative,
        null_value={"odds ratio": odds_ratio},
        estimate={"odds ratio": estimate},
        interval=sided_interval(lower, upper, level, alternative, (0.0, math.inf)),
    )


def larger_table_test(table: Indices) -> HypothesisTest:
    """The total chance of tables no likelier than this one (Mehta and Patel, 1983).

    Tables are built a column at a time. Those that leave the same row totals to fill share a
    node, which keeps the distinct log chances of its paths and the total chance of each.
    """
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    if min(table.shape) < 2:
        return HypothesisTest(METHOD, 1.0, alternative="two.sided")
    if table.shape[0] > table.shape[1]:
        table = table.T
    table = table[:, table.sum(axis=0).argsort()]
    remaining = table[:, ::-1].cumsum(axis=1)[:, ::-1]
    threshold = _log_chances(table.T, remaining.T).sum() + _TIE
    *first_totals, last_free_total, _ = table.sum(axis=0).tolist()

    nodes = {tuple(remaining[:, 0].tolist()): (np.zeros(1), np.ones(1))}
    for total in first_totals:
        nodes = _add_column(nodes, total)
    p_value, cells = 0.0, 0
    for rows, (logs, masses) in nodes.items():
        endings = _log_chances(_columns(rows, last_free_total), np.array(rows))
        _require_feasible(cells := cells + len(endings), _MOST_CELLS)
        mass_up_to = np.append(0, masses.cumsum())
        p_value += np.exp(endings) @ mass_up_to[logs.searchsorted(threshold - endings)]
    return HypothesisTest(METHOD, min(float(p_value), 1.0), alternative="two.sided")


def _add_column(
    nodes: dict[tuple[int, ...], tuple[Floats, Floats]], total: int
) -> dict[tuple[int, ...], tuple[Floats, Floats]]:
    arrivals: defaultdict[tuple[int, ...], list[tuple[Floats, Floats]]] = defaultdict(list)
    branches = cells = 0
    for rows, (logs, masses) in nodes.items():
        columns = _columns(rows, total)
        _require_feasible(branches := branches + len(columns), _MOST_BRANCHES)
        _require_feasible(cells := cells + len(columns) * len(logs), _MOST_CELLS)
        steps = _log_chances(columns, np.array(rows))
        for rest, step in zip(np.sort(rows - columns).tolist(), steps, strict=True):
            arrivals[tuple(rest)].append((logs + step, masses * math.exp(step)))
    return {rows: _merge(paths) for rows, paths in arrivals.items()}


def _merge(paths: list[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    logs, masses = (np.concatenate(parts) for parts in zip(*paths, strict=True))
    distinct, which = np.unique(logs.round(9), return_inverse=True)
    return distinct, np.bincount(which, masses).astype(np.float64)


def _columns(rows: tuple[int, ...], total: int) -> Indices:
    """Every way to take `total` counts from rows that hold so many, one way to a line."""
    ways = np.zeros((1, 0), np.intp)
    later = sum(rows)
    for row in rows:
        later -= row
        needed = total - ways.sum(axis=1)
        least = np.maximum(needed - later, 0)
        choices = np.minimum(needed, row) - least + 1
        _require_feasible(choices.sum() * len(rows), _MOST_CELLS)
        counts = np.arange(choices.sum()) - np.repeat(choices.cumsum() - choices - least, choices)
        ways = np.column_stack((np.repeat(ways, choices, axis=0), counts))
    return ways


def _log_chances(columns: Indices, rows: Indices) -> Floats:
    """The multivariate hypergeometric chance of drawing each line of `columns` from `rows`."""

    def log_choose(n: Indices, k: Indices) -> Floats:
        return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))

    ways: Floats = log_choose(rows, columns).sum(axis=-1)
    return ways - log_choose(rows.sum(axis=-1), columns.sum(axis=-1))


def _solve_odds(rising: Callable[[float], float]) -> float:
    """The odds ratio at which a function is zero, sought through its inverse if above one."""
    at_even_odds = rising(1)
    if at_even_odds > 0:
        return find_root(rising, 0, 1)
    return 1 / find_root(lambda inverse: rising(1 / inverse), sys.float_info.epsilon, 1)


def _require_feasible(work: int, limit: int) -> None:
    if work > limit:
        raise RError(
            "the table is too large for the exact test",
            "Give simulate.p.value = TRUE, or use chisq.test().",
        )
