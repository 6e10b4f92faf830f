"""Histograms, drawn and in text."""

from __future__ import annotations

import numpy as np

from rlite.errors import RError, warn
from rlite.graphics.charts.bars import draw_histogram
from rlite.graphics.frame import Frame
from rlite.graphics.stem_and_leaf import stem_and_leaf
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Doubles, Numeric
from rlite.library.base.vectors.pretty import round_values
from rlite.library.graphics.arguments import Arguments
from rlite.library.graphics.coordinates import positions
from rlite.library.graphics.labels import label_of, labels_of
from rlite.numerics.arrays import Floats
from rlite.numerics.pretty import Preferences, pretty
from rlite.numerics.rounding import round_to
from rlite.render.views import TemplateView
from rlite.stats import histogram as bins
from rlite.values import NULL, Atomic, Character, Double, Function, List, Logical, Value
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import doubles
from rlite.values.conversion import to_r

_RULES = {
    "sturges": bins.sturges_bins,
    "scott": bins.scott_bins,
    "fd": bins.freedman_diaconis_bins,
    "freedman-diaconis": bins.freedman_diaconis_bins,
}
_UNITS = ["mins", "hours", "days", "weeks", "months", "quarters", "years"]
_MOST_BINS = 1_000_000


def _breaks(ctx: Context, x: Floats, breaks: Value | None) -> Atomic:
    """The edges of the bins, from themselves, their number, a rule or a function for either."""
    if isinstance(breaks, Function):
        breaks = ctx.apply(breaks, x)
    if breaks is None or (isinstance(breaks, Character) and len(breaks) == 1):
        name = "sturges" if breaks is None else breaks.strings()[0].lower()
        rules = {rule for full, rule in _RULES.items() if full.startswith(name)}
        if len(rules) != 1:
            raise RError("unknown 'breaks' algorithm", 'It is "Sturges", "Scott" or "FD".')
        count = float(rules.pop()(x))
    elif not isinstance(breaks, Atomic) or not is_numeric(breaks) or not len(breaks):
        raise RError("Invalid breakpoints produced by 'breaks(x)'", f"It is {describe(breaks)}.")
    elif len(breaks) > 1:
        edges = breaks.kind(np.sort(breaks.data[~breaks.is_na()]))
        if len(edges) < 2:
            raise RError("invalid number of 'breaks'")
        return edges
    else:
        count = float(doubles(breaks)[0])
    if not 1 <= count < np.inf:
        raise RError("invalid number of 'breaks'", "It must be at least 1.")
    if count > _MOST_BINS:
        warn(f"'breaks = {count:g}' is too large and set to 1e6")
    wanted = int(min(count, _MOST_BINS))
    return round_values(pretty(float(x.min()), float(x.max()), wanted, Preferences(1)))


@builtin("hist", method="default", visible=None)
def hist(
    ctx: Context,
    x: Numeric,
    breaks: Value | None = None,
    freq: bool | None = None,
    probability: bool | None = None,
    include_lowest: bool = True,
    right: bool = True,
    fuzz: float = 1e-7,
    dots: Dots = NO_DOTS,
    plot: bool = True,
    nclass: Value | None = None,
) -> Value:
    """Draw a histogram, and return its breaks, counts and densities.

    `breaks` is their places, about how many, or "Sturges", "Scott" or "FD". `...` takes `col`,
    `border`, `density`, `angle`, `labels` and `add`.

    > hist(precip, breaks = 10, freq = FALSE, col = "skyblue")
    """
    values = doubles(x)
    values = values[np.isfinite(values)]
    if not len(values):
        raise RError("invalid number of 'breaks'", f"{ctx.label('x')} has no finite values.")
    if freq is not None and freq == probability:
        raise RError("'probability' is an alias for '!freq', however they differ.")
    edges = _breaks(ctx, values, breaks or nclass)
    counted = bins.histogram(values, doubles(edges), right, include_lowest, fuzz)
    fields = {
        "breaks": edges,
        "counts": counted.counts,
        "density": counted.density,
        "mids": counted.midpoints,
        "xname": ctx.label("x"),
        "equidist": counted.has_equal_bins,
    }
    result = List.named({name: to_r(field) for name, field in fields.items()}).with_class(
        "histogram"
    )
    if plot:
        plot_histogram(ctx, result, freq if probability is None else not probability, dots)
    ctx.set_visible(not plot)
    return result


