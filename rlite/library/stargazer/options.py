"""The arguments of one call of `stargazer`, grouped by the part of the table that they shape."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.interpreter.parameters import Context
from rlite.render.stargazer import escaped
from rlite.values import Atomic, Character, Function, List
from rlite.values.coercion import doubles


class Replacements(NamedTuple):
    """For the estimates, errors, statistics and p-values: a vector for each fit, and a function."""

    vectors: Sequence[List | None]
    functions: Sequence[Function | None]
    recompute_statistics: bool
    recompute_p_values: bool


class Intervals(NamedTuple):
    shown: Sequence[bool]
    levels: Sequence[float]
    custom: List | None
    function: Function | None
    separator: str


class Headings(NamedTuple):
    caption: str | None
    responses: Character | None
    labels: Character | None
    label_widths: Sequence[int]
    objects: Sequence[str]
    show_responses: bool
    show_kinds: bool | None
    show_numbers: bool | None
    merge: bool


class Variables(NamedTuple):
    """Which variables are shown, in what order and under what labels."""

    keep: Atomic | None
    omit: Atomic | None
    order: Atomic | None
    labels: Character | None
    perl: bool

    def matches(self, ctx: Context, names: Sequence[str], chosen: Atomic | None) -> list[list[int]]:
        """For each pattern or number, the positions that it picks."""
        if isinstance(chosen, Character):
            found = (
                doubles(ctx.apply("grep", pattern, Character.of(names), perl=self.perl))
                for pattern in chosen.strings()
            )
            return [(one.astype(int) - 1).tolist() for one in found]
        numbers = np.empty(0) if chosen is None else doubles(chosen)
        return [[int(at) - 1] if 1 <= at <= len(names) else [] for at in numbers.tolist()]

    def shown(self, ctx: Context, names: Sequence[str]) -> list[int]:
        first, kept, omitted = (
            [at for each in self.matches(ctx, names, chosen) for at in each]
            for chosen in (self.order, self.keep, self.omit)
        )
        order = dict.fromkeys([*first, *range(len(names))])
        return [at for at in order if at not in omitted and (self.keep is None or at in kept)]


def relabelled(names: Sequence[str], labels: Character | None) -> list[str]:
    """The labels, and the names that have none. `cars$speed` is known as `speed`."""
    given = labels.tolist() if labels else []
    given += [None] * (len(names) - len(given))
    return [
        escaped(name.rpartition("$")[2]) if label is None else label
        for name, label in zip(names, given, strict=False)
    ]


def check_codes(codes: Sequence[str], known: Sequence[str]) -> list[str]:
    lowered = [code.lower() for code in codes]
    if unknown := [code for code in lowered if code not in known]:
        raise RError(f"there is no statistic '{unknown[0]}'", f"They are: {', '.join(known)}.")
    return lowered
