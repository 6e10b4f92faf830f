import re
import subprocess
import sys

import pytest
from PIL import Image

from rlite.errors import RError
from rlite.library.grDevices.devices import Devices


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_script_with_no_device_saves_its_plots_and_says_where(r, tmp_path):
    assert r("plot(1); hist(precip)") == ""
    r.session.close()
    assert names_in(tmp_path) == ["Rplots.pdf"]
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "Rplots.pdf").read_bytes())) == 2
    assert f"saved 2 pages of plots in {tmp_path / 'Rplots.pdf'}" in r.messages


def test_nothing_is_saved_if_nothing_is_drawn(r, tmp_path):
    r("par(mfrow = c(2, 2)); h <- hist(precip, plot = FALSE)")
    r.session.close()
    assert (names_in(tmp_path), r.messages) == ([], "")


@pytest.mark.parametrize(
    ("opening", "kind", "size"),
    [
        ("bmp('a', 30, 20, pointsize = 1)", "BMP", (30, 20)),
        ("tiff('a', compression = 'lzw')", "TIFF", (480, 480)),
        ("png('a', 333, 222)", "PNG", (333, 222)),
        ("png('a', 4, 3, 'in', res = 110)", "PNG", (440, 330)),
        ("jpeg('a', 10.16, 7.62, 'cm', res = 100)", "JPEG", (400, 300)),
    ],
)
def test_a_bitmap_has_the_size_asked_for(r, tmp_path, opening, kind, size):
    assert r(f"{opening}; plot(1); dev.off()") == "null device \n          1 \n"
    with Image.open(tmp_path / "a") as image:
        assert (image.format, image.size) == (kind, size)


def test_pages_are_numbered_or_overwrite_one_another(r, tmp_path):
    r("svg('p%02d.svg'); plot(1); plot(2); dev.off()")
    r("svg('100%%.svg'); plot(1, main = 'first'); plot(2, main = 'last'); dev.off()")
    assert names_in(tmp_path) == ["100%.svg", "p01.svg", "p02.svg"]
    assert ">last<" in (tmp_path / "100%.svg").read_text()


def test_a_device_left_open_is_written_after_an_error(r, tmp_path):
    with pytest.raises(RError):
        r("svg('a.svg'); plot(1, main = 'kept'); stop('oh')")
    r.session.close()
    assert ">kept<" in (tmp_path / "a.svg").read_text()


def test_dev_copy_saves_the_current_page(r, tmp_path):
    r("pdf(NULL); plot(1, main = 'copied'); dev.copy(svg, 'a.svg', 4, 3); dev.off()")
    assert re.search('width="288pt".*>copied<', (tmp_path / "a.svg").read_text(), re.S)


def test_dev_print_saves_the_page_and_goes_back(r, tmp_path):
    assert r("pdf(NULL); plot(1); dev.copy2pdf(file = 'a.pdf')") == "pdf \n  2 \n"
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("png('no/such.png')", "There is no folder 'no'"),
        ("png('%s.png')", "invalid 'filename'"),
        ("pdf('|lpr')", "invalid 'filename'"),
        ("png('a.png', 1e6, 1e6)", "unable to start png"),
        ("png('a.png', 4, 3, 'in')", "'res' must be specified"),
        ("dev.off()", "cannot shut down device 1"),
    ],
)
def test_a_device_that_cannot_work_is_refused_at_once(r, code, message):
    with pytest.raises(RError, match=message):
        r(code)


def test_a_front_end_gets_each_new_or_changed_page_once(r, tmp_path):
    devices = r.session.interpreter.state(Devices)
    devices.collect(400, 300)
    r("plot(1); plot(2)")
    _, second = devices.take_pages()
    assert (second.width, second.height, devices.take_pages()) == (400, 300, [])
    r("abline(h = 2); pdf(NULL); plot(3); dev.off()")
    assert devices.take_pages() == [second]
    r.session.close()
    assert names_in(tmp_path) == []


def test_recording_a_plot_does_not_import_matplotlib():
    code = (
        "import sys; from rlite.session import Session;"
        "Session().run('pdf(NULL); plot(cars); hist(precip); legend(0, 9, \"a\", pch = 1)');"
        "sys.exit('matplotlib' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_plot_is_centred_on_its_paper(r, tmp_path):
    r(f"pdf('{tmp_path}/a.pdf', width = 20, paper = 'USr'); plot(cars); inches <- par('din')")
    r("dev.off()")
    assert r.value("inches").tolist() == [10.5, 7]
    assert b"/MediaBox [ 0 0 792 612 ]" in (tmp_path / "a.pdf").read_bytes()
