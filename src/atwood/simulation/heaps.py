"""Reads a heap's touches."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from atwood.kernel.collide.overrides import rolling_radius
from atwood.kernel.records import ReferenceFace
from atwood.simulation.engine import Engine


class Pressure(NamedTuple):
    """A point at which a grain presses on something, with the forces on `a` as means over the last substep."""

    a: int
    b: int
    point_a: complex
    point_b: complex
    normal: complex
    normal_force: float
    friction: complex
    torque: float
    slips: bool


def soft_contacts_of(engine: Engine) -> NDArray[Any]:
    contacts = engine.memory["other_soft_contacts" if engine.progress["parity"] else "soft_contacts"][
        : engine.progress["soft_contacts"]
    ]
    return contacts[contacts["count"] > 0]


def pressures(engine: Engine, body: int | None = None) -> Iterator[Pressure]:
    contacts, shapes, now = (
        soft_contacts_of(engine),
        engine.memory["shapes"].view(np.recarray),
        engine.memory["bodies"]["now"],
    )
    if body is not None:
        contacts = contacts[(shapes["body"][contacts["a"]] == body) | (shapes["body"][contacts["b"]] == body)]
    for contact in contacts[contacts["first"]["mean_force"] + contacts["second"]["mean_force"] > 0]:
        a, b, count = shapes[contact["a"]], shapes[contact["b"]], int(contact["count"])
        here, there = now[a.body], now[b.body]
        normal = contact["normal"] * {ReferenceFace.A: here["rotor"], ReferenceFace.B: there["rotor"]}.get(
            contact["reference"], 1
        )
        friction, torque = 1j * normal * contact["mean_friction"], rolling_radius(a, b) * contact["mean_resistance"]
        for point in (contact["first"], contact["second"])[:count]:
            on_a = here["position"] + here["rotor"] * point["on_a"] - a.radius * normal
            on_b = there["position"] + there["rotor"] * point["on_b"] + b.radius * normal
            forces = float(point["mean_force"]), friction / count, float(torque) / count
            yield Pressure(int(a.body), int(b.body), on_a, on_b, normal, *forces, bool(contact["slips"]))
