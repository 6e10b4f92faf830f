"""The options of a chunk of code: what each means, and the defaults that `opts_chunk` holds."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from rlite.errors import RError, did_you_mean
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Strings
from rlite.values import NULL, Character, Double, Integer, List, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import to_r

_MOST_INCHES = 100
_FLAGS = {"true": True, "t": True, "1": True, "false": False, "f": False, "0": False}


@dataclass(frozen=True, slots=True)
class ChunkOptions:
    """knitr's options, with an underscore for each dot. Sizes are in inches."""

    eval: bool = True
    echo: bool = True
    # As subscripts, the statements to run and to show. Empty means all.
    eval_only: tuple[int, ...] = ()
    echo_only: tuple[int, ...] = ()
    ref_label: tuple[str, ...] = ()
    include: bool = True
    results: str = "markup"
    output: str = "true"
    message: bool = True
    warning: bool = True
    error: bool = False
    collapse: bool = False
    comment: str | None = None
    prompt: bool = False
    highlight: bool = True
    code_fold: str = "false"
    tbl_cap: str = ""
    tbl_number: str = ""
    fig_width: float = 7
    fig_height: float = 5
    fig_asp: float | None = None
    fig_dim: tuple[float, float] | None = None
    fig_cap: tuple[str, ...] = ()
    fig_alt: tuple[str, ...] = ()
    fig_align: str = "default"
    fig_show: str = "asis"
    fig_keep: str = "high"
    out_width: str = ""
    out_height: str = ""

    @property
    def figure_size(self) -> tuple[float, float]:
        width, height = self.fig_dim or (self.fig_width, self.fig_height)
        return width, width * self.fig_asp if self.fig_asp else height


class UnheededOptionError(RError):
    """An option that a document can do without, as it does in knitr, so a warning is enough."""


def is_chosen(number: int, subscripts: tuple[int, ...]) -> bool:
    """Whether subscripts such as those of `echo = 2:3` or `eval = -1` take this statement."""
    return number in subscripts if any(at > 0 for at in subscripts) else -number not in subscripts


def _flag(value: Value) -> bool:
    word = " ".join(_texts(value)).lower()
    if word not in _FLAGS:
        raise ValueError("TRUE or FALSE")
    return _FLAGS[word]


def _shows_conditions(value: Value) -> bool:
    return _texts(value) not in (("",), ("hide",)) and _flag(value)


def _texts(value: Value) -> tuple[str, ...]:
    return tuple(as_character(value).strings(na=""))


def _text(value: Value) -> str:
    if len(value) > 1:
        raise ValueError("one string")
    return "".join(_texts(value))


def _one_of(*choices: str, **synonyms: str) -> Callable[[Value], str]:
    def choice(value: Value) -> str:
        word = " ".join(_texts(value)).lower()
        if synonyms.get(word, word) not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return synonyms.get(word, word)

    return choice


def _sizes(value: Value, count: int) -> tuple[float, ...]:
    sizes = doubles(value).tolist() if isinstance(value, Double | Integer) else []
    if len(sizes) != count or not all(0 < size <= _MOST_INCHES for size in sizes):
        what = "a number" if count == 1 else f"{count} numbers"
        raise ValueError(f"{what} above 0 and at most {_MOST_INCHES}")
    return tuple(sizes)


def _size(value: Value) -> float:
    return _sizes(value, 1)[0]


def _css_length(value: Value) -> str:
    """A width such as "60%", 300 or LaTeX's "0.6\\linewidth", as CSS."""
    value = Character.of(list(dict.fromkeys(_texts(value))))
    if _text(value) in ("", "auto"):
        return ""
    pattern = r"(\d*\.?\d*) *(%|px|in|cm|mm|pt|em|\\(?:line|text|column)width|\\textheight|)"
    match = re.fullmatch(pattern, _text(value).strip())
    if not match:
        raise ValueError('a length such as "60%" or "300px"')
    amount, unit = float(match[1].rstrip(".") or 1), match[2] or "px"
    return f"{100 * amount:g}%" if unit.startswith("\\") else f"{amount:g}{unit}"


