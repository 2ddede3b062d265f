"""Working records. All of them can be made again from the state, so none is saved and none affects a result."""

from enum import IntEnum

from atwood.kernel.declare import Indices, Nine, Record, Singles, Three, Twelve
from atwood.kernel.records import Axis, Coordinate, Motion
from atwood.kernel.vectors import Vec


class Box(Record):
    low: Vec
    high: Vec


class Bounds(Record):
    tight: Box  # holds the shape throughout this substep
    loose: Box  # candidates stay valid while the tight box lies inside this
    body: int  # these are copies, to keep the loops over pairs out of the bodies' large records
    radius: float
    endless: bool
    moves: bool
    unjointed: bool
    free: bool
    heaped: bool
    escaped: bool  # it has just left its loose box
    place: int  # among the lanes of the tree's branches
    first: int  # the candidates whose a it is
    end: int


class Branch(Record):
    """A node of the broad phase's tree, over a stretch of the leaves."""

    left: Singles  # how far its children's boxes reach in each direction from the origin
    bottom: Singles
    right: Singles
    top: Singles
    children: Indices  # branches or shapes
    leaves: int  # a bit for each that is a shape,
    pending: int  # and for each that the search in progress has still to visit
    parent: int
    lane: int  # in that
    is_stale: bool  # its box there
    first: int
    end: int
    ends: Indices  # of its children's stretches


class Pair(Record):
    a: int
    b: int
    near: bool  # their tight boxes meet
    heaped: bool  # one is in the heap


class Feature(Record):
    """A vertex (a's anchor) against a face or another vertex."""

    coordinate: Coordinate
    skin: float
    extent: float
    gap: float


class Manifold(Record):
    axis: Axis
    separation: float
    tolerance: float
    margin: float  # the widest gap of a feature
    cornered: bool  # only the very corners meet, so that it is not yet known which face will carry
    buried: bool  # a belt's span touches with an end, which does not count
    count: int
    first: Feature
    second: Feature


class Catch(Record):
    """A circle or a corner that a cable has met."""

    depth: float
    after: int  # the waypoint whose span it cuts,
    place: float  # and how far along
    lifted: int  # the waypoint that it is, if the cable has it already
    body: int
    corner: int
    anchor: Vec
    radius: float
    sense: int


class BodyScratch(Record):
    """A body's place in the islands."""

    island: int
    node: int
    mark: int
    degree: int
    edges: int
    margin: float  # how far its outline may move in this substep
    min_margin: float  # learnt from an attempt at this substep that it outran
    overdrawn: bool  # the same: the exact solver could not afford its island
    load: Vec  # the force of its soft contacts,
    load_torque: float  # and their moment
    force: Vec  # with `torque`, its part of a row that is being summed; zero otherwise
    torque: float
    end: Motion  # at the end of the interval, while formulas are read inside it


class Edge(Record):
    """An item of a linked list of bodies."""

    body: int
    next: int


class Stage(IntEnum):
    DRIFT = 0  # RATTLE's first half: velocities that keep the coordinates at the end of the interval
    KICK = 1  # its second half: velocities that keep their rates
    IMPACT = 2
    FORCES = 3  # the same equations for accelerations


class Controller(Record):
    """How an island is getting through the macro step. Lengths and times are in substeps from that step's start."""

    span: float  # where it is to stop
    done: float  # where the interval in progress starts,
    end: float  # and ends
    longest: float  # that an interval may be
    planned: float  # the length that its error allows
    usual: float  # the same, or less for a body that tumbles
    calm: float  # as in a body's `SolverState`
    explicit: float  # as are these two
    explicit_run: int
    rejected: bool  # the last trial's error was too large
    unlocked: bool  # a formula had no value past its switch, so switches act as written in this interval
    intervals: float  # taken so far
    bound: float  # a bisection keeps the next interval short of this,
    bracket: float  # and the one after it short of this
    corner: float  # the last corner of a table that it aimed at
    has_event: bool  # an event lies before `bracket`
    flagged: float  # the length of the last interval that showed it
    resolution: float  # the length to which events are located,
    faintest: float  # or this, if shorter steps have proved too short to show one
    credit: float  # bisections that it may owe,
    debt: float  # has spent,
    earnings: float  # and earns back in a substep
    crowded: bool  # it has so many rows that it pays for soft landings from its credit
    landings: int  # left in its budget
    failures: int  # the same, of bisections for failed solves
    last_jump: float  # the start of the last interval in which a driven speed jumped
    distant: int  # contacts that are far from touching
    weight: float  # what a Newton step counts for,
    work: float  # and the sum of that over its budget
    eigenvalue_bound: float  # the last estimate of its fastest mode, and the cheap bound at that time
    eigenvalue: float
    most_landings: int  # the budget,
    renewed: float  # and when it was last full


