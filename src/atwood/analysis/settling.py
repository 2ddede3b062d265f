"""Brings a scene to rest.

It first runs the true motion for as long as that loses energy, since friction leaves a body wherever it stops. Then it
takes turns between two methods: Newton's, which is exact but blind to what lies far ahead; and kinetic damping, which
runs the scene and halts it whenever its kinetic energy peaks.
"""

from typing import NoReturn

import numpy as np

from atwood.analysis.small_motions import SmallMotions, rates_of
from atwood.analysis.statics import Statics, free_bodies, halt, kinetic_energies
from atwood.analysis.work import Array, Work, between
from atwood.base.errors import SimulationError
from atwood.kernel import displacing
from atwood.kernel.entries import PAUSE
from atwood.simulation.engine import Engine
from atwood.simulation.troubles import Fault, place_of

# Budgets are in the kernel's units of effort, so that a result never depends on the clock.
TRUE_EFFORT, DAMPED_EFFORT, EFFORT_EACH = 15 * PAUSE, 40 * PAUSE, 3 * PAUSE  # the last for each body
LOOK = 3000  # what a look at the motion costs
FIRST_STEPS, LOOKS = 64, 16  # of the first stretch, each after which is twice as long; and looks in each
STILL = 1e-8  # of the greatest kinetic energy
KEPT = 1e-6  # of that: a stretch that changes the energy by less has lost none
PATIENCE = 5  # stretches that lose none
FAR = 1e3  # times the scene's extent: a body that has gone further is not coming back
DRAFT_TOLERANCE = 1e-6  # of the damped motion, which only has to find the right valley
SETTLED, NEARLY = 1e-12, 1e-8  # a step of Newton's, in sizes; the second once round-off keeps it from shrinking
PIECE, MOST_PIECES = 0.25, 64  # of a step: sizes that a body moves between looks for what it meets
MOST_ITERATIONS = 30
TRIAL, TIMED_TRIAL, LASTS = 16, 1024, 2e-9  # steps for which a balance is tried, and the sizes that it may move
NUDGE = 0.05  # sizes
ROUNDS, DRIVEN_ROUNDS = 24, 3  # the second, of those that find it kept moving by a motor or a formula of time


