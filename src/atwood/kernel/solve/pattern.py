"""Orders an island's bodies for elimination by minimum degree, and lays out the blocks that its factor will fill."""

from atwood.kernel.cables.records import Cable
from atwood.kernel.declare import kernel, small
from atwood.kernel.records import NOTHING, Law, Mobility
from atwood.kernel.scratch import Island
from atwood.kernel.world import World


@small
def pushed(w: World, head: int, body: int) -> int:
    """A list with a body put in front. If the pool is spent the list stays as it is, and the count shows it."""
    w.edge_count += 1
    if w.edge_count > len(w.edges):
        return head
    edge = w.edges[w.edge_count - 1]
    edge.body, edge.next = body, head
    return w.edge_count - 1


@kernel
def mark_neighbours(w: World, body: int) -> None:
    """Stamp a body and its neighbours, counting them and dropping those that are eliminated or listed twice."""
    w.stamp += 1
    seat = w.seats[body]
    seat.mark, seat.degree = w.stamp, 0
    i, seat.edges = seat.edges, NOTHING
    while i != NOTHING:
        edge, other = w.edges[i], w.seats[w.edges[i].body]
        following = edge.next
        if other.node == NOTHING and other.mark != w.stamp:
            other.mark, edge.next, seat.edges = w.stamp, seat.edges, i
            seat.degree += 1
        i = following


@kernel
def lay_out(w: World, island: Island) -> bool:
    """Number the island's nodes and list their blocks. False: a table is full."""
    count = island.end_node - island.first_node
    w.edge_count = 0
    for i in range(count):
        seat = w.seats[w.members[island.first_member + i]]
        seat.node, seat.edges, w.buckets[i] = NOTHING, NOTHING, NOTHING
    for i in range(island.first_link, island.end_link):
        link = w.links[w.island_links[i]]
        a, b = link.gauge.a, link.gauge.b
        if (
            link.law <= Law.FLEX
            and link.cable == NOTHING
            and w.bodies[a].mobility == w.bodies[b].mobility == Mobility.FREE
        ):
            w.seats[a].edges = pushed(w, w.seats[a].edges, b)
            w.seats[b].edges = pushed(w, w.seats[b].edges, a)
    index = island.first_cable
    while index != NOTHING:
        join_hands(w, w.cables[index])
        index = w.cables[index].next
    for i in range(count):
        body = w.members[island.first_member + i]
        mark_neighbours(w, body)
        file_by_degree(w, body)
    degree, node = 0, island.first_node
    while node < island.end_node and w.edge_count <= len(w.edges):
        if w.buckets[degree] == NOTHING:
            degree += 1
            continue
        entry = w.edges[w.buckets[degree]]
        w.buckets[degree] = entry.next
        if w.seats[entry.body].node == NOTHING and w.seats[entry.body].degree == degree:  # else filed again since
            if not eliminate(w, entry.body, node):
                return False
            degree, node = max(degree - 1, 0), node + 1
    w.wants.edges = max(w.wants.edges, w.edge_count)
    if w.edge_count > len(w.edges):
        return False
    for node in range(island.first_node, island.end_node):
        sort_column(w, w.nodes[node].first_block, w.nodes[node].end_block)
    return True


@kernel
def join_hands(w: World, cable: Cable) -> None:
    """A cable's route may change, so any two of its bodies may come to share a row."""
    for i in range(cable.first_hand, cable.end_hand):
        for j in range(cable.first_hand, cable.end_hand):
            a, b = w.hands[i], w.hands[j]
            if a != b and w.bodies[a].mobility == w.bodies[b].mobility == Mobility.FREE:
                w.seats[a].edges = pushed(w, w.seats[a].edges, b)


@small
def file_by_degree(w: World, body: int) -> None:
    degree = w.seats[body].degree
    w.buckets[degree] = pushed(w, w.buckets[degree], body)


@kernel
def eliminate(w: World, body: int, index: int) -> bool:
    """Make a body the next node. Its neighbours become its column, and neighbours of each other."""
    seat, node = w.seats[body], w.nodes[index]
    mark_neighbours(w, body)
    seat.node, node.body = index, body
    node.first_block, node.end_block = w.block_count, w.block_count + seat.degree
    w.wants.blocks = w.block_count = node.end_block
    if node.end_block > len(w.blocks):
        return False
    edge = seat.edges
    for i in range(node.first_block, node.end_block):
        w.blocks[i].node, edge = w.edges[edge].body, w.edges[edge].next
    for i in range(node.first_block, node.end_block):
        neighbour = w.seats[w.blocks[i].node]
        mark_neighbours(w, w.blocks[i].node)
        for j in range(node.first_block, node.end_block):
            if w.seats[w.blocks[j].node].mark != w.stamp:
                neighbour.edges = pushed(w, neighbour.edges, w.blocks[j].node)
                neighbour.degree += 1
        file_by_degree(w, w.blocks[i].node)
    return True


@kernel
def sort_column(w: World, first: int, end: int) -> None:
    """Turn a column's bodies into their nodes, in rising order."""
    for i in range(first, end):
        node, j = w.seats[w.blocks[i].node].node, i
        while j > first and w.blocks[j - 1].node > node:
            w.blocks[j].node = w.blocks[j - 1].node
            j -= 1
        w.blocks[j].node = node
