"""The prompt, driven through a pseudo-terminal and read from an emulated screen."""

import base64
import io
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pexpect
import pyte
import pytest
from PIL import Image

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")

UP, CONTROL_C, CONTROL_D, CONTROL_R = "\x1b[A", "\x03", "\x04", "\x12"
PATIENCE = 60


class Terminal:
    def __init__(self, folder, **variables):
        self.screen = pyte.Screen(80, 100)
        self.screen.write_process_input = lambda reply: self.process.send(reply)
        self.stream, self.raw = pyte.Stream(self.screen), ""
        own = ("TMUX", "TERM_PROGRAM", "LC_TERMINAL", "NO_COLOR", "RLITE_PLOTS", "COLUMNS", "LINES")
        env = {name: value for name, value in os.environ.items() if name not in own}
        env |= {"TERM": "xterm", "RLITE_HISTORY": str(folder / "history"), "TMPDIR": str(folder)}
        self.process = pexpect.spawn(
            sys.executable,
            ["-m", "rlite"],
            cwd=folder,
            env=env | variables,
            dimensions=(100, 80),
            encoding="utf-8",
        )
        self.wait_for(r"^>\Z")

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def wait_for(self, pattern):
        deadline = time.monotonic() + PATIENCE
        while not (found := re.search(pattern, self.text, re.MULTILINE)):
            assert time.monotonic() < deadline, f"no {pattern!r} in:\n{self.text}"
            try:
                output = self.process.read_nonblocking(1 << 20, 0.2)
            except pexpect.TIMEOUT:
                continue
            self.raw += output
            self.stream.feed(output)
        return found

    def type(self, keys, then):
        self.process.send(keys)
        return self.wait_for(then)

    def run(self, code, output):
        """Enter a line, and wait for its output and the next prompt."""
        return self.type(code + "\r", output + r".*\n(.*\n)*>\Z")

    def exit_status(self, keys):
        self.process.send(keys)
        self.process.expect(pexpect.EOF, PATIENCE)
        return self.process.wait()


@pytest.fixture
def start(tmp_path):
    opened = []
    yield lambda **settings: opened.append(Terminal(tmp_path, **settings)) or opened[-1]
    for terminal in opened:
        terminal.process.close(force=True)


def test_continuation_paste_and_help(start):
    terminal = start()
    terminal.type("twice <- function(x) {\r", r"^\+\Z")
    terminal.type("2 * x\r", r"^\+   2 \* x\n\+\Z")
    terminal.type("}\r", r"^\+ }\n>\Z")
    terminal.run("twice(21)", r"^\[1\] 42")
    terminal.run("\x1b[200~> y <- c(1,\r+ 2)\r> sum(y)\r[1] 999\r\x1b[201~", r"^\[1\] 3")
    assert "999" not in terminal.text
    terminal.run("cat('no', 'newline')", "^no newline")
    terminal.run("?weighted.mean", r"default\(x, w")
    assert terminal.exit_status("q(status = 3)\r") == 3


def test_errors_and_interrupts_keep_every_variable(start):
    terminal = start()
    terminal.run("kept <- 7; lost(1); kept <- 8", '^Error: could not find function "lost"')
    terminal.run("1 2", "^Syntax error: unexpected numeric constant")
    terminal.type("f <- function() repeat i <<- i + 1; i <- 0; message('go'); f()\r", "^go")
    terminal.type(CONTROL_C, r"^Interrupted.*\n>\Z")
    terminal.type("half a thought", "thought")
    terminal.type(CONTROL_C, r"thought\n>\Z")
    terminal.run("c(kept, is.numeric(i), sys.nframe(), interactive())", r"^\[1\] 7 1 0 1")
    assert "Traceback" not in terminal.raw
    assert terminal.exit_status(CONTROL_D) == 0


def test_an_interrupted_loop_keeps_its_progress(start):
    terminal = start()
    terminal.type("i <- 0; message('go'); repeat i <- i + 1\r", "^go")
    time.sleep(1)
    terminal.type(CONTROL_C, r"^Interrupted.*\n>\Z")
    terminal.run("i > 1000", r"^\[1\] TRUE")


def test_a_script_may_handle_an_interrupt(start):
    terminal = start()
    terminal.type("tryCatch({message('go'); Sys.sleep(60)}, interrupt = class)\r", "^go")
    terminal.type(CONTROL_C, r'"interrupt" "condition"')


