"""All that a step changes and the next one needs. The world holds it three times: now, and at two earlier moments.

New state of a body goes in its `SolverState`, and that of a constraint in its `ConstraintState`. Either is then undone
with a rejected interval, restored after a sample, and written to saved files. A new table goes in `State`, which gives
it its copies, and needs a line in `copy_tables` (copies.py).
"""

from atwood.kernel.cables.records import Waypoint
from atwood.kernel.declare import Record, Table
from atwood.kernel.instructions import Variable
from atwood.kernel.ledger.records import Account
from atwood.kernel.records import Body, Constraint, Contact


class Lapse(Record):
    """How often accuracy was given up in one way, and first when and for which body."""

    count: int
    time: float
    body: int


class Lapses(Record):
    solves: Lapse  # stopped short of their tolerance
    landings: Lapse  # not located in time, so without their bounce
    changes: Lapse  # of friction or support, not located in time
    chatter: Lapse  # a formula kept switching
    summaries: Lapse  # ran out of side trips
    rounds: Lapse  # impacts cut short
    catches: Lapse  # a cable met more than it could catch on
    reaches: Lapse  # a body may have passed through another
    heaps: Lapse  # a body went to the heap, in research mode


class Progress(Record):
    """The clock, and counts."""

    origin: float
    substeps: int  # since `origin`,
    fraction: float  # and the share of the next one that short macro steps have taken
    span: float  # of the next macro step, in substeps: a whole number, or a power of a half
    contacts: int
    heaped: int  # bodies
    stiffening: float  # of the heap: its ticks, over their usual number
    soft_contacts: int
    parity: int  # which of the two lists of soft contacts is the present one
    impacts: int  # since this memory was made
    events: int  # the same, of other kinds
    unmeasured: int  # the same, of intervals whose error was only estimated
    impulses: int  # may exceed its table, which keeps the first ones
    lapses: Lapses


class State(Record):
    progress: Progress
    bodies: Table[Body]
    constraints: Table[Constraint]
    contacts: Table[Contact]
    waypoints: Table[Waypoint]
    variables: Table[Variable]
    accounts: Table[Account]
