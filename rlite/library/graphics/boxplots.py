"""Box plots."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.graphics.charts import groups as charts
from rlite.graphics.colours import Colour, pack
from rlite.graphics.display import Numbers, floats
from rlite.graphics.fonts import Label, plain_text
from rlite.graphics.frame import Frame
from rlite.graphics.style import Style
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import (
    NO_DOTS,
    NO_LAZY_DOTS,
    Context,
    Dots,
    LazyDots,
    Promise,
    Unsupported,
)
from rlite.library.base.frames.factors import factor_of, interaction_of
from rlite.library.graphics.arguments import Arguments, finite_number, flag, numbers
from rlite.library.graphics.coordinates import columns_of, positions
from rlite.library.graphics.formula_data import FormulaData, formula_data
from rlite.library.graphics.labels import labels_of
from rlite.library.grDevices.ranges import named_selection
from rlite.numerics.arrays import Floats
from rlite.stats.box_summary import BoxSummary, box_summary
from rlite.values import NULL, Atomic, Call, Character, Double, Integer, List, Value
from rlite.values.attributes import describe
from rlite.values.coercion import coerce, doubles
from rlite.values.combining import combine
from rlite.values.conversion import to_r
from rlite.values.factors import codes_of, levels_of
from rlite.values.indexing import member
from rlite.values.partitions import Partition
from rlite.values.vectors import with_na

Groups: TypeAlias = Sequence[tuple[str, Value]]

# The parameters of each part of a box, such as `medlwd`, start with the part's name.
_PART_PARAMETERS = "col", "lty", "lwd", "pch", "cex", "bg"


def split_by(values: Value, factor: Integer) -> Groups:
    if not isinstance(values, Atomic):
        raise RError(f"cannot plot {describe(values)}")
    levels = levels_of(factor).strings()
    members = Partition(np.resize(codes_of(factor), len(values)), len(levels)).members
    return [
        (name, named_selection(values, rows)) for name, rows in zip(levels, members, strict=True)
    ]


def formula_groups(
    found: FormulaData, drop: bool = False, sep: str = ".", lexical: bool = False
) -> Groups:
    ctx, response = found.arguments.ctx, found.two_sided()[1]
    factors = [factor_of(ctx, column) for _, column in found.predictors]
    return split_by(response, interaction_of(factors, drop, sep, lexical))


def group_values(name: str, group: Value) -> Numbers:
    if isinstance(group, Character):
        raise RError(
            "non-numeric argument to binary operator", f"{name or 'The data'} is text, not numbers."
        )
    return positions(group)


def group_axis(arguments: Arguments, names: Sequence[Label], horizontal: bool) -> charts.GroupAxis:
    at = arguments.read("at", numbers, np.arange(1.0, len(names) + 1))
    if len(at) != len(names):
        raise RError(f"'at' must have same length as 'z$n', i.e. {len(names)}")
    return charts.GroupAxis(at, names, horizontal)


def group_names(arguments: Arguments, parameter: str, groups: Groups) -> list[Label]:
    given = arguments.take(parameter)
    names = labels_of(arguments.ctx, given or Character.of([name for name, _ in groups]))
    if len(names) != len(groups):
        raise RError(f"'at' and 'labels' lengths differ, {len(groups)} != {len(names)}")
    return names if any(names) else [str(at + 1) for at in range(len(groups))]


def _box_parts(
    arguments: Arguments, boxes: Sequence[BoxSummary], at: Numbers, fill: Colour
) -> charts.BoxParts:
    ctx, border = arguments.ctx, arguments.take("border")
    shared = {name: arguments.values.get(name) for name in ("lty", "lwd", "pch", "cex", "bg")}

    def part(prefix: str, thickness: float = 1.0, **defaults: object) -> Style:
        own = {name: arguments.take(prefix + name) for name in _PART_PARAMETERS}
        style = Arguments(ctx).add(col=border, **shared).add(**own).style(**defaults)
        return style if own["lwd"] else style.but(lwd=thickness * style.lwd)

    gaps = np.diff(np.sort(floats(at)))
    scale = arguments.read("boxwex", numbers, floats(0.8))
    widths = arguments.read("width", numbers, None)
    if arguments.read("varwidth", flag, False) and widths is None:
        widths = np.sqrt([box.n for box in boxes])
    if widths is None:
        widths = floats(1.0 if len(gaps) else 0.5)
    elif len(widths) == len(boxes) and widths.max() > 0:
        widths = widths / widths.max()
    else:
        raise RError("invalid boxplot widths")
    notch = arguments.read("notch.frac", finite_number, 0.5)
    outlier = part("out")
    return charts.BoxParts(
        pack(arguments.colours("boxfill", arguments.colours("col", fill))),
        box=part("box"),
        median=part("med", 3),
        whisker=part("whisk", lty="dashed"),
        staple=part("staple"),
        outlier=outlier if arguments.read("outline", flag, True) else None,
        widths=np.resize(scale, len(boxes)) * widths,
        staple_width=arguments.read("staplewex", finite_number, 0.5),
        notch=notch if arguments.read("notch", flag, False) else None,
    )


def _draw_boxes(
    arguments: Arguments,
    boxes: Sequence[BoxSummary],
    names: Sequence[Label],
    titles: Frame,
    fill: Colour,
) -> Floats:
    """Draw the boxes, and return where they stand."""
    if isinstance(settings := arguments.take("pars"), List):
        arguments.values = dict(settings.pairs()) | arguments.values
    axis = group_axis(arguments, names, arguments.read("horizontal", flag, False))
    if not arguments.read("show.names", flag, len(boxes) > 1):
        axis = axis._replace(names=())
    titles = titles._replace(xlab=titles.ylab, ylab=titles.xlab) if axis.horizontal else titles
    frame, parts = (
        arguments.frame(titles, can_add=True),
        _box_parts(arguments, boxes, axis.at, fill),
    )
    charts.draw_boxes(arguments.canvas, arguments.style(), frame, axis, boxes, parts)
    return axis.at


def draw_boxplot(arguments: Arguments, groups: Groups, titles: Frame) -> Value:
    """Draw a box for each group, unless `plot = FALSE`, and return the numbers behind them."""
    if not groups:
        raise RError("invalid first argument", "There are no groups to plot.")
    reach = arguments.read("range", finite_number, 1.5)
    if reach < 0:
        raise RError("'coef' must not be negative")
    boxes = [box_summary(floats(group_values(*group)), reach) for group in groups]
    names = group_names(arguments, "names", groups)
    is_drawn = arguments.read("plot", flag, True)
    if is_drawn:
        _draw_boxes(arguments, boxes, names, titles, "lightgray")
    arguments.ctx.set_visible(not is_drawn)
    return _summaries(groups, boxes, names)


def _summaries(groups: Groups, boxes: Sequence[BoxSummary], names: Sequence[Label]) -> Value:
    outliers = [
        named_selection(
            coerce(group, Double), np.flatnonzero(np.isin(doubles(group), box.outliers))
        )
        for (_, group), box in zip(groups, boxes, strict=True)
    ]
    fields = {
        "stats": with_na(np.column_stack([box.levels for box in boxes])),
        "n": floats([box.n for box in boxes]),
        "conf": with_na(np.column_stack([box.notch for box in boxes])),
        "out": combine(outliers),
        "group": np.repeat(np.arange(1.0, len(boxes) + 1), [len(each) for each in outliers]),
        "names": [plain_text(name) for name in names],
    }
    return to_r(fields)


@builtin("boxplot", method="default", visible=None)
def boxplot(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """Draw a box for each vector, column or list element, and return the numbers behind them.

    `...` takes further vectors, and `range`, `width`, `varwidth`, `notch`, `outline`, `names`,
    `plot`, `border`, `col`, `horizontal`, `add`, `at`, `boxwex` and such as `medcol` and `outpch`.

    > boxplot(iris[1:4], horizontal = TRUE, las = 1)
    """
    groups = [*columns_of(x), *(item for item in dots.items() if not item[0])]
    named = Arguments(ctx, [item for item in dots.items() if item[0]])
    return draw_boxplot(named, groups, Frame())


@builtin("boxplot", method="formula", visible=None)
def boxplot_formula(
    ctx: Context,
    formula: Call,
    data: Value | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
    subset: Promise | None = None,
    na_action: Unsupported = None,
    drop: bool = False,
    sep: str = ".",
    lex_order: bool = False,
) -> Value:
    """Draw a box of the left side of a formula for each combination of the groups on its right.

    > boxplot(len ~ supp * dose, data = ToothGrowth, col = c("orange", "gold"))
    """
    found = formula_data(ctx, formula, data, dots, subset)
    titles = Frame(xlab=" : ".join(name for name, _ in found.predictors), ylab=found.two_sided()[0])
    return draw_boxplot(found.arguments, formula_groups(found, drop, sep, lex_order), titles)


@builtin("bxp", visible=False)
def bxp(ctx: Context, z: List, dots: Dots = NO_DOTS) -> Floats:
    """Draw boxes from numbers such as `boxplot` returns, and return where they stand.

    > bxp(boxplot(len ~ dose, ToothGrowth, plot = FALSE), boxfill = "gold")
    """
    levels, counts, notches, outliers, owners = (
        positions(member(z, name)) for name in ("stats", "n", "conf", "out", "group")
    )
    count = len(levels) // 5
    if not count or len(levels) % 5 or len(outliers) != len(owners):
        raise RError(
            "invalid first argument", "It needs five 'stats' a box, and a 'group' for each 'out'."
        )
    counts, notches = np.resize(np.nan_to_num(counts), count), np.resize(notches, (count, 2))
    boxes = [
        BoxSummary(five, int(counts[at]), notches[at], outliers[owners == at + 1])
        for at, five in enumerate(levels.reshape(count, 5))
    ]
    arguments = Arguments(ctx, dots.items()).add(names=z.get("names"))
    names = group_names(arguments, "names", [("", NULL)] * count)
    return _draw_boxes(arguments, boxes, names, Frame(), None)
