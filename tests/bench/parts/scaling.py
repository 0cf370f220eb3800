"""The gain from a second job, and peak memory as a campaign grows longer."""

import os
import subprocess
import time

from .bench import Bench, print_table

CASES, LONGEST = 2_000_000, 10_000_000


def _row(bench: Bench, jobs: int, cases: int) -> list[object]:
    options = ("--family", ",".join(bench.families), "--jobs", jobs, "--cases", cases)
    command = [str(word) for word in bench.fuzz_command(*options)]
    load, started = os.getloadavg()[0], time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"{' '.join(command)} failed")
    seconds, cpu_seconds = time.monotonic() - started, usage.ru_utime + usage.ru_stime
    rates = [round(cases / seconds), round(cases / cpu_seconds)]
    return [jobs, cases, *rates, f"{usage.ru_maxrss / 1024:.1f}", f"{load:.1f}"]


def measure(bench: Bench) -> None:
    runs = ((1, CASES), (2, CASES), (2, LONGEST))
    rows = [_row(bench, jobs, bench.scaled(cases)) for jobs, cases in runs]
    columns = ["jobs", "cases", "cases a second", "cases a CPU second"]
    print_table("Jobs and memory", [*columns, "peak MB of a process", "load before"], rows)
    one, two = (float(str(row[2])) for row in rows[:2])
    print(f"\nTwo jobs run at {two / one:.2f} times the rate of one.")
