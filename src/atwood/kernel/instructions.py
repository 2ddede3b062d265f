"""What formulas are made of: the tape's instructions, and the tables and variables that they read."""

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
    X = 10
    Y = 11
    ANGLE = 12
    VX = 13
    VY = 14
    SPIN = 15
    ROTOR_X = 16
    ROTOR_Y = 17
    AX = 18
    AY = 19
    ANGULAR_ACCELERATION = 20
    NORMAL_FORCE = 21
    FRICTION_FORCE = 22
    ASLEEP = 23
    BROKEN = 24
    ENGAGED = 25
    REACTION = 26
    FX = 27
    FY = 28
    TENSION_IN = 29
    TENSION_OUT = 30
    DRAG_X = 31
    DRAG_Y = 32
    DRAG_TORQUE = 33
    DISPLACED = 34
    FLOW = 35
    ADD = 36
    SUB = 37
    MUL = 38
    DIV = 39
    NEG = 40
    POW = 41
    MOD = 42
    LT = 43
    LE = 44
    GT = 45
    GE = 46
    EQ = 47
    NE = 48
    AND = 49
    OR = 50
    NOT = 51
    SELECT = 52
    ABS = 53
    SIGN = 54
    FLOOR = 55
    CEIL = 56
    SQRT = 57
    EXP = 58
    LOG = 59
    SIN = 60
    COS = 61
    TAN = 62
    ASIN = 63
    ACOS = 64
    ATAN = 65
    ATAN2 = 66
    SINH = 67
    COSH = 68
    TANH = 69
    MIN = 70
    MAX = 71
    HYPOT = 72
    TABLE = 73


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
    branch: float  # stands for the sides of its switches on the motion, when its rate was last read
    tableau: Nine
