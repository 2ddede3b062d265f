import math

import pytest

import atwood

DECLARED = {
    "weight": "mass * 9.81 m/s2",
    "mass": {"value": "2 kg", "min": "1 kg", "max": "5 * least"},
    "least": "1 kg",
    "slope": "30 deg",
    "rate": "5 Hz",
    "spin": "60 rpm",
    "on": "true",
}
SCENE = atwood.Scene.from_dict({"format": 1, "parameters": DECLARED})


def test_parameters_may_use_later_ones_and_keep_their_order():
    assert list(SCENE.parameters) == list(DECLARED)
    assert SCENE.parameters["weight"] == 2 * 9.81


@pytest.mark.parametrize(
    ("settings", "name", "value"),
    [
        ({"mass": "3000 g"}, "weight", 3 * 9.81),
        ({"mass": 5}, "mass", 5),
        ({"mass": "3 * least"}, "mass", 3),
        ({"least": "2 kg", "mass": 10}, "mass", 10),
        ({"slope": 1}, "slope", 1),
        ({"spin": "1 rev * rate"}, "spin", 10 * math.pi),
        ({"rate": "2 1/s"}, "rate", 2),
        ({"on": "false"}, "on", 0),
        ({"on": 0}, "on", 0),
    ],
)
def test_a_setting_holds_for_its_run_alone(settings, name, value):
    before = dict(SCENE.parameters)
    assert atwood.Simulation(SCENE, settings).measure(name) == pytest.approx(value, rel=1e-15)
    assert SCENE.parameters == before


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"mas": 1}, 'there is no parameter "mas"; did you mean "mass"?'),
        ({"mass": "2 m"}, 'parameters.mass: "2 m" is a length; give a mass, such as "2 kg"'),
        ({"mass": 6}, 'parameters.mass: 6 is above its max of "5 * least"; stay within it, or change it'),
        (
            {"mass": math.nan},
            'parameters.mass: NaN is not a finite number; give one in SI, or text with a unit, such as "30 cm"',
        ),
        ({"slope": "2 m"}, 'parameters.slope: "2 m" is a length; give an angle, such as "30 deg"'),
        ({"spin": "2 Hz"}, 'parameters.spin: "2 Hz" is in Hz, which hides a 2π; give a spin in rad/s, rev/s or rpm'),
        (
            {"rate": "60 rpm"},
            'parameters.rate: "60 rpm" is a spin, which is 2π times a frequency; give a frequency, such as "2 Hz"',
        ),
        ({"on": 0.5}, 'parameters.on: 0.5 is not a condition; give "true" or "false", in quotes'),
        (
            {"mass": "2 * mass"},
            "parameters.mass: it depends on itself (mass uses mass); give one of these a plain value",
        ),
    ],
)
def test_a_bad_setting_is_refused(settings, message):
    with pytest.raises(atwood.InputError) as refusal:
        atwood.Simulation(SCENE, settings)
    assert str(refusal.value) == message


def test_a_long_chain_of_parameters_needs_no_recursion():
    chain = {f"p{index}": f"p{index + 1} + 1" for index in range(2000)} | {"p2000": 0}
    assert atwood.Scene.from_dict({"format": 1, "parameters": chain}).parameters["p0"] == 2000
