import pytest

from rlite.graphics.display import Texts
from rlite.graphics.fonts import plain_text
from rlite.library.grDevices.devices import Devices


class Picture:
    """A page, with its marks by kind."""

    def __init__(self, page):
        self.page = page

    def marks(self, kind):
        """The marks of a kind that are in the units of the data."""
        return [item.mark for item in self.page.items if type(item.mark) is kind and item.panel]

    @property
    def panels(self):
        return list(dict.fromkeys(item.panel for item in self.page.items if item.panel))

    @property
    def labels(self):
        texts = [item.mark for item in self.page.items if isinstance(item.mark, Texts)]
        return [plain_text(label) for mark in texts for label in mark.labels]


@pytest.fixture
def draw(r):
    """Runs R code that draws one page, and gives that page."""
    devices = r.session.interpreter.state(Devices)

    def run(code):
        devices.collect()
        r(code)
        (page,) = devices.take_pages()
        return Picture(page)

    return run
