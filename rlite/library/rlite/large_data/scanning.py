"""A pass that evaluates R code on every batch of a dataset's rows.

Each partition gets an interpreter of its own, so threads and remote workers run the same way.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from rlite.errors import Notice, RError, notice_handler
from rlite.files.datasets.partitions import Partition
from rlite.files.datasets.scheduling import Merge, merged
from rlite.formula.frame import evaluate_variables, scope_for
from rlite.interpreter.conditions import Warnings
from rlite.interpreter.console import Console
from rlite.interpreter.context import Context
from rlite.interpreter.running import new_interpreter, running
from rlite.library.catalog import Catalog
from rlite.library.rlite.large_data.opening import dataset_in, scheduler_of
from rlite.library.rlite.large_data.portable import pack, unpack
from rlite.values import Call, Environment, List, Symbol, Value
from rlite.values.frames import height, make_frame

T = TypeVar("T")


class Rows(NamedTuple):
    """A batch of rows, with the means to evaluate code on them."""

    ctx: Context
    frame: List
    env: Environment
    # What the pass was given.
    code: List

    def evaluate(self, codes: Sequence[Value]) -> list[Value]:
        return evaluate_variables(codes, scope_for(self.frame, self.env), self.ctx.evaluate)

    def value(self) -> Value:
        """The value of the pass's first code."""
        return self.evaluate(self.code.items[:1])[0]


class Scanner:
    """Runs passes over one dataset, for code that was written in `env`."""

    def __init__(self, ctx: Context, data: Value, env: Environment) -> None:
        self.ctx = ctx
        self.env = env
        self.dataset, names = dataset_in(data)
        types = dict(self.dataset.template.pairs())
        self.template = make_frame((name, types[name]) for name in names)
        self.columns = frozenset(names)
        self.scheduler = scheduler_of(ctx)

    def columns_in(self, code: Value) -> list[str]:
        return [name for name in dict.fromkeys(_variables(code)) if name in self.columns]

    def locally(self, frame: List, code: Sequence[Value] = ()) -> Rows:
        return Rows(self.ctx, frame, self.env, List(list(code)))

    def constant(self, code: Value) -> Value:
        """The value of code that reads no column."""
        return self.locally(self.template, [code]).value()

    def prepare(self, code: Mapping[str, Value]) -> Pass:
        """A pass with the values that the code's variables have now."""
        named = List.named(code)
        columns = self.columns_in(named)
        packed = pack(self.ctx, named, self.env, self.columns)
        return Pass(self, packed, columns)

    def fold(
        self, label: str, code: Value, task: Callable[[Rows], T | None], merge: Merge[T]
    ) -> T | None:
        return self.prepare({"code": code}).fold(label, task, merge)


class Pass(NamedTuple):
    scanner: Scanner
    packed: bytes
    columns: Sequence[str]

    def fold(
        self,
        label: str,
        task: Callable[[Rows], T | None],
        merge: Merge[T],
        only_first: bool = False,
    ) -> T | None:
        """The merged results of `task` on every batch that has rows, or on only the first."""
        partitions = self.scanner.dataset.partitions(self.columns)
        work = partial(_work, self.packed, task, merge, only_first)
        chosen = partitions[:1] if only_first else partitions
        return self.scanner.scheduler.fold(label, chosen, work, merge)


def _variables(code: Value) -> Iterator[str]:
    if isinstance(code, Symbol):
        yield code.name
    elif isinstance(code, List):
        for item in code.items:
            yield from _variables(item)
    elif isinstance(code, Call) and code.head != "::":
        for arg in code.args[:1] if code.head == "$" else code.args:
            yield from _variables(arg)


def _work(
    packed: bytes,
    task: Callable[[Rows], T | None],
    merge: Merge[T],
    only_first: bool,
    partition: Partition,
) -> T | None:
    machine, report = new_interpreter(Catalog(), Console(len, len), {}), notice_handler.get()
    machine.state(Warnings).receiver = lambda text, hint: report(
        Notice(text, hint, True, "Warning")
    )
    ctx, result = Context(machine, Call("lm"), machine.global_env), None
    with running(machine):
        code, env = unpack(ctx, packed)
        for frame, place in partition.batches():
            try:
                own = task(Rows(ctx, frame, env, code)) if height(frame) else None
            except RError as error:
                raise RError(error.message, f"{error.hint} This is in {place}.".lstrip()) from None
            result = merged(merge, result, own)
            if only_first:
                break
    return result
