"""The error that the front end raises."""

from textwrap import indent

from atwood.base.errors import InputError
from atwood.base.spans import Span


class LusineError(InputError):
    """Source text was refused. `reason` gives the cause and the remedy in one line; `span` is the place in `source`."""

    def __init__(self, reason: str, source: str, span: Span) -> None:
        super().__init__(reason, source, span)
        self.reason = reason
        self.source = source
        self.span = span

    def __str__(self) -> str:
        return f"{self.reason}\n{indent(self.span.excerpt(self.source), '  ', lambda line: True)}"


def suggest(meant: str | None) -> str:
    return f'did you mean "{meant}"?' if meant else "check its spelling, or define it"
