"""Shares the pressure in a welded hull's hollows among its plates, so that the welds bear it.

Each plate is buoyed as if it were wet all over. So a face in a dry hollow must have that pressure taken off again, and
a face under contents must have theirs put on. The hull's own immersion has given the sum of all this to one plate, and
here takes it back.
"""

from atwood.kernel.declare import kernel, small
from atwood.kernel.fluids.contents import carried_mass
from atwood.kernel.fluids.hollows import perimeter_at
from atwood.kernel.fluids.outlines import arc_within, is_below, next_crossing, point_at
from atwood.kernel.fluids.puddles import levelling, mark_contents
from atwood.kernel.fluids.records import Arc, Immersion
from atwood.kernel.fluids.submerged import submerge
from atwood.kernel.vectors import Vec, cross, dot, left, length, scaled
from atwood.kernel.world import World


@kernel
def share_pressure(w: World, immersion: Immersion) -> None:
    """Write the `pressure` of a plate, or of the hull."""
    vessel = w.model.immersions[immersion.vessel]
    keel, force, moment = w.state.bodies[vessel.body], 0j, 0.0
    submerge(w, vessel)
    if vessel.volume > 0.0 and not vessel.enclosed:
        low, high = vessel.pool.low.imag - keel.now.position.imag, vessel.pool.high.imag - keel.now.position.imag
        push, turn = press_on(w, immersion, keel.now.rotor, low, high)
        force, moment = scaled(push, -length(w.model.gravity)), -turn * length(w.model.gravity)
    if carried_mass(w, vessel) > 0.0:
        contents, rotor = keel.state.contents, levelling(keel.state.contents.down)
        mark_contents(w, vessel, contents)
        push, turn = press_on(w, immersion, rotor, -vessel.reach, contents.level)
        force += scaled(keel.now.rotor * rotor.conjugate() * push, contents.gravity)
        moment += turn * contents.gravity
    moment += cross(keel.now.position - w.state.bodies[immersion.body].now.position, force)
    factor = vessel.density * vessel.hull.thickness * (-1.0 if immersion.welded else 1.0)
    immersion.pressure.force, immersion.pressure.couple = scaled(force, factor), moment * factor


@kernel
def press_on(w: World, immersion: Immersion, rotor: Vec, low: float, high: float) -> tuple[Vec, float]:
    """The force of a pressure that equals the depth in a layer, on the inner faces just traced; and its moment."""
    vessel, up, force, moment = w.model.immersions[immersion.vessel], left(rotor.conjugate()), 0j, 0.0
    for i in range(vessel.hull.first, vessel.hull.end):
        arc = w.model.arcs[i]
        done = 0.0 if immersion.welded or arc.plate == immersion.body else 1.0
        while done < 1.0:
            end = min(next_crossing(arc, up, low, done), next_crossing(arc, up, high, done))
            if is_below(arc, up, high, done, end) and perimeter_at(w, arc, done).inner:
                p, q = rotor * point_at(arc, done), rotor * point_at(arc, end)
                first, last = high - max(p.imag, low), high - max(q.imag, low)
                force += scaled(left(q - p), 0.5 * (first + last))
                moment += 0.5 * dot(p, q - p) * (first + last) + dot(q - p, q - p) * (first + 2.0 * last) / 6.0
                if arc.sweep != 0.0 and not is_below(
                    arc, up, low, done, end
                ):  # it differs from its chord by a buoyancy
                    area, lever = segment_of(arc, done, end, rotor, 2.0 * vessel.reach)
                    force, moment = force + complex(0.0, area), moment + lever.real
            done = end
    return force, moment


@small
def segment_of(arc: Arc, start: float, end: float, rotor: Vec, reach: float) -> tuple[float, Vec]:
    """The area between a piece of an arc and its chord, and its first moment."""
    p, q = rotor * point_at(arc, start), rotor * point_at(arc, end)
    area, moment = arc_within(arc, start, end, rotor, complex(-reach, -reach), complex(reach, reach))
    return area - 0.5 * cross(p, q), moment - scaled(p + q, cross(p, q) / 6.0)
