"""Gives the operations of kernel/lanes.py their vector instructions. LLVM splits them for narrower processors."""

import operator
from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from atwood.kernel import lanes
from atwood.kernel.declare import WIDTH
from atwood.native.compiler.operations import operation

CACHE_LINE = 64
INDEX, WORD = ir.IntType(32), ir.IntType(64)
VECTOR, QUAD = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(ir.FloatType(), 4)


class LanesType(types.Type):  # type: ignore[misc]
    pass


@register_model(LanesType)
class LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, VECTOR)


LANES = LanesType("Lanes")


def shuffle(builder: Any, a: Any, b: Any, order: Sequence[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(INDEX, len(order)), list(order)))


def start_of(builder: Any, table: Any, kind: Any) -> Any:
    return builder.bitcast(builder.extract_value(table, 0), kind.as_pointer())


for python, name in (
    (operator.add, "fadd"),
    (operator.sub, "fsub"),
    (operator.mul, "fmul"),
    (operator.truediv, "fdiv"),
):
    operation(python, LANES, on=LANES)((lambda method: lambda builder, a, b: getattr(builder, method)(a, b))(name))
operation(operator.neg, LANES, on=LANES)(lambda builder, a: builder.fneg(a))
operation(lanes.larger, LANES)(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
operation(lanes.smaller, LANES)(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
operation(lanes.load, LANES)(lambda builder, values: builder.load(start_of(builder, values, VECTOR), align=4))
operation(lanes.store, types.none)(lambda builder, values, a: builder.store(a, start_of(builder, values, VECTOR), 4))


@operation(lanes.where_positive, LANES)
def where_positive(builder: Any, test: Any, yes: Any, no: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", test, VECTOR(None)), yes, no)


@operation(lanes.root, LANES)
def root(builder: Any, a: Any) -> Any:
    kind = ir.FunctionType(VECTOR, [VECTOR])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{WIDTH}f32"), [a])


@operation(lanes.greatest, types.float64)
def greatest(builder: Any, a: Any) -> Any:
    for step in (4, 2, 1):
        other = shuffle(builder, a, a, [k ^ step for k in range(WIDTH)])
        a = builder.select(builder.fcmp_ordered(">", a, other), a, other)
    return builder.fpext(builder.extract_element(a, INDEX(0)), ir.DoubleType())


@operation(lanes.load_pair, LANES)
def load_pair(builder: Any, quads: Any, pair: Any) -> Any:
    return builder.load(builder.gep(start_of(builder, quads, VECTOR), [pair]), align=4)


@operation(lanes.store_pair, types.none)
def store_pair(builder: Any, quads: Any, pair: Any, a: Any) -> None:
    builder.store(a, builder.gep(start_of(builder, quads, VECTOR), [pair]), 4)


@operation(lanes.prefetch, types.none)
def prefetch(builder: Any, record: Any, size: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [record.type, INDEX, INDEX, INDEX])
    fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    with cgutils.for_range_slice(builder, WORD(0), size, WORD(CACHE_LINE)) as (offset, _):
        builder.call(fetch, [builder.gep(record, [offset]), INDEX(0), INDEX(3), INDEX(1)])  # read, keep, data


@operation(lanes.spread, LANES)
def spread(builder: Any, value: Any) -> Any:
    first = builder.insert_element(VECTOR(None), builder.fptrunc(value, ir.FloatType()), INDEX(0))
    return shuffle(builder, first, first, [0] * WIDTH)


@operation(lanes.positives, types.int64)
def positives(builder: Any, a: Any) -> Any:
    return builder.zext(builder.bitcast(builder.fcmp_ordered(">", a, VECTOR(None)), ir.IntType(WIDTH)), WORD)


operation(lanes.lowest_bit, types.int64)(lambda builder, bits: builder.cttz(bits, ir.IntType(1)(1)))
