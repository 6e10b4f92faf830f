"""Opening devices."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable
from typing import Literal

from rlite.errors import RError
from rlite.graphics.colours import TRANSPARENT
from rlite.graphics.display import POINTS_PER_INCH, Page
from rlite.graphics.export import to_bitmap, to_pdf, to_svg
from rlite.graphics.resizing import centred_on
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import Context, Unsupported
from rlite.library.graphics.arguments import family_of
from rlite.library.grDevices.colours import one_colour
from rlite.library.grDevices.devices import (
    CanvasSettings,
    Device,
    Devices,
    PageFiles,
    PdfFile,
    current_canvas,
)
from rlite.values import Value

_UNITS_IN_AN_INCH = {"in": 1.0, "cm": 2.54, "mm": 25.4}
_MOST_PIXELS_A_SIDE, _MOST_PIXELS, _MOST_INCHES = 32767, 2e8, 1000
_A4, _LETTER = (210 / 25.4, 297 / 25.4), (8.5, 11.0)
_PAPERS = {
    "a4": _A4, "a4r": _A4[::-1], "letter": _LETTER, "us": _LETTER, "usr": _LETTER[::-1],
    "legal": (8.5, 14.0), "executive": (7.25, 10.5),
}  # fmt: skip
# Text with at most one place for the page number.
_FILE_PATTERN = re.compile(r"(?:[^%]|%%)*(?P<number>%0?\d{0,2}[di])?(?:[^%]|%%)*")


def _paths(ctx: Context, pattern: str) -> Callable[[int], str]:
    """The file of each page. A missing folder is reported now, not once the plot is drawn."""
    match = _FILE_PATTERN.fullmatch(pattern)
    if match is None or not pattern or pattern.startswith("|") or "\0" in pattern:
        raise RError(
            f"invalid 'filename' argument '{pattern}'",
            "Give a file name, with %d for the page number and %% for a percent sign.",
        )
    folder, name = os.path.split(pattern)
    place = os.fspath(ctx.interpreter.resolve(folder.replace("%%", "%") or "."))
    if not os.path.isdir(place):
        raise RError(f"cannot open file '{pattern}'", f"There is no folder '{folder}'.")
    is_numbered = match["number"] is not None
    return lambda page: os.path.join(place, name % ((page,) if is_numbered else ()))


def _settings(
    ctx: Context, width: float, height: float, pointsize: float = 12, bg: Value | None = None
) -> CanvasSettings:
    """The settings for a size in inches."""
    if not (0 < width <= _MOST_INCHES and 0 < height <= _MOST_INCHES):
        raise RError("invalid 'width' or 'height'", f"They are {width:g} and {height:g} inches.")
    if not 0 < pointsize <= 1000:
        raise RError("invalid 'pointsize' argument")
    background = "white" if bg is None else one_colour(ctx, bg)
    return CanvasSettings(width * POINTS_PER_INCH, height * POINTS_PER_INCH, pointsize, background)


def _open(ctx: Context, device: Device, family: Value | None) -> None:
    if family is not None:
        device.canvas.style = device.canvas.style._replace(family=family_of(family))
    ctx.state(Devices).open(device)


def _open_bitmap(
    ctx: Context,
    kind: str,
    filename: str,
    size: tuple[float, float, str, float],
    pointsize: float,
    bg: Value | None,
    family: Value | None,
    quality: int = 75,
    compression: str = "none",
) -> None:
    width, height, units, res = size
    if units != "px" and math.isnan(res):
        raise RError("'res' must be specified unless 'units = \"px\"'")
    dpi = POINTS_PER_INCH if math.isnan(res) else res
    if not 10 <= dpi <= 10_000:
        raise RError("invalid 'res' argument", "It is pixels an inch, from 10 to 10,000.")
    across, down = (side * dpi / _UNITS_IN_AN_INCH.get(units, dpi) for side in (width, height))
    sides_fit = all(1 <= side <= _MOST_PIXELS_A_SIDE for side in (across, down))
    if not sides_fit or across * down > _MOST_PIXELS:
        raise RError(
            f"unable to start {kind}() device", f"It would be {across:g} by {down:g} pixels."
        )
    # The hair's breadth keeps rounding from costing a row of pixels.
    inches = ((int(side + 1e-6) + 1e-6) / dpi for side in (across, down))
    settings = _settings(ctx, next(inches), next(inches), pointsize, bg)

    def encode(page: Page) -> bytes:
        return to_bitmap(page, kind, dpi, quality, compression)

    _open(ctx, PageFiles(kind, settings, _paths(ctx, filename), encode), family)


_Units = Literal["px", "in", "cm", "mm"]
# Each of R's ways to draw a bitmap gives the same picture here.
_Renderer = Literal["cairo", "cairo-png", "Xlib", "quartz", "windows"]


@builtin("png", visible=False)
@builtin("bmp", visible=False)
def png(
    ctx: Context,
    filename: str | None = None,
    width: float = 480,
    height: float = 480,
    units: _Units = "px",
    pointsize: float = 12,
    bg: Value | None = None,
    res: float = math.nan,
    family: Value | None = None,
    type: _Renderer = "cairo",
    antialias: Unsupported = None,
) -> None:
    """Send plots to PNG or BMP files until `dev.off()`. A `%d` in the name is the page number.

    > png(tempfile(fileext = ".png"), width = 6, height = 4, units = "in", res = 150)
    > plot(cars)
    > dev.off()
    """
    kind = "bmp" if ctx.generic == "bmp" else "png"
    filename = f"Rplot%03d.{kind}" if filename is None else filename
    _open_bitmap(ctx, kind, filename, (width, height, units, res), pointsize, bg, family)


@builtin("jpeg", visible=False)
def jpeg(
    ctx: Context,
    filename: str = "Rplot%03d.jpeg",
    width: float = 480,
    height: float = 480,
    units: _Units = "px",
    pointsize: float = 12,
    quality: int = 75,
    bg: Value | None = None,
    res: float = math.nan,
    family: Value | None = None,
    type: _Renderer = "cairo",
    antialias: Unsupported = None,
) -> None:
    """Send plots to JPEG files until `dev.off()`.

    > jpeg(tempfile(fileext = ".jpg"), quality = 90)
    > plot(cars)
    > dev.off()
    """
    size, quality = (width, height, units, res), min(max(quality, 0), 100)
    _open_bitmap(ctx, "jpeg", filename, size, pointsize, bg, family, quality)


@builtin("tiff", visible=False)
def tiff(
    ctx: Context,
    filename: str = "Rplot%03d.tiff",
    width: float = 480,
    height: float = 480,
    units: _Units = "px",
    pointsize: float = 12,
    compression: Literal["none", "lzw", "zip", "rle"] = "none",
    bg: Value | None = None,
    res: float = math.nan,
    family: Value | None = None,
    type: _Renderer = "cairo",
) -> None:
    """Send plots to TIFF files until `dev.off()`.

    > tiff(tempfile(fileext = ".tiff"))
    > plot(cars)
    > dev.off()
    """
    _open_bitmap(
        ctx,
        "tiff",
        filename,
        (width, height, units, res),
        pointsize,
        bg,
        family,
        compression=compression,
    )


@builtin("svg", visible=False)
def svg(
    ctx: Context,
    filename: str = "Rplot%03d.svg",
    width: float = 7,
    height: float = 7,
    pointsize: float = 12,
    onefile: Unsupported = None,
    family: Value | None = None,
    bg: Value | None = None,
) -> None:
    """Send plots to SVG files, whose size is in inches, until `dev.off()`.

    > svg(tempfile(fileext = ".svg"), width = 6, height = 4)
    > plot(cars)
    > dev.off()
    """
    settings = _settings(ctx, width, height, pointsize, bg)
    _open(ctx, PageFiles("svg", settings, _paths(ctx, filename), to_svg), family)


@builtin("pdf", visible=False)
@builtin("cairo_pdf", visible=False)
def pdf(
    ctx: Context,
    file: str | None = "Rplots.pdf",
    width: float = 7,
    height: float = 7,
    onefile: bool = True,
    family: Value | None = None,
    title: str | None = None,
    fonts: Unsupported = None,
    version: Unsupported = None,
    paper: str = "special",
    encoding: Unsupported = None,
    bg: Value | None = None,
    fg: Unsupported = None,
    pointsize: float = 12,
    useDingbats: bool = False,
) -> None:
    """Send plots to the pages of a PDF file until `dev.off()`, or with `pdf(NULL)` nowhere.

    > pdf(tempfile(fileext = ".pdf"), width = 6, height = 4)
    > plot(cars)
    > dev.off()
    """
    if useDingbats:
        raise RError("'useDingbats = TRUE' is not supported", "Symbols are drawn as shapes.")
    sheet = _PAPERS.get(paper.lower())
    if sheet is None and paper != "special":
        raise RError(f"invalid paper type '{paper}' (pdf)", f"The types are {', '.join(_PAPERS)}.")
    if sheet:
        # A plot that does not fit leaves a quarter of an inch around it.
        width, height = (
            side if 0.1 <= side <= most - 0.5 else most - 0.5
            for side, most in zip((width, height), sheet, strict=True)
        )

    def encode(pages: list[Page]) -> bytes:
        if sheet:
            pages = [
                centred_on(page, *(POINTS_PER_INCH * side for side in sheet)) for page in pages
            ]
        return to_pdf(pages, title)

    settings = _settings(ctx, width, height, pointsize, bg)
    if bg is None:
        settings = settings._replace(background=TRANSPARENT)
    if file is None:
        device = Device("pdf", settings)
    elif onefile:
        device = PdfFile(_paths(ctx, file)(1), settings, encode)
    else:
        device = PageFiles("pdf", settings, _paths(ctx, file), lambda page: encode([page]))
    _open(ctx, device, family)


@builtin("dev.new", visible=False)
@builtin("x11", visible=False)
@builtin("X11", visible=False)
@builtin("windows", visible=False)
@builtin("win.graph", visible=False)
@builtin("quartz", visible=False)
def dev_new(
    ctx: Context, width: float | None = None, height: float | None = None, pointsize: float = 12
) -> None:
    """Open another of the devices that plots go to by default. No window opens.

    > dev.new(width = 6, height = 4)
    > dev.off()
    """
    size = _settings(ctx, width or 1, height or 1, pointsize)
    directory = os.fspath(ctx.interpreter.directory)
    ctx.state(Devices).open_default(directory, width and size.width, height and size.height)
    current_canvas(ctx).layout.pointsize = pointsize
