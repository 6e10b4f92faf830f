"""The session's random stream, and `.Random.seed`, through which scripts save and restore it."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.parameters import Context
from rlite.numerics.random.stream import STATE_WORDS, RandomStream
from rlite.values import NULL, Integer, Value
from rlite.values.environments import Binding

_NAME = ".Random.seed"
# The first element names the methods: the Twister and inversion, and then the way of sampling.
_ROUNDING, _REJECTION = 403, 10403


class _LiveSeed(Binding):
    """The state of the stream, worked out only when a script reads it."""

    __slots__ = ("stream", "was_bound")

    def __init__(self) -> None:
        self.stream = RandomStream()
        self.was_bound = False

    def resolve(self) -> Value:
        position, words = self.stream.state()
        methods = _ROUNDING if self.stream.rounds_indices else _REJECTION
        return Integer(np.append([methods, position], words).astype(np.int32))

    def follow(self, given: Value | None) -> None:
        """Take the state that a script assigned, or a fresh one if it removed the variable."""
        if given is None:
            if self.was_bound:
                self.stream.seed(None)
            return
        numbers = given.data if isinstance(given, Integer) else np.empty(0, np.int32)
        if not (
            len(numbers) == STATE_WORDS + 2
            and numbers[0] in (_ROUNDING, _REJECTION)
            and 0 < numbers[1] <= STATE_WORDS
            and numbers[3:].any()
        ):
            raise RError(
                "'.Random.seed' is not a saved state of the Mersenne Twister",
                "Remove it with rm(.Random.seed).",
            )
        self.stream.rounds_indices = bool(numbers[0] == _ROUNDING)
        self.stream.restore(int(numbers[1]), numbers[2:].astype(np.uint32))


def random_stream(ctx: Context) -> RandomStream:
    """The stream from which every draw is made."""
    seed, env = ctx.state(_LiveSeed), ctx.interpreter.global_env
    if env.frame.get(_NAME) is not seed:
        given = env.get(_NAME)
        seed.follow(None if given is NULL else given)
        seed.was_bound = True
        env.set(_NAME, seed)
    return seed.stream
