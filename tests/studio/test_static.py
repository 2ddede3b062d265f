"""What only the browser edition does: loading, working offline, taking a new version, links and embedding."""

import base64
import gzip
import io
import json
import re
import zlib
from pathlib import Path
from urllib.parse import urljoin

import openpyxl
import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect
from static_host import IS_KEPT, KEPT, Host, edition_files
from studio_user import DESKTOP, User, open_tab

from atwood.site.browser import edition
from atwood.studio.links import fragment

ROOT = Path(__file__).parents[2]
SCENE = {
    "format": 1,
    "title": "A <b>bob</b> für dich",
    "parameters": {"m": "2 kg", "drop": "50 cm"},
    "bodies": {"bob": {"shape": {"kind": "circle", "radius": "5 cm"}, "mass": "m", "position": [0, "-2 * drop"]}},
    "elements": {"arm": {"kind": "rod", "a": "bob", "at_b": [0, 0]}},
}
ENDLESS = SCENE | {
    "world": {"step": 100, "substeps": 10**6},
    "elements": {"rope": {"kind": "rope", "a": "bob", "at_b": [0.5, 0], "length": "1.2 m", "links": 50}},
}


def packed(content):
    return "#scene=" + base64.urlsafe_b64encode(zlib.compress(content, wbits=-15)).decode().rstrip("=")


def unpacked(link):
    text = re.fullmatch(r".*#scene=([\w-]+)", link)[1]
    return json.loads(zlib.decompress(base64.urlsafe_b64decode(text + "=="), wbits=-15))


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(content := io.BytesIO())
    return {"name": "lab.xlsx", "mimeType": "application/octet-stream", "buffer": content.getvalue()}


def test_one_visit_is_light_and_is_enough_to_work_offline_until_a_new_version_takes_over(chromium, monkeypatch):
    with Host(edition_files()) as host, chromium.new_context(**DESKTOP) as context:
        with open_tab(context, host.link) as user:
            user.make("Box", "block", (0, 1))
            user.wait_for(lambda: user.page.evaluate(IS_KEPT))
            assert sum(min(len(each), len(gzip.compress(each, 1))) for each in map(host.files.get, host.sent)) < 12e6
            devtools = context.new_cdp_session(user.page)
            troubles = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
            assert {each["errorId"] for each in troubles} <= {"in-incognito"}

        host.is_up = False
        with open_tab(context, host.link) as user:
            expect(user.button("Select block")).to_be_visible()
            user.choose(ROOT / "examples/importing/parts.svg", "File", "Import SVG, DXF or Algodoo…")
            expect(user.page.locator("dialog.importing canvas")).to_be_visible()
            user.press("Close")
            circle = "0\nSECTION\n2\nENTITIES\n0\nCIRCLE\n8\n0\n10\n0\n20\n0\n40\n5\n0\nENDSEC\n0\nEOF\n"
            file = {"name": "disc.dxf", "mimeType": "image/vnd.dxf", "buffer": circle.encode()}
            user.choose(file, "File", "Import SVG, DXF or Algodoo…")
            expect(user.page.locator("dialog.importing canvas")).to_be_visible(timeout=120_000)
            user.press("Close")
            user.open_lesson("Mass on a spring")
            user.press("Compare")
            user.choose(workbook([["t [s]", "x [cm]"], [0, 5], [1, 6]]), "Measured data (CSV)…")
            user.press("Lay it over")
            assert user.scene()["extra"]["studio"]["graphs"][0]["data"]["y"] == pytest.approx([0.05, 0.06])
            user.tab("Analysis")
            user.press("Modes")
            expect(user.page.get_by_role("group", name="Modes found").get_by_role("button")).to_have_count(1)
            user.tab("Properties")
            user.type("Title", "Mine")
            old = set(host.files)

        bundle = edition.bundle
        monkeypatch.setattr(edition, "bundle", lambda name: bundle(name) + "\n// a later version")
        host.files, host.sent, host.is_up = edition.Edition().files, [], True
        with open_tab(context, host.link) as user:
            user.has("Title", "Mine")
            assert user.page.get_attribute("body", "data-engine") not in old
            user.wait_for(lambda: user.page.evaluate("navigator.serviceWorker.ready.then((each) => !!each.waiting)"))
            assert not [name for name in host.sent if name in old and name.startswith("files/")]

        with context.new_page() as page:  # with no tab of the studio open, the new version takes over
            page.goto(urljoin(host.link, "/elsewhere"))
            state = "(at) => navigator.serviceWorker.getRegistration(at).then((it) => (it.waiting ?? it.active).state)"
            User(page).wait_for(lambda: page.evaluate(state, host.link) == "activated")

        host.is_up = False
        with open_tab(context, host.link) as user:
            user.has("Title", "Mine")
            kept = user.page.evaluate(KEPT)
            assert {url.removeprefix(host.link).removesuffix(".snapshot") for url in kept} <= set(host.files)


