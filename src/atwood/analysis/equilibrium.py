"""Where a scene comes to rest, and what there is to say about that state."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from atwood.analysis.results import Cells, Result, listing
from atwood.analysis.settling import Settling, descend, way_down
from atwood.analysis.small_motions import SmallMotions
from atwood.analysis.statics import DEPENDENT, free_bodies
from atwood.analysis.work import Progress, Work, between, finish
from atwood.base.errors import InputError
from atwood.kernel.instructions import Op
from atwood.lowering.expressions import Expr, expr
from atwood.scene.model import Model
from atwood.scene.parameters import Settings
from atwood.scene.scene import Scene
from atwood.schema.values import TIME
from atwood.simulation.engine import Engine
from atwood.simulation.quiet import Quiet
from atwood.simulation.run import measure_names
from atwood.simulation.simulation import Simulation, check_arguments
from atwood.simulation.state import capture, key_of, set_time

AS_DRAWN = 1e-4  # sizes: a drawing that is this near to a balance was meant to be one


class Equilibrium(Simulation):
    """A simulation at rest. It can be measured, drawn, saved and stepped on."""

    notes: list[str]
    """Whether other rest states lie beside this one, or it is unstable."""

    def __repr__(self) -> str:
        return "\n".join([f"<Equilibrium of {len(self.body_names)} bodies>", *(f"note: {note}" for note in self.notes)])

    def _repr_html_(self) -> str:
        return self.readings()._repr_html_() + super()._repr_html_()

    def readings(self, measure: str | Iterable[str] | None = None) -> "Readings":
        """The present values of some measures, as a result to show or to save. By default, each moving body's pose."""
        model = self._engine.model
        units = {name: model.measure(name)[1] for name in measure_names(model, measure)}
        values = {name: self.measure(name) for name in units}
        return Readings(title=model.document.title, notes=self.notes, values=values, units=units)


def equilibrium(scene: Scene, parameters: Settings | None = None, *, progress: Progress = None) -> Equilibrium:
    """The scene at rest where it would settle, given time and the least damping."""
    rest = finish(settled(scene, parameters), progress)
    for warning in rest.warnings:
        rest._warn(warning)
    return rest


def settled(scene: Scene, settings: Settings | None = None) -> Work[Equilibrium]:
    start = working_copy(scene, settings, Model)
    settling, time = Settling(start._engine), start.time
    motions = yield from settling.settle()
    engine = motions.at_rest
    engine.progress["span"] = 1.0  # the scene's own mode may have fewer substeps
    if not settling.is_timed:
        set_time(engine, time, time)
    state = capture(engine, dict(start._settings), start._said, unedited=False)
    document = scene._model().document.model_copy(update={"state": state})
    solver: Any = state.solver
    solver["key"] = key_of(document.written())  # so that it is taken up exactly
    rest = Equilibrium(Scene._holding(document))
    rest.notes = remarks(motions, settling)
    return rest


class Frozen(Model):
    """Its formulas of time keep the values that they have at its start."""

    is_timed = False

    def _look_up(self, name: str) -> Expr:
        if name != TIME or name in self.inputs:
            return super()._look_up(name)
        self.is_timed = True
        return expr(self.document.state.time if self.document.state else 0.0)


def working_copy(scene: Scene, settings: Settings | None, kind: type[Model]) -> Simulation:
    """In research mode, where every contact is exact and nothing sleeps."""
    check_arguments(scene, settings)
    document = scene._model().document
    world = document.world.model_copy(update={"mode": "research", "sleep": False})
    document = document.model_copy(update={"world": world})
    copy = Quiet(Scene._holding(document, kind(document, settings or {})))
    free_bodies(copy._engine)
    return copy


def balanced(scene: Scene, settings: Settings | None) -> Work[tuple[SmallMotions, list[str]]]:
    """The small motions about the scene as drawn, if that is a balance, and else about where it settles; and notes."""
    start = working_copy(scene, settings, Frozen)
    engine, notes = start._engine, start.warnings
    if isinstance(engine.model, Frozen) and engine.model.is_timed:
        notes.append(f"formulas of time are held at t = {engine.time:g} s")
    motions = yield from between(0, 0.3, descend(engine.snapshot(), AS_DRAWN))
    if not motions:
        motions = yield from between(0.3, 1, Settling(engine).settle())
        notes.append("the scene is not drawn at rest, so this is about where it settles")
    refuse_servos(motions)
    if stuck := held_by_friction(motions):
        notes.append(f"static friction holds {listing(stuck)}, and is taken not to slip")
    if touching := grazing(motions):
        notes.append(f"a contact, a limit or a cable only just touches {listing(touching)}, and is taken as open")
    return motions, notes


