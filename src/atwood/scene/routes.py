"""A cable's waypoints as they stand in a saved state."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from atwood.lowering.parts import Part, Pose
from atwood.lowering.routes import Path, Route, Waypoint, trace
from atwood.scene.document import Bend
from atwood.schema.problems import FieldError


def saved_points(route: Route, bends: Sequence[Bend], parts: Mapping[str, Part]) -> list[Waypoint]:
    if not bends:
        return [replace(point) for point in route.points]
    named = [bend for bend in bends if bend.corner is None]
    fits = len(named) == len(route.points) and bends[0] is named[0] and bends[-1] is named[-1]
    points, waiting = [], iter(route.points)
    for bend in bends if fits else ():
        part = parts.get(bend.body)
        if bend.corner is None:
            point = replace(next(waiting), lifted=bend.lifted)
            fits = fits and point.part is part and bool(point.sense) == bool(bend.sense) >= bend.lifted
        elif part and bend.corner < len(part.corners) and bend.sense:
            point = Waypoint(part, *part.corners[bend.corner], corner=bend.corner)
        else:
            fits = False
            break
        points.append(replace(point, sense=bend.sense, wrap=bend.wrap, slack=bend.slack))
    if not fits:
        raise FieldError("route", "it does not fit the cable's path; remove it to thread the cable afresh")
    if is_wound(points, 0) and not points[1].slack:  # what is given for the tied end alone lies beyond its drum
        points[0].slack, points[1].slack = 0.0, points[0].slack
    return points


def is_wound(points: Sequence[Waypoint], index: int) -> bool:
    """Whether the span that leaves a waypoint is the whole of a strand that lies on a drum."""
    start, end = points[index : index + 2]
    drum = end if index == 0 and end.sense else start if index == len(points) - 2 else None
    return drum is not None and bool(drum.sense) and drum.holds and not drum.lifted and start.part is end.part


def fit_slack(route: Route, points: Sequence[Waypoint], poses: Sequence[Pose]) -> Path:
    """Make the strands' slacks add up to what the cable's length leaves, sharing any difference by their lengths."""
    lying = [point for point in points if not point.lifted]
    path = trace(lying, poses, as_drawn=False)
    spare = route.length - path.length - math.fsum(point.slack for point in lying[:-1] if point.holds)
    if abs(spare) > 1e-13 * route.length:
        holder, free = lying[0], [0.0 if is_wound(lying, i) else length for i, length in enumerate(path.lengths)]
        for point, length in zip(lying, free, strict=False):
            holder = point if point.holds else holder
            holder.slack += spare * (length / math.fsum(free) if any(free) else 1 / len(free))
    return path
