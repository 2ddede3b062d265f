"""A run as a moving picture."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from atwood.base.errors import InputError
from atwood.figure.layout import Layout
from atwood.figure.marks import Arrow, Mark
from atwood.figure.page import Page
from atwood.figure.poses import Poses
from atwood.figure.video import FRAME_RATES, check_video, video
from atwood.figure.view import Shot
from atwood.scene.model import MOST_LABELS
from atwood.schema.fields import NotANumber, Quantity, number, shown
from atwood.schema.values import Values
from atwood.simulation.liquids import carried_liquid
from atwood.simulation.simulation import Simulation

SHORTEST, LONGEST = 1.0, 20.0  # seconds of playing, unless a speed is given
MOST_FRAMES = 15_000
MOST_POSES = 3_000_000  # over all frames, which are held at once

Report = Callable[[float], object]


def video_format(path: Path) -> str:
    if path.suffix.lower() not in FRAME_RATES:
        raise InputError(f"cannot animate to {path}; give a name that ends in .gif or .mp4")
    return path.suffix.lower()


def usual_speed(span: float, longest: float = LONGEST) -> float:
    """The round speed nearest to 1 at which so many seconds play for neither too short nor too long."""
    speeds = (float(f"{digit}e{power}") for power in range(-30, 30) for digit in (1, 2, 5))
    fitting = (speed for speed in speeds if SHORTEST <= span / speed <= longest)
    return min(fitting, key=lambda speed: abs(math.log(speed)), default=1.0)


def given_speed(given: object) -> float:
    """A ratio of times, such as 0.5, "1/4" or a pint quantity."""
    with suppress(InputError, NotANumber):
        written = number(given)
        speed = float(Values({}, {}).number(written, Quantity("", "")) if isinstance(written, str) else written)
        if speed > 0:
            return speed
    raise InputError(f"speed: {shown(given)} does not fit; give a number above 0, such as 0.5 for half speed")


def animated(
    simulation: Simulation,
    end: float,
    suffix: str,
    speed: float | str | None,
    width: int,
    height: int,
    labels: bool,
    report: Report = lambda _: None,
) -> bytes:
    """The file of a run from the present time until `end`."""
    model, start = simulation._engine.model, simulation.time
    speed = usual_speed(end - start) if speed is None else given_speed(speed)
    gap = speed / FRAME_RATES[suffix]
    intervals, most = (end - start) / gap, min(MOST_FRAMES, MOST_POSES // len(model.lowered.parts))
    if intervals > most:
        raise InputError(f"speed: {speed:g} makes {intervals:.6g} frames, and the most is {most}; give a higher speed")
    times = np.minimum(start + gap * np.arange(math.ceil(intervals - 1e-9) + 1), end).tolist()
    layout = Layout(width, height, model.document.title, labels and len(model.bodies) <= MOST_LABELS)
    check_video(suffix, len(times), width, height)

    # The view must hold the whole motion, so nothing is drawn until the run is over.
    shots, known = [], dict[Mark, Mark]()
    places, pace = max(0, -math.floor(math.log10(gap))), "" if speed == 1 else f"  ({speed:g} × real time)"
    for time in times:
        simulation._engine.sample(np.array([time]), [], lambda _: None)
        marks, poses = model.drawing(simulation._document().state)
        marks = [known.setdefault(mark, mark) for mark in marks if not is_velocity(mark)]
        marks += carried_liquid(simulation._engine)
        shots.append(Shot(marks, Poses(poses), f"t = {time:.{places}f} s{pace}"))
        report(len(shots) / len(times) / 2)

    def pages() -> Iterator[Page]:
        for count, page in enumerate(layout.pages(shots), 1):
            yield page
            report((1 + count / len(shots)) / 2)

    return video(suffix, pages(), int(width), int(height))


def is_velocity(mark: Mark) -> bool:
    """Such an arrow has no scale. It tells a still picture what the motion itself shows."""
    return isinstance(mark, Arrow) and mark.role == "velocity"
