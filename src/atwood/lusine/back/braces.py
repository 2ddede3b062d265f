"""Writes statements for the two languages with braces. Only numbers and register names reach the text."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Set

from atwood.lusine import ir
from atwood.lusine.back.scopes import unscoped
from atwood.lusine.primitives import Primitive, is_call, primitive_of


class Writer(ABC):
    fixed: str  # the word that declares a register that is assigned once
    mutable: str
    loop: str

    @abstractmethod
    def number(self, constant: ir.Constant) -> str: ...

    @abstractmethod
    def spelling(self, primitive: Primitive) -> str: ...

    @abstractmethod
    def load(self, memory: ir.Memory, address: str, kind: ir.Kind) -> str: ...

    @abstractmethod
    def store(self, memory: ir.Memory, address: str, kind: ir.Kind, value: str) -> str: ...

    def other(self, statement: ir.Statement) -> str:
        raise AssertionError("the schedule leaves no other statement")

    def expression(self, expression: ir.Expression) -> str:
        match expression:
            case ir.Constant(value, ir.Kind.BOOL):
                return "true" if value else "false"
            case ir.Constant():
                return self.number(expression)
            case ir.Variable(name):
                return name
        operands = map(self.expression, expression.operands)
        if is_call(expression):
            return f"{expression.op}({', '.join(operands)})"
        return self.spelling(primitive_of(expression)).format(*operands)

    def subroutine(self, heading: str, subroutine: ir.Subroutine) -> str:
        body = self.body(subroutine.body, 1, set(subroutine.parameters))
        return f"{heading} {{\n{body}\n  return {self.expression(subroutine.result)};\n}}\n"

    def body(self, block: ir.Block, depth: int, given: Set[ir.Variable] = frozenset()) -> str:
        """The statements, after the declarations that cannot wait. The `given` registers exist already."""
        early = unscoped(block) - given
        targets = Counter(each.target for each in ir.walk(block) if isinstance(each, ir.Assign | ir.Load))
        zeroed = (ir.Assign(each, ir.Constant(0, each.kind)) for each in sorted(early, key=lambda each: each.name))
        changing = early | {variable for variable, count in targets.items() if count > 1}
        return "\n".join("  " * depth + line for line in self._block((*zeroed, *block), set(given), changing))

    def _block(self, block: ir.Block, visible: set[ir.Variable], changing: Set[ir.Variable]) -> Iterator[str]:
        declared = set()

        def inner(statements: ir.Block) -> Iterator[str]:
            return (f"  {line}" for line in self._block(statements, visible, changing))

        def assignment(target: ir.Variable, value: str) -> str:
            if target in visible:
                return f"{target.name} = {value};"
            visible.add(target)
            declared.add(target)
            return f"{self.mutable if target in changing else self.fixed} {target.name} = {value};"

        for statement in block:
            match statement:
                case ir.Assign(target, value):
                    yield assignment(target, self.expression(value))
                case ir.Load(target, memory, address):
                    yield assignment(target, self.load(memory, self.expression(address), target.kind))
                case ir.Store(memory, address, value):
                    yield self.store(memory, self.expression(address), value.kind, self.expression(value))
                case ir.If(condition, then, otherwise):
                    yield f"if ({self.expression(condition)}) {{"
                    yield from inner(then)
                    if otherwise:
                        yield "} else {"
                        yield from inner(otherwise)
                    yield "}"
                case ir.Loop(body):
                    yield f"{self.loop} {{"
                    yield from inner(body)
                    yield "}"
                case ir.Break():
                    yield "break;"
                case _:
                    yield self.other(statement)
        visible -= declared
