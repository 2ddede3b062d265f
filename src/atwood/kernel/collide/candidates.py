"""The broad phase: lists the pairs of shapes whose loose boxes meet. Only a shape that leaves its box is looked up."""

from atwood.kernel.collide.boxes import below, crosses, enclose, overlap, stretch, widen
from atwood.kernel.collide.joined import can_collide
from atwood.kernel.collide.overrides import overridden
from atwood.kernel.collide.tree import children_near, grow_tree, refit_branches, refit_leaf
from atwood.kernel.declare import kernel, small
from atwood.kernel.lanes import lowest_bit
from atwood.kernel.limits import FORESIGHT
from atwood.kernel.parallel import MEDIUM, parallel_for
from atwood.kernel.records import NOTHING, Audience, BodyType, ContactProperty, Shape
from atwood.kernel.scratch import Bounds
from atwood.kernel.vectors import scaled, taxicab
from atwood.kernel.world import TaskContext, World

LOOSENESS = 0.2  # of the shape's size
STEPS_AHEAD = 3.0
REGROWTH = 6  # times that each shape leaves its box, on average, before the tree is grown afresh


@kernel
def find_candidates(w: World) -> bool:
    """Bring the candidates up to date, sorted by (a, b) with a < b. False: a table is too short."""
    is_valid = w.scratch.candidates_valid
    first, end = (w.scratch.first_moving, w.scratch.end_moving) if is_valid else (0, len(w.model.shapes))
    if parallel_for(w, bound_task, first, end, MEDIUM) == 0.0:
        return True
    bounds, escapes, kept = w.scratch.bounds, 0, 0
    for i in range(first, end if is_valid else first):
        if bounds[i].escaped and not bounds[i].endless:
            refit_leaf(w, i)
            escapes += 1
    w.scratch.escapes += escapes
    if not is_valid or w.scratch.escapes > REGROWTH * len(w.model.shapes):
        plant(w)
    refit_branches(w)
    for i in range(w.scratch.candidate_count if is_valid else 0):
        a, b = w.scratch.candidates[i].a, w.scratch.candidates[i].b
        w.scratch.found[kept].a, w.scratch.found[kept].b = a, b
        kept += not (bounds[a].escaped | bounds[b].escaped)
    w.io.required.found = kept
    for a in range(first, end):
        if w.scratch.bounds[a].escaped and not w.model.shapes[a].plane:
            search(w, a)
    for a in range(0 if is_valid else len(w.model.shapes)):
        w.scratch.bounds[a].escaped = False
    w.io.required.candidates = w.io.required.found
    w.scratch.candidates_valid = w.io.required.found <= min(len(w.scratch.found), len(w.scratch.candidates))
    if w.scratch.candidates_valid:
        sort_found(w)
    w.io.effort += 20 * escapes + len(w.model.shapes)
    return w.scratch.candidates_valid


@kernel
def bound_task(w: World, task: TaskContext) -> float:
    """Box a thread's share of the shapes. Returns 1 if any has left its loose box."""
    escaped = False
    for i in range(task.first, task.end):
        bounds = w.scratch.bounds[i]
        bounds.escaped = (bounds.moves or not w.scratch.candidates_valid) and bound(w, w.model.shapes[i], bounds)
        escaped = escaped or bounds.escaped
    return 1.0 if escaped else 0.0


@small
def heap_margin(w: World, body: int) -> float:
    """How far a body in the heap may stray from the path that its velocity gives it."""
    duration = w.state.progress.span * w.model.substep
    return 0.5 * duration * duration * taxicab(w.model.gravity) + w.scratch.per_body[body].min_margin


@small
def bound(w: World, shape: Shape, bounds: Bounds) -> bool:
    """Box a shape for this substep. True: that has left its loose box, and it has a new one."""
    body, ahead = w.state.bodies[shape.body], 0j
    bounds.body, bounds.unjointed, bounds.endless = shape.body, body.unjointed, shape.plane
    bounds.moves, bounds.free, bounds.heaped = (
        body.type != BodyType.FIXED,
        body.type >= BodyType.FREE,
        body.state.heaped,
    )
    bounds.radius = shape.radius
    enclose(w, shape, bounds.tight)
    margin = w.scratch.per_body[shape.body].margin
    if bounds.heaped:  # its way is known
        duration = w.state.progress.span * w.model.substep
        margin = (
            0.5 * FORESIGHT * shape.size + duration * shape.max_extent * abs(body.now.spin) + heap_margin(w, shape.body)
        )
        ahead = scaled(body.now.velocity, duration)
        stretch(bounds.tight, ahead)
    widen(bounds.tight, margin)
    if (
        w.scratch.candidates_valid
        and below(bounds.loose.low, bounds.tight.low)
        and below(bounds.tight.high, bounds.loose.high)
    ):
        return False
    bounds.loose = bounds.tight
    if bounds.moves:
        widen(bounds.loose, LOOSENESS * shape.size + (0.0 if bounds.heaped else STEPS_AHEAD * margin))
        stretch(bounds.loose, scaled(ahead, STEPS_AHEAD))
    return True


