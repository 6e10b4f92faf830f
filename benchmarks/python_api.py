"""`rlite.lm` against statsmodels, from a pandas frame to the summary and to its text.

    python benchmarks/python_api.py [--rows 2e6]

Each time is the best of several. The exit status is 1 if `summary()` is not ten times faster.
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
    return rlite.lm(formula, frame).summary()


def with_statsmodels(formula, frame):
    return smf.ols(formula, frame).fit().summary()


def best_times(summarise, case, repeats):
    """The time to get the summary, and the time to get it and its text."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        summary = summarise(*case)
        made = time.perf_counter()
        str(summary)
        times.append((made - start, time.perf_counter() - start))
        del summary
    return np.min(times, axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=float, default=2e6, help="the rows of the large case")
    large = int(parser.parse_args().rows)
    small = sample(50, 20)
    np.testing.assert_allclose(rlite.lm(*small).coefficients, smf.ols(*small).fit().params)
    print("| Rows | Predictors | Up to | rlite | statsmodels | Ratio |\n|---|---|---|---|---|---|")
    ratios = []
    for rows, predictors, repeats in ((50, 1, 200), (50, 20, 50), (large, 20, 4)):
        case = sample(rows, predictors)
        ours, theirs = (best_times(run, case, repeats) for run in (with_rlite, with_statsmodels))
        ratios.append(theirs[0] / ours[0])
        for stage, own, other in zip(("`summary()`", "Its text"), ours, theirs, strict=True):
            times = f"{own * 1e3:,.2f} ms | {other * 1e3:,.2f} ms"
            print(f"| {rows:,} | {predictors} | {stage} | {times} | {other / own:.1f} |")
    return int(min(ratios) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
