"""The fast path for large files gives what the general one gives, wherever an oddity stands."""

import subprocess
import sys

import numpy as np
import pytest

from rlite.errors import RError, notice_handler
from rlite.files.tables import blocks, reader
from rlite.files.tables.options import Defaults, Options

ROWS = 400
ODD_ROWS = [
    "1,2.5,a",
    "1.5,2,a",
    "3000000000,2,a",
    ",NA,NA",
    "NA,NA,",
    '"7","2.5","a, b"',
    " 1 , 2 , a ",
    '1,2," a "',
    '1,2, "a"',
    "1,N/A,a",
    '1,"1,250.5",a',
    "7O,2,a",
    "TRUE,2024-01-01,a",
    "1,NaN,é",
    "1,-Inf,'=1+1",
    '1,2,"two\nlines"',
    '1,2,"two\nlines"and more',
    '1,2,"two\n""lines"",\n,,\n"',
    '1,"2\n",a',
    '1,2,"open\n3,4,"b"',
    '1,2,"say ""hi"""',
    '1,2,5" pipe',
    '1,2,"unclosed',
    "1,2",
    "1,2,a,",
    "1,2,a,b",
    ",,",
    "",
    "   ",
]


def outcome(text, options, large_bytes, monkeypatch):
    monkeypatch.setattr(reader, "LARGE_BYTES", large_bytes)
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 256)
    notices = []
    token = notice_handler.set(lambda notice: notices.append(notice.message))
    try:
        table = reader.read_table(text.encode(), "t.csv", options)
    except RError as error:
        return str(error)
    finally:
        notice_handler.reset(token)
    columns = [(x.typeof, repr(x.tolist()), x.is_na().tolist()) for x in table.columns]
    return table.header, columns, [notice for notice in notices if "trimmed" not in notice]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("place", [1, 300, ROWS])
@pytest.mark.parametrize("odd", ODD_ROWS)
def test_both_paths_agree(odd, place, line_end, monkeypatch):
    rows = [f"{n},{n / 8},g{n % 3}" for n in range(ROWS)]
    rows.insert(place, odd)
    text = line_end.join(["k,x,g", *rows, ""])
    fast, general = (outcome(text, Options(), size, monkeypatch) for size in (1, 10**9))
    assert fast == general


@pytest.mark.parametrize(
    "odd",
    [
        *("1 2 a", "1  2 a", "1\t2 a", ' 1 2 "a b"', "1 2 'a'"),
        *("1 2 a # b", "1 2 a#b", "# b", "  # b\n1 2 a", "1 2 # a", '1 2 "a#b"'),
    ],
)
def test_both_paths_agree_on_spaces(odd, monkeypatch):
    text = "\n".join(["k x g", *(f"{n} {n / 8} g{n % 3}" for n in range(ROWS)), odd])
    options = Options(Defaults("", fill=False), quotes="\"'", comment="#")
    fast, general = (outcome(text, options, size, monkeypatch) for size in (1, 10**9))
    assert fast == general


@pytest.mark.parametrize(
    ("row", "options", "text"),
    [
        ('{},"a,\n""b""\nc"', Options(), 'a,\n"b"\nc'),
        ("{} a # b", Options(Defaults("", fill=False), comment="#"), "a"),
    ],
)
def test_tall_fields_and_comments_stay_on_the_fast_path(row, options, text, monkeypatch):
    monkeypatch.setattr(reader, "_split_records", None)
    header = f"k{options.defaults.separator or ' '}g"
    content = "\n".join([header, *map(row.format, range(ROWS)), ""])
    _, (k, g), _ = outcome(content, options, 1, monkeypatch)
    assert (k[1], g[1]) == (repr(list(range(ROWS))), repr([text] * ROWS))


def test_doubles_are_correctly_rounded_and_strings_are_shared(monkeypatch):
    monkeypatch.setattr(reader, "_split_records", None)
    generator = np.random.default_rng(1)
    numbers = generator.normal(size=20_000) * 10.0 ** generator.integers(-30, 30, 20_000)
    text = "x,g\n" + "".join(f"{x!r},group {n % 3}\n" for n, x in enumerate(numbers.tolist()))
    x, g = reader.read_table(text.encode(), "t.csv", Options()).columns
    assert np.array_equal(x.data, numbers)
    assert len(set(g.addresses().tolist())) == 3


@pytest.mark.parametrize(("rows", "imported"), [(10, "[]"), (200_000, "['pyarrow']")])
def test_reading_imports_only_what_its_size_repays(tmp_path, rows, imported):
    (tmp_path / "t.csv").write_text("x,g\n" + "1.5,a\n" * rows)
    code = (
        "import sys; from rlite.files.any_table import read_frame; read_frame('t.csv');"
        "print([name for name in ('pandas', 'pyarrow') if name in sys.modules])"
    )
    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout.strip() == imported, run.stderr
