"""What a scene is made of, as the kernel sees it: bodies, shapes, constraints and contacts."""

from enum import IntEnum

from atwood.kernel.declare import Polynomial, Record
from atwood.kernel.vectors import Vec

GROUND = 0  # the body that stands for the fixed world
NOTHING = -1


class BodyType(IntEnum):
    FIXED = 0
    DRIVEN = 1
    FREE = 2
    GRAIN = 3  # free, in the heap, and in no island as nothing is fastened to it


class Motion(Record):
    position: Vec  # of the centre of mass
    rotor: Vec  # kept beside the angle, so that geometry stays exact after any number of turns
    angle: float
    velocity: Vec
    spin: float


class Contents(Record):
    """The liquid that a body carries in its hollows. Vectors are in the body's axes."""

    basins: int  # their bits
    pool: int  # the number of the one that it came from
    area: float
    centre: Vec
    down: Vec  # square to its surface,
    level: float  # which is this high
    radius: float  # of the path of its centre, as the surface tilts
    pouring: Vec  # how far that centre also moves for each radian, while it spills
    flow: float  # its speed along that path,
    hollow_speed: float  # when the hollow has this one
    share: float  # of its mass, that sloshes
    gravity: float  # that sets its pressure,
    gravity_rate: float
    trapped: float  # the mass that its swamped hollows add,
    room: float  # which tends to this
    slosh_rate: float  # at this rate
    room_rate: float  # how that is expected to change,
    foreseen: float  # for this long


class SolverState(Record):
    """What a body carries from step to step besides its motion."""

    warm_acceleration: Vec  # its last one, as the next solve's warm start
    warm_angular_acceleration: float
    interval: float  # the length that its island plans to step by, in substeps; 0: not known yet
    calm: float  # how long that could have been doubled, while its error was only estimated
    explicit: float  # the length that the explicit method planned, while its island steps implicitly; else 0
    explicit_run: int  # intervals since the implicit method was tried
    steady: bool  # its acceleration did not change in the last interval
    age: float  # the time over which the next three are averages
    average_velocity: Vec
    average_spin: float
    variation: float  # how far its velocity has been from that average
    debt: float  # bisections that its island has spent and not yet earned back
    scaled_inertia: float  # a rope's segment: what it is stepped with, if that is more than its own
    usual_tension: float  # a rope's segment: what it has lately borne; 0: not known yet
    sleep_time: float  # how long it has been at rest,
    sleep_speed: float  # and its speed when that began
    asleep: bool
    heaped: bool  # it is in the heap,
    seasoned: bool  # and has been stepped there at some time
    embedded: bool  # it came there deep in another body
    stay: float  # s for which it must remain there
    retreats: int  # how often the exact solver has given it up
    flooded: int  # the bits of its basins that are open to a pool,
    dry: int  # and of those that keep one out
    contents: Contents


class Segment(Record):
    """What a body has as a piece of a rope."""

    length: float  # 0: it is none
    rope_length: float
    buckling: float  # π²·EI / L²: the tension that would stiffen the rope as its bending does
    joint_x: int  # the constraints of the joint at its start
    joint_y: int
    leads: bool  # it is its rope's first
    damping: float  # the torque against each rad/s that its spin differs from the rope's


