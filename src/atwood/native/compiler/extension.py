"""Teaches Numba the kernel's two kinds of memory: references to records, and tables of them."""

import operator
import os
from functools import cache
from typing import Any, get_args, get_origin

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global, signature
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from atwood.kernel.declare import Job, Single
from atwood.kernel.lanes import Lanes
from atwood.native.compiler.atomics import JOB
from atwood.native.compiler.lanes import LANES
from atwood.native.layout import dtype_of, fields_of, inline_length, is_enum, is_record, is_table, item_hint
from atwood.native.targets import CHECKED

BYTES = ir.IntType(8).as_pointer()
WORD = ir.IntType(64)
SINGLE = ir.FloatType()
PIECE = 64  # bytes


class Reference(types.Type):  # type: ignore[misc]
    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(record.__name__)


class Span(types.Type):  # type: ignore[misc]
    """A table: an address and a length. Its `label` names the field that it came from."""

    def __init__(self, item: Any, label: str) -> None:
        self.item, self.label = item, label
        super().__init__(f"Table[{label or item.__name__}]")

    def can_convert_to(self, context: Any, other: Any) -> Any:
        """A table of records may be passed to a function, as their fields have labels of their own."""
        is_parameter = isinstance(other, Span) and not other.label
        return Conversion.safe if is_parameter and other.item is self.item and is_record(self.item) else None


@register_model(Reference)
class ReferenceModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Reference) -> None:
        super().__init__(manager, kind, BYTES)


@register_model(Span)
class SpanModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Span) -> None:
        super().__init__(manager, kind, ir.LiteralStructType([BYTES, WORD]))


@cache
def numba_type(hint: Any, label: str = "") -> Any:
    if is_record(hint):
        return Reference(hint)
    if is_table(hint) or inline_length(hint):
        return Span(item_hint(hint), label)
    if hint == Lanes:
        return LANES
    if get_origin(hint) is tuple:
        return types.Tuple([numba_type(item) for item in get_args(hint)])
    if hasattr(hint, "_fields"):
        return types.BaseTuple.from_types([numba_type(item) for item in hint.__annotations__.values()], hint)
    if is_enum(hint):
        return types.int64
    plain = {
        int: types.int64,
        float: types.float64,
        Single: types.float64,
        complex: types.complex128,
        bool: types.boolean,
        Job: JOB,
    }
    return plain[hint] if hint is not type(None) else types.none


def tagged(builder: Any, access: Any, label: str) -> Any:
    """Tell LLVM that fields with different labels never share memory, so that it keeps them in registers."""
    node = builder.module.add_metadata
    kind = node([label, node(["atwood"]), WORD(0)])
    access.set_metadata("tbaa", node([kind, kind, WORD(0)]))
    return access


def read(context: Any, builder: Any, hint: Any, address: Any, label: str) -> Any:
    if is_record(hint):
        return address
    if hint == Single:
        return builder.fpext(
            tagged(builder, builder.load(builder.bitcast(address, SINGLE.as_pointer())), label), ir.DoubleType()
        )
    model = context.data_model_manager[numba_type(hint, label)]
    if inline_length(hint):
        return builder.insert_value(model.get_value_type()([None, WORD(inline_length(hint))]), address, 0)
    value = builder.load(builder.bitcast(address, model.get_data_type().as_pointer()))
    return model.from_data(builder, tagged(builder, value, label))


def write(context: Any, builder: Any, hint: Any, address: Any, label: str, value: Any, value_type: Any) -> None:
    kind = numba_type(hint, label)
    value = context.cast(builder, value, value_type, kind)
    if is_record(hint):
        copy(builder, address, value, dtype_of(hint).itemsize)
        return
    data = (
        builder.fptrunc(value, SINGLE) if hint == Single else context.data_model_manager[kind].as_data(builder, value)
    )
    tagged(builder, builder.store(data, builder.bitcast(address, data.type.as_pointer())), label)


def copy(builder: Any, target: Any, source: Any, size: int) -> None:
    """In pieces that LLVM moves in line, as the C library's call costs as much as a record's copy."""
    for start in range(0, size, PIECE):
        ends = (builder.gep(each, [WORD(start)], inbounds=True) for each in (target, source))
        cgutils.raw_memmove(builder, *ends, WORD(min(PIECE, size - start)), 1, align=8)


def field_of(builder: Any, owner: Reference, address: Any, name: str) -> tuple[Any, Any, str]:
    offset = dtype_of(owner.record).fields[name][1]  # type: ignore[index]
    return fields_of(owner.record)[name], builder.gep(address, [WORD(offset)], inbounds=True), f"{owner}.{name}"


def item_of(builder: Any, table: Span, value: Any, index: Any) -> tuple[Any, Any, str]:
    if os.environ.get(CHECKED):
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, builder.extract_value(value, 1))):
            cgutils.printf(builder, f"index %lld is outside {table.label} in {builder.function.name}\n", index)
            builder.call(declared(builder, "exit", ir.FunctionType(ir.VoidType(), [WORD])), [WORD(70)])
    offset = builder.mul(index, WORD(dtype_of(table.item).itemsize), flags=["nsw"])
    return table.item, builder.gep(builder.extract_value(value, 0), [offset], inbounds=True), f"{table.label}[]"


def declared(builder: Any, symbol: str, kind: Any) -> Any:
    return cgutils.get_or_insert_function(builder.module, kind, symbol)


@infer_getattr
class Fields(AttributeTemplate):  # type: ignore[misc]
    key = Reference

    def generic_resolve(self, owner: Reference, name: str) -> Any:
        hint = fields_of(owner.record).get(name)
        return hint and numba_type(hint, f"{owner}.{name}")


@infer_global(operator.getitem)
class GetItem(AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, _: Any) -> Any:
        table = arguments[0]
        return signature(numba_type(table.item), table, types.int64) if isinstance(table, Span) else None


@infer_global(operator.setitem)
class SetItem(AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, _: Any) -> Any:
        table = arguments[0]
        return signature(types.none, table, types.int64, numba_type(table.item)) if isinstance(table, Span) else None


@infer_global(len)
class Length(AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, _: Any) -> Any:
        return signature(types.int64, *arguments) if isinstance(arguments[0], Span) else None


def get_field(context: Any, builder: Any, owner: Reference, address: Any, name: str) -> Any:
    return read(context, builder, *field_of(builder, owner, address, name))


def set_field(context: Any, builder: Any, call: Any, values: Any, name: str) -> None:
    write(context, builder, *field_of(builder, call.args[0], values[0], name), values[1], call.args[1])


def get_item(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return read(context, builder, *item_of(builder, call.args[0], *values))


def set_item(context: Any, builder: Any, call: Any, values: Any) -> Any:
    write(context, builder, *item_of(builder, call.args[0], *values[:2]), values[2], call.args[2])
    return context.get_dummy_value()


lower_getattr_generic(Reference)(get_field)
lower_setattr_generic(Reference)(set_field)
lower_builtin(operator.getitem, Span, types.Integer)(get_item)
lower_builtin(operator.setitem, Span, types.Integer, types.Any)(set_item)
lower_cast(Span, Span)(lambda context, builder, source, target, value: value)
lower_builtin(len, Span)(lambda context, builder, call, values: builder.extract_value(values[0], 1))
