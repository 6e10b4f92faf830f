"""What car's plots draw. Expected numbers are those of the marks on R's pages."""

import numpy as np
import pytest
from pytest import approx

from rlite.errors import RError
from rlite.graphics.display import Lines, Points, Polygons, Segments

pytest.importorskip("skmisc")

FIT = "library(car); f <- lm(mpg ~ wt + hp, mtcars); g <- glm(carb ~ wt + hp, poisson, mtcars);"


def near(expected):
    return approx(expected, rel=2e-4)


def coefficients(line):
    return np.polyfit(line.x, line.y, 1)[::-1]


@pytest.mark.parametrize(
    ("call", "line"),
    [
        ('avPlot(g, "wt")', [-0.0003017, -0.0028264]),
        ('avPlot(g, "wt", type = "Weisberg")', [-0.00064795, 0.020653]),
        ('crPlot(f, "wt", order = 2, smooth = FALSE)', [13.143, -4.0851]),
        ("qqPlot(f)", [-0.047582, 0.89927]),
        ("qqPlot(mtcars$mpg)", [19.112, 5.4671]),
        ('qqPlot(mtcars$mpg, line = "robust")', [19.975, 5.8851]),
    ],
)
def test_straight_lines(draw, call, line):
    assert coefficients(draw(FIT + call).marks(Lines)[0]) == near(line)


@pytest.mark.parametrize(
    ("call", "ends"),
    [
        ('crPlot(f, "wt")', [8.5512, -6.6421]),
        ('crPlot(g, "wt")', [-0.16235, 0.050913]),
        ("residualPlot(f)", [3.2164, 3.0156]),
        ('residualPlot(g, "wt")', [-0.16281, 0.078871]),
        ("spreadLevelPlot(f)", [1.1405, 1.1059]),
        ('scatterplot(mpg ~ wt, mtcars, log = "xy", regLine = FALSE)', [32.782, 11.156]),
        ("scatterplot(mpg ~ wt, mtcars, regLine = list(method = MASS::rlm))", [28.794, 8.26]),
        ("mmp(lm(dist ~ speed, cars), cars$speed, key = FALSE)", [-1.8495, 80.731]),
    ],
)
def test_the_ends_of_curves(draw, call, ends):
    assert draw(FIT + call).marks(Lines)[-1].y[[0, -1]] == near(ends)


@pytest.mark.parametrize(
    ("call", "corners", "heights"),
    [
        ("qqPlot(mtcars$mpg)", 64, [13.327, 1.3475]),
        ("set.seed(1); qqPlot(f)", 64, [-1.5761, -3.6112]),
        ("qqPlot(f, simulate = FALSE)", 64, [-0.96001, -3.2139]),
        ("scatterplot(mpg ~ wt, mtcars)", 88, [32.969, 26.764]),
        ("scatterplot(mpg ~ wt, mtcars, smooth = list(vertical = FALSE))", 94, [32.969, 30.285]),
    ],
)
def test_bands(draw, call, corners, heights):
    band = draw(FIT + call).marks(Polygons)[-1]
    assert len(band.y) == corners
    assert band.y[[0, -1]] == near(heights)


def test_each_group_has_a_robust_ellipse(draw):
    picture = draw(FIT + "scatterplot(mpg ~ wt | am, mtcars, ellipse = list(levels = 0.5))")
    centres = [(mark.x[0], mark.y[0]) for mark in picture.marks(Points) if len(mark.x) == 1]
    assert np.array(centres) == approx(np.array([[3.6529, 17.418], [2.4379, 23.597]]), rel=2e-3)


def test_influence_shows_in_size_and_shade(draw):
    picture = draw(FIT + "influencePlot(f)")
    filled = picture.marks(Points)[1]
    assert filled.size[:3] / 5.4 == near([1.9372, 1.1358, 2.2109])
    assert filled.colour[:3].tolist() == [0x0000FF05, 0x0000FF02, 0x0000FF06]
    assert picture.marks(Segments)[0].x0 == approx([0.1875, 0.28125])
    assert {"Cook's D: 0", "0.424", "Maserati Bora"} <= set(picture.labels)


def test_added_variable_plots_label_large_residuals_and_leverages(draw):
    rows = "Toyota Corolla, Fiat 128, Lincoln Continental, Cadillac Fleetwood"
    assert rows in draw(FIT + 'avPlot(f, "wt")').page.alt


@pytest.mark.parametrize(
    ("call", "count"),
    [
        ("infIndexPlot(f)", 4),
        ("mmps(g)", 3),
        ("qqPlot(mpg ~ cyl, mtcars)", 3),
        ("par(mfrow = c(2, 2)); avPlots(f, layout = NA); crPlots(f, layout = NA)", 4),
        ("scatterplot(mpg ~ wt, head(mtcars, 4))", 3),
    ],
)
def test_panels_share_a_page(draw, call, count):
    assert len(draw(FIT + call).panels) == count


@pytest.mark.parametrize("method", ["adaptive", "density", "hist", "boxplot", "qqplot", "oned"])
def test_a_matrix_has_groups_and_a_diagonal(draw, method):
    picture = draw(FIT + f'spm(~ mpg + wt | am, mtcars, diagonal = list(method = "{method}"))')
    assert len({panel.rect for panel in picture.panels}) == 4
    assert {"mpg", "wt", "0", "1"} <= set(picture.labels)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("crPlots(f, smooth = list(spam = 1))", "has no setting 'spam'"),
        ("crPlots(f, smooth = list(span = -1))", "invalid 'smooth'"),
        ("qqPlot(f, envelope = 2)", "between 0 and 1"),
        ("avPlots(f, id = list(labels = 1:3))", "3 labels for 32 points"),
        ('residualPlots(f, groups = "am")', "must be in the model"),
    ],
)
def test_bad_settings_are_refused(draw, call, message):
    with pytest.raises(RError, match=message):
        draw(FIT + call)
