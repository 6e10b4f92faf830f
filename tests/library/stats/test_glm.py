import re

import pytest

from rlite.errors import RError

GROUPS = 'g <- rep(c("a", "b", "c"), each = 6); '


@pytest.mark.parametrize("link", ["logit", "probit", "cloglog"])
def test_a_level_with_one_outcome_is_named_as_separated(r, link):
    r(GROUPS + f"y <- c(rep(0:1, 6), rep(1, 6)); glm(y ~ g, binomial({link}))")
    assert "no finite estimate for gc," in "".join(r.messages)


def test_a_level_with_no_counts_is_named_as_separated(r):
    r(GROUPS + "y <- c(1:6, rep(0, 6), 3:8); glm(y ~ g, poisson)")
    assert "no finite estimate for gb," in "".join(r.messages)


def test_extreme_probabilities_alone_are_not_separation(r):
    r("x <- c(-300, 1:6, 300); y <- c(0, 0, 1, 0, 1, 0, 1, 1); glm(y ~ x, binomial)")
    said = "".join(r.messages)
    assert "numerically 0 or 1" in said
    assert "separation" not in said


def test_a_response_of_three_levels_is_pointed_out(r):
    r("glm(Species ~ Sepal.Width, binomial, iris)")
    assert "'setosa' against all the others" in "".join(r.messages)


def test_a_timestamp_has_the_slope_of_its_differences(r):
    slope = "coef(glm(am ~ I(wt + {}), binomial, mtcars))[[2]]"
    assert r(f"abs({slope.format(1e9)} / {slope.format(0)} - 1) < 1e-6") == "[1] TRUE\n"


def test_repeating_the_rows_across_blocks_multiplies_the_deviance(r):
    fit = "deviance(glm(carb ~ wt + offset(log(hp)), poisson, {}, weights = gear))"
    many = fit.format("mtcars[rep(1:32, 700), ]")
    assert r(f"all.equal({many}, 700 * {fit.format('mtcars')})") == "[1] TRUE\n"


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("glm(gear ~ wt, binomial, mtcars)", "gear has the value 4"),
        ("glm(I(-carb) ~ wt, poisson, mtcars)", "negative values not allowed"),
        ("glm(am ~ wt, Gamma, mtcars)", "am has the value 0"),
        ("glm(am ~ wt, mtcars)", "data = "),
        ("glm(am ~ wt, 'binomal', mtcars)", "Did you mean 'binomial'"),
        ("glm(as.character(am) ~ wt, binomial, mtcars)", "is text"),
        ("glm(am ~ log(vs), binomial, mtcars)", "log(vs) is infinite"),
        ("glm(am ~ wt, binomial, mtcars, start = 1)", "should equal 2"),
        ("glm(am ~ wt, binomial('log'), mtcars)", "please supply starting values"),
        ("binomial('logistic')", "link not recognised"),
        ("MASS::select(mtcars, mpg)", "dplyr::select()"),
        ("MASS::boxcox(am ~ wt, data = mtcars)", "least value of am is 0"),
        ("nls(mpg ~ a * b * wt, mtcars, list(a = 1, b = 1))", "singular gradient"),
    ],
)
def test_errors_name_their_cause(r, code, cause):
    with pytest.raises(RError, match=re.escape(cause)):
        r(code)
