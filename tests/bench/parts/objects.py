"""Builds a program again with some source files compiled another way."""

import json
import shlex
from dataclasses import dataclass
from pathlib import Path

from .bench import ROOT, Bench, run

LAYERS = ("core/", "ir/", "oracle/", "lowering/", "db/", "fuzz/")
LIBRARIES = ("-lsqlite3", "-ljansson", "-ldl", "-lm")


@dataclass(frozen=True)
class Unit:
    compiler: str
    definitions: list[str]
    object_file: Path

    def compile_command(self, source: Path, output: Path, *flags: str) -> list[str]:
        options = ["-std=c17", f"-I{ROOT}", *self.definitions, "-O0", *flags]
        return [self.compiler, *options, "-c", str(source), "-o", str(output)]


def hunt_units(bench: Bench) -> dict[str, Unit]:
    return units_of(bench, *(f"difftest_{layer[:-1]}" for layer in LAYERS), "bench_hunt")


def units_of(bench: Bench, *targets: str) -> dict[str, Unit]:
    """By the source's path from the root."""
    units = {}
    for entry in json.loads((bench.build / "compile_commands.json").read_text()):
        if any(f"/{target}.dir/" in entry["command"] for target in targets):
            words = shlex.split(entry["command"])
            object_file = Path(entry["directory"], words[words.index("-o") + 1])
            definitions = [word for word in words if word.startswith("-D")]
            source = str(Path(entry["file"]).relative_to(ROOT))
            units[source] = Unit(words[0], definitions, object_file)
    return units


def link(units: dict[str, Unit], replaced: dict[str, Path], output: Path, *flags: str) -> None:
    objects = ({source: unit.object_file for source, unit in units.items()} | replaced).values()
    run(next(iter(units.values())).compiler, "-fuse-ld=gold", *flags, *objects, *LIBRARIES, "-o", output)
