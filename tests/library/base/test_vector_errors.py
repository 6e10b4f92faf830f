import pytest

from rlite.errors import RError


@pytest.mark.parametrize(
    ("code", "message", "hint"),
    [
        ("sum(1, NA, rm.na = TRUE)", "unused argument", "na.rm"),
        ("order(1:2, decrasing = TRUE)", "unused argument", "decreasing"),
        ("mean(1:3, TRUE)", "'trim' must be numeric", "na.rm"),
        ("sum(factor(10))", "‘sum’ not meaningful for factors", "as.character"),
        ("colMeans(iris)", "'x' must be numeric", "Species"),
        ("diag(2) %*% diag(3)", "non-conformable arguments", "2 x 2 by 3 x 3"),
        ("cars %*% 1:2", "requires numeric/complex matrix", "as.matrix"),
        ("solve(matrix(c(1, 2, 2, 4), 2))", "exactly singular", "combinations"),
        ("cbind(diag(2), diag(3))", "number of rows of matrices must match", "It has 3"),
        ("sort(cars)", "cannot xtfrm data frames", "order"),
        ("filter(cars, speed > 4)", "numeric vector or matrix", "library(dplyr)"),
        ("outer(1:2, 1:2, function(a, b) max(a, b))", "do not match the length", "Vectorize"),
        ("rep(1, 1e12)", "cannot allocate", "limit"),
        ("matrix(0, 1e6, 1e6)", "cannot allocate", "limit"),
        ("combn(200, 100)", "cannot allocate", "limit"),
    ],
)
def test_the_error_names_the_cause(r, code, message, hint):
    with pytest.raises(RError) as caught:
        r(code)
    assert message in caught.value.message
    assert hint in caught.value.hint


def test_lag_warns_on_a_plain_vector_only(r):
    r("x <- lag(ts(1:3))")
    assert not r.messages
    r("x <- lag(1:3)")
    assert "does not shift" in r.messages


def test_mean_of_loose_numbers_warns_and_prints_what_r_does(r):
    assert r("mean(1, 2, 3)") == "[1] 1\n"
    assert "use c()" in r.messages
