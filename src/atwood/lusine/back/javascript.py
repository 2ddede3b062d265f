"""A routine as a JavaScript expression: a function from the two memories to the function that runs it."""

import json

from atwood.lusine import ir
from atwood.lusine.back.braces import Writer
from atwood.lusine.back.schedule import Routine
from atwood.lusine.back.scopes import taken_by
from atwood.lusine.back.sweeps import FAULTED, as_loops
from atwood.lusine.primitives import Primitive

_FUNCTION = """\
((state_int, cells_int) => {{
  const scratch_int = new Int32Array({scratch}), cast_int = new Int32Array(1);
  const floats = (ints) => new Float32Array(ints.buffer, ints.byteOffset, ints.length);
  const state_float = floats(state_int), cells_float = floats(cells_int);
  const scratch_float = floats(scratch_int), cast_float = floats(cast_int);
  const bits = (x) => (cast_float[0] = x, cast_int[0]), fromBits = (n) => (cast_int[0] = n, cast_float[0]);
{functions}  return () => {{
{control}
  }};
}})"""


class _Writer(Writer):
    fixed, mutable, loop = "let", "let", "for (;;)"

    def __init__(self) -> None:
        self.functions: list[str] = []

    def other(self, statement: ir.Statement) -> str:
        """Each sweep is a function, as a browser is slow to optimise a long one."""
        assert isinstance(statement, ir.Sweep)
        given = {FAULTED, *taken_by(statement)}
        call = f"sweep{len(self.functions)}({', '.join(sorted(variable.name for variable in given))})"
        body = self.body(as_loops(statement), 2, given)
        self.functions.append(f"  function {call} {{\n{body}\n    return {FAULTED.name};\n  }}\n")
        return f"{FAULTED.name} = {call};"

    def number(self, constant: ir.Constant) -> str:
        text = json.dumps(constant.value)  # which spells Infinity and NaN as JavaScript does
        return f"({text})" if text.startswith("-") else text

    def spelling(self, primitive: Primitive) -> str:
        return primitive.javascript

    def load(self, memory: ir.Memory, address: str, kind: ir.Kind) -> str:
        return f"{memory.value}_{kind.value}[{address}]"

    def store(self, memory: ir.Memory, address: str, kind: ir.Kind, value: str) -> str:
        return f"{self.load(memory, address, kind)} = {value};"


def write_javascript(routine: Routine) -> str:
    writer = _Writer()
    for each in routine.subroutines:
        heading = f"function {each.name}({', '.join(parameter.name for parameter in each.parameters)})"
        writer.functions.append(writer.subroutine(heading, each))
    control = writer.body(routine.control, 2)
    return _FUNCTION.format(
        scratch=routine.words[ir.Memory.SCRATCH], functions="".join(writer.functions), control=control
    )
