"""Where the diagnostics depart from R, and the packages that are checked by their definitions."""

import pytest

from rlite.errors import RError


def assert_agree(r, found, expected):
    assert r.value(found).tolist() == pytest.approx(r.value(expected).tolist(), rel=1e-8)


def test_deletion_measures_equal_those_of_fitting_again(r):
    r("fit <- lm(mpg ~ wt + hp, mtcars, weights = cyl); less <- update(fit, subset = -5)")
    assert_agree(r, "dfbeta(fit)[5, ]", "coef(fit) - coef(less)")
    assert_agree(r, "lm.influence(fit)$sigma[5]", "sigma(less)")
    assert_agree(r, "covratio(fit)[5]", "det(vcov(less)) / det(vcov(fit))")


def test_rows_keep_their_order_with_both_zero_weights_and_excluded_rows(r):
    r("d <- transform(cars[1:8, ], w = c(1, 1, 0, 1, 1, 1, 1, 1)); d$dist[4] <- NA")
    r("fit <- lm(dist ~ speed, d, weights = w, na.action = na.exclude)")
    assert r.value("names(cooks.distance(fit))").tolist() == list("1245678")
    assert r.value("names(which(is.na(cooks.distance(fit))))").tolist() == ["4"]


def test_a_large_offset_changes_no_robust_error_of_a_slope(r):
    errors = "sandwich::vcovHC(lm(dist ~ I(speed + {}), cars))[2, 2]"
    assert_agree(r, errors.format("1e10"), errors.format(0))


def test_bptest_does_not_depend_on_the_scale_of_the_weights(r):
    statistic = "lmtest::bptest(lm(dist ~ speed, cars, weights = {} / speed))$statistic"
    assert_agree(r, statistic.format(1), statistic.format(1000))


def test_resettest_counts_only_the_powers_that_are_new(r):
    r("fit <- lm(mpg ~ wt + am, mtcars)")
    found = "lmtest::resettest(fit, power = 2, type = 'regressor')$p.value"
    assert_agree(r, found, "anova(fit, update(fit, . ~ . + I(wt^2)))[2, 6]")


def test_a_smaller_model_keeps_to_the_complete_rows_of_a_subset(r):
    r("fit <- lm(Temp ~ Wind + Ozone, airquality, subset = Month > 5)")
    assert_agree(r, "lmtest::waldtest(fit, 'Ozone')$F[2]", "coef(summary(fit))[3, 3]^2")


def test_stargazer_gives_unnamed_errors_to_the_estimated_coefficients(r):
    r("fit <- lm(mpg ~ wt + I(2 * wt) + hp, mtcars); errors <- sqrt(diag(sandwich::vcovHC(fit)))")
    table = "stargazer::stargazer(fit, type = 'text', se = list({}))"
    assert r(table.format("unname(errors)")) == r(table.format("errors"))


def test_moments(r):
    # Bernoulli data with p = 1/4: (1 - 2p) / sqrt(pq), and 1 / pq - 3.
    r("library(moments); x <- c(0, 0, 0, 1)")
    assert_agree(r, "c(skewness(x), kurtosis(c(x, NA), na.rm = TRUE))", "c(2 / sqrt(3), 7 / 3)")
    assert_agree(r, "skewness(cbind(x, -x))", "c(2, -2) / sqrt(3)")
    assert_agree(r, "jarque.test(x)$statistic", "4 / 6 * (4 / 3 + 1 / 9)")
    assert r("skewness(c(x, NA))") == "[1] NA\n"


def test_the_vif_of_the_package_attached_last_is_used(r):
    r("library(car); library(faraway); fit <- lm(mpg ~ wt + factor(cyl), mtcars)")
    assert_agree(r, "vif(fit)", "diag(solve(cor(model.matrix(fit)[, -1])))")
    assert r.value("colnames(car::vif(fit))").tolist()[0] == "GVIF"


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("aov(yield ~ N + Error(block) + Error(P), npk)", "only 1 is allowed"),
        ("step(lm(I(2 * wt) ~ wt + hp, mtcars))", "The fit is exact"),
        ("car::vif(lm(mpg ~ wt + I(2 * wt), mtcars))", "determine I\\(2 \\* wt\\)"),
        ("car::linearHypothesis(lm(dist ~ speed, cars), 'sped = 0')", "Did you mean 'speed'"),
        ("sandwich::vcovCL(lm(dist ~ speed, cars), 1:3)", "used 50 rows"),
        ("lmtest::coeftest(lm(dist ~ speed, cars), type = 'HC1')", "unused argument"),
        ("lmtest::encomptest(mpg ~ wt + offset(am), mpg ~ hp, mtcars)", "different offsets"),
        ("lmtest::grangertest(ts(1:9), ts(1:9, start = 20))", "no times in common"),
        ("car::Boot(lm(mpg ~ wt, mtcars, weights = am), method = 'residual')", "weights are zero"),
        ("library(car); summary(boot::boot(1:5, function(x, i) 1, 1))", "fewer than two"),
        ("MASS::ltsreg(dist ~ speed, cars, method = 'lms')", "use lqs"),
        ("MASS::lmsreg(dist ~ speed, cars, quantile = 30)", "takes no 'quantile'"),
        ("leaps::leaps(mtcars[2:3], mtcars$mpg, names = 'a')", "each of the 2 columns"),
        ("stargazer::stargazer(lm(dist ~ speed, cars), ci = TRUE, ci.level = 95)", "level"),
    ],
)
def test_errors_name_their_cause(r, code, cause):
    with pytest.raises(RError, match=cause):
        r(code)


def test_a_matrix_times_the_residuals_gives_no_warning(r):
    r("fit <- lm(dist ~ speed, cars); meat <- crossprod(model.matrix(fit) * resid(fit))")
    assert "recycled" not in r.messages
