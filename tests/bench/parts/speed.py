"""Cases and elements a second on the engine, where the time goes, and the sizes of the cases."""

from statistics import geometric_mean

from .bench import ROOT, Bench, print_table, run

CASES, EMPTY_RUNS, BATCH, ROUNDS = 100_000, 1_000_000, 32, 11


def _best_seconds(bench: Bench) -> dict[str, float]:
    """They take turns, since a shared machine's speed drifts from one second to the next."""
    source, empty = ROOT / "tests/bench/drivers/empty_fuzzer.c", bench.scratch / "empty"
    run("clang", "-O2", "-fsanitize=fuzzer", source, "-o", empty)
    seconds: dict[str, list[float]] = {name: [] for name in ["empty", *bench.families]}
    for _ in range(ROUNDS):
        runs = f"-runs={bench.scaled(EMPTY_RUNS)}"
        seconds["empty"].append(run(empty, runs, "-seed=1").cpu_seconds)
        for family in bench.families:
            options = ("--family", family, "--jobs", 1, "--cases", bench.scaled(CASES))
            seconds[family].append(bench.fuzz(*options).cpu_seconds)
    return {name: min(times) for name, times in seconds.items()}


def measure(bench: Bench) -> None:
    best, cases = _best_seconds(bench), bench.scaled(CASES)
    empty_rate = round(bench.scaled(EMPTY_RUNS) / best["empty"])
    rates, speed_rows, size_rows = [], [], []
    for family in bench.families:
        seconds = best[family]
        steps = run(bench.driver("speed"), "engine", family, cases, BATCH).rows[0]
        total = steps["generate"] + steps["lower"] + steps["judge"]
        shares = [f"{steps[step] / total:.0%}" for step in ("generate", "lower", "judge")]
        rates.append(round(steps["judged"] / seconds))
        row = [family, rates[-1], f"{rates[-1] / empty_rate:.3f}", *shares]
        if steps["legal"] == 0:
            speed_rows.append([*row, "", ""])
            continue
        elements_rate = f"{steps['elements'] / seconds / 1e6:.0f} million"
        speed_rows.append([*row, f"{steps['reference'] / total:.0%}", elements_rate])
        sizes = [f"{steps[size] / steps['legal']:.1%}" for size in ("from_64", "from_4096")]
        size_rows.append([family, f"{steps['legal'] / cases:.0%}", *sizes])
    mean = round(geometric_mean(rates))
    speed_rows.append(["geometric mean", mean, f"{mean / empty_rate:.3f}", *[""] * 5])
    speed_rows.append(["empty libFuzzer target", empty_rate, 1, *[""] * 5])
    print_table(
        "Speed of `fuzz --jobs 1`, in CPU time",
        ["family", "judged cases a second", "of the empty target", "generator", "engine", "oracle"]
        + ["reference (in the oracle)", "elements a second"],
        speed_rows,
    )
    print_table(
        "Sizes",
        ["family", "legal and lowered", "of those, 64 elements or more", "4,096 or more"],
        size_rows,
    )
