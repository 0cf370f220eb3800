"""How the commands that read a whole store grow with it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from .bench import Bench, print_table

FINDINGS = 10_000
COPIES = """
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < :count)
INSERT INTO finding_records SELECT {columns} FROM numbers, model"""


def _filled(bench: Bench, count: int) -> Path:
    """A store with copies of one real finding, each under a cause and an id of its own."""
    path = bench.scratch / f"{count}.db"
    bench.difftest("fuzz", "--target", "fault:tdm-01", "--seed", 1, "--cases", 1000, "--db", path)
    with closing(sqlite3.connect(path)) as store, store:
        store.execute("CREATE TEMP TABLE model AS SELECT * FROM finding_records LIMIT 1")
        own = {"id": "printf('%012x', n * 2654435761 % 281474976710597)", "cause": "cause || n"}
        names = [row[1] for row in store.execute("PRAGMA table_info(finding_records)")]
        columns = ", ".join(own.get(name, name) for name in names)
        store.execute("DELETE FROM finding_records")
        store.execute("DELETE FROM hits")
        store.execute(COPIES.format(columns=columns), {"count": count})
        store.execute("INSERT INTO hits SELECT f.id, r.id, 3 FROM finding_records f, runs r")
    return path


def _seconds(bench: Bench, count: int) -> dict[str, float]:
    path = _filled(bench, count)
    commands: dict[str, tuple[object, ...]] = {
        "list": ("list", "--db", path),
        "merge": ("merge", path, "--db", path.with_suffix(".merged")),
    }
    baseline = path.with_suffix(".baseline")
    bench.difftest("baseline", "--db", path, "-o", baseline)
    night = ("--target", "fault:tdm-01", "--seed", 1, "--cases", 100, "--baseline", baseline)
    commands["fuzz --baseline"] = ("fuzz", *night, "--db", path.with_suffix(".night"))
    for form in ("html", "junit", "sarif", "markdown"):
        commands[f"report --format {form}"] = ("report", "--format", form, "--db", path)
    return {name: bench.difftest(*words).cpu_seconds for name, words in commands.items()}


def measure(bench: Bench) -> None:
    count = bench.scaled(FINDINGS)
    few, many = _seconds(bench, count), _seconds(bench, 10 * count)
    print_table(
        "CPU seconds on a store",
        ["command", f"{count:,} findings", f"{10 * count:,} findings", "ratio"],
        ([f"`{c}`", f"{few[c]:.2f}", f"{many[c]:.2f}", f"{many[c] / few[c]:.1f}"] for c in few),
    )
