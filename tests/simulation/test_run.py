import csv
import io
import pickle
import sys
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest

import atwood
from atwood.simulation.clock import sample_times
from atwood.simulation.plot import extremes


def pendulum(name="bob", title=""):
    scene = atwood.Scene(title=title, parameters={"period": "2 s"})
    scene.add(name, atwood.Body(mass=2, position=(1, 0)))
    scene.add("arm", atwood.Rod(a=name, at_b=(0, 0)))
    return scene


def saved_after(steps, folder):
    simulation = atwood.Simulation(pendulum())
    simulation.step(steps)
    simulation.save(folder / "later.json")
    return atwood.load(folder / "later.json")


@pytest.mark.parametrize(
    ("until", "every", "times"),
    [
        (0.3, 0.1, [0, 0.1, 0.2, 0.3]),
        (0.15, 0.05, [0, 0.05, 0.1, 0.15]),
        (3 * 0.1, 0.1, [0, 0.1, 0.2, 3 * 0.1]),
        (0.25, 0.1, [0, 0.1, 0.2, 0.25]),
        (1, 1 / 3, [0, 1 / 3, 2 / 3, 1]),
        (0.1, 5, [0, 0.1]),
        (0, 0.1, [0]),
        (1e-5, 5e-6, [0, 5e-6, 1e-5]),
        ("period / 2", "350 ms", [0, 0.35, 0.7, 1]),
        (np.float64(1), Fraction(1, 2), [0, 0.5, 1]),
        (3 / 240, None, [0, 1 / 240, 2 / 240, 3 / 240]),
    ],
)
def test_samples_fall_exactly_where_asked(until, every, times):
    run = atwood.simulate(pendulum(), until, every, ["2 * t"])
    assert run["t"].tolist() == times
    assert (run["2 * t"] / 2).tolist() == times


@pytest.mark.parametrize(("start", "until", "every", "count"), [(0, 700, 7e-4, 1_000_001), (1e6, 1e6 + 0.3, 1e-3, 301)])
def test_rounding_never_doubles_the_last_sample(start, until, every, count):
    times = sample_times(start, until, every, 1)
    assert len(times) == count
    assert np.allclose(np.diff(times), every, rtol=1e-5, atol=0)


def test_sampling_never_changes_the_motion():
    ends = {atwood.simulate(pendulum(), 1, every, ["bob.x", "arm.tension"])["bob.x"][-1] for every in (1, 0.0137, None)}
    assert len(ends) == 1


def test_a_saved_simulation_is_sampled_from_its_time(tmp_path):
    resumed = atwood.simulate(saved_after(24, tmp_path), 0.4, 0.1)
    assert resumed["t"].tolist() == [0.1, 0.2, 0.3, 0.4]
    assert resumed["bob.x"].tolist() == atwood.simulate(pendulum(), 0.4, 0.1)["bob.x"][1:].tolist()
    with pytest.raises(atwood.InputError) as refusal:
        atwood.simulate(saved_after(24, tmp_path), 0.05)
    assert str(refusal.value) == "until: 0.05 is before the saved time, 0.1 s; give a later time, from t = 0"


def test_columns_and_their_units():
    scene = pendulum()
    scene.add("disk", atwood.Body(shape=atwood.Circle(radius=1), mass=1, position=(5, 0)))
    scene.add("post", atwood.Body(fixed=True))
    scene.add("twist", atwood.Torque(a="disk", torque=1))
    assert list(atwood.simulate(scene, 0)) == ["t", "bob.x", "bob.y", "disk.x", "disk.y", "disk.angle"]
    run = atwood.simulate(
        scene, 0, measure=["bob.x", "t", "bob.x", "bob.x > 0", "2 * twist.torque", "bob.mass * bob.speed^2"]
    )
    assert list(run.units.values()) == ["s", "m", "", "N*m", "J"]
    assert all(column.dtype == np.float64 and column.flags.c_contiguous for column in run.values())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"until": -1}, "until: -1 is too small; give at least 0 s"),
        ({"until": "2 m"}, 'until: "2 m" is a length; give a time, such as "2 s"'),
        ({"until": float("inf")}, 'until: Infinity is not a finite number; give a time, such as "2 s"'),
        ({"until": True}, 'until: true is not a number; give a time, such as "2 s"'),
        (
            {"until": 1e20},
            'until: 1e+20 is 1.2e+23 substeps away; give the world a longer "step", such as "1e+16 s", '
            "or the run will take hours",
        ),
        ({"every": 0}, "every: 0 is too small; give more than 0 s"),
        ({"every": 1e-12}, "every: 1e-12 s makes 1e+12 samples, too many to hold; sample less often"),
        (
            {"measure": ["bob.xx"]},
            'measure "bob.xx": "bob" has no measure "xx"; it has ' + ", ".join(atwood.Body().all_measures()),
        ),
        ({"measure": [3]}, '3 is not a measure; give text, such as "ball.y"'),
        ({"measure": [["bob.x"]]}, '["bob.x"] is not a measure; give text, such as "ball.y"'),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(atwood.InputError) as refusal:
        atwood.simulate(pendulum(), **{"until": 1} | arguments)
    assert str(refusal.value) == message


