"""Looking at, making, moving and removing files and folders."""

import glob
import os
import re
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from rlite.errors import RError, warn
from rlite.files.atomic import atomic_writer
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots, Strings, Unsupported
from rlite.library.base.files.paths import locate
from rlite.values import Character, Double, Logical, Value
from rlite.values.coercion import as_logical
from rlite.values.collation import collation_key
from rlite.values.frames import make_frame
from rlite.values.names import make_unique

_NEVER_REMOVED = ("", ".", "..", "~")


def _names(values: Dots) -> list[str]:
    if not all(isinstance(x, Character) for x in values.values):
        raise RError("invalid 'file' argument", "File names must be text.")
    return [name for x in values.values if isinstance(x, Character) for name in x.strings("")]


def _attempt(action: Callable[[], object], failure: str, quietly: bool = False) -> bool:
    try:
        action()
    except OSError as error:
        if not quietly:
            warn(f"{failure}, reason '{error.strerror}'")
        return False
    return True


@builtin("file.exists")
def file_exists(ctx: Context, paths: Dots) -> Logical:
    """Whether each file or folder exists.

    > file.exists("no-such-file.csv")
    """
    return Logical.of([bool(name) and os.path.exists(locate(ctx, name)) for name in _names(paths)])


@builtin("file.choose")
def file_choose(ctx: Context) -> Value:
    """Ask at the prompt for the name of a file. In a script there is nobody to ask.

    > try(file.choose(), silent = TRUE)
    """
    if not ctx.interpreter.interactive:
        raise RError("file choice cancelled", 'A script must name its file, as in "survey.csv".')
    return ctx.apply("readline", "Enter file name: ")


@builtin("dir.exists")
def dir_exists(ctx: Context, paths: Character) -> Logical:
    """Whether each path is a folder.

    > dir.exists(".")
    """
    return Logical.of([bool(name) and os.path.isdir(locate(ctx, name)) for name in paths.tolist()])


@builtin("file.size")
def file_size(ctx: Context, paths: Dots) -> Double:
    """The number of bytes in each file, or NA if there is no such file.

    > file.size("no-such-file.csv")
    """
    full = [locate(ctx, name) for name in _names(paths)]
    return Double.of([os.path.getsize(path) if os.path.exists(path) else None for path in full])


@builtin("list.files")
@builtin("dir")
def list_files(
    ctx: Context,
    path: Strings | None = None,
    pattern: str | None = None,
    all_files: bool = False,
    full_names: bool = False,
    recursive: bool = False,
    ignore_case: bool = False,
    include_dirs: bool = False,
    no__: Unsupported = None,
) -> list[str]:
    """The names of the files in folders, sorted. `pattern` is a regular expression.

    > list.files(tempdir(), pattern = "[.]csv$")
    """
    found = []
    for folder in ["."] if path is None else path:
        entries = _entries(locate(ctx, folder), all_files, recursive)
        names = [
            name for name, is_folder in entries if not (recursive and is_folder) or include_dirs
        ]
        if all_files and not recursive and os.path.isdir(locate(ctx, folder)):
            names += [".", ".."]
        if pattern:
            # R lets a pattern start with a star, as in "*.csv", where it repeats nothing.
            last_parts = Character.of([os.path.basename(name) for name in names])
            matches = ctx.apply("grepl", pattern.lstrip("*"), last_parts, ignore_case=ignore_case)
            names = [names[at] for at in np.flatnonzero(as_logical(matches).is_true())]
        found += [f"{os.path.expanduser(folder)}/{name}" for name in names] if full_names else names
    return sorted(found, key=collation_key)


def _entries(folder: str, hidden: bool, recursive: bool) -> Iterator[tuple[str, bool]]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if hidden or not entry.name.startswith("."):
                yield entry.name, entry.is_dir()
                if recursive and entry.is_dir(follow_symlinks=False):
                    for name, is_folder in _entries(entry.path, hidden, recursive):
                        yield f"{entry.name}/{name}", is_folder


@builtin("dir.create", visible=False)
def dir_create(
    ctx: Context, path: str, showWarnings: bool = True, recursive: bool = False, mode: str = "0777"
) -> bool:
    """Make a folder, and with `recursive` those above it. The result says whether it was made.

    > dir.create(file.path(tempdir(), "results"))
    """
    full = locate(ctx, path)
    if not re.fullmatch("[0-7]{1,4}", mode):
        raise RError("invalid 'mode' argument")
    if os.path.exists(full):
        if showWarnings:
            warn(f"'{path}' already exists")
        return False
    make = os.makedirs if recursive else os.mkdir
    return _attempt(
        partial(make, full, int(mode, 8)), f"cannot create dir '{path}'", not showWarnings
    )


