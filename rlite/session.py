"""A session: one interpreter with its library, its options and its output."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Self

from rlite.errors import RError
from rlite.interpreter.conditions import Warnings, report_error
from rlite.interpreter.console import Console
from rlite.interpreter.context import Context
from rlite.interpreter.running import new_interpreter, print_value, running
from rlite.library.catalog import Catalog
from rlite.syntax.parser import Statement, parse, statements_in
from rlite.values import NULL, Call, Character, Integer, Logical, Value


@cache
def default_options() -> Mapping[str, Value]:
    return {
        "OutDec": Character.of("."),
        "contrasts": Character.of(("contr.treatment", "contr.poly"), ("unordered", "ordered")),
        "continue": Character.of("+ "),
        "digits": Integer.of(7),
        "max.print": Integer.of(99999),
        "na.action": Character.of("na.omit"),
        "prompt": Character.of("> "),
        "scipen": Integer.of(0),
        "show.signif.stars": Logical.of(True),
        "timeout": Integer.of(60),
        "useFancyQuotes": Logical.of(True),
        "warn": Integer.of(0),
        "width": Integer.of(80),
    }


def standard_console() -> Console:
    def message(text: str) -> None:
        # Keeps the two streams in order where they go to one place.
        sys.stdout.flush()
        sys.stderr.write(text)

    return Console(lambda text: sys.stdout.write(text), message)


class Session:
    """Runs R code. Two sessions in one process do not affect each other."""

    def __init__(self, console: Console | None = None) -> None:
        self.interpreter = new_interpreter(
            Catalog(), console or standard_console(), dict(default_options())
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Finish what the code left open, such as plots and files."""
        with running(self.interpreter):
            self.interpreter.close()

    @contextmanager
    def context(self) -> Iterator[Context]:
        """What a built-in called from the top level would see, for front ends to call R with."""
        with running(self.interpreter):
            yield Context(self.interpreter, Call("rlite"), self.interpreter.global_env)

    def parse(self, text: str, name: str = "<text>") -> list[Statement]:
        with running(self.interpreter):
            return parse(text, name)

    def execute(self, statement: Statement, echo: bool = True) -> Value:
        """Evaluate one top-level statement, and print its value if `echo` and it is visible."""
        machine = self.interpreter
        machine.state(Warnings).begin_statement()
        machine.call = Call("(", position=statement.position)
        try:
            with running(machine):
                value = machine.compiler.evaluate(statement.expression, machine.global_env)
                if echo and machine.visible:
                    print_value(machine, value, machine.global_env)
                return value
        except RError as error:
            error.position = error.position or statement.position
            raise

    def run(self, text: str, name: str = "<text>", echo: bool = True) -> Value:
        """Run code up to its first error, which is raised. Gives the last value."""
        value: Value = NULL
        for statement in self.parse(text, name):
            value = self.execute(statement, echo)
        return value

    def run_script(self, text: str, name: str, keep_going: bool = False) -> bool:
        """Run code, report its errors on the console, and say whether there were none.

        As under Rscript, the statements above a syntax error run, and none below it.
        """
        statements, succeeded = statements_in(text, name), True
        while succeeded or keep_going:
            try:
                with running(self.interpreter):
                    statement = next(statements, None)
                if statement is None:
                    break
                self.execute(statement)
            except RError as error:
                self.report(error)
                succeeded = False
        return succeeded

    def report(self, error: RError) -> None:
        self.interpreter.console.message(report_error(error))
