"""Where rlite reads dates that R gets silently wrong."""

from datetime import date

import numpy as np
import pytest

from rlite.errors import RError
from rlite.numerics.calendar import DAY, clock_at, days_since_epoch


@pytest.mark.parametrize(
    "texts",
    [
        '"03/04/2024", "25/12/2024"',
        '"4/3/2024", "12/25/2024"',
        '"03.04.2024", "25.12.2024"',
        '"03-04-2024 10:30", "25-12-2024 11:00"',
        '"04/03/24", "12/25/24"',
    ],
)
def test_one_value_settles_the_order_of_all(r, texts):
    assert r(f"as.Date(c({texts}, NA))") == '[1] "2024-04-03" "2024-12-25" NA          \n'
    assert "first" in r.messages


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ('"01/01/2024", "03/04/2024"', "'03/04/2024' is ambiguous"),
        ('"25/12/24"', "year first"),
        ('"25/12/2024", "12/25/2024"', "mix"),
    ],
)
def test_an_unsettled_order_is_an_error(r, texts, cause):
    with pytest.raises(RError, match=cause):
        r(f"as.Date(c({texts}))")


def test_a_date_in_another_form_is_named(r):
    assert r('is.na(as.Date(c("2024/01/05", "03/04/2024")))') == "[1] FALSE  TRUE\n"
    assert "'03/04/2024' is not a date" in r.messages


def test_one_value_without_a_time_does_not_cost_the_others_theirs(r):
    code = 'format(as.POSIXct(c("2024-01-05 10:30", "2024-01-06"), tz = "UTC"), "%H")'
    assert r(code) == '[1] "10" "00"\n'


def test_spreadsheet_serials_are_pointed_out(r):
    r("as.Date(45299)")
    assert "1899-12-30" in r.messages


def test_the_calendar_agrees_with_python():
    days = np.random.default_rng(1).integers(-700_000, 2_900_000, 500)
    clock = clock_at(days * float(DAY))
    expected = [date.fromordinal(day + date(1970, 1, 1).toordinal()) for day in days.tolist()]
    assert list(map(date, clock.year, clock.month, clock.day)) == expected
    assert clock.weekday.tolist() == [day.isoweekday() % 7 for day in expected]
    assert np.array_equal(days_since_epoch(clock.year, clock.month, clock.day), days)
