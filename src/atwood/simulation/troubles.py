"""Puts the kernel's faults and lapses, and what is odd about a start, into words."""

import math
from typing import Any

import numpy as np

from atwood.base.errors import Place, SimulationError
from atwood.kernel.instructions import Op
from atwood.kernel.world import Status
from atwood.lowering.particles import twisted_particle
from atwood.lowering.parts import Part
from atwood.lowering.tape import Tape
from atwood.native.memory import Memory
from atwood.scene.model import Model
from atwood.schema.problems import spelt

NOTABLE_OVERLAP = 1e-3  # of the smaller shape's size
SOFT_OVERLAP = 0.2  # of that size
SMALLER_STEP = 'give the world a smaller "step"'
CONSTRAINT_FAULTS = {
    Status.TORN: "its two ends have been moved apart {when}; a joined body must not jump, so change only speeds",
    Status.JAMMED: "jammed {when}, where joints, meshes, cables and contacts cannot all hold; give each motor a "
    '"max_torque" or "max_force", look for gears that lock each other, keep driven bodies from crushing others or '
    "overstraining a cable, and let loaded rods and cables sag",
    Status.LOCKED: "the linkage locks {when}, with {a} at {pose} from where it was drawn; that is a dead point, so "
    'change the lengths, shorten a cylinder\'s stroke, or give a motor a "max_torque" or "max_force"',
    Status.SHRUNK: 'its length falls to zero in the step that starts {when}; keep it above that, as with "max"',
    Status.SPREAD: "its body is in a pool {when}, and the pressure along it is not worked out; remove the section",
    Status.LOOP: "its formula reads a force or an acceleration that it changes itself, and no value satisfies both "
    "{when}; change the formula so that one does",
}
BODY_FAULTS = {
    Status.FLAT: (("thickness",), 'missing, though it is in a pool {when}; give one, such as "10 cm"'),
    Status.JUMPED: (
        ("motion",),
        "it jumps {when}, which nothing that it touches or holds can follow; make it continuous",
    ),
    Status.SINGULAR: (
        (),
        "its acceleration grows without bound {when}; give a shape to particles that attract each other, "
        "and keep the divisors of formulas from zero",
    ),
    Status.DIVERGED: ((), "the motion diverged {when}; look for a force that grows without bound"),
}
LAPSES = {
    "solves": "a solve stopped short of its tolerance, so forces there are approximate",
    "landings": f"an impact among many was located only to a substep, and did not bounce; {SMALLER_STEP}",
    "changes": f"a change of friction or support was located only to a substep; {SMALLER_STEP}",
    "chatter": "a formula kept switching back and forth, so forces there chatter; use friction, or a smooth "
    "switch such as tanh",
    "summaries": "a summary or a condition changed too often to be followed closely, and was read only at each "
    "substep; smooth it, or give a switch some hysteresis",
    "rounds": "an impact was still passing between touching bodies after its last round, and was ended without bounce",
    "catches": f"a cable met more corners at once than it could catch on, and may pass through some; {SMALLER_STEP}",
    "heaps": "a crowd was too large or restless to solve exactly, so for a time its bodies may overlap by up to 1% of "
    "their size, and its events are not located",
    "reaches": f"a body sped up too suddenly to be sure that it passed through nothing; {SMALLER_STEP}",
}


class Fault(SimulationError):
    """One that a body or an element can be blamed for."""

    def __init__(self, path: Place, reason: str) -> None:
        super().__init__(path, reason)
        self.path, self.reason = path, reason

    def __str__(self) -> str:
        return f"{spelt(self.path)}: {self.reason}"


def place_of(part: Part) -> Place:
    return "variables" if part.name.endswith(
        "[rate]"
    ) and part.owner else "elements" if part.owner else "bodies", part.label


