"""A scene run step by step."""

import math
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import wraps
from numbers import Integral, Real
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from atwood.base.errors import AccuracyWarning, InputError, SimulationError
from atwood.base.files import as_path
from atwood.figure.markup import image
from atwood.kinds.body import Body
from atwood.kinds.element import Element
from atwood.lowering.bars import Bar
from atwood.scene.document import Document, ElementState, Parameter
from atwood.scene.editing import add_item, copied, remove_item
from atwood.scene.files import write_json
from atwood.scene.model import Model
from atwood.scene.scene import Scene
from atwood.scene.slicing import Place, sliced
from atwood.schema.fields import shown
from atwood.schema.problems import FieldError, within
from atwood.simulation.contacts import Contact, contacts
from atwood.simulation.engine import MOST_IMPULSES, SUBSTEPS, Engine
from atwood.simulation.forces import free_body
from atwood.simulation.free_bodies import FreeBody
from atwood.simulation.impacts import Impact, impacts
from atwood.simulation.internal_forces import InternalForces, internal_forces
from atwood.simulation.liquids import carried_liquid
from atwood.simulation.replay import MOST_EDITS, Edit, after, in_order
from atwood.simulation.routes import thread_cables
from atwood.simulation.state import capture, is_untouched, key_of, restore_motion, restore_solver, restore_watch
from atwood.simulation.troubles import Fault, lapse_messages, overlap_message, particle_message
from atwood.simulation.watching import restore_totals, totals_of

P = ParamSpec("P")
T = TypeVar("T")


def check_arguments(scene: object, parameters: object) -> None:
    if not isinstance(scene, Scene):
        raise InputError(f"{shown(scene)} is not a scene; read one with atwood.load or Scene.from_dict")
    if not isinstance(parameters, Mapping | None):
        raise InputError(f'parameters: {shown(parameters)} does not fit; give a dict, such as {{"m1": "3 kg"}}')


def edit(method: Callable[Concatenate["Simulation", P], T]) -> Callable[Concatenate["Simulation", P], T]:
    """Marks a method that changes the run, so that it can be done again."""

    @wraps(method)
    def noted(self: "Simulation", /, *arguments: P.args, **named: P.kwargs) -> T:
        substeps = self._running.memory.words[SUBSTEPS]
        result = method(self, *arguments, **named)
        self._edits, self._unedited = after(self._edits, substeps, method, arguments, named), False
        return result

    return noted


