"""The one record that every kernel function is handed."""

from enum import IntEnum

from atwood.kernel.atomics import Signal
from atwood.kernel.cables.records import Cable
from atwood.kernel.declare import Job, Record, Table, Twelve, small
from atwood.kernel.fluids.records import Arc, Immersion
from atwood.kernel.heaps.records import Heap
from atwood.kernel.instructions import Breakpoint, Formula, Instruction, Interpolant, Switch
from atwood.kernel.records import (
    Attractor,
    Body,
    Bond,
    Constraint,
    Contact,
    CurvePiece,
    Driver,
    Impulse,
    Override,
    Section,
    Shape,
    Surface,
    Vertex,
)
from atwood.kernel.scratch import (
    Block,
    BodyScratch,
    Bounds,
    Branch,
    Catch,
    Edge,
    Enclosure,
    Island,
    JacobianBlock,
    Manifold,
    Node,
    Pair,
    Row,
)
from atwood.kernel.solve.ladder import Rung
from atwood.kernel.state import State
from atwood.kernel.summaries.records import Watch
from atwood.kernel.vectors import Vec


class Status(IntEnum):
    DONE = 0
    PAUSED = 1  # call again: returning now and then lets Python show progress and hear Ctrl-C
    FULL = 2  # lengthen the tables in `required` and call again
    BUSY = 3  # the macro step holds too many intervals. The kernel deals with this itself
    # Faults. The state is that of the last good macro step, and `culprit` names a formula, constraint or body.
    BAD_FORMULA = 4
    JAMMED = 5
    CRUSHED = 6
    LOCKED = 7  # a motor has driven a linkage to its dead point, at the coordinate `fault_value`
    SINGULAR = 8  # an acceleration grows without bound
    DIVERGED = 9
    TORN = 10
    JUMPED = 11
    FLAT = 12  # a body without a thickness is in a pool
    LOOP = 13  # a formula that reads its own effect has no solution
    CASCADE = 14  # events set each other off without end
    SPREAD = 15  # a body with a section has a load that acts at no one point
    SHRUNK = 16  # a cylinder's length has come to zero


class Capacities(Record):
    """The lengths that tables of these names need."""

    contacts: int
    constraints: int
    manifolds: int
    candidates: int
    found: int
    soft_contacts: int
    other_soft_contacts: int
    contact_rows: int
    upwards: int
    colour_ends: int
    order: int
    batches: int
    pivots: int
    ties: int
    members: int
    island_constraints: int
    island_contacts: int
    edges: int
    blocks: int
    rows: int
    jacobians: int
    history: int
    tableau: int
    waypoints: int
    cable_bodies: int
    nearby: int


class Column(Record):
    formula: int
    known: int  # the formula of whether it has a value yet, or NOTHING if it always has
    indeterminate: bool  # at some sample its value was one of many that balance


class Alternative(Record):
    """An instruction's value in another solution for the forces."""

    value: float
    differs: bool


class TaskContext(Record):
    """A thread's share of a job, and its scratch."""

    status: Signal
    job: Job
    first: int
    end: int
    result: float
    trial: Contact
    probe: Manifold


class Model(Record):
    """The scene as Python lowered it. No step changes it, but for results that are cached beside their owners."""

    gravity: Vec
    gravitational_constant: float
    coulomb_constant: float
    electric_field: Vec
    magnetic_field: float
    sleep_threshold: float  # the speed, in sizes, below which a body may sleep; 0: none does
    research: bool  # else sandbox mode
    tolerance: float
    substep: float
    stride: int  # the most substeps that one macro step spans
    impact_duration: float
    joint_constraints: int  # the constraints of contacts follow these
    shapes: Table[Shape]
    vertices: Table[Vertex]
    pieces: Table[CurvePiece]
    movers: Table[int]  # the bodies that are not fixed
    drivers: Table[Driver]
    cables: Table[Cable]
    exclusions: Table[int]  # sorted a·len(bodies) + b, a < b, of bodies that never collide
    bonds: Table[Bond]
    overrides: Table[Override]
    attractors: Table[Attractor]
    sections: Table[Section]
    arcs: Table[Arc]
    immersions: Table[Immersion]
    tape: Table[Instruction]
    formulas: Table[Formula]
    inputs: Table[float]
    interpolants: Table[Interpolant]
    breakpoints: Table[Breakpoint]
    switches: Table[Switch]
    ladder: Table[Rung]


class Exchange(Record):
    """What Python asks for, and what the kernel reports."""

    status: Status
    culprit: int
    other_culprit: int  # the second body of a contact
    fault_time: float
    fault_value: float
    stray_table: int  # the last that was read outside its ends, counting from 1,
    stray_argument: float  # and where
    required: Capacities
    effort: int  # grows with the work done
    unjoined: bool  # an edit may have just taken joints away
    impulses: Table[Impulse]
    times: Table[float]
    columns: Table[Column]
    samples: Table[float]
    sampled: int
    helpers: Table[TaskContext]  # one for each other thread
    call: Signal  # its number; helpers leave when it changes


class Scratch(Record):
    """What can be worked out again from the model and the state. It is not saved, and never affects a result."""

    time: float  # what formulas read
    bounds: Table[Bounds]
    leaves: Table[int]
    branches: Table[Branch]
    branch_count: int
    solids: int  # the leaves that are no planes
    first_moving: int  # the shapes outside this stretch are fixed
    end_moving: int
    escapes: int  # since the tree was grown
    found: Table[Pair]
    candidates: Table[Pair]
    candidate_count: int
    candidates_valid: bool
    exact_pairs: int  # of the candidates that are near
    heaped_pairs: int
    mixed_pairs: int  # of two free bodies, of which one is in the heap
    overdrawn: bool  # the exact solver has given an island up, in an attempt at this macro step
    manifolds: Table[Manifold]
    task: TaskContext
    trial: Contact
    mixed: Surface
    probe: Manifold
    catch: Catch
    per_body: Table[BodyScratch]
    roots: Table[int]
    islands: Table[Island]
    island_count: int
    islands_valid: bool
    contacts_changed: bool  # since the state was copied
    all_asleep: bool  # all is asleep, and a substep would change nothing
    members: Table[int]
    island_constraints: Table[int]
    island_contacts: Table[int]
    cable_bodies: Table[int]
    nearby: Table[int]
    edges: Table[Edge]
    edge_count: int
    buckets: Table[int]
    stamp: int
    nodes: Table[Node]
    blocks: Table[Block]
    block_count: int
    places: Table[int]  # of each node's block, in the column that is being updated
    multipliers: Twelve  # of the block that is being eliminated
    rows: Table[Row]
    jacobians: Table[JacobianBlock]
    history: Table[float]
    tableau: Table[float]
    enclosures: Table[Enclosure]
    is_bounded: bool  # the macro step in progress may be given up as too long
    interval_budget: int  # of an island, in the macro step in progress
    most_intervals: float  # that any has taken
    reached: float  # by the one that ran out
    alternatives: Table[Alternative]


class World(Record):
    model: Model
    state: State
    saved: State  # at the start of the macro step
    kept: State  # each island's bodies, constraints and contacts at the start of its interval
    io: Exchange
    scratch: Scratch
    heap: Heap
    watch: Watch


@small
def member(w: World, place: int) -> Body:
    """The body at a place in the islands' list of members."""
    return w.state.bodies[w.scratch.members[place]]


@small
def constraint_at(w: World, place: int) -> Constraint:
    """The constraint at a place in the islands' list of constraints."""
    return w.state.constraints[w.scratch.island_constraints[place]]
