"""Zip archives."""

import os
import zipfile as archives
import zlib

from rlite.errors import RError, warn
from rlite.files.sources import cannot_open
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Strings, Unsupported
from rlite.library.base.files.paths import locate
from rlite.values import Character, Double, Value
from rlite.values.frames import make_frame


@builtin("unzip", visible=None)
def unzip(
    ctx: Context,
    zipfile: str,
    files: Strings | None = None,
    list_: bool = False,
    overwrite: bool = True,
    junkpaths: Unsupported = None,
    exdir: str = ".",
) -> Value:
    """Extract the files of a zip archive into `exdir`, never outside it, or `list` them.

    > try(unzip("survey.zip", exdir = tempdir()), silent = TRUE)
    """
    ctx.set_visible(list_)
    try:
        with archives.ZipFile(locate(ctx, zipfile)) as archive:
            if list_:
                return _listing(ctx, archive.infolist())
            return _extract(archive, files, locate(ctx, exdir), exdir, overwrite)
    except OSError as error:
        raise cannot_open(error.filename or zipfile, error) from None
    except (archives.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise RError(f"cannot open zip file '{zipfile}'", f"{error}.") from None


def _listing(ctx: Context, members: list[archives.ZipInfo]) -> Value:
    times = Character.of(["{}-{}-{} {}:{}".format(*member.date_time) for member in members])
    columns = {
        "Name": Character.of([member.filename for member in members]),
        "Length": Double.of([member.file_size for member in members]),
        "Date": ctx.apply("as.POSIXct", times, "UTC", "%Y-%m-%d %H:%M"),
    }
    ctx.set_visible(True)
    return make_frame(columns)


def _extract(
    archive: archives.ZipFile, wanted: list[str] | None, folder: str, label: str, overwrite: bool
) -> Character:
    written = []
    members = set(archive.namelist())
    for name in archive.namelist() if wanted is None else wanted:
        if name not in members:
            warn("requested file not found in the zip file", f"There is no '{name}'.")
        elif not overwrite and os.path.isfile(os.path.join(folder, name)):
            warn(f"not overwriting file '{label}/{name}'")
        elif os.path.isfile(path := archive.extract(name, folder)):
            written.append(f"{label}/{os.path.relpath(path, folder)}")
    return Character.of(written)
