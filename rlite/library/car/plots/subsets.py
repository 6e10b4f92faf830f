"""The best subsets of predictors, by their size."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlite.errors import RError
from rlite.graphics.frame import Frame, framed
from rlite.graphics.legend import Legend
from rlite.graphics.primitives import draw_text
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Strings
from rlite.library.car.plots.labels import shown_if_any
from rlite.library.car.plots.panels import draw_key_at
from rlite.library.graphics.arguments import Arguments
from rlite.values import NULL, Character, Logical, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.frames import make_frame
from rlite.values.indexing import member

_USUAL_CORNER = Character.of("topright")


@builtin("subsets", method="regsubsets", visible=None)
def plot_subsets(
    ctx: Context,
    object: Value,
    names: Strings | None = None,
    abbrev: int = 1,
    min_size: int = 1,
    max_size: int | None = None,
    legend: Value = _USUAL_CORNER,
    statistic: Literal["bic", "cp", "adjr2", "rsq", "rss"] = "bic",
    cex_subsets: float = 1,
    dots: Dots = NO_DOTS,
) -> Value:
    """Write each subset's short names at its size and its statistic.

    `legend` is a place for the key. With `legend = FALSE` the key is the result.

    > car::subsets(leaps::regsubsets(Fertility ~ ., swiss), statistic = "cp", legend = FALSE)
    """
    summary = ctx.apply("summary", object)
    which = member(summary, "which")
    columns = as_character(ctx.apply("colnames", which)).strings()
    first = int(columns[:1] == ["(Intercept)"])
    full, members = columns[first:], doubles(which).reshape(len(columns), -1).T[:, first:] > 0
    short = names or as_character(ctx.apply("abbreviate", full, abbrev)).strings()
    if len(short) != len(full):
        raise RError(f"there are {len(short)} names for {len(full)} predictors")
    sizes, scores = members.sum(axis=1), doubles(member(summary, statistic))
    largest = len(full) if max_size is None else max_size
    shown = np.flatnonzero((sizes >= min_size) & (sizes <= largest))
    arguments = Arguments(ctx, dots.items())
    frame = arguments.frame(Frame(xlab="Subset Size", ylab=f"Statistic: {statistic}"))
    canvas, style = arguments.canvas, arguments.style()
    with framed(canvas, style, frame, [min_size, largest], scores[shown], "Plot"):
        for at in shown.tolist():
            label = "-".join(np.array(short)[members[at]])
            across = 0 if sizes[at] == min_size else 1 if sizes[at] == largest else 0.5
            draw_text(
                canvas, style.but(cex=cex_subsets), sizes[at], scores[at], [label], (across, 0.5)
            )
    if isinstance(legend, Logical) and not legend.is_true().any():
        return shown_if_any(ctx, make_frame({"Abbreviation": Character.of(short)}, full))
    entries = [f"{one}: {other}" for one, other in zip(short, full, strict=True)]
    place = _USUAL_CORNER if isinstance(legend, Logical) else legend
    draw_key_at(arguments, Legend(entries, canvas.style, box=canvas.style), place)
    return shown_if_any(ctx, NULL)
