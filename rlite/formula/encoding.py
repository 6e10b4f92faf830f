"""The third stage: how each variable becomes columns. An encoding is kept for prediction."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from rlite.errors import RError, warn
from rlite.formula.frame import ModelFrame
from rlite.formula.terms import Terms
from rlite.numerics.arrays import Floats
from rlite.numerics.design import Coded, Column, Design, Grouping, Numbers
from rlite.values import Atomic, Character, Integer, Logical, Value
from rlite.values.attributes import is_numeric
from rlite.values.coercion import doubles
from rlite.values.factors import (
    as_factor,
    codes_in_levels,
    drop_unused_levels,
    is_factor,
    levels_of,
    make_factor,
)
from rlite.values.indexing import select

MAX_COLUMNS = 10_000
# A factor is absorbed once its indicators would be most of the work.
_LEVELS_TO_ABSORB, _ROWS_TO_ABSORB = 8, 2000
_TRUTH_VALUES = Character.of(("FALSE", "TRUE"))


class Coding(NamedTuple):
    """A matrix with a row for each level of a factor, and the suffix that names each column."""

    matrix: Floats
    suffixes: Sequence[str]
    # How R reports it: the name of a contrast function, or the matrix.
    description: Value


# Gives the contrasts for a factor, from its name in the model frame and its value.
Contrasts: TypeAlias = Callable[[str, Integer], Coding]


class Part(NamedTuple):
    """One variable's share in a column: a column of its own, or of one of its codings."""

    variable: int
    column: int
    # For a factor, the value at each code, after a NaN for missing.
    table: Floats | None

    @property
    def key(self) -> tuple[int, bytes | int]:
        return self.variable, self.column if self.table is None else self.table.tobytes()


class Encoding:
    """The columns of a design, by name and by what they are the product of."""

    def __init__(
        self, terms: Terms, variables: Sequence[Value], contrasts: Contrasts | None = None
    ) -> None:
        """`variables` are as `prepared` gives them."""
        self.terms = terms
        self.levels = {
            at: levels_of(variable)
            for at, variable in enumerate(variables)
            if is_factor(variable) and at in terms.predictors
        }
        self.codings = {at: self._coding(at, variables[at], contrasts) for at in self.levels}
        self.names: list[str] = ["(Intercept)"] * terms.has_intercept
        # The term of each column, counted from 1; the intercept's is 0.
        self.assign: list[int] = [0] * terms.has_intercept
        self.parts: list[tuple[Part, ...]] = [()] * terms.has_intercept
        # With no intercept, the first factor stands in for it.
        self._lacks_baseline = not terms.has_intercept
        for term, members in enumerate(terms.members):
            if terms.has_response and members == [0]:
                warn("the response appeared on the right-hand side and was dropped")
            else:
                self._add_term(term, [self._choices(term, at, variables[at]) for at in members])
        # A part that several columns share becomes one source, which the design reads once.
        self._distinct_parts = {part.key: part for parts in self.parts for part in parts}
        self._part_keys = [[part.key for part in parts] for parts in self.parts]

    def _coding(self, at: int, factor: Value, contrasts: Contrasts | None) -> Coding:
        name, levels = self.terms.column_names[at], self.levels[at].strings()
        if len(levels) < 2:
            held = f"only the one level '{levels[0]}'" if levels else "no values"
            raise RError(
                "contrasts can be applied only to factors with 2 or more levels",
                f"{name} has {held} in the rows that are used, so it can explain nothing.",
            )
        _check_width(len(levels), f"{name} has {len(levels):,} different values. ")
        assert contrasts is not None and isinstance(factor, Integer)
        return contrasts(name, factor)

    def _choices(self, term: int, at: int, variable: Value) -> list[tuple[str, Part]]:
        """The name and the part of each column that a variable brings to a term."""
        label = self.terms.variable_labels[at]
        if at not in self.levels:
            return [
                (label + end, Part(at, index, None))
                for index, end in enumerate(_suffixes(variable))
            ]
        matrix, suffixes, _ = self.codings[at]
        if self._lacks_baseline or self.terms.needs_every_level(term, at):
            matrix, suffixes = np.eye(len(matrix)), self.levels[at].strings()
            self._lacks_baseline = False
        tables = np.full((len(suffixes), len(matrix) + 1), np.nan)
        tables[:, 1:] = matrix.T
        return [(label + end, Part(at, index, tables[index])) for index, end in enumerate(suffixes)]

    def _add_term(self, term: int, choices: list[list[tuple[str, Part]]]) -> None:
        _check_width(len(self.names) + math.prod(map(len, choices)))
        # The first variable varies fastest.
        for combination in product(*reversed(choices)):
            names, parts = zip(*reversed(combination), strict=True)
            self.names.append(":".join(names))
            self.parts.append(parts)
            self.assign.append(term + 1)

    def design(self, frame: ModelFrame, variables: Sequence[Value]) -> Design:
        """The design for a frame whose factors, among `variables`, have this encoding's levels."""
        sources = {
            key: _source(part, variables[part.variable], frame)
            for key, part in self._distinct_parts.items()
        }
        columns: list[Column] = [[sources[key] for key in keys] for keys in self._part_keys]
        is_large = self.levels and frame.height >= _ROWS_TO_ABSORB
        return Design(frame.height, columns, self._grouping(variables) if is_large else None)

    def _grouping(self, variables: Sequence[Value]) -> Grouping | None:
        """The columns of the largest factor that has a term to itself, and the intercept."""
        alone = [
            term[0] for term in self.terms.members if len(term) == 1 and term[0] in self.levels
        ]
        at = max(alone, key=lambda at: len(self.levels[at]), default=None)
        if at is None or len(self.levels[at]) < _LEVELS_TO_ABSORB:
            return None
        factor, ones = variables[at], np.ones(len(self.levels[at]) + 1)
        assert isinstance(factor, Integer)
        tables = {
            position: parts[0].table if parts else ones
            for position, parts in enumerate(self.parts)
            if all(part.variable == at for part in parts)
        }
        return Grouping(factor.data, np.array(list(tables.values())).T, np.array(list(tables)))

    def conformed(self, frame: ModelFrame, originals: Sequence[Value]) -> list[Value]:
        """New data's variables, checked against the fit's and given its levels."""
        variables = list(frame.variables)
        for at in self.terms.predictors:
            name, new, old = self.terms.column_names[at], variables[at], originals[at]
            assert isinstance(new, Atomic)
            kinds = data_class(old), data_class(new)
            is_unknown = isinstance(new, Logical) and new.is_na().all()
            if kinds[0] != kinds[1] and not {*kinds} <= _CATEGORICAL and not is_unknown:
                raise RError(
                    f"variable '{name}' was fitted with type \"{kinds[0]}\" "
                    f'but type "{kinds[1]}" was supplied'
                )
            if at in self.levels:
                variables[at] = in_levels(frame.select(new), self.levels[at], name)
        return variables


