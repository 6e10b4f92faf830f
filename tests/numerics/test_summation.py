import json
import math
from fractions import Fraction
from itertools import accumulate
from pathlib import Path

import numpy as np
import pytest

from rlite.numerics import summation

NIST = Path(__file__).parents[3] / "shared" / "nist" / "univariate"


def awkward(length):
    rng = np.random.default_rng(length)
    return rng.normal(size=length) * 10.0 ** rng.integers(-6, 7, length)


def exact_sum(x):
    return sum(map(Fraction, x.tolist()))


@pytest.mark.parametrize("length", [1, 3, 32, 401, 40_000])
def test_sums_and_means_are_rounded_once(length):
    x = awkward(length)
    exact = exact_sum(x)
    assert summation.total(x) == float(exact)
    assert summation.mean(x) == float(exact / length)


@pytest.mark.parametrize("shape", [(3, 200), (200, 3), (9000, 2)])
def test_columns_are_as_accurate_as_vectors(shape):
    x = awkward(math.prod(shape)).reshape(shape)
    exact = [exact_sum(column) for column in x.T]
    assert summation.column_totals(x).tolist() == [float(each) for each in exact]
    assert summation.column_means(x).tolist() == [float(each / len(x)) for each in exact]


def test_running_totals_do_not_drift():
    x = np.full(40_000, 0.1)
    exact = [float(each) for each in accumulate(map(Fraction, x.tolist()))]
    assert summation.running_totals(x).tolist() == exact


@pytest.mark.parametrize("padding", [0, 1000])
def test_infinities_and_overflow(padding):
    def padded(*values):
        return np.append(values, np.zeros(padding))

    assert summation.total(padded(math.inf, 1)) == math.inf
    assert math.isnan(summation.total(padded(math.inf, -math.inf)))
    assert summation.total(padded(1e308, 1e308)) == math.inf
    assert summation.mean(np.full(2 + padding, 1e308)) == 1e308
    assert summation.running_totals(padded(1, math.inf, 1))[:3].tolist() == [1, math.inf, math.inf]


@pytest.mark.skipif(not NIST.is_dir(), reason="NIST's data are not beside the checkout")
@pytest.mark.parametrize(
    "name", ["Lew", "Lottery", "Mavro", "Michelso", "NumAcc1", "NumAcc2", "NumAcc3", "NumAcc4"]
)
def test_nist_means_and_deviations(name):
    x = np.loadtxt(NIST / f"{name}.csv", skiprows=1)
    certified = json.loads((NIST / "certified.json").read_text())[name]
    assert summation.mean(x) == pytest.approx(float(certified["mean"]), rel=1e-15)

    # Reading decimals as doubles costs some sets half their digits, whatever is done next.
    centre = exact_sum(x) / len(x)
    best = math.sqrt(sum((Fraction(each) - centre) ** 2 for each in x.tolist()) / (len(x) - 1))
    assert math.sqrt(summation.variance(x)) == pytest.approx(best, rel=1e-15, abs=0)
    assert best == pytest.approx(float(certified["sd"]), rel=1e-8)
