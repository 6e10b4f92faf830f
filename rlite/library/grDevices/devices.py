"""The open devices of a session, and where their pages go.

A front end that shows plots itself asks for those that a script sends to no file:

    devices = ctx.state(Devices)
    devices.collect(width=504, height=360)  # in points
    ...  # run a statement
    for page in devices.take_pages():
        show(to_png(page))

A page that a later statement adds to is given again, as the same object. Code that lays out a page
of its own gets one, of the device's size, from `current_canvas(ctx).whole_page()`.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import ExitStack
from itertools import count
from typing import NamedTuple

from rlite.errors import RError, caution, note
from rlite.files.atomic import write_atomically
from rlite.graphics.canvas import Canvas
from rlite.graphics.colours import Colour
from rlite.graphics.display import POINTS_PER_INCH, Page
from rlite.graphics.export import to_pdf
from rlite.interpreter.parameters import Context
from rlite.render.settings import PrintSettings

NULL_DEVICE = 1
DEFAULT_SIDE = 7 * POINTS_PER_INCH
_MOST_DEVICES = 63


class CanvasSettings(NamedTuple):
    """The size of a device's pages and of its text, in points, and the colour of its paper."""

    width: float = DEFAULT_SIDE
    height: float = DEFAULT_SIDE
    pointsize: float = 12.0
    background: Colour = "white"


class Device:
    """A canvas whose pages go nowhere."""

    def __init__(self, name: str, canvas: CanvasSettings) -> None:
        self.name = name
        self.canvas = Canvas(*canvas, self.receive)

    def receive(self, page: Page) -> None:
        """Called as each page starts, which is when the one before it is finished."""

    def close(self) -> None:
        """Deliver what is left."""


class PageFiles(Device):
    """Writes each page to the file that `path_of` gives for its number."""

    def __init__(
        self,
        name: str,
        canvas: CanvasSettings,
        path_of: Callable[[int], str],
        encode: Callable[[Page], bytes | str],
    ) -> None:
        super().__init__(name, canvas)
        self.path_of, self.encode = path_of, encode
        self._page: Page | None = None
        self._number = 0

    def receive(self, page: Page) -> None:
        # A page that the next one would overwrite is never drawn.
        if self.path_of(self._number) != self.path_of(self._number + 1):
            self.close()
        self._page, self._number = page, self._number + 1

    def close(self) -> None:
        page, self._page = self._page, None
        if page is not None:
            write_atomically(self.path_of(self._number), self.encode(page))


class PdfFile(Device):
    """Writes all pages to one file."""

    def __init__(
        self, path: str, canvas: CanvasSettings, encode: Callable[[list[Page]], bytes] = to_pdf
    ) -> None:
        super().__init__("pdf", canvas)
        self.path, self.encode = path, encode
        self.pages: list[Page] = []

    def receive(self, page: Page) -> None:
        self.pages.append(page)

    def close(self) -> None:
        if self.pages:
            write_atomically(self.path, self.encode(self.pages))


class _UnaskedFile(PdfFile):
    """Takes the plots of a script that opened no device, and says where they are."""

    def close(self) -> None:
        try:
            super().close()
        except RError as error:
            caution(f"the plots were not saved: {error.message}", error.hint)
        else:
            if self.pages:
                pages = "1 page" if len(self.pages) == 1 else f"{len(self.pages)} pages"
                note(f"saved {pages} of plots in {self.path}")


class _Screen(Device):
    """Keeps pages for a front end."""

    def __init__(self, canvas: CanvasSettings, shown: dict[Page, int]) -> None:
        super().__init__("screen", canvas)
        self._shown = shown

    def receive(self, page: Page) -> None:
        self._shown[page] = 0


class Devices:
    """The open devices by number, from 2 as in R, and which of them is current."""

    def __init__(self) -> None:
        self.by_number: dict[int, Device] = {}
        self.current = NULL_DEVICE
        self._screen: CanvasSettings | None = None
        # How many items each collected page had when it was last taken.
        self._shown: dict[Page, int] = {}
        self._unasked_files = 0

    def collect(self, width: float = DEFAULT_SIDE, height: float = DEFAULT_SIDE) -> None:
        """Keep plots for `take_pages` rather than saving them. Calling again starts afresh."""
        self._screen = CanvasSettings(width, height)
        for number, device in list(self.by_number.items()):
            if isinstance(device, _Screen):
                self.close_device(number)

    def take_pages(self) -> list[Page]:
        """The collected pages that are new or have changed since the last call."""
        changed = [page for page, items in self._shown.items() if len(page.items) > items]
        canvases = [device.canvas for device in self.by_number.values() if device.canvas.has_plot]
        still_open = [canvas.page for canvas in canvases if canvas.page in self._shown]
        self._shown.clear()
        self._shown.update({page: len(page.items) for page in still_open})
        return changed

    def open(self, device: Device) -> None:
        if len(self.by_number) >= _MOST_DEVICES:
            raise RError("too many open devices", "Close each with dev.off() when it is drawn.")
        self.current = next(number for number in count(2) if number not in self.by_number)
        self.by_number[self.current] = device

    def open_default(self, directory: str, width: float | None, height: float | None) -> None:
        usual = self._screen or CanvasSettings()
        settings = CanvasSettings(width or usual.width, height or usual.height)
        if self._screen is not None:
            self.open(_Screen(settings, self._shown))
        else:
            path = os.path.join(directory, f"Rplots{self._unasked_files or ''}.pdf")
            self.open(_UnaskedFile(path, settings))
            self._unasked_files += 1

    def after(self, number: int, step: int = 1) -> int:
        """The next open device, going round, or with `step=-1` the one before."""
        numbers = sorted(self.by_number)[::step] or [NULL_DEVICE]
        return next((other for other in numbers if (other - number) * step > 0), numbers[0])

    def close_device(self, number: int) -> None:
        device = self.by_number.pop(number)
        if number == self.current:
            self.current = self.after(number)
        device.close()

    def close(self) -> None:
        """Close every device, even if one of them fails."""
        with ExitStack() as stack:
            for number in sorted(self.by_number, reverse=True):
                stack.callback(self.close_device, number)


def current_canvas(ctx: Context) -> Canvas:
    """The canvas of the current device, which is opened if there is none."""
    devices = ctx.state(Devices)
    if devices.current == NULL_DEVICE:
        devices.open_default(os.fspath(ctx.interpreter.directory), None, None)
    canvas = devices.by_number[devices.current].canvas
    canvas.scipen = PrintSettings.from_options(ctx.options).scipen
    return canvas
