"""Bounds a run's error by a second, finer run."""

import math

import numpy as np
from numpy.typing import NDArray

from atwood.base.units import parse_unit
from atwood.kernel.limits import TOUCH
from atwood.kernel.records import BodyType
from atwood.scene.document import FINEST_TOLERANCE
from atwood.scene.model import Model
from atwood.scene.scene import Scene
from atwood.simulation.engine import Engine

Series = NDArray[np.float64]

FINER = 100  # times the tolerance
MARGIN = 2.0  # the error over the runs' difference: about 1 at a high order, and 2 at the first
SHARED = 1e-12  # of a measure's scale: round-off, which two runs can have in common
SUDDEN = 10 * TOUCH  # the same after an event, or an impact, whose gap a grazing path magnifies
FAILS = "do not trust this result, as the finer run that checks it fails"


def finer_scene(model: Model) -> Scene:
    """The same at half the step, and a hundredth of the tolerance."""
    finer = {"step": model.step / 2, "tolerance": max(model.tolerance / FINER, FINEST_TOLERANCE)}
    return Scene._holding(model.document.model_copy(update={"world": model.document.world.model_copy(update=finer)}))


def scale_of(engine: Engine, unit: str) -> float:
    """The usual size of a quantity in this unit, from the scene's masses, lengths and speeds so far."""
    bodies, constraints = (
        engine.memory["bodies"],
        engine.memory["constraints"][: engine.memory.model["joint_constraints"]],
    )
    moving = bodies[(bodies["type"] != BodyType.FIXED) & ~bodies["massless"]]
    if not len(moving):
        return 0.0
    state, now = moving["state"], moving["now"]
    turning = np.sqrt(moving["inertia"] / np.where(moving["mass"] > 0, moving["mass"], np.inf))
    speeds = abs(state["average_velocity"]) + turning * abs(state["average_spin"]) + state["variation"]
    lengths = abs(now["position"]), turning, abs(constraints["coordinate"]["offset"])
    length = max(float(each.max(initial=0.0)) for each in lengths)
    speed = max(float(speeds.max()), float(abs(now["velocity"]).max()), math.sqrt(abs(engine.model.gravity) * length))
    if not speed or not length:
        return 0.0
    bases = float(moving["mass"].max()) or 1.0, length, length / speed
    powers = parse_unit(unit).dimension.exponents if unit else ()
    return math.prod(base ** float(power) for base, power in zip(bases, powers, strict=False))


def least_error(engine: Engine, unit: str, peak: float) -> float:
    """What two runs can share: round-off, and the thresholds of touching and of slipping once those have mattered."""
    share = SUDDEN if engine.progress["impacts"] or engine.progress["events"] else SHARED
    return share * max(peak, scale_of(engine, unit))


def error_bounds(engine: Engine, unit: str, coarse: Series, fine: Series) -> Series:
    """For each sample. The largest difference so far counts, since the two runs may cross.

    One sample alone does not raise that: it may have fallen before an impact in one run, and after it in the other.
    One that has no value has no bound, and one that has a value only in the first run cannot be trusted at all.
    """
    difference = np.nan_to_num(abs(coarse - fine))
    lasting = np.minimum(difference, np.append(difference[1:], np.inf))
    bounds: Series = MARGIN * np.maximum(difference, np.maximum.accumulate(lasting))
    bounds += least_error(engine, unit, float(np.nan_to_num(abs(coarse)).max(initial=0.0)))
    return np.where(np.isnan(coarse), np.nan, np.where(np.isnan(fine), np.inf, bounds))
