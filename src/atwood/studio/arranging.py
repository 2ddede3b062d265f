"""Moves a mechanism through its motion while it is edited, and says how its drawing must change."""

from dataclasses import replace

import numpy as np
from numpy.linalg import norm
from pydantic import BaseModel

from atwood.kernel.instructions import Op
from atwood.kernel.records import Law
from atwood.lowering.expressions import Expr
from atwood.lowering.parts import Part, Pose, clusters
from atwood.lowering.tables import ends
from atwood.scene.assembly.closure import close, is_free, refusal
from atwood.scene.assembly.continuation import slide
from atwood.scene.assembly.linkage import Condition, Equations, Linkage, Mechanism
from atwood.scene.assembly.sparse import Array, Jacobian
from atwood.scene.assembly.starting import PAST_LIMIT, conditions_of, constraint_of, past_limit, reads_velocities
from atwood.scene.document import Plain, PlainPair
from atwood.scene.model import Model
from atwood.scene.scene import Scene
from atwood.schema.declared import Data

PRECISION = 1e-6  # of its size: how near to the pointer a body is brought
MOST_SHOWN = 100  # jointed bodies whose freedom is counted unasked


class Hand(BaseModel):
    """It turns a body to an `angle`, or draws the point `at`, in its axes and from its centre, towards another."""

    body: str
    angle: Plain | None = None
    at: PlainPair = (0.0, 0.0)
    to: PlainPair = (0.0, 0.0)


def frame_of(part: Part, pose: Pose) -> list[float]:
    origin = pose.point(part.origin)
    return [origin.real, origin.imag, pose.angle]


def mechanisms(model: Model) -> list[Data]:
    """Each set of free bodies that joints hold together, and whether they hold it to anything else."""
    held = [
        ends(each)
        for each in model.lowered.constraints
        if (each.law == Law.EQUALITY or each.follows) and not any(part.owner for part in ends(each))
    ]
    first = clusters(len(model.lowered.parts), [(a.index, b.index) for a, b in held if a.free and b.free])
    found: dict[int, Data] = {}
    for pair in held:
        for part in (part for part in pair if part.free):
            mechanism = found.setdefault(first[part.index], {"bodies": {}, "anchored": False})
            mechanism["bodies"][part.name] = None
            mechanism["anchored"] |= not all(each.free for each in pair)
    return [each | {"bodies": list(each["bodies"])} for each in found.values()]


def freedom(model: Model, found: list[Data]) -> list[str]:
    """The scene's mobility in words, if it has joints and that is quick to count."""
    is_counted = 0 < sum(len(each["bodies"]) for each in found) <= MOST_SHOWN
    return str(model.mobility(model.document.state)).splitlines() if is_counted else []


class Arranger:
    """A drag sends one scene many times, so its model is kept."""

    def __init__(self) -> None:
        self._scene: Data | None = None

    def arrange(self, scene: Data, hand: Hand | None = None, near: dict[str, list[Plain]] | None = None) -> Data | None:
        """Without a hand, it only closes the drawing's joints. `near` is the last reply's `poses`.

        None if the hand can move nothing. A `start` gives way to the hand, unless it is written with parameters.
        """
        if scene != self._scene:
            self._model, self._scene = Scene.from_dict(scene | {"state": None})._model(), scene
        model, linkage = self._model, self._model.linkage()
        start = [
            each
            for each in conditions_of(model.document.start, model.measure, model.values)
            if not reads_velocities(each)
        ]
        loose = [each for each in start if hand and not uses_parameters(model, each.name)]
        wanted = {model.part(hand.body).name} if hand else model.drawn.keys()
        reply: Data = {"poses": {}, "frames": {}, "travels": {}, "start": {}}
        for mechanism in (each for each in linkage.mechanisms(start) if wanted & {part.name for part in each.parts}):
            rigid, placed = mechanism.joints + mechanism.meshes, placing(mechanism)
            bodies = Equations(linkage, mechanism.parts, [])
            if hand:
                known = [(near or {}).get(part.name, [])[:3] for part in mechanism.parts]
                bodies.put(np.ravel(known) if {len(each) for each in known} == {3} else bodies.state())
                move = pull if hand.angle is None else turn
                held = rigid + [each for each in placed if each not in loose]
                if not move(linkage, mechanism, held, model.part(hand.body), hand):
                    return None
            reply["poses"] |= dict(
                zip((p.name for p in mechanism.parts), bodies.state().reshape(-1, 3).tolist(), strict=True)
            )
            reply["start"] |= {each.name: value_of(linkage, each) for each in loose if each in placed}
            if redraw(model, linkage, mechanism, rigid):
                for part, (x, y, angle) in zip(mechanism.parts, bodies.state().reshape(-1, 3).tolist(), strict=True):
                    reply["frames"][part.name] = frame_of(part, Pose(complex(x, y), angle))
                reply["travels"] |= travels(model, linkage, mechanism)
        return reply if reply["poses"] or not hand else None


