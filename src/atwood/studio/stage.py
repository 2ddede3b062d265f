"""What the browser needs to draw and edit a scene, and that stays the same from frame to frame."""

import dataclasses
import re
from itertools import islice
from typing import Any

from atwood.base.text import plain_signs
from atwood.base.units import is_unit, parse_unit
from atwood.figure.marks import Mark
from atwood.scene.model import Model
from atwood.scene.parameters import unit_of
from atwood.schema.declared import Data
from atwood.studio.arranging import frame_of, freedom, mechanisms
from atwood.studio.defaults import defaults
from atwood.studio.hulls import hull
from atwood.studio.readings import Noise, swings

MOST_OFFERED = 1000  # measures, as suggestions
LITERAL = re.compile(r"\s*[-+]?[\d.]+(?:[eE][-+]?\d+)?\s*(\S*)\s*")


def plain(value: Any, is_vector: bool = False) -> Any:
    """Marks and their parts as JSON data. Python lets a real number stand for a vector, but the browser does not."""
    if isinstance(value, tuple | list):
        return [plain(item, is_vector) for item in value]
    if dataclasses.is_dataclass(value):
        fields = dataclasses.fields(value)
        return {each.name: plain(getattr(value, each.name), "complex" in str(each.type)) for each in fields}
    return [value.real, value.imag] if is_vector else value


def picture(model: Model) -> Data:
    """The marks, each with the body or element that it shows, and the poses that they start in."""
    owned: dict[str, list[Mark]] = {name: body.draw(part, part.velocity) for name, (body, part) in model.bodies.items()}
    owned |= {name: mounted.element.draw(mounted.builder) for name, mounted in model.elements.items()}
    owned["world"] = model.field_marks()
    poses = model.poses(model.document.state)
    return {
        "marks": [plain(mark) | {"mark": type(mark).__name__, "owner": name} for name in owned for mark in owned[name]],
        "parts": [part.name for part in model.lowered.parts],
        "poses": [each for pose in poses for each in (pose.centre.real, pose.centre.imag, pose.angle)],
    }


def stage(model: Model, noise: Noise) -> Data:
    joined = mechanisms(model)
    return picture(model) | {
        "assembled": {name: frame_of(end.part, end.part.pose) for name, end in model.drawn.items()},
        "mechanisms": joined,
        "freedom": freedom(model, joined),
        "step": model.step,
        "start": model.document.state.time if model.document.state else 0.0,
        "free": [name for name, (_, part) in model.bodies.items() if part.free],
        "hulls": {name: hull(part) for name, (body, part) in model.bodies.items() if body.shape},
        "defaults": defaults(model),
        "swings": swings(model),
        "noise": noise,
        "masses": {name: part.mass for name, (_, part) in model.bodies.items()},
        "approximations": {name: each.element.approximations() for name, each in model.elements.items()},
        "measures": list(
            islice((text for text in model.scope if "." in text or text in model.document.variables), MOST_OFFERED)
        ),
        "values": {
            "bodies": {name: body.written() for name, (body, _) in model.bodies.items()},
            "elements": {name: element.written() for name, element in model.resolved.items()},
        },
        "parameters": {name: slider(model, name) for name in model.parameters.values},
    }


def slider(model: Model, name: str) -> Data:
    """A parameter's value and range in the unit that it is written in. Only a plain quantity slides."""
    parameters = model.parameters
    declared = parameters.declared[name]
    literal = LITERAL.fullmatch(plain_signs(str(declared.value)))
    slides = bool(literal and is_unit(literal[1]))
    unit = literal[1] if literal and slides else unit_of(parameters.types[name])
    factor = parse_unit(unit).factor
    low, high = (
        None if limit is None else parameters.like(name, limit) / factor for limit in (declared.min, declared.max)
    )
    return {"value": parameters.values[name] / factor, "unit": unit, "min": low, "max": high, "slides": slides}