class Body(Record):
    type: BodyType
    mass: float
    inertia: float  # 0: it does not turn
    size: float  # the length that its tolerances are fractions of
    max_extent: float  # how far its outline moves as it turns by a radian; 0 for a circle
    massless: bool  # its mass and inertia only set the scale of its tolerances
    borne: bool  # it is a belt's span, and its wheels meet whatever its ends would
    sizeless: bool  # it has no outline and no joint, so its size is only nominal
    inner: bool  # it is massless, but a cable's lumps give it a motion of its own, whose error counts
    needs_ccd: bool  # it must keep within its margin, as it or a cable on it may meet something
    stationary: bool  # its outline cannot move, so that it has nothing to do with fixed ones
    unjointed: bool  # it may become a grain
    measured: bool  # it is not free, but a formula reads the forces on it, so all that touches it is one island
    travel: float  # a bound on how far its outline has moved in this substep
    segment: Segment
    driver: int
    immersion: int  # the first of a linked list
    cluster: int  # the same for bodies that are welded into one, which never collide
    now: Motion
    state: SolverState
    # Within a interval, a body follows the parabola that leaves `start` and has this mean velocity.
    start: Motion
    mean_velocity: Vec
    mean_spin: float
    position_jump: float  # driven: how much further it went than its speeds can explain
    # Results of the force solve.
    acceleration: Vec
    angular_acceleration: float
    null_acceleration: Vec  # how the acceleration differs in another solution, if there is one
    null_angular_acceleration: float
    normal_force: float
    friction: Vec
    weldment: int  # as `cluster`, but counting the welds that can break


class Driver(Record):
    """Nine formulas from `formula` on give a body's x, y and angle, each with its two derivatives."""

    body: int
    formula: int


class Surface(Record):
    friction: float
    kinetic_friction: float
    rolling_resistance: float
    restitution: float


class Tags(Record):
    """The numbers of the names that overrides may know a shape by, or NOTHING."""

    preset: int
    material: int
    group: int
    name: int


class ContactProperty(IntEnum):
    FRICTION = 0
    KINETIC_FRICTION = 1
    ROLLING_RESISTANCE = 2
    RESTITUTION = 3
    COLLIDES = 4


TAGS = 1 << 31


class Override(Record):
    """One trait of the contacts between two tags. They are sorted by key: the lower tag · TAGS + the higher."""

    key: int
    trait: ContactProperty
    rank: int
    value: float


class Bond(Record):
    """Two bodies that a breakable joint keeps from colliding. They are sorted by key, as exclusions are."""

    key: int
    constraint: int  # the joint's first
    end: int  # it holds while no constraint from that up to this one is broken
    rigid: bool  # it is a weld


class Attractor(Record):
    body: int
    core: float  # from its centre of mass to the nearest of its outline
    charge: float
    mass: float  # these are copies, to keep the loops over pairs out of the bodies' large records
    position: Vec
    start: Vec
    pull: Vec


class Section(Record):
    """A cut through a free body, in its axes and from its centre of mass (sections.py)."""

    body: int
    constraint: int  # the first of the three that hold its results
    cut: Vec
    axis: Vec
    length: float  # of the bar: the moment over this is kept as a force
    mass_share: float  # these are of the piece beyond the cut
    centre: Vec
    inertia_share: float
    force: Vec  # these are sums in progress
    moment: float
    force_beyond: Vec
    moment_beyond: float


class Vertex(Record):
    point: Vec  # from the centre of mass, in the body's axes
    normal: Vec  # outwards, of the edge to the next vertex counter-clockwise
    edge: float  # that edge's length
    # At a seam, a surface runs on from one of the vertex's two faces to a face of another shape.
    ghost: Vec  # the direction from the vertex along that other face; 0: there is no seam
    exposed: int  # the number of its own face
    neighbour: int  # the other shape


class CurvePiece(Record):
    """A piece of a curve, from its body's centre of mass: middle + half · (x + i·height(x)), for x from -1 to 1.

    Its solid lies to its left. It turns one way, and its curvature only rises or only falls.
    """

    middle: Vec
    half: Vec
    terms: int
    heights: Polynomial
    arcs: Polynomial  # the distance along it from its start
    start: float  # the same along its whole curve
    length: float
    bulge: float  # a bound on its distance from its chord
    entry: Vec  # its tangents at its two ends
    exit: Vec
    sweep: float  # its turn, which is positive if it is convex
    sharpest: float  # then its greatest curvature; else 0
    convex_end: float  # the x at which its curvature is greatest
    before: int  # the piece that ends at its start
    previous: int  # the same if the join is smooth, else NOTHING
    next: int
    start_corner: int  # 1: an outer corner or an end; -1: an inner corner; 0: a smooth join
    end_corner: int
    first: int  # the pieces of its whole figure
    end: int
    thin: bool  # it is one side of a track


