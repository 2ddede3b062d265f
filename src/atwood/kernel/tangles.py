"""Sandbox mode's way with a *tangle*, a pile of jointed bodies, once it is too restless to be solved exactly in time.

It is then *hurried*. Its joints stay rigid, but its solves take a few passes with slightly soft contacts, and only
landings that bounce are located.
"""

from atwood.kernel.declare import small
from atwood.kernel.limits import HURRIED_CUTS, HURRY_FROM, HURRY_STEPS, SHORTEST_HURRIED, SOFT, TANGLE
from atwood.kernel.records import NOTHING, Constraint
from atwood.kernel.report import note_lapse
from atwood.kernel.scratch import Controller, Island, Stage, Verdict
from atwood.kernel.world import World


@small
def is_tangle(w: World, island: Island) -> bool:
    """Machines need their solves exact: friction in a mesh or on a drum does not settle in a few passes."""
    is_machine = island.first_cable != NOTHING or island.has_meshes or island.has_ropes
    is_pile = island.end_joint > island.first_constraint and island.end_contact - island.first_contact >= TANGLE
    return is_pile and not (w.model.research or is_machine)


@small
def is_hurried(island: Island) -> bool:
    return island.control.hurry > 0 and island.stage != Stage.FORCES


@small
def watch_work(w: World, island: Island) -> None:
    """Start to hurry a tangle once its solves have taken too much work."""
    control = island.control
    if control.tangled and control.hurry == 0 and control.work > HURRY_FROM:
        control.hurry, control.planned, control.bound, control.bracket = (
            HURRY_STEPS,
            max(control.planned, 0.25),
            control.span,
            0.0,
        )
        note_lapse(w, w.state.progress.lapses.tangles, island)
    control.landings, control.hard_landing = (
        min(control.landings, HURRIED_CUTS) if control.hurry > 0 else control.landings,
        False,
    )


@small
def slow_down(control: Controller) -> Verdict:
    """A hurried solve has left the joints off. Halve the interval, or else be exact for the rest of the substep."""
    if control.end - control.done > SHORTEST_HURRIED:
        return Verdict.BISECT
    control.hurry, control.tangled = 0, False
    return Verdict.REPEAT


@small
def may_locate(island: Island, constraint: Constraint, speed: float, may_cut: bool) -> bool:
    """Whether a hurried island locates this landing. A hard one that it lets through prolongs the hurry."""
    if may_cut and -speed * constraint.restitution > SOFT * constraint.size:
        return True
    if -speed > SOFT * constraint.size:
        island.control.hurry, island.control.hard_landing = HURRY_STEPS, True
    return False
