"""Correlations and covariances of vectors, matrices and data frames."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from rlite.errors import RError, warn
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Doubles, Numeric
from rlite.numerics.arrays import Floats, Mask
from rlite.stats import correlation as association
from rlite.stats.correlation import Method
from rlite.values import Atomic, Character, Double, List, Logical, Value
from rlite.values.attributes import describe, is_numeric
from rlite.values.coercion import doubles
from rlite.values.conversion import matrix
from rlite.values.frames import has_automatic_row_names, height, is_frame, row_labels
from rlite.values.vectors import NA_REAL

_USES = ("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs")


class Variables(NamedTuple):
    """The columns of a matrix or data frame, or a vector as the only column."""

    columns: list[Floats]
    names: Character | None
    rows: int
    is_table: bool

    def array(self) -> Floats:
        return np.array(self.columns).reshape(len(self.columns), self.rows).T

    def where(self, keep: Mask) -> Variables:
        return self._replace(columns=[each[keep] for each in self.columns], rows=int(keep.sum()))


def variables_of(x: Value, argument: str) -> Variables:
    """The numbers in `x`. The error for anything else names the columns at fault."""
    if is_frame(x):
        return _frame_variables(x, argument)
    if not _holds_numbers(x):
        raise RError(f"'{argument}' must be numeric", f"It is {describe(x)}.")
    data, dim = doubles(x), x.dim
    if dim is None or len(dim) != 2:
        return Variables([data], None, len(data), False)
    return Variables(list(data.reshape(dim[::-1])), x.dimnames[1], dim[0], True)


@builtin("cor")
def cor(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    use: str = "everything",
    method: Method = "pearson",
) -> Value | float:
    """The correlation of two vectors, or between the columns of matrices or data frames.

    `use` says what missing values do: `"everything"` lets them spread, `"all.obs"` refuses them,
    `"complete.obs"` and `"na.or.complete"` drop their rows, and `"pairwise.complete.obs"` drops
    rows for each pair of columns apart.

    > cor(cars$speed, cars$dist)
    > cor(airquality[1:4], use = "complete.obs", method = "spearman")
    """
    # Resampling loops come this way thousands of times.
    if use == "everything" and method == "pearson" and y is not None and _are_plain(x, y):
        r = association.correlation(doubles(x), doubles(y))
        if r == r:
            return r
        return _undefined(doubles(x), doubles(y))
    return _associate(ctx, x, y, use, method, scaled=True)


@builtin("cov")
def cov(
    ctx: Context,
    x: Value,
    y: Value | None = None,
    use: str = "everything",
    method: Method = "pearson",
) -> Value:
    """The covariance of two vectors, or between the columns of matrices or data frames.

    `use` and `method` work as they do in `cor`.

    > cov(trees)
    """
    return _associate(ctx, x, y, use, method, scaled=False)


@builtin("cov2cor")
def cov2cor(V: Numeric) -> Value:
    """The correlation matrix that a covariance matrix implies.

    > cov2cor(cov(trees))
    """
    if V.dim is None or V.dim != (V.dim[0],) * 2:
        raise RError("'V' is not a square numeric matrix")
    covariances = doubles(V).reshape(V.dim, order="F")
    if not (covariances.diagonal() > 0).all():
        warn("diag(V) had non-positive or NA entries; the non-finite result may be dubious")
    return Double(association.covariance_to_correlation(covariances).ravel("F"), V.attrs)


@builtin("cov.wt")
def cov_wt(
    x: Value,
    wt: Doubles | None = None,
    cor: bool = False,
    center: Numeric | None = None,
    method: Literal["unbiased", "ML"] = "unbiased",
) -> dict[str, object]:
    """The weighted means and covariances of columns, and with `cor = TRUE` their correlations.

    `center` is `TRUE` for the weighted means, `FALSE` for zero, or a value for each column.

    > cov.wt(women, wt = 1:15, cor = TRUE)
    """
    variables = variables_of(x, "x")
    if not variables.is_table or not variables.rows:
        raise RError("'x' must be a matrix or a data frame", "It needs at least one row.")
    data, names = variables.array(), variables.names
    if not np.isfinite(data).all():
        raise RError("'x' must contain finite values only")
    weights = _normalized(np.ones(len(data)) if wt is None else wt, len(data))
    if center is None or isinstance(center, Logical):
        is_centred = center is None or center.is_true().any()
        center = Double.of(weights @ data, names) if is_centred else Double.of(0)
    elif len(center) != data.shape[1]:
        raise RError("length of 'center' must equal the number of columns in 'x'")
    covariances = association.weighted_covariance(
        data, weights, doubles(center), unbiased=method == "unbiased"
    )
    result = {"cov": matrix(covariances, names, names), "center": center, "n.obs": len(data)}
    if wt is not None:
        result["wt"] = weights
    if cor:
        result["cor"] = matrix(association.covariance_to_correlation(covariances), names, names)
    return result


@builtin("mahalanobis")
def mahalanobis(x: Value, center: Numeric, cov: Value, inverted: bool = False) -> Value:
    """The squared distance of each row from `center`, in units of the covariance matrix.

    > mahalanobis(women, colMeans(women), cov(women))
    """
    variables, covariances = variables_of(x, "x"), variables_of(cov, "cov").array()
    rows = variables.array() if variables.is_table else variables.array().T
    width = rows.shape[1]
    if covariances.shape != (width, width) or len(center) not in (1, width):
        raise RError(
            "non-conformable arguments",
            f"For {width} variables, 'center' needs {width} values and 'cov' {width} x {width}.",
        )
    if not np.isfinite(covariances).all() or not (
        inverted or association.is_invertible(covariances)
    ):
        raise RError("system is computationally singular", "'cov' has no inverse.")
    distances = association.squared_mahalanobis(
        rows - doubles(center), covariances, inverted=inverted
    )
    if is_frame(x):
        return Double.of(distances, None if has_automatic_row_names(x) else row_labels(x))
    return Double.of(distances, x.dimnames[0] if variables.is_table else None)


def _associate(
    ctx: Context, x: Value, y: Value | None, use: str, method: Method, *, scaled: bool
) -> Value:
    use = _match_use(use)
    if x.attrs and x.inherits("Dataset"):
        from rlite.library.rlite.large_data.correlation import associate

        return associate(ctx, x, y, use, method, scaled)
    if y is None and not is_frame(x) and len(x.dim or ()) != 2:
        raise RError("supply both 'x' and 'y' or a matrix-like 'x'")
    left = variables_of(x, "x")
    right = left if y is None else variables_of(y, "y")
    if left.rows != right.rows:
        raise RError("incompatible dimensions", f"'x' has {_size(left)} and 'y' {_size(right)}.")
    if use == "pairwise.complete.obs":
        if method != "pearson" and not scaled and left.is_table:
            raise RError("cannot handle 'pairwise.complete.obs'", 'Try use = "complete.obs".')
    elif use != "everything":
        complete = complete_rows(left.columns + ([] if y is None else right.columns), use)
        left = left.where(complete)
        right = left if y is None else right.where(complete)
    values = _measure(left.columns, None if y is None else right.columns, use, method, scaled)
    for i, j in np.argwhere(np.isnan(values)).tolist():
        values[i, j] = _undefined(left.columns[i], right.columns[j])
    if left.is_table or right.is_table:
        return matrix(values, left.names, right.names)
    return Double(values.ravel())


def _measure(
    x: list[Floats], y: list[Floats] | None, use: str, method: Method, scaled: bool
) -> Floats:
    if not x or y == []:
        return np.empty((len(x), len(x if y is None else y)))
    if use == "pairwise.complete.obs":
        return association.pairwise_association_matrix(x, y, method, scaled=scaled)
    if y is not None and len(x) == len(y) == 1:
        if np.isnan(x[0]).any() or np.isnan(y[0]).any():
            return np.full((1, 1), np.nan)
        measure = association.correlation if scaled else association.covariance
        return np.full((1, 1), measure(x[0], y[0], method))
    return association.association_matrix(x, y, method, scaled=scaled)


def _are_plain(x: Value, y: Value) -> bool:
    """Whether these are two vectors of numbers that pair up, with no attributes to honour."""
    return not x.attrs and not y.attrs and len(x) == len(y) and all(map(_holds_numbers, (x, y)))


def _holds_numbers(x: Value) -> bool:
    if not x.attrs:
        return isinstance(x, Atomic) and not isinstance(x, Character)
    return isinstance(x, Logical) or is_numeric(x)


def _frame_variables(frame: List, argument: str) -> Variables:
    faults = [
        f"'{name}' is {describe(column)}"
        for name, column in frame.pairs()
        if not _holds_numbers(column)
    ]
    if faults:
        raise RError(
            f"'{argument}' must be numeric",
            f"Column {'; '.join(faults[:8])}. Keep the numbers with d[sapply(d, is.numeric)].",
        )
    columns, names = [], []
    for name, column in frame.pairs():
        part = variables_of(column, argument)
        count = len(part.columns)
        suffixes = part.names.strings() if part.names else range(1, count + 1)
        columns += part.columns
        names += [name] if count == 1 else [f"{name}.{suffix}" for suffix in suffixes]
    return Variables(columns, Character.of(names), height(frame), True)


def _match_use(use: str) -> str:
    matches = [choice for choice in _USES if choice.startswith(use)]
    if len(matches) != 1:
        raise RError("invalid 'use' argument", f"Give one of: {', '.join(_USES)}.")
    return matches[0]


def complete_rows(columns: list[Floats], use: str) -> Mask:
    complete: Mask = ~np.logical_or.reduce(np.isnan(columns))
    if use == "all.obs" and not complete.all():
        raise RError("missing observations in cov/cor", 'use = "complete.obs" drops those rows.')
    if use == "complete.obs" and not complete.any():
        raise RError("no complete element pairs", "Every row has a missing value.")
    return complete


def _undefined(x: Floats, y: Floats) -> float:
    """An infinite value gives NaN. A missing or constant one, or too few, give NA."""
    return np.nan if len(x) > 1 and np.isinf(np.abs(x).max() + np.abs(y).max()) else NA_REAL


def _size(variables: Variables) -> str:
    return f"{variables.rows} {'rows' if variables.is_table else 'values'}"


def _normalized(weights: Floats, rows: int) -> Floats:
    if len(weights) != rows:
        raise RError(
            "length of 'wt' must equal the number of rows in 'x'",
            f"There are {len(weights)} weights for {rows} rows.",
        )
    if not (weights.min() >= 0 and weights.sum() > 0):
        raise RError("weights must be non-negative and not all zero")
    return weights / float(weights.sum())
