"""The call of a fitting function, with only those columns of the data that its code names."""

from __future__ import annotations

from functools import lru_cache
from typing import TypeAlias

import pandas as pd
from numpy.typing import ArrayLike

from rlite.api.calling import as_typed, entering
from rlite.api.dask_frames import DaskTable, is_dask_frame
from rlite.api.incoming import Data, Table, common_index, to_value, to_vector
from rlite.errors import RError, did_you_mean
from rlite.formula.terms import names_in
from rlite.session import Session
from rlite.syntax.parser import parse
from rlite.syntax.trees import fresh_copy, mentioned_names
from rlite.values import Call, Logical, Symbol, Value
from rlite.values.names import make_unique

# One value for each row: an array, the name of a column, or R code on the columns.
Column: TypeAlias = str | ArrayLike
# Code of this many characters cannot nest too deeply for Python to copy.
_LONGEST_KEPT = 400


class ModelCall:
    """A formula, its data, and arguments such as `weights` that are evaluated in the data."""

    def __init__(self, formula: str, data: Data, **by_row: Column | None) -> None:
        self.session = Session()
        self._table = DaskTable(data) if is_dask_frame(data) else Table(data)
        self._env = self.session.interpreter.global_env
        self._formula = _parsed(formula, "formula")
        self._by_row = {
            name: self._code_for(name, given) for name, given in by_row.items() if given is not None
        }

    def run(self, function: str, **options: object) -> Value:
        """The fit. An option that is `None` is left out."""
        code = Call("list", [self._formula, *self._by_row.values()])
        values = {name: to_value(x, name) for name, x in options.items() if x is not None}
        arguments = {"formula": self._formula, "data": Symbol("data"), **self._by_row, **values}
        with entering(self.session) as ctx:
            self._require_known(names_in(code))
            used = mentioned_names(code)
            self._env.set("data", self._table.to_frame(None if "." in used else used))
            return ctx.evaluate(as_typed(function, arguments))

    def _code_for(self, name: str, given: Column) -> Value:
        table = self._table
        if isinstance(given, str):
            return Symbol(given) if given in table.names else _parsed(given, name)
        if isinstance(table, DaskTable):
            raise RError(
                f"for a Dask frame, '{name}' must be a column's name, or R code as a string"
            )
        if isinstance(given, pd.Series) and table.index is not None:
            common_index({"data": table.index, name: given.index})
        vector = to_vector(given, name)
        if name == "subset" and not isinstance(vector, Logical):
            raise RError(
                "'subset' must be True or False for each row",
                "R counts rows from 1 and Python from 0, so select by number before fitting.",
            )
        # A column of the same name would hide the variable.
        variable = make_unique([*table.names, name])[-1]
        self._env.set(variable, vector)
        return Symbol(variable)

    def _require_known(self, names: list[str]) -> None:
        columns = {*self._table.names, "."}
        for name in names:
            if name not in columns and self._env.where(name) is None:
                hint = f"The data have no such column. {did_you_mean(name, self._table.names)}"
                raise RError(f"object '{name}' not found", hint.rstrip())


def _parsed(text: object, name: str) -> Value:
    if not isinstance(text, str):
        raise RError(f"'{name}' must be a string", f"It is a Python {type(text).__name__}.")
    if len(text) > _LONGEST_KEPT:
        return _one_expression(text, name)
    return fresh_copy(_kept_expression(text, name))


def _one_expression(text: str, name: str) -> Value:
    # In brackets, as it would be in a call, a line may start with an operator.
    statements = parse(f"({text}\n)" if "\n" in text else text, f"<{name}>")
    if len(statements) != 1:
        raise RError(f"'{name}' must be one expression", f"It is '{text}'.")
    code = statements[0].expression
    return code.args[0] if "\n" in text and isinstance(code, Call) and code.head == "(" else code


# A loop gives the same formula each time, and parsing it is a quarter of a small fit.
_kept_expression = lru_cache(maxsize=64)(_one_expression)
