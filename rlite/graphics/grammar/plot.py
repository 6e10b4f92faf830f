"""All that describes a plot, before any of it is computed."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from rlite.graphics.fonts import Label
from rlite.graphics.grammar.coordinates import Coordinates
from rlite.graphics.grammar.facets import Facets, Keys
from rlite.graphics.grammar.geoms import Geom
from rlite.graphics.grammar.positions import Position
from rlite.graphics.grammar.scales import Guide, ScaleSpec
from rlite.graphics.grammar.statistics import Statistic
from rlite.graphics.grammar.table import Variable
from rlite.graphics.grammar.themes import Theme

Computation: TypeAlias = Callable[[Mapping[str, Variable]], Variable]


class Layer(NamedTuple):
    """`variables` pass through scales, and `fixed` values do not. Each has `rows` values or one."""

    geom: Geom
    variables: Mapping[str, Variable]
    rows: int
    statistic: Statistic = Statistic()
    position: Position = Position()
    fixed: Mapping[str, Variable] = {}
    # The aesthetics that are computed from what the statistic gives, and from what the scales do.
    after_stat: Mapping[str, Computation] = {}
    after_scale: Mapping[str, Computation] = {}
    facet_keys: Keys = ()
    # Whether it lies along the y axis. None decides from the data.
    flipped: bool | None = None
    in_legend: bool | None = None
    # The geom whose keys it shows in legends, if not its own.
    key_geom: Geom | None = None
    warns_of_missing: bool = True


class Plot(NamedTuple):
    """`labels` has the titles of aesthetics, and "title", "subtitle", "caption", "tag", "alt"."""

    layers: Sequence[Layer]
    theme: Theme
    labels: Mapping[str, Label] = {}
    scales: Mapping[str, ScaleSpec] = {}
    guides: Mapping[str, Guide] = {}
    facets: Facets = Facets()
    facet_keys: Keys = ()
    coordinates: Coordinates = Coordinates()
    # Strips along whole sides, which name the plot's row and column in a matrix of plots.
    headings: Mapping[str, Label] = {}
