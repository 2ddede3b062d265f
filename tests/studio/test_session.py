"""A session, asked as the browser asks it."""

import json
from math import cos, sqrt
from pathlib import Path

import numpy as np
import pytest

import atwood
from atwood.kinds import ELEMENTS, SHAPES
from atwood.studio import history
from atwood.studio.catalogue import catalogue
from atwood.studio.gallery import entries
from atwood.studio.messages import answer
from atwood.studio.methods import engine_methods
from atwood.validation.topics import BENCHMARKS

pytestmark = pytest.mark.filterwarnings("ignore::atwood.AccuracyWarning")
EXAMPLES = Path(__file__).parents[2] / "examples"
G = 9.81


def example(name, **changes):
    return json.loads((EXAMPLES / f"{name}.json").read_text(encoding="utf-8")) | changes


class Browser:
    def __init__(self, scene):
        self.methods, self.series = engine_methods(), []
        self.loaded = self.ask("load", scene=scene)
        self.stage = self.loaded["stage"]

    def ask(self, method, **fields):
        reply = json.loads(answer(self.methods, f"{method} {json.dumps(fields)}"))
        if "error" in reply:
            raise atwood.AtwoodError(reply["error"])
        return reply["result"]

    def go(self, time, texts=(), look=None, actions=(), **more):
        self.series = self.series or [[] for _ in texts]
        while True:
            watch = {"texts": texts, "have": len(self.series[0]) if texts else 0}
            frame = self.ask("frame", time=time, watch=watch, look=look or {}, actions=actions, **more)
            self.stage = frame.get("stage", self.stage)
            for kept, fresh in zip(self.series, frame["series"], strict=False):
                kept += fresh["values"]
            if frame["arrived"] and frame["recorded"]:
                return frame
            actions = ()

    def do(self, time, **action):
        """At a time that the run is brought to first."""
        self.go(time, play=True)
        return self.go(time, actions=[action])

    def check(self, texts, bodies=()):
        reply = self.ask("check", texts=texts, bodies=bodies, begin=True)
        while not reply["report"]:
            reply = self.ask("check", texts=texts, bodies=bodies, begin=False)
        return {row["name"]: row for row in reply["report"]["rows"]}


@pytest.fixture
def many_copies(monkeypatch):
    monkeypatch.setattr(history, "FIRST_GAP", 1e-9)


@pytest.mark.usefixtures("many_copies")
@pytest.mark.parametrize("name", ["double_pendulum", "interrupted_pendulum", "newtons_cradle", "floating"])
def test_scrubbing_back_and_going_on_gives_the_bits_of_a_plain_run(name):
    browser, plain = Browser(example(name)), atwood.Simulation(atwood.Scene.from_dict(example(name)))
    plain.step(720)
    for time in (4, 0.7, 2.2, 0.1):
        browser.go(time)
    frame = browser.go(3, play=True)
    assert frame["poses"][3:] == plain.poses().ravel().tolist()
    assert frame["end"] == 3


def test_a_measure_that_is_added_late_is_sampled_from_the_start():
    browser = Browser(example("pendulum"))
    browser.go(2)
    browser.go(0.5, ["arm.tension"])
    run = atwood.simulate(atwood.load(EXAMPLES / "pendulum.json"), 2, measure="arm.tension")
    assert browser.series == [run["arm.tension"].tolist()]


def test_a_formula_with_no_value_leaves_a_gap_and_stops_nothing():
    browser = Browser(example("pendulum"))
    frame = browser.go(1, ["1 s / t", "sqrt(0.5 s - t)", "bob.z", "t"])
    inverse, root, unknown, times = (np.array(each, float) for each in browser.series)
    assert frame["fault"] is None
    assert times == pytest.approx(np.arange(241) / 240)
    assert np.isnan(inverse).nonzero()[0].tolist() == [0]
    assert np.isnan(root).tolist() == (np.arange(241) > 120).tolist()
    assert np.isnan(unknown).all()


def test_slow_motion_shows_the_true_state_between_steps_and_changes_nothing():
    browser, time = Browser(example("projectile")), 0.1234567
    frame = browser.go(time, exact=True)
    assert frame["time"] == pytest.approx(time, rel=1e-12)
    assert frame["poses"][6] == pytest.approx(7 * cos(np.radians(50)) * time, rel=1e-12)
    assert browser.go(2)["poses"] == Browser(example("projectile")).go(2)["poses"]


