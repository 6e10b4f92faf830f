"""The state of a running program: its environments, call stack, handlers and options."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar, cast

from rlite.errors import RError
from rlite.interpreter.console import Console
from rlite.values import Call, Closure, Environment, Function, Value
from rlite.values.environments import Argument, Binding, MissingArgument

if TYPE_CHECKING:
    from rlite.interpreter.compiler import Compiler
    from rlite.interpreter.conditions import Handler

T = TypeVar("T")

MAX_CALL_DEPTH = 5000


class Package(NamedTuple):
    """What an R package offers."""

    exports: Mapping[str, Binding]
    # Its S3 methods, which apply once it is loaded, whether or not it is attached.
    methods: Mapping[str, Binding]
    # The packages that `library()` attaches before it.
    depends: Sequence[str]


class Library(Protocol):
    """The packages that a program may load."""

    default_packages: Sequence[str]

    def defaults(self) -> Mapping[str, Binding]: ...

    def package(self, name: str) -> Package | None: ...

    def providers(self, name: str) -> list[str]: ...


class Dispatch(NamedTuple):
    """How a method was reached, which is what `NextMethod` needs to go on."""

    generic: str
    group: str
    remaining_classes: Sequence[str]


class Frame:
    """One call of a closure."""

    __slots__ = ("function", "call", "env", "caller", "arguments", "names", "dispatch", "on_exit")

    def __init__(
        self,
        function: Closure,
        call: Call,
        env: Environment,
        caller: Environment,
        arguments: Sequence[Argument],
        names: tuple[str, ...],
        dispatch: Dispatch | None,
    ) -> None:
        self.function = function
        self.call = call
        self.env = env
        self.caller = caller
        self.arguments = arguments
        self.names = names
        self.dispatch = dispatch
        self.on_exit: Sequence[Value] = ()


class Interpreter:
    """Everything that running code can change. Two interpreters share nothing mutable."""

    # Set by `new_interpreter`, since the compiler needs the interpreter in turn.
    compiler: Compiler

    def __init__(self, library: Library, console: Console, options: dict[str, Value]) -> None:
        self.library = library
        self.console = console
        self.options = options
        self.directory = Path.cwd()
        self.command_args: Sequence[str] = ()
        self.interactive = False
        self.empty_env = Environment(None, label="R_EmptyEnv")
        # One environment holds all the packages that R attaches by default.
        self.base_env = Environment(self.empty_env, dict(library.defaults()), "base")
        self.global_env = Environment(self.base_env, label="R_GlobalEnv")
        self.base_env.set(".GlobalEnv", self.global_env)
        self.frames: list[Frame] = []
        self.handlers: list[Handler] = []
        # The call that a warning is about.
        self.call: Call | None = None
        self.visible = True
        # Packages that `library()` was asked for and rlite lacks.
        self.missing_packages: list[str] = []
        self._namespaces: dict[str, Environment] = {}
        self._states: dict[type, Any] = {}

    def state(self, kind: type[T]) -> T:
        """The one instance of a class that belongs to this interpreter, made on first use."""
        if kind not in self._states:
            self._states[kind] = kind()
        return cast(T, self._states[kind])

    def close(self) -> None:
        """Close whatever `state` made that has a `close` method, such as devices."""
        while self._states:
            _, state = self._states.popitem()
            try:
                if hasattr(state, "close"):
                    state.close()
            except RError:
                # A picture that cannot be saved must not cost an open file its text.
                self.close()
                raise

    def resolve(self, path: str | Path) -> Path:
        """A file name as seen from the program's working folder."""
        return self.directory / Path(path).expanduser()

    def frame_of(self, env: Environment) -> Frame | None:
        """The call whose local variables `env` holds."""
        for frame in reversed(self.frames):
            if frame.env is env:
                return frame
        return None

    def namespace(self, package: str) -> Environment | None:
        """What `package::` sees, or `None` if rlite lacks the package."""
        if package in self.library.default_packages:
            return self.base_env
        if package not in self._namespaces:
            found = self.library.package(package)
            if found is None:
                return None
            for name, method in found.methods.items():
                self.base_env.frame.setdefault(name, method)
            self._namespaces[package] = Environment(None, dict(found.exports), package)
        return self._namespaces[package]

    def attach(self, env: Environment) -> None:
        """Put an environment on the search path, right behind the global one."""
        env.parent, self.global_env.parent = self.global_env.parent, env

    def attach_package(self, package: str) -> bool:
        """Do what `library()` does, and say whether rlite has the package."""
        namespace, label = self.namespace(package), f"package:{package}"
        attached = namespace is self.base_env or any(
            env.label == label for env in self.global_env.chain()
        )
        if namespace is not None and not attached:
            found = self.library.package(package)
            for dependency in found.depends if found else ():
                self.attach_package(dependency)
            self.attach(Environment(None, dict(namespace.frame), label))
        return namespace is not None

    def library_function(self, name: str) -> Function:
        """The library's own function of this name, whatever the program has masked it with."""
        function = find_function(self.base_env, name)
        if function is None:
            for package in self.library.providers(name)[:1]:
                function = find_function(self.namespace(package), name)
        if function is None:
            raise RError(f'could not find function "{name}"')
        return function


def find_function(env: Environment | None, name: str) -> Function | None:
    """The nearest function of this name. Variables that hold anything else are passed over."""
    while env is not None:
        if name in env.frame:
            held = env.frame[name]
            if isinstance(held, Binding) and not isinstance(held, MissingArgument):
                held = held.resolve()
            if isinstance(held, Function):
                return held
        env = env.parent
    return None


def named_function(env: Environment, name: str) -> Function:
    """The function that a name given as text stands for, as in `sapply(x, "mean")`."""
    function = find_function(env, name)
    if function is None:
        raise RError(f"object '{name}' of mode 'function' was not found")
    return function
