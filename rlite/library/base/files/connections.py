"""Connections, and the one way in and the one way out for everything that names a file."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Literal, NamedTuple

from rlite.errors import RError, caution, warn
from rlite.files.compression import Method, zip_member
from rlite.files.connections import Connection, StandardInput, check_writable, store
from rlite.files.sources import CannotOpenError, Content, is_url, read_content, stored_content
from rlite.files.text import encode, split_lines
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.base.files.paths import locate, timeout_of
from rlite.values import Character, Integer, Value
from rlite.values.attributes import describe
from rlite.values.lazy import LazyText

STDIN, STDOUT, STDERR = range(3)
_COMPRESSIONS: dict[str, Method] = {"gzfile": "gzip", "bzfile": "bzip2", "xzfile": "xz"}


class Connections:
    """A session's connections, by number."""

    def __init__(self) -> None:
        self.by_number: dict[int, Connection] = {}
        self._last_number = STDERR

    def add(self, connection: Connection) -> Integer:
        self._last_number += 1
        self.by_number[self._last_number] = connection
        return Integer.of(self._last_number).with_class(connection.kind, "connection")

    def close(self) -> None:
        for connection in self.by_number.values():
            if isinstance(sys.exception(), KeyboardInterrupt):
                # Half of a new file must not replace the whole of an old one.
                if connection.is_unsaved:
                    caution(f"interrupted, so '{connection.description}' was not written")
                continue
            try:
                connection.flush()
            except RError as error:
                caution(f"'{connection.description}' was left open and is lost", error.hint)


class Input(NamedTuple):
    content: Content
    # What messages call it.
    source: str
    encoding: str | None


@contextmanager
def warning_first(ctx: Context, name: str) -> Iterator[None]:
    """Give R's warning ahead of a failure to open, if a handler may be waiting for it."""
    try:
        yield
    except CannotOpenError as error:
        if ctx.interpreter.handlers:
            warn(error.reason.replace(locate(ctx, name), name))
        raise


def _file(ctx: Context, name: str, kind: str = "file", encoding: str | None = None) -> Connection:
    if name == "stdin":
        return StandardInput(kind, encoding)
    if name in ("", "clipboard"):
        raise RError("cannot open the connection", f"'{name}' is not the name of a file.")
    path = locate(ctx, name)

    def load() -> Content:
        with warning_first(ctx, name):
            return read_content(path, timeout_of(ctx))

    def save(data: bytes, append: bool) -> None:
        with warning_first(ctx, name):
            store(path, data, append, _COMPRESSIONS.get(kind))

    return Connection(name, kind, load, None if is_url(name) else save, encoding)


def _terminal(ctx: Context, number: int) -> Connection:
    if number == STDIN:
        return _file(ctx, "stdin", "terminal")
    console = ctx.interpreter.console
    name, write = ("stdout", console.write) if number == STDOUT else ("stderr", console.message)

    def save(data: bytes, _append: bool) -> None:
        write(data.decode(errors="replace"))

    connection = Connection(name, "terminal", save=save)
    connection.open("a")
    return connection


def connection_for(ctx: Context, file: Value, encoding: str | None = None) -> Connection:
    """The connection that a value is, or one to the file that it names."""
    if isinstance(file, Integer) and len(file) == 1 and file.inherits("connection"):
        number = int(file.data[0])
        if STDIN <= number <= STDERR:
            return _terminal(ctx, number)
        if (connection := ctx.state(Connections).by_number.get(number)) is None:
            raise RError("invalid connection", "It has been closed.")
        return connection
    if not isinstance(file, Character) or len(file) != 1 or file.has_na():
        raise RError("'file' must be a character string or connection", f"It is {describe(file)}.")
    return _file(ctx, file.data[0], encoding=encoding)


def declared_encoding(name: str) -> str | None:
    """The encoding that an argument names, or `None` if it is one that needs no naming."""
    return None if name.lower() in ("", "unknown", "native.enc", "utf-8", "utf8") else name


def open_input(ctx: Context, file: Value) -> Input:
    """All that is left to read in a file, a URL or a connection, decompressed."""
    connection = connection_for(ctx, file)
    content = connection.take_rest()
    return Input(content, os.path.basename(connection.description), connection.encoding)


def text_input(text: Character) -> Input:
    """Lines given in the script, as if they were a file."""
    return Input(encode("\n".join([*text.strings(), ""])), "the text", None)


def write_text(
    ctx: Context, file: Value | None, text: str, append: bool = False, encoding: str = ""
) -> None:
    """Write to a connection or a named file. `None` and "" are the console."""
    if file is None or (isinstance(file, Character) and file.tolist() == [""]):
        ctx.write(text)
        return
    connection = connection_for(ctx, file, encoding)
    if append and isinstance(file, Character):
        connection.open("a")
    connection.write(text)


def write_bytes(
    ctx: Context, file: Value, data: bytes, method: Method | None, append: bool = False
) -> None:
    """Write to a connection, or compressed to a named file."""
    connection = connection_for(ctx, file)
    if isinstance(file, Character):
        kind = next((kind for kind, its in _COMPRESSIONS.items() if its == method), "file")
        connection = _file(ctx, connection.description, kind)
        if append:
            connection.open("a")
    connection.write(data)


