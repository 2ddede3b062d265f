"""Six problems, each from an empty canvas, by pointer and keyboard alone, with the answers read off the screen."""

import io
import re
from math import atan, cos, degrees, radians, sin, tau

import numpy as np
import pytest
from playwright.sync_api import expect
from studio_user import TABLET, Server, number_in, visit

import atwood

G = 9.81


def test_an_atwood_machine(user):
    user.make("Pulley", "pulley", (0, 2.2), (0.3, 2.2), drag=True)
    user.make("Box", "block", (-0.31, 1.01))  # a little off, as a hand is
    user.type("Mass", "3 kg")
    user.make("Box", "block2", (0.29, 0.79))
    user.type("Mass", "2 kg")
    user.make("Cable", "cable", (-0.29, 1.02), (0.02, 2.46), (0.31, 0.81))
    expect(user.drawing.get_by_text("T = 23.544 N")).to_have_count(2)

    user.click((-0.36, 0.94))
    user.tab("Forces")
    user.play_until(0.25)
    expect(user.page.get_by_role("img", name="Free-body diagram")).to_contain_text("T = 23.544 N")
    table = user.page.get_by_role("table", name="Forces on block")
    expect(table.get_by_role("row", name="tension").get_by_role("cell")).to_have_text(["23.544", "0", "23.544", "0"])
    for total in ("ΣF", "m·a"):
        expect(table.get_by_role("row", name=total).get_by_role("cell")).to_have_text(["5.886", "0", "−5.886", "0"])


def test_a_block_holds_below_the_angle_of_friction_and_slides_above(user):
    user.make("Ground", "ramp", (0, 0.5), (0.94, 0.84), drag=True)
    user.has("Angle", "20 deg")
    user.make("Box", "block", (0.6, 0.8))
    user.has("Angle", "20 deg")
    expect(user.page.get_by_text("On ramp: μs = 0.5")).to_be_visible()
    user.click((0.5, 0))
    user.type("Angle", "slope")
    user.press("Make slope a slider")
    user.has("slope", "20 deg")

    user.field("slope slider").focus()
    for _ in range(13):
        user.page.keyboard.press("ArrowRight")
    user.has("slope", "26.5 deg")
    assert 26.5 < degrees(atan(0.5)) < 27
    user.select("block")
    user.tab("Measures")
    user.play_until(0.5)
    expect(user.reading("angle")).to_have_text("26.5°")
    expect(user.reading("friction force")).to_have_text(f"{G * sin(radians(26.5)):.6g} N")
    expect(user.reading("speed")).to_have_text("0 m/s")

    user.field("slope slider").press("ArrowRight")  # which runs it again, up to the same time
    expect(user.reading("speed")).to_have_text(f"{G * (sin(radians(27)) - 0.5 * cos(radians(27))) * 0.5:.6g} m/s")


def test_a_four_bar_is_traced_and_its_torque_exported(edition, user):
    ground, elbow, wrist, foot = (-0.6, 0.5), (-0.6, 0.9), (0.6, 1.5), (0.8, 0.5)
    user.make("Bar", "bar", ground, elbow, drag=True)
    user.make("Bar", "bar2", elbow, wrist, drag=True)
    user.make("Bar", "bar3", wrist, foot)
    user.make("Motor", "motor", ground)
    user.type("Motor speed", "60 rpm")
    for name, point in (("pin", elbow), ("pin2", wrist), ("pin3", foot)):
        user.make("Pin", name, point)
    user.tool("Trail")
    user.click((0, 1.2))
    expect(user.page.get_by_text("It rides with bar2.")).to_be_visible()
    user.select("motor")
    user.tab("Measures")
    user.press("Graph torque")
    user.play_until(1)

    text = user.download("Export this graph", "Export as CSV").decode()
    assert text.startswith("t [s],motor.torque [N*m]\n")
    times, torques = np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1)[:241].T
    assert times == pytest.approx(np.arange(241) / 240, rel=1e-14)
    expect(user.page.get_by_role("article").get_by_role("definition").nth(1)).to_have_text(
        f"{torques[-1]:.6g} N·m".replace("-", "−")
    )
    # The motor's work is the linkage's gain in energy, and the engine alone gives the same bits.
    scene = atwood.Scene.from_dict(user.scene())
    run = atwood.simulate(scene, 1, measure=["motor.torque", "world.energy"])
    work = tau * np.cumsum(torques[1:] + torques[:-1]) / 480
    assert work == pytest.approx(run["world.energy"][1:] - run["world.energy"][0], abs=1e-3 * np.ptp(work))
    rounding = 1e-9 if edition == "static" else 0  # WebAssembly has another C library, and so other last bits
    assert torques == pytest.approx(run["motor.torque"], rel=0, abs=rounding)

    drawing = user.download("Export", "Drawing as SVG").decode()
    trail = np.array(re.findall(r"([-\d.]+),([-\d.]+)", max(re.findall('d="([^"]+)"', drawing), key=len)), float)
    assert len(trail) > 100
    assert np.ptp(trail, axis=0).min() > 40
    assert trail[-1] == pytest.approx(trail[0], abs=0.02)  # one turn closes the coupler's curve