@small
def plant(w: World) -> None:
    """Grow the tree afresh. Planes have no box, so they are kept apart at the end of `leaves`."""
    w.scratch.solids, w.scratch.escapes, planes = 0, 0, len(w.model.shapes)
    w.scratch.first_moving, w.scratch.end_moving = planes, 0
    for i in range(len(w.model.shapes)):
        if w.scratch.bounds[i].moves:
            w.scratch.first_moving, w.scratch.end_moving = min(w.scratch.first_moving, i), i + 1
        if w.model.shapes[i].plane:
            planes -= 1
            w.scratch.leaves[planes] = i
        else:
            w.scratch.leaves[w.scratch.solids] = i
            w.scratch.solids += 1
    grow_tree(w, w.scratch.solids)


@kernel
def search(w: World, a: int) -> None:
    """Add the pairs of one shape to `found`. If both have left their boxes, the one with the lower index does."""
    box, branches, i = w.scratch.bounds[a].loose, w.scratch.branches, 0
    branches[0].pending = children_near(branches[0], box)
    while i != NOTHING:
        branch = branches[i]
        leaves, pending = branch.pending & branch.leaves, branch.pending & ~branch.leaves
        while leaves:
            b, leaves = branch.children[lowest_bit(leaves)], leaves & (leaves - 1)
            if ((b > a) | (not w.scratch.bounds[b].escaped)) & overlap(box, w.scratch.bounds[b].loose):
                offer(w, a, b)
        branch.pending, i = pending & (pending - 1), branch.children[lowest_bit(pending)] if pending else branch.parent
        if pending:
            branches[i].pending = children_near(branches[i], box)
    for leaf in range(w.scratch.solids, len(w.model.shapes)):
        if crosses(w, w.model.shapes[w.scratch.leaves[leaf]], box):
            offer(w, a, w.scratch.leaves[leaf])


@small
def is_meant_for(w: World, shape: Shape, other: Shape) -> bool:
    if shape.audience == Audience.ALL:
        return True
    return (shape.audience == Audience.ROPES) == (w.state.bodies[other.body].segment.length > 0.0)


@small
def offer(w: World, a: int, b: int) -> None:
    """Add a pair to `found`, unless it can never collide."""
    first, second = w.model.shapes[a], w.model.shapes[b]
    if first.ring_slot >= second.count or second.ring_slot >= first.count or first.body == second.body:
        return
    if not (is_meant_for(w, first, second) and is_meant_for(w, second, first)):
        return
    if first.curved and second.curved and (first.count + second.count == 2 or first.ring_slot + second.ring_slot > 1):
        return
    if not (w.scratch.bounds[a].unjointed and w.scratch.bounds[b].unjointed) and not can_collide(
        w, first.body, second.body
    ):
        return  # unjointed ones always can, and their bodies' large records are slow to fetch
    if overridden(w, first, second, ContactProperty.COLLIDES, 1.0) != 0.0:
        keep(w, min(a, b), max(a, b))


@small
def keep(w: World, a: int, b: int) -> None:
    """Add a pair to `found`, or only count it if that is full."""
    if w.io.required.found < len(w.scratch.found):
        w.scratch.found[w.io.required.found].a, w.scratch.found[w.io.required.found].b = a, b
    w.io.required.found += 1


@kernel
def sort_found(w: World) -> None:
    """Sort `found` into `candidates`: by counting on a, then by insertion on b."""
    w.scratch.candidate_count, count = w.io.required.found, 0
    for i in range(len(w.model.shapes)):
        w.scratch.bounds[i].end = 0
    for i in range(w.scratch.candidate_count):
        w.scratch.bounds[w.scratch.found[i].a].end += 1
    for i in range(len(w.model.shapes)):
        bounds = w.scratch.bounds[i]
        bounds.first, bounds.end, count = count, count, count + bounds.end
    for j in range(w.scratch.candidate_count):
        pair, bounds = w.scratch.found[j], w.scratch.bounds[w.scratch.found[j].a]
        i, bounds.end = bounds.end, bounds.end + 1
        w.scratch.candidates[i].a = pair.a
        while i > bounds.first and w.scratch.candidates[i - 1].b > pair.b:
            w.scratch.candidates[i].b = w.scratch.candidates[i - 1].b
            i -= 1
        w.scratch.candidates[i].b = pair.b
