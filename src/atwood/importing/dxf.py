"""DXF drawings: their model space, seen from above."""

import io
import logging
import math
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from ezdxf.audit import AuditError
from ezdxf.document import Drawing
from ezdxf.lldxf.tagger import binary_tags_loader, tag_compiler
from ezdxf.lldxf.tags import group_tags
from ezdxf.lldxf.types import DXFTag
from ezdxf.math import BoundingBox, Matrix44, Vec3, closed_uniform_bspline, fit_points_to_cad_cv
from ezdxf.recover import safe_tag_loader

from atwood.base.errors import InputError
from atwood.base.spans import quote
from atwood.base.text import plain_name
from atwood.importing.curves import Bezier, Run, arc, bulged, span_of
from atwood.importing.draft import Draft, NoUnit, refusing
from atwood.importing.figures import add_figures
from atwood.importing.limits import Budget, check_depth
from atwood.importing.outlines import Line, checked
from atwood.schema.fields import shown
from atwood.schema.problems import within

METRES = {1: 0.0254, 2: 0.3048, 3: 1609.344, 4: 1e-3, 5: 1e-2, 6: 1.0, 7: 1e3, 8: 2.54e-8, 9: 2.54e-5, 10: 0.9144}
METRES |= {11: 1e-10, 12: 1e-9, 13: 1e-6, 14: 0.1, 15: 10.0, 16: 100.0, 21: 1200 / 3937}  # by $INSUNITS
CURVES = ("LINE", "CIRCLE", "ARC", "ELLIPSE", "SPLINE", "LWPOLYLINE", "POLYLINE")
SUBCLASSES = {"LWPOLYLINE": "AcDbPolyline", "SPLINE": "AcDbSpline"}
SUBCLASSES |= {"HATCH": "AcDbHatch", "LEADER": "AcDbLeader", "MTEXT": "AcDbMText"}
COMMON_CODES = {0, 5, 6, 8, 60, 62, 67, 330}  # kind, handle, line type, layer, hidden, colour, on paper, owner
SETTING_CODES = {70, 71, 12, 13, 210}  # flags, degree, end tangents, extrusion
HIGHEST_DEGREE = 11  # AutoCAD's
AGAIN = "export it again as DXF"
LAP = 16  # fit points


class Look(NamedTuple):
    layer: str = "0"
    linetype: str = ""


class Insert(NamedTuple):
    """What the entities of a block take from the INSERT that places it."""

    matrix: Any
    block: str = ""
    look: Look = Look()
    depth: int = 0


def read(content: bytes, unit: float | None, draft: Draft) -> None:
    with refusing("it cannot be read as DXF", AGAIN), complaints_noted(draft):
        tags = tags_of(content)
        drawing = Drawing.from_tags(tag for entity in group_tags(tags) for tag in marked(entity))
        # ezdxf makes up a header, in metres, for a file that has none.
        unit = unit or METRES.get(drawing.header.get("$INSUNITS") if (9, "$INSUNITS") in tags else 0)
        if unit is None:
            raise NoUnit('it does not say what its unit is; give the unit, such as --unit "1 mm"')
        lines = list(lines_of(drawing.modelspace(), Insert(Matrix44.scale(unit)), draft))
    add_figures([], lines, draft)


@contextmanager
def complaints_noted(draft: Draft) -> Iterator[None]:
    """ezdxf logs the damage that it skips. Another thread's is about another file."""
    logger, thread = logging.getLogger("ezdxf"), threading.get_ident()

    def passes(record: logging.LogRecord) -> bool:
        if record.thread != thread or record.levelno < logging.WARNING:
            return True
        draft.note("it is damaged, so check the result", shown(record.getMessage()))
        return False

    logger.addFilter(passes)
    try:
        yield
    finally:
        logger.removeFilter(passes)


def tags_of(content: bytes) -> list[Any]:
    """Each entity starts with code 0, and takes far longer to build than to read."""
    complaints: list[tuple[int, str]] = []
    if content.startswith(b"AutoCAD Binary DXF"):
        source = tag_compiler(binary_tags_loader(content))
    else:
        Budget().spend("lines", max(content.count(b"\n"), content.count(b"\r")))
        trimmed = b"\n".join(line.strip() for line in content.lstrip().splitlines())  # a space would spoil a name
        source = safe_tag_loader(io.BytesIO(trimmed), messages=complaints, errors="replace")
    budget, tags, in_section = Budget(), [], False
    for tag in source:
        if tag.code == 0:
            budget.spend("objects")
            if tag.value == "ENDSEC" and not in_section:  # some programs end a section twice
                continue
            in_section = tag.value == "SECTION" or (in_section and tag.value != "ENDSEC")
        tags.append(tag)
    for code, message in complaints:
        if code == AuditError.INVALID_FLOATING_POINT_VALUE:  # ezdxf would take 1,5 for 1
            raise InputError(f"a number cannot be read ({shown(message)[1:-1]}); {AGAIN}, with decimal points")
    return tags


