"""Numbers as labels, round breaks, and colours that can be seen through."""

from __future__ import annotations

import math

import numpy as np

from rlite.errors import RError
from rlite.graphics.colours import channels, from_channels, hex_codes
from rlite.graphics.grammar.breaks import multiples
from rlite.interpreter.builtins import as_builtin, builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles
from rlite.library.grDevices.colours import colours_of
from rlite.numerics.arrays import Floats
from rlite.values import Call, Character, Double, Function, Symbol, Value

# The scale, prefix, suffix and thousands mark of each style.
_STYLES = {
    "number": (1, "", "", " "),
    "comma": (1, "", "", ","),
    "percent": (100, "", "%", " "),
    "dollar": (1, "$", "", ","),
}


def _telling_accuracy(x: Floats) -> float:
    """The coarsest power of ten, up to 1, at which neighbours still differ clearly."""
    gaps = np.diff(np.unique(x[np.isfinite(x)]))
    if not len(gaps) or gaps.min() < 1.5e-8:
        return 1.0
    accuracy = 10.0 ** (math.floor(math.log10(gaps.min())) - 1)
    is_round = np.all(np.round(x[np.isfinite(x)] / accuracy) % 10 == 0)
    return min(accuracy * 10 if is_round else accuracy, 1.0)


def _cents_accuracy(x: Floats) -> float:
    known = x[np.isfinite(x)]
    return 0.01 if np.any(known % 1) and np.abs(known).max() < 1e5 else 1.0


@builtin("number")
@builtin("comma")
@builtin("percent")
@builtin("dollar")
def number(
    ctx: Context,
    x: Doubles,
    accuracy: float | None = None,
    scale: float | None = None,
    prefix: str | None = None,
    suffix: str | None = None,
    big_mark: str | None = None,
    decimal_mark: str = ".",
) -> Character:
    """Numbers as text, rounded to `accuracy`: with commas, as percentages or as dollars.

    > percent(c(0.05, 0.125))
    > comma(1234567)
    """
    usual_scale, *usual_texts = _STYLES[ctx.generic]
    given = zip((prefix, suffix, big_mark), usual_texts, strict=True)
    before, after, mark = (usual if own is None else own for own, usual in given)
    x = x * (usual_scale if scale is None else scale)
    if accuracy is None:
        accuracy = _cents_accuracy(x) if ctx.generic == "dollar" else _telling_accuracy(x)
    if not 0 < accuracy < math.inf:
        raise RError("`accuracy` must be a positive number.")
    decimals = min(max(-math.floor(math.log10(accuracy)), 0), 20)
    marks = {ord(","): mark, ord("."): decimal_mark}

    def written(value: float) -> str | None:
        if not math.isfinite(value):
            return None if math.isnan(value) else f"{'-' * (value < 0)}Inf"
        digits = f"{abs(value):,.{decimals}f}".translate(marks)
        return f"{'-' * (value < 0)}{before}{digits}{after}"

    return Character.of([written(value) for value in (np.round(x / accuracy) * accuracy).tolist()])


@builtin("label_number")
@builtin("label_comma")
@builtin("label_percent")
@builtin("label_dollar")
@builtin("number_format")
@builtin("comma_format")
@builtin("percent_format")
@builtin("dollar_format")
def label_number(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """A function for the `labels` of a scale. The arguments are those of `number`.

    > label_percent(accuracy = 0.1)(0.1234)
    """
    style = ctx.generic.removeprefix("label_").removesuffix("_format")
    function = ctx.evaluate(Call("::", [Symbol("scales"), Symbol(style)]))
    assert isinstance(function, Function)

    def labels(ctx: Context, x: Value) -> Value:
        return ctx.invoke(function, [x, *dots.values], ["", *dots.names])

    labels(ctx, Double.of([]))
    return as_builtin(labels)


@builtin("breaks_pretty")
@builtin("pretty_breaks")
def breaks_pretty(n: int = 5) -> Value:
    """A function for the `breaks` of a scale, which gives about `n` round ones.

    > breaks_pretty(3)(c(0, 95))
    """

    def breaks(ctx: Context, x: Value) -> Value:
        return ctx.apply("pretty", x, n=n)

    return as_builtin(breaks)


@builtin("breaks_width")
def breaks_width(width: float, offset: float = 0) -> Value:
    """A function for the `breaks` of a scale, which gives them `width` apart.

    > breaks_width(25)(c(10, 90))
    """

    def breaks(x: Doubles) -> Floats:
        return multiples(width, x.min(), x.max()) + offset if len(x) else x

    return as_builtin(breaks)


@builtin("alpha")
def alpha(ctx: Context, colour: Value, alpha: Doubles) -> list[str]:
    """Colours with an opacity from 0 to 1.

    > alpha("steelblue", 0.5)
    """
    red, green, blue, own = channels(colours_of(ctx, colour)).T
    if len(alpha) != len(own) and 1 not in (len(alpha), len(own)):
        raise RError("Only one of `colour` and `alpha` can be vectorised.")
    opacity = np.where(np.isnan(alpha), own, alpha)
    return hex_codes(from_channels(red, green, blue, opacity), opacity=True)