RING_SLOTS, PIECE_SLOTS = 6, 3


class Audience(IntEnum):
    """What a shape meets. A body has a second set for ropes if they are to find its corners rounded."""

    ALL = 0
    ROPES = 1
    OTHERS = 2


class Shape(Record):
    """All that lies within `radius` of a convex polygon, a line or a point; a half-plane; or a piece of a curve."""

    body: int
    first: int
    count: int
    corner: int  # the number of its first vertex among those of its body
    radius: float
    hollow: float  # a ring's inner radius
    ring_slot: int  # a ring is RING_SLOTS shapes, each of which meets its own vertices of what is in the hole
    plane: bool
    size: float
    max_extent: float  # as a body's
    surface: Surface
    tags: Tags
    audience: Audience
    seamed: bool  # a vertex has a ghost
    curved: bool  # it stands for `piece`, on which its vertices lie; or, with one vertex, for the corner at its start
    piece: int
    bulge: float  # how far that piece strays from them


class CoordinateKind(IntEnum):
    """The part of a coordinate that depends on d, the vector from b's anchor to a's."""

    ANGLE = 0
    WORLD_AXIS = 1  # d along a fixed axis
    BODY_AXIS = 2  # d along an axis that turns with b
    DISTANCE = 3  # the length of d
    POLAR_ANGLE = 4  # the arc that d sweeps from `axis`, on a circle of radius -(turn_a + turn_b)
    NEGATIVE_DISTANCE = 5  # minus the length of d
    STRAND = 6  # minus the length of a cable's strand, from `waypoint` on. It is of many bodies (cables/strands.py)
    CURVE = 7  # the length of the common normal of a curve and a point, a face or another curve (tangency.py)
    ARC = 8  # the difference of the arcs along the two, up to that normal
    NEGATIVE_ARC = 9


HOLE = -2  # for `piece_a`: a's anchor is the centre of a ring, and the curve lies inside it


class Coordinate(Record):
    """One coordinate of two bodies, always a length: kind(d) + turn_a·angle_a + turn_b·angle_b - offset."""

    kind: CoordinateKind
    a: int
    b: int
    anchor_a: Vec
    anchor_b: Vec
    axis: Vec
    turn_a: float
    turn_b: float
    offset: float
    waypoint: int
    piece_a: int  # a curved one searches from these pieces. NOTHING: a has a point, or b has a face along `axis`
    piece_b: int


class Law(IntEnum):
    """What a constraint does about its coordinate. A positive force makes the coordinate grow."""

    EQUALITY = 0  # keeps it at zero
    UNILATERAL = 1  # keeps it from going below zero
    VELOCITY = 2  # keeps its rate at a formula (or zero), with a bounded force: motors and all friction
    DEPENDENT = 3  # pushes with `friction` times the size of its `normal` force, and at least with `limit`
    FEEDBACK = 4  # applies a formula that reads forces or accelerations, and so is solved with the rows
    COMPLIANT = 5  # a spring that is solved with the rows, so that it may be far too stiff for the step
    SPRING = 6
    FORCE = 7  # applies a formula
    ISLAND_EDGE = 8  # nothing: a formula acting on a reads b, so the two must step together


class Reads(IntEnum):
    """The most that a constraint's formula depends on."""

    NOTHING = 0
    POSES = 1  # or the time
    VELOCITIES = 2
    FORCES = 3  # or accelerations


class ConstraintState(Record):
    """What a constraint carries from step to step."""

    touching: bool  # a stop whose gap is closed
    engaged: bool  # takes interval in the steps
    broken: bool
    at_bound: int  # its place in the last solve's active set: -1 at its lower bound, 1 at its upper, else 0
    slip: int  # a velocity constraint's sign of slip; 0 while it sticks
    after_impact: bool  # `slip` is from an impact or a first touch, so a drive that is stuck may slip at once
    force: float  # its multiplier in the last stage, as the next one's warm start
    creep: float  # an elastic strand: the speed at which cable slips into it, over a rough wheel at its start
    lean: float  # the fraction of that wheel's arc which stretches with the strand, minus 1/2


