"""The time from starting `rlite` in a terminal to its prompt: python benchmarks/prompt.py"""

import os
import statistics
import sys
import time

import pexpect


def seconds_to_prompt():
    env = {**os.environ, "TERM": "xterm", "RLITE_HISTORY": os.devnull}
    start = time.perf_counter()
    process = pexpect.spawn(sys.executable, ["-m", "rlite"], env=env)
    process.expect_exact(">")
    seconds = time.perf_counter() - start
    process.close(force=True)
    return seconds


if __name__ == "__main__":
    times = [seconds_to_prompt() for _ in range(7)]
    print(f"median {statistics.median(times):.2f} s, best {min(times):.2f} s")
