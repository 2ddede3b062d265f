"""Opens pages in a real Chromium. ATWOOD_CHROMIUM names one that is not on the path."""

import os
import shutil
from contextlib import contextmanager

import pytest
from backends import lacking
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update"]
GREEN, RED = "green > 2 * red", "red > 2 * green"


expect.set_options(timeout=30_000)


def installed():
    return os.environ.get("ATWOOD_CHROMIUM") or shutil.which("chromium") or lacking("Chromium")


@contextmanager
def launched(*flags):
    options = {"executable_path": installed(), "args": [*QUIET, "--disable-gpu", *flags]}
    with sync_playwright() as playwright, playwright.chromium.launch(**options) as browser:
        yield browser


@pytest.fixture(scope="module")
def chromium():
    with launched() as browser:
        yield browser


@pytest.fixture(scope="module")
def open_page(tmp_path_factory):
    """`with open_page(html) as page`. The page must raise no error, and ask for no other file."""
    program = installed()
    with sync_playwright() as playwright:

        @contextmanager
        def opened(html, webgpu=False, before="", **options):
            file = tmp_path_factory.mktemp("page") / "page.html"
            file.write_text(html, encoding="utf-8")
            # Without that flag Chromium does not offer its software GPU.
            flags = [*QUIET, "--enable-unsafe-webgpu" if webgpu else "--disable-gpu"]
            with playwright.chromium.launch(executable_path=program, args=flags) as browser:
                page, troubles = browser.new_page(**options), []
                page.set_default_timeout(60_000)
                page.on("pageerror", lambda error: troubles.append(error.message))
                page.on("request", lambda request: request.url == file.as_uri() or troubles.append(request.url))
                page.add_init_script(before)
                page.goto(file.as_uri())
                yield page
                assert troubles == []

        yield opened


def wait_for_text(page, selector, *texts):
    """Until the element holds all of them at once."""
    script = "([selector, texts]) => texts.every((text) => document.querySelector(selector).textContent.includes(text))"
    page.wait_for_function(script, arg=[selector, texts])


def steps_of(page):
    return int(page.inner_text("#steps").replace(",", ""))


def wait_for_steps(page, count):
    page.wait_for_function(f"+document.querySelector('#steps').textContent.replace(',', '') >= {count}")


def set_setting(page, path, value):
    page.fill(f'[name="{path}"]', str(value))
    page.press(f'[name="{path}"]', "Enter")


def strip_is(colour):
    """A script that says whether every lamp has it."""
    return f"""() => {{
      const canvas = document.querySelector(".head canvas");
      const {{ data }} = canvas.getContext("2d").getImageData(0, 0, canvas.width, 1);
      return Array.from({{ length: canvas.width }}, (_, k) => data.slice(4 * k)).every(([red, green]) => {colour});
    }}"""


def check_rolling_page(page, backend, setting, sound, breaking):
    """It reaches the figures of v0 / (mu g) and v0^2 / (2 mu g); a setting then turns it red, until a reset."""
    wait_for_text(page, ".panels", "6.12 s", "9.16 m", "1.53 s", "2.28 m")
    assert (page.inner_text("#backend"), page.evaluate(strip_is(GREEN))) == (backend, True)
    set_setting(page, setting, breaking)
    page.wait_for_function(strip_is(RED))
    set_setting(page, setting, sound)
    wait_for_steps(page, steps_of(page) + 100)
    assert page.evaluate(strip_is(RED))
    page.click("#reset")
    page.wait_for_function(strip_is(GREEN))
