"""Time a regression on more rows than need fit in memory, beside R's biglm on the same rows.

    python -m benchmarks.beyond_memory [--rows 1e8] [--folder /tmp]

Needs the extra `dask`, and `Rscript` on the PATH with biglm. The rows are written twice, at 80
bytes a row each time, and deleted afterwards: as Parquet for rlite, and as bare doubles for R,
which is the fastest thing for R to read. Each program is a process of its own.
"""

import argparse
import os
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from benchmarks.processes import RLITE, RSCRIPT, Run, run_script

FILE_ROWS = 1_000_000
PREDICTORS = [f"x{number}" for number in range(1, 10)]
FORMULA = f"y ~ {' + '.join(PREDICTORS)}"
# Each prints its results, and then its coefficients in full on the last line.
REPORT = 'print({}); cat("\\n", sprintf("%.17g", coef(fit)), "\\n")'
FIT = f'fit <- lm({FORMULA}, open_dataset("*.parquet"))\n'
RLITE_SCRIPTS = {
    # This is what biglm's summary has.
    "rlite, table of coefficients": FIT + REPORT.format("coef(summary(fit))"),
    "rlite, with residual quartiles": FIT + REPORT.format("summary(fit)"),
}
BIGLM = f"""
library(biglm)
fit <- NULL
for (file in Sys.glob("*.bin")) {{
  input <- file(file, "rb")
  rows <- file.size(file) / 80
  chunk <- list2DF(lapply(1:10, function(column) readBin(input, "double", rows)))
  close(input)
  names(chunk) <- c(paste0("x", 1:9), "y")
  fit <- if (is.null(fit)) biglm({FORMULA}, chunk) else update(fit, chunk)
}}
{REPORT.format("summary(fit)")}
"""


def write_rows(folder: Path, rows: int) -> None:
    random = np.random.default_rng(1)
    for start in range(0, rows, FILE_ROWS):
        columns = random.standard_normal((10, min(FILE_ROWS, rows - start)))
        columns[-1] += 1 + np.arange(1, 10) / 10 @ columns[:-1]
        table = pa.table(list(columns), names=[*PREDICTORS, "y"])
        parquet.write_table(table, folder / f"{start:012}.parquet")
        columns.tofile(folder / f"{start:012}.bin")
    # Or else the first program would share the disk with the writing of these.
    os.sync()


def coefficients(run: Run) -> np.ndarray:
    return np.array(run.printed.strip().splitlines()[-1].split(), dtype=float)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=float, default=1e8)
    parser.add_argument("--folder", help="where to put the files; by default the temporary folder")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=arguments.folder) as name:
        write_rows(folder := Path(name), int(arguments.rows))
        runs = {label: run_script(RLITE, code, folder) for label, code in RLITE_SCRIPTS.items()}
        runs["biglm"] = theirs = run_script(RSCRIPT, BIGLM, folder)
    print("| Program | Seconds | Processor seconds | Peak MB | Times biglm's speed |")
    print("|---|---|---|---|---|")
    for label, run in runs.items():
        times = f"{run.seconds:.1f} | {run.processor_seconds:.1f}"
        ratio = theirs.seconds / run.seconds
        print(f"| {label} | {times} | {run.peak_bytes / 1e6:.0f} | {ratio:.1f} |")
    difference = max(
        abs(coefficients(run) / coefficients(theirs) - 1).max() for run in runs.values()
    )
    print(f"\nThe coefficients differ by at most {difference:.0e} of their size.")
    print(f"The load average is {os.getloadavg()[0]:.1f}, on {os.cpu_count()} cores.")


if __name__ == "__main__":
    main()
