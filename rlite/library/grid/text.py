"""Text with a look of its own, for the titles of arranged plots."""

from __future__ import annotations

from rlite.graphics.grammar.figure import Caption
from rlite.graphics.grammar.themes import Margin, TextStyle
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.ggplot2.parts import Settings, as_part, part_of, source_of
from rlite.library.ggplot2.themes import element_property
from rlite.library.graphics.labels import label_of
from rlite.values import Value

_PLAIN = TextStyle(12, margin=Margin(3, 3, 3, 3))
_PROPERTIES = {
    "fontsize": "size", "fontface": "face", "font": "face", "fontfamily": "family",
    "colour": "colour", "lineheight": "lineheight",
}  # fmt: skip


@builtin("gpar")
def gpar(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """The `fontsize`, `cex`, `fontface`, `fontfamily`, `lineheight` and `col` of some text.

    > large <- gpar(fontsize = 16, fontface = "bold")
    """
    settings = Settings(ctx, dots.items())
    given = {name: settings.get(name, Value) for name in _PROPERTIES}
    style = _PLAIN._replace(
        **{
            _PROPERTIES[name]: element_property(ctx, _PROPERTIES[name], value)
            for name, value in given.items()
            if value is not None
        }
    )
    style = style._replace(size=style.size * min(abs(settings.get("size", float, 1)), 100))
    settings.refuse_unread()
    return as_part(style, "gpar")


@builtin("textGrob")
def text_grob(ctx: Context, label: Value, *, rot: float = 0, gp: Value | None = None) -> Value:
    """A title for `grid.arrange`, turned by `rot` degrees.

    > title <- textGrob("Diagnostics", gp = gpar(fontface = "bold"))
    """
    style = _PLAIN if gp is None else part_of(gp, TextStyle, "`gp` must come from gpar()")
    return as_part(Caption(style._replace(angle=rot), label_of(ctx, label), ""), "text", "grob")


def caption_of(ctx: Context, value: Value, side: str) -> Caption:
    """A title for one side, from a `textGrob` or from plain text, which runs along it."""
    if isinstance(made := source_of(value), Caption):
        return made._replace(side=side)
    angle = {"left": 90, "right": -90}.get(side, 0)
    return Caption(_PLAIN._replace(angle=angle), label_of(ctx, value), side)
