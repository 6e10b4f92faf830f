"""Correct digits on NIST's linear least squares sets, beside R's.

python -m benchmarks.accuracy NIST_FOLDER
"""

import json
import math
import shutil
import subprocess
import sys
from pathlib import Path

from rlite.interpreter.console import Console
from rlite.session import Session

SCRIPT = """
fit <- lm({formula}, read.csv({path}))
cat(sprintf("%.17g", coef(fit)), "\\n")
cat(sprintf("%.17g", sqrt(diag(vcov(fit)))), "\\n")
"""


def correct_digits(estimates, certified):
    """The least log relative error, from 0 to 15. A dropped term has none."""
    errors = [
        abs(estimate - float(truth)) / (abs(float(truth)) or 1)
        for estimate, truth in zip(estimates, certified, strict=True)
    ]
    return min(0.0 if not error < 1 else -math.log10(max(error, 1e-15)) for error in errors)


def rlite_estimates(path, formula):
    printed = []
    Session(Console(printed.append, lambda _: None)).run(_script(path, formula))
    return _numbers("".join(printed))


def r_estimates(path, formula):
    command = ["Rscript", "-"]
    run = subprocess.run(command, input=_script(path, formula), capture_output=True, text=True)
    return _numbers(run.stdout)


def _script(path, formula):
    return SCRIPT.format(formula=formula, path=json.dumps(str(path)))


def _numbers(text):
    return [list(map(float, line.replace("NA", "nan").split())) for line in text.splitlines()]


def main(folder):
    fitters = [rlite_estimates, r_estimates] if shutil.which("Rscript") else [rlite_estimates]
    headers = ["rlite coefficients", "rlite errors", "R coefficients", "R errors"]
    print("| Set |", " | ".join(headers[: 2 * len(fitters)]), "|")
    print("|---" * (1 + 2 * len(fitters)) + "|")
    for name, certified in json.loads((folder / "certified.json").read_text()).items():
        truths = certified["coefficients"], certified["standard_errors"]
        digits = [
            f"{correct_digits(estimates, truth):.1f}"
            for fit in fitters
            for estimates, truth in zip(
                fit(folder / f"{name}.csv", certified["formula"]), truths, strict=True
            )
        ]
        print(f"| {name} |", " | ".join(digits), "|")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
