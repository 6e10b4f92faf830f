"""Time every family of built-ins beside R, at 100, 1e5 and 1e6 elements, worst ratio first.

    python -m benchmarks.families [--write] [--matching TEXT] [FAMILY ...]

Needs `Rscript` on the PATH, with dplyr. R and rlite run the same script side by side. The time of
an operation is the best of a few batches, by the clock or in processor time, whichever is less,
so that other work on the machine counts as little as it can.
"""

import argparse
import json
import os
import platform
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from benchmarks.operations import FAMILIES, INPUTS
from benchmarks.processes import RLITE, RSCRIPT

PAGE = Path(__file__).parents[1] / "docs" / "performance-by-family.md"
SIZES = (100, 100_000, 1_000_000)
# An operation is listed on the page when it takes this many times R's time at the largest size.
NOTABLE = 2
TIMER = """
suppressMessages(library(dplyr))
options(warn = -1)
seconds_of <- function(operation, calls) {
  cpu <- sum(proc.time()[1:2]); clock <- as.numeric(Sys.time())
  for (call in seq_len(calls)) operation()
  clock <- as.numeric(Sys.time()) - clock
  # Processor time comes in whole milliseconds.
  min(clock, sum(proc.time()[1:2]) - cpu + 0.001) / calls
}
best_time <- function(operation) {
  best <- seconds_of(operation, 1)
  for (batch in 1:3) if (n == 100 || best * batch < 0.15)
    best <- min(best, seconds_of(operation, ceiling(0.004 / max(best, 1e-5))))
  best
}
"""


class Timing(NamedTuple):
    """The seconds that one operation takes at each of the sizes."""

    family: str
    code: str
    rlite: list[float]
    r: list[float]

    def ratio(self, size=-1):
        return self.rlite[size] / self.r[size]

    def cells(self):
        code = self.code.replace("|", "\\|")
        sizes = [
            f"{duration(self.rlite[size])} ({figure(self.ratio(size))})"
            for size in range(len(SIZES))
        ]
        growth = [figure(times[-1] / times[-2]) for times in (self.rlite, self.r)]
        return [f"`{code}`", *sizes, "{} (R {})".format(*growth)]


def figure(number):
    return f"{float(f'{number:.2g}'):g}"


def duration(seconds):
    return f"{figure(seconds * 1e6)} µs" if seconds < 1e-3 else f"{figure(seconds * 1e3)} ms"


def script(codes):
    lines = [TIMER, f"for (n in c{SIZES}) {{", "set.seed(1)"]
    lines += [f"delayedAssign({json.dumps(name)}, {code})" for name, code in INPUTS.items()]
    for code in codes:
        lines += [name for name in INPUTS if re.search(rf"\b{name}\b", code)]
        lines.append(f'cat(best_time(function() {{ {code} }}), "\\n")')
    return "\n".join([*lines, "}"])


def times_in(command, path, count):
    """For each of `count` operations, its time at each size."""
    printed = subprocess.run([*command, path], stdout=subprocess.PIPE, text=True, check=True)
    seconds = [float(word) for word in printed.stdout.split()]
    return [seconds[start::count] for start in range(count)]


def measure(operations):
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        path = Path(folder, "families.R")
        path.write_text(script([code for _, code in operations]))
        times = pool.map(lambda command: times_in(command, path, len(operations)), (RLITE, RSCRIPT))
        return [Timing(*named, *both) for named, *both in zip(operations, *times, strict=True)]


def table(header, rows):
    lines = ["| " + " | ".join(cells) + " |" for cells in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def operation_table(timings):
    header = ["Operation", "100", "1e5", "1e6", "Growth, 1e5 to 1e6"]
    return table(header, [one.cells() for one in sorted(timings, key=Timing.ratio, reverse=True)])


def family_table(timings):
    rows = []
    for family in dict.fromkeys(one.family for one in timings):
        members = [one for one in timings if one.family == family]
        means = [geometric_mean(one.ratio(size) for one in members) for size in range(len(SIZES))]
        worst = max(map(Timing.ratio, members))
        rows.append([family, str(len(members)), *map(figure, means), figure(worst)])
    return table(["Family", "Operations", "100", "1e5", "1e6", "Worst at 1e6"], rows)


def write_page(timings):
    """Replace all that follows the page's introduction."""
    introduction = PAGE.read_text().partition("## By family")[0]
    slower = [one for one in timings if one.ratio() > NOTABLE]
    faster = sum(one.ratio() < 1 for one in timings)
    sections = [
        "## By family",
        f"Geometric means of the ratios, on {os.cpu_count()} {platform.machine()} cores. "
        f"At 1e6, rlite is the faster in {faster} of {len(timings)} operations.",
        family_table(timings),
        f"## More than {NOTABLE} times slower than R at 1e6",
        "rlite's time, with the ratio in brackets.",
        operation_table(slower),
    ]
    PAGE.write_text(introduction + "\n\n".join(sections) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", metavar="FAMILY", help=", ".join(FAMILIES))
    parser.add_argument("--matching", default="", help="only code with this regular expression")
    parser.add_argument("--write", action="store_true", help="replace the tables in the docs")
    arguments = parser.parse_args()
    if arguments.write and (arguments.families or arguments.matching):
        parser.error("--write replaces the whole tables, so it needs every operation")
    operations = [
        (family, line.strip())
        for family, lines in FAMILIES.items()
        if family in arguments.families or not arguments.families
        for line in lines.strip().splitlines()
        if re.search(arguments.matching, line)
    ]
    if not operations:
        parser.error("no operation matches")
    timings = measure(operations)
    print("rlite's time, and in brackets its ratio to R's", operation_table(timings), sep="\n\n")
    print("", family_table(timings), sep="\n")
    if arguments.write:
        write_page(timings)


if __name__ == "__main__":
    main()
