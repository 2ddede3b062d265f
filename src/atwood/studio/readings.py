"""The list of what can be read from a body, an element or the world, and graphed."""

import math
from collections.abc import Iterator

from atwood.geometry.points import pair
from atwood.kinds.element import Span
from atwood.kinds.elements.cable import Cable
from atwood.kinds.elements.pin import Pin
from atwood.lusine.front import is_name
from atwood.scene.model import Model
from atwood.schema.declared import Data
from atwood.schema.fields import vector
from atwood.studio.cursor import Cursor

NOISE = 1e-9  # about the solver's tolerance


def readings(cursor: Cursor, name: str) -> list[Data]:
    model = cursor.engine.model
    owner = model.scope.owner(name)
    rows = [
        {"name": each, "of": f"{name}.{each}", "unit": measure.unit, "about": measure.text}
        for each, measure in (owner.all_measures() if owner else {}).items()
    ]
    if name in model.bodies and model.part(name).free and is_name(name):
        rows += [dict(zip(("name", "of", "unit", "about"), row, strict=True)) for row in derived(model, name)]
    values = cursor.read([row["of"] for row in rows]) if rows else []
    return [row | {"value": value} for row, value in zip(rows, values, strict=True)]


def derived(model: Model, body: str) -> Iterator[tuple[str, str, str, str]]:
    """Expressions that lessons often need."""
    if swing := swings(model).get(body):
        yield "swing_angle", swing, "rad", "About the fixed point that it hangs from, from straight down."
    energy = f"({body}.mass * {body}.speed^2 + {body}.inertia * {body}.spin^2) / 2"
    yield "kinetic_energy", energy, "J", "Of moving and of turning."
    for axis in "xy":
        yield f"momentum_{axis}", f"{body}.mass * {body}.v{axis}", "kg*m/s", "Mass times velocity."


def swings(model: Model) -> dict[str, str]:
    """The swing angle of each body that hangs from a fixed point, as an expression."""
    found: dict[str, str] = {}
    for mounted in model.elements.values():
        ends = mounted.builder.ends
        held = [field for field, end in ends.items() if not end.part.free and not end.part.path]
        if len(ends) != 2 or len(held) != 1 or not isinstance(mounted.element, Span | Pin | Cable):
            continue
        (body,), support = (end.part for field, end in ends.items() if field not in held), ends[held[0]]
        point = mounted.element.point_on(held[0])
        if point is None and isinstance(mounted.element, Span):
            point = pair(support.pose.centre)
        if point and is_name(body.name) and (pivot := vector(point)) != body.pose.centre:
            swing = f"atan2({body.name}.x - ({pivot.real!r} m), {pivot.imag!r} m - {body.name}.y)"
            found.setdefault(body.name, swing)
    return found


def noise(model: Model) -> dict[str, float]:
    """For each unit of a measure, the size below which a value is only rounding error, and is shown as 0.

    It is a fraction of the scene's own scale in that unit: the smallest moving body's mass and size, and the time in
    which it falls or travels that far. With neither gravity nor a speed there is no such time, and rates are all shown.
    """
    free = [part for _, part in model.bodies.values() if part.free]
    mass = min((part.mass for part in free), default=0.0)
    length = min((part.size for part in free if part.size), default=0.0)
    speed = math.sqrt(abs(model.gravity) * length) or min(filter(None, (abs(p.velocity) for p in free)), default=0.0)
    rate = speed / length if length else 0.0
    scales = {"rad": 1.0, "m": length, "m/s": speed, "m/s2": speed * rate, "kg*m/s": mass * speed}
    scales |= {"rad/s": rate, "1/s": rate, "rad/s2": rate**2, "1/s2": rate**2, "N": mass * speed * rate}
    scales |= dict.fromkeys(("J", "N*m"), mass * speed**2)
    return {unit: NOISE * scale for unit, scale in scales.items()}
