"""Every lesson runs without a warning, and does what its description says wherever its sliders are put."""

import json
import runpy
from math import acos, cos, exp, pi, radians, sin, sqrt, tan, tau
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import atwood

FOLDER = Path(__file__).parents[1] / "examples"
LESSONS = {file.stem: json.loads(file.read_bytes()) for file in sorted(FOLDER.glob("*.json"))}
G = 9.81
CLAIMS = {}


class Trial:
    """A lesson with some of its sliders moved. Its parameters are attributes, in SI."""

    def __init__(self, name, **moved):
        data = LESSONS[name]
        self.scene = atwood.Scene.from_dict(data | {"parameters": data["parameters"] | moved})
        vars(self).update(self.scene.parameters)

    def run(self, until, measure, every=0.001):
        return atwood.simulate(self.scene, until, every, measure)[measure]

    def at(self, time, measure):
        return self.run(time, measure, every=time)[-1]


def claim(quoted, *more):
    """Records a lesson's check, with the words that it tests. It is tried at the ends of each slider, and at `more`."""

    def record(check):
        sliders = {name: each for name, each in LESSONS[check.__name__]["parameters"].items() if isinstance(each, dict)}
        ends = [{name: each[end]} for name, each in sliders.items() for end in ("min", "max")]
        CLAIMS[check.__name__] = quoted, check, [{}, *ends, *more]

    return record


@claim("m g (3 − 2 cos release)")
def pendulum(p):
    quarter = 3.9 * pi / 2 * sqrt(p.length / G)  # of the slowest swing, from 179°
    assert p.run(quarter, "arm.tension", quarter / 4000).max() == approx(p.mass * G * (3 - 2 * cos(p.release)), 1e-4)


@claim("g (sin slope − kinetic cos slope)", {"slope": "26 deg"}, {"slope": "27 deg"})
def incline(p):
    sliding = G * (sin(p.slope) - p.kinetic * cos(p.slope))
    assert p.at(1, "block.speed") == approx(sliding * (tan(p.slope) > p.static), rel=1e-9)


@claim("the rocker swings to and fro")
def four_bar(p):
    turn = tau / abs(p.speed)
    rocker = p.run(turn, "rocker.angle", turn / 100)
    assert np.ptp(rocker) > 0.9 and rocker[-1] == approx(0, abs=1e-9)


@claim("√(1 + 4 zeta²) / (2 zeta)")
def resonance(p):
    gain = sqrt(1 + 4 * p.zeta**2) / (2 * p.zeta)
    swing = np.ptp(p.run(6 / (min(p.zeta, 0.1) * p.natural), "weight.y", 0.002)[-250:]) / (2 * p.stroke)
    assert swing == approx(gain, rel=0.01) if p.frequency == 2 else swing < 1


@claim("(1 + bounce) speed m1 m2 / (m1 + m2)")
def impulse(p):
    given = (1 + p.bounce) * p.speed * p.m1 * p.m2 / (p.m1 + p.m2)
    assert [p.at(1.6, f"impulse_x({pair})") for pair in ("second, first", "first, second")] == approx([given, -given])
    assert p.run(1.6, "world.px", 0.1) == approx(p.m1 * p.speed)


@claim("pull × 1 m / (grip m g)")
def work_and_energy(p):
    assert [p.at(4, "crate.x"), p.at(4, "world.lost_to_friction")] == approx([p.pull / (p.grip * 1.5 * G), p.pull])


@claim("(m speed / (m + M))² / 2g")
def ballistic_pendulum(p):
    assert p.at(1, "highest(block.y)") == approx((p.m * p.speed / (p.m + p.M)) ** 2 / (2 * G))
    assert p.at(1, "world.lost_to_impacts") > 0.9 * p.m * p.speed**2 / 2


@claim("the pole upright and the cart back to the middle")
def balanced_pole(p):
    assert p.at(12, "highest(abs(lean) + abs(cart.x) / 1 m, t > 10 s)") < 0.005


@claim("at speed it moves less than the road does")
def rough_road(p):
    share = p.at(8, "rms(ride, t > 4 s) / rms(road(speed * t), t > 4 s)")
    assert share == approx(1, abs=0.02) if p.speed < 1 else share < 0.8


