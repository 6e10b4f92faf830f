"""Accuracy on NIST's certified one-way analyses of variance."""

import csv
import json
from fractions import Fraction
from pathlib import Path

import pytest

from benchmarks.accuracy import correct_digits

NIST = Path(__file__).parents[2] / "shared" / "nist" / "anova"
pytestmark = pytest.mark.skipif(not NIST.is_dir(), reason="NIST's data are not in ../shared/nist")

# R 4.5's correct digits, rounded down, in the two sums of squares and in F.
DIGITS_OF_R = {
    "SiRstv": (12.7, 12.8, 13.2),
    "AtmWtAg": (9.6, 10.3, 9.7),
    "SmLs01": (15.0, 15.0, 15.0),
    "SmLs02": (14.9, 15.0, 15.0),
    "SmLs04": (9.9, 10.2, 10.1),
    "SmLs05": (9.9, 10.2, 10.2),
    "SmLs07": (4.4, 4.2, 4.7),
    "SmLs08": (3.9, 3.6, 4.0),
}


def exact_table(name):
    """The two sums of squares and F of the data as rounded to doubles, in rational arithmetic."""
    groups = {}
    with (NIST / f"{name}.csv").open() as lines:
        for row in csv.DictReader(lines):
            groups.setdefault(row["group"], []).append(Fraction(float(row["y"])))
    values = [y for group in groups.values() for y in group]
    by_group = sum(sum(group) ** 2 / len(group) for group in groups.values())
    between, within = (
        by_group - sum(values) ** 2 / len(values),
        sum(y * y for y in values) - by_group,
    )
    ratio = between / (len(groups) - 1) / (within / (len(values) - len(groups)))
    return [float(between), float(within), float(ratio)]


@pytest.mark.parametrize("name", DIGITS_OF_R)
def test_as_many_digits_as_r_or_all_that_doubles_allow(r, name):
    certified = json.loads((NIST / "certified.json").read_text())[name]
    r(f"d <- read.csv({json.dumps(str(NIST / f'{name}.csv'))})")
    r(f"table <- summary(aov({certified['formula']}, d))[[1]]")
    found = r.value('c(table[["Sum Sq"]], table[["F value"]][1])').tolist()

    keys = ("ss_between", "ss_within", "f_statistic")
    for value, exact, key, floor in zip(
        found, exact_table(name), keys, DIGITS_OF_R[name], strict=True
    ):
        # R's own rounding sometimes happens to cancel part of the rounding of the data.
        is_exact = value == pytest.approx(exact, rel=3e-15, abs=0)
        assert is_exact or correct_digits([value], [certified[key]]) >= floor, key
