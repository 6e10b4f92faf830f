"""Reading, writing, listing and removing variables by name."""

from __future__ import annotations

from rlite.errors import RError, did_you_mean, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import (
    NO_LAZY_DOTS,
    Context,
    LazyDots,
    Promise,
    Strings,
    Unsupported,
)
from rlite.library.base.session.search_path import as_environment
from rlite.values import NULL, Character, Environment, Function, List, Symbol, Value
from rlite.values.attributes import describe, mode_of
from rlite.values.coercion import as_character, as_list
from rlite.values.collation import collation_key

_MODE_SYNONYMS = {
    "integer": "numeric",
    "double": "numeric",
    "closure": "function",
    "symbol": "name",
}


def _scope(ctx: Context, *places: Value | None) -> Environment:
    """The first of `envir` and `pos` that was given, or else the caller's environment."""
    return next((as_environment(ctx, place) for place in places if place is not None), ctx.env)


def _name(x: Value) -> str:
    if isinstance(x, Symbol) and x.name:
        return x.name
    if not isinstance(x, Character) or not len(x) or not x.data[0]:
        raise RError("invalid first argument", f"Give the name in quotes. This is {describe(x)}.")
    if len(x) > 1:
        raise RError("first argument has length > 1", "Give one name at a time.")
    return x.strings()[0]


def _holder(name: str, env: Environment, mode: str, inherits: bool) -> Environment | None:
    """The nearest environment with a variable of this name and mode."""
    wanted = _MODE_SYNONYMS.get(mode, mode)
    for scope in env.chain() if inherits else (env,):
        if name in scope and (mode == "any" or mode_of(scope.get(name) or NULL) == wanted):
            return scope
    return None


def _look_up(name: str, env: Environment, mode: str, inherits: bool) -> Value | None:
    holder = _holder(name, env, mode, inherits)
    return None if holder is None else holder.get(name)


@builtin("assign", visible=False)
def assign(
    ctx: Context,
    x: Value,
    value: Value,
    pos: Value | None = None,
    envir: Value | None = None,
    inherits: bool = False,
) -> Value:
    """Give a value to the variable that a string names.

    > assign(paste0("wave", 1), c(10, 20))
    """
    name, env = _name(x), _scope(ctx, envir, pos)
    if inherits:
        env = env.where(name) or ctx.interpreter.global_env
    if env is ctx.interpreter.empty_env:
        raise RError("cannot assign values in the empty environment")
    env.set(name, value)
    return value


@builtin("delayedAssign", visible=False)
def delayed_assign(
    ctx: Context,
    x: str,
    value: Promise,
    eval_env: Environment | None = None,
    assign_env: Environment | None = None,
) -> None:
    """Make a variable whose value is worked out when it is first used.

    > delayedAssign("big", sum(1:100))
    > big
    """
    (assign_env or ctx.env).set(x, ctx.promise(value.expression, eval_env))


@builtin("get")
def get(
    ctx: Context,
    x: Value,
    pos: Value | None = None,
    envir: Value | None = None,
    mode: str = "any",
    inherits: bool = True,
) -> Value:
    """The value of the variable that a string names.

    > get("pi")
    """
    name, env = _name(x), _scope(ctx, envir, pos)
    value = _look_up(name, env, mode, inherits)
    if value is None:
        problem = "not found" if mode == "any" else f"of mode '{mode}' was not found"
        raise RError(f"object '{name}' {problem}", did_you_mean(name, env.frame))
    return value


@builtin("get0")
def get0(
    ctx: Context,
    x: Value,
    envir: Value | None = None,
    mode: str = "any",
    inherits: bool = True,
    ifnotfound: Value = NULL,
) -> Value:
    """The value of the variable that a string names, or `ifnotfound`.

    > get0("absent", ifnotfound = 0)
    """
    return _look_up(_name(x), _scope(ctx, envir), mode, inherits) or ifnotfound


@builtin("mget")
def mget(
    ctx: Context,
    x: Strings,
    envir: Value | None = None,
    mode: str = "any",
    ifnotfound: Value | None = None,
    inherits: bool = False,
) -> List:
    """A named list of the variables that some strings name.

    > a <- 1; b <- 2
    > mget(c("a", "b"))
    """
    env, fallbacks = _scope(ctx, envir), as_list(ifnotfound or NULL).items
    if len(fallbacks) not in (0, 1, len(x)):
        raise RError("wrong length for argument 'ifnotfound'")

    def value_of(at: int, name: str) -> Value:
        if (value := _look_up(name, env, mode, inherits)) is not None:
            return value
        if not fallbacks:
            raise RError(f"value for ‘{name}’ not found", did_you_mean(name, env.frame))
        fallback = fallbacks[at % len(fallbacks)]
        return ctx.apply(fallback, name) if isinstance(fallback, Function) else fallback

    return List.of((value_of(at, name) for at, name in enumerate(x)), x)


@builtin("exists")
def exists(
    ctx: Context,
    x: Value,
    where: Value | None = None,
    envir: Value | None = None,
    frame: Unsupported = None,
    mode: str = "any",
    inherits: bool = True,
) -> bool:
    """Whether a string names a variable.

    > exists("mtcars")
    """
    return _holder(_name(x), _scope(ctx, envir, where), mode, inherits) is not None


@builtin("rm", visible=False)
@builtin("remove", visible=False)
def rm(
    ctx: Context,
    dots: LazyDots = NO_LAZY_DOTS,
    list_: Strings | None = None,
    pos: Value | None = None,
    envir: Value | None = None,
    inherits: bool = False,
) -> None:
    """Remove variables, given by name or as strings in `list`.

    > x <- 1
    > rm(list = ls())
    """
    names = list(list_ or ())
    for promise in dots.promises:
        if not isinstance(promise.expression, Symbol | Character):
            raise RError("... must contain names or character strings", "Write rm(list = names).")
        names += as_character(promise.expression).strings()
    env = _scope(ctx, envir, pos)
    for name in names:
        holder = _holder(name, env, "any", inherits)
        if holder is None:
            warn(f"object '{name}' not found")
        elif holder is ctx.interpreter.base_env:
            raise RError("cannot remove variables from the base environment")
        else:
            holder.remove(name)


@builtin("ls")
@builtin("objects")
def ls(
    ctx: Context,
    name: Value | None = None,
    pos: Value | None = None,
    envir: Value | None = None,
    all_names: bool = False,
    pattern: str | None = None,
    sorted_: bool = True,
) -> Value:
    """The names in an environment or a list, less those that start with a dot.

    > height <- 170
    > ls()
    """
    env = _scope(ctx, envir, name, pos)
    names = [one for one in env.frame if all_names or not one.startswith(".")]
    listed = Character.of(sorted(names, key=collation_key) if sorted_ else names)
    return listed if pattern is None else ctx.apply("grep", pattern, listed, value=True)