@claim("5/7 of its speed")
def bowling(p):
    assert p.at(5, "ball.vx") == approx(5 / 7 * p.throw, rel=1e-9)


@claim("with a bounce of 1 leaves at 2.7 times")
def stacked_balls(p):
    falling = sqrt(2 * G * p.height)
    gain = p.run(falling / G + 0.1, "tennis_ball.vy").max() / falling
    assert round(gain, 1) == 2.7 if p.bounce == 1 else gain < 1


@claim("m g tan(lean) / 2", {"grip": 0.23}, {"grip": 0.24}, {"lean": "75 deg", "grip": 2})
def ladder(p):
    if p.grip > tan(p.lean) / 2:
        assert p.at(1, "wall.normal_force") == approx(12 * G * tan(p.lean) / 2, rel=1e-9)
    else:
        assert p.at(0.5, "ladder.angle") > p.lean + 0.001


@claim("speed² throw (1 + throw / reach)")
def slider_crank(p):
    top = p.at(tau / p.speed if p.speed else 1, "piston.ax")
    assert top == approx(-(p.speed**2) * p.throw * (1 + p.throw / p.reach), rel=1e-6, abs=1e-9)


@claim("a thousandth of a degree")
def double_pendulum(p):
    if p.release == approx(radians(120)):
        other = Trial("double_pendulum", release="120.001 deg")
        assert abs(p.run(10, "lower.x") - other.run(10, "lower.x")).max() > 0.5
    assert np.ptp(p.run(10, "world.energy", 0.01)) < 0.01


@claim("(m1 − m2) g / (m1 + m2 + disk / 2)")
def atwood_machine(p):
    assert p.at(0.2, "right.ay") == approx((p.m1 - p.m2) * G / (p.m1 + p.m2 + p.disk / 2), rel=1e-9)
    assert p.run(4, "left.y" if p.m1 > p.m2 else "right.y").min() == approx(0.1, abs=1e-6)


@claim("a quarter of its weight balances it, and it rises a quarter as far", {"pull": "25 kg"})
def block_and_tackle(p):
    rise, drop = p.at(0.2, "block.y") - 0.55, 1.9 - p.at(0.2, "weight.y")
    assert rise == approx(drop / 4, rel=1e-9, abs=1e-9)
    assert np.sign(round(rise, 9)) == np.sign(p.pull - p.load / 4)


@claim("exp(grip (1 + 2 turns) π)", {"turns": 1}, {"load": "222 kg"}, {"load": "223 kg"})
def capstan(p):
    holds = max(p.load / p.hold, p.hold / p.load) < exp(p.grip * (1 + 2 * p.turns) * pi)
    assert (p.at(0.1, "crate.speed") < 1e-9) == holds


@claim("load g × 2.5 cm. With less, the crate sinks", {"strength": "19 N*m"})
def winch(p):
    if p.strength > p.load * G * 0.025:
        assert p.at(0.5, "motor.torque") == approx(-p.load * G * 0.025, rel=1e-9)
    else:
        assert p.run(1, "crate.vy").min() < 0


@claim("climbs to the height from which it was let go, if that is below the peg")
def interrupted_pendulum(p):
    x, y = p.run(1.5, "bob.x"), p.run(1.5, "bob.y")
    if y[0] < -p.depth - 0.06:
        assert x.max() < -x[0] and y[x.argmax()] == approx(y[0], rel=1e-5)
    else:
        assert x.max() < 1.2 - p.depth + 0.12


@claim("The less slack, the harder the rope pulls")
def rope_bridge(p):
    looser = Trial("rope_bridge", slack=f"{p.slack + 0.2} m", load=f"{p.load} kg")
    assert p.run(1.5, "bridge.fx", 0.005).mean() > looser.run(1.5, "bridge.fx", 0.005).mean()


@claim("With the ring held, a sun of 24 teeth in a ring of 96 turns the carrier at a fifth")
def planetary(p):
    assert p.at(0.5, "carrier.spin") == approx((p.sun_speed + 4 * p.ring_speed) / 5, rel=1e-9)


