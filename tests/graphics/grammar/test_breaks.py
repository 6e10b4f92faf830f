"""Breaks, against those that ggplot2 4.0 puts on an axis."""

import numpy as np
import pytest

from rlite.errors import RError
from rlite.graphics.date_ticks import DAY
from rlite.graphics.grammar.breaks import calendar_breaks, date_breaks, extended_breaks, log_breaks

START = float(np.datetime64("2020-02-10").astype(int))


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (1.31745, 5.61955, [1, 2, 3, 4, 5, 6]),
        (-0.05, 1.05, [0, 0.25, 0.5, 0.75, 1]),
        (9.225, 35.075, [10, 15, 20, 25, 30, 35]),
        (3, 3, [3]),
    ],
)
def test_linear_breaks(low, high, expected):
    assert extended_breaks(low, high).tolist() == expected


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (1, 10, [1, 3, 10]),
        (52, 335, [100, 200, 300]),
        (5, 60, [5, 10, 30, 50]),
        (1, 1e5, [1, 100, 10000]),
    ],
)
def test_log_breaks_within_the_range(low, high, expected):
    assert [each for each in log_breaks(low, high) if low <= each <= high] == expected


@pytest.mark.parametrize(
    ("days", "expected"),
    [
        (6, "Feb 11|Feb 13|Feb 15"),
        (40, "Feb 15|Mar 01|Mar 15"),
        (120, "Mar|Apr|May|Jun"),
        (600, "2020-07|2021-01|2021-07"),
        (4000, "2020|2025|2030"),
    ],
)
def test_date_labels(days, expected):
    _, labels = date_breaks(START - 0.05 * days, START + 1.05 * days, DAY)
    assert "|".join(labels) == expected


def test_too_many_breaks_are_refused():
    with pytest.raises(RError, match="at most"):
        calendar_breaks("1 sec", DAY)(0, 1000)
