"""Free-body diagrams, contacts and impacts, as data. Vectors are (x, y) in world axes, in SI."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from atwood.assembly.parts import Part
from atwood.kernel.records import CONTACT_LINKS, ROLLING, SLIDING
from atwood.simulation.engine import Engine

Vector = tuple[float, float]
CONTACT_ROLES = ("normal", "normal", "friction", "rolling resistance")


@dataclass(frozen=True, slots=True)
class AppliedForce:
    """A force at a point, with a pure torque. `source` names an element, the other body of a contact, or "world"."""

    source: str
    role: str
    force: Vector
    point: Vector
    torque: float = 0.0
    unique: bool = True
    """False if other values would balance as well: the scene is statically indeterminate here."""


@dataclass(frozen=True, slots=True)
class FreeBody:
    """Every force on a body at one instant. On a free body they sum to mass · acceleration."""

    body: str
    time: float
    centre: Vector
    mass: float
    inertia: float
    acceleration: Vector
    angular_acceleration: float
    forces: tuple[AppliedForce, ...]

    @property
    def net_force(self) -> Vector:
        return pair(sum(complex(*each.force) for each in self.forces))

    @property
    def net_torque(self) -> float:
        """About the centre of mass."""
        centre = complex(*self.centre)
        return sum(each.torque + cross(complex(*each.point) - centre, complex(*each.force)) for each in self.forces)

    @property
    def unique(self) -> bool:
        return all(each.unique for each in self.forces)


@dataclass(frozen=True, slots=True)
class Contact:
    """A point at which two bodies touch. `normal` points from b into a, and the forces are those on a."""

    a: str
    b: str
    point: Vector
    normal: Vector
    normal_force: float
    friction: Vector
    sliding: bool


@dataclass(frozen=True, slots=True)
class Impact:
    """An impulse (N·s) at a point and an angular one (N·m·s) that a body took in no time at all."""

    time: float
    body: str
    source: str
    role: str
    impulse: Vector
    point: Vector
    angular_impulse: float = 0.0


def pair(vector: complex) -> Vector:
    return float(vector.real) + 0.0, float(vector.imag) + 0.0  # adding zero turns -0 into 0


def cross(a: complex, b: complex) -> float:
    return float((a.conjugate() * b).imag)


def free_body(engine: Engine, part: Part) -> FreeBody:
    engine.observe(with_leeway=True)
    body = engine.memory["bodies"][part.index]
    centre = pair(body["now"]["position"])
    forces = [*element_forces(engine, part), *contact_forces(engine, part)]
    if part.mass and engine.model.gravity:
        forces.insert(0, AppliedForce("world", "weight", pair(part.mass * engine.model.gravity), centre))
    acceleration = pair(body["acceleration"]), float(body["angular_acceleration"])
    return FreeBody(part.name, engine.time, centre, part.mass, part.inertia, *acceleration, tuple(forces))


def seen_from(body: int, a: int, wrench: Any) -> tuple[complex, complex, float]:
    """A wrench's force, point and couple on either of its bodies."""
    force, couple, point, point_b = wrench.item()
    return (force, point, couple) if body == a else (-force, point_b, 0.0 - couple)


def is_unique(links: Any) -> bool:
    return bool((abs(links["leeway"]) <= links["least_leeway"]).all())


def element_forces(engine: Engine, part: Part) -> Iterator[AppliedForce]:
    links = engine.memory["links"][: engine.world["joint_links"]]
    attached = ((links["gauge"]["a"] == part.index) | (links["gauge"]["b"] == part.index)) & ~links["grip"]["broken"]
    groups = defaultdict(list)
    for index in np.flatnonzero(attached):
        link = engine.model.assembly.links[index]
        if link.role and (link.role != "stop" or links[index]["reaction"]):
            groups[link.owner, link.role].append(index)
    for (owner, role), indices in groups.items():
        parts = [seen_from(part.index, link["gauge"]["a"], link["wrench"]) for link in links[indices]]
        # An element's forces all act at one point, that of its first link; its pure torques are shown there too.
        first = links[engine.model.elements[owner].site.links[0].index]
        point = seen_from(part.index, first["gauge"]["a"], first["wrench"])[1]
        force, torque = sum(each[0] for each in parts), sum(each[2] for each in parts)
        yield AppliedForce(owner, role, pair(force), pair(point), torque, is_unique(links[indices]))


