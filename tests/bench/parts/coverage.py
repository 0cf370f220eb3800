"""The branches of the engine and the oracle that generated cases take."""

import json
from collections import Counter
from pathlib import Path

from .bench import ROOT, Bench, print_table, run
from .objects import hunt_units, link

CASES, FAULT_SEEDS, FAULT_CASES = 300_000, 200, 10_000
FOLDERS = ("lowering/engine/", "oracle/reference/", "oracle/machine/", "oracle/judge/")
# No case of the engine's families reaches these.
APART = ("oracle/judge/function/", "oracle/judge/kernel/")


def _branches(objects: dict[str, Path]) -> dict[tuple[str, int, int], bool]:
    """By file, line and place in the line. One in a header counts once, whoever includes it."""
    taken: dict[tuple[str, int, int], bool] = {}
    report = run("gcov", "--branch-probabilities", "--json-format", "--stdout", *objects.values())
    for unit in map(json.loads, report.output.splitlines()):
        for file in unit["files"]:
            path = file["file"].removeprefix(f"{ROOT}/")
            for line in file["lines"]:
                for place, branch in enumerate(line["branches"]):
                    key = (path, line["line_number"], place)
                    taken[key] = taken.get(key, False) or branch["count"] > 0
    return taken


def _row(folder: str, targets: str, branches: dict[tuple[str, int, int], bool]) -> list[object]:
    taken = [is_taken for key, is_taken in branches.items() if key[0].startswith(folder)]
    return [f"`{folder}`", targets, len(taken), sum(taken), f"{sum(taken) / len(taken):.1%}"]


def measure(bench: Bench) -> None:
    units, program = hunt_units(bench), bench.scratch / "hunt"
    objects = {
        source: bench.scratch / source.replace("/", "-").replace(".c", ".o")
        for source in units
        if source.startswith(FOLDERS) and not source.startswith(APART)
    }
    for source, output in objects.items():
        run(*units[source].compile_command(ROOT / source, output, "--coverage"))
    link(units, objects, program, "--coverage")
    for family in bench.families:
        run(program, "engine", family, 1, bench.scaled(CASES), "find")
    alone = _branches(objects)
    for fault in bench.faults():
        seeds = bench.scaled(FAULT_SEEDS)
        run(program, f"fault:{fault['id']}", fault["family"], seeds, FAULT_CASES, "find")
    with_faults = _branches(objects)
    rows = [_row(FOLDERS[0], "engine", alone)]
    rows += [_row(folder, "engine and faults", with_faults) for folder in FOLDERS[1:]]
    print_table("Branch coverage", ["folder", "targets", "branches", "taken", "share"], rows)
    missed = Counter(key[:2] for key, is_taken in alone.items() if not is_taken)
    places = [f"{path}:{line}" for path, line in sorted(missed) if path.startswith(FOLDERS[0])]
    print(f"\nLines with a branch not taken: {' '.join(places).replace(FOLDERS[0], '')}")
