"""A worker's peak memory as a campaign grows longer, and the allocations in the engine's loop."""

import re

from .bench import Bench, print_table, run

CAMPAIGNS, LOOPS = (1_000_000, 3_000_000, 10_000_000), (100_000, 200_000)


def _peak_megabytes(bench: Bench, cases: int) -> str:
    options = ("--family", ",".join(bench.families), "--jobs", 2, "--cases", cases)
    timed = run("time", "--format=%M", *bench.fuzz_command(*options))
    return f"{int(timed.errors.splitlines()[-1]) / 1024:.1f}"


def _allocations(bench: Bench, family: str, cases: int) -> int:
    hunt = (bench.driver("hunt"), "engine", family, 1, cases, "find")
    report = run("env", "LD_PRELOAD=libmemusage.so", *hunt).errors
    return sum(map(int, re.findall(r"(?:m|re|c)alloc\|\S* +(\d+)", report)))


def measure(bench: Bench) -> None:
    campaigns, loops = ([bench.scaled(n) for n in counts] for counts in (CAMPAIGNS, LOOPS))
    print_table(
        "Peak memory of a process",
        ["cases", "MB"],
        ([cases, _peak_megabytes(bench, cases)] for cases in campaigns),
    )
    print_table(
        "Calls of `malloc`, `calloc` and `realloc`, start-up included",
        ["family", *(f"{cases:,} cases" for cases in loops)],
        ([name, *(_allocations(bench, name, n) for n in loops)] for name in bench.families),
    )
