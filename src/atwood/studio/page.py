"""The studio's one page, and what the browser needs to write a replay."""

import base64
import hashlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import cast

from markupsafe import Markup

from atwood.pages.rendering import bundle, environment
from atwood.studio.catalogue import catalogue
from atwood.studio.files import HostFiles
from atwood.studio.protocol import Catalogue, Greeting

MOST_BYTES = 16 << 20  # in one message
STYLES = Path(__file__).with_name("styles")
GAP = "\0"


def styles(*names: str) -> str:
    return "".join((STYLES / f"{name}.css").read_text(encoding="utf-8") for name in names)


def rendered(**context: object) -> str:
    style = Markup(styles("theme", "views", "layout", "panels", "edition"))
    return environment().get_template("studio.html").render(script=bundle("studio"), style=style, **context)


def policy() -> str:
    """The page may run its own script and reach its own origin, and nothing else."""
    digest = base64.b64encode(hashlib.sha256(bundle("studio").encode()).digest()).decode()
    return (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src 'self' data: blob:; "
        "connect-src 'self'; worker-src 'self'; manifest-src 'self'"
    )


@cache
def html() -> str:
    return rendered(files=None)


def static_html(files: Mapping[str, str]) -> str:
    """For the browser edition, whose host sends no headers of ours."""
    return rendered(files=files, policy=policy(), key=greeting()["key"])


@cache
def headers() -> dict[str, str]:
    unframed = f"{policy()}; frame-ancestors 'none'"
    return {"Content-Security-Policy": unframed, "Referrer-Policy": "same-origin", "Cache-Control": "no-store"}


def greeting() -> Greeting:
    """That of the browser edition. A server adds what it knows of its file and its user."""
    return {
        "catalogue": cast(Catalogue, catalogue()),
        "replay": replay_parts(),
        "mostBytes": MOST_BYTES,
        "key": HostFiles(None).key,
        "host": False,
        "file": None,
        "stamp": "",
        "draft": None,
    }


@cache
def replay_parts() -> list[str]:
    """A replay's page: what comes before its title, between that and its data, and after."""
    template, style = environment().get_template("replay.html"), Markup(styles("theme", "views"))
    return template.render(title=GAP, replay_data=GAP, style=style, script=bundle("replay")).split(GAP, 2)
