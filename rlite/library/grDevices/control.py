"""Listing, choosing, copying and closing devices."""

from __future__ import annotations

from typing import Literal

from rlite.errors import RError
from rlite.graphics.display import POINTS_PER_INCH
from rlite.graphics.resizing import copy_page
from rlite.interpreter.builtins import builtin
from rlite.interpreter.parameters import NO_DOTS, Context, Dots
from rlite.library.grDevices.devices import (
    NULL_DEVICE,
    Devices,
    current_canvas,
)
from rlite.values import Function, Integer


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


@builtin("dev.next")
@builtin("dev.prev")
def dev_next(ctx: Context, which: int | None = None) -> Integer:
    """The open device after or before another, by default the current one.

    > dev.next()
    """
    devices, step = ctx.state(Devices), 1 if ctx.generic == "dev.next" else -1
    return _named(devices, devices.after(devices.current if which is None else which, step))


@builtin("dev.size")
def dev_size(ctx: Context, units: Literal["in", "cm"] = "in") -> list[float]:
    """The width and height of the current device.

    > dev.size()
    """
    page, scale = current_canvas(ctx).layout.page, 2.54 if units == "cm" else 1
    return [side * scale / POINTS_PER_INCH for side in (page.width, page.height)]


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


@builtin("devAskNewPage", visible=None)
def dev_ask_new_page(ctx: Context, ask: bool | None = None) -> bool:
    """Whether the device waits before a new page. With no window, it never does.

    > devAskNewPage(FALSE)
    """
    ctx.set_visible(ask is None)
    return False
