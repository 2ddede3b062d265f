"""The poses and velocities that a scene starts with, where its drawing is only a guess."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from atwood.base.errors import InputError
from atwood.kernel.instructions import Op
from atwood.kernel.records import Law, Reads
from atwood.lowering.constraints import Constraint
from atwood.lowering.expressions import MOTION_READS, VELOCITY_READS, Expr, reads, walk
from atwood.lowering.parts import End, Part, Pose
from atwood.scene.assembly.closure import close, is_free, listing, refusal
from atwood.scene.assembly.continuation import descend
from atwood.scene.assembly.linkage import Condition, Equations, Linkage, Mechanism
from atwood.scene.document import State
from atwood.scene.limits import MOST_ASSEMBLED, check_count
from atwood.schema.fields import Quantity
from atwood.schema.problems import FieldError, within
from atwood.schema.values import Values

KNOWN = MOTION_READS | {Op.CONSTANT, Op.INPUT, Op.TIME}
PAST_LIMIT = 1e-10  # of the size


@dataclass
class Assembly:
    """By name, and only for what differs from the drawing."""

    poses: dict[str, Pose] = field(default_factory=dict)
    velocities: dict[str, tuple[complex, float]] = field(default_factory=dict)
    zeros: dict[str, float] = field(default_factory=dict)
    """Where a motor counts its position from, if `start` has fixed that joint."""

    @staticmethod
    def saved_in(state: State | None) -> "Assembly":
        """A run keeps the assembly that it began with, whatever is then cut or removed."""
        if not state:
            return Assembly()
        poses = {name: Pose(complex(x, y), angle) for name, (x, y, angle) in state.assembled.items()}
        return Assembly(poses, zeros={name: saved.zero for name, saved in state.elements.items()})

    def apply(self, parts: Mapping[str, Part]) -> dict[str, End]:
        """Start the bodies so. Returns those that it moves, as they were drawn."""
        drawn = {name: End(parts[name], parts[name].pose) for name in self.poses if name in parts}
        for name in drawn:
            parts[name].pose = self.poses[name]
        for name, (velocity, spin) in self.velocities.items():
            parts[name].velocity, parts[name].spin = velocity, spin
        return drawn


def conditions_of(
    start: Mapping[str, float | str], measure: Callable[[str], tuple[Expr, str]], values: Values
) -> list[Condition]:
    conditions = []
    for text, written in start.items():
        with within("start", text):
            try:
                expr, unit = measure(text)
            except InputError as error:
                raise InputError(error.reason) from None
            leaves = {leaf.op for leaf in walk(expr) if not leaf.operands}
            if not leaves <= KNOWN or not leaves & MOTION_READS:
                raise InputError('it does not follow from poses and velocities alone; name one such as "crank.angle"')
            conditions.append(Condition(("start", text), expr, float(values.number(written, Quantity("", unit)))))
    return conditions


def reads_velocities(condition: Condition) -> bool:
    return isinstance(condition.source, Expr) and reads(condition.source, VELOCITY_READS)


def constraint_of(condition: Condition) -> Constraint:
    assert isinstance(condition.source, Constraint)
    return condition.source


def assemble(linkage: Linkage, start: list[Condition], dimensioned: Collection[str]) -> Assembly:
    """Of the mechanisms that `start` reads, or that have one of these elements."""
    assembly = Assembly()
    for mechanism in linkage.mechanisms(start):
        if not (mechanism.measures or any(each.name in dimensioned for each in mechanism.joints + mechanism.motors)):
            continue
        check_count("bodies in a mechanism that is to be assembled", len(mechanism.parts), MOST_ASSEMBLED)
        if idle := next((each for each in mechanism.measures if not linkage.moved_by(each)), None):
            raise FieldError(idle.place, "it reads no free body, so nothing can be moved to fit it; remove it")
        bodies = Equations(linkage, mechanism.parts, [])
        drawn, assembly.zeros = bodies.state(), assembly.zeros | find_poses(linkage, mechanism)
        for part, was, now in zip(mechanism.parts, drawn.reshape(-1, 3), bodies.state().reshape(-1, 3), strict=True):
            if (was != now).any():
                assembly.poses[part.name] = Pose(complex(now[0], now[1]), float(now[2]))
        if any(map(reads_velocities, mechanism.measures)):
            assembly.velocities |= find_velocities(linkage, mechanism)
    return assembly


def find_poses(linkage: Linkage, mechanism: Mechanism) -> dict[str, float]:
    """Leaves the bodies assembled. Returns the zeros of the motors that gave way to `start`."""
    parts, start = mechanism.parts, [each for each in mechanism.measures if not reads_velocities(each)]
    followers = [each for each in mechanism.motors if constraint_of(each).follows]
    joints = mechanism.joints + [each for each in followers if constraint_of(each).role != "motor"]
    followers = [each for each in followers if each not in joints]
    loops = Equations(linkage, parts, joints, keeps_angles=True)
    drawn = loops.state()
    closed = drawn if loops.hold(drawn) else close(loops, drawn, len(joints))
    loops.put(drawn if closed is None else closed)
    if closed is None:
        raise refusal(linkage, parts, joints, [])

    # What `start` leaves free, gears keep in step and motors keep as it is drawn, or else the first link does.
    meshes: list[Condition] = []
    for each in mechanism.meshes:
        meshes += [each] * is_free(linkage, parts, joints + meshes + start, each)
    tied = joints + meshes
    overruled = [
        each
        for each in followers
        if start and is_free(linkage, parts, tied, each) and not is_free(linkage, parts, tied + start, each)
    ]
    held, resting = start + [each for each in followers if each not in overruled], list[Condition]()
    inputs = [each for each in mechanism.motors if not constraint_of(each).follows]
    for each in inputs if inputs or held else first_angle(parts):
        resting += [each] * is_free(linkage, parts, tied + held + resting, each)

    stops = Equations(linkage, parts, [s for s in mechanism.stops if s.name not in {each.name for each in overruled}])
    while True:
        stops.put(drawn)
        equations = Equations(linkage, parts, tied + held + resting, keeps_angles=True)
        is_solved = len(equations.conditions) == len(joints)
        state = closed if is_solved else drawn if equations.hold(drawn) else close(equations, drawn, len(tied))
        if state is None and not resting:
            equations.put(drawn)
            raise refusal(linkage, parts, tied, held)
        if state is not None and (gaps := stops.at(state)[0]).min(initial=0.0) >= -PAST_LIMIT * stops.size:
            break
        if state is not None and not resting:
            stop = stops.conditions[int(gaps.argmin())]
            if not is_free(linkage, parts, tied + held, stop):
                raise past_limit(stop, float(gaps.min()))
            held.append(stop)
        resting = []
    off = Equations(linkage, parts, overruled).at(state)[0].tolist()
    return {each.name: gap / constraint_of(each).coordinate.unit for each, gap in zip(overruled, off, strict=True)}


def first_angle(parts: list[Part]) -> list[Condition]:
    """A branch is told by the elbows for a given input, so a linkage without one is given this."""
    return [Condition(("bodies", each.name), each.read(Op.ANGLE), each.pose.angle) for each in parts if each.turns][:1]


def past_limit(stop: Condition, gap: float) -> FieldError:
    coordinate = constraint_of(stop).coordinate
    amount = f"{math.degrees(-gap / coordinate.unit):.3g}°" if coordinate.is_angle else f"{-gap:.3g} m"
    return FieldError(stop.place, f"once assembled, it is {amount} past its limit; move that, or start elsewhere")


def find_velocities(linkage: Linkage, mechanism: Mechanism) -> dict[str, tuple[complex, float]]:
    """The least change from those that were given, that joints, meshes and motors without a limit allow."""
    start = [each for each in mechanism.measures if reads_velocities(each)]
    motors = [
        replace(each, goal=linkage.value(linkage.record(motor, "formula")))
        for each, motor in zip(mechanism.motors, map(constraint_of, mechanism.motors), strict=True)
        if motor.law == Law.VELOCITY
        and motor.settings["limit"] == math.inf
        and linkage.record(motor, "reads") <= Reads.POSES
    ]
    rigid = [replace(each, goal=0.0) for each in mechanism.joints + mechanism.meshes]
    equations = Equations(linkage, mechanism.parts, rigid + motors + start, of_velocities=True)
    state = descend(equations, equations.state())
    if not equations.hold(state):  # as for a speed, which has no gradient at rest
        state = descend(equations, state + np.tile([1e-9, 1e-9, 0.0], len(mechanism.parts)) * equations.size)
    if not equations.hold(state):
        residuals = abs(np.nan_to_num(equations.at(state)[0], nan=1.0))
        clashing = [
            each for each, off in zip(equations.conditions, residuals, strict=True) if off > 1e-3 * max(residuals)
        ]
        blamed = next((each for each in reversed(clashing) if each in start), start[-1])
        others = list(dict.fromkeys(each.name for each in clashing if each is not blamed))
        cause = f"it cannot hold together with {listing(others)}" if others else "no velocity gives this"
        raise FieldError(blamed.place, f"{cause}; give another value, or remove it")
    rows = zip(mechanism.parts, state.reshape(-1, 3).tolist(), strict=True)
    return {part.name: (complex(x, y), spin) for part, (x, y, spin) in rows}
