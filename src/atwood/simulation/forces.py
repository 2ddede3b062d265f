"""Free-body diagrams, as data. Vectors are (x, y) in world axes, in SI."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from atwood.geometry.points import pair
from atwood.kernel.gravitation import field
from atwood.kernel.records import NOTHING, ROLLING, SLIDING
from atwood.kernel.vectors import cross, dot
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.parts import Part
from atwood.simulation.contacts import contact_constraints, seen_from, touching_points
from atwood.simulation.engine import Engine
from atwood.simulation.free_bodies import AppliedForce, FreeBody
from atwood.simulation.heaps import pressures
from atwood.simulation.routes import waypoints_of

CONTACT_ROLES = ("normal", "normal", "friction", "rolling resistance")
PASSING_ROLES = ("stop", "jam", "radial force", "load")  # shown only while they carry something


def free_body(engine: Engine, part: Part) -> FreeBody:
    engine.observe(with_null_space=True)
    body = engine.memory["bodies"][part.index]
    centre = pair(body["now"]["position"])
    forces = [
        *element_forces(engine, part),
        *shown_forces(engine, part),
        *cable_forces(engine, part),
        *fluid_forces(engine, part),
        *distant_forces(engine, part),
        *contact_forces(engine, part),
        *heap_forces(engine, part),
    ]
    if part.mass and engine.model.gravity:
        forces.insert(0, AppliedForce("world", "weight", pair(part.mass * engine.model.gravity), centre))
    acceleration = pair(body["acceleration"]), float(body["angular_acceleration"])
    return FreeBody(part.name, engine.time, centre, part.mass, part.inertia, *acceleration, tuple(forces), part.free)


def is_unique(constraints: Any) -> bool:
    return bool((abs(constraints["null_reaction"]) <= constraints["min_null_reaction"]).all())


def element_forces(engine: Engine, part: Part) -> Iterator[AppliedForce]:
    constraints = engine.memory["constraints"][: engine.memory.model["joint_constraints"]]
    attached = (
        (constraints["coordinate"]["a"] == part.index) | (constraints["coordinate"]["b"] == part.index)
    ) & ~constraints["state"]["broken"]
    groups = defaultdict(list)
    points: dict[str, complex] = {}
    for index in np.flatnonzero(attached):
        constraint = engine.model.lowered.constraints[index]
        if constraint.role and (constraint.role not in PASSING_ROLES or constraints[index]["reaction"]):
            groups[constraint.owner, constraint.role].append(index)
    for (owner, role), indices in groups.items():
        parts = [
            seen_from(part.index, constraint["coordinate"]["a"], constraint["wrench"])
            for constraint in constraints[indices]
        ]
        # An element's forces are all shown at one point, that of its first constraint here; so are its pure torques.
        point = points.setdefault(owner, parts[0][1])
        force = sum(each[0] for each in parts)
        torque = math.fsum(couple + moment(at - point, each) for each, at, couple in parts)
        yield AppliedForce(owner, role, pair(force), pair(point), torque, is_unique(constraints[indices]))


def moment(arm: complex, force: complex) -> float:
    """Zero for an arm that is only round-off, or that lies along the force."""
    turning = float(cross(arm, force))
    return 0.0 if abs(turning) <= 1e-12 * abs(force) * (1.0 + abs(arm)) else turning


def shown_forces(engine: Engine, part: Part) -> Iterator[AppliedForce]:
    for name, mounted in engine.model.elements.items():
        for shown in (each for each in mounted.builder.shown if each.part is part):
            force, point = ((engine.value(each.x), engine.value(each.y)) for each in (shown.force, shown.point))
            yield AppliedForce(
                name, shown.role, force, point, unique=is_unique(constraints_of(engine, mounted.builder))
            )


def constraints_of(engine: Engine, builder: ElementBuilder) -> Any:
    return engine.memory["constraints"][builder.constraints[0].index : builder.constraints[-1].index + 1]


def cable_forces(engine: Engine, part: Part) -> Iterator[AppliedForce]:
    """A pull where each span meets the body, and what the cable that lies on a wheel weighs and takes to turn."""
    for name, mounted in engine.model.elements.items():
        if not mounted.builder.route or (constraints := constraints_of(engine, mounted.builder))[0]["state"]["broken"]:
            continue
        points = [point for point in waypoints_of(engine.memory, mounted.builder.route) if not point["lifted"]]
        unique, burdens = is_unique(constraints), []
        for start, end in pairwise(points):
            pulls = [
                (
                    point["pull_in" if point is end else "pull_out"],
                    point["centre"] - 1j * start["along"] * point["radius"],
                )
                for point in (start, end)
                if point["body"] == part.index
            ]
            if len(pulls) == 2:  # a span that stays on the body gives it only its weight and inertia
                burdens += [(force, at, 0.0) for force, at in pulls]
            elif pulls:
                yield AppliedForce(name, "tension", pair(pulls[0][0]), pair(pulls[0][1]), unique=unique)
            if start["body"] == part.index:
                burdens.append((start["burden"], start["centre"], float(start["burden_couple"])))
        if mounted.builder.route.settings["density"] and any(force for force, _, _ in burdens):
            point = burdens[-1][1]
            torque = math.fsum(couple + cross(at - point, force) for force, at, couple in burdens)
            yield AppliedForce(
                name, "cable's mass", pair(sum(each[0] for each in burdens)), pair(point), torque, unique
            )


Load = tuple[str, complex, complex, float]  # its role, force, point and couple


def fluid_forces(engine: Engine, part: Part) -> Iterator[AppliedForce]:
    body = engine.memory["bodies"][part.index]
    centre, contents = body["now"]["position"], body["state"]["contents"]
    turning = 1j * body["angular_acceleration"] - body["now"]["spin"] ** 2
    for index in part.immersions:
        flow, owner = engine.memory["immersions"][index], engine.model.lowered.immersions[index].owner
        drag, waves, hull = flow["drag"], flow["waves"], flow["hull"]
        arm, lever = body["now"]["rotor"] * hull["centre"], body["now"]["rotor"] * contents["centre"]
        added = 0.0 if flow["enclosed"] else flow["added_density"] * flow["volume"] + flow["trapped"]
        carries = hull["capacity"] > 0 and flow["pool_number"] == contents["pool"] and not flow["off"]
        carried = carries * flow["density"] * hull["thickness"] * contents["area"]
        lift = -flow["density"] * flow["volume"] * flow["gravity"]
        change = body["acceleration"] + 1j * body["angular_acceleration"] * lever
        along = 1j * body["now"]["rotor"] * contents["down"]
        weight = flow["burden"] - carried * (change - contents["share"] * dot(along, change) * along)
        pressures = [("buoyancy", lift, drag["point"], 0.0), ("contents", weight, centre + lever, 0.0)]
        for role, force, point, torque in (
            *(on_plate(flow, centre, pressures) if flow["vessel"] != NOTHING else pressures),
            ("drag", drag["force"], drag["point"], drag["couple"]),
            ("lift", flow["magnus"], drag["point"], 0.0),
            ("wave damping", waves["force"], waves["point"], waves["couple"]),
            ("added mass", flow["slam"] - added * (body["acceleration"] + arm * turning), centre + arm, 0.0),
        ):
            if force or torque:
                yield AppliedForce(owner, role, pair(force), pair(point), float(torque) + 0.0)


def on_plate(flow: Any, centre: complex, pressures: list[Load]) -> list[Load]:
    """A plate has one pressure from all its faces. Of the hull's own lift and contents, little or nothing is left."""
    force = flow["pressure"]["force"] + sum(each for _, each, _, _ in pressures)
    torque = flow["pressure"]["couple"] + sum(cross(point - centre, each) for _, each, point, _ in pressures)
    is_left = abs(force) + abs(torque) / flow["reach"] > 1e-9 * sum(abs(each) for _, each, _, _ in pressures)
    return [("buoyancy" if flow["volume"] else "contents", force, centre, torque)] if is_left else []


