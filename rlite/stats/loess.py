"""Local polynomial regression (Cleveland, Grosse and Shyu, 1992), through scikit-misc.

scikit-misc wraps the authors' own code. This module keeps bad input away from it, since that
code can corrupt memory, and mends the places where the wrapper departs from R.
"""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from rlite.errors import RError, warn
from rlite.numerics.arrays import Floats, Mask
from rlite.numerics.distributions import fisher

try:
    from skmisc.loess import loess as Engine  # type: ignore[import-untyped]
except ImportError:
    raise RError(
        "loess needs the Python package scikit-misc",
        "Install it with: pip install 'rlite[loess]'. lowess() works without it.",
    ) from None

_MOST_PREDICTORS = 4
# With fewer rows, the robust iterations write past the end of an array.
_FEWEST_ROBUST_ROWS = 7
_OPERATOR_CELLS = 1 << 24
_MOST_WORKSPACE = 2**31 - 1


class LoessSettings(NamedTuple):
    """R's defaults. `parametric` and `drop_square` hold a flag for each predictor, or none."""

    span: float = 0.75
    degree: int = 2
    family: Literal["gaussian", "symmetric"] = "gaussian"
    normalize: bool = True
    parametric: tuple[bool, ...] = ()
    drop_square: tuple[bool, ...] = ()
    surface: Literal["interpolate", "direct"] = "interpolate"
    statistics: Literal["approximate", "exact"] = "approximate"
    trace_hat: Literal["exact", "approximate"] = "exact"
    cell: float = 0.2
    iterations: int = 4


