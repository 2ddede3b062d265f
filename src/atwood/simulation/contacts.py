"""The points at which bodies touch, as data. Vectors are (x, y) in world axes, in SI."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from atwood.geometry.points import Coordinates, pair
from atwood.kernel.records import CONTACT_CONSTRAINTS, ROLLING, SLIDING, ReferenceFace
from atwood.simulation.engine import Engine
from atwood.simulation.heaps import pressures


@dataclass(frozen=True, slots=True)
class Contact:
    """A point at which two bodies touch. `normal` points from b into a, and the forces are those on a."""

    a: str
    b: str
    point: Coordinates
    normal: Coordinates
    normal_force: float
    friction: Coordinates
    sliding: bool


def seen_from(body: int, a: int, wrench: Any) -> tuple[complex, complex, float]:
    """A wrench's force, point and couple on either of its bodies."""
    force, couple, couple_b, point, point_b = wrench.item()
    return (force, point, couple + 0.0) if body == a else (-force, point_b, couple_b + 0.0)


def contact_constraints(engine: Engine) -> Any:
    """A row of constraints for each contact."""
    first = engine.memory.model["joint_constraints"]
    return engine.memory["constraints"][first : first + CONTACT_CONSTRAINTS * engine.progress["contacts"]].reshape(
        -1, CONTACT_CONSTRAINTS
    )


def touching_points(constraints: Any) -> Iterator[tuple[Any, float]]:
    """Each stop that touches, and its share of the contact's one friction: that of its normal force."""
    total = constraints["reaction"][:SLIDING].sum()
    for stop in constraints[:SLIDING]:
        if stop["state"]["touching"]:
            yield stop, float(stop["reaction"] / total) if total else 0.0


def contacts(engine: Engine) -> list[Contact]:
    engine.observe()
    found, parts, now = [], engine.model.lowered.parts, engine.memory["bodies"]["now"]
    for contact, constraints in zip(engine.memory["contacts"], contact_constraints(engine), strict=False):
        a, b, sliding = (
            constraints[ROLLING]["coordinate"]["a"],
            constraints[ROLLING]["coordinate"]["b"],
            constraints[SLIDING],
        )
        carrier = contact["axis"]["reference"]
        friction = seen_from(a, sliding["coordinate"]["a"], sliding["wrench"])[0]
        slips = bool(sliding["state"]["slip"] and sliding["state"]["engaged"])
        for stop, share in touching_points(constraints):
            point = stop["wrench"]["point"]
            if carrier < ReferenceFace.HOLE_A:
                normal = contact["axis"]["normal"] * (1, now["rotor"][a], now["rotor"][b])[carrier]
            else:
                ring = stop["coordinate"]["b"]
                outwards = point - now["position"][ring] - now["rotor"][ring] * stop["coordinate"]["anchor_b"]
                normal = outwards if carrier == ReferenceFace.HOLE_A else -outwards
            where = pair(point), pair(normal / abs(normal))
            found.append(
                Contact(parts[a].label, parts[b].label, *where, float(stop["reaction"]), pair(share * friction), slips)
            )
    for each in pressures(engine):
        names, where = (parts[each.a].label, parts[each.b].label), (pair(each.point_a), pair(each.normal))
        found.append(Contact(*names, *where, each.normal_force, pair(each.friction), each.slips))
    return found
