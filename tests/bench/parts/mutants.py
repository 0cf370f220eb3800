"""The share of one-token changes to the engine that generated cases catch."""

import hashlib
import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from .bench import ROOT, Bench, print_table
from .mutation import mutants_of
from .workshop import Workshop, families_of

MUTANTS = 400
EXPLAINED = ROOT / "tests" / "bench" / "explained-mutants.txt"
CAUGHT, UNCAUGHT = ("finding", "crash"), ("same", "right", "missed")


def _explained() -> dict[str, str]:
    """For each listed mutant, "same", "right" or "missed"."""
    kinds, kind = {}, ""
    for line in EXPLAINED.read_text().splitlines():
        if line.startswith(" "):
            kinds[line.strip()] = kind
        else:
            kind = line.partition(":")[0]
    return kinds


def _row(name: str, kinds: Counter[str]) -> list[object]:
    total, caught = kinds.total(), sum(kinds[kind] for kind in CAUGHT)
    wholes = (total, total - kinds["same"], caught + kinds["missed"])
    shares = [f"{caught / max(1, whole):.1%}" for whole in wholes]
    return [name, total, *(kinds[kind] for kind in CAUGHT + UNCAUGHT), *shares]


def _kind_of(fate: str, listed: str | None) -> str:
    """A mutant is missed unless a reason is listed. "same" does not hold if an answer changed."""
    if fate in CAUGHT:
        return fate
    return "missed" if listed is None or (listed, fate) == ("same", "changed") else listed


def measure(bench: Bench) -> None:
    workshop, explained = Workshop(bench), _explained()
    mutants = [one for path, text in workshop.texts.items() for one in mutants_of(path, text)]
    remarks = [f"listed, yet gone: {key}" for key in explained.keys() - {m.key for m in mutants}]
    # Ordered by a hash of their text, so that an edit elsewhere leaves the sample as it was.
    mutants.sort(key=lambda one: hashlib.sha256(f"{bench.sample} {one.key}".encode()).digest())
    kinds: dict[str, Counter[str]] = {family: Counter() for family in bench.families}
    sample = [one for one in mutants[: bench.scaled(MUTANTS)] if families_of(one.path)[0] in kinds]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        fates = list(pool.map(workshop.fate, sample))
    for mutant, fate in zip(sample, fates, strict=True):
        if fate is None:
            continue
        kind = _kind_of(fate, explained.get(mutant.key))
        kinds[families_of(mutant.path)[0]][kind] += 1
        if kind == "missed" and explained.get(mutant.key) != kind:
            remarks.append(f"not explained, answers {fate}: {mutant.key}")
        elif kind in CAUGHT and mutant.key in explained:
            remarks.append(f"listed, yet caught: {mutant.key}")
    rows = [_row(family, counts) for family, counts in kinds.items() if counts]
    print_table(
        f"Mutants (sample {bench.sample}, drawn from {len(mutants):,})",
        ["family", "mutants", *CAUGHT, *UNCAUGHT, "caught", "`same` aside", "`right` aside too"],
        [*rows, _row("all", sum(kinds.values(), Counter()))],
    )
    print("".join(f"\n    {line}" for line in sorted(remarks)))
