"""Dividing a range into intervals, and finding the one that holds each value."""

import numpy as np

from rlite.numerics.arrays import Floats, Indices


def even_edges(known: Floats, count: int) -> Floats:
    """Equal intervals over the range, which is widened by a thousandth to take in both ends."""
    low, high, points = known.min(), known.max(), count + 1
    margin = ((high - low) or abs(low) or 1) / 1000
    if low == high:
        return np.linspace(low - margin, high + margin, points)
    edges: Floats = np.linspace(low, high, points)
    edges[[0, -1]] = low - margin, high + margin
    return edges


def interval_codes(values: Floats, edges: Floats, right: bool, close_end: bool) -> Indices:
    """The interval of each value from 0, or -1. `close_end` takes in the one open outer edge."""
    codes = np.searchsorted(edges, values, side="left" if right else "right") - 1
    codes[codes == len(edges) - 1] = -1
    if close_end:
        codes[values == edges[0 if right else -1]] = 0 if right else len(edges) - 2
    return codes
