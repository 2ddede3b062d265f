"""The friction that truly holds where a body touches others, whichever fields and tables it has come from."""

from typing import Any

from atwood.kernel.records import SLIDING
from atwood.kinds.presets import friction_between
from atwood.simulation.contacts import contact_constraints
from atwood.simulation.engine import Engine


def surfaces(engine: Engine, name: str) -> list[dict[str, Any]]:
    engine.observe()
    part, found = engine.model.part(name), {}
    touching = engine.memory["contacts"]["touching"][: engine.progress["contacts"]]
    constraints = contact_constraints(engine)[touching, SLIDING]
    for constraint in constraints[
        (constraints["coordinate"]["a"] == part.index) | (constraints["coordinate"]["b"] == part.index)
    ]:
        other = engine.model.lowered.parts[constraint["coordinate"]["a"] + constraint["coordinate"]["b"] - part.index]
        static, kinetic, note = float(constraint["friction"]), float(constraint["kinetic_friction"]), ""
        if part.tags.preset and other.tags.preset:
            entry = friction_between(part.tags.preset, other.tags.preset)
            words = [entry.source and f"From {entry.source}.", entry.estimate and f"An estimate: {entry.estimate}."]
            note = " ".join(filter(None, words)) if entry[:2] == (static, kinetic) else ""
        found[other.label] = {"other": other.label, "static": static, "kinetic": kinetic, "note": note}
    return list(found.values())
