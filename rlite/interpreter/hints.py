"""The likely cause of a name, a method or an argument that was not found."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from rlite.errors import did_you_mean
from rlite.interpreter.drafts import Draft
from rlite.interpreter.machine import Interpreter
from rlite.values import Environment, Value
from rlite.values.attributes import describe

# Words of other languages and of everyday writing, in lower case.
_CONSTANTS = {
    **dict.fromkeys(("true", "yes"), "TRUE"),
    **dict.fromkeys(("false", "no"), "FALSE"),
    **dict.fromkeys(("null", "none"), "NULL"),
    "na": "NA",
    "nan": "NaN",
    "inf": "Inf",
}
_FUNCTIONS = {
    **dict.fromkeys(("average", "avg"), "mean"),
    **dict.fromkeys(("corr", "correl"), "cor"),
    **dict.fromkeys(("std", "stdev"), "sd"),
    "len": "length",
    "ln": "log",
    "regress": "lm",
    "variance": "var",
}
_DATA_FILES = (".csv", ".dat", ".dta", ".rdata", ".rds", ".sav", ".tsv", ".txt", ".xls", ".xlsx")
# Arguments that people give to one function because a neighbour takes them.
_BORROWED = {
    ("cor", "data"): "Write cor(d$x, d$y), or with(d, cor(x, y)).",
    ("cor", "na.rm"): 'To leave out incomplete rows, give use = "complete.obs".',
    ("cov", "na.rm"): 'To leave out incomplete rows, give use = "complete.obs".',
    ("lm", "family"): "For a family, use glm().",
    ("lm", "na.rm"): "Rows with missing values are left out by default.",
    ("glm", "na.rm"): "Rows with missing values are left out by default.",
}
# Data sets that are left out, most because their sources grant no licence to pass them on.
_ABSENT_DATA = {
    **dict.fromkeys(("starwars", "storms", "band_members", "band_instruments"), "dplyr"),
    **dict.fromkeys(("billboard", "relig_income", "us_rent_income", "who"), "tidyr"),
    **dict.fromkeys(("table1", "table2", "table3", "table4a", "table4b", "table5"), "tidyr"),
    "gss_cat": "forcats",
    "txhousing": "ggplot2",
}
_MOST_CLASSES = 8


def unknown_variable(machine: Interpreter, name: str, env: Environment) -> str:
    if owner := _frame_with_column(machine, name):
        return f"It is a column of {owner}: write {owner}${name}, or a formula with data = {owner}."
    if any(scope.label == f"package:{_ABSENT_DATA.get(name)}" for scope in env.chain()):
        return f"rlite lacks {_ABSENT_DATA[name]}'s {name}. Save it from R with saveRDS()."
    own = [known for scope in env.chain() if scope.label != "base" for known in scope.frame]
    if name.lower() in _CONSTANTS and name.lower() not in map(str.lower, own):
        return f"Did you mean {_CONSTANTS[name.lower()]}?"
    if name.lower().endswith(_DATA_FILES):
        return f'The name of a file goes in quotes: "{name}".'
    in_other_case = (known for known in _names_in(env) if known.lower() == name.lower())
    return (
        _not_attached(machine, name)
        or did_you_mean(name, own)
        or did_you_mean(name, in_other_case)
        or _lacking_package(machine)
    )


def unknown_function(machine: Interpreter, name: str, env: Environment) -> str:
    if hint := _not_attached(machine, name):
        return hint
    if is_in_r(name):
        return "R has this function, but rlite does not."
    if any(name in scope.frame for scope in env.chain()):
        return f"{name} is a variable. To pick from it write {name}[...]; to multiply, {name} * ..."
    if name.lower() in _FUNCTIONS:
        return f"Did you mean '{_FUNCTIONS[name.lower()]}'?"
    return _lacking_package(machine) or did_you_mean(name, _names_in(env))


def no_method(generic: str, subject: Value, env: Environment) -> str:
    prefix = f"{generic}."
    classes = {name.removeprefix(prefix) for name in _names_in(env) if name.startswith(prefix)}
    if "lm" in classes:
        return f"It takes a fitted model, as lm() returns one, but this is {describe(subject)}."
    if 0 < len(classes) <= _MOST_CLASSES:
        return f"It takes an object of class {' or '.join(sorted(classes))}."
    return ""


def borrowed_argument(function: str, argument: str) -> str:
    if function == "subset" and argument:
        return f"To compare, write {argument} == ... with two equals signs."
    return _BORROWED.get((function, argument), "")


def is_in_r(function: str) -> bool:
    """Whether R has a function of this name when it starts."""
    return function in _functions_of_r()


@cache
def _functions_of_r() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("r_functions.csv").read_text("ascii").split())


def _names_in(env: Environment) -> list[str]:
    return [name for scope in env.chain() for name in scope.frame]


def _frame_with_column(machine: Interpreter, name: str) -> str:
    for owner, held in machine.global_env.frame.items():
        value = held.value if isinstance(held, Draft) else held
        if isinstance(value, Value) and value.inherits("data.frame") and name in value.name_list():
            return owner
    return ""


def _not_attached(machine: Interpreter, name: str) -> str:
    for package in machine.library.providers(name):
        if package not in machine.library.default_packages:
            return f"It is in the package {package}: call library({package}) first."
    return ""


def _lacking_package(machine: Interpreter) -> str:
    packages = " or ".join(machine.missing_packages)
    return packages and f"It may belong to the package {packages}, which rlite lacks."
