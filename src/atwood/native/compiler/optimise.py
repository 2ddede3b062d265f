"""Links the translated kernel, and optimises it into an object file for one target. Runs as a worker of `build`."""

from typing import Any

import llvmlite.binding as llvm

from atwood.kernel.declare import ENTRIES
from atwood.native.compiler.worker import serve
from atwood.native.symbols import IDLE, kernel_functions, symbol_of
from atwood.native.targets import target_machine

IDLE_CODE = "declare void @llvm.x86.sse2.pause() define void @{name}() {{ {body} ret void }}"


def optimise(parts: list[bytes], target: str) -> bytes:
    machine = target_machine(target)
    module: Any = llvm.parse_bitcode(parts[0])
    for part in parts[1:]:
        module.link_in(llvm.parse_bitcode(part))
    # Records are laid out by offsets in bytes, so one translation suits any target. A 32-bit pointer is the low half
    # of its field.
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    pause = "call void @llvm.x86.sse2.pause()" if machine.triple.startswith("x86_64") else ""
    module.link_in(llvm.parse_assembly(IDLE_CODE.format(name=IDLE, body=pause)))
    exported = {symbol_of(function) for function in kernel_functions() if function in ENTRIES}
    for symbol in [*module.functions, *module.global_variables]:
        if not symbol.is_declaration and symbol.name not in exported:
            symbol.linkage = "internal"
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = tuning.loop_interleaving = False  # loops over records are too short and strided to gain
    tuning.slp_vectorization = True  # the two parts of a plane vector, and the rows of a block
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


if __name__ == "__main__":
    serve(optimise)
