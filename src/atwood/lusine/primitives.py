"""The few operations that programs are made of: the value of each, and its spelling for the three back ends.

All the rest of the mathematics is built from these in Lusine, so that it gives the same bits everywhere.
"""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from atwood.lusine.ir import Constant, Expression, Kind, Operation

FLOAT, INT, BOOL = Kind.FLOAT, Kind.INT, Kind.BOOL


@dataclass(frozen=True, slots=True)
class Primitive:
    result: Kind
    value: Callable[..., Any]
    wgsl: str
    javascript: str
    llvm: str


def bits_of(value: float) -> int:
    return int(np.float32(value).view(np.int32))


def _float(sign: str, value: Callable[..., Any], instruction: str) -> Primitive:
    # A driver may regroup and fuse arithmetic, but not across keep(), which it cannot see through.
    return Primitive(
        FLOAT,
        value,
        f"keep({{0}} {sign} {{1}})",
        f"Math.fround({{0}} {sign} {{1}})",
        f"{instruction} float {{0}}, {{1}}",
    )


def _int(sign: str, value: Callable[..., Any], instruction: str) -> Primitive:
    return Primitive(
        INT, value, f"({{0}} {sign} {{1}})", f"(({{0}} {sign} {{1}}) | 0)", f"{instruction} i32 {{0}}, {{1}}"
    )


def _test(sign: str, value: Callable[..., Any], instruction: str, right: str = "{1}") -> Primitive:
    return Primitive(BOOL, value, f"({{0}} {sign} {right})", f"({{0}} {sign} {{1}})", f"{instruction} {{0}}, {{1}}")


def _call(kind: Kind, name: str, value: Callable[..., Any], llvm: str, operands: str = "{0}") -> Primitive:
    return Primitive(kind, value, f"{name}({operands})", f"Math.{name}({operands})", f"call {llvm}")


def _select(kind: Kind, llvm: str) -> Primitive:
    return Primitive(
        kind,
        lambda condition, a, b: a if condition else b,
        "select({2}, {1}, {0})",
        "({0} ? {1} : {2})",
        f"select i1 {{0}}, {llvm} {{1}}, {llvm} {{2}}",
    )


_COMPARISONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}

