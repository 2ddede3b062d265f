"""A routine as a WGSL module, with the entry points `control`, `sweep0`, `sweep1` and so on."""

import math

from atwood.lusine import ir
from atwood.lusine.back.braces import Writer
from atwood.lusine.back.pauses import WORKGROUP
from atwood.lusine.back.schedule import Routine
from atwood.lusine.model import WAITING, ZERO
from atwood.lusine.primitives import Primitive, bits_of

_MODULE = """\
@group(0) @binding(0) var<storage, read_write> state: array<i32>;
@group(0) @binding(1) var<storage, read_write> cells: array<i32>;
@group(0) @binding(2) var<storage, read_write> launch: array<i32>;
var<private> scratch: array<i32, {scratch}>;
var<private> zero: i32;

// A shader compiler may regroup, fuse and fold arithmetic, and take no number to be NaN. It cannot see through these.
fn number(bits: i32) -> f32 {{ return bitcast<f32>(bits ^ zero); }}
fn keep(x: f32) -> f32 {{ return number(bitcast<i32>(x)); }}
fn negated(x: f32) -> f32 {{ return number(bitcast<i32>(x) ^ i32(-2147483648)); }}
fn finite(x: f32) -> bool {{ return (bitcast<i32>(x) & 0x7fffffff) < 0x7f800000; }}
fn nan(x: f32) -> bool {{ return (bitcast<i32>(x) & 0x7fffffff) > 0x7f800000; }}
{subroutines}
@compute @workgroup_size(1)
fn control() {{
  zero = state[{zero}];
{control}
}}
{sweeps}"""
_SWEEP = """
@compute @workgroup_size({workgroup})
fn sweep{number}(@builtin(global_invocation_id) id: vec3u) {{
  zero = state[{zero}];
  let cell = i32(id.x);
  if (cell == 0) {{ state[{waiting}] = 0; }}
  if (cell < {count}) {{
    let x = cell % {width};
    let y = cell / {width} % {height};
    let z = cell / {layer};
{body}
  }}
}}
"""


class _Writer(Writer):
    fixed, mutable, loop = "let", "var", "loop"

    def number(self, constant: ir.Constant) -> str:
        return f"number({bits_of(constant.value)})" if constant.kind is ir.Kind.FLOAT else f"i32({constant.value})"

    def spelling(self, primitive: Primitive) -> str:
        return primitive.wgsl

    def load(self, memory: ir.Memory, address: str, kind: ir.Kind) -> str:
        word = f"{memory.value}[{address}]"
        return f"bitcast<f32>({word})" if kind is ir.Kind.FLOAT else word

    def store(self, memory: ir.Memory, address: str, kind: ir.Kind, value: str) -> str:
        return f"{memory.value}[{address}] = {f'bitcast<i32>({value})' if kind is ir.Kind.FLOAT else value};"


def _heading(subroutine: ir.Subroutine) -> str:
    return f"fn {subroutine.name}({', '.join(f'{each.name}: f32' for each in subroutine.parameters)}) -> f32"


def write_wgsl(routine: Routine) -> str:
    writer = _Writer()
    sweeps = (
        _SWEEP.format(
            number=number,
            workgroup=WORKGROUP,
            zero=ZERO,
            waiting=WAITING,
            count=math.prod(sweep.size),
            width=sweep.size[0],
            height=sweep.size[1],
            layer=sweep.size[0] * sweep.size[1],
            body=writer.body(sweep.body, 2, set(ir.AXES)),
        )
        for number, sweep in enumerate(routine.sweeps)
    )
    return _MODULE.format(
        scratch=max(1, routine.words[ir.Memory.SCRATCH]),
        zero=ZERO,
        subroutines="".join(writer.subroutine(_heading(each), each) for each in routine.subroutines),
        control=writer.body(routine.control, 1),
        sweeps="".join(sweeps),
    )
