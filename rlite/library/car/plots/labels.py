"""Choosing the unusual points of a plot, and writing their names beside them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError, warn
from rlite.graphics.canvas import Canvas
from rlite.graphics.colours import Packed
from rlite.graphics.primitives import draw_text_beside, heights_apart
from rlite.graphics.style import Style
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles
from rlite.library.car.plots.curves import on_scales
from rlite.library.car.plots.settings import choice_of, palette_of, settings_of
from rlite.library.graphics.arguments import Arguments, number, numbers, text
from rlite.numerics.arrays import Floats, Indices, Mask
from rlite.stats.correlation import squared_mahalanobis
from rlite.values import NULL, Character, Integer, List, Value
from rlite.values.coercion import as_character
from rlite.values.conversion import to_r
from rlite.values.factors import factor_labels, is_factor
from rlite.values.lazy import NumberLabels, RowNumbers

# One of the `_RULES`, a score for each point, or the very points.
Method: TypeAlias = str | Floats | Mask

_RULES = "x", "y", "r", "mahal", "none", "identify"
_SETTINGS = "method", "n", "labels", "cex", "col", "location"
_BELOW, _LEFT, _ABOVE, _RIGHT = 1, 2, 3, 4


class Labeller(NamedTuple):
    """What an `id` argument asks for: the `most` extreme points by each of the methods."""

    names: Character
    methods: Sequence[Method]
    most: int
    style: Style
    location: str

    def among(self, rows: Indices) -> Labeller:
        methods = [each if isinstance(each, str) else each[rows] for each in self.methods]
        return self._replace(names=self.names.take(rows), methods=methods)

    def label(self, canvas: Canvas, x: Floats, y: Floats) -> Indices:
        """Label the chosen points, and return which they are."""
        across, up = on_scales(canvas, x, y)
        picks = [row for each in self.methods for row in self._pick(each, across, up).tolist()]
        rows = np.array(list(dict.fromkeys(picks)), dtype=np.intp)
        panel = canvas.panel
        if self.location != "ab":
            sides = np.where(panel.x.fraction(x[rows]) > 0.5, _LEFT, _RIGHT)
        else:
            sides = np.where(panel.y.fraction(y[rows]) > 0.5, _BELOW, _ABOVE)
        self.write(canvas, x[rows], y[rows], rows, sides)
        return rows

    def write(
        self,
        canvas: Canvas,
        x: Floats,
        y: Floats,
        rows: Indices,
        sides: Indices,
        offset: float = 0.25,
    ) -> None:
        if len(rows):
            names = self.names.take(rows).strings("NA")
            if self.location == "avoid":
                y = heights_apart(canvas, self.style, x, y, names, sides)
            draw_text_beside(canvas, self.style, x, y, names, sides, offset)
            canvas.describe_labels("Labelled rows", names)

    def _pick(self, method: Method, x: Floats, y: Floats) -> Indices:
        shown = np.flatnonzero(np.isfinite(x + y))
        if not isinstance(method, str) and method.dtype == np.bool_:
            return shown[method[shown] > 0]
        if not len(shown) or not self.most:
            return shown[:0]
        scores = (
            _scores(method, x[shown], y[shown])
            if isinstance(method, str)
            else method[shown].astype(float)
        )
        order = np.argsort(-scores, kind="stable")[: np.count_nonzero(~np.isnan(scores))]
        return shown[order[: self.most]]

    def numbered(self, rows: Indices, places: Indices | None = None) -> Value:
        """The numbers of points, or their `places`, named unless the names only repeat them."""
        names, counted = self.names.take(rows), (rows if places is None else places[rows]) + 1
        is_plain = names.tolist() == [str(each) for each in counted.tolist()]
        return Integer.of(counted, None if is_plain else names) if len(rows) else NULL


def _scores(rule: str, x: Floats, y: Floats) -> Floats:
    deviations = np.column_stack([x - x.mean(), y - y.mean()])
    if rule == "mahal":
        precision = np.linalg.pinv(deviations.T @ deviations)
        return squared_mahalanobis(deviations, precision, inverted=True)
    sizes: dict[str, Floats] = {"x": deviations[:, 0], "y": deviations[:, 1], "r": y}
    return np.abs(sizes.get(rule, np.full(len(x), np.nan)))


def _method(value: Value, names: Character) -> Method:
    if isinstance(value, Character):
        if len(value) == 1 and text(value) in _RULES:
            if text(value) == "identify":
                warn("points cannot be identified without a screen")
            return text(value)
        chosen: Mask = np.isin(names.strings("NA"), value.strings("NA"))
        if not chosen.any():
            raise RError("'method' names no point", f"The rules are {', '.join(_RULES[:4])}.")
        return chosen
    given = numbers(value)
    return given if len(given) == len(names) else np.isin(np.arange(len(names)) + 1, given)


def row_numbers(count: int) -> Character:
    return NumberLabels(RowNumbers(count))


def labeller_of(
    arguments: Arguments,
    names: Character,
    is_on: bool,
    *methods: Method,
    count: int = 2,
    colours: Packed | None = None,
) -> Labeller:
    """Take the argument `id`, which is by default `is_on` with these methods."""
    ctx, settings = arguments.ctx, settings_of(arguments, "id", is_on, _SETTINGS)
    if settings is None:
        return Labeller(names, (), 0, arguments.canvas.style, "lr")
    if given := settings.take("labels"):
        if len(given) != len(names):
            raise RError(f"there are {len(given)} labels for {len(names)} points")
        names = factor_labels(given) if is_factor(given) else as_character(given)
    given = settings.take("method")
    if given and not (isinstance(given, Character) and given.tolist() == ["noteworthy"]):
        each = given.items if isinstance(given, List) else [given]
        methods = tuple(_method(one, names) for one in each)
    count = int(np.clip(np.nan_to_num(settings.read("n", number, count)), 0, len(names)))
    location = choice_of(settings, "location", "lr", "ab", "avoid")
    style = settings.style(col=palette_of(ctx)[:1] if colours is None else colours, xpd=True)
    return Labeller(names, methods, count, style, location)


def shown_if_any(ctx: Context, labelled: Value) -> Value:
    ctx.set_visible(labelled is not NULL)
    return labelled


@builtin("showLabels", visible=None)
def show_labels(
    ctx: Context,
    x: Doubles,
    y: Doubles,
    labels: Value | None = None,
    method: Value | None = None,
    n: Value | None = None,
    cex: Value | None = None,
    col: Value | None = None,
    location: Value | None = None,
) -> Value:
    """Label the `n` most extreme points of a plot. car's plots take these arguments in `id`.

    `method` is "x", "y", "r" (the size of y) or "mahal", a score for each point, the numbers or
    labels of points, or a list of such.

    > plot(cars); car::showLabels(cars$speed, cars$dist, method = "mahal", n = 2)
    """
    if len(x) != len(y):
        raise RError("'x' and 'y' lengths differ")
    settings = dict(zip(_SETTINGS, (method, n, labels, cex, col, location), strict=True))
    arguments = Arguments(ctx).add(id=to_r(settings))
    labeller = labeller_of(arguments, row_numbers(len(x)), True, "none", count=len(x))
    return shown_if_any(ctx, labeller.numbered(labeller.label(arguments.canvas, x, y)))
