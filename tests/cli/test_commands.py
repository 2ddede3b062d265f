import json
import re
import shlex
import shutil
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import pytest

import atwood
import atwood.pages.validation
import atwood.validation
from atwood.cli import progress

ROOT = Path(__file__).parents[2]
BALL = {"shape": {"kind": "circle", "radius": 0.1}, "mass": 1}
FOR_EVER = "run pendulum.json --until 1e6 --every 1e5"


@pytest.fixture(autouse=True)
def among_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def write_scene(**fields):
    Path("s.json").write_text(json.dumps({"format": 1} | fields))


def test_a_table(command):
    write_scene(bodies={"ball": BALL})
    table = """\
t [s]  ball.x [m]  ball.y [m]  ball.angle [rad]
-----  ----------  ----------  ----------------
  0.0           0     0.00000                 0
  0.5           0    -1.22625                 0
  1.0           0    -4.90500                 0
"""
    assert command("run s.json --until 1 --every 500ms") == (0, table, "")


@pytest.mark.parametrize(("until", "rows"), [("0", 1), ("2", 21), ("0.7", 15), ("'1 min'", 13), ("1e-6", 21)])
def test_a_table_has_few_rows_by_default(command, until, rows):
    assert len(command(f"run pendulum.json --until {until}")[1].splitlines()) == 2 + rows


def test_a_long_table_shows_its_ends(command):
    lines = command("run pendulum.json --until 10 --every 0.001")[1].splitlines()
    assert (len(lines), lines[17], lines[-1].split()[0]) == (33, "... 9971 more rows; --csv writes them all", "10.000")


def test_a_crowd_is_cut_short_in_a_table_but_not_in_csv(command):
    write_scene(bodies={f"b{index}": BALL | {"position": [index, 0]} for index in range(10)})
    _, table, note = command("run s.json --until 0")
    assert (table.count("["), note) == (10, "note: these are 9 of 30 coordinates; choose others with --measure\n")
    assert command("run s.json --until 0 --csv -")[1].count("[") == 31


def test_a_run_and_a_sweep_stop_at_a_condition(command):
    write_scene(parameters={"drop": "1 m"}, bodies={"ball": BALL})
    table = command("run s.json --times '0.1, 9 s' --stop 'ball.y < -4.905 m' --measure 'when(t > 0.5 s)'")[1]
    assert [line.split() for line in table.splitlines()[2:]] == [["0.1", "none"], ["1.0", "0.5"]]
    table = command("sweep s.json --vary drop=4.905:19.62:2 --until 9 --stop 'ball.y < -drop' --measure t")[1]
    assert [line.split()[1] for line in table.splitlines()[2:]] == ["1", "2"]


def test_measured_data_go_into_a_scene_that_already_calls_them(command):
    push = {"kind": "force", "a": "ball", "force": ["thrust(t)", 0]}
    write_scene(tables={"thrust": {"outside": "hold"}}, bodies={"ball": BALL}, elements={"push": push})
    Path("thrust.csv").write_text("t [ms],p [bar],F [N]\n0,1,0\n500,2,4\n1000,1,0\n")
    before = Path("s.json").read_text()
    assert "is a pressure" in command("table thrust.csv --into s.json")[2]
    assert Path("s.json").read_text() == before
    assert command("table thrust.csv --into s.json --y F") == (0, "", "")
    assert atwood.simulate(atwood.load("s.json"), 2, 2, "ball.vx")["ball.vx"][-1] == pytest.approx(2)


def test_csv_is_what_python_gets(command):
    run = atwood.simulate(
        atwood.load("pendulum.json"), 0.5, 1 / 30, ["bob.y", "-arm.tension"], {"mass": 3, "length": 0.5}
    )
    line = "run pendulum.json --until '0.5 s' --every 1/30 --measure bob.y --measure -arm.tension --set mass=3"
    assert command(f"{line} --set 'length = 50 cm' --csv -") == (0, run.csv(), "")
    assert command(f"{line} --set length=.5 --csv out.csv --plot out.png") == (0, "", "")
    assert Path("out.csv").read_text() == run.csv()
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")


def test_a_free_body_diagram(command):
    table = """\
Forces on bob at t = 1 s. Moments are about its centre of mass.

force     from   fx [N]  fy [N]  moment [N*m]  at x [m]  at y [m]
--------  -----  ------  ------  ------------  --------  --------
weight    world       0  -19.62             0         0        -1
tension   arm         0   19.62             0         0        -1
--------  -----  ------  ------  ------------  --------  --------
sum                   0    0.00             0
m·a, I·α              0    0.00             0
"""
    assert command("run pendulum.json --until 1 --set release=0 --forces bob") == (0, table, "")


