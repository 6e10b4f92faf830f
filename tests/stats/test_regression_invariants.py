"""What the textbooks say of every regression holds on random data."""

import pytest


@pytest.fixture(params=range(15))
def number(request, r):
    """Evaluates code on a random sample `x`, `y` and its fit."""
    r(f"""set.seed({request.param}); n <- sample(3:200, 1)
          x <- runif(1, -1e3, 1e3) + rexp(n) * 10^runif(1, -1, 3)
          y <- rnorm(1) * x + rt(n, 3) * sd(x)
          fit <- lm(y ~ x); s <- summary(fit)""")
    return lambda code: r.value(code).data.item()


def test_f_is_t_squared_and_the_three_tests_agree(number):
    assert number("s$fstatistic[1]") == pytest.approx(number("coef(s)[2, 3]^2"))
    # Most of these p-values lie far below the default absolute tolerance.
    p_value = pytest.approx(number("coef(s)[2, 4]"), rel=1e-6, abs=0)
    assert number("anova(fit)[1, 5]") == p_value
    assert number("cor.test(x, y)$p.value") == p_value


def test_residuals_sum_to_zero_and_are_uncorrelated_with_x(number):
    assert number("mean(resid(fit)) / sd(y)") == pytest.approx(0, abs=1e-11)
    assert number("cor(resid(fit), x)") == pytest.approx(0, abs=1e-10)
    assert number("cor(resid(fit), y)") == pytest.approx(number("sqrt(1 - cor(x, y)^2)"))


def test_the_variation_adds_up(number):
    explained, unexplained = number("sum((fitted(fit) - mean(y))^2)"), number("deviance(fit)")
    assert explained + unexplained == pytest.approx(number("sum((y - mean(y))^2)"))
    assert number("s$r.squared") == pytest.approx(number("cor(x, y)^2"))


def test_the_line_has_slope_r_times_the_ratio_of_sds_and_passes_through_the_means(number):
    assert number("coef(fit)[2]") == pytest.approx(number("cor(x, y) * sd(y) / sd(x)"))
    assert number("predict(fit, data.frame(x = mean(x)))") == pytest.approx(number("mean(y)"))
