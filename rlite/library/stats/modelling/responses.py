"""The response of a model frame as numbers, and the errors that name what is wrong with it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from rlite.errors import RError
from rlite.formula.frame import ModelFrame
from rlite.library.stats.modelling.model_frames import numbers_in_use, offset_of
from rlite.numerics.arrays import Floats
from rlite.numerics.least_squares import NotFiniteError
from rlite.values import Atomic, Character
from rlite.values.attributes import describe
from rlite.values.coercion import text_to_number
from rlite.values.factors import is_factor


def require_response(frame: ModelFrame) -> Atomic:
    """The response variable of a frame that has one, and has rows."""
    if not frame.terms.has_response:
        raise RError("the formula has no response", "Put it on the left, as in y ~ x.")
    if not frame.height:
        pairs = zip(frame.terms.column_names, frame.variables, strict=True)
        empty = [name for name, x in pairs if isinstance(x, Atomic) and len(x) and x.is_na().all()]
        cause = (
            "Every row has a missing value." if frame.omitted is not None else "There are no rows."
        )
        raise RError("0 (non-NA) cases", f"{empty[0]} is missing in every row." if empty else cause)
    response = frame.variables[0]
    assert isinstance(response, Atomic)
    return response


def numeric_responses(frame: ModelFrame) -> list[Floats]:
    """One column, or several for a response such as `cbind(a, b)`."""
    response, name = require_response(frame), frame.terms.column_names[0]
    if isinstance(response, Character):
        words = (text for text in response.strings() if text_to_number(text) is None)
        if (word := next(words, None)) is not None:
            raise RError("NA/NaN/Inf in 'y'", f'The response {name} is text, such as "{word}".')
    elif is_factor(response):
        raise RError(
            f"the response {name} is {describe(response)}, but lm() needs numbers",
            "For two categories, use glm() with family = binomial.",
        )
    numbers = numbers_in_use(frame, response)
    return [numbers] if len(numbers) == frame.height else list(numbers.reshape(-1, frame.height))


def one_response(frame: ModelFrame) -> Floats:
    first, *others = numeric_responses(frame)
    if others:
        raise RError("this needs a single response", "Fit each response on its own.")
    return first


@contextmanager
def naming_bad_values(frame: ModelFrame) -> Iterator[None]:
    """Within this block, the solver's complaint about a value names its variable and row."""
    try:
        yield
    except NotFiniteError:
        raise not_finite(frame) from None


def not_finite(frame: ModelFrame) -> RError:
    """The error that names the first variable and row with an infinite or missing value."""
    for at, (name, variable) in enumerate(
        zip(frame.terms.column_names, frame.variables, strict=True)
    ):
        if not isinstance(variable, Character):
            numbers = numbers_in_use(frame, variable)
            if len(bad := np.flatnonzero(~np.isfinite(numbers))):
                row = frame.labels.take(bad[:1] % frame.height).strings()[0]
                state = "infinite" if np.isinf(numbers[bad[0]]) else "missing"
                cause = " The log of zero is -Inf." if "log" in name and state == "infinite" else ""
                side = "x" if at else "y"
                return RError(f"NA/NaN/Inf in '{side}'", f"{name} is {state} in row {row}.{cause}")
    return RError("NA/NaN/Inf in 'x'", "The numbers are too large to work with.")


def response_less_offset(frame: ModelFrame) -> Floats:
    """What least squares is left to explain."""
    response, offset = one_response(frame), offset_of(frame)
    return response if offset is None else response - offset
