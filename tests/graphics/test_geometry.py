import numpy as np
import pytest

from rlite.graphics import geometry


def test_hatching_covers_the_area_of_a_concave_shape():
    x, y = np.array([[0.0, 0], [30, 0], [30, 30], [15, 10], [0, 30]]).T
    x0, y0, x1, y1 = geometry.hatching(x, y, spacing=0.1, degrees=30)
    assert 0.1 * np.hypot(x1 - x0, y1 - y0).sum() == pytest.approx(600, rel=1e-3)


def test_thinning_a_long_line_keeps_its_spikes():
    xy = np.column_stack([np.linspace(0, 10, 50_000), np.random.default_rng(1).random(50_000)])
    xy[12_345, 1] = 9
    kept = geometry.thinned(xy, width=0.5)
    assert len(kept) <= 4 * 21
    assert kept[:, 1].max() == 9
    assert np.array_equal(kept[[0, -1]], xy[[0, -1]])


def test_steps_go_across_or_up_first():
    x, y = np.array([1.0, 2]), np.array([5.0, 7])
    assert np.array_equal(geometry.staircase(x, y), [[1, 2, 2], [5, 5, 7]])
    assert np.array_equal(geometry.staircase(x, y, across_first=False), [[1, 1, 2], [5, 7, 7]])


def test_missing_points_split_a_line():
    x = np.array([1, 2, np.nan, 4, 5, 6])
    assert geometry.finite_runs(x, x) == [slice(0, 2), slice(3, 6)]