@builtin("hist", method="Date", visible=None)
@builtin("hist", method="POSIXt", visible=None)
def hist_of_times(
    ctx: Context,
    x: Value,
    breaks: Value,
    dots: Dots = NO_DOTS,
    plot: bool = True,
    freq: bool = False,
    start_on_monday: bool = True,
    format_: str | None = None,
) -> Value:
    """Draw a histogram of dates or times. `breaks` may be a unit, such as "weeks" or "months".

    > hist(as.Date("2024-01-05") + 9 * 0:20, "months", freq = TRUE, format = "%b")
    """
    as_time = "as.Date" if x.inherits("Date") else "as.POSIXct"
    times, right = ctx.apply(as_time, x), True
    if isinstance(breaks, Character):
        unit = ctx.apply("match.arg", breaks, _UNITS)
        starts = ctx.apply("levels", ctx.apply("cut", times, unit, start_on_monday=start_on_monday))
        zone = {"tz": times.attrs["tzone"]} if "tzone" in times.attrs else {}
        first = ctx.apply(as_time, ctx.apply("head", starts, 1), **zone)
        breaks = ctx.apply("seq", first, by=unit, length_out=len(starts) + 1)
        # Bins are closed on the right, so a month's runs from the last day of the month before.
        if x.inherits("Date") and doubles(ctx.apply("match", unit, _UNITS[-3:])) > 0:
            breaks = ctx.apply("-", breaks, 1)
        else:
            right = False
    counted = ctx.apply("hist", times.bare(), doubles(breaks), right=right, plot=False)
    assert isinstance(counted, List)
    fields = {**dict(counted.pairs()), "xname": ctx.label("x"), "equidist": True}
    result = to_r(fields).with_class("histogram")
    if plot:
        settings = {"freq": freq, "xaxt": "n"} | dict(dots.items())
        ctx.apply("plot", result, **settings)
        edges = Double(doubles(counted.get("breaks") or NULL), times.without_attrs("names").attrs)
        ctx.apply("axis.Date", 1, at=edges, format=format_, las=settings.get("las"))
    ctx.set_visible(not plot)
    return result


@builtin("plot", method="histogram", visible=False)
@builtin("lines", method="histogram", visible=False)
def plot_histogram(ctx: Context, x: List, freq: bool | None = None, dots: Dots = NO_DOTS) -> None:
    """Draw a histogram that `hist` returned.

    > plot(hist(precip, plot = FALSE), labels = TRUE)
    """
    equal = doubles(x.get("equidist") or NULL).all()
    if freq and not equal:
        warn("the AREAS in the plot are wrong -- rather use 'freq = FALSE'")
    freq = bool(equal) if freq is None else freq
    breaks = positions(x.get("breaks") or NULL)
    heights = positions(x.get("counts" if freq else "density") or NULL)
    if not len(heights) or len(heights) != len(breaks) - 1:
        raise RError("'x' is wrongly structured", "It needs one more break than it has counts.")
    arguments, name = Arguments(ctx, dots.items()), label_of(ctx, x.get("xname") or NULL)
    labels = arguments.take("labels") or arguments.take("label") or NULL
    if isinstance(labels, Logical):
        labels = to_r(round_to(heights, 3)) if labels.is_true()[0] else NULL
    ylab, add = "Frequency" if freq else "Density", ctx.generic == "lines"
    frame = arguments.frame(
        Frame(f"Histogram of {name}", xlab=name, ylab=ylab, add=add), can_add=True
    )
    paint = arguments.paint("lightgray")
    style = arguments.style()
    draw_histogram(arguments.canvas, style, frame, breaks, heights, paint, labels_of(ctx, labels))


@builtin("stem", visible=False)
def stem(ctx: Context, x: Doubles, scale: float = 1, width: int = 80, atom: float = 1e-8) -> None:
    """Print a stem-and-leaf display. A larger `scale` gives more lines.

    > stem(precip)
    """
    x = x[np.isfinite(x)]
    if not len(x):
        raise RError("no finite and non-missing values")
    if not (0 < scale < np.inf and 0 < atom < np.inf):
        raise RError("'scale' must be positive", "So must 'atom'.")
    display = stem_and_leaf(x, scale, width, atom)
    ctx.show(TemplateView("stem", shift=display.shift, lines=display.lines))
