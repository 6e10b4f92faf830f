"""The slips of a first week with R, and the cause that each message names."""

import pytest

from rlite.errors import RError

SETUP = "d <- mtcars; fit <- lm(mpg ~ wt, d); x <- 1:4; write.csv(d, 'cars.csv')"

SLIPS = {
    # ggplot2 has a data set called mpg, but the user's own column is the likelier.
    "d[mpg > 20, ]": "It is a column of d",
    "mean(x, na.rm = true)": "Did you mean TRUE?",
    "read.csv(cars.csv)": 'goes in quotes: "cars.csv"',
    "read.csv('cars')": "Did you mean 'cars.csv'?",
    "glm(am ~ wt, Binomial, d)": "Did you mean 'binomial'?",
    "ln(2)": "Did you mean 'log'?",
    "x(2)": "x is a variable",
    "HoltWinters(x)": "R has this function, but rlite does not.",
    "anova(d)": "It takes a fitted model",
    "resid(d$mpg)": "This takes a fitted model",
    "confint(summary(fit))": "not its summary",
    "compare_models(summary(fit))": "Leave out summary()",
    "confint(fit, 0.9)": "level = ",
    "ave(d$mpg, d$cyl, max)": "FUN = ",
    "combn(3, 2, simplfy = FALSE)": "no FUN",
    "TukeyHSD(fit)": "of class aov",
    "lm(am ~ wt, d, family = binomial)": "use glm()",
    "cor(x, x, na.rm = TRUE)": 'use = "complete.obs"',
    "subset(d, cyl = 4)": "cyl == ",
    "lm(d, mpg ~ wt)": "The formula goes first",
    "lm(mpg ~ wt, 'd')": "without quotes",
    "lm(mpg ~ wt, df)": "ever assigned",
    "lm(d['mpg'] ~ d['wt'])": "Pick the column itself",
    "predict(fit, 3)": "data.frame(wt = ...)",
    "d$2020": "needs backticks",
    "x = [1, 2]": "c(1, 2, 3)",
    "x += 1": "x <- x + 1",
    "x <> 1": "!=",
}


@pytest.mark.parametrize("code", SLIPS)
def test_the_hint_names_the_cause(r, code):
    r(SETUP)
    with pytest.raises(RError) as caught:
        r(code)
    assert SLIPS[code] in caught.value.hint


def test_a_variable_spelt_like_a_constant_wins(r):
    with pytest.raises(RError, match="Did you mean 'yes'"):
        r("yes <- 1; Yes")
