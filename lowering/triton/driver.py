"""Compiles kernels with the Triton that this Python imports. It needs no GPU, and judges nothing.

It reads a `kernel` case, writes its answer, and only then is sent the next; each is one line.
A case with "trace": true is answered with the module after each pass, and one with "dump": true
has Triton log each pass, so that a crash can name it. One with "form", "custom" or "generic", is
not compiled: its `source` is the kernel in that form. One with "fresh": true goes to a process that
has compiled nothing yet. With --version it prints Triton's version.
"""

import contextlib
import dataclasses
import json
import os
import re
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable
from typing import IO, Any, NoReturn

import triton
from triton._C.libtriton import ir
from triton.backends.compiler import GPUTarget, Language
from triton.compiler.compiler import make_backend

Json = dict[str, Any]
Stage = Callable[[Any, Json], Any]

TARGETS = {
    "gfx942": ("hip", "gfx942", 64),
    "gfx950": ("hip", "gfx950", 64),
    "gfx1250": ("hip", "gfx1250", 32),
    "sm80": ("cuda", 80, 32),
    "sm90": ("cuda", 90, 32),
}
PTX_VERSION = 84  # without one, Triton runs ptxas to ask
# Triton has these in `knobs.amd`, not among a compilation's options.
AMD_SWITCHES = (
    "use_async_copy",
    "use_block_pingpong",
    "use_buffer_atomics",
    "use_buffer_ops",
    "use_in_thread_transpose",
)
# Triton catches a crash inside a pass, and raises what it raises for a pass that declines. It says
# so only in the first pipeline of a process. So an abort is known by its last words, and the other
# signals are blocked, which makes them end the process.
ABORT = r".*(Assertion [`']|LLVM ERROR|terminate called|\(\): (invalid|corrupt)|double free).*"
UNREACHABLE = r".*\n?UNREACHABLE executed"
CAUGHT = r"A signal was caught"
FAULTS = (signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGTRAP)
PLACE = r'(?:loc\(")?/dev/fd/\d+"?:(\d+):\d+\)?'
DUMP_HEADING = r"(?m)^// -+// IR Dump Before \S+ \(?([\w-]+).*\n"
QUOTED_LETTERS = 600


class Unsupported(Exception):
    """The case asks for what this Triton, or a launch by difftest, does not have."""


def read_log() -> str:
    """Takes what Triton has written to standard error, which is a file here."""
    sys.stderr.flush()
    written = os.pread(2, os.fstat(2).st_size, 0)
    os.ftruncate(2, 0)
    os.lseek(2, 0, os.SEEK_SET)
    return written.decode(errors="replace")


def parse(text: str, context: Any) -> Any:
    with tempfile.TemporaryFile() as file:
        file.write(text.encode())
        file.seek(0)
        module = ir.parse_mlir_module(f"/dev/fd/{file.fileno()}", context)
    module.context = context
    return module


def generic_form(text: str, context: Any) -> str:
    """Triton prints this form only of a module that fails to verify, so one is spoilt for it."""
    module = parse(text, context)
    builder = ir.builder(context)
    name, no_types = "difftest.empty", builder.get_function_ty([], [])
    empty = builder.get_or_insert_function(module, name, no_types, "private", False)
    module.push_back(empty)
    empty.add_entry_block()
    return re.sub(rf'(?m)^.*sym_name = "{name}".*\n.*\n.*\n', "", module.str_nodebug())


def options_of(backend: Any, case: Json, waves: int) -> Any:
    options = {"num_warps": waves, "ptx_version": PTX_VERSION}
    fields = dataclasses.fields(backend.parse_options(options))
    numbers = {field.name for field in fields if re.search(r"\b(int|bool)\b", str(field.type))}
    for name, value in case.get("options", {}).items():
        if name in AMD_SWITCHES and hasattr(triton.knobs.amd, name):
            setattr(triton.knobs.amd, name, bool(value))
        elif name in numbers:
            options[name] = value
        else:
            raise Unsupported(f"the option {name}, which this Triton lacks for {case['device']}")
    return backend.parse_options(options)


def run_traced(stage: Stage, module: Any, metadata: Json) -> list[tuple[str, str]]:
    """Gives each pass of a stage with the module that it left. Triton prints it before each."""
    read_log()
    stage(module, metadata)
    parts = re.split(DUMP_HEADING, read_log())
    return list(zip(parts[1::2], [*parts[4::2], module.str_nodebug()]))


def trace(steps: list[tuple[str, str]], source: str, context: Any) -> Json:
    passes, seen = [], ""
    for name, text in steps:
        if text == seen:  # most passes change nothing
            continue
        seen = text
        try:
            after = generic_form(text, context)
        except RuntimeError:  # a remark came between two dumps; the next pass takes the blame
            continue
        if after != source:
            passes.append({"pass": name, "ir": after})
        source = after
    return {"llvm": "", "passes": passes}


