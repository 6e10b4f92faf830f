"""The teaching functions. Expected numbers come from R 4.5 or from arithmetic by hand."""

import numpy as np
import pytest

from rlite.errors import RError
from rlite.stats.neighbours import Neighbours
from rlite.values.coercion import doubles


def numbers(r, code):
    return doubles(r.value(code)).tolist()


def test_standard_units_keep_names_and_missing_values(r):
    assert r("standard_units(c(a = 1, b = NA, c = 3))") == " a  b  c \n-1 NA  1 \n"


def test_a_constant_has_no_standard_units(r):
    assert r("standard_units(c(2, 2))") == "[1] NaN NaN\n"
    assert "SD is 0" in r.messages


def test_a_weighted_rms_error_stays_in_the_units_of_y(r):
    for weights in ("1 / speed", "1000 / speed"):
        code = f"rms_error(lm(dist ~ speed, cars, weights = {weights}))"
        assert numbers(r, code) == pytest.approx([13.4502002])


def test_a_line_with_n_agrees_with_the_fit_to_the_data(r):
    r("line <- with(cars, line_from_stats(15.4, sd(speed), 42.98, sd(dist), cor(speed, dist), 50))")
    r("fit <- lm(dist ~ speed, cars)")
    for code in ("rms_error({})", "variation({})", "slope_test({}, null = 5)$p.value"):
        assert numbers(r, code.format("line")) == pytest.approx(numbers(r, code.format("fit")))


def test_a_falling_line_prints_its_arithmetic(r):
    shown = r("line_from_stats(10, 2, 50, 8, -0.5)")
    assert "estimated y = 70 - 2 * x" in shown
    assert "50 - (-2) * 10 = 70" in shown


def test_the_test_from_r_and_n_is_cor_test(r):
    r("a <- cor_test_from_stats(cor(cars)[2], 50, 'greater', 0.9)")
    r("b <- cor.test(cars$speed, cars$dist, 'greater', conf.level = 0.9)")
    assert r("all.equal(a[names(a) != 'data.name'], b[names(b) != 'data.name'])") == "[1] TRUE\n"


@pytest.mark.parametrize("k", [1, 3, 40])
def test_the_nearest_neighbours_are_those_found_by_brute_force(k):
    rng = np.random.default_rng(k)
    x, y, at = rng.integers(0, 15, 40) * 1.0, rng.normal(size=40), np.arange(-3, 18, 0.5)
    distances = np.abs(at[:, None] - x)
    near = distances <= np.sort(distances)[:, [k - 1]]
    assert Neighbours(x, y, k=k).averages(at) == pytest.approx(near @ y / near.sum(axis=1))


def test_a_decimal_radius_includes_its_boundary(r):
    r("near <- nearest_neighbors(y ~ x, list(x = c(0.7, 0.8, 1), y = c(1, 3, 50)), radius = 0.1)")
    assert numbers(r, "predict(near, 0.8)") == [2]


def test_compare_models_sets_fits_side_by_side(r):
    r("small <- lm(mpg ~ wt, mtcars); both <- compare_models(small, lm(mpg ~ wt + hp, mtcars))")
    assert numbers(r, "both$std.error['hp', 2]") == pytest.approx([0.00902971])
    assert numbers(r, "both$fit['AIC', ]") == pytest.approx([166.0294, 156.6523])
    assert "small: mpg ~ wt\nModel 2: mpg ~ wt + hp\n" in r("both")
    assert "-0.03177 (0.00903)" in r("both")
    assert r.messages == ""


def test_compare_models_keeps_coefficients_that_share_a_name(r):
    r("x <- with(mtcars, cbind(wt, wt^2, wt^3)); all <- compare_models(lm(mtcars$mpg ~ x))")
    expected = [15.583786, 15.463457, 4.740342, 0.450697]
    assert numbers(r, "all$std.error") == pytest.approx(expected, rel=1e-5)


def test_compare_models_takes_an_aov_with_an_aliased_term(r):
    r("one <- compare_models(aov(mpg ~ wt + I(2 * wt) + hp, mtcars))")
    assert numbers(r, "one$std.error['hp', ]") == pytest.approx([0.00902971])


def test_neighbours_keep_a_number_taken_from_the_data(r):
    r("d <- data.frame(x = 1:4, y = c(1, 3, 5, 9))")
    r("near <- nearest_neighbors(y ~ I(x / nrow(d)), d, k = 1)")
    assert numbers(r, "predict(near, data.frame(x = 3))") == [5]


def test_compare_models_takes_a_list_and_logistic_fits(r):
    shown = r("compare_models(list(odds = glm(am ~ wt, binomial, mtcars)))")
    assert "-4.024 (1.436)" in shown
    assert "Deviance" in shown


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ("log(dist) ~ speed, cars", "different responses"),
        ("dist ~ speed, cars[-1, ]", "different rows"),
    ],
)
def test_compare_models_warns_of_fits_that_do_not_compare(r, other, cause):
    r(f"compare_models(lm(dist ~ speed, cars), lm({other}))")
    assert cause in r.messages


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("standard_units(iris$Species)", "numeric vector"),
        ("standard_units(as.matrix(cars))", "one variable"),
        ("rms_error(1:3)", "has residuals"),
        ("variation(cars)", r"from lm\(\)"),
        ("line_from_stats(1, 0, 1, 1, 0.5)", "'sd_x' must be positive"),
        ("line_from_stats(1, 1, 1, 1, 1.2)", "from -1 to 1"),
        ("confint(line_from_stats(1, 1, 1, 1, 0.5))", "sample size"),
        ("predict(line_from_stats(1, 1, 1, 1, 0.5), cars)", "Name the column x"),
        ("cor_test_from_stats(0.5, 2)", "at least 3"),
        ("slope_test(lm(mpg ~ wt + hp, mtcars))", "The slopes are wt, hp"),
        ("slope_test(lm(dist ~ speed, cars), 'sped')", "Did you mean 'speed'"),
        ("slope_test(lm(2 * speed ~ speed, cars))", "passes through every point"),
        ("nearest_neighbors(dist ~ speed, cars)", "either 'radius' or 'k'"),
        ("nearest_neighbors(dist ~ speed, cars, k = 51)", "from 1 to 50"),
        ("nearest_neighbors(mpg ~ wt + hp, mtcars, k = 3)", "one predictor"),
        ("predict(nearest_neighbors(dist ~ speed, cars, k = 3), women)", "no column 'speed'"),
        ("compare_models(cars)", "not a fit"),
    ],
)
def test_bad_input_is_named(r, code, cause):
    with pytest.raises(RError, match=cause):
        r(code)
