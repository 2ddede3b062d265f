"""What the heap is made of. Contacts are state; the rest is scratch."""

from enum import IntEnum

from atwood.kernel.declare import Indices, Record, Single, Singles, Table
from atwood.kernel.lanes import Quad
from atwood.kernel.records import Law, ReferenceFace, Surface
from atwood.kernel.vectors import Vec

# What is worth prefetching: a body's motion and state, a contact, and a batch without its rolling and bouncing.
BODY_BYTES, CONTACT_BYTES, BATCH_BYTES = 448, 320, 1440
AHEAD = 8  # bodies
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
    normal: Vec  # from b to a
    origin: Vec  # b's pose in a's axes when the points were found
    rotor: Vec
    clearance: float  # without points: how far apart the shapes then were, at least
    first: SoftPoint
    second: SoftPoint
    friction: float
    mean_friction: float
    resistance: float  # to rolling, as a force on the arc
    mean_resistance: float
    allowed: float  # the deepest overlap that more ticks are not spent on
    depth: float  # the overlap that they came with, which is not pushed out
    sunk: float  # beyond that, at the end of the last substep
    dent: float  # as much of that as there was no energy to push out
    peak: float  # the greater of its forces at the start and at the end of that substep
    slips: bool
    passes: bool  # as a `Contact` does
    surface: Surface


class Grain(Record):
    """Any body, as the heap sees it."""

    position: Vec
    rotor: Vec
    inv_mass: float
    inv_inertia: float
    slot: int  # its place in the tables of velocities. All fixed bodies share the first
    presses: Single  # its contacts that bore a force at the start of the substep,
    per_press: Single  # and how many ways each splits its mass (batches.py)
    colours: int  # a bit for each that it has
    overflow: int  # how many more it has than there are bits
    gain: float  # of energy in the substep, without a source. An island's is at its first member,
    energies: Singles  # as is its energy at some of the ticks, up to a constant
    force: Vec  # of its contacts at the start of the substep,
    moment: float  # and their moment
    margin: float  # how far it may stray from the path that its velocity gives it,
    reach: float  # and how far it may move in all, less what would do no harm
    min_extent: float  # half the thickness of its thinnest shape
    burden: float  # the greatest mass among the other bodies of its mechanism
    unjointed: bool
    embedded: bool
    is_new: bool  # this is its first step in the heap
    linear: Vec  # without joints: the acceleration that its loads give it. With them: the change of velocity that
    angular: float  # its contacts would give it in a tick


class Support(IntEnum):
    """What a cluster has from anything fixed."""

    NONE = 0
    SMOOTH = 1  # contacts without friction
    ROUGH = 2  # friction, or a joint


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
    gain: float  # of energy (gains.py)
    energies: Singles
    owed: float  # that gain, or what it has sprung back with if that is more
    support: Support
    is_driven: bool  # by a motor
    mass: float
    kinetic: float
    rise: float  # of its potential energy
    momentum: Vec
    impulse: Vec  # from outside it
    weight: Vec
    frame: Vec
    slowing: float  # the share of its velocities in that frame which it gives up,
    setback: float  # and of its way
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
    inv_mass: Singles


class Batch(Record):
    """Contacts of one colour, which share no body that they can move, and so are solved side by side."""

    a: Indices
    b: Indices
    soft_contacts: Indices
    count: int
    earlier: int  # the batch before it of the same colour
    pressed: int  # a bit for each contact that has borne a force in this substep,
    grounded: int  # for each with a fixed body,
    struck: int  # for each that has had an impact,
    columns: int  # and for each whose two bodies press on one other at most, as in a tower
    sinks: bool  # an overlap has grown in it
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
    allowed: Singles  # the deepest overlap
    slop: Singles  # one that is never pushed out
    dent: Singles
    sharing: Singles  # what its effective masses are divided by
    gentle: Singles  # the speed of closing below which there is no impact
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
    marks: Table[Quad]  # the speeds that the tick began with
    gains: Table[Quad]  # the change of speed in the last tick, which the next one starts from
    shifts: Table[Quad]  # since the substep began
    pivots: Table[Pivot]
    ties: Table[Tie]
    surveyed: bool
    free_bodies: int
    load_ratio: float  # the greatest that any body may come to bear
    all_delicate: bool
    all_plain: bool  # no cluster can ever be delicate
    tick: float
    duration: float  # of all the ticks
    bias: float  # the share of an excess overlap that a tick pushes out
    is_pushed: bool  # some overlap was pushed out after the ticks
    only_grounded: bool  # the sweep in progress pushes only out of what is fixed
    checks: int  # how often the bodies' energies have been noted in the substep
    loading: float  # the stiffening with which a pile that is being set back soon finds its balance
    min_stiffening: float  # learnt from an attempt at this substep that sank too deep
    colour_ends: Table[int]  # each colour's latest batch, and then where it ends in `order`
    colours: int
    batch_count: int
    columns: int  # the contacts that may be in towers
    order: Table[int]  # of the batches, by colour
    batches: Table[Batch]
