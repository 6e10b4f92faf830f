"""What the package's plots share: a grid of panels, a ruled frame, and labels on odd points."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, TypeAlias

import numpy as np

from rlite.errors import RError
from rlite.interpreter.parameters import Context, Dots
from rlite.library.graphics.par import temporary_par
from rlite.library.stats.modelling.models import Model
from rlite.library.stats.modelling.single_terms import scope_terms
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.design import Design
from rlite.stats.linear_model import LinearFit
from rlite.values import Call, Character, Function, List, Logical, Symbol, Value
from rlite.values.coercion import doubles
from rlite.values.conversion import to_r
from rlite.values.environments import Argument

LINE, SMOOTH, _GRID = "blue", "magenta", "lightgray"
_MOST_PANELS = 9


def _label_count(x: Value) -> int:
    if isinstance(x, Logical) and len(x) == 1:
        return 2 * int(x.is_true().item())
    if isinstance(x, List) and x.name_list() == ["n"] and len(doubles(x.at(0))) == 1:
        return max(int(np.nan_to_num(doubles(x.at(0)).item())), 0)
    raise RError("'id' must be TRUE, FALSE, or a list such as list(n = 3)")


# How many points to label.
Labelled: TypeAlias = Annotated[int, _label_count]


def chosen_terms(ctx: Context, model: Model[Any], terms: Value | None) -> list[int]:
    """The terms, counted from 0, that a formula such as `~ . - x` or their labels pick out."""
    own = model.frame.terms
    if terms is None:
        return list(range(len(own.labels)))
    if isinstance(terms, Character):
        terms = ctx.apply("reformulate", terms)
    picked = scope_terms(ctx, own, terms)
    for label, term in zip(picked.labels, picked.label_sets, strict=True):
        if term not in own.label_sets:
            raise RError(f"{label} is not in the model", f"It has {', '.join(own.labels[:20])}.")
    return [own.label_sets.index(term) for term in picked.label_sets]


@contextmanager
def panels(ctx: Context, count: int, layout: Indices | None, title: Value) -> Iterator[None]:
    """Lay out some plots on a page under one title, and afterwards restore the layout."""
    if count <= 1 and layout is None:
        yield
        return
    rows = math.ceil(math.sqrt(min(count, _MOST_PANELS))) if count > 2 else 1
    shape = [rows, math.ceil(min(count, _MOST_PANELS) / rows)] if layout is None else layout
    with temporary_par(ctx, mfrow=shape, oma=[0.0, 0.0, 1.5, 0.0], mar=[4.6, 4.1, 1.6, 1.1]):
        yield
        ctx.apply("mtext", title, side=3, outer=True, cex=1.2, line=-0.2)


def scatter(
    ctx: Context, x: Value | Floats, y: Floats, grid: bool, dots: Dots, **usual: object
) -> None:
    """A plot of points over a grid, or of boxes for a factor. `dots` override the `usual`."""
    named: dict[str, Argument] = {name: to_r(value) for name, value in usual.items()}
    named.update(dots.items())
    if grid and isinstance(x, np.ndarray):
        draw_grid = ctx.interpreter.library_function("grid")
        named["panel.first"] = ctx.promise(Call(draw_grid, [to_r(1), to_r(_GRID)], ["lty", "col"]))
    ctx.invoke("plot", [to_r(x), to_r(y), *named.values()], ["", "", *named])


def draw_fit(ctx: Context, x: Floats, y: Floats, degree: int = 1, **style: object) -> None:
    """The least squares line, or polynomial."""
    centre, grid = x.mean(), np.linspace(x.min(), x.max(), 50)
    powers = np.vander(x - centre, degree + 1, increasing=True)
    solution = LinearFit(Design.from_matrix(powers), y).solution
    curve = np.vander(grid - centre, degree + 1, increasing=True) @ solution.padded(
        solution.coefficients
    )
    ctx.apply("lines", grid, curve, **{"col": LINE, "lwd": 2, **style})


def draw_smooth(ctx: Context, x: Floats, y: Floats, **style: object) -> None:
    ctx.apply("lines", ctx.apply("lowess", x, y), **{"col": SMOOTH, "lwd": 2, **style})


def largest(sizes: Floats, count: int) -> Indices:
    """The places of the largest values, from the largest down."""
    return np.argsort(-sizes, kind="stable")[: min(count, np.count_nonzero(~np.isnan(sizes)))]


def label_points(ctx: Context, x: Floats, y: Floats, names: Character, rows: Indices) -> None:
    if len(rows):
        sides = np.where(x[rows] > (np.nanmin(x) + np.nanmax(x)) / 2, 2, 4)
        ctx.apply("text", x[rows], y[rows], names.take(rows), pos=sides, xpd=True)


def package_function(ctx: Context, name: str) -> Function:
    """One of car's own functions, whether or not the package is attached."""
    function = ctx.evaluate(Call("::", [Symbol("car"), Symbol(name)]))
    assert isinstance(function, Function)
    return function
