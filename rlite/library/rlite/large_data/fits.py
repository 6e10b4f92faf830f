"""The fields and methods of a linear model of a dataset. The rest are those of any `lm`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, NoReturn, TypeAlias

import numpy as np

from rlite.errors import RError, note
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Promise, Unsupported
from rlite.library.base.output.printing import print_settings
from rlite.library.rlite.large_data.fitting import DatasetModel, fit_dataset
from rlite.library.stats.linear.lm import caution_if_constant, lm_fields
from rlite.library.stats.linear.lm_summary import (
    RowSummary,
    check_summary,
    summary_fields,
    summary_settings,
    summary_view,
)
from rlite.library.stats.modelling.models import model_in, needs_rows
from rlite.render.fits import QUARTILES
from rlite.stats.partitioned import MergedFit
from rlite.values import Double, List, Value
from rlite.values.indexing import member
from rlite.values.records import Record

Fields: TypeAlias = Mapping[str, Callable[[Any], object]]
Fitted: TypeAlias = Annotated[DatasetModel, lambda x: model_in(x, MergedFit, rows=False)]

_BY_ROW = ("residuals", "fitted.values", "effects", "weights", "qr", "offset", "na.action", "model")


def dataset_lm(
    ctx: Context,
    formula: Value,
    data: Value,
    by_row: Mapping[str, Promise | None],
    na_action: Value | None,
    singular_ok: bool,
    contrasts: List | None,
    tolerance: float | None,
) -> Record[DatasetModel]:
    """What `lm` returns for a dataset."""
    model = fit_dataset(ctx, formula, data, by_row, na_action, contrasts, tolerance)
    if not singular_ok and model.fit.rank < len(model.names):
        raise RError("singular fit encountered")
    caution_if_constant(model)
    has_offset = bool(model.frame.terms.offsets) or "(offset)" in model.frame.extras
    present = (True, model.tally.omitted > 0, has_offset, bool(model.encoding.levels), True)
    fields = lm_fields(model.fit.is_weighted, *present, False, False)
    return Record(model, _without_rows(fields, _BY_ROW), "dataset_lm", "lm")


def _without_rows(fields: Fields, by_row: Iterable[str]) -> Fields:
    return {**fields, **{name: _refuse for name in by_row if name in fields}}


def _refuse(_: DatasetModel) -> NoReturn:
    raise needs_rows()


@builtin("nobs", method="dataset_lm")
def nobs(object: Fitted) -> int:
    """The number of rows that the fit used. Rows of weight zero do not count."""
    return object.fit.observations


@builtin("summary", method="dataset_lm")
def summary(object: Fitted, correlation: bool = False, symbolic_cor: Unsupported = None) -> Value:
    """As for any linear model, with `quartiles` in place of the residuals.

    They are found when first needed, by another pass over the data. Beyond two million rows, the
    three in the middle come from evenly spaced residuals, and a note says so.
    """
    check_summary(object)
    fit, dropped_rows = object.fit, object.tally.omitted > 0
    has_test = fit.rank > fit.has_intercept
    fields = summary_fields(fit.is_weighted, has_test, correlation, correlation, dropped_rows)
    own = {**_without_rows(fields, _BY_ROW), "quartiles": _residual_quartiles}
    return Record(object, own, "summary.dataset_lm", "summary.lm")


def _residual_quartiles(model: DatasetModel) -> Double:
    if model.fit.is_exact:
        return Double.of(np.zeros(len(QUARTILES)), QUARTILES)
    sketch = model.residual_sketch()
    if len(sketch.points) < model.height:
        note(
            f"1Q, Median and 3Q are estimated from {len(sketch.points):,} evenly spaced residuals "
            f"of the {model.height:,}. All else is exact."
        )
    return Double.of(sketch.quantiles(np.array(list(QUARTILES.values()))), QUARTILES)


@builtin("print", method="summary.dataset_lm", visible=False)
def print_summary(
    ctx: Context,
    x: List,
    digits: int | None = None,
    symbolic_cor: Unsupported = None,
    signif_stars: bool | None = None,
    *,
    signif_legend: bool = True,
) -> Value:
    """Show the summary of a linear model of a dataset."""
    model = model_in(x, MergedFit, frozenset(x.name_list()), rows=False)
    assert isinstance(model, DatasetModel)
    tally, settings = model.tally, summary_settings(ctx, digits, signif_stars)
    rows = RowSummary(member(x, "quartiles"), tally.weights.vary, tally.omitted)
    ctx.show(summary_view(x, settings, print_settings(ctx), signif_legend, rows))
    return x
