"""Box plots with their outliers named."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError
from rlite.graphics.frame import Frame
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, NO_LAZY_DOTS, Context, Dots, LazyDots, Promise
from rlite.library.car.plots.groups import Groups, variable_by_groups
from rlite.library.car.plots.labels import Labeller, labeller_of, row_numbers, shown_if_any
from rlite.library.graphics.arguments import Arguments, flag, numbers
from rlite.library.graphics.boxplots import draw_boxplot
from rlite.library.graphics.coordinates import columns_of, positions
from rlite.library.graphics.formula_data import formula_data
from rlite.numerics.arrays import Floats, Indices
from rlite.values import NULL, Call, Character, Double, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.frames import is_frame
from rlite.values.indexing import member

_MOST_LABELS = 10


def outlier_labeller(arguments: Arguments, names: Character) -> Labeller:
    return labeller_of(arguments, names, True, "y", count=_MOST_LABELS)


def _farthest(excess: Floats, count: int) -> Indices:
    """The places with some excess, or those with the most if there are too many."""
    places = np.flatnonzero(excess > 0)
    return places if len(places) <= count else np.argsort(-excess, kind="stable")[:count]


def draw_labelled_boxes(
    arguments: Arguments, labeller: Labeller, y: Floats, groups: Groups, titles: Frame
) -> Indices:
    """A box for each group. The result is the rows that are labelled."""
    canvas, count = arguments.canvas, len(groups.members)
    places = arguments.copy().read("at", numbers, np.arange(1.0, count + 1))
    is_flat = arguments.copy().read("horizontal", flag, False)
    boxes = [
        (name, Double(y[rows]))
        for name, rows in zip(groups.names or [""], groups.members, strict=True)
    ]
    levels = doubles(member(draw_boxplot(arguments, boxes, titles), "stats")).reshape(-1, 5)
    if not any(isinstance(method, str) and method == "y" for method in labeller.methods):
        return np.empty(0, dtype=np.intp)
    labelled = []
    for at, rows, (low, *_, high) in zip(places, groups.members, levels, strict=True):
        ends = [_farthest(excess, labeller.most) for excess in (low - y[rows], y[rows] - high)]
        odd = rows[np.concatenate(ends)]
        across, side = np.full(len(odd), at), 3 if is_flat else 4 if at < places.mean() else 2
        x, up = (y[odd], across) if is_flat else (across, y[odd])
        labeller.write(canvas, x, up, odd, np.array([side]), offset=0.5)
        labelled.append(odd)
    return np.concatenate(labelled)


def named_outliers(
    arguments: Arguments, y: Floats, names: Character, groups: Groups, titles: Frame
) -> Value:
    """Draw the boxes, and return the labels of the outliers."""
    labeller = outlier_labeller(arguments, names)
    rows = draw_labelled_boxes(arguments, labeller, y, groups, titles)
    return shown_if_any(arguments.ctx, labeller.names.take(rows).bare() if len(rows) else NULL)


@builtin("Boxplot", method="default", visible=None)
def labelled_boxplot(ctx: Context, y: Value, g: Value | None = None, dots: Dots = NO_DOTS) -> Value:
    """Draw a box for a variable, for each of its groups or for each column, and name the outliers.

    `id = list(n =)` limits the labels at each end of a box. The result is the labels.

    > car::Boxplot(mtcars$hp)
    """
    arguments, columns = Arguments(ctx, dots.items()), columns_of(y)
    if len(columns) != 1 or is_frame(y):
        if g is not None or not columns:
            raise RError("'y' must be one variable, or without 'g' some columns")
        parts = [positions(column) for _, column in columns]
        ends = np.cumsum([len(part) for part in parts])
        groups = Groups("", [name for name, _ in columns], np.split(np.arange(ends[-1]), ends[:-1]))
        rows = ctx.apply("rownames", y)
        each = [as_character(rows) if len(rows) else row_numbers(len(part)) for part in parts]
        names = Character(np.concatenate([one.data for one in each]))
        return named_outliers(arguments, np.concatenate(parts), names, groups, Frame())
    groups = Groups.of(ctx, g, "", len(y))
    titles = Frame(xlab=ctx.label("g") if g else None, ylab=ctx.label("y"))
    settings = arguments.values.get("id", NULL)
    has_numbers = g is None and "labels" not in settings.name_list()
    labels = named_outliers(arguments, positions(y), row_numbers(len(y)), groups, titles)
    return shown_if_any(
        ctx, ctx.apply("as.integer", labels) if has_numbers and len(labels) else labels
    )


@builtin("Boxplot", method="formula", visible=None)
def labelled_boxplot_of_formula(
    ctx: Context,
    formula: Call,
    data: Value | None = None,
    subset: Promise | None = None,
    dots: LazyDots = NO_LAZY_DOTS,
) -> Value:
    """The same for `~ y` or `y ~ group`.

    > car::Boxplot(Ozone ~ Month, airquality)
    """
    found = formula_data(ctx, formula, data, dots, subset)
    ylab, y, groups = variable_by_groups(found)
    titles = Frame(xlab=groups.title, ylab=ylab)
    return named_outliers(found.arguments, y, found.row_names, groups, titles)
