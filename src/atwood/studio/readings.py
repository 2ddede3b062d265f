"""The list of what can be read from a body, an element or the world, and graphed."""

import math
from collections.abc import Iterable, Sequence
from itertools import islice

from atwood.kinds.body import Body
from atwood.lusine.front import is_name
from atwood.scene.model import Model
from atwood.scene.names import SWING, WORLD
from atwood.schema.declared import Data
from atwood.studio.cursor import Cursor

ADDED = ("mass", "px", "py", "angular_momentum", "kinetic_energy", "potential_energy")
MOST_VARIABLES = 100
NOISE = 1e-9  # about the solver's tolerance

Noise = dict[str, float]


def rows_of(model: Model, names: Sequence[str]) -> list[Data]:
    """The measures of one thing, or the totals of several bodies."""
    if len(names) > 1:
        return totals(model, [name for name in names if name in model.bodies])
    name, owner = names[0], model.scope.owner(names[0])
    measures = {**(owner.all_measures() if owner else {}), **({"swing_angle": SWING} if name in model.pivots else {})}
    rows = [row(each, f"{name}.{each}", measure.unit, measure.text) for each, measure in measures.items()]
    variables = islice(model.document.variables if name == WORLD else (), MOST_VARIABLES)
    return [row(each, each, model.measure(each)[1], "A variable of this scene.") for each in variables] + rows


def row(name: str, of: str, unit: str, about: str) -> Data:
    return {"name": name, "of": of, "unit": unit, "about": about}


def totals(model: Model, bodies: list[str]) -> list[Data]:
    if not (bodies and all(map(is_name, bodies))):
        return []

    def summed(term: str) -> str:
        return " + ".join(term.format(body) for body in bodies)

    rows = [row(each, summed(f"{{}}.{each}"), Body.measures[each].unit, Body.measures[each].text) for each in ADDED]
    for axis, unit in (("x", "m"), ("y", "m"), ("vx", "m/s"), ("vy", "m/s")):
        if any(model.part(body).mass for body in bodies):
            moment = summed(f"{{0}}.mass * {{0}}.{axis}")
            rows.append(row(axis, f"({moment}) / ({summed('{}.mass')})", unit, "Of their centre of mass."))
    return rows


def readings(cursor: Cursor, names: Sequence[str]) -> list[Data]:
    rows = rows_of(cursor.engine.model, names)
    values = cursor.read([each["of"] for each in rows]) if rows else []
    return [each | {"value": value} for each, value in zip(rows, values, strict=True)]


def swings(model: Model) -> dict[str, str]:
    """The swing angle of each body that hangs from a fixed point, as a measure."""
    return {body: f"{body}.swing_angle" for body in model.pivots}


def noise(model: Model, spins: Iterable[float] = ()) -> Noise:
    """For each unit of a measure, the size below which a value is only rounding error, and is shown as 0.

    It is a fraction of the scene's own scale in that unit: the smallest moving body's mass and size, and the time in
    which it falls, travels or turns that far. `spins` are those at the start, once the motors have taken hold. With
    neither gravity nor a speed there is no such time, and rates are all shown.
    """
    free = [part for _, part in model.bodies.values() if part.free]
    mass = min((part.mass for part in free), default=0.0)
    length = min((part.size for part in free if part.size), default=0.0)
    speed = math.sqrt(abs(model.gravity) * length) or min(filter(None, (abs(p.velocity) for p in free)), default=0.0)
    speed = speed or length * max(map(abs, spins), default=0.0)
    rate = speed / length if length else 0.0
    scales = {"rad": 1.0, "m": length, "m/s": speed, "m/s2": speed * rate, "kg*m/s": mass * speed}
    scales |= {"rad/s": rate, "1/s": rate, "rad/s2": rate**2, "1/s2": rate**2, "N": mass * speed * rate}
    scales |= dict.fromkeys(("J", "N*m"), mass * speed**2)
    scales |= {"N*s": mass * speed, "kg*m2/s": mass * speed * length, "W": mass * speed**2 * rate}
    return {unit: NOISE * scale for unit, scale in scales.items()}
