"""A lowered scene as equations in its bodies' poses. The kernel reads the coordinates, so any kind of joint serves."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from atwood.base.errors import Place
from atwood.kernel.assembly import READINGS, drive_to, read_coordinates
from atwood.kernel.instructions import Op
from atwood.kernel.records import Law
from atwood.kernel.tape import evaluate
from atwood.kernel.world import Status
from atwood.lowering.constraints import Constraint
from atwood.lowering.derivative import derivative
from atwood.lowering.expressions import MOTION_READS, ONE, ZERO, Expr, walk
from atwood.lowering.parts import Part, Pose, clusters
from atwood.lowering.tables import Tables, ends
from atwood.native.memory import ITEMS, Memory
from atwood.scene.assembly.sparse import Array, Jacobian, Pattern

POSES, VELOCITIES = (Op.X, Op.Y, Op.ANGLE), (Op.VX, Op.VY, Op.SPIN)
TURNING = 10.0  # times the weight of a shift, where angles are to be kept: they tell a rough drawing's branch
FITS = 1e-12  # of a mechanism's size and its distance from the origin: a wider gap is more than round-off


@dataclass(frozen=True, slots=True, eq=False)
class Condition:
    """A constraint's coordinate, or a measure, is to have this value."""

    place: Place  # of what asks for it in the scene
    source: Constraint | Expr
    goal: float = 0.0

    @property
    def name(self) -> str:
        return str(self.place[1])


@dataclass(eq=False)
class Mechanism:
    """Free bodies that conditions tie together, with those conditions."""

    parts: list[Part] = field(default_factory=list)
    joints: list[Condition] = field(default_factory=list)
    meshes: list[Condition] = field(default_factory=list)
    motors: list[Condition] = field(default_factory=list)  # as drawn, unless they follow a position
    stops: list[Condition] = field(default_factory=list)  # these may be above their goals
    measures: list[Condition] = field(default_factory=list)


def turns(part: Part) -> bool:
    return part.turns or bool(part.lent_inertia)


