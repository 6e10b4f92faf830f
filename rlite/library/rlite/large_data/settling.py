"""Terms rewritten so that they mean, on each batch of rows, what they mean on all of them.

`I(x - mean(x))` becomes `I(x - 41.7)`, `factor(g)` gets its levels and `poly(x, 2)` its
recurrence, each from a pass over the columns that it reads. As in memory, these come from all the
rows, before `subset` and missing values drop any. What cannot be settled is refused.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from rlite.errors import RError
from rlite.formula.encoding import MAX_COLUMNS
from rlite.interpreter.matching import matched_call
from rlite.library.rlite.large_data.row_by_row import (
    depends_on_other_rows,
    library_function_name,
    require_row_by_row,
)
from rlite.library.rlite.large_data.scanning import Rows, Scanner
from rlite.numerics.arrays import Floats
from rlite.stats.partitioned import Moments, recurrence_by_passes, recurrence_sums
from rlite.stats.polynomials import Recurrence
from rlite.syntax.deparse import deparse_line
from rlite.values import NA_REAL, Atomic, Call, Character, Double, List, Logical, Symbol, Value
from rlite.values.attributes import describe
from rlite.values.coercion import doubles
from rlite.values.factors import is_factor, levels_of
from rlite.values.grouping import distinct
from rlite.values.stacking import stack_columns

_SUMMARIES: Mapping[str, Callable[[Moments], float | tuple[float, float]]] = {
    "mean": lambda x: x.mean,
    "sum": lambda x: x.total,
    "var": lambda x: x.variance,
    "sd": lambda x: math.sqrt(x.variance),
    "min": lambda x: x.least,
    "max": lambda x: x.greatest,
    "range": lambda x: (x.least, x.greatest),
}
# Summaries of dates are dates.
_KEEPS_CLASS = frozenset({"mean", "min", "max", "range"})
_FACTORS = frozenset({"factor", "as.factor", "ordered", "as.ordered"})
_NEED_ALL_ROWS = frozenset(
    {"rank", "order", "sort", "rev", "lag", "lead", "diff", "cumsum", "cumprod", "cummax", "cummin"}
    | {"median", "quantile", "IQR", "mad", "fivenum", "ntile", "ave", "unique", "duplicated"}
    | {"seq_along", "sample", "jitter", "reorder", "fct_reorder", "fct_infreq", "fct_inorder"}
    | {"fct_lump", "table", "weighted.mean", "cor", "cov"}
)
_TRUE, _FALSE = Logical.of(True), Logical.of(False)


class _Column(NamedTuple):
    moments: Moments
    attrs: Mapping[str, Value]

    def merged(self, other: _Column) -> _Column:
        return _Column(self.moments.merged(other.moments), self.attrs)


class Settler:
    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        # By the code as it was written, so that each pass runs once.
        self._settled: dict[str, Value] = {}
        self._columns: dict[str, _Column] = {}

    def variable(self, code: Value) -> Value:
        """Code that gives the variable's values for any batch of rows."""
        label = deparse_line(code)
        if not self._scanner.columns_in(code):
            raise RError(
                f"{label} does not come from the columns of the dataset",
                f"It is {describe(self._scanner.constant(code))} in the workspace, "
                "whose values cannot be matched with the rows.",
            )
        settled = self._settle(code)
        require_row_by_row(self._scanner, settled, label)
        return settled

    def for_new_data(self, code: Value) -> Value:
        """The same, but a factor is left to find its levels, so that a new one is not just NA."""
        if not isinstance(code, Call):
            return code
        name = library_function_name(self._scanner, code)
        if name in _FACTORS and len(code.args) == 1:
            return code.with_args([self.for_new_data(code.args[0])])
        # The encoding knows the order of the levels.
        return self.for_new_data(code.args[0]) if name == "relevel" else self._settle(code)

    def _settle(self, code: Value) -> Value:
        if not self._scanner.columns_in(code):
            return code
        label = deparse_line(code)
        if label not in self._settled:
            self._settled[label] = self._rewritten(code, label)
        return self._settled[label]

    def _rewritten(self, code: Value, label: str) -> Value:
        if isinstance(code, Symbol):
            return self._column(code)
        if not isinstance(code, Call) or code.head == "function":
            return code
        name = library_function_name(self._scanner, code)
        if name in _NEED_ALL_ROWS:
            # Of summaries, as in diff(range(x)), it is a constant.
            if self._scanner.columns_in(settled := self._with_settled_arguments(code)):
                raise depends_on_other_rows(label, f"{name}() needs all the rows at once.")
            return settled
        if name in _SUMMARIES:
            return self._summary(name, code)
        if name in ("length", "NROW") and len(code.args) == 1:
            moments = self._measure(Call("is.na", code.args)).moments
            return Double.of(moments.present)
        if name in _FACTORS:
            return self._factor(name, code)
        if name in ("poly", "polym"):
            return self._polynomials(code)
        rule = {"scale": self._scale, "ns": self._spline, "bs": self._spline, "cut": self._cut}
        return rule.get(name, self._with_settled_arguments)(code)

    def _with_settled_arguments(self, call: Call) -> Call:
        return call.with_args([self._settle(arg) for arg in call.args])

    def _column(self, name: Symbol) -> Value:
        """Each file has its own levels for a stored factor. They join as `rbind` joins them."""
        template = self._scanner.template.get(name.name)
        if template is None or not is_factor(template):
            return name
        levels = self._scanner.fold(f"Levels of {name.name}", name, _stored_levels, _union)
        ordered = Logical.of(template.inherits("ordered"))
        return _call(
            "factor", {"x": name, "levels": levels or levels_of(template), "ordered": ordered}
        )

    def _measure(self, code: Value) -> _Column:
        label = deparse_line(code)
        if label not in self._columns:
            task = partial(_column_of, label)
            found = self._scanner.fold(
                f"Measuring {label}", self.variable(code), task, _Column.merged
            )
            self._columns[label] = found or _Column(Moments.of(np.empty(0)), {})
        return self._columns[label]

    def _setting(self, code: Value) -> Value:
        """The value of an argument that is not by row."""
        settled = self._settle(code)
        if self._scanner.columns_in(settled):
            raise depends_on_other_rows(deparse_line(code), "Here it must be a constant.")
        return self._scanner.constant(settled)

    def _is_true(self, code: Value) -> bool:
        return bool((doubles(self._setting(code)) != 0).any())

    def _summary(self, name: str, call: Call) -> Value:
        given = _arguments(call, "x", "...", "na.rm")
        if len(call.args) != len(given) or "x" not in given or not {*given} <= {"x", "na.rm"}:
            reason = f"On a dataset, {name}() takes one variable and na.rm."
            raise depends_on_other_rows(deparse_line(call), reason)
        moments, attrs = self._measure(given["x"])
        value = Double.of(_SUMMARIES[name](moments))
        if moments.missing and not self._is_true(given.get("na.rm", _FALSE)):
            value = Double(np.full(len(value), NA_REAL))
        return value.with_attrs(dict(attrs)) if name in _KEEPS_CLASS else value

    def _scale(self, call: Call) -> Call:
        given = _arguments(call, "x", "center", "scale")
        centre, spread = (self._setting(given.get(part, _TRUE)) for part in ("center", "scale"))
        if _is_flag(centre, True):
            centre = Double.of(self._measure(given["x"]).moments.mean)
        if _is_flag(spread, True):
            about = 0.0 if _is_flag(centre, False) else float(doubles(centre)[0])
            spread = Double.of(self._measure(given["x"]).moments.spread_about(about))
        settled = {"x": self._settle(given["x"]), "center": centre, "scale": spread}
        return _call(call.function, given | settled)

    def _factor(self, name: str, call: Call) -> Value:
        given = _arguments(call, "x", "levels", "labels", "exclude", "ordered", "nmax")
        settled = {formal: self._settle(arg) for formal, arg in given.items() if formal != "levels"}
        if "levels" in given:
            return _call(call.function, settled | {"levels": self._setting(given["levels"])})
        values = self._distinct_values(given["x"])
        if name == "as.factor" and is_factor(values):
            return settled["x"]
        # The function itself says which levels it makes of these values.
        unlabelled = {formal: arg for formal, arg in settled.items() if formal != "labels"}
        model = self._scanner.constant(_call(call.function, unlabelled | {"x": values}))
        ordered = Logical.of(model.inherits("ordered"))
        return _call("factor", settled | {"levels": levels_of(model), "ordered": ordered})

    def _distinct_values(self, code: Value) -> Atomic:
        label = deparse_line(code)
        task, merge = partial(_distinct_of, label), partial(_distinct_of_both, label)
        values = self._scanner.fold(f"Levels of {label}", self.variable(code), task, merge)
        return values or Logical.missing(0)

    def _polynomials(self, call: Call) -> Call:
        given = _arguments(call, "x", "...", "degree", "coefs", "raw", "simple")
        settled = self._with_settled_arguments(call)
        if "coefs" in given or self._is_true(given.get("raw", _FALSE)):
            return settled
        plain = [arg for name, arg in call.arguments() if name in ("", "x")]
        variables = [arg for arg in plain if self._scanner.columns_in(arg)]
        degree = next((arg for arg in plain if arg not in variables), given.get("degree", _TRUE))
        # What `poly` says of a bad degree, it says here too.
        points = Double.of(np.arange(3.0))
        trial = _call(call.function, {"x": points, "degree": self._setting(degree), "raw": _TRUE})
        width = len(self._scanner.constant(trial)) // len(points)
        bases: list[Value] = [self._recurrence(variable, width) for variable in variables]
        coefs = bases[0] if len(bases) == 1 else List(bases)
        return settled.with_args([*settled.args, coefs], [*settled.arg_names, "coefs"])

    def _recurrence(self, code: Value, degree: int) -> List:
        moments = self._measure(code).moments
        if moments.missing or not math.isfinite(moments.total):
            hint = f"{deparse_line(code)} has some. Use raw = TRUE."
            raise RError("missing values are not allowed in 'poly'", hint)
        scan = self._scanner.prepare({"code": self._settle(code)})

        def sums(known: Recurrence) -> Floats:
            found: Floats | None = scan.fold(
                "Finding polynomials", partial(_sums_for, known), operator.add
            )
            return np.zeros(2) if found is None else found

        recurrence = recurrence_by_passes(moments, degree, sums)
        if recurrence is None:
            raise RError("'degree' must be less than number of unique points")
        centres, norms = recurrence
        return List.named({"alpha": Double(centres), "norm2": Double(norms)})

    def _spline(self, call: Call) -> Call:
        is_natural = library_function_name(self._scanner, call) == "ns"
        formals = ("x", "df", "knots", *(() if is_natural else ("degree",)), "intercept")
        given = _arguments(call, *formals, "Boundary.knots")
        if "df" in given and "knots" not in given:
            reason = "With 'df', its knots are quantiles of all the rows, so give 'knots'."
            raise depends_on_other_rows(deparse_line(call), reason)
        given.setdefault("Boundary.knots", _call("range", {"x": given["x"], "na.rm": _TRUE}))
        return self._with_settled_arguments(_call(call.function, given))

    def _cut(self, call: Call) -> Call:
        breaks = _arguments(call, "x", "breaks", "...").get("breaks")
        if breaks is not None and len(self._setting(breaks)) == 1:
            reason = "Its intervals depend on all the rows, so give their ends as 'breaks'."
            raise depends_on_other_rows(deparse_line(call), reason)
        return self._with_settled_arguments(call)


