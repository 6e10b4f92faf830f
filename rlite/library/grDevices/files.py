"""Opening, choosing and closing devices."""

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
from rlite.graphics.resizing import copy_page
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots, Unsupported
from rlite.library.graphics.arguments import family_of
from rlite.library.grDevices.colours import one_colour
from rlite.library.grDevices.devices import (
    NULL_DEVICE,
    CanvasSettings,
    Device,
    Devices,
    PageFiles,
    PdfFile,
    current_canvas,
)
from rlite.values import Function, Integer, Value

_UNITS_IN_AN_INCH = {"in": 1.0, "cm": 2.54, "mm": 25.4}
_MOST_PIXELS_A_SIDE, _MOST_PIXELS, _MOST_INCHES = 32767, 2e8, 1000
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
        return to_bitmap(page, kind, dpi, quality)

    _open(ctx, PageFiles(kind, settings, _paths(ctx, filename), encode), family)


_Units = Literal["px", "in", "cm", "mm"]
# Each of R's ways to draw a bitmap gives the same picture here.
_Renderer = Literal["cairo", "cairo-png", "Xlib", "quartz", "windows"]


@builtin("png", visible=False)
def png(
    ctx: Context,
    filename: str = "Rplot%03d.png",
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
    """Send plots to PNG files until `dev.off()`. A `%d` in the name stands for the page number.

    > png(tempfile(fileext = ".png"), width = 6, height = 4, units = "in", res = 150)
    > plot(cars)
    > dev.off()
    """
    _open_bitmap(ctx, "png", filename, (width, height, units, res), pointsize, bg, family)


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
    compression: Literal["none"] = "none",
    bg: Value | None = None,
    res: float = math.nan,
    family: Value | None = None,
    type: _Renderer = "cairo",
) -> None:
    """Send plots to uncompressed TIFF files until `dev.off()`.

    > tiff(tempfile(fileext = ".tiff"))
    > plot(cars)
    > dev.off()
    """
    _open_bitmap(ctx, "tiff", filename, (width, height, units, res), pointsize, bg, family)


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
    paper: Literal["special"] = "special",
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
    settings = _settings(ctx, width, height, pointsize, bg)
    if bg is None:
        settings = settings._replace(background=TRANSPARENT)
    if file is None:
        device = Device("pdf", settings)
    elif onefile:
        device = PdfFile(_paths(ctx, file)(1), title, settings)
    else:
        device = PageFiles("pdf", settings, _paths(ctx, file), lambda page: to_pdf([page], title))
    _open(ctx, device, family)


@builtin("dev.new", visible=False)
@builtin("x11", visible=False)
@builtin("X11", visible=False)
@builtin("windows", visible=False)
@builtin("quartz", visible=False)
def dev_new(ctx: Context, width: float | None = None, height: float | None = None) -> None:
    """Open another of the devices that plots go to by default. No window opens.

    > dev.new(width = 6, height = 4)
    > dev.off()
    """
    size = _settings(ctx, width or 1, height or 1)
    directory = os.fspath(ctx.interpreter.directory)
    ctx.state(Devices).open_default(directory, width and size.width, height and size.height)


def _named(devices: Devices, *numbers: int) -> Integer:
    names = [devices.by_number[n].name if n != NULL_DEVICE else "null device" for n in numbers]
    return Integer.of(numbers, names)


@builtin("dev.cur")
def dev_cur(ctx: Context) -> Integer:
    """The number and kind of the current device.

    > dev.cur()
    """
    devices = ctx.state(Devices)
    return _named(devices, devices.current)


@builtin("dev.list")
def dev_list(ctx: Context) -> Integer | None:
    """The numbers and kinds of the open devices.

    > dev.list()
    """
    devices = ctx.state(Devices)
    return _named(devices, *sorted(devices.by_number)) if devices.by_number else None


@builtin("dev.off")
def dev_off(ctx: Context, which: int | None = None) -> Integer:
    """Close a device, which writes its file, and return the device that is current then.

    > pdf(NULL)
    > dev.off()
    """
    devices = ctx.state(Devices)
    number = devices.current if which is None else which
    if number == NULL_DEVICE:
        raise RError("cannot shut down device 1 (the null device)", "No device is open.")
    if number in devices.by_number:
        devices.close_device(number)
    return dev_cur(ctx)


@builtin("graphics.off", visible=False)
def graphics_off(ctx: Context) -> None:
    """Close every device.

    > graphics.off()
    """
    ctx.state(Devices).close()


@builtin("dev.set")
def dev_set(ctx: Context, which: int | None = None) -> Integer:
    """Make a device current: the next one, unless `which` is open.

    > pdf(NULL); pdf(NULL)
    > dev.set(2)
    """
    devices = ctx.state(Devices)
    current_canvas(ctx)
    number = devices.current if which is None else which - 1
    devices.current = devices.after(number)
    return dev_cur(ctx)


@builtin("dev.copy")
def dev_copy(ctx: Context, device: Function, dots: Dots = NO_DOTS) -> Integer:
    """Open a device and copy the current page to it, stretched to fit.

    > plot(cars)
    > dev.copy(png, tempfile(fileext = ".png"))
    > dev.off()
    """
    if ctx.state(Devices).current == NULL_DEVICE:
        raise RError("cannot copy from the null device", "Draw a plot first.")
    source = current_canvas(ctx)
    ctx.invoke(device, dots.values, dots.names)
    if source.has_plot:
        copy_page(source.page, current_canvas(ctx).whole_page())
    return dev_cur(ctx)


@builtin("dev.print")
@builtin("dev.copy2pdf")
def dev_print(ctx: Context, device: Function | None = None, dots: Dots = NO_DOTS) -> Integer:
    """Save the current page through another device, by default `pdf`, and carry on with this one.

    > plot(cars)
    > dev.print(png, tempfile(fileext = ".png"), width = 600)
    """
    devices = ctx.state(Devices)
    source = devices.current
    dev_copy(ctx, device or ctx.interpreter.library_function("pdf"), dots)
    dev_off(ctx)
    return dev_set(ctx, source)


@builtin("dev.interactive")
def dev_interactive(orNone: bool = False) -> bool:
    """Whether the device is a window that takes clicks, which it never is.

    > dev.interactive()
    """
    return False
