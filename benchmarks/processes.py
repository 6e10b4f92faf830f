"""Running a script in a process of its own, and measuring that."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

RLITE, RSCRIPT = [sys.executable, "-m", "rlite"], ["Rscript"]


class Run(NamedTuple):
    printed: str
    seconds: float
    processor_seconds: float
    peak_bytes: int


def run_script(command, code, folder):
    script = Path(folder, "script")
    script.write_text(code)
    start = time.perf_counter()
    with subprocess.Popen(
        [*command, script], cwd=folder, stdout=subprocess.PIPE, text=True
    ) as child:
        printed = child.stdout.read()
        _, child.returncode, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    if child.returncode:
        raise SystemExit(f"{command[-1]} failed on:\n{code}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(printed, seconds, usage.ru_utime + usage.ru_stime, peak)
