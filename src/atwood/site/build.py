"""Makes every file of the site, in memory."""

import posixpath
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from jinja2 import ChoiceLoader, PackageLoader
from markupsafe import Markup

from atwood.pages import live, pulleys, typeset, validation
from atwood.pages.rendering import bundle, environment
from atwood.site import exhibits, manual, sources
from atwood.site.browser.edition import Edition
from atwood.site.highlight import highlighted
from atwood.site.sources import (
    FRONT,
    GALLERY,
    LUSINE,
    MANUAL,
    PULLEYS,
    SEARCH,
    STUDIO,
    VALIDATION,
    file_of,
    link,
    place_of,
)
from atwood.studio.gallery import benchmark_data
from atwood.studio.links import fragment
from atwood.studio.replay import replay
from atwood.validation import Report

MENU = {"Manual": MANUAL, "Gallery": GALLERY, "Lusine": LUSINE, "Pulleys": PULLEYS, "Validation": VALIDATION}


def build(
    report: Report, edition: Edition | None, progress: Callable[[float], object] = lambda _: None
) -> dict[str, bytes]:
    """The files, by their paths. There are none unless every check of the report passed."""
    site = Site(report, edition)
    files = dict(site.pages())
    for count, lesson in enumerate(site.lessons, 1):
        files[lesson.replay] = replay(lesson.scene, lesson.duration)
        progress(count / len(site.lessons))
    return {place: text.encode() for place, text in files.items()} | dict(site.copies())


class Site:
    def __init__(self, report: Report, edition: Edition | None) -> None:
        self.report, self.edition = report, edition
        self.chapters, self.lessons, self.programs = manual.chapters(), exhibits.lessons(), exhibits.live_pages()
        self.templates = environment()
        self.templates.loader = ChoiceLoader([PackageLoader("atwood.site"), PackageLoader("atwood.pages")])
        self.templates.filters |= {"highlighted": highlighted, "scientific": typeset.scientific}
        self.templates.globals |= {"site": self, "menu": ({"Studio": STUDIO} if edition else {}) | MENU}
        self.templates.globals |= {"places": sources, "example": manual.first_example}

    def pages(self) -> Iterator[tuple[str, str]]:
        yield VALIDATION, validation.render(self.report, self.banner(VALIDATION), self.live_benchmarks())
        yield PULLEYS, pulleys.render(self.banner(PULLEYS))
        for program in self.programs:
            yield program.place, live.render(program.model, self.banner(program.place))
        yield self.page("front.html", FRONT, errors=validation.relative_errors(self.report.outcomes))
        yield self.page("gallery.html", GALLERY)
        yield self.page("lusine.html", LUSINE)
        yield self.page("search.html", SEARCH, index=list(self.index()), script=bundle("search"))
        yield self.page("site.css", "site.css")
        for chapter in self.chapters:
            yield self.page("chapter.html", chapter.place, chapter=chapter)
        for lesson in self.lessons:
            yield self.page("lesson.html", lesson.place, lesson=lesson)
            yield lesson.picture, lesson.scene.svg(width=300, height=200, labels=False)

    def copies(self) -> Iterator[tuple[str, bytes]]:
        """Files to download, and those that the manual links to or shows."""
        for source in (each.source for group in (self.lessons, self.programs) for each in group):
            yield source, file_of(source).read_bytes()
        for source in ["LICENSE", *(source for chapter in self.chapters for source in chapter.linked)]:
            if (place := place_of(source)) and not place.endswith(".html"):
                yield place, file_of(source).read_bytes()
        for name, content in self.edition.files.items() if self.edition else ():
            yield posixpath.join(posixpath.dirname(STUDIO), name), content

    def live_benchmarks(self) -> validation.Live | None:
        if not self.edition:
            return None
        scenes = {
            each.benchmark.name: link(VALIDATION, STUDIO) + fragment(benchmark_data(each.benchmark, each.scene))
            for each in self.report.outcomes
            if each.scene
        }
        return validation.Live(link(VALIDATION, f"{posixpath.dirname(STUDIO)}/{self.edition.engine}"), scenes)

    def page(self, template: str, place: str, **context: Any) -> tuple[str, str]:
        return place, self.templates.get_template(template).render(here=place, to=partial(link, place), **context)

    def banner(self, place: str) -> Markup:
        """The site's head, for a page that also stands alone."""
        return Markup(self.page("banner.html", place)[1])

    def index(self) -> Iterator[tuple[str, str, str, str]]:
        """What can be searched for: its address, where that is, its title and its words."""
        for chapter in self.chapters:
            for section in chapter.sections:
                where = "Manual" if section.level == 1 else f"Manual › {chapter.label}"
                yield f"{chapter.place}#{section.anchor}", where, section.title, " ".join(section.words)
        for lesson in self.lessons:
            yield lesson.place, f"Gallery › {lesson.topic}", lesson.label, lesson.description
        for program in self.programs:
            yield program.place, "Lusine", program.prose.title, program.description
        yield PULLEYS, "Pulleys", "Two wheels and a belt", "The pulleys applet: a belt shows that v = rω."
        for each in (outcome.benchmark for outcome in self.report.outcomes):
            yield f"{VALIDATION}#{each.name}", f"Validation › {each.topic}", each.title, each.description
