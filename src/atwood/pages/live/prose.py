"""The author's prose: the comment that opens the program, in Markdown."""

import re
from dataclasses import dataclass
from pathlib import PurePath
from textwrap import dedent

from markdown_it import MarkdownIt
from markupsafe import Markup

from atwood.lusine.model import Model

_OPENING = re.compile(r"\s*+(?:/\*+(?P<block>.*?)\*/|(?P<lines>(?:[^\S\n]*//[^\n]*\n)+))", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Prose:
    title: str
    introduction: Markup  # up to the first heading after the title
    sections: list[Markup]
    lines: int  # that it takes up in the source


def prose_of(model: Model) -> Prose:
    text, lines = "", 0
    if opening := _OPENING.match(model.source.text):
        text = dedent(opening["block"] or re.sub(r"(?m)^\s*//+", "", opening["lines"] or ""))
        lines = opening[0].count("\n")
    # HTML stays text, and an image would make the page depend on another file.
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    tokens = markdown.parse(text)
    title = (model.namespace or PurePath(model.source.name).stem).replace("_", " ")
    title = title[:1].upper() + title[1:]
    if tokens and tokens[0].tag == "h1":
        title, tokens = "".join(each.content for each in tokens[1].children or ()), tokens[3:]
    starts = [
        k for k, token in enumerate(tokens) if token.type == "heading_open" and token.tag == "h2" and not token.level
    ]
    parts = (tokens[start:end] for start, end in zip([0, *starts], [*starts, len(tokens)], strict=True))
    introduction, *sections = (Markup(markdown.renderer.render(part, markdown.options, {})) for part in parts)
    return Prose(title, introduction, sections, lines)
