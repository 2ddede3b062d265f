"""What follows from how the joints hold wheels in place."""

from collections import defaultdict
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from atwood.kernel.coordinates import jacobian_of
from atwood.kernel.records import BodyType, Law
from atwood.lowering.constraints import Constraint, Coordinate, Mesh, breakable_elements
from atwood.lowering.parts import Part, clusters

CLEARANCE = 0.25  # of a mesh's play
ASKEW = 1e-2  # a mesh that the joints let part at less than this share of their speed is meant not to part


def lasting_joints(constraints: list[Constraint]) -> list[Constraint]:
    breakable = breakable_elements(constraints)
    holds = (
        constraint for constraint in constraints if constraint.law == Law.EQUALITY and constraint.owner not in breakable
    )
    return [
        constraint
        for constraint in holds
        if not (constraint.is_mesh or constraint.coordinate.a.owner or constraint.coordinate.b.owner)
    ]


def root_wheels(parts: list[Part], constraints: list[Constraint], filter_heirs: dict[int, list[int]]) -> None:
    """A circle on a fixed shaft, or a belt on two, gets nothing from a fixed body that it touches.

    Rigid bodies leave it open whether the shaft or the touch carries the load, and the touch would brake it.
    """
    rooted = {part.index for part in parts if part.type == BodyType.FIXED}
    for coordinate in (
        constraint.coordinate for constraint in lasting_joints(constraints) if constraint.coordinate.has_world_axis
    ):
        for wheel, anchor, mount in (
            (coordinate.a, coordinate.anchor_a, coordinate.b),
            (coordinate.b, coordinate.anchor_b, coordinate.a),
        ):
            if wheel.round and not anchor and mount.type == BodyType.FIXED:
                rooted.add(wheel.index)
    loose = {heir for body in filter_heirs.keys() - rooted for heir in filter_heirs[body]}
    for index in rooted | ({heir for each in filter_heirs.values() for heir in each} - loose):
        parts[index].settings["stationary"] = True


def give_clearance(parts: list[Part], constraints: list[Constraint], meshes: list[Mesh]) -> None:
    """A gear that can move towards its mate rests on it. One that the joints keep in place must not, or they clash."""
    joints = [constraint.coordinate for constraint in lasting_joints(constraints)] if meshes else []
    coordinates = [*joints, *(mesh.stop.coordinate for mesh in meshes)]
    machine = clusters(
        len(parts), [(each.a.index, each.b.index) for each in coordinates if each.a.free and each.b.free]
    )
    groups: dict[int, list[int]] = defaultdict(list)
    for index, coordinate in enumerate(coordinates):
        groups[machine[(coordinate.a if coordinate.a.free else coordinate.b).index]].append(index)
    for indices in (each for each in groups.values() if each[-1] >= len(joints)):
        rows, count = (
            gradients([coordinates[index] for index in indices]),
            sum(index < len(joints) for index in indices),
        )
        held, stops = rows[:count].T, rows[count:].T
        left = stops - held @ np.linalg.lstsq(held, stops, rcond=1e-9)[0] if held.size else stops
        for index, freedom in zip(indices[count:], np.linalg.norm(left, axis=0), strict=True):
            mesh = meshes[index - len(joints)]
            if freedom < ASKEW:
                push, stop = mesh.push, mesh.stop
                stop.coordinate = replace(
                    stop.coordinate, offset=stop.coordinate.offset - CLEARANCE * mesh.hold.settings["mesh.play"]
                )
                mesh.hold.settings["mesh.play"] *= 1 + CLEARANCE
                push.settings["idle"] = True


def gradients(coordinates: list[Coordinate]) -> NDArray[np.float64]:
    """A row for each, over the x, y and arc of each free body."""
    free = {part.index: part for coordinate in coordinates for part in (coordinate.a, coordinate.b) if part.free}
    columns = {index: 3 * place for place, index in enumerate(free)}
    rows = np.zeros((len(coordinates), 3 * len(free)))
    for row, coordinate in zip(rows, coordinates, strict=True):
        poses = (part.pose for part in (coordinate.a, coordinate.b))
        motions = [SimpleNamespace(position=pose.centre, rotor=pose.rotor, angle=pose.angle) for pose in poses]
        world: Any = SimpleNamespace(state=SimpleNamespace(bodies=[SimpleNamespace(now=motion) for motion in motions]))
        fields = {
            name: getattr(coordinate, name) for name in ("kind", "anchor_a", "anchor_b", "axis", "turn_b", "offset")
        }
        plain: Any = SimpleNamespace(a=0, b=1, turn_a=coordinate.turn, **fields)
        _, along, lever_a, lever_b = jacobian_of(world, plain)
        for part, slope, lever in ((coordinate.a, along, lever_a), (coordinate.b, -along, lever_b)):
            if part.free:
                turning = lever / part.size if part.turns or part.lent_inertia else 0.0
                row[columns[part.index] : columns[part.index] + 3] = slope.real, slope.imag, turning
    return rows
