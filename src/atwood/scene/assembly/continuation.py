"""Ways to solve a mechanism's equations. All but `descend` keep to the branch that they start on."""

from collections.abc import Callable

import numpy as np
from numpy.linalg import norm

from atwood.scene.assembly.linkage import Equations
from atwood.scene.assembly.sparse import Array, Jacobian

LARGEST_TURN = 0.25  # rad, in one step: a longer one might land on another branch
CONTRACTION = 0.4  # each of Newton's corrections must be this much smaller than the last
CLOSE = 1e-3  # of a step: how near the path it must end
CROSSING = 3e-3  # of the size: so short a step may pass a singular pose, as a parallelogram does when it lies flat
LANDING = 8.0  # but it must not end this many times nearer to one, where the branches cannot be told apart
SHORTEST, MOST_STEPS = 1e-8, 4000  # of a path
MOST_DESCENTS, MOST_SLIDES = 150, 60


def turn_of(equations: Equations, step: Array) -> float:
    return float(abs(step / equations.scale)[2::3].max(initial=0.0))


def step_to(equations: Equations, state: Array, residuals: Array, lead: Array | None = None) -> Array | None:
    """Newton's method for these residuals, after a first step `lead`. None if it strays, or may have changed branch."""
    now, jacobian = equations.at(state)
    first, start = jacobian, state
    step = jacobian.solve(residuals - now) if lead is None else lead
    if not turn_of(equations, step) <= LARGEST_TURN:
        return None
    enough = max(CLOSE * min(float(norm(step)), equations.size), equations.tolerance(state))
    while norm(step) > enough:
        state = state + step / equations.scale
        now, jacobian = equations.at(state)
        last, step = step, jacobian.solve(residuals - now)
        if not norm(step) <= max(CONTRACTION * float(norm(last)), enough):
            return None
    state = state + step / equations.scale
    is_short = abs((state - start) * equations.lengths).max(initial=0.0) < CROSSING * equations.size
    return state if change_between(first, jacobian) < (LANDING if is_short else 1.0) else None


def change_between(before: Jacobian, after: Jacobian) -> float:
    """How far an eigenvalue of J₁⁺·J₀ is from 1, by power iteration. Across a singular pose, one is negative."""
    vector = np.sin(np.arange(1, before.pattern.shape[1] + 1) ** 2)
    for _ in range(4):
        vector = vector / (norm(vector) or 1.0)
        vector = after.solve(before.times(vector) - after.times(vector))
    return float(norm(vector))


def follow(equations: Equations, state: Array, first: Array, last: Array) -> Array | None:
    """Change the residuals steadily from the first to the last, and the state with them. None if the path ends."""
    done, stride = 0.0, 1.0
    for _ in range(MOST_STEPS):
        share = min(done + stride, 1.0)
        moved = step_to(equations, state, first + share * (last - first))
        if moved is not None and share == 1.0:
            return moved
        if moved is not None:
            state, done, stride = moved, share, 1.5 * stride
        elif (stride := (share - done) / 2) < SHORTEST:
            break
    return None


def descend(equations: Equations, state: Array, damping: float = 0.0, softness: Array | float = 1.0) -> Array:
    """Levenberg and Marquardt's method: to the nearest minimum of Σ residual² / softness."""
    residuals, jacobian = equations.at(state)
    cost, rounding = (residuals**2 / softness).sum(), 1e-4 * equations.tolerance(state)
    for _ in range(MOST_DESCENTS):
        step = jacobian.solve(-residuals, np.full(len(residuals), damping) * softness)
        if not abs(step).max(initial=0.0) > rounding:
            break
        tried = equations.at(state + step / equations.scale)
        if (new := (tried[0] ** 2 / softness).sum()) < cost:
            state, (residuals, jacobian), gain, cost = state + step / equations.scale, tried, cost - new, new
            damping /= 3
            if gain < 1e-9 * cost:
                break
        elif abs(residuals).max() <= equations.tolerance(state):
            break
        else:
            damping = max(4 * damping, 1e-6)
    return state


def slide(
    equations: Equations,
    state: Array,
    cost: Callable[[Array], float],
    heading: Callable[[Array, Jacobian], Array],
    precision: float,
) -> Array:
    """Lower a cost while the equations hold. `heading` gives a step that they leave free."""
    least, share, zeros = cost(state), 1.0, np.zeros(len(equations.conditions))
    for _ in range(MOST_SLIDES):
        step = heading(state, equations.at(state)[1])
        share = min(2 * share, 1.0, 0.99 * LARGEST_TURN / (turn_of(equations, step) or 1e-9))
        while share * norm(step) > precision * equations.size:
            moved = step_to(equations, state, zeros, share * step)
            moved = None if moved is None else descend(equations, moved)
            if moved is not None and equations.hold(moved) and (new := cost(moved)) < least:
                state, least = moved, new
                break
            share /= 2
        else:
            break
    return state


def nearest(equations: Equations, state: Array, to: Array) -> Array:
    """Move the mechanism, as far as it is free, to where it is nearest to another state."""

    def offset(each: Array) -> Array:
        return np.asarray((to - each) * equations.scale)

    return slide(
        equations, state, lambda each: float(norm(offset(each))), lambda each, at: at.free_part(offset(each)), 1e-9
    )
