import json
import re
from pathlib import Path

import pytest

import atwood
from atwood.studio.replay import replay

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("duration", [0.1, 3])
def test_a_replay_holds_the_run_s_own_numbers_and_its_text_stays_text(duration):
    data = json.loads((EXAMPLES / "pendulum.json").read_bytes()) | {"title": "</script></title>"}
    data["extra"]["studio"]["graphs"] = [{"y": [{"of": "arm.tension"}]}]
    scene = atwood.Scene.from_dict(data)
    html = replay(scene, duration)
    replay_data = json.loads(re.search(r'id="replay".*?>(.*?)</script>', html)[1])
    assert (replay_data["title"], scene.title in html, replay_data["frames"][-1]["time"]) == (
        scene.title,
        False,
        duration,
    )
    recording = replay_data["recording"]
    run = atwood.simulate(scene, duration, recording["stride"] * recording["step"], "arm.tension")
    assert recording["series"][0]["values"] == pytest.approx(run["arm.tension"], rel=1e-12)
