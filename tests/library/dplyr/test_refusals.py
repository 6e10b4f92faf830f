"""Input that has no right answer is an error, and not a quiet guess."""

import pytest

from rlite.errors import RError


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("select(iris, -Sepal.Width:Species)", "Only one end of a range"),
        ("select(cars, 1.5)", "whole numbers"),
        ("select(cars, all_of(c(-1, 2)))", "all of one sign"),
        ("slice(cars, 1.5)", "with a fraction"),
        ("between(1:3, 1:2, 3)", "`left` must be size 3"),
        ("recode(TRUE, `TRUE` = 'a')", "logical vector"),
        ("mutate(cars, '{1:2}' := 1)", "must be size 1"),
        ("unite(cars, 'both', any_of('z'))", "at least one column"),
        ("full_seq(c(1, 2.5), 1)", "not a regular sequence"),
        ("d <- tibble(a = 1:4); d$b <- 1:2", "must be size 4"),
        ("d <- tibble(a = 1:4); d[, 'b'] <- 1:2", "must be size 4"),
        ("floor_date(now(), '90 mins')", "exceed one hour"),
    ],
)
def test_it_is_refused(r, code, message):
    with pytest.raises(RError, match=message):
        r(f"library(tidyverse); {code}")
