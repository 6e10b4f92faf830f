"""What a running function can ask about its own call, and about its callers."""

from __future__ import annotations

from collections.abc import Sequence

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.compiler import dots_element, dots_in
from rlite.interpreter.machine import Frame
from rlite.interpreter.matching import (
    match_arguments,
    matched_call,
    unused_arguments,
    with_dots_numbered,
)
from rlite.interpreter.parameters import Context, LazyDots, Promise, Unsupported
from rlite.values import NULL, Call, Character, Environment, Function, List, Symbol, Value
from rlite.values.coercion import as_character
from rlite.values.environments import Argument, DotsBinding, MissingArgument, box


def own_frame(ctx: Context, complaint: str = "") -> Frame:
    """The call of the function from whose code a built-in was called."""
    frame = ctx.interpreter.frame_of(ctx.env)
    if frame is None:
        raise RError(complaint or f"{ctx.generic}() was called from outside a function")
    return frame


def _number_of(ctx: Context, env: Environment) -> int:
    """The place of an environment's call on the stack, counted from 1; 0 for the top level."""
    frame = ctx.interpreter.frame_of(env)
    return 0 if frame is None else ctx.interpreter.frames.index(frame) + 1


def _numbered(ctx: Context, which: int) -> Frame | None:
    """A frame by its number or, if that is not positive, by its distance from the current one."""
    number = which if which > 0 else _number_of(ctx, ctx.env) + which
    if not 0 <= number <= len(ctx.interpreter.frames):
        raise RError("not that many frames on the stack")
    return ctx.interpreter.frames[number - 1] if number else None


@builtin("parent.frame")
def parent_frame(ctx: Context, n: int = 1) -> Environment:
    """The environment that the current function was called from, or that `n` callers up.

    > (function() parent.frame())()
    """
    if n < 1:
        raise RError("invalid 'n' value", "Give 1 or more.")
    env = ctx.env
    for _ in range(n):
        frame = ctx.interpreter.frame_of(env)
        if frame is None:
            return ctx.interpreter.global_env
        env = frame.caller
    return env


@builtin("sys.call")
def sys_call(ctx: Context, which: int = 0) -> Value:
    """The call of the current function, as it was written. Built-ins are not on the stack.

    > (function(...) sys.call())(1, b = 2)
    """
    frame = _numbered(ctx, which)
    return NULL if frame is None else _call_of(frame)


def _call_of(frame: Frame) -> Call:
    """A frame's call, which names the method rather than the generic that led to it."""
    if frame.dispatch is not None:
        prefix = f"{frame.dispatch.generic}."
        for env in (frame.function.env, frame.caller):
            for name, value in env.frame.items():
                if value is frame.function and name.startswith(prefix):
                    return Call(name, frame.call.args, frame.call.arg_names, frame.call.position)
    return frame.call


@builtin("sys.function")
def sys_function(ctx: Context, which: int = 0) -> Value:
    """The function that is running.

    > (function(x) sys.function())()
    """
    frame = _numbered(ctx, which)
    return NULL if frame is None else frame.function


@builtin("sys.frame")
def sys_frame(ctx: Context, which: int = 0) -> Environment:
    """The environment of a call on the stack; 0 is the workspace.

    > sys.frame(0)
    """
    frame = _numbered(ctx, which) if which else None
    return ctx.interpreter.global_env if frame is None else frame.env


@builtin("sys.nframe")
def sys_nframe(ctx: Context) -> int:
    """How many calls of functions written in R are under way.

    > sys.nframe()
    """
    return _number_of(ctx, ctx.env)


@builtin("sys.parent")
def sys_parent(ctx: Context, n: int = 1) -> int:
    """The number on the stack of the call that called the current function.

    > (function() sys.parent())()
    """
    return _number_of(ctx, parent_frame(ctx, n))


@builtin("sys.calls")
@builtin("sys.frames")
def sys_calls(ctx: Context) -> Value:
    """The calls that are under way, or their environments, outermost first.

    > (function() sys.calls())()
    """
    frames = ctx.interpreter.frames[: sys_nframe(ctx)]
    parts = [frame.call if ctx.generic == "sys.calls" else frame.env for frame in frames]
    return List.of(parts) if parts else NULL


