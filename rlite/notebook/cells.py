"""Running a cell, with its tables as HTML and its plots as pictures."""

from __future__ import annotations

import base64
from collections.abc import Callable
from typing import TypeAlias

from rlite.graphics.display import POINTS_PER_INCH, Page
from rlite.graphics.export import to_png
from rlite.interpreter.console import Console, View
from rlite.library.grDevices.devices import Devices
from rlite.render.views import render_html
from rlite.session import Session
from rlite.values import NULL, Value

# Takes the forms of one output by their MIME types, and their metadata.
Publish: TypeAlias = Callable[[dict[str, str], dict[str, object]], object]

PIXELS_PER_INCH = 96
# In pixels.
PLOT_WIDTH, PLOT_HEIGHT = 672, 480


class NotebookConsole(Console):
    def __init__(self, streams: Console, publish: Publish) -> None:
        super().__init__(streams.write, streams.message)
        self._publish = publish

    def show(self, view: View) -> None:
        html = view.html()
        if html.startswith("<pre") and "<table" not in html:
            self.write(view.text())
        else:
            page = render_html("notebook", {"view": view})
            self._publish({"text/plain": view.text(), "text/html": page or html}, {})

    def show_plot(self, page: Page) -> None:
        png, alt = base64.b64encode(to_png(page)).decode(), page.alt or "A plot"
        width = round(page.width / POINTS_PER_INCH * PIXELS_PER_INCH)
        metadata: dict[str, object] = {"image/png": {"width": width, "alt": alt}}
        self._publish({"image/png": png, "text/plain": alt}, metadata)


def run_cell(
    session: Session,
    console: NotebookConsole,
    code: str,
    size: tuple[float, float] = (PLOT_WIDTH, PLOT_HEIGHT),
    echo_last: bool = True,
) -> Value:
    """Run code up to its first error. Each plot shows once, when no more can be added to it."""
    devices = session.interpreter.state(Devices)
    devices.collect(*(pixels / PIXELS_PER_INCH * POINTS_PER_INCH for pixels in size))
    statements = session.parse(code, "<cell>")
    value: Value = NULL
    unshown: list[Page] = []

    def show_all_but(kept: int) -> None:
        unshown.extend(page for page in devices.take_pages() if page not in unshown)
        while len(unshown) > kept:
            with session.context():
                console.show_plot(unshown.pop(0))

    try:
        for statement in statements:
            value = session.execute(statement, echo_last or statement is not statements[-1])
            show_all_but(1)
    finally:
        show_all_but(0)
    return value
