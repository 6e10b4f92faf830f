"""Numbers as labels."""

from __future__ import annotations

import math

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import as_builtin, builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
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


def _written(
    x: Floats, accuracy: float, before: str, after: str, marks: dict[int, str], is_trimmed: bool
) -> list[str | None]:
    decimals = min(max(-math.floor(math.log10(accuracy)), 0), 20)

    def written(value: float) -> str | None:
        if not math.isfinite(value):
            return None if math.isnan(value) else f"{'-' * (value < 0)}Inf"
        digits = f"{abs(value):,.{decimals}f}"
        digits = digits.rstrip("0").rstrip(".") if is_trimmed and decimals else digits
        return f"{'-' * (value < 0)}{before}{digits.translate(marks)}{after}"

    return [written(value) for value in (np.round(x / accuracy) * accuracy).tolist()]


@builtin("number", snake_case=("scale_cut",))
@builtin("comma", snake_case=("scale_cut",))
@builtin("percent", snake_case=("scale_cut",))
@builtin("dollar", snake_case=("scale_cut",))
def number(
    ctx: Context,
    x: Double,
    accuracy: float | None = None,
    scale: float | None = None,
    prefix: str | None = None,
    suffix: str | None = None,
    big_mark: str | None = None,
    decimal_mark: str = ".",
    *,
    scale_cut: Double | None = None,
    drop0trailing: bool = False,
) -> Character:
    """Numbers as text, rounded to `accuracy`: with commas, as percentages or as dollars.

    > percent(c(0.05, 0.125))
    > comma(1234567)
    """
    usual_scale, *usual_texts = _STYLES[ctx.generic]
    given = zip((prefix, suffix, big_mark), usual_texts, strict=True)
    before, after, mark = (usual if own is None else own for own, usual in given)
    names, values = x.attrs.get("names"), x.data * (usual_scale if scale is None else scale)
    marks = {ord(","): mark, ord("."): decimal_mark}
    if accuracy is not None and not 0 < accuracy < math.inf:
        raise RError("`accuracy` must be a positive number.")
    is_money = ctx.generic == "dollar" and scale_cut is None
    cuts = scale_cut or Double.of([0], [""])
    steps = np.maximum(np.searchsorted(cuts.data, np.abs(values), side="right") - 1, 0)
    labels = np.full(len(values), None, dtype=object)
    for at, (size, unit) in enumerate(zip(cuts.data, cuts.name_list(), strict=True)):
        own = values[steps == at] / (size or 1)
        step = accuracy or (_cents_accuracy if is_money else _telling_accuracy)(own)
        labels[steps == at] = _written(own, step, before, unit + after, marks, drop0trailing)
    return Character(labels) if names is None else Character(labels).with_attr("names", names)


@builtin("label_number")
@builtin("label_comma")
@builtin("label_percent")
@builtin("label_dollar")
@builtin("label_currency")
@builtin("number_format")
@builtin("comma_format")
@builtin("percent_format")
@builtin("dollar_format")
def label_number(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """A function for the `labels` of a scale. The arguments are those of `number`.

    > label_percent(accuracy = 0.1)(0.1234)
    """
    style = ctx.generic.removeprefix("label_").removesuffix("_format").replace("currency", "dollar")
    function = ctx.evaluate(Call("::", [Symbol("scales"), Symbol(style)]))
    assert isinstance(function, Function)

    def labels(ctx: Context, x: Value) -> Value:
        return ctx.invoke(function, [x, *dots.values], ["", *dots.names])

    labels(ctx, Double.of([]))
    return as_builtin(labels)


@builtin("unit_format")
def unit_format(ctx: Context, dots: Dots = NO_DOTS, unit: str = "m", sep: str = " ") -> Value:
    """As `label_number`, with a unit after each number.

    > unit_format(unit = "k", scale = 1e-3)(c(5000, 12000))
    """
    return ctx.invoke(
        "label_number", [*dots.values, Character.of(sep + unit)], [*dots.names, "suffix"]
    )


@builtin("cut_short_scale")
def cut_short_scale() -> Double:
    """The `scale_cut` that writes thousands as K, millions as M, and so on.

    > number(c(1500, 2500), scale_cut = cut_short_scale())
    """
    return Double.of([0, 1e3, 1e6, 1e9, 1e12], ["", "K", "M", "B", "T"])
