"""What ggplot2 puts in the display list. The conformance cases hold the numbers of each layer."""

import numpy as np
import pytest
from PIL import Image

from rlite.errors import RError
from rlite.graphics.colours import hex_codes
from rlite.graphics.display import Lines, Points, Polygons, Rectangles, Segments, Texts
from rlite.graphics.fonts import plain_text
from rlite.library.grDevices.devices import Devices


@pytest.fixture
def draw(r):
    """Runs code, in which `p` is a scatterplot, and gives the one page that it draws."""
    devices = r.session.interpreter.state(Devices)
    devices.collect()
    r("library(ggplot2); p <- ggplot(mtcars, aes(wt, mpg)) + geom_point()")

    def page_of(code):
        r(code)
        (page,) = devices.take_pages()
        return page

    return page_of


def in_data(page, kind):
    """The marks of a kind in the plot's panels, which leaves out the keys of legends."""
    items = (item for item in page.items if item.panel and item.panel.rect.width > 30)
    return [item.mark for item in items if isinstance(item.mark, kind)]


def panels(page):
    found = (item.panel for item in page.items if item.panel and item.panel.rect.width > 30)
    return list(dict.fromkeys(found))


def texts(page):
    marks = (item.mark for item in page.items if isinstance(item.mark, Texts))
    return ["|".join(map(plain_text, mark.labels)) for mark in marks]


def test_scatterplot_has_its_points_axes_and_description(draw):
    page = draw("p + labs(title = 'Fuel')")
    (points,) = in_data(page, Points)
    assert (len(points.x), points.x[0], points.y[0]) == (32, 2.62, 21)
    assert texts(page) == ["2|3|4|5", "10|15|20|25|30|35", "mpg", "wt", "Fuel"]
    assert panels(page)[0].x[:2] == pytest.approx((1.31745, 5.61955))
    assert page.alt == "Fuel. Plot of mpg against wt, with point layers."


def test_smoother_draws_its_band_and_says_what_it_assumed(draw, r):
    page = draw("p + geom_smooth(method = 'lm')")
    (band,), (line,) = in_data(page, Polygons), in_data(page, Lines)
    assert (line.y[0], band.y[0], band.y[-1]) == pytest.approx((29.19894, 31.43412, 26.96376))
    assert hex_codes(band.fill, opacity=True) == ["#99999966"]
    assert r.messages == "`geom_smooth()` using formula = 'y ~ x'\n"


def test_full_range_does_not_warn_of_extrapolation(draw, r):
    draw("p + geom_smooth(method = lm, formula = y ~ x, fullrange = TRUE) + xlim(0, 9)")
    assert r.messages == ""


def test_scales_with_one_title_share_a_legend(draw):
    page = draw("p + aes(colour = factor(am), shape = factor(am))")
    assert texts(page)[-3:] == ["factor(am)", "0", "1"]
    keys = [item.mark for item in page.items if isinstance(item.mark, Points)][1:]
    looks = [(hex_codes(key.colour)[0], key.symbol[0]) for key in keys]
    assert looks == [("#F8766D", 16), ("#00BFC4", 17)]


def test_numbers_get_a_colour_bar(draw):
    assert texts(draw("p + aes(colour = hp)"))[-2:] == ["hp", "100|150|200|250|300"]


@pytest.mark.parametrize(
    "hiding",
    ["guides(colour = 'none')", "theme(legend.position = 'none')", "scale_colour_identity()"],
)
def test_legend_can_be_hidden(draw, hiding):
    assert texts(draw(f"p + aes(colour = cyl) + {hiding}"))[-1] == "wt"


def test_free_facets_have_their_own_ranges(draw):
    page = draw("p + facet_wrap(~am, scales = 'free_x', labeller = label_both)")
    first, second = panels(page)
    assert first.y == second.y and first.x != second.x
    assert [len(points.x) for points in in_data(page, Points)] == [19, 13]
    assert {"am: 0", "am: 1"} <= set(texts(page))