def refuse_servos(motions: SmallMotions) -> None:
    """A speed that follows the motion is a state of the first order, which these equations have no room for."""
    engine = motions.engine
    for index in motions.statics.indices[motions.statics.held]:
        if engine.memory["constraints"]["varies"][index] and reads_motion(engine, index):
            raise InputError(
                f"elements.{engine.model.lowered.constraints[index].owner}: its speed follows the motion, which small "
                "motions cannot describe; drive it by a torque or a force instead"
            )


def reads_motion(engine: Engine, index: int) -> bool:
    formula = engine.memory["formulas"][engine.memory["constraints"]["formula"][index]]
    operations = engine.memory["tape"]["op"][formula["first"] : formula["end"]]
    return bool((((operations > Op.INPUT) & (operations < Op.ADD)) | (operations == Op.VARIABLE)).any())


def remarks(motions: SmallMotions, settling: Settling) -> list[str]:
    statics, notes = motions.statics, []
    if (fall := way_down(motions)).any():
        names = listing(statics.names(abs(fall) / statics.sizes))
        notes.append(f"this balance is unstable: at the least touch {names} would leave it, and never come to rest")
    elif settling.balanced:
        notes.append("it could balance elsewhere, but not stably, and was nudged off that; it might fall another way")
    if stuck := held_by_friction(motions):
        notes.append(f"friction holds {listing(stuck)} anywhere in a range; this is one rest state of many")
    loose = motions.basis[:, np.linalg.norm(motions.stiffness, axis=0) <= motions.floor]
    weights = np.linalg.norm(loose, axis=1) / statics.sizes * outline(motions)
    weights[2::3] = 0.0  # a body that is hung by its centre may always be turned
    if loose.size and weights.max() > DEPENDENT * statics.reach(loose).max():
        notes.append(
            f"nothing draws {listing(statics.names(weights))} back to this place; it is one rest state of many"
        )
    return notes


def outline(motions: SmallMotions) -> Any:
    """Which coordinates show: all but the angle of a circle or a particle that no joint's friction acts on."""
    statics, memory = motions.statics, motions.engine.memory
    shows = np.repeat(~memory["bodies"]["massless"][statics.free], 3)
    shows[2::3] &= memory["bodies"]["max_extent"][statics.free] > 0
    joints = statics.held & statics.rows["bounded"] & (statics.indices < memory.model["joint_constraints"])
    return shows | (statics.jacobian[joints].any(axis=0) & (statics.masses > 0))


def held_by_friction(motions: SmallMotions) -> list[str]:
    """The bodies that would have more freedom without it. A wheel that rolls has as much as one that slips."""
    statics, engine = motions.statics, motions.engine
    cables = [name for name, mounted in engine.model.elements.items() if mounted.builder.route]
    creeping = [name for name, creeps in zip(cables, engine.memory["cables"]["creeps"], strict=True) if creeps]
    if not (rubbing := statics.held & statics.rows["bounded"]).any():
        return creeping
    weights = (outline(motions) / statics.sizes)[:, None]
    loose, allowed = statics.null_space(statics.held & ~rubbing) * weights, statics.motions * weights
    more = (
        loose - allowed @ np.linalg.lstsq(allowed, loose, rcond=1e-6)[0]
        if abs(allowed).max(initial=0) > 1e-6
        else loose
    )
    return creeping + (statics.names(np.linalg.norm(more, axis=1)) if abs(more).max(initial=0.0) > 1e-6 else [])


def grazing(motions: SmallMotions) -> list[str]:
    """The bodies that a stop with no load would hinder."""
    statics = motions.statics
    rows = statics.jacobian[statics.is_stop & ~statics.held] * statics.sizes
    rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    hinders = abs(rows @ (statics.motions / statics.sizes[:, None])).max(axis=1, initial=0.0) > 1e-6
    return statics.names(abs(rows[hinders]).sum(axis=0)) if hinders.any() else []


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Readings(Result):
    """Measures of a rest state, in SI."""

    values: dict[str, float]
    units: dict[str, str]

    def _tables(self) -> list[Cells]:
        rows = (
            [f"{name} [{self.units[name] or 1}]", f"{round(value, 12):z.10g}"] for name, value in self.values.items()
        )
        return [[["measure", "at rest"], *rows]]

    def _records(self) -> list[list[Any]]:
        return [["measure", "value", "unit"], *([name, value, self.units[name]] for name, value in self.values.items())]

    def _repr_html_(self) -> str:
        return self._page()

    def _plotted(self, kind: str) -> bytes:
        raise InputError("a rest state has no plot; draw it with its svg()")
