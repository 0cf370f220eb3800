"""How soon each fault is found, and how small its case gets."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import inf
from statistics import median_high
from typing import Any

from .bench import Bench, print_table, run

SEEDS, CASES, SHORT_CASES, MORE_SEEDS = 20, 200_000, 20_000, 100


@dataclass(frozen=True)
class Hunts:
    """The cases to the first finding, by seed; infinite where `bound` did not reach one."""

    cases: list[float]
    bound: int

    def cell(self, number: float) -> str:
        return f"{number:,}" if number < inf else f"over {self.bound:,}"

    def cells(self) -> list[str]:
        return [self.cell(median_high(self.cases)), self.cell(max(self.cases))]


def _hunt(bench: Bench, fault: Any, seeds: int, bound: int, mode: str) -> list[Any]:
    target = f"fault:{fault['id']}"
    return run(bench.driver("hunt"), target, fault["family"], seeds, bound, mode).rows


def _seeded(bench: Bench, fault: Any, bound: int, mode: str) -> Hunts:
    rows = _hunt(bench, fault, bench.scaled(SEEDS), bound, mode)
    return Hunts([row["cases"] or inf for row in rows], bound)


def _guided(bench: Bench, fault: Any) -> Hunts:
    def hunt(seed: int) -> float:
        fuzzer = bench.build / f"difftest-fuzz-{fault['family']}"
        options = (f"--target=fault:{fault['id']}", f"-seed={seed}", f"-runs={SHORT_CASES}")
        done = run(fuzzer, *options, statuses=range(256), folder=bench.scratch)
        found = re.search(r"difftest: finding \w+ at case (\d+)", done.errors)
        if not found and f"Done {SHORT_CASES} runs" not in done.errors:
            raise SystemExit(done.errors)
        return int(found.group(1)) if found else inf

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return Hunts(list(pool.map(hunt, range(1, bench.scaled(SEEDS) + 1))), SHORT_CASES)


def _weights(bench: Bench, fault: Any) -> tuple[int, int]:
    """The median over the usual seeds, and the smallest that many more reach."""
    rows = _hunt(bench, fault, bench.scaled(MORE_SEEDS), CASES, "shrink")
    weights = [row["weight"] for row in rows if row["cases"]] or [0]
    return median_high(weights[: bench.scaled(SEEDS)]), min(weights)


def measure(bench: Bench) -> None:
    run("cmake", "--build", bench.build, "--target", "fuzzers")
    rows: list[list[object]] = []
    medians: dict[str, Hunts] = {}
    for fault in bench.faults():
        ways = {
            "uniform": _seeded(bench, fault, SHORT_CASES, "uniform"),
            "generators": _seeded(bench, fault, CASES, "find"),
            "guided": _guided(bench, fault),
        }
        for way, hunts in ways.items():
            medians.setdefault(way, Hunts([], hunts.bound)).cases.append(median_high(hunts.cases))
        cells = [" / ".join(hunts.cells()) for hunts in ways.values()]
        rows.append([fault["id"], *cells, *_weights(bench, fault)])
    print_table(
        f"Cases to the first finding, median / worst of {bench.scaled(SEEDS)} seeds",
        ["fault", *medians, "shrunk weight", "smallest known"],
        rows,
    )
    print_table(
        "Over all faults, by their medians",
        ["choices", "faults found", "median fault", "hardest fault"],
        (
            [way, f"{sum(n < inf for n in hunts.cases)} of {len(rows)}", *hunts.cells()]
            for way, hunts in medians.items()
        ),
    )