def test_fixed_values_follow_their_rows_into_every_panel(draw):
    page = draw("p + geom_hline(yintercept = 1:2, linetype = 1:2) + facet_wrap(~am)")
    assert [mark.line_type for mark in in_data(page, Segments)] == [["solid", "dashed"]] * 2


def test_flipped_bars_lie_along_the_page(draw):
    (bars,) = in_data(draw("ggplot(mpg, aes(drv)) + geom_bar() + coord_flip()"), Rectangles)
    assert bars.right.tolist() == [103, 106, 25]
    assert bars.bottom == pytest.approx([0.55, 1.55, 2.55])


def test_fixed_coordinates_give_equal_units(draw):
    (panel,) = panels(draw("p + coord_fixed(0.1)"))
    across, up = np.diff(panel.page_x([0, 1])), np.diff(panel.page_y([0, 10]))
    assert across == pytest.approx(up)


@pytest.mark.parametrize(
    ("coordinates", "ranges"),
    [
        ("coord_cartesian(expand = c(top = FALSE))", (2.95, 26.05, -3.9, 120)),
        ("coord_cartesian(expand = c(TRUE, FALSE))", (4, 25, -3.9, 125.9)),
        ("coord_flip(expand = c(left = FALSE))", (2, 125.9, 2.95, 26.05)),
    ],
)
def test_each_side_expands_or_not(draw, coordinates, ranges):
    (panel,) = panels(draw(f"ggplot(cars, aes(speed, dist)) + geom_point() + {coordinates}"))
    assert (*panel.x[:2], *panel.y[:2]) == pytest.approx(ranges)


def test_limits_drop_rows_but_zooming_does_not(draw, r):
    assert len(in_data(draw("p + coord_cartesian(xlim = c(0, 4))"), Points)[0].x) == 32
    assert r.messages == ""
    assert len(in_data(draw("p + xlim(0, 4)"), Points)[0].x) == 28
    assert "Removed 4 rows containing missing values or values outside the scale" in r.messages


def test_infinite_annotation_reaches_the_edge_of_a_log_scale(draw):
    page = draw(
        "p + annotate('rect', xmin = 2, xmax = 3, ymin = -Inf, ymax = Inf) + scale_y_log10()"
    )
    (shade,) = in_data(page, Rectangles)
    assert (shade.bottom[0], shade.top[0]) == panels(page)[0].y[:2]


def test_theme_elements_inherit_and_vanish(draw):
    page = draw(
        "theme_set(theme_bw(20)); p + theme(axis.title = element_blank(),"
        " axis.title.x = element_text(size = rel(2)), axis.text.y = element_blank())"
    )
    marks = [item.mark for item in page.items if isinstance(item.mark, Texts)]
    assert texts(page) == ["2|3|4|5", "wt"]
    assert [mark.font.size for mark in marks] == [16, 40]


def test_plots_made_in_a_loop_keep_their_own_column(draw):
    page = draw(
        "ps <- list(); for (v in c('hp', 'qsec')) ps[[v]] <- p + aes(x = .data[[v]]); ps[[1]]"
    )
    assert texts(page)[-1] == "hp"


def test_grid_arrange_follows_its_layout(draw):
    page = draw("gridExtra::grid.arrange(p, p, p, layout_matrix = rbind(1:2, 3), top = 'All')")
    left, right, wide = (panel.rect for panel in panels(page))
    assert left.right < right.left and wide.top < left.bottom and wide.width > 2 * left.width
    assert page.alt.startswith("All Plot of mpg")


def test_patchwork_lines_up_panels(draw):
    page = draw("library(patchwork); p / (p + aes(y = mpg * 1000, colour = hp))")
    upper, lower = (panel.rect for panel in panels(page))
    assert (upper.left, upper.right) == (lower.left, lower.right)
    assert upper.bottom > lower.top


