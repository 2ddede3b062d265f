"""A pendulum's fit in atwood and in SciPy; how often its errors cover the truth; and the modes of large scenes.

    python benchmarks/analysis.py

The data are 400 positions at random times over 20 s, with 4 mm of noise. SciPy's `curve_fit` runs over DOP853, at the
loosest tolerance that follows the swing as closely as atwood does, and again at 1e-6, which is all that this noise
needs. Times are process time on one core, the best of three.
"""

import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.integrate import solve_ivp
from scipy.optimize import curve_fit

import atwood
from atwood import Body, Drag, Rod, Scene, Spring

G, RELEASE, LENGTH, DRAG, NOISE, SETS = 9.81, 0.9, 0.75, 0.12, 0.004, 200
TOLERANCES = [10 ** (-power / 2) for power in range(12, 28)]
Series = NDArray[np.float64]


def pendulum(length: float, drag: float) -> Scene:
    scene = Scene(parameters={"length": f"{length} m", "b": f"{drag} N*s/m"})
    scene.add("bob", Body(mass=1, position=(f"length * sin({RELEASE})", f"-length * cos({RELEASE})")))
    scene.add("arm", Rod(a="bob", at_b=(0, 0)))
    scene.add("air", Drag(a="bob", linear="b"))
    return scene


def swing(times: Series, length: float, drag: float, tolerance: float = 3e-14) -> Series:
    def rates(_: float, state: Series) -> tuple[float, float]:
        return state[1], -G / length * math.sin(state[0]) - drag * state[1]

    run = solve_ivp(rates, (0, times[-1]), [RELEASE, 0], "DOP853", times, rtol=tolerance, atol=tolerance)
    return length * np.sin(run.y[0])


def timed(work: Callable[[], Any], repeats: int = 3) -> tuple[float, Any]:
    best = math.inf
    for _ in range(repeats):
        start, result = time.process_time(), work()
        best = min(best, time.process_time() - start)
    return best, result


def compare(guess: float, times: Series, data: Series) -> str:
    cost, found = timed(
        lambda: atwood.fit(pendulum(guess, 0.3), {"t": times, "bob.x": data}, ["length", "b"], workers=1)
    )
    exact = swing(times, *found.values.values())
    error = abs(data - found.residuals["bob.x"] - exact).max()
    enough = (each for each in TOLERANCES if abs(swing(times, *found.values.values(), each) - exact).max() <= error)
    cells = [f"{cost:.2f} s: {found.values['length']:.5f} m (runs good to {error:.0e} m)"]
    for tolerance in (next(enough, TOLERANCES[-1]), 1e-6):
        model = lambda t, length, drag, tolerance=tolerance: swing(t, length, drag, tolerance)  # noqa: E731
        cost, (best, _) = timed(
            lambda model=model: curve_fit(model, times, data, [guess, 0.3], diff_step=1e-6, method="trf")
        )
        cells.append(f"{cost:.2f} s: {best[0]:.5f} m")
    return f"| {guess} m | {' | '.join(cells)} |"


def coverage(random: np.random.Generator) -> str:
    times = np.linspace(0, 5, 60)
    exact, hits = swing(times, LENGTH, DRAG), []
    for _ in range(SETS):
        data = {"t": times, "bob.x": exact + random.normal(0, NOISE, len(times))}
        found = atwood.fit(pendulum(0.8, 0.3), data, ["length", "b"], workers=1)
        hits.append(np.abs(np.subtract(list(found.values.values()), [LENGTH, DRAG])) < list(found.errors.values()))
    return "One standard error covers the length in {:.1%} of the sets, and the drag in {:.1%}.".format(
        *np.mean(hits, axis=0)
    )


def chain(count: int, joint: Callable[..., Any], angle: float) -> Scene:
    scene = Scene()
    for k in range(count):
        scene.add(f"b{k}", Body(mass=1, position=(0.1 * (k + 1) * math.sin(angle), -0.1 * (k + 1) * math.cos(angle))))
        scene.add(f"j{k}", joint(a=f"b{k}", **({"b": f"b{k - 1}"} if k else {"at_b": (0, 0)})))
    return scene


def chain_rates(count: int, stiffness: float) -> Series:
    """Sideways, each link's stiffness is its tension over its length."""
    tensions = G * np.arange(count, 0, -1)
    links = [tensions / (0.1 + tensions / stiffness), *[np.full(count, stiffness)] * math.isfinite(stiffness)]
    matrices = (np.diag(k + np.append(k[1:], 0)) - np.diag(k[1:], 1) - np.diag(k[1:], -1) for k in links)
    return np.sqrt(np.sort(np.concatenate([np.linalg.eigvalsh(each) for each in matrices])))


def main() -> None:
    random = np.random.default_rng(5)
    times = np.sort(random.uniform(0, 20, 400))
    data = swing(times, LENGTH, DRAG) + random.normal(0, NOISE, len(times))
    print("| First guess | atwood | SciPy, as accurate | SciPy, at 1e-6 |\n|---|---|---|---|")
    for guess in (0.76, 0.8, 1.3):
        print(compare(guess, times, data), flush=True)
    print(f"\n{coverage(random)}\n\n| Modes of 300 bodies | Time | Worst frequency |\n|---|---|---|")
    for title, joint, angle, stiffness in (
        ("A chain of rods, hanging", Rod, 0.0, math.inf),
        ("A chain of springs, drawn unstretched", lambda **ends: Spring(stiffness=5e4, **ends), 0.0, 5e4),
        ("A chain of rods, drawn 30° aside", Rod, math.pi / 6, math.inf),
    ):
        scene = chain(300, joint, angle)
        cost, found = timed(lambda scene=scene: atwood.modes(scene), 1)
        error = abs(math.tau * found.frequencies / chain_rates(300, stiffness) - 1).max()
        print(f"| {title} | {cost:.1f} s | {error:.0e} |", flush=True)


if __name__ == "__main__":
    main()
