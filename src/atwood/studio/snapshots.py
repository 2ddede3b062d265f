"""What there is to see at one instant."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from atwood.base.errors import InputError, SimulationError
from atwood.geometry.points import pair
from atwood.kernel.cables.routes import read_slack
from atwood.kernel.records import NOTHING, BodyType
from atwood.lowering.ledger import CAUSES
from atwood.lowering.parts import Pose
from atwood.lowering.routes import TYPED, Route
from atwood.lowering.waterlines import dry_hollows
from atwood.scene.model import Model
from atwood.schema.declared import Data
from atwood.simulation.engine import Engine
from atwood.simulation.liquids import carried_liquid
from atwood.simulation.routes import waypoints_of
from atwood.studio.cursor import Cursor
from atwood.studio.diagram import along_bar, diagram
from atwood.studio.history import History
from atwood.studio.readings import readings, rows_of
from atwood.studio.surfaces import surfaces

Names = Annotated[list[str], Field(max_length=200)]
LEDGER = ("work", "dissipated", *(f"lost_to_{cause}" for cause in CAUSES))


class Look(BaseModel):
    """What is wanted besides the poses."""

    diagrams: Names = []
    motions: Names = []
    measures: Names = []  # of one thing, or the totals of several bodies
    surfaces: str | None = None
    internal: str | None = None
    energy: bool = False
    pause: str | None = None  # a condition

    def texts(self, model: Model) -> list[str]:
        """The measures that it reads."""
        rows = [row["of"] for row in rows_of(model, self.measures)] if self.measures else []
        return rows + [f"world.{name}" for name in LEDGER if self.energy] + [f"when({self.pause})"] * bool(self.pause)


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
        "measured": look.measures,
        "impacts": history.impacts.before(cursor.tick, look.diagrams),
        "pause": pause(engine, look.pause) if look.pause else None,
    }


def pause(engine: Engine, condition: str) -> Data:
    """When the condition first held, or why it cannot be told."""
    try:
        engine.model.condition(condition)
        return {"time": engine.measure(f"when({condition})")}
    except (InputError, SimulationError) as error:
        return {"time": None, "problem": getattr(error, "reason", str(error)).partition("\n")[0]}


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
        return sorted(engine.switched_off())
    groups = {name: mounted.builder.breakable for name, mounted in engine.model.elements.items()}
    parted = {name for name, constraints in groups.items() if len(constraints) == 1 and flags[constraints[0].index]}
    return sorted(parted | engine.switched_off())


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


def energies(engine: Engine) -> Data:
    bodies = engine.memory["bodies"]
    bodies = bodies[(bodies["type"] >= BodyType.FREE) & ~bodies["massless"]]
    now, mass = bodies["now"], bodies["mass"]
    return {
        "moving": float(mass @ abs(now["velocity"]) ** 2 / 2),
        "turning": float(bodies["inertia"] @ now["spin"] ** 2 / 2),
        "gravity": float(-mass @ (now["position"] * engine.model.gravity.conjugate()).real),
        "total": engine.measure("world.energy"),
        "work": engine.measure("world.work"),
        "lost": engine.measure("world.dissipated"),
        "causes": {cause: engine.measure(f"world.lost_to_{cause}") for cause in CAUSES},
    }
