import pytest

from rlite.report.phrases import figure, fraction, listed, p_value, percent, with_unit


@pytest.mark.parametrize(
    ("number", "error", "text"),
    [
        (3.9324, 0.4155, "3.93"),
        (3.097, 0.4155, "3.10"),
        (1000.12345, 0.002, "1000.1235"),
        (21185.46, 100, "21,185"),
        (9.996, 1, "10.0"),
        (-1e-17, 0.1, "0"),
        (1.234e-8, 1e-9, "1.23e-08"),
        (2.0, 0, "2"),
    ],
)
def test_a_figure_has_the_digits_that_its_error_supports(number, error, text):
    assert figure(number + 1e-9 * number, error) == text


def test_rounding_never_claims_perfection_or_crosses_a_threshold():
    assert [fraction(r) for r in (0.99996, 1, -0.004)] == ["0.99996", "1", "-0.004"]
    assert [percent(share) for share in (0.996, 0.999999, 1)] == [
        "99.6%",
        "more than 99.99%",
        "100%",
    ]
    assert [p_value(p) for p in (0.0498, 0.0502, 1e-9)] == ["p = 0.0498", "p = 0.0502", "p < 0.001"]


def test_one_of_a_unit_is_singular():
    units = ("years", "inches", "mph", "lbs", "Celsius")
    assert [with_unit("1", unit)[2:] for unit in units] == ["year", "inch", "mph", "lbs", "Celsius"]


def test_a_long_list_is_cut_short():
    assert listed(["a"]) == "a"
    assert listed(list("abcdef"), most=4) == "a, b, c and 3 others"