def fault_of(model: Model, tape: Tape, io: Any) -> SimulationError:
    status, culprit, when = io["status"], int(io["culprit"]), f"at t = {io['fault_time']:.6g} s"
    parts, constraints = model.lowered.parts, model.lowered.constraints
    if status == Status.BAD_FORMULA:
        steps, stray = tape.instructions[slice(*tape.formulas[culprit][:2])], float(io["stray_argument"])
        for name, table in list(model.document.tables.items())[: io["stray_table"]][-1:]:
            reads = any(op == Op.TABLE and tape.instructions[b][4] + 1 == io["stray_table"] for op, _, b, _, _ in steps)
            if math.isfinite(stray) and not table.covers(stray) and (reads or any(s[0] == Op.SUMMARY for s in steps)):
                return SimulationError(f"{tape.labels[culprit]}: {table.outside_message(name, stray, f' {when}')}")
        advice = "guard its divisions, roots and logarithms"
        if any(math.isnan(step[4]) for step in steps):
            advice = 'a summary in it may have no value yet, so guard it by a comparison: "t > when(c) ? x : 0"'
        return SimulationError(f"{tape.labels[culprit]} is not a finite number {when}; {advice}")
    if status == Status.CASCADE:
        place = tape.labels[culprit].partition(":")[0]
        return SimulationError(
            f"{place}: events set each other off without end {when}; leave a gap between their conditions"
        )
    if status == Status.CRUSHED:
        pair = f"{parts[culprit].label} and {parts[io['other_culprit']].label}"
        return SimulationError(f"{pair}: {CONSTRAINT_FAULTS[Status.JAMMED].format(when=when)}")
    if status == Status.TORN and getattr(model.document.elements.get(constraints[culprit].owner), "active_when", None):
        reason = f"it comes on {when} with its bodies overlapping or past its limits; switch it on where they fit"
        return Fault(("elements", constraints[culprit].owner, "active_when"), reason)
    if status == Status.TORN and constraints[culprit].follows:
        reason = f"the position that it follows jumps {when}; give a formula that goes on from where the bodies are"
        return Fault(("elements", constraints[culprit].owner), reason)
    if status == Status.TORN and model.resolved[constraints[culprit].owner].is_dimensioned():
        reason = f"it does not fit where its bodies stand {when}; nothing is assembled on a rope or during a run"
        return Fault(("elements", constraints[culprit].owner), f"{reason}, so give dimensions that fit")
    if status in CONSTRAINT_FAULTS:
        coordinate, value = constraints[culprit].coordinate, float(io["fault_value"])
        pose = f"{math.degrees(value / (coordinate.unit or 1)):.6g}°" if coordinate.is_angle else f"{value:.6g} m"
        return Fault(
            ("elements", constraints[culprit].owner),
            CONSTRAINT_FAULTS[status].format(when=when, a=coordinate.a.label, pose=pose),
        )
    field, reason = BODY_FAULTS[status]
    return Fault((*place_of(parts[culprit]), *field), reason.format(when=when))


def haste_message(model: Model, memory: Memory, now: float, end: float) -> str:
    """For a run that would take hours because of its fastest motion."""
    lengths = memory["bodies"]["state"]["interval"]
    part = model.lowered.parts[int(np.argmin(np.where(lengths > 0, lengths, np.inf)))]
    within = min(lengths[part.index], memory.progress["span"]) * memory.model["substep"]
    return (
        f"{spelt(place_of(part))}: at t = {now:.6g} s it moves so fast that it must be followed in steps of "
        f"{within:.1g} s, and reaching t = {end:.6g} s would take hours; end the run sooner, or look for a mass that "
        "is too small or a stiffness, drag or speed that is too large"
    )


def lapse_messages(model: Model, lapses: Any) -> dict[str, str]:
    return {
        kind: f"near {model.lowered.parts[body].label} at t = {time:.6g} s ({count}× in all): {what}"
        for kind, what in LAPSES.items()
        for count, time, body in [lapses[kind].item()]
        if count
    }


def overlap_message(model: Model, memory: Memory) -> dict[str, str]:
    contacts = memory["contacts"][: memory.progress["contacts"]]
    allowed = NOTABLE_OVERLAP * contacts["size"]
    if model.document.world.mode == "sandbox":  # soft contacts leave this much: a share, and a few steps' fall
        allowed = SOFT_OVERLAP * contacts["size"] + 4 * abs(model.gravity) * model.step**2
    shapes = memory["shapes"][np.stack([contacts["a"], contacts["b"]])]
    is_link = memory["bodies"]["segment"]["length"][shapes["body"]] > 0  # a rope may be drawn right along a surface
    allowed = allowed + (shapes["radius"] * is_link).max(axis=0)
    deep = contacts[contacts["separation"] < -allowed]
    if not len(deep):
        return {}
    worst = deep[np.argmin(deep["separation"])]
    a, b = names_of(model, memory, worst)
    others = f" (as do {len(deep) - 1} other pairs)" if len(deep) > 1 else ""
    return {
        "overlap": f"{a} and {b} overlap by {-worst['separation']:.3g} m{others}; they sink no deeper but are not "
        'pushed apart, so move one, or set its "collides" to false'
    }


def names_of(model: Model, memory: Memory, contact: Any) -> list[str]:
    return [model.lowered.parts[memory["shapes"][contact[end]]["body"]].label for end in "ab"]


def particle_message(model: Model) -> dict[str, str]:
    twisted = twisted_particle(model.lowered.constraints)
    if twisted is None:
        return {}
    return {
        "particle": f"{twisted[0].name} is a particle and does not turn, so it takes up the torque of {twisted[1]} as "
        'if something held it; give it an "inertia" or a shape, or use a rod'
    }
