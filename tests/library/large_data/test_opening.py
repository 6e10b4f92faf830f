"""Opening files as one table."""

import sys

import pandas as pd
import pytest

import rlite
from rlite.errors import RError
from rlite.files.datasets import delimited

SAME_FIT = "all.equal(coef(lm(y ~ x * shop + gappy, {})), coef(lm(y ~ x * shop + gappy, d)), 1e-11)"


def test_has_a_shape_and_first_rows(run):
    assert run("dim(ds); identical(names(ds), names(d))") == "[1] 6000    8\n[1] TRUE\n"
    assert run("all.equal(head(ds, 1200), head(d, 1200))") == "[1] TRUE\n"
    assert run("ds[, c('shop', 'year')]") == (
        "Dataset of 6 Parquet files: 6,000 rows and 2 columns\nshop: character\nyear: integer\n"
    )


def test_reads_csv_in_pieces(run, folder, monkeypatch):
    monkeypatch.setattr(delimited, "PIECE_BYTES", 20_000)
    assert run(SAME_FIT.format(f"arrow::open_dataset('{folder.as_posix()}/text')")) == "[1] TRUE\n"


def test_cuts_csv_only_between_rows(r, tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "PIECE_BYTES", 100)
    notes = [f'line\n"{number}",\nend' for number in range(60)]
    pd.DataFrame({"n": range(60), "note": notes}).to_csv(tmp_path / "notes.csv", index=False)
    assert r("identical(as.data.frame(open_dataset('notes.csv')), read.csv('notes.csv'))") == (
        "[1] TRUE\n"
    )


def test_settles_csv_types_over_all_files(r, tmp_path):
    (tmp_path / "a.csv").write_text("n,code,late\n1,007,\n2,8,\n")
    (tmp_path / "b.csv").write_text("n,code,late\n2.5,x1,4\n")
    printed = r("d <- head(open_dataset('*.csv')); d$n; d$code; d$late")
    assert printed == '[1] 1.0 2.0 2.5\n[1] "007" "8"   "x1" \n[1] NA NA  4\n'
    assert "column 'code' is read as text" in r.messages


def test_takes_columns_from_folders_and_joins_stored_levels(run, sales, tmp_path):
    for (year,), rows in sales.groupby(["year"]):
        (place := tmp_path / "by" / f"year={year}").mkdir(parents=True)
        rows.drop(columns="year").astype({"shop": "category"}).to_parquet(place / "part.parquet")
    code = "sigma(lm(y ~ year + shop, {})); coef(lm(y ~ year + shop, {}))['year']"
    assert run(code.format(*["open_dataset('by')"] * 2)) == run(code.format("d", "d"))


def test_names_files_that_do_not_go_together(r, tmp_path):
    with pytest.raises(RError, match="no Parquet or CSV files match"):
        r("open_dataset('*.parquet')")
    pd.DataFrame({"x": [1]}).to_parquet(tmp_path / "a.parquet")
    pd.DataFrame({"x": ["one"]}).to_parquet(tmp_path / "b.parquet")
    with pytest.raises(RError, match="does not have one type"):
        r("open_dataset('*.parquet')")
    pd.DataFrame({"z": [1]}).to_parquet(tmp_path / "b.parquet")
    with pytest.raises(RError, match=r"a\.parquet has 'x', but b\.parquet does not"):
        r("open_dataset('.')")


@pytest.mark.parametrize("code", ["na.omit(ds)", "subset(ds, x > 1)"])
def test_refuses_to_select_rows(run, code):
    with pytest.raises(RError, match="only the columns"):
        run(code)


def test_loads_as_a_part_of_a_data_frame(run):
    assert run("nrow(data.frame(ds['x'])) == nrow(d)") == "[1] TRUE\n"


def test_gives_the_command_that_installs_dask(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "dask.delayed", None)
    with pytest.raises(RError, match=r"pip install 'dask\[distributed\]'"):
        run("lm(y ~ x, ds)")


def test_fits_a_dask_frame_from_python(sales):
    frame = pytest.importorskip("dask.dataframe").from_pandas(sales, npartitions=5)
    here, there = (
        rlite.lm("y ~ poly(x, 2) + shop + gappy", data, weights="w") for data in (sales, frame)
    )
    pd.testing.assert_series_equal(there.coefficients, here.coefficients, rtol=1e-10, atol=0)
    assert str(there.summary()) == str(here.summary())
    pd.testing.assert_series_equal(there.predict(sales[-3:]), here.predict(sales[-3:]))