class Simulation:
    """Runs a scene step by step, for control loops and games. The scene itself is never changed."""

    def __init__(self, scene: Scene, parameters: Mapping[str, float | str] | None = None) -> None:
        check_arguments(scene, parameters)
        model = scene._model(parameters)
        self._settings = dict(model.parameters.settings)
        state = model.document.state
        self._said = dict(state.warnings) if state else {}
        self._heard = b""
        self._waiting: Document | None = None
        exact = state is not None and self._settings == state.parameters and is_untouched(model.document)
        self._origin: tuple[Scene, dict[str, float | str]] = Scene._holding(model.document, model), dict(self._settings)
        self._edits: Edit | None = None
        self._unedited = state is None or (exact and state.unedited)
        self._start(model, keep_solver=exact, settle=not exact)

    @property
    def time(self) -> float:
        return self._engine.time

    @property
    def body_names(self) -> list[str]:
        """In the order of `poses`."""
        return list(self._engine.model.bodies)

    @property
    def warnings(self) -> list[str]:
        """Where accuracy has been given up so far. Each kind is also issued once as an AccuracyWarning."""
        self._listen()
        return list(self._said.values())

    def step(self, count: int = 1) -> None:
        """Take a whole number of the world's steps."""
        if type(count) is not int or not 0 <= count < 2**40:
            count = self._whole(count)
        self._engine.step(count)
        self._listen()

    def stop_at(self, time: float, stop: str | None = None) -> bool:
        """Go on to a time in seconds that need not end a step. Later steps count from there.

        With `stop`, go only to the first moment when that condition holds. Returns whether it did.
        """
        if isinstance(time, bool) or not isinstance(time, Real) or not self.time <= time < math.inf:
            raise InputError(f"stop_at({time!r}): give a time in seconds, from the present {self.time!r} on")
        self._ask([], stop)
        engine = self._engine
        substeps = engine.memory.words[SUBSTEPS]
        engine.stop_at(float(time), stop)
        self._edits = after(self._edits, substeps, Simulation.stop_at, (self.time,), {})
        self._listen()
        return engine.stop_time is not None

    def measure(self, expression: str) -> float:
        """The present value, in SI, of a measure such as "ball.y" or of any expression over them.

        A summary covers the run from its start, and is NaN while it has no value.
        """
        engine = self._engine
        if engine.reading(expression).keys:
            self._ask([expression])
        return engine.measure(expression)

    def poses(self) -> NDArray[np.float64]:
        """A row for each body: the x and y of its centre of mass, and its angle."""
        now = self._engine.memory["bodies"]["now"][1 : 1 + len(self._engine.model.bodies)]
        return np.column_stack([now["position"].real, now["position"].imag, now["angle"]])

    def free_body(self, name: str) -> FreeBody:
        return free_body(self._engine, self._engine.model.part(name))

    def internal_forces(self, name: str) -> InternalForces:
        """The diagrams of axial force, shear force and bending moment along a free body."""
        return internal_forces(self._engine, Bar.of(self._engine.model.part(name)))

    def contacts(self) -> list[Contact]:
        return contacts(self._engine)

    def impacts(self, body: str | None = None) -> list[Impact]:
        """The impulses since the last call of `step` began, on one body or on all. Before any, those at the start."""
        name = None if body is None else self._engine.model.part(body).name
        if self._engine.progress["impulses"] > MOST_IMPULSES:
            message = f"only the first {MOST_IMPULSES} impulses were kept; take fewer steps at a time"
            warnings.warn(message, AccuracyWarning, stacklevel=2)
        return [impact for impact in impacts(self._engine) if name in (None, impact.body)]

    @edit
    def set(self, name: str, value: float | str) -> None:
        """Change a parameter that only fields which may vary in time use."""
        engine, model = self._engine, self._engine.model
        parameters = model.parameters.under({**self._settings, str(name): value})
        old, new = engine.memory["inputs"].tolist(), list(parameters.values.values())
        changed = {each: index for each, index in model.inputs.items() if old[index] != new[index] or each == name}
        if fixed := changed.keys() & model.values.fixed_by.keys():
            use = shown(model.values.fixed_by[min(fixed)])
            raise FieldError(
                ("parameters", str(name)),
                f"it cannot change during a run, since {use} is "
                "worked out once at the start; give it when you make the Simulation",
            )
        engine.set_inputs(new)
        if old != new and model.tables.steering.intersection(changed.values()):
            try:
                engine.settle()
            except SimulationError as error:
                engine.set_inputs(old)
                engine.settle()
                raise FieldError(("parameters", name), f"{shown(value)} cannot be taken; {error}") from None
            self._say(overlap_message(model, engine.memory))
        self._settings = dict(parameters.settings)

    @edit
    def add(self, name: str, item: Body | Element) -> None:
        """Add a body or an element now. Its points are in world coordinates as the bodies now stand."""
        # With no pool to be in or pair to be named by, a body can be checked alone, so many may wait for one rebuild.
        if isinstance(item, Body) and not (self._running.model.lowered.pools or self._running.model.document.pairs):
            self._running.model.check_body(name, item)
            document = self._waiting or self._document()
            add_item(document, name, item)
            self._waiting = document
            return
        document = self._document()
        add_item(document, name, item)
        if (state := document.state) and isinstance(item, Element):
            model, motions = self._engine.model, self._engine.model.motions(state)
            parts = (part for part in model.lowered.parts if part.label in item.bodies().values())
            ends = {part.name: motions[part.index] for part in parts if part.index in motions}
            state.elements[name] = ElementState(drawn={body: (*now.centre, now.angle) for body, now in ends.items()})
        self._start(Model(document, {}), keep_solver=True, settle=True)

    @edit
    def declare(self, parameters: Mapping[str, Parameter]) -> None:
        """Give the running scene further parameters, for elements that are about to be added."""
        document = self._document()
        self._waiting = document.model_copy(update={"parameters": {**document.parameters, **parameters}})

    @edit
    def remove(self, name: str) -> list[str]:
        """Remove an element, or a body with the elements on it. Returns the names of all that went.

        A cable that only passes round the body or through it stays, and keeps its length.
        """
        document = self._document()
        for other, mounted in self._engine.model.elements.items():
            if mounted.builder.route and name in mounted.element.bodies().values():
                cable = document.elements[other]
                document.elements[other] = cable.model_copy(update={"length": mounted.builder.route.length})
        gone = remove_item(document, name)
        try:
            model = Model(document, {})
        except InputError as error:
            raise InputError(f'"{name}" is still in use, so remove that first: {error}') from None
        self._start(model, keep_solver=True, settle=True, unjoined=True)
        return gone

    @edit
    def slice(self, name: str, start: Place, end: Place) -> list[str]:
        """Cut a body along the whole line through two points. Returns its pieces' names; the largest keeps its own."""
        source = self._document()
        document, names = sliced(self._engine.model, source, name, start, end)
        self._start(Model(document, {}), keep_solver=True, settle=True)
        return names

    def svg(self, *, width: int = 640, height: int = 400, labels: bool = True) -> str:
        """A drawing of the present state."""
        return self._engine.model.svg(self._document().state, width, height, labels, carried_liquid(self._engine))

    def __repr__(self) -> str:
        return f"<Simulation of {len(self.body_names)} bodies at t = {self.time:g} s>"

    def _repr_html_(self) -> str:
        return image(self.svg().encode(), "svg+xml", repr(self), 640)

    def _repr_svg_(self) -> str:
        return self.svg()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the scene with the present state. `atwood.load` reads it, and a run of it goes on bit for bit."""
        write_json(as_path(path), self._written())

    def snapshot(self) -> Self:
        """A copy at the speed of memory, for going back to. Its `impacts` are not kept."""
        engine, other = self._engine.snapshot(), type(self).__new__(type(self))
        vars(other).update(vars(self), _running=engine, _said=dict(self._said))
        return other

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a saved simulation: the engine's memory holds addresses, which a copy must not share."""
        return Simulation, (Scene.from_dict(self._written()),)

    def _written(self) -> dict[str, Any]:
        data = self._document().written()
        data["state"]["solver"]["key"] = key_of(data)
        return data

    @property
    def _engine(self) -> Engine:
        if self._waiting:
            document, self._waiting = self._waiting, None
            self._start(Model(document, {}), keep_solver=True, settle=True)
        return self._running

    def _document(self) -> Document:
        document = copied(self._engine.model.document)
        return document.model_copy(update={"state": capture(self._engine, self._settings, self._said, self._unedited)})

    def _start(self, model: Model, keep_solver: bool, settle: bool, unjoined: bool = False) -> None:
        """Change to a new engine, but only once it has proved sound."""
        engine = Engine(model)
        if state := model.document.state:
            restore_motion(engine, state)
        thread_cables(model, engine.memory, state)
        for name in model.document.variables:  # their summaries are followed from the start
            engine.reading(name)
        if state:
            restore_watch(engine, state)
        if state and keep_solver:
            restore_solver(engine, state, whole=not settle)
        if settle:
            try:
                if not state:
                    engine.switch_at_start()
                    engine.snap_to_supports()
                engine.settle(unjoined)
                if not state:  # what it took to make the drawing consistent is no part of the run
                    engine.memory["accounts"]["booked"] = 0.0
                engine.catch_up()
            except SimulationError as error:
                refusal = FieldError(error.path, error.reason) if isinstance(error, Fault) else InputError(str(error))
                raise refusal from None
        self._running, self._heard = engine, b""
        self._covered = frozenset(
            totals_of(engine.memory, engine.tape) if engine.tape.summaries or engine.tape.accounts else ()
        )
        if settle:
            self._say(overlap_message(model, engine.memory) | particle_message(model))
        if not state:
            self._say(model.lowered.warnings)

    def _ask(self, texts: Iterable[str], stop: str | None = None) -> None:
        """See that the summaries in these measures, and in a stop, cover the run from its start."""
        engine, texts = self._engine, list(texts)
        if stop is not None:
            with within("stop"):
                engine.model.condition(stop)
            texts.append(stop)
        if not (late := [text for text in texts if not engine.reading(text).keys <= self._covered]):
            return
        engine.lay_out()
        if past := self._repeated(late):
            totals = totals_of(past.memory, past.tape)
            restore_totals(engine.memory, engine.tape, {key: totals[key] for key in totals.keys() - self._covered})
        donor = past or engine
        self._covered = self._covered.union(totals_of(donor.memory, donor.tape))

    def _repeated(self, texts: list[str]) -> Engine | None:
        """The run so far, done again with these measures. None if there has been no run."""
        scene, settings = self._origin
        state = scene._document.state
        if self._edits and self._edits.count > MOST_EDITS:
            raise InputError(
                f"measure {shown(texts[0])}: the run has had over {MOST_EDITS:,} edits, too many to repeat it for "
                "this; measure it once at the start, and it is followed from then on"
            )
        if not self._edits and self.time == (state.time if state else 0.0):
            if not (state and state.time and self._unedited):
                return None
            again = Repetition(Scene._holding(scene._document.model_copy(update={"state": None})), settings)
            again._ask(texts)
            again.stop_at(state.time)
            return again._engine
        again = Repetition(scene, settings)
        for text in texts:
            with suppress(InputError):  # it may read what is added later
                again._ask([text])
        for each in (*in_order(self._edits), None):
            substeps = each.substeps if each else self._running.memory.words[SUBSTEPS]
            left = (substeps - again._running.memory.words[SUBSTEPS]) // again._running.model.substeps
            if left or not each or each.method is Simulation.stop_at:
                for text in texts:
                    with suppress(InputError):
                        again._engine.reading(text)
                again.step(left)
            if each:
                each.method(again, *each.arguments, **each.named)
        again._engine.catch_up()
        return again._engine

    def _inherit(self, other: "Simulation") -> None:
        """Go on from another's summaries."""
        for text in other._engine.asked():
            self._engine.reading(text)
        self._engine.lay_out()
        restore_totals(self._engine.memory, self._engine.tape, totals_of(other._engine.memory, other._engine.tape))
        self._covered = other._covered

    def _listen(self) -> None:
        engine = self._engine
        if (heard := engine.lapse_mark()) != self._heard:
            self._heard = heard
            self._say(lapse_messages(engine.model, engine.progress["lapses"]))

    def _say(self, messages: dict[str, str]) -> None:
        new = [message for kind, message in messages.items() if kind not in self._said]
        self._said |= messages
        for message in new:
            self._warn(message)

    def _warn(self, message: str) -> None:
        warnings.warn(message, AccuracyWarning, stacklevel=5)

    def _whole(self, count: object) -> int:
        if isinstance(count, Integral) and not isinstance(count, bool) and 0 <= int(count) < 2**40:
            return int(count)
        step = self._engine.model.step
        raise InputError(
            f"step({count!r}): give a whole count of steps from 0 up, not a time; "
            f"each lasts {step:.6g} s, so step({max(1, round(1 / step))}) is about one second"
        )


class Repetition(Simulation):
    """Its warnings have been given once already."""

    def _warn(self, message: str) -> None:
        pass
