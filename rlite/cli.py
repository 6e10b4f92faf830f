"""The `rlite` command. Exit status: 0, 1 for an error in the script, 2 for a wrong call."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from rlite import __version__
from rlite.errors import RError, system_failure

_INTERRUPTED = 130
_TEMPLATES = "a folder whose text/ and html/ templates replace rlite's own"


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    arguments = parser.parse_args(_with_command(list(sys.argv[1:] if argv is None else argv)))
    try:
        status: int = arguments.command(arguments)
        sys.stdout.flush()
    except RError as error:
        sys.stderr.write(_describe(error))
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        # A reader that has gone, as `head` does, needs no telling. A full disk does.
        if not isinstance(error, BrokenPipeError):
            sys.stderr.write(_describe(system_failure(error)))
        # Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return status


def _describe(error: RError) -> str:
    if error.position is None:
        return f"rlite: {error}\n"
    from rlite.interpreter.conditions import report_error

    return report_error(error)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rlite",
        description="R's language for correlation and regression.",
        epilog="`rlite` alone opens a prompt. "
        "`rlite FILE` and `rlite -e CODE` are short for `rlite run ...`.",
    )
    parser.add_argument("--version", action="version", version=f"rlite {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    parser.set_defaults(command=_prompt)

    run = commands.add_parser("run", help="run a script")
    run.add_argument("-e", dest="code", action="append", help="run this code instead of a file")
    run.add_argument("--keep-going", action="store_true", help="report errors and carry on")
    run.add_argument("--templates", metavar="DIR", help=_TEMPLATES)
    run.add_argument("file", nargs="?", help="the script, or - for standard input")
    run.add_argument("args", nargs=argparse.REMAINDER, help="what commandArgs() gives")
    run.set_defaults(command=_run, parser=run)

    render = commands.add_parser("render", help="write a script and its results as a document")
    render.add_argument("file", help="an .rl, .R, .Rmd or .qmd file, or - for standard input")
    render.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help="an .html, .md or .txt file (FILE.html)"
    )
    render.add_argument("--templates", metavar="DIR", help=_TEMPLATES)
    render.set_defaults(command=_render, parser=render)

    report = commands.add_parser("report", help="fit a line to a data file, and explain it")
    report.add_argument("data", help="a CSV, Excel, Parquet, Stata, SPSS, SAS or R file")
    report.add_argument("formula", help="what to fit, such as 'dist ~ speed'")
    report.add_argument("-o", "--output", metavar="OUT", help="an .html or .txt file to write")
    for option, example in (("--units", "speed=mph"), ("--at", "speed=10,20")):
        report.add_argument(
            option, action="append", default=[], metavar="NAME=VALUE", help=f"such as {example}"
        )
    report.add_argument("--cases", default="rows", help="what the rows are, such as cars")
    report.add_argument("--templates", metavar="DIR", help=_TEMPLATES)
    report.set_defaults(command=_report)

    check = commands.add_parser("check", help="list what a script needs that rlite lacks")
    check.add_argument("file", help="the script, or - for standard input")
    check.set_defaults(command=_check)

    kernel = commands.add_parser("install-kernel", help="let Jupyter run notebooks in rlite")
    kernel.add_argument("--prefix", help="install in this environment rather than for this user")
    kernel.set_defaults(command=_install_kernel)
    return parser


_COMMANDS = ("run", "render", "report", "check", "install-kernel")


def _with_command(argv: list[str]) -> list[str]:
    """The arguments, with `run` put first if they name no command."""
    if argv and argv[0] not in (*_COMMANDS, "-h", "--help", "--version"):
        return ["run", *argv]
    return argv


def _read_script(file: str) -> tuple[str, str]:
    """The text of a script, and the name that messages call it by."""
    from rlite.files.text import decode, read_text

    if file == "-":
        return decode(sys.stdin.buffer.read()), "<stdin>"
    return read_text(Path(file)), file


def _prompt(_: argparse.Namespace) -> int:
    from rlite.repl.loop import main

    return main()


def _install_kernel(arguments: argparse.Namespace) -> int:
    from rlite.notebook.installation import install_kernel

    print(f"Installed the kernel in {install_kernel(arguments.prefix)}")
    return 0


def _run(arguments: argparse.Namespace) -> int:
    from rlite.documents.source import is_markdown, read_document
    from rlite.interpreter.calls import Quit
    from rlite.render.views import templates_from
    from rlite.session import Session

    if arguments.code:
        text, name = "\n".join(arguments.code), "<command line>"
        arguments.args[:0] = [arguments.file] if arguments.file else []
    elif arguments.file:
        text, name = _read_script(arguments.file)
    else:
        arguments.parser.error("give a script, or code with -e")
    if arguments.args[:1] == ["--templates"] and len(arguments.args) > 1:
        _, arguments.templates, *arguments.args = arguments.args
    with templates_from(arguments.templates), Session() as session:
        session.interpreter.command_args = arguments.args
        try:
            if is_markdown(name):
                from rlite.documents.running import run_document

                document = read_document(text, name)
                return 0 if run_document(document, session, arguments.keep_going) else 1
            return 0 if session.run_script(text, name, arguments.keep_going) else 1
        except Quit as quit:
            return quit.status


def _render(arguments: argparse.Namespace) -> int:
    from rlite.documents.rendering import FORMATS, render
    from rlite.render.views import templates_from

    if arguments.output is None and arguments.file == "-":
        arguments.parser.error("name the document with -o")
    if arguments.output and arguments.output.suffix.lower() not in FORMATS:
        arguments.parser.error(f"the document's name must end in {', '.join(FORMATS)}")
    text, name = _read_script(arguments.file)
    output = arguments.output or Path(name).with_suffix(".html")
    with templates_from(arguments.templates):
        render(text, name, output, sys.stderr.write)
    print(f"Note: wrote {output}", file=sys.stderr)
    return 0


def _report(arguments: argparse.Namespace) -> int:
    from rlite.library.rlite.data_files import report_on_file
    from rlite.render.views import templates_from
    from rlite.session import Session

    settings = arguments.units, arguments.at, arguments.cases
    with templates_from(arguments.templates), Session() as session, session.context() as ctx:
        report_on_file(ctx, arguments.data, arguments.formula, arguments.output, *settings)
    if arguments.output:
        print(f"Note: wrote {arguments.output}", file=sys.stderr)
    return 0


def _check(arguments: argparse.Namespace) -> int:
    from rlite.check import Finding, check
    from rlite.documents.checking import code_and_problems

    text, name = _read_script(arguments.file)
    code, problems = code_and_problems(text, name)
    findings = sorted([*check(code, name), *(Finding(*problem) for problem in problems)])
    for line, message, hint in findings:
        print(f"{name}:{line}: {message}" + (hint and f"\n  {hint}"))
    if not findings:
        print(f"{name}: no problems found")
    return 1 if findings else 0
