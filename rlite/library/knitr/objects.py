"""`opts_chunk`, `opts_knit` and `knit_hooks`, which are lists of functions."""

from collections.abc import Callable
from functools import partial

from rlite.library.catalog import declarations
from rlite.values import List, Value


def _functions_of(name: str) -> Value:
    members = (one for one in declarations("knitr") if one.name.startswith(f"{name}$"))
    return List.named({one.name.removeprefix(f"{name}$"): one.load() for one in members})


OBJECTS: dict[str, Callable[[], Value]] = {
    name: partial(_functions_of, name) for name in ("opts_chunk", "opts_knit", "knit_hooks")
}