# The key's kind is that of the last operand. Integers wrap round here: `lower` adds the checks.
PRIMITIVES: dict[tuple[str, Kind], Primitive] = {
    ("add", FLOAT): _float("+", operator.add, "fadd"),
    ("sub", FLOAT): _float("-", operator.sub, "fsub"),
    ("mul", FLOAT): _float("*", operator.mul, "fmul"),
    ("div", FLOAT): _float("/", operator.truediv, "fdiv"),
    ("neg", FLOAT): Primitive(FLOAT, operator.neg, "negated({0})", "(-{0})", "fneg float {0}"),
    ("abs", FLOAT): _call(FLOAT, "abs", abs, "float @llvm.fabs.f32(float {0})"),
    ("floor", FLOAT): _call(FLOAT, "floor", np.floor, "float @llvm.floor.f32(float {0})"),
    ("sqrt", FLOAT): Primitive(
        FLOAT, np.sqrt, "keep(sqrt({0}))", "Math.fround(Math.sqrt({0}))", "call float @llvm.sqrt.f32(float {0})"
    ),
    ("finite", FLOAT): Primitive(
        BOOL, math.isfinite, "finite({0})", "Number.isFinite({0})", "call i1 @finite(float {0})"
    ),
    ("nan", FLOAT): Primitive(BOOL, math.isnan, "nan({0})", "Number.isNaN({0})", "fcmp uno float {0}, {0}"),
    ("truncate", FLOAT): Primitive(INT, int, "i32({0})", "({0} | 0)", "fptosi float {0} to i32"),
    ("bits", FLOAT): Primitive(INT, bits_of, "bitcast<i32>({0})", "bits({0})", "bitcast float {0} to i32"),
    ("add", INT): _int("+", operator.add, "add"),
    ("sub", INT): _int("-", operator.sub, "sub"),
    ("mul", INT): Primitive(INT, operator.mul, "({0} * {1})", "Math.imul({0}, {1})", "mul i32 {0}, {1}"),
    ("quotient", INT): _int("/", lambda a, b: int(a / b), "sdiv"),  # towards zero
    ("min", INT): _call(INT, "min", min, "i32 @llvm.smin.i32(i32 {0}, i32 {1})", "{0}, {1}"),
    ("max", INT): _call(INT, "max", max, "i32 @llvm.smax.i32(i32 {0}, i32 {1})", "{0}, {1}"),
    ("and", INT): _int("&", operator.and_, "and"),
    ("xor", INT): _int("^", operator.xor, "xor"),
    ("left", INT): Primitive(INT, operator.lshift, "({0} << u32({1}))", "({0} << {1})", "shl i32 {0}, {1}"),
    ("right", INT): Primitive(
        INT, lambda a, b: a % 2**32 >> b, "i32(u32({0}) >> u32({1}))", "(({0} >>> {1}) | 0)", "lshr i32 {0}, {1}"
    ),
    ("float", INT): Primitive(FLOAT, float, "keep(f32({0}))", "Math.fround({0})", "sitofp i32 {0} to float"),
    ("from_bits", INT): Primitive(
        FLOAT, lambda a: np.int32(a).view(np.float32), "bitcast<f32>({0})", "fromBits({0})", "bitcast i32 {0} to float"
    ),
    ("and", BOOL): _test("&&", operator.and_, "and i1"),
    ("or", BOOL): _test("||", operator.or_, "or i1"),
    ("eq", BOOL): _test("==", operator.eq, "icmp eq i1"),
    ("ne", BOOL): _test("!=", operator.ne, "icmp ne i1"),
    ("not", BOOL): Primitive(BOOL, operator.not_, "(!{0})", "(!{0})", "xor i1 {0}, true"),
    ("select", FLOAT): _select(FLOAT, "float"),
    ("select", INT): _select(INT, "i32"),
    ("select", BOOL): _select(BOOL, "i1"),
    **{
        (op, FLOAT): _test(sign, getattr(operator, op), f"fcmp {'u' if op == 'ne' else 'o'}{op} float", "keep({1})")
        for op, sign in _COMPARISONS.items()
    },
    **{
        (op, INT): _test(sign, getattr(operator, op), f"icmp {'s' * (op not in ('eq', 'ne'))}{op} i32")
        for op, sign in _COMPARISONS.items()
    },
}


def constant(value: Any, kind: Kind) -> Constant:
    """The value as a program holds it: rounded to binary32, or wrapped to 32 bits."""
    with np.errstate(all="ignore"):
        return Constant(float(np.float32(value)) if kind is FLOAT else (int(value) + 2**31) % 2**32 - 2**31, kind)


def primitive_of(operation: Operation) -> Primitive:
    return PRIMITIVES[operation.op, operation.operands[-1].kind]


def is_call(operation: Operation) -> bool:
    """Whether it names a subroutine."""
    return (operation.op, operation.operands[-1].kind) not in PRIMITIVES


def apply(op: str, *operands: Expression) -> Expression:
    """The operation, or its result if that is known already."""
    primitive = PRIMITIVES[op, operands[-1].kind]
    known = [operand for operand in operands if isinstance(operand, Constant)]
    if len(known) == len(operands):
        values = (np.float32(each.value) if each.kind is FLOAT else each.value for each in known)
        with np.errstate(all="ignore"):
            return constant(primitive.value(*values), primitive.result)
    match op, operands:
        case "select", (Constant(truth), if_true, if_false):
            return if_true if truth else if_false
        case "and" | "or", (Constant(truth, Kind.BOOL), other) | (other, Constant(truth, Kind.BOOL)):
            return other if truth == (op == "and") else Constant(truth, BOOL)
        case "add", (Constant(0, Kind.INT), other) | (other, Constant(0, Kind.INT)):
            return other
        case "mul", (other, Constant(1, Kind.INT)):
            return other
    return Operation(op, operands, primitive.result)
