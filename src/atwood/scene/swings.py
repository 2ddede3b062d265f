"""The angle of a body about the fixed point that it hangs from."""

from collections.abc import Iterable

from atwood.geometry.points import pair
from atwood.kernel.instructions import Op
from atwood.kinds.element import Element, Span
from atwood.kinds.elements.cable import Cable
from atwood.kinds.elements.pin import Pin
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.expressions import Expr, apply
from atwood.lowering.parts import Part
from atwood.schema.fields import vector


def pivots(mounted: Iterable[tuple[Element, ElementBuilder]]) -> dict[str, complex]:
    """For each body that hangs from a fixed point, the first such point."""
    found: dict[str, complex] = {}
    for element, builder in mounted:
        ends = builder.ends
        held = [field for field, end in ends.items() if not end.part.free and not end.part.path]
        if len(ends) != 2 or len(held) != 1 or not isinstance(element, Span | Pin | Cable):
            continue
        (body,), support = (end.part for field, end in ends.items() if field not in held), ends[held[0]]
        point = element.point_on(held[0])
        if point is None and isinstance(element, Span):
            point = pair(support.pose.centre)
        if point and vector(point) != body.pose.centre:
            found.setdefault(body.name, vector(point))
    return found


def swing_angle(part: Part, pivot: complex) -> Expr:
    return apply(Op.ATAN2, part.read(Op.X) - pivot.real, -part.read(Op.Y) + pivot.imag)
