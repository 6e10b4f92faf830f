"""Making one formula from another."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

from rlite.formula.terms import Terms, replace_dot, sum_of
from rlite.values import NULL, Call, Double, Value


def updated(old: Call, new: Call) -> Call:
    """`new` with each `.` standing for that side of `old`, simplified."""
    response = old.args[:-1]
    if len(new.args) == 2:
        response = (replace_dot(new.args[0], old.args[0], deep=True),) if response else new.args[:1]
    if response and response[0] is NULL:
        response = ()
    right = replace_dot(new.args[-1], old.args[-1], deep=True)
    terms = Terms(Call("~", [*response, right]))
    return with_terms(terms, range(len(terms.masks)))


def with_terms(terms: Terms, chosen: Iterable[int]) -> Call:
    """The formula with only some terms, written out one by one. Offsets stay."""
    parts = [term_code(terms, at) for at in chosen]
    right = sum_of([*parts, *(terms.variables[at] for at in terms.offsets)])
    if not terms.has_intercept:
        right = Call("-", [right, Double.of(1)])
    return Call("~", [*terms.formula.args[:-1], right])


def term_code(terms: Terms, term: int) -> Value:
    variables = [terms.variables[at] for at in terms.members[term]]
    return reduce(lambda left, right: Call(":", [left, right]), variables)
