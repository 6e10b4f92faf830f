"""What the report says of particular data. The numbers are R's."""

import re

import pytest

from rlite.errors import RError


def said(r, arguments):
    return " ".join(r(f"report({arguments})").split())


CARS = "lm(dist ~ speed, cars), units = c(speed = 'mph', dist = 'ft'), cases = 'cars'"
LINE = "data.frame(x = 1:30, y = {})"


@pytest.mark.parametrize(
    ("arguments", "present", "absent"),
    [
        (
            CARS,
            [
                "The checks found nothing wrong",
                "Cars 1 mph higher in speed were 3.93 ft higher in dist, on average "
                "(95% confidence interval: 3.10 to 4.77).",
                "r = 0.81 (95% confidence interval: 0.68 to 0.89)",
                "The intercept, -17.6, only sets the height",
                "t = 9.464 48 1.49e-12",
                "F = 89.57 1 and 48 1.49e-12",
                "The r.m.s. error is 15.1 ft",
                "The residual standard error, 15.4 ft",
            ],
            ["effect", "extrapolated", "fewer than 30", "dropped"],
        ),
        (
            f"{CARS}, at = c(20, 40)",
            ["20 61.1 55.2 to 66.9 29.6 to 92.5 40", "ran from 4 to 25 mph"],
            [],
        ),
        (
            "lm(dist ~ I(speed - 15), cars)",
            ["is 0, which lies within the data: 41.4"],
            ["only sets"],
        ),
        ("lm(y1 ~ x1, anscombe)", ["with only 11 rows they miss most problems"], ["in doubt"]),
        (
            "lm(y2 ~ x2, anscombe)",
            ["The pattern is curved, so r and the straight line mislead."],
            [],
        ),
        ("lm(y3 ~ x3, anscombe)", ["row 3 lies far", "0.500 (0.12) 0.34539 (0.00032)"], []),
        ("lm(y4 ~ x4, anscombe)", ["row 8 alone decides the slope"], []),
        (
            "lm(weight ~ group, PlantGrowth)",
            ["from 4.66 for group = trt1 to 5.53", "from 0.943 lower to 0.201 higher"],
            ["slope"],
        ),
        ("lm(weight ~ 0 + group, PlantGrowth)", ["account for 26%"], ["origin"]),
        (
            "lm(mpg ~ wt + hp + disp, mtcars)",
            ["wt -0.87 -0.56 4.8", "largely determine disp"],
            ["changes sign"],
        ),
        (
            "lm(mpg ~ wt + factor(cyl), mtcars, contrasts = list(`factor(cyl)` = 'contr.sum'))",
            ["cyl = 6 were 4.26 units lower in mpg than those with cyl = 4", "1.42 to 7.09"],
            [],
        ),
        ("lm(mpg ~ wt * hp, mtcars)", ["cannot be read one at a time"], ["unit higher"]),
        ("lm(mpg ~ wt + I(2 * wt) + hp, mtcars)", ["estimated for I(2 * wt)"], ["higher in wt"]),
        ("lm(dist ~ poly(speed, 2), cars)", ["slope of a curve changes"], ["r = "]),
        (
            "lm(log(dist) ~ log(speed), cars), at = 20",
            ["10% higher in speed were 16.5% higher", "13.4% to 19.7%", "25.6 to 134"],
            [],
        ),
        (
            "lm(dist ~ speed, cars, weights = 1 / speed), at = 20",
            ["weighted correlation", "r.m.s. error is 13.5", "29.3 to 90.0"],
            ["The working"],
        ),
        ("lm(dist ~ 0 + speed, cars)", ["the intercept would be -17.6 (p = 0.012)"], ["curved"]),
        ("lm(Ozone ~ Wind, airquality)", ["37 of the 153 rows were dropped"], []),
        ("lm(y ~ x, list(x = 1:2, y = c(1, 5)))", ["nothing can be checked"], ["confidence"]),
        ("lm(y ~ x, list(x = 1:3, y = c(1, 5, 4)))", ["too few rows", "do not settle"], ["passed"]),
        (
            f"lm(y ~ x, {LINE.format('2 * 1:30')})",
            ["fits every row exactly"],
            ["p <", "confidence"],
        ),
        (f"lm(y ~ x, {LINE.format(3)})", ["y is 3 in every row"], ["slope"]),
        (f"lm(x ~ y, {LINE.format(3)})", ["y, which does not vary"], ["slope"]),
        (
            "lm(y ~ day, list(y = c(Nile), day = as.Date('2020-01-01') + 0:99))",
            ["1 day later", "from 2020-01-01 to 2020-04-09"],
            [],
        ),
        (
            "lm(mpg ~ wt + disp, mtcars), at = list(wt = 5, disp = 80)",
            ['marked "unusual"'],
            ["extrapolated"],
        ),
        ("lm(dist ~ 0 + two, cbind(cars, two = 2))", ["43.0", "35.7 to 50.3"], ["unit higher"]),
        ("lm(Temp ~ is.na(Ozone) + Wind, airquality)", ["Ozone from 1 to 168"], []),
        ("lm(mpg ~ cbind(wt, hp) + qsec, mtcars)", ["The model predicts"], ["The curve"]),
        ("lm(mtcars$mpg ~ as.matrix(mtcars[5:6]))", ["Predicted mtcars$mpg"], []),
    ],
)
def test_the_report_says_what_is_so(r, arguments, present, absent):
    text = said(r, arguments)
    assert [phrase for phrase in present if phrase not in text] == []
    assert [phrase for phrase in absent if phrase in text] == []
    assert not re.search(r"\b(nan|inf)\b|[a-z] [,.] |\[\[", text)


