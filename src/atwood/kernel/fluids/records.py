"""What a body in a fluid is made of."""

from atwood.kernel.declare import Record
from atwood.kernel.records import Wrench
from atwood.kernel.scratch import Box
from atwood.kernel.vectors import Vec


class Perimeter(Record):
    """A wetted perimeter: a run of a body's outline below the surface. Points are in world axes."""

    used: bool
    dry: bool  # it is the inside of a hollow that keeps the liquid out
    inner: bool  # it is that, or stands in such a hollow
    entry: Vec
    exit: Vec
    sample: Vec  # a point on it
    basins: int
    area: float
    moment: Vec


class Arc(Record):
    """A stretch of a body's outline, which lies to its left. Points are from the centre of mass, in its axes."""

    start: Vec
    end: Vec
    centre: Vec
    sweep: float  # 0: it is straight
    closes: bool  # it is the last of its loop
    outer: bool  # its start is on the convex hull of that loop, as that of the loop's first is if any can be
    basin: int  # the bit of the basin that it is concave in, or that its start is; else 0
    plate: int  # of a welded hull: the body that it is on
    # At the pose last seen, if the body has basins.
    dip: float  # the share of it at which it goes under; above 1 if it does not
    wetted: Perimeter  # that starts there
    continues: int  # the arc that holds the perimeter of what comes before `dip`


class Hull(Record):
    """A body as fluids see it."""

    first: int  # arcs
    end: int
    centre: Vec  # of its volume
    thickness: float  # 0: not known
    ball: float  # a sphere's radius, else 0
    volume: float
    basins: int  # their bits
    capacity: float  # the volume between it and its convex hull; 0: it keeps no liquid out


class Immersion(Record):
    """One body in the air, or in one pool. A pool's coefficients hold when the body is all under."""

    body: int
    next: int  # of the same body
    hull: Hull
    off: bool  # its element has been switched off
    velocity: Vec  # of the fluid
    anchor: Vec  # where the air's drag acts
    linear: float  # force over speed
    quadratic: float  # force over speed²,
    frontal: float  # and the same for each metre of the outline's width across the immersion
    lift: float  # Magnus force over spin · speed,
    most_lift: float  # and its limit over speed²
    spin_linear: float
    spin_quadratic: float
    density: float  # of a pool; 0 for the air
    pool: Box
    pool_number: int  # from 1
    reach: float  # the radius about the centre of mass that holds the hull
    welded: bool  # the hull is that of several bodies, which are buoyed for themselves, so only its hollows count
    glued: bool  # and their welds can break
    vessel: int  # the immersion of the welded hull that it is, or is a plate of
    added_density: float  # added mass over the volume under
    calming: float  # the rate at which waves carry a floating body's motion away
    first_vessel: int  # a linked list of the same pool's immersions that have a capacity
    next_vessel: int
    carrier: int  # in this macro step: the body whose contents it may lie in
    # What is under, at the pose last seen.
    position: Vec
    rotor: Vec
    flooded: int
    under: float  # the area, dry hollows included; or a ball's volume
    arm: Vec  # from the centre of mass to its centre, in world axes
    waterline: float  # the area that the surface cuts from it, less that which the bottom does,
    waterline_moment: float  # and the first moment of that in x
    whole: float  # the volume at which the drag is full
    wet: int  # the bits of the basins that are open to the pool,
    dry: int  # and of those that keep it out
    afloat: float  # 1 while it breaks the surface, falling to 0 one size below
    # What it was last found to apply.
    volume: float  # displaced
    trapped: float  # the mass that swamped hollows add
    enclosed: bool  # from what another body carries, which moves with that
    gravity: Vec  # that the liquid feels
    current: Vec  # and its velocity
    drag: Wrench
    pressure: Wrench  # its share of that in a welded hull's hollows, about its centre of mass
    burden: Vec  # what its contents apply, if the body does not accelerate
    magnus: Vec
    slam: Vec  # what it takes to bring new added mass up to speed
    waves: Wrench
    resistance: float  # a bound on how fast the force grows with speed,
    spin_resistance: float  # and the torque with spin
