"""The verbs that end in `_all`, `_at` and `_if`, which came before `across`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, DataFrame, Dots, LazyDots
from rlite.library.dplyr.columns import (
    compute_columns,
    renamed_by,
    selected,
    with_columns,
    with_keys,
)
from rlite.library.dplyr.masks import mask_for
from rlite.library.dplyr.summaries import summarised
from rlite.library.rlang.functions import as_function
from rlite.library.rlang.quosures import Quosure, as_name, capture, capture_dots, unwrapped
from rlite.library.tibble.groups import group_names, grouped
from rlite.library.tidyselect.selection import select_names
from rlite.values import (
    NULL,
    Call,
    Character,
    Environment,
    List,
    Logical,
    Promise,
    Symbol,
    Value,
)
from rlite.values.coercion import as_list


def _scoped(ctx: Context, frame: List, names: list[str], given: Value | None, dots: Dots) -> List:
    """Do what the verb that was called does, to these columns."""
    verb = ctx.generic.rpartition("_")[0]
    if verb in ("group_by", "arrange", "filter", "distinct"):
        given, dots = _with_own_options(given, dots, verb)
        if given is None and verb != "filter":
            return _verb(ctx, verb, frame, list(map(Symbol, names)), dots)
        if verb == "distinct" or (len(dots.values) and verb != "arrange"):
            raise RError(f"rlite's {ctx.generic}() lacks these arguments", "Use across().")
    if verb == "filter":
        return _filtered(ctx, frame, names, given)
    if verb == "arrange":
        columns = [_applied(ctx, given or NULL, name) for name in names]
        return _verb(ctx, verb, frame, columns, dots)
    if verb == "select":
        all_names = frame.name_list()
        frame = selected(frame, with_keys(frame, dict.fromkeys(map(all_names.index, names), "")))
        if given is None:
            return frame
    if given is None:
        raise RError('argument ".funs" is missing, with no default')
    if verb in ("select", "rename"):
        function = given.at(0) if isinstance(given, List) and len(given) == 1 else given
        return renamed_by(ctx, frame, names, function, dots)
    keys = group_names(frame)
    arguments = _calls(ctx, [name for name in names if name not in keys], given, dots)
    if verb in ("summarise", "summarize"):
        return summarised(ctx, frame, arguments)
    if verb == "transmute":
        labels, calls = [name for name, _ in arguments], [call.as_value() for _, call in arguments]
        return _verb(ctx, verb, frame, [], Dots([*calls], tuple(labels)))
    mask = mask_for(ctx, frame)
    made = compute_columns(mask, arguments)
    result = with_columns(frame, mask.columns.items())
    return grouped(result, made) if verb == "group_by" else result


def _applied(ctx: Context, function: Value, column: str, dots: Dots = NO_DOTS) -> Call:
    """The code that calls a function on a column. A formula is made anew, to see the columns."""
    env = function.attrs.get(".Environment")
    arguments, names = [Symbol(column), *dots.values], ["", *dots.names]
    if not isinstance(function, Call) or not isinstance(env, Environment):
        return Call(as_function(ctx, function), arguments, names)
    made = Call(Call("::", [Symbol("rlang"), Symbol("as_function")]), [Call("~", function.args)])
    return Quosure(Call(made, arguments, names), env).as_value()


def _formula(code: Value, env: Environment) -> Call:
    return Call("~", [code]).with_attr(".Environment", env).with_class("formula")


def _with_own_options(given: Value | None, dots: Dots, verb: str) -> tuple[Value | None, Dots]:
    """The function, which `filter_at` knows by another name, and the verb's own options."""
    options = dict(dots.items())
    given = options.pop(".vars_predicate", given)
    if any(not name.startswith(".") for name in options):
        raise RError(f"rlite passes no arguments on to the function in a scoped {verb}()")
    return given, Dots(list(options.values()), tuple(options))


def _verb(
    ctx: Context, name: str, frame: List, code: Sequence[Value], options: Dots = NO_DOTS
) -> List:
    verb, names = Call("::", [Symbol("dplyr"), Symbol(name)]), [""] * (1 + len(code))
    result = ctx.evaluate(Call(verb, [frame, *code, *options.values], [*names, *options.names]))
    assert isinstance(result, List)
    return result


