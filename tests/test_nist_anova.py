"""Accuracy on NIST's certified one-way analyses of variance. R has as few as 3.6 digits."""

import json
from pathlib import Path

import pytest

from benchmarks.accuracy import correct_digits

NIST = Path(__file__).parents[2] / "shared" / "nist" / "anova"
pytestmark = pytest.mark.skipif(not NIST.is_dir(), reason="NIST's data are not in ../shared/nist")
SETS = ["SiRstv", "AtmWtAg", "SmLs01", "SmLs02", "SmLs04", "SmLs05", "SmLs07", "SmLs08"]


@pytest.mark.parametrize("name", SETS)
def test_certified_digits(r, name):
    certified = json.loads((NIST / "certified.json").read_text())[name]
    r(f"d <- read.csv({json.dumps(str(NIST / f'{name}.csv'))})")
    r(f"table <- summary(aov({certified['formula']}, d))[[1]]")

    found = r.value('c(table[["Sum Sq"]], table[["F value"]][1])').tolist()

    keys = ("ss_between", "ss_within", "f_statistic")
    assert correct_digits(found, [certified[key] for key in keys]) >= 14
