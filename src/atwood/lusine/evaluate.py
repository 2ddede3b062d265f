"""Evaluates the intermediate form in Python, in float64."""

import math
from collections.abc import Mapping

from atwood.base.errors import InputError
from atwood.lusine.builtins import BUILTINS, Builtin
from atwood.lusine.ir import Call, Constant, Expression, Operation, Variable


def evaluate(expression: Expression, values: Mapping[str, float]) -> float:
    """The expression's value in SI, a condition's as 0.0 or 1.0. Raises InputError rather than give NaN or infinity."""
    match expression:
        case Constant(value):
            return float(value)
        case Variable(name):
            return _read(name, values)
        case Call(operands=operands, value=function) if function:
            return function(*(evaluate(operand, values) for operand in operands))
        case Operation("select", (condition, if_true, if_false)):
            return evaluate(if_true if evaluate(condition, values) else if_false, values)
        case Operation("and", (left, right)):
            return float(bool(evaluate(left, values) and evaluate(right, values)))
        case Operation("or", (left, right)):
            return float(bool(evaluate(left, values) or evaluate(right, values)))
    return _apply(BUILTINS[expression.op], [evaluate(operand, values) for operand in expression.operands])


def _read(name: str, values: Mapping[str, float]) -> float:
    try:
        value = float(values[name])
    except KeyError:
        raise InputError(f'"{name}" has no value; give it one') from None
    if not math.isfinite(value):
        raise InputError(f'"{name}" is {value}; give it a finite value')
    return value


def _apply(builtin: Builtin, operands: list[float]) -> float:
    try:
        result = float(builtin.evaluate(*operands))
    except ZeroDivisionError:
        raise InputError(f"{_written(builtin, operands)} is a division by zero; {builtin.domain}") from None
    except ValueError:
        raise InputError(f"{_written(builtin, operands)} has no value; {builtin.domain}") from None
    except OverflowError:
        result = math.inf
    if not math.isfinite(result):
        raise InputError(f"{_written(builtin, operands)} overflows; keep every value below 1e308")
    return result


def _written(builtin: Builtin, operands: list[float]) -> str:
    # Every digit is shown: asin(1.0000000000000002) is refused, and asin(1) is not.
    numbers = [repr(operand).removesuffix(".0") for operand in operands]
    if builtin.spelling.isidentifier():
        return f"{builtin.spelling}({', '.join(numbers)})"
    return f" {builtin.spelling} ".join(f"({number})" if number[0] == "-" else number for number in numbers)