@pytest.mark.usefixtures("many_copies")
def test_what_was_done_to_a_run_is_done_again_on_the_way_through_it():
    browser = Browser(example("carts"))
    browser.do(0.25, action="grab", body="second", at=[0, 0.1])
    browser.do(0.3, action="pull", to=[1, 1])
    frame = browser.go(1.5, look={"diagrams": ["second"]}, play=True)
    assert frame["poses"][9:11] == pytest.approx([1, 1 - G / 20**2], abs=1e-6)
    assert [each["source"] for each in frame["diagrams"][0]["forces"]] == ["world", "your hand"]
    browser.do(1.5, action="release")
    browser.do(1.6, action="cut", body="first", start=[-9, 0.1], end=[9, 0.1])
    assert "first_2" in browser.stage["parts"]
    last = browser.go(2, play=True)
    browser.go(0.1, ["second.y"])
    assert "first_2" not in browser.stage["parts"]
    assert browser.series[0][360] == frame["poses"][10]
    assert browser.go(2)["poses"] == last["poses"]
    assert browser.check(["second.y"])["second.y"]["digits"] >= 3


def test_a_slider_steers_a_motor_from_that_moment_on():
    browser = Browser(example("four_bar"))
    assert browser.loaded["live"] == ["speed"]
    browser.do(0.5, action="set", name="speed", value="120 rpm")
    assert browser.go(1, play=True)["poses"][5] == pytest.approx(3 * np.pi, rel=1e-9)
    assert "cannot change during a run" in browser.do(1, action="set", name="plate", value="2 cm")["refused"]


def test_a_run_that_fails_ends_on_its_last_whole_step():
    scene = example("pendulum")
    scene["elements"]["push"] = {"kind": "force", "a": "bob", "force": ["1 N * sqrt(0.301 - t / 1 s)", 0]}
    browser = Browser(scene)
    frame = browser.go(1, ["t"], play=True)
    assert "is not a finite number at t = 0.30" in frame["fault"]
    assert frame["time"] == frame["end"] == 0.3 == pytest.approx(browser.series[0][-1])
    assert browser.go(0.2)["fault"] is None


def test_mistakes_are_placed_and_the_rest_is_still_drawn():
    scene = example("atwood_machine")
    browser = Browser(scene)
    scene["bodies"]["left"]["shape"]["width"] = "3 kg"
    scene["elements"]["line"]["path"][1]["radius"] = "-1 m"
    scene["bodies"]["a.b: c"] = {"mass": "2 m"}
    loaded = browser.ask("load", scene=scene)
    assert {tuple(each["path"]): each["text"] for each in loaded["problems"]} == {
        ("bodies", "left", "shape", "width"): '"3 kg" is a mass; give a length, such as "2 m"',
        ("bodies", "a.b: c", "mass"): '"2 m" is a length; give a mass, such as "2 kg"',
        ("elements", "line", "path", 1, "radius"): '"-1 m" is too small; give more than 0 m',
    }
    assert loaded["stage"]["marks"] == browser.loaded["stage"]["marks"]


def test_the_two_ends_of_a_face_give_one_normal_force_with_their_moment():
    frame = Browser(example("tip_or_slide")).go(1, look={"diagrams": ["cabinet"], "surfaces": "cabinet"})
    forces = {each["role"]: each for each in frame["diagrams"][0]["forces"]}
    assert len(forces) == len(frame["diagrams"][0]["forces"]) == 4
    assert forces["normal"]["force"] == pytest.approx([0, 20 * G])
    assert forces["normal"]["point"] == pytest.approx([20 * 1.2 / (20 * G), 0])
    assert frame["surfaces"] == [{"other": "floor", "static": 0.5, "kinetic": 0.5, "note": ""}]


def test_a_rod_that_pushes_is_in_compression():
    forces = Browser(example("truss")).go(0, look={"diagrams": ["B"]})["diagrams"][0]["forces"]
    roles = {each["source"]: each["role"] for each in forces}
    assert roles == {"world": "weight", "AB": "compression", "BC": "tension", "BD": "compression"}


def test_the_energy_bars_of_a_rolling_ball():
    energy = Browser(example("bowling")).go(2, look={"energy": True})["energy"]
    assert energy["turning"] / energy["moving"] == pytest.approx(2 / 5)
    assert energy["moving"] + energy["turning"] + energy["gravity"] == pytest.approx(energy["total"])
    assert energy["start"] - energy["total"] == pytest.approx(14 * 0.45359237 * 7**2 / 7)


