"""Regular sequences."""

import math
import sys

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Integers
from rlite.library.base.vectors.selection import length_of
from rlite.numerics.arrays import Floats
from rlite.values import Atomic, Double, Integer, Logical, Value, check_length
from rlite.values.attributes import is_numeric
from rlite.values.coercion import doubles
from rlite.values.conversion import from_array
from rlite.values.vectors import MAX_INTEGER

# Lets `seq(0, 0.3, by = 0.1)` reach its end, though 0.3 / 0.1 is just under 3.
_FUZZ = 1e-10


@builtin("seq", method="default")
@builtin("seq.int")
def seq(
    ctx: Context,
    from_: Value | None = None,
    to: Value | None = None,
    by: Value | None = None,
    length_out: Value | None = None,
    along_with: Value | None = None,
) -> Value:
    """Evenly spaced numbers, from any three of the ends, the step and the length.

    With one argument, the numbers from 1 to it, or to its length if it is not a single number.

    > seq(0, 1, by = 0.25)
    > seq(10, 20, length.out = 3)
    """
    count = _count(length_out)
    if along_with is not None or ctx.supplied("along_with"):
        count = 0 if along_with is None else length_of(ctx, along_with)
    if to is None and by is None:
        if from_ is None and (count is not None or ctx.supplied("from_")):
            return _counting(count or 0)
        if from_ is not None and count is None:
            if len(from_) != 1 or not is_numeric(from_):
                return _counting(length_of(ctx, from_))
            return ctx.apply(":", 1, _number(from_, "from"))
    start = None if from_ is None else _number(from_, "from")
    end = None if to is None else _number(to, "to")
    step = None if by is None else _number(by, "by")
    if count is not None:
        numbers = _of_length(start, end, step, count)
        is_whole = ctx.generic == "seq.int" and not (numbers.data % 1).any()
        return _typed(doubles(numbers)) if is_whole else numbers
    start, end = 1.0 if start is None else start, 1.0 if end is None else end
    return ctx.apply(":", start, end) if step is None else _by_step(start, end, step)


@builtin("seq_len")
def seq_len(length_out: Value) -> Integer:
    """The numbers from 1 to `length.out`; none if it is 0.

    > seq_len(3)
    """
    counts = doubles(length_out)
    if not len(counts) or not counts[0] >= 0:
        raise RError("argument must be coercible to non-negative integer")
    if len(counts) > 1:
        warn("first element used of 'length.out' argument")
    return _counting(counts[0])


@builtin("seq_along")
def seq_along(ctx: Context, along_with: Value) -> Integer:
    """The positions of the elements of a vector.

    > seq_along(c("a", "b"))
    """
    return _counting(length_of(ctx, along_with))


@builtin("sequence", method="default")
def sequence(nvec: Integers, from_: Integers | None = None, by: Integers | None = None) -> Atomic:
    """Sequences of the lengths in `nvec`, end to end.

    > sequence(c(3, 2))
    """
    if (nvec < 0).any():
        raise RError("'nvec' must be a vector of non-negative integers")
    steps = np.arange(check_length(nvec.sum())) - np.repeat(nvec.cumsum() - nvec, nvec)
    start, step = (1 if x is None else np.resize(x, len(nvec)).repeat(nvec) for x in (from_, by))
    return from_array(start + step * steps)


def _counting(count: float) -> Integer:
    return Integer(np.arange(1, check_length(count) + 1, dtype=np.int32))


def _number(x: Value, name: str) -> float:
    """One finite number: a Python `int` if R has it as an integer."""
    if len(x) != 1:
        raise RError(f"'{name}' must be of length 1", f"It has length {len(x)}.")
    number: float = doubles(x).item(0)
    if not math.isfinite(number):
        raise RError(f"'{name}' must be a finite number")
    return int(number) if isinstance(x, Integer | Logical) else number


def _count(length_out: Value | None) -> int | None:
    if length_out is None:
        return None
    counts = doubles(length_out)
    if len(counts) > 1:
        warn("first element used of 'length.out' argument")
    if not len(counts) or not counts[0] >= 0:
        raise RError("'length.out' must be a non-negative number")
    return check_length(np.ceil(counts[0]))


def _by_step(start: float, end: float, step: float) -> Atomic:
    distance = end - start
    if abs(distance) <= 100 * sys.float_info.epsilon * max(abs(start), abs(end)):
        return _typed(np.array([float(start)]), start)
    if step == 0:
        raise RError("invalid '(to - from)/by'", "The step is 0.")
    if distance / step < 0:
        raise RError("wrong sign in 'by' argument", f"Steps of {step:g} lead away from {end:g}.")
    if distance / step > MAX_INTEGER:
        raise RError("'by' argument is much too small")
    numbers = start + _steps(math.floor(distance / step + _FUZZ) + 1, step)
    numbers[-1] = min(numbers[-1], end) if step > 0 else max(numbers[-1], end)
    return _typed(numbers, start, end, step)


def _of_length(start: float | None, end: float | None, step: float | None, count: int) -> Atomic:
    if count == 0:
        return Integer.of(())
    if start is not None and end is not None:
        if step is not None:
            raise RError("too many arguments", "Give three of from, to, by and length.out.")
        numbers = start + _steps(count, (end - start) / max(count - 1, 1))
        numbers[-1] = end if count > 1 else start
        return _typed(numbers, start, end) if count <= 2 else Double(numbers)
    step = 1.0 if step is None else step
    if end is not None:
        return _typed(end - _steps(count, step)[::-1], end, step)
    start = 1.0 if start is None else start
    return _typed(start + _steps(count, step), start, step)


def _steps(count: int, step: float) -> Floats:
    return np.arange(check_length(count), dtype=np.float64) * step


def _typed(numbers: Floats, *given: float) -> Atomic:
    if all(isinstance(number, int) for number in given) and (abs(numbers) <= MAX_INTEGER).all():
        return Integer(numbers.astype(np.int32))
    return Double(numbers)
