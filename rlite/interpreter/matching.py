"""R's argument matching: by full name, then by prefix, then by position."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rlite.errors import RError, did_you_mean
from rlite.syntax.deparse import deparse_line
from rlite.values import Call, Symbol, Value
from rlite.values.environments import Argument, Promise, expression_of
from rlite.values.language import is_dots
from rlite.wording import plural


class Match(NamedTuple):
    """Which argument goes where. It depends only on names, so call sites can keep it."""

    # The position among the arguments for each formal that was given.
    given: dict[str, int]
    # The positions of the others, which `...` takes if there is one.
    rest: list[int]


def match_arguments(formals: Sequence[str], names: Sequence[str]) -> Match:
    before_dots = formals[: formals.index("...")] if "..." in formals else formals
    given: dict[str, int] = {}
    for at, name in enumerate(names):
        if name in formals and name != "...":
            _claim(given, name, at)
    exact = set(given)
    for at, name in enumerate(names):
        if name and name not in exact:
            longer = [f for f in before_dots if f.startswith(name) and f not in exact]
            if len(longer) > 1:
                raise RError(
                    f"argument {at + 1} matches multiple formal arguments",
                    f"'{name}' could be {' or '.join(longer)}.",
                )
            for formal in longer:
                _claim(given, formal, at)
    unnamed = (at for at, name in enumerate(names) if not name)
    given.update(zip([f for f in before_dots if f not in given], unnamed, strict=False))
    used = set(given.values())
    return Match(given, [at for at in range(len(names)) if at not in used])


def unused_arguments(
    formals: Sequence[str], rest: Sequence[int], arguments: Sequence[Argument], names: Sequence[str]
) -> RError:
    """The error for arguments that nothing takes."""
    texts = [
        (f"{names[at]} = " if names[at] else "") + deparse_line(expression_of(arguments[at]))[:60]
        for at in rest
    ]
    name = names[rest[0]]
    holding = [f for f in formals if name and (f in name.split(".") or f.endswith(name))]
    hint = did_you_mean(name, formals) or (f"Did you mean '{holding[0]}'?" if holding else "")
    takes = f"The arguments are {', '.join(formals)}." if formals else "It takes no arguments."
    return RError(f"unused {plural('argument', len(texts))} ({', '.join(texts)})", hint or takes)


def matched_call(
    function: Value, formals: Sequence[str], arguments: Sequence[Argument], names: Sequence[str]
) -> Call:
    """A call with its arguments named in full and in the order of the formals."""
    match = match_arguments(formals, names)
    places: list[tuple[str, int]] = []
    for formal in formals:
        if formal == "...":
            places += [(names[at], at) for at in match.rest]
        elif formal in match.given:
            places.append((formal, match.given[formal]))
    expressions = [expression_of(arguments[at]) for _, at in places]
    return Call(function, expressions, [name for name, _ in places])


def with_dots_numbered(call: Call, arguments: Sequence[Argument]) -> list[Argument]:
    """The arguments of a call, with `..1`, `..2` and so on for the code that `...` passed on."""
    numbered = list(arguments)
    places = [at for at, code in enumerate(call.args) if is_dots(code)]
    if len(places) == 1:
        for offset in range(len(arguments) - len(call.args) + 1):
            argument = arguments[places[0] + offset]
            if isinstance(argument, Promise) and isinstance(argument.expression, Call | Symbol):
                numbered[places[0] + offset] = Symbol(f"..{offset + 1}")
    return numbered


def _claim(given: dict[str, int], formal: str, at: int) -> None:
    if formal in given:
        raise RError(f'formal argument "{formal}" matched by multiple actual arguments')
    given[formal] = at
