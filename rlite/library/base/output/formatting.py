"""`format` and its methods for R's basic classes."""

from __future__ import annotations

from collections.abc import Sequence

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, DataFrame, Dots, Numeric
from rlite.library.base.apply.delegation import call_on_part, given, without_class
from rlite.library.base.output.printing import print_settings
from rlite.render.alignment import Justify, display_width, trim_to_width
from rlite.render.code import code_lines
from rlite.render.formatting import Style, formatted, shaped_like
from rlite.render.marks import Marks
from rlite.render.pvalues import EPSILON, format_p_values
from rlite.render.settings import PrintSettings
from rlite.syntax.deparse import deparse
from rlite.values import (
    Atomic,
    Character,
    Environment,
    Expression,
    List,
    Logical,
    Symbol,
    Value,
    check_length,
)
from rlite.values.coercion import as_character, as_integer, doubles
from rlite.values.combining import unlist
from rlite.values.factors import factor_labels, is_factor
from rlite.values.frames import is_frame

_MAX_NSMALL = 20
# A penalty that no difference of widths outweighs.
_DECISIVE = 400


@builtin("format", method="default")
@builtin("format", method="factor")
def format_default(
    ctx: Context,
    x: Value,
    trim: bool | None = None,
    digits: int | None = None,
    nsmall: int = 0,
    justify: Justify = "left",
    width: int | None = None,
    na_encode: bool = True,
    scientific: Numeric | None = None,
    big_mark: str = "",
    big_interval: int = 3,
    small_mark: str = "",
    small_interval: int = 5,
    decimal_mark: str | None = None,
    zero_print: str | None = None,
    drop0trailing: bool = False,
) -> Character:
    """The elements as text of a common form, for printing.

    Numbers get the decimals that show each to `digits` significant digits, and at least `nsmall`.
    `scientific` is `TRUE`, `FALSE` or a penalty like the option `scipen`. Text is padded.

    > format(c(1.5, 1234.567), nsmall = 2, big.mark = ",")
    > format(c("a", "bbb"), width = 5, justify = "right")
    """
    settings = _with_scientific(print_settings(ctx, digits), scientific)
    mark = settings.decimal_mark if decimal_mark is None else decimal_mark
    marks = Marks(
        big_mark, big_interval, small_mark, small_interval, mark, zero_print, drop0trailing
    )
    width = check_length(max(width or 0, 0) * len(x)) // max(len(x), 1)
    style = Style(bool(trim), _checked_nsmall(nsmall), justify, width, na_encode, marks)
    if isinstance(x, Atomic):
        return formatted(factor_labels(x) if is_factor(x) else x, settings, style)
    if isinstance(x, List) and not isinstance(x, Expression):
        style = style._replace(trim=trim is not False)
        texts = [", ".join(_item_texts(ctx, item, settings, style)) for item in x.items]
        return shaped_like(x, texts)
    if isinstance(x, Environment):
        return Character.of(code_lines(x, settings))
    if isinstance(x, Symbol):
        return Character.of(x.name)
    return Character.of(deparse(x.bare() if x.inherits("formula") else x))


def _item_texts(ctx: Context, item: Value, settings: PrintSettings, style: Style) -> list[str]:
    if isinstance(item, List) and not isinstance(item, Expression):
        item = unlist(item, use_names=False)
    if isinstance(item, Atomic):
        return formatted(item, settings, style).strings()
    return format_default(ctx, item).strings()


def _with_scientific(settings: PrintSettings, scientific: Value | None) -> PrintSettings:
    if scientific is None:
        return settings
    if len(scientific) != 1:
        raise RError("invalid 'scientific' parameter", "Give TRUE, FALSE or one number.")
    penalty = as_integer(scientific).tolist()[0]
    if penalty is not None and isinstance(scientific, Logical):
        penalty = -_DECISIVE if penalty else _DECISIVE
    return settings if penalty is None else settings._replace(scipen=penalty)


def _checked_nsmall(nsmall: int) -> int:
    if not 0 <= nsmall <= _MAX_NSMALL:
        raise RError("invalid 'nsmall' argument", f"It must be from 0 to {_MAX_NSMALL}.")
    return nsmall


@builtin("format", method="data.frame")
def format_data_frame(ctx: Context, x: DataFrame, dots: Dots = NO_DOTS) -> List:
    """A data frame whose columns are formatted, each on its own.

    > format(head(women, 3), nsmall = 1)
    """
    arguments = list(dots.items())
    if "justify" not in dots.names:
        arguments += given(justify="none")
    columns = [call_on_part(ctx, "format", column, arguments) for column in x.items]
    protected = [text if is_frame(text) else text.with_class("AsIs") for text in columns]
    kept = {name: x.attrs[name] for name in ("names", "row.names") if name in x.attrs}
    return List(protected, kept).with_class("data.frame")


@builtin("format", method="AsIs")
def format_as_is(ctx: Context, x: Value, width: int = 12, dots: Dots = NO_DOTS) -> Value:
    """Format a value that `I` protects. Each element of a list is cut to `width`.

    > format(I(list(1:10, "a")))
    """
    plain = without_class(x, "AsIs")
    if not isinstance(plain, List) or is_frame(plain):
        return call_on_part(ctx, "format", plain, dots.items())
    leaves = (unlist(item) if isinstance(item, List) else item for item in plain.items)
    cut = shaped_like(x, [to_string(ctx, leaf, width) for leaf in leaves])
    return formatted(cut, print_settings(ctx), Style(justify="right"))


@builtin("toString", method="default")
def to_string(ctx: Context, x: Value, width: int | None = None, collapse: str = ", ") -> str:
    """The elements in one string, between commas, cut to `width` if that is given.

    > toString(1:10, width = 12)
    """
    text = as_character(ctx.apply("paste", x, collapse=collapse)).strings()[0]
    return _shortened(text, width) if width else text


def _shortened(text: str, width: int) -> str:
    if width < 0:
        raise RError("'width' must be positive")
    return text if display_width(text) <= width else trim_to_width(text, max(6, width) - 4) + "...."


@builtin("format.pval")
def format_pval(
    ctx: Context,
    pv: Numeric,
    digits: int | None = None,
    eps: float = EPSILON,
    na_form: str = "NA",
    nsmall: int = 0,
    scientific: Numeric | None = None,
) -> Sequence[str]:
    """P-values as text. Those below `eps` show as less than it.

    > format.pval(c(0.2, 0.0312, 0.00001), digits = 2, eps = 0.001)
    """
    settings = print_settings(ctx, digits)
    if digits is None:
        settings = settings.with_digits(max(1, settings.digits - 2))
    settings = _with_scientific(settings, scientific)
    return format_p_values(doubles(pv), settings, eps, na_form, _checked_nsmall(nsmall))
