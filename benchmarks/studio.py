"""How many frames a second the studio shows of 500 bodies, and whether it keeps a class of 30 in real time.

python benchmarks/studio.py    needs the `dev` extra and Chromium
"""

import asyncio
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

from playwright.sync_api import sync_playwright
from websockets.asyncio.client import connect

EXAMPLES = Path(__file__).parents[1] / "examples"
BODIES, STUDENTS, SECONDS = 500, 30, 10
LESSONS = ("atwood_machine", "pendulum", "incline", "four_bar", "mass_on_a_spring")

# A frame counts only if the drawing was painted for it, and it shows a later time than the one before.
COUNT_FRAMES = """async (seconds) => {
  const read = () => parseFloat(document.querySelector("[role=timer]").textContent);
  const context = document.querySelector("main canvas").getContext("2d"), { fillRect } = context;
  let painted = false;
  context.fillRect = (...box) => (painted = true, fillRect.apply(context, box));
  const [began, first] = [await new Promise(requestAnimationFrame), read()];
  let [now, time, frames] = [began, first, 0];
  while (now - began < 1000 * seconds) {
    now = await new Promise(requestAnimationFrame);
    [frames, time, painted] = [frames + (painted && read() > time), read(), false];
  }
  return [frames, time - first].map((each) => 1000 * each / (now - began));
}"""


def walls(half_width, **fields):
    places = {"floor": ([0, 0], 0), "left": ([-half_width, 0], "-90 deg"), "right": ([half_width, 0], "90 deg")}
    return {
        name: {"shape": {"kind": "plane"}, "position": at, "angle": angle, **fields}
        for name, (at, angle) in places.items()
    }


def place(index, gap):
    return [(index % 25 - 12) * gap + random.uniform(-0.02, 0.02), (index // 25 + 1) * gap]


def gas():
    ball = {"shape": {"kind": "circle", "radius": 0.05}, "mass": 1, "restitution": 1}
    balls = {
        f"ball{k}": ball | {"position": place(k, 0.4), "velocity": [random.gauss(0, 1), random.gauss(0, 1)]}
        for k in range(BODIES)
    }
    lid = {"lid": {"shape": {"kind": "plane"}, "position": [0, 8.5], "angle": "180 deg"}}
    return {"world": {"mode": "sandbox", "gravity": [0, 0]}, "bodies": walls(5.2) | lid | balls}


def heap():
    shapes = {"kind": "circle", "radius": 0.1}, {"kind": "box", "width": 0.2, "height": 0.2}
    pieces = {
        f"piece{k}": {"shape": shapes[k % 2], "position": place(k, 0.3), "mass": 1, "friction": 0.5}
        for k in range(BODIES)
    }
    return {"world": {"mode": "sandbox"}, "bodies": walls(3.9, friction=0.5) | pieces}


@contextmanager
def studio(scene, *options):
    """Yields its last link: with --share, the class's."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "scene.json")
        file.write_text(json.dumps({"format": 1} | scene))
        command = [sys.executable, "-m", "atwood", "studio", file, "--port=0", "--no-browser", *options]
        settings = os.environ | {"XDG_STATE_HOME": folder}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=settings) as server:
            lines = iter(server.stdout.readline, "Press Ctrl-C to stop it.\n")
            try:
                yield re.findall(r"http://[\d.]+(:\d+)/(\S*)", "".join(lines))[-1]
            finally:
                server.terminate()


def frame_rate(scene):
    program = os.environ.get("ATWOOD_CHROMIUM") or shutil.which("chromium")
    with (
        studio(scene) as (port, _),
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=["--disable-gpu"]) as browser,
    ):
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(f"http://127.0.0.1{port}/")
        page.get_by_role("button", name="Play").click(timeout=300_000)
        page.get_by_role("button", name="Pause").wait_for()
        return page.evaluate(COUNT_FRAMES, SECONDS)


async def student(port, query, lesson, ready):
    """Asks as the browser does: for the time that is due, with forces and a graph, up to 60 times a second."""
    async with connect(f"ws://127.0.0.1{port}/engine{query}", origin=f"http://127.0.0.1{port}", proxy=None) as line:

        async def ask(method, **fields):
            await line.send(f"{method} {json.dumps(fields)}")
            return json.loads(await line.recv())["result"]

        await line.recv()
        free = (await ask("load", scene=lesson))["stage"]["free"]
        await ask("frame", time=0, watch={}, look={})
        await ready.wait()
        began, time, frames, have, delays = perf_counter(), 0.0, 0, 0, []
        while (due := perf_counter() - began) < SECONDS:
            watch = {"texts": [f"{free[0]}.y"], "have": have}
            frame = await ask("frame", time=min(due, time + 0.25), play=True, watch=watch, look={"diagrams": free})
            time, frames, have = frame["time"], frames + 1, have + len(frame["series"][0]["values"])
            delays.append(perf_counter() - began - time)
            await asyncio.sleep(max(due + 1 / 60 - (perf_counter() - began), 0))
        return time / (perf_counter() - began), frames / SECONDS, max(delays)


async def classroom(port, query):
    lessons = [json.loads((EXAMPLES / f"{name}.json").read_text(encoding="utf-8")) for name in LESSONS]
    ready = asyncio.Barrier(STUDENTS)
    return await asyncio.gather(*(student(port, query, lessons[k % len(lessons)], ready) for k in range(STUDENTS)))


def main():
    random.seed(1)
    for name, scene in (("bouncing balls", gas()), ("boxes and balls falling into a heap", heap())):
        frames, pace = frame_rate(scene)
        print(f"{BODIES} {name}: {frames:.1f} frames a second, at {pace:.2f} × real time", flush=True)
    with studio({}, "--share") as link:
        paces, rates, delays = zip(*asyncio.run(classroom(*link)), strict=True)
    print(
        f"{STUDENTS} connections: the slowest at {min(paces):.3f} × real time and {min(rates):.0f} frames a second; "
        f"none was ever more than {1000 * max(delays):.0f} ms behind"
    )


if __name__ == "__main__":
    main()
