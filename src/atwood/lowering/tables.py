"""Lays a lowered scene out as the kernel's tables."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from atwood.kernel.instructions import AS_WRITTEN, Op
from atwood.kernel.records import NOTHING, BodyType, CoordinateKind, Law, Reads
from atwood.lowering.bodies import body_tables
from atwood.lowering.constraints import Constraint, Coordinate
from atwood.lowering.derivative import derivative
from atwood.lowering.dry_friction import make_frictions
from atwood.lowering.expressions import FORCE_READS, MOTION_READS, ONE, VELOCITY_READS, ZERO, Expr, reads, walk
from atwood.lowering.mixing import Switch
from atwood.lowering.motors import force_for
from atwood.lowering.mounts import give_clearance, root_wheels
from atwood.lowering.particles import lend_inertia
from atwood.lowering.parts import Part
from atwood.lowering.resolving import Resolver, Use
from atwood.lowering.routes import Route
from atwood.lowering.rows import Fields, table
from atwood.lowering.scene import LoweredScene
from atwood.lowering.sliding import find_switches, rate_of
from atwood.lowering.stiffness import stiffness_and_damping
from atwood.lowering.summaries import Event, Variable
from atwood.lowering.switches import with_inequalities
from atwood.lowering.tape import Tape
from atwood.native.memory import ITEMS

CONSTRAINT_READS = (Op.BROKEN, Op.ENGAGED, Op.REACTION, Op.FX, Op.FY)
FLUID_READS = (Op.DRAG_X, Op.DRAG_Y, Op.DRAG_TORQUE, Op.DISPLACED)
SUMMED_READS = (Op.NORMAL_FORCE, Op.FRICTION_FORCE, Op.REACTION, Op.FX, Op.FY)  # only an island works these out


@dataclass
class Tables:
    lowered: LoweredScene
    resolver: Resolver
    tape: Tape = field(default_factory=Tape)
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)
    steering: set[int] = field(default_factory=set)  # inputs that set a speed, and so act by an impulse
    gates: dict[str, Expr] = field(default_factory=dict)  # the lowered scene's, as they are to be measured

    def __post_init__(self) -> None:
        parts, constraints = self.lowered.parts, self.lowered.constraints
        give_sizes(parts, constraints)
        lend_inertia(parts, constraints)
        give_clearance(parts, constraints, self.lowered.meshes)
        root_wheels(parts, constraints, self.lowered.filter_heirs)
        for constraint in constraints:
            constraint.formula = constraint.formula and self.named(constraint.formula)
        self._follow_switches()
        formulas = [self._formula_of(constraint) for constraint in list(constraints)]
        if self.lowered.variables:
            self.arrays["variables"] = table("variables", list(map(self._variable_of, self.lowered.variables)))
        if self.lowered.events:
            self.arrays["actions"] = table(
                "actions", [row for each in self.lowered.events for row in self._actions_of(each)]
            )
        if self.lowered.interpolants:
            self.arrays |= interpolant_tables(self.lowered)
        formulas += [{"formula": NOTHING}] * (len(constraints) - len(formulas))
        self.arrays["constraints"] = table(
            "constraints", (constraint_fields(a) | b for a, b in zip(constraints, formulas, strict=True))
        )
        self.arrays |= body_tables(self.lowered)
        self.arrays["sections"] = table("sections", self.lowered.sections)
        self.arrays["cables"] = table("cables", map(cable_fields, self.lowered.routes))
        self.arrays["drivers"] = drivers = table("drivers", (self._driver_of(part) for part in parts if part.path))
        self.arrays["bodies"]["driver"][drivers["body"]] = np.arange(len(drivers))
        self.arrays["exclusions"], self.arrays["bonds"] = exclusion_keys(self.lowered), bond_table(self.lowered)

    def named(self, root: Expr) -> Expr:
        """For a formula that is read within each step."""
        return self.resolver.resolve(root, Use.FORCE).whole

    def _variable_of(self, variable: Variable) -> Fields:
        fields = dict.fromkeys(("value", "low", "high"), variable.start) | {"formula": NOTHING}
        if not (variable.rate and variable.hub):
            return fields
        leaves, label = (
            [leaf for leaf in walk(variable.rate) if not leaf.operands],
            f"variables.{variable.name}: its rate",
        )
        self._tie(variable.name, variable.hub, leaves)
        fields |= {"formula": self.tape.add(variable.rate, label), "hub": variable.hub.index}
        self.tape.add(derivative(variable.rate, lambda leaf: ONE if leaf.source is variable else ZERO), label)
        return fields | {"reads_forces": max(map(reads_of, leaves)) == Reads.FORCES, "sets_speed": variable.sets_speed}

    def _follow_switches(self) -> None:
        lowered, tape = self.lowered, self.tape
        for variable in lowered.variables:
            variable.rate = variable.rate and with_inequalities(variable.rate)
        tape.frictions = make_frictions(lowered)
        tape.switches = find_switches(lowered)
        self.gates = {name: tape.mixed(acts) for name, acts in lowered.gates.items()}
        if tape.switches:
            self.arrays["switches"] = table("switches", list(map(self._switch_of, tape.switches)))

    def _switch_of(self, switch: Switch) -> Fields:
        """Whatever has it reads its bodies, and so is in their island."""
        rate, formula = rate_of(self.lowered, switch.argument) or ZERO, self.tape.add(switch.argument, "a switch")
        self.tape.add(rate, "a switch's rate of change")
        body = next(part for leaf in walk(switch.argument) for part in self._bodies_behind(leaf) if part.free)
        fields = {"formula": formula, "body": body.index, "may_slide": switch.may_slide}
        return fields | {"reads_forces": reads(rate, FORCE_READS), "share": AS_WRITTEN}

    def _actions_of(self, event: Event) -> list[Fields]:
        common = dict.fromkeys(("variable", "constraint", "immersion"), NOTHING)
        common["summary"] = self.tape.place_of(event.summary)
        if event.variable:
            return [
                common | {"variable": event.variable.index, "formula": self.tape.add(event.to, event.summary.label)}
            ]
        switched = ("constraint", event.constraints), ("immersion", event.immersions)
        return [common | {what: index} for what, indices in switched for index in indices]

    def _formula_of(self, constraint: Constraint) -> Fields:
        if constraint.formula is None:
            return {"formula": NOTHING}
        formula, label = constraint.formula, f"elements.{constraint.owner}: its formula"
        if constraint.law == Law.VELOCITY and (force := force_for(self.lowered, constraint, formula)):
            formula, constraint.law, constraint.settings["limit"] = force, Law.FORCE, 0.0
        leaves = [leaf for root in (formula, constraint.bound or formula) for leaf in walk(root) if not leaf.operands]
        speed = walk(formula) if constraint.law == Law.VELOCITY else ()
        for variable in [leaf.source for leaf in speed if leaf.op == Op.VARIABLE]:
            variable.sets_speed = True
            leaves += [leaf for leaf in walk(variable.rate or ZERO) if leaf.op in FORCE_READS]  # its acceleration's
        if constraint.follows:
            self.tape.add(formula, label)
            formula, label = derivative(formula), f"{label}'s rate of change"
        index, read = self.tape.add(formula, label), max(map(reads_of, leaves))
        if constraint.law == Law.VELOCITY:
            self.tape.add(derivative(formula), f"{label}'s rate of change")
            self.steering.update(leaf.index for leaf in leaves if leaf.op == Op.INPUT)
        elif read != Reads.NOTHING:
            for slope in stiffness_and_damping(constraint.coordinate, formula):
                self.tape.add(slope, label)
        bound = self.tape.add(constraint.bound, label) if constraint.bound else NOTHING
        if moved := next((end for end in ends(constraint) if end.free), None):
            self._tie(constraint.owner, moved, leaves)
            if constraint.law == Law.FORCE and read == Reads.FORCES:
                constraint.law = Law.FEEDBACK
        return {"formula": index, "bound": bound, "reads": read, "varies": read != Reads.NOTHING}

    def _tie(self, owner: str, moved: Part, leaves: list[Expr]) -> None:
        """Make the bodies that a formula reads step together with the one that it acts on."""
        constraints = self.lowered.constraints
        read = {part.index: part for leaf in leaves for part in self._bodies_behind(leaf)}
        for _, part in sorted(read.items()):
            if part is not moved and (part.type != BodyType.FIXED or part.settings.get("measured")):
                constraints.append(
                    Constraint(
                        Coordinate(CoordinateKind.ANGLE, moved, part),
                        Law.ISLAND_EDGE,
                        owner,
                        "",
                        len(constraints),
                    )
                )

    def _bodies_behind(self, leaf: Expr) -> Sequence[Part]:
        """The bodies whose motion or forces a leaf depends on. Marks one that is not free if forces on it are read."""
        lowered = self.lowered
        if leaf.op == Op.TOTAL:
            return lowered.parts
        if leaf.op in (Op.FLOW, Op.ACCOUNT):
            return leaf.source.parts or lowered.parts
        if leaf.op == Op.VARIABLE:
            return [leaf.source.hub] if leaf.source.hub else []
        if leaf.op in (Op.LENGTH, Op.WOUND):
            return [lowered.routes[leaf.index].hub]
        if leaf.op in (Op.TENSION_IN, Op.TENSION_OUT):
            return [next(route.hub for route in reversed(lowered.routes) if route.first <= leaf.index)]
        if leaf.op in FLUID_READS:
            return [lowered.immersions[leaf.index].part]
        if leaf.op in CONSTRAINT_READS:
            found: Sequence[Part] = ends(lowered.constraints[leaf.index])
        elif leaf.op in MOTION_READS | FORCE_READS:
            found = [lowered.parts[leaf.index]]
        else:
            return []
        if leaf.op in SUMMED_READS and not any(part.free for part in found):
            found[0].settings = found[0].settings | {"measured": True}
        return found

    def _driver_of(self, part: Part) -> Fields:
        first, paths = len(self.tape.formulas), [self.named(path) for path in part.path or ()]
        for path in paths:
            self.steering.update(leaf.index for leaf in walk(path) if leaf.op == Op.INPUT)
            for order in ("value", "velocity", "acceleration"):
                self.tape.add(path, f"bodies.{part.name}.motion: its {order}")
                path = derivative(path)
        return {"body": part.index, "formula": first}


def interpolant_tables(lowered: LoweredScene) -> dict[str, NDArray[Any]]:
    rows, first = [], 0
    for beyond, points in lowered.interpolants:
        rows.append({"first": first, "pieces": len(points) - 1, "beyond": beyond, "height": abs(points[:, 1]).max()})
        first += len(points)
    breakpoints = np.concatenate([points for _, points in lowered.interpolants]).ravel().view(ITEMS["breakpoints"])
    return {"interpolants": table("interpolants", rows), "breakpoints": breakpoints}


def reads_of(leaf: Expr) -> Reads:
    if leaf.op in (Op.CONSTANT, Op.INPUT):
        return Reads.NOTHING
    return Reads.FORCES if leaf.op in FORCE_READS else Reads.VELOCITIES if leaf.op in VELOCITY_READS else Reads.POSES


def ends(constraint: Constraint) -> tuple[Part, Part]:
    return constraint.coordinate.a, constraint.coordinate.b


def give_sizes(parts: list[Part], constraints: list[Constraint]) -> None:
    """A body without an outline is as large as the joints that it carries, or failing those as the scene's others."""
    for constraint in constraints:
        coordinate = constraint.coordinate
        span = abs(coordinate.offset) if not coordinate.is_angle else 0.0
        for part, anchor in ((coordinate.a, coordinate.anchor_a), (coordinate.b, coordinate.anchor_b)):
            if not (part.collides or part.owner) and part.type != BodyType.FIXED:
                part.size = max(part.size, abs(anchor), span)
    usual = statistics.median([part.size for part in parts if part.size > 0.0] or [1.0])
    held = {end.index for each in constraints if each.law <= Law.VELOCITY for end in ends(each)}
    for part in parts:
        if not (part.size or part.index in held):
            part.settings = part.settings | {"sizeless": True}
        part.size = part.size or usual