def test_the_scene_is_drawn_before_the_engine_is_there_and_a_failed_download_is_explained(chromium):
    files = {name: content for name, content in edition_files().items() if not name.startswith("files/core")}
    with Host(files) as host, chromium.new_context(**DESKTOP) as context:
        page = context.new_page()
        page.goto(host.link + fragment(SCENE))
        expect(page.get_by_role("heading")).to_have_text(SCENE["title"])
        expect(page.get_by_role("status")).to_contain_text("status 404); check the network and reload")
        picture = Image.open(io.BytesIO(page.get_by_role("img", name="The scene").screenshot())).convert("L")
        left, top, right, bottom = picture.point(lambda grey: abs(grey - picture.getpixel((0, 0))) > 20).getbbox()
        assert (bottom - top) / (right - left) == pytest.approx(1.05 / 0.1, rel=0.1)


def test_a_copied_link_holds_the_scene_and_so_does_its_code(user):
    user.load(SCENE)
    user.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    user.press("Copy link")
    expect(user.page.get_by_text("The link is copied.")).to_be_visible()
    link = user.page.evaluate("navigator.clipboard.readText()")
    code = Image.open(io.BytesIO(user.page.get_by_role("img", name="QR code").screenshot()))
    assert zxingcpp.read_barcode(code).text == link
    assert {key: value for key, value in unpacked(link).items() if key != "extra"} == SCENE
    with open_tab(user.page.context, link) as other:
        expect(other.drawing.get_by_text("T = 19.62 N")).to_be_visible()


def test_a_link_of_the_first_release_with_links_opens(tab):
    with tab((ROOT / "tests/stored/link-1.txt").read_text().strip()) as user:
        assert user.written() | {"extra": None} == SCENE | {"extra": None}


def test_a_link_never_takes_the_place_of_the_users_own_work(tab):
    with tab() as user:
        user.make("Box", "block", (0, 1))
        user.type("Title", "Mine")
        mine, home = user.written(), user.page.url
        user.page.goto(home + fragment(SCENE))  # in the same tab
        user.has("Title", SCENE["title"])
        user.type("m", "3 kg")
        assert user.written()["parameters"]["m"] == "3 kg"
        user.page.reload()
        user.has("m", "3 kg")
        user.press("Gallery", "Your recent work")
        user.page.locator(".exhibit", has_text="Mine").click()
        user.has("Title", "Mine")
        user.page.reload()
        assert (user.written(), user.page.url) == (mine, home)


@pytest.mark.parametrize(
    ("address", "message"),
    [
        (fragment(SCENE)[:-30], "The link is damaged"),
        (packed(b" " * (200 << 20)), "The link holds more than 11 MB"),
        (
            packed(b'{"format": 1, "bodies": {"<img src=x onerror=f()>": 1}}'),
            "The link: bodies.<img src=x onerror=f()>",
        ),
        (packed(b'{"format": 2}'), "upgrade atwood"),
    ],
    ids=["cut short", "a bomb", "markup", "newer"],
)
def test_a_bad_link_is_refused_and_the_studio_goes_on(tab, address, message):
    with tab(address) as user:
        expect(user.page.get_by_role("alert")).to_contain_text(message)
        user.make("Box", "block", (0, 1))


