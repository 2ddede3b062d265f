"""Whole messages for air, pools, materials, pairs and outlines."""

import pytest

import atwood

BALL = {"shape": {"kind": "circle", "radius": 0.1}, "mass": 1}
BOX = {"shape": {"kind": "box", "width": 1, "height": 1}, "mass": 1}
AIR = {"air_density": 1.2}
POOL = {"kind": "pool", "left": -1, "right": 1, "bottom": -1, "surface": 0}
SQUARE = [[0, 0], [4, 0], [4, 4], [0, 4]]


def scene(body=BALL, **fields):
    return {"format": 1, "bodies": {"it": body}} | fields


def drag(body=BALL, world=AIR, **fields):
    return scene(body, world=world, elements={"air": {"kind": "drag", "a": "it"} | fields})


def pools(world=None, **fields):
    return scene(
        BALL | {"thickness": 1}, world=world or {}, elements={name: POOL | each for name, each in fields.items()}
    )


def shape(kind, **fields):
    return scene(BALL | {"shape": {"kind": kind} | fields})


def holed(*holes):
    return shape("polygon", vertices=SQUARE, holes=[{"vertices": hole} for hole in holes])


def paired(body=BALL, **fields):
    return scene(body, pairs=[{"a": "it", "b": "steel"} | fields])


