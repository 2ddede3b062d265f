"""What every page is rendered with."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup


def environment() -> Environment:
    return Environment(
        loader=PackageLoader("atwood.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def bundle(name: str) -> Markup:
    """The script that is built from web/src/NAME.ts."""
    return Markup((Path(__file__).with_name("bundles") / f"{name}.js").read_text(encoding="utf-8"))
