"""What is typed or pressed gives the numbers that it says, and bodies stay on what they rest on."""

from math import cos, radians, sin, tau

import pytest
from playwright.sync_api import expect

G = 9.81


def test_united_bodies_keep_their_masses_where_they_were(user):
    user.make("Box", "block", (-0.5, 0.9), (0.1, 1.1), drag=True)
    user.make("Box", "block2", (0.1, 0.8), (0.3, 1.2), drag=True)
    user.type("Mass", "9")
    user.type("Velocity y", "2")
    user.press("Make a slider for mass")
    user.make("Unite", "block", (-0.4, 1), (0.2, 0.9))
    own = (0.6**2 + 0.2**2) / 12, (0.2**2 + 0.4**2) / 12
    inertia = own[0] + 9 * own[1] + 0.9 * 0.4**2
    measures = "block.mass", "block.x", "block.inertia", "block.vy", "block.spin"
    assert user.measure(*measures) == pytest.approx([10, 0.16, inertia, 1.8, 9 * 0.04 * 2 / inertia])
    user.type("block2_mass", "1")
    user.has("block2_mass", "1 kg")
    assert user.measure(*measures[:3]) == pytest.approx([2, 0, sum(own) + 0.5 * 0.4**2])
    user.type("Mass", "6")
    user.has("Mass", "6 kg")
    assert user.measure("block.inertia") == pytest.approx([3 * (sum(own) + 0.5 * 0.4**2)])

    user.make("Circle", "ball", (-0.8, 1))
    user.make("Unite", "block", (-0.4, 1), (-0.8, 1))
    assert user.measure("block.mass", "block.x") == pytest.approx([7, -0.8 / 7])


def test_the_knife_finds_the_masses_of_united_bodies_where_they_were(user):
    user.make("Box", "block", (-0.5, 0.9), (0.1, 1.1), drag=True)
    user.make("Box", "block2", (0.1, 0.8), (0.3, 1.2), drag=True)
    user.type("Mass", "9")
    user.make("Unite", "block", (-0.4, 1), (0.2, 0.9))
    user.type("Spin", "1")
    user.has("Spin", "1 rad/s")
    assert "mass" not in user.scene()["bodies"]["block"]
    user.tool("Knife")
    user.drag((-0.2, 0.6), (-0.2, 1.4))
    expect(user.drawing.get_by_text("block_2")).to_be_attached()
    measures = "block.mass", "block_2.mass", "block_2.x", "block_2.inertia", "block_2.vy"
    assert user.measure(*measures) == pytest.approx([9.5, 0.5, -0.35, 0.5 * 0.13 / 12, -0.51])


def test_units_sliders_and_graphs_follow_what_is_shown(user):
    user.make("Circle", "ball", (0.3, 1))
    user.make("Spring", "spring", (0.3, 1), (0, 2), drag=True)
    user.press("Make a slider for rest length")
    expect(user.field("spring_rest_length")).to_be_visible()
    assert user.measure("spring.tension") == pytest.approx([0], abs=1e-9)

    user.select("ball")
    user.type("Angle", "90-30")
    user.has("Angle", "90 deg-30 deg")
    user.tab("Measures")
    user.press("Graph swing angle")
    for key in ["Control+a", "Shift+ArrowRight"]:
        user.drawing.press(key)
    user.tab("Properties")
    (graph,) = user.scene()["extra"]["studio"]["graphs"]
    assert user.measure("ball.angle", f"tan({graph['y'][0]['of']})") == pytest.approx([radians(60), 0.3])

    user.drawing.press("Escape")
    user.load({"format": 1, "title": "Motor", "bodies": {"disk": {"mass": 1, "inertia": 1}}} | MOTOR)
    user.select("motor")
    expect(user.button("Make a slider for break force")).to_have_count(0)  # it has no value to start from
    user.type("Motor speed", "-60")
    user.has("Motor speed", "-60 rpm")
    user.type("Motor speed", "rate")
    user.press("Make rate a slider")
    user.has("rate", "-60 rpm")
    assert user.measure("disk.spin") == pytest.approx([-tau])


MOTOR = {"elements": {"motor": {"kind": "pin", "a": "disk", "at": [0, 0], "motor": {"speed": "-30 rpm"}}}}


