"""What a heap is made of. Contacts are state; the rest is scratch."""

from atwood.kernel.declare import Indices, Record, Singles, Table
from atwood.kernel.lanes import Quad
from atwood.kernel.records import ReferenceFace, Surface
from atwood.kernel.vectors import Vec

# What is worth prefetching: a body's motion and state, a contact, and a batch without its rolling and bouncing.
BODY_BYTES, CONTACT_BYTES, BATCH_BYTES = 320, 320, 1152
AHEAD = 8  # bodies


class SoftPoint(Record):
    """A point of a contact: on the core of each shape, in its body's axes. gap = normal·(on_a - on_b) - skins."""

    on_a: Vec
    on_b: Vec
    force: float  # at the end of the last substep, to start the next from
    mean_force: float  # over it


class SoftContact(Record):
    """Two shapes, at least one of a grain, that may press on each other in this substep."""

    a: int
    b: int
    count: int  # of points. 0: the shapes are too far apart, and the rest says nothing
    reference: ReferenceFace  # whose face the normal turns with. Without one it is found afresh in each substep
    normal: Vec  # from b to a
    origin: Vec  # b's pose in a's axes when the points were found
    rotor: Vec
    first: SoftPoint
    second: SoftPoint
    friction: float
    mean_friction: float
    resistance: float  # to rolling, as a force on the arc
    mean_resistance: float
    slips: bool
    surface: Surface


class Grain(Record):
    """Any body, as the heap sees it."""

    position: Vec
    rotor: Vec
    inv_mass: float
    inv_inertia: float  # the same for its angle
    colours: int  # a bit for each that it has
    overflow: int  # how many more it has than there are bits


class Crowd(Record):
    """What is known of a cluster of bodies, at its root."""

    count: int
    pairs: int
    log_mass: float  # summed
    has_grain: bool
    restless: bool
    retreats: int
    sleep_time: float


class Rows(Record):
    """One row of each of a batch's contacts."""

    lever_a: Singles
    lever_b: Singles
    mass: Singles
    impulse: Singles
    total: Singles  # over the substep


class Points(Record):
    rows: Rows
    gap: Singles  # at the start of the substep
    present_gap: Singles


class Batch(Record):
    """Contacts of one colour, which share no body that they can move, and so are solved side by side."""

    a: Indices
    b: Indices
    soft_contacts: Indices
    count: int
    earlier: int  # the batch before it of the same colour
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
    resistance: Singles
    rolling: Rows
    restitution: Singles
    gentle: Singles  # the speed of closing below which it does not bounce, as it would never settle
    closing: Singles  # the greatest at which it was stopped in this substep,
    loss: Singles  # and the energy that this took


class Heap(Record):
    """The soft-step solver's part of the world."""

    soft_contacts: Table[SoftContact]  # the last substep's list stays whole while the next is made, to be gone back to
    other_soft_contacts: Table[SoftContact]
    crowds: Table[Crowd]
    grains: Table[Grain]
    speeds: Table[Quad]
    shifts: Table[Quad]
    gains: Table[Quad]
    tick: float
    duration: float  # of all the ticks
    colour_ends: Table[int]  # each colour's latest batch, and then where it ends in `order`
    colours: int
    batch_count: int
    order: Table[int]  # of the batches, by colour
    batches: Table[Batch]
