"""Where rlite departs from R in packages, the process and the parts of R that it leaves out."""

import os

import pytest

from rlite.errors import ParseError, RError
from rlite.interpreter.calls import Quit


def test_a_lacking_package_warns_and_the_first_call_into_it_fails(r):
    assert r("library(nosuch); detach(package:nosuch); 1") == "[1] 1\n"
    assert "there is no package called ‘nosuch’" in r.messages
    with pytest.raises(RError, match="package nosuch"):
        r("grow_forest(cars)")


def test_a_package_can_be_attached_and_detached(r):
    code = 'library(splines); exists("bs"); detach("package:splines", unload = TRUE); exists("bs")'
    assert r(code) == "[1] TRUE\n[1] FALSE\n"


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ('install.packages("stats", repos = "none")', "rlite has stats built in"),
        ('install.packages("nosuch")', "cannot install nosuch"),
        ("View(cars)", "opens no window"),
        ("speed <- 1; attach(cars)", ".GlobalEnv masks speed from cars"),
        ('invisible(Sys.setlocale("LC_ALL", "de_DE"))', "cannot be honored"),
        ("options(stringsAsFactors = TRUE)", "has no effect"),
    ],
)
def test_harmless_calls_say_what_they_did(r, code, said):
    assert r(code) == ""
    assert said in r.messages


@pytest.mark.parametrize(
    ("code", "cause"),
    [('setClass("A")', "S4"), ('setRefClass("A")', "R5"), ("Mod(1)", "complex"), ("1i", "complex")],
)
def test_what_is_left_out_is_named(r, code, cause):
    with pytest.raises(RError, match=cause):
        r(code)


def test_quit_passes_handlers_and_gives_its_status(r):
    with pytest.raises(Quit) as caught:
        r('try(quit("no", status = 3))')
    assert caught.value.status == 3


def test_environment_variables_stay_in_the_session(r):
    assert r('Sys.setenv(RLITE_OWN = 1); Sys.getenv("RLITE_OWN")') == '[1] "1"\n'
    assert "RLITE_OWN" not in os.environ


@pytest.mark.parametrize(("code", "kind"), [("1\nc(1 2)", ParseError), ("1\nstop('no')", RError)])
def test_an_error_in_a_sourced_file_names_that_file(r, tmp_path, code, kind):
    (tmp_path / "other.R").write_text(code)
    with pytest.raises(kind) as caught:
        r('source("other.R")')
    assert (caught.value.position.source.name, caught.value.position.line) == ("other.R", 2)


def test_source_can_work_in_the_folder_of_its_file(r, tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "a.R").write_text('source("b.R")')
    (tmp_path / "inner" / "b.R").write_text("found <- TRUE")
    code = 'source("inner/a.R", chdir = TRUE); found; file.exists("inner")'
    assert r(code) == "[1] TRUE\n[1] TRUE\n"
