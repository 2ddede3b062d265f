"""Starts a real studio, and uses it as a person would: by pointer, keyboard and what is on the screen."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urljoin

from playwright.sync_api import expect

import atwood

PIXELS_PER_METRE, MIDDLE = 200, (0, 1)  # the view of an empty studio
DESKTOP = {"viewport": {"width": 1440, "height": 900}}
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True, "is_mobile": True}


class Server:
    def __init__(self, home, *arguments, port=0):
        command = [sys.executable, "-m", "atwood", "studio", *map(str, arguments), f"--port={port}", "--no-browser"]
        settings = os.environ | {"XDG_STATE_HOME": str(home)}
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=settings)
        self.said = ""
        while "Ctrl-C" not in self.said:
            line = self.process.stdout.readline()
            assert line, f"the studio did not start: {self.said}"
            self.said += line
        self.link = re.search(r"http://\S+", self.said)[0]
        self.port = int(re.search(r":(\d+)/", self.link)[1])

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


@contextmanager
def visit(browser, link, **options):
    with browser.new_context(**(DESKTOP | options)) as context, open_tab(context, link) as user:
        yield user


@contextmanager
def open_tab(context, link, viewport=None):
    """The page must raise no error, and ask for nothing outside its own folder."""
    with context.new_page() as page:
        troubles, folder = [], urljoin(link, ".")
        page.set_default_timeout(30_000)
        page.set_viewport_size(viewport or page.viewport_size)
        page.on("pageerror", lambda error: troubles.append(error.stack))
        page.on("request", lambda request: request.url.startswith((folder, "blob:")) or troubles.append(request.url))
        page.goto(link)
        page.wait_for_selector(".stage", timeout=120_000)
        try:
            yield User(page)
        finally:
            assert troubles == []


class User:
    def __init__(self, page):
        self.page = page
        self.drawing = page.get_by_role("application", name="Drawing")

    def at(self, x, y):
        """The place on the screen of a point in metres, for as long as the view has not been moved."""
        box = self.drawing.bounding_box()
        return (
            box["x"] + box["width"] / 2 + (x - MIDDLE[0]) * PIXELS_PER_METRE,
            box["y"] + box["height"] / 2 - (y - MIDDLE[1]) * PIXELS_PER_METRE,
        )

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def tool(self, name):
        button = self.page.get_by_role("navigation", name="Tools").get_by_role("button", name=name, exact=True)
        button.click()
        expect(button).to_have_attribute("aria-pressed", "true")

    def click(self, *points):
        for point in points:
            self.page.mouse.click(*self.at(*point))

    def drag(self, *points):
        self.page.mouse.move(*self.at(*points[0]))
        self.page.mouse.down()
        for point in points[1:]:
            self.page.mouse.move(*self.at(*point), steps=3)
        self.page.mouse.up()

    def touch(self, *fingers):
        """Each finger goes down at its first point, through the others, and up."""
        screen = self.page.context.new_cdp_session(self.page)
        for step, points in enumerate(zip(*fingers, strict=True)):
            places = [dict(zip("xy", self.at(*point), strict=True), id=index) for index, point in enumerate(points)]
            screen.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": places}
            )
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def make(self, tool, name, *points, drag=False):
        """Uses a tool, and waits until what it made is selected under that name."""
        self.tool(tool)
        (self.drag if drag else self.click)(*points)
        self.has("Name", name)

    def field(self, label):
        return self.page.get_by_label(label, exact=True).and_(self.page.locator("input, textarea, select"))

    def has(self, label, value):
        expect(self.field(label)).to_have_value(value)

    def type(self, label, text):
        self.field(label).click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()

    def select(self, name):
        """From the list that the panel shows while nothing is selected."""
        self.drawing.press("Escape")
        self.press(f"Select {name}")
        self.has("Name", name)

    def time(self):
        return float(self.page.get_by_role("timer").inner_text().removesuffix(" s"))

    def wait_until(self, seconds):
        self.page.wait_for_function(
            "(seconds) => parseFloat(document.querySelector('[role=timer]').textContent) >= seconds", arg=seconds
        )

    def play_until(self, seconds):
        """Pauses a little later, and then scrubs back to exactly that time."""
        self.press("Play")
        self.wait_until(seconds + 0.01)
        self.press("Pause")
        self.scrub(seconds)

    def scrub(self, seconds):
        self.field("Timeline").fill(str(round(seconds * 240)))
        expect(self.page.get_by_role("timer")).to_have_text(f"{seconds:.4f} s")

    def reading(self, name):
        """A value in the Measures tab."""
        heading = self.page.get_by_role("rowheader", name=name, exact=True)
        return self.page.get_by_role("row").filter(has=heading).get_by_role("cell").first

    def download(self, *buttons):
        with self.page.expect_download() as download:
            self.press(*buttons)
        return download.value.path().read_bytes()

    def choose(self, file, *buttons):
        with self.page.expect_file_chooser() as chooser:
            self.press(*buttons)
        chooser.value.set_files(file)

    def scene(self):
        return json.loads(self.download("File", "Download a copy"))

    def written(self):
        """The scene without its camera, which depends on the window."""
        scene = self.scene()
        scene.get("extra", {}).get("studio", {}).pop("camera", None)
        return scene

    def load(self, scene):
        """Opens a scene as if from a file, and waits until it is drawn."""
        file = {"name": "scene.json", "mimeType": "application/json", "buffer": json.dumps(scene).encode()}
        self.choose(file, "File", "Open…")
        self.has("Title", scene["title"])

    def measure(self, *texts):
        """At the start of the scene on the screen, by the engine alone."""
        simulation = atwood.Simulation(atwood.Scene.from_dict(self.scene()))
        return [simulation.measure(text) for text in texts]

    def end(self):
        """Of the run, once the frames that were on their way at the pause have come."""
        self.scene()
        return int(self.field("Timeline").get_attribute("max")) / 240

    def wait_for(self, condition):
        for _ in range(600):
            if condition():
                return
            self.page.wait_for_timeout(50)
        raise TimeoutError

    def open_lesson(self, title):
        self.press("Gallery")
        self.page.get_by_role("dialog").get_by_role("button", name=title, exact=True).click()
        self.has("Title", title)


def number_in(text):
    """The first one, as the studio typesets it."""
    plain = re.sub("(?<!×)10(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", "1×10", text).replace("×10", "e")
    return float(re.search(r"-?[\d.]+(e-?\d+)?", plain.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")))[0])
