"""Walks an SVG's tree, and gives each shape as lines on the page. svgelements' own walk skips faults in silence."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from svgelements import Matrix

from atwood.base.text import plain_name
from atwood.geometry.nearby import Points
from atwood.importing.curves import Run
from atwood.importing.draft import Draft, refusing
from atwood.importing.limits import check_depth
from atwood.importing.outlines import checked, extent
from atwood.importing.svg.markup import Document
from atwood.importing.svg.paths import count_path, runs_of, segments_of
from atwood.importing.svg.placing import Attributes, Box, length, transform, transforms, viewed
from atwood.importing.svg.styles import CLEAR, Cascade, Styled, fraction, inherited
from atwood.schema.problems import within

SHAPES = ("path", "rect", "circle", "ellipse", "line", "polyline", "polygon")
GROUPS = ("svg", "g", "a", "switch", "symbol", "use")
UNREAD = dict.fromkeys(("text", "flowRoot"), "text (convert it to paths)")
UNREAD |= {"image": "pictures", "foreignObject": "foreign objects"}
INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"
NO_LAYER = "unnamed"


class Context(NamedTuple):
    """What an element takes from those round it."""

    matrix: Any
    viewport: complex
    tree: Styled
    styles: Mapping[str, str]
    layer: str = NO_LAYER
    name: str = ""
    depth: int = 0
    boxed: bool = False  # only its bounds are wanted


class Drawn(NamedTuple):
    lines: list[Points]
    context: Context
    place: str


class Walk:
    def __init__(self, document: Document, cascade: Cascade, draft: Draft) -> None:
        self.lines, self.cascade, self.draft = document.lines, cascade, draft
        self.by_id = {element.get("id"): element for element in reversed(document.lines)}
        # Layers are Inkscape's, or else the outermost groups.
        groups = [each for each in document.lines if each.get(f"{INKSCAPE} groupmode") == "layer"]
        named = ((each, label_of(each.attrib)) for each in groups or document.root.findall("g"))
        self.layers = {group: plain_name(label) for group, label in named if label}

    def shapes(self, element: Element, context: Context, sized: Attributes | None = None) -> Iterator[Drawn]:
        """A copy of a symbol may be `sized` anew."""
        own, place, draft = context.tree[element] | dict(sized or {}), f"line {self.lines[element]}", self.draft
        draft.budget.spend("objects")
        check_depth(context.depth)
        if element.tag in UNREAD:
            draft.leave_out(UNREAD[element.tag], place)
        if element.tag not in SHAPES + GROUPS:
            return
        draft.budget.spend("characters", sum(map(len, own.values())))
        styles, layer = inherited(own, context.styles), self.layers.get(element, context.layer)
        is_hidden = element.tag in SHAPES and styles.get("visibility") in ("hidden", "collapse")
        is_hidden = (is_hidden or fraction(own.get("opacity", "1")) < CLEAR) and not context.boxed
        if is_hidden or own.get("display", "").lower() == "none":
            draft.leave_out("what is hidden", place)
            return
        if element.tag in SHAPES and not draft.takes(layer):
            return
        if own.get("clip-path", "none") != "none" or own.get("mask", "none") != "none":
            draft.leave_out("clips and masks, so their shapes are whole", place)
        name = context.name or label_of(own)
        context = context._replace(styles=styles, layer=layer, name=name, depth=context.depth + 1)
        with within(place), refusing(f"the <{element.tag}> cannot be read", "mend it, or export the drawing again"):
            if moves := transforms(own):
                count_path(" ".join(moves.values()), draft.budget)
                context = context._replace(matrix=transform(own, self._box(element, own, context)) * context.matrix)
            inside = self._inside(element, own, context._replace(matrix=Matrix()) if context.boxed else context)
        yield from as_box(inside, context) if context.boxed else inside

    def _box(self, element: Element, own: Attributes, context: Context) -> Box:
        """That of its transform: the viewport, or its own bounds."""
        if own.get("transform-box", "view-box").lower() == "view-box":
            return Box(0j, context.viewport)
        own = {**own, "x": "0", "y": "0"} if element.tag == "use" else own  # its shift is a transform too
        return bounds_of(self._inside(element, own, context._replace(matrix=Matrix(), boxed=True))) or Box(0j, 0j)

    def _inside(self, element: Element, own: Attributes, context: Context) -> Iterator[Drawn]:
        """Reads the element at once, and its children when they are asked for, so that a fault names one line."""
        (width, height), budget = (context.viewport.real, context.viewport.imag), self.draft.budget
        if element.tag in SHAPES:
            runs = runs_of(segments_of(element.tag, own, context.viewport, budget))
            lines, place = [self._placed(run, context.matrix) for run in runs], f"line {self.lines[element]}"
            return iter([Drawn(lines, context._replace(name=context.name or element.tag), place)])
        if element.tag in ("svg", "use", "symbol"):
            shift = Matrix.translate(length(own, "x", width), length(own, "y", height))
            context = context._replace(matrix=shift * context.matrix)
        if element.tag == "use":
            if (target := self.by_id.get(own.get("href", "").strip().removeprefix("#"))) is None:
                self.draft.leave_out("copies of what is not in the file", f"line {self.lines[element]}")
                return iter(())
            sizes = ("width", "height") if target.tag in ("svg", "symbol") else ()
            context = context._replace(tree=self.cascade.styled(target))
            return self.shapes(target, context, {name: own[name] for name in sizes if name in own})
        if element.tag in ("svg", "symbol"):
            sides = zip(("width", "height"), (width, height), strict=True)
            fit, viewport = viewed(own, complex(*(length(own, name, whole, str(whole)) for name, whole in sides)))
            context = context._replace(matrix=fit * context.matrix, viewport=viewport)
        children = [child for child in element if child.tag != "symbol"]
        if element.tag == "switch":
            children = [each for each in children if each.tag in SHAPES + GROUPS and is_wanted(each.attrib)][:1]
        # Only a copy passes its name on: a layer's would hide those of its shapes.
        return (shape for child in children for shape in self.shapes(child, context._replace(name="")))

    def _placed(self, run: Run, matrix: Any) -> Points:
        return checked(self.draft.curves.flattened(run, placing(matrix), self.draft.budget))


def placing(m: Any) -> Callable[[complex], complex]:
    across, down, shift = complex(m.a, m.b), complex(m.c, m.d), complex(m.e, m.f)
    return lambda point: shift + across * point.real + down * point.imag


def bounds_of(shapes: Iterator[Drawn]) -> Box | None:
    points = np.concatenate([np.empty(0, complex), *(line for shape in shapes for line in shape.lines)])
    return Box(complex(points.real.min(), points.imag.min()), extent(points)) if len(points) else None


def as_box(shapes: Iterator[Drawn], context: Context) -> Iterator[Drawn]:
    """A browser bounds a group by its children's boxes, which turn with them."""
    if box := bounds_of(shapes):
        corners = [box.corner + each for each in (0, box.size.real, box.size, 1j * box.size.imag)]
        yield Drawn([checked(list(map(placing(context.matrix), corners)))], context, "")


def label_of(attributes: Attributes) -> str:
    return attributes.get(f"{INKSCAPE} label") or attributes.get("id") or ""


def is_wanted(attributes: Attributes) -> bool:
    return not {"requiredExtensions", "systemLanguage"} & attributes.keys()
