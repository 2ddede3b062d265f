"""The methods for other programs' files. A refusal comes with the choices that might mend it, for the dialog.

The readers are imported when they are first wanted, since the browser edition would otherwise start later.
"""

from pydantic import Base64Bytes

from atwood.base.errors import InputError
from atwood.schema.declared import Data
from atwood.studio.stage import picture


def open_data(name: str, content: Base64Bytes, answers: dict[str, str]) -> Data:
    from atwood.tables.doubts import Doubts
    from atwood.tables.reading import read_columns

    doubts = Doubts(answers)
    try:
        columns, refusal = [column._asdict() for column in read_columns(name, content, doubts)], None
    except InputError as error:
        columns, refusal = [], None if any(each.taken is None for each in doubts.met.values()) else str(error)
    met = [each._asdict() | {"options": list(each.options.items())} for each in doubts.met.values()]
    return {"columns": columns, "refusal": refusal, "doubts": met, "notes": doubts.remarks}


def import_file(
    name: str, content: Base64Bytes, unit: str | None, taken: list[str], layers: list[str] | None, without: list[str]
) -> Data:
    """The browser shows what came of it, and so a drawing without a unit can be given a likely one."""
    from atwood.importing.draft import Draft, NoUnit
    from atwood.importing.reading import imported

    draft, result, refusal = Draft(taken, layers, without), None, None
    try:
        try:
            scene, notes = imported(content, name, unit, draft)
        except NoUnit:
            draft.note("it names no unit, so millimetres were taken")
            scene, notes = imported(content, name, "mm", draft)
        result = {"scene": scene.to_dict(), "notes": notes, "picture": picture(scene._model())}
    except InputError as error:
        refusal = str(error)
    return {
        "result": result,
        "refusal": refusal,
        "layers": list(draft.layers),
        "figures": list(draft.offered().items()),
    }
