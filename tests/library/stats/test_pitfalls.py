"""Each kind of silent fault in R, met through other functions than `lm` and `summary`."""

import math

import pytest

from rlite.errors import RError

SETUP = """
d <- data.frame(x = 1:20, z = sin(1:20), g = gl(2, 10), big = 60000L + 1:20)
d$y <- d$x + cos(1:20); d$line <- 0.1 * d$x + 0.3
d$day <- as.Date("2024-01-01") + d$x; d$span <- as.difftime(d$x, units = "days")
gaps <- d; gaps$y[1:10] <- NA; gaps$x[1] <- NA; gaps$z[2] <- NA
short <- resid(lm(y ~ x, gaps))
"""

WARNED = {
    "t.test(d$x, d$Y)": "d$Y is NULL, so 'y' counts as not given",
    "weighted.mean(d$x, d$w)": "d$w is NULL",
    "d[d$X > 1, ]": "the condition on the rows is empty",
    "subset(d, d$X > 1)": "the condition on the rows is empty",
    "gaps$big - short": "values for 10 rows are recycled to 20",
    "cbind(gaps$big, short)": "values for 10 rows are recycled to 20",
    "paste(1:2, colapse = '+')": "Did you mean 'collapse'?",
    "paste0('a', 'b', sep = '-')": "has no 'sep'",
    "cat(1, 2, seperator = '-')": "Did you mean 'sep'?",
    "data.frame(a = 1, stringAsFactors = TRUE)": "Did you mean 'stringsAsFactors'?",
    "rbind(d, d, stringAsFactors = FALSE)": "Did you mean 'stringsAsFactors'?",
    "ave(d$x, d$g, na.rm = TRUE)": "grouping variable",
    "acf(d$x, max.lag = 2, plot = FALSE)": "nothing uses 'max.lag'",
    "AIC(lm(big ~ x, gaps), lm(big ~ z, gaps))": "different rows",
    "summary(aov(line ~ x + g, d))": "perfect fit",
    "summary(glm(line ~ x + z, data = d))": "perfect fit",
    "anova(lm(line ~ x, d), lm(line ~ x + z, d))": "perfect fit",
    "lm(y ~ x * x, d)": "write I(x^2)",
    "lm(y ~ lag(ts(x), -1), d)": "does not shift its values",
    "broom::glance(lm(y ~ 0 + g, d))": "measure from zero",
    "predict(nls(y ~ a * x, d, list(a = 1)), list(x = 99))": "x ran from 1 to 20",
    "predict(lm(y ~ day, d), list(day = d$day + 1))": "day ran from 2024-01-02 to 2024-01-21",
    "d$v <- rep(1:10, 2); predict(lm(y ~ dplyr::ntile(v, 2), d), d[1:2, ])": "the other rows",
}
QUIET = [
    "is.null(d$w); length(d$w); d$w <- NULL",
    "settings <- list(); weighted.mean(d$x, settings$w)",
    "d[d$x > 99, ]; d[integer(), ]; e <- d[0, ]; e[e$x > 1, ]",
    "d$x - short[1]; cbind(1, short); d$x * c(a = 1, b = -1)",
    "paste0('a', 'b', sep = ''); do.call(paste, list(sepal = 1, name = 'a'))",
    "data.frame(names = 'a', checked = TRUE, factors = 2)",
    "BIC(lm(y ~ x, d), lm(y ~ z, d))",
    "summary(glm(y ~ x, data = d)); summary(aov(y ~ g, d))",
    "predict(lm(y ~ day + C(g) + g:g, d), d[3, ])",
    "predict(lm(y ~ I(x / nrow(d)), d), data.frame(x = 3))",
]


@pytest.mark.parametrize("code", WARNED)
def test_warned(r, code):
    r(SETUP + code)
    assert WARNED[code] in r.messages


@pytest.mark.parametrize("code", QUIET)
def test_idioms_stay_quiet(r, code):
    r(SETUP + code)
    assert r.messages == ""


@pytest.mark.parametrize(
    "code",
    [
        "drop1(lm(line ~ x + z, d), test = 'F')['z', 'Pr(>F)']",
        "coef(summary(glm(line ~ x + z, data = d)))['z', 4]",
    ],
)
def test_a_perfect_fit_has_no_p_value_made_of_noise(r, code):
    assert math.isnan(r.value(SETUP + code).data.item())


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("lm(y ~ x, d, weights = cbind(x, big))", "one value for each row"),
        ("lm(y ~ x + offset(cbind(z, big)), d)", "one value for each row"),
        ("predict(lm(y ~ x + z, d), terms = 'x')", "only with type"),
        ("predict(glm(y ~ x + z, data = d), terms = 'x')", "only with type"),
        ("predict(lm(y ~ x, d), se.fit = TRUE, df = 3)", "only with 'scale'"),
        ("predict(lm(y ~ I(d$x / nrow(d)), d), data.frame(x = 20:1))", "lacks a predictor"),
        ("BIC(structure(-3, df = 2, class = 'logLik'))", "nobs"),
        ("contr.poly(3, scores = c(1, NA, 3))", "different numbers"),
        ("naresid(lm(y ~ x, gaps[20:1, ], na.action = na.exclude)$na.action, 1:2)", "each row"),
    ],
)
def test_refused(r, code, cause):
    with pytest.raises(RError, match=cause):
        r(SETUP + code)


def test_integer_weights_do_not_overflow(r):
    assert r(SETUP + "nobs(lm(y ~ x, d, weights = big * big))") == "[1] 20\n"


def test_a_curve_keeps_the_mean_of_its_own_rows(r):
    r(SETUP + "fit <- nls(y ~ a + b * (x - mean(x)), d, list(a = 1, b = 1))")
    expected = r.value("fitted(lm(y ~ x, d))[3:4]").tolist()
    assert r.value("predict(fit, d[3:4, ])").tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("fit", "new"),
    [
        ("lm(y ~ day, d)", "day = as.POSIXct(day)"),
        ("lm(y ~ as.numeric(day), transform(d, day = as.POSIXct(day)))", "day = day"),
        ("glm(y ~ span, data = d)", "span = as.difftime(24 * x, units = 'hours')"),
        ("lm(y ~ z, d, offset = x - mean(x))", "x = x"),
    ],
)
def test_new_rows_are_measured_as_those_of_the_fit(r, fit, new):
    expected = r.value(f"{SETUP} fit <- {fit}; fitted(fit)[3:4]").tolist()
    assert r.value(f"predict(fit, transform(d[3:4, ], {new}))").tolist() == pytest.approx(expected)


def test_marking_cells_of_a_data_frame_missing(r):
    code = "e <- data.frame(a = 1:2, b = c(0, 3)); is.na(e) <- e == 0; e"
    assert r(code) == "  a  b\n1 1 NA\n2 2  3\n"
