"""The accounts that a run has been asked for, and the sums over the whole world."""

from enum import IntEnum

from atwood.kernel.declare import Record


class Total(IntEnum):
    ENERGY = 0
    KINETIC_ENERGY = 1
    POTENTIAL_ENERGY = 2
    IN_CABLES = 3  # the energy that they hold,
    IN_POOLS = 4  # and that their liquid does
    PX = 5
    PY = 6
    ANGULAR_MOMENTUM = 7
    X = 8
    Y = 9


class AccountKind(IntEnum):
    """All but the last two are work that is done on bodies."""

    ELEMENT = 0  # by some constraints and immersions, on bodies that are not their element's own
    DRIVEN = 1  # by what drives the body `a`
    SUPPLIED = 2  # by all formulas and driven bodies
    FRICTION = 3
    IMPACTS = 4
    DAMPERS = 5
    BREAKS = 6  # minus what springs held when they let go
    FLUIDS = 7
    CABLES = 8
    IMPULSE_X = 9  # on the body `a`, from `b`
    IMPULSE_Y = 10


class Account(Record):
    kind: AccountKind
    a: int
    b: int
    first_constraint: int  # the rest are an element's
    end_constraint: int
    first_part: int
    end_part: int
    first_immersion: int
    end_immersion: int
    cable: int
    booked: float
