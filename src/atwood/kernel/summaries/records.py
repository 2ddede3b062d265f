"""What a summary is made of, and the points of the run that it has been read at."""

from enum import IntEnum

from atwood.kernel.declare import Nine, Record, Table

# A row of `points` is one moment: its place in the macro step, whether the run failed before it, and then a value and
# its noise for each instruction. An observer's rows are a ring of past points, a copy of that from the start of the
# macro step, and a stack of points that lie ahead, with the nearest on top.
PLACE, FAILED, HEADER = 0, 1, 2
PAST, AHEAD = 7, 64
ROWS = 2 * PAST + AHEAD
STEERING, MEASURING = 0, 1  # the observer of what the motion depends on, and that of what is only asked
MAX_INSTANTS, MAX_IMPACTS = 2048, 256  # of a macro step
RESOLUTION = 1e-12  # of a substep, or of a shorter macro step: how closely a condition is located
BRACKET = 1e-6  # of a substep: an impact is read this far before and after


class SummaryKind(IntEnum):
    """The formula of each is `condition ? operand : 0`."""

    INTEGRAL = 0
    HIGHEST = 1
    PERIOD = 2
    FIRST = 3  # the operand when the condition first holds
    DRIFT = 4  # the operand's change over the steps that are only approximate, or undetermined
    JUMPS = 5  # its change in the other steps that have events, apart from their impacts
    STOP = 6  # ends the run once the condition holds
    TRIGGER = 7  # ends the macro step whenever the condition comes to hold
    SWITCH = 8  # the same, and when it ceases to


class Accumulator(Record):
    """A summary of the run up to one point."""

    value: float
    extent: float  # what that covers: an integral's time, a count of periods, or else 1. While it is 0 there is none
    holds: bool  # the condition, at that point
    low: float  # the operand's range so far
    high: float
    area: float  # an integral's, of the operand's size
    rising: bool  # the rest is for a period
    turn: float  # the operand's highest since it began to rise, or lowest since it began to fall,
    turn_time: float
    maxima: int
    first_time: float


class Summary(Record):
    kind: SummaryKind
    formula: int
    slot: int  # where its instructions start in a row
    active: bool
    reads_forces: bool
    nested: bool  # it reads other summaries, and so has no value at points that lie ahead
    due: bool  # its event is at the point just read
    now: Accumulator  # what formulas read: at the start of the macro step,
    last: Accumulator  # at the last point passed,
    next: Accumulator  # and at the one under trial


class Ring(Record):
    """The past points."""

    count: int
    head: int  # the row of the latest
    debt: float  # side trips taken and not yet earned back


class Observer(Record):
    """Summaries that are read at the same points."""

    first: int
    end: int
    first_cell: int  # in `points`
    width: int  # of a row
    reads_forces: bool
    integrates: bool
    ends_steps: bool  # it has a stop, a trigger or a switch
    ring: Ring
    kept: Ring  # at the start of the macro step
    ahead: int  # points on the stack
    span: float  # of the scan in progress, in substeps, but at most 1
    approximate: bool  # the macro step in progress is, so its points do not lie on a smooth curve
    undetermined: bool  # at a point of it, sliding friction depended on how redundant supports shared a load
    advanced: bool  # an operand changes visibly in the stretch under trial
    eventful: bool  # it has an impact, or an interval whose error was not measured


class Action(Record):
    """What an event does: it sets a variable, or switches one constraint or immersion."""

    summary: int
    variable: int  # these three are NOTHING, but for one
    constraint: int
    immersion: int
    formula: int  # the variable's new value,
    value: float  # which waits here until all have been worked out


class NewtonForm(Record):
    """A polynomial. Its variable is 0 at the last point passed, and 1 at the next."""

    count: int
    nodes: Nine
    coefficients: Nine


class Sizes(Record):
    """The largest of each, in an island or in the world."""

    island: int
    length: float
    speed: float
    acceleration: float
    mass: float
    force: float


class InstantKind(IntEnum):
    IMPACT = 0
    CHANGE = 1  # of a contact, or of a formula
    ROPE = 2  # any of its intervals: they follow its waves, which an integral's other points would alias


class Instant(Record):
    """Two places between which forces may jump or turn sharply, as the controller has found."""

    begin: float
    end: float
    kind: InstantKind


class Watch(Record):
    observers: Table[Observer]  # none while there are no summaries
    summaries: Table[Summary]
    actions: Table[Action]
    points: Table[float]
    instants: Table[Instant]  # of the macro step
    instant_count: int
    records_instants: bool
    place: float  # how far into the macro step the state is, in substeps
    lapsed: bool  # a scan of this macro step ran out of side trips
    stopped: bool
    stop_time: float
    unsettled: bool  # events have acted, and the state has not yet been made consistent
    polynomial: NewtonForm
    sizes: Sizes