def test_forces_are_those_at_the_end_even_between_substeps(command):
    output = command("run pendulum.json --until 0.31234 --measure 'bob.mass * bob.ax' --forces bob")[1]
    samples, diagram = output.split("\nForces on bob at t = 0.31234 s.")
    totals = [re.search(rf"^{row} +(\S+)", diagram, re.MULTILINE)[1] for row in ("sum", "m·a, I·α")]
    assert totals == [samples.split()[-1]] * 2


def test_forces_on_a_fixed_body_claim_no_balance(command):
    output = command("run incline.json --until 0.1 --forces ramp")[1]
    assert "m·a" not in output
    assert output.endswith("It is fixed or driven: whatever holds it there takes up the sum.\n")


def test_reactions_that_are_not_unique_are_noted(command):
    pins = {name: {"kind": "pin", "a": "ball", "at": [x, 0]} for name, x in (("p", -1), ("q", 1))}
    write_scene(bodies={"ball": BALL}, elements=pins)
    status, output, notes = command("run s.json --until 0.1 --measure p.fx --measure p.fy --forces ball")
    assert (status, output.count("reaction *")) == (0, 2)
    assert (
        notes == "note: p.fx is not unique: the scene is statically indeterminate, and other values balance as well\n"
    )


def test_a_warning_is_one_line(command):
    write_scene(bodies={"a": BALL, "b": BALL | {"position": [0.1, 0]}})
    status, _, notes = command("run s.json --until 0.1")
    assert status == 0
    assert re.fullmatch(r"warning: a and b overlap by 0\.1 m; .*\n", notes)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run pendulum.json --until '2 m'", 'until: "2 m" is a length; give a time, such as "2 s"'),
        ("run pendulum.json --until -1", "until: -1 is too small; give at least 0 s"),
        ("run pendulum.json --until 1e999", 'until: Infinity is not a finite number; give a time, such as "2 s"'),
        (f"{FOR_EVER} --every 0", "every: 0 is too small; give more than 0 s"),
        (
            f"{FOR_EVER} --measure bob.z",
            'measure "bob.z": "bob" has no measure "z"; it has ' + ", ".join(atwood.Body().all_measures()),
        ),
        (f"{FOR_EVER} --set mass", '--set: "mass" is not NAME=VALUE; give both, as in --set "m1=3 kg"'),
        (f"{FOR_EVER} --set mass=1 --set mass=2", '--set: "mass" is set twice; remove one'),
        (f"{FOR_EVER} --set mas=1", 'there is no parameter "mas"; did you mean "mass"?'),
        (
            f"{FOR_EVER} --set release=30",
            'parameters.release: 30 is above its max of "179 deg"; stay within it, or change it',
        ),
        (f"{FOR_EVER} --forces bobb", '--forces: there is no body "bobb"; did you mean "bob"?'),
        (
            f"{FOR_EVER} --forces bob --csv -",
            "--forces and --csv - would both write to standard output; give --csv a path",
        ),
        (
            f"{FOR_EVER} --csv no/a.csv",
            f"--csv: cannot write {Path('no/a.csv')}: there is no folder no; choose another path",
        ),
        (f"{FOR_EVER} --csv .", "--csv: cannot write .: it is a folder; choose another path"),
        (
            f"{FOR_EVER} --csv ./pendulum.json",
            "--csv: cannot write pendulum.json: it is the scene file; choose another path",
        ),
        (
            f"{FOR_EVER} --csv a.svg --plot a.svg",
            "--plot: cannot write a.svg: --csv writes it too; choose another path",
        ),
        (f"{FOR_EVER} --plot a.gif", "cannot plot to a.gif; give a name that ends in .png or .svg"),
        ("draw pendulum.json --output a.png", "--output: cannot draw to a.png; give a name that ends in .svg"),
        ("draw pendulum.json --output a.svg --at 1kg", 'at: "1kg" is a mass; give a time, such as "2 s"'),
        ("validate --html .", "--html: cannot write .: it is a folder; choose another path"),
    ],
)
def test_a_refusal_comes_before_any_work(command, line, message):
    assert command(line) == (2, "", f"error: {message}\n")


