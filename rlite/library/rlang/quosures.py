"""Code that is captured with its environment, to be evaluated later among a table's columns.

A function passes such code on with `{{ x }}`, `!!x` or `!!!xs`. In the code that receives it, it
stands as the call `rlang::eval_tidy(quote(code), .data, env)`, which runs wherever it lands.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from rlite.errors import RError, did_you_mean
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, LazyDots, Strings
from rlite.syntax.deparse import deparse_line
from rlite.syntax.operators import binary_operator, prefix_precedence
from rlite.syntax.parser import parse
from rlite.values import (
    MISSING,
    NULL,
    Call,
    Character,
    Environment,
    Function,
    List,
    Promise,
    Symbol,
    Value,
)
from rlite.values.attributes import describe
from rlite.values.coercion import as_character, as_list
from rlite.values.environments import MissingArgument
from rlite.values.scopes import scope_of

_EVAL_TIDY = Call("::", [Symbol("rlang"), Symbol("eval_tidy")])
_PLACEHOLDER = re.compile(r"\{\{(.*?)\}\}|\{(.*?)\}")
_NOT_PRECEDENCE = prefix_precedence(Call("!", [NULL])) or 0


class Quosure(NamedTuple):
    code: Value
    env: Environment

    @property
    def label(self) -> str:
        return deparse_line(_plain(self.code))

    def as_value(self) -> Call:
        call = Call(_EVAL_TIDY, [Call("quote", [self.code]), Symbol(".data"), self.env])
        return call.with_class("quosure")


def unwrapped(code: Value, env: Environment) -> Quosure:
    """The code in `env`, unless it brings an environment of its own."""
    while isinstance(code, Call) and code.inherits("quosure"):
        quoted, _, own = code.args
        assert isinstance(quoted, Call) and isinstance(own, Environment)
        code, env = quoted.args[0], own
    return Quosure(code, env)


def _plain(code: Value) -> Value:
    if not isinstance(code, Call):
        return code
    if code.inherits("quosure"):
        return _plain(unwrapped(code, Environment(None)).code)
    return code.with_args([_plain(arg) for arg in code.args])


def capture(ctx: Context, promise: Promise) -> Quosure:
    """An argument as code, with whatever it passes on put in place."""
    return unwrapped(_injected(ctx, promise.expression, promise.env), promise.env)


def capture_dots(ctx: Context, dots: LazyDots) -> list[tuple[str, Quosure]]:
    """Each argument of `...` with its name, which `name := value` can compute."""
    return [
        (name, unwrapped(code, promise.env))
        for tag, promise in dots.items()
        for name, code in _arguments(ctx, tag, promise.expression, promise.env)
        if code is not MISSING
    ]


def evaluate_dots(ctx: Context, dots: LazyDots) -> list[tuple[str, Value]]:
    """The values of `...`, for a function that takes `!!!` and `:=` but sees no columns."""
    return [(name, ctx.evaluate(*quosure)) for name, quosure in capture_dots(ctx, dots)]


def _arguments(
    ctx: Context, tag: str, code: Value, env: Environment
) -> Iterator[tuple[str, Value]]:
    if (spliced := _inside(code, "!", 3)) is not None:
        yield from as_list(ctx.evaluate(spliced, env)).pairs()
    elif isinstance(code, Call) and code.head == ":=" and len(code.args) == 2:
        yield _computed_name(ctx, code.args[0], env), _injected(ctx, code.args[1], env)
    else:
        yield tag, _injected(ctx, code, env)


def _inside(code: Value, head: str, depth: int) -> Value | None:
    """The operand of an operator that is written several times over."""
    for _ in range(depth):
        if not isinstance(code, Call) or code.head != head or len(code.args) != 1:
            return None
        code = code.args[0]
    return code


def _injected(ctx: Context, code: Value, env: Environment) -> Value:
    if not isinstance(code, Call) or code.inherits("quosure"):
        return code
    if isinstance(embraced := _inside(code, "{", 2), Symbol):
        return _argument_of(ctx, embraced.name, env).as_value()
    if (unquoted := _inside(code, "!", 2)) is not None:
        return _with_first_evaluated(ctx, unquoted, env)
    arguments = [pair for tag, arg in code.arguments() for pair in _arguments(ctx, tag, arg, env)]
    if arguments == code.arguments():
        return code
    call = code.with_args([arg for _, arg in arguments], [name for name, _ in arguments])
    return _regrouped(call) if code.args and _inside(code.args[-1], "!", 2) else call


def _with_first_evaluated(ctx: Context, code: Value, env: Environment) -> Value:
    """R reads `!!a + b` as `!!(a + b)`, but only `a` is meant."""
    operator = binary_operator(code)
    if isinstance(code, Call) and operator and operator.precedence > _NOT_PRECEDENCE:
        left, right = code.args
        return code.with_args([_with_first_evaluated(ctx, left, env), _injected(ctx, right, env)])
    return ctx.evaluate(code, env)


def _regrouped(call: Call) -> Call:
    """Likewise R reads `a * !!b + c` as `a * !!(b + c)`."""
    right = call.args[-1]
    outer, inner = binary_operator(call), binary_operator(right)
    if not outer or not inner or not isinstance(right, Call) or inner.precedence > outer.precedence:
        return call
    first = _regrouped(call.with_args([call.args[0], right.args[0]]))
    return right.with_args([first, right.args[1]])


def _argument_of(ctx: Context, name: str, env: Environment) -> Quosure:
    """The code that the caller of a function gave for one of its arguments."""
    home = env.where(name)
    if home is None:
        raise RError(f"object '{name}' not found")
    held = home.frame[name]
    if isinstance(held, MissingArgument):
        return Quosure(NULL, env)
    return capture(ctx, held) if isinstance(held, Promise) else Quosure(home.get(name) or NULL, env)


def _computed_name(ctx: Context, code: Value, env: Environment) -> str:
    name = as_name(_injected(ctx, code, env))
    return filled_in(ctx, name, env) if isinstance(code, Character) else name


def filled_in(ctx: Context, pattern: str, env: Environment) -> str:
    """A name in which `{code}` gives way to its value, and `{{ argument }}` to the code given."""

    def filling(match: re.Match[str]) -> str:
        if match[1] is not None:
            return _argument_of(ctx, match[1].strip(), env).label
        code = Call("{", [statement.expression for statement in parse(match[2])])
        texts = as_character(ctx.evaluate(code, env)).strings()
        if len(texts) != 1:
            raise RError(f"The glue string must be size 1, not {len(texts)}.")
        return texts[0]

    return _PLACEHOLDER.sub(filling, pattern)


def name_from(ctx: Context, pattern: str, fields: dict[str, str]) -> str:
    """The name that a pattern gives when some variables hold these texts."""
    return filled_in(ctx, pattern, ctx.env.child({k: Character.of(v) for k, v in fields.items()}))


@builtin("as_name")
@builtin("as_string")
def as_name(x: Value) -> str:
    """A name as text.

    > as_name(quo(mpg))
    """
    code = _plain(x)
    if isinstance(code, Symbol):
        return code.name
    if isinstance(code, Character) and len(code) == 1:
        return code.strings()[0]
    raise RError(f"Can't convert {describe(code)} to a string.")


@builtin("as_label")
@builtin("quo_name")
def as_label(x: Value) -> str:
    """Code as one line of text.

    > as_label(quo(mpg / wt))
    """
    return deparse_line(_plain(x))


@builtin("eval_tidy", visible=None)
def eval_tidy(
    ctx: Context, expr: Value, data: Promise | None = None, env: Environment | None = None
) -> Value:
    """The value of captured code, in which the columns of `data` are variables.

    > eval_tidy(quo(mean(speed)), cars)
    """
    code, home = unwrapped(expr, env or ctx.env)
    # Captured code asks for `.data` even where it has landed outside any table.
    is_absent = data is None or (ctx.label("data") == ".data" and not data.env.where(".data"))
    columns = NULL if data is None or is_absent else data.force()
    return ctx.evaluate(code, mask_of(scope_of(columns, home), home))


class _DataPronoun(Environment):
    """`.data`, which has only the columns."""

    __slots__ = ()

    def get(self, name: str) -> Value | None:
        if name not in self.frame:
            raise RError(f"Column `{name}` not found in `.data`.", did_you_mean(name, self.frame))
        return super().get(name)


class _EnvPronoun(Environment):
    """`.env`, which has every variable but the columns."""

    __slots__ = ()

    def get(self, name: str) -> Value | None:
        value = self.parent.find(name) if self.parent else None
        if value is None:
            raise RError(f"object '{name}' not found")
        return value


def mask_of(columns: Environment, env: Environment) -> Environment:
    """Where code runs: it sees the columns, then `env`, and can name them `.data` and `.env`."""
    pronouns = {".data": _DataPronoun(None, columns.frame), ".env": _EnvPronoun(env)}
    return Environment(Environment(env, columns.frame), pronouns)


@builtin("quo")
def quo(ctx: Context, expr: Promise) -> Value:
    """Code, captured with the environment that it was written in.

    > as_label(quo(log(dose)))
    """
    return capture(ctx, expr).as_value()


@builtin("expr")
def expr(ctx: Context, expr: Promise) -> Value:
    """Code, with anything after `!!` replaced by its value.

    > k <- 2; expr(x ^ !!k)
    """
    return _injected(ctx, expr.expression, expr.env)


@builtin("enquo")
def enquo(ctx: Context, arg: Promise) -> Value:
    """The code that a function's caller gave for an argument, with its environment.

    > label <- function(v) as_label(enquo(v)); label(a + b)
    """
    return _argument_of(ctx, as_name(arg.expression), arg.env).as_value()


@builtin("ensym")
def ensym(ctx: Context, arg: Promise) -> Value:
    """The name, bare or quoted, that a function's caller gave for an argument.

    > named <- function(v) ensym(v); named("mpg")
    """
    return sym(enquo(ctx, arg))


@builtin("quos")
@builtin("enquos")
@builtin("vars")
def quos(ctx: Context, dots: LazyDots) -> List:
    """A list of pieces of code, each captured with its environment.

    > length(vars(mpg, starts_with("d")))
    """
    captured = capture_dots(ctx, dots)
    values = [quosure.as_value() for _, quosure in captured]
    return List.of(values, [name for name, _ in captured]).with_class("quosures", "list")


@builtin("sym")
def sym(x: Value) -> Symbol:
    """The name that a string spells.

    > sym("mpg")
    """
    return Symbol(as_name(x))


@builtin("syms")
def syms(x: Strings) -> List:
    """A list of the names that some strings spell.

    > syms(c("mpg", "wt"))
    """
    return List([Symbol(name) for name in x])


@builtin("ensyms")
def ensyms(ctx: Context, dots: LazyDots) -> List:
    """A list of the names, bare or quoted, that were given as `...`.

    > named <- function(...) ensyms(...); length(named(mpg, "wt"))
    """
    given = exprs(ctx, dots)
    return List(list(map(sym, given.items)), given.attrs)


@builtin("enexpr")
def enexpr(ctx: Context, arg: Promise) -> Value:
    """The code that a function's caller gave for an argument, without its environment.

    > code <- function(v) enexpr(v); code(a + b)
    """
    return _plain(enquo(ctx, arg))


@builtin("exprs")
def exprs(ctx: Context, dots: LazyDots) -> List:
    """A list of pieces of code.

    > length(exprs(mean(x), top = max(x)))
    """
    captured = capture_dots(ctx, dots)
    return List.of([quosure.code for _, quosure in captured], [name for name, _ in captured])


@builtin("parse_expr")
def parse_expr(ctx: Context, x: str) -> Value:
    """The code that a string spells.

    > dplyr::filter(cars, !!parse_expr("speed > 24"))
    """
    return ctx.apply("str2lang", x)


@builtin("inject", visible=None)
def inject(ctx: Context, expr: Promise) -> Value:
    """The value of any code in which `!!` and `!!!` put values in.

    > model <- dist ~ speed; inject(lm(!!model, cars))$call
    """
    return ctx.evaluate(_injected(ctx, expr.expression, expr.env), expr.env)


@builtin("exec", visible=None)
def exec_(ctx: Context, _fn: Function, dots: LazyDots) -> Value:
    """Call a function, with `!!!` to spread a list of arguments.

    > exec("mean", c(1, NA), !!!list(na.rm = TRUE))
    """
    given = list2(ctx, dots)
    return ctx.invoke(_fn, given.items, given.name_list())


@builtin("list2")
def list2(ctx: Context, dots: LazyDots) -> List:
    """As `list`, with `!!!` and `:=`.

    > list2(a = 1, !!!list(b = 2))
    """
    pairs: list[tuple[str, Value]] = []
    for tag, promise in dots.items():
        if (spliced := _inside(promise.expression, "!", 3)) is not None:
            pairs += as_list(ctx.evaluate(spliced, promise.env)).pairs()
        else:
            pairs += evaluate_dots(ctx, LazyDots([promise], (tag,)))
    names = [name for name, _ in pairs]
    return List.of([value for _, value in pairs], names if any(names) else None)
