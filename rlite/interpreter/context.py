"""What a built-in sees of its call and of the session."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from rlite.interpreter.calls import Names, find_method, invoke, next_method
from rlite.interpreter.console import View
from rlite.interpreter.machine import Dispatch, Interpreter, find_function
from rlite.interpreter.matching import matched_call, with_dots_numbered
from rlite.syntax.deparse import deparse_line
from rlite.values import MISSING, Call, Environment, Function, Symbol, Value
from rlite.values.conversion import to_r
from rlite.values.environments import Argument, Promise, box, expression_of

if TYPE_CHECKING:
    from rlite.interpreter.builtins import Plan
    from rlite.interpreter.parameters import Dots

T = TypeVar("T")

_ANONYMOUS = Call("FUN")


class Context:
    """One call of a built-in. Parameters are named as in Python: `na_rm`, not `na.rm`."""

    __slots__ = ("interpreter", "call", "env", "arguments", "names", "dispatch", "_plan")

    def __init__(
        self,
        interpreter: Interpreter,
        call: Call,
        env: Environment,
        arguments: Sequence[Argument] = (),
        names: Names = (),
        dispatch: Dispatch | None = None,
        plan: Plan | None = None,
    ) -> None:
        self.interpreter = interpreter
        self.call = call
        self.env = env
        self.arguments = arguments
        self.names = names
        self.dispatch = dispatch
        self._plan = plan

    @property
    def options(self) -> dict[str, Value]:
        return self.interpreter.options

    @property
    def generic(self) -> str:
        """The name that was called: the generic's, or one of a function's aliases."""
        if self.dispatch is not None:
            return self.dispatch.generic
        return self._plan.name if self._plan else self.call.head

    def state(self, kind: type[T]) -> T:
        return self.interpreter.state(kind)

    def write(self, text: str) -> None:
        self.interpreter.console.write(text)

    def show(self, view: View) -> None:
        self.interpreter.console.show(view)

    def set_visible(self, visible: bool) -> None:
        """Say whether the result prints. Only for a built-in declared with `visible=None`."""
        self.interpreter.visible = visible

    def expression(self, parameter: str) -> Value:
        """The code given for a parameter, or `MISSING`."""
        at = self._plan.positions.get(parameter) if self._plan else None
        return MISSING if at is None else expression_of(self.arguments[at])

    def label(self, parameter: str) -> str:
        code = self.expression(parameter)
        if not isinstance(code, Call) or code.compiled is None or code.attrs:
            return deparse_line(code)
        # A test in a loop labels the same code each time.
        label: str = code.compiled.get("label") or deparse_line(code)
        code.compiled["label"] = label
        return label

    def supplied(self, parameter: str) -> bool:
        return self.expression(parameter) is not MISSING

    def matched_call(self) -> Call:
        formals = self._plan.formals if self._plan else ["..."]
        function = self.call.function
        if isinstance(function, Function):  # As after `do.call(lm, ...)`.
            function = Symbol(self.generic)
        arguments = with_dots_numbered(self.call, self.arguments)
        return matched_call(function, formals, arguments, self.names)

    def evaluate(self, code: Value, env: Environment | None = None) -> Value:
        return self.interpreter.compiler.evaluate(code, env or self.env)

    def promise(self, code: Value, env: Environment | None = None) -> Promise:
        """Code as an argument that is not yet evaluated."""
        return Promise(code, env or self.env, self.interpreter.compiler.argument(code))

    def apply(self, function: Function | str, /, *arguments: object, **named: object) -> Value:
        """Call a function on values, promises or Python data. `na_rm=` gives `na.rm =`."""
        names = ("",) * len(arguments) + tuple(name.rstrip("_").replace("_", ".") for name in named)
        given = [x if isinstance(x, Promise) else to_r(x) for x in (*arguments, *named.values())]
        return self.invoke(function, given, names)

    def invoke(
        self,
        function: Function | str,
        arguments: Sequence[Argument],
        names: Sequence[str] | None = None,
        call: Call | None = None,
    ) -> Value:
        """Call a function. `call` is what `sys.call()` and messages show, by default `FUN()`."""
        if isinstance(function, str):
            call, function = call or Call(function), self.interpreter.library_function(function)
        tags = ("",) * len(arguments) if names is None else tuple(names)
        return box(
            invoke(self.interpreter, function, call or _ANONYMOUS, self.env, arguments, tags)
        )

    def forward(self, function: Function | str, /, *arguments: Argument, dots: Dots) -> Value:
        """Call a function on some arguments, followed by those that `...` took."""
        names = ("",) * len(arguments) + dots.names
        return self.invoke(function, [*arguments, *dots.values], names)

    def find_function(self, name: str) -> Function | None:
        """The function that the caller would get by this name."""
        return find_function(self.env, name)

    def find_method(self, generic: str, value: Value) -> Function | None:
        found = find_method(self.env, generic, value.classes)
        return None if found is None else found[0]

    def next_method(self) -> Value:
        """Pass the same arguments on to the next method, as `NextMethod()` does."""
        current = self.dispatch or Dispatch(self.generic, "", ())
        method, dispatch = next_method(self.interpreter, self.env, current)
        return box(
            invoke(
                self.interpreter, method, self.call, self.env, self.arguments, self.names, dispatch
            )
        )
