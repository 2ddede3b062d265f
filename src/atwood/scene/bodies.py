"""Lowers a scene's bodies. In a large scene most differ only in how they start, and share the rest of the work."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from operator import itemgetter

from atwood.kinds.body import Body
from atwood.kinds.material import Stuff
from atwood.lowering.parts import Part, Pose
from atwood.lowering.scene import LoweredScene
from atwood.lowering.seams import join_group, join_surfaces
from atwood.schema.fields import vector
from atwood.schema.problems import within

START = ("position", "angle", "velocity", "spin")
build_of = itemgetter(*(name for name in Body.model_fields if name not in (*START, "shape", "extra")))


@dataclass(slots=True)
class Pattern:
    """The first free body of a build, resolved and lowered."""

    body: Body
    part: Part
    centre: complex | None = None  # of mass, in its frame

    def repeat(self, name: str, written: Body, lowered: LoweredScene) -> tuple[Body, Part]:
        if self.centre is None:
            assert self.body.shape
            self.centre = self.body.centre(self.body.shape.geometry())
        own = {field: getattr(written, field) for field in (*START, "extra")}
        body = written.having(vars(self.body) | own | lowered.values.changes(written, START))
        frame = Pose(vector(body.position), float(body.angle))
        return body, replace(
            self.part,
            name=name,
            tags=self.part.tags._replace(name=name),
            pose=Pose(frame.point(self.centre), frame.angle),
            velocity=vector(body.velocity),
            spin=float(body.spin),
            immersions=[],
            settings=dict(self.part.settings),
        )


def lower_bodies(
    bodies: Mapping[str, Body], lowered: LoweredScene, materials: Mapping[str, Stuff]
) -> dict[str, tuple[Body, Part]]:
    found, patterns = {}, dict[Hashable, Pattern]()
    for name, written in bodies.items():
        with within("bodies", name):
            build = key_of(written)
            if pattern := patterns.get(build):
                body, part = pattern.repeat(name, written, lowered)
            else:
                body = lowered.values.resolve(written)
                part = body.lower(lowered, name, materials)
                if build and part.turns:
                    patterns[build] = Pattern(body, part)
            found[name] = body, lowered.add(part)
    join_surfaces(lowered.parts)
    convoys = defaultdict(list)
    for body, part in found.values():
        if body.motion and not body.motion.angle:
            convoys[body.motion.x, body.motion.y].append(part)
    for parts in convoys.values():
        join_group([(part, part.pose) for part in parts])
    return found


def key_of(body: Body) -> Hashable:
    """Equal for shaped bodies that differ only in how they start. None if it cannot be told."""
    key = body.shape and (*vars(body.shape).values(), build_of(vars(body)))
    try:
        hash(key)
    except TypeError:  # an `extra` may hold anything
        return None
    return key
