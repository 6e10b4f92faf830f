"""Plots of fits and other results. Expected numbers and labelled rows are R's."""

import numpy as np
import pytest
from pytest import approx

from rlite.graphics.display import Lines, Points, Segments, Texts

FIT = "fit <- lm(dist ~ speed, cars);"


def test_a_fit_has_four_panels_with_their_extreme_rows_labelled(draw):
    picture = draw(FIT + "par(mfrow = c(2, 2)); plot(fit)")
    assert len(picture.panels) == 4
    captions = "Residuals vs Fitted", "Q-Q Residuals", "Scale-Location", "Residuals vs Leverage"
    assert set(captions) <= set(picture.labels)
    assert labelled_rows(picture) == ["49, 23, 35"] * 3 + ["49, 23, 39"]


def labelled_rows(picture):
    return [part.partition(".")[0] for part in picture.page.alt.split("Labelled rows: ")[1:]]


def test_residuals_are_drawn_against_fitted_values_with_their_smooth(r, draw):
    picture = draw(FIT + "plot(fit, which = 1)")
    (points,), (smooth,) = picture.marks(Points), picture.marks(Lines)
    assert (points.x[0], points.y[0]) == approx((-1.849460, 3.849460))
    assert smooth.y == approx(r.value("lowess(fitted(fit), resid(fit))$y").data)
    assert "lm(dist ~ speed)" in picture.labels


def test_cooks_contours_lie_at_their_distances(draw):
    contours = draw(FIT + "plot(fit, which = 5, add.smooth = FALSE)").marks(Lines)
    distances = [line.y**2 * line.x / (2 * (1 - line.x)) for line in contours]
    assert np.array(distances) == approx(np.repeat([[0.5], [1], [0.5], [1]], 101, axis=1))


@pytest.mark.parametrize("action", ["na.omit", "na.exclude"])
def test_missing_and_weightless_rows_are_left_out_and_the_rest_keep_their_names(draw, action):
    picture = draw(
        "d <- cars; d$dist[2] <- NA; w <- rep(1, 50); w[5] <- 0;"
        f"plot(lm(dist ~ speed, d, weights = w, na.action = {action}), which = 4, id.n = 1)"
    )
    assert len(picture.marks(Segments)[0].x0) == 48
    assert labelled_rows(picture) == ["49"]


def test_a_perfect_fit_has_only_its_residuals_to_show(r, draw):
    assert "Residuals vs Fitted" in draw("plot(lm(I(2 * speed) ~ speed, cars))").labels
    assert "the fit is perfect" in r.messages


def test_a_balanced_design_shows_its_levels_in_place_of_leverage(draw):
    picture = draw("plot(aov(weight ~ group, PlantGrowth), which = 5)")
    assert {"ctrl", "trt1", "trt2", "Factor Level Combinations"} <= set(picture.labels)


def test_a_generalized_fit_is_drawn_on_the_scale_of_its_link(draw):
    picture = draw("plot(glm(am ~ wt, binomial, mtcars), which = 1)")
    (points,) = picture.marks(Points)
    assert points.x[0] == approx(12.04037 - 4.02397 * 2.62, abs=1e-4)
    assert points.y[0] == approx(np.exp(-points.x[0] / 2))


def test_qqline_passes_through_the_quartiles(draw):
    (line,) = draw("qqnorm(1:9); qqline(1:9)").marks(Lines)
    assert np.interp([-0.6744898, 0.6744898], line.x, line.y) == approx([3, 7])


def test_acf_has_the_band_of_white_noise(draw):
    *_, band = draw("acf(faithful$waiting)").marks(Segments)
    assert band.y0 == approx(np.array([1, -1]) * 1.959964 / np.sqrt(272))


def test_tukey_intervals_run_between_their_limits(draw):
    picture = draw("plot(TukeyHSD(aov(weight ~ group, PlantGrowth)))")
    intervals = picture.marks(Segments)[2]
    assert (intervals.x0[0], intervals.x1[0]) == approx((-1.0622161, 0.3202161))
    assert "trt1-ctrl" in picture.labels


def test_an_interaction_plot_joins_the_cell_means(draw):
    picture = draw("with(ToothGrowth, interaction.plot(dose, supp, len))")
    assert picture.marks(Lines)[0].y == approx([13.23, 22.7, 26.06])
    assert picture.marks(Texts)[-1].labels == ["VC", "OJ"]


def test_a_term_is_drawn_against_its_variable(draw):
    (line,) = draw("termplot(lm(dist ~ log(speed), cars))").marks(Lines)
    assert (line.x[0], line.x[-1]) == (4, 25)
    assert line.y[-1] - line.y[0] == approx(46.51 * np.log(25 / 4), rel=1e-3)
