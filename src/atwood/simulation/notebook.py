"""Results as HTML, for notebooks. It has no script and no style sheet, and every name in it is escaped."""

from collections.abc import Callable, Sequence
from itertools import islice

from atwood.base.errors import InputError
from atwood.figure.markup import cell_output, grid, image, paragraph
from atwood.simulation.animation import animated, usual_speed
from atwood.simulation.columns import Columns, headings
from atwood.simulation.simulation import Simulation

ROWS_AT_EACH_END = 5
MOST_COLUMNS = 13  # the time, and as many measures as a plot has panels
MOST_REMARKS = 10
LONGEST = 6.0  # seconds of animation
# Showing a run takes it again. Past these, that would keep a notebook waiting, or swell its file.
MOST_PARTS = 100
MOST_WORK = 1_000_000  # substeps times parts
MOST_BYTES = 1_500_000


def table(columns: Columns) -> str:
    shown = list(islice(columns.values(), MOST_COLUMNS))
    count, edge = len(shown[0]), ROWS_AT_EACH_END
    rows = range(count) if count <= 2 * edge + 1 else [*range(edge), None, *range(count - edge, count)]
    cells = (["…" if row is None else f"{column[row]:z.7g}".replace("nan", "") for column in shown] for row in rows)
    more = f"; the first {len(shown)} of {len(columns)} columns" * (len(shown) < len(columns))
    size = paragraph(f"{count:,} row{'s' * (count != 1)}{more}")
    return grid(headings(columns)[:MOST_COLUMNS], *cells) + size


def plot(draw: Callable[[], bytes]) -> str:
    """The PNG that `draw` gives; or the reason why there is none."""
    try:
        return image(draw(), "png", "A plot of the measures", 680)
    except InputError as error:
        return paragraph(f"No plot: {error}")


def motion(simulation: Simulation, end: float) -> str:
    """A GIF; or the reason why there is none."""
    model, span = simulation._engine.model, end - simulation.time
    parts, too_large = len(model.lowered.parts), 'This run is too large to animate here; use run.animate("run.gif").'
    if not span:
        return ""
    if parts > MOST_PARTS or parts * span / model.step * model.substeps > MOST_WORK:
        return paragraph(too_large)
    try:
        gif = animated(simulation, end, ".gif", usual_speed(span, LONGEST), 640, 400, labels=True)
    except InputError as error:
        return paragraph(f"No animation: {error}")
    return image(gif, "gif", "The motion", 640) if len(gif) <= MOST_BYTES else paragraph(too_large)


def page(remarks: Sequence[str], *parts: str) -> str:
    said = [*remarks[:MOST_REMARKS], *[f"and {len(remarks) - MOST_REMARKS:,} more"] * (len(remarks) > MOST_REMARKS)]
    return cell_output(*map(paragraph, said), *parts)
