"""Terms that sum up the data inside a user's function, where their code cannot be rewritten.

With `centre <- function(x) x - mean(x)`, the term `centre(x)` must use the fit's mean on new rows.
So it is evaluated once more on the fit's data while each summary of a whole column is recorded,
and on new rows those same calls give their recorded results.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rlite.formula.frame import evaluate_variables
from rlite.formula.memory import BASES
from rlite.interpreter.calls import Names, Native, invoke
from rlite.interpreter.machine import Dispatch, Interpreter
from rlite.interpreter.parameters import Context
from rlite.values import Call, Environment, Function, Value
from rlite.values.environments import Argument, Operand, box, value_of
from rlite.values.frames import height
from rlite.values.vectors import NO_ATTRIBUTES


class Recording:
    """What some functions gave, at each place where code called them on all of `rows` rows."""

    def __init__(
        self, ctx: Context, functions: Iterable[str], code: Value, scope: Environment, rows: int
    ) -> None:
        self._ctx, self._code, self._rows = ctx, code, rows
        self._functions = [name for name in functions if name in ctx.interpreter.base_env]
        # For each call, in order, the code that repeats its result, or `None` to call it afresh.
        self._repeats: dict[Call, list[Value | None]] = {}
        self._playing: dict[Call, Iterator[Value | None]] | None = None
        with self._listening():
            evaluate_variables([code], scope, ctx.evaluate)

    def evaluate(self, scope: Environment) -> Value:
        """The code's value on other rows."""
        self._playing = {call: iter(repeats) for call, repeats in self._repeats.items()}
        with self._listening():
            return evaluate_variables([self._code], scope, self._ctx.evaluate)[0]

    def repeat_of(self, call: Call) -> Value | None:
        return next(self._playing.get(call, iter(())), None) if self._playing else None

    def record(self, name: str, call: Call, subject: Value, result: Value) -> None:
        # A call with no place in the source is one that a built-in made.
        if self._playing is None and call.position is not None:
            repeat = self._ctx.apply("makepredictcall", result, call) if name in BASES else result
            is_whole = height(subject) == self._rows and repeat is not call
            self._repeats.setdefault(call, []).append(repeat if is_whole else None)

    @contextmanager
    def _listening(self) -> Iterator[None]:
        machine = self._ctx.interpreter
        bindings = machine.base_env.frame
        originals = {name: bindings[name] for name in self._functions}
        for name in originals:
            bindings[name] = _Listener(self, name, machine.library_function(name))
        try:
            yield
        finally:
            bindings.update(originals)


class _Listener(Native):
    def __init__(self, recording: Recording, name: str, function: Function) -> None:
        self.recording, self.name, self.function = recording, name, function
        self.attrs = NO_ATTRIBUTES

    def formals(self) -> dict[str, Value]:
        return self.function.formals()

    def invoke(
        self,
        machine: Interpreter,
        call: Call,
        env: Environment,
        arguments: Sequence[Argument],
        names: Names,
        dispatch: Dispatch | None = None,
    ) -> Operand:
        if (repeat := self.recording.repeat_of(call)) is not None:
            return machine.compiler.evaluate(repeat, env)
        result = invoke(machine, self.function, call, env, arguments, names, dispatch)
        if arguments:
            self.recording.record(self.name, call, value_of(arguments[0]), box(result))
        return result
