"""Time rlite beside R, fixest, data.table and statsmodels, and write docs/performance.md's table.

    python -m benchmarks.compare [--write] [--scale 0.1] [--only rlite] [WORKLOAD ...]

Needs `Rscript` on the PATH, with fixest and data.table, and statsmodels in this Python. Each
program runs in a process of its own, on fresh data for each repeat, and its best time counts.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.processes import RLITE, RSCRIPT, run_script
from benchmarks.workloads import PROCESSES, WORKLOADS

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
REPEATS, PROCESS_REPEATS = 3, 5
# A program that takes this many seconds is not run again.
PATIENCE = 4
LOADS = {
    "base": "",
    "fixest": "suppressMessages(library(fixest)); setFixest_nthreads(parallel::detectCores())",
    "data.table": "library(data.table); setDTthreads(0)",
}
TIMED_R = """
{load}
n <- {n}
for (round in 1:{repeats}) {{
  set.seed(round)
  {setup}
  seconds <- system.time({{ {code} }})[[3]]
  cat("\\nseconds", seconds, "\\n")
  if (seconds > {patience}) break
}}
"""
PYTHON_IMPORTS = "import time, pandas as pd, statsmodels.formula.api as smf\n"
SAVE_DATA = """
import rlite
session = rlite.Session()
session.eval({prepare!r})
session["d"].to_parquet("data.parquet")
"""
TIMED_PYTHON = """
d = pd.read_parquet('data.parquet'); f = 'y ~ ' + ' + '.join(d.columns[1:])
start = time.perf_counter()
{code}
print('\\nseconds', time.perf_counter() - start)
"""


class Measure(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.3g} s, {self.megabytes:,.0f} MB"


def run(command, code, folder):
    """Run a script. Its time is the least that it prints, or else that of the whole process."""
    done = run_script(command, code, folder)
    times = [float(seconds) for seconds in re.findall(r"^seconds (\S+)", done.printed, re.M)]
    return Measure(max(min(times, default=done.seconds), 0.001), done.peak_bytes / 2**20)


def best_of(command, code, folder):
    measures = [run(command, code, folder)]
    while len(measures) < PROCESS_REPEATS and measures[-1].seconds < PATIENCE:
        measures.append(run(command, code, folder))
    return min(measures)


def measure(workload, scale, programs, folder):
    """The measure of each program that has a way to do this workload."""
    n, is_process = round(workload.n * scale), workload in PROCESSES
    prepare = f"n <- {n}; set.seed(1)\n{workload.setup}"
    ways = {"rlite": (RLITE, "", workload.code), "R": (RSCRIPT, "", workload.code)}
    ways |= {name: (RSCRIPT, LOADS[name], code) for name, code in workload.peers.items()}
    if is_process:
        run(RLITE, prepare, folder)
    measures = {}
    for name, (command, load, code) in ways.items():
        if name in programs and is_process:
            measures[name] = best_of(command, f"{load}\n{code}", folder)
        elif name in programs:
            parts = {"load": load, "n": n, "setup": workload.setup, "code": code}
            timed = TIMED_R.format(**parts, repeats=REPEATS, patience=PATIENCE)
            measures[name] = run(command, timed, folder)
    if workload.statsmodels and "statsmodels" in programs:
        code = workload.statsmodels
        if not is_process:
            run([sys.executable], SAVE_DATA.format(prepare=prepare), folder)
            code = TIMED_PYTHON.format(code=code)
        measures["statsmodels"] = run([sys.executable], PYTHON_IMPORTS + code, folder)
    return measures


def table_row(workload, measures):
    own = measures["rlite"]
    others = {name: one for name, one in measures.items() if name != "rlite"}
    best = min(others.values(), default=None)
    ratio = best.seconds / own.seconds if best else float("nan")
    peers = [
        f"{'crossprod' if name == 'base' else name} {others[name]}"
        for name in workload.peers
        if name in others
    ]
    cells = [
        workload.title,
        own,
        others.get("R", ""),
        "".join(peers),
        others.get("statsmodels", ""),
    ]
    verdict = (
        f"**{ratio:.2g}** (short)" if ratio < workload.target else f"{float(f'{ratio:.2g}'):g}"
    )
    return "| " + " | ".join(map(str, [*cells, verdict, f"{workload.target:g}"])) + " |"


def replace_table(lines):
    """Put these lines in place of the table in the docs that has the same first heading."""
    start = lines[0][: lines[0].index("|", 1)]
    table = re.compile(rf"^{re.escape(start)}.*\n(\|.*\n)*", re.M)
    PAGE.write_text(table.sub(lambda _: "\n".join(lines) + "\n", PAGE.read_text(), count=1))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="WORKLOAD")
    parser.add_argument("--scale", type=float, default=1, help="multiply the rows by this")
    parser.add_argument("--only", default="rlite,R,base,fixest,data.table,statsmodels")
    parser.add_argument("--write", action="store_true", help="replace the table in the docs")
    arguments = parser.parse_args()
    if arguments.write and arguments.names:
        parser.error("--write replaces the whole table, so it needs every workload")
    lines = [
        "| Workload | rlite | Plain R | Faster way in R | statsmodels | Times the best | Target |",
        "|---|---|---|---|---|---|---|",
    ]
    print(*lines, sep="\n")
    for workload in (*WORKLOADS, *PROCESSES):
        if workload.name in arguments.names or not arguments.names:
            with tempfile.TemporaryDirectory() as folder:
                measures = measure(workload, arguments.scale, arguments.only.split(","), folder)
            lines.append(table_row(workload, measures))
            print(lines[-1], flush=True)
    if arguments.write:
        replace_table(lines)


if __name__ == "__main__":
    main()
