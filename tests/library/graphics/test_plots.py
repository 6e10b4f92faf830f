"""What base plots put in the display list. Expected numbers are R's."""

import numpy as np
import pytest
from pytest import approx

from rlite.errors import RError
from rlite.graphics.colours import hex_codes
from rlite.graphics.display import Lines, Points, Polygons, Rectangles, Segments, Texts


def test_a_scatterplot_has_its_data_ticks_titles_and_alt_text(draw):
    picture = draw("plot(cars, main = 'Stopping')")
    (points,) = picture.marks(Points)
    assert (points.x.sum(), points.y.sum()) == (770, 2149)
    ticks = [*map(str, range(5, 26, 5)), *map(str, range(0, 121, 20))]
    assert picture.labels == [*ticks, "Stopping", "speed", "dist"]
    assert picture.page.alt == (
        "Scatterplot of dist from 2 to 120 against speed from 4 to 25. Title: Stopping."
    )


def test_a_formula_finds_other_arguments_in_its_data_and_subsets_them(draw):
    picture = draw("plot(mpg ~ log(wt), mtcars, col = factor(am), pch = cyl, subset = hp > 250)")
    (points,) = picture.marks(Points)
    assert points.y.tolist() == [15.8, 15.0]
    assert hex_codes(points.colour) == ["#DF536B"] * 2
    assert points.symbol.tolist() == [8, 8]
    assert picture.labels[-2:] == ["log(wt)", "mpg"]


def test_a_later_assignment_does_not_change_a_plot(draw):
    (points,) = draw("x <- c(1, 2, 3); x[1] <- 0; plot(x, x, cex = x); x[2] <- 9").marks(Points)
    assert points.y.tolist() == [0, 2, 3]


def test_abline_of_a_fit_spans_the_plot(draw):
    (line,) = draw("plot(cars); abline(lm(dist ~ speed, cars), lty = 2)").marks(Lines)
    assert line.x == approx([3.16, 25.84])
    assert line.y == approx(-17.579095 + 3.932409 * line.x, abs=1e-4)
    assert line.line_type == "dashed"


def test_abline_of_a_fit_with_one_coefficient(draw):
    picture = draw("plot(cars); abline(lm(dist ~ 1, cars)); abline(lm(dist ~ 0 + speed, cars))")
    level, through_origin = picture.marks(Lines)
    assert level.y == approx([42.98, 42.98])
    assert through_origin.y / through_origin.x == approx(2.909132)


def test_abline_on_log_axes_relates_the_logarithms(draw):
    (line,) = draw("plot(1:10, (1:10)^2, log = 'xy'); abline(0, 2)").marks(Lines)
    assert line.y == approx(line.x**2)


def test_panel_first_is_drawn_under_the_points(draw):
    picture = draw("plot(dist ~ speed, cars, panel.first = abline(h = 50))")
    assert [type(item.mark) for item in picture.page.items[:2]] == [Segments, Points]


def test_figures_fill_a_page_by_rows_or_columns(draw):
    for order, second in ("mfrow", (True, False)), ("mfcol", (False, True)):
        first, other = draw(f"par({order} = c(2, 2)); plot(1); plot(2)").panels
        assert (other.rect.left > first.rect.left, other.rect.top < first.rect.top) == second


def test_par_new_draws_over_the_last_plot(draw):
    first, second = draw("plot(1:3); par(new = TRUE); plot(4:9)").panels
    assert first.rect == second.rect


def test_a_histogram_has_a_bar_for_each_count(draw):
    picture = draw("hist(mtcars$mpg)")
    (bars,) = picture.marks(Rectangles)
    assert bars.left.tolist() == [10, 15, 20, 25, 30]
    assert bars.top.tolist() == [6, 12, 8, 2, 4]
    assert "Histogram of mtcars$mpg" in picture.labels


def test_stacked_bars_pile_up_in_the_colours_of_their_rows(draw):
    (bars,) = draw("barplot(matrix(1:4, 2), col = c('red', 'blue', 'green'))").marks(Rectangles)
    assert (bars.bottom.tolist(), bars.top.tolist()) == ([0, 1, 0, 3], [1, 3, 3, 7])
    assert hex_codes(bars.fill) == ["#FF0000", "#0000FF"]


def test_a_factor_on_the_right_gives_boxes(draw):
    picture = draw("plot(weight ~ group, PlantGrowth)")
    assert [(box.y.min(), box.y.max()) for box in picture.marks(Polygons)] == [
        (4.53, 5.33),
        (4.17, 4.89),
        (5.26, 5.8),
    ]
    assert picture.marks(Points)[0].y.tolist() == [6.03]
    assert picture.labels[:3] == ["ctrl", "trt1", "trt2"]


def test_pairs_calls_each_panel_function_with_its_columns(draw):
    picture = draw(
        "pairs(trees, upper.panel = function(x, y) text(mean(x), mean(y), round(cor(x, y), 2)))"
    )
    assert len(picture.marks(Points)) == 3
    assert {"0.52", "0.97", "0.6", "Girth", "Height", "Volume"} <= set(picture.labels)


