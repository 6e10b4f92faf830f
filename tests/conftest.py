import io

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
