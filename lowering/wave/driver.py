"""Writes a tdm or gather case as a Wave kernel, and answers with the MLIR that Wave makes of it.

The kernel reads a tensor through shared memory and writes it to a second one. docs/wave.md says
how a case becomes its constraints.
"""

import dataclasses
import importlib.metadata
import json
import linecache
import math
import os
import re
import sys
import traceback
from typing import Any

import sympy
import wave_lang.kernel.lang as tkl
import wave_lang.kernel.wave as tkw
from iree.compiler import ir
from wave_lang.kernel.lang.global_symbols import GLOBAL_ADDRESS_SPACE, SHARED_ADDRESS_SPACE
from wave_lang.kernel.wave import cache, promotion
from wave_lang.kernel.wave.compile import WaveCompileOptions, wave_compile

Json = dict[str, Any]

MAX_READS = 256  # Wave unrolls a thread's reads, at some cost for each
MAX_BUFFER_BYTES = 2**31 - 16
QUOTED_LETTERS = 300
HAS_SWIZZLE_OPTION = any(f.name == "enable_swizzle" for f in dataclasses.fields(WaveCompileOptions))
TYPES = {"i8": tkl.i8, "f8E4M3FN": tkl.f8e4m3fn, "f16": tkl.f16, "bf16": tkl.bf16, "f32": tkl.f32}
DIMENSIONS = (tkl.sym.B, tkl.sym.M, tkl.sym.N)
AXES = (2, 0, 1)  # of the grid. A wave's lanes lie along axis 0, so each has a row


class InexpressibleError(Exception):
    """No kernel of ours stands for the case."""


def need(holds: bool, otherwise: str) -> None:
    if not holds:
        raise InexpressibleError(otherwise)


def check(case: Json) -> None:
    shape, tile, origin = case["shape"], case["tile"], case["origin"]
    need(case["type"] in TYPES, "an element type that is not tried")
    need(len(tile) in (2, 3) and min(tile) > 0, "a tile that is empty, or not of rank 2 or 3")
    dense = [math.prod(shape[k + 1 :]) for k in range(len(shape))]
    need(case["strides"] == dense, "a tensor that is not row-major")
    need(
        all(o % t == 0 and 0 <= o < s for o, t, s in zip(origin, tile, shape, strict=True)),
        "a tile that no workgroup has",
    )
    element_bytes = TYPES[case["type"]].bitwidth() // 8
    need(math.prod(shape) * element_bytes <= MAX_BUFFER_BYTES, "a tensor of 2 GiB or more")
    need(case["pad"] % element_bytes == 0, "a pad that is not whole elements")
    row_bytes = tile[-1] * element_bytes
    need(not case["pad"] or case.get("pad_every", row_bytes) == row_bytes, "a pad inside a row")


def read_width(case: Json, columns: int) -> int:
    """The elements that a thread reads at once."""
    if case.get("swizzle"):
        least = min(case.get("read_elements", 1), columns)
        return next(n for n in range(least, columns + 1) if columns % n == 0)
    # Without the option, Wave swizzles whatever is read 128 bits at a time.
    would_swizzle = not HAS_SWIZZLE_OPTION and columns * TYPES[case["type"]].bitwidth() == 128
    return columns // 2 if would_swizzle else columns


def constraints_of(case: Json, lanes: int, waves: int) -> list[Any]:
    """Waves share out the rows, and for tdm the columns. Any that are left over repeat the work."""
    rank = len(case["tile"])
    dimensions, axes = DIMENSIONS[-rank:], AXES[-rank:]
    constraints, vector_shapes, reads = [], {}, 1
    for dimension, axis, extent in zip(dimensions, axes, case["tile"], strict=True):
        parts = 1 if axis == 1 and case["family"] == "gather" else math.gcd(extent, waves)
        waves //= parts
        share = extent // parts
        if axis == 1:
            width = read_width(case, share)
        else:
            width = max(n for n in range(1, (1 if axis else lanes) + 1) if share % n == 0)
        vector_shapes[dimension] = width
        reads *= share // width
        constraints.append(tkw.WorkgroupConstraint(dimension, extent, axis))
        constraints.append(tkw.WaveConstraint(dimension, share))
    need(reads <= MAX_READS, "a tile that takes too many reads")
    if waves > 1:
        need(rank == 2, "waves that a tile of rank 3 has no work for")
        vector_shapes[tkl.sym.B] = 1
        constraints.append(tkw.WorkgroupConstraint(tkl.sym.B, waves, 2))
        constraints.append(tkw.WaveConstraint(tkl.sym.B, 1))
    constraints.append(tkw.HardwareConstraint(threads_per_wave=lanes, vector_shapes=vector_shapes))
    return constraints


