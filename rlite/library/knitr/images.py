"""Image files as the figures of a document."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from rlite.errors import RError
from rlite.files.sources import is_url
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Strings, Unsupported
from rlite.render.views import Text
from rlite.values import Call, Character, Value
from rlite.values.coercion import as_character


class ImageFiles(Text):
    """Prints as R's paths do. A document shows the images instead."""

    __slots__ = ("paths", "folder")

    def __init__(self, text: str, paths: Sequence[str], folder: Path) -> None:
        super().__init__(text)
        self.paths = paths
        self.folder = folder


@builtin("include_graphics")
def include_graphics(
    ctx: Context, path: Strings, auto_pdf: Unsupported = None, dpi: Unsupported = None
) -> Value:
    """Image files, which a document embeds as it does plots.

    > png(file <- tempfile(fileext = ".png")); plot(cars); invisible(dev.off())
    > picture <- knitr::include_graphics(file)
    """
    for name in path:
        if not is_url(name) and not ctx.interpreter.resolve(name).is_file():
            raise RError(f'Cannot find the file(s): "{name}"')
    return Character.of(path).with_class("knit_image_paths", "knit_asis")


@builtin("print", method="knit_image_paths", visible=False)
def print_image_paths(ctx: Context, x: Character) -> Value:
    """Show the images that `include_graphics` named, or outside a document their paths.

    > print(knitr::include_graphics(character()))
    """
    lines = as_character(ctx.apply("capture.output", ctx.promise(Call("print.default", [x]))))
    text = "".join(f"{line}\n" for line in lines.strings())
    ctx.show(ImageFiles(text, x.strings(), ctx.interpreter.directory))
    return x
