import re

import numpy as np
import pytest

from rlite.graphics.display import Lines, Page, Panel, Points, Scale, Texts
from rlite.graphics.text_plot import to_text
from rlite.library.grDevices.devices import Devices


def drawn(r, code, columns=80, coloured=False):
    devices = r.session.interpreter.state(Devices)
    devices.collect(504, 360)
    r(code)
    return to_text(devices.take_pages()[-1], columns, coloured)


def test_points_lie_against_their_ticks(r):
    lines = drawn(r, "plot(c(1, 3, 5), c(10, 50, 30), pch = 19, xlab = 'x', ylab = 'y')").split(
        "\n"
    )
    ticks = next(line for line in lines if line.split() == list("12345"))
    for x, y in (("1", "10"), ("3", "50"), ("5", "30")):
        row = next(line for line in lines if y in line)
        assert abs(row.index("●") - ticks.index(x)) <= 1


@pytest.mark.parametrize("columns", [20, 80])
@pytest.mark.parametrize(
    "code",
    [
        "hist(precip)",
        "barplot(VADeaths, legend.text = TRUE)",
        "pie(1:3)",
        "pairs(trees)",
        "par(mfrow = c(2, 2)); plot(lm(dist ~ speed, cars))",
        "plot(c(1, NA, 3, Inf, 5), type = 'b', log = 'y'); abline(h = 1e300)",
        "plot(density(precip)); polygon(density(precip), col = 'grey')",
        "set.seed(1); plot(rnorm(1e4))",
    ],
)
def test_every_kind_of_plot_fits(r, code, columns):
    lines = drawn(r, code, columns).splitlines()
    assert len(lines) > columns / 8
    assert columns / 3 < max(map(len, lines)) <= columns


def test_a_line_is_clipped_to_its_panel():
    page = Page(100, 100)
    page.add(
        Lines([-1e9, 1e9], 0.5), Panel(page.rect.inset(0, 25, 0, 25), Scale(0, 1), Scale(0, 1))
    )
    (line,) = to_text(page, 43).splitlines()
    assert len(line) == pytest.approx(20, abs=1)


def test_labels_cannot_command_the_terminal():
    page = Page(100, 100)
    page.add(Texts(50, 50, ["a\x1b[2Jb"]))
    assert to_text(page) == "a?[2Jb\n"


def test_colour_only_on_request_and_never_for_black():
    page = Page(100, 100)
    page.add(Points(np.array([20.0, 80.0]), 50, ["red", "black"]))
    assert re.fullmatch(r"\x1b\[38;5;196mo\x1b\[0m +o\n", to_text(page, coloured=True))
    assert re.fullmatch(r"o +o\n", to_text(page))