@claim("10 cm for each radian of the pinion. Past 5 rad it runs off", {"swing": "4.9 rad"}, {"swing": "5.5 rad"})
def rack_and_pinion(p):
    if p.swing < 5:
        assert p.at(pi / 2 / p.rate, "bar.x") == approx(0.1 * p.swing, rel=1e-5, abs=1e-9)
    else:
        assert p.at(5 / p.rate, "bar.x") > 1


@claim("It slides back if tan slope > grip", {"grip": 0.2})
def conveyor(p):
    if tan(p.slope) > p.grip:
        assert p.at(0.1, "parcel.vx") < 0
    else:
        gaining = G * (p.grip * cos(p.slope) - sin(p.slope))
        assert p.at(0.6, "parcel.speed") == approx(min(p.speed, 0.6 * gaining), rel=1e-9, abs=1e-9)
    if (p.speed, p.grip) == (0.8, 0.5):
        assert p.at(5, "parcel.y") < 0


@claim("Make it nearly square and it stays heeled")
def raft(p):
    heel = abs(p.run(20, "raft.angle", 0.1)[-20:]).max()
    assert heel == approx(radians(45) if p.beam == approx(0.3) else 0, abs=0.02)


@claim("less, by the weight of 1 litre of water")
def archimedes(p):
    dry, wet = p.run(8, "balance.tension", every=8)
    assert (dry, dry - wet) == approx((p.metal * 0.001 * G, p.liquid * 0.001 * G), rel=1e-3)


@claim("Topspin dips it onto the table; backspin floats it far beyond")
def curve_ball(p):
    spun, plain = (p.run(1.5, f"{ball}.x")[(p.run(1.5, f"{ball}.y") < 0.785).argmax()] for ball in ("spun", "plain"))
    assert spun < plain if p.topspin > 0 else spun > plain + 0.5
    if (p.stroke, p.topspin) == (9, 250):
        assert 0 < spun < 1.37 < plain


@claim("turns it along its path. In a vacuum it keeps its aim")
def dart(p):
    flight = 2 * p.throw * sin(radians(40)) / G
    off = abs(p.run(0.7 * flight, "dart.angle - atan2(dart.vy, dart.vx)"))
    if not p.air:
        assert np.ptp(p.run(0.7 * flight, "dart.angle")) == 0
    else:
        assert off.min() < off[0] / 2


@claim("fall together only in a vacuum. In air the light one lags, and nears a terminal speed")
def falling_balls(p):
    lead = p.at(0.35, "beach_ball.y - stone.y")
    assert lead > 1e-4 if p.air else abs(lead) < 1e-8
    if p.height == 50:
        assert p.at(6, "beach_ball.speed") == approx(sqrt(2 * p.light * G / (p.air * 0.47 * pi * 0.2**2)), rel=1e-6)


@claim("From the root of 2 up, it escapes", {"launch": 1}, {"launch": 1.41}, {"launch": 1.42})
def orbit(p):
    assert (p.at(0.1, "world.energy") > 0) == (p.launch > sqrt(2))
    x, y = p.run(4, "planet.x", 0.01), p.run(4, "planet.y", 0.01)
    assert np.hypot(x, y) + (p.launch**2 - 1) * x == approx(p.launch**2 * p.distance, rel=1e-5)  # a conic, from a focus


@claim(
    "ice at 2 degrees, wood at 27, aluminium at 31 and rubber at 37",
    *({"slope": radians(angle + off)} for angle in (2, 27, 31, 37) for off in (-0.5, 0.5)),
)
def materials(p):
    for block, angle in {"ice": 2, "wood": 27, "aluminium": 31, "rubber": 37}.items():
        assert (p.at(0.1, f"{block}.speed") > 1e-9) == (p.slope > radians(angle))


@claim("speed² sin(2 elevation) / g")
def projectile(p):
    flight = 2 * p.speed * sin(p.elevation) / G
    assert p.at(flight, "ball.x") == approx(p.speed**2 * sin(2 * p.elevation) / G, rel=1e-9, abs=1e-12)


@claim("hits it at any speed that reaches it")
def monkey_and_hunter(p):
    struck = (p.run(0.8, "monkey.vx") > 0.5).argmax()
    assert struck and p.run(0.8, "monkey.y")[struck] > 0.2


@claim("√(m g / k)")
def terminal_speed(p):
    terminal = sqrt(p.m * G / p.k)
    assert p.at(1.2, "ball.speed") == approx(terminal * np.tanh(G * 1.2 / terminal), rel=1e-6)


