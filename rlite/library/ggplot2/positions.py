"""Position adjustments."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

import numpy as np

from rlite.errors import RError, did_you_mean
from rlite.graphics.grammar.positions import Dodge, Jitter, Nudge, Position, Stack
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.ggplot2.parts import as_part, part_of
from rlite.numerics.arrays import Floats
from rlite.numerics.random.stream import RandomStream
from rlite.values import Character, Value
from rlite.values.coercion import doubles
from rlite.values.vectors import MAX_INTEGER


def _uniforms(ctx: Context, seed: float | None) -> Callable[[int], Floats]:
    """Random numbers from a stream of their own, which costs the session's one draw at most."""

    def draw(count: int) -> Floats:
        stream, is_given = RandomStream(), seed is not None and np.isfinite(seed)
        chosen = (
            seed
            if seed is not None and is_given
            else doubles(ctx.apply("sample.int", MAX_INTEGER, 1))[0]
        )
        stream.seed(int(chosen))
        return stream.uniforms(count)

    return draw


@builtin("position_identity")
def position_identity() -> Value:
    """Leave everything where the data put it.

    > ggplot(iris, aes(Sepal.Width)) + geom_bar(position = position_identity())
    """
    return as_part(Position(), "Position")


@builtin("position_nudge")
def position_nudge(x: float = 0, y: float = 0) -> Value:
    """Move everything by a fixed distance.

    > ggplot(cars, aes(speed, dist)) + geom_point(position = position_nudge(x = 0.5))
    """
    return as_part(Nudge(x, y), "Position")


@builtin("position_stack")
@builtin("position_fill")
def position_stack(ctx: Context, vjust: float = 1, reverse: bool = False) -> Value:
    """Pile groups on each other. `position_fill` makes every pile 1 high.

    > ggplot(mpg, aes(class, fill = drv)) + geom_bar(position = position_fill(reverse = TRUE))
    """
    return as_part(Stack(vjust, reverse, ctx.generic == "position_fill"), "Position")


@builtin("position_dodge")
def position_dodge(
    width: float | None = None,
    preserve: Literal["total", "single"] = "total",
    reverse: bool = False,
) -> Value:
    """Put groups side by side. Points and lines need a `width` to spread over.

    > ggplot(mpg, aes(class, fill = drv)) + geom_bar(position = position_dodge(preserve = "single"))
    """
    return as_part(Dodge(width, preserve, reverse), "Position")


@builtin("position_dodge2")
def position_dodge2(
    width: float | None = None,
    preserve: Literal["total", "single"] = "total",
    padding: float = 0.1,
    reverse: bool = False,
) -> Value:
    """Put the boxes or bars at each x side by side, with `padding` between them.

    > ggplot(mpg, aes(class, hwy, fill = drv)) + geom_boxplot(position = position_dodge2())
    """
    return as_part(Dodge(width, preserve, reverse, padding), "Position")


@builtin("position_jitter")
def position_jitter(
    ctx: Context, width: float | None = None, height: float | None = None, seed: float | None = None
) -> Value:
    """Add noise of up to `width` and `height`: by default 40% of the data's resolution.

    > ggplot(mpg, aes(drv, hwy)) + geom_point(position = position_jitter(0.2, 0, seed = 1))
    """
    return as_part(Jitter(_uniforms(ctx, seed), width, height), "Position")


@builtin("position_jitterdodge")
def position_jitterdodge(
    ctx: Context,
    jitter_width: float | None = None,
    jitter_height: float = 0,
    dodge_width: float = 0.75,
    seed: float | None = None,
) -> Value:
    """Put groups of points side by side, as their boxes are, and add noise.

    > ggplot(mpg, aes(class, hwy, colour = drv)) + geom_point(position = position_jitterdodge())
    """
    jitter = Jitter(_uniforms(ctx, seed), jitter_width, jitter_height, Dodge(dodge_width))
    return as_part(jitter, "Position")


def position_of(ctx: Context, value: Value) -> Position:
    """A position adjustment, or the one that a string names."""
    if not isinstance(value, Character) or len(value) != 1:
        return part_of(value, Position, "`position` must be a string or a <Position> object")
    name = value.strings()[0]
    usual = {
        "identity": Position(),
        "nudge": Nudge(),
        "stack": Stack(),
        "fill": Stack(fill=True),
        "dodge": Dodge(),
        "dodge2": Dodge(padding=0.1),
        "jitter": Jitter(_uniforms(ctx, None)),
        "jitterdodge": Jitter(_uniforms(ctx, None), None, 0, Dodge(0.75)),
    }
    if name not in usual:
        raise RError(f'Can\'t find position called "{name}".', did_you_mean(name, usual))
    return usual[name]
