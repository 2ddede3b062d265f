"""A tree over the shapes' loose boxes. It is refitted as they move, and grown afresh now and then."""

from atwood.kernel.collide.boxes import include, lower, upper
from atwood.kernel.declare import kernel, small
from atwood.kernel.scratch import Branch
from atwood.kernel.vectors import Vec, dot, scaled
from atwood.kernel.world import World

LEAF = 4


@kernel
def grow_tree(w: World, leaves: int) -> None:
    """Lay the branches out depth first. n leaves get 2n - 1 places, of which `previous` chains those in use."""
    root, i, w.scratch.last_branch = w.scratch.branches[0], 0, -1
    root.first, root.end, root.after = 0, leaves, 2 * leaves - 1
    while i < root.after:
        branch = w.scratch.branches[i]
        branch.previous, w.scratch.last_branch = w.scratch.last_branch, i
        if branch.end - branch.first <= LEAF:
            i = branch.after
            continue
        middle = divide(w, branch)
        near, far = w.scratch.branches[i + 1], w.scratch.branches[i + 2 * (middle - branch.first)]
        near.first, near.end, near.after = branch.first, middle, i + 2 * (middle - branch.first)
        far.first, far.end, far.after = middle, branch.end, branch.after
        i += 1


@kernel
def refit_tree(w: World) -> None:
    """Fit each branch's box to its leaves, from the bottom up. One that cannot move then leaves the chain."""
    i, later = w.scratch.last_branch, -1
    while i >= 0:
        branch = w.scratch.branches[i]
        if branch.end - branch.first > LEAF:
            near, far = w.scratch.branches[i + 1], w.scratch.branches[w.scratch.branches[i + 1].after]
            branch.box, branch.moves = near.box, near.moves or far.moves
            include(branch.box, far.box)
        else:
            branch.box, branch.moves = w.scratch.bounds[w.scratch.leaves[branch.first]].loose, False
            for leaf in range(branch.first, branch.end):
                bounds = w.scratch.bounds[w.scratch.leaves[leaf]]
                include(branch.box, bounds.loose)
                branch.moves = branch.moves or bounds.moves
        if branch.moves:
            later = i
        elif later < 0:
            w.scratch.last_branch = branch.previous
        else:
            w.scratch.branches[later].previous = branch.previous
        i = branch.previous


@small
def centre(w: World, leaf: int) -> Vec:
    box = w.scratch.bounds[w.scratch.leaves[leaf]].loose
    return scaled(box.low + box.high, 0.5)


@kernel
def divide(w: World, branch: Branch) -> int:
    """Part a branch's leaves across the wider spread of their centres, and return where."""
    low = high = centre(w, branch.first)
    for i in range(branch.first + 1, branch.end):
        low, high = lower(low, centre(w, i)), upper(high, centre(w, i))
    axis = 1.0 + 0j if (high - low).real >= (high - low).imag else 1j
    cut, middle = 0.5 * dot(axis, low + high), branch.first
    for i in range(branch.first, branch.end):
        if dot(axis, centre(w, i)) < cut:
            w.scratch.leaves[i], w.scratch.leaves[middle] = w.scratch.leaves[middle], w.scratch.leaves[i]
            middle += 1
    return middle if branch.first < middle < branch.end else (branch.first + branch.end) // 2