@pytest.mark.parametrize("world", [{"step": 0.02, "substeps": 1}, {"step": 0.005, "substeps": 1}])
def test_the_check_bounds_the_true_error_and_not_loosely(world):
    browser = Browser(example("mass_on_a_spring", world=world | {"tolerance": 1}))
    browser.go(2)
    row = browser.check(["block.x"])["block.x"]
    error = abs(row["value"] - 0.4 * cos(sqrt(20) * 2))
    assert error <= row["error"] <= 5 * error  # twice the largest so far
    assert 10.0 ** -(row["digits"] + 1) < row["error"] / abs(row["value"]) <= 10.0 ** -row["digits"]


def test_the_check_trusts_an_exact_result_and_not_a_chaotic_one():
    incline = Browser(example("incline"))
    incline.go(1)
    rows = incline.check(["block.speed", "block.spin"], ["block"])
    assert min(rows["block.speed"]["digits"], rows["normal on block from ramp"]["digits"]) >= 9
    assert rows["block.spin"]["digits"] is None
    chaos = Browser(example("double_pendulum"))
    chaos.go(60)
    assert chaos.check(["lower.x"])["lower.x"]["throughout"] == 0


def test_a_saved_simulation_goes_on_from_its_time(tmp_path):
    simulation = atwood.Simulation(atwood.load(EXAMPLES / "double_pendulum.json"))
    simulation.step(100)
    simulation.save(tmp_path / "later.json")
    simulation.step(140)
    browser = Browser(json.loads((tmp_path / "later.json").read_text(encoding="utf-8")))
    assert browser.go(0)["time"] == 100 / 240
    assert browser.go(1)["poses"][3:] == simulation.poses().ravel().tolist()


@pytest.mark.parametrize("request_", ["", "frame", "load []", "load {}", 'load {"scene": 3}', "__init__ {}", "save {}"])
def test_a_request_that_makes_no_sense_gets_an_error(request_):
    reason = json.loads(answer(engine_methods(), request_))["error"]
    assert not reason.startswith("atwood failed")


def test_the_catalogue_has_every_kind_with_its_units_and_its_approximations():
    fields = catalogue()["scene"]["fields"]
    elements = fields["elements"]["item"]["kinds"]
    assert elements.keys() == ELEMENTS.keys()
    assert fields["bodies"]["item"]["fields"]["shape"]["kinds"].keys() == SHAPES.keys()
    assert elements["pin"]["fields"]["motor"]["fields"]["speed"]["unit"] == "rad/s"
    assert elements["rope"]["approximation"] == ELEMENTS["rope"].approximation


def test_the_gallery_has_its_lessons_and_every_benchmark_and_each_opens():
    shelves = {"lessons": [], "benchmarks": []}
    for entry in entries():
        shelves[entry["shelf"]].append(entry["scene"]["title"])
        assert entry["picture"]["marks"] and entry["topic"] != "More"
        assert all(len(point) == 2 for mark in entry["picture"]["marks"] for point in mark.get("points", ()))
        browser = Browser(entry["scene"])
        assert browser.loaded["problems"] == []
        graphs = entry["scene"].get("extra", {}).get("studio", {}).get("graphs", [])
        texts = [each["of"] for graph in graphs for each in graph["y"]]
        texts += [graph["formula"] for graph in graphs if "formula" in graph]
        look = {"diagrams": browser.loaded["stage"]["free"][:3], "energy": True}
        assert all("unit" in each for each in browser.go(0, texts, look)["series"])
    assert len(set(shelves["lessons"])) >= 25
    assert shelves["benchmarks"] == [benchmark.title for benchmark in BENCHMARKS]


@pytest.mark.usefixtures("many_copies")
def test_a_heap_can_be_scrubbed_pulled_and_read():
    ball = {"shape": {"kind": "circle", "radius": 0.1}, "mass": 1, "friction": 0.5}
    balls = {
        f"ball{k}": ball | {"position": [0.21 * (k % 10) + 0.01 * (k // 10), 0.1 + 0.25 * (k // 10)]} for k in range(60)
    }
    scene = {"format": 1, "world": {"mode": "sandbox"}, "bodies": {"floor": {"shape": {"kind": "plane"}}} | balls}
    browser, look = Browser(scene), {"energy": True, "diagrams": ["ball0"], "surfaces": "ball0", "motions": ["ball59"]}
    first = browser.go(1, look=look)
    browser.go(0.2)
    assert browser.go(1, look=look, play=True) == first
    energy = first["energy"]
    assert 0 < energy["moving"] == pytest.approx(energy["total"] - energy["turning"] - energy["gravity"])
    browser.do(1, action="grab", body="ball59", at=first["poses"][-3:-1])
    browser.do(1, action="pull", to=[5, 5])
    assert browser.go(3, play=True)["poses"][-3:-1] == pytest.approx([5, 5], abs=0.05)
