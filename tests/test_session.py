import sys
import tracemalloc

import pytest

from rlite.errors import RError
from rlite.interpreter import garbage
from rlite.interpreter.console import Console
from rlite.session import Session


def test_two_sessions_share_nothing(r):
    printed = []
    other = Session(Console(printed.append, printed.append))
    other.run("set.seed(1)")
    r("x <- 1; options(digits = 3); set.seed(2); pi <<- 3; library(splines); setwd(tempdir())")

    other.run("c(exists('x'), exists('ns')); pi; runif(1)")

    assert "".join(printed) == "[1] FALSE FALSE\n[1] 3.141593\n[1] 0.2655087\n"
    assert other.interpreter.directory != r.session.interpreter.directory


def test_a_session_keeps_its_variables_after_endless_recursion(r):
    limit = sys.getrecursionlimit()
    with pytest.raises(RError, match="nested too deeply"):
        r("kept <- 5; f <- function(n) sapply(n, f); f(1)")
    assert r("kept; sys.nframe()") == "[1] 5\n[1] 0\n"
    assert sys.getrecursionlimit() == limit


def test_the_locals_of_finished_calls_do_not_pile_up(r, monkeypatch):
    monkeypatch.setattr(garbage, "_PATIENCE", 0)
    r("f <- function(n, k = n) { x <- numeric(n); g <- function() 1; length(x) }")
    tracemalloc.start()
    r("for (i in 1:60) f(2e6)")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10 * 8 * 2e6
