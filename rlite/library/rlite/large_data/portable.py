"""R code together with all that it reads, as bytes that another interpreter can load.

The bytes are those of an .rds file. Of the user's workspace they hold only the variables that the
code names, and those that the functions among them name in turn.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator

from rlite.errors import RError
from rlite.files.rdata.reading import read_object
from rlite.files.rdata.writing import object_bytes
from rlite.interpreter.context import Context
from rlite.interpreter.machine import Interpreter
from rlite.syntax.trees import mentioned_names, walk
from rlite.values import NULL, Atomic, Call, Character, Closure, Environment, List, Symbol, Value
from rlite.values.language import Function


def pack(ctx: Context, code: List, env: Environment, columns: Collection[str]) -> bytes:
    """Code that is to run in `env`, where `columns` will hide any data of the same names."""
    machine = ctx.interpreter
    capture = _Capture(machine)
    scope = capture.environment(code, env, columns)
    options = {name: x for name, x in machine.options.items() if isinstance(x, Atomic)}
    parts = [code, scope, List.named(options), List(capture.borrowed)]
    return object_bytes(List(parts), machine.global_env)


def unpack(ctx: Context, packed: bytes) -> tuple[List, Environment]:
    """The code and its environment. The interpreter takes on the sender's options."""
    parts = read_object(packed, "the model", ctx.interpreter.global_env)
    assert isinstance(parts, List)
    code, scope, options, borrowed = parts.items
    assert isinstance(code, List) and isinstance(scope, Environment)
    assert isinstance(options, List) and isinstance(borrowed, List)
    ctx.options.update(options.pairs())
    for home, name, source in zip(*[iter(borrowed.items)] * 3, strict=True):
        assert isinstance(home, Environment) and isinstance(name, Symbol)
        home.set(name.name, ctx.evaluate(source))
    return code, scope


class _Capture:
    def __init__(self, machine: Interpreter) -> None:
        self._machine = machine
        self._closures: dict[int, Closure] = {}
        # Built-in functions go by name: an environment, a variable of it and `package::name`.
        self.borrowed: list[Value] = []

    def environment(self, code: Value, env: Environment, hidden: Collection[str]) -> Environment:
        copy = Environment(self._machine.global_env)
        self._fill(copy, code, env, hidden)
        return copy

    def _fill(
        self, copy: Environment, code: Value, env: Environment, hidden: Collection[str]
    ) -> None:
        called = {part.head for part, _ in walk(code) if isinstance(part, Call)}
        symbols = mentioned_names(code)
        for name in dict.fromkeys(_names(code)):
            if env.where(name) in (None, self._machine.base_env):
                continue
            if name in hidden and name not in called:
                continue
            try:
                value = env.find(name) or NULL
            except RError:  # An argument that was not given matters only if the code gets to it.
                continue
            if isinstance(value, Function) and not isinstance(value, Closure):
                self.borrowed += [copy, Symbol(name), self._source_of(value)]
            elif isinstance(value, Function) or (name in symbols and name not in hidden):
                copy.set(name, self._value(value))

    def _value(self, value: Value) -> Value:
        if type(value) is List:
            return List([self._value(item) for item in value.items], value.attrs)
        if not isinstance(value, Closure):
            return value
        if id(value) not in self._closures:
            # Known before it is filled, since a function may call itself.
            env = Environment(self._machine.global_env)
            self._closures[id(value)] = Closure(value.defaults, value.body, env)
            code = List([value.body, *value.defaults.values()])
            self._fill(env, code, value.env, value.defaults)
        return self._closures[id(value)]

    def _source_of(self, function: Function) -> Call:
        name, library = getattr(function, "name", ""), self._machine.library
        providers = library.providers(name)
        if not providers:
            raise RError("a term uses a function that cannot be sent to the workers")
        exports = {
            one: package.exports[name] for one in providers if (package := library.package(one))
        }
        owner = next((one for one in exports if exports[one].resolve() is function), providers[0])
        return Call("::", [Symbol(owner), Symbol(name)])


def _names(code: Value) -> Iterator[str]:
    """Every name that code may look up. Text may name a function, as in `sapply(x, "f")`."""
    for part, _ in walk(code):
        if isinstance(part, Symbol) and part.name not in ("", "..."):
            yield part.name
        elif isinstance(part, Character) and len(part) == 1:
            yield part.strings()[0]
