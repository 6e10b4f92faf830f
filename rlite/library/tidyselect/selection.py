"""The little language that chooses columns: `a:c`, `-b`, `new = old`, `starts_with("x")`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

from rlite.errors import RError, did_you_mean
from rlite.interpreter.parameters import Context, LazyDots
from rlite.library.rlang.quosures import Quosure, capture, capture_dots, unwrapped
from rlite.values import (
    MISSING,
    NULL,
    Atomic,
    Call,
    Character,
    Function,
    List,
    Logical,
    Promise,
    Symbol,
    Value,
)
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import as_character, as_list, doubles
from rlite.values.factors import is_factor
from rlite.values.language import is_dots

# The position of each chosen column, in order, with its new name or "".
Selection: TypeAlias = dict[int, str]


class _Selecting(list[List]):
    """The data frames that are being selected from, for the helpers to see the innermost."""


def select_dots(ctx: Context, frame: List, dots: LazyDots) -> Selection:
    return select_columns(ctx, frame, capture_dots(ctx, dots))


def select_positions(ctx: Context, frame: List, choice: Promise | Quosure | None) -> list[int]:
    """The positions of the columns that one argument chooses."""
    if choice is None:
        return []
    quosure = capture(ctx, choice) if isinstance(choice, Promise) else choice
    return list(select_columns(ctx, frame, [("", quosure)]))


def select_names(ctx: Context, frame: List, choice: Promise | Quosure | None) -> list[str]:
    names = frame.name_list()
    return [names[at] for at in select_positions(ctx, frame, choice)]


def select_name(ctx: Context, frame: List, choice: Promise) -> str:
    names = select_names(ctx, frame, choice)
    if len(names) != 1:
        raise RError(f"Must select exactly one column, not {len(names)}.")
    return names[0]


def select_columns(ctx: Context, frame: List, choices: Sequence[tuple[str, Quosure]]) -> Selection:
    with _selecting(ctx, frame):
        return _Selector(ctx, frame).combined(choices)


@contextmanager
def _selecting(ctx: Context, frame: List) -> Iterator[None]:
    frames = ctx.state(_Selecting)
    frames.append(frame)
    try:
        yield
    finally:
        frames.pop()


def missing_column(name: str, names: Iterable[str]) -> RError:
    return RError(
        f"Can't select columns that don't exist.\n✖ Column `{name}` doesn't exist.",
        did_you_mean(name, names),
    )


class _Selector:
    def __init__(self, ctx: Context, frame: List) -> None:
        self._ctx = ctx
        self._frame = frame
        self._names = frame.name_list()
        self._places = {name: at for at, name in reversed(list(enumerate(self._names)))}

    def combined(self, choices: Sequence[tuple[str, Quosure]]) -> Selection:
        """Each choice adds to those before it, or with a minus takes away from them."""
        chosen: Selection = {}
        for number, (name, choice) in enumerate(choices):
            found, is_negative = self._signed(unwrapped(*choice))
            if is_negative:
                chosen = _without(chosen if number else self._all(), found)
                continue
            for count, (at, own) in enumerate(found.items(), start=1):
                suffix = f"...{own}" if own else str(count) if len(found) > 1 else ""
                given = name and name + suffix
                if given and chosen.get(at) not in (None, "", given):
                    raise RError(
                        f"Can't select `{self._names[at]}` under two names.",
                        "To copy a column, use mutate() or transmute().",
                    )
                chosen[at] = given or own or chosen.get(at, "")
        return chosen

    def _all(self) -> Selection:
        return dict.fromkeys(range(len(self._names)), "")

    def _plain(self, code: Value, within: Quosure) -> Selection:
        return self.combined([("", Quosure(code, within.env))])

    def _signed(self, choice: Quosure) -> tuple[Selection, bool]:
        """The columns that some code names, and whether they are to be left out."""
        code, env = choice
        if isinstance(code, Symbol):
            if code.name in self._places:
                return {self._places[code.name]: ""}, False
            value = env.find(code.name)
            is_test = re.match(r"is[._]", code.name) is not None
            if value is None or (isinstance(value, Function) and not is_test):
                raise missing_column(code.name, self._names)
            return self._of_value(value)
        if not isinstance(code, Call):
            return self._of_value(code)
        match code.head, code.args:
            case "(", [inner]:
                return self._signed(unwrapped(inner, env))
            case "-", [inner]:
                return self._plain(inner, choice), True
            case "!", [inner]:
                return _without(self._all(), self._plain(inner, choice)), False
            case "|", [left, right]:
                return self._plain(left, choice) | self._plain(right, choice), False
            case "&", [left, right]:
                other = self._plain(right, choice)
                return {at: n for at, n in self._plain(left, choice).items() if at in other}, False
            case ":", [left, right]:
                return self._range(unwrapped(left, env), unwrapped(right, env))
            case "c", _:
                return self.combined(list(self._items(code, choice))), False
            case "$" | "[[", [Symbol(name=".data"), column]:
                is_name = code.head == "$"
                return self._of_value(
                    as_character(column if is_name else self._ctx.evaluate(column, env))
                )
        return self._of_value(self._ctx.evaluate(code, env))

    def _items(self, call: Call, within: Quosure) -> Iterator[tuple[str, Quosure]]:
        for name, code in call.arguments():
            if is_dots(code):
                passed = self._ctx.evaluate(
                    Call(Call("::", [Symbol("rlang"), Symbol("quos")]), [code]), within.env
                )
                yield from (
                    (tag, Quosure(item, within.env)) for tag, item in as_list(passed).pairs()
                )
            elif code is not MISSING:
                yield name, Quosure(code, within.env)

    def _range(self, left: Quosure, right: Quosure) -> tuple[Selection, bool]:
        (starts, is_negative), (stops, ends_negative) = self._signed(left), self._signed(right)
        if is_negative != ends_negative:
            raise RError("Only one end of a range of columns has a minus.", "Write -(a:b).")
        if not starts or not stops:
            raise RError("Each end of a range of columns must be one column.")
        start, stop = next(iter(starts)), next(iter(stops))
        step = 1 if start <= stop else -1
        return dict.fromkeys(range(start, stop + step, step), ""), is_negative

    def _of_value(self, value: Value) -> tuple[Selection, bool]:
        if value is NULL:
            return {}, False
        if isinstance(value, Function):
            columns = enumerate(self._frame.items)
            return {at: "" for at, column in columns if self._holds(value, column)}, False
        if isinstance(value, List) and not value.inherits("data.frame"):
            env = self._ctx.env
            return self.combined([(name, Quosure(x, env)) for name, x in value.pairs()]), False
        if isinstance(value, Character) or is_factor(value):
            wanted = as_character(value).strings()
            for name in wanted:
                if name not in self._places:
                    raise missing_column(name, self._names)
            places = [self._places[name] for name in wanted]
            return dict(zip(places, value.name_list(), strict=True)), False
        if not isinstance(value, Atomic) or not is_numeric(value) or value.has_na():
            raise RError(
                f"Can't select columns with {describe(value)}.", "Give names or positions."
            )
        numbers = doubles(value)
        if (numbers % 1 > 0).any() or numbers.min(initial=0) < 0 < numbers.max(initial=0):
            raise RError("Positions of columns must be whole numbers, all of one sign.")
        if abs(numbers).max(initial=0) > len(self._names):
            raise RError(
                "Can't select columns past the end.", f"There are {len(self._names)} columns."
            )
        named = zip(numbers.tolist(), value.name_list(), strict=True)
        return {abs(int(n)) - 1: name for n, name in named if int(n)}, bool((numbers < 0).any())

    def _holds(self, predicate: Function, column: Value) -> bool:
        answer = self._ctx.apply(predicate, column)
        if not isinstance(answer, Logical) or answer.tolist() not in ([True], [False]):
            raise RError(f"Predicate must return `TRUE` or `FALSE`, not {describe(answer)}.")
        return answer.tolist() == [True]


def _without(chosen: Selection, dropped: Selection) -> Selection:
    return {at: name for at, name in chosen.items() if at not in dropped}


def visible_names(ctx: Context) -> list[str]:
    return selecting_from(ctx).name_list()


def selecting_from(ctx: Context) -> List:
    """The columns that a helper is choosing among."""
    frames = ctx.state(_Selecting)
    if not frames:
        raise RError("This helper must be used within a *selecting* function, such as select().")
    return frames[-1]
