"""Loading packages. Many scripts load some that they never call, so a lack is not an error."""

from __future__ import annotations

from rlite.errors import RError, caution, did_you_mean, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.conditions import error_from, make_condition
from rlite.interpreter.parameters import Context, Promise, Strings, Unsupported
from rlite.library.base.session.search_path import search
from rlite.library.catalog import DEFAULT_PACKAGES, package_names
from rlite.values import NULL, Character, Environment, Logical, Symbol, Value
from rlite.values.coercion import as_character


def available_packages() -> list[str]:
    return sorted({*package_names(), *DEFAULT_PACKAGES}, key=str.lower)


def _package_name(package: Promise, character_only: bool) -> str:
    name = package.force() if character_only else package.expression
    if not isinstance(name, Symbol | Character):
        raise RError("invalid package name", "For a name in a variable, add character.only = TRUE.")
    if len(name) != 1:
        raise RError("'package' must be of length 1", "Load one package at a time.")
    return as_character(name).strings()[0]


def _attach(ctx: Context, name: str) -> bool:
    if ctx.interpreter.attach_package(name):
        return True
    if name not in ctx.interpreter.missing_packages:
        ctx.interpreter.missing_packages.append(name)
    return False


def _lacking(name: str) -> tuple[str, str]:
    goes_on = "rlite lacks it. The script goes on, until a call needs the package."
    hint = f"{goes_on} {did_you_mean(name, available_packages())}"
    return f"there is no package called ‘{name}’", hint.strip()


@builtin("library", visible=None)
def library(
    ctx: Context,
    package: Promise | None = None,
    help: Promise | None = None,
    pos: Unsupported = None,
    lib_loc: Value = NULL,
    character_only: bool = False,
    logical_return: bool = False,
    warn_conflicts: bool = True,
    quietly: bool = False,
    verbose: bool = False,
    *,
    exclude: Strings | None = None,
    include_only: Strings | None = None,
) -> Value:
    """Attach one of rlite's packages. With no name, list them.

    A package that rlite lacks gives a warning; the first call that needs it is the error.
    Packages are built in, whatever `lib.loc` says, and attaching one is always quiet.

    > library(stats)
    """
    if help is not None:
        return ctx.apply("help", package=_package_name(help, character_only))
    if package is None:
        return Character.of(available_packages())
    name = _package_name(package, character_only)
    is_new = name not in attached_packages(ctx)
    attached = _attach(ctx, name)
    if not attached:
        caution(*_lacking(name))
    elif (
        is_new and (exclude or include_only) and (package_env := ctx.interpreter.global_env.parent)
    ):
        names = package_env.frame
        for unwanted in [*(exclude or ()), *(names.keys() - (include_only or names))]:
            names.pop(unwanted, None)
    ctx.set_visible(logical_return)
    return Logical.of(attached) if logical_return else Character.of(attached_packages(ctx))


@builtin("require", visible=False)
def require(
    ctx: Context,
    package: Promise,
    lib_loc: Value = NULL,
    quietly: bool = False,
    warn_conflicts: bool = True,
    character_only: bool = False,
) -> bool:
    """Attach a package, and say whether rlite has it.

    > if (require(stats)) cat("ready\\n")
    """
    name = _package_name(package, character_only)
    attached = _attach(ctx, name)
    if not attached and not quietly:
        warn(*_lacking(name))
    return attached


@builtin("requireNamespace", visible=False)
def require_namespace(ctx: Context, package: str, *, quietly: bool = False) -> bool:
    """Whether rlite has a package, without attaching it.

    > print(requireNamespace("stats", quietly = TRUE))
    """
    found = ctx.interpreter.namespace(package) is not None
    if not found and not quietly:
        caution(f"there is no package called ‘{package}’", "rlite lacks it.")
    return found


@builtin("loadNamespace")
@builtin("asNamespace")
@builtin("getNamespace")
def load_namespace(ctx: Context, package: str) -> Environment:
    """The environment that holds a package's functions.

    > exists("cor", loadNamespace("stats"))
    """
    namespace = ctx.interpreter.namespace(package)
    if namespace is None:
        classes = ("packageNotFoundError", "error", "condition")
        raise error_from(make_condition(_lacking(package)[0], ctx.call, *classes))
    return namespace


@builtin(".packages", visible=False)
def attached_packages(ctx: Context) -> list[str]:
    """The names of the attached packages.

    > print(.packages())
    """
    return [name.removeprefix("package:") for name in search(ctx) if name.startswith("package:")]
