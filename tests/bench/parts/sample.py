"""A seeded sample of mutants, compiled once with a switch for each, and its score."""

import os
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from math import sqrt
from pathlib import Path
from typing import TypeVar

from .bench import ROOT, Bench, print_table, run
from .mutation import Mutant, mutants_of, rank, with_switches
from .objects import Unit

SWITCH = ROOT / "tests/bench/mutants/switch.h"
CAUGHT, UNREACHED = "caught", "never takes effect"
Item, Result = TypeVar("Item"), TypeVar("Result")


def on_all_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(work, items))


@dataclass(frozen=True)
class Ending:
    passed: bool
    output: str
    cpu_seconds: float


def run_limited(command: Sequence[object], cpu_seconds: float, **variables: object) -> Ending:
    """A mutant may hang or crash."""
    words = ["prlimit", f"--cpu={round(cpu_seconds)}", "--core=0", *map(str, command)]
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(words, env=environment, text=True, errors="replace", **pipes) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = status
    return Ending(status == 0, output, usage.ru_utime + usage.ru_stime)


class Sample:
    """Drawn evenly from all the mutants that compile. A mutant's number is its place here."""

    def __init__(self, bench: Bench, units: dict[str, Unit], size: int) -> None:
        self.scratch, self.seed, self.units = bench.scratch, bench.sample, units
        self.texts = {path: (ROOT / path).read_text() for path in units}
        drawn = [one for item in self.texts.items() for one in mutants_of(*item, self.seed)]
        drawn.sort(key=lambda one: rank(self.seed, one.key))
        self.mutants = list(islice(filter(self._compiles, drawn), size))
        self.population = round(len(drawn) * size / (drawn.index(self.mutants[-1]) + 1))

    def _command(self, path: str, mutants: dict[int, Mutant], *flags: str) -> list[str]:
        source = self.scratch / path.replace("/", "-")
        source.write_text(with_switches(self.texts[path], mutants))
        flags = ("-include", str(SWITCH), *flags)
        return self.units[path].compile_command(source, source.with_suffix(".o"), *flags)

    def _compiles(self, mutant: Mutant) -> bool:
        command = self._command(mutant.path, {0: mutant}, "-fsyntax-only", "-Werror")
        return subprocess.run(command, capture_output=True).returncode == 0

    def objects(self, *flags: str) -> dict[str, Path]:
        """For `link`: those of the mutated files, and the switch's."""

        def build(path: str) -> Path:
            mutants = {n: one for n, one in enumerate(self.mutants) if one.path == path}
            command = self._command(path, mutants, "-O1", *flags)
            run(*command)
            return Path(command[-1])

        paths = sorted({mutant.path for mutant in self.mutants})
        objects = dict(zip(paths, on_all_cores(build, paths)))
        source, output = SWITCH.with_suffix(".c"), self.scratch / "switch.o"
        run(*self.units[paths[0]].compile_command(source, output))
        return {**objects, source.name: output}

    def probe(self, attempt: Callable[..., Ending]) -> tuple[Ending, set[int]]:
        """Runs with no mutant on, and gives those that would have taken effect."""
        with tempfile.NamedTemporaryFile(dir=self.scratch) as file:
            file.truncate(len(self.mutants))
            ending = attempt(DT_MUTANTS_REACHED=file.name)
            return ending, {number for number, byte in enumerate(file.read()) if byte}

    def report(
        self, title: str, fates: list[str], missed: Sequence[str], group: Callable[[Mutant], str]
    ) -> None:
        def rows(name_of: Callable[[Mutant], str]) -> list[list[object]]:
            groups: dict[str, Counter[str]] = {}
            for mutant, fate in zip(self.mutants, fates):
                groups.setdefault(name_of(mutant), Counter())[fate] += 1
            return [_row(name, counts, missed) for name, counts in sorted(groups.items())]

        print_table(
            f"{title} (sample {self.seed}, drawn from about {self.population:,})",
            ["", "mutants", CAUGHT, *missed, "share caught", "95% interval"],
            [*rows(group), *rows(lambda one: one.kind), *rows(lambda _: "all")],
        )
        lines = [f"{fate}: {one.key}" for one, fate in zip(self.mutants, fates) if fate != CAUGHT]
        print("".join(f"\n    {line}" for line in sorted(lines)))


def _row(name: str, counts: Counter[str], missed: Sequence[str]) -> list[object]:
    """The interval is Wilson's."""
    total, caught, z = sum(counts.values()), counts[CAUGHT], 1.96
    spread = z * sqrt(caught * (total - caught) / total + z * z / 4)
    low, high = (100 * (caught + z * z / 2 + side) / (total + z * z) for side in (-spread, spread))
    shares = [f"{caught / total:.0%}", f"{abs(low):.0f} to {high:.0f}"]
    return [name, total, caught, *(counts[fate] for fate in missed), *shares]
