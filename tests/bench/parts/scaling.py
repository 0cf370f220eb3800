"""The gain from a second job, beside what the machine gives two programs that share nothing."""

import subprocess
import time
from statistics import median

from .bench import Bench, print_table

CASES, ROUNDS = 200_000, 21


def _seconds(bench: Bench, campaigns: int, jobs: int) -> float:
    """By the wall clock, for the same cases in each job."""
    cases = bench.scaled(CASES) * jobs
    options = ("--family", ",".join(bench.families), "--jobs", jobs, "--cases", cases)
    commands = [bench.fuzz_command(*options, store=f"{n}.db") for n in range(campaigns)]
    started = time.monotonic()
    quiet = subprocess.DEVNULL
    children = [subprocess.Popen(command, stdout=quiet, stderr=quiet) for command in commands]
    if any([child.wait() for child in children]):
        raise SystemExit(f"{' '.join(commands[0])} failed")
    return time.monotonic() - started


def measure(bench: Bench) -> None:
    ways = {"one job": (1, 1), "two jobs": (1, 2), "two campaigns of one job": (2, 1)}
    rounds = [[_seconds(bench, *way) for way in ways.values()] for _ in range(ROUNDS)]
    rows = []
    for place, (name, (campaigns, jobs)) in enumerate(ways.items()):
        workers, best = campaigns * jobs, min(times[place] for times in rounds)
        gains = [workers * times[0] / times[place] for times in rounds]
        rate = round(workers * bench.scaled(CASES) / best)
        spread = f"{min(gains):.2f} to {max(gains):.2f}"
        rows.append([name, rate, f"{median(gains):.2f}", spread])
    print_table(
        f"Jobs, over {ROUNDS} rounds",
        ["run", "cases a second, at best", "beside one job, median", "range"],
        rows,
    )
