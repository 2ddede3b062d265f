"""Takes the state out of an engine and puts it into another, by name, for saving and for edits during a run.

Poses, velocities and what has broken are plain fields that every version reads. The solver's own memory goes with
a key made from the version and the rest of the file: it is used only where nothing has changed.
"""

import hashlib
import json
from importlib.metadata import version
from typing import Any

import numpy as np
from numpy.typing import NDArray

from atwood.assembly.parts import Pose
from atwood.base.errors import InputError
from atwood.kernel.collide.contacts import open_contact
from atwood.kernel.entries import resume
from atwood.kernel.limits import MOST_SPLITS
from atwood.kernel.records import CONTACT_LINKS, Mobility
from atwood.scene.document import BodyState, Document, ElementState, State
from atwood.simulation.engine import Engine


def numbers(records: NDArray[Any]) -> list[list[float]]:
    """Each record as a flat list."""
    return [list(row) for row in zip(*(column.tolist() for column in columns(records)), strict=True)]


def fill(records: NDArray[Any], rows: Any) -> None:
    fields = columns(records)
    for column, values in zip(fields, np.array(rows, float).reshape(len(records), len(fields)).T, strict=True):
        column[:] = values


def columns(records: NDArray[Any]) -> list[NDArray[Any]]:
    if records.dtype.names:
        return [column for name in records.dtype.names for column in columns(records[name])]
    return [records.real, records.imag] if records.dtype.kind == "c" else [records]


def capture(engine: Engine, parameters: dict[str, float | str], warnings: dict[str, str]) -> State:
    model, memory = engine.model, engine.memory
    now, grips = memory["bodies"]["now"], memory["links"]["grip"]
    bodies = {}
    for name, (_, part) in model.bodies.items():
        centre, _, angle, velocity, spin = now[part.index].item()
        bodies[name] = BodyState.model_construct(
            centre=(centre.real, centre.imag), angle=angle, velocity=(velocity.real, velocity.imag), spin=spin
        )
    elements = dict(model.document.state.elements) if model.document.state else {}
    for name, mounted in model.elements.items():
        if grips[mounted.site.links[0].index]["broken"]:
            elements[name] = elements.get(name, ElementState()).model_copy(update={"broken": True})
    solver = solver_memory(engine)
    return State.model_construct(
        time=engine.time,
        parameters=dict(parameters),
        bodies=bodies,
        elements=elements,
        warnings=dict(warnings),
        solver=solver,
    )


def solver_memory(engine: Engine) -> dict[str, Any]:
    model, memory = engine.model, engine.memory
    bodies, contacts = memory["bodies"], memory["contacts"][: engine.progress["contacts"]]
    joints = int(engine.world["joint_links"])
    grips = numbers(memory["links"]["grip"][: joints + CONTACT_LINKS * len(contacts)])
    rotors, habits = numbers(bodies["now"]["rotor"]), numbers(bodies["habit"])
    owners = [model.assembly.parts[body].name for body in memory["shapes"]["body"]]
    return {
        "origin": float(engine.world["origin"]),
        "bodies": {name: [rotors[part.index], habits[part.index]] for name, (_, part) in model.bodies.items()},
        "elements": {name: [grips[link.index] for link in each.site.links] for name, each in model.elements.items()},
        "contacts": [
            [
                owners[contact["a"]],
                owners[contact["b"]],
                bool(contact["touching"]),
                axis,
                grips[at : at + CONTACT_LINKS],
            ]
            for contact, axis, at in zip(
                contacts, numbers(contacts["axis"]), range(joints, len(grips), CONTACT_LINKS), strict=True
            )
        ],
        "held": memory["held"]["value"].tolist(),
        "peaks": memory["drivers"]["peak"].tolist(),
    }


def key_of(data: dict[str, Any]) -> str:
    """Of a saved simulation's data, leaving out the key itself and the free text."""
    state = data["state"] | {"solver": data["state"]["solver"] | {"key": None}}
    parts = [version("atwood"), state, *(data.get(name) for name in ("parameters", "world", "bodies", "elements"))]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def is_untouched(document: Document) -> bool:
    solver = document.state.solver if document.state else None
    return isinstance(solver, dict) and solver.get("key") == key_of(document.written())


