"""What the heap is made of. Contacts are state; the rest is scratch."""

from enum import IntEnum

from atwood.kernel.declare import Indices, Record, Single, Singles, Table
from atwood.kernel.lanes import Quad
from atwood.kernel.records import BodyType, Law, ReferenceFace, Surface
from atwood.kernel.vectors import Vec

# What is worth prefetching of a body, a contact, its forces alone, its rows, and a batch.
BODY_BYTES, CONTACT_BYTES, FORCES_BYTES, ROWS_BYTES, BATCH_BYTES = 384, 320, 192, 128, 1152
AHEAD = 8  # bodies or contacts
CACHED_BODIES, CACHED_BATCHES = 256, 96  # so few stay in the cache, and prefetching them would only cost time


class SoftPoint(Record):
    """A point of a contact: on the core of each shape, in its body's axes. gap = normal·(on_a - on_b) - skins."""

    on_a: Vec
    on_b: Vec
    force: float  # at the end of the last substep, to start the next from
    mean_force: float  # over it


class SoftContact(Record):
    """Two shapes, at least one of a body in the heap, that may press on each other in this substep."""

    a: int
    b: int
    body_a: int  # these are copies, to keep the loop over contacts out of the shapes
    body_b: int
    radius_a: float
    radius_b: float
    size: float
    count: int  # of points. 0: the shapes are too far apart, and the rest says nothing
    reference: ReferenceFace  # whose face the normal turns with. Without one it is found afresh in each substep
    clearance: float  # without points: how far apart the shapes were at least, when they were last looked for
    origin: Vec  # b's pose in a's axes at that time
    rotor: Vec
    normal: Vec  # from b to a
    first: SoftPoint
    second: SoftPoint
    friction: float
    mean_friction: float
    resistance: float  # to rolling, as a force on the arc
    mean_resistance: float
    peak: float  # the greater of its forces at the start and at the end of the last substep
    slips: bool
    passes: bool  # as a `Contact` does
    is_round: bool  # both shapes are known to be circles
    allowed: float  # the deepest overlap that more ticks are not spent on
    depth: float  # the overlap that they came with, which is not corrected; negative after preloading.py
    surface: Surface


class PointRow(Record):
    lever_a: Single
    lever_b: Single
    gap: Single
    force: Single


class ContactRows(Record):
    """A contact in this substep. It starts with five groups of four numbers, for `gather`."""

    normal_x: Single
    normal_y: Single
    size: Single
    allowed: Single
    first: PointRow
    second: PointRow
    sliding_a: Single  # friction's levers,
    sliding_b: Single
    friction: Single  # coefficient
    sliding_force: Single  # and force
    restitution: Single
    rolling_resistance: Single
    meeting: Single  # the share of the substep after which its points are to be found, or 0
    height: Single
    force: Vec  # on a, as the substep begins,
    moment_a: float  # and its moments
    moment_b: float
    a: int  # its bodies. Both are the ground if it cannot press
    b: int


class Ranking(Record):
    """An item in each of the four lists of a counting sort."""

    unsorted: int
    bucket: int
    start: int
    contact: int
    walled: int


class Freedom(IntEnum):
    """How readily the position correction moves a body."""

    NONE = 0
    ANCHORED = 1  # its island is joined to the ground
    JOINTED = 2
    LOOSE = 3


class Energies(Record):
    """A gain of energy, as it stood after some of the ticks."""

    noted: Singles


class Grain(Record):
    """Any body, as the heap sees it. It starts with a group of four numbers, for `gather`."""

    inv_mass: Single
    inv_inertia: Single
    presses: Single  # its contacts that bore a force at the start of the substep,
    per_press: Single  # and how many ways each splits its mass. A joint does not give, so a jointed body splits more
    position: Vec
    rotor: Vec
    travel: Vec  # in the substep, at its present velocity
    reach: Single  # how far it may move in all, less what would do no harm,
    spread: Single  # and how far its outline may stray from that travel
    force: Vec  # of its contacts at the start of the substep,
    moment: float  # and their moment
    mass: float  # 0: no contact moves it
    colours: int  # a bit for each that it has
    overflow: int  # how many more it has than there are bits
    touches: bool
    unjointed: bool
    embedded: bool
    is_new: bool  # this is its first step in the heap
    is_pushed: bool  # by the last sweep of the position correction
    is_fast: bool  # the energy check leaves it, or the island of which it is the first body, to itself
    is_driven: bool  # something keeps its island, of which it is the first body, at a speed
    type: BodyType
    inertia: float
    linear: Vec  # without joints: the acceleration that its loads give it. With them: the change of velocity that
    angular: float  # its contacts would give it in a tick
    freedom: Freedom
    first_energy: float  # of its motion, with the round-off that a gain must exceed
    gain: float  # of energy in the substep, without a source. An island's is at its first body,
    cluster: int
    energies: Energies  # as are these
    unit: int  # the first body of its island, or itself
    margin: Single  # how far it may stray from the path that its velocity gives it
    min_extent: Single  # half the thickness of its thinnest shape
    headroom: Single  # how far the position correction may lift it
    kinetic: Single  # of it, or of that island
    burden: Single  # the greatest mass among the other bodies of its mechanism


class Support(IntEnum):
    """What holds a cluster."""

    NONE = 0
    SMOOTH = 1  # contacts without friction
    CARRIED = 2  # friction on a driven body that moves
    FIXED = 3  # friction on a still one, or a joint