@pytest.mark.parametrize(
    "joining",
    [
        "library(patchwork); q + q + plot_layout(guides = 'collect') +"
        " plot_annotation(tag_levels = 'A')",
        "ggpubr::ggarrange(q, q, common.legend = TRUE, labels = 'AUTO')",
    ],
)
def test_joined_plots_get_tags_and_one_legend(draw, joining):
    found = texts(draw(f"q <- p + aes(colour = factor(am)); {joining}"))
    assert [found.count(text) for text in ("A", "B", "factor(am)")] == [1, 1, 1]


def test_viewports_share_a_page(draw):
    page = draw(
        "library(grid); grid.newpage(); pushViewport(viewport(layout = grid.layout(1, 2)));"
        " for (i in 1:2) print(p, vp = viewport(layout.pos.col = i))"
    )
    left, right = (panel.rect for panel in panels(page))
    assert left.right < page.width / 2 < right.left


def test_ggpairs_has_equal_cells_and_correlations_by_group(draw):
    page = draw("GGally::ggpairs(iris, aes(colour = Species), 3:4) + theme_bw() + ggtitle('Iris')")
    assert np.ptp([panel.rect.width for panel in panels(page)]) == pytest.approx(0, abs=1e-9)
    found = texts(page)
    assert (found.count("Petal.Width"), found.count("Iris")) == (2, 1)
    assert {"Corr: 0.963***", "setosa: 0.332*|versicolor: 0.787***|virginica: 0.322*"} <= set(found)


def test_ggpairs_takes_categories_and_functions(draw):
    page = draw(
        "own <- function(data, mapping, size) ggplot(data, mapping) + geom_point(size = size);"
        " GGally::ggpairs(CO2[2:5], lower = list(continuous = GGally::wrap(own, size = 0)))"
    )
    assert [len(mark.x) for mark in in_data(page, Points)][-1] == 84


def test_ggcorr_writes_each_pair_once(draw):
    assert texts(draw("GGally::ggcorr(trees, label = TRUE)"))[0] == "0.5|1|0.6"


def test_second_axis_has_round_breaks_of_its_own(draw):
    page = draw("p + scale_y_continuous(sec.axis = sec_axis(~ . * 0.425, 'km/l'))")
    (mark,) = (i.mark for i in page.items if getattr(i.mark, "labels", [""])[0] == "5.0")
    (panel,) = panels(page)
    assert mark.labels == ["5.0", "7.5", "10.0", "12.5"] and mark.x > panel.rect.right
    assert panel.data_y(mark.y) * 0.425 == pytest.approx([5, 7.5, 10, 12.5])
    assert "km/l" in texts(page)


def test_free_space_gives_categories_equal_room(draw):
    page = draw(
        "ggplot(mpg, aes(hwy, class)) + geom_point() +"
        " facet_grid(drv ~ ., scales = 'free', space = 'free', switch = 'y')"
    )
    steps = [np.diff(panel.page_y([0, 1]))[0] for panel in panels(page)]
    assert steps == pytest.approx([steps[0]] * 3)


@pytest.mark.parametrize(
    ("labeller", "first"),
    [("label_wrap_gen(multi_line = FALSE)", "0, 0"), ("label_bquote(n == .(am))", "n = 0")],
)
def test_labellers_see_all_variables_of_a_strip(draw, labeller, first):
    assert first in texts(draw(f"p + facet_wrap(am ~ vs, labeller = {labeller})"))


def test_polar_bars_are_sectors(draw):
    page = draw("ggplot(mpg, aes('', fill = drv)) + geom_bar(width = 1) + coord_polar('y')")
    areas = [
        abs(m.x @ np.roll(m.y, 1) - m.y @ np.roll(m.x, 1)) / 2 for m in in_data(page, Polygons)
    ]
    assert areas == pytest.approx(np.pi * np.array([103, 106, 25]) / 234, rel=1e-3)