def test_a_run_is_a_mapping_that_pickles():
    run = pickle.loads(pickle.dumps(atwood.simulate(pendulum(), 0.1, 0.1, "bob.y")))
    assert ("bob.y" in run, run.get("bob.x"), len(run["bob.y"])) == (True, None, 2)
    with pytest.raises(atwood.AtwoodError) as refusal:
        run["bob.Y"]
    assert str(refusal.value) == '"bob.Y" was not measured in this run; did you mean "bob.y"?'


def test_progress_rises_to_one():
    shares = []
    atwood.simulate(pendulum(), 200, 1, progress=shares.append)
    assert shares == sorted(shares)
    assert 0 < shares[0] < shares[-1] == 1


def test_csv_reads_back_exactly(tmp_path):
    run = atwood.simulate(pendulum(), 1.1, 1e-4, ["bob.y", "atan2(bob.y, bob.x)", "1e-300 * arm.tension"])
    run.save_csv(tmp_path / "run.csv")
    header, *rows = csv.reader(io.StringIO((tmp_path / "run.csv").read_text()))
    assert header == ["t [s]", "bob.y [m]", "atan2(bob.y, bob.x) [1]", "1e-300 * arm.tension [N]"]
    assert np.array([list(map(float, row)) for row in rows]).tobytes() == np.column_stack(list(run.values())).tobytes()


def test_a_csv_heading_is_one_line_and_never_a_formula():
    run = atwood.simulate(pendulum("=1+1;@a"), 0, measure=["=1+1;@a.x", "2 *\narm.length"])
    assert run.csv().splitlines()[0] == "t [s],'=1+1;'@a.x [m],2 * arm.length [m]"


def test_a_plot_has_a_panel_for_each_unit_and_keeps_text_as_text(tmp_path):
    name, title = r"_$\frac$<b>力", "From $5 to $6 & <script>"
    run = atwood.simulate(pendulum(name, title), 1, 0.1, [f"{name}.x", "arm.length", "arm.tension"])
    run.plot(tmp_path / "plot.svg")
    picture = ElementTree.parse(tmp_path / "plot.svg").getroot()
    assert {title, f"{name}.x", "arm.length", "[m]", "[N]", "t [s]"} <= set(picture.itertext())
    assert sum(element.get("id", "").startswith("axes_") for element in picture.iter()) == 2


def test_a_plot_of_one_sample_as_png(tmp_path):
    atwood.simulate(pendulum(), 0).plot(str(tmp_path / "plot.PNG"))
    assert (tmp_path / "plot.PNG").read_bytes().startswith(b"\x89PNG")


def test_a_long_line_is_thinned_but_keeps_its_spikes_and_ends():
    column = np.zeros(1_000_003)
    column[[123_457, 654_321]] = 1, -1
    assert {0, 123_457, 654_321, 1_000_002} <= set(extremes(column))
    assert len(extremes(column)) < 11_000
    assert extremes(column[:100]).tolist() == list(range(100))


def test_plot_refusals(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(atwood.InputError, match=r"^cannot plot 1e308, which goes beyond 1e\+300; scale it down$"):
        atwood.simulate(pendulum(), 0, measure="1e308").plot("plot.png")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.setattr(sys, "executable", "python")
    for measure, path, message in [
        ("bob.x", "plot.gif", "cannot plot to plot.gif; give a name that ends in .png or .svg"),
        ([], "plot.png", "there is nothing to plot; give a measure"),
        ("bob.x", "plot.png", "plotting needs matplotlib; install it with: python -m pip install matplotlib"),
    ]:
        with pytest.raises(atwood.InputError) as refusal:
            atwood.simulate(pendulum(), 0, measure=measure).plot(path)
        assert str(refusal.value) == message
