"""Code that runs for all groups at once must give what it gives group by group."""

import pytest

DATA = """
library(dplyr)
set.seed(4)
d <- tibble(g = sample(40, 300, TRUE), x = rnorm(300), k = sample(9L, 300, TRUE), ok = x > 0)
d$x[c(3, 90)] <- NA
d$k[7] <- NA
d <- group_by(d, g)
"""


@pytest.mark.parametrize("column", ["x", "k", "ok"])
@pytest.mark.parametrize("na_rm", ["TRUE", "FALSE"])
@pytest.mark.parametrize("summary", ["sum", "mean", "min", "max", "sd", "var"])
def test_summaries_agree(r, summary, column, na_rm):
    code = f"{summary}({column}, na.rm = {na_rm})"
    r(f"{DATA} s <- summarise(d, at_once = {code}, each = identity({code}))")
    assert r("all.equal(s$at_once, s$each, tolerance = 1e-14)") == "[1] TRUE\n"
    assert r("typeof(s$at_once)") == r("typeof(s$each)")


def test_a_function_of_the_users_own_is_called(r):
    r(f"{DATA} mean <- function(x) -1")
    assert r("unique(summarise(d, m = mean(x))$m)") == "[1] -1\n"
