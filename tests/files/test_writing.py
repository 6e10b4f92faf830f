"""Writes are whole or absent, and text never becomes a formula."""

import csv
import os

import pytest

from rlite.errors import RError
from rlite.files.atomic import atomic_writer, write_atomically

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "'=1", "''=1", "- item"]
ORDINARY = ["-5", "+3.5e2", "-", "+/-", "a=b", "'tis", "-12%"]


def test_an_interrupted_write_leaves_the_old_file_and_no_other(tmp_path):
    path = tmp_path / "results.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_writer(path) as file:
        file.write(b"half of the new")
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    assert os.listdir(tmp_path) == ["results.csv"]


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_a_write_keeps_links_and_permissions(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    write_atomically(link, "new")
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o640)


def test_a_table_that_cannot_be_written_leaves_the_old_file(r, tmp_path):
    (tmp_path / "t.csv").write_text("old")
    with pytest.raises(RError, match="list"):
        r('d <- data.frame(a = 1:2); d$b <- list(1, 2:3); write.csv(d, "t.csv")')
    assert (tmp_path / "t.csv").read_text() == "old"


@pytest.mark.parametrize("code", ['write.csv(cars, "no/t.csv")', 'sink("no/t.txt")'])
def test_a_missing_folder_is_named(r, code):
    with pytest.raises(RError, match="There is no folder"):
        r(code)


def test_a_sink_replaces_its_file_only_when_it_ends(r, tmp_path):
    path = tmp_path / "log.txt"
    path.write_text("old")
    r('sink("log.txt"); print(1)')
    assert path.read_text() == "old"
    r.session.close()
    assert path.read_text() == "[1] 1\n"


@pytest.mark.parametrize(
    "write", ['write.csv(d, "t.csv", row.names = FALSE)', 'readr::write_csv(d, "t.csv")']
)
def test_formulas_are_marked_as_text_and_read_back(r, tmp_path, write):
    texts = repr(FORMULAS + ORDINARY)[1:-1]
    r(f"d <- data.frame(`=name` = c({texts}), n = -1, check.names = FALSE)")
    r(write)
    with open(tmp_path / "t.csv", newline="") as file:
        cells = [row[0] for row in csv.reader(file)]
    assert cells == ["'" + text for text in ["=name", *FORMULAS]] + ORDINARY
    assert "formula" in r.messages
    assert r('identical(read.csv("t.csv", check.names = FALSE)[1], d[1])') == "[1] TRUE\n"


@pytest.mark.parametrize("name", ["", ".", "./"])
def test_unlink_spares_the_working_folder(r, tmp_path, name):
    (tmp_path / "kept").touch()
    r(f'unlink("{name}", recursive = TRUE)')
    assert (tmp_path / "kept").exists()


def test_the_working_folder_belongs_to_the_session(r, tmp_path):
    before = os.getcwd()
    r('dir.create("data"); file.create(".here"); setwd("data"); writeLines("x", "a.txt")')
    assert os.getcwd() == before
    assert (tmp_path / "data" / "a.txt").exists()
    assert r('readLines(here::here("data", "a.txt"))') == '[1] "x"\n'


def test_a_picture_that_cannot_be_saved_does_not_cost_a_sink_its_text(r, tmp_path):
    r('sink("log.txt"); print(1); dir.create("gone"); png("gone/p.png"); plot(1)')
    (tmp_path / "gone").rmdir()
    with pytest.raises(RError, match="cannot open"):
        r.session.close()
    assert (tmp_path / "log.txt").read_text() == "[1] 1\n"


def test_an_interrupt_says_which_file_it_left_as_it_was(r, tmp_path):
    (tmp_path / "log.txt").write_text("old")
    with pytest.raises(KeyboardInterrupt), r.session:
        r('sink("log.txt"); print(1)')
        raise KeyboardInterrupt
    assert (tmp_path / "log.txt").read_text() == "old"
    assert "'log.txt' was not written" in r.messages


def test_an_append_that_fails_leaves_no_part_of_itself(r, tmp_path):
    resource = pytest.importorskip("resource")
    r('cat("old", file = "t.txt")')
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, limits[1]))
    try:
        with pytest.raises(RError, match="too large"):
            r('cat(strrep("x", 2e6), file = "t.txt", append = TRUE)')
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (tmp_path / "t.txt").read_text() == "old"
