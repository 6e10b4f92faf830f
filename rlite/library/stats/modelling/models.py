"""What all fitted models share: their parts, their fields in R, and the checks on those."""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping, Sequence, Sized
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

import numpy as np

from rlite.errors import RError, caution
from rlite.formula.encoding import Encoding
from rlite.formula.frame import ModelFrame
from rlite.interpreter.parameters import Context, WrongKindError
from rlite.library.stats.modelling.model_frames import (
    Observed,
    contrast_record,
    design_matrix,
    numbers_in_use,
)
from rlite.numerics.arrays import Floats
from rlite.numerics.design import Design
from rlite.values import NULL, Atomic, Character, Double, Integer, List, Logical, Value
from rlite.values.attributes import describe
from rlite.values.coercion import doubles
from rlite.values.frame_indexing import rows_of
from rlite.values.frames import height
from rlite.values.indexing import member
from rlite.values.records import Record
from rlite.values.vectors import NA_POSITION
from rlite.wording import counted

Fit = TypeVar("Fit", covariant=True)

# Fields that a user may overwrite or remove without making the fit say something else.
_INCIDENTAL = frozenset({"call", "model", "x", "y", "qr", "effects", "data", "formula"})


class Model(Generic[Fit]):
    """A fit on plain arrays, with the frame and the encoding that give its numbers their names."""

    # Not so for a model of data larger than memory, whose frame is only a sample.
    has_rows = True

    def __init__(
        self, ctx: Context, observed: Observed, encoding: Encoding, design: Design, fit: Fit
    ) -> None:
        self.observed = observed
        self.encoding = encoding
        self.design = design
        self.fit = fit
        self.names = encoding.names
        self._matched_call = ctx.matched_call
        self._ranges: dict[str, tuple[float, float]] = {}

    @cached_property
    def call(self) -> Value:
        return self._matched_call()

    @property
    def frame(self) -> ModelFrame:
        return self.observed.frame

    @property
    def height(self) -> int:
        """The number of rows used, with those of weight zero."""
        return self.frame.height

    @property
    def row_identity(self) -> Atomic:
        """What is the same in two models of the same rows."""
        return self.frame.row_names

    def with_fit(self, fit: Any) -> Self:
        other = copy.copy(self)
        other.fit = fit
        return other

    def by_row(self, numbers: Floats) -> Double:
        """One number for each row used, under its row name."""
        return Double(numbers, {"names": self.frame.labels})

    def by_column(self, numbers: Floats) -> Double:
        names = Character(np.array(self.names, dtype=object))
        return Double(numbers, {"names": names} if self.names else {})

    def with_excluded_rows(self, by_row: Value) -> Value:
        """A vector or matrix by row, with NA for each row that `na.exclude` dropped."""
        return restore_excluded(self.frame.omission_record(), by_row)

    def range_of(self, name: str) -> tuple[float, float]:
        """The least and greatest value, in the rows used, of a numeric variable."""
        if name not in self._ranges:
            numbers = numbers_in_use(self.frame, self.observed.inputs[name])
            self._ranges[name] = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
        return self._ranges[name]

    def matrix(self) -> Value:
        return design_matrix(self.encoding, self.design, self.frame.labels)

    def levels(self) -> List:
        """The levels of each factor or text predictor."""
        names, variables = self.frame.terms.column_names, self.frame.variables
        return List.named(
            {
                names[at]: levels
                for at, levels in self.encoding.levels.items()
                if not isinstance(variables[at], Logical)
            }
        )


# The fields that describe a model rather than its fit.
DESCRIPTION: Mapping[str, Callable[[Model[Any]], object]] = {
    "na.action": lambda model: model.frame.omission_record(),
    "contrasts": lambda model: contrast_record(model.encoding),
    "xlevels": Model.levels,
    "call": lambda model: model.call,
    "terms": lambda model: model.observed.terms_object(),
    "model": lambda model: model.observed.data_frame(),
    "x": Model.matrix,
}


def model_in(
    x: Value, fit_type: type = object, allow: frozenset[str] = frozenset(), rows: bool = True
) -> Model[Any]:
    """The model behind a fit, unless the user has overwritten fields that it would contradict.

    A caller that reads no `rows` also accepts a model of data larger than memory.
    """
    if not isinstance(x, Record) or not isinstance(x.source, Model):
        raise WrongKindError("a model as lm() or glm() returned it")
    model: Model[Any] = x.source
    if rows and not model.has_rows:
        raise needs_rows()
    if not isinstance(model.fit, fit_type):
        raise WrongKindError("a linear model of one response")
    if not x.edited:
        return model
    model = copy.copy(model)
    model.call = x.get("call") or NULL
    for name in sorted(x.edited - _INCIDENTAL - allow):
        now, before = x.get(name) or NULL, x.original(name)
        if before is not None and not _same_numbers(now, before):
            raise RError(
                f"the field '{name}' of this fit was changed, so the rest no longer goes with it",
                "Keep the changed values in a variable of their own, or fit again.",
            )
    names = (x.get("coefficients") or NULL).names
    if names is not None and len(names) == len(model.names):
        model.names = names.strings()
    return model


def needs_rows() -> RError:
    return RError(
        "this needs the rows of the fit, but a model of a dataset keeps none",
        "summary(), anova(), confint(), vcov(), AIC() and predict() with newdata work. "
        "For the rest, fit to rows that are in memory.",
    )


def caution_about_rows(models: Sequence[Model[Any]]) -> None:
    """Warn if models that are being compared were not fitted to the same rows."""
    alike = [model.row_identity.data for model in models if model.has_rows == models[0].has_rows]
    if not all(np.array_equal(rows, alike[0]) for rows in alike[1:]):
        caution(
            "these models were fitted to different rows, so they cannot be compared",
            "Drop incomplete rows first, with na.omit(), and fit all to the same data.",
        )


def _same_numbers(a: Value, b: Value) -> bool:
    both = isinstance(a, Double | Integer) and isinstance(b, Double | Integer)
    return both and np.array_equal(doubles(a), doubles(b), equal_nan=True)


def restore_excluded(omission: Value, by_row: Value) -> Value:
    if not omission.inherits("exclude") or by_row is NULL:
        return by_row
    dropped = doubles(omission).astype(np.intp) - 1
    positions = np.full(height(by_row) + len(dropped), NA_POSITION)
    if dropped.max(initial=-1) >= len(positions):
        raise RError("there must be a value for each row that the fit used")
    positions[np.delete(np.arange(len(positions)), dropped)] = np.arange(height(by_row))
    padded = rows_of(by_row, positions)
    labels = padded.dimnames[0] if padded.dim else padded.names
    if labels is None:
        return padded
    names = labels.data.copy()
    names[dropped] = omission.name_list()
    if not padded.dim:
        return padded.with_attr("names", Character(names))
    return padded.with_attr("dimnames", List([Character(names), padded.dimnames[1] or NULL]))


def padded_field(x: Value, name: str) -> Value:
    """A field by row, with NA for each row that `na.exclude` dropped."""
    if isinstance(x, Atomic):
        hint = f"This takes a fitted model, as lm() returns one, but it was given {describe(x)}."
        raise RError("$ operator is invalid for atomic vectors", hint)
    return restore_excluded(member(x, "na.action"), member(x, name))


def omission_note(omission: Sized) -> str:
    count = len(omission)
    return f"{counted(count, 'observation')} deleted due to missingness" if count else ""
