"""Fits, tests and other R objects, as Python sees them. Each method calls the R function."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NoReturn, Self, TypeVar, cast, overload

import numpy as np
import pandas as pd

from rlite.api.calling import call, entering, recording
from rlite.api.incoming import Data, Table
from rlite.api.labels import index_from
from rlite.api.outgoing import to_python
from rlite.errors import did_you_mean
from rlite.interpreter.running import print_value
from rlite.library.stats.modelling.models import Model as ModelParts
from rlite.render.views import Stack, View, render_html
from rlite.session import Session
from rlite.syntax.trees import mentioned_names
from rlite.values import Call, List, Value
from rlite.values.frames import row_names_of
from rlite.values.records import Record

ByRow = TypeVar("ByRow", bound="pd.Series[float] | pd.DataFrame")


class Result:
    """An R object that has no Python counterpart. `str` gives R's text, and a notebook HTML.

    Its fields are items by their R names, `result["r.squared"]`, and attributes with underscores
    for dots, `result.r_squared`.
    """

    def __init__(self, session: Session, value: Value) -> None:
        self._session = session
        self._value = value

    def __r_value__(self) -> Value:
        return self._value

    def keys(self) -> list[str]:
        """The names of the fields."""
        return self._value.name_list() if isinstance(self._value, List) else []

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __getitem__(self, name: str) -> Any:
        with entering(self._session):
            field = self._value.get(name) if isinstance(self._value, List) else None
        if field is None:
            raise KeyError(name)
        return from_r(self._session, field)

    def __getattr__(self, name: str) -> Any:
        fields = {} if name.startswith("_") else self._fields_by_attribute()
        if name not in fields:
            hint = did_you_mean(name, fields)
            raise AttributeError(f"this result has no field '{name}'. {hint}".rstrip())
        return self[fields[name]]

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._fields_by_attribute()})

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("a result of rlite cannot be pickled: keep its numbers, or use saveRDS")

    def __str__(self) -> str:
        return self._printed.text()

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str | None:
        return render_html("notebook", {"view": self._printed})

    @cached_property
    def _printed(self) -> View:
        with recording(self._session) as views, entering(self._session) as ctx:
            print_value(ctx.interpreter, self._value, ctx.env)
        return Stack(*views)

    def _fields_by_attribute(self) -> dict[str, str]:
        return {name.replace(".", "_"): name for name in self.keys()}

    def _call(self, function: str, /, *others: object, **named: object) -> Any:
        return from_r(self._session, call(self._session, function, self, *others, named=named))


class HypothesisTest(Result):
    """The result of a test, with its main numbers as plain floats."""

    @property
    def statistic(self) -> float:
        return float(self["statistic"].iloc[0])

    @property
    def p_value(self) -> float:
        return float(self["p.value"])

    @property
    def estimate(self) -> float | pd.Series[float] | None:
        """One number or, as when two means are compared, a Series."""
        if "estimate" not in self:
            return None
        estimate: pd.Series[float] = pd.Series(self["estimate"])
        return float(estimate.iloc[0]) if len(estimate) == 1 else estimate

    @property
    def conf_int(self) -> tuple[float, float] | None:
        """The confidence interval, if the test gives one."""
        if "conf.int" not in self:
            return None
        lower, upper = self["conf.int"]
        return float(lower), float(upper)


class Model(Result):
    """Anything that predicts."""

    @property
    def coefficients(self) -> pd.Series[float]:
        return _series(self._call("coef"))

    @property
    def residuals(self) -> pd.Series[float]:
        """What R's `residuals()` gives, under the index of the data."""
        return self._with_own_index(_series(self._call("residuals")))

    @property
    def fitted(self) -> pd.Series[float]:
        return self._with_own_index(_series(self._call("fitted")))

    def summary(self) -> Result:
        return Result(self._session, call(self._session, "summary", self))

    @overload
    def predict(
        self,
        new: Data | None = None,
        *,
        interval: Literal["none"] | None = None,
        type: Literal["link", "response"] | None = None,
    ) -> pd.Series[float]: ...

    @overload
    def predict(
        self,
        new: Data | None = None,
        *,
        interval: Literal["confidence", "prediction"],
        level: float | None = None,
        weights: object = None,
    ) -> pd.DataFrame: ...

    def predict(
        self,
        new: Data | None = None,
        *,
        interval: str | None = None,
        level: float | None = None,
        type: str | None = None,
        weights: object = None,
    ) -> pd.Series[float] | pd.DataFrame:
        """Predict at the rows of `new`, under their index, or else at those of the fit.

        With an `interval`, the columns are `fit`, `lwr` and `upr`. `weights` are those of the new
        cases. For a `glm`, `type="response"` gives means rather than values of the link.
        """
        table = None if new is None else Table(new)
        newdata = None if table is None else self._predictors_in(table)
        result = self._call(
            "predict", newdata=newdata, interval=interval, level=level, type=type, weights=weights
        )
        predicted = _series(result)
        if newdata is None:
            return self._with_own_index(predicted)
        predicted.index = index_from(row_names_of(newdata))
        return predicted

    def confint(
        self, terms: str | Sequence[str] | None = None, level: float = 0.95
    ) -> pd.DataFrame:
        """Confidence intervals for some of the coefficients, or for all."""
        bounds = self._call("confint", parm=terms, level=level)
        if isinstance(bounds, pd.Series):
            # For one coefficient of a glm, R drops the row's name.
            name = self.coefficients.index if terms is None else pd.Series(terms)
            return bounds.to_frame().T.set_axis(list(name))
        return pd.DataFrame(bounds)

    @property
    def _parts(self) -> ModelParts[Any] | None:
        source = self._value.source if isinstance(self._value, Record) else None
        return source if isinstance(source, ModelParts) else None

    def _predictors_in(self, table: Table) -> List:
        if self._parts is None:
            return table.to_frame()
        observed = self._parts.observed
        codes = (
            *observed.codes[observed.frame.terms.has_response :],
            *observed.extra_codes.values(),
        )
        wanted = mentioned_names(Call("list", codes))
        for name in observed.inputs.keys() - set(table.names):
            # A likely misspelling comes along, so that the error can point to it.
            wanted.update(other for other in table.names if did_you_mean(name, [other]))
        return table.to_frame(wanted)

    def _with_own_index(self, by_row: ByRow) -> ByRow:
        """Rows that `na.exclude` puts back have lost track of the index."""
        frame = None if self._parts is None else self._parts.frame
        if frame is not None and frame.na_action == "na.exclude":
            by_row.index = index_from(frame.labels_with_omitted)
        return by_row


