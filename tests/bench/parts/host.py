"""The interpreter against the host, on generated programs."""

from collections import defaultdict

from .bench import Bench, print_table, run

SEED, PROGRAMS = 1, 20_000


def measure(bench: Bench) -> None:
    done = run(bench.driver("host"), SEED, 0, bench.scaled(PROGRAMS))
    tally, *rows = done.rows
    print_table(
        "The interpreter against the host, programs",
        ["agreed", "numbers compared", "undefined", "not run", "miscompiled by MLIR", "disagreed"],
        [list(tally.values())],
    )
    missed: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        if not row["reached"]:
            missed[row["excuse"] or "**no program reached it**"].append(f"`{row['row']}`")
    print_table(
        f"Operations that the host did not confirm, of {len(rows)}",
        ["why", "count", "operations"],
        ([why, len(names), " ".join(names)] for why, names in missed.items()),
    )
    for line in done.errors.splitlines():
        if " disagrees: " in line:
            print(f"\n{line}")
