"""A fit as the report speaks of it: its kind, its variables with their units, and its findings."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from rlite.formula.encoding import Encoding, prepared
from rlite.formula.frame import ModelFrame
from rlite.numerics.arrays import Floats, Indices
from rlite.report.phrases import count, datum, figure, one_line, p_value, with_unit
from rlite.stats.findings.diagnosis import Diagnosis, diagnose, problem_of
from rlite.stats.findings.problem import Problem
from rlite.stats.first_course import variation
from rlite.stats.linear_model import LinearFit
from rlite.syntax.deparse import deparse_line
from rlite.values import Atomic, Call, Double, Symbol, Value
from rlite.values.coercion import as_character, doubles
from rlite.values.factors import is_factor
from rlite.values.names import backticked

Kind: TypeAlias = Literal["line", "curve", "groups", "several", "mean"]
# R's `format`, which knows dates and times.
Spell: TypeAlias = Callable[[Value], list[str]]

LEVEL = 0.95
MOST_POINTS = 3000
_LOG_BASES = {"log": math.e, "log2": 2.0, "log10": 10.0}
_TIME_UNITS = {"Date": "days", "POSIXct": "seconds"}


class Variable(NamedTuple):
    """A numeric variable in the rows of the fit. `code` gives it as plain numbers in a formula."""

    name: str
    code: str
    values: Floats
    unit: str = ""
    # For a logarithm, its base and the variable that it is the logarithm of.
    logged: tuple[float, Variable] | None = None
    # For a date or a time, how to write one.
    spell: Callable[[float], str] | None = None

    @property
    def title(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit and not self.spell else self.name

    def amount(self, number: float, error: float = math.nan) -> str:
        return with_unit(figure(number, error), self.unit)

    def size(self, number: float) -> str:
        """A measure of scatter, to three digits."""
        return self.amount(number, number)

    def bare(self, number: float, digits: int = 4) -> str:
        return self.spell(number) if self.spell else datum(number, digits)

    def value(self, number: float) -> str:
        return self.bare(number) if self.spell else with_unit(datum(number), self.unit)

    def span(self, low: float, high: float) -> str:
        return self.value(low) if low == high else f"{self.bare(low)} to {self.value(high)}"


class Factor(NamedTuple):
    name: str
    levels: list[str]
    # Each row's level, counted from 0.
    codes: Indices


@dataclass
class Subject:
    """`inputs` are the values of the names that the formula's right-hand side reads.

    The code in the report calls the fit `name`, and starts with the lines of `setup`.
    """

    fit: LinearFit
    frame: ModelFrame
    encoding: Encoding
    inputs: Mapping[str, Value]
    spell: Spell
    units: Mapping[str, str] = field(default_factory=dict)
    cases: str = "rows"
    name: str = "fit"
    setup: tuple[str, ...] = ()
    # The code of the fit's `subset` argument.
    subset: str = ""

    @cached_property
    def kind(self) -> Kind:
        if self.centred.rank < 2:
            return "mean"
        if len(self.in_terms) == 1 and self.factors:
            return "groups"
        sources = {tuple(self._sources[at]) for at in self.in_terms}
        if len(self.predictors) == 1 == len(sources) and not self.factors:
            return "line" if self.fit.design.width - self.fit.has_intercept == 1 else "curve"
        return "several"

    @cached_property
    def problem(self) -> Problem:
        return problem_of(self.fit, {name: x.values for name, x in self.predictors.items()})

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return diagnose(self.fit, self.problem.predictors)

    @cached_property
    def centred(self) -> LinearFit:
        """The fit with an intercept, whether or not it was given one."""
        if self.fit.has_intercept:
            return self.fit
        return self.problem.with_intercept().fit()

    @property
    def through_origin(self) -> bool:
        """Whether the fit has no intercept, not even one that a factor's levels amount to."""
        return self.centred.rank > self.fit.rank

    @property
    def measured(self) -> LinearFit:
        """The fit whose R-squared and F the report gives."""
        return self.fit if self.through_origin else self.centred

    @property
    def can_test(self) -> bool:
        return self.fit.residual_df > 0 and not self.fit.is_exact

    @cached_property
    def used(self) -> Indices:
        """The rows that have any weight."""
        weights = self.fit.weights
        return np.arange(self.frame.height) if weights is None else np.flatnonzero(weights)

    @cached_property
    def weights(self) -> Floats:
        return np.ones(self.frame.height) if self.fit.weights is None else self.fit.weights

    @cached_property
    def fitted(self) -> Floats:
        """The fitted values, less any offset."""
        return self.fit.solution.predict(self.fit.design)

    def limits(self, x: Variable) -> tuple[float, float]:
        values = x.values if self.fit.weights is None else x.values[self.used]
        # A term such as `is.na(x)` keeps rows in which x is missing.
        return float(np.fmin.reduce(values)), float(np.fmax.reduce(values))

    def mean(self, values: Floats) -> float:
        return float(np.average(values, weights=self.fit.weights))

    def sd(self, values: Floats) -> float:
        """The SD over n."""
        return math.sqrt(self.mean((values - self.mean(values)) ** 2))

    def row_names(self, rows: Indices) -> list[str]:
        return [one_line(label) for label in self.frame.labels.take(rows).strings()]

    def data_rows(self, rows: Indices) -> Indices:
        """Where rows of the fit stand in the data, counted from 1."""
        return 1 + (rows if self.frame.rows is None else self.frame.rows[rows])

    @cached_property
    def y(self) -> Variable:
        response = self.variable(0)
        if self.fit.offset is None:
            return response
        name = f"{response.name} less the offset"
        return response._replace(name=name, values=self.problem.response, logged=None)

    @property
    def x(self) -> Variable:
        """The one predictor of a line or a curve."""
        return next(iter(self.predictors.values()))

    @property
    def factor(self) -> Factor:
        """The one factor of a comparison of groups."""
        return next(iter(self.factors.values()))

    @cached_property
    def in_terms(self) -> list[int]:
        """The variables that the design is made from."""
        return sorted({part.variable for parts in self.encoding.parts for part in parts})

    @cached_property
    def factors(self) -> dict[int, Factor]:
        variables = prepared(self.frame)
        return {
            at: Factor(
                one_line(self._factor_name(at)),
                [one_line(level) for level in levels.strings()],
                doubles(variables[at].bare()).astype(np.intp) - 1,
            )
            for at, levels in self.encoding.levels.items()
        }

    def _factor_name(self, at: int) -> str:
        """A reader knows `factor(cyl)` as cyl."""
        code = self.frame.terms.variables[at]
        is_wrapped = isinstance(code, Call) and code.head in ("factor", "as.factor")
        sources = self._sources[at]
        if is_wrapped and len(sources) == 1 and deparse_line(code).endswith(f"({sources[0]})"):
            return sources[0]
        return self.frame.terms.column_names[at]

    @cached_property
    def predictors(self) -> dict[str, Variable]:
        """The numeric predictors. Terms made from one variable, as in `poly`, count as that one."""
        found: list[Variable] = []
        for at in (at for at in self.in_terms if at not in self.encoding.levels):
            is_single = len(self.frame.variables[at]) == self.frame.full_height
            if self.is_free(at):
                found.append(self.variable(at))
            else:
                raw = [self.numeric_input(name) for name in self._sources[at]]
                found += [x for x in raw if x] or [self.variable(at)] * is_single
        return {x.name: x for x in found}

    def stands_alone(self, at: int) -> bool:
        """Whether a variable has one term, and can change while all other terms stay the same."""
        terms = [members for members in self.frame.terms.members if at in members]
        return terms == [[at]] and self.is_free(at)

    def is_free(self, at: int) -> bool:
        """Whether a variable is one column, and can change while the other variables stay."""
        is_single = len(self.frame.variables[at]) == self.frame.full_height
        return is_single and not self._shares_a_source(at)

    @cached_property
    def columns(self) -> dict[str, Value]:
        """The columns of the data that the terms are made from, by name."""
        terms = self.frame.terms
        columns: dict[str, Value | None] = {}
        own = dict(zip(terms.column_names, self.frame.variables, strict=True))
        for at in (*self.in_terms, *terms.offsets):
            known = {name: self.inputs.get(name) or own.get(name) for name in self._sources[at]}
            usable = {name: value for name, value in known.items() if self._is_column(value)}
            columns |= usable or {terms.column_names[at]: self.frame.variables[at]}
        return {name: value for name, value in columns.items() if value and self._is_column(value)}

    def numeric_input(self, name: str) -> Variable | None:
        value = self.columns.get(name)
        if value is None or value.typeof not in ("double", "integer") or is_factor(value):
            return None
        return self._variable(Symbol(name) if name in self.inputs else None, name, value)

    def variable(self, at: int) -> Variable:
        terms = self.frame.terms
        return self._variable(terms.variables[at], terms.column_names[at], self.frame.variables[at])

    def _variable(self, code: Value | None, name: str, value: Value) -> Variable:
        values = doubles(self.frame.select(value.bare()))
        text = backticked(name) if isinstance(code, Symbol) else name
        x = Variable(one_line(name), text, values, self.units.get(name, ""))
        if unit := next((unit for kind, unit in _TIME_UNITS.items() if value.inherits(kind)), None):
            attrs = {key: value.attrs[key] for key in ("class", "tzone") if key in value.attrs}
            return x._replace(
                code=f"as.numeric({text})",
                unit=unit,
                spell=lambda number: self.spell(Double.of(number).with_attrs(attrs))[0],
            )
        if value.inherits("difftime") and not x.unit:
            return x._replace(unit=as_character(value.attrs["units"]).strings()[0])
        if isinstance(code, Call) and code.head in _LOG_BASES and len(code.args) == 1:
            base, inner = _LOG_BASES[code.head], code.args[0]
            label = inner.name if isinstance(inner, Symbol) else deparse_line(inner)
            plain = Variable(one_line(label), label, base**values, self.units.get(label, ""))
            return x._replace(logged=(base, plain))
        return x

    def _is_column(self, value: Value | None) -> bool:
        return isinstance(value, Atomic) and len(value) == self.frame.full_height

    @cached_property
    def _sources(self) -> list[list[str]]:
        """For each variable, the columns that its code reads."""
        return [list(dict.fromkeys(self._read_by(code))) for code in self.frame.terms.variables]

    def _read_by(self, code: Value) -> list[str]:
        if isinstance(code, Symbol):
            return [code.name] if self._is_column(self.inputs.get(code.name)) else []
        if not isinstance(code, Call):
            return []
        if code.head in ("$", "[[", "["):
            return [deparse_line(code)]
        return [name for argument in code.args for name in self._read_by(argument)]

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(name for at in self.in_terms for name in self._sources[at])

    def _shares_a_source(self, at: int) -> bool:
        return any(self._uses[name] > 1 for name in self._sources[at])

    def _free_intercept(self) -> dict[str, object] | None:
        """For a fit through the origin, the intercept that the data would choose."""
        if not self.through_origin or not self.fit.rank or not self.centred.residual_df:
            return None
        value, error, _, p = self.centred.coefficient_table()[0]
        return {"value": self.y.amount(value, error), "p": p_value(p), "is_clear": p < 1 - LEVEL}

    @cached_property
    def fields(self) -> dict[str, object]:
        """What every template of the report may use."""
        fit, has_x = self.fit, self.kind in ("line", "curve")
        only_factor = self.factor.name if self.kind == "groups" else ""
        return {
            "kind": self.kind,
            "model": self.kind if has_x else "model",
            "y": self.y.name,
            "x": self.x.name if has_x else only_factor,
            "cases": self.cases,
            "Cases": self.cases[:1].upper() + self.cases[1:],
            "n": count(fit.observations),
            "is_small": fit.observations < 30,
            "plotted": count(MOST_POINTS) if fit.observations > MOST_POINTS else "",
            "df": count(fit.residual_df),
            "is_saturated": not fit.residual_df,
            "is_exact": fit.is_exact,
            "is_constant": not variation(self.measured).total,
            "is_binary": bool(((self.y.values == 0) | (self.y.values == 1)).all()),
            "leaves_only_rounding": self.diagnosis.leaves_only_rounding,
            "can_test": self.can_test,
            "is_weighted": fit.weights is not None,
            "through_origin": self.through_origin,
            "free_intercept": self._free_intercept(),
            "found": self.diagnosis.names,
            "fit": self.name,
        }