def compile_case(case: Json) -> Json:
    backend = make_backend(GPUTarget(*TARGETS[case["device"]]))
    context = ir.context()
    ir.load_dialects(context)
    backend.load_dialects(context)
    module = parse(case["ir"], context)
    if not module.get_entry_func_name():
        raise ValueError("the module has no public tt.func")
    if case.get("form") == "custom":
        return {"llvm": "", "source": module.str_nodebug()}
    source = generic_form(case["ir"], context)
    if case.get("form") == "generic":
        return {"llvm": "", "source": source}
    stated_waves = module.get_int_attr("ttg.num-warps")
    waves = stated_waves or case["waves"]
    options = options_of(backend, case, waves)
    if options.num_ctas > 1 or (module.get_int_attr("ttg.num-ctas") or 1) > 1:
        raise Unsupported("a cluster of workgroups")
    metadata: Json = {"target": backend.target, **vars(options)}
    stages: dict[str, Stage] = {}
    backend.add_stages(stages, options, Language.TRITON)
    early = [] if stated_waves else [stages["ttir"], stages["ttgir"]]
    if case.get("trace"):
        steps = [step for stage in early for step in run_traced(stage, module, metadata)]
        return trace(steps, source, context)
    for stage in [*early, stages["llir"]]:
        module = stage(module, metadata)
    if metadata["num_warps"] != waves:
        raise Unsupported("a kernel whose waves are specialised")
    if metadata.get("global_scratch_size") or metadata.get("profile_scratch_size"):
        raise Unsupported("a kernel that needs scratch memory from its launcher")
    return {"llvm": module, "lds_bytes": metadata["shared"] or 0, "source": source}


def first_match(log: str, *patterns: str) -> str:
    for pattern in patterns:
        if match := re.search(pattern, log):
            return re.sub(PLACE, r"line \1", match[0].strip())
    return ""


def answer(case: Json) -> Json:
    os.environ["MLIR_ENABLE_DUMP"] = "1" if case.get("trace") or case.get("dump") else "0"
    try:
        with triton.knobs.amd.scope():
            return compile_case(case)
    except Unsupported as error:
        return {"unsupported": str(error)}
    except (RuntimeError, ValueError, AssertionError) as error:
        log = read_log()
        if first_match(log, ABORT, UNREACHABLE, CAUGHT):
            sys.stderr.write(log)
            raise
        reason = first_match(log, r".*error: (?!Failures have).*", r"Pipeline failed .*\]")
        return {"refused": (reason or str(error))[:QUOTED_LETTERS]}


def send(pipe: IO[bytes], line: bytes) -> None:
    pipe.write(line.rstrip() + b"\n")
    pipe.flush()


def serve(cases: IO[bytes], answers: IO[bytes]) -> NoReturn:
    signal.pthread_sigmask(signal.SIG_BLOCK, FAULTS)
    status = 0
    try:
        for line in cases:
            read_log()
            send(answers, json.dumps(answer(json.loads(line))).encode())
    except Exception:
        traceback.print_exc()
        status = 1
    sys.stderr.flush()
    os._exit(status)


def describe_crash(status: int, log: str) -> str:
    passes = re.findall(r"`(\w+)` on '", log)
    if os.WIFSIGNALED(status):
        ending = f"was killed by {signal.Signals(os.WTERMSIG(status)).name}"
        if dumped := re.findall(DUMP_HEADING, log):
            log += f"\n{ending[len('was ') :]} in or after {dumped[-1]}"
    else:
        ending = f"crashed in {passes[-1]}" if passes else "crashed"
    said = first_match(log, ABORT, UNREACHABLE, r".+\s*\Z")
    said = re.sub(r"^\S+: \S*/(\S+:\d+): .*?: (?=Assertion)", r"\1: ", said)[:QUOTED_LETTERS]
    return f"Triton {ending}" + (f"; it said: {said}" if said else "")


class Compiler:
    """A child process, so that a crash costs no new import and its last words can be read."""

    def __init__(self) -> None:
        cases, answers = os.pipe(), os.pipe()
        self.pid = os.fork()
        if self.pid == 0:
            os.close(cases[1])
            os.close(answers[0])
            serve(os.fdopen(cases[0], "rb"), os.fdopen(answers[1], "wb"))
        os.close(cases[0])
        os.close(answers[1])
        self.cases, self.answers = os.fdopen(cases[1], "wb"), os.fdopen(answers[0], "rb")

    def ask(self, line: bytes) -> bytes:
        """Gives nothing if the child died."""
        with contextlib.suppress(BrokenPipeError):
            send(self.cases, line)
        return self.answers.readline()

    def end(self) -> None:
        """Later children hold its pipe too, so closing that would not end it."""
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)


def main() -> None:
    if sys.argv[1:] == ["--version"]:
        print(triton.__version__)
        return
    os.environ["TRITON_DISABLE_LINE_INFO"] = "1"
    with os.fdopen(os.dup(1), "wb") as answers, tempfile.TemporaryFile() as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
        # Triton keeps the float conversions of the first device that a process compiles for, and
        # uses them for every other. So each device has a process of its own.
        compilers: dict[str, Compiler] = {}
        for line in sys.stdin.buffer:
            case = json.loads(line)
            device = case["device"]
            if case.get("fresh") and device in compilers:
                compilers.pop(device).end()
            compiler = compilers.pop(device, None) or Compiler()
            if reply := compiler.ask(line):
                compilers[device] = compiler
            else:
                crash = describe_crash(os.waitpid(compiler.pid, 0)[1], read_log())
                reply = json.dumps({"crashed": crash}).encode()
            send(answers, reply)
        for compiler in compilers.values():
            compiler.end()


if __name__ == "__main__":
    main()
