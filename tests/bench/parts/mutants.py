"""The share of one-token changes to the engine that generated cases catch."""

import hashlib
import os
import re
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .bench import FAMILIES, ROOT, Bench, print_table, run
from .mutation import Mutant, mutants_of
from .objects import hunt_units, link

MUTANTS, CASES, CPU_SECONDS = 400, 100_000, 10
ARENA = "core/arena.c"
EXPLAINED = ROOT / "tests" / "bench" / "explained-mutants.txt"
SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")
ENVIRONMENT = {"ASAN_OPTIONS": "detect_leaks=0:hard_rss_limit_mb=1000:symbolize=0"}
CAUGHT, UNCAUGHT = ("finding", "crash"), ("same", "right", "survived")


def _families_of(path: str) -> list[str]:
    """Those whose cases run the file; its own comes first."""
    name = re.split(r"[/_.]", path.removeprefix("lowering/engine/"))[0]
    return {"fold": ["fold", "block"], "engine": list(FAMILIES)}.get(name, [name])


def _hunt(program: Path, families: list[str]) -> str:
    for family in families:
        hunt = [str(program), "engine", family, "1", str(CASES), "find"]
        limited = ["prlimit", f"--cpu={CPU_SECONDS}", *hunt]
        done = subprocess.run(limited, capture_output=True, env=os.environ | ENVIRONMENT)
        if done.returncode != 0:
            return "crash"
        if b"weight" in done.stdout:
            return "finding"
    return "survived"


class Workshop:
    """Builds the engine with one file replaced, and hunts on it."""

    def __init__(self, bench: Bench) -> None:
        self.scratch, self.units = bench.scratch, hunt_units(bench)
        self.paths = [path for path in sorted(self.units) if path.startswith("lowering/engine/")]
        self.texts = {path: (ROOT / path).read_text() for path in self.paths}
        # Only with the sanitizers does the arena mark the end of each allocation.
        self.arena = {ARENA: self._sanitized(ARENA)}

    def _sanitized(self, path: str) -> Path:
        output = self.scratch / f"{path.replace('/', '-')}.o"
        run(*self.units[path].compile_command(ROOT / path, output, *SANITIZERS))
        return output

    def fate(self, mutant: Mutant) -> str | None:
        """None if the change does not compile."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            source, changed, program = (Path(folder, name) for name in ("m.c", "m.o", "m"))
            source.write_text(mutant.applied_to(self.texts[mutant.path]))
            unit = self.units[mutant.path]
            command = unit.compile_command(source, changed, "-pedantic-errors", *SANITIZERS)
            if subprocess.run(command, capture_output=True).returncode != 0:
                return None
            link(self.units, {**self.arena, mutant.path: changed}, program, *SANITIZERS)
            return _hunt(program, _families_of(mutant.path))

    def check_unchanged(self, families: list[str]) -> None:
        """A finding in the engine itself would count as catching every mutant."""
        objects = {path: self._sanitized(path) for path in [ARENA, *self.paths]}
        link(self.units, objects, self.scratch / "m", *SANITIZERS)
        if _hunt(self.scratch / "m", families) != "survived":
            raise SystemExit("the unchanged engine does not pass")


def _explained() -> dict[str, str]:
    """For each listed mutant, "same" or "right"."""
    kinds, kind = {}, ""
    for line in EXPLAINED.read_text().splitlines():
        if line.startswith(" "):
            kinds[line.strip()] = kind
        else:
            kind = line.partition(":")[0]
    return kinds


def _row(name: str, fates: Counter[str]) -> list[object]:
    total, caught = fates.total(), sum(fates[fate] for fate in CAUGHT)
    wholes = (total, total - fates["same"], total - fates["same"] - fates["right"])
    shares = [f"{caught / max(1, whole):.1%}" for whole in wholes]
    return [name, total, *(fates[fate] for fate in CAUGHT + UNCAUGHT), *shares]


def measure(bench: Bench) -> None:
    workshop, explained, remarks = Workshop(bench), _explained(), []
    workshop.check_unchanged(bench.families)
    mutants = [one for path, text in workshop.texts.items() for one in mutants_of(path, text)]
    # Ordered by a hash of their text, so that an edit elsewhere leaves the sample as it was.
    mutants.sort(key=lambda one: hashlib.sha256(f"{bench.sample} {one.key}".encode()).digest())
    fates: dict[str, Counter[str]] = {family: Counter() for family in bench.families}
    sample = [one for one in mutants[: bench.scaled(MUTANTS)] if _families_of(one.path)[0] in fates]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(workshop.fate, sample))
    for mutant, fate in zip(sample, results, strict=True):
        if fate is None:
            continue
        if (fate == "survived") != (mutant.key in explained):
            remarks.append(f"{'listed, yet caught' if fate in CAUGHT else fate}: {mutant.key}")
        counts = fates[_families_of(mutant.path)[0]]
        counts[fate if fate in CAUGHT else explained.get(mutant.key, fate)] += 1
    rows = [_row(family, counts) for family, counts in fates.items() if counts]
    print_table(
        f"Mutants (sample {bench.sample}, drawn from {len(mutants):,})",
        ["family", "mutants", *CAUGHT, *UNCAUGHT, "caught", "`same` aside", "`right` aside too"],
        [*rows, _row("all", sum(fates.values(), Counter()))],
    )
    print("".join(f"\n    {line}" for line in sorted(remarks)))
