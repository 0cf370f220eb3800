"""A campaign on Triton beside compiling the same kernels and nothing more, and its memory."""

from .bench import Bench, print_table, run

CASES = 2000


def _options(bench: Bench, cases: int) -> tuple[object, ...]:
    target = f"triton:{bench.build / 'venv' / 'bin' / 'python'}"
    return "--target", target, "--family", "kernel", "--cases", cases


def _compiling_seconds(bench: Bench, cases: int) -> float:
    options = _options(bench, cases)
    kernels = bench.scratch / "kernels.jsonl"
    kernels.write_text(bench.difftest("gen", "--seed", 1, *options).output)
    return bench.difftest("lower", kernels, *options[:2]).cpu_seconds


def _campaign(bench: Bench, cases: int) -> list[object]:
    command = bench.fuzz_command(*_options(bench, cases))
    timed = run("time", "--format=%M", *command, statuses=(0, 1))
    compiling = _compiling_seconds(bench, cases)
    return [
        cases,
        f"{compiling:.1f}",
        f"{timed.cpu_seconds:.1f}",
        f"{compiling / timed.cpu_seconds:.2f}",
        f"{int(timed.errors.splitlines()[-1]) / 1024:.0f}",
    ]


def measure(bench: Bench) -> None:
    print_table(
        "A campaign on an empty store, shrinking included",
        ["cases", "compiling, CPU s", "campaign, CPU s", "rate", "largest process, MB"],
        (_campaign(bench, bench.scaled(cases)) for cases in (CASES, 10 * CASES)),
    )
