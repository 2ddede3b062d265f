"""What a cable is made of."""

from atwood.kernel.declare import Nine, Record
from atwood.kernel.vectors import Vec


class Pull(Record):
    """The forces of a span: on the centres at its two ends, and on the cable that passes those."""

    near: Vec
    far: Vec
    start: float
    end: float


class Tangent(Record):
    """A span, kept with what it follows from, as an interval asks for the same one many times."""

    between: Vec
    step: float
    along: Vec
    length: float
    heading: float  # within half a turn of zero


class Waypoint(Record):
    """A point that a cable passes through, or a circle that it passes round. A cable is a linked list of them."""

    used: bool
    cable: int
    next: int
    body: int
    anchor: Vec
    radius: float  # positive if the cable turns left round it
    sense: int  # that sign, for a sharp corner too; 0 for a point that the cable cannot leave
    named: bool  # the scene lists it; others were caught on the way
    corner: int  # one that was caught: which of its body's vertices
    lifted: bool  # the cable has left it
    holds: bool  # the cable does not simply slide over it, so strands end here
    strand: int  # the constraint of the strand that starts here
    sag_body: int  # with mass: the hidden body of that strand (sags.py), whose upper stop is the next constraint
    excess: float  # the share by which that strand may sag deeper than a catenary, since its route changed
    portion: float  # the share of its strand's slack that is in its span
    feed: int  # a massless body whose arc is how far the cable has slipped over it
    friction_constraint: int  # the constraint of the friction on that
    friction: float
    knot: int  # the constraints that keep its span from vanishing (knots.py): a stop along the span,
    knot_friction: int  # the friction across that,
    knot_rim: int  # and a stop at the wheel's rim
    heading: float  # of the span that leaves it, never wrapped; from its body's angle if the span stays on that body
    tangent: Tangent  # the latest that left it
    # Results of `update_geometry`, for it and the span that leaves it.
    arm: Vec
    centre: Vec
    velocity: Vec
    along: Vec
    arrival: Vec  # the previous span's `along`
    span: float
    turning: float  # the rate of the heading
    wrap: float  # the angle through which the cable turns here
    distance: float  # from the start of its strand to the start of its span
    reach: float  # the length of the strand that starts here
    # Results of `update_flow`, for a cable with mass.
    holder: int  # the waypoint at which its span's strand starts
    share: float  # of that strand's slack, that lies before it
    flow: float  # the cable's speed past its centre
    flow_bias: float  # the rate of that, if no body accelerated
    slack: float  # these three are of the strand that starts here
    sag: Vec
    sag_velocity: Vec
    masses: Nine  # of its lumps,
    gains: Nine  # and their rates
    calming: float  # the damping of its span's stretch, while that is slack
    lag: float  # the share of a gripping rim's speed that carries only stretch (grips.py),
    lag_rate: float
    mean_lag: float  # and its mean over the drift in progress; else 0
    # Results of `sum_loads`, for such a cable.
    known: Pull
    biases: Nine  # of its lumps' speeds
    haul: float  # the force with which stretch draws cable past it,
    moment: float  # and turns its span
    jolted: bool  # the route has changed, and the next impact must start from these speeds of its lumps
    speeds: Nine
    given: Vec  # in the impact in progress: the impulse that the cable has given its body there,
    given_couple: float  # and the moment of that about its centre
    # Its place in the solve.
    first_lump: int  # rows
    friction_row: int
    loosening: float  # the rate of an elastic strand's slack
    stretched: float  # the share of an elastic strand's length that is stretch; with mass, its strain
    carried: float  # the speed at which such a cable passes it without slipping, beyond that of its rim
    first_carried: float  # that at the start of the interval,
    mean_carried: float  # and over it
    first_lean: float  # its strand's `lean` at the start of the interval
    load: float  # without mass: its strand's tension or impulse
    # Results of `tally_cable`.
    tension_in: float
    tension_out: float
    pull_in: Vec  # the forces on its body: where the cable arrives, where it leaves, and from the arc between
    pull_out: Vec
    burden: Vec
    burden_couple: float


class Cable(Record):
    first: int  # waypoint
    constraint: int  # its first,
    end_constraint: int  # and the one after its last
    hub: int  # a free body that keeps it in an island
    density: float  # mass per length
    stiffness: float  # EA; 0: it does not stretch
    damping: float
    wraps: bool
    has_capstans: bool  # has friction on its feeds
    creeps: bool  # has friction, but stretches and has no mass, so that it needs no feeds
    grips: bool  # stretches and has mass, and turns a wheel
    size: float
    lightest: float  # the mass that its tolerances refer to
    energy: float  # with mass, if there is a ledger: at the start of the interval
    # Its place in the islands.
    next: int  # in the same island
    first_body: int  # in `cable_bodies`: the bodies that it may act on in this substep
    end_body: int
    first_near: int  # in `nearby`: the shapes that it may catch on
    end_near: int
    rows: int  # the room that it needs beyond that of its constraints
    strays: bool  # the interval in progress has left its route out of date
    catches: int  # that it has room for in this substep
