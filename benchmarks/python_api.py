"""`rlite.lm` against statsmodels, from a pandas frame to the text of the summary.

    python benchmarks/python_api.py [--rows 2e6]

Each time is the best of several. The exit status is 1 if rlite is not ten times faster.
"""

import argparse
import sys
import time

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

import rlite

TARGET = 10


def sample(rows, predictors):
    random = np.random.default_rng(1)
    frame = pd.DataFrame({f"x{at}": random.normal(size=rows) for at in range(predictors)})
    formula = "y ~ " + " + ".join(frame.columns)
    return formula, frame.assign(y=frame.sum(axis=1) + random.normal(size=rows))


def with_rlite(formula, frame):
    fit = rlite.lm(formula, frame)
    return fit, str(fit.summary())


def with_statsmodels(formula, frame):
    fit = smf.ols(formula, frame).fit()
    return fit, str(fit.summary())


def best_time(run, formula, frame, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        run(formula, frame)
        times.append(time.perf_counter() - start)
    return min(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=float, default=2e6, help="the rows of the large case")
    large = int(parser.parse_args().rows)
    small = sample(50, 1)
    np.testing.assert_allclose(
        with_rlite(*small)[0].coefficients, with_statsmodels(*small)[0].params
    )
    print(f"{'rows':>10} {'predictors':>10} {'rlite':>11} {'statsmodels':>11} {'ratio':>6}")
    ratios = []
    for rows, predictors, repeats in ((50, 1, 200), (50, 20, 100), (large, 20, 2)):
        case = sample(rows, predictors)
        ours, theirs = (best_time(run, *case, repeats) for run in (with_rlite, with_statsmodels))
        ratios.append(theirs / ours)
        times = f"{ours * 1e3:8.2f} ms {theirs * 1e3:8.2f} ms"
        print(f"{rows:>10,} {predictors:>10} {times} {ratios[-1]:6.1f}")
    return int(min(ratios) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
