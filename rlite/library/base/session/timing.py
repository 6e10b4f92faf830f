"""Measuring and spending time."""

from __future__ import annotations

import os
import sys
import time

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles
from rlite.values import Double, Promise, Value

_CLOCKS = ("user.self", "sys.self", "elapsed", "user.child", "sys.child")
_LONGEST_SLEEP = 10**9


class _Stopwatch:
    def __init__(self) -> None:
        self.started = time.perf_counter()


def _own_seconds() -> tuple[float, float]:
    """User and system time. `os.times` counts only hundredths, and R gives thousandths."""
    if sys.platform == "win32":
        return os.times()[:2]
    import resource

    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_utime, usage.ru_stime


@builtin("proc.time")
def proc_time(ctx: Context) -> Double:
    """Seconds of processor time, and of real time since the session first asked.

    > start <- proc.time()
    > spent <- proc.time() - start
    """
    started = ctx.state(_Stopwatch).started
    used = os.times()
    elapsed = time.perf_counter() - started
    seconds = [*_own_seconds(), elapsed, used.children_user, used.children_system]
    return Double.of(np.round(seconds, 3), _CLOCKS).with_class("proc_time")


@builtin("system.time")
def system_time(ctx: Context, expr: Promise, gcFirst: bool = True) -> Double:
    """The seconds that some code takes. Memory is freed at once, whatever `gcFirst` says.

    > system.time(sum(1:1000))[["elapsed"]] < 60
    """
    before = proc_time(ctx)
    expr.force()
    return Double(np.round(proc_time(ctx).data - before.data, 3), before.attrs)


@builtin("summary", method="proc_time")
def summary_proc_time(object: Doubles) -> Double:
    """User, system and elapsed seconds, with those of child processes added in.

    > names(summary(proc.time()))
    """
    if len(object) != len(_CLOCKS):
        raise RError("invalid 'proc_time' object", f"It needs {len(_CLOCKS)} numbers.")
    children = np.nan_to_num([object[3], object[4], 0.0])
    return Double.of(object[:3] + children, ("user", "system", "elapsed"))


@builtin("print", method="proc_time", visible=False)
def print_proc_time(ctx: Context, x: Double, dots: Dots = NO_DOTS) -> Value:
    """Print user, system and elapsed seconds.

    > print(system.time(1))
    """
    ctx.forward("print", summary_proc_time(x.data), dots=dots)
    return x


@builtin("Sys.sleep", visible=False)
def sys_sleep(time_: float) -> None:
    """Wait for a number of seconds.

    > Sys.sleep(0.01)
    """
    if not 0 <= time_ <= _LONGEST_SLEEP:
        raise RError("invalid 'time' value", "Give a finite number of seconds, 0 or more.")
    time.sleep(time_)
