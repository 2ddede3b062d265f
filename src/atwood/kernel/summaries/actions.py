"""What events do: they set variables, and switch elements off and on."""

from atwood.kernel.collide.contacts import release
from atwood.kernel.coordinates import take_hold
from atwood.kernel.declare import entry, kernel, small
from atwood.kernel.ledger.booking import book_spring
from atwood.kernel.observation import find_forces
from atwood.kernel.paths import drive_all
from atwood.kernel.records import NOTHING, Constraint, Law
from atwood.kernel.report import time_at
from atwood.kernel.summaries.records import STEERING, Action, SummaryKind
from atwood.kernel.tape import evaluate, run
from atwood.kernel.world import World


@kernel
def act(w: World) -> None:
    """Carry out the events that are due. Each new value is worked out from the state before any."""
    if w.watch.observers[STEERING].reads_forces:
        find_forces(w, False)
    for i in range(len(w.watch.actions)):
        action = w.watch.actions[i]
        if action.variable != NOTHING and w.watch.summaries[action.summary].due:
            action.value = evaluate(w, action.formula)
    for i in range(len(w.watch.actions)):
        action, summary = w.watch.actions[i], w.watch.summaries[w.watch.actions[i].summary]
        if summary.due and action.variable != NOTHING:
            w.state.variables[action.variable].value = action.value
        elif summary.due:
            switch(w, action, summary.now.holds)
    for i in range(len(w.state.bodies)):  # an event may start a vibration, which the implicit method would damp
        w.state.bodies[i].state.explicit = 0.0
    w.watch.unsettled = True


@kernel
def switch(w: World, action: Action, on: bool) -> None:
    if action.immersion != NOTHING:
        w.model.immersions[action.immersion].off = not on
    elif w.state.constraints[action.constraint].state.broken == on:
        constraint = w.state.constraints[action.constraint]
        book_spring(w, constraint, on)
        release(constraint.state)
        constraint.state.broken = not on
        if on:
            engage(w, constraint)


@small
def engage(w: World, constraint: Constraint) -> None:
    """A rigid joint takes hold where its bodies are. Settling engages the stops and meshes that should be."""
    if constraint.mesh.play == 0.0 and constraint.normal == NOTHING:
        if constraint.law == Law.EQUALITY or constraint.follows:
            take_hold(w, constraint.coordinate)
            constraint.coordinate.offset -= evaluate(w, constraint.formula - 1) if constraint.follows else 0.0
        law = constraint.law
        constraint.state.engaged = law == Law.EQUALITY or law == Law.VELOCITY or law == Law.FEEDBACK


@entry
def switch_off_unwanted(w: World, by_conditions: int) -> None:
    """Before a state is settled, since what is off must give no impulse: by the conditions, or as last switched.

    A condition that reads a force has to wait for the settled state.
    """
    drive_all(w, time_at(w, 0.0))
    for i in range(len(w.watch.actions)):
        summary = w.watch.summaries[w.watch.actions[i].summary]
        if summary.kind == SummaryKind.SWITCH:
            if by_conditions != 0 and not summary.reads_forces:
                summary.now.holds = summary.now.holds and run(w, summary.formula) != 0.0
                summary.now.extent = 1.0 if summary.now.holds else 0.0
            if not summary.now.holds:
                switch(w, w.watch.actions[i], False)
