"""Takes the state out of an engine and puts it into another, by name, for saving and for edits during a run.

Poses, velocities and what has broken are plain fields that every version reads. The solver's own memory goes with
a key made from the version, the records' layout and the rest of the file: it is used only where nothing has changed.
"""

import hashlib
import json
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import numpy as np

from atwood.base.errors import InputError
from atwood.kernel.collide.contacts import open_contact
from atwood.kernel.entries import resume
from atwood.kernel.heaps.records import SoftContact
from atwood.kernel.records import CONTACT_CONSTRAINTS, Axis, BodyType, ConstraintState, SolverState
from atwood.kernel.summaries.actions import switch_off_unwanted
from atwood.lowering.parts import Part, Pose
from atwood.native.layout import dtype_of
from atwood.scene.document import BodyState, Document, ElementState, State
from atwood.simulation.engine import Engine
from atwood.simulation.heaps import soft_contacts_of
from atwood.simulation.raw import fill, numbers
from atwood.simulation.routes import bends_of, waypoints_of
from atwood.simulation.watching import past_points, restore_points, restore_totals, totals_of

LAYOUT = [
    dtype_of(record).descr for record in (Axis, ConstraintState, SolverState, SoftContact)
]  # which are saved as flat lists


def capture(engine: Engine, parameters: dict[str, float | str], warnings: dict[str, str], unedited: bool) -> State:
    engine.catch_up()
    model, memory = engine.model, engine.memory
    now, broken = memory["bodies"]["now"], memory["constraints"]["state"]["broken"]

    def motion_of(part: Part) -> BodyState:
        centre, _, angle, velocity, spin = now[part.index].item()
        return BodyState.model_construct(
            centre=(centre.real, centre.imag), angle=angle, velocity=(velocity.real, velocity.imag), spin=spin
        )

    elements = dict(model.document.state.elements) if model.document.state else {}
    off = engine.switched_off()
    for name, mounted in model.elements.items():
        builder = mounted.builder
        fields: dict[str, Any] = {}
        parted = [number for number, constraint in enumerate(builder.breakable) if broken[constraint.index]]
        if parted:
            fields |= {"parted": parted} if len(builder.breakable) > 1 else {"broken": True}
        fields |= {"pieces": list(map(motion_of, builder.parts))} if builder.parts else {}
        fields |= {"route": bends_of(model, memory, builder.route)} if builder.route else {}
        fields |= {"laid": [(point.real, point.imag) for point in builder.laid]} if builder.laid else {}
        fields |= {"zero": builder.zero} if builder.zero else {}
        if mounted.element.release_when is not None or mounted.element.active_when is not None:
            fields["off"] = name in off
        if mounted.element.active_when is not None and builder.constraints:
            coordinates = memory["constraints"]["coordinate"][[each.index for each in builder.constraints]]
            fields["held"] = list(map(tuple, numbers(coordinates[["anchor_b", "offset"]])))
        if fields:
            elements[name] = elements.get(name, ElementState()).model_copy(update=fields)
    poses = ((name, end.part.pose) for name, end in model.drawn.items())
    assembled: Any = {name: (pose.centre.real, pose.centre.imag, pose.angle) for name, pose in poses}
    own: dict[str, Any] = {
        "variables": {name: float(memory["variables"]["value"][each.index]) for name, each in model.states.items()},
        "asked": engine.asked(),
        "summaries": totals_of(memory, engine.tape) | integrals_of(engine),
        "unedited": unedited,
    }
    return State.model_construct(
        **{name: value for name, value in own.items() if value},
        time=engine.time,
        parameters=dict(parameters),
        bodies={name: motion_of(part) for name, (_, part) in model.bodies.items()},
        elements=elements,
        warnings=dict(warnings),
        **({"assembled": assembled} if assembled else {}),
        solver=solver_memory(engine),
    )


def integrals_of(engine: Engine) -> dict[str, list[float | None]]:
    """Those that forces read, which are stepped as states are."""
    hidden = (each for each in engine.model.lowered.variables if each.name not in engine.model.states)
    return {f"{each.name} (a state)": [float(engine.memory["variables"]["value"][each.index])] for each in hidden}


def restore_watch(engine: Engine, state: State) -> None:
    """The variables, what is switched off, and the summaries of the measures that can still be read."""
    memory, variables = engine.memory, engine.memory["variables"]
    for text in state.asked:
        with suppress(InputError):
            engine.reading(text)
    engine.lay_out()
    try:
        for each in engine.model.lowered.variables:
            (integral,) = state.summaries.get(f"{each.name} (a state)", [each.start])
            variables["value"][each.index] = state.variables.get(each.name, integral)
        for name, element in state.elements.items():
            for constraint, (x, y, offset) in zip(
                engine.model.elements[name].builder.constraints, element.held, strict=False
            ):
                coordinate = memory["constraints"]["coordinate"][constraint.index]
                coordinate["anchor_b"], coordinate["offset"] = complex(x, y), offset
        restore_totals(memory, engine.tape, state.summaries)
        memory.call(switch_off_unwanted, False)
        restore_totals(memory, engine.tape, state.summaries)  # as switching has booked its springs again
    except (TypeError, ValueError):
        raise InputError('state.summaries: damaged; remove "summaries" to start them afresh') from None


