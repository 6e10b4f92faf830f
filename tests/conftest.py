import io
import shutil
from typing import NamedTuple

import pytest

from rlite.interpreter.console import Console
from rlite.session import Session


class Runner:
    """Runs R code in one session. A call gives what the code printed."""

    def __init__(self, directory):
        self.out, self.err = io.StringIO(), io.StringIO()
        self.session = Session(Console(self.out.write, self.err.write))
        self.session.interpreter.directory = directory

    def __call__(self, code):
        start = self.out.tell()
        self.session.run(code)
        return self.out.getvalue()[start:]

    def value(self, code):
        return self.session.run(code, echo=False)

    @property
    def messages(self):
        """All that went to standard error."""
        return self.err.getvalue()


@pytest.fixture
def r(tmp_path):
    """A fresh session whose working folder is `tmp_path`."""
    runner = Runner(tmp_path)
    with runner.session:
        yield runner


PHONE = {"width": 390, "height": 844}


class Visit(NamedTuple):
    """What a browser made of a page. `page` is Playwright's, for further questions."""

    page: object
    # Errors on the console, requests for other files, and sideways scroll on a phone.
    problems: list[str]

    @property
    def text(self):
        return self.page.inner_text("body")


@pytest.fixture(scope="module")
def chromium():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if program is None:
        pytest.skip("Chromium is not on the PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium):
    """Opens an HTML file on a phone's screen, with no network, and gives a `Visit`."""
    context = chromium.new_context(viewport=PHONE, offline=True)

    def open_file(path):
        page, problems, address = context.new_page(), [], path.resolve().as_uri()

        def on_console(message):
            if message.type == "error":
                problems.append(f"console: {message.text}")

        def on_request(request):
            if request.url != address and not request.url.startswith("data:"):
                problems.append(f"request: {request.url}")

        page.on("console", on_console)
        page.on("request", on_request)
        page.on("pageerror", lambda error: problems.append(f"script: {error}"))
        page.goto(address)
        width = page.evaluate("document.documentElement.scrollWidth")
        if width > PHONE["width"]:
            problems.append(f"sideways scroll: {width} px")
        return Visit(page, problems)

    yield open_file
    context.close()
