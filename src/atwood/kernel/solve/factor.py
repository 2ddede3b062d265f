"""Sparse L D L' of H = M + Σ penalty·J'J over the rows that are off their bounds, in 3 × 3 blocks.

H is positive definite whatever the rows are, which is why redundant joints and singular positions need no care.
"""

from atwood.kernel.declare import kernel, small
from atwood.kernel.scratch import Block, Island, Node, Row
from atwood.kernel.world import World


@kernel
def factor(w: World, island: Island) -> None:
    """Factor H, unless the factor at hand is that of the same rows."""
    for i in range(island.first_row, island.end_row):
        row = w.scratch.rows[i]
        if row.in_factor != (row.at_bound == 0):
            row.in_factor, island.factored = row.at_bound == 0, False
    if island.factored and island.factored_end == island.end_row:
        return
    island.factored, island.factored_end = True, island.end_row
    clear_factor(w, island)
    for i in range(island.first_row, island.end_row):
        if w.scratch.rows[i].in_factor:
            add_row(w, w.scratch.rows[i])
    eliminate_nodes(w, island)


@small
def clear_factor(w: World, island: Island) -> None:
    """Start H from M."""
    for i in range(island.first_node, island.end_node):
        node = w.scratch.nodes[i]
        for k in range(9):
            node.diagonal[k] = node.least[k // 4] if k % 4 == 0 else 0.0
        for j in range(node.first_block, node.end_block):
            w.scratch.blocks[j].filled = False


@kernel
def eliminate_nodes(w: World, island: Island) -> None:
    for i in range(island.first_node, island.end_node):
        eliminate_node(w, w.scratch.nodes[i])


@small
def add_row(w: World, row: Row) -> None:
    """Add penalty·J'J of one row to H."""
    for i in range(row.first_jacobian, row.end_jacobian):
        jacobian = w.scratch.jacobians[i]
        node = w.scratch.nodes[jacobian.node]
        for r in range(3):
            for c in range(r + 1):
                node.diagonal[3 * r + c] += row.penalty * jacobian.entries[r] * jacobian.entries[c]
        for j in range(row.first_jacobian, row.end_jacobian):
            lower = w.scratch.jacobians[j]
            if lower.node > jacobian.node:
                block = fill(w.scratch.blocks[find_block(w, node.first_block, lower.node)])
                for r in range(3):
                    for c in range(3):
                        block.entries[4 * r + c] += row.penalty * lower.entries[r] * jacobian.entries[c]


@small
def fill(block: Block) -> Block:
    if not block.filled:
        block.filled = True
        for k in range(12):
            block.entries[k] = 0.0
    return block


@small
def find_block(w: World, start: int, node: int) -> int:
    while w.scratch.blocks[start].node != node:
        start += 1
    return start


@small
def eliminate_node(w: World, node: Node) -> None:
    """Columns stay unscaled: L is a column times its entry of `pivots`."""
    d = node.diagonal
    for k in range(3):
        node.pivots[k] = 1.0 / max(d[4 * k], node.least[k])  # only round-off can take a pivot below its mass
        for c in range(k + 1, 3):
            for r in range(c, 3):
                d[3 * r + c] -= d[3 * r + k] * (d[3 * c + k] * node.pivots[k])
    for i in range(node.first_block, node.end_block):
        if not w.scratch.blocks[i].filled:
            continue
        e = w.scratch.blocks[i].entries
        for r in range(3):
            e[4 * r + 1] -= e[4 * r] * (d[3] * node.pivots[0])
            e[4 * r + 2] -= e[4 * r] * (d[6] * node.pivots[0]) + e[4 * r + 1] * (d[7] * node.pivots[1])
    for i in range(node.first_block, node.end_block):
        upper = w.scratch.blocks[i]
        if not upper.filled:
            continue
        column, m = w.scratch.nodes[upper.node], w.scratch.multipliers
        for r in range(3):
            for k in range(3):
                m[4 * k + r] = upper.entries[4 * r + k] * node.pivots[k]
        for r in range(3):
            for c in range(r + 1):
                column.diagonal[3 * r + c] -= product(w, upper, r, c)
        for j in range(column.first_block, column.end_block if i + 1 < node.end_block else 0):
            w.scratch.places[w.scratch.blocks[j].node] = j
        for j in range(i + 1, node.end_block):
            lower = w.scratch.blocks[j]
            if lower.filled:
                subtract_product(w, fill(w.scratch.blocks[w.scratch.places[lower.node]]), lower)
    w.io.effort += 1 + (node.end_block - node.first_block) * (node.end_block - node.first_block) // 2


@small
def product(w: World, block: Block, r: int, c: int) -> float:
    """An entry of a block times the multipliers, which are a block of L transposed."""
    e, m = block.entries, w.scratch.multipliers
    return e[4 * r] * m[c] + e[4 * r + 1] * m[4 + c] + e[4 * r + 2] * m[8 + c]


@small
def subtract_product(w: World, target: Block, block: Block) -> None:
    for r in range(3):
        e = target.entries
        x, y = e[4 * r] - product(w, block, r, 0), e[4 * r + 1] - product(w, block, r, 1)
        z, spare = e[4 * r + 2] - product(w, block, r, 2), e[4 * r + 3] - product(w, block, r, 3)
        e[4 * r], e[4 * r + 1], e[4 * r + 2], e[4 * r + 3] = x, y, z, spare


@kernel
def substitute(w: World, island: Island) -> None:
    """Replace the nodes' `step` by H⁻¹·step."""
    for i in range(island.first_node, island.end_node):
        node = w.scratch.nodes[i]
        s, d, p = node.step, node.diagonal, node.pivots
        x = s[0] * p[0]
        y = (s[1] - d[3] * x) * p[1]
        z = (s[2] - d[6] * x - d[7] * y) * p[2]
        s[0], s[1], s[2] = x, y, z
        for j in range(node.first_block, node.end_block):
            if not w.scratch.blocks[j].filled:
                continue
            e, lower = w.scratch.blocks[j].entries, w.scratch.nodes[w.scratch.blocks[j].node].step
            for r in range(3):
                lower[r] -= e[4 * r] * x + e[4 * r + 1] * y + e[4 * r + 2] * z
    for back in range(island.end_node - island.first_node):
        node = w.scratch.nodes[island.end_node - 1 - back]
        s, d, p = node.step, node.diagonal, node.pivots
        x = y = z = 0.0
        for j in range(node.first_block, node.end_block):
            if not w.scratch.blocks[j].filled:
                continue
            e, lower = w.scratch.blocks[j].entries, w.scratch.nodes[w.scratch.blocks[j].node].step
            for r in range(3):
                x, y, z = x + e[4 * r] * lower[r], y + e[4 * r + 1] * lower[r], z + e[4 * r + 2] * lower[r]
        s[2] -= z * p[2]
        s[1] -= (y + d[7] * s[2]) * p[1]
        s[0] -= (x + d[3] * s[1] + d[6] * s[2]) * p[0]