def test_completion(start):
    terminal = start()
    terminal.type("mean(cars$sp\t", r"cars\$speed\Z")
    terminal.run(")", r"^\[1\] 15\.4")
    terminal.type("lm(data = mtcars, mpg ~ dr\t", r"drat +column")


def test_history_lasts_and_can_be_searched(start, tmp_path):
    first = start()
    first.run("1000 + 1", "1001")
    first.run("2000 + 2", "2002")
    assert first.exit_status(CONTROL_D) == 0
    assert (tmp_path / "history").stat().st_mode & 0o077 == 0
    second = start()
    second.type(UP, r"^> 2000 \+ 2")
    second.type(CONTROL_C, r"\n>\Z")
    second.type(CONTROL_R + "1000", r"^> 1000 \+ 1")


def test_output_follows_the_width(start):
    terminal = start()
    terminal.run("getOption('width')", r"^\[1\] 80")
    terminal.run("options(width = 30); 'set'", '"set"')
    terminal.run("getOption('width')", r"^\[1\] 30")
    terminal.process.setwinsize(100, 50)
    terminal.run("getOption('width')", r"^\[1\] 50")


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_colour(start, no_colour):
    terminal = start(NO_COLOR=no_colour)
    terminal.run("stop('text')", "^Error")
    colours = {cell.fg for row in terminal.screen.buffer.values() for cell in row.values()}
    assert colours == {"default"} if no_colour else colours >= {"red", "green"}


def test_a_plot_is_text_and_a_file(start):
    terminal = start()
    path = terminal.run("plot(cars, main = 'Braking')", r"^Picture: (\S+\n?\S*\.png)")[1]
    assert Image.open(Path(path.replace("\n", ""))).size == (1008, 720)
    assert re.search(r"^ +Braking$", terminal.text, re.MULTILINE)
    assert re.search(r"^ +5 +10 +15 +20 +25$", terminal.text, re.MULTILINE)


@pytest.mark.parametrize(
    ("variables", "chunk"),
    [
        ({"TERM": "xterm-kitty"}, r"\x1b_G[^;]*;([^\x1b]*)\x1b\\"),
        ({"TERM_PROGRAM": "iTerm.app"}, r"\x1b\]1337;File=inline=1[^:]*:([^\a]*)\a"),
    ],
)
def test_a_plot_is_inline(start, variables, chunk):
    terminal = start(**variables)
    terminal.process.send("plot(cars)\rcat('do', 'ne', sep = '')\r")
    terminal.process.expect_exact("done\r\n", PATIENCE)
    png = base64.b64decode("".join(re.findall(chunk, terminal.process.before)))
    assert Image.open(io.BytesIO(png)).convert("L").getextrema() == (0, 255)


def test_a_terminal_that_reports_sixel_gets_it(start):
    terminal = start()
    terminal.process.send("plot.new(); rect(-1, -1, 2, 2, col = 'red')\r")
    terminal.process.expect_exact("\x1b[c", PATIENCE)
    terminal.process.send("\x1b[?62;4;22c")
    terminal.process.expect(r'\x1bPq"1;1;640;457([^\x1b]*)\x1b\\', PATIENCE)
    body = terminal.process.match[1]
    red = re.search(r"#(\d+);2;100;0;0", body)[1]
    bands = body.split("-")
    assert len(bands) == 77
    # The plot region is 414.7 of 504 points wide, and all six pixels of a middle band are red.
    assert int(re.search(rf"#{red}!\d+\?!(\d+)~", bands[38])[1]) == pytest.approx(526, abs=3)


def test_piped_input_is_plain_and_quiet(tmp_path):
    code = "x <- c(1,\n2)\nx\nnope\n> sum(x,\n+ 1)\ninteractive()"
    command = [sys.executable, "-m", "rlite"]
    done = subprocess.run(command, input=code, capture_output=True, text=True, cwd=tmp_path)
    assert done.stdout == "[1] 1 2\n[1] 4\n[1] FALSE\n"
    assert done.stderr.startswith("Error: object 'nope' not found\n")
    assert done.returncode == 1


def test_reading_a_line_of_input_leaves_the_rest(tmp_path):
    code = "name <- readLines(stdin(), 1)\nAnn\nname"
    command = [sys.executable, "-m", "rlite"]
    done = subprocess.run(command, input=code, capture_output=True, text=True, cwd=tmp_path)
    assert done.stdout == '[1] "Ann"\n'