_CATEGORICAL = {"factor", "ordered", "character"}


def encode(
    frame: ModelFrame, contrasts: Contrasts, drop_levels: bool = True
) -> tuple[Encoding, Design]:
    terms, variables = frame.terms, prepared(frame, drop_levels)
    # Plain numeric variables always encode alike, which spares a fit in a loop the work.
    is_plain = not any(variables[at].attrs for at in terms.predictors)
    encoding: Encoding | None = terms.cache.get("encoding") if is_plain else None
    if encoding is None:
        encoding = Encoding(terms, variables, contrasts)
        # A response that is also a term is warned of in every fit.
        if is_plain and not (terms.has_response and [0] in terms.members):
            terms.cache["encoding"] = encoding
    return encoding, encoding.design(frame, variables)


def prepared(frame: ModelFrame, drop_levels: bool = True) -> list[Value]:
    """The frame's variables, with each categorical predictor as a factor of the rows in use."""
    variables = list(frame.variables)
    for at in frame.terms.predictors:
        variable = variables[at]
        if isinstance(variable, Logical) and len(variable) == frame.full_height:
            variables[at] = frame.select(make_factor(variable.data.astype(np.intp), _TRUTH_VALUES))
        elif isinstance(variable, Character) or is_factor(variable):
            if len(variable) != frame.full_height:
                raise RError(f"{frame.terms.column_names[at]} is a matrix of text, not of numbers")
            factor = as_factor(frame.select(as_factor(variable)))  # type: ignore[arg-type]
            should_drop = drop_levels or isinstance(variable, Character)
            variables[at] = drop_unused_levels(factor) if should_drop else factor
            if "contrasts" in factor.attrs and "contrasts" not in variables[at].attrs:
                name = frame.terms.column_names[at]
                warn(f"contrasts dropped from factor {name} due to missing levels")
    return variables


def in_levels(variable: Value, levels: Character, name: str) -> Integer:
    """A variable as a factor with given levels, which must cover it."""
    assert isinstance(variable, Atomic)
    codes = codes_in_levels(variable, levels)
    unseen = np.flatnonzero((codes < 0) & ~variable.is_na())
    if len(unseen):
        new = levels_of(drop_unused_levels(as_factor(select(variable, unseen)))).strings()
        raise RError(
            f"factor {name} has new level{'s' * (len(new) > 1)} {', '.join(new)}",
            f"The model knows only {', '.join(levels.strings()[:20])}.",
        )
    return make_factor(codes, levels)


def data_class(variable: Value) -> str:
    """The kind of a variable, in R's words."""
    if is_factor(variable):
        return "ordered" if variable.inherits("ordered") else "factor"
    if isinstance(variable, Logical | Character):
        return variable.typeof
    if len(dim := variable.dim or ()) == 2:
        return f"nmatrix.{dim[1]}"
    return "numeric" if is_numeric(variable) else "other"


def _suffixes(variable: Value) -> list[str]:
    dim = variable.dim or ()
    if len(dim) != 2 or dim[1] == 1:
        return [""]
    names = variable.dimnames[1]
    return [str(number + 1) for number in range(dim[1])] if names is None else names.strings()


def _source(part: Part, variable: Value, frame: ModelFrame) -> Numbers | Coded:
    assert isinstance(variable, Atomic)
    if part.table is not None:
        return Coded(variable.data, part.table)
    keeps_na = frame.na_action == "na.pass"
    data = doubles(variable) if keeps_na else variable.data
    if "dim" in variable.attrs:
        data = data[part.column * frame.full_height :][: frame.full_height]
    return Numbers(data, frame.rows)


def _check_width(columns: int, cause: str = "") -> None:
    if columns > MAX_COLUMNS:
        raise RError(
            f"this model is too large: it has at least {columns:,} coefficients",
            f"{cause}The limit is {MAX_COLUMNS:,}.",
        )
