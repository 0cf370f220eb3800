#!/usr/bin/env python3
"""A small lowering of tdm cases, as an exec target. See docs/own-compiler.md."""

import json
import math
import sys
from typing import Any

DATA_SIZES = {"i8": 0, "f16": 1, "f32": 2, "i64": 3}  # log2 of the element's bytes
PAD_INTERVALS = [8 << code for code in range(8)]
LDS_BYTES = 327680


def number(value: int | str) -> int:
    """Addresses and integers too long for a double arrive as strings."""
    return int(value, 0) if isinstance(value, str) else value


def lower(case: dict[str, Any]) -> dict[str, Any]:
    if case["family"] != "tdm" or case["type"] not in DATA_SIZES or case["waves"] != 1:
        return {"unsupported": "outside tdm.scope.json"}
    shape, strides, origin, tile = (  # innermost first, as in the descriptor
        [number(n) for n in reversed(case[key])] for key in ("shape", "strides", "origin", "tile")
    )
    if len(tile) > 5 or not all(0 < n < 2**16 for n in tile) or max(shape) >= 2**32:
        return {"refused": "a size does not fit its field"}
    if strides[0] != 1 or not all(0 <= n < 2**48 for n in strides) or min(origin) < 0:
        return {"refused": "a stride or the origin cannot be encoded"}

    data_size = DATA_SIZES[case["type"]]
    left = [max(extent - start, 0) for extent, start in zip(shape, origin)]
    first = number(case["global_address"]) + (sum(o * s for o, s in zip(origin, strides)) << data_size)
    reach = sum((min(n, t) - 1) * s for n, t, s in zip(left, tile, strides)) + 1 if all(left) else 0
    if first >= 2**57 or first + (reach << data_size) > 2**57:
        return {"refused": "the tile is past the address space"}

    fields = {"count": 1, "type": 2, "data_size": data_size, "global_addr": first}
    fields |= {f"tensor_dim{d}": n for d, n in enumerate(left)}
    fields |= {f"tile_dim{d}": n for d, n in enumerate(tile)}
    fields |= {f"tensor_dim{d}_stride": n for d, n in enumerate(strides[1:])}
    fields["lds_addr"] = number(case["lds_address"])

    lds_bytes = math.prod(tile) << data_size
    pad, every = number(case["pad"]), number(case["pad_every"])
    has_dword_rows = (tile[0] << data_size) % 4 == 0
    if 0 < pad <= 512 and pad % 4 == 0 and every in PAD_INTERVALS and has_dword_rows:
        fields |= {"pad_enable": 1, "pad_interval": PAD_INTERVALS.index(every)}
        fields["pad_amount"] = pad // 4 - 1
        lds_bytes += (lds_bytes - 1) // every * pad
    else:
        pad = every = 0
    if fields["lds_addr"] + lds_bytes > LDS_BYTES:
        return {"refused": "the tile does not fit LDS"}
    return {"program": {"lds_bytes": lds_bytes, "pad": pad, "pad_every": every, "descriptors": [fields]}}


for line in sys.stdin:
    if line.strip():  # with --batch, a blank line ends each batch
        print(json.dumps(lower(json.loads(line))), flush=True)