@claim("(m2 − grip m1) g / (m1 + m2)", {"m2": "1.1 kg"})
def table_and_pulley(p):
    assert p.at(0.3, "block.ax") == approx(max(p.m2 - p.grip * p.m1, 0) * G / (p.m1 + p.m2), rel=1e-9, abs=1e-9)


@claim("m (g + a)")
def lift(p):
    assert p.run(4, "crate.normal_force", 0.1) == approx(p.m * (G + p.peak * np.cos(p.rate * np.arange(41) / 10)))


@claim("m (speed² / R − 5 g). R is 0.9 m", {"speed": "6.63 m/s"}, {"speed": "6.65 m/s"})
def loop(p):
    if p.speed > 6.64:
        assert p.run(1, "puck.normal_force", 1e-4).min() == approx(p.speed**2 / 0.9 - 5 * G, abs=1e-3)
    else:
        assert p.run(1, "puck.y", 1e-4).max() < 0.9 - 1e-6


@claim("g sin(slope) / (1 + I / m r²)")
def rolling_race(p):
    for racer, share in {"ball": 0.4, "disk": 0.5, "hoop": (1 + (33 / 36) ** 2) / 2}.items():
        assert p.at(1, f"{racer}.speed") == approx(G * sin(p.slope) / (1 + share), rel=1e-9)


@claim("The carts part at bounce times the speed at which they met")
def carts(p):
    assert p.run(5, "m1 * first.vx + m2 * second.vx", 0.1) == approx(p.m1 * p.speed, rel=1e-9)
    assert p.at(5, "second.vx - first.vx") == approx(p.bounce * p.speed, rel=1e-9, abs=1e-9)


@claim("with a bounce of 1 the last ball rises as high as the first was lifted")
def newtons_cradle(p):
    highest = p.run(1.5, "ball5.y").max()
    assert highest == approx(-cos(p.release), rel=1e-5) if p.bounce == 1 else highest < -cos(p.release) - 0.01


@claim("2π √(m / k), whatever the stretch. Add damping, and the motion leaves the dashed formula")
def mass_on_a_spring(p):
    gap = abs(p.run(3, "block.x - stretch * cos(sqrt(k / m) * t)", 0.01)).max()
    assert gap > 0.1 if p.damping else gap < 1e-5


@claim("at the difference of the two modes' frequencies")
def coupled_pendulums(p):
    handed_over = pi / (sqrt(G + 2 * p.k) - sqrt(G))
    left, right = (p.run(handed_over + 0.5, f"{each}.speed", 0.01)[-100:] for each in ("left", "right"))
    assert left.max() < 0.5 * right.max()


@claim("when the two moments about the pivot are equal", {"m1": "20 kg", "d1": "1.5 m"})
def seesaw(p):
    assert np.sign(round(p.at(0.2, "plank.angle"), 8)) == np.sign(p.m1 * p.d1 - p.m2 * p.d2)


@claim("m g cos(right) / sin(left + right)")
def hanging_sign(p):
    assert p.at(1, "left_cable.tension") == approx(p.m * G * cos(p.right) / sin(p.left + p.right), rel=1e-9)


@claim("load g × 1 m / height, and each bottom chord is pulled with half of that")
def truss(p):
    chords = [p.at(0.1, f"{chord}.tension") for chord in ("BD", "AC", "CE")]
    assert chords == approx([share * p.load * G / p.height for share in (-1, 0.5, 0.5)], rel=1e-6)


@claim("at grip m g, unless it tips it first, at m g × 30 cm / height", {"height": "0.5 m", "grip": 0.2})
def tip_or_slide(p):
    slides, tips = p.grip * G, G * 0.3 / p.height  # seconds, as the push grows by 1 N/kg in each
    moves = min(slides, tips)
    assert p.at(moves - 0.01, "cabinet.speed") < 1e-12 and p.at(moves + 0.2, "cabinet.speed") > 1e-4
    assert (p.at(moves + 0.2, "cabinet.angle") < -1e-6) == (tips < slides)


@claim("its density over the liquid's. A denser block goes to the bottom")
def floating(p):
    height = p.run(30, "block.y", 0.05)[-40:].mean()
    assert height == approx(0.12 - 0.24 * p.density / p.liquid if p.density < p.liquid else -0.68, abs=1e-3)


