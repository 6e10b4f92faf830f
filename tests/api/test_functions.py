"""Expected numbers are R 4.5's, for its data sets cars and mtcars."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx

import rlite

CARS_LINE = [-17.579094890510934, 3.932408759124087]


@pytest.fixture
def cars():
    return rlite.Session()["cars"]


@pytest.fixture
def mtcars():
    return rlite.Session()["mtcars"]


@pytest.fixture
def fit(cars):
    return rlite.lm("dist ~ speed", data=cars)


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame,
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
        lambda frame: frame.to_dict("list"),
        lambda frame: {name: frame[name].to_numpy() for name in frame},
        pl.from_pandas,
        pa.table,
    ],
)
def test_every_kind_of_data_gives_the_same_fit(cars, convert):
    coefficients = rlite.lm("dist ~ speed", convert(cars)).coefficients
    assert coefficients.to_dict() == approx({"(Intercept)": CARS_LINE[0], "speed": CARS_LINE[1]})


def test_the_summary_is_the_text_of_r(fit):
    summary = fit.summary()
    assert str(summary) == Path(__file__).with_name("cars_summary.out").read_text("utf-8")
    assert summary.r_squared == summary["r.squared"] == approx(0.6510793807582509)
    assert summary.coefficients.loc["speed", "Std. Error"] == approx(0.4155127766571223)
    with pytest.raises(AttributeError, match="Did you mean 'r_squared'"):
        _ = summary.rsquared


def test_intervals_and_tables(fit, cars):
    new = pd.DataFrame({"speed": [20, np.nan]}, index=["fast", "unknown"])
    predicted = fit.predict(new, interval="prediction")
    assert predicted.loc["fast"].to_dict() == approx(
        {"fit": 61.06908, "lwr": 29.60309, "upr": 92.53507}
    )
    assert predicted.loc["unknown"].isna().all()
    assert fit.predict({"speed": 20}).to_dict() == approx({0: 61.06908})
    assert fit.confint().loc["speed"].tolist() == approx([3.096964, 4.767853])
    assert fit.confint("speed", level=0.9).columns.tolist() == ["5 %", "95 %"]
    assert fit.anova().loc["speed", "F value"] == approx(89.56711)
    assert fit.anova(rlite.lm("dist ~ poly(speed, 2)", cars))["F"].iloc[1] == approx(2.296027)


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(50),
        pd.RangeIndex(100, 0, -2, name="id"),
        pd.date_range("2020-01-01", periods=50, tz="Europe/Paris"),
        pd.Index(["same"] * 50),
        pd.MultiIndex.from_product([["a", "b"], range(25)], names=["site", "run"]),
    ],
)
def test_results_by_row_have_the_index_of_the_data(cars, index):
    cars.loc[3, "speed"] = np.nan
    cars.index = index
    fit = rlite.lm("dist ~ speed", cars)
    for by_row in (fit.residuals, fit.fitted, fit.predict(), fit.predict(interval="confidence")):
        assert by_row.index.equals(index.delete(3))
        assert by_row.index.names == index.names
    assert fit.predict(cars).index.equals(index)
    padded = rlite.lm("dist ~ speed", cars, na_action="na.exclude").residuals
    assert padded.index.equals(index)
    assert np.flatnonzero(padded.isna()).tolist() == [3]


@pytest.mark.parametrize("rows", [50, 600_000])
def test_later_changes_to_the_arrays_do_not_change_a_fit(rows):
    x = np.arange(float(rows))
    y = 2 * x + np.resize([1.0, -1.0, -1.0, 1.0, 0.0], rows)
    fit, expected = rlite.lm("y ~ x", {"x": x, "y": y}), y - 2 * x
    x[:], y[:] = 0, 0
    own_copy = fit["model"]
    own_copy.iloc[:] = 0
    np.testing.assert_allclose(fit.residuals, expected, atol=1e-6)


def test_only_the_columns_in_use_are_converted(cars):
    cars["notes"] = [object()] * 50
    fit = rlite.lm("dist ~ speed", cars)
    assert len(fit.predict(cars)) == 50
    with pytest.raises(rlite.RError, match="'notes' is not all numbers"):
        rlite.lm("dist ~ .", cars)


def test_a_formula_of_many_terms():
    names = [f"x{at}" for at in range(600)]
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(700, 600)), columns=names)
    fit = rlite.lm("y ~ " + " + ".join(names), frame.assign(y=frame.sum(axis=1)))
    assert fit.coefficients[names].tolist() == approx([1] * 600)


def test_categories_keep_their_order(mtcars):
    mtcars["cyl"] = pd.Categorical(mtcars["cyl"], [8.0, 4.0, 6.0])
    expected = {"(Intercept)": 15.1, "cyl4": 11.563636, "cyl6": 4.642857}
    assert rlite.lm("mpg ~ cyl", mtcars).coefficients.to_dict() == approx(expected)
    texts = pl.Series(mtcars["cyl"].astype(int).astype(str).tolist())
    frame = pl.DataFrame({"mpg": mtcars["mpg"], "cyl": texts.cast(pl.Enum(["8", "4", "6"]))})
    assert rlite.lm("mpg ~ cyl", frame).coefficients.to_dict() == approx(expected)
    frame = frame.with_columns(cyl=texts.cast(pl.Categorical))
    assert rlite.lm("mpg ~ cyl", frame).coefficients.index[1:].tolist() == ["cyl6", "cyl8"]


def test_weights_and_subsets_as_names_code_or_arrays(cars):
    cars["my weights"], cars["weights"] = 1 / cars["speed"], 1.0
    for weights in ("my weights", "1 / speed", 1 / cars["speed"], (1 / cars["speed"]).tolist()):
        slope = rlite.lm("dist ~ speed", cars, weights=weights).coefficients["speed"]
        assert slope == approx(3.632941)
    for subset in ("speed > 10", cars["speed"] > 10):
        assert rlite.lm("dist ~ speed", cars, subset=subset).residuals.index[0] == 9
    with pytest.raises(rlite.RError, match="different indexes"):
        rlite.lm("dist ~ speed", cars, weights=cars["speed"][::-1])
    with pytest.raises(rlite.RError, match="True or False for each row"):
        rlite.lm("dist ~ speed", cars, subset=[0, 1, 2])


@pytest.mark.parametrize(
    ("formula", "data", "complaint"),
    [
        ("y ~ sped", {"y": [1, 2], "speed": [1, 2]}, "Did you mean 'speed'"),
        ("y ~ x", {"y": [1, 2], "x": [1, 2, 3]}, "'y' has 2 values"),
        ("y ~ x", {"y": [], "x": []}, "There are no rows"),
        ("y ~ x", {"y": [1, 2], "x": [1j, 2j]}, "'x' is not all numbers"),
        ("y ~ x", np.eye(2), "It is a Python ndarray"),
        ("y ~", {"y": [1]}, "unexpected end of input"),
        ("", {"y": [1]}, "one expression"),
        (None, {"y": [1]}, "must be a string"),
    ],
)
def test_bad_input_names_its_cause(formula, data, complaint):
    with pytest.raises(rlite.RError, match=complaint):
        rlite.lm(formula, data)


def test_a_warning_points_at_the_caller(fit):
    with pytest.warns(rlite.RWarning, match="speed ran from 4 to 25") as caught:
        fit.predict({"speed": [100]})
    assert [warning.filename for warning in caught] == [__file__]
    with pytest.raises(rlite.RError, match="Did you mean 'sped'"):
        fit.predict({"sped": [10]})


def test_html_has_tables_and_escapes_names():
    fit = rlite.lm("y ~ `<b>`", {"y": [1, 3, 2, 5], "<b>": [1, 2, 3, 4]})
    for html in (fit._repr_html_(), fit.summary()._repr_html_()):
        assert "<table>" in html
        assert "&lt;b&gt;" in html
        assert "<b>" not in html


def test_glm(mtcars):
    fit = rlite.glm("am ~ wt", mtcars, family="binomial")
    assert fit.coefficients.tolist() == approx([12.040370, -4.023970])
    assert fit.predict({"wt": [3]}, type="response").tolist() == approx([0.4921156])
    assert "Residual deviance: 19.176  on 30  degrees of freedom" in str(fit.summary())
    probit = rlite.glm("am ~ wt", mtcars, "binomial", link="probit")
    assert probit.coefficients["wt"] == approx(-2.257763)
    assert fit.confint("wt").loc["wt"].tolist() == approx([-7.698930, -1.833365], rel=1e-4)


def test_cor_test(cars):
    test = rlite.cor_test(cars["speed"], cars["dist"])
    assert (test.estimate, test.statistic) == approx((0.8068949, 9.46399))
    assert test.p_value == approx(1.489836e-12, abs=0, rel=1e-6)
    assert test.conf_int == approx((0.6816422, 0.8862036))
    assert "data:  speed and dist" in str(test)
    assert rlite.cor_test([1, 2, 3, 4], [1, 3, 2, 4], method="kendall").conf_int is None
    assert rlite.cor_test_from_stats(0.8068949, 50).statistic == approx(9.46399)


def test_teaching_functions(fit, cars):
    scores = rlite.standard_units(pd.Series([1.0, 3.0], index=["a", "b"]))
    assert scores.to_dict() == {"a": -1, "b": 1}
    assert rlite.rms_error(fit) == approx((11353.521051 / 50) ** 0.5)
    assert rlite.variation(fit)["total"] == approx(32538.98)
    assert rlite.slope_test(fit, null=3).statistic == approx(0.9324087591 / 0.4155127767)
    line = rlite.line_from_stats(mean_x=70, sd_x=3, mean_y=170, sd_y=30, r=0.5)
    assert line.coefficients.tolist() == [-180, 5]
    assert line.predict({"x": [73]}).tolist() == [185]
    nearby = rlite.nearest_neighbors("dist ~ speed", cars, radius=0.5)
    assert nearby.predict({"speed": [4]}).tolist() == [6]
    assert "3.932" in str(rlite.compare_models(fit, curved=rlite.lm("dist ~ I(speed^2)", cars)))


def test_diagnose_names_rows_by_their_index(fit):
    anscombe = rlite.Session()["anscombe"]
    assert rlite.diagnose(rlite.lm("y1 ~ x1", anscombe)).empty
    assert rlite.lm("y2 ~ x2", anscombe).diagnose()["finding"].tolist() == ["curve"]
    anscombe.loc[0, "x3"] = np.nan
    for index, label in ((anscombe.index, 2), (list("abcdefghijk"), "c")):
        found = rlite.lm("y3 ~ x3", anscombe.set_axis(index)).diagnose().set_index("finding")
        assert found.loc["outlier", "rows"] == [label]


def test_report(fit, tmp_path, monkeypatch):
    report = fit.report(units={"speed": "mph", "dist": "ft"}, at=[20], cases="cars")
    assert "1 mph" in str(report)
    assert "<img" in report._repr_html_()
    monkeypatch.chdir(tmp_path)
    fit.report("cars.html", at={"speed": [20]})
    assert "61.1" in (tmp_path / "cars.html").read_text("utf-8")


def test_importing_loads_nothing_and_a_fit_leaves_the_process_as_it_was():
    code = """if True:
        import sys
        before = set(sys.modules)
        import rlite
        assert set(sys.modules) - before == {"rlite"}
        import gc, os, signal, warnings, numpy, pandas, scipy.linalg, scipy.special
        def state():
            return (
                sys.getrecursionlimit(), gc.isenabled(), numpy.geterr(), dict(os.environ),
                os.getcwd(), list(warnings.filters), signal.getsignal(signal.SIGINT), sys.stdout,
                numpy.random.get_state()[1].tolist(),
            )
        before = state()
        str(rlite.lm("y ~ x", {"x": [1, 2, 3], "y": [1, 3, 2]}).summary())
        rlite.Session().eval("setwd('..'); Sys.setenv(A = 'b'); set.seed(1); runif(1)")
        assert state() == before
        assert all(hasattr(rlite, name) for name in rlite.__all__)
    """
    subprocess.run([sys.executable, "-c", code], check=True)


def test_pickling_a_result_says_what_to_do():
    with pytest.raises(TypeError, match="saveRDS"):
        pickle.dumps(rlite.lm("y ~ x", {"x": [1, 2, 3], "y": [2, 1, 5]}))


def test_one_row_as_a_series_is_refused(cars):
    with pytest.raises(rlite.RError, match="must be a data frame"):
        rlite.lm("dist ~ speed", cars).predict(cars.iloc[0])
