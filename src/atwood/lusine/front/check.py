"""Syntax tree to intermediate form: resolves names, checks units, and erases them."""

import math
import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice

from atwood.base.errors import InputError, nearest
from atwood.base.spans import Span, quote
from atwood.base.units import is_unit, nearest_unit
from atwood.lusine import ir
from atwood.lusine.builtins import BUILTINS, Rule
from atwood.lusine.front import syntax
from atwood.lusine.front.errors import LusineError, suggest
from atwood.lusine.front.lift_laws import LEVELS, LIFT_LAWS, lift_law
from atwood.lusine.front.literals import read_number, refuse_loose_unit
from atwood.lusine.front.rules import Operand, result_type
from atwood.lusine.front.tokens import TRUTHS
from atwood.lusine.front.types import CONDITION, Type

_OPERATORS = {(builtin.spelling, builtin.arity): op for op, builtin in BUILTINS.items()}
_ARITIES = {op: builtin.arity for op, builtin in BUILTINS.items() if builtin.spelling == op} | {"mod": 2, "clamp": 3}
_ARITIES |= dict.fromkeys(LIFT_LAWS, 1)
_VARIADIC = ("min", "max", "hypot")
_ELSEWHERE = {"ln": "log(x)", "log10": "log(x) / log(10)", "pow": "x^y", "round": "floor(x + 0.5)", "if": "c ? a : b"}
_CONSTANTS = {
    **dict.fromkeys(("pi", "π"), (math.pi, Type(angular=True))),
    **{word: (float(truth), CONDITION) for word, truth in TRUTHS.items()},
}


@dataclass(frozen=True, slots=True)
class Checked:
    """An expression whose names and units are sound."""

    expression: ir.Expression
    type: Type
    names: frozenset[str]
    """The variables that it reads."""


@dataclass(frozen=True, slots=True)
class Function:
    """One that a scope adds. `apply` takes the operands and the call's text, and may raise InputError."""

    apply: Callable[[Sequence[Operand], str], tuple[ir.Expression, Type]]
    arities: tuple[int, ...]
    example: str
    varies: bool = False  # its value changes with the time, whatever its operands
    of_names: bool = False  # its arguments are names that have no value


class Extended(Mapping[str, Type]):
    """A scope with functions of its own, which go before those that are built in."""

    @abstractmethod
    def functions(self) -> Mapping[str, Function]: ...

    @abstractmethod
    def explain(self, name: str) -> str | None:
        """Why a name is not in it, if it knows better than a guess at the spelling."""


def check_expression(text: str, scope: Mapping[str, Type]) -> Checked:
    """Check `text` against the types of its variables, keyed by full dotted name. Raises LusineError.

    The scope may be large and lazy: it is iterated only to suggest a name in an error.
    """
    from atwood.lusine.front.parse import parse_expression  # importing lark is slow, and many scenes never need it

    checker = _Checker(text, scope)
    result = checker.check(parse_expression(text), depth=1)
    return Checked(result.expression, result.type, frozenset(checker.names))


def names_in(text: str) -> set[str]:
    """The names that `text` mentions, whether or not they exist, for putting definitions in order."""
    from atwood.lusine.front.parse import parse_expression

    names, nodes = set(), [parse_expression(text)]
    while nodes:
        match nodes.pop():
            case syntax.Name(dotted=name):
                names.add(name)
            case syntax.Operator(operands=inner) | syntax.Call(arguments=inner):
                nodes += inner
            case syntax.Group(inner=only):
                nodes.append(only)
    return names