@builtin("match.call")
def match_call(
    ctx: Context,
    definition: Function | None = None,
    call: Call | None = None,
    expand_dots: bool = True,
    envir: Unsupported = None,
) -> Call:
    """The current call, or another, with its arguments named in full.

    > (function(formula, data) match.call())(y ~ x, dat = d)
    """
    formals = list((definition or own_frame(ctx).function).formals())
    if call is None:
        frame = own_frame(ctx)
        function, names = _call_of(frame).function, frame.names
        arguments: Sequence[Argument] = with_dots_numbered(frame.call, frame.arguments)
    else:
        function, arguments, names = call.function, call.args, call.arg_names
    match = match_arguments(formals, names)
    if match.rest and "..." not in formals:
        raise unused_arguments(formals, match.rest, arguments, names)
    matched = matched_call(function, formals, arguments, names)
    if expand_dots or not match.rest:
        return matched
    start = sum(formal in match.given for formal in formals[: formals.index("...")])
    pairs, rest = matched.arguments(), slice(start, start + len(match.rest))
    tags = matched.arg_names[rest]
    pairs[rest] = [("...", List.of(matched.args[rest], tags if any(tags) else None))]
    return Call(function, [value for _, value in pairs], [name for name, _ in pairs])


@builtin("nargs")
def nargs(ctx: Context) -> int:
    """How many arguments the current function was given.

    > (function(...) nargs())(1, 2)
    """
    return len(own_frame(ctx).arguments)


@builtin("missing")
def missing(ctx: Context, x: Promise) -> bool:
    """Whether an argument of the current function was left out.

    > (function(weights) missing(weights))()
    """
    if not isinstance(x.expression, Symbol | Character) or len(x.expression) != 1:
        raise RError("invalid use of 'missing'")
    name = as_character(x.expression).strings()[0]
    if name not in ctx.env:
        raise RError(f"'missing({name})' did not find an argument")
    held = ctx.env.frame[name]
    # An argument that only passes on a missing one is missing too.
    while isinstance(held, Promise) and not held.is_default and isinstance(held.expression, Symbol):
        passed_on = held.env.frame.get(held.expression.name)
        if passed_on is held:
            break
        held = passed_on
    if isinstance(held, DotsBinding):
        return not held.arguments
    return isinstance(held, MissingArgument) or (isinstance(held, Promise) and held.is_default)


@builtin("...length")
def dots_length(ctx: Context) -> int:
    """How many arguments `...` holds.

    > (function(...) ...length())(1, 2)
    """
    return len(dots_in(ctx.env).arguments)


@builtin("...names")
def dots_names(ctx: Context) -> tuple[str, ...] | None:
    """The names of the arguments in `...`.

    > (function(...) ...names())(a = 1, 2)
    """
    names = dots_in(ctx.env).names
    return names if any(names) else None


@builtin("...elt")
def dots_elt(ctx: Context, n: int) -> Value:
    """One of the arguments in `...`; the others are not evaluated.

    > (function(...) ...elt(2))("a", "b")
    """
    return box(dots_element(ctx.env, n))


@builtin("Recall", visible=None)
def recall(ctx: Context, dots: LazyDots) -> Value:
    """Call the current function again, whatever its name.

    > (function(n) if (n < 2) 1 else n * Recall(n - 1))(5)
    """
    return ctx.invoke(own_frame(ctx).function, dots.promises, dots.names, ctx.call)


@builtin("on.exit", visible=False)
def on_exit(
    ctx: Context, expr: Promise | None = None, add: bool = False, after: bool = True
) -> None:
    """Run some code when the current function ends, even by an error.

    > (function() { on.exit(cat("done\\n")); 1 })()
    """
    frame = ctx.interpreter.frame_of(ctx.env)
    if frame is not None:
        kept, new = frame.on_exit if add else (), [] if expr is None else [expr.expression]
        frame.on_exit = [*kept, *new] if after else [*new, *kept]


@builtin("hasArg")
def has_arg(ctx: Context, name: Promise) -> bool:
    """Whether the current function was given an argument of this name, even through `...`.

    > (function(...) hasArg(weights))(weights = 1)
    """
    return "".join(as_character(name.expression).strings()) in match_call(ctx).arg_names


@builtin("traceback", visible=False)
def traceback(ctx: Context) -> None:
    """Say that no calls are kept: an error's own message shows the line where it arose.

    > traceback()
    """
    ctx.write("No traceback available \n")