def restore_motion(engine: Engine, state: State) -> None:
    model, now = engine.model, engine.memory["bodies"]["now"]
    for name, body in state.bodies.items():
        part, pose = model.part(name), Pose(complex(*body.centre), body.angle)
        if part.mobility != Mobility.FIXED:
            spin = 0.0 if part.pointlike and not part.lent_inertia else body.spin
            now[part.index] = pose.centre, pose.rotor, pose.angle, complex(*body.velocity), spin
    for name, element in state.elements.items():
        for link in model.elements[name].site.links if element.broken else ():
            grip = engine.memory["links"]["grip"][link.index]
            grip["broken"], grip["engaged"] = True, False
    set_time(engine, state.time, 0.0)


def set_time(engine: Engine, time: float, origin: float) -> None:
    """Keep to the grid of substeps from `origin` if the time is on it."""
    engine.world["origin"] = origin
    engine.progress["substeps"] = round(min((time - origin) / engine.world["substep"], 2.0**62))
    if engine.time != time:
        engine.world["origin"], engine.progress["substeps"] = time, 0
    engine.world["time"] = time


def restore_solver(engine: Engine, state: State, whole: bool) -> None:
    """Follows `restore_motion`. Unless the scene is the `whole` one that was saved, only what it still has is taken."""
    solver: Any = state.solver
    model, memory = engine.model, engine.memory
    try:
        set_time(engine, state.time, float(solver["origin"]))
        kept = {model.part(name).index: saved for name, saved in solver["bodies"].items() if name in state.bodies}
        bodies = memory["bodies"][list(kept)]
        fill(bodies["now"]["rotor"], [rotor for rotor, _ in kept.values()])
        fill(bodies["habit"], [habit for _, habit in kept.values()])
        if ((bodies["habit"]["splits"] < 0) | (bodies["habit"]["splits"] > MOST_SPLITS)).any():
            raise ValueError
        bodies["habit"]["spin_trend"][bodies["inertia"] == 0.0] = 0.0  # an edit may have freed a particle
        memory["bodies"][list(kept)] = bodies
        for name in solver["elements"].keys() & model.elements.keys():
            links = model.elements[name].site.links
            fill(memory["links"]["grip"][links[0].index : links[-1].index + 1], solver["elements"][name])
        restore_contacts(engine, [each for each in solver["contacts"] if {each[0], each[1]} <= state.bodies.keys()])
        if whole:
            memory["held"]["value"], memory["drivers"]["peak"] = solver["held"], solver["peaks"]
            memory.call(resume)
    except (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError):
        raise InputError('state.solver: damaged; remove "solver" to go on from the saved motion alone') from None


def restore_contacts(engine: Engine, saved: list[Any]) -> None:
    memory, joints = engine.memory, int(engine.world["joint_links"])
    shapes = {engine.model.assembly.parts[body].name: index for index, body in enumerate(memory["shapes"]["body"])}
    for prefix in ("", "saved_"):
        memory.resize(f"{prefix}contacts", len(saved))
        memory.resize(f"{prefix}links", joints + CONTACT_LINKS * len(saved))
    contacts = memory["contacts"]
    contacts["a"], contacts["b"] = ([shapes[each[end]] for each in saved] for end in (0, 1))
    contacts["touching"], engine.progress["contacts"] = [each[2] for each in saved], len(saved)
    mobility = memory["bodies"]["mobility"][memory["shapes"]["body"]]
    if ((mobility[contacts["a"]] != Mobility.FREE) & (mobility[contacts["b"]] != Mobility.FREE)).any():
        raise ValueError
    fill(contacts["axis"], [each[3] for each in saved])
    for index in range(len(saved)):
        memory.call(open_contact, index)
    fill(memory["links"]["grip"][joints:], [each[4] for each in saved])
