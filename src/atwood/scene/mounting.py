"""Elements that are tied to a rope instead of a body, or that are fitted to bodies that have been assembled."""

from collections.abc import Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from atwood.base.errors import InputError
from atwood.kernel.cables.bodies import distance_to_span
from atwood.kinds.element import Element
from atwood.kinds.elements.pin import Pin
from atwood.lowering.hulls import welded_groups
from atwood.lowering.parts import End, Pose
from atwood.lowering.scene import LoweredScene
from atwood.lowering.seams import join_group
from atwood.scene.document import Document
from atwood.schema.fields import vector
from atwood.schema.problems import FieldError


def mounting_order(document: Document) -> list[str]:
    """As written, except that an element follows any that it names, and those that surround the rest come last."""
    return sorted(tying_order(document.elements), key=lambda name: document.elements[name].surrounds)


def tying_order(elements: Mapping[str, Element]) -> list[str]:
    needs = {name: [body for body in each.bodies().values() if body in elements] for name, each in elements.items()}
    if not any(needs.values()):
        return list(elements)
    try:
        return [str(name) for name in TopologicalSorter(needs).static_order()]
    except CycleError as error:
        loop = error.args[1]
        reason = f"{' to '.join(loop)} are tied in a loop; tie the later of two ropes to the earlier"
        raise FieldError(("elements", loop[0]), reason) from None


def pinned_bodies(elements: Iterable[Element]) -> set[str]:
    return {body for each in elements if isinstance(each, Pin) for body in each.bodies().values() if body}


def join_welded(lowered: LoweredScene, elements: Mapping[str, Element]) -> None:
    """Make one surface of the bodies that are welded together for good."""
    lasting = {name for name, each in elements.items() if each.release_when is None and each.active_when is None}
    for group in welded_groups(
        [weld for weld in lowered.welds if weld[0].owner in lasting and not weld[0].is_breakable]
    ):
        frame = group[0][0].pose
        join_group([(part, Pose(frame.point(pose.centre), frame.angle + pose.angle)) for part, pose in group])


def carried(element: Element, drawn: Mapping[str, End]) -> Element:
    """The element with its points where its bodies have taken them, from the poses in which these were `drawn`."""
    moved = element
    for field, body in element.bodies().items():
        if body and body in drawn and (point := element.point_on(field)) is not None:
            moved = moved.with_point(field, drawn[body].part.pose.point(drawn[body].local(vector(point))))
    return moved


def nearest_link(name: str, parts: Sequence[End], point: tuple[float | str, float | str] | None) -> End:
    links = [end for end in parts if "segment.length" in end.part.settings]
    if not links:
        raise InputError(f'"{name}" is an element, not a body; name a body or a rope')
    if point is None:
        raise InputError(f'"{name}" is a rope, so this needs the point at which it is tied on')

    def distance(end: End) -> float:
        half = end.part.outline.max_extent
        return distance_to_span(end.local(vector(point)) + half, 1 + 0j, 2 * half)

    nearest = min(links, key=distance)
    if distance(nearest) > nearest.part.size:
        half = nearest.part.outline.max_extent
        near = nearest.pose.point(min(max(nearest.local(vector(point)).real, -half), half))
        raise InputError(f'its point is off the rope "{name}"; the nearest on it is [{near.real:.6g}, {near.imag:.6g}]')
    return nearest
