"""The tolerances and budgets that several modules share.

A length is a fraction of the smaller body's `size`, and a speed is that fraction per second, so that they hold at any
scale. A budget keeps one hard moment from stalling a run. What it lets through is counted, and becomes a warning.
"""

ROUND_OFF = 4.5e-16  # two units in the last place
TINY = 1e-200  # m/s: keeps a tolerance above zero

TOUCH = 1e-9  # a smaller gap is a touch: this is well above round-off, and far below what can be seen
SEAM = 1e-5  # corners that would catch each other by less than this slip past
# A smaller gap or overlap in a drawing was meant to be none: in metres, what typing four decimals leaves,
HAIR, MIN_HAIR, MAX_HAIR = 2e-4, 1e-3, 1e-2  # but kept between these shares
SLOW = 1e-3  # a slower landing does not bounce, or a ball would bounce endlessly as it came to rest
SOFT = 1.0  # a slower landing is a soft one
STILL = 1e-8  # a slower approach is no impact
STUCK = 1e-11  # a slower slip is sticking
LOADED = 1e-6  # a contact that accelerates its lighter body by more than this (per s²) carries load
# In round-offs: a joint's smaller gap is left, as a loop cannot close them all. Angles round apart from their rotors.
STRAIN, ANGLE_STRAIN = 16.0, 256.0
TORN = 1e-6  # a joint that an edit has opened by more than this cannot be closed without an impact;
TORN_IN_TICKS = 1e-2  # the same, where ticks may have left it open
JAMMED = 1e-4  # a joint that a failed solve leaves open by more than this cannot be held

PRECISION = 1e-10  # of a solve, as a share of the change of velocity: it matches the default tolerance
FINEST_PRECISION = 1e-12  # that a smaller tolerance can ask of it
ROPE_PRECISION = 1e-7  # the same with a rope, whose links are themselves only a model
RESTING = 1e-14  # its floor, where nothing changes
SOFTNESS = 1e-7  # a row's compliance within one pass, times the heaviest body's mass
MIN_SOFTNESS = 1e-13  # the same times the row's effective mass: below this the factor loses the masses
MIN_PIVOT = 1e-6  # of a massless body's nominal mass: it stands in the factor, but not in the equations

FINE, SANDBOX_FINE = 1e-10, 1e-7  # events are located at least as closely as this tolerance asks
# Of the extrapolation's tableau: orders 10 and 6. Events are sought along one step, which must stay near the path.
MAX_ROWS, ROWS_AMONG_EVENTS = 5, 3
SHORT = 1e-3  # of the usual interval
CHATTER = 1 / 64  # of a substep: the interval in which a formula that never stops switching is followed
SHORTEST_TIME = 1e-40  # s
TUMBLE = 0.25  # rad that a polygon near another shape may turn in an interval: its corners must move nearly straight
CABLE_COARSENESS = 64.0  # times the resolution, for a cable's friction: below that round-off hides its path's curving

SLEEP_TIME, SLEEP_STEPS = 0.5, 30  # seconds and substeps at rest before a body sleeps

# What the exact solver may spend on an island in a substep, in Newton steps times its `weight` (controller.py).
RESEARCH_WORK, SANDBOX_WORK, SPARE_STEPS = 16_000, 8_000, 40  # and in research mode, this many steps more
RESEARCH_PAIRS, SANDBOX_PAIRS = 3000, 750  # a cluster with more near pairs would spend that at once
MIN_HEAP, RESTLESS = 20, 128  # nor can it afford this many loose bodies that owe this many bisections
# Seconds that such a cluster then stays in the heap, and how often that may double. Each failed return wastes a budget.
FIRST_STAY, MAX_RETREATS = 0.5, 7
REVIEW = 16  # substeps between looks at a heap in research mode
# Soft contacts sink under load. In times a body's mass: a load that it must bear closely, and one that is delicate.
HEAVY_LOAD, LOPSIDED = 8.0, 100.0
CRUSHING = 1000.0  # the same: where a scene has such a load, all of its bodies must bear theirs closely
OVERLAP, LOOSE_OVERLAP = 8e-3, 0.75  # that the heap allows: of the size; and in sandbox mode of half the thickness
TOO_DEEP, SLOP = 8e-3, 2e-3  # an overlap that it corrects, and what it leaves so that the contact stays closed
AT_REST = 1e-11  # a lesser speed, or share of change in a force, is none in the heap. So its rest is a fixed point
SETTLED = 0.02  # a slower body in the heap is at rest, if it touches anything
FORESIGHT = 0.05  # shapes with a smaller gap, beyond what their speeds may close, have a soft contact
RECYCLED = 0.02  # two that have moved or turned less against each other keep their points, which saves finding them
MIN_TICKS, MAX_TICKS = 2, 32  # of a substep, before any stiffening,
TICK_FALL = 3.2e-3  # chosen to keep g·tick² below this share of the smallest body, as a resting body sinks with it
TICK_WORK = 240_000  # contacts times ticks that stiffening may take in a substep; ten times that in research mode
TICK_PHASE = 0.1  # rad of a plain island's motion in a tick,
MAX_JOINT_TICKS, TICKED_ROWS = 6, 128  # up to the first count in a substep, or the second over its constraints
SHORTEST_SPAN = 1 / 256  # of a substep, that fast bodies can ask of a macro step in sandbox mode

SHORTEST_INTERVAL = 1e-14  # of a substep

# An island's budgets shrink as its rows grow: a mechanism has every event located, and a pile still gets on.
WORK = 4096  # over its rows: landings in one substep,
MIN_LANDINGS, MAX_LANDINGS = 8, 256
COLLAPSE = 1e-7  # of a substep: a whole budget of landings in less is an inelastic collapse
MIN_ROUNDS = 64  # of one impact, beyond one for each contact;
ROUNDS_PER_LANDING = 8  # and this many for each landing left in the budget
CREDIT, RATTLING = 512, 16_384  # bisections that it may spend at once: more, if it is small and in research mode,
EARNINGS = 4096  # and earns back in a substep, over the square of its rows
MIN_EARNINGS, MAX_EARNINGS = 0.25, 16.0
CROWD = 64  # rows, above which locating a soft landing costs credit
MAX_NEWTON_STEPS = 50  # of one pass
MAX_CATCHES = 8  # of a cable on shapes, in one substep: it may pass through the rest
MAX_REDOS = 12  # of a substep in which a body outran its margin
