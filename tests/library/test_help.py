import runpy
from pathlib import Path

from rlite.library.manual import every_declaration


def test_a_page_comes_from_the_signature_and_the_docstring(r):
    page = r("?parse")
    assert page.startswith("parse (base)\n\nRead code from text or a file")
    assert "parse(file = NULL, n = NULL, text = NULL," in page
    assert "Not supported: prompt, srcfile\n" in page
    assert 'Example:\n  eval(parse(text = "1 + 2"))\n' in page
    assert r('help("parse")') == r("?base::parse") == r("?parse()") == page


def test_generics_data_sets_and_packages_have_pages(r):
    assert "print.condition" in r("help(print)").partition("Methods:")[2]
    assert "Motor Trend" in r("?mtcars")
    assert "txtProgressBar" in r('help(package = "utils")').split()


def test_an_unknown_topic_does_not_stop_the_script(r):
    assert r("?bquot; 1") == "[1] 1\n"
    assert "Did you mean 'bquote'?" in r.messages


def test_an_example_is_echoed_and_leaves_the_workspace_alone(r):
    assert r("example(bquote)") == "> r <- 0.81\n> bquote(R^2 == .(r))\nR^2 == 0.81\n"
    assert r("ls()") == "character(0)\n"


def test_searches(r):
    assert r('apropos("^sys[.]frame")') == '[1] "sys.frame"  "sys.frames"\n'
    assert "utils::txtProgressBar" in r('??"progress bar"')


def test_the_reference_covers_every_builtin(tmp_path):
    tool = Path(__file__).parents[2] / "tools" / "write_reference.py"
    runpy.run_path(str(tool))["write_reference"](tmp_path)
    pages = {page.stem: page.read_text("utf-8") for page in tmp_path.iterdir()}
    for package, declared in every_declaration():
        assert f"`{declared.name}`" in pages[package]
        assert f"`{declared.generic}`" in pages["README"]
