"""Free-body diagrams as a textbook draws them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from atwood.base.errors import InputError
from atwood.geometry.points import pair
from atwood.lowering.bars import Bar
from atwood.scene.model import Model
from atwood.schema.declared import Data
from atwood.simulation.engine import Engine
from atwood.simulation.forces import free_body
from atwood.simulation.free_bodies import AppliedForce, FreeBody
from atwood.simulation.internal_forces import internal_forces

SLENDER = 3  # a body that is this many times as long as it is wide is a bar


def diagram(engine: Engine, name: str) -> FreeBody:
    body = free_body(engine, engine.model.part(name))
    return replace(body, forces=tuple(named(engine, each) for each in gathered(body.forces)))


def along_bar(engine: Engine, name: str) -> Data | None:
    """Its internal forces, if it is a bar, and they are known."""
    with suppress(InputError):
        if bar := bar_of(engine.model, name):
            forces = internal_forces(engine, bar)
            return {"start": forces.start} | {each: column.tolist() for each, column in forces.items()}
    return None


@lru_cache(1)
def bar_of(model: Model, name: str) -> Bar | None:
    bar = Bar.of(model.part(name))
    is_cut = any(each["body"] == bar.part.index for each in model.lowered.sections)
    return bar if is_cut or 0 < SLENDER * bar.width <= bar.end - bar.start else None


def named(engine: Engine, force: AppliedForce) -> AppliedForce:
    """A tension that is negative is known by its own name."""
    mounted = engine.model.elements.get(force.source) if force.role == "tension" else None
    tension = mounted.measures.get("tension") if mounted else None
    return replace(force, role="compression") if tension and engine.value(tension) < 0 else force


def gathered(forces: Sequence[AppliedForce]) -> Iterator[AppliedForce]:
    """A face touches at its two ends. Their parallel forces become one, on the line where the moment is the same."""
    groups: defaultdict[object, list[AppliedForce]] = defaultdict(list)
    for index, each in enumerate(forces):
        at_contact = each.role in ("normal", "friction", "rolling resistance")
        groups[(each.source, each.role) if at_contact else index].append(each)
    for group in groups.values():
        vectors = [complex(*each.force) for each in group]
        size = sum(map(abs, vectors))
        if len(group) == 1 or abs(sum(vectors)) < size * (1 - 1e-14):
            yield from group
            continue
        shares = [abs(vector) / size if size else 1 / len(group) for vector in vectors]
        yield replace(
            group[0],
            force=pair(sum(vectors)),
            point=pair(sum(share * complex(*each.point) for share, each in zip(shares, group, strict=True))),
            torque=sum(each.torque for each in group),
            unique=all(each.unique for each in group),
        )
