"""What there is to see at one instant."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from atwood.geometry.points import pair
from atwood.kernel.cables.routes import read_slack
from atwood.kernel.records import NOTHING, BodyType
from atwood.lowering.parts import Pose
from atwood.lowering.routes import TYPED, Route
from atwood.lowering.waterlines import dry_hollows
from atwood.schema.declared import Data
from atwood.simulation.engine import Engine
from atwood.simulation.liquids import carried_liquid
from atwood.simulation.routes import waypoints_of
from atwood.studio.cursor import Cursor
from atwood.studio.diagram import along_bar, diagram
from atwood.studio.history import History
from atwood.studio.readings import readings
from atwood.studio.surfaces import surfaces

Names = Annotated[list[str], Field(max_length=200)]


class Look(BaseModel):
    """What is wanted besides the poses."""

    diagrams: Names = []
    motions: Names = []
    measures: str | None = None
    surfaces: str | None = None
    internal: str | None = None
    energy: bool = False


def snapshot(cursor: Cursor, look: Look, history: History) -> Data:
    engine = cursor.engine
    present = engine.model.bodies
    return {
        "poses": poses(engine),
        "cords": cords(engine),
        "liquids": liquids(engine),
        "broken": broken(engine),
        "diagrams": [diagram(engine, name) for name in look.diagrams if name in present],
        "motions": motions(engine, [name for name in look.motions if name in present]),
        "surfaces": surfaces(engine, look.surfaces) if look.surfaces and look.surfaces in present else [],
        "internal": along_bar(engine, look.internal) if look.internal else None,
        "energy": energies(engine) | {"start": history.first_energy} if look.energy else None,
        "measures": readings(cursor, look.measures) if look.measures else [],
    }


def poses(engine: Engine) -> list[float]:
    now = engine.memory["bodies"]["now"]
    flat: list[float] = np.column_stack([now["position"].real, now["position"].imag, now["angle"]]).ravel().tolist()
    return flat


def motions(engine: Engine, names: list[str]) -> Data:
    """Each body's velocity and acceleration."""
    if names:
        engine.observe()
    bodies = {name: engine.memory["bodies"][engine.model.part(name).index] for name in names}
    vectors = {name: (body["now"]["velocity"], body["acceleration"]) for name, body in bodies.items()}
    return {name: [[float(each.real), float(each.imag)] for each in both] for name, both in vectors.items()}


def broken(engine: Engine) -> list[str]:
    """The elements that are no longer there. A rope that parts still is."""
    flags = engine.memory["constraints"]["state"]["broken"][: engine.memory.model["joint_constraints"]]
    if not flags.any():
        return []
    groups = {name: mounted.builder.breakable for name, mounted in engine.model.elements.items()}
    return [name for name, constraints in groups.items() if len(constraints) == 1 and flags[constraints[0].index]]


def cords(engine: Engine) -> Data:
    """The present way of each cable, which changes as it catches on things and leaves them."""
    routes = {name: mounted.builder.route for name, mounted in engine.model.elements.items()}
    return {name: cord(engine, route) for name, route in routes.items() if route}


def cord(engine: Engine, route: Route) -> Data:
    stops, slack = [], 0.0
    for point in waypoints_of(engine.memory, route):
        if not point["lifted"]:
            anchor = engine.model.lowered.parts[point["body"]].anchor(complex(point["anchor"]))
            stops.append(
                [{"body": anchor.body, "point": [anchor.point.real, anchor.point.imag]}, float(point["radius"])]
            )
            if point["strand"] != NOTHING:
                slack = max(slack, engine.memory.call(read_slack, int(point["strand"])))
    return {"stops": stops, "slack": slack > TYPED * route.length}


def liquids(engine: Engine) -> Data:
    """Where hulls keep each pool out, and what they carry of it."""
    lowered, now = engine.model.lowered, engine.memory["bodies"]["now"]
    pools = {immersion.owner for immersion in lowered.immersions if immersion.is_vessel}
    posed = list(map(Pose, now["position"].tolist(), now["angle"].tolist())) if pools else []
    return {
        pool: {
            "dry": [list(map(pair, points)) for points in dry_hollows(lowered, pool, posed)],
            "carried": [list(map(pair, mark.points)) for mark in carried_liquid(engine, pool)],
        }
        for pool in sorted(pools)
    }


def energies(engine: Engine) -> dict[str, float]:
    bodies = engine.memory["bodies"]
    bodies = bodies[(bodies["type"] >= BodyType.FREE) & ~bodies["massless"]]
    now, mass = bodies["now"], bodies["mass"]
    return {
        "moving": float(mass @ abs(now["velocity"]) ** 2 / 2),
        "turning": float(bodies["inertia"] @ now["spin"] ** 2 / 2),
        "gravity": float(-mass @ (now["position"] * engine.model.gravity.conjugate()).real),
        "total": engine.measure("world.energy"),
    }
