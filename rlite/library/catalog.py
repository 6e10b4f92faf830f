"""The index of the library: which package offers which name, and the module that defines it.

Importing every module would double the start-up time. So the index is read from the text of the
`@builtin(...)` lines, and a module is imported when one of its names is first used.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from importlib import import_module
from typing import NamedTuple

from rlite.interpreter.builtins import Builtin
from rlite.interpreter.generics import Generic
from rlite.interpreter.machine import Package
from rlite.values.environments import Binding, Deferred

DEFAULT_PACKAGES = (
    "base",
    "methods",
    "datasets",
    "utils",
    "grDevices",
    "graphics",
    "stats",
    "rlite",
)
# Packages that `library()` attaches along with another.
DEPENDS: dict[str, tuple[str, ...]] = {
    "car": ("carData",),
    **dict.fromkeys(("GGally", "ggpubr"), ("ggplot2",)),
    "tidyverse": (
        *("ggplot2", "tibble", "tidyr", "readr", "purrr", "dplyr", "stringr", "forcats"),
        "lubridate",
    ),
}
# Names that a package passes on from another.
_SELECTORS = (
    *("everything", "last_col", "starts_with", "ends_with", "contains", "matches"),
    *("num_range", "all_of", "any_of", "one_of"),
)
_TYPE_TESTS = (
    *("is_character", "is_double", "is_function", "is_integer", "is_list", "is_logical"),
    "is_null",
)
_PIPE = {"magrittr": ("%>%",)}
_TIBBLES = ("tibble", "tribble", "as_tibble")
REEXPORTS: dict[str, Mapping[str, tuple[str, ...]]] = {
    "dplyr": {
        **_PIPE,
        "rlang": (
            *("as_label", "enquo", "enquos", "ensym", "expr", "quo", "quo_name", "quos"),
            *("enexpr", "ensyms", "sym", "syms", "vars"),
        ),
        "tibble": (*_TIBBLES, "add_row", "as_data_frame", "data_frame", "glimpse", "lst", "tbl_df"),
        "tidyselect": (*_SELECTORS, "where"),
    },
    "forcats": {**_PIPE, "tibble": ()},
    "ggplot2": {
        "grid": ("arrow", "unit"),
        "rlang": ("enquo", "enquos", "expr", "quo", "quo_name", "quos", "sym", "syms", "vars"),
        "scales": ("alpha",),
        "tibble": (),
    },
    **{arranger: {"ggplot2": ()} for arranger in ("GGally", "ggpubr", "gridExtra", "patchwork")},
    "kableExtra": {**_PIPE, "knitr": ("kable",)},
    "haven": {"forcats": ("as_factor",), "tibble": ()},
    # These pass on no names, but their results need tibble's methods.
    **{reader: {"tibble": ()} for reader in ("broom", "readr", "readxl")},
    "arrow": {"rlite": ("open_dataset",), "tibble": ()},
    "purrr": {**_PIPE, "rlang": (*_TYPE_TESTS, "exec", "is_empty", "set_names")},
    "stringr": {**_PIPE, "glue": ("str_glue", "str_glue_data")},
    "tibble": _PIPE,
    "tidyr": {**_PIPE, "tibble": _TIBBLES, "tidyselect": _SELECTORS},
}

_FOLDER = os.path.dirname(__file__)
_DECLARATION = re.compile(rb'\n@builtin\(\s*"([^"]+)"(?:,\s*method="([^"]+)")?')
_GROUPS = ("Ops", "Math", "Summary")


class Declaration(NamedTuple):
    generic: str
    method: str
    module: str

    @property
    def name(self) -> str:
        return f"{self.generic}.{self.method}" if self.method else self.generic

    def load(self) -> Builtin:
        return _builtins_of(self.module)[self.name]


class Catalog:
    """The library as the interpreter sees it. It holds nothing that a session can change."""

    default_packages: Sequence[str] = DEFAULT_PACKAGES

    def defaults(self) -> Mapping[str, Binding]:
        return _defaults()

    def package(self, name: str) -> Package | None:
        return _package(name) if name in package_names() else None

    def providers(self, name: str) -> list[str]:
        """The packages that offer a name."""
        return [package for package in package_names() if name in _package(package).exports]


@cache
def package_names() -> list[str]:
    folders = (entry.name for entry in os.scandir(_FOLDER) if entry.is_dir())
    return sorted({name for name in folders if not name.startswith("_")} | set(DEPENDS))


@cache
def declarations(package: str) -> list[Declaration]:
    """Every built-in that a package declares, found without importing it."""
    found = []
    for module, path in _modules(os.path.join(_FOLDER, package), f"{__package__}.{package}"):
        with open(path, "rb") as source:
            pairs = _DECLARATION.findall(source.read())
        found += [Declaration(name.decode(), method.decode(), module) for name, method in pairs]
    return found


def _modules(folder: str, prefix: str) -> Iterator[tuple[str, str]]:
    for entry in os.scandir(folder) if os.path.isdir(folder) else ():
        if entry.name.endswith(".py"):
            yield f"{prefix}.{entry.name[:-3]}", entry.path
        elif entry.is_dir() and not entry.name.startswith("_"):
            yield from _modules(entry.path, f"{prefix}.{entry.name}")


@cache
def _builtins_of(module: str) -> dict[str, Builtin]:
    members = vars(import_module(module)).values()
    functions = (member for member in members if getattr(member, "__module__", None) == module)
    return {one.name: one for function in functions for one in getattr(function, "builtins", ())}


def _objects(package: str) -> dict[str, Binding]:
    """The package's data sets and constants."""
    if not os.path.exists(os.path.join(_FOLDER, package, "objects.py")):
        return {}
    loaders = import_module(f"{__package__}.{package}.objects").OBJECTS
    return {name: Deferred(load) for name, load in loaders.items()}


def _bindings(declared: list[Declaration], inherited: Mapping[str, Binding]) -> dict[str, Binding]:
    """The declared functions, and a generic for each set of methods that has none yet."""
    bindings: dict[str, Binding] = {one.name: Deferred(one.load) for one in declared}
    # The default method, if there is one, is the generic's model.
    for one in sorted(declared, key=lambda one: one.method != "default"):
        is_new = one.method == "default" or one.generic not in inherited
        if is_new and one.generic not in bindings and one.generic not in _GROUPS:
            bindings[one.generic] = Deferred(partial(Generic, one.generic, one.load))
    return bindings


@cache
def _defaults() -> dict[str, Binding]:
    bindings = _bindings([one for name in DEFAULT_PACKAGES for one in declarations(name)], {})
    for package in DEFAULT_PACKAGES:
        bindings.update(_objects(package))
    return bindings


@cache
def _package(name: str) -> Package:
    declared = declarations(name)
    exports = {
        **_bindings(declared, {} if name in DEFAULT_PACKAGES else _defaults()),
        **_objects(name),
    }
    methods = {one.name: exports[one.name] for one in declared if one.method}
    for source, names in REEXPORTS.get(name, {}).items():
        other = _package(source)
        exports.update({shared: other.exports[shared] for shared in names})
        methods.update(other.methods)
    return Package(exports, methods, DEPENDS.get(name, ()))
