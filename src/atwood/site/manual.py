"""The README and the docs, from Markdown to HTML whose links lead within the site."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup

from atwood.pages import reference
from atwood.site.highlight import highlighted, unbroken
from atwood.site.sources import file_of, link, place_of

README, REFERENCE = "README.md", "docs/reference.md"


@dataclass
class Section:
    """A heading, and the words as far as the next."""

    level: int
    title: str
    anchor: str
    words: list[str] = field(default_factory=list)


@dataclass
class Chapter:
    place: str
    label: str  # in the list of chapters
    html: Markup
    sections: list[Section]
    linked: list[str]  # the sources that it links to or shows
    part: str  # the heading that it stands under in the list of chapters

    @property
    def title(self) -> str:
        return self.sections[0].title or self.label


def chapters() -> list[Chapter]:
    """The README, and then the pages that its tables list, under the same headings and names."""
    found = [chapter(README, "Overview")]
    for part, tables in re.findall(r"(?ms)^### (.*?)$(.*?)(?=^#|\Z)", text_of(README)):
        rows = re.findall(r"(?m)^\| \[(.+?)\]\((docs/.+?\.md)\)", tables)
        found += [chapter(source, label, part) for label, source in rows]
    return found


def text_of(source: str) -> str:
    return reference.render() if source == REFERENCE else file_of(source).read_text(encoding="utf-8")


def first_example(source: str, language: str) -> str:
    return next(token.content for token in MarkdownIt().parse(text_of(source)) if token.info == language)


def chapter(source: str, label: str, part: str = "") -> Chapter:
    markdown = MarkdownIt("commonmark", {"html": False, "highlight": code}, renderer_cls=Renderer).enable("table")
    tokens, place = markdown.parse(text_of(source)), place_of(source)
    assert place
    sections = sections_of(tokens)
    linked = [each for token in tokens for each in redirect(token.children or [], source, place)]
    html = Markup(markdown.renderer.render(tokens, markdown.options, {}))
    return Chapter(place, label, html, sections, linked, part)


def code(text: str, language: str, _: str) -> str:
    # It may scroll, so a keyboard must be able to reach it.
    return f'<pre tabindex="0"><code>{highlighted(text, language)}</code></pre>'


class Renderer(RendererHTML):
    def text(self, tokens: Sequence[Token], index: int, *_: Any) -> str:
        return str(unbroken(tokens[index].content))

    def code_inline(self, tokens: Sequence[Token], index: int, *_: Any) -> str:
        return f"<code>{self.text(tokens, index)}</code>"

    def table_open(self, tokens: Sequence[Token], index: int, *_: Any) -> str:
        """On a phone, a last column of sentences goes under two or more others."""
        head = takewhile(lambda token: token.type != "thead_close", tokens[index:])
        *others, last = (token.content for token in head if token.type == "inline")
        stacked = last in ("Meaning", "atwood") and len(others) > 1
        return f'<div class="table{" stacked" * stacked}" tabindex="0"><table>\n'

    def table_close(self, *_: Any) -> str:
        return "</table></div>\n"


def sections_of(tokens: Sequence[Token]) -> list[Section]:
    """Also gives each heading the anchor that GitHub would, so that one link serves in both places."""
    sections = [] if tokens and tokens[0].type == "heading_open" else [Section(1, "", "")]
    for before, token in zip([None, *tokens], tokens, strict=False):
        if before and before.type == "heading_open":
            slug = re.sub(r"[^\w\- ]", "", plain(token).lower()).replace(" ", "-")
            taken = {section.anchor for section in sections}
            anchor = next(each for k in range(len(taken) + 1) if (each := f"{slug}-{k}" if k else slug) not in taken)
            before.attrSet("id", anchor)
            sections.append(Section(int(before.tag[1]), plain(token), anchor))
        elif token.content:
            sections[-1].words.append(plain(token))
    return sections


def plain(token: Token) -> str:
    pieces = (" " if each.type == "softbreak" else each.content for each in token.children or [token])
    return " ".join("".join(pieces).split())


def redirect(tokens: Sequence[Token], source: str, place: str) -> list[str]:
    """Points a line's links and pictures at the site's own files. A link to what is not there is left as words."""
    linked = []
    for token in tokens:
        attribute = {"link_open": "href", "image": "src"}.get(token.type)
        address = urlsplit(str(token.attrGet(attribute)) if attribute else "")
        if attribute and address.path and not address.scheme:
            target = posixpath.normpath(posixpath.join(posixpath.dirname(source), unquote(address.path)))
            if there := place_of(target):
                token.attrSet(attribute, address._replace(path=quote(link(place, there))).geturl())
                linked.append(target)
            elif attribute == "href":
                del token.attrs[attribute]
    return linked
