"""Works out the forces of the whole scene at the present instant, for whatever reads them between steps."""

from atwood.kernel.coordinates import jacobian_of
from atwood.kernel.declare import kernel
from atwood.kernel.fluids.forces import compute_fluid_forces
from atwood.kernel.forces import find_null_space, solve_forces
from atwood.kernel.heaps.forces import accelerate_grains, load_islands
from atwood.kernel.loads import is_load, load_of
from atwood.kernel.reactions import tally
from atwood.kernel.records import Law, Reads
from atwood.kernel.switches import find_sides
from atwood.kernel.tape import evaluate
from atwood.kernel.world import World


@kernel
def find_forces(w: World, with_null_space: bool) -> None:
    """Work out every force and acceleration that a measure can read."""
    if w.state.progress.heaped > 0:
        load_islands(w)
        accelerate_grains(w)
    for i in range(w.scratch.island_count):
        find_sides(w, w.scratch.islands[i], 0.0, True)
        solve_forces(w, w.scratch.islands[i])
        if with_null_space:
            find_null_space(w, w.scratch.islands[i])
    for i in range(len(w.model.immersions)):
        compute_fluid_forces(w, w.model.immersions[i])
    for reads in (Reads.NOTHING, Reads.FORCES):  # a load with no free body is in no island, and may read the others
        found = reads == Reads.NOTHING
        for i in range(w.model.joint_constraints):
            constraint = w.state.constraints[i]
            if is_load(constraint) and (constraint.reads == Reads.FORCES) == (reads == Reads.FORCES):
                constraint.reaction, found = load_of(w, constraint, jacobian_of(w, constraint.coordinate)), True
            elif constraint.law == Law.FEEDBACK and constraint.state.engaged and reads == Reads.FORCES:
                evaluate(w, constraint.formula)  # the solve passes over a missing value, which is a fault now
        if found:
            tally(w)
