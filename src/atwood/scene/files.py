"""Reads and writes the JSON text of scene files."""

import codecs
import json
import re
from pathlib import Path
from typing import Any

from atwood.base.errors import InputError
from atwood.base.files import save

MOST_BYTES = 256 << 20


def read_json(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check the path") from None
    if len(content) > MOST_BYTES:
        raise InputError(f"{path}: larger than {MOST_BYTES >> 20} MiB; check that it is a scene file")
    try:
        return json.loads(decoded(content), object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}, column {error.colno}: {slip(error)}") from None
    except RecursionError:
        raise InputError(f"{path}: nested too deeply; flatten it") from None
    except (InputError, ValueError) as error:
        raise InputError(f"{path}: {error}") from None


def decoded(content: bytes) -> str:
    encoding = json.detect_encoding(content)
    try:
        return codecs.decode(content, encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not {encoding.upper()} text; save the file as UTF-8") from None


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise InputError(f'"{key}" is given twice in one object; rename or remove one')
        found[key] = value
    return found


def slip(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not error.doc.strip():
        return 'the file is empty; a scene starts with {"format": 1'
    if after.startswith(("//", "/*", "#")):
        return 'JSON has no comments; remove it, or put the note under "extra"'
    if (before.endswith(",") and after.startswith(("}", "]"))) or re.match(r",\s*[}\]]", after):
        return "JSON has no comma before a closing bracket; remove it"
    if before[-1:].isdigit() and after[:1].isalpha():
        return 'a number with a unit is text; put it in quotes, as in "2 kg"'
    return f"not valid JSON ({error.msg[0].lower()}{error.msg[1:]}); check the brackets, commas and double quotes here"


def write_json(path: Path, data: Any) -> None:
    save(path, (laid_out(data, "") + "\n").encode("utf-8", "backslashreplace"))


def laid_out(data: Any, indent: str) -> str:
    """JSON as people write it: whatever fits on a line stays on one."""
    line = json.dumps(data, ensure_ascii=False, allow_nan=False)
    if len(indent) + len(line) <= 100 or len(indent) > 6 or not isinstance(data, dict):
        return line
    inner = indent + "  "
    items = (f"{inner}{json.dumps(key, ensure_ascii=False)}: {laid_out(value, inner)}" for key, value in data.items())
    return "{\n" + ",\n".join(items) + f"\n{indent}}}"
