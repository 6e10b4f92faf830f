"""The second stage: a formula's variables evaluated, and the rows that a model uses.

The variables stay whole. A subset or missing values only set `rows`, so no data are copied.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from rlite.errors import RError, caution
from rlite.formula.terms import Terms
from rlite.numerics.arrays import Indices, Mask
from rlite.syntax.deparse import deparse_line
from rlite.values import (
    NULL,
    Atomic,
    Character,
    Environment,
    Function,
    Integer,
    List,
    Symbol,
    Value,
)
from rlite.values.arithmetic import overflow_to_double
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import as_character
from rlite.values.frame_indexing import rows_of, take_row_names
from rlite.values.frames import as_labels, height, is_frame, make_frame, row_names_of
from rlite.values.lazy import LazyText, RowNumbers
from rlite.values.names import make_unique
from rlite.values.subscripts import positions_of

Evaluate: TypeAlias = Callable[[Value, Environment], Value]
NaAction: TypeAlias = Literal["na.omit", "na.exclude", "na.fail", "na.pass"]


class ModelFrame:
    """The variables of `terms`, with `extras` such as "(weights)", for some of their rows."""

    def __init__(
        self,
        terms: Terms,
        variables: list[Value],
        extras: Mapping[str, Value],
        row_names: Atomic,
        subset: Value | None = None,
        na_action: NaAction = "na.omit",
    ) -> None:
        self.terms = terms
        self.variables = variables
        self.extras = extras
        self.na_action = na_action
        self.full_height = len(row_names)
        # The rows in use, or `None` for all.
        self.rows: Indices | None = None
        # Which rows of the subset were dropped for missing values.
        self.omitted: Indices | None = None
        self._subset_names = row_names
        if subset is not None:
            names = as_character(row_names) if isinstance(subset, Character) else None
            self.rows = positions_of(subset, self.full_height, names)
            self._subset_names = take_row_names(row_names, self.rows)
        self._drop_incomplete_rows()
        self.height = self.full_height if self.rows is None else len(self.rows)

    def select(self, variable: Value) -> Value:
        """The rows in use of a variable."""
        return variable if self.rows is None else rows_of(variable, self.rows)

    @cached_property
    def row_names(self) -> Atomic:
        names = self._subset_names
        if self.omitted is not None:
            names = names.take(np.delete(np.arange(len(names)), self.omitted))
        if type(names) is Character and self.na_action in ("na.omit", "na.exclude"):
            # Names that come from the response may repeat.
            return LazyText(len(names), lambda: Character.of(make_unique(names.strings())))
        return names

    @cached_property
    def labels(self) -> Character:
        """The row names as text, which label residuals and fitted values."""
        return as_labels(self.row_names)

    @property
    def labels_with_omitted(self) -> Character:
        return as_labels(self._subset_names)

    def omission_record(self) -> Value:
        """The dropped rows as R records them in an `na.action` attribute, or NULL."""
        if self.omitted is None:
            return NULL
        names = self.labels_with_omitted.take(self.omitted)
        return Integer.of(self.omitted + 1, names).with_class(self.na_action.removeprefix("na."))

    def to_data_frame(self) -> List:
        columns = [*zip(self.terms.column_names, self.variables, strict=True), *self.extras.items()]
        selected = [(name, self._as_column(value)) for name, value in columns]
        return make_frame(selected, self.row_names)

    def _as_column(self, variable: Value) -> Value:
        column = self.select(variable)
        if column is variable or "dim" not in variable.attrs:
            return column.with_attr("names", None)
        # A basis such as `poly` keeps what it knows of its construction.
        return column.with_attrs({**variable.attrs, **column.attrs})

    def _drop_incomplete_rows(self) -> None:
        if self.na_action == "na.pass":
            return
        incomplete: Mask | None = None
        for variable in (*self.variables, *self.extras.values()):
            if isinstance(variable, Atomic) and variable.has_na():
                missing = variable.is_na()
                if len(missing) > self.full_height:
                    missing = np.asarray(missing.reshape(-1, self.full_height).any(axis=0))
                incomplete = missing if incomplete is None else incomplete | missing
        if self.rows is not None:
            known = np.zeros(self.full_height, dtype=bool) if incomplete is None else incomplete
            incomplete = np.append(known, True).take(self.rows, mode="clip")
        if incomplete is None or not incomplete.any():
            return
        if self.na_action == "na.fail":
            raise RError("missing values in object", "na.fail allows no row to have any.")
        self.omitted = np.flatnonzero(incomplete)
        self.rows = np.flatnonzero(~incomplete) if self.rows is None else self.rows[~incomplete]


def scope_for(data: Value | None, enclosure: Environment) -> Environment:
    """Where a formula's variables are looked up: in the data, then where it was written."""
    if data is None or isinstance(data, Environment):
        return data or enclosure
    if not isinstance(data, List):
        kind = (
            "a data.frame, not a matrix or an array"
            if data.dim
            else "a data.frame, environment, or list"
        )
        raise RError(f"'data' must be {kind}", f"It is {describe(data)}.{_advice_on(data)}")
    # Reversed, so that the first of two equal names wins.
    names = data.name_list()
    return Environment(enclosure, dict(zip(names[::-1], data.items[::-1], strict=True)), "data")