class Fit(Model):
    """A model fitted by `lm` or `glm`."""

    def vcov(self) -> pd.DataFrame:
        """The covariance matrix of the coefficients."""
        return pd.DataFrame(self._call("vcov"))

    def anova(self, *others: Fit, test: str | None = None) -> pd.DataFrame:
        """Sequential tests of the terms or, given other fits, tests of each against the last."""
        return pd.DataFrame(self._call("anova", *others, test=test))

    def diagnose(self) -> pd.DataFrame:
        """What is wrong with the fit, one row a finding. It is empty if nothing was found.

        `rows` lists the index labels of the outlying and the influential rows.
        """
        diagnosis = call(self._session, "diagnose", self)
        table, parts = pd.DataFrame(from_r(self._session, diagnosis)), self._parts
        assert parts is not None
        numbers = from_r(self._session, diagnosis.attrs["rows"])
        used = np.arange(parts.frame.full_height) if parts.frame.rows is None else parts.frame.rows
        index = index_from(parts.frame.labels)
        rows = [
            index[np.isin(used + 1, numbers.get(name, []))].tolist() for name in table["finding"]
        ]
        return table.assign(rows=pd.Series(rows, dtype=object))

    def report(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        units: Mapping[str, str] | None = None,
        at: Data | Sequence[float] | float | None = None,
        cases: str | None = None,
    ) -> Result | None:
        """Explain the fit in words and plots, in a .html or .txt file or else as a `Result`.

        `units` names those of any variable, `at` holds values to predict at, and `cases` is the
        plural noun for the rows.
        """
        named = {
            "file": None if path is None else os.path.abspath(os.path.expanduser(path)),
            "units": pd.Series(units) if units else None,
            "at": Table(at).to_frame() if isinstance(at, Mapping) else at,
            "cases": cases,
        }
        report = call(self._session, "report", self, named=named)
        return Result(self._session, report) if path is None else None


def from_r(session: Session, value: Value) -> Any:
    """Python data for a value, or the kind of `Result` that fits it."""

    def wrap(x: Value) -> object:
        if x.inherits("POSIXlt"):
            return from_r(session, call(session, "as.POSIXct", x))
        if x.inherits("htest"):
            return HypothesisTest(session, x)
        if x.inherits("lm"):
            return Fit(session, x)
        with entering(session) as ctx:
            predicts = ctx.find_method("predict", x) is not None
        return Model(session, x) if predicts else Result(session, x)

    with entering(session):
        return to_python(value, wrap)


def _series(numbers: Any) -> pd.Series[float]:
    """Numbers with labels. Intervals, and fits of several responses, give a frame instead."""
    is_labelled = isinstance(numbers, pd.Series | pd.DataFrame)
    return cast("pd.Series[float]", numbers if is_labelled else pd.Series(numbers))
