"""The constants of the stats package."""

from collections.abc import Callable, Mapping
from typing import get_args

from rlite.values import Character, Value


def _adjustments() -> Value:
    from rlite.stats.inference.adjustment import Adjustment

    return Character.of(get_args(Adjustment))


OBJECTS: Mapping[str, Callable[[], Value]] = {"p.adjust.methods": _adjustments}
