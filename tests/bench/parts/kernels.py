"""Judging a kernel beside compiling it, and how many deleted barriers are reported."""

import json
from pathlib import Path

from .bench import ROOT, Bench, Run, print_table, run

KERNELS = sorted((ROOT / "tests" / "triton" / "lds").glob("*.ttir"))
DEVICES = ("gfx942", "gfx950", "gfx1250", "sm80", "sm90")


def _drive(bench: Bench, kernel: Path, device: str, rounds: int) -> Run:
    case = {"family": "kernel", "device": device, "waves": 4, "ir": kernel.read_text()}
    target = f"triton:{bench.build / 'venv' / 'bin' / 'python'}"
    return run(bench.driver("kernel"), target, json.dumps(case), rounds)


def _costs(bench: Bench, kernel: Path, device: str) -> list[str]:
    """A run of one round is taken off, and with it the start-up."""
    rounds = bench.scaled(30)
    few, many = (_drive(bench, kernel, device, count) for count in (1, 1 + rounds))
    judging = many.rows[0]["judge"] - few.rows[0]["judge"]
    compiling = many.cpu_seconds - few.cpu_seconds - judging
    each = [f"{1000 * seconds / rounds:.1f}" for seconds in (judging, compiling)]
    return [kernel.stem, device, *each, f"{judging / compiling:.2f}"]


def _deletions(bench: Bench, kernel: Path) -> list[object]:
    rows = [row for device in DEVICES for row in _drive(bench, kernel, device, 0).rows]
    return [kernel.stem, len(rows), sum(row["is_reported"] for row in rows)]


def measure(bench: Bench) -> None:
    print_table(
        "Milliseconds of CPU for a kernel of 4 waves",
        ["kernel", "device", "judging", "Triton", "ratio"],
        (_costs(bench, kernel, device) for kernel in KERNELS for device in ("gfx942", "sm80")),
    )
    print_table(
        "Barriers deleted one at a time, on five devices",
        ["kernel", "deleted", "reported"],
        (_deletions(bench, kernel) for kernel in KERNELS),
    )
