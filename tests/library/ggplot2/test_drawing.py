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
