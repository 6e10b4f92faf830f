"""From a plot's description to the rows that its layers draw and the scales that explain them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rlite.errors import RError, warn
from rlite.graphics.fonts import Label
from rlite.graphics.grammar.facets import dealt
from rlite.graphics.grammar.plot import Layer, Plot
from rlite.graphics.grammar.scales import (
    MISSING_VALUES,
    Axes,
    Guide,
    ScaleSpec,
    TrainedScale,
    new_scale,
)
from rlite.graphics.grammar.statistics import Statistic
from rlite.graphics.grammar.table import (
    AXIS_OF,
    Column,
    Kind,
    Meaning,
    Table,
    Variable,
    combination_codes,
    height,
    is_constant,
    mirror_name,
    mirrored,
    pieces,
    rows_of,
    scale_name,
    stacked,
)
from rlite.numerics.arrays import Mask

_NUMBERS = Meaning()


class BuiltLayer:
    """A layer on its way through the stages. Its table has the x and y that the user gave."""

    def __init__(self, layer: Layer, table: Table) -> None:
        self.layer, self.table = layer, table
        self.meanings = {name: variable.meaning for name, variable in layer.variables.items()}
        self.flipped = self._lies_along_y() if layer.flipped is None else layer.flipped
        keys = [table[name] for name, meaning in self.meanings.items() if meaning.is_discrete]
        codes = combination_codes([table["group"]] if "group" in table else keys, height(table))
        table["group"] = codes + 1 if keys or "group" in table else codes - 1

    def _lies_along_y(self) -> bool:
        layer, given = self.layer, set(self.meanings)
        needed = set(layer.statistic.required or layer.geom.required)
        if not (layer.geom.turns or layer.statistic.turns):
            return False
        if not needed <= given:
            return set(map(mirror_name, needed)) <= given or (
                layer.statistic.required == ("x", "y") and given & {"x", "y"} == {"x"}
            )
        x, y = (self.meanings.get(axis, _NUMBERS).is_discrete for axis in "xy")
        return y and not x and set(map(mirror_name, needed)) <= given and "x" in given

    def is_scaled(self, name: str) -> bool:
        """Whether an aesthetic is mapped through a scale that has a legend."""
        return (
            name in MISSING_VALUES
            and name in self.meanings
            and self.meanings[name].kind != "literal"
        )

    def restyled(self, table: Table) -> Table:
        """The rows with the aesthetics that are computed from their final look."""
        columns = {name: Variable(column) for name, column in table.items()}
        return table | {
            name: _repeated(name, compute(columns).values, height(table))
            for name, compute in self.layer.after_scale.items()
        }

    def require(self, owner: str, names: tuple[str, ...]) -> None:
        own = [mirror_name(name, self.flipped) for name in names]
        if absent := [name for name in own if name not in self.table]:
            listed = " and ".join(absent)
            raise RError(f"`{owner}()` requires the following missing aesthetics: {listed}.")

    def keep(self, rows: Mask, owner: str, fault: str) -> None:
        """Drop the other rows, and say so."""
        if dropped := len(rows) - np.count_nonzero(rows):
            self.table = rows_of(self.table, rows)
            if self.layer.warns_of_missing:
                counted = "1 row" if dropped == 1 else f"{dropped} rows"
                warn(f"Removed {counted} containing {fault} outside the scale range (`{owner}()`).")

    def drop_incomplete(self) -> None:
        """Leave out the rows that cannot be drawn."""
        if height(self.table):
            geom, table = self.layer.geom, mirrored(self.table, self.flipped)
            complete = ~np.any(
                [np.zeros(height(table)), *(_is_missing(table[name]) for name in geom.required)],
                axis=0,
            )
            self.keep(
                geom.drawable(table, complete), f"geom_{geom.name}", "missing values or values"
            )


def _is_missing(column: Column) -> Mask:
    return np.equal(column, np.array(None)) if column.dtype == object else np.isnan(column)


def _repeated(name: str, values: Column, rows: int) -> Column:
    if len(values) not in (1, rows):
        raise RError(
            f"Aesthetics must be either length 1 or the same as the data ({rows}).",
            f"`{name}` has {len(values)} values.",
        )
    return np.broadcast_to(values, rows)


class Built:
    """A plot with its panels, its trained scales, and the final rows of each layer."""

    def __init__(self, plot: Plot) -> None:
        self.plot = plot
        # The titles that statistics offer for aesthetics that have none.
        self._offered: dict[str, Label] = {}
        self.cells = plot.facets.cells(
            [plot.facet_keys, *(each.facet_keys for each in plot.layers)]
        )
        self.layers = [self._dealt(layer) for layer in plot.layers]
        x_scales = {cell.x_scale: new_scale(self._spec("x")) for cell in self.cells}
        y_scales = {cell.y_scale: new_scale(self._spec("y")) for cell in self.cells}
        self.axes = [Axes(x_scales[cell.x_scale], y_scales[cell.y_scale]) for cell in self.cells]
        for built in self.layers:
            for name in built.meanings.keys() & AXIS_OF:
                built.table[name] = self._transformed(
                    name, Variable(built.table[name], built.meanings[name])
                )
        self._place()
        for built in self.layers:
            self._compute(built)
            self._arrange(built)
        for scale in *x_scales.values(), *y_scales.values():
            scale.forget_range()
        self._place()
        used = dict.fromkeys(
            name for built in self.layers for name in built.table if built.is_scaled(name)
        )
        self.scales = {name: self._mapped(name) for name in used}
        for built in self.layers:
            fixed = {name: v.values for name, v in built.layer.fixed.items() if name not in AXIS_OF}
            usual = plot.theme.grown(built.layer.geom.defaults)
            absent = {k: v for k, v in usual.items() if k not in built.table}
            if rows := height(built.table):
                built.table |= {k: _repeated(k, v, rows) for k, v in (absent | fixed).items()}
                built.table = built.restyled(built.table)

    def guide(self, aesthetic: str) -> Guide:
        asked = self.plot.scales.get(aesthetic)
        return self.plot.guides.get(aesthetic) or (asked.guide if asked else Guide())

    def title(self, aesthetic: str) -> Label:
        asked = self.plot.scales.get(aesthetic)
        titles = (
            self.guide(aesthetic).title,
            asked.title if asked else None,
            self.plot.labels.get(aesthetic),
            self._offered.get(aesthetic),
        )
        return next((title for title in titles if title is not None), "")

    def _dealt(self, layer: Layer) -> BuiltLayer:
        # A fixed value joins the table if it has to follow its row, or if the statistic reads it.
        keeps_rows = type(layer.statistic) is Statistic
        own = {
            k: v
            for k, v in layer.fixed.items()
            if (len(v.values) > 1 if keeps_rows else k in ("weight", "sample"))
        }
        rest = {k: v for k, v in layer.fixed.items() if k not in own}
        layer = layer._replace(variables={**layer.variables, **own}, fixed=rest)
        table = {name: _repeated(name, v.values, layer.rows) for name, v in layer.variables.items()}
        keys = layer.facet_keys or [None] * len(self.plot.facets.names)
        return BuiltLayer(layer, dealt(table, layer.rows, keys, self.cells))

    def _spec(self, aesthetic: str) -> ScaleSpec:
        """The scale asked for, or else the usual one for the kind of data."""
        kinds: list[Kind] = [
            meaning.kind
            for built in self.layers
            for name, meaning in built.meanings.items()
            if scale_name(name) == aesthetic and meaning.kind not in ("number", "literal")
        ]
        asked = self.plot.scales.get(aesthetic)
        if asked is None:
            return ScaleSpec(aesthetic, kinds[0] if kinds else "number")
        shows_dates = asked.kind == "number" and kinds and kinds[0] in ("date", "time")
        return replace(asked, kind=kinds[0]) if shows_dates else asked

    def _transformed(self, name: str, variable: Variable) -> Column:
        return self.axes[0][AXIS_OF[name] == "y"].transformed(*variable)

    def _along(self, built: BuiltLayer, name: str) -> Iterator[tuple[TrainedScale, Mask | slice]]:
        """Each scale of a column's axis, with the rows that lie on it."""
        scales = [axes[AXIS_OF[name] == "y"] for axes in self.axes]
        distinct = dict.fromkeys(scales)
        for scale in distinct:
            is_on = np.array([other is scale for other in scales])
            yield scale, is_on[built.table["PANEL"]] if len(distinct) > 1 else slice(None)

    def _place(self) -> None:
        """Fit the position scales to every layer, and then put the layers on them."""
        columns = [
            (built, name) for built in self.layers for name in built.table if name in AXIS_OF
        ]
        for built, name in columns:
            for scale, rows in self._along(built, name):
                scale.train(built.table[name][rows], built.meanings.get(name, _NUMBERS))
        for built, name in columns:
            placed, meaning = np.empty(height(built.table)), built.meanings.pop(name, _NUMBERS)
            for scale, rows in self._along(built, name):
                placed[rows] = scale.place(built.table[name][rows], meaning)
            built.table[name] = placed

    def _compute(self, built: BuiltLayer) -> None:
        layer, statistic = built.layer, built.layer.statistic
        if type(statistic) is not Statistic and height(built.table):
            owner = f"stat_{statistic.name}"
            if statistic.name in ("boxplot", "ydensity"):
                self._stand(built)
            if statistic.name in ("bin", "count") and {"x", "y"} <= built.table.keys():
                hint = "For bars of given heights, use geom_col()."
                raise RError(f"`{owner}()` must only have an x or y aesthetic.", hint)
            built.require(owner, statistic.required)
            table = mirrored(built.table, built.flipped)
            if statistic.required:
                finite = np.isfinite([table[name] for name in statistic.required]).all(axis=0)
                built.keep(np.asarray(finite), owner, "non-finite")
            panels = pieces(mirrored(built.table, built.flipped), "PANEL")
            results = stacked([self._of_panel(built, panel) for panel in panels])
            built.table = mirrored(results and statistic.conclude(results), built.flipped)
        if not height(built.table):
            built.table = {}
            return
        shown = {
            mirror_name(name, built.flipped): source for name, source in statistic.shows.items()
        }
        meanings = built.meanings | statistic.meanings(built.table) | {"group": _NUMBERS}
        columns = {k: Variable(v, meanings.get(k, _NUMBERS)) for k, v in built.table.items()}
        computed = {
            name: columns[source]
            for name, source in shown.items()
            if name not in layer.fixed and (name in AXIS_OF or name not in layer.variables)
        }
        computed |= {name: compute(columns) for name, compute in layer.after_stat.items()}
        for name, variable in computed.items():
            values = self._transformed(name, variable) if name in AXIS_OF else variable.values
            built.table[name] = _repeated(name, values, height(built.table))
            built.meanings[name] = variable.meaning
        self._offered |= shown

    def _stand(self, built: BuiltLayer) -> None:
        """See that boxes and violins have somewhere to stand."""
        axis = mirror_name("x", built.flipped)
        places = built.table.setdefault(axis, np.zeros(height(built.table)))
        if built.table["group"][0] < 0 and not is_constant(places):
            warn(f"Continuous {axis} aesthetic", "Did you forget `aes(group = ...)` or factor()?")

    def _of_panel(self, built: BuiltLayer, panel: Table) -> Table:
        """The statistic of each group, with the columns that do not vary within it."""
        statistic, results = built.layer.statistic, []
        axes = self.axes[panel["PANEL"][0]].mirrored(built.flipped)
        for group in pieces(panel, "group"):
            try:
                result = statistic.compute(group, axes)
            except RError as error:
                if statistic.name != "smooth":
                    raise
                warn(f"Failed to fit group {group['group'][0]}.", str(error))
                continue
            kept = {k: v[:1] for k, v in group.items() if k not in result and is_constant(v)}
            results.append(result | {k: np.repeat(v, height(result)) for k, v in kept.items()})
        table = stacked(results)
        lost = [name for name in panel if built.is_scaled(name) and name not in table]
        if table and lost:
            warn(
                "The following aesthetics were dropped during statistical transformation: "
                f"{' and '.join(lost)}.",
                "Did you forget to specify a `group` aesthetic or to convert a number to a factor?",
            )
        return table and statistic.finish(table)

    def _arrange(self, built: BuiltLayer) -> None:
        """Give the rows their extents, and move them apart."""
        layer, axes = built.layer, self.axes[0].mirrored(built.flipped)
        if rows := height(built.table):
            for name, variable in layer.fixed.items():
                if name in AXIS_OF:
                    scale = self.axes[0][AXIS_OF[name] == "y"]
                    placed = scale.place(self._transformed(name, variable), variable.meaning)
                    built.table[name] = _repeated(name, placed, rows)
                elif name in layer.geom.required + layer.geom.optional:
                    built.table[name] = _repeated(name, variable.values, rows)
            built.require(f"geom_{layer.geom.name}", layer.geom.required)
            table = layer.geom.prepare(mirrored(built.table, built.flipped), axes)
            built.table = mirrored(layer.position.adjust(table, axes), built.flipped)

    def _mapped(self, name: str) -> TrainedScale:
        """Train the scale of an aesthetic with a legend, and map its columns."""
        scale = new_scale(self._spec(name))
        users = [built for built in self.layers if built.is_scaled(name) and name in built.table]
        for built in users:
            built.table[name] = scale.transformed(built.table[name], built.meanings[name])
            scale.train(built.table[name], built.meanings[name])
        for built in users:
            built.table[name] = scale.map(built.table[name], built.meanings[name])
        return scale
