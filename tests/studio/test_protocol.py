"""The browser's types are those of protocol.py, and real replies fit them."""

import json
import subprocess
from pathlib import Path

from deno import find_deno_bin
from pydantic_core import to_json

from atwood.studio import page, typescript
from atwood.studio.messages import answer
from atwood.studio.methods import engine_methods

ROOT = Path(__file__).parents[2]
PROTOCOL = ROOT / "web/src/studio/model/protocol.ts"


def test_the_typescript_is_current():
    assert PROTOCOL.read_text(encoding="utf-8") == typescript.source(), typescript.__doc__


def replies(lesson):
    methods = engine_methods()

    def ask(method, **fields):
        return json.loads(answer(methods, f"{method} {json.dumps(fields)}"))["result"]

    loaded = ask("load", scene=json.loads((ROOT / f"examples/{lesson}.json").read_text(encoding="utf-8")))
    body = loaded["stage"]["free"][0]
    look = {"diagrams": [body], "motions": [body], "measures": [body], "surfaces": body, "energy": True}
    yield "Loaded", loaded
    yield "Frame", ask("frame", time=0.01, watch={"texts": [f"{body}.y", "nothing"]}, look=look)
    yield "Report", ask("check", texts=[f"{body}.y"], bodies=[body], begin=True)["report"]
    yield "Loaded", ask("load", scene={"format": 1, "bodies": {"dot": {"mass": "1 m"}}})


def test_real_replies_have_the_declared_fields_and_no_others(tmp_path):
    cases = [each for lesson in ("table_and_pulley", "rack_and_pinion", "resonance") for each in replies(lesson)]
    cases.append(("Greeting", json.loads(to_json(page.greeting()))))
    lines = [f"export const case{k}: protocol.{name} = {json.dumps(reply)};" for k, (name, reply) in enumerate(cases)]
    (tmp_path / "cases.ts").write_text("\n".join([f'import type * as protocol from "{PROTOCOL.as_uri()}";', *lines]))
    done = subprocess.run(
        [find_deno_bin(), "check", "--no-config", tmp_path / "cases.ts"], capture_output=True, text=True
    )
    assert done.returncode == 0, [line[:300] for line in done.stderr.splitlines()]
