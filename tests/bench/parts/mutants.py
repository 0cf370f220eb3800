"""The share of changes to the engine that generated cases catch."""

import re
from functools import partial

from .bench import FAMILIES, ROOT, Bench, run
from .objects import hunt_units, link
from .sample import CAUGHT, UNREACHED, Ending, Sample, on_all_cores, run_limited

MUTANTS, CASES, DIGESTED_CASES, CPU_SECONDS = 600, 100_000, 10_000, 30
CHANGED, UNCHANGED = "changes answers", "changes none"
# Only with the sanitizers do these mark the end of what they hand to the engine.
SUPPLIERS = ("core/arena.c", "fuzz/harness.c")
SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")
ENVIRONMENT = {"ASAN_OPTIONS": "detect_leaks=0:hard_rss_limit_mb=1000:symbolize=0"}


def families_of(path: str) -> list[str]:
    """Those whose cases run the file; its own comes first."""
    name = re.split(r"[/_.]", path.removeprefix("lowering/engine/"))[0]
    return {"fold": ["fold", "block"], "engine": list(FAMILIES)}.get(name, [name])


def _build(bench: Bench) -> Sample:
    units = hunt_units(bench)
    engine = {path: unit for path, unit in units.items() if path.startswith("lowering/engine/")}
    chosen = {path: unit for path, unit in engine.items() if families_of(path)[0] in bench.families}
    sample = Sample(bench, chosen, bench.scaled(MUTANTS))
    objects = sample.objects(*SANITIZERS)
    for path in SUPPLIERS:
        objects[path] = bench.scratch / f"{path.replace('/', '-')}.o"
        run(*units[path].compile_command(ROOT / path, objects[path], "-O1", *SANITIZERS))
    link(units, objects, bench.scratch / "hunt", *SANITIZERS)
    return sample


def measure(bench: Bench) -> None:
    sample = _build(bench)

    def drive(family: str, cases: int, mode: str, **variables: object) -> Ending:
        hunt = [bench.scratch / "hunt", "engine", family, 1, cases, mode]
        return run_limited(hunt, CPU_SECONDS, **ENVIRONMENT, **variables)

    reached, digests = {}, {}
    for family in FAMILIES:
        hunt, reached[family] = sample.probe(partial(drive, family, CASES, "find"))
        digests[family] = drive(family, DIGESTED_CASES, "digest")
        # A finding in the engine itself would count as catching every mutant.
        if not hunt.passed or "weight" in hunt.output or not digests[family].passed:
            raise SystemExit(
                f"the unchanged engine does not pass:\n{hunt.output}{digests[family].output}"
            )

    def fate(number: int) -> str:
        families = [
            name for name in families_of(sample.mutants[number].path) if number in reached[name]
        ]
        uncaught = UNCHANGED if families else UNREACHED
        for family in families:
            hunt = drive(family, CASES, "find", DT_MUTANT=number)
            if not hunt.passed or "weight" in hunt.output:
                return CAUGHT
            digest = drive(family, DIGESTED_CASES, "digest", DT_MUTANT=number)
            if not digest.passed:
                return CAUGHT
            if digest.output != digests[family].output:
                uncaught = CHANGED
        return uncaught

    fates = on_all_cores(fate, range(len(sample.mutants)))
    sample.report(
        "Mutants of the engine",
        fates,
        (CHANGED, UNCHANGED, UNREACHED),
        lambda one: families_of(one.path)[0],
    )
