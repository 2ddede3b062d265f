"""Machines that cannot be built are refused by name, and those that are probably drawn wrong draw a warning."""

import pytest
from random_machines import scene_of, wheel

import atwood

WHEELS = {"w": wheel(0.2, 0j, mass=1), "v": wheel(0.3, 0.5 + 0j, mass=1), "far": wheel(0.1, 3 + 0j, fixed=True)}
BODIES = WHEELS | {
    "load": {"position": [-0.2, -1], "mass": 1},
    "hook": {"position": [-2, 2], "fixed": True},
    "bar": {"shape": {"kind": "box", "width": 2, "height": 0.1}, "position": [0, 0.5], "mass": 1},
}
LOAD, TOP, OVER = {"body": "load"}, {"at": [-0.2, 1]}, {"around": "w", "turn": "cw"}


def cable(*path, **fields):
    return {"kind": "cable", "path": path, **fields}


def joint(kind, a, b=None, **fields):
    return {"kind": kind, "a": a, "b": b, **fields}


def rope(**fields):
    return joint("rope", "hook", **{"at_b": [0, 2]} | fields)


def build(element, **others):
    return atwood.Simulation(atwood.Scene.from_dict(scene_of(BODIES, {"it": element, **others})))


@pytest.mark.parametrize(
    ("element", "words"),
    [
        (cable(LOAD), "it.path: it has 1 stops; give from 2"),
        (cable(LOAD, TOP, length=1.9), "it.length: 1.9 m is shorter than its path, which is 2 m;"),
        (cable(LOAD, OVER | {"wound": 5}, length=2), "which is 6 m, with what is wound on its drums;"),
        (cable({"at": [0.1, 0]}, OVER, LOAD), 'it.path[0]: it lies inside the wheel "w", 0.1 m from its centre'),
        (cable(LOAD, OVER, {"around": "v", "turn": "ccw", "radius": 0.4}, TOP), "it.path[2]: no straight span runs"),
        (cable(LOAD, {"at": [-0.2, -1]}), "it.path[1]: it is at the same point as the stop before it"),
        (cable(LOAD, {"around": "w"}, TOP), 'it.path[1].turn: missing; give "cw" or "ccw"'),
        (cable(LOAD, {"around": "wheel", "turn": "cw"}, TOP), 'it.path[1].around: there is no body "wheel"'),
        (cable(LOAD, {"around": "bar", "turn": "cw"}, TOP), 'it.path[1].around: "bar" is not a circle'),
        (cable(LOAD, OVER), "it.path[1].wound: missing; a wheel at an end is a drum"),
        (cable(LOAD, OVER | {"wound": 1}, TOP), "it.path[1].wound: only an end can be a drum"),
        (cable(LOAD, OVER | {"grip": True, "friction": 1}, TOP), 'it.path[1].friction: it has a "grip" already'),
        (cable(LOAD, OVER | {"turns": 1.5}, TOP), "it.path[1].turns: 1.5 is not a whole number"),
        (cable(LOAD | {"grip": True}, TOP), "it.path[0].grip: an end is tied"),
        (cable(LOAD, {}), "it.path[1]: it names nothing"),
        (cable(LOAD, {"arround": "w"}), 'it.path[1].arround: unknown field; did you mean "around"?'),
        (cable(LOAD, TOP, axial_damping=1), "it.axial_damping: a cable that does not stretch has none"),
        (rope(), "it: straight between two fixed points, it would need an infinite tension"),
        (rope(length=1), "it.length: 1 m is shorter than its span, which is 2 m"),
        (rope(length=3, links=2.5), "it.links: 2.5 is not a whole number"),
        (rope(length=3, through=[[-1, 1]]), 'it.length: the points that it runs "through" give it one already'),
        (rope(free_end=True, clamp_a=True), "it.clamp_a: a limp rope cannot be clamped"),
        (rope(at_b=[-2, 2]), "it: some of its links have no length"),
        (joint("rope", "it", at_a=[0, 0], at_b=[1, 0]), "elements.it: it to it are tied in a loop"),
        (joint("gears", "w", "v", radius_a=0.3), "it: their centres are 0.5 m apart, and pitch radii of 0.3 and 0.3 m"),
        (joint("gears", "w", "bar"), 'it.radius_b: missing; "bar" is not a circle'),
        (joint("gears", "w", "load", radius_b=1), 'it.b: "load" is a particle'),
        (joint("gears", "w", "v", teeth_a=20), "it.module: missing"),
        (joint("gears", "w", "v", teeth_a=20, radius_a=0.2), "it.teeth_a: it has a pitch radius already"),
        (joint("gears", "w", "v", pressure_angle=20), "it.pressure_angle: 20 rad is above 60 deg"),
        (joint("rack", "w", "v"), 'it.b: "v" has no straight face'),
        (joint("rack", "w", "bar", radius=0.6), "it: the pinion is drawn 0.15 m into the rack"),
        (joint("belt", "w", "v", radius_a=0.25), "it: its wheels overlap: their centres are 0.5 m apart"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusal(element, words):
    with pytest.raises(atwood.InputError) as refusal:
        build(element)
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("point", "words"),
    [(None, "is a rope, so this needs the point"), ([-1, 3], 'its point is off the rope "line"; the nearest on it')],
)
def test_what_is_tied_to_a_rope_needs_a_point_on_it(point, words):
    with pytest.raises(atwood.InputError, match=words):
        build(joint("rope", "line", "load", at_a=point), line=rope(free_end=True))


@pytest.mark.parametrize(
    ("element", "words"),
    [
        (joint("gears", "w", "far"), "the gears start out of mesh"),
        (joint("rack", "w", "bar"), "the pinion starts out of mesh, 0.25 m off"),
        (cable({"at": [2, 0]}, {"at": [4, 0]}, wraps=True), 'it starts through "far"'),
    ],
)
def test_caution(element, words):
    with pytest.warns(atwood.AccuracyWarning, match=f"elements.it: {words}"):
        build(element)


def three_gears_in_a_loop(**motor):
    centres = {"a": 0j, "b": 1 + 0j, "c": 0.5 + 0.75**0.5 * 1j}
    pins = {f"{name} shaft": joint("pin", name, at=[at.real, at.imag]) for name, at in centres.items()}
    pins["a shaft"]["motor"] = {"speed": 1, **motor}
    meshes = {a + b: joint("gears", a, b) for a, b in ("ab", "bc", "ca")}
    return atwood.Scene.from_dict(
        scene_of({name: wheel(0.5, at, mass=1) for name, at in centres.items()}, pins | meshes)
    )


def test_a_locked_train_refuses_an_unlimited_motor():
    with pytest.raises(atwood.InputError, match=r"elements\.(a shaft|ab|bc|ca): jammed at t = 0 s.*gears that lock"):
        atwood.Simulation(three_gears_in_a_loop())


def test_a_locked_train_stalls_a_limited_motor():
    run = atwood.simulate(three_gears_in_a_loop(max_torque=3), 0.5, 0.5, ["a.angle", "ab.force"])
    assert run["a.angle"][-1] == pytest.approx(0, abs=1e-12)
    assert run["ab.force"][-1] == pytest.approx(3 / (2 * 0.5))  # each neighbour takes half of the torque


def test_a_cable_that_driven_bodies_overstrain_is_a_fault():
    bodies = {"hand": {"position": [1, 0], "motion": {"x": "1 m/s * t"}}}
    scene = atwood.Scene.from_dict(scene_of(bodies, {"it": cable({"at": [0, 0]}, {"body": "hand"}, length=1.5)}))
    with pytest.raises(atwood.SimulationError, match=r"elements\.it: jammed at t = 0\.50"):
        atwood.simulate(scene, 1)
