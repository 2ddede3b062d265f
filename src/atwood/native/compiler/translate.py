"""Translates a share of the kernel's functions to LLVM bitcode. Runs as a worker process of `build`.

Numba is only the front end. Each function is typed alone, from its annotations, and calls the others by symbol:
left to itself, Numba would link and optimise every callee again inside each of its callers.
"""

import gc
import sys
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any, get_type_hints

from llvmlite import ir
from numba import types
from numba.core import compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import NumbaError
from numba.core.registry import cpu_target
from numba.core.typing.templates import infer_global, make_concrete_template, signature
from numba.extending import lower_builtin

from atwood.kernel.declare import INLINED
from atwood.native.compiler import gathers  # noqa: F401  # it defines operations
from atwood.native.compiler.extension import declared, numba_type
from atwood.native.compiler.worker import serve, tick
from atwood.native.layout import is_enum
from atwood.native.symbols import kernel_functions, symbol_of


def signature_of(function: Callable[..., Any]) -> Any:
    hints = get_type_hints(function)
    result = hints.pop("return")
    return signature(numba_type(result), *map(numba_type, hints.values()))


def plain_type(context: Any, call: Any) -> Any:
    """The function's type as C would have it, without Numba's status code."""
    return ir.FunctionType(context.get_value_type(call.return_type), [context.get_value_type(a) for a in call.args])


def make_callable(function: Callable[..., Any]) -> None:
    call = signature_of(function)

    def lower(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.call(declared(builder, symbol_of(function), plain_type(context, call)), values)

    template = make_concrete_template(function.__name__, function, [call])
    template.unsafe_casting = False
    infer_global(function, types.Function(template))
    lower_builtin(function, *call.args)(lower)


def with_plain_enums(function: Callable[..., Any]) -> FunctionType:
    """A copy of the function in which an enum's members are the integers that the records hold."""
    names = dict(function.__globals__)
    for name, value in function.__globals__.items():
        if is_enum(value):
            names[name] = ModuleType(name)
            vars(names[name]).update({member.name: member.value for member in value})
    return FunctionType(function.__code__, names, function.__name__)


def translate(function: Callable[..., Any], context: Any, library: Any) -> None:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
    flags.nrt, flags.error_model, flags.forceinline = False, "numpy", True
    call = signature_of(function)
    inner = compiler.compile_extra(
        cpu_target.typing_context, context, with_plain_enums(function), call.args, call.return_type, flags, {}, library
    )
    module = library.create_ir_module(symbol_of(function))
    outer = ir.Function(module, plain_type(context, call), symbol_of(function))
    if function in INLINED:
        outer.attributes.add("alwaysinline")
    builder = ir.IRBuilder(outer.append_basic_block())
    callee = context.declare_function(module, inner.fndesc)
    builder.ret(context.call_conv.call_function(builder, callee, call.return_type, call.args, outer.args)[1])
    library.add_ir_module(module)


def translate_share(share: int, shares: int) -> bytes:
    gc.disable()  # nothing here is garbage, and looking for it takes a fifth of the time
    functions = kernel_functions()
    for function in functions:
        make_callable(function)
    cpu_target.typing_context.refresh()
    cpu_target.target_context.refresh()
    context = cpu_target.target_context.with_aot_codegen("kernel")
    library = context.codegen().create_library("kernel")
    for function in functions[share::shares]:
        try:
            translate(function, context, library)
        except NumbaError as error:
            sys.exit(f"{symbol_of(function)}: {error}")
        tick()
    with global_compiler_lock:
        return bytes(library.emit_bitcode())


if __name__ == "__main__":
    serve(translate_share)
