"""Collects what a scene's bodies and elements lower to."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from atwood.base.errors import InputError
from atwood.kernel.instructions import Beyond
from atwood.kernel.records import BodyType
from atwood.lowering.constraints import Constraint, Mesh
from atwood.lowering.expressions import Expr, expr, from_lusine
from atwood.lowering.fluids import Immersion
from atwood.lowering.overrides import Override
from atwood.lowering.parts import Part
from atwood.lowering.routes import Route
from atwood.lowering.rows import Fields
from atwood.lowering.summaries import Event, Variable
from atwood.lusine.evaluate import evaluate
from atwood.schema.values import TIME, Values


@dataclass
class LoweredScene:
    values: Values
    gravity: complex = 0j
    gravitational_constant: float = 0.0
    coulomb_constant: float = 0.0
    electric_field: complex = 0j
    magnetic_field: float = 0.0
    air_density: float | None = None  # None: there is no air, whatever the parameters
    wind: complex = 0j
    parts: list[Part] = field(default_factory=lambda: [Part("world", BodyType.FIXED)])
    constraints: list[Constraint] = field(default_factory=list)
    meshes: list[Mesh] = field(default_factory=list)
    exclusions: set[tuple[int, int]] = field(default_factory=set)
    welded: list[tuple[int, int]] = field(default_factory=list)
    bonds: list[tuple[Constraint, bool]] = field(default_factory=list)
    """The first constraint of each joint whose bodies collide once it breaks, and whether that joint is a weld."""
    tethers: list[tuple[int, int, range]] = field(default_factory=list)
    """A body, a link of a rope that can break, and the constraints that keep the two from colliding while all hold."""
    welds: list[list[Constraint]] = field(default_factory=list)
    filter_heirs: dict[int, list[int]] = field(default_factory=dict)  # hidden parts that pass through what a body does
    ropes: list[tuple[Part, NDArray[np.complex128]]] = field(default_factory=list)  # first links and centre lines
    pinned: set[str] = field(default_factory=set)  # the bodies that have a pin, which a rope may meet as pulleys
    pieces: list[Fields] = field(default_factory=list)  # of the slots' paths
    routes: list[Route] = field(default_factory=list)
    sections: list[Fields] = field(default_factory=list)
    immersions: list[Immersion] = field(default_factory=list)
    pools: dict[str, tuple[complex, complex]] = field(default_factory=dict)  # the low and high corner of each
    overrides: list[Override] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    gates: dict[str, Expr] = field(default_factory=dict)  # the `active_when` of each force that has it in its formula
    interpolants: list[tuple[Beyond, NDArray[np.float64]]] = field(default_factory=list)  # a row for each breakpoint
    warnings: dict[str, str] = field(default_factory=dict)  # what is odd about the drawing, by element
    teeth: dict[tuple[int, float], tuple[int, float]] = field(default_factory=dict)
    """For each gear's body and pitch radius: how many teeth are drawn, and the angle of one."""

    def add(self, part: Part) -> Part:
        part.index = len(self.parts)
        self.parts.append(part)
        return part

    def expr(self, written: float | str) -> Expr:
        return from_lusine(self.values.check(written).expression) if isinstance(written, str) else expr(written)

    def at_start(self, written: float | str) -> float:
        """The value at t = 0 of a field that reads only the time and parameters."""
        if not isinstance(written, str):
            return written
        return evaluate(self.values.check(written).expression, {**self.values.parameters, TIME: 0.0})

    def fixed_at_start(self, written: float | str) -> float:
        """The same, for a value that the scene is assembled with. Its parameters then cannot change in a run."""
        if isinstance(written, str):
            names = self.values.check(written).names
            self.values.fixed_by.update({name: written for name in names if name in self.values.parameters})
        return self.at_start(written)

    def is_timed(self, written: float | str) -> bool:
        return isinstance(written, str) and TIME in self.values.check(written).names

    def typical(self, written: float | str) -> float | None:
        """Which way to draw a field that varies: its value early on, or None if that depends on the motion."""
        if not isinstance(written, str):
            return written
        expression = self.values.check(written).expression
        try:
            early = (evaluate(expression, {**self.values.parameters, TIME: time}) for time in (0.0, 0.01, 1.0, 10.0))
            return next(filter(None, early), 0.0)
        except InputError:
            return None
