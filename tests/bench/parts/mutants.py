"""The share of one-token changes to the engine that generated cases catch."""

import hashlib
import re
import resource
import subprocess
from collections import Counter
from pathlib import Path

from .bench import FAMILIES, ROOT, Bench, print_table, run
from .mutation import Mutant, mutants_of
from .objects import Unit, hunt_units, link

MUTANTS, CASES = 400, 200_000
CPU_SECONDS, MEMORY_BYTES = 20, 2 << 30
EQUIVALENTS = ROOT / "tests" / "bench" / "equivalent-mutants.txt"


def _families_of(mutant: Mutant) -> list[str]:
    """Those whose cases run the file; its own comes first."""
    name = re.split(r"[/_.]", mutant.key)[0]
    return {"fold": ["fold", "block"], "engine": list(FAMILIES)}.get(name, [name])


def _limit() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _fate(mutant: Mutant, units: dict[str, Unit], scratch: Path) -> str | None:
    """None if the change does not compile."""
    source, changed, program = scratch / "mutant.c", scratch / "mutant.o", scratch / "mutant"
    source.write_text(mutant.applied_to((ROOT / mutant.path).read_text()))
    command = units[mutant.path].compile_command(source, changed, "-pedantic-errors")
    if subprocess.run(command, capture_output=True).returncode != 0:
        return None
    link(units, {mutant.path: changed}, program)
    for family in _families_of(mutant):
        hunt = [str(program), "engine", family, "1", str(CASES), "find"]
        done = subprocess.run(hunt, capture_output=True, text=True, preexec_fn=_limit)
        if done.returncode != 0:
            return "crashed"
        if "weight" in done.stdout:
            return "finding"
    return "survived"


def _equivalents() -> set[str]:
    lines = EQUIVALENTS.read_text().splitlines()
    return {line.strip() for line in lines if line.startswith(" ")}


def _row(name: str, fates: Counter[str]) -> list[object]:
    total, caught = fates.total(), fates["finding"] + fates["crashed"]
    counts = [fates[fate] for fate in ("finding", "crashed", "equivalent", "survived")]
    adjusted = caught / max(1, total - fates["equivalent"])
    return [name, total, *counts, f"{caught / total:.1%}", f"{adjusted:.1%}"]


def measure(bench: Bench) -> None:
    units = hunt_units(bench)
    paths = [path for path in sorted(units) if path.startswith("lowering/engine/")]
    mutants = [one for path in paths for one in mutants_of(path, (ROOT / path).read_text())]
    # Ordered by a hash of their text, so that an edit elsewhere leaves the sample as it was.
    mutants.sort(key=lambda one: hashlib.sha256(f"{bench.sample} {one.key}".encode()).digest())
    for family in bench.families:
        if run(bench.driver("hunt"), "engine", family, 1, CASES, "find").rows[0]["cases"]:
            raise SystemExit(f"the unchanged engine has a finding in {family}")
    equivalents, survivors = _equivalents(), []
    fates: dict[str, Counter[str]] = {family: Counter() for family in bench.families}
    for mutant in mutants[: bench.scaled(MUTANTS)]:
        family = _families_of(mutant)[0]
        fate = _fate(mutant, units, bench.scratch) if family in fates else None
        if mutant.key in equivalents and fate == "survived":
            fate = "equivalent"
        elif fate is not None and (fate == "survived" or mutant.key in equivalents):
            survivors.append(f"{'survived' if fate == 'survived' else 'not equivalent'}: {mutant.key}")
        if fate is not None:
            fates[family][fate] += 1
    rows = [_row(family, counts) for family, counts in fates.items() if counts]
    print_table(
        f"Mutants (sample {bench.sample}, drawn from {len(mutants):,})",
        ["family", "mutants", "gave a finding", "crashed or hung", "equivalent", "survived"]
        + ["caught", "caught, equivalent ones aside"],
        [*rows, _row("all", sum(fates.values(), Counter()))],
    )
    print("".join(f"\n    {line}" for line in sorted(survivors)))