def marked(entity: list[Any]) -> list[Any]:
    """Scripts often leave out subclass markers, or the version. ezdxf needs the markers to find these entities' points,
    and in a file that it takes for release 12 it looks for their settings before the markers."""
    if entity[0].value not in SUBCLASSES:
        return entity
    first = [tag for tag in entity if tag.code in COMMON_CODES or tag.code in SETTING_CODES]
    own = [tag for tag in entity if tag.code in SETTING_CODES or (tag.code < 100 and tag.code not in COMMON_CODES)]
    if entity[0].value not in CURVES:
        own = [DXFTag(91, 0)]  # it is only listed, so it may be empty; a hatch must say that it has no loops
    return [*first, DXFTag(100, "AcDbEntity"), DXFTag(100, SUBCLASSES[entity[0].value]), *own]


def lines_of(entities: Iterable[Any], insert: Insert, draft: Draft) -> Iterator[Line]:
    """Each is named after its block, or else its layer."""
    check_depth(insert.depth)
    for entity in entities:
        draft.budget.spend("objects")
        kind, look = entity.dxftype(), look_of(entity, insert.look)
        place = f"{quote(kind)[1:-1]} #{quote(str(entity.dxf.handle))[1:-1]}"
        if unwanted := reason_against(entity, look):
            if draft.chosen is None or look.layer in draft.chosen:
                draft.leave_out(unwanted, place)
        elif kind == "INSERT":
            draft.budget.spend("objects", max(entity.dxf.row_count, 1) * max(entity.dxf.column_count, 1))
            for copy in entity.multi_insert() if entity.mcount > 1 else [entity]:
                inner = Insert(copy.matrix44() * insert.matrix, entity.dxf.name, look, insert.depth + 1)
                yield from lines_of(entity.block(), inner, draft)
        elif draft.takes(look.layer):
            with within(place), refusing("it cannot be read", AGAIN):
                frame = insert.matrix if kind in ("LINE", "ELLIPSE", "SPLINE") else own_frame(entity) * insert.matrix
                items = (item for run in runs_of(entity, draft.budget) for item in run)
                line = checked(draft.curves.flattened(items, placing(frame), draft.budget))
            if len(line):
                yield Line(insert.block or ("part" if look.layer == "0" else look.layer), look.layer, line)


def look_of(entity: Any, outer: Look) -> Look:
    """What a block holds on layer 0 is on the layer of its INSERT, and a line type may be a layer's or a block's."""
    own = entity.dxf  # an entity of a kind that ezdxf does not know has none of these
    name = own.layer if own.is_supported("layer") and own.layer != "0" else outer.layer
    settings = entity.doc.layers.get(name).dxf if name in entity.doc.layers else None
    given = own.linetype if own.is_supported("linetype") else "BYLAYER"
    inherited = {"BYLAYER": settings.linetype if settings else "", "BYBLOCK": outer.linetype}
    return Look(plain_name(settings.name if settings else name), inherited.get(given.upper(), given))


def reason_against(entity: Any, look: Look) -> str | None:
    kind, own, drawing = entity.dxftype(), entity.dxf, entity.doc
    if kind not in (*CURVES, "INSERT") or (kind == "POLYLINE" and (entity.is_polygon_mesh or entity.is_poly_face_mesh)):
        return "what is no outline"
    layer = drawing.layers.get(look.layer) if look.layer in drawing.layers else None
    # An INSERT on a layer that is only off still shows what it holds on other layers.
    if own.invisible or (layer is not None and (layer.is_frozen() or (layer.is_off() and kind != "INSERT"))):
        return "what is hidden"
    if kind == "INSERT":
        return "blocks that are not in the file" if entity.block() is None or entity.block().block.is_xref else None
    if look.linetype in drawing.linetypes and len(drawing.linetypes.get(look.linetype).simplified_line_pattern()) > 1:
        return "dashed lines"
    if kind not in ("LINE", "SPLINE") and abs(own.extrusion.normalize().z) < 1 - 1e-9:
        return "what is tilted out of the xy plane"
    return None


