"""Gears, racks and belts. Each is three constraints: the mesh that it holds, the push that follows, and a stop.

The stop's coordinate is how far the two sides have parted. The mesh lets go beyond its `play`, or past a rack's end.
"""

import math

from atwood.kernel.collide.contacts import constraint_of, refit, release
from atwood.kernel.collide.manifold import collide
from atwood.kernel.coordinates import arms, has_face, is_polar, noise, value
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import ANGLE_STRAIN
from atwood.kernel.records import ROLLING, Constraint, Coordinate
from atwood.kernel.scratch import Island
from atwood.kernel.vectors import cross, direction, dot, left, scaled
from atwood.kernel.world import World, constraint_at


@small
def is_mesh(constraint: Constraint) -> bool:
    return constraint.mesh.play > 0.0 and not constraint.state.broken


@small
def is_beside(w: World, slip: Constraint, stop: Constraint) -> bool:
    """Whether the stop stands between the two: a pinion that has left its rack may pass the end of it."""
    coordinate = stop.coordinate
    over = abs(cross(w.state.bodies[coordinate.b].now.rotor * coordinate.axis, arms(w, coordinate)[2])) <= stop.extent
    return not has_face(coordinate) or (over and value(w, coordinate) >= -slip.mesh.play)


@small
def should_mesh(w: World, index: int) -> bool:
    slip, stop = w.state.constraints[index], w.state.constraints[w.state.constraints[index].mesh.stop]
    return is_beside(w, slip, stop) and value(w, stop.coordinate) <= slip.mesh.play


@kernel
def needs_remeshing(w: World, island: Island) -> bool:
    """Whether any mesh has come into or out of engagement."""
    for i in range(island.first_constraint, island.end_joint):
        constraint = constraint_at(w, i)
        if is_mesh(constraint) and constraint.state.engaged != should_mesh(w, w.scratch.island_constraints[i]):
            return True
    return False


@kernel
def remesh(w: World, index: int, afresh: bool) -> bool:
    """Engage or release a mesh to suit the present pose, and rezero its slip. Returns whether the two have just met."""
    slip, stop, meshes = (
        w.state.constraints[index],
        w.state.constraints[w.state.constraints[index].mesh.stop],
        should_mesh(w, index),
    )
    met, coordinate = meshes and not slip.state.engaged, slip.coordinate
    if is_polar(coordinate) and (not meshes or met or dot(coordinate.axis, arms(w, coordinate)[2]) < 0.0):
        turn_axis(w, coordinate)
    drift = value(w, coordinate)
    # Planets' round-offs differ, and would strain each other.
    if met or afresh or abs(drift) < ANGLE_STRAIN * noise(w, coordinate):
        coordinate.offset += drift
    if not meshes:
        release(slip.state)
    slip.state.engaged, stop.state.broken = meshes, not is_beside(w, slip, stop)
    if stop.state.broken:
        release(stop.state)
    return met


@small
def turn_axis(w: World, coordinate: Coordinate) -> None:
    """Read the bearing from where it now points, so that it never wraps."""
    axis = direction(arms(w, coordinate)[2])
    coordinate.offset += (coordinate.turn_a + coordinate.turn_b) * math.atan2(
        cross(coordinate.axis, axis), dot(coordinate.axis, axis)
    )
    coordinate.axis = axis


@kernel
def wind_back(w: World, coordinate: Coordinate) -> None:
    """A belt's span is a rack on its wheel. Move it back along itself, to where it lies between the wheels."""
    now = w.state.bodies[coordinate.b].now
    along = now.rotor * coordinate.axis
    travel = dot(along, arms(w, coordinate)[2])
    now.position += scaled(along, travel)
    now.velocity += scaled(left(along), travel * now.spin)
    coordinate.offset -= travel


@kernel
def update_meshes(w: World, island: Island) -> bool:
    """Update the island's meshes and belts for the pose that it has reached. Returns whether any two have just met."""
    met = False
    for i in range(island.first_constraint, island.end_joint):
        constraint = constraint_at(w, i)
        if is_mesh(constraint):
            met = remesh(w, w.scratch.island_constraints[i], False) or met
        elif constraint.endless:
            wind_back(w, constraint.coordinate)
    for i in range(island.first_contact, island.end_contact):
        index = w.scratch.island_contacts[i]
        pair = constraint_of(w, index, ROLLING).coordinate
        if w.state.bodies[pair.a].massless or w.state.bodies[pair.b].massless:
            collide(w, w.state.contacts[index], w.scratch.probe)
            refit(w, index, w.scratch.probe)
    return met