def _arguments(call: Call, *formals: str) -> dict[str, Value]:
    """The arguments by their full names. The first formal, the variable, must be there."""
    given = dict(matched_call(call.function, formals, call.args, call.arg_names).arguments())
    if formals[0] not in given:
        raise RError(f'argument "{formals[0]}" is missing, with no default', deparse_line(call))
    return given


def _call(function: Value | str, arguments: Mapping[str, Value]) -> Call:
    names = ["" if name == "x" else name for name in arguments]
    return Call(function, list(arguments.values()), names)


def _is_flag(value: Value, flag: bool) -> bool:
    return isinstance(value, Logical) and value.tolist() == [flag]


def _column_of(label: str, rows: Rows) -> _Column:
    value = rows.value()
    is_wide = (value.dim or (0, 1))[1:] != (1,)
    if not isinstance(value, Atomic) or isinstance(value, Character) or is_factor(value) or is_wide:
        raise RError(f"{label} must be one column of numbers", f"It is {describe(value)}.")
    kept = ("class", "tzone", "units") if value.dim is None else ()
    attrs = {name: value.attrs[name] for name in kept if name in value.attrs}
    return _Column(Moments.of(doubles(value)), attrs)


def _sums_for(known: Recurrence, rows: Rows) -> Floats:
    return recurrence_sums(known, doubles(rows.value()))


def _stored_levels(rows: Rows) -> Character:
    return levels_of(rows.value())


def _union(first: Character, second: Character) -> Character:
    return Character.of(list(dict.fromkeys([*first.tolist(), *second.tolist()])))


def _distinct_of(label: str, rows: Rows) -> Atomic:
    return _without_repeats(label, rows.value())


def _distinct_of_both(label: str, first: Atomic, second: Atomic) -> Atomic:
    return _without_repeats(label, stack_columns([first, second]))


def _without_repeats(label: str, x: Value) -> Atomic:
    assert isinstance(x, Atomic)
    values = distinct(x)[1].with_attrs(x.without_attrs("names", "dim", "dimnames").attrs)
    if len(values) > MAX_COLUMNS:
        raise too_many_levels(label)
    return values


def too_many_levels(label: str) -> RError:
    return RError(
        f"this model is too large: {label} has more than {MAX_COLUMNS:,} different values",
        "Each would need a coefficient.",
    )