class _Checker:
    def __init__(self, text: str, scope: Mapping[str, Type]) -> None:
        self.text = text
        self.scope = scope
        self.functions = scope.functions() if isinstance(scope, Extended) else {}
        self.names: set[str] = set()
        self.unit_end: int | None = None  # where the latest unit stopped

    def check(self, node: syntax.Expression, depth: int) -> Operand:
        with self._blame(node.span):
            if depth > ir.MAX_DEPTH:
                raise InputError(f"the expression is nested more than {ir.MAX_DEPTH} deep; simplify it")
            match node:
                case syntax.Number():
                    expression, type_ = self._number(node)
                case syntax.Name():
                    expression, type_ = self._name(node)
                case syntax.Operator():
                    expression, type_ = self._operator(node, depth)
                case syntax.Call():
                    expression, type_ = self._call(node, depth)
                case syntax.Group():
                    inner = self.check(node.inner, depth + 1)
                    expression, type_ = inner.expression, inner.type
                case _:
                    raise AssertionError("only the grammar of programs has other nodes")
        return Operand(expression, type_, node.span.of(self.text))

    @contextmanager
    def _blame(self, span: Span) -> Iterator[None]:
        """Give this place to any refusal that has none yet."""
        try:
            yield
        except LusineError:
            raise
        except InputError as error:
            raise LusineError(str(error), self.text, span) from None

    def _number(self, node: syntax.Number) -> tuple[ir.Expression, Type]:
        value, type_ = read_number(node, self.scope)
        if node.unit:
            self.unit_end = node.span.end
        return ir.Constant(value), type_

    def _name(self, node: syntax.Name) -> tuple[ir.Expression, Type]:
        name = node.dotted
        if name in self.scope:
            self.names.add(name)
            return ir.Variable(name), self.scope[name]
        if name in _CONSTANTS:
            value, type_ = _CONSTANTS[name]
            return ir.Constant(value), type_
        raise InputError(self._unknown_name(node))

    def _unknown_name(self, node: syntax.Name) -> str:
        name = node.dotted
        if isinstance(self.scope, Extended) and (reason := self.scope.explain(name)):
            return reason
        meant = nearest(name, chain(self.scope, _CONSTANTS))
        if node.span.start - 1 == self.unit_end and "." not in name:
            stem = name.rstrip("0123456789")
            unit = nearest_unit(stem)
            meant = meant or (unit and unit + name[len(stem) :])
            return f"{quote(name)} is neither a unit nor a known name; {suggest(meant)}"
        if name in _ARITIES or name in self.functions:
            return f'"{name}" is a function; give it its arguments, as in "{name}(...)"'
        if is_unit(name):
            otherwise = suggest(meant) if meant else "define it"
            return f'unknown name {quote(name)}; write "1 {name}" for the unit, or {otherwise}'
        return f"unknown name {quote(name)}; {suggest(meant)}"

    def _operator(self, node: syntax.Operator, depth: int) -> tuple[ir.Expression, Type]:
        operands = [self.check(operand, depth + 1) for operand in node.operands]
        refuse_loose_unit(node, self.text)
        expressions = tuple(operand.expression for operand in operands)
        if (node.sign, len(operands)) == ("+", 1):
            return expressions[0], result_type(Rule.ALIKE, "+", operands)
        op = _OPERATORS[node.sign, len(operands)]
        type_ = result_type(BUILTINS[op].rule, node.sign, operands)
        if op == "neg" and isinstance(expressions[0], ir.Constant):
            return ir.Constant(-expressions[0].value), type_
        return ir.Operation(op, expressions), type_

    def _call(self, node: syntax.Call, depth: int) -> tuple[ir.Expression, Type]:
        name, count = node.function.dotted, len(node.arguments)
        if name in self.functions:
            return self._call_own(self.functions[name], node, depth)
        if name not in _ARITIES:
            raise LusineError(self._unknown_function(name), self.text, node.function.span)
        arity = _ARITIES[name]
        if count < arity or (count > arity and name not in _VARIADIC):
            wanted = f"{arity}{' or more' * (name in _VARIADIC)} argument{'s' * (arity > 1)}"
            comma = count > arity and re.search("[0-9],[0-9]", node.span.of(self.text))
            remedy = "write a decimal point, not a decimal comma" if comma else f"write {_example(name, arity)}"
            raise InputError(f"{name} takes {wanted}, not {count}; {remedy}")
        levels = LEVELS if name in LIFT_LAWS else max(1, (count - 1).bit_length())  # of the operations that it becomes
        operands = [self.check(argument, depth + levels) for argument in node.arguments]
        expressions = tuple(operand.expression for operand in operands)
        if name in LIFT_LAWS:
            return lift_law(name, expressions[0]), result_type(Rule.PLAIN, name, operands)
        if name == "clamp":
            raised = ir.Operation("max", expressions[:2])
            return ir.Operation("min", (raised, expressions[2])), result_type(Rule.ALIKE, name, operands)
        type_ = result_type(BUILTINS[name].rule, name, operands)
        return _paired(name, expressions) if name in _VARIADIC else ir.Operation(name, expressions), type_

    def _call_own(self, function: Function, node: syntax.Call, depth: int) -> tuple[ir.Expression, Type]:
        name, count = node.function.dotted, len(node.arguments)
        if count not in function.arities:
            wanted = f"{' or '.join(map(str, function.arities))} argument{'s' * (function.arities != (1,))}"
            raise InputError(f'{name} takes {wanted}, not {count}; write "{function.example}"')
        if function.of_names:
            operands = [Operand(ir.FALSE, Type(), each.span.of(self.text)) for each in node.arguments]
        else:
            operands = [self.check(argument, depth + 1) for argument in node.arguments]
        self.names |= {"t"} if function.varies else set()
        return function.apply(operands, node.span.of(self.text))

    def _unknown_function(self, name: str) -> str:
        if name in self.scope or name in _CONSTANTS:
            return f'{quote(name)} is not a function; to multiply by it, put "*" before the "("'
        if name in _ELSEWHERE:
            return f'unknown function "{name}"; write "{_ELSEWHERE[name]}"'
        meant = nearest(name, chain(_ARITIES, self.functions))
        remedy = (
            suggest(meant) if meant else f"use one of {', '.join(sorted({*_ARITIES, *islice(self.functions, 30)}))}"
        )
        return f"unknown function {quote(name)}; {remedy}"


def _paired(op: str, operands: Sequence[ir.Expression]) -> ir.Expression:
    if len(operands) == 1:
        return operands[0]
    middle = len(operands) // 2
    return ir.Operation(op, (_paired(op, operands[:middle]), _paired(op, operands[middle:])))


def _example(function: str, arity: int) -> str:
    return f'"{function}({("x", "a, b", "x, low, high")[arity - 1]})"'
