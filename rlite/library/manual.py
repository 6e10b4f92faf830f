"""The manual: a page for each built-in, read from its signature and docstring."""

from __future__ import annotations

import inspect
import math
from collections.abc import Iterator, Mapping
from importlib import import_module
from importlib.util import find_spec
from typing import Literal, NamedTuple, get_args, get_origin

from rlite.interpreter.builtins import Builtin, Parameter
from rlite.interpreter.parameters import alternatives
from rlite.library.bundled import BundledData, Entry
from rlite.library.catalog import DEFAULT_PACKAGES, Declaration, declarations, package_names
from rlite.syntax.deparse import SIMPLE, deparse
from rlite.values import MISSING, Character, Value
from rlite.values.names import backticked

_USAGE_WIDTH = 88


class Page(NamedTuple):
    """The help for one Python function, which may serve several R names."""

    names: list[str]
    package: str
    usage: list[str]
    description: str
    # Arguments that R has and rlite refuses.
    lacking: list[str]
    example: str

    @property
    def summary(self) -> str:
        return " ".join(self.description.partition("\n\n")[0].split())


def page_of(declared: Declaration, package: str) -> Page:
    function = declared.load().function
    siblings: list[Builtin] = vars(function)["builtins"][::-1]
    lines = inspect.cleandoc(function.__doc__ or "").split("\n")
    start = next((at for at, line in enumerate(lines) if line.startswith("> ")), len(lines))
    parameters = siblings[0].parameters
    return Page(
        [one.name for one in siblings],
        package,
        [line for one in siblings for line in _usage(one)],
        "\n".join(lines[:start]).strip(),
        [name for name, parameter in parameters.items() if not parameter.is_supported],
        "\n".join(line[2:] for line in lines[start:]),
    )


def pages_by_module(package: str) -> dict[str, list[Page]]:
    """Every page of a package, in the order of its source."""
    modules: dict[str, list[Page]] = {}
    seen: set[str] = set()
    for declared in sorted(declarations(package), key=lambda declared: declared.module):
        if declared.name not in seen:
            page = page_of(declared, package)
            seen.update(page.names)
            modules.setdefault(declared.module, []).append(page)
    return modules


def every_declaration(package: str | None = None) -> Iterator[tuple[str, Declaration]]:
    """Each built-in with its package; those of R's default packages come first."""
    packages = sorted(package_names(), key=lambda name: name not in DEFAULT_PACKAGES)
    for name in packages if package is None else (package,):
        for declared in declarations(name):
            yield name, declared


def data_sets(package: str) -> Mapping[str, Entry]:
    """The catalog entry, with its title and source, of each data set in a package."""
    module = f"{__package__}.{package}.objects"
    if not find_spec(module.removesuffix(".objects")) or not find_spec(module):
        return {}
    objects = import_module(module).OBJECTS
    return objects.catalog if isinstance(objects, BundledData) else {}


def _usage(builtin: Builtin) -> list[str]:
    """The call with every supported argument, broken between arguments."""
    arguments = [
        _argument(name, default, builtin.parameters[name])
        for name, default in builtin.formals().items()
        if builtin.parameters[name].is_supported
    ]
    lines = [f"{backticked(builtin.name)}("]
    for argument in arguments:
        if len(lines[-1]) + len(argument) > _USAGE_WIDTH:
            lines[-1:] = [lines[-1].rstrip(), "    "]
        lines[-1] += f"{argument}, "
    return [*lines[:-1], lines[-1].removesuffix(", ") + ")"]


def _argument(name: str, default: Value, parameter: Parameter) -> str:
    """An argument with its default or, as R has it, with its choices and the default first."""
    for kind in alternatives(parameter.annotation):
        if get_origin(kind) is Literal:
            choices = sorted(get_args(kind), key=lambda choice: choice != parameter.default)
            default = Character.of(choices)
    return name if default is MISSING else f"{name} = {deparse(default, math.inf, SIMPLE)[0]}"
