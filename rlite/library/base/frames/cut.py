"""Dividing numbers into intervals."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.library.base.frames.factors import relabelled
from rlite.library.base.time.time_conversion import spelled_if_time
from rlite.numerics.arrays import Floats
from rlite.numerics.intervals import even_edges, interval_codes
from rlite.values import Atomic, Character, Integer, Logical, Value, check_length
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import as_character, doubles
from rlite.values.factors import make_factor

_MOST_DIGITS = 12


@builtin("cut", method="default", snake_case=("ordered_result",))
def cut(
    ctx: Context,
    x: Value,
    breaks: Doubles,
    labels: Atomic | None = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> Integer:
    """The factor that says which interval each number is in. One break gives a count of intervals.

    > cut(c(5, 20, 70), c(0, 18, 65, Inf), labels = c("child", "adult", "senior"))
    > table(cut(cars$speed, 3))
    """
    if not is_numeric(x):
        raise RError("'x' must be numeric", f"It is {describe(x)}.")
    values = doubles(x)
    if len(breaks) == 1:
        edges = _edges_by_count(values, breaks.item())
    else:
        edges = np.sort(breaks[~np.isnan(breaks)])
    if len(edges) < 2:
        raise RError("invalid number of intervals")
    if len(repeated := edges[1:][edges[1:] == edges[:-1]]):
        raise RError("'breaks' are not unique", f"{repeated[0]:g} is there more than once.")
    codes = interval_codes(values, edges, right, include_lowest)
    if isinstance(labels, Logical) and labels.tolist() == [False]:
        return make_factor(codes, Character.of(())).bare()
    if labels is None:
        names = Character.of(_interval_labels(edges, dig_lab, right, include_lowest))
    elif len(labels) == len(edges) - 1:
        names = as_character(spelled_if_time(ctx, labels))
    else:
        raise RError(
            "number of intervals and length of 'labels' differ",
            f"There are {len(edges) - 1} intervals and {len(labels)} labels.",
        )
    return relabelled(make_factor(codes, names, ordered_result), names)


def _edges_by_count(values: Floats, count: float) -> Floats:
    known = values[~np.isnan(values)]
    if not count >= 2:
        raise RError("invalid number of intervals")
    if not len(known) or not np.isfinite(known).all():
        raise RError("'x' must have a finite range to be cut into a number of intervals")
    return even_edges(known, check_length(count))


def _interval_labels(edges: Floats, digits: int, right: bool, close_end: bool) -> list[str]:
    """Labels with the fewest digits, from `digits` up, that tell the edges apart."""
    for shown in range(max(digits, 0), max(digits, _MOST_DIGITS) + 1):
        texts = [f"{edge + 0:.{min(shown, 50)}g}" for edge in edges.tolist()]
        if len(set(texts)) == len(texts):
            break
    else:
        return [f"Range_{number}" for number in range(1, len(edges))]
    # R pads Inf to the width of -Inf where there are both.
    infinities = {"-inf": "-Inf", "inf": " Inf" if texts[0] == "-inf" else "Inf"}
    texts = [infinities.get(text, text) for text in texts]
    labels = [f"({low},{high}]" if right else f"[{low},{high})" for low, high in pairwise(texts)]
    if close_end and right:
        labels[0] = "[" + labels[0][1:]
    elif close_end:
        labels[-1] = labels[-1][:-1] + "]"
    return labels
