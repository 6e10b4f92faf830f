import pytest

from rlite.errors import RError


def test_a_column_is_not_silently_given_only_one_of_two_names(r):
    with pytest.raises(RError, match="Can't select `speed` under two names"):
        r("dplyr::select(cars, a = speed, b = speed)")


def test_a_column_may_be_chosen_again_without_a_name(r):
    code = "names(dplyr::select(cars, mph = speed, dplyr::everything()))"
    assert r(code) == '[1] "mph"  "dist"\n'
