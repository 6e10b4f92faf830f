"""`par` and `layout`: the parameters of a device, and how its pages are divided."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from rlite.errors import RError, did_you_mean, warn
from rlite.graphics.axes import draw_box, rule_of
from rlite.graphics.canvas import Canvas
from rlite.graphics.colours import colour_name, parse
from rlite.graphics.display import POINTS_PER_INCH, Rect, Scale, floats
from rlite.graphics.fonts import LINE_HEIGHT
from rlite.graphics.layout import Fractions, Grid, Layout, Margins
from rlite.graphics.primitives import draw_text
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Doubles, Numeric
from rlite.library.graphics.arguments import (
    STYLE_PARAMETERS,
    flag,
    letter,
    numbers,
    read_as,
    with_parameter,
)
from rlite.library.grDevices.colours import one_colour
from rlite.library.grDevices.devices import current_canvas
from rlite.numerics.arrays import Floats
from rlite.values import NULL, Character, List, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import to_r
from rlite.values.vectors import NA_LOGICAL, NA_REAL, Logical

_MOST_ROWS = 200
_READ_ONLY = frozenset(["cin", "cra", "csi", "cxy", "din", "page"])
# These have no effect in rlite. They read as in R, so that saved parameters can be restored.
_FIXED = {
    "ask": False,
    "crt": 0.0,
    "err": 0,
    "lmitre": 10.0,
    "mkh": 0.001,
    "smo": 1.0,
    "ylbias": 0.2,
}


def _inches(rect: Rect) -> Floats:
    return floats([rect.width, rect.height]) / POINTS_PER_INCH


def _character(canvas: Canvas) -> Floats:
    return floats([0.9, LINE_HEIGHT]) * canvas.layout.pointsize


def _limits(canvas: Canvas) -> Floats:
    return floats([*canvas.panel.x[:2], *canvas.panel.y[:2]])


def _cell(layout: Layout) -> list[int]:
    row, column = np.argwhere(layout.grid.cells == layout.figure)[0].tolist()
    return [row + 1, column + 1, *layout.grid.cells.shape]


def _in_points(layout: Layout, margins: Margins) -> Floats:
    return floats(margins.points(layout.line))


def _in_lines(layout: Layout, margins: Margins) -> Floats:
    return floats(margins.sizes) / (1 if margins.in_lines else layout.line)


_GETTERS: dict[str, Callable[[Canvas], object]] = {
    "xlog": lambda c: c.panel.x.log,
    "ylog": lambda c: c.panel.y.log,
    "bg": lambda c: colour_name(parse(c.background)),
    "cex": lambda c: c.layout.cex,
    "cin": lambda c: _character(c) / POINTS_PER_INCH,
    "cra": _character,
    "csi": lambda c: LINE_HEIGHT * c.layout.font_size / POINTS_PER_INCH,
    "cxy": lambda c: (
        _character(c) / POINTS_PER_INCH / _inches(c.panel.rect) * np.abs(np.diff(_limits(c))[::2])
    ),
    "din": lambda c: _inches(c.layout.page),
    "family": lambda c: "" if c.style.family == "sans" else c.style.family,
    "fig": lambda c: floats(c.layout.figure_rect().fractions_of(c.layout.inner_rect())),
    "fin": lambda c: _inches(c.layout.figure_rect()),
    "mai": lambda c: _in_points(c.layout, c.layout.margins) / POINTS_PER_INCH,
    "mar": lambda c: _in_lines(c.layout, c.layout.margins),
    "mex": lambda c: c.layout.mex,
    "mfcol": lambda c: c.layout.grid.cells.shape,
    "mfg": lambda c: _cell(c.layout),
    "mfrow": lambda c: c.layout.grid.cells.shape,
    "new": lambda c: c.stay_in_figure,
    "oma": lambda c: _in_lines(c.layout, c.layout.outer_margins),
    "omd": lambda c: floats(c.layout.inner_rect().fractions_of(c.layout.page)),
    "omi": lambda c: _in_points(c.layout, c.layout.outer_margins) / POINTS_PER_INCH,
    "page": lambda c: c.starts_page,
    "pin": lambda c: _inches(c.layout.plot_rect()),
    "plt": lambda c: floats(c.layout.plot_rect().fractions_of(c.layout.figure_rect())),
    "ps": lambda c: round(c.layout.pointsize),
    "pty": lambda c: "s" if c.layout.square else "m",
    "tck": lambda c: NA_REAL if np.isnan(c.style.tck) else c.style.tck,
    "usr": _limits,
    "xaxp": lambda c: floats(rule_of(c, c.style, 1)),
    "xpd": lambda c: Logical.of(NA_LOGICAL if c.style.xpd is None else c.style.xpd),
    "yaxp": lambda c: floats(rule_of(c, c.style, 2)),
}
_NAMES = ["xlog", "ylog", *sorted({*_GETTERS, *_FIXED, *STYLE_PARAMETERS} - {"xlog", "ylog"})]


def _get(canvas: Canvas, name: str) -> Value:
    if name in _GETTERS:
        return to_r(_GETTERS[name](canvas))
    if name not in STYLE_PARAMETERS:
        return to_r(_FIXED.get(name))
    setting = getattr(canvas.style, name.replace(".", "_"))
    if name in ("col", "lty", "font", "pch", "lwd"):
        setting = np.asarray(setting).item(0)
    if name.startswith("col") or name == "fg":
        return to_r(colour_name(setting))
    return to_r(chr(setting) if name == "pch" and setting >= ord(" ") else setting)


def _positive(value: Value, count: int) -> list[float]:
    sizes: list[float] = numbers(value, count, low=1e-6).tolist()
    return sizes


def _fractions(value: Value) -> Fractions:
    left, right, bottom, top = numbers(value, 4).tolist()
    if not (left < right and bottom < top):
        raise RError("invalid region", "It is c(left, right, bottom, top), from 0 to 1.")
    return left, right, bottom, top


def _centred(inches: Value, whole: Rect) -> Fractions:
    width, height = (_positive(inches, 2) / _inches(whole)).tolist()
    return 0.5 - width / 2, 0.5 + width / 2, 0.5 - height / 2, 0.5 + height / 2


def _margins(name: str, value: Value) -> Margins:
    in_lines = name in ("mar", "oma")
    return Margins((numbers(value, 4, 0) * (1 if in_lines else POINTS_PER_INCH)).tolist(), in_lines)


def _grid(value: Value, by_row: bool) -> Grid:
    rows, columns = numbers(value, 2, low=1).astype(int).tolist()
    if max(rows, columns) > _MOST_ROWS:
        raise RError("too many figures on a page", f"The limit is {_MOST_ROWS} each way.")
    return Grid.regular(rows, columns, by_row)


def _set_layout(layout: Layout, name: str, value: Value) -> None:
    match name:
        case "cex" | "mex":
            setattr(layout, name, _positive(value, 1)[0])
        case "ps":
            layout.pointsize = _positive(value, 1)[0]
        case "mfrow" | "mfcol":
            layout.divide(_grid(value, by_row=name == "mfrow"))
        case "mar" | "mai":
            layout.margins, layout.fixed_plot = _margins(name, value), None
        case "oma" | "omi":
            layout.outer_margins, layout.figure = _margins(name, value), layout.grid.figures
        case "omd":
            inner, page = layout.page.part(*_fractions(value)), layout.page
            sizes = inner.bottom, inner.left, page.top - inner.top, page.right - inner.right
            layout.outer_margins, layout.figure = Margins(sizes, False), layout.grid.figures
        case "fig" | "fin":
            area = _fractions(value) if name == "fig" else _centred(value, layout.inner_rect())
            layout.grid, layout.figure, layout.fixed_figure = Grid.regular(1, 1), 1, area
        case "plt":
            layout.fixed_plot = _fractions(value)
        case "pin":
            layout.fixed_plot = _centred(value, layout.figure_rect())
        case "pty":
            layout.square, layout.fixed_plot = letter("ms")(value) == "s", None


def _go_to_cell(canvas: Canvas, value: Value) -> None:
    cells = canvas.layout.grid.cells
    row, column = numbers(value, 4 if len(value) > 2 else 2, low=1).astype(int).tolist()[:2]
    # Restoring saved parameters sets `mfg` after `mfcol`, so a saved cell is always there.
    if row > cells.shape[0] or column > cells.shape[1] or not cells[row - 1, column - 1]:
        raise RError('parameter "i" in "mfg" is out of range', f"The grid is {cells.shape}.")
    canvas.layout.figure, canvas.stay_in_figure = int(cells[row - 1, column - 1]), True
    canvas.move_to_figure()


def _set(ctx: Context, canvas: Canvas, name: str, value: Value) -> None:
    x, y = canvas.panel.x, canvas.panel.y
    match name:
        case "bg":
            canvas.background = one_colour(ctx, value)
        case "new":
            canvas.stay_in_figure = flag(value) and canvas.has_plot
        case "mfg":
            _go_to_cell(canvas, value)
        case "usr":
            left, right, bottom, top = numbers(value, 4).tolist()
            if left == right or bottom == top:
                raise RError('invalid value specified for graphical parameter "usr"')
            canvas.set_scales(Scale(left, right, x.log), Scale(bottom, top, y.log))
        case "xlog":
            canvas.set_scales(x._replace(log=flag(value)), y)
        case "ylog":
            canvas.set_scales(x, y._replace(log=flag(value)))
        case _ if name in STYLE_PARAMETERS and name != "cex":
            style = with_parameter(ctx, canvas.style, name, value).series(0)
            canvas.style = style.but(col=style.fg) if name == "fg" else style
        case _:
            _set_layout(canvas.layout, name, value)


@builtin("par", visible=None)
def par(ctx: Context, dots: Dots, no_readonly: bool = False) -> Value:
    """Set graphical parameters and return their old values, or look some up by name.

    `ask`, `crt`, `err`, `lmitre`, `mkh`, `smo` and `ylbias` are accepted but have no effect.

    > old <- par(mfrow = c(1, 2), mar = c(4, 4, 1, 1))
    > plot(cars); hist(cars$dist)
    > par(old)
    """
    canvas, items = current_canvas(ctx), dots.items()
    if not items:
        names = [name for name in _NAMES if not (no_readonly and name in _READ_ONLY)]
        return List.named({name: _get(canvas, name) for name in names})
    if len(items) == 1 and not items[0][0] and isinstance(saved := items[0][1], List):
        items = saved.pairs()
    old: dict[str, Value] = {}
    for name, value in items:
        if name:
            old[name] = _get(canvas, name)
            _set_or_warn(ctx, canvas, name, value)
        elif isinstance(value, Character):
            old |= {asked: _get(canvas, asked) for asked in value.strings()}
        elif value is not NULL:
            warn("argument does not name a graphical parameter", "Write par(mfrow = c(2, 2)).")
    is_query = not any(name for name, _ in items)
    ctx.set_visible(is_query)
    return next(iter(old.values())) if is_query and len(old) == 1 else List.named(old)


@contextmanager
def temporary_par(ctx: Context, **settings: object) -> Iterator[None]:
    """Set some parameters for the plots of a block, and afterwards restore them."""
    before = ctx.apply("par", **settings)
    try:
        yield
    finally:
        ctx.apply("par", before)


def _set_or_warn(ctx: Context, canvas: Canvas, name: str, value: Value) -> None:
    if name in _READ_ONLY:
        warn(f'graphical parameter "{name}" cannot be set')
    elif name not in _NAMES:
        warn(f'"{name}" is not a graphical parameter', did_you_mean(name, _NAMES))
    elif not len(value):
        raise RError(f'graphical parameter "{name}" has the wrong length', "It is empty.")
    else:
        read_as(name, lambda given: _set(ctx, canvas, name, given), value)


@builtin("layout", visible=False)
def layout(
    ctx: Context,
    mat: Numeric,
    widths: Doubles | None = None,
    heights: Doubles | None = None,
    respect: bool = False,
) -> int:
    """Divide pages by a matrix whose cells hold the number of the plot that covers them.

    > layout(matrix(c(1, 1, 2, 3), 2, byrow = TRUE), heights = c(2, 1))
    > plot(cars); hist(cars$speed); hist(cars$dist)
    """
    cells = doubles(mat).reshape(mat.dim if len(mat.dim or ()) == 2 else (-1, 1), order="F")
    figures = np.unique(cells[cells != 0])
    if not len(figures) or not np.array_equal(figures, np.arange(1, len(figures) + 1)):
        raise RError(
            "layout matrix must contain at least one reference to each of the values "
            f"{{1 ... {len(figures)}}}"
        )
    across, down = (
        np.append([] if sizes is None else sizes, np.ones(count))[:count]
        for sizes, count in ((widths, cells.shape[1]), (heights, cells.shape[0]))
    )
    if not all(np.all(np.isfinite(sizes) & (sizes > 0)) for sizes in (across, down)):
        raise RError("invalid 'widths' or 'heights'", "They must be positive numbers.")
    current_canvas(ctx).layout.divide(Grid(cells.astype(np.intp), across, down, respect))
    return len(figures)


@builtin("layout.show", visible=False)
def layout_show(ctx: Context, n: int = 1) -> None:
    """Outline and number the next `n` figures.

    > layout.show(layout(matrix(1:2, 1)))
    """
    canvas = current_canvas(ctx)
    with canvas.rearranged() as arrangement:
        arrangement.margins = Margins((0, 0, 0, 0))
        for figure in range(min(n, arrangement.grid.figures)):
            canvas.new_plot()
            draw_box(canvas, canvas.style)
            draw_text(canvas, canvas.style, 0.5, 0.5, [str(figure + 1)])
