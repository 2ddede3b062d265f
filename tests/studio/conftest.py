"""A test that takes `user` or `studio` runs on both editions: with the studio's server, and as static files.

They share a browser's profile, as a return to the static edition costs a fraction of a first visit.
"""

import json
from contextlib import ExitStack, contextmanager
from functools import cache, partial

import pytest
from browser import launched
from static_host import Host, edition_files
from studio_user import DESKTOP, Server, open_tab

# Chromium shares compiled WebAssembly within a process, for as long as some worker there holds it.
HOLD_ENGINE = """(script) => new Promise((resolve, reject) => {
  window.engine = new Worker(script, { type: "module" });
  engine.onmessage = ({ data }) => data.failure ? reject(data.failure) : data.reply && resolve();
})"""


@pytest.fixture(scope="package")
def chromium():
    with launched("--process-per-site") as browser:
        yield browser


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with Server(home) as running:
        yield running, home


@pytest.fixture(scope="package")
def host():
    with Host(edition_files()) as running:
        yield running


@pytest.fixture(scope="package")
def keeper_of(chromium):
    """A page that stays open at a studio's origin, in a profile for that kind of device."""
    with ExitStack() as stack:

        @cache
        def keeper(link, engine, **device):
            page = stack.enter_context(chromium.new_context(**DESKTOP, **device)).new_page()
            page.goto(link + "manifest.json")
            if engine:
                page.evaluate(HOLD_ENGINE, engine)
            return page

        yield keeper


@pytest.fixture
def opener(keeper_of):
    """Opens tabs. A test starts with no drafts, and leaves nothing behind."""
    used = set()

    @contextmanager
    def opened(link, engine, fragment="", viewport=DESKTOP["viewport"], **device):
        if (keeper := keeper_of(link, engine, **device)) not in used:
            keeper.evaluate("localStorage.clear()")
            used.add(keeper)
        with open_tab(keeper.context, link + fragment, viewport) as user:
            yield user

    yield opened
    for keeper in used:
        keeper.context.set_offline(False)
        keeper.context.clear_permissions()
        for page in set(keeper.context.pages) - {keeper}:
            page.close()


@pytest.fixture
def tab(opener, host):
    """`with tab(fragment, **TABLET) as user` opens the static edition. Whatever a test does must work offline too."""
    host.sent.clear()
    yield partial(opener, host.link, next(name for name in host.files if name.startswith("files/engine")))
    plan = json.loads(host.files["offline.js"].partition(b";")[0].partition(b"=")[2])
    extra = set(host.sent) & set(plan["all"]) - {plan["page"], *plan["kept"]}
    assert not extra, "these are not kept for use offline; have site/browser/trace.py do what this test does"


@pytest.fixture(params=["server", "static"])
def edition(request):
    return request.param


@pytest.fixture
def studio(edition, opener, request):
    """As `tab`, for each edition."""
    if edition == "static":
        return request.getfixturevalue("tab")
    running, home = request.getfixturevalue("server")
    for draft in home.rglob("*.json"):
        draft.unlink()
    return partial(opener, running.link, None)


@pytest.fixture
def user(studio):
    with studio() as visitor:
        yield visitor
