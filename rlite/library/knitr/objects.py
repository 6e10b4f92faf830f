"""`opts_chunk`, which is a list of functions."""

from collections.abc import Callable

from rlite.library.catalog import declarations
from rlite.values import List, Value


def _opts_chunk() -> Value:
    members = (one for one in declarations("knitr") if one.name.startswith("opts_chunk$"))
    return List.named({one.name.removeprefix("opts_chunk$"): one.load() for one in members})


OBJECTS: dict[str, Callable[[], Value]] = {"opts_chunk": _opts_chunk}
