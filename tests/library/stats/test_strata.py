"""What `aov` cannot fit with `Error()` it refuses."""

import pytest

from rlite.errors import RError


def test_an_offset_is_not_ignored(r):
    with pytest.raises(RError, match="no offset with Error"):
        r("aov(yield ~ N + offset(as.numeric(P)) + Error(block), npk)")