_READERS: dict[str, Callable[[Value], object]] = {
    **dict.fromkeys(("eval", "include", "error", "collapse", "prompt", "highlight"), _flag),
    **dict.fromkeys(("message", "warning"), _shows_conditions),
    "echo": lambda value: _texts(value) == ("fenced",) or _flag(value),
    "ref.label": _texts,
    "results": _one_of(
        "markup", "asis", "hold", "hide", true="markup", show="markup", false="hide"
    ),
    "output": _one_of("true", "false", "asis"),
    "comment": _text,
    "code.fold": _one_of("true", "false", "show"),
    "tbl.cap": _text,
    "fig.width": _size,
    "fig.height": _size,
    "fig.asp": lambda value: None if value is NULL else _size(value),
    "fig.dim": lambda value: None if value is NULL else _sizes(value, 2),
    "fig.cap": _texts,
    "fig.alt": _texts,
    "fig.align": _one_of("default", "left", "center", "right", centre="center", middle="center"),
    "fig.show": _one_of("asis", "hold", "hide"),
    "fig.keep": _one_of("high", "first", "last", "none"),
    "out.width": _css_length,
    "out.height": _css_length,
}
# These cannot matter: every chunk runs each time, code shows as typed, plots are drawn as vectors,
# and no output goes through LaTeX.
_WITHOUT_EFFECT = frozenset(
    {"label", "cache", "cache.path", "cache.lazy", "cache.extra", "autodep", "dependson", "purl"}
    | {"tidy", "tidy.opts", "strip.white", "paged.print", "dpi", "fig.retina", "dev", "fig.path"}
    | {"fig.pos", "fig.env", "fig.scap", "size", "background", "out.extra", "fig.lp"}
    | {"cache.comments", "cache.rebuild", "cache.vars", "dev.args", "fig.ext", "fig.format"}
    | {"fig.dpi", "code.overflow"}
)
# knitr carries on when one of these has a value that it does not know.
_FORGIVING = frozenset({"results", "fig.show", "fig.keep", "out.width", "out.height"})
# Without these, a document would lack a part or run other code.
_REFUSED = frozenset({"child", "code", "file", "opts.label"})


def read_option(name: str, value: Value) -> dict[str, Any]:
    """The field of `ChunkOptions` that an option sets, if any. Quarto's dashes stand for dots."""
    dotted = name.replace("-", ".")
    if dotted in _WITHOUT_EFFECT:
        return {}
    check_option_name(name)
    if dotted in ("eval", "echo") and isinstance(value, Double | Integer):
        subscripts = tuple(map(int, filter(math.isfinite, doubles(value).tolist())))
        return {dotted: any(subscripts), f"{dotted}_only": subscripts}
    if dotted == "fig.keep" and _texts(value) == ("all",):
        raise UnheededOptionError("rlite keeps only finished plots", 'That is fig.keep = "high".')
    try:
        return {dotted.replace(".", "_"): _READERS[dotted](value)}
    except ValueError as error:
        kind = UnheededOptionError if dotted in _FORGIVING else RError
        raise kind(f"invalid chunk option '{name}'", f"It must be {error}.") from None


def check_option_name(name: str) -> None:
    known = [*_READERS, *_WITHOUT_EFFECT]
    if (dotted := name.replace("-", ".")) not in known:
        kind = RError if dotted in _REFUSED else UnheededOptionError
        raise kind(f"rlite has no chunk option '{name}'", did_you_mean(name, known))


class ChunkDefaults:
    """The options that `opts_chunk$set` has given, for the chunks that follow."""

    def __init__(self) -> None:
        self.given: dict[str, Value] = {}
        # Outside a document no option matters, so none is refused.
        self.is_rendering = False

    def set(self, options: Mapping[str, Value]) -> None:
        for name, value in options.items():
            if self.is_rendering:
                # The first chunk that inherits such an option warns of it.
                with suppress(UnheededOptionError):
                    read_option(name, value)
            self.given[name.replace("-", ".")] = value

    def get(self, name: str) -> Value:
        if name in self.given or name not in _READERS:
            return self.given.get(name, NULL)
        default = getattr(ChunkOptions(), name.replace(".", "_"))
        return NULL if default in ("", ()) else to_r(default)


@builtin("opts_chunk$set", visible=False)
def set_chunk_options(ctx: Context, options: Dots) -> Value:
    """Set options for the later chunks of a document, and give their former values.

    > knitr::opts_chunk$set(echo = FALSE, fig.width = 6)
    """
    pairs = list(options.items())
    if len(pairs) == 1 and not pairs[0][0] and isinstance(listed := pairs[0][1], List):
        pairs = listed.pairs()
    if not all(name for name, _ in pairs):
        raise RError("every chunk option must have a name", "As in opts_chunk$set(echo = FALSE).")
    defaults = ctx.state(ChunkDefaults)
    former = {name: defaults.get(name) for name, _ in pairs}
    defaults.set(dict(pairs))
    return List.named(former)


@builtin("opts_chunk$get")
def get_chunk_options(ctx: Context, name: Strings | None = None) -> Value:
    """The default of one chunk option, or a list of several or of all.

    > knitr::opts_chunk$get("echo")
    """
    defaults = ctx.state(ChunkDefaults)
    if name is not None and len(name) == 1:
        return defaults.get(name[0])
    return List.named({one: defaults.get(one) for one in name or [*_READERS, *defaults.given]})