def own_frame(entity: Any) -> Any:
    """A mirrored arc or polyline is stored as seen from below."""
    axes = entity.ocs()
    return Matrix44.ucs(axes.ux, axes.uy, axes.uz)


def flat(point: Any) -> complex:
    return complex(point[0], point[1])


def placing(frame: Any) -> Callable[[complex], complex]:
    across, up, shift = flat(frame.ux), flat(frame.uy), flat(frame.origin)
    return lambda point: shift + across * point.real + up * point.imag


def runs_of(entity: Any, budget: Budget) -> Iterator[Run]:
    kind, own = entity.dxftype(), entity.dxf
    if kind == "LINE":
        yield [flat(own.start), flat(own.end)]
    elif kind in ("CIRCLE", "ARC", "ELLIPSE"):
        if kind == "ELLIPSE":
            axes, start, end = (flat(own.major_axis), flat(entity.minor_axis)), own.start_param, own.end_param
        else:
            angles = (own.start_angle, own.end_angle) if kind == "ARC" else (0, 360)
            axes, (start, end) = (own.radius, 1j * own.radius), map(math.radians, angles)
        sweep = (end - start - 1e-6) % math.tau + 1e-6  # a whole turn is often written with few digits
        yield [flat(own.center) + axes[0] * math.cos(start) + axes[1] * math.sin(start)]
        yield arc(flat(own.center), *axes, start, min(sweep, math.tau))
    elif kind == "SPLINE":
        yield from spline_runs(entity, budget)
    else:
        if kind == "LWPOLYLINE":
            corners = [(complex(x, y), bulge) for x, y, bulge in entity.get_points("xyb")]
        else:  # a smoothed one also lists the frame that guides it
            drawn = (each.dxf for each in entity.vertices if not each.dxf.flags & each.SPLINE_FRAME_CONTROL_POINT)
            corners = [(flat(each.location), each.bulge) for each in drawn]
        yield [point for point, _ in corners[:1]]
        for (first, bulge), (last, _) in pairwise(corners + corners[:1] * entity.is_closed):
            yield bulged(first, last, bulge)


def spline_runs(entity: Any, budget: Budget) -> Iterator[Run]:
    if entity.dxf.degree > HIGHEST_DEGREE:
        raise InputError(f"its degree is above {HIGHEST_DEGREE}; convert it to a polyline")
    if entity.control_point_count():
        spline, beyond = entity.construction_tool(), 0
        # Some programs close one by its flag alone, and do not repeat its first control points.
        ends = [spline.point(spline.knots()[index]) for index in (spline.degree, spline.count)]
        if entity.closed and ends[0].distance(ends[1]) > 1e-2 * BoundingBox(spline.control_points).size.magnitude:
            spline = closed_uniform_bspline(spline.control_points, spline.order, spline.weights() or None)
    else:
        budget.spend("numbers", entity.fit_point_count() ** 2 // 10)  # an equation is solved for each
        spline, beyond = fitted(entity)
    degree, knots, points = spline.degree, list(spline.knots()), list(map(flat, spline.control_points))
    weights = list(spline.weights()) or [1.0] * len(points)
    if min(weights) <= 0:
        raise InputError("a weight is not above 0; convert it to a polyline")
    spans = [k for k in range(degree, spline.count) if knots[k] < knots[k + 1]]
    for k in spans[beyond : len(spans) - beyond]:
        own = Bezier(points[k - degree : k + 1], weights[k - degree : k + 1])
        span = span_of(own, knots[k - degree + 1 : k + degree + 1], knots[k], knots[k + 1])
        yield [span.controls[0], span] if k == spans[beyond] else [span]


def fitted(entity: Any) -> tuple[Any, int]:
    """The spline through its fit points, and how many spans it has beyond each end.

    A closed one runs on round, so far that it no longer feels its ends: their effect falls by 3.7 with each point.
    """
    points = [point for point, _ in groupby(map(Vec3, entity.fit_points))]
    has_tangents = entity.dxf.hasattr("start_tangent") and entity.dxf.hasattr("end_tangent")
    tangents = [entity.dxf.start_tangent, entity.dxf.end_tangent] if has_tangents else []
    if entity.closed and not points[0].isclose(points[-1]):
        points.append(points[0])
    if tangents and not any(each.is_null for each in tangents):
        return fit_points_to_cad_cv(points, tangents), 0
    if not entity.closed:
        return fit_points_to_cad_cv(points), 0
    return fit_points_to_cad_cv([points[k % (len(points) - 1)] for k in range(-LAP, len(points) + LAP)]), LAP
