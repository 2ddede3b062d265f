"""What a solve tries, rung by rung, until it converges. `benchmarks/ladder.py` shows what is lost without each rung."""

from enum import IntEnum

from atwood.kernel.declare import Record


class Method(IntEnum):
    PLAIN = 0  # friction is bounded by the last pass's normal force: exact at once for most contacts
    CONES = 1  # over the edges of the friction cones, which suits wedging
    JAM = (
        2  # the same, starting as if nothing slipped: finds the jam where sliding has no solution (Painlevé's paradox)
    )


class Rung(Record):
    end: int  # the number of the pass after its last
    method: Method
    rests_friction: bool  # friction that nothing needs is kept at zero
    holds_capstans: bool  # those that are stuck have no bounds
    mixes: bool  # by Anderson's method
    projects: bool  # in a solve for forces, redundant targets may give way by their round-off


# fmt: off
LADDER = [
    # end  method        rests  holds  mixes eases
    (3,    Method.PLAIN, True,  True,  True, True),
    (8,    Method.PLAIN, True,  False, True, True),
    (14,   Method.PLAIN, False, False, True, True),
    (28,   Method.CONES, False, False, True, True),
    (50,   Method.JAM,   False, False, True, True),
]
# fmt: on