class Settling:
    def __init__(self, engine: Engine) -> None:
        self.engine, self.effort, self.peak = engine, 0, 0.0
        self.is_timed = bool(engine.memory["formulas"]["timed"].any())
        self.balanced: Engine | None = None  # the first pose in which it balanced, but could not stay
        bodies = engine.memory["bodies"]
        self.liveliest = np.zeros(len(bodies))  # each body's greatest kinetic energy in the last stretch
        self.start = bodies["now"]["position"].copy()
        self.extent = float(
            abs(self.start - self.start.mean()).max() + bodies["size"][free_bodies(engine)].max(initial=0.0)
        )

    def settle(self) -> Work[SmallMotions]:
        yield from between(0, 0.3, self.run_true())
        self.effort, steps, driven = 0, FIRST_STEPS, 0
        budget = DAMPED_EFFORT + EFFORT_EACH * len(free_bodies(self.engine))
        for _ in range(ROUNDS):
            share, trial = 0.3 + 0.7 * min(self.effort / budget, 1) ** 0.25, self.engine.snapshot()
            try:
                found = yield from between(share, share + (1 - share) / 2, descend(trial))
            except SimulationError:  # a step went where the scene cannot
                found = None
            later = (yield from between(share, share, self.moved_on(found))) if found else None
            if later:
                self.engine, driven = later, driven + self.is_timed
            elif not found:
                driven += bool(kinetic_energies(trial).any())
            elif (fall := way_down(found)).any():
                self.balanced, self.engine = self.balanced or found.at_rest, found.at_rest.snapshot()
                walk(self.engine, NUDGE * fall / found.statics.reach(fall))
            else:
                return found
            if driven > DRIVEN_ROUNDS or self.effort > budget or self.distances().max() > FAR * self.extent:
                break
            self.engine.memory.model["tolerance"] = max(self.engine.model.tolerance, DRAFT_TOLERANCE)
            yield from between(share, share, self.run(steps, budget, damped=True))
            self.engine.memory.model["tolerance"], steps = self.engine.model.tolerance, 2 * steps
        if self.balanced:
            yield from between(1, 1, (found := SmallMotions(self.balanced)).find_stiffness())
            return found
        self.refuse()

    def run_true(self) -> Work[None]:
        """It ends with the last stretch that changed the energy, or that a formula of time may have."""
        kept, steps, idle = self.engine.snapshot(), FIRST_STEPS, 0
        while self.effort < TRUE_EFFORT and idle < PATIENCE and self.distances().max() <= FAR * self.extent:
            before = self.engine.measure("world.energy")
            peak = yield from self.run(steps, TRUE_EFFORT)
            steps, idle = 2 * steps, idle + 1
            if self.is_timed or abs(self.engine.measure("world.energy") - before) > KEPT * self.peak:
                kept, idle = self.engine.snapshot(), 0
            if peak <= STILL * self.peak and not (self.is_timed and self.effort < TRUE_EFFORT / 4):
                return
        self.engine = kept

    def run(self, steps: int, budget: int, damped: bool = False) -> Work[float]:
        """Returns the greatest kinetic energy that it saw."""
        engine, count, last, peak = self.engine, 1, 0.0, 0.0
        longest, self.liveliest = max(steps // LOOKS, 1), kinetic_energies(engine)
        while steps > 0 and self.effort <= budget:
            engine.step(count)
            effort, energies = int(engine.memory.io["effort"]), kinetic_energies(engine)
            energy, self.liveliest = float(energies.sum()), np.maximum(self.liveliest, energies)
            self.effort, steps, peak = self.effort + effort + LOOK, steps - count, max(peak, energy)
            count, last, is_past = min(2 * count, longest, 1 + count * PAUSE // (2 * effort + 1)), energy, energy < last
            if damped and is_past:
                halt(engine)
                count, last = max(count // 4, 1), 0.0
            yield min(self.effort / budget, 1.0)
        self.peak = max(self.peak, peak)
        return peak

    def moved_on(self, found: SmallMotions) -> Work[Engine | None]:
        """A run from a balance, if that does not last: a formula of time may upset it, or an elastic cable slip."""
        later = Settling(found.at_rest.snapshot())
        yield from later.run(TIMED_TRIAL if self.is_timed else TRIAL, TRUE_EFFORT)
        self.effort += later.effort
        return later.engine if found.statics.reach(Statics(later.engine).poses - found.statics.poses) > LASTS else None

    def distances(self) -> Array:
        bodies = self.engine.memory["bodies"]
        return np.where(kinetic_energies(self.engine) > 0, abs(bodies["now"]["position"] - self.start), 0.0)

    def refuse(self) -> NoReturn:
        engine, distances = self.engine, self.distances()
        runaway = distances.max() > 10 * self.extent
        part = engine.model.lowered.parts[int(np.argmax(distances if runaway else self.liveliest))]
        if runaway:
            why = f"it has gone {distances.max():.3g} m and still moves; give it a floor, a joint or a spring"
        else:
            why = "it keeps moving; look for a motor, a driven body or a force that nothing balances"
        raise Fault(place_of(part), f"it has no rest state: after {engine.time:.3g} s {why}")


class Newton:
    """Its unknowns are the modes, and the variables that the forces feel. Those are scaled to be like the modes."""

    def __init__(self, motions: SmallMotions) -> None:
        self.motions, self.felt, count = motions, motions.felt(), motions.count
        matrix = motions.stiffness
        if not len(self.felt) and np.diag(matrix).min(initial=0.0) < -motions.floor:  # an unstable mode steps downhill
            matrix = matrix - 2 * np.linalg.eigvals(matrix).real.min() * np.eye(count)
        by_variable = motions.by_variable[:, self.felt]
        matrix = np.block(
            [[matrix, -by_variable[:count]], [-motions.by_pose[self.felt], -by_variable[count + self.felt]]]
        )
        self.columns, self.rows, size = np.ones(len(matrix)), np.ones(len(matrix)), motions.largest or 1.0
        for _ in range(3):
            for scales, axis in ((self.columns, 0), (self.rows, 1)):
                norms = np.linalg.norm(self.rows[:, None] * matrix * self.columns, axis=axis)[count:]
                scales[count:] *= size / np.where(norms > 0, norms, size)
        left, values, right = np.linalg.svd(self.rows[:, None] * matrix * self.columns)
        stiff = values > motions.floor + 1e-12 * values.max(initial=0.0)
        self.inverse, self.unopposed = right[stiff].T / values[stiff] @ left[:, stiff].T, left[:, ~stiff]

    def residual(self, engine: Engine) -> Array:
        forces = Statics(engine).forces @ self.motions.basis
        return np.append(forces, rates_of(engine)[self.felt]) * self.rows

    def step(self, residual: Array) -> tuple[Array, Array, float]:
        """The move of the bodies, the change of the variables, and how far the two go, in sizes."""
        motions, (modes, rest) = self.motions, np.split(self.inverse @ residual, [self.motions.count])
        move, usual = motions.basis @ modes, motions.statics.reach(motions.basis).max(initial=0.0) if len(rest) else 0.0
        return (
            move,
            rest * self.columns[motions.count :],
            max(float(motions.statics.reach(move)), usual * abs(rest).max(initial=0.0)),
        )


def descend(engine: Engine, within: float = np.inf) -> Work[SmallMotions | None]:
    """Newton's method. None: it found no rest state, or none `within` so many sizes."""
    halt(engine)
    if kinetic_energies(engine).any():  # a motor or a driven body moves it
        return None
    tidy(engine)
    statics = Statics(engine)
    usual = (statics.gross + statics.masses * statics.sizes) @ statics.sizes + 1e-300
    if abs(statics.forces) @ statics.sizes > 100 * within * usual:  # plainly not, which spares finding the stiffness
        return None
    least, misses = np.inf, 0
    for iteration in range(MOST_ITERATIONS):
        motions = SmallMotions(engine)
        yield from between(iteration / (iteration + 1), (iteration + 1) / (iteration + 2), motions.find_stiffness())
        newton = Newton(motions)
        residual = newton.residual(engine)
        (move, changes, reach), unmet = newton.step(residual), np.linalg.norm(residual @ newton.unopposed)
        if unmet <= motions.noise and (reach <= SETTLED or least / 2 < reach <= NEARLY):
            return motions
        least, misses = min(least, reach), misses + (reach > 0.99 * least)
        if reach > within or misses > 4 or unmet > max(np.linalg.norm(residual) / 2, motions.noise):
            return None
        while True:  # the same stiffness serves for as long as the steps shrink quickly
            engine.memory["variables"]["value"][np.array(motions.places, int)[newton.felt]] += changes
            engine._observed = 0
            if not walk(engine, move):
                break
            move, changes, shorter = newton.step(newton.residual(engine))
            if not SETTLED / 10 < shorter < reach / 3:
                break
            reach = shorter
            yield iteration / (iteration + 1)
    return None


def walk(engine: Engine, step: Array) -> bool:
    """Take a step in pieces, as far as the forces lead that way and nothing is in it. True: it went all the way."""
    statics = Statics(engine)
    left, piece, push = 1.0, PIECE / max(float(statics.reach(step)), PIECE), statics.forces @ step
    depth, may_leap = engine.memory.call(displacing.penetration), not engine.memory["bodies"]["needs_ccd"].any()
    for _ in range(MOST_PIECES):
        before, piece = engine.snapshot(), min(piece, left)
        if statics.displace(piece * step) and is_clear(engine, depth):
            tidy(engine)
            left, statics = left - piece, Statics(engine)
            if left <= 1e-9 or statics.forces @ step <= 0:
                break
            if may_leap and abs(statics.forces @ step - left * push) < 0.01 * piece * push:  # it is as good as linear
                piece *= 4
        else:
            vars(engine).update(vars(before))
            statics, piece = Statics(engine), piece / 2
    return left <= 1e-9


def tidy(engine: Engine) -> None:
    """Close the gaps of what holds the bodies, and move them out of what they have just run into."""
    statics = Statics(engine)
    statics.displace(np.zeros(len(statics.poses)))
    halt(engine)


def is_clear(engine: Engine, depth: float) -> bool:
    try:
        halt(engine)
    except SimulationError:
        return False
    return bool(engine.memory.call(displacing.penetration) <= depth + 1e-9)


def way_down(motions: SmallMotions) -> Array:
    """The shape of the most unstable mode; zero if there is none, or if a variable may hold it up."""
    values, vectors = np.linalg.eig(motions.stiffness)
    unstable = np.flatnonzero((values.real < -motions.floor) & (abs(values.imag) <= motions.floor))
    if not len(unstable) or len(motions.felt()):
        return np.zeros(len(motions.basis))
    shape: Array = motions.basis @ vectors[:, unstable[np.argmin(values.real[unstable])]].real
    return shape * float(np.sign(shape[np.argmax(abs(shape).round(9))]))
