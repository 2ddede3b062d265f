"""SVG drawings, as a browser shows them."""

import re
from collections.abc import Mapping

import numpy as np
from svgelements import Matrix

from atwood.geometry.overlay import Figure, even_odd, nonzero
from atwood.importing.draft import Draft, refusing
from atwood.importing.figures import add_figures
from atwood.importing.outlines import Line, extent
from atwood.importing.shapes import figures_in, thinned
from atwood.importing.svg.markup import Document, document_of
from atwood.importing.svg.placing import Box, length, transform, transforms, view_box, viewed
from atwood.importing.svg.styles import Cascade, Styled, is_dashed, is_filled
from atwood.importing.svg.walk import INKSCAPE, Context, Walk
from atwood.schema.problems import within

INCH = 0.0254
REAL = re.compile("in|cm|mm|q|pt|pc", re.IGNORECASE)


def read(content: bytes, unit: float | None, draft: Draft) -> None:
    document = document_of(content)
    with refusing("its styles cannot be read", "export it again as plain SVG"):
        tree = (cascade := Cascade(document.root, draft)).styled(document.root)
    with within(f"line {document.lines[document.root]}"), refusing("the page's size cannot be read", "export it again"):
        context, size = page(document, tree, unit, draft)
    painted: list[tuple[str, Figure]] = []
    strokes: list[Line] = []
    shapes = list(Walk(document, cascade, draft).shapes(document.root, context))
    any_shows = any(shows(shape.context.styles) for shape in shapes)
    for lines, context, place in shapes:
        styles, layer, name = context.styles, context.layer, context.name
        lines = [line for line in lines if len(line) > 1]
        rule = even_odd if styles.get("fill-rule") == "evenodd" else nonzero
        with within(place):
            loops = [thinned(line, draft.curves.needed(line)) for line in lines] if is_filled(styles) else []
            figures = figures_in(loops, rule, draft.budget)
        draft.budget.spend("outlines", sum(map(len, figures)))
        if figures:
            painted += [(name, figure) for figure in figures]
        elif not lines:
            draft.leave_out("shapes without area", name)
        elif is_dashed(styles):
            draft.leave_out("dashed lines", place)
        elif any_shows and not shows(styles) and abs(extent(np.concatenate(lines)) - size) < 1e-3 * abs(size):
            draft.leave_out("an unseen box round the page", place)
        else:  # a painted shape without area is a line too, which others may join
            strokes += [Line(name, layer, line) for line in lines]
    add_figures(painted, strokes, draft)


def shows(styles: Mapping[str, str]) -> bool:
    return is_filled(styles) or styles.get("stroke", "none") != "none"


def page(document: Document, tree: Styled, unit: float | None, draft: Draft) -> tuple[Context, complex]:
    """To metres, with y up from the bottom of the page; and the page's size. The root is left as a mere group."""
    own, (pixels, program) = tree[document.root], pixels_per_inch(document)
    given = {name: text for name in ("width", "height") if not (text := own.get(name, "%")).endswith(("%", "auto"))}
    real = {name: pixels / 96 for name, text in given.items() if REAL.search(text)}
    width, height = (length(given, name, 0) * real.get(name, 1) for name in ("width", "height"))
    if unit is None and not real:
        draft.note(
            f"it gives no real size, so {pixels} pixels were taken as an inch{program}; give a unit to change that"
        )
    if (box := view_box(own)) and (unit or not (width or height)):
        width, height = box.size.real, box.size.imag
    elif box:
        width, height = width or height * box.size.real / box.size.imag, height or width * box.size.imag / box.size.real
    scale, size = unit or INCH / pixels, complex(width, height)
    fit, viewport = viewed(own, size)
    matrix = fit * transform(own, Box(0j, size), "center") * Matrix(scale, 0, 0, -scale, 0, scale * height)
    document.root.tag = "g"
    own.update(dict.fromkeys(transforms(own), "none"))
    return Context(matrix, viewport, tree, {}), scale * size


def pixels_per_inch(document: Document) -> tuple[int, str]:
    """Illustrator signs a file with a comment, or with its layer's data-name on the root."""
    root = document.root
    if "data-name" in root.attrib or any("Generator: Adobe Illustrator" in each for each in document.comments):
        return 72, ", as in Illustrator"
    if re.match(r"0\.([0-8][0-9]|9[01])", root.get(f"{INKSCAPE} version", "")):
        return 90, ", as in Inkscape before 0.92"
    return 96, ""
