"""Every example runs, renders, and gives the figures that R gives."""

import shutil
from pathlib import Path

import pytest

from rlite.cli import main

ROOT = Path(__file__).parents[2]
FIGURES = {
    "first.rl": ["0.837437", "0.8540", "79.9195 65.21537 94.62363"],
    "correlation.rl": ["-1.414 -0.777", "0.7554831", "t = 2.9533, df = 4, p-value = 0.04183"],
    "regression.rl": [
        *("31.424", "2.128", "159.104", "20.00611", "0.6510794"),
        *("14.57454", "0.38734", "4.818 6.460", "5.978"),
        *("1 findings: none", "2 findings: curve", "3 findings: outlier", "4 findings: influence"),
    ],
    "prediction.rl": ["79.375", "0.8539906", "0.5465      0.5465", "76.32759 83.51142", "51.653"],
    "homework.Rmd": ["|hours       |     1.98|  1.27|   2.69|"],
}


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    """The examples read their data from the top of the checkout, and save plots there."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def test_no_example_is_left_out():
    found = {path.name for path in Path("examples").iterdir() if path.suffix in (".rl", ".Rmd")}
    assert found == set(FIGURES)


@pytest.mark.parametrize("name", FIGURES)
def test_figures(name, capsys):
    assert main(["run", f"examples/{name}"]) == 0
    printed = capsys.readouterr().out
    assert [figure for figure in FIGURES[name] if figure not in printed] == []


@pytest.mark.parametrize("name", FIGURES)
def test_page(name, capsys, request):
    assert main(["render", f"examples/{name}", "-o", "page.html"]) == 0
    assert "Warning" not in capsys.readouterr().err
    # Asked for this late, so that without a browser the example has still been rendered.
    seen = request.getfixturevalue("visit")(Path("page.html"))
    assert seen.problems == []
    assert seen.page.locator("table").count() > 0
    assert seen.page.evaluate("[...document.images].every(i => i.alt && i.naturalWidth)")
