"""Names of files and folders. Each session has its own working folder."""

import os
import re
import shutil
import weakref
from collections.abc import Callable
from pathlib import Path

from rlite.errors import RError, warn
from rlite.files.sources import DEFAULT_TIMEOUT, is_url
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Strings
from rlite.values import NULL, Character, Logical, Value
from rlite.values.coercion import doubles


def locate(ctx: Context, name: str) -> str:
    """A URL as it is, or the full path of a file named from the session's working folder."""
    if "\0" in name:
        raise RError("invalid 'file' argument")
    return (
        name if is_url(name) else os.fspath(ctx.interpreter.resolve(name.removeprefix("file://")))
    )


def timeout_of(ctx: Context) -> float:
    seconds = doubles(ctx.options.get("timeout", NULL))
    return float(seconds[0]) if len(seconds) and 0 < seconds[0] < 1e9 else DEFAULT_TIMEOUT


def _each(paths: Character, change: Callable[[str], str]) -> Character:
    return Character.of([path and change(path) for path in paths.tolist()])


@builtin("file.path")
def file_path(ctx: Context, parts: Dots, fsep: str = "/") -> Value:
    """Paths made of parts.

    > file.path("data", c("a.csv", "b.csv"))
    """
    if not all(map(len, parts.values)):
        return Character.of(())
    return ctx.apply("paste", *parts.values, sep=fsep)


@builtin("basename")
def basename(path: Character) -> Character:
    """The last part of each path.

    > basename("data/survey.csv")
    """
    return _each(path, lambda name: os.path.basename(name.rstrip("/")))


@builtin("dirname")
def dirname(path: Character) -> Character:
    """Each path without its last part.

    > dirname("data/survey.csv")
    """
    return _each(
        path, lambda name: os.path.dirname(os.path.expanduser(name).rstrip("/") or "/") or "."
    )


@builtin("path.expand")
def path_expand(path: Character) -> Character:
    """Paths with a leading ~ replaced by the home folder.

    > path.expand("survey.csv")
    """
    return _each(path, os.path.expanduser)


@builtin("normalizePath")
def normalize_path(
    ctx: Context, path: Character, winslash: str = "\\", mustWork: Logical | None = None
) -> Character:
    """Full paths, with links followed. A path that does not exist stays as it is.

    > folder <- normalizePath(".")
    """
    must_work = None if mustWork is None or not len(mustWork) else mustWork.tolist()[0]
    paths = path.tolist()
    for at, name in enumerate(paths):
        message = f'path[{at + 1}]="{name}": No such file or directory'
        if name and os.path.exists(full := locate(ctx, name)):
            paths[at] = os.path.realpath(full).replace(os.sep, winslash if os.name == "nt" else "/")
        elif must_work:
            raise RError(message)
        elif must_work is None:
            warn(message)
    return Character.of(paths)


@builtin("getwd")
def getwd(ctx: Context) -> str:
    """The session's working folder.

    > folder <- getwd()
    """
    return os.fspath(ctx.interpreter.directory)


@builtin("setwd", visible=False)
def setwd(ctx: Context, dir_: str) -> str:
    """Change the session's working folder, and give the former one.

    > former <- setwd(tempdir()); setwd(former)
    """
    former, folder = getwd(ctx), locate(ctx, dir_)
    if not os.path.isdir(folder):
        advice = " The path is from a Windows machine." if re.match(r"[A-Za-z]:", dir_) else ""
        raise RError("cannot change working directory", f"There is no folder '{dir_}'.{advice}")
    ctx.interpreter.directory = Path(folder).resolve()
    return former


class _TemporaryFolder:
    """A private folder that lasts as long as its session."""

    def __init__(self) -> None:
        import tempfile

        self.path = tempfile.mkdtemp(prefix="rlite-")
        self.close = weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


@builtin("tempdir")
def tempdir(ctx: Context, check: bool = False) -> str:
    """The session's own temporary folder, which is removed when the session ends.

    > dir.exists(tempdir())
    """
    path = ctx.state(_TemporaryFolder).path
    if check:
        os.makedirs(path, mode=0o700, exist_ok=True)
    return path


@builtin("tempfile")
def temporary_names(
    ctx: Context,
    pattern: Strings | None = None,
    tmpdir: Strings | None = None,
    fileext: Strings | None = None,
) -> list[str]:
    """Names for temporary files. Nothing is created.

    > path <- tempfile(fileext = ".csv")
    """
    parts = (tmpdir or [tempdir(ctx)], pattern or ["file"], fileext or [""])
    rows = ([part[at % len(part)] for part in parts] for at in range(max(map(len, parts))))
    return [f"{folder}/{start}{os.urandom(6).hex()}{end}" for folder, start, end in rows]
