"""The `rlite` command, run as a process."""

import subprocess
import sys

import pytest

import rlite


def command(*arguments, folder=None, stdin="", python=()):
    return subprocess.run(
        [sys.executable, *python, "-m", "rlite", *arguments],
        input=stdin,
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
    )


@pytest.mark.parametrize(
    "arguments", [["run", "sum.rl"], ["sum.rl"], ["-"], ["run", "-"], ["-e", "1 + 2"]], ids=" ".join
)
def test_each_way_to_give_code(tmp_path, arguments):
    (tmp_path / "sum.rl").write_text("1 + 2")
    run = command(*arguments, folder=tmp_path, stdin="1 + 2")
    assert (run.returncode, run.stdout, run.stderr) == (0, "[1] 3\n", "")


@pytest.mark.parametrize("options", [[], ["--keep-going"]])
def test_a_script_runs_up_to_its_syntax_error(options):
    run = command("run", *options, "-", stdin="1 + 2\nc(1 2)\n4")
    assert (run.returncode, run.stdout) == (1, "[1] 3\n")
    assert ":2: Syntax error: unexpected numeric constant" in run.stderr


def test_version_and_help():
    assert command("--version").stdout == f"rlite {rlite.__version__}\n"
    assert "render" in command("--help").stdout


@pytest.mark.parametrize("arguments", [["run"], ["--no-such-flag"], ["check"]], ids=" ".join)
def test_a_wrong_call_has_status_2(arguments):
    run = command(*arguments)
    assert (run.returncode, run.stdout) == (2, "")
    assert "usage:" in run.stderr


def test_an_error_stops_the_script_and_names_its_place(tmp_path):
    (tmp_path / "slip.rl").write_text(
        "heights <- 1:3\ncat('before\\n')\nmean(hieghts)\ncat('after')"
    )
    run = command("slip.rl", folder=tmp_path)
    assert (run.returncode, run.stdout) == (1, "before\n")
    assert run.stderr.splitlines() == [
        "slip.rl:3: Error: object 'hieghts' not found",
        "    mean(hieghts)",
        "         ^",
        "  Did you mean 'heights'?",
    ]


def test_keep_going_reports_every_error_and_ends_in_status_1():
    run = command("run", "--keep-going", "-", stdin="stop('one')\n1\nstop('two')\n2")
    assert (run.returncode, run.stdout) == (1, "[1] 1\n[1] 2\n")
    assert "<stdin>:1: Error: one" in run.stderr
    assert "<stdin>:3: Error: two" in run.stderr


def test_quit_sets_the_status_and_arguments_reach_the_script():
    run = command("-", "a", "--b", stdin="cat(commandArgs(TRUE)); quit(status = 3); cat('no')")
    assert (run.returncode, run.stdout) == (3, "a --b")


def test_a_plain_regression_imports_no_heavy_library(tmp_path):
    (tmp_path / "d.csv").write_text("x,y\n1,2\n2,3\n3,7\n4,6\n")
    code = "d <- read.csv('d.csv'); summary(lm(y ~ x, d)); cor.test(d$x, d$y)"
    run = command("-e", code, folder=tmp_path, python=["-X", "importtime"])
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert run.returncode == 0
    assert "jinja2" in imported
    assert imported.isdisjoint({"pandas", "pyarrow", "matplotlib", "scipy.stats", "scipy.optimize"})


@pytest.mark.parametrize("use", ["unlist(deep)", "rapply(deep, abs)", "anyNA(deep, TRUE)"])
def test_deep_lists_do_not_crash_the_process(use):
    run = command("-e", f"deep <- list(1); for (i in 1:70000) deep <- list(deep); x <- {use}")
    assert run.returncode == 0 or "nested too deeply" in run.stderr


def test_a_checkout_finds_its_grammar_and_templates_without_being_installed():
    code = (
        "import sys; sys.modules['rlite.grammar'] = sys.modules['rlite.templates'] = None\n"
        "from rlite.cli import main; main(['-e', 't.test(1:3)'])"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    assert "One Sample t-test" in run.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("code", ["1", "1:1e4"])
def test_output_to_a_full_disk_is_an_error(code):
    with open("/dev/full", "w") as full:
        arguments = [sys.executable, "-E", "-m", "rlite", "-e", code]
        run = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, encoding="utf-8")
    assert run.returncode == 1
    assert "cannot write the output: No space left" in run.stderr
    assert "Traceback" not in run.stderr
