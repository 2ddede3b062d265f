"""Puts the pieces of a body in its place in a document, and hands each element to the right one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count, product
from typing import Annotated

from atwood.base.errors import InputError
from atwood.geometry.edges import encloses
from atwood.geometry.points import pair
from atwood.geometry.regions import SAME
from atwood.kinds.cutting import Fragment, cut, fragments
from atwood.lowering.parts import Part, Pose
from atwood.scene.document import BodyState, Document, State
from atwood.scene.editing import copied
from atwood.scene.model import Model
from atwood.schema.declared import Declared
from atwood.schema.fields import Pair, Point, vector
from atwood.schema.problems import within
from atwood.schema.values import Values

Place = tuple[float | str, float | str]
Poses = dict[str, tuple[float, float, float]]


class Knife(Declared):
    start: Annotated[Pair, Point("A point of the cut.")]
    end: Annotated[Pair, Point("Another.")]


@dataclass(frozen=True, slots=True)
class Pieces:
    fragments: Mapping[str, Fragment]

    @property
    def shares(self) -> dict[str, float]:
        return {name: fragment.share for name, fragment in self.fragments.items()}

    def nearest(self, point: complex) -> str:
        """A point on the cut itself goes with the larger piece."""
        gaps = {
            name: 0.0 if encloses(each.loops[0], point) else each.distance(point)
            for name, each in self.fragments.items()
        }
        margin = min(gaps.values()) + 1e-9 * max(abs(each.centre) for each in self.fragments.values())
        return next(name for name, gap in gaps.items() if gap <= margin)


def sliced(model: Model, source: Document, name: str, start: Place, end: Place) -> tuple[Document, list[str]]:
    """`source` is the model's document, perhaps with a later state. The line is where the body stands in that."""
    part = model.part(name)
    name, body = part.name, model.bodies[part.name][0]
    knife = Knife.read({"start": start, "end": end}, "slice")
    with within("slice"):
        knife = Values(model.scope, model.parameters.values).resolve(knife)
        pose, along = model.poses(source.state)[part.index], vector(knife.end) - vector(knife.start)
        if not along:
            raise InputError("its two points are the same; give two points of the line")
        if not (body.shape and part.hull.edges):
            raise InputError(
                f'"{name}" is a particle, a plane or an open curve, with no outline to cut; name another body'
            )
        if name in model.drawn and not source.state:
            raise InputError(f'"{name}" is assembled away from where it is drawn; cut it during a run instead')
        geometry = body.shape.geometry()
        centre = body.centre(geometry)
        line = (vector(knife.start) - pose.centre) / pose.rotor, along / abs(along) / pose.rotor
        found = fragments(part, geometry.moved(-centre).layers, *line)
        if not found:
            raise InputError(f'the line does not pass through "{name}"; move it onto the body')
    document = copied(source)
    taken = {*document.parameters, *document.bodies, *document.elements}
    pieces = Pieces(dict(zip(names_for(name, len(found), taken), found, strict=True)))
    bodies, slowing = cut(source.bodies[name], part, found, centre)
    document.bodies.update(zip(pieces.fragments, bodies, strict=True))
    for other, element in source.elements.items():
        if name in element.bodies().values():
            builder = model.elements[other].builder
            ends = {field: model.end_of(end.part, other) for field, end in builder.ends.items()}
            with within("elements", other):
                copies = element.divided(name, replace(builder, ends=ends), pieces)
            document.elements.update(zip(names_for(other, len(copies), taken), copies, strict=True))
    if any(name in (each.a, each.b) for each in source.pairs):
        share_pairs(document, name, pieces)
    if state := document.state:
        share_motion(state, name, pieces, slowing)
        if any(saved.route for saved in state.elements.values()):
            stateless = Model(document.model_copy(update={"state": None}), state.parameters, as_drawn=True)
            share_routes(state, part, source, stateless, pieces)
        if isinstance(state.solver, dict):
            contacts = [each for each in state.solver.get("contacts", ()) if name not in each[:2]]
            touches = [each for each in state.solver.get("soft_contacts", ()) if name not in each[:3]]
            vars(state)["solver"] = state.solver | {"contacts": contacts, "soft_contacts": touches}
    return document, list(pieces.fragments)


def names_for(name: str, wanted: int, taken: set[str]) -> list[str]:
    fresh = (each for number in count(2) if (each := f"{name}_{number}") not in taken)
    names = [name, *(next(fresh) for _ in range(wanted - 1))]
    taken.update(names)
    return names


def share_pairs(document: Document, name: str, pieces: Pieces) -> None:
    vars(document)["pairs"] = tuple(
        each.model_copy(update={"a": a, "b": b})
        for each in document.pairs
        for a, b in product(*(pieces.fragments if end == name else [end] for end in (each.a, each.b)))
    )


def share_motion(state: State, name: str, pieces: Pieces, slowing: float) -> None:
    if whole := state.bodies.get(name):
        pose, spin = Pose(complex(*whole.centre), whole.angle), slowing * whole.spin
        for piece, fragment in pieces.fragments.items():
            velocity = complex(*whole.velocity) + 1j * spin * pose.rotor * fragment.centre
            centre = pose.point(fragment.centre)
            state.bodies[piece] = BodyState(centre=pair(centre), angle=pose.angle, velocity=pair(velocity), spin=spin)
    vars(state)["assembled"] = share_pose(state.assembled, name, pieces)
    for other, saved in state.elements.items():
        if name in saved.drawn:
            state.elements[other] = saved.model_copy(update={"drawn": share_pose(saved.drawn, name, pieces)})


def share_pose(poses: Poses, name: str, pieces: Pieces) -> Poses:
    if name not in poses:
        return poses
    pose = Pose(complex(*poses[name][:2]), poses[name][2])
    return poses | {piece: (*pair(pose.point(each.centre)), pose.angle) for piece, each in pieces.fragments.items()}


def share_routes(state: State, whole: Part, before: Document, after: Model, pieces: Pieces) -> None:
    """A cable stays on each corner that it had caught on, unless the cut has flattened that."""

    def corner_at(number: int) -> dict[str, object]:
        point, radius = whole.corners[number]
        for piece in map(after.part, pieces.fragments):
            for corner, (local, rounding) in enumerate(piece.corners):
                if abs(local - piece.origin - point + whole.origin) + abs(rounding - radius) < SAME * whole.size:
                    return {"body": piece.name, "corner": corner}
        return {}

    for name, saved in state.elements.items():
        if any(bend.body == whole.name for bend in saved.route):
            stops = zip(*(each.elements[name].bodies().values() for each in (before, after.document)), strict=True)
            filter_heirs, route = (new for old, new in stops if old == whole.name), []
            for bend in saved.route:
                if bend.body != whole.name:
                    route.append(bend)
                elif moved := {"body": next(filter_heirs)} if bend.corner is None else corner_at(bend.corner):
                    route.append(bend.model_copy(update=moved))
            state.elements[name] = saved.model_copy(update={"route": route})