class LoessFit:
    """A smooth surface of `y` over `x`, which is one predictor or a column for each."""

    def __init__(
        self,
        x: Floats,
        y: Floats,
        weights: Floats | None = None,
        settings: LoessSettings | None = None,
        quiet: bool = False,
    ) -> None:
        self.x = x[:, None] if x.ndim == 1 else x
        self.y = y
        self.weights = np.ones(len(y)) if weights is None else weights
        self.settings = settings or LoessSettings()
        _check_data(self.x, y, self.weights)
        _check_settings(self.settings, *self.x.shape)
        if self.settings.family == "symmetric" and (self.weights != 1).any():
            raise RError('weights with family = "symmetric" are not supported')
        self._engine, self._complaint = self._run(y, self.weights, self.settings)
        outputs = self._engine.outputs
        self.fitted: Floats = np.array(outputs.fitted_values)
        if not np.isfinite(self.fitted).all():
            raise RError(
                "span is too small",
                "Some neighbourhood holds only one value of the predictors. Use a larger span.",
            )
        if self._complaint and not quiet:
            warn(self._complaint, "Some neighbourhood has too few distinct values for the degree.")
        self.residuals = y - self.fitted
        self.robustness: Floats = np.array(outputs.robust)
        self.divisors: Floats = np.array(outputs.divisor[: self.x.shape[1]])
        self.equivalent_parameters = float(outputs.enp)
        self.residual_scale = float(outputs.residual_scale)
        self.trace = float(outputs.trace_hat)
        self.deltas = float(outputs.one_delta), float(outputs.two_delta)

    @property
    def residual_df(self) -> float:
        """The degrees of freedom for t intervals around the surface."""
        first, second = self.deltas
        return first**2 / second if second else math.nan

    def predict(self, at: Floats) -> Floats:
        """The surface at new points. An interpolated one is NaN outside the range of the data."""
        points, usable = self._usable(at)
        heights = np.full(len(usable), np.nan)
        heights[usable] = _evaluate(self._engine, points)
        return heights

    def standard_errors(self, at: Floats) -> Floats:
        """The standard error of `predict` at each point."""
        points, usable = self._usable(at)
        errors = np.full(len(usable), np.nan)
        if self._complaint or self.settings.degree == 0 or (self._error_weights != 1).any():
            errors[usable] = self.residual_scale * np.sqrt(self._variance_factors(points))
        elif len(points):
            parts = np.array_split(points, 1 + len(points) * len(self.y) // _OPERATOR_CELLS)
            predictions = (self._engine.predict(_laid_out(part), stderror=True) for part in parts)
            errors[usable] = np.concatenate([np.array(each.stderr) for each in predictions])
        return errors

    @property
    def _error_weights(self) -> Floats:
        """R's standard errors allow for the robustness weights only on a direct surface."""
        is_robust = self.settings.family == "symmetric" and self.settings.surface == "direct"
        return np.sqrt(self.robustness) if is_robust else self.weights

    def _variance_factors(self, points: Floats) -> Floats:
        """Sum each row's squared influence, seen by smoothing a response that is 1 only there.

        scikit-misc's faster way divides by the weights twice, and gives up at any warning.
        """
        linear = self.settings._replace(
            family="gaussian", statistics="approximate", trace_hat="approximate"
        )
        factors = np.zeros(len(points))
        for row in np.flatnonzero(self._error_weights).tolist():
            engine, _ = self._run(np.eye(1, len(self.y), row).ravel(), self._error_weights, linear)
            factors += _evaluate(engine, points) ** 2 / self.weights[row]
        return factors

    def _usable(self, at: Floats) -> tuple[Floats, Mask]:
        points = at.reshape(len(at), self.x.shape[1])
        usable = np.isfinite(points)
        if self.settings.surface == "interpolate":
            usable &= (points >= self.x.min(axis=0)) & (points <= self.x.max(axis=0))
        rows: Mask = np.logical_and.reduce(usable, axis=1)
        return points[rows], rows

    def _run(self, y: Floats, weights: Floats, settings: LoessSettings) -> tuple[Engine, str]:
        """Fit. The wrapper raises what the authors meant as warnings, but only once it is done."""
        unflagged = (False,) * self.x.shape[1]
        options = settings._replace(
            parametric=settings.parametric or unflagged,
            drop_square=settings.drop_square or unflagged,
            # The wrapper counts the refits, and R the fits.
            iterations=settings.iterations - 1 if settings.family == "symmetric" else 0,
        )
        engine = Engine(_laid_out(self.x), y.copy(), weights.copy(), **options._asdict())
        try:
            engine.fit()
        except ValueError as complaint:
            return engine, str(complaint).removeprefix("b'").removesuffix("'")
        return engine, ""


class Comparison(NamedTuple):
    """The approximate F test of each fit against the one before (Cleveland and Devlin, 1988)."""

    squares: Floats
    f: Floats
    p_values: Floats
    denominator_df: float


def compare_fits(fits: Sequence[LoessFit]) -> Comparison:
    """Compare fits to one response, on the residual scale of the most flexible."""
    first, second = np.array([fit.deltas for fit in fits]).T
    squares = np.array([fit.residual_scale for fit in fits]) ** 2 * first
    fullest = max(fits, key=lambda fit: fit.equivalent_parameters)
    f = np.abs(np.diff(squares) / np.diff(first)) / fullest.residual_scale**2
    df = np.diff(first) ** 2 / np.abs(np.diff(second))
    p_values = fisher.cdf(f, df, fullest.residual_df, lower_tail=False)
    return Comparison(squares, f, p_values, fullest.residual_df)


def _evaluate(engine: Engine, points: Floats) -> Floats:
    if not len(points):
        return np.empty(0)
    try:
        prediction = engine.predict(_laid_out(points))
    except ValueError:
        raise RError(
            "span is too small to predict from",
            "Some neighbourhood has too few distinct values. Use a larger span or a lower degree.",
        ) from None
    return np.array(prediction.values)


def _laid_out(x: Floats) -> Floats:
    """The wrapper takes the shape from the array, but reads its memory column by column."""
    return x.flatten("F").reshape(x.shape)


def _check_data(x: Floats, y: Floats, weights: Floats) -> None:
    if not 1 <= x.shape[1] <= _MOST_PREDICTORS:
        raise RError(f"only 1-{_MOST_PREDICTORS} predictors are allowed")
    if not len(y):
        raise RError("invalid 'x'", "There are no complete rows.")
    if not all(np.isfinite(part).all() for part in (x, y, weights)):
        raise RError("NA/NaN/Inf in the data", "loess needs finite values.")
    if weights.min() < 0 or not weights.any():
        raise RError("invalid 'weights'", "None may be negative, and some must be positive.")
    if not np.ptp(x, axis=0).all():
        raise RError("invalid 'x'", "A predictor is constant.")


def _check_settings(settings: LoessSettings, n: int, predictors: int) -> None:
    if settings.degree not in (0, 1, 2):
        raise RError("'degree' must be 0, 1 or 2")
    if not (0 < settings.span < math.inf and 0 < settings.cell < math.inf):
        raise RError("invalid 'span' or 'cell'", "Both must be positive numbers.")
    if settings.span > 1:
        raise RError("a 'span' above 1 is not supported", "With span = 1 each fit uses all rows.")
    if settings.family == "symmetric" and n < _FEWEST_ROBUST_ROWS:
        raise RError(
            f"too few rows ({n}) for a robust loess fit",
            f'It needs {_FEWEST_ROBUST_ROWS}. Use family = "gaussian", or lowess().',
        )
    if settings.iterations < 1:
        raise RError("'iterations' must be at least 1")
    if any(settings.drop_square) and (settings.degree < 2 or predictors == 1):
        raise RError("a square can be dropped only with degree 2 and several predictors")
    if sum(settings.parametric) == predictors:
        raise RError("specified parametric for all predictors")
    neighbours = int(n * settings.span)
    terms = math.comb(predictors + settings.degree, predictors) - sum(settings.drop_square)
    if neighbours < max(terms, 2):
        raise RError(
            "span is too small",
            f"Each local fit has {terms} coefficients but only {neighbours} of the {n} rows.",
        )
    if (predictors + 2) * n * n > _MOST_WORKSPACE and settings.trace_hat == "exact":
        raise RError(
            f"there are too many rows ({n}) for loess",
            'Use lowess(), or control = loess.control(trace.hat = "approximate").',
        )
