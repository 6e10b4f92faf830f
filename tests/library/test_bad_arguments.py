"""Every built-in, called on NULL, NA, empty and wrong-typed arguments.

The quick form makes a few calls of each and lets no Python exception out. The full form makes many
more, and also fails where an error could name only a Python cause:

    RLITE_FUZZ=full pytest tests/library/test_bad_arguments.py
"""

import os
import random

import pytest

from rlite.errors import InternalError, RError
from rlite.interpreter.builtins import REQUIRED
from rlite.library.manual import every_declaration
from rlite.values.names import backticked

IS_FULL = os.environ.get("RLITE_FUZZ") == "full"
CALLS = 60 if IS_FULL else 3
ARGUMENTS = [
    *("NULL", "NA", "NA_real_", "NA_character_", "NaN", "Inf", "numeric(0)", "character(0)"),
    *("list()", "TRUE", "-1", "0", "2L", "0.5", '"a"', 'c("a", NA)', "c(1.5, NA, 3)", "1:4"),
    *('list(1, b = "a")', 'factor(c("a", NA))', "matrix(1:4, 2)", "matrix(0, 0, 2)"),
    *("data.frame()", 'data.frame(x = c(1, NA, 2), y = c("a", "b", "a"))', "y ~ x"),
    *("quote(x)", "function(...) 1", "new.env()"),
]
# These end the process, wait, reach the network, or load every page.
LEFT_OUT = {"q", "quit", "Sys.sleep", "download.file", "url", "help.search"}

MODULES = {}
for package, declared in every_declaration():
    if declared.name not in LEFT_OUT:
        MODULES.setdefault(declared.module, []).append((package, declared))


def random_calls(package, declared):
    generator = random.Random(declared.name)
    parameters = declared.load().parameters
    for _ in range(CALLS):
        arguments = []
        for name, parameter in parameters.items():
            if name == "...":
                arguments += generator.choices(ARGUMENTS, k=generator.randint(0, 2))
            elif parameter.default is REQUIRED or (
                parameter.is_supported and generator.random() * len(parameters) < 1
            ):
                arguments.append(f"{backticked(name)} = {generator.choice(ARGUMENTS)}")
        yield f"{package}::{backticked(declared.name)}({', '.join(arguments)})"


@pytest.mark.parametrize("module", MODULES, ids=lambda name: name.removeprefix("rlite.library."))
def test_bad_arguments_give_r_errors(module, r, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failures = {}
    for package, declared in MODULES[module]:
        for call in random_calls(package, declared):
            r.session.interpreter.directory = tmp_path
            try:
                r(call)
            except RError as error:
                if IS_FULL and isinstance(error, InternalError):
                    failures.setdefault((declared.name, error.hint), f"{call}: {error.hint}")
            except Exception as error:
                failures[call] = f"{call}: {error!r}"
    assert not failures, "\n".join(["", *failures.values()])
