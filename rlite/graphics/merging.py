"""Joining the marks that a loop added one at a time, since each costs as much to draw as many."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from rlite.graphics.colours import parse
from rlite.graphics.display import Item, Lines, Points, Segments, recycled

_COORDINATES = {Points: 2, Lines: 2, Segments: 4}


def merged(items: Sequence[Item]) -> Iterator[Item]:
    """The same picture, with each run of marks that look alike as one mark."""
    for _, group in groupby(items, _look):
        first, *others = run = list(group)
        if not others:
            yield first
            continue
        count = _COORDINATES[type(first.mark)]
        gap = np.full((count, int(isinstance(first.mark, Lines))), np.nan)
        pieces = [piece for item in run for piece in (recycled(*item.mark[:count]), gap)]
        joined = dict(zip(first.mark._fields, np.hstack(pieces), strict=False))
        yield first._replace(mark=first.mark._replace(**joined))


def _look(item: Item) -> object:
    """Equal for marks that can be joined; otherwise equal to nothing."""
    mark = item.mark
    if type(mark) not in _COORDINATES:
        return object()
    # Where see-through lines cross they must darken, which one broken line would not.
    if isinstance(mark, Lines) and parse(mark.colour) & 0xFF != 0xFF:
        return object()
    settings = [np.asarray(setting) for setting in mark[_COORDINATES[type(mark)] :]]
    if any(setting.size != 1 for setting in settings):
        return object()
    return type(mark), item.panel, item.clip, *(setting.item() for setting in settings)
