import numpy as np
import pytest

from rlite.numerics import digits
from rlite.numerics.digits import Notation, common_notation, number_to_text


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (1e5, "1e+05"),
        (100000.5, "100000.5"),
        (1200000.0, "1200000"),
        (0.1 + 0.2, "0.3"),
        (1 / 3, "0.333333333333333"),
        (1e-4, "1e-04"),
        (0.00012, "0.00012"),
        (2.0**62, "4611686018427387904"),
        (999999999999999.9, "1e+15"),
        (5e-324, "4.94065645841247e-324"),
        (-0.0, "0"),
        (-np.inf, "-Inf"),
    ],
)
def test_one_number_reads_as_in_r(number, text):
    assert number_to_text(number) == text


def test_the_penalty_moves_the_choice_of_notation():
    assert number_to_text(1e5, scipen=1) == "100000"
    assert number_to_text(1.0, scipen=-5) == "1e+00"


@pytest.mark.parametrize(
    ("numbers", "wanted", "notation"),
    [
        ([0.001, 123.456], 7, Notation(7, 3, False)),
        ([0.00001, 1000], 7, Notation(5, 0, True)),
        ([1e5, 1e-100], 7, Notation(6, 0, True)),
        ([-1.5, 10, np.nan], 7, Notation(4, 1, False)),
        ([9996], 3, Notation(4, 0, False)),
        ([99999.9], 2, Notation(5, 0, True)),
    ],
)
def test_a_vector_shares_one_notation(numbers, wanted, notation):
    assert common_notation(np.array(numbers, dtype=float), wanted) == notation


@pytest.mark.parametrize("wanted", [1, 3, 7, 12, 15, 17])
def test_long_vectors_get_the_notation_that_exact_rounding_gives(wanted, monkeypatch):
    random = np.random.default_rng(wanted)
    vectors = [
        np.round(random.normal(size=60), random.integers(0, 9)) * 10.0 ** random.integers(-9, 9)
        for _ in range(100)
    ]
    vectors += [np.full(60, edge) for edge in (0.15, 0.99999995, 1e23, 5e-324, 1.7e308, 0, np.inf)]
    quick = [common_notation(vector, wanted) for vector in vectors]
    monkeypatch.setattr(digits, "_SHORT", 1000)
    assert quick == [common_notation(vector, wanted) for vector in vectors]
