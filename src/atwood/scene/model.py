"""A scene with its parameters worked out, lowered to the kernel's tables. Building one checks the whole scene."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from atwood.base.collector import uncollected
from atwood.base.errors import InputError
from atwood.base.text import plain_name
from atwood.figure.marks import Fields, Mark
from atwood.figure.svg import render
from atwood.kernel.instructions import Op
from atwood.kernel.records import GROUND, BodyType
from atwood.kinds.body import Body
from atwood.kinds.element import Element
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.expressions import TIME as TIME_EXPR
from atwood.lowering.expressions import Expr, expr, from_lusine
from atwood.lowering.ledger import element_measure, impulse, world_measure
from atwood.lowering.parts import End, Part, Pose
from atwood.lowering.resolving import Partial, Resolver, Use
from atwood.lowering.routes import Path, Waypoint
from atwood.lowering.scene import LoweredScene
from atwood.lowering.tables import Tables
from atwood.scene.assembly.linkage import Linkage
from atwood.scene.assembly.mobility import Mobility, mobility_of
from atwood.scene.assembly.starting import Assembly, assemble, conditions_of
from atwood.scene.bodies import lower_bodies
from atwood.scene.document import MODES, BodyState, Document, State
from atwood.scene.limits import MOST_HIDDEN, check_count
from atwood.scene.lookups import interpolants_of
from atwood.scene.mounting import carried, join_welded, mounting_order, nearest_link, pinned_bodies
from atwood.scene.names import GROUPS, WORLD, Scope, check_name
from atwood.scene.pairs import materials_of, overrides_of
from atwood.scene.parameters import Parameters, Settings
from atwood.scene.routes import fit_slack, saved_points
from atwood.scene.states import condition_of, declare_states, lower_states, lower_switch, type_variables
from atwood.scene.swings import pivots, swing_angle
from atwood.schema.fields import shown, vector, whole
from atwood.schema.problems import FieldError, choices, within
from atwood.schema.values import TIME, Values

MOST_LABELS = 30


@dataclass(frozen=True, slots=True)
class Mounted:
    element: Element
    builder: ElementBuilder
    measures: Mapping[str, Expr]


class Model:
    @uncollected()
    def __init__(
        self, document: Document, settings: Settings, like: "Model | None" = None, as_drawn: bool = False
    ) -> None:
        """`like` is a model of an equal document, whose names and texts need no second check.

        One that is `as_drawn` is not assembled, and leaves out what cannot be mounted until it is.
        """
        for group in () if like else GROUPS:
            for name in getattr(document, group):
                check_name(document, group, name)
        self.document = document
        settings = {**(document.state.parameters if document.state else {}), **settings}
        self.parameters: Parameters = (
            like.parameters.under(settings) if like else Parameters(document.parameters, settings)
        )
        self.inputs = {name: index for index, name in enumerate(self.parameters.values)}
        self.scope: Scope = Scope(document, self.parameters.types, like.scope.variables if like else {})
        interpolants = list(interpolants_of(document.tables))
        if document.variables and not like:
            type_variables(self.scope)
        values = self.parameters.values
        self.values: Values = like.values.rebound(values) if like else Values(self.scope, values)
        self.lowered = LoweredScene(self.values, interpolants=interpolants)
        with within("world"):
            self._read_world()
        self.materials = materials_of(document, self.values)
        self.bodies = lower_bodies(document.bodies, self.lowered, self.materials)
        self.resolved = resolved = dict[str, Element]()
        for name in mounting_order(document):
            with within("elements", name):
                resolved[name] = self.values.resolve(document.elements[name])
        check_count("links in its ropes", sum(each.hidden_parts() for each in resolved.values()), MOST_HIDDEN)
        self.lowered.pinned = pinned_bodies(resolved.values())
        self.assembly = Assembly() if as_drawn else self._assemble()
        self.drawn = self.assembly.apply({name: part for name, (_, part) in self.bodies.items()})
        self.elements: dict[str, Mounted] = {}
        for name, element in resolved.items():
            may_wait = as_drawn and self._is_fitted(element)
            if not (may_wait and element.hidden_parts()):
                with suppress(*[InputError] * may_wait), within("elements", name):
                    self.elements[name] = self._mount(name, element)
        if not as_drawn:
            self.lowered.overrides = overrides_of(document, self.values, self.materials, self.lowered.parts)
            join_welded(self.lowered, resolved)
        self.resolver, self.states = Resolver(self.lowered, self._look_up), declare_states(self.scope, self.lowered)
        lower_states(self.scope, self.states, self.resolver)
        for name, mounted in self.elements.items():
            if mounted.element.release_when is not None or mounted.element.active_when is not None:
                with within("elements", name):
                    lower_switch(mounted.element, mounted.builder, self.resolver)
        self.tables = Tables(self.lowered, self.resolver)
        self.parts = {part.name: part for part in self.lowered.parts}
        self._check_state()

    @cached_property
    def pivots(self) -> dict[str, complex]:
        return pivots((each.element, each.builder) for each in self.elements.values())

    def part(self, name: str) -> Part:
        name = plain_name(name)
        if not isinstance(name, str) or name not in self.bodies:
            raise InputError(f"there is no body {shown(name)}; {choices(str(name), self.bodies)}")
        return self.bodies[name][1]

    def check_body(self, name: str, body: Body) -> None:
        """Refuse a body that could not be added."""
        values = Values(self.scope, self.parameters.values)
        with within("bodies", name):
            values.resolve(body).lower(LoweredScene(values), name, self.materials)

    def measure(self, text: str) -> tuple[Expr, str]:
        """The expression for a text, and its unit."""
        found, unit = self.partial(text)
        return found.whole, unit

    def condition(self, text: str) -> Expr:
        if not isinstance(text, str):
            raise InputError(f'{shown(text)} is not a condition; give text, such as "ball.y < 0"')
        return self.resolver.resolve(condition_of(self.lowered, plain_name(text)), Use.MEASURE).value

    def is_condition(self, text: str) -> bool:
        """Of a measure."""
        return not self.scope.measure(plain_name(text).strip()) and self.values.check(plain_name(text)).type.boolean

    def partial(self, text: str) -> tuple[Partial, str]:
        """The same, for what may have no value yet."""
        if not isinstance(text, str):
            raise InputError(f'{shown(text)} is not a measure; give text, such as "ball.y"')
        text = plain_name(text)
        if declared := self.scope.measure(text.strip()):  # this also finds names that expressions cannot spell
            return self.resolver.resolve(self._look_up(text.strip()), Use.MEASURE), declared.unit
        with within(f"measure {shown(text)}"):
            checked = self.values.check(text)
        unit = checked.type.dimension.symbol
        read = {declared.unit for declared in map(self.scope.measure, checked.names) if declared}
        if unit == "J" and "N*m" in read and "J" not in read:  # the same dimension, but a torque is not read in joules
            unit = "N*m"
        return self.resolver.resolve(from_lusine(checked.expression), Use.MEASURE), unit

    def motions(self, state: State | None) -> dict[int, BodyState]:
        """What a state says of each body and hidden part, by index."""
        found = {self.part(name).index: body for name, body in state.bodies.items()} if state else {}
        for name, saved in state.elements.items() if state else ():
            found |= {
                part.index: now for part, now in zip(self.elements[name].builder.parts, saved.pieces, strict=False)
            }
        return {index: now for index, now in found.items() if self.lowered.parts[index].type != BodyType.FIXED}

    def poses(self, state: State | None) -> list[Pose]:
        now = self.motions(state)
        return [
            Pose(complex(*now[part.index].centre), now[part.index].angle) if part.index in now else part.pose
            for part in self.lowered.parts
        ]

    def route(self, name: str, state: State | None, poses: list[Pose]) -> tuple[list[Waypoint], Path]:
        """A cable's waypoints in a state, with their slack, and the path through them."""
        route, saved = self.elements[name].builder.route, state.elements.get(name) if state else None
        assert route
        with within("state", "elements", name):
            points = saved_points(route, saved.route if saved else (), self.parts)
        return points, fit_slack(route, points, poses)

    def field_marks(self) -> list[Mark]:
        electric, magnetic = self.lowered.electric_field, self.lowered.magnetic_field
        return [Fields(electric, magnetic)] if electric or magnetic else []

    def drawing(self, state: State | None) -> tuple[list[Mark], dict[str, tuple[complex, float]]]:
        """The marks of a state, and the poses that they ride with."""
        marks = self.field_marks()
        motions, posed = self.motions(state), self.poses(state)
        for body, part in self.bodies.values():
            marks += body.draw(part, complex(*motions[part.index].velocity) if part.index in motions else part.velocity)
        for name, mounted in self.elements.items():
            builder = replace(mounted.builder, poses=posed)
            if builder.route:
                builder = replace(builder, route=replace(builder.route, points=self.route(name, state, posed)[0]))
            if not (state and name in state.elements and (state.elements[name].broken or state.elements[name].off)):
                marks += mounted.element.draw(builder)
        poses = {part.name: (pose.centre, pose.angle) for part, pose in zip(self.lowered.parts, posed, strict=True)}
        return marks, poses

    def svg(
        self, state: State | None, width: int = 640, height: int = 400, labels: bool = True, more: Sequence[Mark] = ()
    ) -> str:
        (marks, poses), labels = self.drawing(state), labels and len(self.bodies) <= MOST_LABELS
        return render([*marks, *more], poses, width=width, height=height, title=self.document.title, labels=labels)

    def linkage(self, state: State | None = None) -> Linkage:
        linkage = Linkage(self.tables, self.parameters.values.values(), state.time if state else 0.0)
        if state:
            linkage.place(dict(enumerate(self.poses(state))))
        return linkage

    def mobility(self, state: State | None) -> Mobility:
        broken = [name for name, saved in state.elements.items() if saved.broken] if state else []
        return mobility_of(self.linkage(state), broken)

    def end_of(self, part: Part, element: str) -> End:
        """A body as it stood on the drawing that an element's points refer to."""
        state = self.document.state.elements.get(element) if self.document.state else None
        if state and (pose := state.drawn.get(part.name)):
            return End(part, Pose(complex(*pose[:2]), pose[2]))
        return self.drawn.get(part.name) or End(part, part.pose)

    def _assemble(self) -> Assembly:
        document, dimensioned = self.document, {name for name, each in self.resolved.items() if each.is_dimensioned()}
        if document.state or not (dimensioned or document.start):
            return Assembly.saved_in(document.state)
        drawing = Model(document, self.parameters.settings, like=self, as_drawn=True)
        return assemble(drawing.linkage(), conditions_of(document.start, drawing.measure, self.values), dimensioned)

    def _is_fitted(self, element: Element) -> bool:
        """So is whatever is tied to a rope."""
        return element.fitted or any(body in self.resolved for body in element.bodies().values())

    def _read_world(self) -> None:
        world = self.values.resolve(self.document.world)
        mode, lowered, air = MODES[world.mode], self.lowered, self.document.world.air_density
        with within("substeps"):
            self.step, self.substeps = float(world.step or mode.step), whole(world.substeps or mode.substeps)
        self.stride = 1 if world.substeps else self.substeps  # the most that an interval may span
        self.tolerance = float(world.tolerance or mode.tolerance)
        self.gravity, self.impact_duration = vector(world.gravity), float(world.impact_duration)
        self.restful = mode.restful if (mode.sleep if world.sleep is None else world.sleep) else 0.0
        lowered.gravity, lowered.wind = self.gravity, vector(world.wind)
        lowered.gravitational_constant = float(world.gravitational_constant)
        lowered.electric_field, lowered.magnetic_field = vector(world.electric_field), float(world.magnetic_field)
        lowered.coulomb_constant = float(world.coulomb_constant)
        if world.air_density or (isinstance(air, str) and self.values.check(air).names):  # a slider may reach a vacuum
            lowered.air_density = float(world.air_density)

    def _mount(self, name: str, element: Element) -> Mounted:
        state = self.document.state.elements.get(name) if self.document.state else None
        is_refitted = self.drawn and self._is_fitted(element) and not (state and state.drawn)
        element = carried(element, self.drawn) if is_refitted else element

        def end_at(part: Part) -> End:
            return End(part, part.pose) if is_refitted else self.end_of(part, name)

        ends = {}
        for field, body in element.bodies().items():
            with within(field):
                if body in self.elements:
                    constraints = [end_at(part) for part in self.elements[body].builder.parts]
                    ends[field] = nearest_link(body, constraints, element.point_on(field))
                elif body is None or (body == WORLD and field != "a"):
                    ends[field] = end_at(self.lowered.parts[GROUND])
                else:
                    ends[field] = end_at(self.part(body))
        if "b" in ends and ends["a"].part is ends["b"].part:
            reason = f'"{ends["a"].part.label}" is body a as well; name another, or leave b out for the world'
            raise FieldError("b", reason)
        builder = ElementBuilder(self.lowered, name, ends, saved_pieces=len(state.pieces) if state else 0)
        builder.laid = [complex(*point) for point in state.laid] if state and state.pieces else ()
        builder.zero = self.assembly.zeros.get(name, 0.0)
        builder.releases = element.release_when is not None or element.active_when is not None
        return Mounted(element, builder, element.lower(builder))

    def _look_up(self, name: str) -> Expr:
        if name in self.inputs:
            return Expr(Op.INPUT, index=self.inputs[name])
        if name == TIME:
            return TIME_EXPR
        if name in self.document.variables:
            value = self.document.variables[name].value
            return self.states[name].value if value is None else self.lowered.expr(value)
        owner, _, measure = name.rpartition(".")
        if not owner:  # "impulse_x(ball,wall)"
            function, on, source, _ = re.split("[(,)]", name)
            return impulse(
                function[-1], self.part(on), self.lowered.parts[GROUND] if source == WORLD else self.part(source)
            )
        if owner == WORLD:
            return world_measure(measure)
        if owner in self.bodies and measure == "swing_angle":
            if owner not in self.pivots:
                raise InputError(f'"{owner}" hangs from no fixed point, so it has no swing angle; use atan2')
            return swing_angle(self.part(owner), self.pivots[owner])
        if owner in self.bodies:
            return Body.measure(self.lowered, self.part(owner), measure)
        if not (mounted := self.elements.get(owner)):
            return expr(math.nan)  # it was left out
        return mounted.measures.get(measure) or element_measure(mounted.builder, measure)

    def _check_state(self) -> None:
        for group in ("bodies", "elements", "variables") if self.document.state else ():
            known = getattr(self.document, group)
            for name in getattr(self.document.state, group):
                if name not in known:
                    raise FieldError(("state", group, name), "the scene has nothing of this name; remove it here too")
        for name, saved in self.document.state.elements.items() if self.document.state else ():
            builder, pieces = self.elements[name].builder, len(saved.pieces)
            fits = (
                pieces <= len(builder.parts) if builder.route else pieces in (0, len(builder.parts))
            )  # sags start afresh
            if not fits or max(saved.parted, default=-1) >= len(builder.breakable):
                raise FieldError(
                    ("state", "elements", name), "it does not fit the element; remove it to start that afresh"
                )
            if builder.route:
                self.route(name, self.document.state, self.poses(self.document.state))
