"""Keeps track of the piece of its path that a slot's point is on. That follows from the pose, and so is not saved."""

from atwood.kernel.coordinates import is_curved
from atwood.kernel.curves import distance_to_piece, owner_of
from atwood.kernel.declare import kernel
from atwood.kernel.limits import TOUCH
from atwood.kernel.scratch import Island
from atwood.kernel.tangency import tangency
from atwood.kernel.vectors import into
from atwood.kernel.world import World, constraint_at


@kernel
def follow_slots(w: World, island: Island) -> None:
    """After an interval, walk on from the last piece."""
    for i in range(island.first_constraint, island.end_joint if len(w.model.pieces) > 0 else 0):
        coordinate = constraint_at(w, i).coordinate
        if is_curved(coordinate):
            coordinate.piece_b = owner_of(w, tangency(w, coordinate).on_b)


@kernel
def find_slots(w: World) -> None:
    """In a new or edited state, search the whole path. Where that crosses itself, the last piece wins."""
    for i in range(w.model.joint_constraints):
        coordinate, size = w.state.constraints[i].coordinate, w.state.constraints[i].size
        if is_curved(coordinate):
            a, b = w.state.bodies[coordinate.a].now, w.state.bodies[coordinate.b].now
            point, last = into(b.rotor, a.position - b.position + a.rotor * coordinate.anchor_a), coordinate.piece_b
            least = distance_to_piece(w, last, point, 1e300) - TOUCH * size
            for index in range(w.model.pieces[last].first, w.model.pieces[last].end):
                distance = distance_to_piece(w, index, point, least)
                if distance < least:
                    coordinate.piece_b, least = index, distance
            coordinate.piece_b = owner_of(w, tangency(w, coordinate).on_b)
