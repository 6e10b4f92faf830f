"""Strip charts and dot charts."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.graphics.charts import groups as charts
from rlite.graphics.colours import pack
from rlite.graphics.display import Numbers, floats
from rlite.graphics.frame import Frame, data_limits
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import (
    NO_DOTS,
    NO_LAZY_DOTS,
    Context,
    Dots,
    LazyDots,
    Numeric,
    Promise,
)
from rlite.library.base.frames.factors import factor_of
from rlite.library.graphics.arguments import Arguments, finite_number, flag, text
from rlite.library.graphics.boxplots import (
    Groups,
    formula_groups,
    group_axis,
    group_names,
    group_values,
)
from rlite.library.graphics.coordinates import positions
from rlite.library.graphics.formula_data import formula_data
from rlite.library.graphics.labels import labels_of
from rlite.values import NULL, Call, Character, List, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import to_r
from rlite.values.factors import codes_of, levels_of


def draw_stripchart(arguments: Arguments, groups: Groups, title: str = "") -> None:
    if not groups:
        raise RError("invalid first argument", "There are no groups to plot.")
    ctx, values = arguments.ctx, [floats(group_values(*group)) for group in groups]
    method = arguments.read("method", text, "overplot")
    if not (method and any(name.startswith(method) for name in ("overplot", "jitter", "stack"))):
        raise RError("invalid plotting method", 'It is "overplot", "jitter" or "stack".')
    spread = arguments.read("jitter", finite_number, 0.1)
    step = arguments.read("offset", finite_number, 1 / 3) * method.startswith("s")
    shifts: list[Numbers] = [
        doubles(ctx.apply("runif", len(each), -spread, spread)) if method.startswith("j") else 0.0
        for each in values
    ]
    names = group_names(arguments, "group.names", groups)
    axis = group_axis(arguments, names, not arguments.read("vertical", flag, False))
    axis = axis if len(groups) > 1 else axis._replace(names=())
    of_values, of_groups = arguments.read("dlab", text, title), arguments.read("glab", text, "")
    xlab, ylab = (of_values, of_groups) if axis.horizontal else (of_groups, of_values)
    titles = Frame(xlab=xlab, ylab=ylab)
    frame = arguments.frame(titles, can_add=True)
    charts.draw_strips(arguments.canvas, arguments.style(pch=0), frame, axis, values, shifts, step)


@builtin("stripchart", method="default", visible=False)
def stripchart(ctx: Context, x: Value, method: Value | None = None, dots: Dots = NO_DOTS) -> None:
    """Draw the values of each group along a line. `method` may "jitter" or "stack" equal ones.

    > stripchart(mtcars$cyl, method = "stack", pch = 19)
    """
    groups = x.pairs() if isinstance(x, List) else [("", x)]
    draw_stripchart(Arguments(ctx, dots.items()).add(method=method), groups)


@builtin("stripchart", method="formula", visible=False)
def stripchart_formula(
    ctx: Context,
    x: Call,
    data: Value | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
    subset: Promise | None = None,
) -> None:
    """Draw the left side of a formula along a line for each group on its right.

    > stripchart(weight ~ group, PlantGrowth, vertical = TRUE, method = "jitter")
    """
    found = formula_data(ctx, x, data, dots, subset)
    draw_stripchart(found.arguments, formula_groups(found), found.two_sided()[0])


@builtin("dotchart", visible=False)
def dotchart(
    ctx: Context,
    x: Numeric,
    labels: Value | None = None,
    groups: Value | None = None,
    gdata: Value | None = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw a labelled row with a dot for each value. The columns of a matrix are groups.

    > dotchart(sort(tapply(chickwts$weight, chickwts$feed, mean)))
    """
    values, arguments = positions(x), Arguments(ctx, dots.items())
    data_limits(values, "x")
    names = labels_of(ctx, labels or x.names or NULL)
    codes, headings = np.zeros(len(x), dtype=np.intp), Character.of([])
    if len(x.dim or ()) == 2:
        rows, columns = x.array().shape
        names = names or labels_of(ctx, x.dimnames[0] or to_r(np.arange(1, rows + 1)))
        codes = np.arange(columns).repeat(rows)
        headings = x.dimnames[1] or Character.of([str(at + 1) for at in range(columns)])
    if groups is not None:
        factor = factor_of(ctx, groups)
        codes, headings = np.resize(codes_of(factor), len(x)), levels_of(factor)
    order, y, tops = charts.dot_rows(codes, len(headings))
    guides = Arguments(ctx).add(col=arguments.take("lcolor")).style(col=pack("gray"), lty="dotted")
    marks = (
        Arguments(ctx).add(col=arguments.take("gcolor"), pch=arguments.take("gpch")).style(pch=21)
    )
    frame = arguments.add(col=arguments.take("color")).frame()
    style = arguments.style(pch=21)
    shown = [names[at % len(names)] for at in order] if names else []
    dots_drawn = charts.DotRows(y, values[order], shown, style.reordered(order))
    group_rows = charts.DotRows(tops, positions(gdata or NULL), [*headings.strings()], marks)
    charts.draw_dot_chart(arguments.canvas, style, frame, dots_drawn, group_rows, guides)