@claim("while the crank turns by only 2 acos(throw / 25 cm)")
def quick_return(p):
    assert (p.run(2, "lever.spin", 0.0005) < 0).mean() == approx(acos(p.throw / 0.25) / pi, abs=1e-3)


@claim("by a quarter turn, and its disk locks the wheel in between. Halfway through, the wheel turns at 1 + √2 times")
def geneva_drive(p):
    assert p.at(tau / p.speed / 4, "wheel.spin") == approx(-(1 + sqrt(2)) * p.speed, rel=1e-7)
    assert p.at(tau / p.speed, "wheel.angle") == approx(-pi / 4, abs=1e-6)


@claim("above 250 rpm it flies", {"speed": "249 rpm"}, {"speed": "251 rpm"})
def jumping_cam(p):
    least = p.run(pi / p.speed, "follower.normal_force", 1e-4).min()
    assert least == approx(0.2 * max(G - tau * 0.01 * (p.speed / radians(120)) ** 2, 0), abs=1e-4)
    assert (least == 0) == (p.speed > 250 * tau / 60)


@claim("The one on the cycloid wins, in π √(drop / 2 g)")
def brachistochrone(p):
    time = pi * sqrt(p.drop / (2 * G))
    assert p.at(time, "cycloid.x") == approx(pi / 2 * p.drop, rel=1e-8)
    assert p.at(time, "line.x") < p.at(time, "arc.x") < 1.5 * p.drop


@claim("push down with m g (2 height / R − 5), where R is 5 m", {"height": "11 m"}, {"height": "9.9 m"})
def roller_coaster(p):
    run = atwood.simulate(p.scene, 6.5, 0.001, ["car.x", "car.y", "rails.fy"])
    top = np.where(run["car.x"] > -6, run["car.y"], 0) * (run["car.x"] < 6)
    assert (top.max() > 9.999) == (p.height > 10)
    assert p.height < 10 or run["rails.fy"][top.argmax()] == approx(-500 * G * (2 * p.height / 5 - 5), abs=1)


@claim("about 2 (load + 10 kg) g / tan(angle)")
def scissor_lift(p):
    tension, angle = (p.run(3, each, 0.25) for each in ("cylinder.tension", "arm.angle"))
    assert tension == approx(2 * (p.load + 10) * G / np.tan(angle), rel=0.1) and tension.argmax() == 0


@claim("about m g height sin(angle) / 27")
def falling_chimney(p):
    low, third, high = (p.at(1, f"{name}.bending_moment") for name in ("low", "third", "high"))
    assert third == approx(8e4 * G * p.height * sin(-p.at(1, "chimney.angle")) / 27, rel=0.02)
    assert third > max(low, high)


@claim("the charge drifts sideways at E / B", {"launch": "0.5 m/s"})
def crossed_fields(p):
    turn = tau / (2 * p.B)
    assert (p.at(turn, "ion.x"), p.at(turn, "ion.y")) == approx((turn * p.E / p.B, 0), abs=1e-8)
    assert p.launch != p.E / p.B or abs(p.run(turn, "ion.y")).max() < 1e-9


@pytest.mark.parametrize("name", LESSONS)
def test_it_runs_cleanly(name):
    scene = atwood.load(FOLDER / f"{name}.json")
    assert scene.title and atwood.simulate(scene, until=5, every=0.5).warnings == []


@pytest.mark.parametrize("name", LESSONS)
def test_its_text_holds_across_its_sliders(name):
    quoted, check, settings = CLAIMS[name]
    assert quoted in LESSONS[name]["description"]
    for moved in settings:
        print(moved)  # shown if it fails
        check(Trial(name, **moved))


def test_the_pendulum_script(capsys):
    runpy.run_path(str(FOLDER / "pendulum.py"))
    assert capsys.readouterr().out == f"Greatest tension: {3 * 2 * G:.2f} N\n"


def test_the_pole_is_balanced():
    simulation = runpy.run_path(str(FOLDER / "balance.py"))["sim"]
    assert max(abs(simulation.measure(name)) for name in ("pole.angle", "cart.x")) < 1e-3
