import pytest

from rlite.errors import RError


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("print(pi, digits = 30)", "invalid digits 30"),
        ("print(pi, digts = 3)", "Did you mean 'digits'"),
        ("print(1:3, width = 2)", "invalid 'width'"),
        ("print(cars, row.names = c('a', 'b'))", "50 labels"),
        ("format(1, nsmall = 30)", "invalid 'nsmall'"),
        ("format(1:10, width = 1e9)", "too large"),
        ("formatC(1, format = 'q')", "'format' must be one of"),
        ("cat(1, cars)", r"argument 2 \(type 'list'\) cannot be handled"),
        ("printCoefmat(1:3)", "must be coefficient matrix"),
        ("printCoefmat(diag(3), cs.ind = 4)", "columns from 1 to 3"),
        ("symnum(2)", "between -1 and 1"),
    ],
)
def test_bad_arguments_are_named(r, code, message):
    with pytest.raises(RError, match=message):
        r(code)


def test_a_count_of_missing_values_does_not_round_a_summary_to_zero(r):
    assert "1.000e-10" in r("summary(c(1e-10, 2e-10, 4e-10, NA))")