def test_gears_wind_a_load_up_on_a_drum(user):
    user.make("Circle", "ball", (-0.8, 2), (-0.6, 2), drag=True)
    user.make("Motor", "motor", (-0.8, 2))
    user.type("Motor speed", "-5 rad/s")
    user.make("Circle", "ball2", (0.2, 2), (0.7, 2), drag=True)
    user.make("Gears", "gears", (-0.85, 2.1), (0.2, 2.3))  # which brings them to touch, and gives the second an axle
    user.has("Teeth a", "16")
    user.has("Teeth b", "40")
    user.make("Circle", "ball3", (-0.1, 2), (0.1, 2), drag=True)
    user.make("Weld", "weld", (-0.1, 2))
    user.make("Box", "block", (0.1, 0.3))
    user.type("Mass", "10 kg")
    user.make("Cable", "cable", (0.07, 2.05), (0.1, 0.3))

    user.tab("Measures")
    user.play_until(0.5)
    expect(user.reading("tension")).to_have_text("98.1 N")
    user.select("block")
    expect(user.reading("vy")).to_have_text(f"{5 * 16 / 40 * 0.2:g} m/s")
    expect(user.reading("y")).to_have_text("0.5 m")
    user.select("motor")
    expect(user.reading("torque")).to_have_text(f"−{98.1 * 0.2 * 16 / 40:g} N·m")


def test_a_pendulum_by_touch(studio):
    with studio(**TABLET) as user:
        page = user.page
        user.button("Circle").tap()
        user.touch([(0.2, 0.5)])
        user.has("Name", "ball")
        user.button("Rod").tap()
        user.touch([(0.21, 0.51), (0.1, 1), (0.01, 2)])
        user.has("Name", "rod")
        user.touch([(0.25, 0.44)])
        user.has("Name", "ball")
        page.get_by_role("tab", name="Measures").tap()
        user.button("Graph swing angle").tap()
        user.button("Compare").tap()
        user.field("Formula").tap()
        page.keyboard.type("atan2(0.2, 1.5) * cos(sqrt(9.81 m/s2 / hypot(0.2 m, 1.5 m)) * t)\n")
        user.button("Play").tap()
        user.wait_until(0.65)
        user.button("Pause").tap()
        end = user.end()

        # The period is longer than the small-angle one by a sixteenth of the amplitude squared.
        amplitude, phases = atan(0.2 / 1.5), (G / np.hypot(0.2, 1.5)) ** 0.5 * np.linspace(0, end, 1000)
        third = amplitude**3 / 192 * (np.cos(phases) - np.cos(3 * phases))
        gap = amplitude * (np.cos(phases * (1 - amplitude**2 / 16)) - np.cos(phases)) + third
        shown = page.get_by_text(re.compile("at most .*°")).inner_text()
        assert number_in(shown) == pytest.approx(degrees(abs(gap).max()), rel=0.02)

        scale = user.drawing.get_by_text(re.compile(r"^[\d.]+ m$"))
        before = number_in(scale.text_content())
        user.touch([(-0.1, 1), (-0.8, 1)], [(0.1, 1), (0.8, 1)])
        expect(scale).not_to_have_text(f"{before:g} m")
        assert number_in(scale.text_content()) < before


def test_nothing_is_lost_when_the_server_is_killed(chromium, tmp_path):
    file = tmp_path / "lesson.json"
    with Server(tmp_path, file) as first, visit(chromium, first.link) as user:
        user.make("Box", "block", (0, 1))
        user.type("Mass", "7 lb")
        user.type("Mass", "9 kg")
        user.page.keyboard.press("Control+z")
        user.has("Mass", "7 lb")
        user.page.keyboard.press("Control+s")
        expect(user.page.get_by_text("Saved lesson.json")).to_be_visible()
        assert atwood.load(file).bodies["block"].mass == "7 lb"
        user.make("Circle", "ball", (1, 1))

        first.kill()
        expect(user.page.get_by_role("alert")).to_contain_text("The server has stopped")
        user.type("Title", "Written while it was down")
        with Server(tmp_path, file, port=first.port):
            expect(user.page.get_by_role("alert")).to_have_count(0)
            user.press("Undo", "Redo")
            user.page.reload()
            user.has("Title", "Written while it was down")
            user.type("Title", "Kept by the server")
            user.wait_for(lambda: any("Kept by" in each.read_text() for each in tmp_path.rglob("drafts/*.json")))

    # Another browser, on another port, has only what the server kept.
    with Server(tmp_path, file) as third, visit(chromium, third.link) as user:
        user.has("Title", "Kept by the server")
        expect(user.button("Select ball")).to_be_visible()
        user.select("block")
        user.has("Mass", "7 lb")
        user.play_until(0.1)
    assert list(atwood.load(file).bodies) == ["block"]
