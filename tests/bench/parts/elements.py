"""What one element of a large case costs."""

import json
from typing import Any

from .bench import Bench, print_table, run

ELEMENTS, COLUMNS = 20_000_000, 128
# The tile's rows, and the tensor's.
SIZES = ((48, 1 << 10), (480, 1 << 10), (48, 1 << 24))


def _case(family: str, rows: int, tensor_rows: int) -> dict[str, Any]:
    """The last rows of a tensor of f16, and half of their columns."""
    case = {"family": family, "type": "f16"}
    if family == "dma":
        place = {"elements": tensor_rows * 256, "offset": (tensor_rows - rows) * 256}
        return {**case, **place, "tile_kind": "shim", "dims": [[rows, 256], [COLUMNS, 1]]}
    place = {"shape": [tensor_rows, 256], "origin": [tensor_rows - rows, 0]}
    return {**case, **place, "tile": [rows, COLUMNS]}


def _row(bench: Bench, family: str, rows: int, tensor_rows: int) -> list[object]:
    repeats = max(1, bench.scaled(ELEMENTS) // (rows * COLUMNS))
    case = json.dumps(_case(family, rows, tensor_rows))
    steps = run(bench.driver("speed"), "engine", case, repeats, 1).rows[0]
    if steps["legal"] != repeats:
        raise SystemExit(f"not a legal case that agrees: {case}")
    reference, rest = steps["reference"], steps["lower"] + steps["judge"] - steps["reference"]
    costs = [f"{seconds / steps['elements'] * 1e9:.2f}" for seconds in (reference, rest)]
    return [family, rows * COLUMNS, tensor_rows * 256, *costs, f"{rest / reference:.2f}"]


def measure(bench: Bench) -> None:
    families = [name for name in bench.families if name in ("tdm", "gather", "dma", "block")]
    print_table(
        "Nanoseconds an element",
        ["family", "tile", "tensor", "reference", "engine, machine and comparison", "ratio"],
        (_row(bench, family, *size) for family in families for size in SIZES),
    )