@builtin("file.create")
def file_create(ctx: Context, paths: Dots, showWarnings: bool = True) -> Logical:
    """Make empty files, or empty those that exist.

    > file.create(tempfile())
    """

    def create(name: str) -> bool:
        failure = f"cannot create file '{name}'"
        return _attempt(lambda: open(locate(ctx, name), "wb").close(), failure, not showWarnings)

    return Logical.of(list(map(create, _names(paths))))


@builtin("file.remove")
def file_remove(ctx: Context, paths: Dots) -> Logical:
    """Remove files, or empty folders. The result says which were removed.

    > path <- tempfile(); file.create(path); file.remove(path)
    """

    def remove(name: str) -> bool:
        full = name and locate(ctx, name)
        action = os.rmdir if os.path.isdir(full) and not os.path.islink(full) else os.remove
        return _attempt(partial(action, full), f"cannot remove file '{name}'")

    return Logical.of(list(map(remove, _names(paths))))


@builtin("unlink", visible=False)
def unlink(
    ctx: Context,
    x: Character,
    recursive: bool = False,
    force: Unsupported = None,
    expand: bool = True,
) -> int:
    """Remove files, and with `recursive` folders. Names may hold * and ?. Gives 0 on success.

    > unlink(tempfile())
    """
    failed = False
    # An empty name would resolve to the working folder itself, and so would ".".
    for name in (n for n in x.strings("") if os.path.basename(n.rstrip("/")) not in _NEVER_REMOVED):
        pattern = os.path.expanduser(name) if expand else glob.escape(name)
        for match in glob.glob(pattern, root_dir=ctx.interpreter.directory):
            path = os.path.join(ctx.interpreter.directory, match)
            is_tree = recursive and os.path.isdir(path) and not os.path.islink(path)
            failed |= not _attempt(partial(shutil.rmtree if is_tree else os.remove, path), "", True)
    return int(failed)


@builtin("file.rename")
def file_rename(ctx: Context, from_: Strings, to: Strings) -> Logical:
    """Give files new names, or move them.

    > path <- tempfile(); file.create(path); file.rename(path, tempfile())
    """
    if len(from_) != len(to):
        raise RError("'from' and 'to' are of different lengths")
    return Logical.of(
        [
            _attempt(
                partial(os.replace, locate(ctx, old), locate(ctx, new)),
                f"cannot rename file '{old}' to '{new}'",
            )
            for old, new in zip(from_, to, strict=True)
        ]
    )


@builtin("file.copy")
def file_copy(
    ctx: Context,
    from_: Strings,
    to: Strings,
    overwrite: bool = False,
    recursive: Unsupported = None,
) -> Logical:
    """Copy files to new names, or into one folder. The result says which were copied.

    > path <- tempfile(); file.create(path); file.copy(path, tempfile())
    """
    if len(to) == 1 and os.path.isdir(locate(ctx, to[0])):
        to = [os.path.join(to[0], os.path.basename(name)) for name in from_]
    if len(from_) != len(to):
        raise RError("more 'from' files than 'to' files")

    def copy(old: str, new: str) -> bool:
        if not os.path.isfile(old) or (os.path.exists(new) and not overwrite):
            return False
        return _attempt(partial(_copy, old, new), f"cannot copy file '{old}'")

    return Logical.of(
        [copy(locate(ctx, a), locate(ctx, b)) for a, b in zip(from_, to, strict=True)]
    )


def _copy(old: str, new: str) -> None:
    with open(old, "rb") as source, atomic_writer(new) as target:
        shutil.copyfileobj(source, target)


@builtin("file.info")
def file_info(ctx: Context, paths: Dots) -> Value:
    """The size of each file, whether it is a folder, and when it was changed and read.

    > file.info(tempdir())$isdir
    """
    names = _names(paths)
    full = [locate(ctx, name) for name in names]
    found = [os.stat(path) if os.path.exists(path) else None for path in full]
    times = {
        name: Double.of([each and getattr(each, f"st_{name}") for each in found])
        for name in ("mtime", "ctime", "atime")
    }
    columns: dict[str, Value] = {
        "size": file_size(ctx, paths),
        "isdir": Logical.of([each and stat.S_ISDIR(each.st_mode) for each in found]),
        **{name: seconds.with_class("POSIXct", "POSIXt") for name, seconds in times.items()},
    }
    return make_frame(columns.items(), Character.of(make_unique(names)))


@builtin("Sys.glob")
def matching_paths(ctx: Context, paths: Strings) -> Character:
    """The files whose names match patterns with the wildcards `*` and `?`.

    > Sys.glob("*.csv")
    """
    found = (glob.glob(os.path.expanduser(each), root_dir=locate(ctx, ".")) for each in paths)
    return Character.of([name for names in found for name in sorted(names, key=collation_key)])
