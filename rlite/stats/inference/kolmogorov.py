"""Kolmogorov-Smirnov tests of whole distributions. The samples hold no NaN."""

import math

import numpy as np

from rlite.errors import RError, warn
from rlite.numerics.arrays import Floats, Mask
from rlite.numerics.ranks import order_and_ties
from rlite.stats.inference.result import Alternative, HypothesisTest

_LABELS = {"two.sided": "D", "greater": "D^+", "less": "D^-"}
_LARGEST_MATRIX = 2000


def one_sample_test(
    probabilities: Floats, alternative: Alternative, *, exact: bool | None, has_ties: bool
) -> HypothesisTest:
    """The test of a continuous distribution, given its values at the sorted sample."""
    n = len(probabilities)
    if has_ties:
        warn("ties should not be present for the one-sample Kolmogorov-Smirnov test")
    excess = np.arange(1, n + 1) / n - probabilities
    gap = float(_gaps(np.concatenate((excess, excess - 1 / n)), alternative).max())
    if exact is None:
        exact = n < 100 and not has_ties
    if not exact or math.isnan(gap):
        p_value = _limiting_tail(math.sqrt(n) * gap, alternative)
    elif alternative == "two.sided":
        p_value = _kolmogorov_tail(gap, n)
    else:
        p_value = _one_sided_tail(gap, n)
    return _result("one-sample", "the null hypothesis", gap, p_value, alternative, exact)


def two_sample_test(
    x: Floats, y: Floats, alternative: Alternative, *, exact: bool | None
) -> HypothesisTest:
    """The test that two samples share a distribution; an exact p-value allows for ties."""
    m, n = len(x), len(y)
    order, tied = order_and_ties(np.concatenate((x, y)))
    visible = np.append(~tied, True)
    # In units of 1 / (m n) the gaps are whole numbers, and compare exactly.
    gap = float(_gaps(np.where(order < m, n, -m).cumsum()[visible], alternative).max())
    if exact is None:
        exact = m * n < 10_000
    if exact:
        p_value = _smirnov_tail(gap, m, n, visible, alternative)
    else:
        if tied.any():
            warn("p-value will be approximate in the presence of ties")
        p_value = _limiting_tail(gap / math.sqrt(m * n * (m + n)), alternative)
    return _result("two-sample", "that of y", gap / (m * n), p_value, alternative, exact)


def _result(
    kind: str, reference: str, gap: float, p_value: float, alternative: Alternative, exact: bool
) -> HypothesisTest:
    side = "above" if alternative == "greater" else "below"
    one_sided = f"the CDF of x lies {side} {reference}"
    return HypothesisTest(
        f"{'Exact' if exact else 'Asymptotic'} {kind} Kolmogorov-Smirnov test",
        float(np.clip(p_value, 0, 1)),
        {_LABELS[alternative]: gap + 0.0},
        alternative="two-sided" if alternative == "two.sided" else one_sided,
    )


def _gaps(differences: Floats, alternative: Alternative) -> Floats:
    if alternative == "two.sided":
        return np.abs(differences)
    return differences if alternative == "greater" else -differences


def _limiting_tail(z: float, alternative: Alternative) -> float:
    from scipy.special import kolmogorov

    if alternative != "two.sided":
        return math.exp(-2 * z * z)
    if 0 < z < 1:
        # R stops at this first term of the series, which can show in the fourth digit.
        return 1 - math.sqrt(2 * math.pi) / z * math.exp(-((math.pi / z) ** 2) / 8)
    return float(kolmogorov(z))


def _one_sided_tail(gap: float, n: int) -> float:
    from scipy.special import smirnov

    return float(smirnov(n, gap))


def _kolmogorov_tail(gap: float, n: int) -> float:
    """The two-sided tail, by the matrix power of Marsaglia, Tsang and Wang (2003)."""
    # Far out, a sample as good as never strays on both sides, and one minus the cdf is noise.
    if (either_side := 2 * _one_sided_tail(gap, n)) < 1e-4:
        return either_side
    k = int(n * gap) + 1
    size, h = 2 * k - 1, k - n * gap
    if size > _LARGEST_MATRIX:
        raise RError("the sample is too large for an exact p-value", "Use exact = FALSE.")
    steps = np.subtract.outer(np.arange(size), np.arange(size)) + 1
    matrix = (steps >= 0).astype(np.float64)
    powers = h ** np.arange(1, size + 1)
    matrix[:, 0] -= powers
    matrix[-1] -= powers[::-1]
    matrix[-1, 0] += max(2 * h - 1, 0) ** size
    matrix *= np.append(1, np.cumprod(1 / np.arange(1, size + 1)))[steps.clip(0)]
    # Dividing by e makes the entries Poisson chances, whose powers stay in range.
    central = np.linalg.matrix_power(matrix / math.e, n)[k - 1, k - 1]
    return float(1 - central * math.exp(math.lgamma(n + 1) + n - n * math.log(n)))


def _smirnov_tail(gap: float, m: int, n: int, visible: Mask, alternative: Alternative) -> float:
    """The chance that a random interleaving of the samples opens `gap` at a visible step."""
    taken = np.arange(m + 1.0)
    chances = np.zeros(m + 1)
    chances[0] = 1
    tail = 0.0
    for step, is_visible in enumerate(visible):
        from_x = chances * (m - taken) / (m + n - step)
        chances *= (n - step + taken) / (m + n - step)
        chances[1:] += from_x[:-1]
        if is_visible:
            beyond = _gaps(taken * n - (step + 1 - taken) * m, alternative) >= gap
            tail += chances[beyond].sum()
            chances[beyond] = 0
    return tail