class Trial(Record):
    """What an attempt at an interval found."""

    rows: int  # of the tableau that measured its error; 1: it is exact; 0: the error is only estimated
    error: float  # in tolerances
    unseen: float  # the same, for what formulas may have done between their readings
    corner: float  # the share of the interval at which a table has one, or 0
    by_state: bool  # that may be a switch on the motion, which could flip without end
    flips: bool  # a variable's implicit half had no solution, as its rate has a switch that is not locked
    speed_jumps: bool  # that is a switch in a driven speed
    jumper: int  # a driven body whose position jumps while it holds or pushes another
    longest: float  # that its formulas of time allow, in substeps
    is_still: bool  # no body has moved by more than round-off
    stiffness: float  # of an implicit step: the greatest ratio of a load's row of inertia to the mass that it moves
    steady: bool  # no acceleration changed in it
    stalled: bool  # the tableau's corrections are small, but have stopped falling
    solved: bool
    landed: bool  # it was cut short at a landing
    event: bool  # it stepped over one,
    sudden: bool  # at which a force or a rate jumps,
    breaks: bool  # since a joint or a static friction is overloaded
    scale: float  # of the motion: see accuracy.py
    speed: float  # the greatest at its start
    phase: float  # about the angle of a cycle of that motion that the interval spans, up to 1
    residual: float  # the largest that a solve left,
    rounding: float  # and the size of round-off, both as speeds


class Verdict(IntEnum):
    ACCEPT = 0
    SHORTEN = 1  # its error is too large: plan shorter intervals
    BISECT = 2  # something lies inside it: close in on that
    IMPACT = 3  # a driven speed jumps in it: take that as an impact at its start
    REPEAT = 4


class Enclosure(Record):
    """What an instruction of the tape may come to within an interval."""

    values: Three  # at its start, inside it, and at its end
    low: float  # both are the inner value, unless that cannot stand for all of it
    high: float
    gross: float  # its size if nothing in it cancelled
    noise: float  # see noise.py
    moves: bool  # it depends on the motion


class Ticks(Record):
    """How a plain island is getting through the macro step."""

    asleep: bool
    first_pivot: int
    end_pivot: int
    first_tie: int
    end_tie: int
    mass: float
    penalty: float  # of its rigid rows
    energy: float  # the kinetic energy that it should have
    stopped: float  # the work of its limits
    stored: float  # the energy that its springs have taken up
    is_held: bool  # a contact, a limit, a motor or a friction has acted on it
    is_pushed: bool  # out of an overlap
    moved: float  # since its factor was made, in sizes
    gap: float  # the widest of its joints, in sizes
    elastic: float  # v'Kv of its springs and rods


