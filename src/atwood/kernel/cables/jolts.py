"""Carries a heavy cable's momentum through a change of route, which is a plastic impact and so adds no energy.

Spans are straight, so meeting or leaving something changes how their mass can move. Each lump remembers in `speeds` how
its material moved before, and the impact that follows starts from that.
"""

import math
from typing import NamedTuple

from atwood.kernel.cables.lumps import ACROSS, ALONG, LUMPS, MEAN_X, MEAN_Y, SAG, STRETCH, speed_of, update_flow
from atwood.kernel.cables.records import Cable, Waypoint
from atwood.kernel.cables.strands import onward
from atwood.kernel.declare import kernel, small
from atwood.kernel.limits import TINY
from atwood.kernel.records import NOTHING
from atwood.kernel.vectors import Vec, dot, into, scaled
from atwood.kernel.world import World


class Piece(NamedTuple):
    """The motion of a straight piece of cable."""

    mass: float
    mean: Vec
    spread: Vec  # how much faster its end moves than its start
    stretching: float  # the part of that, along it, which is elastic
    sinking: float
    energy: float  # about its mean


@kernel
def remember_speeds(w: World, cable: Cable) -> None:
    """Before the route of an updated cable changes."""
    update_flow(w, cable)
    point = w.state.waypoints[cable.first]
    while point.next != NOTHING:
        for slot in range(LUMPS):
            point.speeds[slot] = speed_of(w, cable, point, slot).value
        point.jolted, point = True, onward(w, point)


@kernel
def piece_of(point: Waypoint) -> Piece:
    """Its span, by the speeds that it remembers."""
    speeds, energy = point.speeds, 0.0
    for slot in range(ACROSS, LUMPS):
        energy += 0.5 * point.masses[slot] * speeds[slot] * speeds[slot]
    mean, spread = complex(speeds[MEAN_X], speeds[MEAN_Y]), complex(speeds[ALONG] + speeds[STRETCH], speeds[ACROSS])
    return Piece(max(point.masses[MEAN_X], TINY), mean, point.along * spread, speeds[STRETCH], speeds[SAG], energy)


@kernel
def joined(a: Piece, b: Piece) -> Piece:
    """Two pieces in line, with the even spread that fits them best."""
    mass, lead = a.mass + b.mass, b.mean - a.mean
    first, second = a.mass / mass, b.mass / mass
    return Piece(
        mass,
        a.mean + scaled(lead, second),
        scaled(lead, 6.0 * first * second) + scaled(a.spread, first * first) + scaled(b.spread, second * second),
        a.stretching + b.stretching,
        first * a.sinking + second * b.sinking,
        a.energy + b.energy + 0.5 * mass * first * second * dot(lead, lead),
    )


@small
def take_part(point: Waypoint, whole: Piece, start: float, end: float, factor: float) -> None:
    """Give a span the speeds of the part between two shares of a piece, with a factor on its motion about the mean."""
    mean = whole.mean + scaled(whole.spread, factor * 0.5 * (start + end - 1.0))
    spread, speeds = into(point.along, scaled(whole.spread, factor * (end - start))), point.speeds
    speeds[MEAN_X], speeds[MEAN_Y], speeds[SAG] = mean.real, mean.imag, factor * whole.sinking
    speeds[STRETCH], speeds[ACROSS] = factor * (end - start) * whole.stretching, spread.imag
    speeds[ALONG], point.jolted = spread.real - speeds[STRETCH], True


@small
def allowed(energy: float, most: float) -> float:
    """The factor on speeds that keeps their energy within a bound."""
    return math.sqrt(most / energy) if energy > most else 1.0


@kernel
def give_to_one(point: Waypoint, whole: Piece) -> None:
    """After `update_flow`: let a span start from the motion of the two that it replaces."""
    take_part(point, whole, 0.0, 1.0, 1.0)
    take_part(point, whole, 0.0, 1.0, allowed(piece_of(point).energy, whole.energy))


@kernel
def give_to_two(w: World, cable: Cable, first: Waypoint, whole: Piece) -> None:
    """After `update_flow`: let a span and the next start from the motion of the one that they replace."""
    second, factor = onward(w, first), 1.0
    share = first.masses[MEAN_X] / max(first.masses[MEAN_X] + second.masses[MEAN_X], TINY)
    for slot in range(MEAN_X):
        second.speeds[slot] = speed_of(w, cable, second, slot).value
    for _ in range(2):
        take_part(first, whole, 0.0, share, factor)
        take_part(second, whole, share, 1.0, factor)
        factor = allowed(joined(piece_of(first), piece_of(second)).energy, whole.energy)
