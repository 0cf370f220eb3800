"""The share of changes to the oracle that the project's tests catch."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .bench import ROOT, Bench, run
from .mutation import Mutant
from .objects import LAYERS, link, units_of
from .sample import CAUGHT, UNREACHED, Ending, Sample, on_all_cores, run_limited

MUTANTS, UNCHANGED_CPU_SECONDS, MEMORY_BYTES = 400, 600, 6 << 30
PROGRAMS = ("oracle/*", "host/*", "lowering/*", "fuzz/*", "triton/*")
PROGRAMS += ("cli/corpus", "cli/faults", "cli/function")
FOLDERS = ("gpu", "interp", "judge/function", "judge/kernel", "loads", "machine", "reference")
SURVIVES = "survives"
SHELL, SHORTCUTS = "tests/support/shell.c", "tests/bench/mutants/shortcuts.c"
WRAPS = "-Wl,--wrap=dt_process_run,--wrap=_cmocka_run_group_tests"


@dataclass(frozen=True)
class Test:
    program: Path
    name: str

    def run(self, cpu_seconds: float, **variables: object) -> Ending:
        command = [f"--as={MEMORY_BYTES}", self.program]
        answers = self.program.with_name("answers")
        variables |= {"DT_TEST": self.name, "DT_TOOL_ANSWERS": answers}
        return run_limited(command, cpu_seconds, **variables)


def _folder_of(mutant: Mutant) -> str:
    folders = (f"`{name}/`" for name in FOLDERS if mutant.path.startswith(f"oracle/{name}/"))
    return next(folders, "the rest")


def _build(bench: Bench) -> tuple[Sample, list[Test]]:
    """`difftest` and the test programs go to the scratch folder, with the mutants in them."""
    sources = [path for name in PROGRAMS for path in sorted(ROOT.glob(f"tests/{name}_test.c"))]
    programs = [f"{path.parent.name}_{path.stem}" for path in sources]
    run("cmake", "--build", bench.build, "--target", *programs)
    layers = [f"difftest_{layer[:-1]}" for layer in (*LAYERS, "reports/")]
    sample = Sample(bench, units_of(bench, "difftest_oracle"), bench.scaled(MUTANTS))
    objects = sample.objects()

    support = units_of(bench, "test_support")[SHELL]
    folder = ("-UDT_BUILD_FOLDER", f'-DDT_BUILD_FOLDER="{bench.scratch}"')
    shell, objects[SHORTCUTS] = bench.scratch / "shell.o", bench.scratch / "shortcuts.o"
    run(*support.compile_command(ROOT / SHELL, shell, *folder))
    run(*support.compile_command(ROOT / SHORTCUTS, objects[SHORTCUTS], "-O2"))
    (bench.scratch / "answers").mkdir()
    flags = (WRAPS, "-Wl,--no-as-needed", "-lcmocka")
    link(units_of(bench, *layers, "difftest"), objects, bench.scratch / "difftest", *flags)
    tests = []
    for name in programs:
        units = units_of(bench, *layers, "test_support", "test_host", name)
        link(units, {**objects, SHELL: shell}, bench.scratch / name, *flags)
        listed = run(bench.scratch / name).output.split()
        tests += [Test(bench.scratch / name, test) for test in listed]
    return sample, tests


def measure(bench: Bench) -> None:
    sample, tests = _build(bench)

    def learn(test: Test) -> tuple[float, Test, set[int]]:
        """The second run, on remembered answers as a mutant's is, gives the cost."""
        ending, reached = sample.probe(partial(test.run, UNCHANGED_CPU_SECONDS))
        if ending.passed and reached:
            ending = test.run(UNCHANGED_CPU_SECONDS)
        if not ending.passed:
            raise SystemExit(f"{test.program.name} fails with no mutant:\n{ending.output}")
        return ending.cpu_seconds, test, reached

    cheapest_first = sorted(on_all_cores(learn, tests), key=lambda learnt: learnt[0])

    def fate(number: int) -> str:
        uncaught = UNREACHED
        for seconds, test, reached in cheapest_first:
            if number in reached:
                if not test.run(5 + 5 * seconds, DT_MUTANT=number).passed:
                    return CAUGHT
                uncaught = SURVIVES
        return uncaught

    fates = on_all_cores(fate, range(len(sample.mutants)))
    title = f"Mutants of the oracle, on {len(tests):,} tests"
    sample.report(title, fates, (SURVIVES, UNREACHED), _folder_of)
