"""Prints a line of JSON for each of kernels.py. With TRITON_INTERPRET=1 it has the arguments as
Triton's own interpreter leaves them; without, the kernel's TTIR and its input."""

import json

import triton
from kernels import KERNELS
from triton._C.libtriton import ir
from triton.backends.compiler import GPUTarget
from triton.compiler.compiler import ASTSource, make_backend
from triton.runtime.jit import mangle_type


class Tensor:
    """As much of PyTorch's tensor, and of its storage, as the interpreter asks for."""

    def __init__(self, array):
        self.array = array
        self.dtype = str(array.dtype)

    def data_ptr(self):
        return self.array.ctypes.data

    def itself(self, *_, **__):
        return self

    untyped_storage = cpu = new_empty = set_ = storage_offset = size = stride = copy_ = itself


def written(argument):
    if isinstance(argument, int):
        return {"value": argument}
    bits = argument.array.view(f"u{argument.array.itemsize}")
    return {"values": [{"bits": hex(each)} for each in bits.tolist()]}


def generic_ttir(function, arguments):
    target = GPUTarget("hip", "gfx942", 64)
    backend = make_backend(target)
    options = backend.parse_options({"debug": True, "sanitize_overflow": False})
    context = ir.context()
    ir.load_dialects(context)
    backend.load_dialects(context)
    types = {name: mangle_type(each) for name, each in zip(function.arg_names, arguments)}
    functions = backend.get_codegen_implementation(options)
    source = ASTSource(function, types)
    module = source.make_ir(target, options, functions, backend.get_module_map(), context)
    # A module that does not verify is printed in generic form.
    builder = ir.builder(context)
    signature = builder.get_function_ty([], [])
    empty = builder.get_or_insert_function(module, "empty", signature, "private", False)
    module.push_back(empty)
    empty.add_entry_block()
    return module.str_nodebug()


def main():
    for name, function, given, grid in KERNELS:
        arguments = [each if isinstance(each, int) else Tensor(each) for each in given]
        line = {"name": name, "grid": grid}
        if triton.knobs.runtime.interpret:
            function[grid](*arguments)
        else:
            line["ir"] = generic_ttir(function, arguments)
        print(json.dumps({**line, "arguments": [written(each) for each in arguments]}))


if __name__ == "__main__":
    main()
