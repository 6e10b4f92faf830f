"""`legend`."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.graphics.canvas import Canvas
from rlite.graphics.colours import parse
from rlite.graphics.legend import CORNERS, Legend, LegendLayout, draw_legend, lay_out_legend
from rlite.graphics.style import Style
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Unsupported, WrongKindError, choose
from rlite.library.graphics.annotations import justification
from rlite.library.graphics.arguments import Arguments
from rlite.library.graphics.coordinates import coordinates
from rlite.library.graphics.labels import label_of, labels_of
from rlite.library.grDevices.colours import one_colour
from rlite.library.grDevices.devices import current_canvas
from rlite.values import Character, Value


@builtin("legend", visible=False)
def legend(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    legend: Value | None = None,
    fill: Value | None = None,
    col: Value | None = None,
    border: Value | None = None,
    lty: Value | None = None,
    lwd: Value | None = None,
    pch: Value | None = None,
    angle: Value | None = None,
    density: Value | None = None,
    bty: str = "o",
    bg: Value | None = None,
    box_lwd: Value | None = None,
    box_lty: Value | None = None,
    box_col: Value | None = None,
    pt_bg: Value | None = None,
    cex: Value | None = None,
    pt_cex: Value | None = None,
    pt_lwd: Value | None = None,
    xjust: float = 0,
    yjust: float = 1,
    x_intersp: float = 1,
    y_intersp: float = 1,
    adj: Value | None = None,
    text_width: Doubles | None = None,
    text_col: Value | None = None,
    text_font: Value | None = None,
    merge: bool = True,
    trace: Unsupported = None,
    plot: bool = True,
    ncol: int = 1,
    horiz: bool = False,
    title: Value | None = None,
    inset: Doubles | None = None,
    xpd: Value | None = None,
    title_col: Value | None = None,
    title_adj: float = 0.5,
    title_cex: Value | None = None,
    title_font: Value | None = None,
    seg_len: float = 2,
) -> dict[str, object]:
    """Add a key, at a point or at a keyword such as "topleft", and return where its parts are.

    > plot(mpg ~ wt, mtcars, col = am + 1, pch = 19)
    > legend("topright", c("automatic", "manual"), col = 1:2, pch = 19, bty = "n")
    """
    if legend is None:
        y, legend = None, y
    labels = [] if legend is None else labels_of(ctx, legend)
    if not labels:
        raise RError("'legend' is of length 0", 'Give the labels, as in legend = c("a", "b").')
    if ncol < 1:
        raise RError("invalid 'ncol' value")

    def style(**parameters: Value | None) -> Style:
        return Arguments(ctx).add(xpd=xpd, **parameters).style()

    canvas = current_canvas(ctx)
    swatches = Arguments(ctx).add(col=fill, border=border, density=density, angle=angle)
    symbols = style(pch=pch, col=col, bg=pt_bg, cex=pt_cex or cex, lwd=pt_lwd or lwd)
    has_lines = lty is not None or lwd is not None
    contents = Legend(
        labels,
        style(col=text_col, cex=cex, font=text_font),
        points=None if pch is None else symbols,
        lines=style(col=col, lty=lty, lwd=lwd) if has_lines else None,
        swatches=swatches.paint() if fill or density else None,
        box=None if bty == "n" else style(col=box_col, lty=box_lty, lwd=box_lwd),
        background=parse(canvas.background) if bg is None else one_colour(ctx, bg),
        title=None if title is None else label_of(ctx, title),
        title_style=style(
            col=title_col or text_col, cex=title_cex or cex, font=title_font or text_font
        ),
        title_adj=title_adj,
        columns=len(labels) if horiz else min(ncol, len(labels)),
        merge=merge,
        line_length=seg_len,
        x_spacing=x_intersp,
        y_spacing=y_intersp,
        adj=justification(adj) if adj and len(adj) else (0.0, 0.5),
        text_width=None if text_width is None else _in_points(canvas, text_width),
    )
    across, up = np.resize(0.0 if inset is None else inset, 2).tolist()
    layout = placed(
        ctx, canvas, lay_out_legend(canvas, contents), x, y, (xjust, yjust), (across, up)
    )
    if plot:
        draw_legend(canvas, contents, layout)
    return _places(canvas, layout)


def _corner(keyword: Character) -> str:
    try:
        return choose(list(CORNERS), keyword.at(0) if len(keyword) else keyword)
    except WrongKindError as refusal:
        raise RError(f"'arg' should be {refusal.expected}") from None


def _in_points(canvas: Canvas, widths: Doubles) -> float | None:
    scale, widest = canvas.panel.x, float(np.nan_to_num(widths).max(initial=0))
    return widest / abs(scale.stop - scale.start) * canvas.panel.rect.width or None


def placed(
    ctx: Context,
    canvas: Canvas,
    layout: LegendLayout,
    x: Value,
    y: Value | None = None,
    just: tuple[float, float] = (0, 1),
    inset: tuple[float, float] = (0, 0),
) -> LegendLayout:
    """A legend moved to a keyword's corner, or to a point."""
    if isinstance(x, Character):
        return layout.in_corner(canvas.panel.rect, _corner(x), inset)
    across, up, _ = coordinates(ctx, x, y)
    if not 1 <= len(across) <= 2:
        raise RError("invalid coordinate lengths", 'Give one point, or a keyword such as "top".')
    left, top = canvas.panel.page_x(across).min(), canvas.panel.page_y(up).max()
    return layout.moved_to(float(left), float(top), *just)


def _places(canvas: Canvas, layout: LegendLayout) -> dict[str, object]:
    """In the units of `par("usr")`."""
    panel, box = canvas.panel, layout.rect
    panel = panel._replace(x=panel.x._replace(log=False), y=panel.y._replace(log=False))
    left, right = panel.data_x([box.left, box.right]).tolist()
    bottom, top = panel.data_y([box.bottom, box.top]).tolist()
    return {
        "rect": {"w": right - left, "h": top - bottom, "left": left, "top": top},
        "text": {"x": panel.data_x(layout.x), "y": panel.data_y(layout.y)},
    }
