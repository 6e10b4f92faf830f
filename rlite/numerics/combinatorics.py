"""Binomial coefficients."""

import numpy as np

from rlite.numerics.arrays import Floats

# With fewer factors than this, their product is more accurate than the beta function.
_FEW_FACTORS = 30


def choose(n: Floats, k: Floats) -> Floats:
    """n (n - 1) ... (n - k + 1) / k!, for any real `n` and whole `k` of one shape."""
    whole = n == np.rint(n)
    k = np.where(whole & (n >= 0), np.minimum(k, n - k), k)
    result = np.where(k < 0, 0.0, 1.0)
    with np.errstate(all="ignore"):
        for factor in range(1, int(k.max(initial=0, where=k < _FEW_FACTORS)) + 1):
            result *= np.where(factor <= k, (n - factor + 1) / factor, 1)
        if (many := k >= _FEW_FACTORS).any():
            result[many] = _sign(n[many], k[many]) * np.exp(log_choose(n[many], k[many]))
    return np.where(np.isnan(k) | np.isnan(n), np.nan, np.where(whole, np.rint(result), result))


def log_choose(n: Floats, k: Floats) -> Floats:
    """The logarithm of the size of a binomial coefficient."""
    from scipy.special import betaln, gammaln

    n = np.where(n < 0, k - n - 1, n)
    with np.errstate(all="ignore"):
        by_beta = -np.log1p(n) - betaln(n - k + 1, k + 1)
        by_gamma = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
    logs = np.where(n - k + 1 > 0, by_beta, by_gamma)
    return np.select([k < 0, (k == 0) | (k == n)], [-np.inf, 0.0], logs)


def _sign(n: Floats, k: Floats) -> Floats:
    negative_factors = np.clip(k - np.floor(n) - 1, 0, k)
    return 1 - 2 * (negative_factors % 2)
