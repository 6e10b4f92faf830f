import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from rlite.errors import RWarning
from rlite.graphics.artists import to_figure
from rlite.graphics.colours import pack
from rlite.graphics.display import Lines, Page, Panel, Points, Rect, Rectangles, Scale, Texts
from rlite.graphics.export import to_data_uri, to_pdf, to_png, to_svg
from rlite.graphics.fonts import Font, label_width

SVG = "{http://www.w3.org/2000/svg}"
RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
PANEL = Panel(Rect(20, 20, 80, 80), Scale(0, 6), Scale(0, 2, log=True))


def pixels(page):
    """Indexed by points across and up."""
    image = Image.open(io.BytesIO(to_png(page, dpi=72))).convert("RGB")
    return np.asarray(image)[::-1].transpose(1, 0, 2)


def page_of(mark, panel=None):
    page = Page(100, 100)
    page.add(mark, panel)
    return page


def test_points_land_at_their_data_in_their_own_colours():
    drawn = pixels(page_of(Points([1, 5, np.nan], [10, 10, 10], ["red", "blue"], 8, 16), PANEL))
    assert [tuple(drawn[x, 50]) for x in (30, 50, 70)] == [RED, WHITE, BLUE]


@pytest.mark.parametrize("symbols", [[1, 1], [1, 2]], ids=["stamped", "collection"])
def test_a_circle_has_the_diameter_asked_for(symbols):
    drawn = pixels(page_of(Points([50, 500], 50, size=40, symbol=symbols, width=1)))
    inked = np.flatnonzero(drawn[:, 50, 0] < 200)
    assert np.ptp(inked) == pytest.approx(40, abs=1)
    assert tuple(drawn[50, 50]) == WHITE


def test_marks_are_clipped_to_their_panel_and_painted_in_order():
    page = page_of(Rectangles(-9, 0.1, 99, 1e4, fill="red", colour=None), PANEL)
    page.add(Lines([0, 100], [50, 50], "blue", width=4))
    drawn = pixels(page)
    assert [tuple(drawn[at]) for at in [(10, 30), (30, 30), (30, 50)]] == [WHITE, RED, BLUE]


def test_marks_added_in_a_loop_are_drawn_as_one_but_stay_apart():
    page = Page(100, 100)
    for y in 20, 40, 60:
        page.add(Lines([10, 90], [y, y], "red", width=4))
    page.add(Lines([10, 90], [80, 80], "blue", width=4))
    assert len(to_figure(page).artists) == 2
    assert [tuple(pixels(page)[50, y]) for y in (20, 30, 60, 80)] == [RED, WHITE, RED, BLUE]


def test_the_measured_width_of_a_label_is_its_drawn_width():
    label, font = "Hamburg 1987", Font(14)
    page = Page(200, 40)
    page.add(Texts(10, 20, [label], font=font, hjust=0))
    inked = np.flatnonzero(pixels(page).min(axis=(1, 2)) < 200)
    assert np.ptp(inked) == pytest.approx(label_width(label, font), abs=3)


def test_labels_and_alt_text_stay_text():
    typed = r"$x^2$ <script>alert(1)</script> & \alpha"
    page = page_of(Texts(50, 50, [typed + "\x01"]))
    page.alt = '"><b>\x02'
    root = ElementTree.fromstring(to_svg(page))
    assert [text.text for text in root.iter(f"{SVG}text")] == [typed]
    assert root.find(f"{SVG}title").text == '"><b>'


def test_missing_glyphs_give_one_warning():
    with pytest.warns(RWarning, match="no glyphs for '回归'") as caught:
        to_png(page_of(Texts(50, 50, ["回归回归"])))
    assert len(caught) == 1


def test_files_are_the_same_every_time():
    page = page_of(Points([1, 2], [3, 4]), PANEL)
    assert to_svg(page) == to_svg(page)
    assert to_pdf([page]) == to_pdf([page])
    assert len(re.findall(rb"/Type /Page\b", to_pdf([page, page]))) == 2


def test_a_million_points_add_under_500_kb_to_a_page():
    x, y = np.random.default_rng(1).normal(size=(2, 10**6))
    page = Page(504, 504)
    page.add(Points(x, y), Panel(Rect(59, 73, 474, 445), Scale(-5, 5), Scale(-5, 5)))
    assert len(to_data_uri(page)) < 500_000


def test_no_group_of_a_large_cloud_buries_another():
    random = np.random.default_rng(1)
    x, y = random.uniform(0, 100, size=(2, 8000))
    colours = pack(["red", "blue"])[random.integers(2, size=8000)]
    drawn = pixels(page_of(Points(x, y, colours, size=2, symbol=16)))
    assert 0.35 < np.mean(drawn[..., 0] > drawn[..., 2]) < 0.65


def test_a_dot_shows_at_the_resolution_of_a_screen():
    assert pixels(page_of(Points(50, 50, symbol=ord(".")))).min() < 128
