"""Encodings, compression and URLs."""

import bz2
import gzip
import io
import lzma
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from rlite.errors import RError
from rlite.files.progress import Progress
from rlite.files.text import decode, read_text

TABLE = b"x,y\n1,2\n3,4\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_the_same_in_every_encoding(encoding):
    assert decode("café <- '€'\r\nx\r".encode(encoding)) == "café <- '€'\nx\n"


def test_a_missing_script_is_named(tmp_path):
    with pytest.raises(RError, match=r"model\.R"):
        read_text(tmp_path / "model.R")


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_compression_is_recognised_whatever_the_name(r, tmp_path, module):
    (tmp_path / "t.csv").write_bytes(module.compress(TABLE))
    assert r('read.csv("t.csv")$y') == "[1] 2 4\n"


def test_a_zip_archive_gives_its_only_file_or_the_one_named(r, tmp_path):
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("t.csv", TABLE)
    assert r('read.csv("t.zip")$y; read.csv(unz("t.zip", "t.csv"))$x') == "[1] 2 4\n[1] 1 3\n"
    with pytest.raises(RError, match=r"It holds t\.csv"):
        r('read.csv(unz("t.zip", "other.csv"))')


def test_unzip_stays_inside_its_folder(r, tmp_path):
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("../t.csv", TABLE)
    assert r('unzip("t.zip", exdir = "out"); unzip("t.zip", list = TRUE)$Length') == "[1] 12\n"
    assert (tmp_path / "out" / "t.csv").read_bytes() == TABLE
    assert not (tmp_path / "t.csv").exists()


@pytest.fixture
def site():
    """The address of a server on this machine."""
    finished = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/stalled.csv":
                finished.wait()
                return
            self.send_response(404 if self.path == "/absent.csv" else 200)
            self.send_header("Content-Length", str(len(TABLE) + (self.path == "/cut.csv")))
            self.end_headers()
            self.wfile.write(TABLE)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        finished.set()
        server.shutdown()


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_a_url_is_read_like_a_file(r, site, tmp_path):
    assert r(f'read.csv("{site}/my data.csv")$y; readLines(url("{site}/t.csv"), 1)') == (
        '[1] 2 4\n[1] "x,y"\n'
    )
    r(f'download.file("{site}/t.csv", "copy.csv")')
    assert (tmp_path / "copy.csv").read_bytes() == TABLE


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent", "404"), ("stalled", "Timeout of 0.5 seconds"), ("cut", "12 of 13")],
)
def test_a_failed_download_names_its_cause_and_spares_the_old_file(r, site, tmp_path, name, cause):
    (tmp_path / "copy.csv").write_text("old")
    timeout = 0.5 if name == "stalled" else 60
    with pytest.raises(RError, match=cause):
        r(f'options(timeout = {timeout}); download.file("{site}/{name}.csv", "copy.csv")')
    assert (tmp_path / "copy.csv").read_text() == "old"


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_only_on_a_terminal_and_is_wiped(monkeypatch, is_terminal):
    screen = io.StringIO()
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stderr", screen)
    with Progress("Reading", total=4, patience=0) as progress:
        progress.advance(1)
    shown = screen.getvalue()
    assert ("25%" in shown and shown.endswith(" \r")) if is_terminal else shown == ""
