"""The diagrams of axial force, shear force and bending moment along a bar."""

import os
from dataclasses import dataclass

import numpy as np

from atwood.base.errors import InputError
from atwood.base.files import as_path, save
from atwood.geometry.points import Coordinates, pair
from atwood.kernel.sections import COINCIDENT, Load, carried
from atwood.kernel.vectors import cross
from atwood.lowering.bars import Bar
from atwood.simulation.columns import Columns
from atwood.simulation.engine import Engine
from atwood.simulation.forces import free_body
from atwood.simulation.plot import plot_format, plotted

AT_A_DISTANCE = ("weight", "gravitation", "electric", "magnetic")
UNITS = {"position": "m", "axial_force": "N", "shear_force": "N", "bending_moment": "N*m"}


@dataclass(frozen=True, eq=False, repr=False)
class InternalForces(Columns):
    """What a `section` would measure at each "position", from the bar's `start` along its `axis`, at one instant.

    A position at which a load acts comes twice: just before it, and just after.
    """

    start: Coordinates
    axis: Coordinates
    unique: bool
    """False if the bar's loads are statically indeterminate, so that other diagrams balance as well."""

    def plot(self, path: str | os.PathLike[str]) -> None:
        """To a .png or .svg file. It needs matplotlib."""
        file, curves = as_path(path), {name: self[name] for name in list(UNITS)[1:]}
        save(file, plotted(plot_format(file), self.title, self["position"], curves, UNITS, "position [m]"))

    def __repr__(self) -> str:
        return f"<InternalForces: {self.title}>"


def internal_forces(engine: Engine, bar: Bar) -> InternalForces:
    part = bar.part
    diagram, now = free_body(engine, part), engine.memory["bodies"]["now"][part.index]
    if any(each.role == "buoyancy" for each in diagram.forces):
        raise InputError(f'"{part.name}" is in a pool, whose pressure along it is not worked out; take it out')
    centre, rotor = complex(now["position"]), complex(now["rotor"])
    loads = [each for each in diagram.forces if each.role not in AT_A_DISTANCE]
    arms = np.array([(complex(*each.point) - centre) / rotor for each in loads], complex)
    forces = np.array([complex(*each.force) / rotor for each in loads], complex)
    moments = np.array([each.torque for each in loads]) + (arms.conjugate() * forces).imag
    places, hair = (arms / bar.axis).real, COINCIDENT * part.size
    jumps = np.sort(places)[np.diff(np.sort(places), prepend=-np.inf) > hair]
    stations = [(at, 0.0) for at in bar.stations if not (abs(jumps - at) <= hair).any()]
    stations = sorted(stations + [(at, side * hair) for at in jumps for side in (-1, 1)])
    total, results = Load(complex(forces.sum()), float(moments.sum())), []
    for at, nudge in stations:
        beyond = Load(complex(forces[places > at + nudge].sum()), float(moments[places > at + nudge].sum()))
        load = carried(
            beyond,
            total,
            bar.stations.get(at) or bar.beyond(at),
            part.mass,
            part.inertia,
            float(now["spin"]),
            bar.axis * at,
        )
        results.append((at - bar.start, (load.force / bar.axis).real, cross(load.force, bar.axis), load.moment))
    start, axis = pair(centre + rotor * bar.axis * bar.start), pair(rotor * bar.axis)
    columns = dict(zip(UNITS, np.array(results).T + 0.0, strict=True))
    return InternalForces(columns, f"Along {part.name} at t = {engine.time:.6g} s", UNITS, start, axis, diagram.unique)