class Linkage:
    def __init__(self, tables: Tables, inputs: Iterable[float], time: float) -> None:
        self.lowered, self.memory, self._tape = tables.lowered, Memory(), tables.tape.copy()
        for name, array in tables.arrays.items():
            self.memory[name] = array.copy()
        self.memory["inputs"], self.memory.model["joint_constraints"] = list(inputs), len(tables.arrays["constraints"])
        self.reach = [part.size for part in self.lowered.parts]  # how far its outline or its joints are from its centre
        for coordinate in (constraint.coordinate for constraint in self.lowered.constraints):
            for part, anchor in ((coordinate.a, coordinate.anchor_a), (coordinate.b, coordinate.anchor_b)):
                self.reach[part.index] = max(self.reach[part.index], abs(anchor))
        self._formulas: dict[Expr, int] = {}
        self._slopes: dict[tuple[Expr, Op, int], Expr] = {}
        for name in tables.arrays.keys() & {"interpolants", "breakpoints", "variables", "switches"}:
            self.memory[name] = tables.arrays[name].copy()
        self._upload_tape()
        self.memory.call(drive_to, time)

    def mechanisms(self, measures: Sequence[Condition] = (), broken: Iterable[str] = ()) -> list[Mechanism]:
        """Cables and ropes, like contacts, are left out."""
        sorted_out = [*self._conditions(set(broken)), *(("measures", each) for each in measures)]
        moved = [self.moved_by(condition) for _, condition in sorted_out]
        first = clusters(len(self.lowered.parts), [(each[0].index, part.index) for each in moved for part in each[1:]])
        found = defaultdict[object, Mechanism](Mechanism)
        for (group, condition), parts in zip(sorted_out, moved, strict=True):
            getattr(found[first[parts[0].index] if parts else condition.place], group).append(condition)
        for part in (part for part in self.lowered.parts if first[part.index] in found):
            found[first[part.index]].parts.append(part)
        return list(found.values())

    def moved_by(self, condition: Condition) -> list[Part]:
        """The free bodies that it reads."""
        if isinstance(condition.source, Constraint):
            return [part for part in ends(condition.source) if part.free]
        read = sorted({leaf.index for leaf in walk(condition.source) if leaf.op in MOTION_READS})
        return [self.lowered.parts[index] for index in read if self.lowered.parts[index].free]

    def place(self, poses: Mapping[int, Pose]) -> None:
        now = self.memory["bodies"]["now"]
        for index, pose in poses.items():
            now["position"][index], now["rotor"][index], now["angle"][index] = pose.centre, pose.rotor, pose.angle

    def read(self, constraints: Sequence[int]) -> Array:
        """A row for each, as `read_coordinates` writes it."""
        self.memory["island_constraints"], self.memory["samples"] = constraints, np.zeros(READINGS * len(constraints))
        self.memory.call(read_coordinates)
        return self.memory["samples"].reshape(-1, READINGS)

    def value(self, formula: Expr | int) -> float:
        """NaN if it has none."""
        if isinstance(formula, Expr):
            if formula not in self._formulas:
                self._formulas[formula] = self._tape.add(formula, "")
                self._upload_tape()
            formula = self._formulas[formula]
        self.memory.io["status"] = Status.DONE
        value: float = self.memory.call(evaluate, formula)
        return value if self.memory.io["status"] == Status.DONE else np.nan

    def slope(self, measure: Expr, op: Op, part: Part) -> Expr:
        """Its derivative by one number of a body's pose or velocity."""
        leaves = {op: ONE} | ({Op.ROTOR_X: -part.rotor.y, Op.ROTOR_Y: part.rotor.x} if op == Op.ANGLE else {})
        if (key := (measure, op, part.index)) not in self._slopes:
            self._slopes[key] = derivative(
                measure, lambda leaf: leaves.get(leaf.op, ZERO) if leaf.op and leaf.index == part.index else ZERO
            )
        return self._slopes[key]

    def _conditions(self, broken: set[str]) -> Iterable[tuple[str, Condition]]:
        meshed = {mesh.hold.owner for mesh in self.lowered.meshes}
        for constraint in self.lowered.constraints:
            is_hidden = any(part.owner for part in ends(constraint))
            if is_hidden or "cable" in constraint.settings or constraint.owner in broken or constraint.owner in meshed:
                continue
            condition = Condition(("elements", constraint.owner), constraint)
            if constraint.law == Law.EQUALITY:
                yield "joints", condition
            elif constraint.law == Law.UNILATERAL:
                yield "stops", condition
            elif constraint.follows:
                yield "motors", replace(condition, goal=self.value(self.record(constraint, "formula") - 1))
            elif constraint.role == "motor":
                yield "motors", replace(condition, goal=float(self.read([constraint.index])[0, 0]))
        for mesh in (mesh for mesh in self.lowered.meshes if mesh.hold.owner not in broken):
            slip, gap = self.read([mesh.hold.index, mesh.stop.index])[:, 0].tolist()
            if gap <= mesh.hold.settings["mesh.play"]:
                yield "meshes", Condition(("elements", mesh.hold.owner), mesh.hold, slip)

    def record(self, constraint: Constraint, name: str) -> int:
        """A whole number in the kernel's record of it."""
        return int(self.memory["constraints"][name][constraint.index])

    def _upload_tape(self) -> None:
        self.memory["tape"] = np.array(self._tape.instructions, ITEMS["tape"])
        self.memory["formulas"] = np.array(self._tape.formulas, ITEMS["formulas"])


def dangling(linkage: Linkage, conditions: Sequence[Condition]) -> set[int]:
    """The bodies that need not turn: each hangs by one hinge, and holds nothing but others of its kind."""
    bodies_of, holders, turned = defaultdict[Place, set[int]](set), defaultdict[int, set[Place]](set), set[int]()
    for each in conditions:
        moved = {part.index for part in linkage.moved_by(each)}
        is_angle = each.source.op == Op.ANGLE if isinstance(each.source, Expr) else each.source.coordinate.turn != 0.0
        turned |= moved if is_angle or isinstance(each.source, Expr) else set()
        for index in () if is_angle and isinstance(each.source, Expr) else moved:
            bodies_of[each.place].add(index)
            holders[index].add(each.place)
    leaves = [index for index, places in holders.items() if len(places) == 1]
    for leaf in leaves:  # which grows
        for place in holders[leaf]:
            for other in bodies_of[place] - {leaf}:
                holders[other].discard(place)
                leaves += [other] * (len(holders[other]) == 1)
    return set(leaves) - turned