def open_connection(ctx: Context, connection: Connection, mode: str) -> Connection:
    if mode.startswith(("w", "a")) and connection.kind in ("file", *_COMPRESSIONS):
        with warning_first(ctx, connection.description):
            check_writable(locate(ctx, connection.description))
    if mode:
        connection.open(mode)
    return connection


@builtin("file")
@builtin("gzfile")
@builtin("bzfile")
@builtin("xzfile")
@builtin("url")
def file(
    ctx: Context,
    description: str,
    open_: str = "",
    blocking: bool = True,
    encoding: str = "native.enc",
) -> Integer:
    """A connection to a file or a URL. `open` is "r" to read, "w" to write or "a" to append.

    What is written with "w" reaches the file when the connection is flushed or closed, or when
    the session ends. Compression is recognised when reading.

    > path <- tempfile(); out <- file(path, "w"); writeLines("one", out); close(out)
    """
    if ctx.generic == "url" and not (is_url(description) or description.startswith("file://")):
        raise RError("URL scheme unsupported by this method")
    declared = declared_encoding(encoding)
    connection = open_connection(ctx, _file(ctx, description, ctx.generic, declared), open_)
    return ctx.state(Connections).add(connection)


@builtin("unz")
def unz(ctx: Context, description: str, filename: str, open_: str = "") -> Integer:
    """A connection to one file inside a zip archive.

    > inside <- unz("survey.zip", "survey.csv"); close(inside)
    """
    path = locate(ctx, description)
    connection = Connection(
        filename, "unz", lambda: zip_member(stored_content(path), description, filename)
    )
    return ctx.state(Connections).add(open_connection(ctx, connection, open_))


@builtin("textConnection")
def text_connection(
    ctx: Context,
    object_: Character,
    open_: str = "r",
    local: bool = False,
    name: Unsupported = None,
) -> Integer:
    """A connection that reads from text, or with "w" writes lines to the variable named.

    > read.csv(textConnection("x,y\\n1,2"))
    """
    if open_[:1] in ("", "r"):
        content, source, _ = text_input(object_)
        connection = Connection(source, "textConnection", lambda: content)
        return ctx.state(Connections).add(open_connection(ctx, connection, "r"))
    if len(object_) > 1 or not open_.startswith("w"):
        raise RError("invalid 'text' argument", 'To write, give a variable\'s name and "w".')
    env = ctx.env if local else ctx.interpreter.global_env
    written = _WrittenText()
    for variable in object_.strings():
        written.publish = partial(env.set, variable)
    written.flush()
    return ctx.state(Connections).add(written)


class _WrittenText(Connection):
    """A text connection that is open for writing."""

    def __init__(self) -> None:
        super().__init__("the text", "textConnection")
        self.mode = "w"
        self.publish: Callable[[Value], None] = lambda lines: None
        self._lines: list[str] = []
        self._unfinished = ""

    def write(self, content: str | bytes) -> None:
        if isinstance(content, bytes):
            raise RError("cannot write binary data to a text connection")
        *whole, self._unfinished = (self._unfinished + content).split("\n")
        self._lines += whole
        lines, count = self._lines, len(self._lines)
        self.publish(LazyText(count, lambda: Character.of(lines[:count])))

    def lines(self) -> Character:
        return Character.of(self._lines + split_lines(self._unfinished))

    def flush(self) -> None:
        self.publish(self.lines())


@builtin("textConnectionValue")
def text_connection_value(ctx: Context, con: Value) -> Character:
    """The lines written so far to a text connection.

    > out <- textConnection(NULL, "w"); cat("one\\n", file = out); textConnectionValue(out)
    """
    connection = connection_for(ctx, con)
    if not isinstance(connection, _WrittenText):
        raise RError("'con' is not a textConnection that is open for writing")
    return connection.lines()


@builtin("stdin")
@builtin("stdout")
@builtin("stderr")
def standard_connection(ctx: Context) -> Integer:
    """The connection to standard input, standard output or standard error.

    > cat("results\\n", file = stdout())
    """
    number = ("stdin", "stdout", "stderr").index(ctx.generic)
    return Integer.of(number).with_class("terminal", "connection")


@builtin("open", method="connection", visible=False)
def open_again(ctx: Context, con: Value, open_: str = "r") -> None:
    """Open a connection, so that each read or write goes on from the last.

    > out <- file(tempfile()); open(out, "w"); close(out)
    """
    connection = connection_for(ctx, con)
    if connection.mode:
        warn("connection is already open")
    else:
        open_connection(ctx, connection, open_)


@builtin("isOpen")
def is_open(ctx: Context, con: Value, rw: Literal["", "read", "write"] = "") -> bool:
    """Whether a connection is open at all, or for reading, or for writing.

    > isOpen(stdout())
    """
    modes = {"": ("r", "w", "a"), "read": ("r",), "write": ("w", "a")}[rw]
    return connection_for(ctx, con).mode.startswith(modes)


@builtin("flush", method="connection", visible=False)
def flush(ctx: Context, con: Value) -> None:
    """Pass on what has been written to a connection.

    > flush(stdout())
    """
    connection_for(ctx, con).flush()


@builtin("close", method="connection", visible=False)
def close(ctx: Context, con: Integer) -> None:
    """Finish with a connection, and write out what it holds.

    > lines <- textConnection("one"); close(lines)
    """
    connection = connection_for(ctx, con)
    if connection.kind == "terminal":
        raise RError("cannot close standard connections")
    del ctx.state(Connections).by_number[int(con.data[0])]
    connection.flush()
