"""Terms mean on new rows what they meant in the fit, and a changed fit is never answered stale."""

import pytest

from rlite.errors import RError


@pytest.mark.parametrize(
    "term",
    [
        "I(speed - mean(speed))",
        "I((speed - median(speed))^2 / sd(speed))",
        "I(scale(speed)^2)",
        "standard_units(speed, sample = TRUE)",
        "log(speed / max(speed))",
        "poly(scale(speed), 2)",
        "I(speed > quantile(speed, 0.6))",
        "splines::ns(speed - min(speed), 2)",
    ],
)
def test_some_rows_of_the_data_predict_their_fitted_values(r, term):
    r(f"fit <- lm(dist ~ {term}, cars)")
    assert r("all.equal(predict(fit, cars[44:48, ]), fitted(fit)[44:48])") == "[1] TRUE\n"
    assert r.messages == ""


@pytest.mark.parametrize(
    "body",
    [
        "(x - mean(x)) / sd(x)",
        "x - sum(x) / length(x)",
        "scale(x)^2",
        "poly(x, 2)",
        "x > median(x)",
        "sapply(x, function(v) max(v, 12)) / max(x)",
        "{ for (i in 1:length(x)) x[i] <- x[i]^2; x / mean(x) }",
    ],
)
def test_a_function_of_the_user_keeps_the_summaries_of_the_fit(r, body):
    r(f"own <- function(x) {body}; fit <- lm(dist ~ own(speed), cars)")
    assert r("all.equal(predict(fit, cars[c(2, 45), ]), fitted(fit)[c(2, 45)])") == "[1] TRUE\n"
    assert r.messages == ""


@pytest.mark.parametrize("term", ["rank(speed)", "cumsum(speed)"])
def test_a_term_that_depends_on_other_rows_is_named(r, term):
    r(f"predict(lm(dist ~ {term}, cars), cars[1:3, ])")
    assert f"{term} depends on the other rows" in r.messages


@pytest.mark.parametrize(
    "code",
    [
        "predict(lm(cars$dist ~ cars$speed), data.frame(speed = 10))",
        "x <- 1:5; y <- c(2, 3, 1, 6, 6); predict(lm(y ~ x), data.frame(X = 10))",
    ],
)
def test_new_data_must_have_every_predictor(r, code):
    with pytest.raises(RError, match="newdata"):
        r(code)


def test_a_constant_need_not_be_in_the_new_data(r):
    r("k <- 2; fit <- lm(dist ~ I(speed^k), cars)")
    assert r("all.equal(predict(fit, cars[9, ]), fitted(fit)[9])") == "[1] TRUE\n"


def test_predictions_follow_overwritten_coefficients(r):
    r("fit <- lm(dist ~ speed, cars); fit$coefficients[] <- c(1, 2)")
    assert r("unname(predict(fit, data.frame(speed = 10)))") == "[1] 21\n"
    with pytest.raises(RError, match="'coefficients' of this fit was changed"):
        r("summary(fit)")


def test_renamed_coefficients_and_added_fields_are_kept(r):
    r("fit <- lm(dist ~ speed, cars); names(fit$coefficients) <- c('a', 'b'); fit$note <- 'mine'")
    assert r("rownames(coef(summary(fit))); fit$note") == '[1] "a" "b"\n[1] "mine"\n'


def test_a_cubic_in_the_calendar_year_is_fitted(r):
    r("raw <- lm(GNP ~ Year + I(Year^2) + I(Year^3), longley)")
    assert r("all.equal(fitted(raw), fitted(lm(GNP ~ poly(Year, 3), longley)))") == "[1] TRUE\n"


@pytest.mark.parametrize("fit", ["lm(y ~ g + x, d)", "lm(y ~ o + x, d)", "glm(y ~ o, poisson, d)"])
def test_a_prediction_does_not_depend_on_how_many_rows_are_predicted(r, fit):
    """From 2,000 rows on, a factor of many levels is absorbed, though the fit's was not."""
    r(f"""
        d <- data.frame(g = factor(pmin(1:200, 10)), o = ordered(rep(1:10, 20)), x = sin(1:200))
        d$y <- as.integer(d$g) + 1:200 %% 7
        fit <- {fit}
        few <- predict(fit, d, se.fit = TRUE)
        many <- predict(fit, d[rep(1:200, 15), ], se.fit = TRUE)
    """)
    assert r("all.equal(many$fit[1:200], few$fit)") == "[1] TRUE\n"
    assert r("all.equal(many$se.fit[1:200], few$se.fit)") == "[1] TRUE\n"


@pytest.mark.parametrize("argument", ["weights", "pred.var"])
def test_a_prediction_interval_needs_a_variance_for_each_row(r, argument):
    with pytest.raises(RError, match=f"'{argument}' must have one value, or one for each row"):
        r(f'predict(lm(dist ~ speed, cars), cars[1:3, ], interval = "p", {argument} = 1:2)')


def test_the_weights_of_new_cases_lose_the_incomplete_rows(r):
    r("""
        new <- data.frame(speed = c(10, NA, 20), w = 1:3)
        at <- function(rows, ...) predict(lm(dist ~ speed, cars), rows, interval = "p", ...)
    """)
    same = "identical(at(new, weights = ~w, na.action = na.omit), at(new[-2, ], weights = ~w))"
    assert r(same) == "[1] TRUE\n"


def test_unnamed_residuals_of_half_the_rows_are_not_recycled_in_silence(r):
    r("d <- cars[1:8, ]; d$speed[c(2, 3, 5, 7)] <- NA; d$r <- unname(resid(lm(dist ~ speed, d)))")
    assert "4 values are repeated to fill 8 rows" in r.messages


@pytest.mark.parametrize(
    "newdata",
    ["transform(d, speed = speed + 1)", "data.frame(speed = 50:1, old = d$speed)", "d[1:3, ]"],
)
def test_new_data_that_differs_from_a_column_named_through_its_frame_is_refused(r, newdata):
    with pytest.raises(RError, match="lacks a predictor"):
        r(f"d <- cars; predict(lm(d$dist ~ d$speed), {newdata})")


@pytest.mark.parametrize(
    "code",
    [
        "cor.test(cars$speed, cars$dist, data = cars[1:9, ])",
        "step(lm(dist ~ speed, cars), data = cars[1:9, ])",
    ],
)
def test_data_that_r_would_ignore_must_be_the_data_in_use(r, code):
    with pytest.raises(RError, match="'data'"):
        r(code)
