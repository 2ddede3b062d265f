"""Whole messages: each names the place, the cause and the remedy."""

import math

import pytest

import atwood

BALL = {"shape": {"kind": "circle", "radius": 0.1}, "mass": 1}


def scene(**fields):
    return {"format": 1, "bodies": {"heavy": BALL}} | fields


def body(**fields):
    return scene(bodies={"heavy": BALL | fields})


def shape(kind, **fields):
    return body(shape={"kind": kind} | fields)


def element(kind, **fields):
    return scene(elements={"it": {"kind": kind, "a": "heavy"} | fields})


def pin(**fields):
    return element("pin", **{"at": [0, 1]} | fields)


def parameters(**declared):
    return scene(parameters=declared)


def state(**fields):
    heavy = {"centre": [0, 0], "angle": 0, "velocity": [0, 0], "spin": 0}
    return scene(state={"time": 1, "bodies": {"heavy": heavy | fields}})


def nested(depth):
    return [nested(depth - 1)] if depth else []


CASES = [
    # Units and bounds
    (body(mass="2 m"), 'bodies.heavy.mass: "2 m" is a length; give a mass, such as "2 kg"'),
    (body(mass="2"), 'bodies.heavy.mass: "2" is a plain number; give a mass, such as "2 kg"'),
    (body(mass="2 kilos"), 'bodies.heavy.mass: unknown unit "kilos"; use a symbol such as "m", "kg", "s" or "N"'),
    (
        body(mass="1,5 kg"),
        'bodies.heavy.mass: a number takes no decimal comma or thousands separator; write "1.5" or "1500"',
    ),
    (body(mass=""), 'bodies.heavy.mass: the expression is empty; give a value, such as "2 kg"'),
    (body(mass="1 kg / 0"), "bodies.heavy.mass: 1 / 0 is a division by zero; the divisor must not be zero"),
    (body(mass="1 < 2"), 'bodies.heavy.mass: "1 < 2" is a condition; give a mass, such as "2 kg"'),
    (body(mass=0), "bodies.heavy.mass: 0 is too small; give more than 0 kg"),
    (body(mass="-2 kg"), 'bodies.heavy.mass: "-2 kg" is too small; give more than 0 kg'),
    (body(mass=1e-200), "bodies.heavy.mass: 1e-200 is too small; give at least 1e-60 kg"),
    (body(position=[0, 1e200]), "bodies.heavy.position[1]: 1e+200 is too large; give at most 1e+60 m"),
    (body(position=[0, "3 s"]), 'bodies.heavy.position[1]: "3 s" is a time; give a length, such as "2 m"'),
    (body(angle="30 cm"), 'bodies.heavy.angle: "30 cm" is a length; give an angle, such as "30 deg"'),
    (body(restitution=1.5), "bodies.heavy.restitution: 1.5 is too large; give at most 1"),
    (body(friction="2 N"), 'bodies.heavy.friction: "2 N" is a force; give a plain number, such as 0.5'),
    (body(spin="5 Hz"), 'bodies.heavy.spin: "5 Hz" is in Hz, which hides a 2π; give a spin in rad/s, rev/s or rpm'),
    (
        pin(motor={"speed": "2 Hz"}),
        'elements.it.motor.speed: "2 Hz" is in Hz, which hides a 2π; give a spin in rad/s, rev/s or rpm',
    ),
    (
        body(motion={"angle": "2 Hz * t"}),
        'bodies.heavy.motion.angle: "2 Hz * t" is in Hz, which hides a 2π; give a spin in rad/s, rev/s or rpm',
    ),
    (
        pin(torsional_stiffness="2 N/m"),
        'elements.it.torsional_stiffness: "2 N/m" is a stiffness; give a torsional stiffness, such as "2 N*m/rad"',
    ),
    (
        scene(world={"step": "1/240 s"}),
        'world.step: "1/240 s" is a rate, as the unit is below the line; write "1 s / 240"',
    ),
    (scene(world={"substeps": 2.5}), "world.substeps: 2.5 is not a whole number; give one, such as 3"),
    # What an expression may read
    (
        body(motion={"x": "heavy.y"}),
        'bodies.heavy.motion.x: "heavy.y" uses "heavy.y", which changes during a run; use only t and parameters here',
    ),
    (
        body(position=["1 m/s * t", 0]),
        'bodies.heavy.position[0]: "1 m/s * t" uses "t", which changes during a run; use only parameters here',
    ),
    (
        element("torque", torque="1 N * heavy.z"),
        'elements.it.torque: "heavy" has no measure "z"; it has ' + ", ".join(atwood.Body().all_measures()),
    ),
    # Types
    ([], "scene: [] does not fit; give an object in braces"),
    (body(mass=True), 'bodies.heavy.mass: true is not a number; give a mass, such as "2 kg"'),
    (body(mass=math.nan), 'bodies.heavy.mass: NaN is not a finite number; give a mass, such as "2 kg"'),
    (
        body(mass=10**400),
        "bodies.heavy.mass: 100000000000000000000000000000000000000000000000000000000... is not a finite "
        'number; give a mass, such as "2 kg"',
    ),
    (
        body(position=[0, -math.inf]),
        'bodies.heavy.position[1]: -Infinity is not a finite number; give a length, such as "2 m"',
    ),
    (body(position=[0, None]), 'bodies.heavy.position[1]: null is not a number; give a length, such as "2 m"'),
    (
        body(position=[1, 2, 3]),
        "bodies.heavy.position: [1, 2, 3] is not a pair; give two values in brackets, such as [0, 1]",
    ),
    (
        body(position="[0, 1]"),
        'bodies.heavy.position: "[0, 1]" is not a pair; give two values in brackets, such as [0, 1]',
    ),
    (body(fixed=1), "bodies.heavy.fixed: 1 does not fit; give true or false"),
    (body(fixed="true"), 'bodies.heavy.fixed: "true" does not fit; give true or false'),
    (
        body(shape="box"),
        'bodies.heavy.shape: "box" does not fit; give an object in braces, such as {"kind": "box", ...}',
    ),
    (
        scene(bodies=[BALL]),
        'bodies: [{"shape": {"kind": "circle", "radius": 0.1}, "mass": 1}] does not fit; give an object in braces',
    ),
    (scene(bodies={"heavy": 2}), "bodies.heavy: 2 does not fit; give an object in braces"),
    (
        scene(elements={"it": None}),
        'elements.it: null does not fit; give an object in braces, such as {"kind": "pin", ...}',
    ),
    (scene(title=3), "title: 3 does not fit; give text in quotes"),
    (scene(world={"mode": "fast"}), 'world.mode: "fast" does not fit; give "research" or "sandbox"'),
    (pin(motor=3), "elements.it.motor: 3 does not fit; give an object in braces"),
    (pin(b=0), "elements.it.b: 0 does not fit; give text in quotes"),
    (
        shape("polygon", vertices="square"),
        'bodies.heavy.shape.vertices: "square" does not fit; give a list in brackets',
    ),
    (
        shape("polygon", vertices=[[0, 0], [1, 0], [1]]),
        "bodies.heavy.shape.vertices[2]: [1] is not a pair; give two values in brackets, such as [0, 1]",
    ),
    (state(angle="1"), 'state.bodies.heavy.angle: "1" does not fit; give a number'),
    (state(spin=True), "state.bodies.heavy.spin: true does not fit; give a number"),
    (state(centre=[0, math.nan]), "state.bodies.heavy.centre[1]: NaN does not fit; give a finite number"),
    (state(centre=[0, 1e200]), "state.bodies.heavy.centre[1]: 1e+200 is too large; give at most 1e+60"),
    (body(extra={"gain": math.inf}), "bodies.heavy.extra: JSON cannot hold Infinity; give a finite number, or null"),
    (body(extra={1: "one"}), "bodies.heavy.extra: JSON cannot hold the key 1; give text in quotes"),
    (body(extra={"tags": {"a"}}), "bodies.heavy.extra: JSON cannot hold a set; give text, numbers, lists and dicts"),
    (body(extra=nested(100)), "bodies.heavy.extra: nested more than 64 deep; flatten it"),
    # Unknown and missing fields
    (scene(bodys={}), 'bodys: unknown field; did you mean "bodies"?'),
    (
        scene(zzz=1),
        "zzz: unknown field; use one of $schema, format, title, description, parameters, variables, tables, world, "
        "materials, pairs, bodies, elements, start, state, extra",
    ),
    (scene(schema="scene-1.json"), 'schema: unknown field; did you mean "$schema"?'),
    (scene(world={"gravty": [0, 0]}), 'world.gravty: unknown field; did you mean "gravity"?'),
    (body(Mass=1), 'bodies.heavy.Mass: unknown field; did you mean "mass"?'),
    (body(motion={"angel": 0}), 'bodies.heavy.motion.angel: unknown field; did you mean "angle"?'),
    (body(**{"mass\n": 1}), 'bodies.heavy."mass\\n": unknown field; did you mean "mass"?'),
    (
        shape("circle", raduis=1),
        'bodies.heavy.shape.raduis: unknown field; did you mean "radius"?\nbodies.heavy.shape.radius: missing;'
        " add it (its radius)",
    ),
    (pin(motor={"speed": 1, "max_torqe": 1}), 'elements.it.motor.max_torqe: unknown field; did you mean "max_torque"?'),
    (parameters(m={"value": 1, "maximum": 2}), 'parameters.m.maximum: unknown field; did you mean "max"?'),
    (state(spinn=0), 'state.bodies.heavy.spinn: unknown field; did you mean "spin"?'),
    (shape("cirle"), 'bodies.heavy.shape.kind: unknown kind "cirle"; did you mean "circle"?'),
    (
        shape(None),
        "bodies.heavy.shape.kind: unknown kind null; use one of circle, ring, box, capsule, polygon, "
        "ellipse, curve, cam, compound, plane",
    ),
    (
        element("hinge"),
        'elements.it.kind: unknown kind "hinge"; use one of pin, weld, slider, slot, rod, spring, cable, rope, '
        "gears, rack, belt, force, torque, drag, pool, point, section",
    ),
    (
        body(shape={"radius": 1}),
        'bodies.heavy.shape.kind: missing; add "kind" with one of circle, ring, box, capsule, polygon, '
        "ellipse, curve, cam, compound, plane",
    ),
    (element("pin"), 'elements.it.at: missing; give the point, such as [0, 1], or give "on_a" and "on_b"'),
    (
        scene(bodies={"heavy": {}}),
        'bodies.heavy.mass: missing; give a mass, such as "2 kg", or a density, or make it "fixed"',
    ),
    # The format
    ({"bodies": {}}, "format: missing; add it (the version of this format: 1)"),
    (scene(format=2, pulleys={}), "format: 2 is newer than this atwood's 1; upgrade atwood to open it"),
    (scene(format=0), "format: 0 does not fit; give 1"),
    (scene(format="1"), 'format: "1" does not fit; give 1'),
    (scene(format=True), "format: true does not fit; give 1"),
    # Names
    (scene(bodies={"t": BALL}), 'bodies.t: "t" is reserved; choose another name'),
    (scene(bodies={"world": BALL}), 'bodies.world: "world" is reserved; choose another name'),
    (parameters(pi=3), 'parameters.pi: "pi" is reserved; choose another name'),
    (parameters(π=3), 'parameters.π: "π" is reserved; choose another name'),
    (parameters(heavy=1), "parameters.heavy: bodies.heavy has the same name; rename one of them"),
    (
        parameters(**{"2x": 1}),
        "parameters.2x: expressions could not spell it; use letters, digits and _, starting with a letter",
    ),
    (
        scene(elements={"heavy": {"kind": "torque", "a": "heavy", "torque": 1}}),
        "bodies.heavy: elements.heavy has the same name; rename one of them",
    ),
    (scene(bodies={"": BALL}), 'bodies: "" is not a name; give some printable text'),
    (scene(bodies={"heavy ": BALL}), 'bodies: "heavy " starts or ends with a space; remove it'),
    (scene(bodies={1: BALL}), "bodies: 1 is not a name; give some printable text"),
    (pin(a="hevy"), 'elements.it.a: there is no body "hevy"; did you mean "heavy"?'),
    (pin(b="heavy"), 'elements.it.b: "heavy" is body a as well; name another, or leave b out for the world'),
    (
        scene(state={"time": 0, "bodies": {}, "elements": {"gone": {}}}),
        "state.elements.gone: the scene has nothing of this name; remove it here too",
    ),
    # Parameters
    (
        parameters(a="b", b="c", c="2 * a"),
        "parameters.a: it depends on itself (a uses b uses c uses a); give one of these a plain value",
    ),
    (parameters(a="a"), "parameters.a: it depends on itself (a uses a); give one of these a plain value"),
    (parameters(length="1 m", width="lenght"), 'parameters.width: unknown name "lenght"; did you mean "length"?'),
    (parameters(a=False), 'parameters.a: false is not a number; give one in SI, or text with a unit, such as "30 cm"'),
    (
        parameters(a=[1, 2]),
        'parameters.a: [1, 2] is not a number; give one in SI, or text with a unit, such as "30 cm"',
    ),
    (
        parameters(m={"min": 1}),
        "parameters.m.value: missing; add it (its value, which sets its unit too, and may use other parameters)",
    ),
    (
        parameters(m={"value": "6 kg", "max": "5 kg"}),
        'parameters.m: "6 kg" is above its max of "5 kg"; stay within it, or change it',
    ),
    (
        parameters(m={"value": "500 g", "min": 1}),
        'parameters.m: "500 g" is below its min of 1; stay within it, or change it',
    ),
    (parameters(m={"value": "2 kg", "min": "1 m"}), 'parameters.m.min: "1 m" is a length; give a mass, such as "2 kg"'),
    (
        body(spin="f") | {"parameters": {"f": "5 Hz"}},
        'bodies.heavy.spin: "f" is in Hz, which hides a 2π; give a spin in rad/s, rev/s or rpm',
    ),
    # Fields that do not go together
    (body(density=1000), "bodies.heavy.density: it has a mass already; give one or the other"),
    (
        body(mass=None, density=1000),
        'bodies.heavy.thickness: missing; a density is per volume, so give a thickness, such as "1 cm"',
    ),
    (body(fixed=True, motion={}), 'bodies.heavy.motion: a fixed body does not move; remove "fixed" or "motion"'),
    (
        body(fixed=True, velocity=[1, 0]),
        'bodies.heavy.velocity: only a free body starts with one; to drive a body, give it a "motion"',
    ),
    (body(shape=None, spin=1), "bodies.heavy.spin: a particle does not turn; give it an inertia or a shape"),
    (
        body(friction=0.2, kinetic_friction=0.3),
        'bodies.heavy.kinetic_friction: 0.3 is above the static 0.2; raise "friction" too',
    ),
    (
        shape("polygon", vertices=[[0, 0], [1, 0], [2, 0]]),
        "bodies.heavy.shape.vertices: the outline has no area, or doubles back; give three or more corners in order",
    ),
    (
        shape("polygon", vertices=[[0, 0], [1, 1], [1, 0], [0, 1]]),
        "bodies.heavy.shape.vertices: the edge from vertices[0] to [1] meets that from vertices[2] to [3]; "
        "list the corners in order round the outline",
    ),
    (
        shape("polygon", vertices=[[0, 0], [2, 0], [2, 2], [1, 0], [0, 2]]),
        "bodies.heavy.shape.vertices: the edge from vertices[0] to [1] meets that from vertices[2] to [3]; "
        "list the corners in order round the outline",
    ),
    (
        shape("polygon", vertices=[[0, 0], [1e-200, 0], [0, 1e-200]]),
        "bodies.heavy.shape.vertices: the outline's area is below 1e-60 m2; check the units",
    ),
    (pin(limits=[1, 2]), "elements.it.limits: it starts at 0, outside [1, 2]; give [low, high] from the pose as drawn"),
    (element("rod"), 'elements.it.at_b: missing; give the fixed point that it hangs from, or name a body "b"'),
    (element("rod", at_b=[0, 0]), "elements.it: its ends are at the same point; move one, or use a pin"),
    (element("slider", axis=[0, 0]), "elements.it.axis: [0, 0] has no direction; give one, such as [1, 0]"),
]


@pytest.mark.parametrize(("data", "message"), CASES, ids=[message[:60] for _, message in CASES])
def test_refusal(data, message):
    with pytest.raises(atwood.InputError) as refusal:
        atwood.Scene.from_dict(data)
    assert str(refusal.value) == message


def test_a_long_list_of_mistakes_is_cut_short():
    with pytest.raises(atwood.InputError) as refusal:
        atwood.Scene.from_dict(scene(bodies={f"b{index}": {"mass": None, "spin": []} for index in range(100)}))
    lines = str(refusal.value).splitlines()
    assert (len(lines), lines[-1]) == (9, "and 92 more")
