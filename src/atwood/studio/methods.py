"""What a browser may ask of its worker."""

from pydantic import Base64Bytes

from atwood.base.errors import InputError
from atwood.scene.document import PlainPair
from atwood.scene.files import from_bytes, laid_out
from atwood.scene.scene import Scene
from atwood.schema.declared import Data
from atwood.studio.analyst import Analyst
from atwood.studio.arranging import Arranger
from atwood.studio.expressions import split_names, value_of, with_unit
from atwood.studio.files import editable
from atwood.studio.forecast import Forecaster
from atwood.studio.imports import import_file, open_data
from atwood.studio.messages import Methods, verbs_of
from atwood.studio.session import Session
from atwood.studio.snapshots import Names


def engine_methods() -> Methods:
    """Those of a new session. None of them touches a user's file."""
    session = Session()
    running = session.load, session.frame, session.snapshots, session.check, Forecaster().forecast
    analyst = Analyst()
    analysing = analyst.settle, analyst.find_modes, analyst.fit, analyst.solve, analyst.go_on
    reading = split_names, with_unit, value_of
    return verbs_of(
        *running, *analysing, *reading, Arranger().arrange, cut, open_scene, open_data, import_file, spell, list_gallery
    )


def cut(scene: Data, bodies: Names, start: PlainPair, end: PlainPair) -> Data:
    """Of a scene at its start. A body that cannot be cut does not spare the others."""
    whole, refusals = Scene.from_dict(scene), []
    for body in bodies:
        try:
            whole.slice(body, start, end)
        except InputError as error:
            refusals.append(str(error))
    return {"scene": whole.to_dict(), "refusals": refusals}


def open_scene(name: str, content: Base64Bytes) -> Data:
    data = from_bytes(content, name)
    try:
        return editable(data)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def spell(scene: Data) -> str:
    """The text of a scene's file."""
    return laid_out(scene, "") + "\n"


def list_gallery() -> list[Data]:
    from atwood.studio import gallery  # it imports every benchmark

    return list(gallery.entries())