def contact_links(engine: Engine) -> Any:
    """A row of links for each contact."""
    first = engine.world["joint_links"]
    return engine.memory["links"][first : first + CONTACT_LINKS * engine.progress["contacts"]].reshape(
        -1, CONTACT_LINKS
    )


def touching_points(links: Any) -> Iterator[tuple[Any, float]]:
    """Each stop that touches, and its share of the contact's one friction: that of its normal force."""
    total = links["reaction"][:SLIDING].sum()
    for stop in links[:SLIDING]:
        if stop["grip"]["touching"]:
            yield stop, float(stop["reaction"] / total) if total else 0.0


def contact_forces(engine: Engine, part: Part) -> Iterator[AppliedForce]:
    rows, index = contact_links(engine), part.index
    ends = rows[:, ROLLING]["gauge"]
    for links in rows[(ends["a"] == index) | (ends["b"] == index)]:
        sliding, rolling = links[SLIDING], links[ROLLING]
        other = engine.model.assembly.parts[rolling["gauge"]["a"] + rolling["gauge"]["b"] - index].name
        friction = seen_from(index, sliding["gauge"]["a"], sliding["wrench"])[0]
        resistance = seen_from(index, rolling["gauge"]["a"], rolling["wrench"])[2]
        for stop, share in touching_points(links):
            normal, point, _ = seen_from(index, stop["gauge"]["a"], stop["wrench"])
            if share:
                yield AppliedForce(other, "normal", pair(normal), pair(point), unique=is_unique(stop))
            for slot, force, torque in ((SLIDING, friction, 0.0), (ROLLING, 0j, resistance)):
                if share and links[slot]["friction"]:
                    role, unique = CONTACT_ROLES[slot], is_unique(links[slot])
                    yield AppliedForce(other, role, pair(share * force), pair(point), share * torque, unique)


def contacts(engine: Engine) -> list[Contact]:
    engine.observe()
    found, parts, rotors = [], engine.model.assembly.parts, engine.memory["bodies"]["now"]["rotor"]
    for contact, links in zip(engine.memory["contacts"], contact_links(engine), strict=False):
        a, b, sliding = links[ROLLING]["gauge"]["a"], links[ROLLING]["gauge"]["b"], links[SLIDING]
        normal = contact["axis"]["normal"] * (1, rotors[a], rotors[b])[contact["axis"]["carrier"]]
        friction = seen_from(a, sliding["gauge"]["a"], sliding["wrench"])[0]
        slips = bool(sliding["grip"]["slip"] and sliding["grip"]["engaged"])
        for stop, share in touching_points(links):
            where = pair(stop["wrench"]["point"]), pair(normal)
            found.append(
                Contact(parts[a].name, parts[b].name, *where, float(stop["reaction"]), pair(share * friction), slips)
            )
    return found


def impacts(engine: Engine) -> list[Impact]:
    """Each logged impulse, once for each of its bodies. An element's x and y make one."""
    parts, links = engine.model.assembly.parts, engine.model.assembly.links
    found: list[Impact] = []
    merged: dict[tuple[float, int, str, str], int] = {}
    for entry in engine.memory["impulses"][: engine.progress["impulses"]]:
        time, link, a, b = (entry[field].item() for field in ("time", "link", "a", "b"))
        for body, other in ((a, b), (b, a)):
            source, role = (
                (links[link].owner, links[link].role) if link >= 0 else (parts[other].name, CONTACT_ROLES[-1 - link])
            )
            impulse, point, angular = seen_from(body, a, entry["wrench"])
            place = merged.setdefault((time, body, source, role), len(found)) if link >= 0 else len(found)
            if place < len(found):
                earlier = found[place]
                impulse, angular = impulse + complex(*earlier.impulse), angular + earlier.angular_impulse
                point = complex(*earlier.point) if any(earlier.impulse) else point
            found[place : place + 1] = [
                Impact(time, parts[body].name, source, role, pair(impulse), pair(point), angular)
            ]
    return [impact for impact in found if impact.body != "world"]