CASES = [
    (
        drag(world={}, coefficient=1),
        'elements.air.coefficient: there is no air; give the world an "air_density", such as "1.225 kg/m3"',
    ),
    (
        drag(world={"air_density": 0}, magnus=1),
        'elements.air.magnus: there is no air; give the world an "air_density", such as "1.225 kg/m3"',
    ),
    (
        drag(coefficient=1),
        'elements.air.coefficient: "it" has no area to meet the air; give it a "thickness", or give this an "area"',
    ),
    (
        drag({"mass": 1}, coefficient=1),
        'elements.air.coefficient: "it" has no area to meet the air; give it a shape, or give this an "area"',
    ),
    (
        drag(BOX, magnus=1),
        'elements.air.magnus: "it" is not a circle or a ring; for other shapes, give a "spin_coefficient"',
    ),
    (drag(area=1), 'elements.air.area: it does nothing alone; give a "coefficient" too'),
    (
        drag({"mass": 1}, linear=1, at=[1, 0]),
        'elements.air.at: "it" is a particle, which does not turn; give it an inertia or a shape',
    ),
    (pools(water={"right": -1}), 'elements.water.right: -1 m is not beyond "left"; give more than -1 m'),
    (pools(water={"surface": -2}), 'elements.water.surface: -2 m is not above "bottom"; give more than -1 m'),
    (
        pools(water={}, oil={"bottom": -0.5, "surface": 1}),
        'elements.oil: it overlaps "water"; pools may only touch, as oil lies on water',
    ),
    (
        pools({"gravity": [1, -9]}, water={}),
        "elements.water: its surface is level only if gravity points straight down; make the world's so",
    ),
    (
        {"format": 1, "world": {"gravitational_constant": 1}, "bodies": {"it": {"mass": 1}, "twin": {"mass": 1}}},
        'bodies.twin: it starts where "it" does, so their attraction is infinite; move one, or give it a shape',
    ),
    (
        scene(elements={"water": POOL}),
        'bodies.it.thickness: missing, though it is in a pool at t = 0 s; give one, such as "10 cm"',
    ),
    (
        scene(BALL | {"material": "stele"}),
        'bodies.it.material: there is no material "stele", built in or in "materials"; did you mean "steel"?',
    ),
    (
        scene({"shape": BOX["shape"], "material": "steel"}),
        'bodies.it.thickness: missing; a density is per volume, so give a thickness, such as "1 cm"',
    ),
    (
        scene({"shape": BOX["shape"], "material": "felt"}, materials={"felt": {"friction": 1}}),
        'bodies.it.mass: missing; give a mass, such as "2 kg", or a density, or make it "fixed"',
    ),
    (
        scene(materials={"felt": {"friction": 0.2, "kinetic_friction": 0.3}}),
        'materials.felt.kinetic_friction: 0.3 is above the static 0.2; raise "friction" too',
    ),
    (
        scene(materials={"aluminium": {}, "aluminum": {}}),
        'materials.aluminum: it is "aluminium" again, spelt another way; keep one of the two',
    ),
    (
        paired(b="flor"),
        'pairs[0].b: there is no body, group or material "flor"; use one of it, steel, aluminium, wood, rubber, '
        "ice, glass, concrete, ptfe",
    ),
    (
        paired(kinetic_friction=0.1),
        "pairs[0].friction: missing; a pair's kinetic friction needs its static one beside it",
    ),
    (
        paired(friction=0.1, kinetic_friction=0.2),
        'pairs[0].kinetic_friction: 0.2 is above the static 0.1; raise "friction" too',
    ),
    (
        scene(
            bodies={
                "it": BALL,
                "steel": BALL | {"position": [1, 0]},
                "c": BALL | {"material": "steel", "position": [2, 0]},
            },
            pairs=[{"a": "it", "b": "steel"}],
        ),
        'pairs[0].b: "steel" names more than one of a body, a group and a material; rename one',
    ),
    (
        scene({"mass": 1, "centre_of_mass": [1, 0]}),
        'bodies.it.centre_of_mass: a particle or a plane has it at its "position"; remove this',
    ),
    (
        holed([[3, 1], [5, 1], [3, 2]]),
        "bodies.it.shape.holes[0].vertices: the edge from vertices[1] to [2] meets that from holes[0].vertices[0]"
        " to [1]; move the hole clear of it",
    ),
    (
        holed([[5, 1], [6, 1], [5, 2]]),
        "bodies.it.shape.holes: one lies outside the outline, or in another hole; move it or remove it",
    ),
    (
        holed([[1, 1], [3.5, 1], [1, 3.5]], [[1.2, 1.2], [2, 1.2], [1.2, 2]]),
        "bodies.it.shape.holes: one lies outside the outline, or in another hole; move it or remove it",
    ),
    (
        holed([[1, 1], [2, 2]]),
        "bodies.it.shape.holes[0].vertices: the outline has no area, or doubles back; give three or more corners "
        "in order",
    ),
    (
        shape("polygon", vertices=SQUARE, rounding=3),
        "bodies.it.shape.rounding: 3 m would use up a whole edge; give less than 2 m",
    ),
    (
        shape("polygon", vertices=SQUARE, holes=[{"vertices": [[0.1, 1], [2, 1], [2, 2]]}], rounding=0.5),
        "bodies.it.shape.rounding: the outline is somewhere thinner than twice 0.5 m; give less",
    ),
    (shape("compound", pieces=[]), "bodies.it.shape.pieces: it has 0; give from 1 to 500"),
    (
        shape("compound", pieces=[{"shape": BALL["shape"] | {"sphere": True}}]),
        "bodies.it.shape.pieces[0].shape.sphere: the pieces share one thickness; weld a sphere on as a body of its own",
    ),
    (
        shape("compound", pieces=[{"shape": {"kind": "plane"}}]),
        'bodies.it.shape.pieces[0].shape.kind: unknown kind "plane"; use one of circle, ring, box, capsule, polygon, '
        "ellipse, curve, cam",
    ),
    (
        shape(
            "compound", pieces=[{"shape": BALL["shape"]}, {"shape": {"kind": "ring", "radius": 1, "inner_radius": 2}}]
        ),
        "bodies.it.shape.pieces[1].shape.inner_radius: 2 m leaves no ring; give less than its radius, 1 m",
    ),
]


@pytest.mark.parametrize(("data", "message"), CASES, ids=[message[:60] for _, message in CASES])
def test_refusal(data, message):
    with pytest.raises(atwood.InputError) as refusal:
        atwood.Simulation(atwood.Scene.from_dict(data))
    assert str(refusal.value) == message
