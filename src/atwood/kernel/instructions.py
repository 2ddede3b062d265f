"""What formulas are made of: the tape's instructions, and the tables, variables and switches that they read."""

from enum import IntEnum

from atwood.kernel.declare import Nine, Record


class Op(IntEnum):
    """The tape's instructions. Those from ADD to HYPOT are Lusine's operations of the same names."""

    CONSTANT = 0
    TIME = 1
    INPUT = 2
    TOTAL = 3
    LENGTH = 4
    WOUND = 5
    VARIABLE = 6
    SUMMARY = 7
    EXTENT = 8
    ACCOUNT = 9
    SHARE = 10
    X = 11
    Y = 12
    ANGLE = 13
    VX = 14
    VY = 15
    SPIN = 16
    ROTOR_X = 17
    ROTOR_Y = 18
    AX = 19
    AY = 20
    ANGULAR_ACCELERATION = 21
    NORMAL_FORCE = 22
    FRICTION_FORCE = 23
    ASLEEP = 24
    BROKEN = 25
    ENGAGED = 26
    REACTION = 27
    FX = 28
    FY = 29
    TENSION_IN = 30
    TENSION_OUT = 31
    DRAG_X = 32
    DRAG_Y = 33
    DRAG_TORQUE = 34
    DISPLACED = 35
    FLOW = 36
    ADD = 37
    SUB = 38
    MUL = 39
    DIV = 40
    NEG = 41
    POW = 42
    MOD = 43
    LT = 44
    LE = 45
    GT = 46
    GE = 47
    EQ = 48
    NE = 49
    AND = 50
    OR = 51
    NOT = 52
    SELECT = 53
    ABS = 54
    SIGN = 55
    FLOOR = 56
    CEIL = 57
    SQRT = 58
    EXP = 59
    LOG = 60
    SIN = 61
    COS = 62
    TAN = 63
    ASIN = 64
    ACOS = 65
    ATAN = 66
    ATAN2 = 67
    SINH = 68
    COSH = 69
    TANH = 70
    MIN = 71
    MAX = 72
    HYPOT = 73
    TABLE = 74


class Instruction(Record):
    op: Op
    a: int  # earlier instructions; or, before ADD, the body, constraint, cable, waypoint, immersion or slot to read
    b: int
    c: int
    value: float


class Formula(Record):
    """A stretch of the tape, whose last instruction gives its value."""

    first: int
    end: int
    nonlinear: bool  # and so it may hold a peak, a pulse or a switch
    timed: bool  # it reads the time


class Beyond(IntEnum):
    """What a table does outside its ends."""

    ERROR = 0
    HOLD = 1
    REPEAT = 2


class Breakpoint(Record):
    """From here to the next, a table is y + linear·u + quadratic·u² + cubic·u³, with u the distance from x."""

    x: float
    y: float
    linear: float
    quadratic: float
    cubic: float


class Interpolant(Record):
    """A table that formulas call."""

    first: int  # breakpoint
    pieces: int
    beyond: Beyond
    height: float  # its largest value, in size


class Variable(Record):
    """A state of the scene's own."""

    value: float
    low: float  # its range so far
    high: float
    formula: int  # of its rate, or NOTHING. The next is the slope of that by the variable itself
    hub: int  # a body without mass, whose island it steps with
    reads_forces: bool
    sets_speed: bool  # a motor's speed reads it
    next: int  # in the same island
    # The step in progress.
    start: float
    end: float  # while formulas are read inside the interval
    rate: float
    curving: float  # how fast that changed
    noise: float  # in the rate
    residual: float  # that its implicit half left
    tableau: Nine


AS_WRITTEN, AT_ZERO = -1.0, -2.0  # in place of a share: the comparison is made, or its two values are taken as equal


class Side(IntEnum):
    BELOW = 0
    ABOVE = 1
    RESTING = 2  # at zero, where something else holds it
    SLIDING = 3


class Switch(Record):
    """A comparison on the motion, in a force or a rate (switches.py). No step depends on what is left in it."""

    formula: int  # of the difference of its two values. The next is the rate of that
    body: int  # whose island it is in
    reads_forces: bool  # that rate does,
    may_slide: bool  # and may jump as it flips
    next: int  # in the same island
    band: float  # the difference that counts as zero
    target: float  # for its rate, while it slides
    is_near: bool  # it is within its band
    side: Side
    share: float  # of the time for which it is above
    was_near: bool  # these three at the start of the interval
    first_side: Side
    first_share: float
