"""Puts cables' waypoints into an engine, and reads them out."""

from collections.abc import Iterator
from itertools import count, pairwise
from typing import Any

from atwood.kernel.cables.routes import read_slack, set_slack
from atwood.kernel.records import NOTHING
from atwood.lowering.parts import Pose
from atwood.lowering.routes import Path, Route, Waypoint
from atwood.lowering.rows import Fields, table
from atwood.native.memory import Memory
from atwood.scene.document import Bend, State
from atwood.scene.model import Model


def thread_cables(model: Model, memory: Memory, state: State | None) -> None:
    """Follows the bodies' poses. The waypoints that the scene names come first in the table, then those caught."""
    routes = {name: mounted.builder.route for name, mounted in model.elements.items() if mounted.builder.route}
    poses, slacks = model.poses(state) if routes else [], {}
    rows: list[Fields] = [{} for route in routes.values() for _ in route.points]
    for cable, (name, route) in enumerate(routes.items()):
        points, path = model.route(name, state, poses)
        named, headings = count(route.first), iter(headings_of(points, path, poses))
        previous: Fields = {}
        for point in points:
            previous["next"] = index = next(named) if point.corner is None else len(rows)
            previous = fields_of(point) | {"cable": cable, "heading": 0.0 if point.lifted else next(headings)}
            rows[index : index + 1] = [previous]
            if point.lifted:
                set_aside(memory, point)
            elif point.constraints["strand"] != NOTHING:
                slacks[point.constraints["strand"]] = point.slack
    memory["waypoints"] = table("waypoints", rows)
    for strand, slack in slacks.items():
        memory.call(set_slack, strand, slack)


def fields_of(point: Waypoint) -> Fields:
    place = {"body": point.part.index, "anchor": point.anchor, "radius": point.sense * point.radius}
    nature = {"sense": point.sense, "named": point.corner is None, "corner": point.corner or 0, "holds": point.holds}
    return (
        place
        | nature
        | point.constraints
        | {"used": True, "next": NOTHING, "lifted": point.lifted, "friction": point.friction}
    )


def headings_of(points: list[Waypoint], path: Path, poses: list[Pose]) -> list[float]:
    """Of those that the cable lies on, as the kernel keeps them."""
    pairs = pairwise(point.part for point in points if not point.lifted)
    frames = [poses[start.index].angle if start is end else 0.0 for start, end in pairs]
    return [span.heading - frame for span, frame in zip(path.spans, frames, strict=True)] + [0.0]


def set_aside(memory: Memory, point: Waypoint) -> None:
    states = memory["constraints"]["state"]
    if point.constraints["strand"] != NOTHING:
        states["broken"][point.constraints["strand"]] = True
    if point.constraints["sag_body"] != NOTHING:
        states["broken"][point.constraints["strand"] + 1] = True
    if point.constraints["friction_constraint"] != NOTHING:
        states["engaged"][point.constraints["friction_constraint"]] = False


def waypoints_of(memory: Memory, route: Route) -> Iterator[Any]:
    index = route.first
    while index != NOTHING:
        yield memory["waypoints"][index]
        index = memory["waypoints"][index]["next"]


def bends_of(model: Model, memory: Memory, route: Route) -> list[Bend]:
    bends = []
    for point in waypoints_of(memory, route):
        fields: dict[str, Any] = {"body": model.lowered.parts[point["body"]].name}
        if point["strand"] != NOTHING and not point["lifted"]:  # the first has one, and reading it surveys them all
            fields["slack"] = memory.call(read_slack, int(point["strand"]))
        if point["sense"]:
            fields["sense"] = int(point["sense"])
            fields |= {"lifted": True} if point["lifted"] else {"wrap": float(point["wrap"])}
        if not point["named"]:
            fields["corner"] = int(point["corner"])
        bends.append(Bend.model_construct(**fields))
    return bends