def test_a_typed_friction_is_the_one_on_the_surface(user):
    user.make("Box", "block", (0, 0.1))
    user.type("Velocity x", "1")
    user.type("Friction", "0.7")
    user.make("Ground", "floor", (1, 0))
    user.make("Box", "block2", (-1, 0.1))
    user.type("Velocity x", "1")
    assert user.measure("block.friction_force", "block2.friction_force") == pytest.approx([0.7 * G] * 2)
    user.select("block")
    for label, text, friction in (("Friction", "0.3", 0.3), ("Kinetic friction", "0.2", 0.2), ("Friction", "0.9", 0.2)):
        user.type(label, text)
        user.has(f"On floor {label.lower()}", text)
        assert user.measure("block.friction_force") == pytest.approx([friction * G])
    user.type("Kinetic friction", " ")
    user.press("Make a slider for friction")
    user.type("block_friction", "0.1")
    expect(user.field("block_friction slider")).to_have_value("0.1")
    assert user.measure("block.friction_force") == pytest.approx([0.1 * G])


def test_bodies_are_laid_back_on_their_supports(user):
    def pushes(*names):
        return pytest.approx([each / G for each in user.measure(*(f"{name}.normal_force" for name in names))])

    user.make("Ground", "floor", (0, 0))
    user.make("Ground", "wall", (-1.5, 0.5), (-1.49, 2), drag=True)
    user.type("Friction", "0")
    user.make("Bar", "bar", (-0.5, 0.01), (-1.49, 2), drag=True)
    user.type("Angle", "110")
    user.field("Material").select_option("wood")
    user.make("Box", "block", (0.5, 0), (1.5, 0.2), drag=True)
    user.make("Circle", "ball", (1, 0.35))
    user.select("block")
    user.type("Height", "0.5")
    user.has("Position y", "0.25 m")
    for name, key in (("floor", "ArrowDown"), ("wall", "ArrowLeft"), ("block", "ArrowRight")):
        user.select(name)
        user.drawing.press(key)
    assert pushes("ball", "block") == [1, 3]
    assert user.measure("wall.normal_force") == pytest.approx([G / 2 * cos(radians(70)) / sin(radians(70))], rel=1e-4)

    user.select("ball")
    user.press("Delete")
    user.select("block")
    user.type("Angle", "30")
    user.has("Angle", "30 deg")
    assert user.measure("block.y") == pytest.approx([-0.1 + 0.5 * sin(radians(30)) + 0.25 * cos(radians(30))])


def test_a_piece_that_is_cut_off_in_a_run_is_measured_and_old_notices_go(user):
    user.make("Ground", "floor", (0, 0))
    user.make("Box", "block", (-0.4, 0), (0.4, 0.2), drag=True)
    user.type("Mass", "1 s")
    user.press("Play")
    expect(user.page.get_by_text("Mend the problems first")).to_be_visible()
    user.type("Mass", "4 kg")
    expect(user.page.get_by_text("Mend the problems first")).to_have_count(0, timeout=3000)
    user.play_until(0.1)
    user.tool("Knife")
    user.drag((0.2, 0.5), (0.2, -0.3))
    expect(user.drawing.get_by_text("block_2")).to_be_attached()
    user.click((0.33, 0.05))
    user.press("Measure it")
    expect(user.reading("mass")).to_have_text("1 kg")
    for name, text in (("normal force", "9.81 N"), ("ay", "0 m/s²"), ("spin", "0 rad/s")):
        expect(user.reading(name)).to_have_text(text)
    user.press("Reset")
    expect(user.page.get_by_role("table", name="Measures of world")).to_be_visible()


def test_a_notice_goes_when_it_no_longer_holds(user):
    user.load({"format": 1, "title": "Short", "bodies": {"dot": {"mass": 1}}, "extra": {"studio": {"until": 0.1}}})
    user.select("dot")
    ended, placed = (user.page.get_by_text(text) for text in ("The lesson ends here", "Things are placed at the start"))
    user.press("Play")
    expect(ended).to_be_visible()
    user.press("Play")
    expect(ended).to_have_count(0, timeout=3000)  # sooner than it would go by itself
    user.drawing.press("ArrowLeft")
    expect(placed).to_be_visible()
    user.press("Reset")
    expect(placed).to_have_count(0, timeout=3000)
