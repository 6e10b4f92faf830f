"""Scales, which learn the extent of the data and then map it to places, colours or sizes."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError, warn
from rlite.graphics.colours import pack
from rlite.graphics.date_ticks import DAY
from rlite.graphics.display import Scale
from rlite.graphics.fonts import Label, listed
from rlite.graphics.grammar import palettes
from rlite.graphics.grammar.breaks import date_breaks, midway_breaks
from rlite.graphics.grammar.table import Column, Kind, Level, Meaning, Table
from rlite.graphics.grammar.transforms import TRANSFORMS, Transform
from rlite.graphics.symbols import NO_SYMBOL
from rlite.graphics.ticks import tick_labels
from rlite.numerics.arrays import Floats, Mask
from rlite.values.collation import collation_key

_GREY = int(pack("grey50")[0])
# What stands for a missing value, for each aesthetic that has a legend.
MISSING_VALUES: dict[str, object] = {
    "colour": _GREY, "fill": _GREY, "size": np.nan, "linewidth": np.nan, "alpha": np.nan,
    "shape": NO_SYMBOL, "linetype": "blank",
}  # fmt: skip
SECONDS_IN = {"date": DAY, "time": 1.0}
_SAMPLES = 1000


class Guide(NamedTuple):
    """How a scale is explained: by "legend", "colourbar", "axis" or "none"; "" is as usual."""

    kind: str = ""
    title: Label | None = None
    reverse: bool = False
    rows: int | None = None
    columns: int | None = None
    by_row: bool = False
    order: int = 0
    overrides: Table | None = None
    direction: str | None = None
    title_side: str | None = None
    title_hjust: float | None = None
    # The size of a key, or of a whole colour bar, in points.
    width: float | None = None
    height: float | None = None
    # For an axis: how its labels are turned, and in how many rows they take turns.
    angle: float | None = None
    dodge: int = 1


class SecondAxis(NamedTuple):
    """An axis on the other side, in units that are a monotonic function of the data's.

    `own` has its title, breaks and labels, and `derived` names those that it shares instead.
    """

    convert: Callable[[Floats], Floats]
    own: ScaleSpec
    derived: Sequence[str] = ()


@dataclass(frozen=True)
class ScaleSpec:
    """What the user asked of a scale. `None` leaves a choice to the data."""

    aesthetic: str
    kind: Kind = "number"
    title: Label | None = None
    # Two numbers, of which either may be NaN, or the categories; or a function of the data's own.
    limits: Sequence[Any] | Callable[[Sequence[Any]], Sequence[Any]] | None = None
    # What becomes of the values outside the limits, given both. They are otherwise missing.
    out_of_bounds: Callable[[Floats, Sequence[float]], Floats] | None = None
    breaks: Sequence[Any] | Callable[[float, float], Floats] | None = None
    minor_breaks: Sequence[Any] | Callable[[float, float], Floats] | None = None
    n_breaks: int = 5
    labels: Sequence[Label] | Mapping[str, Label] | Callable[[Any], Sequence[Label]] | None = None
    # Room below and then above the data: a share of the range, and an amount.
    expand: tuple[float, float, float, float] | None = None
    transform: Transform = TRANSFORMS["identity"]
    palette: Callable[[Any], Column] | None = None
    # The categories that the palette's values belong to, if they are named.
    names: Sequence[str] | None = None
    midpoint: float | None = None
    from_zero: bool = False
    missing: object = None
    drop: bool = True
    show_missing: bool = True
    guide: Guide = field(default_factory=Guide)
    # Whether an axis is on the top or the right.
    opposite: bool = False
    second: SecondAxis | None = None


def default_palette(aesthetic: str, meaning: Meaning) -> Callable[[Any], Column]:
    if aesthetic in ("colour", "fill"):
        if meaning.is_discrete:
            return palettes.viridis if meaning.kind == "ordered" else palettes.hues
        return palettes.gradient(["#132B43", "#56B1F7"])
    if aesthetic in ("shape", "linetype"):
        if not meaning.is_discrete:
            raise RError(
                f"A continuous variable cannot be mapped to the {aesthetic} aesthetic.",
                "Map factor() of it.",
            )
        return palettes.shapes if aesthetic == "shape" else palettes.line_types
    if not meaning.is_discrete:
        return palettes.magnitudes(aesthetic)
    if meaning.kind != "ordered":
        warn(f"Using {aesthetic} for a discrete variable is not advised.")
    return palettes.steps(aesthetic)


class Room(NamedTuple):
    """How far an axis reaches beyond numbers and beyond categories, as in `ScaleSpec.expand`."""

    numbers: tuple[float, ...]
    categories: tuple[float, ...]
    # Whether it does so below and above, even if its scale asks for room of its own.
    sides: tuple[bool, bool] = (True, True)


USUAL_ROOM = Room((0.05, 0, 0.05, 0), (0, 0.6, 0, 0.6))


class Ticks(NamedTuple):
    """An axis in the units of its transformed data: its ends, its breaks and its grid."""

    scale: Scale
    major: Floats
    labels: list[Label]
    minor: Floats


class _Trained:
    """What both kinds of scale share: the range of the numbers seen."""

    def __init__(self, spec: ScaleSpec) -> None:
        self.spec = spec
        self.forget_range()

    def forget_range(self) -> None:
        self.low, self.high = math.inf, -math.inf

    def cover(self, values: Floats) -> None:
        finite = np.isfinite(values)
        self.low = float(values.min(where=finite, initial=self.low))
        self.high = float(values.max(where=finite, initial=self.high))

    @property
    def missing(self) -> Any:
        given = self.spec.missing
        return MISSING_VALUES[self.spec.aesthetic] if given is None else given

    def _palette(self, argument: object) -> Column:
        spec = self.spec
        return (spec.palette or default_palette(spec.aesthetic, Meaning(spec.kind)))(argument)

    def _expanded(
        self, low: float, high: float, usual: Sequence[float], room: Room
    ) -> tuple[float, float]:
        wanted = np.repeat(room.sides, 2) * (self.spec.expand or usual)
        share_below, below, share_above, above = wanted.tolist()
        span = high - low or 1.0
        low, high = low - share_below * span - below, high + share_above * span + above
        return (low, high) if low != high else (low - 0.5, high + 0.5)

    def _own_labels(self, breaks: Any, shown: Mask) -> list[Label] | None:
        """The labels that the user gave for the breaks that are shown."""
        labels = self.spec.labels
        if labels is None:
            return None
        if isinstance(labels, Mapping):
            return [labels.get(name, name) for name in Meaning("text", tuple(breaks[shown])).names]
        if callable(labels):
            labels, shown = labels(breaks[shown]) if shown.any() else [], shown[shown]
        elif not labels:
            labels = [""] * len(shown)
        if len(labels) != len(shown):
            raise RError(
                "`breaks` and `labels` have different lengths.",
                f"The {self.spec.aesthetic} scale has {len(shown)} and {len(labels)}.",
            )
        return [label for label, is_shown in zip(labels, shown, strict=True) if is_shown]


class Continuous(_Trained):
    """A scale of numbers or dates. It works in transformed units."""

    def transformed(self, values: Column, meaning: Meaning) -> Floats:
        spec = self.spec
        if meaning.is_discrete:
            raise RError(
                "Discrete value supplied to a continuous scale.",
                f"The {spec.aesthetic} scale was given categories: {listed(meaning.names)}.",
            )
        if spec.transform.name == "identity":
            return values
        with np.errstate(all="ignore"):
            result = spec.transform.forward(values)
        # An infinite value still stands for the edge of the panel.
        result = np.where(np.isinf(values) & np.isnan(result), values, result)
        if np.any(np.isfinite(result) != np.isfinite(values)):
            warn(f"{spec.transform.name} transformation introduced infinite values.")
        return result

    def train(self, values: Column, meaning: Meaning) -> None:
        self.cover(values)

    def limits(self, given: Sequence[float] | None = None) -> tuple[float, float]:
        """The range of the data, unless the user set its ends."""
        ends = np.array([self.low, self.high] if self.low <= self.high else [0.0, 1.0])
        own = self.spec.limits
        for limits in (
            own(self.spec.transform.inverse(ends).tolist()) if callable(own) else own,
            given,
        ):
            if limits is not None:
                with np.errstate(all="ignore"):
                    chosen = self.spec.transform.forward(np.array(limits, dtype=np.float64))
                ends = np.where(np.isfinite(chosen), chosen, ends)
        return float(ends.min()), float(ends.max())

    def place(self, values: Column, meaning: Meaning) -> Floats:
        """The values, but NaN beyond the limits that the user set."""
        if self.spec.limits is None:
            return values
        if self.spec.out_of_bounds:
            return self.spec.out_of_bounds(values, self.limits())
        return np.where(_within(values, *self.limits()) | np.isinf(values), values, np.nan)

    def fractions(self, values: Floats) -> Floats:
        """How far along the palette each value lies."""
        low, high = self.limits()
        if self.spec.midpoint is not None:
            middle = self.spec.transform.forward(np.array([self.spec.midpoint]))[0]
            reach = max(high - middle, middle - low)
            low, high = middle - reach, middle + reach
        low = 0 if self.spec.from_zero else low
        return np.clip((values - low) / (high - low), 0, 1) if high > low else values * 0 + 0.5

    def map(self, values: Column, meaning: Meaning) -> Column:
        if self.spec.out_of_bounds:
            values = self.place(values, meaning)
        known = _within(values, *self.limits())
        mapped = self._palette(self.fractions(np.where(known, values, self.limits()[0])))
        mapped[~known] = self.missing
        return mapped

    def breaks(self, low: float, high: float) -> tuple[Floats, list[Label], Floats]:
        """The breaks within a range, their labels, and all the breaks."""
        spec, usual_labels = self.spec, None
        first, last = sorted(spec.transform.inverse(np.array([low, high])).tolist())
        if spec.breaks is not None:
            values = _chosen(spec.breaks, first, last)
        elif spec.kind in SECONDS_IN and last > first:
            values, usual_labels = date_breaks(first, last, SECONDS_IN[spec.kind])
        else:
            values = spec.transform.breaks(first, last, spec.n_breaks)
        with np.errstate(all="ignore"):
            places = spec.transform.forward(values)
        shown = _within(places, low, high)
        labels = self._own_labels(values, shown) or usual_labels or self._written(values[shown])
        return places[shown], labels, places[np.isfinite(places)]

    def _written(self, values: Floats) -> list[Label]:
        if self.spec.kind not in SECONDS_IN:
            return [*tick_labels(values)] if len(values) else []
        moments = values.astype("datetime64[D]" if self.spec.kind == "date" else "datetime64[s]")
        return [str(moment).replace("T", " ") for moment in moments]

    def keys(self) -> tuple[Column, list[Label]]:
        """The values and labels of a legend."""
        places, labels, _ = self.breaks(*self.limits())
        return self.map(places, Meaning()), labels

    def ticks(self, zoom: Sequence[float] | None, room: Room | None, bend: Transform) -> Ticks:
        """`room` is the usual expansion, if any, which is made after the coordinates `bend`."""
        spec, (low, high) = self.spec, self.limits(zoom)
        if room or low == high:
            with np.errstate(all="ignore"):
                ends = np.sort(bend.forward(np.array([low, high])))
            if not np.isfinite(ends).all():
                raise RError(
                    f"The {bend.name} transformation of the {spec.aesthetic} axis is infinite."
                )
            room = room or USUAL_ROOM
            ends = np.array(self._expanded(ends[0], ends[1], room.numbers, room))
            low, high = sorted(bend.inverse(ends).tolist())
        if self.low > self.high and spec.limits is None and zoom is None:
            return Ticks(Scale(low, high), np.empty(0), [], np.empty(0))
        major, labels, every = self.breaks(low, high)
        if spec.minor_breaks is None:
            minor = midway_breaks(every)
        else:
            reach = sorted(spec.transform.inverse(np.array([low, high])).tolist())
            with np.errstate(all="ignore"):
                minor = spec.transform.forward(_chosen(spec.minor_breaks, *reach))
        is_backwards = zoom is not None and zoom[0] > zoom[1] and spec.transform.name != "reverse"
        scale = Scale(high, low) if is_backwards else Scale(low, high)
        return Ticks(scale, major, labels, minor[_within(minor, low, high)])

    def second_ticks(self, second: SecondAxis, first: Ticks) -> Ticks:
        shared = {name: getattr(self.spec, name) for name in ("kind", "transform", *second.derived)}
        other = Continuous(replace(second.own, **shared))
        places = np.linspace(*first.scale[:2], _SAMPLES)
        with np.errstate(all="ignore"):
            values = second.convert(self.spec.transform.inverse(places))
            if not np.isfinite(other.spec.transform.forward(values)).all():
                other = Continuous(replace(other.spec, transform=TRANSFORMS["identity"]))
            values = other.spec.transform.forward(values)
        places, values = places[np.isfinite(values)], values[np.isfinite(values)]
        steps = np.diff(values)
        if not steps.any() or steps.min() < 0 < steps.max():
            raise RError("Transformation for secondary axes must be strictly monotonic.")
        breaks, labels, _ = other.breaks(values.min(), values.max())
        order = np.argsort(values)
        return first._replace(major=np.interp(breaks, values[order], places[order]), labels=labels)


class Discrete(_Trained):
    """A scale of categories, which on an axis lie at 1, 2, 3 and so on."""

    def __init__(self, spec: ScaleSpec) -> None:
        super().__init__(spec)
        self._seen: list[Level] = []
        self._is_sorted = True
        # Kept so that a palette which runs out says so once.
        self._palettes: dict[int, Column] = {}

    def transformed(self, values: Column, meaning: Meaning) -> Floats:
        if not meaning.is_discrete and self.spec.aesthetic not in ("x", "y"):
            raise RError(
                "Continuous value supplied to a discrete scale.",
                f"Map factor() of the variable to {self.spec.aesthetic}.",
            )
        return values

    def train(self, values: Column, meaning: Meaning) -> None:
        if not meaning.is_discrete:
            self.cover(values)
            return
        counts = np.bincount(values.astype(np.intp), minlength=len(meaning.levels))
        used = [
            level
            for level, n in zip(meaning.levels, counts, strict=True)
            if n or not self.spec.drop
        ]
        self._is_sorted &= meaning.kind == "text"
        self._seen = merged_levels(self._seen, used, self._is_sorted)

    @property
    def levels(self) -> list[Level]:
        limits = self.spec.limits
        seen = [level for level in self._seen if level is not None or self.spec.show_missing]
        return seen if limits is None else list(limits(seen) if callable(limits) else limits)

    def limits(self) -> tuple[float, float]:
        return (1, len(self.levels)) if self.levels else (self.low, self.high)

    def place(self, values: Column, meaning: Meaning) -> Floats:
        if not meaning.is_discrete:
            return values
        places = {level: at for at, level in enumerate(self.levels, start=1)}
        table = np.array([places.get(level, np.nan) for level in meaning.levels], dtype=np.float64)
        return table[values.astype(np.intp)]

    def map(self, values: Column, meaning: Meaning) -> Column:
        present = [level for level in self.levels if level is not None]
        if len(present) not in self._palettes:
            self._palettes[len(present)] = self._palette(len(present))
        palette = self._palettes[len(present)]
        places = dict(zip(self.spec.names or present, range(len(palette)), strict=False))
        palette = np.append(palette, np.array([self.missing], dtype=palette.dtype))
        allowed = set(present)
        chosen = [
            places.get(level, -1) if level is not None and level in allowed else -1
            for level in meaning.levels
        ]
        return palette[chosen][values.astype(np.intp)]

    def _breaks(self, levels: list[Level]) -> tuple[tuple[Level, ...], list[Label]]:
        given, known = self.spec.breaks, set(levels)
        breaks = np.array(given if isinstance(given, Sequence) else levels, dtype=object)
        shown = np.array([level in known for level in breaks], dtype=np.bool_)
        scale, labels = self, self.spec.labels
        if given is None and isinstance(labels, Sequence) and labels:
            # As in ggplot2, labels without breaks may be too few or too many.
            scale = Discrete(
                replace(self.spec, labels=[*labels, *["NA"] * len(breaks)][: len(breaks)])
            )
        usual: list[Label] = [*Meaning("text", tuple(breaks[shown])).names]
        return tuple(breaks[shown]), scale._own_labels(breaks, shown) or usual

    def keys(self) -> tuple[Column, list[Label]]:
        names = self.spec.names if self.spec.limits is None else None
        listed = [level for level in self.levels if not names or level is None or level in names]
        levels, labels = self._breaks(listed)
        return self.map(np.arange(len(levels)), Meaning("text", levels)), labels

    def ticks(self, zoom: Sequence[float] | None, room: Room | None, bend: Transform) -> Ticks:
        low, high = self.limits() if self.levels or self.low <= self.high else (0, 1)
        if zoom is not None:
            low, high = np.where(np.isnan(zoom), (low, high), zoom).tolist()
        if room or (low == high and self.low >= self.high):
            room = room or USUAL_ROOM
            low, high = self._expanded(low, high, room.categories, room)
        if zoom is None:
            low, high = min(low, self.low), max(high, self.high)
        levels, labels = self._breaks(self.levels)
        places = self.place(np.arange(len(levels)), Meaning("text", levels))
        shown = _within(places, low, high)
        labels = [label for label, is_shown in zip(labels, shown, strict=True) if is_shown]
        return Ticks(Scale(low, high), places[shown], labels, np.empty(0))


TrainedScale: TypeAlias = Continuous | Discrete


class Axes(NamedTuple):
    """The position scales of one panel."""

    x: TrainedScale
    y: TrainedScale

    def mirrored(self, flipped: bool) -> Axes:
        return Axes(self.y, self.x) if flipped else self


def new_scale(spec: ScaleSpec) -> TrainedScale:
    return Discrete(spec) if Meaning(spec.kind).is_discrete else Continuous(spec)


def merged_levels(old: Sequence[Level], new: Sequence[Level], sort: bool) -> list[Level]:
    """The categories of two variables. That of missing values comes last."""
    merged = dict.fromkeys([*old, *new])
    present = [level for level in merged if level is not None]
    if sort and old:
        present.sort(key=collation_key)
    return [*present, *[None] * (None in merged)]


def resolution(values: Floats, scale: TrainedScale) -> float:
    """The smallest distance between different values, which sets the width of a bar."""
    if isinstance(scale, Discrete):
        return 1.0
    gaps = np.diff(np.unique(values[np.isfinite(values)]))
    gaps = gaps[gaps > 1e-9 * gaps.sum()]
    return float(gaps.min()) if len(gaps) else 1.0


def _within(values: Floats, low: float, high: float) -> Mask:
    slack = 1e-10 * (high - low)
    return (values >= low - slack) & (values <= high + slack)


def _chosen(
    breaks: Sequence[Any] | Callable[[float, float], Floats], low: float, high: float
) -> Floats:
    return breaks(low, high) if callable(breaks) else np.array(breaks, dtype=np.float64)