def test_a_bad_scene_is_refused(command):
    write_scene(bodies={"heavy": {"mass": "2 m"}})
    message = 'error: bodies.heavy.mass: "2 m" is a length; give a mass, such as "2 kg"\n'
    assert command("run s.json --until 1") == (2, "", message)


@pytest.mark.parametrize(
    "line", ["run pendulum.json", "run --until 1", "rn", "run pendulum.json --untl 1", "run no --until 1"]
)
def test_a_bad_command_is_refused(command, line):
    status, output, message = command(line)
    assert (status, output) == (2, "")
    assert "error: " in message.lower()


def test_a_run_that_fails_leaves_the_old_file(command):
    Path("out.csv").write_text("old")
    status, output, message = command("run pendulum.json --until 2 --measure 'sqrt(1 s - t)' --csv out.csv")
    assert (status, output, Path("out.csv").read_text()) == (1, "", "old")
    assert re.fullmatch(r"error: measure .* is not a finite number at t = 1\.00.*\n", message)


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_goes_to_standard_error(command, monkeypatch, terminal):
    monkeypatch.setattr(progress, "LINE_DELAY", 0)
    monkeypatch.setattr(progress, "BAR_DELAY", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm")
    status, output, shown = command("run pendulum.json --until 200 --every 100 --csv -")
    assert (status, len(output.splitlines())) == (0, 4)
    assert re.search(r"Running.* \d+%", shown)


def test_draw(command):
    assert command("draw pendulum.json --output start.svg") == (0, "", "")
    assert Path("start.svg").read_text(encoding="utf-8") == atwood.load("pendulum.json").svg()
    simulation = atwood.Simulation(atwood.load("pendulum.json"), {"length": 2})
    assert command("draw pendulum.json --set length=2 --output -") == (0, simulation.svg(), "")
    simulation.step(120)
    assert command("draw pendulum.json --set length=2 --at 0.5 --output -") == (0, simulation.svg(), "")


@pytest.mark.parametrize("passed", [True, False])
def test_validate_writes_its_page_only_if_every_check_holds(command, monkeypatch, passed):
    report = SimpleNamespace(passed=passed, lines=lambda: ["first", "second"], summary=lambda: "in all")
    monkeypatch.setattr(atwood.validation, "run_all", lambda progress: progress(1, 2) or report)
    monkeypatch.setattr(atwood.pages.validation, "render", lambda report: "the page")
    complaint = "" if passed else "error: a check failed, so page.html was not written\n"
    assert command("validate --html page.html") == (1 - passed, "first\nsecond\nin all\n", complaint)
    assert [file.read_text() for file in Path().glob("*.html")] == ["the page"] * passed


def test_schema_and_version(command):
    assert json.loads(command("schema")[1]) == json.loads((ROOT / "schema/scene-1.json").read_bytes())
    assert command("--version") == (0, f"atwood {version('atwood')}\n", "")


def process(line, python=("-m", "atwood")):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, *python, *shlex.split(line)], text=True, **pipes)


@pytest.mark.parametrize(
    ("line", "spared"),
    [("--help", {"numpy", "pydantic", "rich"}), ("run pendulum.json --until 1", {"numba", "matplotlib", "jinja2"})],
)
def test_a_command_imports_only_what_it_needs(line, spared):
    with process(line, ("-X", "importtime", "-m", "atwood")) as child:
        imported = {entry.split()[-1] for entry in child.communicate()[1].splitlines()}
    assert (child.returncode, "typer" in imported, imported & spared) == (0, True, set())


@pytest.mark.skipif(sys.platform == "win32", reason="it has other signals")
def test_a_closed_pipe_ends_it_quietly():
    with process("run pendulum.json --until 100 --csv -") as child:
        assert child.stdout.readline() == "t [s],bob.x [m],bob.y [m]\n"
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == ("", 141)


@pytest.mark.skipif(sys.platform == "win32", reason="it has other signals")
def test_ctrl_c_ends_it_quietly_and_leaves_no_file():
    program = """\
import signal, atwood.cli
signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background starts with it ignored
atwood.cli.progress.LINE_DELAY = 0
atwood.cli.main()
"""
    before = set(Path().iterdir())
    with process(f"{FOR_EVER} --csv out.csv", ("-c", program)) as child:
        started = child.stderr.readline()
        child.send_signal(signal.SIGINT)
        assert (started, *child.communicate(), child.returncode) == ("Running: 0%\n", "", "", 130)
    assert set(Path().iterdir()) == before
