"""Newton's gravitation between centres of mass. Within the larger of two bodies it falls to zero, as in a ball."""

from atwood.kernel.cables.strands import motion_of
from atwood.kernel.declare import kernel, small
from atwood.kernel.records import BodyType
from atwood.kernel.vectors import Vec, clamp, dot, length, scaled
from atwood.kernel.world import World


@small
def field(offset: Vec, core: float) -> Vec:
    """The pull of a unit mass at an offset, over G."""
    return scaled(offset, 1.0 / max(length(offset), core) ** 3)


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
    """Give each attractor the sum of the others' pulls."""
    free = locate_attractors(w)
    for i in range(len(w.model.attractors)):
        this, total = w.model.attractors[i], 0j
        for j in range(min(i, free)):
            that = w.model.attractors[j]
            pull = field(that.position - this.position, max(this.core, that.core))
            pull = scaled(pull, w.model.gravitational_constant * this.mass * that.mass)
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
            if 4.0 * dot(chord, chord) > dot(start, start):
                nearest = length(start - scaled(chord, clamp(dot(start, chord) / dot(chord, chord), -1.0, 0.0)))
                nearest = max(nearest, this.core, that.core)
                if length(chord) > nearest:  # a flyby at the distance b and the speed v gives 2Gm / bv
                    most = max(most, 2.0 * max(this.mass, that.mass) * interval / (nearest * length(chord)))
    return w.model.gravitational_constant * most


@kernel
def binding_energy(w: World) -> float:
    free, total = locate_attractors(w), 0.0
    for i in range(len(w.model.attractors)):
        this = w.model.attractors[i]
        for j in range(min(i, free)):
            that = w.model.attractors[j]
            distance, core = length(that.position - this.position), max(this.core, that.core)
            depth = 1.0 / distance if distance >= core else (1.5 - 0.5 * (distance / core) ** 2) / core
            total -= w.model.gravitational_constant * this.mass * that.mass * depth
    return total
