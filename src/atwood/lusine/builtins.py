"""Every operation of the intermediate form: its unit rule and its value."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto


class Rule(Enum):
    """What an operation asks of its operands' types, and what it gives."""

    ALIKE = auto()  # numbers of one dimension -> that dimension
    RATIO = auto()  # numbers of one dimension -> a plain number
    PLAIN = auto()  # plain numbers -> a plain number
    PRODUCT = auto()
    QUOTIENT = auto()
    POWER = auto()
    ROOT = auto()
    ORDER = auto()  # numbers of one dimension -> a condition
    EQUALITY = auto()  # two values of one type -> a condition
    LOGIC = auto()  # conditions -> a condition
    CHOICE = auto()  # a condition and two values of one type -> that type


@dataclass(frozen=True, slots=True)
class Builtin:
    spelling: str  # an operator's sign, or a function's name
    arity: int
    rule: Rule
    evaluate: Callable[..., float]
    domain: str = ""  # what the operands must be, where some have no result


BUILTINS = {
    "add": Builtin("+", 2, Rule.ALIKE, operator.add),
    "sub": Builtin("-", 2, Rule.ALIKE, operator.sub),
    "mul": Builtin("*", 2, Rule.PRODUCT, operator.mul),
    "div": Builtin("/", 2, Rule.QUOTIENT, operator.truediv, "the divisor must not be zero"),
    "mod": Builtin("%", 2, Rule.ALIKE, operator.mod, "the divisor must not be zero"),
    "neg": Builtin("-", 1, Rule.ALIKE, operator.neg),
    "pow": Builtin("^", 2, Rule.POWER, math.pow, "a negative base needs a whole exponent, and zero a positive one"),
    "lt": Builtin("<", 2, Rule.ORDER, operator.lt),
    "le": Builtin("<=", 2, Rule.ORDER, operator.le),
    "gt": Builtin(">", 2, Rule.ORDER, operator.gt),
    "ge": Builtin(">=", 2, Rule.ORDER, operator.ge),
    "eq": Builtin("==", 2, Rule.EQUALITY, operator.eq),
    "ne": Builtin("!=", 2, Rule.EQUALITY, operator.ne),
    "and": Builtin("&&", 2, Rule.LOGIC, lambda a, b: bool(a and b)),
    "or": Builtin("||", 2, Rule.LOGIC, lambda a, b: bool(a or b)),
    "not": Builtin("!", 1, Rule.LOGIC, operator.not_),
    "select": Builtin("?:", 3, Rule.CHOICE, lambda condition, a, b: a if condition else b),
    "abs": Builtin("abs", 1, Rule.ALIKE, abs),
    "sign": Builtin("sign", 1, Rule.RATIO, lambda x: (x > 0) - (x < 0)),
    # Only a plain number can be rounded: the whole part of a length would depend on its unit.
    "floor": Builtin("floor", 1, Rule.PLAIN, math.floor),
    "ceil": Builtin("ceil", 1, Rule.PLAIN, math.ceil),
    "sqrt": Builtin("sqrt", 1, Rule.ROOT, math.sqrt, "the argument must not be negative"),
    "exp": Builtin("exp", 1, Rule.PLAIN, math.exp),
    "log": Builtin("log", 1, Rule.PLAIN, math.log, "the argument must be positive"),
    "sin": Builtin("sin", 1, Rule.PLAIN, math.sin),
    "cos": Builtin("cos", 1, Rule.PLAIN, math.cos),
    "tan": Builtin("tan", 1, Rule.PLAIN, math.tan),
    "asin": Builtin("asin", 1, Rule.PLAIN, math.asin, "the argument must be from -1 to 1"),
    "acos": Builtin("acos", 1, Rule.PLAIN, math.acos, "the argument must be from -1 to 1"),
    "atan": Builtin("atan", 1, Rule.PLAIN, math.atan),
    "atan2": Builtin("atan2", 2, Rule.RATIO, math.atan2),
    "sinh": Builtin("sinh", 1, Rule.PLAIN, math.sinh),
    "cosh": Builtin("cosh", 1, Rule.PLAIN, math.cosh),
    "tanh": Builtin("tanh", 1, Rule.PLAIN, math.tanh),
    "min": Builtin("min", 2, Rule.ALIKE, min),
    "max": Builtin("max", 2, Rule.ALIKE, max),
    "hypot": Builtin("hypot", 2, Rule.ALIKE, math.hypot),
}