@pytest.mark.parametrize("freedom", ["Only play", "Play, and the sliders", "Everything"])
def test_in_a_courses_page_students_touch_what_the_teacher_chose(tab, host, freedom):
    with tab(fragment(SCENE)) as teacher:
        teacher.press("Copy link")
        teacher.field("Students may touch").select_option(freedom)
        host.files = host.files | {"course.html": teacher.field("HTML to embed").input_value().encode()}
        teacher.page.goto(host.link + "course.html")
        frame = teacher.page.frame_locator("iframe")
        expect(frame.get_by_text("T = 19.62 N")).to_be_visible(timeout=120_000)
        assert frame.get_by_role("navigation", name="Tools").count() == (freedom == "Everything")
        assert frame.get_by_role("slider", name="m slider").count() == (freedom != "Only play")
        if freedom == "Play, and the sliders":
            frame.get_by_role("slider", name="m slider").fill("3")
            expect(frame.get_by_text("T = 29.43 N")).to_be_visible()
        frame.get_by_role("button", name="Play").click()
        expect(frame.get_by_role("timer")).not_to_have_text("0.0000 s")
        assert teacher.page.evaluate("localStorage.length") == 0 or freedom == "Everything"


def test_a_runaway_scene_is_stopped_and_nothing_is_lost(user):
    user.load(ENDLESS)
    user.press("Step", "Stop")
    expect(user.page.get_by_role("alert")).to_contain_text("The engine was stopped")
    assert user.written()["world"] == ENDLESS["world"]
    user.load(SCENE | {"title": "Light"})
    expect(user.drawing.get_by_text("T = 19.62 N")).to_be_visible()


@pytest.mark.parametrize("damage", ["{ headers: { 'Atwood-Snapshot': '{}' } }", "old"], ids=["layout", "content"])
def test_a_snapshot_that_does_not_serve_is_passed_over(tab, damage):
    with tab(fragment(SCENE)) as user:
        user.wait_for(lambda: user.page.evaluate(IS_KEPT))
        user.page.evaluate(f"""async () => {{
          const shelf = await caches.open(`atwood ${{location.pathname}}`);
          const key = document.body.dataset.engine + ".snapshot";
          const old = await shelf.match(key), content = await old.blob();
          await shelf.put(key, new Response({"content.slice(4)" if damage == "old" else "content"}, {damage}));
        }}""")
        user.page.reload()
        expect(user.drawing.get_by_text("T = 19.62 N")).to_be_visible(timeout=120_000)


def test_the_page_asks_before_it_closes_on_an_edit_that_waits_for_the_engine(tab):
    with tab(fragment(SCENE)) as user:
        asked, leave = [], "void setTimeout(() => location.reload())"
        user.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
        user.select("bob")
        user.page.evaluate("""() => {
          const { postMessage } = Worker.prototype, held = [];
          Worker.prototype.postMessage = function (request) { held.push(() => postMessage.call(this, request)) };
          window.release = () => (Worker.prototype.postMessage = postMessage, held.forEach((send) => send()));
        }""")
        user.type("Radius", "7")
        user.page.evaluate(leave)
        user.wait_for(lambda: asked)
        user.page.evaluate("release()")
        assert user.scene()["bodies"]["bob"]["shape"]["radius"] == "7 cm"
        with user.page.expect_navigation():
            user.page.evaluate(leave)
        expect(user.drawing).to_be_visible()
        assert (asked, user.scene()["bodies"]["bob"]["shape"]["radius"]) == (["beforeunload"], "7 cm")
