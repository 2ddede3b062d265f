"""What a user can do to a run. A history keeps these, so that the run can be repeated."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from atwood.base.errors import InputError
from atwood.scene.document import Parameter, PlainPair
from atwood.simulation.simulation import Simulation
from atwood.studio.mouse_joint import HAND, TARGET, MouseJoint


class Grab(BaseModel):
    action: Literal["grab"]
    body: str
    at: PlainPair

    def apply(self, simulation: Simulation) -> None:
        let_go(simulation)
        if not simulation._engine.model.part(self.body).free:
            raise InputError(f"{self.body} is fixed or driven, so it cannot be pulled; pull a free body")
        simulation.declare({name: Parameter(value="0 m") for name in TARGET})
        point_at(simulation, self.at)
        simulation.add(HAND, MouseJoint(a=self.body, at=self.at))


class Pull(BaseModel):
    action: Literal["pull"]
    to: PlainPair

    def apply(self, simulation: Simulation) -> None:
        if HAND in simulation._engine.model.elements:
            point_at(simulation, self.to)


class Release(BaseModel):
    action: Literal["release"]

    def apply(self, simulation: Simulation) -> None:
        let_go(simulation)


class Set(BaseModel):
    action: Literal["set"]
    name: str
    value: float | str

    def apply(self, simulation: Simulation) -> None:
        simulation.set(self.name, self.value)


class Cut(BaseModel):
    action: Literal["cut"]
    body: str
    start: PlainPair
    end: PlainPair

    def apply(self, simulation: Simulation) -> None:
        let_go(simulation)
        simulation.slice(self.body, self.start, self.end)


Action = Annotated[Grab | Pull | Release | Set | Cut, Field(discriminator="action")]


def point_at(simulation: Simulation, point: tuple[float, float]) -> None:
    for name, value in zip(TARGET, point, strict=True):
        simulation.set(name, value)


def let_go(simulation: Simulation) -> None:
    if HAND in simulation._engine.model.elements:
        simulation.remove(HAND)
