"""The styles that a document's stylesheet can give a table."""

from __future__ import annotations

from typing import Literal

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Strings, Unsupported
from rlite.library.knitr.tables import kable_view
from rlite.values import Character, Value

_STYLES = ("basic", "striped", "bordered", "hover", "condensed", "responsive", "none")
_THEME_ARGUMENTS = ("kable_input", "lightable_options", "html_font")
_POSITIONS = {"left": "at-left", "center": "at-centre", "right": "at-right"}


@builtin("kbl")
def kbl(ctx: Context, x: Value, dots: Dots) -> Value:
    """Another name for `kable`, whose arguments it takes.

    > kableExtra::kbl(head(cars, 3), caption = "Three cars")
    """
    return ctx.forward("kable", x, dots=dots)


@builtin(
    "kable_styling",
    snake_case=("kable_input", "bootstrap_options", "latex_options", "full_width", "font_size"),
)
def kable_styling(
    kable_input: Value,
    bootstrap_options: Strings | None = None,
    latex_options: Strings | None = None,
    full_width: bool | None = None,
    position: Literal["center", "left", "right"] = "center",
    font_size: Unsupported = None,
) -> Value:
    """A table with stripes, borders or closer rows in an HTML document. Its text is unchanged.

    `latex_options` concern PDF output through LaTeX, and have no effect on HTML, as in R.

    > kableExtra::kable_styling(knitr::kable(head(cars, 3)), "striped", full_width = FALSE)
    """
    kable_view(kable_input)
    styles = bootstrap_options or []
    if unknown := [style for style in styles if style not in _STYLES]:
        raise RError(f"there is no style '{unknown[0]}'", f"They are: {', '.join(_STYLES)}.")
    classes = [*styles, _POSITIONS[position], *(["wide"] if full_width else [])]
    return kable_input.with_attr("styles", Character.of(classes))


@builtin("kable_classic", snake_case=_THEME_ARGUMENTS)
@builtin("kable_minimal", snake_case=_THEME_ARGUMENTS)
@builtin("kable_paper", snake_case=_THEME_ARGUMENTS)
def kable_theme(
    ctx: Context,
    kable_input: Value,
    lightable_options: Strings | None = None,
    html_font: str | None = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """`kable_styling`, whose other arguments it takes. All themes have the page's rules and font.

    > kableExtra::kable_classic(knitr::kable(head(cars, 3)), full_width = FALSE)
    """
    if html_font is not None:
        warn("'html_font' has no effect: a table has the font of its page")
    options = Character.of(lightable_options or ["basic"])
    return ctx.forward("kable_styling", kable_input, options, dots=dots)
