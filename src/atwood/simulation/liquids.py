"""The liquid that bodies carry in their hollows, as marks."""

from atwood.figure.marks import Outline
from atwood.lowering.parts import Pose
from atwood.lowering.waterlines import puddles
from atwood.simulation.engine import Engine


def carried_liquid(engine: Engine, pool: str | None = None) -> list[Outline]:
    """From one pool, or from all."""
    marks = []
    for immersion in engine.model.lowered.immersions:
        if immersion.is_vessel and pool in (None, immersion.owner):
            body = engine.memory["bodies"][immersion.part.index]
            contents, pose = (
                body["state"]["contents"],
                Pose(complex(body["now"]["position"]), float(body["now"]["angle"])),
            )
            if contents["area"] > 0 and contents["pool"] == immersion.settings["pool_number"]:
                found = puddles(immersion.hull, pose, complex(contents["down"]), float(contents["level"]))
                marks += [Outline(None, points, "liquid") for points in found]
    return marks
