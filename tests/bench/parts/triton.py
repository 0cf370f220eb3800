"""A campaign on Triton beside compiling the same kernels and nothing more, and its memory."""

from concurrent.futures import ThreadPoolExecutor

from .bench import Bench, print_table, run

CASES = 2000


def _cost(command: list[object]) -> tuple[float, float]:
    """CPU seconds, and the megabytes of its largest process. Two may be measured at once."""
    timed = run("time", "--format=%U %S %M", *command, statuses=(0, 1))
    user, system, kilobytes = map(float, timed.errors.splitlines()[-1].split())
    return user + system, kilobytes / 1024


def _row(bench: Bench, cases: int) -> list[object]:
    target = "--target", f"triton:{bench.build / 'venv' / 'bin' / 'python'}"
    options = *target, "--family", "kernel", "--cases", cases
    kernels = bench.scratch / "kernels.jsonl"
    kernels.write_text(bench.difftest("gen", "--seed", 1, *options).output)
    commands: list[list[object]] = [
        ["sh", "-c", '"$@" > /dev/null', "sh", bench.build / "difftest", "lower", kernels, *target],
        [*bench.fuzz_command(*options, "--jobs", 1)],
    ]
    with ThreadPoolExecutor() as pool:
        (compiling, compiler_mb), (campaign, campaign_mb) = pool.map(_cost, commands)
    seconds = f"{compiling:.0f}", f"{campaign:.0f}"
    return [cases, *seconds, f"{compiling / campaign:.2f}", round(compiler_mb), round(campaign_mb)]


def measure(bench: Bench) -> None:
    print_table(
        "A campaign on an empty store, shrinking included",
        ["cases", "compiling, CPU s", "campaign, CPU s", "rate", "compiling, MB", "campaign, MB"],
        (_row(bench, bench.scaled(cases)) for cases in (CASES, 10 * CASES)),
    )