def copy_kernel(case: Json, constraints: list[Any], width: int) -> Any:
    dimensions, element = DIMENSIONS[-len(case["tile"]) :], TYPES[case["type"]]
    pad = case["pad"] * 8 // element.bitwidth()
    # Wave asks for one fixed pad. All that it then does with it is its own.
    promotion.apply_padding = lambda shape, *_: (pad, (*shape[:-1], shape[-1] + pad))

    def copy(source: Any, result: Any) -> None:
        tkw.write(tkw.read(source, elements_per_thread=width), result, elements_per_thread=width)

    copy.__annotations__ = {
        "source": tkl.Memory[(*dimensions, tkl.sym.SPACE, element)],
        "result": tkl.Memory[(*dimensions, GLOBAL_ADDRESS_SPACE, element)],
    }
    return tkw.wave(constraints)(copy)


def compile_case(case: Json) -> tuple[str, list[int]]:
    """Wave's MLIR, and the values of its integer arguments."""
    lanes = case["lanes"]
    waves = case["waves"] if case["family"] == "tdm" else case["threads"] // lanes
    constraints = constraints_of(case, lanes, waves)
    kernel = copy_kernel(case, constraints, constraints[-1].vector_shapes[tkl.sym.N])
    extents = {tkl.sym.SPACE: SHARED_ADDRESS_SPACE, tkl.sym.B: waves}
    extents |= dict(zip(DIMENSIONS[::-1], case["shape"][::-1], strict=False))
    divisors = (case.get("dynamic") or {}).get("shape") or []
    dynamic = {d: n for d, n in zip(DIMENSIONS[-len(divisors) :], divisors, strict=False) if n}
    constraints += [tkw.Assumption(sympy.Eq(d % n, 0)) for d, n in dynamic.items() if n > 1]
    options = WaveCompileOptions(
        subs={d: extent for d, extent in extents.items() if d not in dynamic},
        dynamic_symbols=list(dynamic),
        target=case["device"],
        use_global_to_shared=True,
        compile_to_mlir=True,
    )
    if HAS_SWIZZLE_OPTION:
        options.enable_swizzle = case.get("swizzle", False)
    return wave_compile(options, kernel).asm, [extents[d] for d in dynamic]


def answer(case: Json) -> Json:
    check(case)
    text, arguments = compile_case(case)
    allocated = sum(map(int, re.findall(r"memref\.alloc\(\) : memref<(\d+)xi8", text)))
    if allocated > case["lds_bytes"]:  # as LLVM's back end would
        return {"refused": f"the kernel needs {allocated} bytes of LDS"}
    block_id = [0, 0, 0]
    for axis, origin, extent in zip(
        AXES[::-1], case["origin"][::-1], case["tile"][::-1], strict=False
    ):
        block_id[axis] = origin // extent
    told = {
        "copy": [1],
        "arguments": arguments,
        "block_id": block_id,
        "block_size": json.loads(re.findall(r"workgroup_size = (\[.*?\])", text)[0]),
    }
    with ir.Context():
        module = ir.Module.parse(text).operation
        for name, numbers in told.items():
            module.attributes[f"difftest.{name}"] = ir.DenseI64ArrayAttr.get(numbers)
        return {"mlir": module.get_asm(print_generic_op_form=True, use_local_scope=True)}


def outcome(case: Json) -> Json:
    try:
        return answer(case)
    except InexpressibleError as why:
        return {"unsupported": str(why)}
    except Exception as error:
        said = " ".join(str(error).split())[:QUOTED_LETTERS]
        # Wave declines a kernel with these; anything else is a fault of its own.
        if type(error) in (ValueError, NotImplementedError):
            return {"refused": said}
        place = traceback.extract_tb(error.__traceback__)[-1].name
        return {"crashed": f"Wave raised {type(error).__name__} in {place}; it said: {said}"}


def version() -> str:
    """A checkout that is on the path, but not installed, has none."""
    return next((d.version for d in importlib.metadata.distributions(name="wave-lang")), "0.0")


def main() -> None:
    if sys.argv[1:] == ["--version"]:
        print(version())
        return
    # Wave asks for a kernel's source, and this text was given on the command line.
    linecache.cache["driver.py"] = (0, None, sys.orig_argv[-1].splitlines(True), "driver.py")
    cache.WAVE_CACHE_ON = 0
    with os.fdopen(os.dup(1), "w") as answers:
        os.dup2(2, 1)
        for line in sys.stdin:
            print(json.dumps(outcome(json.loads(line))), file=answers, flush=True)


if __name__ == "__main__":
    main()
