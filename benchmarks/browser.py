"""The browser edition: its bytes, its start, its speed against native and its frame rate, as docs/browser.md has them.

python benchmarks/browser.py    needs the `dev` extra, Chromium and an idle machine
"""

import json
import os
import random
import shutil
import tempfile
import threading
import warnings
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from operator import truediv
from pathlib import Path
from statistics import median
from time import perf_counter

from playwright.sync_api import sync_playwright
from studio import BODIES, COUNT_FRAMES, EXAMPLES, SECONDS, gas, heap

from atwood.site.browser.edition import Edition
from atwood.site.folder import publish
from atwood.studio.links import fragment
from atwood.studio.messages import answer
from atwood.studio.methods import engine_methods

VISITS, ROUNDS = 3, 5
LESSONS = {"double_pendulum": 60, "four_bar": 30, "block_and_tackle": 10, "newtons_cradle": 10, "rope_bridge": 3}  # s

# The page notes each moment itself, and presses Play as soon as there is a button.
WATCH = """window.moments = new Promise((resolve) => {
  const seen = {};
  new MutationObserver(() => {
    if (document.querySelector("canvas[width]")) seen.drawn ??= performance.now() / 1000;
    seen.pressed ||= (document.querySelector("[aria-label=Play]")?.click(), !!document.querySelector(".stage"));
    const time = parseFloat(document.querySelector("[role=timer]")?.textContent);
    if (time > 0) resolve([seen.drawn, performance.now() / 1000]);
  }).observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ["width"] });
});"""
IS_KEPT = """async () => !!navigator.serviceWorker.controller &&
  !!await caches.match(`${document.body.dataset.engine}.snapshot`)"""
CONNECT = """() => {
  const worker = new Worker(document.body.dataset.engine, { type: "module" });
  const next = () => new Promise((resolve) => worker.onmessage = ({ data }) => data.reply && resolve(data.reply));
  window.ask = (request) => (worker.postMessage(request), next());
  return next().then(() => {});
}"""
RUN = """async ([load, frame]) => {
  await ask(load);
  const began = performance.now();
  while (!JSON.parse(await ask(frame)).result.arrived);
  return (performance.now() - began) / 1000;
}"""


def lesson(name):
    return json.loads((EXAMPLES / f"{name}.json").read_text(encoding="utf-8"))


@contextmanager
def served(files):
    """By Python's own server, which does not compress. Yields the address, and a list of the sizes of what it sends."""
    sizes = []

    class Handler(SimpleHTTPRequestHandler):
        def copyfile(self, source, target):
            sizes.append(target.write(source.read()))

        def log_message(self, *_):
            pass

    with tempfile.TemporaryDirectory() as folder:
        publish(files, Path(folder))
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            yield f"http://127.0.0.1:{server.server_port}/", sizes
            server.shutdown()


@contextmanager
def chromium(playwright):
    """With a new profile, on disk."""
    program = os.environ.get("ATWOOD_CHROMIUM") or shutil.which("chromium")
    options = {"executable_path": program, "args": ["--disable-gpu"], "viewport": {"width": 1440, "height": 900}}
    with (
        tempfile.TemporaryDirectory() as profile,
        playwright.chromium.launch_persistent_context(profile, **options) as it,
    ):
        yield it


def visit(browser, link, sizes):
    """The seconds until the scene is drawn and until it plays, and the megabytes until then and in all."""
    sizes.clear()
    with browser.new_page() as page:
        page.add_init_script(WATCH)
        page.goto(link)
        moments, early = page.evaluate("moments"), sum(sizes)
        page.get_by_role("button", name="Pause").click()
        while not page.evaluate(IS_KEPT):
            page.wait_for_timeout(200)
    return *moments, early / 1e6, sum(sizes) / 1e6


def speeds(page, scene, seconds):
    """The least times of the same requests in the worker and in this process, taken in turn."""
    load, methods = f"load {json.dumps({'scene': scene})}", engine_methods()
    frame = f"frame {json.dumps({'time': seconds, 'watch': {}, 'look': {}})}"

    def native():
        answer(methods, load)
        began = perf_counter()
        while not json.loads(answer(methods, frame))["result"]["arrived"]:
            pass
        return perf_counter() - began

    return map(min, zip(*((page.evaluate(RUN, [load, frame]), native()) for _ in range(ROUNDS)), strict=True))


def print_visits(playwright, address, sizes):
    link, visits = address + fragment(lesson("table_and_pulley")), []
    for _ in range(VISITS):
        with chromium(playwright) as browser:
            visits.append([visit(browser, link, sizes), visit(browser, link, sizes)])
    first, again = ([*map(median, zip(*each, strict=True))] for each in zip(*visits, strict=True))
    print("| | A first visit | A return |\n|---|---|---|")
    rows = {"The scene is drawn": "{:.2f} s", "It plays": "{:.1f} s", "Sent by then": "{:.1f} MB"}
    for (name, form), *figures in zip((rows | {"Sent in all": "{:.1f} MB"}).items(), first, again, strict=True):
        print("|", " | ".join([name, *map(form.format, figures)]), "|", flush=True)


def frame_rate(browser, address, scene):
    with browser.new_page() as page:
        page.goto(address + fragment(scene))
        page.get_by_role("button", name="Play").click(timeout=300_000)
        page.get_by_role("button", name="Pause").wait_for()
        frames, pace = page.evaluate(COUNT_FRAMES, SECONDS)
    return f"{frames:.0f}" + f", at {pace:.2f} × real time" * (pace < 0.98)


def print_speeds(playwright, address):
    crowds = {f"{BODIES} bouncing balls": {"format": 1} | gas(), f"A heap of {BODIES}": {"format": 1} | heap()}
    runs = [(lesson(name)["title"], lesson(name), seconds) for name, seconds in LESSONS.items()]
    with chromium(playwright) as browser:
        with browser.new_page() as page:
            page.goto(address)
            page.evaluate(CONNECT)
            ratios = {name: truediv(*speeds(page, scene, seconds)) for name, scene, seconds in runs}
            ratios |= {name: truediv(*speeds(page, scene, 3)) for name, scene in crowds.items()}
        rates = {name: frame_rate(browser, address, scene) for name, scene in crowds.items()}
    print("\n| Scene | Time to step it, over that of the installed engine | Frames a second |\n|---|---|---|")
    for name, ratio in ratios.items():
        print(f"| {name} | {ratio:.1f} | {rates.get(name, '')} |")


def main():
    random.seed(1)
    warnings.simplefilter("ignore")
    with served(Edition().files) as (address, sizes), sync_playwright() as playwright:
        print_visits(playwright, address, sizes)
        print_speeds(playwright, address)


if __name__ == "__main__":
    main()
