"""What each field that is left out comes to, where that depends on the rest of the scene.

The inspector shows these values, and a new slider starts at them. A field such as a breaking force has none.
"""

import math

from atwood.geometry.points import pair
from atwood.kinds.body import Body
from atwood.kinds.element import Element, Span
from atwood.kinds.elements.belt import Belt
from atwood.kinds.elements.cable import Cable
from atwood.kinds.elements.drag import Drag
from atwood.kinds.elements.gears import Gears
from atwood.kinds.elements.pin import Pin
from atwood.kinds.elements.rack import Rack
from atwood.kinds.elements.rod import Rod
from atwood.kinds.elements.rope import CALMING, Rope
from atwood.kinds.elements.slider import Slider
from atwood.kinds.elements.slot import Slot
from atwood.kinds.elements.spring import Spring
from atwood.kinds.elements.weld import Weld
from atwood.kinds.wheels import PLAY
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.parts import Part
from atwood.scene.model import Model
from atwood.schema.declared import Data


def defaults(model: Model) -> Data:
    """Laid out as the scene is, in SI."""
    return {
        "world": {"step": model.step, "substeps": model.substeps},
        "materials": {
            name: stuff.surface._asdict() | {"density": stuff.density} for name, stuff in model.materials.items()
        },
        "pairs": [{"kinetic_friction": model.values.resolve(each).friction} for each in model.document.pairs],
        "bodies": {name: of_body(body, part) for name, (body, part) in model.bodies.items()},
        "elements": {name: of_element(each.element, each.builder) for name, each in model.elements.items()},
    }


def of_body(body: Body, part: Part) -> Data:
    return part.surface._asdict() | {
        "mass": part.mass or None,
        "density": part.mass / part.hull.volume if part.mass and part.hull.volume else None,
        "inertia": part.inertia or None,
        "centre_of_mass": body.centre_of_mass or (None if body.motion else pair(0 - part.origin)),
    }


def of_element(element: Element, builder: ElementBuilder) -> Data:
    found: Data = {"at": pair(builder.a.pose.centre)} if "a" in builder.ends else {}
    if isinstance(element, Span):
        found = {"at_a": pair(builder.a.pose.centre), "at_b": pair(builder.b.pose.centre)}
    if isinstance(element, Pin | Slider | Slot):
        found["kinetic_friction"] = element.friction
    match element:
        case Slider() | Weld():
            found["angle"] = builder.a.pose.angle - builder.b.pose.angle
        case Spring():
            on_a, on_b = element.ends(builder)
            found["rest_length"] = abs(on_a - on_b)
        case Rod():
            on_a, on_b = element.ends(builder)
            found["length"] = abs(on_a - on_b)
        case Rope():
            length = sum(2 * part.outline.max_extent for part in builder.parts)
            found |= {"length": None if element.through else length, "diameter": length / 200}
            found |= {"damping": CALMING / math.sqrt(length), "links": len(builder.parts)}
        case Cable() if builder.route:
            found["length"] = builder.route.length
            found["path"] = [
                {"radius": end.part.outline.radius or None, "at": pair(end.pose.centre)}
                for end in builder.ends.values()
            ]
        case Belt():
            found["radius_a"], found["radius_b"] = map(abs, element._radii(builder))
        case Gears():
            radii = found["radius_a"], found["radius_b"] = [abs(each) for each in element._radii(builder)]
            found["module"] = 2 * radii[0] / float(element.teeth_a) if element.teeth_a else PLAY * min(radii)
        case Rack():
            found["radius"] = element._radius(builder)
            found["module"] = PLAY * found["radius"]
        case Drag():
            part = builder.a.part
            found["at"] = pair(part.pose.point(part.hull.centre))
            if part.circular:  # any other shape's area changes as it turns
                found["area"] = math.pi * part.hull.ball**2 or 2 * part.outline.radius * part.hull.thickness or None
    return found
