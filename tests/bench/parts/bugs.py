"""Whether accepting one past bug hides another, and whether an accepted one alarms again."""

from pathlib import Path
from typing import Any

from .bench import Bench, print_table

LEARNING_CASES, TESTING_CASES, TESTING_SEEDS = 20_000, 4_000, 5
HARDWARE = ("tdm", "gather", "splat", "dma", "block")


def _new_findings(bench: Bench, fault: Any, seed: int, cases: int, *options: object) -> int:
    store = bench.scratch / "night.db"
    store.unlink(missing_ok=True)
    target = ("--target", f"fault:{fault['id']}", "--name", "cc")
    choice = ("--seed", seed, "--cases", bench.scaled(cases))
    summary = bench.difftest("fuzz", *target, *choice, "--db", store, "--json", *options).rows[-1]
    return int(summary["new_findings"])


def _accept(bench: Bench, fault: Any, seed: int) -> dict[str, Path]:
    """A fault's baseline as it is written, and the same with no conditions."""
    _new_findings(bench, fault, seed, LEARNING_CASES)
    lines = bench.difftest("baseline", "--db", bench.scratch / "night.db").output.splitlines()
    forms = {"signatures": [line.split(" when ")[0] for line in lines], "conditions": lines}
    paths = {form: bench.scratch / f"{fault['id']}.{form}" for form in forms}
    for form, path in paths.items():
        path.write_text("\n".join(forms[form]))
    return paths


def measure(bench: Bench) -> None:
    faults = [fault for fault in bench.faults() if fault["family"] in HARDWARE]
    baselines = {fault["id"]: _accept(bench, fault, bench.sample) for fault in faults}
    seeds = range(bench.sample + 1, bench.sample + 1 + TESTING_SEEDS)

    def is_green(fault: Any, accepted: Any, form: str, seed: int) -> bool:
        baseline = baselines[accepted["id"]][form]
        return _new_findings(bench, fault, seed, TESTING_CASES, "--baseline", baseline) == 0

    def is_hidden(fault: Any, form: str) -> bool:
        others = (f for f in faults if f is not fault and f["family"] == fault["family"])
        return any(is_green(fault, other, form, seeds[0]) for other in others)

    rows: list[list[object]] = []
    for form in ("signatures", "conditions"):
        hidden = [fault["id"] for fault in faults if is_hidden(fault, form)]
        alarms = [sum(not is_green(f, f, form, seed) for f in faults) for seed in seeds]
        lines = sum(len(set(paths[form].read_text().splitlines())) for paths in baselines.values())
        rows.append([form, lines, len(hidden), ", ".join(map(str, alarms)), " ".join(hidden)])
    print_table(
        f"Of {len(faults)} hardware faults, once one is accepted",
        ["baseline of", "lines", "hidden behind another", "alarm again, by seed", "hidden"],
        rows,
    )
