"""A routine as LLVM assembly: `void control(state, cells)`. There is no fast-math, so each operation rounds once."""

from itertools import count

from atwood.lusine import ir
from atwood.lusine.back.schedule import Routine
from atwood.lusine.back.sweeps import as_loops
from atwood.lusine.primitives import bits_of, is_call, primitive_of

_TYPES = {ir.Kind.FLOAT: "float", ir.Kind.INT: "i32", ir.Kind.BOOL: "i1"}
_MODULE = """\
declare float @llvm.fabs.f32(float)
declare float @llvm.floor.f32(float)
declare float @llvm.sqrt.f32(float)
declare i32 @llvm.smin.i32(i32, i32)
declare i32 @llvm.smax.i32(i32, i32)

define internal i1 @finite(float %x) alwaysinline {{
  %size = call float @llvm.fabs.f32(float %x)
  %below = fcmp olt float %size, 0x7FF0000000000000
  ret i1 %below
}}

define void @control(ptr noalias %state, ptr noalias %cells) nounwind {{
  %scratch = alloca i32, i32 {scratch}
{body}
  ret void
}}
"""


def write_llvm(routine: Routine) -> str:
    writer = _Writer()
    writer.block(routine.control, "")
    module = _MODULE.format(scratch=max(1, routine.words[ir.Memory.SCRATCH]), body=writer.text())
    return "\n".join([module, *map(_subroutine, routine.subroutines)])


def _subroutine(subroutine: ir.Subroutine) -> str:
    writer = _Writer()
    for each in subroutine.parameters:
        writer.put(each.kind, f"%given.{each.name}", writer.register(each))
    writer.block(subroutine.body, "")
    result = writer.expression(subroutine.result)
    parameters = ", ".join(f"float %given.{each.name}" for each in subroutine.parameters)
    heading = f"define internal float @{subroutine.name}({parameters}){' noinline' * (len(subroutine.body) > 20)}"
    return f"{heading} {{\n{writer.text()}\n  ret float {result}\n}}"


class _Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.registers: dict[ir.Variable, None] = {}
        self.numbers = count()
        self.in_sweep = False

    def text(self) -> str:
        typed = ((each.name, _TYPES[each.kind]) for each in self.registers)
        registers = (
            f"  %{name} = alloca {type_}\n  store {type_} zeroinitializer, ptr %{name}" for name, type_ in typed
        )
        return "\n".join([*registers, *self.lines])

    def result(self, instruction: str) -> str:
        name = f"%t.{next(self.numbers)}"
        self.lines.append(f"  {name} = {instruction}")
        return name

    def register(self, variable: ir.Variable) -> str:
        self.registers[variable] = None
        return f"ptr %{variable.name}"

    def expression(self, expression: ir.Expression) -> str:
        match expression:
            case ir.Constant(value, ir.Kind.FLOAT):
                return f"bitcast (i32 {bits_of(value)} to float)"
            case ir.Constant(value):
                return str(value)
            case ir.Variable(_, kind):
                return self.result(f"load {_TYPES[kind]}, {self.register(expression)}")
        operands = [self.expression(operand) for operand in expression.operands]
        if is_call(expression):  # a sweep can take several cells at once only if it has no calls
            arguments = ", ".join(f"float {operand}" for operand in operands)
            return self.result(f"call float @{expression.op}({arguments}){' alwaysinline' * self.in_sweep}")
        return self.result(primitive_of(expression).llvm.format(*operands))

    def word(self, memory: ir.Memory, address: ir.Expression) -> str:
        return "ptr " + self.result(f"getelementptr inbounds i32, ptr %{memory.value}, i32 {self.expression(address)}")

    def put(self, kind: ir.Kind, value: str, pointer: str) -> None:
        self.lines.append(f"  store {_TYPES[kind]} {value}, {pointer}")

    def jump(self, to: str, then_start: str) -> None:
        self.lines += f"  br label %{to}", f"{then_start}:"

    def block(self, block: ir.Block, exit_: str) -> None:
        """`exit_` is the label after the enclosing loop."""
        for number, statement in enumerate(block, 1):
            label = f"b.{next(self.numbers)}"
            if number % 32 == 0:  # choosing instructions takes time as the square of a basic block's length
                self.jump(f"{label}.next", f"{label}.next")
            match statement:
                case ir.Assign(target, value):
                    self.put(target.kind, self.expression(value), self.register(target))
                case ir.Load(target, memory, address):
                    loaded = self.result(f"load {_TYPES[target.kind]}, {self.word(memory, address)}")
                    self.put(target.kind, loaded, self.register(target))
                case ir.Store(memory, address, value):
                    self.put(value.kind, self.expression(value), self.word(memory, address))
                case ir.If(condition, then, otherwise):
                    test = self.expression(condition)
                    self.lines += f"  br i1 {test}, label %{label}, label %{label}.else", f"{label}:"
                    self.block(then, exit_)
                    self.jump(f"{label}.end", f"{label}.else")
                    self.block(otherwise, exit_)
                    self.jump(f"{label}.end", f"{label}.end")
                case ir.Loop(body):
                    self.jump(label, label)
                    self.block(body, f"{label}.end")
                    self.jump(label, f"{label}.end")
                case ir.Break():
                    self.jump(exit_, label)
                case ir.Sweep():
                    self.in_sweep = True
                    self.block(as_loops(statement, split=True), exit_)
                    self.in_sweep = False
                case _:
                    raise AssertionError("the schedule leaves no other statement")
