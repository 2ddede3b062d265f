"""The files on the host that a studio may touch: the scene that it was started on, and the draft of the work on it."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from atwood.base.errors import InputError
from atwood.base.files import save
from atwood.base.text import decoded
from atwood.scene.document import Document
from atwood.scene.files import read_json, write_json
from atwood.scene.loose_json import has_comments
from atwood.schema.declared import Data


def editable(data: Any) -> Data:
    """Refuses what lacks the structure of a scene. Mistakes in its values are left for the studio to show in place.

    Kinds and names come back in their one spelling, which is all that the browser knows.
    """
    return Document.read(data).written()


class HostFiles:
    def __init__(self, file: Path | None) -> None:
        from platformdirs import user_state_path  # the browser edition has no such folder

        self.file = file
        self.key = hashlib.sha256(bytes(file.resolve()) if file else b"").hexdigest()[:16]
        self._draft = user_state_path("atwood") / "drafts" / f"{self.key}.json"

    def scene(self) -> Data | None:
        return editable(read_json(self.file)) if self.file and self.file.exists() else None

    def stamp(self) -> str:
        """Changes whenever the file does."""
        with suppress(OSError):
            return hashlib.sha256(self.file.read_bytes()).hexdigest()[:16] if self.file else ""
        return ""

    def save(self, scene: Data, stamp: str | None) -> Data:
        """With a stamp, it first asks about whatever would be lost."""
        if self.file is None:
            raise InputError("this studio was started without a file; download the scene instead")
        if stamp is not None and (now := self.stamp()):
            if now != stamp:
                return {"doubt": "has changed on disk since it was opened here"}
            if has_comments(decoded(self.file.read_bytes())):
                return {"doubt": "has comments, which saving would remove"}
        write_json(self.file, editable(scene))
        return {"stamp": self.stamp()}

    def draft(self) -> Any:
        with suppress(OSError, ValueError):
            return json.loads(self._draft.read_bytes())

    def keep(self, draft: Any) -> None:
        with suppress(OSError):  # saving then says why
            self._draft.parent.mkdir(parents=True, exist_ok=True)
        save(self._draft, json.dumps(draft).encode())
