"""Workbooks, Parquet, Stata and R's own files."""

import datetime
import gzip
import shutil
import sys
from pathlib import Path

import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet

from rlite.errors import RError
from rlite.files.any_table import read_frame

SAMPLES = Path(__file__).parents[1] / "conformance"


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active.append(["Rents are monthly."])
    sheet = book.create_sheet("Rents")
    for row in (
        ["Survey of shops"],
        [],
        ["id", "rent", "opened", "open"],
        ["007", 1250.5, datetime.date(2024, 1, 8), True],
        ["012", "N/A", None, False],
        [],
        ["015", "980", datetime.datetime(2024, 2, 3, 10, 30), None],
    ):
        sheet.append(row)
    book.save(tmp_path / "shops.xlsx")


def test_a_sheet_reads_with_its_types(r, workbook):
    r('d <- readxl::read_excel("shops.xlsx", sheet = "Rents")')
    assert r("d$id; d$rent; format(d$opened, '%F %R'); d$open").splitlines() == [
        '[1] "007" "012" "015"',
        "[1] 1250.5     NA  980.0",
        '[1] "2024-01-08 00:00" NA                 "2024-02-03 10:30"',
        "[1]  TRUE FALSE    NA",
    ]
    assert "2 rows of titles" in r.messages


@pytest.mark.parametrize(
    ("arguments", "shape"),
    [
        ('range = "Rents!B3:C4"', "1 2"),
        ('2, "A3:E9"', "6 5"),
        ("2, skip = 2, n_max = 1", "1 4"),
        ("2, skip = 3, col_names = FALSE", "3 4"),
        ('2, col_types = c("text", "skip", "date", "skip")', "3 2"),
    ],
)
def test_parts_of_a_sheet(r, workbook, arguments, shape):
    assert r(f'dim(readxl::read_excel("shops.xlsx", {arguments}))') == f"[1] {shape}\n"


def test_decimal_commas_in_one_column_settle_the_points_in_another(r, tmp_path):
    book = openpyxl.Workbook()
    for row in (["dose", "weight"], [250.5, "71,5"], ["1.250", "88,25"]):
        book.active.append(row)
    book.save(tmp_path / "doses.xlsx")
    assert r('readxl::read_excel("doses.xlsx")$dose') == "[1]  250.5 1250.0\n"


def test_the_other_sheets_are_named(r, workbook):
    r('readxl::read_excel("shops.xlsx")')
    assert "Choose another with sheet =: Rents" in r.messages
    with pytest.raises(RError, match="Did you mean 'Rents'"):
        r('readxl::read_excel("shops.xlsx", "Rent")')


def test_a_missing_library_gives_the_command_that_installs_it(r, workbook, monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(RError, match="pip install python-calamine"):
        r('readxl::read_excel("shops.xlsx")')


def test_parquet_columns_keep_their_types_and_gaps(r, tmp_path):
    columns = {
        "n": [1, None],
        "big": [2**40, None],
        "x": [0.5, None],
        "ok": [True, None],
        "s": ["é", None],
        "f": pa.array(["u", None]).dictionary_encode(),
        "day": [datetime.date(2024, 1, 5), None],
        "at": [datetime.datetime(2024, 1, 5, 10, 30), None],
    }
    parquet.write_table(pa.table(columns), tmp_path / "t.parquet")
    r('d <- arrow::read_parquet("t.parquet")')
    assert r("cat(sapply(d, function(x) class(x)[1]))") == (
        "integer numeric numeric logical character factor Date POSIXct"
    )
    assert r("cat(sapply(d, function(x) as.character(x[1])), sep = '|')") == (
        "1|1099511627776|0.5|TRUE|é|u|2024-01-05|2024-01-05 10:30:00"
    )
    assert r("all(sapply(d, function(x) is.na(x[2])))") == "[1] TRUE\n"


def test_read_dta_makes_factors_only_of_fully_labelled_variables(r, tmp_path):
    shutil.copy(SAMPLES / "reading" / "survey.dta", tmp_path)
    r('d <- foreign::read.dta("survey.dta")')
    assert r("cat(typeof(d$id), levels(d$sex), d$part)") == "integer male female 1 5 9 1"


@pytest.mark.parametrize(
    ("name", "width"),
    [
        ("files/semicolons.csv", 5),
        ("files/workbook.xlsx", 5),
        ("reading/survey.sav", 7),
        ("reading/frame.rds", 6),
        ("reading/workspace.RData", 6),
    ],
)
@pytest.mark.filterwarnings("ignore::rlite.errors.RWarning")
def test_any_table_is_read_by_its_extension(name, width):
    assert len(read_frame(SAMPLES / name)) == width


@pytest.mark.parametrize(
    "function", ["readxl::read_excel", "haven::read_dta", "arrow::read_parquet", "readRDS", "load"]
)
def test_a_file_of_another_kind_is_named(r, tmp_path, function):
    (tmp_path / "t.csv").write_text("x,y\n1,2\n")
    with pytest.raises(RError, match=r"t\.csv"):
        r(f'{function}("t.csv")')


def test_an_rds_file_cut_anywhere_is_an_error(r, tmp_path):
    whole = gzip.decompress((SAMPLES / "reading" / "frame.rds").read_bytes())
    for length in range(2, len(whole), 7):
        (tmp_path / "cut.rds").write_bytes(whole[:length])
        with pytest.raises(RError, match="damaged or cut short"):
            r('readRDS("cut.rds")')
