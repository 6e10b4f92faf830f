"""The solver against exact rational arithmetic, and its three routes against each other."""

import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from rlite.numerics import row_updates, triangles
from rlite.numerics.design import Coded, Design, Grouping, Numbers
from rlite.numerics.least_squares import NotFiniteError, solve
from rlite.numerics.refinement import residuals_and_gradient
from rlite.numerics.triangles import triangle_of
from rlite.stats.linear_model import LinearFit


def exact_coefficients(x, y, weights):
    """The normal equations, solved in fractions by Gauss-Jordan elimination."""
    exact = np.vectorize(Fraction, otypes=[object])
    system = exact(x).T @ (exact(weights)[:, None] * exact(np.column_stack([x, y])))
    for at in range(len(system)):
        system[at] /= system[at, at]
        for other in set(range(len(system))) - {at}:
            system[other] -= system[other, at] * system[at]
    return system[:, -1].astype(float)


def with_intercept(*columns):
    return np.column_stack([np.ones(len(columns[0])), *columns])


@pytest.mark.parametrize("seed", range(12))
def test_coefficients_are_those_of_exact_arithmetic(seed):
    rng = np.random.default_rng(seed)
    year = 1990.0 + rng.integers(0, 30, 40)
    x = with_intercept(year, year**2, year**3, 1.7e9 + rng.integers(0, 99, 40))
    y, weights = rng.normal(size=40), rng.uniform(0.5, 2, 40)

    fit = LinearFit(Design.from_matrix(x), y, weights)

    assert fit.solution.coefficients == pytest.approx(exact_coefficients(x, y, weights), rel=1e-11)


@pytest.mark.parametrize("has_intercept", [True, False])
def test_spans_in_threads_merge_into_the_exact_fit(monkeypatch, has_intercept):
    monkeypatch.setattr(triangles, "_SPAN_ROWS", 12)
    monkeypatch.setattr(row_updates, "_MANY_CELLS", 0)
    rng = np.random.default_rng(2)
    x = with_intercept(1e3 + np.arange(90.0), np.arange(90) > 70, rng.normal(size=90))
    x, y, weights = x[:, 1 - has_intercept :], rng.normal(size=90), rng.uniform(0.5, 2, 90)
    weights[:30] = 0
    pools = threadpool_info()

    triangle = triangle_of(Design.from_matrix(x), y, weights)

    assert solve(triangle).coefficients == pytest.approx(exact_coefficients(x, y, weights), 1e-10)
    assert triangle.rows == 60
    assert threadpool_info() == pools


@pytest.mark.parametrize("offset", [0, 273.15, 1e9])
def test_a_column_that_restates_earlier_ones_up_to_rounding_is_aliased(offset):
    a, b, c, y = np.random.default_rng(1).normal(size=(4, 30))
    x = with_intercept(a, b, 1.8 * a - b / 3 + offset, c, np.full(30, 0.7))

    solution = solve(triangle_of(Design.from_matrix(x), y))

    assert solution.kept.tolist() == [0, 1, 2, 4]
    expected = exact_coefficients(x[:, solution.kept], y, np.ones(30))
    assert solution.coefficients == pytest.approx(expected, rel=1e-12)


def test_no_more_columns_are_kept_than_there_are_rows():
    x = np.random.default_rng(2).normal(size=(3, 7))
    assert solve(triangle_of(Design.from_matrix(x), np.arange(3.0))).kept.tolist() == [0, 1, 2]


def test_merged_triangles_give_the_fit_of_all_the_rows():
    rng = np.random.default_rng(3)
    x, y = with_intercept(np.arange(300.0) + 1e6, rng.normal(size=300)), rng.normal(size=300)
    first, second = (
        triangle_of(Design.from_matrix(x[part]), y[part]) for part in (slice(100), slice(100, None))
    )
    expected = exact_coefficients(x, y, np.ones(300))
    assert solve(first.merged(second)).coefficients == pytest.approx(expected, rel=1e-11)


@pytest.mark.parametrize("columns", [[0, 2], [1, 2]])
def test_a_restricted_triangle_gives_the_fit_on_those_columns(columns):
    a, b, y = np.random.default_rng(4).normal(5, 1, size=(3, 25))
    x = with_intercept(a, b)
    restricted = triangle_of(Design.from_matrix(x), y).restricted(columns)
    expected = exact_coefficients(x[:, columns], y, np.ones(25))
    assert solve(restricted).coefficients == pytest.approx(expected, rel=1e-11)


@pytest.mark.parametrize("noise", [1, 1e-9], ids=["plain", "refined"])
def test_an_absorbed_factor_gives_the_fit_of_its_indicators(noise):
    rng = np.random.default_rng(5)
    rows, levels = 20_000, 9
    codes, slope = rng.integers(1, levels + 1, rows).astype(np.int32), rng.normal(50, 1, rows)
    y, weights = 3 * slope + codes + noise * rng.normal(size=rows), rng.uniform(0, 2, rows)
    table = np.eye(levels + 1)[:, 1:]
    table[:, 0] = 1
    columns = [(), (Numbers(slope),), *((Coded(codes, one),) for one in table.T[1:])]
    design = Design(rows, columns, Grouping(codes, table, np.array([0, *range(2, levels + 1)])))
    scaled = design.to_matrix() * np.sqrt(weights)[:, None]

    fit = LinearFit(design, y, weights)

    expected = np.linalg.lstsq(scaled, y * np.sqrt(weights))[0]
    assert fit.solution.coefficients == pytest.approx(expected, rel=1e-9)
    assert fit.residuals == pytest.approx(y - design.to_matrix() @ expected, abs=1e-9)
    assert fit.leverage == pytest.approx((np.linalg.qr(scaled).Q ** 2).sum(axis=1), rel=1e-8)


def test_infinite_data_are_refused():
    x = with_intercept(np.array([1, 2, np.inf, 4]))
    with np.errstate(invalid="ignore"), pytest.raises(NotFiniteError):
        solve(triangle_of(Design.from_matrix(x), np.arange(4.0)))


def test_a_fit_and_its_summary_need_at_most_four_more_columns(r):
    rows = 400_000
    r(f"set.seed(1); d <- as.data.frame(matrix(rnorm({rows} * 12), ncol = 12))")
    r("summary(lm(V1 ~ ., head(d, 50)))")
    tracemalloc.start()
    r("summary(lm(V1 ~ . + V2:V3, d))")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4 * 8 * rows


def test_a_batch_that_absorbs_a_factor_refines_a_solution_that_did_not():
    rng = np.random.default_rng(1)
    codes = np.minimum(np.arange(1, 61), 3).astype(np.int32)
    table = np.array([[1, 0, 0], [1, 0, 0], [1, 1, 0], [1, 0, 1]], dtype=float)
    x, y = rng.normal(size=(2, 60))
    columns = [(), [Coded(codes, table[:, 1])], [Coded(codes, table[:, 2])], [Numbers(x)]]
    plain, absorbing = (
        Design(60, columns),
        Design(60, columns, Grouping(codes, table, np.arange(3))),
    )
    solution = solve(triangle_of(plain, y))
    assert solution.shift[2] == 1
    expected = residuals_and_gradient(plain, -y, None, solution)
    residuals, gradient = residuals_and_gradient(absorbing, -y, None, solution)
    np.testing.assert_allclose(residuals, expected[0])
    np.testing.assert_allclose(gradient.sum(axis=0), expected[1].sum(axis=0))
