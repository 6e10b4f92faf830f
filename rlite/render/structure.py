"""R's `str`: one line for each part of a value, indented under the part that holds it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from rlite.numerics.rounding import signif
from rlite.render.alignment import align, display_width, trim_to_width
from rlite.render.code import environment_text, function_header
from rlite.render.elements import format_atomic, printed_cells
from rlite.render.marks import Marks
from rlite.render.settings import PrintSettings
from rlite.render.vectors import first_elements
from rlite.syntax.deparse import deparse, deparse_line
from rlite.syntax.literals import quoted
from rlite.values import (
    NULL,
    Atomic,
    Call,
    Character,
    Double,
    Environment,
    Expression,
    Function,
    List,
    Logical,
    Symbol,
    Value,
)
from rlite.values.attributes import is_numeric
from rlite.values.coercion import doubles
from rlite.values.factors import is_factor, levels_of
from rlite.values.frames import height, is_frame
from rlite.wording import counted

_TYPES = {"logical": "logi", "integer": "int", "double": "num", "character": "chr"}
_TIME_CLASSES = ("Date", "POSIXct", "POSIXlt")
_TRUNCATED = "| __truncated__"
# Levels are listed until they take more than this many columns.
_LEVELS_WIDTH = 13


class Outline(NamedTuple):
    """The arguments of `str`, and the place in the value that is being described."""

    settings: PrintSettings
    # The first so many dates or times as text, and how many there are in all.
    format_times: Callable[[Value, int], tuple[list[str | None], int]]
    # How many elements to show, before the allowance for short ones. With none, the outermost
    # value fills the line.
    vec_len: float | None = None
    max_level: float = np.inf
    max_characters: int = 128
    max_items: int = 99
    give_attributes: bool = True
    give_head: bool = True
    # With none, lengths are given except in the columns of a data frame.
    give_length: bool | None = None
    bullet: str = "$ "
    indent: str = " "
    level: int = 0

    def lines(self, x: Value, heading: bool = True) -> Iterator[str]:
        """The description. Its first line goes on from whatever introduces the value."""
        if any(map(x.inherits, _TIME_CLASSES)):
            yield self._times(x)
            return
        if isinstance(x, Atomic):
            yield self._factor(x) if is_factor(x) else self._atomic(x)
        elif isinstance(x, List) and not isinstance(x, Expression):
            yield from self._list(x, heading)
        else:
            yield self._code(x)
        if self.give_attributes and self.level < self.max_level + 1:
            # R sets the attributes of a formula in by one step more.
            outline = self._replace(indent=self.indent + " ..") if isinstance(x, Call) else self
            inner = outline._inner()._replace(give_length=True)
            for name, attribute in x.attrs.items():
                if name not in _described_attributes(x):
                    yield from inner._after(f'{outline.indent}- attr(*, "{name}")=', attribute)

    def _inner(self) -> Outline:
        return self._replace(
            vec_len=self._usual_count(),
            give_length=self.give_length is not False,
            indent=self.indent + " ..",
            level=self.level + 1,
        )

    def _after(self, introduction: str, x: Value) -> Iterator[str]:
        for line in self.lines(x):
            yield introduction + line
            introduction = ""

    def _usual_count(self) -> float:
        return 4 if self.vec_len is None else self.vec_len

    def _list(self, x: List, heading: bool) -> Iterator[str]:
        inner = self._inner()
        if x.inherits("tbl_df"):
            yield " " * bool(self.level) + _tibble_heading(x)
        elif is_frame(x):
            yield _frame_heading(x)
            inner = inner._replace(give_length=bool(self.give_length))
        elif not len(x):
            yield " Named list()" if "names" in x.attrs else " list()"
        elif heading:
            yield f"List of {len(x)}"
        if self.level >= self.max_level:
            return
        for position, name in enumerate(align(x.name_list())[: self.max_items]):
            yield from inner._after(f"{self.indent}{self.bullet}{name}:", x.at(position))
        if len(x) > self.max_items:
            yield f"{self.indent} [list output truncated]"

    def _atomic(self, x: Atomic) -> str:
        head = self._head(x)
        count = self._text_count(x, head) if isinstance(x, Character) else self._number_count(x)
        shown = first_elements(x.bare(), count)
        if isinstance(shown, Character):
            texts = [self._cut(text) for text in printed_cells(shown, self.settings)]
        elif x.inherits("hms"):
            texts = [str(text).strip() for text in self.format_times(x, count)[0]]
        else:
            texts = format_atomic(shown, self.settings, trim=not x.inherits("AsIs"))
            texts = Marks(drop_trailing_zeros=True).apply(texts)
        return (f" {head} " if self.give_head else "") + _first_of(texts, len(x))

    def _head(self, x: Atomic) -> str:
        """Such as "Named num [1:3]"."""
        if dim := x.dim:
            extents = ", ".join(f"1:{size}" if size > 1 else f"{size or '0 '}" for size in dim)
            extent = f"{' ' if len(x) else ''}[{extents}{'(1d)' * (len(dim) == 1)}]"
        elif self.give_length is False and not x.inherits("ts"):
            extent = " " * (len(x) > 1)
        else:
            extent = {0: "(0)", 1: ""}.get(len(x), f" [1:{len(x)}]")
        if x.inherits("ts") and len(times := doubles(x.attrs.get("tsp", NULL))) == 3:
            start, end = (format_atomic(Double.of(time), self.settings)[0] for time in times[:2])
            extent = " " if self.give_length is False and not dim else extent
            return f"Time-Series{extent} from {start} to {end}:"
        kind = f"{'Named ' * ('names' in x.attrs)}{_TYPES[x.typeof]}{extent}"
        return f"'{x.classes[0]}' {kind}" if x.classes else kind

    def _number_count(self, x: Atomic) -> int:
        """More elements are shown if they are short."""
        usual = self._usual_count()
        if isinstance(x, Logical):
            return round(1.5 * usual)
        if not is_numeric(x):
            return round(usual)
        many = round(2.5 * usual)
        if isinstance(x, Double):
            sizes = np.abs(x.data[:many])
            sizes = sizes[sizes > 0]
            is_short = (sizes > 1e-10) & (sizes < 1e10)
            sizes = sizes[is_short]
            rounding = np.abs(sizes - signif(sizes, self.settings.digits))
            if not is_short.all() or (rounding > 9e-16 * sizes).any():
                return round(1.25 * usual)
        return many

    def _text_count(self, x: Character, head: str) -> int:
        if self.vec_len is not None:
            return max(1, int(self.vec_len))
        room = self.settings.width - 5 - len(head)
        texts = x.take(np.arange(min(len(x), self.settings.width))).strings("")
        return max(1, sum(end < room for end in accumulate(3 + display_width(t) for t in texts)))

    def _factor(self, x: Atomic) -> str:
        levels = levels_of(x)
        labels = levels.take(np.arange(min(len(levels), _LEVELS_WIDTH))).tolist()
        ends = accumulate(3 + display_width(label or "") for label in labels)
        count = sum(end <= _LEVELS_WIDTH for end in ends) + 1
        listed = ["NA" if label is None else self._cut(quoted(label)) for label in labels[:count]]
        kind, between = ("Ord.factor", "<") if x.inherits("ordered") else ("Factor", ",")
        names = between.join([*listed, *[".."] * (count < len(levels))])
        head = f" {kind} w/ {counted(len(levels), 'level')}{' ' * bool(names)}{names}: "
        codes = first_elements(x.bare(), round(2.5 * self._usual_count()))
        texts = format_atomic(codes, self.settings, trim=True)
        return (head if self.give_head else "") + _first_of(texts, len(x))

    def _times(self, x: Value) -> str:
        texts, length = self.format_times(x, self.settings.width)
        shown = printed_cells(Character.of(texts), self.settings)
        extent = "" if self.give_length is False else f"[1:{length}]" if length else "(0)"
        if self.vec_len is None:
            room = self.settings.width - 4
            count = sum(end < room for end in accumulate(len(text) + 1 for text in shown))
        else:
            count = round(self.vec_len / 2)
        head = f" {x.classes[0]}{extent}, format: " if self.give_head else ""
        return head + _first_of(shown[: max(1, count)], length)

    def _code(self, x: Value) -> str:
        if isinstance(x, Environment):
            return f"{_class_prefix(x)}{environment_text(x)} "
        if isinstance(x, Symbol):
            return f" symbol {x.name}"
        if isinstance(x, Function):
            return f"{function_header(x)}  "
        if isinstance(x, Call):
            mode = ', mode "(":' if x.head == "(" else ""
            return f"{_class_prefix(x)} language{mode} {self._cut(_one_line(x))}"
        return " NULL" if x is NULL else f"  {self._cut(deparse_line(x))}"

    def _cut(self, text: str) -> str:
        if display_width(text) <= self.max_characters:
            return text
        quote = '"' if text.startswith('"') else ""
        room = max(1, self.max_characters - len(_TRUNCATED) - len(quote))
        return trim_to_width(text, room) + quote + _TRUNCATED


def _first_of(texts: list[str], length: int) -> str:
    return " ".join(texts) + " ..." * (len(texts) < length)


def _one_line(code: Call) -> str:
    lines = deparse(code.bare(), 78)
    if code.head == "{":
        return "{  " + "; ".join(line.strip() for line in lines[1:-1]) + " }"
    return " ".join(lines)


def _class_prefix(x: Value) -> str:
    if not x.classes:
        return ""
    names = ", ".join(f"'{name}'" for name in x.classes)
    return f"{'Classes' if len(x.classes) > 1 else 'Class'} {names} "


def _frame_heading(frame: List) -> str:
    others = ", ".join(f"‘{name}’" for name in frame.classes if name != "data.frame")
    classes = f"Classes {others} and 'data.frame'" if others else "'data.frame'"
    size = f"{height(frame)} obs. of  {counted(len(frame), 'variable')}"
    return f"{classes}:\t{size}{':' * bool(len(frame))}"


def _tibble_heading(tibble: List) -> str:
    kind = {"tbl_df": "tibble", "grouped_df": "gropd_df", "spec_tbl_df": "spc_tbl_"}
    first, size = tibble.classes[0], f"{height(tibble):,} × {len(tibble):,}"
    return f"{kind.get(first, first)} [{size}] (S3: {'/'.join(tibble.classes)})"


def _described_attributes(x: Value) -> tuple[str, ...]:
    """The attributes that the first line has already told of."""
    if isinstance(x, List):
        return ("names", "row.names", "class", "groups") if is_frame(x) else ("names",)
    if is_factor(x):
        return ("class", "levels")
    if isinstance(x, Function):
        return ()
    return ("class", "dim", "tsp") if x.inherits("ts") else ("class", "dim")
