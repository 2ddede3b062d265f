"""What Python's assembly of a mechanism reads: its coordinates, at any poses (scene/assembly/)."""

import math

from atwood.kernel.coordinates import is_polar, jacobian_of, rate_of
from atwood.kernel.declare import entry
from atwood.kernel.paths import drive_all
from atwood.kernel.slots import find_slots
from atwood.kernel.world import World

READINGS = 7  # for each constraint: value, rate, period, and the four numbers of its Jacobian


@entry
def drive_to(w: World, time: float) -> None:
    drive_all(w, time)


@entry
def read_coordinates(w: World) -> None:
    """Fill `samples` for the constraints in `island_constraints`. A coordinate that never wraps round has period 0."""
    if len(w.model.pieces) > 0:
        find_slots(w)
    for i in range(len(w.scratch.island_constraints)):
        coordinate, at = w.state.constraints[w.scratch.island_constraints[i]].coordinate, READINGS * i
        jacobian, out = jacobian_of(w, coordinate), w.io.samples
        out[at], out[at + 1] = jacobian.value, rate_of(w, coordinate, jacobian)
        out[at + 2] = math.tau * abs(coordinate.turn_a + coordinate.turn_b) if is_polar(coordinate) else 0.0
        out[at + 3], out[at + 4] = jacobian.along.real, jacobian.along.imag
        out[at + 5], out[at + 6] = jacobian.lever_a, jacobian.lever_b