class Equations:
    """Conditions on the `state` of some bodies: their poses, three numbers each, or else their velocities.

    The Jacobian takes an angle as an arc at the body's reach, and each measure is scaled to a gradient of length 1. So
    every residual and every step is a length, or a speed. With `keeps_angles`, a step would rather shift a body than
    turn it, since a guess tells its branch by its angles.
    """

    def __init__(
        self,
        linkage: Linkage,
        parts: Sequence[Part],
        conditions: Sequence[Condition],
        of_velocities: bool = False,
        keeps_angles: bool = False,
    ) -> None:
        self.linkage, self.parts, self.conditions, self._of_velocities = linkage, parts, conditions, of_velocities
        self._indices = [part.index for part in parts]
        self.goals = np.array([each.goal for each in conditions])
        sources = list(enumerate(each.source for each in conditions))
        self._measures = [(row, each) for row, each in sources if isinstance(each, Expr)]
        joints = [(row, each) for row, each in sources if isinstance(each, Constraint)]
        self._rows, self._constraints = [row for row, _ in joints], [each.index for _, each in joints]
        first = {index: 3 * place for place, index in enumerate(self._indices)}
        still = dangling(linkage, conditions) if keeps_angles else set()
        # Each entry of a constraint's row is one of its readings, with a sign.
        entries = [
            (row, first[part.index] + k, READINGS * number + (5 + end if k == 2 else 3 + k), -1 if end and k < 2 else 1)
            for number, (row, constraint) in enumerate(joints)
            for end, part in enumerate(ends(constraint))
            for k in range(2 + (turns(part) and part.index not in still) if part.free else 0)
        ]
        slopes = [
            (row, first[part.index] + k, linkage.slope(measure, op, part))
            for row, measure in self._measures
            for part in linkage.moved_by(conditions[row])
            for k, op in enumerate((VELOCITIES if of_velocities else POSES)[: 2 + turns(part)])
        ]
        self._slopes = [slope for _, _, slope in slopes]
        self._readings, self._signs = np.array([each[2:] for each in entries], np.intp).reshape(-1, 2).T
        rows, columns = np.array([each[:2] for each in (*entries, *slopes)], np.intp).reshape(-1, 2).T
        self.pattern = Pattern(rows, columns, (len(conditions), 3 * len(parts)))
        self.lengths = np.array([each for part in parts for each in (1.0, 1.0, linkage.reach[part.index])])
        self.scale, self.size = self.lengths, float(max(self.lengths[2::3], default=1.0))
        self.weights, measures = np.ones(len(conditions)), [row for row, _ in self._measures]
        norms = self.at(self.state())[1].norms()[measures]
        self.weights[measures] = 1 / np.where(norms > 0, norms, 1.0)
        self.scale = self.lengths * np.tile([1.0, 1.0, TURNING if keeps_angles else 1.0], len(parts))

    def state(self) -> Array:
        now = self.linkage.memory["bodies"]["now"][self._indices]
        vector, angle = (now["velocity"], now["spin"]) if self._of_velocities else (now["position"], now["angle"])
        return np.column_stack([vector.real, vector.imag, angle]).ravel()

    def put(self, state: Array) -> None:
        now, vector, angle = self.linkage.memory["bodies"]["now"], state[::3] + 1j * state[1::3], state[2::3]
        if self._of_velocities:
            now["velocity"][self._indices], now["spin"][self._indices] = vector, angle
        else:
            now["position"][self._indices], now["angle"][self._indices] = vector, angle
            now["rotor"][self._indices] = np.exp(1j * angle)

    def at(self, state: Array) -> tuple[Array, Jacobian]:
        """The residuals and their Jacobian. It leaves the bodies in that state."""
        self.put(state)
        readings, residuals = self.linkage.read(self._constraints), -self.goals
        residuals[self._rows] += readings[:, int(self._of_velocities)]
        if not self._of_velocities and (periods := readings[:, 2]).any():
            residuals[self._rows] -= periods * np.round(residuals[self._rows] / np.where(periods, periods, np.inf))
        for row, measure in self._measures:
            residuals[row] += self.linkage.value(measure)
        slopes = np.nan_to_num([self.linkage.value(slope) for slope in self._slopes])
        entries = np.concatenate([readings.ravel()[self._readings] * self._signs, slopes])
        entries *= self.weights[self.pattern.rows] / self.scale[self.pattern.columns]
        return residuals * self.weights, Jacobian(self.pattern, entries)

    def tolerance(self, state: Array) -> float:
        return FITS * (self.size * (not self._of_velocities) + float(abs(state * self.lengths).max(initial=0.0)))

    def hold(self, state: Array) -> bool:
        return bool((abs(self.at(state)[0]) <= self.tolerance(state)).all())
