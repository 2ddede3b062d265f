"""Forces at a distance, on centres of mass: Newton's gravitation, Coulomb's law, and uniform fields on charges.

Within the larger of two bodies, the force between them falls to zero, as in a ball.
"""

import math

from atwood.kernel.cables.strands import motion_of
from atwood.kernel.declare import kernel, small
from atwood.kernel.records import Attractor, BodyType
from atwood.kernel.vectors import Vec, clamp, dot, left, length, scaled
from atwood.kernel.world import World


@small
def field(offset: Vec, core: float) -> Vec:
    """The pull of a source at an offset, for each unit of their strength."""
    return scaled(offset, 1.0 / max(length(offset), core) ** 3)


@small
def strength(w: World, this: Attractor, that: Attractor) -> float:
    """Their attraction, times the square of their distance."""
    gravitation = w.model.gravitational_constant * this.mass * that.mass
    return gravitation - w.model.coulomb_constant * this.charge * that.charge


@kernel
def locate_attractors(w: World) -> int:
    """Returns how many are free. Those come first, so each pair that matters is some i with a j < min(i, that)."""
    free = 0
    for i in range(len(w.model.attractors)):
        this, body = w.model.attractors[i], w.state.bodies[w.model.attractors[i].body]
        this.mass, this.position = body.mass, body.now.position
        this.start, free = motion_of(w, this.body, True).position, free + (body.type == BodyType.FREE)
    return free


@kernel
def attract(w: World) -> None:
    """Give each attractor the sum of the others' pulls, and Lorentz's force q·(E + v × B)."""
    free = locate_attractors(w)
    for i in range(len(w.model.attractors)):
        this = w.model.attractors[i]
        turning = scaled(left(w.state.bodies[this.body].now.velocity), w.model.magnetic_field)
        total = scaled(w.model.electric_field - turning, this.charge)
        for j in range(min(i, free)):
            that = w.model.attractors[j]
            if strength(w, this, that) != 0.0:
                pull = scaled(field(that.position - this.position, max(this.core, that.core)), strength(w, this, that))
                total, that.pull = total + pull, that.pull - pull
        this.pull = total
    w.io.effort += len(w.model.attractors) * free // 8


@kernel
def unseen_encounter(w: World, interval: float) -> float:
    """The greatest change of speed by a pair that moves further in the interval than it is apart at its nearest."""
    free, most = locate_attractors(w), 0.0
    for i in range(len(w.model.attractors)):
        this = w.model.attractors[i]
        for j in range(min(i, free)):
            that = w.model.attractors[j]
            start = that.start - this.start
            chord = that.position - this.position - start
            if 4.0 * dot(chord, chord) > dot(start, start) and strength(w, this, that) != 0.0:
                nearest = length(start - scaled(chord, clamp(dot(start, chord) / dot(chord, chord), -1.0, 0.0)))
                nearest = max(nearest, this.core, that.core)
                if length(chord) > nearest:  # a flyby at the distance b and the speed v gives 2·strength / mbv
                    lighter = min(that.mass, this.mass if i < free else math.inf)
                    most = max(
                        most, 2.0 * abs(strength(w, this, that)) / lighter * interval / (nearest * length(chord))
                    )
    return most


@kernel
def binding_energy(w: World) -> float:
    """With that of the free charges in the electric field, which is zero at the origin."""
    free, total = locate_attractors(w), 0.0
    for i in range(len(w.model.attractors)):
        this = w.model.attractors[i]
        total -= this.charge * dot(w.model.electric_field, this.position) if i < free else 0.0
        for j in range(min(i, free)):
            that = w.model.attractors[j]
            if strength(w, this, that) != 0.0:
                distance, core = length(that.position - this.position), max(this.core, that.core)
                depth = 1.0 / distance if distance >= core else (1.5 - 0.5 * (distance / core) ** 2) / core
                total -= strength(w, this, that) * depth
    return total
