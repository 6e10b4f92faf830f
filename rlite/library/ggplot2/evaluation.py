"""From a plot as the user wrote it to plain arrays: the data meet the mappings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.graphics.fonts import Label
from rlite.graphics.grammar.coordinates import Coordinates
from rlite.graphics.grammar.facets import Keys
from rlite.graphics.grammar.geoms import Geom
from rlite.graphics.grammar.plot import Layer, Plot
from rlite.graphics.grammar.scales import Guide, ScaleSpec
from rlite.graphics.grammar.statistics import Statistic
from rlite.graphics.grammar.table import Variable, combination_codes
from rlite.graphics.grammar.themes import Theme
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context
from rlite.library.ggplot2.aesthetics import Aesthetics, stage_of, title_of, without_markers
from rlite.library.ggplot2.facets import FacetSpec
from rlite.library.ggplot2.layers import LayerSpec
from rlite.library.ggplot2.themes import CurrentTheme
from rlite.library.ggplot2.variables import categories_of, column_value, literal_of, variable_of
from rlite.library.rlang.functions import as_function
from rlite.library.rlang.quosures import Quosure, mask_of
from rlite.values import NULL, Character, Function, List, Value
from rlite.values.attributes import describe
from rlite.values.frames import height, is_frame, make_frame, row_names_of
from rlite.values.scopes import scope_of


class PlotSpec(NamedTuple):
    """What has been added to a plot so far."""

    data: Value = NULL
    mapping: Mapping[str, Quosure] = {}
    layers: Sequence[LayerSpec] = ()
    scales: Mapping[str, ScaleSpec] = {}
    labels: Mapping[str, Label] = {}
    guides: Mapping[str, Guide] = {}
    theme: Theme = Theme({})
    facet: FacetSpec = FacetSpec()
    coordinates: Coordinates = Coordinates()
    headings: Mapping[str, Label] = {}


@builtin("fortify", method="default")
def fortify(model: Value) -> Value:
    """The data frame that stands for an object in a plot.

    > nrow(fortify(cars))
    """
    if model is not NULL and not is_frame(model):
        hint = "Did you pass aes() as the data?" if model.inherits("uneval") else ""
        raise RError(f"`data` must be a <data.frame>, not {describe(model)}.", hint)
    return model


@builtin("fortify", method="lm")
def fortify_fit(ctx: Context, model: Value, data: Value | None = None) -> Value:
    """A fit's data, with its leverages, fitted values, residuals and Cook's distances.

    > ggplot(lm(dist ~ speed, cars), aes(.fitted, .resid)) + geom_point()
    """
    frame, influence = data or ctx.apply("model.frame", model), ctx.apply("influence", model)
    if not is_frame(frame):
        raise RError(f"`data` must be a <data.frame>, not {describe(frame)}.")
    added = {
        ".hat": ctx.apply("[[", influence, "hat"),
        ".sigma": ctx.apply("[[", influence, "sigma"),
        ".cooksd": ctx.apply("cooks.distance", model),
        ".fitted": ctx.apply("predict", model),
        ".resid": ctx.apply("residuals", model),
        ".stdresid": ctx.apply("rstandard", model),
    }
    if len(added[".hat"]) != height(frame):
        raise RError(f"The fit has {len(added['.hat'])} rows, but its data have {height(frame)}.")
    columns = [*frame.pairs(), *((name, value.bare()) for name, value in added.items())]
    return make_frame(columns, row_names_of(frame))


def fortified(ctx: Context, data: Value) -> Value:
    if len(data.dim or ()) == 2 and not data.classes:
        return ctx.apply("as.data.frame", data)
    method = ctx.find_method("fortify", data) if not is_frame(data) else None
    if method is not None:
        return ctx.apply(method, data)
    return fortify_fit(ctx, data) if data.inherits("lm") else fortify(data)


def evaluate_among(ctx: Context, quosure: Quosure, data: Value) -> Value:
    return ctx.evaluate(quosure.code, mask_of(scope_of(data, quosure.env), quosure.env))


def _facet_keys(ctx: Context, facet: FacetSpec, data: Value) -> Keys:
    """Each faceting variable that uses a column of the data, or that has a value for each row."""

    def key(quosure: Quosure) -> Variable | None:
        names = ctx.apply("all.vars", quosure.code)
        assert isinstance(names, Character)
        columns = {*data.name_list(), ".data"}
        if data is NULL or (
            columns.isdisjoint(names.strings()) and not all(map(quosure.env.where, names.strings()))
        ):
            return None
        value = evaluate_among(ctx, quosure, data)
        return categories_of(ctx, value) if len(value) == height(data) else None

    return [key(quosure) for quosure in facet.variables]


def _computed(ctx: Context, name: str, quosure: Quosure, table: Mapping[str, Variable]) -> Variable:
    """An aesthetic whose code sees the results of the statistic or of the scales."""
    columns = {key: column_value(*variable) for key, variable in table.items()}
    if "colour" in columns:
        columns["color"] = columns["colour"]
    code = quosure._replace(code=without_markers(quosure.code))
    read = literal_of if stage_of(quosure.code) == "after_scale" else variable_of
    return read(ctx, name, evaluate_among(ctx, code, List.named(columns)))


def _mapping_of(plot: PlotSpec, spec: LayerSpec) -> Aesthetics:
    """A layer's own mapping and the plot's, without the aesthetics that it fixes."""
    template = spec.template
    mapping = {**spec.mapping, **(plot.mapping if spec.inherits else {}), **spec.mapping}
    if (
        "size" in spec.mapping
        and "size" in spec.understood
        and "size" not in template.geom.defaults
    ):
        mapping.setdefault("linewidth", mapping.pop("size"))
    return {k: q for k, q in mapping.items() if q.code is not NULL and k not in template.fixed}


def _largest_group(variables: Mapping[str, Variable], keys: Keys, rows: int) -> int:
    discrete = [v.values for v in (*variables.values(), *keys) if v and v.meaning.is_discrete]
    codes = combination_codes((values for values in discrete if len(values) == rows), rows)
    return int(np.bincount(codes, minlength=1).max())


def _layer(ctx: Context, plot: PlotSpec, spec: LayerSpec, mapping: Aesthetics) -> Layer:
    data = plot.data if spec.data is None else spec.data
    if isinstance(data, Function) or data.inherits("formula"):
        data = ctx.apply(as_function(ctx, data), plot.data)
    data = NULL if spec.constants is not None else fortified(ctx, data)
    values = spec.constants or {
        k: evaluate_among(ctx, q, data) for k, q in mapping.items() if not stage_of(q.code)
    }
    unscaled = [name for name, scale in plot.scales.items() if scale.kind == "literal"]
    variables = {
        name: (literal_of if name in unscaled else variable_of)(ctx, name, value)
        for name, value in values.items()
        if value is not NULL
    }
    sizes = [len(each.values) for each in variables.values()]
    if spec.constants:
        sizes += [len(each.values) for each in spec.template.fixed.values()]
    rows = max(sizes, default=0) if data is NULL else height(data)
    keys = _facet_keys(ctx, plot.facet, data)
    statistic = spec.statistic(ctx, partial(_largest_group, variables, keys, rows))
    after_stat, after_scale = (
        {k: partial(_computed, ctx, k, q) for k, q in mapping.items() if stage_of(q.code) == stage}
        for stage in ("after_stat", "after_scale")
    )
    if (
        data is NULL
        and not variables
        and (statistic.name == "function" or spec.template.fixed or spec.constants is not None)
    ):
        rows = 1
    return spec.template._replace(
        variables=variables, rows=rows, statistic=statistic, after_stat=after_stat,
        after_scale=after_scale, facet_keys=keys,
    )  # fmt: skip


def evaluated(ctx: Context, plot: PlotSpec) -> Plot:
    # Without layers, a plot still has the axes of its mapping.
    specs = plot.layers or [
        LayerSpec(Layer(Geom(), {}, 0), lambda *_: Statistic(), {}, None, True, frozenset())
    ]
    mappings = [_mapping_of(plot, spec) for spec in specs]
    titles: dict[str, Label] = {}
    for name, quosure in (pair for mapping in mappings for pair in mapping.items()):
        titles.setdefault(name, title_of(name, quosure))
    return Plot(
        [_layer(ctx, plot, *pair) for pair in zip(specs, mappings, strict=True)],
        ctx.state(CurrentTheme).theme.updated(plot.theme),
        {**titles, **plot.labels},
        plot.scales,
        plot.guides,
        plot.facet.facets,
        _facet_keys(ctx, plot.facet, plot.data),
        plot.coordinates,
        plot.headings,
    )
