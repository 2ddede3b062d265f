"""A scene with its parameters worked out, lowered to the kernel's tables. Building one checks the whole scene."""

from collections.abc import Mapping
from dataclasses import dataclass

from atwood.assembly.assembly import Assembly
from atwood.assembly.parts import End, Part, Pose
from atwood.assembly.site import Site
from atwood.assembly.tables import Tables
from atwood.assembly.terms import TIME as TIME_TERM
from atwood.assembly.terms import Term, from_lusine
from atwood.base.errors import InputError
from atwood.figure.marks import Mark
from atwood.figure.svg import render
from atwood.kernel.records import GROUND, Op
from atwood.kinds.body import Body
from atwood.kinds.element import Element
from atwood.scene.document import MODES, Document, State
from atwood.scene.names import GROUPS, WORLD, Scope, check_name
from atwood.scene.parameters import Parameters, Settings
from atwood.schema.fields import shown, vector
from atwood.schema.problems import FieldError, choices, joined, within
from atwood.schema.values import TIME, Values

MOST_LABELS = 30


@dataclass(frozen=True, slots=True)
class Mounted:
    element: Element
    site: Site
    measures: Mapping[str, Term]


class Model:
    def __init__(self, document: Document, settings: Settings) -> None:
        for group in GROUPS:
            for name in getattr(document, group):
                check_name(document, group, name)
        self.document = document
        saved = document.state.parameters if document.state else {}
        self.parameters = Parameters(document.parameters, {**saved, **settings})
        self.inputs = {name: index for index, name in enumerate(self.parameters.values)}
        self.scope = Scope(document, self.parameters.types)
        self.values = Values(self.scope, self.parameters.values)
        self.assembly = Assembly(self.values)
        with within("world"):
            self._read_world()
        self.bodies: dict[str, tuple[Body, Part]] = {}
        for name, written in document.bodies.items():
            with within(f"bodies.{name}"):
                body = self.values.resolve(written)
                self.bodies[name] = body, self.assembly.add(body.lower(self.assembly, name))
        self.elements: dict[str, Mounted] = {}
        for name, element in document.elements.items():
            with within(f"elements.{name}"):
                self.elements[name] = self._mount(name, self.values.resolve(element))
        self.tables = Tables(self.assembly, self._look_up)
        self._check_state()

    def part(self, name: str) -> Part:
        if not isinstance(name, str) or name not in self.bodies:
            raise InputError(f"there is no body {shown(name)}; {choices(str(name), self.bodies)}")
        return self.bodies[name][1]

    def check_body(self, name: str, body: Body) -> None:
        """Refuse a body that could not be added."""
        values = Values(self.scope, self.parameters.values)
        with within(f"bodies.{name}"):
            values.resolve(body).lower(Assembly(values), name)

    def measure(self, text: str) -> tuple[Term, str]:
        """The term for an expression, and its unit."""
        if not isinstance(text, str):
            raise InputError(f'{shown(text)} is not a measure; give text, such as "ball.y"')
        if declared := self.scope.measure(text.strip()):  # this also finds names that expressions cannot spell
            return self._look_up(text.strip()), declared.unit
        with within(f"measure {shown(text)}"):
            checked = self.values.check(text)
        unit = checked.type.dimension.symbol
        read = {declared.unit for declared in map(self.scope.measure, checked.names) if declared}
        if unit == "J" and "N*m" in read and "J" not in read:  # the same dimension, but a torque is not read in joules
            unit = "N*m"
        return self.tables.named(from_lusine(checked.expression)), unit

    def svg(self, state: State | None, width: int = 640, height: int = 400, labels: bool = True) -> str:
        marks: list[Mark] = []
        poses = {}
        for name, (body, part) in self.bodies.items():
            now = state.bodies.get(name) if state else None
            marks += body.draw(part, complex(*now.velocity) if now else part.velocity)
            poses[name] = (complex(*now.centre), now.angle) if now else (part.pose.centre, part.pose.angle)
        for name, mounted in self.elements.items():
            if not (state and name in state.elements and state.elements[name].broken):
                marks += mounted.element.draw(mounted.site)
        labels = labels and len(self.bodies) <= MOST_LABELS
        return render(marks, poses, width=width, height=height, title=self.document.title, labels=labels)

    def _read_world(self) -> None:
        world = self.values.resolve(self.document.world)
        step, substeps = MODES[world.mode]
        if float(world.substeps or 1) % 1:
            raise FieldError("substeps", f"{world.substeps} is not a whole number; give one, such as 5")
        self.step, self.substeps = float(world.step or step), int(world.substeps or substeps)
        self.gravity, self.impact_duration = vector(world.gravity), float(world.impact_duration)

    def _mount(self, name: str, element: Element) -> Mounted:
        state = self.document.state.elements.get(name) if self.document.state else None
        ends = []
        for field, body in element.bodies().items():
            with within(field):
                part = self.assembly.parts[GROUND] if field == "b" and body in (None, WORLD) else self.part(str(body))
            drawn = state.drawn.get(part.name) if state else None
            ends.append(End(part, Pose(complex(*drawn[:2]), drawn[2]) if drawn else part.pose))
        a, b = ends
        if a.part is b.part:
            raise FieldError("b", f'"{a.part.name}" is body a as well; name another, or leave b out for the world')
        site = Site(self.assembly, name, a, b)
        return Mounted(element, site, element.lower(site))

    def _look_up(self, name: str) -> Term:
        if name in self.inputs:
            return Term(Op.INPUT, index=self.inputs[name])
        if name == TIME:
            return TIME_TERM
        owner, _, measure = name.rpartition(".")
        if owner == WORLD:
            return Term(Op[measure.upper()])
        return (
            Body.measure(self.part(owner), measure) if owner in self.bodies else self.elements[owner].measures[measure]
        )

    def _check_state(self) -> None:
        for group in ("bodies", "elements") if self.document.state else ():
            known = getattr(self.document, group)
            for name in getattr(self.document.state, group):
                if name not in known:
                    place = joined(f"state.{group}", name)
                    raise FieldError(place, "the scene has nothing of this name; remove it here too")
