"""A program's source, highlighted."""

import re

from markupsafe import Markup, escape

from atwood.lusine.front.tokens import KEYWORDS, TERMINALS, TEXT_OR_COMMENT

_PIECES = re.compile(
    "|".join(
        (
            TEXT_OR_COMMENT,
            rf"(?P<number>(?:{TERMINALS['NUMBER']})(?:[^\S\n]*(?:{TERMINALS['UNIT.2']}))?)",
            rf"(?P<keyword>(?:{'|'.join(sorted(KEYWORDS))})\b|(?:let|var|const|host|output|namespace)(?=\s+\w)"
            r"|start(?=\s*\{)|each(?=\s*\())",
            r"(?P<type>float\s*<[^<>;\n]*>|(?:float|int|bool|void|auto)\b|(?:vector|array|lattice|table)(?=<))",
            r"(?P<call>\w+(?:\.\w+)*+(?=\s*[({]))",
            r"\w+(?:\.\w+)*|[\s\S]",
        )
    )
)


def listing(text: str) -> list[Markup]:
    """A piece of HTML for each line."""
    html = []
    for piece in _PIECES.finditer(text.rstrip()):
        lines = map(escape, piece[0].split("\n"))
        html.append(
            "\n".join(f'<span class="{piece.lastgroup}">{line}</span>' if piece.lastgroup else line for line in lines)
        )
    return [Markup(line) for line in "".join(html).split("\n")]
