"""Making environments, and finding those that exist."""

from __future__ import annotations

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.values import NULL, Closure, Environment, Function, List, Value
from rlite.values.scopes import variables_of


@builtin("new.env")
def new_env(
    ctx: Context, hash: bool = True, parent: Environment | None = None, size: int = 29
) -> Environment:
    """An empty environment. It is always hashed, and grows from any `size`.

    > counts <- new.env()
    > counts$a <- 1
    """
    return (parent or ctx.env).child()


@builtin("list2env")
def list2env(
    ctx: Context, x: List, envir: Environment | None = None, parent: Environment | None = None
) -> Environment:
    """Copy the elements of a named list into an environment, by default a new one.

    > ls(list2env(list(a = 1, b = 2)))
    """
    if not all(x.name_list()):
        raise RError("names(x) must be a character vector of the same length as x")
    env = envir or (parent or ctx.env).child()
    for name, value in reversed(variables_of(x).items()):  # The order in which R lists them.
        env.set(name, value)
    return env


@builtin("globalenv")
def global_env(ctx: Context) -> Environment:
    """The workspace.

    > globalenv()
    """
    return ctx.interpreter.global_env


@builtin("baseenv")
def base_env(ctx: Context) -> Environment:
    """The environment of the built-in functions, which includes those of stats and utils.

    > eval(quote(pi), baseenv())
    """
    return ctx.interpreter.base_env


@builtin("emptyenv")
def empty_env(ctx: Context) -> Environment:
    """The environment that ends every chain of enclosures.

    > exists("pi", new.env(parent = emptyenv()))
    """
    return ctx.interpreter.empty_env


@builtin("environment")
def environment(ctx: Context, fun: Value | None = None) -> Value:
    """The environment of a function or a formula; by default the current one.

    > environment(function(x) x)
    """
    if fun is None:
        return ctx.env
    return fun.env if isinstance(fun, Closure) else fun.attrs.get(".Environment", NULL)


@builtin("environment<-")
def set_environment(fun: Value, value: Environment | None) -> Value:
    """A function or a formula that looks names up in another environment.

    > f <- function() k
    > environment(f) <- list2env(list(k = 3))
    > f()
    """
    if not isinstance(fun, Closure):
        return fun.with_attr(".Environment", value)
    if value is None:
        raise RError("use of NULL environment is defunct")
    return Closure(fun.defaults, fun.body, value, fun.attrs)


@builtin("environmentName")
def environment_name(env: Value) -> str | list[str]:
    """The name of an environment, or "" if it has none.

    > environmentName(globalenv())
    """
    return env.label if isinstance(env, Environment) else []


@builtin("parent.env")
def parent_env(env: Environment) -> Environment:
    """The enclosure of an environment.

    > parent.env(new.env())
    """
    if env.parent is None:
        raise RError("the empty environment has no parent")
    return env.parent


@builtin("parent.env<-")
def set_parent_env(ctx: Context, env: Environment, value: Environment) -> Environment:
    """Give an environment another enclosure.

    > e <- new.env()
    > parent.env(e) <- baseenv()
    """
    if env in ctx.interpreter.global_env.chain():
        raise RError("cannot set the parent of an environment on the search path", "Use attach().")
    if env in value.chain():
        raise RError("cycles in parent chains are not allowed")
    env.parent = value
    return env


@builtin("eapply")
def eapply(
    ctx: Context,
    env: Environment,
    FUN: Function,
    dots: Dots = NO_DOTS,
    all_names: bool = False,
    USE_NAMES: bool = True,
) -> Value:
    """Apply a function to each variable of an environment.

    > eapply(list2env(list(a = 1:3)), mean)
    """
    variables = ctx.apply("as.list", env, all_names=all_names)
    subjects = variables if USE_NAMES else variables.bare()
    return ctx.forward("lapply", subjects, FUN, dots=dots)
