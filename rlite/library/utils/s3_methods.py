"""Listing, finding and registering S3 methods."""

from __future__ import annotations

from collections.abc import Iterator

from rlite.errors import RError
from rlite.interpreter.builtins import Builtin, builtin
from rlite.interpreter.parameters import Context, Function, Promise
from rlite.library.catalog import declarations, package_names
from rlite.values import NULL, Character, Closure, Symbol, Value
from rlite.values.coercion import as_character
from rlite.values.collation import collation_key


def _visible_methods(ctx: Context) -> Iterator[tuple[str, str]]:
    """The generic and the class of each method that a call from here could reach."""
    for package in package_names():
        for declared in declarations(package):
            if declared.method and ctx.env.where(declared.name):
                yield declared.generic, declared.method
    for env in ctx.env.chain():
        for name, held in list(env.frame.items()):
            if isinstance(held, Closure | Builtin):
                for dot in (at for at, letter in enumerate(name) if letter == "."):
                    if ctx.find_function(name[:dot]):
                        yield name[:dot], name[dot + 1 :]


def name_in(argument: Promise) -> str:
    """The text that an argument gives, or else the bare name that it is written as."""
    code = argument.expression
    is_bare = isinstance(code, Symbol) and not isinstance(argument.env.find(code.name), Character)
    name = code if is_bare else argument.force()
    if not isinstance(name, Symbol | Character) or len(name) != 1:
        raise RError("give the name of one function or class")
    return as_character(name).strings()[0]


@builtin("methods")
def methods(
    ctx: Context, generic_function: Promise | None = None, class_: Promise | None = None
) -> Value:
    """The methods of a generic, or the generics that have a method for a class.

    > methods(class = "proc_time")
    """
    pairs = set(_visible_methods(ctx))
    if generic_function is not None:
        wanted = name_in(generic_function)
        names = [f"{generic}.{kind}" for generic, kind in pairs if generic == wanted]
    elif class_ is not None:
        wanted = name_in(class_)
        names = [f"{generic}.{kind}" for generic, kind in pairs if kind == wanted]
    else:
        raise RError("must supply 'generic.function' or 'class'")
    listed = Character.of(sorted(names, key=collation_key)).with_class("MethodsFunction")
    return listed if generic_function else listed.with_attr("byclass", Character.of(wanted))


@builtin("print", method="MethodsFunction", visible=False)
def print_methods(ctx: Context, x: Character) -> Value:
    """Print a list of methods.

    > print(methods(format))
    """
    suffix = "".join(f".{name}" for name in as_character(x.attrs.get("byclass", NULL)).strings())
    if len(x):
        ctx.apply("print", [name.removesuffix(suffix) for name in x.strings()], quote=False)
    ctx.write(
        "see '?methods' for accessing help and source code\n" if len(x) else "no methods found\n"
    )
    return x


@builtin("getS3method")
def get_s3_method(ctx: Context, f: str, class_: str, optional: bool = False) -> Function | None:
    """The method of a generic for one class.

    > is.function(getS3method("print", "default"))
    """
    method = ctx.find_function(f"{f}.{class_}")
    if method is None and not optional:
        raise RError(f"S3 method '{f}.{class_}' not found")
    return method


@builtin("registerS3method", visible=False)
@builtin(".S3method", visible=False)
def register_s3_method(ctx: Context, genname: str, class_: str, method: Function) -> None:
    """Make a function the method of a generic for a class, wherever the generic is called.

    > .S3method("format", "money", function(x, ...) paste0("$", unclass(x)))
    """
    ctx.interpreter.base_env.set(f"{genname}.{class_}", method)
