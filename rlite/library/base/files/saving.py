"""Saving objects in R's own formats, and reading them back."""

from rlite.errors import RError
from rlite.files.compression import Method
from rlite.files.rdata.reading import read_object, read_workspace
from rlite.files.rdata.writing import object_bytes, workspace_bytes
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, LazyDots, Strings, Unsupported
from rlite.library.base.files.connections import open_input, write_bytes
from rlite.values import Atomic, Character, Environment, List, Symbol, Value

_METHODS: dict[object, Method | None] = {
    True: "gzip",
    False: None,
    "gzip": "gzip",
    "bzip2": "bzip2",
    "xz": "xz",
}


def _method(compress: Atomic | None, version: int | None) -> Method | None:
    if version not in (None, 2, 3):
        raise RError(f"version {version} not supported")
    choices = [True] if compress is None else compress.tolist()
    if len(choices) != 1 or choices[0] not in _METHODS:
        raise RError("invalid 'compress' argument", 'Use TRUE, FALSE, "gzip", "bzip2" or "xz".')
    return _METHODS[choices[0]]


def _with_working_fits(ctx: Context, x: Value) -> Value:
    """A value in which each `lm` or `glm`, at any depth of lists, answers as it did when saved."""
    if not isinstance(x, List):
        return x
    if x.inherits("lm"):
        from rlite.library.stats.modelling.saved_fits import revived

        return revived(ctx, x)
    return x.like([_with_working_fits(ctx, item) for item in x.items], x.attrs)


@builtin("saveRDS", visible=False)
def save_rds(
    ctx: Context,
    object_: Value,
    file: Value,
    ascii_: Unsupported = None,
    version: int | None = None,
    compress: Atomic | None = None,
) -> None:
    """Write one object to a file that R and rlite both read.

    > path <- tempfile(); saveRDS(cars, path); dim(readRDS(path))
    """
    data = object_bytes(object_, ctx.interpreter.global_env)
    write_bytes(ctx, file, data, _method(compress, version))


@builtin("readRDS")
def read_rds(ctx: Context, file: Value) -> Value:
    """The object in a file that `saveRDS` wrote.

    Vectors, lists, data frames, formulas, functions and environments are read, and a model from
    `lm`, `aov` or `glm` is fitted again to its own frame. Complex numbers, raw bytes and S4
    objects are not read.

    > path <- tempfile(); saveRDS(1:3, path); readRDS(path)
    """
    content, source, _ = open_input(ctx, file)
    return _with_working_fits(ctx, read_object(content, source, ctx.interpreter.global_env))


@builtin("save", visible=False)
def save(
    ctx: Context,
    objects: LazyDots,
    list_: Strings | None = None,
    file: Value | None = None,
    ascii_: Unsupported = None,
    version: int | None = None,
    envir: Environment | None = None,
    compress: Atomic | None = None,
) -> None:
    """Write variables, under their names, to a file that `load` reads.

    > x <- 1:3; path <- tempfile(); save(x, file = path)
    """
    if file is None:
        raise RError("'file' must be specified")
    variables = {}
    for name in [*(list_ or ()), *(variable_name(p.expression) for p in objects.promises)]:
        if (value := (envir or ctx.env).find(name)) is None:
            raise RError(f"object ‘{name}’ not found")
        variables[name] = value
    data = workspace_bytes(variables, ctx.interpreter.global_env)
    write_bytes(ctx, file, data, _method(compress, version))


def variable_name(code: Value) -> str:
    """The name that an argument spells, with or without quotes."""
    if isinstance(code, Character) and len(code) == 1:
        return code.strings()[0]
    if not isinstance(code, Symbol):
        raise RError(
            "... must contain names or character strings", "Pass computed names as list =."
        )
    return code.name


@builtin("save.image", visible=False)
def save_image(ctx: Context, file: str = ".RData", compress: Atomic | None = None) -> None:
    """Write all global variables to a file that `load` reads.

    > save.image(tempfile())
    """
    env = ctx.interpreter.global_env
    write_bytes(
        ctx, Character.of(file), workspace_bytes(env.variables(), env), _method(compress, 2)
    )


@builtin("load", visible=False)
def load(
    ctx: Context, file: Value, envir: Environment | None = None, verbose: bool = False
) -> list[str]:
    """Restore the variables in a file that `save` wrote, and give their names.

    > x <- 1:3; path <- tempfile(); save(x, file = path); print(load(path))
    """
    content, source, _ = open_input(ctx, file)
    variables = read_workspace(content, source, ctx.interpreter.global_env)
    for name, value in variables.items():
        (envir or ctx.env).set(name, _with_working_fits(ctx, value))
    if verbose:
        ctx.write("Loading objects:\n" + "".join(f"  {name}\n" for name in variables))
    return list(variables)