class Wrench(Record):
    """What a constraint applies to a; b takes the opposite force."""

    force: Vec
    couple: float
    couple_b: float
    point: Vec
    point_b: Vec


class Breakable(Record):
    """What the first constraint of a joint or a cable that can break knows of the rest. A joint's holds its x."""

    strength: float  # the force that breaks them all; 0: none does
    y: int  # the constraint that holds a joint's y
    end: int  # the one after their last


class Mesh(Record):
    """What the constraint against the slip of two gears, a rack or a belt knows of the rest (gear_meshes.py)."""

    play: float  # how far the two sides may part before it lets go; 0: it is no mesh
    stop: int  # the constraint that keeps them from closing in


class Spans(Record):
    """What a belt's pull on its shafts knows: the constraints that move its spans, or NOTHING if it carries nothing."""

    leaving: int
    returning: int


class Constraint(Record):
    """A coordinate and a law. Every joint, load and contact is a few of these."""

    coordinate: Coordinate
    law: Law
    size: float
    formula: int  # after it on the tape: a speed's rate of change, or a force's stiffness and damping
    bound: int  # the formula of a `limit` that varies, or NOTHING
    follows: bool  # the formula before its speed is the position that it follows (servos.py)
    reads: Reads
    varies: bool  # the formula is not a constant
    stiffness: float
    damping: float
    limit: float  # a velocity constraint's bound is limit + coefficient · (its normal force)
    normal: int  # the constraint whose force is its normal force (ODE's friction index), or NOTHING
    further_normals: int  # a joint's friction: those after that one which hold its reaction's other components
    across: int  # friction in the plane: how many constraints further on its other component is; else 0
    share: float  # and how much of its bound this component had in the last solve
    friction: float
    kinetic_friction: float
    restitution: float
    breakable: Breakable
    play: float  # along a limp rope's link: how far the coordinate may grow freely (slack.py); else 0
    skin: float  # a contact acts this far behind its anchor
    extent: float  # half the length of the face that a contact or a pinion lies on
    mesh: Mesh
    endless: bool  # b is a belt's span, which is moved back as fast as this constraint carries it on
    idle: bool  # the joints keep it from doing work, so it matters to their forces but not to the motion
    held: bool  # `displace` is to keep it
    spans: Spans
    row: int  # in the solve in progress, or NOTHING
    cable: int
    goal: float  # the least gap that a stop allows at the end of this interval
    min_rate: float  # and the least rate, if it starts below that
    state: ConstraintState
    impulse: float  # over the rounds of one impact
    reaction: float  # results of the force solve
    null_reaction: float  # how its reaction differs in another solution, if there is one
    min_null_reaction: float  # that counts
    wrench: Wrench
    coasting: float  # a compliant one: the rate of its added mass, from the drift to the kick


class ReferenceFace(IntEnum):
    WORLD = 0
    A = 1
    B = 2
    HOLE_A = 3  # no direction separates a ring from what lies in its hole
    HOLE_B = 4


class Axis(Record):
    """The direction, from shape b to shape a, along which the two are farthest apart."""

    reference: ReferenceFace  # whose face it is normal to, and turns with
    normal: Vec  # in the carrier's axes


# A contact's constraints: a stop for each of its two points, then one friction and one rolling resistance for both.
SLIDING = 2
ROLLING = 3
CONTACT_CONSTRAINTS = 4


class Contact(Record):
    """Two shapes that may touch within this substep."""

    a: int
    b: int
    size: float
    axis: Axis
    separation: float
    touching: bool
    passes: bool  # its bodies are joined,
    buried: bool  # or were left deep in each other and have overlapped ever since


class Impulse(Record):
    time: float
    constraint: int  # a joint's constraint, or for a contact -1 - (its place among the contact's constraints)
    a: int
    b: int
    wrench: Wrench
