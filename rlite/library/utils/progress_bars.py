"""A progress bar drawn in text."""

from __future__ import annotations

import math
from dataclasses import dataclass

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.base.output.printing import print_settings
from rlite.values import Value
from rlite.values.records import Record

_WIDEST = 10_000


@dataclass
class _Bar:
    lowest: float
    highest: float
    mark: str
    width: int
    style: int
    value: float
    marks: int = 0
    percent: int = -1
    is_closed: bool = False

    def move_to(self, value: float) -> str:
        """The text that brings the bar on the screen up to date."""
        if self.is_closed or not self.lowest <= value <= self.highest:
            return ""
        share = (value - self.lowest) / (self.highest - self.lowest)
        drawn, percent = self.marks, self.percent
        self.value, self.marks, self.percent = value, round(self.width * share), round(100 * share)
        if self.style == 3:
            return "" if (drawn, percent) == (self.marks, self.percent) else self._framed()
        if self.marks < drawn:
            return f"\r{' ' * len(self.mark) * drawn}\r{self.mark * self.marks}"
        return (
            self.mark * (self.marks - drawn) if self.style == 1 else f"\r{self.mark * self.marks}"
        )

    def _framed(self) -> str:
        room = len(self.mark) * self.width
        return f"\r  |{' ' * (room + 6)}\r  |{self.mark * self.marks:<{room}}| {self.percent:3d}%"


def _bar_of(pb: Value) -> _Bar:
    if not isinstance(pb, Record) or not isinstance(pb.source, _Bar):
        raise RError("'pb' is not from class “txtProgressBar”")
    return pb.source


@builtin("txtProgressBar")
def txt_progress_bar(
    ctx: Context,
    min: float = 0,
    max: float = 1,
    initial: float = 0,
    char: str = "=",
    width: float = math.nan,
    title: Unsupported = None,
    label: Unsupported = None,
    style: int = 1,
    file: Unsupported = None,
) -> Value:
    """Start a progress bar. Style 3 has a frame and a percentage.

    > bar <- txtProgressBar(0, 3, style = 3)
    > for (i in 1:3) setTxtProgressBar(bar, i)
    > close(bar)
    """
    if not 0 < max - min < math.inf:
        raise RError("must have 'max' > 'min'")
    if not char:
        raise RError("'char' must have a non-zero width")
    if math.isnan(width):
        columns = print_settings(ctx).width
        width = (columns - 10 if style == 3 else columns) // len(char)
    if not 0 <= width <= _WIDEST:
        raise RError("invalid 'width' argument", f"Give 0 to {_WIDEST} characters.")
    bar = _Bar(min, max, char, int(width), style if style in (2, 3) else 1, initial)
    ctx.write(bar.move_to(initial))
    return Record(bar, {}, "txtProgressBar")


@builtin("setTxtProgressBar", visible=False)
def set_txt_progress_bar(ctx: Context, pb: Value, value: float) -> float:
    """Move a progress bar, and give its old value.

    > setTxtProgressBar(txtProgressBar(), 0.5)
    """
    bar = _bar_of(pb)
    old = float(bar.value)
    ctx.write(bar.move_to(value))
    return old


@builtin("getTxtProgressBar")
def get_txt_progress_bar(pb: Value) -> float:
    """The value that a progress bar shows.

    > getTxtProgressBar(txtProgressBar())
    """
    return float(_bar_of(pb).value)


@builtin("close", method="txtProgressBar", visible=False)
def close_progress_bar(ctx: Context, con: Value) -> None:
    """End a progress bar's line.

    > close(txtProgressBar())
    """
    bar = _bar_of(con)
    ctx.write("" if bar.is_closed else "\n")
    bar.is_closed = True