def uses_parameters(model: Model, text: str) -> bool:
    written = model.document.start[text]
    return isinstance(written, str) and bool(model.values.check(written).names)


def value_of(linkage: Linkage, condition: Condition) -> float:
    source = condition.source
    return linkage.value(source) if isinstance(source, Expr) else float(linkage.read([source.index])[0, 0])


def placing(mechanism: Mechanism) -> list[Condition]:
    """What sets the mechanism's position at the start."""
    return [each for each in mechanism.motors if constraint_of(each).follows] + mechanism.measures


def turn(linkage: Linkage, mechanism: Mechanism, held: list[Condition], part: Part, hand: Hand) -> bool:
    angle = Condition(("bodies", part.name, "angle"), part.read(Op.ANGLE), hand.angle or 0.0)
    if not is_free(linkage, mechanism.parts, held, angle):
        return False
    equations = Equations(linkage, mechanism.parts, [*held, angle], keeps_angles=True)
    before = equations.state()
    if (state := close(equations, before, len(held))) is None:
        equations.put(before)
        raise refusal(linkage, mechanism.parts, mechanism.joints, [angle, *held[len(mechanism.joints) :]])
    stops = Equations(linkage, mechanism.parts, mechanism.stops)
    if (gaps := stops.at(state)[0]).min(initial=0.0) < -PAST_LIMIT * stops.size:
        raise past_limit(mechanism.stops[int(gaps.argmin())], float(gaps.min()))
    return True


def pull(linkage: Linkage, mechanism: Mechanism, held: list[Condition], part: Part, hand: Hand) -> bool:
    """As near as the joints and their limits let it come, by the Gauss-Newton method."""
    point, place = part.point(complex(*hand.at)), ("bodies", part.name)
    goals = [Condition(place, each, goal) for each, goal in zip((point.x, point.y), hand.to, strict=True)]
    if not any(is_free(linkage, mechanism.parts, held, each) for each in goals):
        return False
    equations, reach, stops = (Equations(linkage, mechanism.parts, each) for each in (held, goals, mechanism.stops))
    least = np.minimum(stops.at(stops.state())[0], 0.0)

    def distance(state: Array) -> float:
        return float(norm(reach.at(state)[0] / reach.weights)) if (stops.at(state)[0] >= least).all() else np.inf

    def heading(state: Array, jacobian: Jacobian) -> Array:
        misses, gradients = reach.at(state)
        free = np.array([jacobian.free_part(row) for row in gradients.dense() / reach.weights[:, None]])
        return np.asarray(np.linalg.lstsq(free, -misses / reach.weights, rcond=1e-6)[0])

    equations.put(slide(equations, equations.state(), distance, heading, PRECISION))
    return True


def redraw(model: Model, linkage: Linkage, mechanism: Mechanism, rigid: list[Condition]) -> bool:
    """Take back what `start` and the motors do at t = 0, since they count from the drawing."""
    bodies, placed = Equations(linkage, mechanism.parts, []), placing(mechanism)
    state = bodies.state()
    linkage.place({part.index: model.end_of(part, "").pose for part in mechanism.parts})
    as_drawn = [each if is_length(each) else replace(each, goal=value_of(linkage, each)) for each in placed]
    bodies.put(state)
    equations = Equations(linkage, mechanism.parts, rigid + as_drawn, keeps_angles=True)
    drawing = state if equations.hold(state) else close(equations, state, len(rigid))
    bodies.put(state if drawing is None else drawing)
    return drawing is not None


def is_length(condition: Condition) -> bool:
    return not isinstance(condition.source, Expr) and condition.source.role != "motor"


def travels(model: Model, linkage: Linkage, mechanism: Mechanism) -> dict[str, float]:
    """How far each joint has gone whose limits count from the drawing."""
    found = {}
    for stop in reversed(mechanism.stops):  # each joint's lower one is then the last
        fields, coordinate = vars(model.resolved[stop.name]), constraint_of(stop).coordinate
        if (limits := fields.get("limits")) and (coordinate.is_angle or not fields.get("on_b")):
            travel = limits[0] + value_of(linkage, stop) / coordinate.unit
            found[stop.name] = float(np.clip(travel, *limits))
    return {name: travel for name, travel in found.items() if not model.elements[name].builder.zero}