STRAY = "d <- cars; d$dist[c(2, 30)] <- c(NA, 300); "
BLOCK = (
    "set.seed(1); d <- data.frame(x = rnorm(300)); d$y <- d$x + rnorm(300) + 15 * (1:300 < 31); "
)


@pytest.mark.parametrize(
    ("finding", "setup", "outcome"),
    [
        ("curve", "m <- lm(y2 ~ x2, anscombe)", "No findings"),
        ("curve", "m <- lm(`a b` ~ `c d`, setNames(women, c('c d', 'a b')))", "I(`c d`^2)"),
        ("curve", "m <- lm(women$weight ~ women$height)", "I(women$height^2)"),
        ("spread", "m <- lm(count ~ spray, InsectSprays)", "t test of coefficients"),
        ("spread", "m <- lm(Ozone ~ Temp * Wind + Solar.R, airquality)", "t test of coefficients"),
        ("normality", "set.seed(1); x <- 1:99; y <- rlnorm(99); m <- lm(y ~ x)", "97.5%"),
        (
            "normality",
            "set.seed(1); x <- 1:99; y <- rbinom(99, 1, 0.3); m <- lm(y ~ x)",
            "binomial",
        ),
        (
            "order",
            "m <- lm(y ~ x, data.frame(y = c(LakeHuron), x = 1:98))",
            "t test of coefficients",
        ),
        ("outlier", "m <- lm(y3 ~ x3, anscombe)", "0.3454 (0.0003206)"),
        ("outlier", STRAY + "m <- lm(dist ~ speed, d)", "Rows 49 48"),
        ("outlier", STRAY + "m <- lm(dist ~ speed, d, subset = speed > 7)", "Rows 46 45"),
        ("outlier", BLOCK + "m <- lm(y ~ x, d)", "Rows 300 270"),
        ("influence", "m <- lm(y4 ~ x4, anscombe)", "Rows 11 10"),
    ],
)
def test_the_next_steps_run(r, finding, setup, outcome):
    r(setup)
    assert finding in r.value("diagnose(m)$finding").strings()
    text = r("report(m)")
    section = text[text.index("\nFindings\n") : text.index("\nPredictions\n")]
    paragraphs = [part.splitlines() for part in section.split("\n\n")]
    code = [line for part in paragraphs if re.match(r"    \S", "".join(part[:1])) for line in part]
    assert outcome in " ".join(r("\n".join(code)).split())


