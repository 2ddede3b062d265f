"""The impulses that bodies have taken, as data."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from atwood.geometry.points import Coordinates, pair
from atwood.scene.model import Model
from atwood.simulation.contacts import seen_from
from atwood.simulation.engine import MOST_IMPULSES, Engine
from atwood.simulation.forces import CONTACT_ROLES, moment


@dataclass(frozen=True, slots=True)
class Impact:
    """An impulse (N·s) at a point and an angular one (N·m·s) that a body took in no time at all."""

    time: float
    body: str
    source: str
    role: str
    impulse: Coordinates
    point: Coordinates
    angular_impulse: float = 0.0


def impacts(engine: Engine) -> list[Impact]:
    return impacts_in(engine.model, engine.memory["impulses"][: min(engine.progress["impulses"], MOST_IMPULSES)])


def impacts_in(model: Model, entries: NDArray[Any]) -> list[Impact]:
    """Each logged impulse, once for each of its bodies. An element's x and y make one."""
    parts, constraints = model.lowered.parts, model.lowered.constraints
    found: list[Impact] = []
    merged: dict[tuple[float, int, str, str], int] = {}
    for entry in entries:
        time, constraint, a, b = (entry[field].item() for field in ("time", "constraint", "a", "b"))
        for body, other in ((a, b), (b, a)) if a != b else ():
            source, role = (
                (constraints[constraint].owner, constraints[constraint].role or "tension")
                if constraint >= 0
                else (parts[other].label, CONTACT_ROLES[-1 - constraint])
            )
            impulse, point, angular = seen_from(body, a, entry["wrench"])
            place = merged.setdefault((time, body, source, role), len(found)) if constraint >= 0 else len(found)
            if place < len(found):
                earlier = found[place]
                kept = complex(*earlier.point) if any(earlier.impulse) else point
                angular += earlier.angular_impulse + moment(point - kept, impulse)
                impulse, point = impulse + complex(*earlier.impulse), kept
            found[place : place + 1] = [
                Impact(time, parts[body].name, source, role, pair(impulse), pair(point), angular)
            ]
    return [impact for impact in found if impact.body in model.bodies]