def _filtered(ctx: Context, frame: List, names: list[str], test: Value | None) -> List:
    if test is None:
        raise RError("`.vars_predicate` must be a function, or come from all_vars() or any_vars().")
    calls = [_applied(ctx, test, name) for name in names]
    if calls and test.inherits("any_vars"):
        calls = [reduce(lambda a, b: Call("|", [a, b]), calls)]
    return _verb(ctx, "filter", frame, calls)


@builtin("all_vars")
@builtin("any_vars")
def all_vars(ctx: Context, expr: Promise) -> Value:
    """A test of `.` that `filter_at` and its like ask of every column, or of at least one.

    > filter_all(trees, any_vars(. > 85))
    """
    code, env = capture(ctx, expr)
    return _formula(code, env).with_class(ctx.generic, "formula")


def _calls(ctx: Context, columns: list[str], given: Value, dots: Dots) -> list[tuple[str, Quosure]]:
    """A call of each function on each column, named after whichever of them tells it apart."""
    if isinstance(given, Character) and len(given) > 1:
        given = as_list(given).with_names(given.names or given)
    functions = given.pairs() if isinstance(given, List) else [("", given)]
    calls = []
    for number, (label, function) in enumerate(functions, start=1):
        body = function.args[-1] if isinstance(function, Call) else None
        derived = body.head if isinstance(body, Call) else f"fn{number}"
        label = label or (derived if len(functions) > 1 else "")
        for column in columns:
            name = column if not label else label if len(columns) == 1 else f"{column}_{label}"
            calls.append((name, unwrapped(_applied(ctx, function, column, dots), ctx.env)))
    return calls


@builtin("mutate_all")
@builtin("summarise_all")
@builtin("summarize_all")
@builtin("transmute_all")
@builtin("distinct_all")
@builtin("filter_all")
@builtin("arrange_all")
@builtin("select_all")
@builtin("rename_all")
@builtin("group_by_all")
def on_all(ctx: Context, _tbl: DataFrame, _funs: Value | None = None, dots: Dots = NO_DOTS) -> List:
    """A verb that applies a function, or a list of them, to every column.

    > summarise_all(trees, mean)
    """
    return _scoped(ctx, _tbl, _tbl.name_list(), _funs, dots)


@builtin("mutate_at")
@builtin("summarise_at")
@builtin("summarize_at")
@builtin("transmute_at")
@builtin("distinct_at")
@builtin("filter_at")
@builtin("arrange_at")
@builtin("select_at")
@builtin("rename_at")
@builtin("group_by_at")
def on_chosen(
    ctx: Context, _tbl: DataFrame, _vars: Value, _funs: Value | None = None, dots: Dots = NO_DOTS
) -> List:
    """A verb that applies functions to the columns given by name, by position or by `vars`.

    > summarise_at(mtcars, vars(mpg, wt), list(low = min, high = max))
    """
    return _scoped(ctx, _tbl, select_names(ctx, _tbl, Quosure(_vars, ctx.env)), _funs, dots)


@builtin("mutate_if")
@builtin("summarise_if")
@builtin("summarize_if")
@builtin("transmute_if")
@builtin("distinct_if")
@builtin("filter_if")
@builtin("arrange_if")
@builtin("select_if")
@builtin("rename_if")
@builtin("group_by_if")
def on_passing(
    ctx: Context,
    _tbl: DataFrame,
    _predicate: Value,
    _funs: Value | None = None,
    dots: Dots = NO_DOTS,
) -> List:
    """A verb that applies functions to the columns that pass a test.

    > summarise_if(iris, is.numeric, median)
    """
    if isinstance(_predicate, Logical):
        choice = ctx.apply("which", _predicate.bare())
    else:
        choice = as_function(ctx, _predicate)
    return on_chosen(ctx, _tbl, choice, _funs, dots)


@builtin("funs")
def funs(ctx: Context, dots: LazyDots) -> List:
    """A list of functions for those verbs, each given by name or as code about `.`.

    > summarise_all(cars, funs(mean, top = max(.)))
    """
    names, functions = [], []
    given = capture_dots(ctx, dots)
    for name, (code, env) in given:
        body = code if isinstance(code, Call) else Call(as_name(code), [Symbol(".")])
        names.append(name or (body.head if len(given) > 1 else ""))
        functions.append(_formula(body, env))
    return List.of(functions, names)
