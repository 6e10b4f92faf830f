"""The bulk of a noncentral distribution, where scipy's series are quick and accurate.

They lose their digits in the far tails, and fail for extreme parameters. There each family has a
sum or an integral of its own, which holds everywhere but takes some thirty times as long.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from rlite.numerics.arrays import Floats
from rlite.numerics.cases import Condition, Reals, everywhere, floats, patch
from rlite.numerics.distributions.search import Cdf, continuous_quantile
from rlite.numerics.distributions.tails import both_tails

Rule = Callable[..., Floats]

# A tail that is found by subtraction keeps 11 digits down to here.
EDGE = 1e-4
# The lower tail of a Poisson mixture is a sum of positive terms, and keeps them much further.
LOWER_EDGE_OF_MIXTURE = 1e-30


def is_moderate(ncp: Reals, *degrees: Reals) -> Condition:
    """Whether scipy can be trusted with these parameters of a Poisson mixture."""
    moderate = (ncp >= 0) & (ncp <= 1000)
    for df in degrees:
        moderate = moderate & (df >= 0.5) & (df <= 1e5)
    return moderate


def where_usable(usable: Condition, rule: Rule, *arguments: Reals) -> Floats:
    """`rule(*arguments)`, and NaN in the places where it must not be asked."""
    if everywhere(usable):
        return floats(rule(*arguments))
    return patch(np.full(np.broadcast(*arguments).shape, np.nan), usable, rule, *arguments)


def mended(log_height: Floats, everywhere_rule: Rule, *arguments: Reals) -> Floats:
    """A log density, with the slow rule's value wherever the quick one gave none."""
    return patch(log_height, ~np.isfinite(log_height), everywhere_rule, *arguments)


def bulk_cdf(
    lower: Floats, far_cdf: Cdf, *arguments: Reals, edge: float, lower_tail: bool, log: bool
) -> Floats:
    """The probability asked for, from a lower tail that is accurate above `edge`, or is NaN."""
    p = np.minimum(lower, 1) if lower_tail else 1 - lower
    has_lower, has_upper = lower > edge, lower < 1 - EDGE
    known = has_lower & has_upper if log else has_lower if lower_tail else has_upper
    if log:
        p = np.log(p) if lower_tail else np.log1p(-lower)
    return patch(p, ~known, partial(far_cdf, lower_tail=lower_tail, log=log), *arguments)


def bulk_quantile(
    inverse: Rule,
    usable: Condition,
    cdf: Cdf,
    p: Reals,
    *parameters: Reals,
    lower_tail: bool,
    log: bool,
) -> Floats:
    """`inverse(lower tail, *parameters)` in the bulk, and a search along `cdf` elsewhere."""
    lower, upper = both_tails(p, lower_tail, log)
    x = where_usable(usable & (np.minimum(lower, upper) > EDGE), inverse, lower, *parameters)
    search = partial(continuous_quantile, cdf, lower_tail=lower_tail, log=log)
    return patch(x, ~np.isfinite(x), search, p, *parameters)