def _advice_on(data: Value) -> str:
    if isinstance(data, Function):
        return " Was the data frame that you meant ever assigned to that name?"
    if isinstance(data, Character) and len(data) == 1:
        return " Give the data frame itself, without quotes; a file must first be read."
    return " Convert it with as.data.frame()." if data.dim else ""


def evaluate_variables(
    codes: Sequence[Value], scope: Environment, evaluate: Evaluate
) -> list[Value]:
    token = overflow_to_double.set(True)
    try:
        return [
            (scope.get(code.name) if isinstance(code, Symbol) else None) or evaluate(code, scope)
            for code in codes
        ]
    finally:
        overflow_to_double.reset(token)


def checked_height(names: Sequence[str], variables: Sequence[Value], default: int) -> int:
    """The number of rows that all the variables have."""
    rows = height(variables[0]) if variables else default
    for name, variable in zip(names, variables, strict=True):
        if not isinstance(variable, Atomic):
            hint = f"{name} is {describe(variable)}."
            if variable is NULL or variable.typeof == "closure":
                hint += " Check its spelling against the columns of the data."
            elif is_frame(variable):
                hint += " Pick the column itself, with $ or [[ ]]."
            raise RError(f"invalid type ({variable.typeof}) for variable '{name}'", hint)
        if height(variable) != rows:
            raise RError(
                f"variable lengths differ (found for '{name}')",
                f"{name} has {height(variable)} values, but {names[0]} has {rows}.",
            )
    return rows


def row_names_for(data: Value | None, response: Value | None, rows: int) -> Atomic:
    if data is not None and is_frame(data) and height(data) == rows:
        return row_names_of(data)
    if response is not None and response.attrs:
        names = response.dimnames[0] if response.dim else response.names
        if names is not None:
            return names
    return RowNumbers(rows)


def caution_about_arithmetic(terms: Terms, variables: Sequence[Value]) -> None:
    """Warn of `x^2`, `1/x` and `lag(x)`, which in a formula do not do what they seem to."""
    for name, variable in zip(terms.variable_labels, variables, strict=True):
        if name.startswith(("lag(", "stats::lag(")) and variable.inherits("ts"):
            caution(
                f"in a formula, {name} does not shift its values",
                "A fit pairs values by position, not by time. Align them with ts.intersect().",
            )
    for text in map(deparse_line, terms.voided):
        caution(f"in a formula, {text} adds no term", f"For the arithmetic, write I({text}).")
    for at, power in terms.powered:
        if is_numeric(variables[at]):
            name = terms.variable_labels[at]
            caution(
                f"in a formula, {name}^{power} means just {name}",
                f"For the power itself, write I({name}^{power}).",
            )
