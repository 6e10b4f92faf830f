"""The examples in the README and in docs/ run, and print what they show.

The blocks of one page run in order and share their variables and their folder, which starts with
a copy of examples/. docs/contributing.md says how a block is marked.
"""

import contextlib
import doctest
import io
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

import pytest
from markdown_it import MarkdownIt

from rlite.errors import RError
from rlite.interpreter.console import Console
from rlite.repl.scanning import without_prompts
from rlite.session import Session

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
# A command of a transcript, with its continuation lines, and then its output.
R_EXCHANGE = re.compile(r"^(>.*\n(?:\+ .*\n)*)((?:(?!>).*\n)*)", re.MULTILINE)
SHELL_EXCHANGE = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
CALLS_RLITE = re.compile(r"(^|\| *)rlite( |$)")
RUN_IPYTHON_CELLS = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
for cell in json.load(sys.stdin):
    InteractiveShell.instance().run_cell(cell).raise_error()
"""


class Block(NamedTuple):
    language: str
    marks: list[str]
    text: str
    line: int
    # The text of an `output` block that follows this one.
    output: str | None = None


def blocks_of(markdown):
    blocks = []
    for token in MarkdownIt().parse(markdown):
        if token.type == "fence":
            language, *marks = token.info.split() or [""]
            if language == "output":
                blocks[-1] = blocks[-1]._replace(output=token.content)
            else:
                blocks.append(Block(language.lower(), marks, token.content, token.map[0] + 1))
    return [block for block in blocks if "skip" not in block.marks]


def compare(shown, printed):
    is_same = not shown or doctest.OutputChecker().check_output(shown, printed, LOOSELY)
    assert is_same, f"the page shows:\n{shown}\nbut the example prints:\n{printed}"


class Reader:
    """Follows one page, in the current folder."""

    def __init__(self):
        self.printed = io.StringIO()
        self.session = Session(Console(self.printed.write, self.printed.write))
        self.variables = {"__name__": "__main__"}
        self.cells = []

    def follow(self, markdown):
        runners = {"r": self.r, "python": self.python, "ipython": self.ipython}
        runners |= dict.fromkeys(("console", "sh", "bash"), self.console)
        with self.session:
            for block in blocks_of(markdown):
                files = [mark[5:] for mark in block.marks if mark.startswith("file=")]
                try:
                    if files:
                        Path(files[0]).parent.mkdir(parents=True, exist_ok=True)
                        Path(files[0]).write_text(block.text, "utf-8")
                    elif block.language in runners:
                        runners[block.language](block)
                    else:
                        assert not block.text.startswith(("> ", "$ rlite", ">>> ")), "no language"
                except Exception as failure:
                    failure.add_note(f"in the block at line {block.line}")
                    raise
        if self.cells:
            command = [sys.executable, "-c", RUN_IPYTHON_CELLS]
            subprocess.run(command, input=json.dumps(self.cells), text=True, check=True)

    def r(self, block):
        is_transcript = block.text.startswith(">")
        exchanges = (
            R_EXCHANGE.findall(block.text) if is_transcript else [(block.text, block.output)]
        )
        for code, shown in exchanges:
            start = self.printed.tell()
            try:
                self.session.run(without_prompts(code), "")
            except RError as error:
                if not re.search("Error|Syntax error", shown or ""):
                    raise
                self.session.report(error)
            compare(shown, self.printed.getvalue()[start:])

    def python(self, block):
        if not block.text.startswith(">>>"):
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                exec(block.text, self.variables)
            compare(block.output, printed.getvalue())
            return
        test = doctest.DocTestParser().get_doctest(block.text, self.variables, "", "", block.line)
        report = io.StringIO()
        runner = doctest.DocTestRunner(verbose=False, optionflags=LOOSELY)
        assert not runner.run(test, out=report.write, clear_globs=False).failed, report.getvalue()
        self.variables = test.globs

    def ipython(self, block):
        self.cells.append(block.text)

    def console(self, block):
        plain = [(line, None) for line in block.text.replace("\\\n", " ").splitlines()]
        everything = ""
        for command, shown in SHELL_EXCHANGE.findall(block.text) or plain:
            if CALLS_RLITE.search(command):
                streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "input": ""}
                done = subprocess.run(command, shell=True, encoding="utf-8", **streams)
                # A page may show a command that fails, as long as it shows how.
                assert done.returncode == 0 or shown or block.output, f"{command}\n{done.stdout}"
                compare(shown, done.stdout)
                everything += done.stdout
        compare(block.output, everything)


@pytest.fixture
def reader(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    for name in ("JUPYTER_DATA_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    return Reader()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page(page, reader):
    reader.follow(page.read_text("utf-8"))


@pytest.mark.parametrize(
    "markdown",
    [
        "```r\nnothing_of_this_name\n```",
        "```r\n> 1 + 1\n[1] 3\n```",
        "```r\n1 + 1\n```\n\n```output\n[1] 3\n```",
        "```python\n>>> 1 + 1\n3\n```",
        "```console\n$ rlite -e '1 + 1'\n[1] 3\n```",
    ],
)
def test_a_wrong_example_is_caught(markdown, reader):
    with pytest.raises((AssertionError, RError), match=r"not found|prints:|Failed example"):
        reader.follow(markdown)