def distant_forces(engine: Engine, part: Part) -> Iterator[AppliedForce]:
    lowered, positions = engine.model.lowered, engine.memory["bodies"]["now"]["position"]
    cores, pulls = (
        dict(engine.memory["attractors"][["body", "core"]].tolist()),
        defaultdict[tuple[str, str], complex](complex),
    )
    for other in (lowered.parts[index] for index in cores if part.index in cores and index != part.index):
        offset = complex(positions[other.index] - positions[part.index])
        strengths = {
            "gravitation": lowered.gravitational_constant * part.mass * other.mass,
            "electric": -lowered.coulomb_constant * part.charge * other.charge,
        }
        for role in (role for role, strength in strengths.items() if strength and offset):
            pulls[other.label, role] += strengths[role] * field(offset, max(cores[part.index], cores[other.index]))
    if part.charge and lowered.electric_field:
        pulls["world", "electric"] = part.charge * lowered.electric_field
    if part.charge and lowered.magnetic_field:
        velocity = complex(engine.memory["bodies"]["now"]["velocity"][part.index])
        pulls["world", "magnetic"] = -1j * part.charge * lowered.magnetic_field * velocity
    for (source, role), force in pulls.items():
        yield AppliedForce(source, role, pair(force), pair(positions[part.index]))


def contact_forces(engine: Engine, part: Part) -> Iterator[AppliedForce]:
    rows, index = contact_constraints(engine), part.index
    ends = rows[:, ROLLING]["coordinate"]
    for constraints in rows[(ends["a"] == index) | (ends["b"] == index)]:
        sliding, rolling = constraints[SLIDING], constraints[ROLLING]
        other = engine.model.lowered.parts[rolling["coordinate"]["a"] + rolling["coordinate"]["b"] - index].label
        friction = seen_from(index, sliding["coordinate"]["a"], sliding["wrench"])[0]
        resistance = seen_from(index, rolling["coordinate"]["a"], rolling["wrench"])[2]
        for stop, share in touching_points(constraints):
            normal, point, _ = seen_from(index, stop["coordinate"]["a"], stop["wrench"])
            if share:
                yield AppliedForce(other, "normal", pair(normal), pair(point), unique=is_unique(stop))
            for slot, force, torque in ((SLIDING, friction, 0.0), (ROLLING, 0j, resistance)):
                if share and constraints[slot]["friction"]:
                    role, unique = CONTACT_ROLES[slot], is_unique(constraints[slot])
                    yield AppliedForce(other, role, pair(share * force), pair(point), share * torque, unique)


def heap_forces(engine: Engine, part: Part) -> Iterator[AppliedForce]:
    for each in pressures(engine, part.index):
        sign, other, point = (1, each.b, each.point_a) if each.a == part.index else (-1, each.a, each.point_b)
        forces = (each.normal * each.normal_force, 0.0), (each.friction, 0.0), (0j, each.torque)
        for role, (force, torque) in zip(CONTACT_ROLES[1:], forces, strict=True):
            if force or torque:
                source = engine.model.lowered.parts[other].label
                yield AppliedForce(source, role, pair(sign * force), pair(point), sign * torque + 0.0, unique=False)