def solver_memory(engine: Engine) -> dict[str, Any]:
    model, memory = engine.model, engine.memory
    bodies, contacts = memory["bodies"], memory["contacts"][: engine.progress["contacts"]]
    joints, parts = int(engine.memory.model["joint_constraints"]), model.lowered.parts
    states = numbers(memory["constraints"]["state"][: joints + CONTACT_CONSTRAINTS * len(contacts)])
    rotors, body_states = numbers(bodies["now"]["rotor"]), numbers(bodies["state"])
    places = shape_places(engine)
    return {
        "origin": float(engine.progress["origin"]),
        "bodies": {part.name: [rotors[part.index], body_states[part.index]] for part in parts[1:]},
        "elements": {
            name: [states[constraint.index] for constraint in each.builder.constraints]
            for name, each in model.elements.items()
        },
        "contacts": [
            [
                places[contact["a"]][0],
                places[contact["b"]][0],
                bool(contact["touching"]),
                axis,
                states[at : at + CONTACT_CONSTRAINTS],
                [places[contact["a"]][1], places[contact["b"]][1]],
                int(contact["passes"]) + int(contact["buried"]),
            ]
            for contact, axis, at in zip(
                contacts, numbers(contacts["axis"]), range(joints, len(states), CONTACT_CONSTRAINTS), strict=True
            )
        ],
        "stiffening": float(engine.progress["stiffening"]),
        "soft_contacts": [
            [*places[int(row[0])], *places[int(row[1])], *row[2:]] for row in numbers(soft_contacts_of(engine))
        ],
        "ranges": numbers(memory["variables"][["low", "high"]]),
        "points": past_points(memory),
        "span": float(engine.progress["span"]),
        "coordinates": numbers(memory["constraints"]["coordinate"][["offset", "axis"]][shifting_constraints(engine)]),
        "headings": [float(point["heading"]) for point in all_waypoints(engine)],
        "sags": [[float(point["portion"]), float(point["excess"])] for point in all_waypoints(engine)],
    }


def shape_places(engine: Engine) -> list[tuple[str, int]]:
    """Each shape's body, and its number among that body's."""
    parts, bodies = engine.model.lowered.parts, engine.memory["shapes"]["body"]
    ordinals = np.arange(len(bodies)) - np.searchsorted(bodies, bodies)
    return [(parts[body].name, ordinal) for body, ordinal in zip(bodies.tolist(), ordinals.tolist(), strict=True)]


def shifting_constraints(engine: Engine) -> list[int]:
    """Those whose coordinates are set anew as the run goes on."""
    return [
        each.index
        for each in engine.model.lowered.constraints
        if each.is_mesh or each.settings.get("endless") or each.coordinate.is_strand
    ]


def all_waypoints(engine: Engine) -> list[Any]:
    return [point for route in engine.model.lowered.routes for point in waypoints_of(engine.memory, route)]


def key_of(data: dict[str, Any]) -> str:
    """Of a saved simulation's data, leaving out the key itself and the free text."""
    state = data["state"] | {"solver": data["state"]["solver"] | {"key": None}}
    physics = ("parameters", "variables", "tables", "world", "materials", "pairs", "bodies", "elements")
    parts = [version("atwood"), LAYOUT, state, *map(data.get, physics)]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def is_untouched(document: Document) -> bool:
    solver = document.state.solver if document.state else None
    return isinstance(solver, dict) and solver.get("key") == key_of(document.written())


def restore_motion(engine: Engine, state: State) -> None:
    model, now = engine.model, engine.memory["bodies"]["now"]
    for index, body in model.motions(state).items():
        part, pose = model.lowered.parts[index], Pose(complex(*body.centre), body.angle)
        spin = 0.0 if part.pointlike and not part.lent_inertia else body.spin
        now[index] = pose.centre, pose.rotor, pose.angle, complex(*body.velocity), spin
    for name, element in state.elements.items():
        builder = model.elements[name].builder
        firsts = [builder.breakable[number] for number in element.parted]
        parted = [i for first in firsts for i in range(first.index, int(first.settings["breakable.end"]))]
        for index in [constraint.index for constraint in builder.constraints] if element.broken else parted:
            record = engine.memory["constraints"]["state"][index]
            record["broken"], record["engaged"] = True, False
    set_time(engine, state.time, 0.0)


def set_time(engine: Engine, time: float, origin: float) -> None:
    """Keep to the grid of substeps from `origin` if the time is on it."""
    engine.progress["origin"] = origin
    engine.progress["substeps"] = round(min((time - origin) / engine.memory.model["substep"], 2.0**62))
    if engine.time != time:
        engine.progress["origin"], engine.progress["substeps"] = time, 0
    engine.memory.scratch["time"] = time


