import textwrap

import pytest

from rlite.cli import main


class Workshop:
    """Runs the `rlite` command on files in a folder of its own."""

    def __init__(self, folder, capsys):
        self.folder, self._capsys = folder, capsys
        self.out = self.err = ""

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True, parents=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return name

    def command(self, *arguments):
        status = main(arguments)
        self.out, self.err = self._capsys.readouterr()
        return status

    def render(self, text, name="doc.Rmd", to="html"):
        """The document, or of a page only the body."""
        assert self.command("render", self.write(name, text), "-o", f"out.{to}") == 0, self.err
        return (self.folder / f"out.{to}").read_text(encoding="utf-8").split("<main>")[-1]

    def failure(self, text, name="doc.Rmd"):
        assert self.command("render", self.write(name, text)) == 1
        return self.err


@pytest.fixture
def shop(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return Workshop(tmp_path, capsys)
