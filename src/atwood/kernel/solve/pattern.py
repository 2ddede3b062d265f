"""Orders an island's bodies for elimination by minimum degree, and lays out the blocks that its factor will fill."""

from atwood.kernel.cables.records import Cable
from atwood.kernel.declare import kernel, small
from atwood.kernel.records import NOTHING, BodyType, Law
from atwood.kernel.scratch import Island
from atwood.kernel.world import World, constraint_at


@small
def pushed(w: World, head: int, body: int) -> int:
    """A list with a body put in front. If the pool is spent the list stays as it is, and the count shows it."""
    w.scratch.edge_count += 1
    if w.scratch.edge_count > len(w.scratch.edges):
        return head
    edge = w.scratch.edges[w.scratch.edge_count - 1]
    edge.body, edge.next = body, head
    return w.scratch.edge_count - 1


@kernel
def mark_neighbours(w: World, body: int) -> None:
    """Stamp a body and its neighbours, counting them and dropping those that are eliminated or listed twice."""
    w.scratch.stamp += 1
    scratch = w.scratch.per_body[body]
    scratch.mark, scratch.degree = w.scratch.stamp, 0
    i, scratch.edges = scratch.edges, NOTHING
    while i != NOTHING:
        edge, other = w.scratch.edges[i], w.scratch.per_body[w.scratch.edges[i].body]
        following = edge.next
        if other.node == NOTHING and other.mark != w.scratch.stamp:
            other.mark, edge.next, scratch.edges = w.scratch.stamp, scratch.edges, i
            scratch.degree += 1
        i = following


@kernel
def order_nodes(w: World, island: Island) -> bool:
    """Number the island's nodes and list their blocks. False: a table is full."""
    count = island.end_node - island.first_node
    w.scratch.edge_count = 0
    for i in range(count):
        scratch = w.scratch.per_body[w.scratch.members[island.first_member + i]]
        scratch.node, scratch.edges, w.scratch.buckets[i] = NOTHING, NOTHING, NOTHING
    for i in range(island.first_constraint, island.end_constraint):
        constraint = constraint_at(w, i)
        a, b = constraint.coordinate.a, constraint.coordinate.b
        has_load_rows = w.model.research or w.state.bodies[a].state.heaped  # in the implicit method, and in ticks
        if (
            constraint.law <= (Law.FORCE if has_load_rows else Law.COMPLIANT)
            and constraint.cable == NOTHING
            and w.state.bodies[a].type == w.state.bodies[b].type == BodyType.FREE
        ):
            w.scratch.per_body[a].edges = pushed(w, w.scratch.per_body[a].edges, b)
            w.scratch.per_body[b].edges = pushed(w, w.scratch.per_body[b].edges, a)
    index = island.first_cable
    while index != NOTHING:
        join_cable_bodies(w, w.model.cables[index])
        index = w.model.cables[index].next
    for i in range(count):
        body = w.scratch.members[island.first_member + i]
        mark_neighbours(w, body)
        file_by_degree(w, body)
    degree, node = 0, island.first_node
    while node < island.end_node and w.scratch.edge_count <= len(w.scratch.edges):
        if w.scratch.buckets[degree] == NOTHING:
            degree += 1
            continue
        entry = w.scratch.edges[w.scratch.buckets[degree]]
        w.scratch.buckets[degree] = entry.next
        # Else filed again since.
        if w.scratch.per_body[entry.body].node == NOTHING and w.scratch.per_body[entry.body].degree == degree:
            if not eliminate(w, entry.body, node):
                return False
            degree, node = max(degree - 1, 0), node + 1
    w.io.required.edges = max(w.io.required.edges, w.scratch.edge_count)
    if w.scratch.edge_count > len(w.scratch.edges):
        return False
    for node in range(island.first_node, island.end_node):
        sort_column(w, w.scratch.nodes[node].first_block, w.scratch.nodes[node].end_block)
    return True


@kernel
def join_cable_bodies(w: World, cable: Cable) -> None:
    """A cable's route may change, so any two of its bodies may come to share a row."""
    for i in range(cable.first_body, cable.end_body):
        for j in range(cable.first_body, cable.end_body):
            a, b = w.scratch.cable_bodies[i], w.scratch.cable_bodies[j]
            if a != b and w.state.bodies[a].type == w.state.bodies[b].type == BodyType.FREE:
                w.scratch.per_body[a].edges = pushed(w, w.scratch.per_body[a].edges, b)


@small
def file_by_degree(w: World, body: int) -> None:
    degree = w.scratch.per_body[body].degree
    head = w.scratch.buckets[degree]
    if head != NOTHING and w.state.bodies[body].state.heaped:
        # Second in line, a chain is eliminated from both ends by turns, and the processor can work on the two at once.
        w.scratch.edges[head].next = pushed(w, w.scratch.edges[head].next, body)
    else:
        w.scratch.buckets[degree] = pushed(w, head, body)


@kernel
def eliminate(w: World, body: int, index: int) -> bool:
    """Make a body the next node. Its neighbours become its column, and neighbours of each other."""
    scratch, node = w.scratch.per_body[body], w.scratch.nodes[index]
    mark_neighbours(w, body)
    scratch.node, node.body = index, body
    node.first_block, node.end_block = w.scratch.block_count, w.scratch.block_count + scratch.degree
    w.io.required.blocks = w.scratch.block_count = node.end_block
    if node.end_block > len(w.scratch.blocks):
        return False
    edge = scratch.edges
    for i in range(node.first_block, node.end_block):
        w.scratch.blocks[i].node, edge = w.scratch.edges[edge].body, w.scratch.edges[edge].next
    for i in range(node.first_block, node.end_block):
        neighbour = w.scratch.per_body[w.scratch.blocks[i].node]
        mark_neighbours(w, w.scratch.blocks[i].node)
        for j in range(node.first_block, node.end_block):
            if w.scratch.per_body[w.scratch.blocks[j].node].mark != w.scratch.stamp:
                neighbour.edges = pushed(w, neighbour.edges, w.scratch.blocks[j].node)
                neighbour.degree += 1
        file_by_degree(w, w.scratch.blocks[i].node)
    return True


@kernel
def sort_column(w: World, first: int, end: int) -> None:
    """Turn a column's bodies into their nodes, in rising order."""
    for i in range(first, end):
        node, j = w.scratch.per_body[w.scratch.blocks[i].node].node, i
        while j > first and w.scratch.blocks[j - 1].node > node:
            w.scratch.blocks[j].node = w.scratch.blocks[j - 1].node
            j -= 1
        w.scratch.blocks[j].node = node
