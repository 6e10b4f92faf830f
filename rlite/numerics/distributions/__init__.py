"""Probability distributions, one to a module, each with `density`, `cdf` and `quantile`.

Arguments are floats or arrays that broadcast together. Parameters outside their domain give NaN,
silently. With `log=True` a probability is given or taken as its logarithm, which stays accurate
where the probability itself would round to 0 or to 1.
"""
