"""Bad input to the correlations, tests and smoothers names its cause."""

import pytest

from rlite.errors import RError

CAUSES = {
    "cor(1:17, 1:13)": "17 values and 'y' 13",
    "cor(iris)": "Column 'Species'",
    "cor.test(1:5, 1:4)": "5 values and 'y' has 4",
    "cor.test(1:5, letters[1:5])": "'y' must be a numeric vector",
    "cor.test(1:5, c(1, 3, 2, 5, 4), conf.level = 95)": "give 0.95",
    "t.test(1)": "at least 2",
    "t.test(c(1, 2, Inf))": "infinite",
    "t.test(cars)": "Choose one column",
    "t.test(1:5, conf.lvl = 0.9)": "conf.lvl",
    "shapiro.test(1:5001)": "5001",
    "chisq.test(c(5, 9), p = c(0.5, 0.6))": "sum to 1.1",
    "chisq.test(c(5, 9), simulate.p.value = TRUE, B = 0)": "at least 1",
    "fisher.test(matrix(500:535, 6))": "too large",
    "friedman.test(as.matrix(trees), groups = 1:3)": "both 'groups' and 'blocks'",
    "mantelhaen.test(UCBAdmissions, 1:3)": "both 'y' and 'z'",
    "mantelhaen.test(HairEyeColor, alternative = 'less')": "only to 2 x 2",
    "prop.test(12, 10)": "greater than",
    "acf(airquality$Ozone, plot = FALSE)": "na.pass",
    "density(airquality$Ozone)": "na.rm",
    "loess.smooth(cars$speed, cars$dist, span = 0.001)": "span is too small",
    "loess.smooth(cars$speed, cars$dist, span = 2)": "above 1",
    "loess.smooth(1:5, c(2, 4, 3, 7, 6), span = 1)": "too few rows (5)",
    "smooth.spline(c(1, 2, 3), c(1, 5, 2))": "four unique",
    "splines::ns(cars$speed, df = 1e9)": "at most",
}


@pytest.mark.parametrize("code", CAUSES)
def test_the_error_names_the_cause(r, code):
    with pytest.raises(RError) as raised:
        r(code)
    assert CAUSES[code] in str(raised.value)
