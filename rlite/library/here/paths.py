"""Paths from the top of a project."""

import os
from pathlib import Path

from rlite.errors import RError
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Dots
from rlite.values import Value

_MARKERS = (".here", "*.Rproj", "DESCRIPTION", "_quarto.yml", "renv.lock", ".git", ".svn")


class _Project:
    root: Path | None = None


def _upwards(ctx: Context) -> list[Path]:
    folder = Path(ctx.interpreter.directory)
    return [folder, *folder.parents]


@builtin("here")
def here(ctx: Context, parts: Dots) -> Value:
    """A path from the nearest folder, at or above the working one, that marks a project.

    A .here, .Rproj or .git entry is such a mark. With none, the working folder serves.

    > path <- here::here("data", "survey.csv")
    """
    project = ctx.state(_Project)
    if project.root is None:
        folders = _upwards(ctx)
        marked = (f for f in folders if any(next(f.glob(marker), None) for marker in _MARKERS))
        project.root = next(marked, folders[0])
    return ctx.apply("file.path", os.fspath(project.root), *parts.values)


@builtin("i_am", visible=False)
def i_am(ctx: Context, path: str) -> None:
    """Say where the script lies within its project, which fixes the folder that `here` uses.

    > try(here::i_am("analysis/model.R"), silent = TRUE)
    """
    root = next((folder for folder in _upwards(ctx) if (folder / path).exists()), None)
    if root is None:
        raise RError(
            "Could not find associated project in working directory or any parent directory.",
            f"No folder at or above the working one holds '{path}'.",
        )
    ctx.state(_Project).root = root