def pair_keys(lowered: LoweredScene, first: int, second: int) -> set[int]:
    """The kernel's keys for two bodies, and for their heirs."""
    ours, theirs = ([body, *lowered.filter_heirs.get(body, ())] for body in (first, second))
    return {min(a, b) * len(lowered.parts) + max(a, b) for a in ours for b in theirs}


def exclusion_keys(lowered: LoweredScene) -> NDArray[np.int64]:
    return np.array(sorted({key for pair in lowered.exclusions for key in pair_keys(lowered, *pair)}), np.int64)


def bond_table(lowered: LoweredScene) -> NDArray[Any]:
    bonds = [
        (key, constraint.index, constraint.index + 1, rigid)
        for constraint, rigid in lowered.bonds
        for key in pair_keys(lowered, constraint.coordinate.a.index, constraint.coordinate.b.index)
    ]
    for end, link, joints in lowered.tethers:
        for body in (end, *lowered.filter_heirs.get(end, ())):
            bonds.append((min(body, link) * len(lowered.parts) + max(body, link), joints.start, joints.stop, False))
    return table(
        "bonds", (dict(zip(("key", "constraint", "end", "rigid"), bond, strict=True)) for bond in sorted(bonds))
    )


def cable_fields(route: Route) -> Fields:
    return route.settings | {"first": route.first, "constraint": route.constraint, "hub": route.hub.index}


def constraint_fields(constraint: Constraint) -> Fields:
    coordinate = constraint.coordinate
    return {
        "cable": NOTHING,
        "normal": NOTHING,
        "bound": NOTHING,
        "coordinate.kind": coordinate.kind,
        "coordinate.a": coordinate.a.index,
        "coordinate.b": coordinate.b.index,
        "coordinate.anchor_a": coordinate.anchor_a,
        "coordinate.anchor_b": coordinate.anchor_b,
        "coordinate.axis": coordinate.axis,
        "coordinate.turn_a": coordinate.turn,
        "coordinate.turn_b": coordinate.turn_b,
        "coordinate.offset": coordinate.offset,
        "coordinate.piece_a": NOTHING,
        "coordinate.piece_b": coordinate.piece,
        "law": constraint.law,
        "follows": constraint.follows,
        "size": min((part.size for part in ends(constraint) if part.free), default=coordinate.a.size),
        "state.engaged": constraint.law in (Law.EQUALITY, Law.VELOCITY, Law.FEEDBACK)
        and constraint.settings.get("normal", NOTHING) == NOTHING,
    } | constraint.settings
