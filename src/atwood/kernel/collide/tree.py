"""A tree over the shapes' loose boxes, with eight children to a branch, which are tested at once in lanes.

It is refitted as the shapes move, and grown afresh now and then. Its boxes have 32 bits, and are rounded outwards.
"""

import math

from atwood.kernel.collide.boxes import lower, upper
from atwood.kernel.declare import WIDTH, kernel, small
from atwood.kernel.lanes import greatest, load, positives, smaller, spread
from atwood.kernel.records import NOTHING
from atwood.kernel.scratch import Box, Branch
from atwood.kernel.vectors import Vec, dot, scaled
from atwood.kernel.world import World


@kernel
def grow_tree(w: World, leaves: int) -> None:
    """Lay the branches out so that each comes after its parent."""
    root, i, w.scratch.branch_count = w.scratch.branches[0], 0, 1
    root.first, root.end, root.parent = 0, leaves, NOTHING
    while i < w.scratch.branch_count:
        branch = w.scratch.branches[i]
        branch.leaves, branch.is_stale, parts = 0, True, share_out(w, branch)
        for k in range(WIDTH):
            branch.left[k] = branch.bottom[k] = branch.right[k] = branch.top[k] = -math.inf
        for k in range(parts):
            if branch.ends[k] - branch.children[k] == 1:
                branch.children[k], branch.leaves = w.scratch.leaves[branch.children[k]], branch.leaves | 1 << k
                w.scratch.bounds[branch.children[k]].place = WIDTH * i + k
                refit_leaf(w, branch.children[k])
            else:
                child = w.scratch.branches[w.scratch.branch_count]
                child.first, child.end, child.parent, child.lane = branch.children[k], branch.ends[k], i, k
                branch.children[k], w.scratch.branch_count = w.scratch.branch_count, w.scratch.branch_count + 1
        i += 1


@small
def share_out(w: World, branch: Branch) -> int:
    """Divide a branch's leaves into stretches, which start at its `children`. Returns how many."""
    starts, ends, count = branch.children, branch.ends, branch.end - branch.first
    if count <= WIDTH:
        for k in range(count):
            starts[k], ends[k] = branch.first + k, branch.first + k + 1
        return count
    starts[0], ends[0] = branch.first, branch.end
    for parts in range(1, WIDTH):
        longest = 0
        for k in range(1, parts):
            longest = k if ends[k] - starts[k] > ends[longest] - starts[longest] else longest
        if ends[longest] - starts[longest] <= WIDTH:
            return parts
        starts[parts], ends[parts] = divide(w, starts[longest], ends[longest]), ends[longest]
        ends[longest] = starts[parts]
    return WIDTH


@small
def rounded_up(value: float) -> float:
    return value + 2e-7 * abs(value) + 1e-37


@small
def refit_leaf(w: World, shape: int) -> None:
    bounds = w.scratch.bounds[shape]
    branch, k, low, high = w.scratch.branches[bounds.place >> 3], bounds.place & 7, bounds.loose.low, bounds.loose.high
    branch.left[k], branch.bottom[k] = rounded_up(-low.real), rounded_up(-low.imag)
    branch.right[k], branch.top[k], branch.is_stale = rounded_up(high.real), rounded_up(high.imag), True


@kernel
def refit_branches(w: World) -> None:
    """From the bottom up."""
    for i in range(w.scratch.branch_count - 1, 0, -1):
        branch = w.scratch.branches[i]
        if branch.is_stale:
            parent, k = w.scratch.branches[branch.parent], branch.lane
            parent.left[k], parent.bottom[k] = greatest(load(branch.left)), greatest(load(branch.bottom))
            parent.right[k], parent.top[k] = greatest(load(branch.right)), greatest(load(branch.top))
            branch.is_stale, parent.is_stale = False, True


@small
def children_near(branch: Branch, box: Box) -> int:
    """A bit for each that may overlap a box."""
    left = load(branch.left) + spread(rounded_up(box.high.real))
    bottom = load(branch.bottom) + spread(rounded_up(box.high.imag))
    right = load(branch.right) + spread(rounded_up(-box.low.real))
    top = load(branch.top) + spread(rounded_up(-box.low.imag))
    return positives(smaller(smaller(left, right), smaller(bottom, top)))


@small
def centre(w: World, leaf: int) -> Vec:
    box = w.scratch.bounds[w.scratch.leaves[leaf]].loose
    return scaled(box.low + box.high, 0.5)


@kernel
def divide(w: World, first: int, end: int) -> int:
    """Part some leaves across the wider spread of their centres, and return where."""
    low = high = centre(w, first)
    for i in range(first + 1, end):
        low, high = lower(low, centre(w, i)), upper(high, centre(w, i))
    axis, leaves = 1.0 + 0j if (high - low).real >= (high - low).imag else 1j, w.scratch.leaves
    cut, middle = 0.5 * dot(axis, low + high), first
    for i in range(first, end):
        is_before = dot(axis, centre(w, i)) < cut
        leaves[i], leaves[middle], middle = leaves[middle], leaves[i], middle + is_before
    return middle if first < middle < end else (first + end) // 2
