"""Builds the engine with one token changed, and hunts on it."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from .bench import FAMILIES, ROOT, Bench, run
from .mutation import Mutant
from .objects import hunt_units, link

CASES, DIGESTED_CASES, CPU_SECONDS = 100_000, 10_000, 30
# Only with the sanitizers do these mark the end of what they hand to the engine.
SUPPLIERS = ("core/arena.c", "fuzz/harness.c")
SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")
ENVIRONMENT = {"ASAN_OPTIONS": "detect_leaks=0:hard_rss_limit_mb=1000:symbolize=0"}


def families_of(path: str) -> list[str]:
    """Those whose cases run the file; its own comes first."""
    name = re.split(r"[/_.]", path.removeprefix("lowering/engine/"))[0]
    return {"fold": ["fold", "block"], "engine": list(FAMILIES)}.get(name, [name])


def _drive(program: Path, family: str, cases: int, mode: str) -> bytes | None:
    """None if it crashes or hangs."""
    hunt = [str(program), "engine", family, "1", str(cases), mode]
    limited = ["prlimit", f"--cpu={CPU_SECONDS}", *hunt]
    done = subprocess.run(limited, capture_output=True, env=os.environ | ENVIRONMENT)
    return done.stdout if done.returncode == 0 else None


def _hunt(program: Path, families: list[str]) -> str | None:
    for family in families:
        output = _drive(program, family, CASES, "find")
        if output is None:
            return "crash"
        if b"weight" in output:
            return "finding"
    return None


def _digest(program: Path, family: str) -> bytes | None:
    return _drive(program, family, DIGESTED_CASES, "digest")


class Workshop:
    def __init__(self, bench: Bench) -> None:
        self.scratch, self.units = bench.scratch, hunt_units(bench)
        paths = [path for path in sorted(self.units) if path.startswith("lowering/engine/")]
        self.texts = {path: (ROOT / path).read_text() for path in paths}
        self.suppliers = {path: self._sanitized(path) for path in SUPPLIERS}

        unchanged = self.scratch / "unchanged"
        objects = {path: self._sanitized(path) for path in paths}
        link(self.units, self.suppliers | objects, unchanged, *SANITIZERS)
        # A finding in the engine itself would count as catching every mutant.
        if _hunt(unchanged, bench.families) is not None:
            raise SystemExit("the unchanged engine does not pass")
        self.digests = {family: _digest(unchanged, family) for family in FAMILIES}
        if None in self.digests.values():
            raise SystemExit("an answer of the unchanged engine does not read back")

    def _sanitized(self, path: str) -> Path:
        output = self.scratch / f"{path.replace('/', '-')}.o"
        run(*self.units[path].compile_command(ROOT / path, output, *SANITIZERS))
        return output

    def fate(self, mutant: Mutant) -> str | None:
        """Caught as a "finding" or "crash", or else whether answers were "changed" or "unchanged".

        None if the mutant does not compile.
        """
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            source, changed, program = (Path(folder, name) for name in ("m.c", "m.o", "m"))
            source.write_text(mutant.applied_to(self.texts[mutant.path]))
            unit = self.units[mutant.path]
            command = unit.compile_command(source, changed, "-pedantic-errors", *SANITIZERS)
            if subprocess.run(command, capture_output=True).returncode != 0:
                return None
            link(self.units, {**self.suppliers, mutant.path: changed}, program, *SANITIZERS)
            families = families_of(mutant.path)
            if caught := _hunt(program, families):
                return caught
            digests = {family: _digest(program, family) for family in families}
            if None in digests.values():
                return "crash"
            return "unchanged" if digests.items() <= self.digests.items() else "changed"
