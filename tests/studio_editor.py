"""The browser's functions that edit scenes, run in Deno, with the server's part played here."""

import json
import subprocess
from pathlib import Path

from pydantic_core import to_json

from atwood.studio.catalogue import catalogue
from atwood.studio.expressions import split_names

COMMAND = ["deno", "run", "--quiet", "--no-config", "--allow-env", Path(__file__).with_name("studio") / "editor.ts"]


class Editor:
    def __init__(self, process):
        self.process = process
        self.ask("declare", catalogue())

    def ask(self, *call):
        self.process.stdin.write(to_json(call, inf_nan_mode="null") + b"\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())

    def learn(self, scene):
        self.ask("learn", split_names(self.ask("unsplit", scene)))

    def __call__(self, name, scene, *more):
        """A function of a scene, or of a scene with its stage."""
        self.learn(scene.get("scene", scene))
        return self.ask(name, scene, *more)


def running_editor():
    with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Editor(process)
