"""What the parts share: the settings, running programs, and printing tables."""

import json
import resource
import shlex
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
FAMILIES = ("tdm", "gather", "splat", "dma", "block", "fold", "vector")


@dataclass(frozen=True)
class Run:
    output: str
    errors: str
    cpu_seconds: float  # of the program and all that it started
    wall_seconds: float

    @property
    def rows(self) -> list[Any]:
        return [json.loads(line) for line in self.output.splitlines()]


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(*command: object, statuses: Sequence[int] = (0,), folder: Path | None = None) -> Run:
    words = [str(word) for word in command]
    cpu, wall = _children_cpu_seconds(), time.monotonic()
    done = subprocess.run(words, capture_output=True, text=True, errors="replace", cwd=folder)
    if done.returncode not in statuses:
        sys.exit(f"{shlex.join(words)} gave {done.returncode}:\n{done.stdout}{done.stderr}")
    return Run(done.stdout, done.stderr, _children_cpu_seconds() - cpu, time.monotonic() - wall)


@dataclass(frozen=True)
class Bench:
    build: Path
    scratch: Path
    only: tuple[str, ...]
    scale: float
    sample: int

    @property
    def families(self) -> list[str]:
        return [family for family in FAMILIES if not self.only or family in self.only]

    def scaled(self, amount: int) -> int:
        return max(1, round(amount * self.scale))

    def driver(self, name: str) -> Path:
        return self.build / "tests" / "bench" / f"bench_{name}"

    def difftest(self, *arguments: object) -> Run:
        return run(self.build / "difftest", *arguments, statuses=(0, 1))

    def faults(self) -> list[Any]:
        rows = self.difftest("faults", "--json").rows
        return [fault for fault in rows if fault["family"] in self.families]

    def fuzz_command(self, *options: object, store: str = "campaign.db") -> list[str]:
        """A seeded campaign on an empty store."""
        path = self.scratch / store
        path.unlink(missing_ok=True)
        words = [self.build / "difftest", "fuzz", "--seed", 1, "--db", path, "--json", *options]
        return [str(word) for word in words]

    def fuzz(self, *options: object) -> Run:
        return run(*self.fuzz_command(*options), statuses=(0, 1))


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for row in rows:
        cells = [f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row]
        print(f"| {' | '.join(cells)} |", flush=True)
