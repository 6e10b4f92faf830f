"""`summary` of data, and how it prints."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, DataFrame, Dots
from rlite.library.base.apply.delegation import call_on_part, given, without_class
from rlite.library.base.output.printing import print_default, print_settings, print_table
from rlite.numerics.arrays import Floats
from rlite.numerics.rounding import signif, zap_small
from rlite.numerics.summation import mean
from rlite.render.alignment import align
from rlite.render.formatting import Style, formatted
from rlite.render.summaries import SummaryColumn, labelled_column, nested_column, summary_table
from rlite.stats.quantiles import quantiles
from rlite.values import NA_REAL, NULL, Atomic, Character, Double, Integer, List, Logical, Value
from rlite.values.attributes import mode_of
from rlite.values.coercion import as_character, doubles
from rlite.values.conversion import shaped
from rlite.values.factors import as_factor, codes_of, is_factor, levels_of
from rlite.values.frames import make_frame
from rlite.values.rows import matrix_columns

_LABELS = ("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.")
_MISSING = "NA's"
_QUARTERS = np.linspace(0, 1, 5)
# The columns of a data frame are summarised to this many digits, and formatted afterwards.
_COLUMN_DIGITS = 12


@builtin("summary", method="default")
@builtin("summary", method="matrix")
def summary_default(
    ctx: Context,
    object_: Value,
    *,
    digits: int | None = None,
    quantile_type: int = 7,
    maxsum: int | None = None,
    na_rm: bool = True,
) -> Value:
    """The quartiles and mean of numbers, the counts of logicals, or else the size and type.

    A matrix is summarised by column. `digits` rounds the result, and `maxsum` is for factors.
    Missing values are always counted and then left out, so `na.rm` need not be given.

    > summary(airquality$Ozone)
    > summary(list(a = 1:3, b = "x"))
    """
    x = object_
    if not 1 <= quantile_type <= 9:
        raise RError("'type' must be an integer from 1 to 9")
    if is_factor(x):
        return summary_factor(x, maxsum or 100)
    if isinstance(x, Atomic) and len(x.dim or ()) == 2:
        arguments = given(quantile_type=quantile_type)
        return _summarise_columns(ctx, _columns_of(x), maxsum or 7, digits, arguments)
    if isinstance(x, Double | Integer):
        return _of_numbers(x, digits, quantile_type)
    if isinstance(x, Logical):
        counts = {"FALSE": x.data == 0, "TRUE": x.is_true(), _MISSING: x.is_na()}
        present = {name: str(found.sum()) for name, found in counts.items() if found.any()}
        result = Character.of(["logical", *present.values()], ["Mode", *present])
    elif isinstance(x, List) and len(x):
        result = _of_list(x)
    else:
        kind = ctx.apply("class", x)
        texts = [str(len(x)), as_character(kind).strings()[0], mode_of(x)]
        result = Character.of(texts, ("Length", "Class", "Mode"))
    return result.with_class("summaryDefault", "table")


def _of_numbers(x: Atomic, digits: int | None, quantile_type: int) -> Value:
    numbers = doubles(x)
    present = numbers[~np.isnan(numbers)] if x.has_na() else numbers
    figures = _quartiles_and_mean(present, quantile_type)
    missing = len(numbers) - len(present)
    figures = figures if digits is None else signif(figures, digits)
    result = (
        Double.of([*figures, missing], [*_LABELS, _MISSING])
        if missing
        else Double.of(figures, _LABELS)
    )
    return result.with_class("summaryDefault", "table")


def _quartiles_and_mean(x: Floats, quantile_type: int) -> Floats:
    if not len(x):
        return np.insert(np.full(5, NA_REAL), 3, np.nan)
    return np.insert(quantiles(x, _QUARTERS, quantile_type), 3, mean(x))


def _of_list(x: List) -> Character:
    lengths = align([str(len(item)) for item in x.items], "right")
    classes = [(item.classes or ["-none-"])[0] for item in x.items]
    cells = Character.of([*lengths, *classes, *map(mode_of, x.items)])
    return shaped(cells, (len(x), 3), (x.names, ("Length", "Class", "Mode")))


@builtin("summary", method="factor")
def summary_factor(
    object_: Atomic, maxsum: int = 100, digits: int | None = None, na_rm: bool = True
) -> Integer:
    """The count of each level. Past `maxsum` entries, the rarest are pooled as "(Other)".

    Counts are exact and missing values are counted apart, whatever `digits` and `na.rm` say.

    > summary(chickwts$feed, maxsum = 4)
    """
    factor = as_factor(object_)
    labels = levels_of(factor).tolist()
    missing, *counts = np.bincount(codes_of(factor) + 1, minlength=len(labels) + 1).tolist()
    room = max(1, maxsum - bool(missing))
    if len(labels) > room:
        kept = sorted(range(len(labels)), key=lambda level: -counts[level])[: room - 1]
        largest = [counts[level] for level in kept]
        counts = [*largest, sum(counts) - sum(largest)]
        labels = [*(labels[level] for level in kept), "(Other)"]
    if missing:
        counts, labels = [*counts, missing], [*labels, _MISSING]
    return Integer.of(counts, labels)


@builtin("summary", method="data.frame")
def summary_data_frame(
    ctx: Context,
    object_: DataFrame,
    maxsum: int = 7,
    digits: int | None = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """The summary of each column, side by side in a table of text.

    > summary(iris)
    """
    return _summarise_columns(ctx, object_, maxsum, digits, list(dots.items()))


def _columns_of(x: Atomic) -> List:
    numbered = enumerate(matrix_columns(x, "V"), start=1)
    return make_frame((name or f"V{number}", column) for number, (name, column) in numbered)


def _summarise_columns(
    ctx: Context, frame: List, maxsum: int, digits: int | None, further: list[tuple[str, Value]]
) -> Value:
    digits = print_settings(ctx).for_summary(digits).digits
    arguments = [*given(maxsum=maxsum, digits=_COLUMN_DIGITS), *further]
    return summary_table(
        [
            _summary_column(ctx, name, call_on_part(ctx, "summary", column, arguments), digits)
            for name, column in frame.pairs()
        ]
    )


def _summary_column(ctx: Context, name: str, summary: Value, digits: int) -> SummaryColumn:
    if isinstance(summary, Character) and len(summary.dim or ()) == 2:
        return nested_column(name, summary)
    texts = call_on_part(ctx, "format", summary, given(digits=digits))
    figures = as_character(texts).strings()
    if (units := _units(summary)) and not _is_of_times(summary):
        figures[: len(summary)] = [f"{figure} {units}" for figure in figures[: len(summary)]]
    return labelled_column(name, texts.name_list(), figures)


def _units(summary: Value) -> str:
    units = summary.attrs.get("units", NULL) if summary.inherits("difftime") else NULL
    return "".join(as_character(units).strings())


@builtin("format", method="summaryDefault")
def format_summary(
    ctx: Context, x: Atomic, digits: int | None = None, zdigits: int = 4, dots: Dots = NO_DOTS
) -> Character:
    """The figures of a summary as text. Those that are `zdigits` beyond `digits` show as zero.

    As in R, the count of missing values sets that scale too, unless all else would be zero.

    > format(summary(c(1.2345, NA, 10)))
    """
    settings = print_settings(ctx).for_summary(digits)
    if isinstance(x, Character):
        return formatted(x, settings, Style())
    is_count = np.array([name == _MISSING for name in x.name_list()], dtype=bool)
    missing = doubles(x.attrs["NAs"]) if "NAs" in x.attrs else doubles(x)[is_count]
    if _is_of_times(x):
        figures, arguments = without_class(x, "summaryDefault"), list(dots.items())
    else:
        shown = zap_small(doubles(x), settings.digits + zdigits)[~is_count]
        if not shown.any():
            shown = zap_small(doubles(x)[~is_count], settings.digits + zdigits)
        figures = Double(shown)
        arguments = [*given(digits=settings.digits), *dots.items()]
    texts = as_character(call_on_part(ctx, "format", figures, arguments)).tolist()
    labels = [name for name in x.name_list() if name != _MISSING] + [_MISSING] * len(missing)
    return Character.of([*texts, *(f"{count:.0f}" for count in missing)], x.names and labels)


def _is_of_times(summary: Value) -> bool:
    return any(map(summary.inherits, ("Date", "POSIXct", "hms")))


@builtin("print", method="summaryDefault", visible=False)
def print_summary(
    ctx: Context,
    x: Atomic,
    digits: int | None = None,
    zdigits: int = 4,
    quote: bool | None = None,
) -> Value:
    """Show a summary, to four significant digits unless `digits` says otherwise.

    > print(summary(precip), digits = 2)
    """
    if isinstance(x, Character):
        print_table(ctx, x, quote=bool(quote))
        return x
    texts = format_summary(ctx, x, digits, zdigits)
    if _is_of_times(x):
        print_default(ctx, texts, quote=quote)
        return x
    if units := _units(x):
        ctx.write(f"Time differences in {units}\n")
    if _MISSING not in texts.name_list():
        texts.data[x.is_na()] = None
    print_table(ctx, texts.with_attrs(x.attrs) if x.dim else texts, quote=bool(quote), right=True)
    return x
