"""Tells a solve that merely stopped early from one whose constraints contradict each other."""

from atwood.kernel.declare import kernel
from atwood.kernel.gauges import value
from atwood.kernel.limits import JAMMED, SOFTNESS
from atwood.kernel.records import NOTHING, Law
from atwood.kernel.report import fail, note
from atwood.kernel.scratch import Island
from atwood.kernel.world import Status, World

CONFLICT = 1e-3  # of the island's speeds


@kernel
def judge_failure(w: World, island: Island) -> None:
    """Rows that cannot all hold push against each other with 1/SOFTNESS times any impulse that motion could need."""
    speed, impulse, culprit = island.tolerance, 0.0, NOTHING
    for i in range(island.first_node, island.end_node):
        before = w.nodes[i].before
        speed = max(speed, abs(before[0]) + abs(before[1]) + abs(before[2]) * w.bodies[w.nodes[i].body].size)
        speed = max(speed, (abs(w.nodes[i].applied[0]) + abs(w.nodes[i].applied[1])) / island.heaviest)
    driven, violation = False, 0.0
    for i in range(island.first_row, island.end_row):
        row = w.rows[i]
        link = w.links[row.link]
        if link.law == Law.HOLD and abs(value(w, link.gauge)) > JAMMED * link.size:
            fail(w, Status.JAMMED, row.link, NOTHING)
        speed, driven = max(speed, abs(row.target)), driven or (link.law == Law.DRIVE and not row.bounded)
        if not row.bounded:
            violation = max(violation, -row.rate if link.law == Law.STOP else abs(row.rate))
        if abs(row.impulse) > impulse:
            impulse, culprit = abs(row.impulse), row.link
    if (driven or island.driven) and min(violation, impulse * SOFTNESS / island.heaviest) > CONFLICT * speed:
        if culprit < w.joint_links:
            fail(w, Status.JAMMED, culprit, NOTHING)
        else:
            gauge = w.links[culprit].gauge
            fail(w, Status.CRUSHED, min(gauge.a, gauge.b), max(gauge.a, gauge.b))
    note(w, w.progress.lapses.solves, island)