class Island(Record):
    """Bodies that act on each other in this substep. Each first/end pair is a stretch of the table of that name."""

    first_node: int
    end_node: int
    first_member: int  # its free bodies, then the driven ones that it meets
    end_member: int
    first_constraint: int  # in `island_constraints`: those of its joints, then those of its contacts
    end_constraint: int
    end_joint: int
    first_contact: int
    end_contact: int
    first_row: int
    first_constraint_row: int  # the rows before this one are the inertia of cables and liquids, and have no constraint
    end_row: int
    first_jacobian: int
    first_cable: int  # a linked list
    first_variable: int  # and one of those with a rate
    first_switch: int  # and one of switches
    rates_read_forces: bool
    on_switch: bool  # the motion slides along one in this interval
    has_forces: bool  # while their sides are found: its forces are those of their present shares
    heaviest: float
    size: float
    has_drivers: bool
    has_formulas: bool  # has formulas that are not constants
    nonlinear: bool  # has one that is not linear
    timed: bool  # has one that reads the time
    feedback: bool  # has one that reads the solve's own answer
    has_loads: bool  # has known forces other than gravity
    eventful: bool  # something can touch, slip, catch or break in it
    symmetric: bool  # its step is, in time
    velocity_dependent: bool  # has forces that may depend on velocity
    breakable: bool
    has_meshes: bool  # has gears or belts
    has_ropes: bool
    plain: bool  # it is in the heap, and has only constraints that heaps/joints.py can take
    coupled: bool  # it has soft contacts, and so steps with the heap
    has_fluids: bool  # has bodies in fluids
    attracts: bool  # holds the attractors
    has_capstans: bool  # has cables with friction
    factored: bool  # no row has changed since the factor was made,
    factored_end: int  # with this `end_row`
    control: Controller
    trial: Trial
    ticks: Ticks
    # The solve in progress.
    stage: Stage
    time: float
    end_time: float  # the very number that the next interval starts from, so that no switch falls between the two
    h: float
    is_short: bool  # the interval is so much shorter than usual that its impulses say little about the forces
    may_project: bool  # a force solve has not yet given way to round-off in its targets
    slides: bool  # its friction follows how a load is shared, so forces must keep to the steps' own choice
    merged: bool  # a drift has the impulse of the last kick too
    tolerance: float
    residual: float
    relaxation: float  # the share of a feedback force's change that a pass takes


class Node(Record):
    """A free body in the solver, as (x, y, angle). Nodes stand in the order of elimination."""

    body: int
    mass: Three
    inv_mass: Three
    lever: Three  # turns each velocity into a speed
    least: Three  # what stands for its mass in the factor
    velocity: Three
    before: Three  # the velocity that the stage starts from
    applied: Three  # the impulse of gravity, springs and loads
    first_applied: Three  # the same in the drift
    step: Three
    gross: Three  # the sizes of all its impulses, summed: their round-off limits the balance
    pressed: Three  # in ticks: the contacts' impulse in half of one,
    first_velocity: Three  # the velocity before that, which the exact solver leaves alone,
    change: Three  # what the first iteration added to that, as a velocity,
    stiffness: float  # its geometric stiffness against turning,
    damper: float  # and the inertia at rest that keeps that stable
    diagonal: Nine
    pivots: Three  # reciprocals
    first_block: int
    end_block: int


class Block(Record):
    """Part of the factor below the diagonal, in a node's column."""

    node: int
    filled: bool  # else it is zero, as for a pair that does not touch, and `entries` is stale
    entries: Twelve  # three rows, each padded to four so that it is one vector


class JacobianBlock(Record):
    """One body's part of a row's Jacobian."""

    node: int
    entries: Three


class Row(Record):
    """An engaged constraint in the solver: rate = J·v + compliance·impulse - target, against a bounded impulse."""

    constraint: int
    first_jacobian: int
    end_jacobian: int
    last_end: int  # of the Jacobian of the row that stood here before
    inv_mass: float  # J M⁻¹ J' + compliance
    compliance: float
    penalty: float  # of the augmented Lagrangian
    target: float
    noise: float  # of the target
    gap: float  # the coordinate at the start of the interval
    closing: float  # the rate that brings it to its goal
    least_bend: float  # the round-off in the coordinate's change, as a rate
    carried: float  # the rate that driven bodies give it
    low: float
    high: float
    bounded: bool  # a drive, whose bounds follow from the next fields
    limit: float
    bias: float  # of both bounds
    leverage: float  # a capstan's or a rope's friction: an error in its bound counts this many times; else 0
    first_normal: int
    end_normal: int
    slip: int
    gives_way: bool  # it is static friction that has just begun to slip
    locked: bool  # it is friction that slides, so that its force is known
    restitution: float
    impulse: float
    reaction: float  # its impulse in the first solution, while others are looked for
    at_bound: int  # its place in the active set: see `bound_of`
    in_factor: bool
    rate: float
    tolerance: float
    unclamped: float  # the impulse before it is clamped
    floor: float  # the round-off in the rate
    change: float  # of the rate, over a whole Newton step
