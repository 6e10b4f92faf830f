"""Expected values are what R 4.5 gives for `par("usr")`, `axTicks` and its axis labels."""

import numpy as np
import pytest

from rlite.errors import RError
from rlite.graphics.date_ticks import date_ticks
from rlite.graphics.ticks import scale_for, tick_labels, tick_values


@pytest.mark.parametrize(
    ("data", "edges"),
    [((1, 10), (0.64, 10.36)), ((0, 0), (-1.08, 1.08)), ((5, 5), (2.84, 7.16))],
)
def test_a_scale_leaves_room_around_the_data(data, edges):
    assert scale_for(*data).limits() == pytest.approx(edges)


@pytest.mark.parametrize(
    ("data", "log", "ticks"),
    [
        ((1, 10), False, [2, 4, 6, 8, 10]),
        ((10, 1), False, [10, 8, 6, 4, 2]),
        ((2, 120), False, [0, 20, 40, 60, 80, 100, 120]),
        ((1, 3), True, [1, 1.5, 2, 2.5, 3]),
        ((1, 100), True, [1, 2, 5, 10, 20, 50, 100]),
        ((0.3, 4000), True, [0.5, 1, 5, 10, 50, 100, 500, 1000, 5000]),
        ((1, 1e12), True, [1, 1e2, 1e4, 1e6, 1e8, 1e10, 1e12]),
    ],
)
def test_ticks_fall_where_r_puts_them(data, log, ticks):
    assert tick_values(scale_for(*data, log)) == pytest.approx(ticks)


def test_labels_share_their_decimals():
    assert tick_labels(np.array([-0.5, 0, 0.5, 1])) == ["-0.5", "0.0", "0.5", "1.0"]
    assert tick_labels(np.array([0, 1e5, 2e5])) == ["0e+00", "1e+05", "2e+05"]
    assert tick_labels(np.array([0, 1e5]), scipen=9) == ["0", "100000"]


def test_labels_of_a_narrow_range_stay_distinct():
    assert tick_labels(1.7e9 + np.arange(3)) == ["1700000000", "1700000001", "1700000002"]


def test_a_range_beyond_the_doubles_is_refused():
    with pytest.raises(RError, match="infinite axis extents"):
        scale_for(-1e308, 1e308)


def test_dates_are_ticked_at_the_starts_of_quarters():
    days = np.array(["2020-01-15", "2021-01-09"], dtype="datetime64[D]").astype(float)
    at, labels = date_ticks(scale_for(*days))
    assert labels == ["Jan 2020", "Apr 2020", "Jul 2020", "Oct 2020", "Jan 2021"]
    assert at[0] == np.datetime64("2020-01-01").astype(float)
