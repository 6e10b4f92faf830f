"""An R workspace inside a Python program."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Self

from rlite import session as core
from rlite.api.calling import entering
from rlite.api.incoming import to_value
from rlite.api.results import from_r
from rlite.interpreter.console import Console
from rlite.values import Symbol


class Session:
    """Runs R code, and moves values in and out as items. Two sessions share nothing.

        with rlite.Session() as session:
            session["d"] = frame
            slope = session.eval("coef(lm(y ~ x, d))[['x']]")

    What the code prints goes to `sys.stdout`, and its messages to `sys.stderr`. Its errors raise
    `RError` and leave the variables as they were at that point; its warnings are `RWarning`s.
    """

    def __init__(self, console: Console | None = None) -> None:
        self.core = core.Session(console)

    def eval(self, code: str) -> Any:
        """Run code and give its last value. Only what it prints by `print` or `cat` is shown."""
        with entering(self.core):
            value = self.core.run(_text(code, "code"), echo=False)
        return from_r(self.core, value)

    def run(self, code: str) -> None:
        """Run code as a script, which prints the value of each statement."""
        with entering(self.core):
            self.core.run(_text(code, "code"))

    def close(self) -> None:
        """Finish what the code left open, such as plots and files."""
        with entering(self.core):
            self.core.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __setitem__(self, name: str, data: object) -> None:
        with entering(self.core) as ctx:
            ctx.env.set(_text(name, "a name"), to_value(data, name))

    def __getitem__(self, name: str) -> Any:
        """A variable, or one of the data sets. A name that R does not know is an `RError`."""
        with entering(self.core) as ctx:
            value = ctx.evaluate(Symbol(_text(name, "a name")))
        return from_r(self.core, value)

    def __delitem__(self, name: str) -> None:
        self.core.interpreter.global_env.remove(name)

    def __contains__(self, name: str) -> bool:
        return name in self.core.interpreter.global_env

    def __iter__(self) -> Iterator[str]:
        return iter(list(self.core.interpreter.global_env.frame))


def _text(given: object, what: str) -> str:
    if not isinstance(given, str):
        raise TypeError(f"{what} must be a string, not {type(given).__name__}")
    return given
