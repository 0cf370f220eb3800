"""The routes through MLIR, each beside what it is meant to beat."""

import shlex
import shutil
from collections.abc import Iterator

from .bench import Bench, print_table, run

MAJOR, BATCH, SINGLE_CASES = 22, 2000, 40
TOOL, TARGET = f"mlir-opt-{MAJOR}", f"mlir-{MAJOR}"
# Keeps each call as a script that makes it again.
RECORDER = """#!/bin/bash
echo "exec {tool} $(printf '%q ' "$@") <{folder}/$$.in" >{folder}/$$.call
tee {folder}/$$.in | {tool} "$@"
"""
# Less than any generated case asks of the two tools.
SMALLEST_RUN = """func.func @main() -> i32 {
  %v = arith.constant dense<[1, 2]> : vector<2xi32>
  %e = vector.extract %v[1] : i32 from vector<2xi32>
  return %e : i32
}"""


def _rate(bench: Bench, family: str, cases: int, batch: int, *route: str) -> float:
    """Judged cases a CPU second, with the start-up and the tools' time."""
    done = run(bench.driver("speed"), TARGET, family, cases, batch, *route)
    return float(done.rows[0]["judged"]) / done.cpu_seconds


def _bare_rate(bench: Bench, family: str, cases: int) -> float:
    for earlier in bench.scratch.glob("*.call"):
        earlier.unlink()
    recorder, folder = bench.scratch / "recorder", shlex.quote(str(bench.scratch))
    recorder.write_text(RECORDER.format(tool=TOOL, folder=folder))
    recorder.chmod(0o755)
    judged = run(bench.driver("speed"), f"mlir:{recorder}", family, cases, BATCH).rows[0]["judged"]
    calls = bench.scratch.glob("*.call")
    return float(judged) / sum(run("bash", c, statuses=range(-64, 256)).cpu_seconds for c in calls)


def _runner_rate(bench: Bench) -> float:
    source, lowered = bench.scratch / "run.mlir", bench.scratch / "lowered.mlir"
    source.write_text(SMALLEST_RUN)
    lower = (TOOL, source, "--convert-vector-to-llvm", "--convert-to-llvm", "-o", lowered)
    execute = (f"mlir-runner-{MAJOR}", lowered, "--entry-point-result=i32")
    return 10 / sum(run(*lower).cpu_seconds + run(*execute).cpu_seconds for _ in range(10))


def _pairs(bench: Bench) -> Iterator[tuple[str, float, str, float]]:
    single, few = "one process a case", bench.scaled(SINGLE_CASES)
    if "fold" in bench.families:
        cases = bench.scaled(20_000)
        rate = _rate(bench, "fold", cases, BATCH)
        yield "fold", rate, "bare `mlir-opt`, same batches", _bare_rate(bench, "fold", cases)
        yield "fold", rate, single, _rate(bench, "fold", few, 1)
    if "tdm" in bench.families:
        base = _rate(bench, "tdm", few, 1, "constant")
        rate = _rate(bench, "tdm", bench.scaled(4000), BATCH, "constant")
        yield "tdm, constant", rate, single, base
        rate = _rate(bench, "tdm", bench.scaled(300_000), BATCH, "run-time")
        yield "tdm, run-time", rate, single, base
    if "vector" in bench.families:
        rate = _rate(bench, "vector", bench.scaled(4000), BATCH)
        yield "vector", rate, "`mlir-opt` and `mlir-runner` a case", _runner_rate(bench)
    if not bench.only or "function" in bench.only:
        cases = bench.scaled(4000)
        rate, base = _rate(bench, "function", cases, BATCH), _bare_rate(bench, "function", cases)
        yield "function", rate, "bare `mlir-opt`, same batches", base


def measure(bench: Bench) -> None:
    if shutil.which(TOOL) is None:
        raise SystemExit(f"the mlir part needs {TOOL}")
    print_table(
        f"MLIR {MAJOR}, judged cases a CPU second",
        ["route", "rate", "beside", "its rate", "ratio"],
        (
            [route, round(rate), other, f"{base:,.1f}", f"{rate / base:,.2f}"]
            for route, rate, other, base in _pairs(bench)
        ),
    )
