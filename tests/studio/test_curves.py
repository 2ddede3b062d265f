"""Drawing smooth things."""

import math

import numpy as np
import pytest
from playwright.sync_api import expect
from studio_editor import running_editor

import atwood
from atwood.kinds.curve import Path

editor = pytest.fixture(running_editor, scope="module")


def test_a_wire_a_smooth_outline_and_a_slot_are_drawn(user):
    user.make("Wire", "wire", (0, 2), (0.5, 1.5), (1, 1.5), (1.5, 2), (1.5, 2))
    expect(user.field("Path x")).to_have_count(0)  # it is given by its points
    expect(user.button("Add a point")).to_be_visible()
    oval = [(-1.2 + 0.5 * math.cos(k * math.tau / 24), 1.8 + 0.3 * math.sin(k * math.tau / 24)) for k in range(25)]
    user.make("Freehand", "shape", *oval, drag=True)
    user.make("Box", "block", (-1, -0.2), (1, 0.2), drag=True)
    user.make("Circle", "ball", (0.5, 0))
    user.make("Slot", "slot", (0.5, 0), (0.9, 0.01), drag=True)

    user.make("Curve", "track", (1.2, 0.5), (1.6, 0.3), (2, 0.5), (2, 0.5))
    user.tool("Unite")
    user.click((-0.5, 0), (1.6, 0.3))
    expect(user.page.get_by_text("can be welded on")).to_be_visible()

    data = user.scene()
    assert data["bodies"]["shape"]["shape"]["kind"] == "curve"
    assert [data["elements"]["slot"][field] for field in ("a", "b", "axis")] == ["ball", "block", [1, 0]]
    run = atwood.simulate(atwood.Scene.from_dict(data), 2, 0.01, ["shape.inertia", "bead.y", "bead.speed"])
    assert run["shape.inertia"][0] == pytest.approx((0.5**2 + 0.3**2) / 4, rel=0.06)
    assert run["bead.speed"] ** 2 == pytest.approx(2 * 9.81 * (2 - run["bead.y"]), abs=1e-6)
    assert np.ptp(run["bead.y"]) > 0.5


@pytest.mark.parametrize("count", [2, 3, 4, 9])
def test_the_sketch_of_a_curve_is_the_curve_that_is_made(editor, count):
    points = np.cumsum(np.random.default_rng(count).uniform([0.1, -1], [2, 1], (count, 2)), axis=0).tolist()
    edges = Path(points=points).edges()
    sketch = editor.ask("smoothed", [*points, points[-1]])  # a finger that has lifted is still on the last point
    assert max(min(edge.distance(complex(*point)) for edge in edges) for point in sketch) < 1e-8
