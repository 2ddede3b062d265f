"""The pulleys applet."""

from atwood.pages.rendering import bundle, environment


def render() -> str:
    """One self-contained HTML document."""
    return environment().get_template("pulleys.html").render(script=bundle("pulleys"))
