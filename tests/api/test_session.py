import datetime
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest

import rlite


@pytest.fixture
def session():
    with rlite.Session() as session:
        yield session


def every_kind_of_column():
    moments = pd.to_datetime(["2024-03-31 00:30:00.25", None, "1960-01-01 12:00:00.00"])
    return pd.DataFrame(
        {
            "double": [1.5, np.nan, np.inf],
            "integer": [1, 2, 3],
            "some integers": pd.array([1, None, 3], "Int64"),
            "flag": [True, False, True],
            "some flags": pd.array([True, None, False], "boolean"),
            "text": ["é", None, "NA"],
            "grade": pd.Categorical(["low", None, "high"], ["low", "mid", "high"], ordered=True),
            "dose": pd.Categorical([20, 10, 20], [20, 10]),
            "clock": moments,
            "moment": moments.tz_localize("Europe/Paris"),
            "span": pd.to_timedelta([1.5, None, -2], unit="s").as_unit("us"),
        }
    )


@pytest.mark.parametrize(
    "index",
    [pd.RangeIndex(3), pd.Index([7, 7, 2], name="id"), pd.date_range("2020", periods=3)],
)
def test_a_frame_comes_back_as_it_went(session, index):
    session["d"] = frame = every_kind_of_column().set_axis(index)
    pd.testing.assert_frame_equal(session["d"], frame)
    pd.testing.assert_frame_equal(session.eval("d[c(3, 1), ]"), frame.iloc[[2, 0]], False)


def test_r_sees_its_own_types(session):
    session["d"] = every_kind_of_column()
    assert session.eval("unname(sapply(d, function(x) class(x)[1]))").tolist() == [
        *("numeric", "integer", "integer", "logical", "logical", "character", "ordered"),
        *("factor", "POSIXct", "POSIXct", "difftime"),
    ]
    assert session.eval("identical(d$double[2], NA_real_)") is True
    assert session.eval("format(c(d$clock[3]))") == "1960-01-01 12:00:00"
    assert session.eval("format(d$moment[3], usetz = TRUE)") == "1960-01-01 12:00:00 CET"


def test_polars_columns(session):
    day, moment = datetime.date(2024, 2, 29), datetime.datetime(2024, 2, 29, 12)
    columns = {"day": [day, None], "at": [moment, None], "text": ["a", None], "n": [None, 2]}
    session["d"] = pl.DataFrame(columns)
    assert session.eval("list(d$day[1], d$at[1], d$text[1], d$n[2])") == [day, moment, "a", 2]
    assert session.eval("sum(is.na(d))") == 4


@pytest.mark.parametrize(
    "value",
    [
        *(None, True, 3, 2.5, "text", 2**40, datetime.date(2024, 2, 29)),
        datetime.datetime(2024, 2, 29, 12, 30),
        datetime.datetime(2024, 2, 29, tzinfo=datetime.timezone(datetime.timedelta(hours=2))),
        datetime.timedelta(days=1),
        {"a": 1, "b": {"c": "d"}},
        [1, "a", None],
    ],
    ids=repr,
)
def test_plain_values_come_back_equal(session, value):
    session["x"] = value
    assert session["x"] == value


def test_vectors_and_matrices(session):
    session["m"] = matrix = np.arange(6.0).reshape(2, 3)
    matrix[:] = 0
    assert session.eval("m[1, ]").tolist() == [0, 1, 2]
    session["m"][:] = 0
    assert session["m"].tolist() == [[0, 1, 2], [3, 4, 5]]
    assert session.eval("c(a = 1, b = 2)").to_dict() == {"a": 1, "b": 2}
    assert session.eval("table(c(4, 4, 6))").to_dict() == {"4": 2, "6": 1}
    assert session.eval("cor(cars)").loc["speed", "dist"] == pytest.approx(0.8068949)
    assert session.eval("NA") is None
    session["masked"] = np.ma.array([1.0, 2.0], mask=[False, True])
    assert session.eval("is.na(masked)").tolist() == [False, True]


@pytest.mark.parametrize(
    "code",
    [
        *("d[d$x > 1, ]", "na.omit(d)", "subset(d, x > 1)", "tail(d, 29)", "d[-1, ][1:29, ]"),
        *("transform(d[-1, ], z = 1)", "split(d, d$x > 1)[[2]]", "cbind(d[-1, ], z = 1)"),
        *("resid(lm(y ~ x, d))", "predict(lm(y ~ x, d), d[-1, ])", "model.frame(y ~ x, d)"),
        "rbind(d[2:9, ], d[10:30, ])",
    ],
)
def test_rows_keep_their_place_in_the_default_index(session, code):
    session["d"] = pd.DataFrame({"x": np.arange(1.0, 31), "y": [np.nan, *np.sin(range(29))]})
    assert session.eval(code).index.tolist() == list(range(1, 30))


def test_numbers_given_as_names_are_not_places(session):
    session.eval("years <- 2001:2050; rownames(cars) <- years")
    assert session["cars"].index[0] == 2001
    assert session.eval("setNames(cars$dist, years)").index[0] == "2001"


@pytest.mark.parametrize("kind", [int, np.int64, lambda x: pl.Series([x, None])])
def test_integers_are_never_rounded(session, kind):
    with pytest.raises(rlite.RError, match="too large for R to hold exactly"):
        session["id"] = kind(2**60 + 1)


def test_fits_move_both_ways(session):
    session.eval("fit <- lm(dist ~ speed, cars)")
    fit = session["fit"]
    assert isinstance(fit, rlite.Fit)
    other = rlite.Session()
    other["model"] = fit
    assert other.eval("coef(model)[['speed']]") == pytest.approx(3.932409)
    assert list(other) == ["model"]
    assert "fit" not in other


def test_an_error_keeps_the_variables(session):
    with pytest.raises(rlite.RError, match="no good") as caught:
        session.eval("x <- 1\nstop('no good')\nx <- 2")
    assert caught.value.position.line == 2
    assert session["x"] == 1
    with pytest.raises(rlite.RError, match="cannot end the Python program"):
        session.eval("q()")
    with pytest.raises(rlite.RError, match="'thing' is a Python object"):
        session["thing"] = object()


def test_warnings_go_through_warnings(session, capsys):
    with pytest.warns(rlite.RWarning, match="NaNs produced"):
        session.eval("sqrt(-1)")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert session.eval("tryCatch(sqrt(-1), warning = function(w) 'caught')") == "caught"
        with pytest.raises(rlite.RWarning, match="careful"):
            session.eval("warning('careful')")
    assert capsys.readouterr().err == ""


def test_run_prints_and_eval_does_not(session, capsys):
    session.eval("1; cat('said\\n'); message('aside')")
    session.run("2")
    assert tuple(capsys.readouterr()) == ("said\n[1] 2\n", "aside\n")
