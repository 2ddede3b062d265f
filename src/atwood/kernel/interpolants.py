"""A scene's tables, as functions: a cubic from each breakpoint to the next, which is a line in a straight table."""

import math

from atwood.kernel.declare import kernel, small
from atwood.kernel.instructions import Beyond, Interpolant
from atwood.kernel.limits import ROUND_OFF
from atwood.kernel.world import World

SLACK = 64.0 * ROUND_OFF  # of its ends: so far outside a table is only round-off
NEAR = 1e-9  # of a stretch: a corner so near one of its ends is at that end


@small
def ends_of(w: World, table: Interpolant) -> tuple[float, float]:
    return w.model.breakpoints[table.first].x, w.model.breakpoints[table.first + table.pieces].x


@kernel
def piece_at(w: World, table: Interpolant, x: float) -> int:
    """The number of the piece that holds x. They go on for ever in a table that repeats; else one lies on each side."""
    start, end = ends_of(w, table)
    laps = max(min((x - start) / (end - start) // 1.0, 1e12), -1e12) if table.beyond == Beyond.REPEAT else 0.0
    x, low, high = x - laps * (end - start), -1, table.pieces + 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if w.model.breakpoints[table.first + middle].x <= x else (low, middle)
    return (low if table.beyond == Beyond.HOLD else max(min(low, table.pieces - 1), 0)) + int(laps) * table.pieces


@small
def start_of(w: World, table: Interpolant, piece: int) -> float:
    start, end = ends_of(w, table)
    laps = piece // table.pieces if table.beyond == Beyond.REPEAT else 0
    return w.model.breakpoints[table.first + piece - laps * table.pieces].x + laps * (end - start)


@kernel
def on_piece(w: World, table: Interpolant, piece: int, x: float, order: int) -> float:
    """A derivative of one piece's polynomial, at any x."""
    if table.beyond == Beyond.HOLD and not 0 <= piece < table.pieces:
        return w.model.breakpoints[table.first + max(piece, 0)].y if order == 0 else 0.0
    at, u = w.model.breakpoints[table.first + piece % table.pieces], x - start_of(w, table, piece)
    if order == 0:
        return at.y + u * (at.linear + u * (at.quadratic + u * at.cubic))
    if order == 1:
        return at.linear + u * (2.0 * at.quadratic + 3.0 * u * at.cubic)
    return 2.0 * at.quadratic + 6.0 * u * at.cubic if order == 2 else 6.0 * at.cubic if order == 3 else 0.0


@kernel
def read_table(w: World, index: int, x: float, order: int) -> float:
    """Outside a table that neither holds nor repeats there is no value, and the exchange keeps what was asked."""
    table = w.model.interpolants[index]
    start, end = ends_of(w, table)
    slack = SLACK * max(abs(start), abs(end))
    if not math.isfinite(x) or (table.beyond == Beyond.ERROR and not start - slack <= x <= end + slack):
        w.io.stray_table, w.io.stray_argument = index + 1, x
        return math.nan
    return on_piece(w, table, piece_at(w, table, x), x, order)


@kernel
def stray_of(w: World, table: Interpolant, order: int, low: float, high: float, inner: float) -> float:
    """How far the table is, between two arguments, from the one polynomial that it has at a third."""
    if not math.isfinite(low + high + inner):
        return 0.0
    own, first, last, most = piece_at(w, table, inner), piece_at(w, table, low), piece_at(w, table, high), 0.0
    if last - first > 64:
        return math.inf
    for piece in range(first, last + 1):
        if piece != own:
            start = low if piece == first else start_of(w, table, piece)
            end = high if piece == last else start_of(w, table, piece + 1)
            for x in (start, 0.5 * (start + end), end):
                most = max(most, abs(on_piece(w, table, piece, x, order) - on_piece(w, table, own, x, order)))
    return most


@kernel
def first_corner(w: World, table: Interpolant, start: float, end: float) -> float:
    """The share of the way from one argument to another at which it first meets a breakpoint, or 0."""
    if not math.isfinite(start + end):
        return 0.0
    margin = NEAR * (end - start) + math.copysign(SLACK * max(abs(start), abs(end)), end - start)
    first, last = piece_at(w, table, start + margin), piece_at(w, table, end - margin)
    if (last - first) * (end - start) <= 0.0:
        return 0.0
    return (start_of(w, table, first + 1 if end > start else first) - start) / (end - start)
