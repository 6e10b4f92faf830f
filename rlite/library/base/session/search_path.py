"""The search path: the environments behind the global one, and `attach`."""

from __future__ import annotations

from rlite.errors import RError, did_you_mean, note
from rlite.interpreter.builtins import builtin
from rlite.interpreter.machine import Interpreter
from rlite.interpreter.parameters import Context, Promise
from rlite.syntax.deparse import deparse_line
from rlite.values import Character, Double, Environment, Integer, List, Value
from rlite.values.attributes import describe
from rlite.values.scopes import variables_of

# rlite holds all of these in one environment.
_BUILT_IN = (
    *("package:stats", "package:graphics", "package:grDevices", "package:utils"),
    *("package:datasets", "package:methods", "Autoloads", "package:base"),
)


def search_path(machine: Interpreter) -> list[tuple[str, Environment]]:
    ends = (machine.global_env, machine.base_env, machine.empty_env)
    attached = [(env.label, env) for env in machine.global_env.chain() if env not in ends]
    built_in = [(name, machine.base_env) for name in _BUILT_IN]
    return [(".GlobalEnv", machine.global_env), *attached, *built_in]


@builtin("as.environment", generic=True)
def as_environment(ctx: Context, x: Value) -> Environment:
    """An environment from a named list, or from a name or a place on the search path.

    > get("a", as.environment(list(a = 1)))
    """
    if isinstance(x, Environment):
        return x
    if isinstance(x, List):
        return ctx.interpreter.empty_env.child(dict(reversed(variables_of(x).items())))
    path = search_path(ctx.interpreter)
    if isinstance(x, Character) and len(x) == 1:
        wanted = x.strings()[0]
        for name, env in path:
            if name == wanted:
                return env
        raise RError(f'no item called "{wanted}" on the search list')
    if isinstance(x, Integer | Double) and len(x) == 1:
        if x.data[0] == -1:
            return ctx.env
        if 1 <= x.data[0] <= len(path):
            return path[int(x.data[0]) - 1][1]
        raise RError("invalid 'pos' argument", f"The search path has {len(path)} places.")
    raise RError("invalid object for 'as.environment'", f"It is {describe(x)}.")


@builtin("search")
def search(ctx: Context) -> list[str]:
    """The places where names are looked up, in order.

    > search()
    """
    return [name for name, _ in search_path(ctx.interpreter)]


@builtin("attach", visible=False)
def attach(
    ctx: Context, what: Value, pos: int = 2, name: str | None = None, warn_conflicts: bool = True
) -> Environment:
    """Make copies of a data frame's columns available by name, until `detach`.

    A variable of the same name in the workspace is found first.

    > attach(cars)
    > cor(speed, dist)
    > detach(cars)
    """
    if not isinstance(what, List | Environment) and len(what):
        raise RError(
            "'attach' only works for lists, data frames and environments",
            f"{ctx.label('what')[:60]} is {describe(what)}.",
        )
    if pos < 2:
        raise RError("'pos=1' is not possible", "The workspace always comes first.")
    variables = variables_of(what) if isinstance(what, List) else {}
    if isinstance(what, Environment):
        variables = what.variables()
    path = search_path(ctx.interpreter)[: -len(_BUILT_IN)]
    before = path[: pos - 1][-1][1]
    env = Environment(before.parent, dict(variables), name or ctx.label("what"))
    before.parent = env
    for at, (label, other) in enumerate(path if warn_conflicts else (), start=1):
        if shared := ", ".join(sorted(variables.keys() & other.frame.keys())):
            winner, loser = (label, env.label) if at < pos else (env.label, label)
            note(f"{winner} masks {shared} from {loser}.")
    return env


@builtin("detach", visible=False)
def detach(
    ctx: Context,
    name: Promise | None = None,
    pos: int = 2,
    unload: bool = False,
    character_only: bool = False,
    force: bool = False,
) -> Environment | None:
    """Take a data frame or a package off the search path; by default the latest.

    Packages hold no state and none blocks another, so `unload` and `force` change nothing.

    > attach(women)
    > detach(women)
    """
    machine = ctx.interpreter
    path = search_path(machine)
    labels = [label for label, _ in path]
    if name is not None:
        given = name.force() if character_only else name.expression
        if isinstance(given, Integer | Double) and len(given) == 1 and abs(given.data[0]) < 1e9:
            pos = int(given.data[0])
        else:
            label = (
                "".join(given.strings()) if isinstance(given, Character) else deparse_line(given)
            )
            if label.removeprefix("package:") in machine.missing_packages:
                return None
            if label not in labels:
                hint = f"{label} is not attached. {did_you_mean(label, labels)}"
                raise RError("invalid 'name' argument", hint.strip())
            pos = labels.index(label) + 1
    if not 2 <= pos <= len(path):
        raise RError("invalid 'pos' argument", f"The search path has {len(path)} places.")
    env = path[pos - 1][1]
    if env is machine.base_env:
        note(f"{labels[pos - 1]} is built in, and stays attached.")
        return None
    path[pos - 2][1].parent = env.parent
    return env
