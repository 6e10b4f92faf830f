"""Time one job through each interface, beside its peer, and write docs/performance.md's table.

    python -m benchmarks.interfaces [--write] [ROWS ...]

The job is a CSV file of six columns to a regression's printed summary, as a whole process. Needs
`Rscript` and `R` on the PATH, with rmarkdown and Pandoc, and statsmodels in this Python.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pexpect

from benchmarks.compare import PATIENCE, PROCESS_REPEATS, RLITE, replace_table

SETUP = """
set.seed(1); d <- as.data.frame(matrix(round(rnorm({rows} * 5), 4), ncol = 5))
d$y <- round(rowSums(d) + rnorm({rows}), 4); write.csv(d, "data.csv", row.names = FALSE)
"""
JOB = 'summary(lm(y ~ ., read.csv("data.csv")))'
READ = "import pandas as pd; d = pd.read_csv('data.csv'); f = 'y ~ ' + ' + '.join(d.columns[:-1]); "
PYTHON = READ + "import rlite; print(rlite.lm(f, d).summary())"
STATSMODELS = READ + "import statsmodels.formula.api as smf; print(smf.ols(f, d).fit().summary())"

# Unlike a real terminal, this one never says where its cursor is, so the prompt must not ask.
TERMINAL = {"TERM": "xterm", "RLITE_HISTORY": os.devnull, "PROMPT_TOOLKIT_NO_CPR": "1"}


def command(*words):
    return partial(subprocess.run, words, check=True, capture_output=True)


def at_prompt(program, line="", answer=">"):
    """A terminal session that waits for the prompt, types a line and waits for its answer."""

    def converse(cwd):
        env = os.environ | TERMINAL
        process = pexpect.spawn(program[0], program[1:], cwd=cwd, env=env, timeout=600)
        process.delaybeforesend = process.ptyproc.delayafterclose = 0
        process.expect_exact(">")
        if line:
            process.send(f"{line}\r")
            process.expect_exact(answer)
        process.kill(9)

    return converse


R_PROMPT = ["R", "--quiet", "--no-save"]
# Each interface's way, and the name and way of its peer.
INTERFACES = {
    "Script": (command(*RLITE, "job.R"), "Rscript", command("Rscript", "job.R")),
    "Prompt": (at_prompt(RLITE, JOB, "F-statistic"), "R", at_prompt(R_PROMPT, JOB, "F-statistic")),
    "Python": (
        command(sys.executable, "-c", PYTHON),
        "statsmodels",
        command(sys.executable, "-c", STATSMODELS),
    ),
    "`rlite render`": (
        command(*RLITE, "render", "job.R", "-o", "page.html"),
        "rmarkdown",
        command("Rscript", "-e", 'rmarkdown::render("job.R")'),
    ),
    "`rlite report`": (command(*RLITE, "report", "data.csv", "y ~ .", "-o", "page.html"), "", None),
}


def best_seconds(way, folder):
    times = []
    while len(times) < PROCESS_REPEATS and max(times, default=0) < PATIENCE:
        start = time.perf_counter()
        way(cwd=folder)
        times.append(time.perf_counter() - start)
    return min(times)


def column_for(rows, folder):
    """A cell for each interface: rlite's time, and the peer's over it."""
    command(*RLITE, "-e", SETUP.format(rows=rows))(cwd=folder)
    for own, _, peer in INTERFACES.values():
        seconds = best_seconds(own, folder)
        ratio = f" ({best_seconds(peer, folder) / seconds:.2g})" if peer else ""
        yield f"{seconds:.2f} s{ratio}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", type=float, default=[100, 1e5, 1e6])
    parser.add_argument("--write", action="store_true", help="replace the table in the docs")
    arguments = parser.parse_args()
    sizes = [int(rows) for rows in arguments.rows]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "job.R").write_text(JOB)
        columns = [list(column_for(rows, folder)) for rows in sizes]
        waits = [best_seconds(at_prompt(program), folder) for program in (RLITE, R_PROMPT)]
    peers = [peer for _, peer, _ in INTERFACES.values()]
    table = [
        ["Interface", "Peer", *(f"{rows:,} rows" for rows in sizes)],
        ["---"] * (len(sizes) + 2),
        *zip(INTERFACES, peers, *columns, strict=True),
    ]
    lines = [f"| {' | '.join(cells)} |" for cells in table]
    print(*lines, "\nThe prompt appears in {:.2f} s, and R's in {:.2f} s.".format(*waits), sep="\n")
    if arguments.write:
        replace_table(lines)


if __name__ == "__main__":
    main()
