"""Sending what would be printed somewhere else."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from rlite.errors import warn
from rlite.files.text import split_lines
from rlite.interpreter.builtins import builtin
from rlite.interpreter.console import Console, View
from rlite.interpreter.parameters import Context, LazyDots
from rlite.interpreter.running import print_value
from rlite.library.base.files.connections import (
    Connections,
    close,
    connection_for,
    open_connection,
    write_text,
)
from rlite.values import Character, Value

Stream: TypeAlias = Literal["output", "message"]
Write: TypeAlias = Callable[[str], object]


class _Diversion(NamedTuple):
    stream: Stream
    former: Console
    finish: Callable[[], None]


class _Sinks:
    def __init__(self) -> None:
        self.stack: list[_Diversion] = []


class _DivertedMessages(Console):
    """A console whose results still go where they went, tables and all."""

    def __init__(self, former: Console, message: Write) -> None:
        super().__init__(former.write, message)
        self._former = former

    def show(self, view: View) -> None:
        self._former.show(view)


def _divert(ctx: Context, stream: Stream, write: Write, split: bool) -> Console:
    """Send a stream to `write`, and give the former console."""
    former = ctx.interpreter.console

    def both(text: str) -> None:
        write(text)
        former.write(text)

    if stream == "output":
        ctx.interpreter.console = Console(both if split else write, former.message)
    else:
        ctx.interpreter.console = _DivertedMessages(former, write)
    return former


def _restore(ctx: Context, stream: Stream, former: Console) -> None:
    """End the diversion of one stream, whatever has become of the other in the meantime."""
    current = ctx.interpreter.console
    if stream == "output":
        is_same = current.message == former.message
        ctx.interpreter.console = former if is_same else _DivertedMessages(former, current.message)
    else:
        is_same = current.write == former.write
        ctx.interpreter.console = former if is_same else Console(current.write, former.message)


@builtin("sink", visible=False)
def sink(
    ctx: Context,
    file: Value | None = None,
    append: bool = False,
    type_: Stream = "output",
    split: bool = False,
) -> None:
    """Send printed output to a file or a connection, until `sink()` ends that.

    With `split` it is printed too. A file is replaced in one step, when the diversion ends.

    > sink(tempfile()); print(1); sink()
    """
    stack = ctx.state(_Sinks).stack
    if file is None:
        active = [diversion for diversion in stack if diversion.stream == type_]
        if active:
            stack.remove(active[-1])
            _restore(ctx, type_, active[-1].former)
            active[-1].finish()
        elif type_ == "output":
            warn("no sink to remove")
        return
    connection = connection_for(ctx, file)
    if not connection.mode:
        open_connection(ctx, connection, "a" if append else "w")
    finish = connection.flush
    if isinstance(file, Character):
        # As a connection of the session, it is written out even if the script never ends the sink.
        finish = partial(close, ctx, ctx.state(Connections).add(connection))
    stack.append(_Diversion(type_, _divert(ctx, type_, connection.write, split), finish))


@builtin("sink.number")
def sink_number(ctx: Context) -> int:
    """How many diversions of printed output are in force.

    > sink.number()
    """
    return sum(diversion.stream == "output" for diversion in ctx.state(_Sinks).stack)


@builtin("capture.output", visible=None)
def capture_output(
    ctx: Context,
    code: LazyDots,
    file: Value | None = None,
    append: bool = False,
    type_: Stream = "output",
    split: bool = False,
) -> list[str] | None:
    """The lines that some code prints, or with `file`, write them there.

    > capture.output(summary(1:5))
    """
    machine = ctx.interpreter
    pieces: list[str] = []
    former = _divert(ctx, type_, pieces.append, split)
    try:
        for promise in code.promises:
            machine.visible = True
            value = promise.force()
            if machine.visible:
                print_value(machine, value, ctx.env)
    finally:
        _restore(ctx, type_, former)
    if file is not None:
        write_text(ctx, file, "".join(pieces), append)
    ctx.set_visible(file is None)
    return split_lines("".join(pieces)) if file is None else None
