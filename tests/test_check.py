import pytest

from rlite.check import check
from rlite.cli import main


def listed(text):
    return [(finding.line, finding.message) for finding in check(text)]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("correl(x, y)", "rlite lacks the function correl()"),
        ("f <- function(x) correl(x)", "rlite lacks the function correl()"),
        ("correl <- correl(x)", "rlite lacks the function correl()"),
        ("colour(x)[2] <- 1", "rlite lacks the function colour<-()"),
        ("setClass('A')", "rlite lacks the function setClass()"),
        ("library(nosuch)", "rlite lacks the package 'nosuch'"),
        ("nosuch::f(1)", "rlite lacks the package 'nosuch'"),
        ("stats::correl(1)", "rlite lacks stats::correl"),
        ("bs(x)", "bs() is not attached"),
        ("cor.test(x, y, methd = 's')", "rlite's cor.test() lacks the argument 'methd'"),
        ("base::parse(srcfile = s)", "rlite's parse() lacks the argument 'srcfile'"),
    ],
)
def test_lists_what_is_lacking_with_its_line(code, message):
    assert listed(f"x <- 1\n{code}") == [(2, message)]


@pytest.mark.parametrize(
    "code",
    [
        "twice <- function(f, x) f(f(x)); twice(sqrt, 4)",
        "`cap<-` <- function(x, value) x; cap(x) <- 1; names(x)[1] <- 'a'",
        "library(splines); bs(x, df = 4)",
        "for (name in 'a') library(name, character.only = TRUE)",
        "expression(hat(beta))",
        "mean(x, na = TRUE); list(anything = 1); print(d, row.names = FALSE)",
        "mean.mine <- function(x, odd) 1; mean(x, odd = 2)",
    ],
)
def test_is_silent_about_what_would_run(code):
    assert listed(code) == []


def test_goes_on_after_a_syntax_error():
    assert listed("correl(1)\nf <- function() {\n  c(1 2)\n}\nx y\nregress(1)") == [
        (1, "rlite lacks the function correl()"),
        (3, "syntax error: unexpected numeric constant"),
        (5, "syntax error: unexpected symbol"),
        (6, "rlite lacks the function regress()"),
    ]


def test_the_command_reads_sourced_files_and_runs_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.R").write_text("source('own.R'); own <- function() 1")
    (tmp_path / "good.R").write_text("source('own.R'); own(); writeLines('ran', 'trace.txt')")
    (tmp_path / "bad.R").write_text("\nsqrtt(2)")
    assert (main(["check", "good.R"]), main(["check", "bad.R"])) == (0, 1)
    assert capsys.readouterr().out == (
        "good.R: no problems found\n"
        "bad.R:2: rlite lacks the function sqrtt()\n  Did you mean 'sqrt'?\n"
    )
    assert not (tmp_path / "trace.txt").exists()
