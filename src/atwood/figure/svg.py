"""Marks and poses to a self-contained SVG figure."""

import math
from collections.abc import Iterable, Mapping

from atwood.base.errors import InputError
from atwood.figure import style
from atwood.figure.labels import shorten, text_width, write_captions
from atwood.figure.marks import Mark
from atwood.figure.page import Page, as_text
from atwood.figure.paint import Painter
from atwood.figure.poses import Poses
from atwood.figure.view import Box, fit

_SIDES = range(64, 16385)  # pixels
_PADDING = 12
_LENGTH_UNITS = {3: "km", 0: "m", -2: "cm", -3: "mm", -6: "µm", -9: "nm"}


def render(
    marks: Iterable[Mark],
    poses: Mapping[str, tuple[complex, float]],
    *,
    width: int = 640,
    height: int = 400,
    title: str = "",
    labels: bool = True,
) -> str:
    """An `<svg>` element, fit to be a file or a part of an HTML page. `poses` gives each body's centre and angle.

    Without `labels` the only text drawn is the scale bar's; the title still names the figure to a screen reader.
    """
    if int(width) not in _SIDES or int(height) not in _SIDES:
        raise InputError(f"cannot draw {width} by {height} pixels; make each side from {_SIDES[0]} to {_SIDES[-1]}")
    # A thumbnail is a larger page shrunk, which thins its lines and glyphs. Its text shrinks less.
    zoom = min(max(math.sqrt(min(width / 640, height / 400)), 0.62), 1)
    page = Page(complex(width, height) / zoom)
    font = max(13, 9 / zoom)
    heading = shorten(title, 1.2 * font, page.size.real - 2 * _PADDING) if labels else ""

    margin = 0.05 * page.size + (font if labels else 4) * (1 + 0.5j)
    room = Box(margin + 1j * font, page.size - margin - (1.5j * font if heading else 0))
    marks, posed = list(marks), Poses(poses)
    view = fit(marks, posed, room)
    captions = Painter(page, posed, view).paint(marks)
    furniture = [_scale_bar(page, view.scale, font)] if marks else []
    if heading:
        furniture.append(_heading(page, heading, 1.1 * font))
    if labels:
        write_captions(page, captions, font, furniture)

    extent = f"{page.size.real:.6g} {page.size.imag:.6g}"
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {extent}" role="img" fill="none" stroke-linecap="round" stroke-linejoin="round" '
            'font-family="Helvetica, Arial, sans-serif" text-anchor="middle">',
            *([f"<title>{as_text(title)}</title>"] if title else []),
            f'<rect width="100%" height="100%" fill="{style.PAPER}"/>',
            *page.elements,
            "</svg>\n",
        ]
    )


def _heading(page: Page, text: str, font: float) -> Box:
    size = complex(1.05 * text_width(text, font), font)
    centre = complex(page.size.real / 2, page.size.imag - _PADDING - font / 2)
    page.text(centre, text, font, style.INK, bold=True)
    return Box(centre - size / 2, centre + size / 2)


def _scale_bar(page: Page, scale: float, font: float) -> Box:
    """A bar of a round length in the lower left corner."""
    longest = page.size.real / 6 / scale
    exponent = math.floor(math.log10(longest))
    digit = next((digit for digit in (5, 2) if digit * 10.0**exponent <= longest), 1)
    power = next((power for power in _LENGTH_UNITS if 0 <= exponent - power <= 3), 0)
    text = f"{digit * 10.0 ** (exponent - power):g} {_LENGTH_UNITS[power]}"

    start = _PADDING * (1 + 1j)
    end = start + digit * 10.0**exponent * scale
    page.lines([(start, end), (start - 3j, start + 3j), (end - 3j, end + 3j)], style.FAINT, 1.2)
    font = min(font, max(0.9 * font, 12))
    width = text_width(text, font)
    page.text(end + 6 + width / 2, text, font, style.FAINT)
    return Box(start - 0.5j * font, end + 6 + width + 0.5j * font)
