"""Accuracy on NIST's certified linear least squares problems."""

import json
from pathlib import Path

import pytest

from benchmarks.accuracy import correct_digits, rlite_estimates

NIST = Path(__file__).parents[2] / "shared" / "nist"
pytestmark = pytest.mark.skipif(not NIST.is_dir(), reason="NIST's data are not in ../shared/nist")
SETS = "Norris Pontius NoInt1 NoInt2 Filip Longley Wampler1 Wampler2 Wampler3 Wampler4 Wampler5"


@pytest.mark.parametrize("name", SETS.split())
def test_certified_digits(name):
    certified = json.loads((NIST / "certified.json").read_text())[name]
    coefficients, errors = rlite_estimates(NIST / f"{name}.csv", certified["formula"])

    # Rounding Filip's powers of x to doubles leaves only 7.6 digits, whatever the solver.
    floor = 7 if name == "Filip" else 12
    assert correct_digits(coefficients, certified["coefficients"]) >= floor
    assert correct_digits(errors, certified["standard_errors"]) >= floor