def test_pairs_leaves_the_layout_as_it_was(r, draw):
    draw("par(mfrow = c(1, 2)); pairs(trees)")
    assert r("par('mfrow')") == "[1] 1 2\n"


def test_matplot_gives_each_column_its_own_look(draw):
    lines = draw("matplot(1:2, cbind(1:2, 3:4), type = 'l')").marks(Lines)
    assert [(line.line_type, hex_codes(line.colour)) for line in lines] == [
        ("solid", ["#000000"]),
        ("dashed", ["#DF536B"]),
    ]


def test_a_legend_holds_its_labels_and_keys(draw):
    picture = draw("plot(1:9); legend('topleft', c('one', 'three'), lty = 1:2, pch = c(1, NA))")
    (box,), (keys,), (labels,) = map(picture.marks, (Rectangles, Segments, Texts))
    assert (box.left[0], box.top[0]) == approx((0.68, 9.32))
    assert keys.line_type == ("solid", "dashed")
    assert np.all((box.left < keys.x0) & (keys.x1 < labels.x) & (labels.x < box.right))
    assert np.all((box.bottom < labels.y) & (labels.y < box.top))


def test_labels_that_would_overlap_are_left_out(draw):
    labels = draw("plot(1:100, axes = FALSE, ann = FALSE); axis(1, at = 1:100)").labels
    assert labels[0] == "1"
    assert 10 < len(labels) < 25


def test_code_is_typeset_and_text_is_not(draw):
    picture = draw("plot(1, xlab = bquote(hat(beta)[1] <= .(pi)), ylab = 'beta[1] $x$')")
    assert picture.labels[-2:] == ["β hat[1] ≤ 3.141593", "beta[1] $x$"]


def test_dates_label_their_axis(draw):
    assert draw("plot(as.Date('2000-01-01') + 365 * 0:10, 0:10)").labels[:2] == ["2000", "2002"]


def test_contours_follow_their_level(draw):
    picture = draw(
        "x <- seq(-2, 2, 0.1); contour(x, x, outer(x^2, x^2, '+'), levels = 1, drawlabels = FALSE)"
    )
    (circle,) = picture.marks(Lines)
    assert np.hypot(circle.x, circle.y) == approx(1, abs=0.01)


def test_an_image_colours_cells_by_their_height(draw):
    (cells,) = draw("image(matrix(c(1, 9, NA, 2), 2), col = c('red', 'blue'))").marks(Rectangles)
    assert hex_codes(cells.fill) == ["#FF0000", "#0000FF", "#FF0000"]


def test_an_unknown_parameter_is_named_with_the_nearest(r, draw):
    draw("plot(1, colr = 2)")
    assert '"colr" is not a graphical parameter' in r.messages
    assert "Did you mean 'col'?" in r.messages


def test_clicking_needs_a_screen(r, draw):
    draw("plot(1)")
    assert r("identify(1, 1); locator(1)") == "integer(0)\n"
    assert "needs a screen" in r.messages


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("abline(h = 1)", "plot.new has not been called yet"),
        ("plot(1:3, 1:2)", "'x' and 'y' lengths differ"),
        ("plot(NA, NA)", "need finite 'xlim' values"),
        ("plot(1, col = 'bleu')", "Did you mean 'blue'"),
        ("plot(1, xlim = 1)", "xlim"),
        ("plot(1, lty = 'dashd')", "Did you mean 'dashed'"),
        ("plot(1, type = 'x')", "invalid plot type"),
        ("par(mfrow = c(30, 30)); plot(1)", "figure margins too large"),
        ("barplot(iris$Species)", "pass table"),
        ("pairs(data.frame(a = 1, b = 'x'))", "Leave out b"),
        ("hist(letters)", "'x' must be numeric"),
    ],
)
def test_errors_name_their_cause(draw, code, message):
    with pytest.raises(RError, match=message):
        draw(code)


def test_each_column_of_a_series_has_its_own_panel(draw):
    picture = draw("plot(EuStockMarkets)")
    assert [panel.y.stop for panel in picture.panels] == approx(
        [6377.44, 8684.984, 4499.6, 6334.92]
    )
    assert {"EuStockMarkets", "DAX", "FTSE", "Time"} <= set(picture.labels)


def test_a_shaded_mosaic_has_a_key_and_dashes_around_deficits(draw):
    picture = draw("mosaicplot(HairEyeColor[1:2, 1:2, 1], shade = TRUE)")
    assert picture.marks(Rectangles)[0].line_type == ("solid", "dashed", "dashed", "solid")
    assert {"<-4", ">4"} <= set(picture.labels)


def test_clip_lasts_until_the_next_plot(draw):
    code = "par(mfrow = 1:2); plot(1:9); clip(2, 4, 0, 9); abline(h = 5); plot(1:9); abline(h = 5)"
    ends = [(line.x0, line.x1) for line in draw(code).marks(Segments)]
    assert ends == [approx((2, 4)), approx((0.68, 9.32))]