def restore_solver(engine: Engine, state: State, whole: bool) -> None:
    """Follows `restore_motion`. Unless the scene is the `whole` one that was saved, only what it still has is taken."""
    solver: Any = state.solver
    model, memory = engine.model, engine.memory
    try:
        set_time(engine, state.time, float(solver["origin"]))
        moved = {*state.bodies, *(model.lowered.parts[index].name for index in model.motions(state))}
        moved |= {each.hub.name for each in model.lowered.variables if each.hub}
        kept = {model.parts[name].index: saved for name, saved in solver["bodies"].items() if name in moved}
        bodies = memory["bodies"][list(kept)]
        fill(bodies["now"]["rotor"], [rotor for rotor, _ in kept.values()])
        fill(bodies["state"], [own for _, own in kept.values()])
        if not (bodies["state"]["interval"] >= 0).all():
            raise ValueError
        bodies["state"]["warm_angular_acceleration"][bodies["inertia"] == 0.0] = (
            0.0  # an edit may have freed a particle
        )
        bodies["state"]["seasoned"] &= whole  # what an edit leaves in overlap is not pushed apart
        memory["bodies"][list(kept)] = bodies
        for name in solver["elements"].keys() & model.elements.keys():
            builder = model.elements[name].builder
            # A cable's constraints may have changed with its path, and are settled afresh.
            if builder.constraints and (whole or not builder.route):
                fill(
                    memory["constraints"]["state"][builder.constraints[0].index : builder.constraints[-1].index + 1],
                    solver["elements"][name],
                )
        restore_contacts(engine, [each for each in solver["contacts"] if {each[0], each[1]} <= moved])
        restore_heap(engine, solver, moved)
        if whole:
            if not 0 < solver["span"] <= model.substeps:
                raise ValueError
            engine.progress["span"] = solver["span"]
            coordinates, shifting = memory["constraints"]["coordinate"], shifting_constraints(engine)
            for index, (rest, x, y) in zip(shifting, solver["coordinates"], strict=True):
                coordinates["offset"][index], coordinates["axis"][index] = rest, complex(x, y)
            for point, heading, sag in zip(all_waypoints(engine), solver["headings"], solver["sags"], strict=True):
                point["heading"], (point["portion"], point["excess"]) = heading, sag
            fill(memory["variables"][["low", "high"]], solver["ranges"])
            restore_points(memory, solver["points"])
            memory.call(resume)
    except (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError):
        raise InputError('state.solver: damaged; remove "solver" to go on from the saved motion alone') from None


def restore_heap(engine: Engine, solver: Any, moved: set[str]) -> None:
    bodies, parts = engine.memory["bodies"], engine.model.parts
    heaped = bodies["state"]["heaped"]
    heaped &= bodies["type"] == BodyType.FREE
    bodies["type"][heaped & bodies["unjointed"]] = BodyType.GRAIN
    engine.progress["heaped"], engine.progress["stiffening"] = heaped.sum(), solver["stiffening"]
    shapes = {place: index for index, place in enumerate(shape_places(engine))} if heaped.any() else {}
    saved = [
        [shapes[a, first], shapes[b, second], *rest]
        for a, first, b, second, *rest in solver["soft_contacts"]
        if a in moved and b in moved and (heaped[parts[a].index] or heaped[parts[b].index])
    ]
    contacts, engine.progress["soft_contacts"] = engine.memory.resize("soft_contacts", len(saved)), len(saved)
    fill(contacts, saved)
    ends = {end: engine.memory["shapes"][contacts[end]] for end in "ab"}
    for end, shape in ends.items():  # an edit may have changed these
        contacts[f"body_{end}"], contacts[f"radius_{end}"] = shape["body"], shape["radius"]
    contacts["is_round"] = False
    if not np.isin(contacts["count"], (1, 2)).all():
        raise ValueError


def restore_contacts(engine: Engine, saved: list[Any]) -> None:
    memory, joints = engine.memory, int(engine.memory.model["joint_constraints"])
    shapes = {place: index for index, place in enumerate(shape_places(engine))}
    memory.resize("contacts", len(saved))
    memory.resize("constraints", joints + CONTACT_CONSTRAINTS * len(saved))
    contacts = memory["contacts"]
    contacts["a"], contacts["b"] = ([shapes[each[end], each[5][end]] for each in saved] for end in (0, 1))
    contacts["touching"], engine.progress["contacts"] = [each[2] for each in saved], len(saved)
    contacts["passes"], contacts["buried"] = ([each[6] > level for each in saved] for level in (0, 1))
    type = memory["bodies"]["type"][memory["shapes"]["body"]]
    if ((type[contacts["a"]] != BodyType.FREE) & (type[contacts["b"]] != BodyType.FREE)).any():
        raise ValueError
    fill(contacts["axis"], [each[3] for each in saved])
    for index in range(len(saved)):
        memory.call(open_contact, index)
    fill(memory["constraints"]["state"][joints:], [each[4] for each in saved])
