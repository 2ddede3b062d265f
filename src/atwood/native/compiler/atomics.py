"""Gives the operations of kernel/atomics.py their instructions, and makes a kernel function a value."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.extending import lower_cast, models, register_model

from atwood.kernel import atomics
from atwood.native.compiler.operations import operation
from atwood.native.symbols import IDLE, symbol_of

WORD, BYTES = ir.IntType(64), ir.IntType(8).as_pointer()
JOB_CALL = ir.FunctionType(ir.DoubleType(), [BYTES, BYTES])


class JobType(types.Type):  # type: ignore[misc]
    def can_convert_from(self, _: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Function) else None


@register_model(JobType)
class JobModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: JobType) -> None:
        super().__init__(manager, kind, BYTES)


JOB = JobType("Job")


@lower_cast(types.Function, JobType)  # type: ignore[untyped-decorator]
def address_of(context: Any, builder: Any, function: Any, *_: Any) -> Any:
    symbol = symbol_of(function.typing_key)
    return builder.bitcast(cgutils.get_or_insert_function(builder.module, JOB_CALL, symbol), BYTES)


@operation(atomics.perform, types.float64)
def perform(builder: Any, job: Any, w: Any, task: Any) -> Any:
    return builder.call(builder.bitcast(job, JOB_CALL.as_pointer()), [w, task])


@operation(atomics.peek, types.int64)
def peek(builder: Any, signal: Any) -> Any:
    return builder.load_atomic(builder.bitcast(signal, WORD.as_pointer()), "acquire", 8)


@operation(atomics.post, types.none)
def post(builder: Any, signal: Any, value: Any) -> None:
    builder.store_atomic(value, builder.bitcast(signal, WORD.as_pointer()), "release", 8)


@operation(atomics.claim, types.boolean)
def claim(builder: Any, signal: Any, expected: Any, value: Any) -> Any:
    outcome = builder.cmpxchg(builder.bitcast(signal, WORD.as_pointer()), expected, value, "acq_rel", "acquire")
    return builder.extract_value(outcome, 1)


@operation(atomics.idle, types.none)
def idle(builder: Any) -> None:
    """Each target has its own instruction for this: see optimise.py."""
    builder.call(cgutils.get_or_insert_function(builder.module, ir.FunctionType(ir.VoidType(), []), IDLE), [])