class Crowd(Record):
    """What is known of a cluster of bodies, at its root."""

    count: int
    pairs: int
    stay: float
    retreats: int
    heaped: bool
    delicate: bool
    unfit: bool  # a body's numbers do not fit 32 bits
    restless: bool
    overdrawn: bool
    awake: bool
    loses: bool  # energy, enough for a position correction
    is_anchored: bool  # it has an island that is joined to the ground
    gain: float  # of energy, less the next
    supply: float  # the work of the driven bodies that it touches
    lift: float  # the energy that its whole position correction would take
    mass: float
    energies: Energies
    support: Support
    frame: Vec
    excess: float  # its gain, or what it has sprung back with if that is more
    fast_gain: float  # of its fast bodies and islands,
    fast_gains: float  # the same without any losses,
    fast_share: float  # and how much of those they give back
    kinetic: float  # the rest are of its other bodies
    rise: float  # of their potential energy
    momentum: Vec
    impulse: Vec  # from outside them
    weight: Vec
    slowing: float  # the share of their velocities in the frame that they give up,
    backtrack: float  # and of their way
    needed: float  # the share of its contacts' mean forces that they keep


class Pivot(Record):
    """The two rows that hold a point of two bodies together. Node a comes before b in the order of elimination."""

    a: int
    b: int
    block: int  # of the factor, between the two
    arm_a: Vec
    arm_b: Vec
    closing: Vec  # the rate that the drift is to give it
    force: Vec  # on a, in the last kick
    impulse: Vec  # over the tick
    gap: Vec
    body_a: int
    body_b: int
    anchor_a: Vec
    anchor_b: Vec
    first: int  # its constraints,
    second: int
    sign: float  # and -1 if their a is its b


class Tie(Record):
    """Any other row of a plain island. In half a tick it gives the impulse bias - penalty·(rate - target), clamped."""

    a: int
    b: int
    law: Law
    is_far: bool  # a limit that cannot be reached in this tick
    is_constant: bool  # it is an angle with no formula that varies, so that its Jacobian never changes
    is_sideways: bool  # it is the geometric stiffness of the rod or the spring before it
    dissipates: bool  # it is a real damper
    at_bound: int
    gap: float
    near: float
    along: Vec
    lever_a: float
    lever_b: float
    closing: float  # the drift's target,
    target: float  # and the kick's
    bias: float
    penalty: float
    low: float
    high: float
    rate: float  # before the solve
    impulse: float  # in the drift,
    total: float  # and over the tick
    force: float  # in the last kick
    block: int
    constraint: int


class Rows(Record):
    """One row of each of a batch's contacts."""

    lever_a: Singles
    lever_b: Singles
    mass: Singles
    warm: Singles  # the impulse of a tick, as the substep began
    extra: Singles  # what has been added to that. Kept apart, it has digits for the least change
    total: Singles  # of that, over the substep


class Points(Record):
    rows: Rows
    gap: Singles  # at the start of the substep
    present_gap: Singles


class Batch(Record):
    """Contacts of one colour, which share no body that they can move, and so are solved side by side."""

    soft_contacts: Indices
    a: Indices
    b: Indices
    count: int
    earlier: int  # the batch before it of the same colour
    pressed: int  # a bit for each contact that has borne a force in this substep,
    grounded: int  # for each with an immovable body,
    struck: int  # for each that has had an impact,
    columns: int  # and for each whose two bodies press on one other at most, as in a tower
    spare: int  # so that the vectors are aligned
    sinks: bool  # an overlap has grown in it,
    is_deep: bool  # and one is to be corrected
    paired: bool  # some have two points,
    rolls: bool  # some resist rolling,
    bounces: bool  # and some bounce
    inv_mass_a: Singles
    inv_inertia_a: Singles
    inv_mass_b: Singles
    inv_inertia_b: Singles
    normal_x: Singles
    normal_y: Singles
    friction: Singles
    sliding: Rows
    first: Points
    second: Points
    coupling: Singles  # the rate at one point for a unit impulse at the other
    size: Singles
    allowed: Singles  # the deepest overlap
    sharing: Singles  # what its effective masses are divided by
    resistance: Singles
    rolling: Rows
    restitution: Singles


class Heap(Record):
    """The heap's part of the world."""

    soft_contacts: Table[SoftContact]  # the last substep's list stays whole while the next is made, to be gone back to
    other_soft_contacts: Table[SoftContact]
    crowds: Table[Crowd]
    grains: Table[Grain]
    speeds: Table[Quad]
    first_speeds: Table[Quad]  # that the tick began with
    increments: Table[Quad]  # the change of speed in the last tick, which the next one starts from
    shifts: Table[Quad]  # since the substep began
    pushes: Table[Quad]  # of the position correction
    contact_rows: Table[ContactRows]
    upwards: Table[Ranking]
    pivots: Table[Pivot]
    ties: Table[Tie]
    surveyed: bool
    free_bodies: int
    load_ratio: float  # the greatest that any body may come to bear
    all_delicate: bool
    all_plain: bool  # no cluster can ever be delicate
    tick: float
    duration: float  # of all the ticks
    up: Vec
    checks: int  # how often the bodies' energies have been noted in the substep
    min_stiffening: float  # learnt from an attempt at this substep that sank too deep
    colour_ends: Table[int]  # each colour's latest batch, and then where it ends in `order`
    colours: int
    backwards: bool  # the sweep in progress takes them so
    batch_count: int
    columns: int  # the contacts that may be in towers
    order: Table[int]  # of the batches, by colour
    batches: Table[Batch]
