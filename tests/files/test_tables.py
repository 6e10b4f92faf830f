"""Messy delimited text reads as the clean text does, or the cause is named."""

import pytest

from rlite.errors import RError

CLEAN = "shop,rent,staff\nAlder,1250.5,3\nBirch,980,12\nCedar,,7\nDamson,2110.25,4\n"


@pytest.fixture
def read(r, tmp_path):
    """What `dput` shows of a file with this content."""

    def read(content, arguments="", function="read.csv"):
        data = content if isinstance(content, bytes) else content.encode()
        (tmp_path / "t.csv").write_bytes(data)
        return r(f'd <- {function}("t.csv", {arguments}); dput(d)'.replace(", )", ")"))

    return read


def test_a_clean_file_is_read_without_a_word(r, read):
    read(CLEAN)
    assert r("d$rent; typeof(d$staff)") == '[1] 1250.50  980.00      NA 2110.25\n[1] "integer"\n'
    assert r.messages == ""


@pytest.mark.parametrize(
    ("messy", "remark"),
    [
        (CLEAN.replace(",", "|"), "bars"),
        (CLEAN.replace(",", ";").replace(".", ","), "decimal mark"),
        (CLEAN.replace(",", ";").replace("1250.5", "1.250,5").replace("0.25", "0,25"), "comma"),
        (CLEAN.replace("1250.5", '"1,250.5"'), "grouped"),
        (CLEAN.replace("1250.5", "1\u202f250.5"), "grouped"),
        (CLEAN.replace(",,", ",#N/A,"), "'#N/A' as missing in rent"),
        (CLEAN.replace(",", " , "), "trimmed"),
        (CLEAN.replace("\n", ",,\n"), "2 empty columns"),
        (CLEAN.replace("Birch", ",,\nBirch"), "1 empty row"),
        ("Rents\n\n" + CLEAN, "2 lines of titles"),
        ("Exported:,2024-03-01\nBy:,Ann\n" + CLEAN, "titles"),
        ("sep=;\n" + CLEAN.replace(",", ";"), "sep=;"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (CLEAN.replace("\n", "\r"), ""),
    ],
)
def test_a_messy_file_reads_as_the_clean_one(r, read, messy, remark):
    assert read(messy) == read(CLEAN)
    assert remark in r.messages
    assert r.messages.count("\n") <= 1


@pytest.mark.parametrize(
    ("content", "arguments", "code", "expected"),
    [
        ("a;b\n1;2\n", 'sep = ","', "names(d)", '"a.b"'),
        ("x\n1\nN/A\n", 'na.strings = ""', "d$x", '"1"   "N/A"'),
        ("a;b\n1.250;2\n", 'dec = ","', "d$a", "1250"),
        ("Title,,\na,b,c\n1,2,3\n", "skip = 0", "names(d)[1]", '"Title"'),
        ("Ann,,\nBob,1,2\nCy,3,4\n", "header = FALSE", "nrow(d)", "3"),
    ],
)
def test_given_arguments_win(r, read, content, arguments, code, expected):
    read(content, arguments)
    assert r(code) == f"[1] {expected}\n"


@pytest.mark.parametrize(
    ("content", "code", "expected"),
    [
        ('part,n\n5" pipe,1\n7" pipe,2\n', "d$n", "1 2"),
        ("tags,n\na;b;c,1\nd;e;f,2\n", "names(d)", '"tags" "n"   '),
        ('picks,x\n"1,2",0.5\n3,1.5\n', "d$picks", '"1,2" "3"  '),
        ("name\nAnn Lee\nBob Ray\n", "ncol(d)", "1"),
        ("ip,n\n192.168.100.200,1\n", "class(d$ip)", '"character"'),
        ("grade,n\nA,1\n-,2\n", "d$grade", '"A" "-"'),
        ("Ann,,\nBob,1,2\nCy,3,4\nDi,5,6\n", "nrow(d)", "3"),
        (",,note\na,b,c\nd,e,f\n", "nrow(d)", "2"),
        ("country,2019,2020\nA,1.5,2\nB,3,4\nC,5,6\n", "names(d)[2]", '"X2019"'),
    ],
)
def test_what_only_looks_messy_is_left_alone(r, read, content, code, expected):
    read(content)
    assert r(code) == f"[1] {expected}\n"
    assert r.messages == ""


def test_a_lone_column_of_decimal_commas_is_not_row_names(r, read):
    read("x\n1,5\n2,5\n3,25\n")
    assert r("d$x") == "[1] 1.50 2.50 3.25\n"


def test_an_apostrophe_opens_no_quote(r, read):
    read("town n\n's-Hertogenbosch 1\nO'Fallon 2\n", "header = TRUE", "read.table")
    assert r("d$n") == "[1] 1 2\n"


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (CLEAN + "Elm,5\n", "fewer than 3 fields on line 6"),
        (CLEAN + "Elm,7O,1\n", "column 'rent' is text, because row 5 holds '7O'"),
        (CLEAN + "Total,4340.75,26\n", "row of totals"),
        (CLEAN.replace("staff\n", "staff\n,EUR,people\n"), "units"),
        (CLEAN.partition("\n")[2], "header = FALSE"),
        ("x,n\n$5,1\n$7.50,2\n", "carry a unit"),
        ("g\nnorth\nnorth\nnorth\nNorth\n", "'North' in row 4"),
    ],
)
def test_doubtful_rows_are_kept_and_named(r, read, content, warning):
    read(content)
    assert r("nrow(d)") == f"[1] {content.count(chr(10)) - 1}\n"
    assert warning in r.messages


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN + "Elm,1,2,3\n", "line 6 did not have 3 elements"),
        (CLEAN.replace("Birch", '"Birch'), "opens on line 3"),
        (CLEAN.replace("Birch", '"Birch').replace("Damson", '"Damson"'), "opens on line 3"),
        ('"a,b\n1,2\n', "opens on line 1"),
        ("a;b\n1,250;2\n3,500;4\n", "'1,250' in column 'a' is ambiguous"),
        ("a;b\n1.250;2\n3.500;4\n", "'1.250' in column 'a' is ambiguous"),
        ("", "no lines available"),
        ("<!DOCTYPE html>\n<html>", "web page"),
        (b"PK\x03\x04\x14\0\0\0", "read_excel"),
        (b"\x1f\x8b\x08\0 cut short", "damaged gzip"),
    ],
)
def test_a_faulty_file_is_an_error_that_names_the_cause(read, content, cause):
    with pytest.raises(RError, match=cause):
        read(content)


def test_a_missing_file_suggests_its_neighbour(r, read):
    read(CLEAN)
    with pytest.raises(RError, match=r"Did you mean 't\.csv'"):
        r('read.csv("t.cvs")')


def test_a_late_number_settles_the_decimal_mark_or_is_ambiguous(r, read):
    whole = "a;b\n" + "1;2\n" * 100
    read(whole + "1.250;2\n3;4,5\n")
    assert r("max(d$a); max(d$b)") == "[1] 1250\n[1] 4.5\n"
    with pytest.raises(RError, match=r"'1\.250' in column 'b' is ambiguous"):
        read(whole + "1;1.250")


def test_one_column_of_text_is_not_split(r, read):
    read("name\nSmith; J\nDoe; K\n")
    assert r("d$name") == '[1] "Smith; J" "Doe; K"  \n'


def test_rows_between_ditto_marks_are_pointed_out(r, read):
    read('id,address\n1,"1 High St,\nLeeds"\n')
    assert r.messages == ""
    read('id,town,n\n1,Leeds,4\n2,",5\n3,",6\n')
    assert "row 2 of column 'town', quotes enclose what looks like 1 more row" in r.messages