def test_transformed_coordinates_bend_a_fitted_line(draw):
    (line,) = in_data(draw("p + geom_smooth(method = lm) + coord_trans(y = 'log10')"), Lines)
    assert 10**line.y == pytest.approx(37.285126 - 5.344472 * line.x, rel=1e-6)


def test_curve_of_curvature_one_is_half_a_circle(draw):
    page = draw("p + annotate('curve', x = 2, y = 20, xend = 4, yend = 20, curvature = 1)")
    (arc,) = in_data(page, Lines)
    assert arc.y[0] - arc.y.min() == pytest.approx((arc.x[-1] - arc.x[0]) / 2, rel=1e-3)


def test_log_ticks_mark_each_digit(draw):
    page = draw("p + scale_x_log10() + annotation_logticks(sides = 'b')")
    at = np.concatenate([mark.x0 for mark in in_data(page, Segments)])
    assert np.sort(10**at) == pytest.approx([2, 3, 4, 5])


def test_error_bar_with_one_end_is_not_removed(draw, r):
    draw("p + geom_errorbar(aes(ymin = c(NA, mpg[-1]), ymax = mpg + 1))")
    assert r.messages == ""


def test_thin_characters_show_at_a_low_resolution(draw, r, tmp_path):
    r(
        "ggsave('p.png', ggplot(cars, aes(speed, dist)) + geom_point(shape = '|') + theme_void(),"
        " width = 2, height = 2, dpi = 60, bg = 'white')"
    )
    assert np.asarray(Image.open(tmp_path / "p.png").convert("L")).min() < 230


def test_fill_can_follow_the_scaled_colour(draw):
    page = draw("ggplot(mpg, aes(drv, colour = drv, fill = after_scale(colour))) + geom_bar()")
    assert hex_codes(in_data(page, Rectangles)[0].fill) == ["#F8766D", "#00BA38", "#619CFF"]


def test_ggsave_writes_the_last_plot_and_leaves_the_device(draw, r, tmp_path):
    draw("p")
    r("ggsave('p.png', width = 5.08, height = 2.54, units = 'cm', dpi = 50)")
    r("ggsave('p.svg', p + labs(alt = '<b>'), width = 2, height = 2)")
    assert Image.open(tmp_path / "p.png").size == (100, 50)
    assert "<title>&lt;b&gt;</title>" in (tmp_path / "p.svg").read_text()
    assert r("cat(names(dev.list()))") == "screen"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("geom_point(sise = 2)", "Ignoring unknown parameters: `sise`"),
        ("geom_point(aes(colr = a))", "Ignoring unknown aesthetics: colr"),
        ("theme(axis.txt = element_blank())", "Did you mean 'axis.text'?"),
    ],
)
def test_unknown_names_are_warned_about(draw, r, code, message):
    r(f"part <- {code}")
    assert message in r.messages


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("p + scale_x_continuous(brakes = 1)", "unused argument `brakes`"),
        ("p + scale_x_continuous(sec.axis = sec_axis(~ (. - 3)^2))", "strictly monotonic"),
        ("GGally::ggpairs(mpg)", "'model' has more levels"),
        ("p + geom_bar()", "must only have an x or y aesthetic"),
        ("ggplot(cars, aes(speed)) + geom_line()", "missing aesthetics: y"),
        ("p + aes(colour = 1:3)", "length 1 or the same as the data"),
        ("p + aes(colour = cyl) + scale_colour_brewer()", "Continuous value supplied"),
        ("p + facet_wrap(~nope)", "No data has `nope`"),
        ("p + geom_point", "forget to add parentheses"),
        ("p |> geom_line()", "instead of `\\+`"),
        ("ggplot(cars, aes(dist)) + geom_histogram(binwidth = 1e-9)", "at most 1,000,000 bins"),
    ],
)
def test_mistakes_are_named(draw, code, message):
    with pytest.raises(RError, match=message):
        draw(code)