def test_diagnose_gives_rows_as_they_stand_in_the_data(r):
    r(STRAY + "found <- diagnose(lm(dist ~ speed, d, subset = speed > 4))")
    assert r("attr(found, 'rows')$outlier") == "[1] 30\n"
    assert r("found") == "outlier: row 30 lies far from the pattern of the rest\n"
    assert r("found['finding']") == "  finding\n1 outlier\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("cars", r"from lm\(\)"),
        ("glm(am ~ wt, binomial, mtcars)", r"from lm\(\)"),
        ("fit, 'out.pdf'", ".html or .txt"),
        ("fit, units = 'ft'", "text with names"),
        ("fit, units = c(sped = 'mph')", "Did you mean 'speed'"),
        ("fit, at = data.frame(x = 1)", "no column 'speed'"),
        ("fit, at = c(10, NA)", "row 2 of 'at'"),
        ("fit, at = 1:101", "from 1 to 100 rows"),
        ("lm(mpg ~ wt + hp, mtcars), at = 3", "columns wt, hp"),
    ],
)
def test_bad_arguments_are_named(r, arguments, cause):
    r("fit <- lm(dist ~ speed, cars)")
    with pytest.raises(RError, match=cause):
        r(f"report({arguments})")


def test_a_row_that_steers_the_fit_is_mentioned_though_a_curve_explains_it(r):
    text = said(r, "lm(brain ~ body, MASS::mammals)")
    assert "leans heavily on rows Asian elephant and African elephant" in text
    assert "it reaches 131" in text
    assert "leans heavily" not in said(r, "lm(y3 ~ x3, anscombe)")


def test_the_clearest_slope_is_not_given_plainly_if_it_bends(r):
    assert "no one slope holds across its range" in said(r, "lm(len ~ supp + dose, ToothGrowth)")


def test_waves_are_a_curve_that_the_suggested_spline_removes(r):
    r("set.seed(1); x <- runif(120, 0, 8 * pi); y <- 2 * cos(x) + rnorm(120); fit <- lm(y ~ x)")
    assert r("cat(diagnose(fit)$finding)") == "curve"
    assert "update(fit, . ~ . + splines::ns(x, 14))" in said(r, "fit")
    assert "curve:" not in r("diagnose(update(fit, . ~ . + splines::ns(x, 14)))")


def test_spread_along_a_weak_predictor_is_named_for_it(r):
    r("set.seed(1); x <- rnorm(200); z <- runif(200); y <- 3 * x + rnorm(200) * (0.1 + z)")
    assert r("cat(diagnose(lm(y ~ x + z))$finding)") == "spread"
    assert "in the highest third of z but" in said(r, "lm(y ~ x + z)")


@pytest.mark.parametrize("terms", ["wt * factor(am)", "factor(am) / wt", "wt * ordered(am)"])
def test_an_interaction_gives_each_group_its_slope(r, terms):
    text = said(r, f"lm(mpg ~ {terms}, mtcars)")
    assert "= 0, rows 1 unit higher in wt were 3.79 units lower in mpg" in text
    assert "= 1, rows 1 unit higher in wt were 9.08 units lower in mpg" in text
    assert "(95% confidence interval: 6.60 to 11.6)" in text


def test_differences_of_percentages_are_points(r):
    text = said(r, "lm(Fertility ~ Catholic, swiss), units = c(Fertility = '%', Catholic = '%')")
    assert "1 percentage point higher in Catholic were 0.139 percentage points higher" in text


def test_a_span_of_time_brings_its_unit(r):
    r("d <- transform(cars, wait = as.difftime(speed, units = 'hours'))")
    assert "Rows 1 hour higher in wait" in said(r, "lm(dist ~ wait, d)")


def test_next_steps_after_a_pipe_make_the_fit_again(r):
    assert "update(fit," in r("library(dplyr); lm(y2 ~ x2, anscombe) %>% report()")
