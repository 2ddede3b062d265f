"""Levenberg and Marquardt's method, within bounds, for residuals that are costly and may fail."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from atwood.analysis.trials import Search
from atwood.analysis.varied import Varied
from atwood.analysis.work import Array

Residuals = Callable[[list[Array]], Search[list[Array | None]]]

# A difference step changes the result by this share of the data: far above the runs' errors, and yet linear.
CHANGE = 1e-4
SHORTEST, FIRST, LONGEST = 1e-10, 1e-5, 1e-2  # of a parameter's size
IDLE = 1e-4  # the share of that change which the longest step must reach, or the parameter has no effect
LEAP = 3.0  # sizes that a parameter may move in one iteration
NEGLIGIBLE = 1e-11  # of a size
NEAR, ARRIVED = 5.0, 0.03  # standard errors from the minimum, before a step
DEGENERATE = 1e-5  # a singular value of the normalised Jacobian


@dataclass
class Solution:
    point: Array
    residuals: Array
    steps: Array  # for differences, as shares of the sizes
    jacobian: Array = field(default_factory=lambda: np.zeros((0, 0)))
    converged: bool = False

    @property
    def cost(self) -> float:
        return float(self.residuals @ self.residuals)


@dataclass(frozen=True)
class Problem:
    residuals: Residuals
    varied: Varied
    signal: float  # the norm of the data, weighted as the residuals are
    rough: bool = False  # it is a stage on the way, with too few data to trust: each parameter is drawn to its start


def minimise(problem: Problem, start: Array, steps: Array | None = None) -> Search[Solution | None]:
    """None: the start itself fails. Differences are one-sided until the minimum is near."""
    (residuals,) = yield from problem.residuals([start])
    if residuals is None:
        return None
    now = Solution(start, residuals, np.full(len(start), FIRST) if steps is None else steps.copy())
    varied, damping, sides = problem.varied, 1e-5, 1
    for _ in range(8 if problem.rough else 100):
        now.jacobian = yield from differentiate(problem, now, sides)
        matrix, wanted = linearised(problem, now, now.jacobian)
        sizes = varied.sizes(now.point)
        low, high = np.maximum(varied.low - now.point, -LEAP * sizes), np.minimum(varied.high - now.point, LEAP * sizes)
        noise = np.sqrt(now.cost / len(now.residuals)) + NEGLIGIBLE * problem.signal
        distance = np.linalg.norm(matrix @ bounded_step(matrix, wanted, DEGENERATE**2, low, high)) / noise
        better = None
        while not better and damping < 1e6:
            step = bounded_step(matrix, wanted, damping, low, high)
            if (abs(step) <= NEGLIGIBLE * sizes).all():
                break
            point = np.clip(now.point + step, varied.low, varied.high)
            (found,) = yield from problem.residuals([point])
            if found is not None and found @ found < now.cost:
                better, damping = Solution(point, found, now.steps, now.jacobian), max(damping / 30, DEGENERATE**2)
            elif distance < ARRIVED:  # what is left to gain is lost in the runs' own error
                break
            elif found is not None or not (yield from fence_in(problem, now.point, point, low, high)):
                damping = max(10 * damping, 1e-3)
        now, damping = better or now, damping if better else 1e-5
        if (problem.rough or sides == 2) and (not better or distance < (NEAR if problem.rough else ARRIVED)):
            now.converged = True
            break
        sides = 2 if not problem.rough and (distance < NEAR or not better) else sides
    return now


def linearised(problem: Problem, now: Solution, jacobian: Array) -> tuple[Array, Array]:
    """The best step makes matrix @ step nearest to the second."""
    if not problem.rough:
        return jacobian, -now.residuals
    pull = np.sqrt(now.cost / len(now.residuals)) / problem.varied.sizes(problem.varied.start)
    return np.vstack([jacobian, np.diag(pull)]), -np.append(now.residuals, pull * (now.point - problem.varied.start))


def bounded_step(matrix: Array, wanted: Array, damping: float, low: Array, high: Array) -> Array:
    """A parameter that would leave its bounds is held at them, the first to arrive first, and the rest solved again."""
    norms = np.linalg.norm(matrix, axis=0)
    step, free = np.zeros(len(norms)), norms > 0
    while free.any():
        step[free] = 0.0
        left, values, right = np.linalg.svd(matrix[:, free] / norms[free], full_matrices=False)
        step[free] = (wanted - matrix @ step) @ left * values / (values**2 + damping) @ right / norms[free]
        held = np.clip(step, low, high)
        if (held == step).all():
            break
        first = np.argmin(np.divide(held, step, out=np.ones(len(step)), where=held != step))
        step[first], free[first] = held[first], False
    return step


def fence_in(problem: Problem, start: Array, failed: Array, low: Array, high: Array) -> Search[bool]:
    """Narrows the bounds of each parameter whose move fails by itself, so that it does not hold up the others."""
    moved = np.flatnonzero(start != failed)
    alone = [np.where(np.arange(len(start)) == k, failed, start) for k in moved]
    outcomes = (yield from problem.residuals(alone)) if len(moved) > 1 else [None] * len(moved)
    guilty = [k for k, outcome in zip(moved, outcomes, strict=True) if outcome is None]
    for k in guilty:  # most fields end at zero
        reach = -0.9 * start[k] if start[k] * failed[k] <= 0 else (failed[k] - start[k]) / 2
        (high if failed[k] > start[k] else low)[k] = reach
    return bool(guilty)


def differentiate(problem: Problem, now: Solution, sides: int) -> Search[Array]:
    """The Jacobian. A step that proves far too short or too long is taken again, and each is kept for the next time."""
    sizes, count = problem.varied.sizes(now.point), len(now.point)
    jacobian, pending = np.zeros((len(now.residuals), count)), np.arange(count)
    for _ in range(3):
        jacobian[:, pending] = yield from differences(problem, now, pending, now.steps * sizes, sides)
        effects = np.linalg.norm(jacobian, axis=0) * sizes / (CHANGE * problem.signal)
        used, now.steps = now.steps, 1 / np.clip(effects, 1 / LONGEST, 1 / SHORTEST)
        if not len(pending := np.flatnonzero(abs(np.log(now.steps / used)) > np.log(100))):
            break
    jacobian[:, effects * LONGEST < IDLE] = 0.0
    return jacobian


def differences(problem: Problem, now: Solution, which: NDArray[np.intp], steps: Array, sides: int) -> Search[Array]:
    """By the parabola through the point and two beside it, or by the line to one."""
    varied, offsets = problem.varied, []
    for k in which:
        room = [side for side in (1, -1, 2, -2) if varied.low[k] <= now.point[k] + side * steps[k] <= varied.high[k]]
        offsets += [(k, side * steps[k]) for side in room[:sides]]
    found = yield from problem.residuals([now.point + step * (np.arange(len(steps)) == k) for k, step in offsets])
    columns = []
    for k in which:
        match [
            (step, (other - now.residuals) / step)
            for (own, step), other in zip(offsets, found, strict=True)
            if own == k and other is not None
        ]:
            case [(a, first), (b, second)]:
                columns.append((b * first - a * second) / (b - a))
            case [(_, slope)]:
                columns.append(slope)
            case _:
                columns.append(np.zeros(len(now.residuals)))
    return np.column_stack(columns)


def covariance_of(jacobian: Array) -> tuple[Array, NDArray[np.bool_]]:
    """(JᵀJ)⁻¹, and which parameters take part in a change that the residuals do not feel. Theirs has no meaning."""
    norms = np.linalg.norm(jacobian, axis=0)
    norms[norms == 0] = 1.0
    _, values, right = np.linalg.svd(jacobian / norms, full_matrices=False)
    unfelt = values < DEGENERATE
    loose = np.linalg.norm(right[unfelt], axis=0) > 1e-3
    right[np.ix_(unfelt, ~loose)] = 0.0
    root = right / np.maximum(values, DEGENERATE)[:, None] / norms
    return root.T @ root, loose
