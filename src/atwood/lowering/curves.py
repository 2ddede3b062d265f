"""Curved outlines and paths as they go into the kernel: a solid for each piece and for each outer corner."""

import cmath
import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.polynomial import chebyshev

from atwood.geometry.curves import as_polynomials, differentiated, horner
from atwood.geometry.edges import Edge, Loop, corners, turn_between
from atwood.kernel.declare import TERMS
from atwood.kernel.records import NOTHING, PIECE_SLOTS
from atwood.lowering.parts import CurvePiece, Solid
from atwood.lowering.rows import Fields

SMOOTH = 1e-4  # rad: a lesser corner is none. Typing a formula's constants to five digits leaves this much
FACET = 0.1  # rad, between the points of a piece by which it is boxed, and on which a cable catches
ARC_NODES = chebyshev.chebpts1(TERMS - 1)
# Turns the speed along a piece at those nodes into Chebyshev's series for the distance gone; and that into powers.
INTEGRAL = chebyshev.chebint(np.linalg.inv(chebyshev.chebvander(ARC_NODES, TERMS - 2)), lbnd=-1)
POWERS = np.array([np.pad(chebyshev.cheb2poly(row), (0, TERMS))[:TERMS] for row in np.eye(TERMS)])


def curved_solids(loops: Sequence[Loop], thin: bool = False) -> list[Solid]:
    """The pieces of a figure, and then its corners. A `thin` one is a track, whose loop runs out and back."""
    chains = [as_polynomials(loop) for loop in loops]
    count, pieces, tips = sum(map(len, chains)), list[Solid](), []
    for chain in chains:
        first, turns = len(pieces), [turn_between(chain[i - 1], edge) for i, edge in enumerate(chain)]
        bends = [0 if abs(turn) < SMOOTH else 1 if turn > 0 else -1 for turn in turns]
        for i, edge in enumerate(chain):
            before, after = (i - 1) % len(chain), (i + 1) % len(chain)
            piece = CurvePiece(
                edge.profile, first + i, count, first + before, first + after, bends[i], bends[after], thin
            )
            pieces.append(Solid((*corners([edge], FACET), edge.end), piece=piece))
            tips += [Solid((edge.start,), piece=piece)] if bends[i] > 0 else []
    return pieces + tips


@lru_cache(maxsize=4096)  # the studio lowers a scene again at each edit
def measured(profile: tuple[float, ...]) -> tuple[list[float], float, float, float, float, float]:
    """Over a chord from -1 to 1: the arc as a polynomial, the bulge, and the slope and the curvature at each end."""
    slopes = differentiated(profile)
    arcs = INTEGRAL @ np.hypot(np.ones(TERMS - 1), horner(slopes, ARC_NODES)) @ POWERS
    bulge = 1.05 * float(np.max(np.abs(horner(profile, ARC_NODES))))
    first, last = horner(slopes, -1.0), horner(slopes, 1.0)
    curvatures = (horner(differentiated(slopes), x) / (1 + slope**2) ** 1.5 for x, slope in ((-1, first), (1, last)))
    return arcs.tolist(), bulge, first, last, next(curvatures), next(curvatures)


def bulge_of(solid: Solid) -> float:
    """A bound on how far a piece strays from the line through its points."""
    if not solid.piece or len(solid.points) == 1:
        return 0.0
    chords = len(solid.points) - 1
    return measured(solid.piece.profile)[1] * abs(solid.points[-1] - solid.points[0]) / 2 * min(4 / chords**2, 1)


def piece_slots_of(solid: Solid, start: int, size: float) -> list[Fields]:
    """All of a body's pieces have its size, so that a contact can pass from one to the next."""
    assert solid.piece
    slope_in, slope_out = measured(solid.piece.profile)[2:4]
    is_convex = len(solid.points) == 1 or slope_out > slope_in
    fields = {"curved": True, "piece": start + solid.piece.number, "bulge": bulge_of(solid), "count": len(solid.points)}
    return [
        fields | {"size": size, "max_extent": solid.max_extent, "ring_slot": slot}
        for slot in range(1 if is_convex else PIECE_SLOTS)
    ]


def piece_rows(solids: Sequence[Solid], first: int) -> list[Fields]:
    """Those of one figure, for the kernel's table from the index `first` on."""
    rows, gone = [], 0.0
    for solid in solids:
        piece, start, end = solid.piece, solid.points[0], solid.points[-1]
        assert piece
        half, (arcs, bulge, slope_in, slope_out, curvature_in, curvature_out) = (
            (end - start) / 2,
            measured(piece.profile),
        )
        entry, exit = (cmath.rect(1, cmath.phase(half * complex(1, slope))) for slope in (slope_in, slope_out))
        length, sweep = math.fsum(arcs) * abs(half), math.atan(slope_out) - math.atan(slope_in)
        rows.append(
            {
                "middle": (start + end) / 2,
                "half": half,
                "terms": len(piece.profile),
                "heights": [*piece.profile, *[0.0] * (TERMS - len(piece.profile))],
                "arcs": [term * abs(half) for term in arcs],
                "start": gone,
                "length": length,
                "bulge": bulge * abs(half),
                "entry": entry,
                "exit": exit,
                "sweep": sweep,
                "sharpest": max(curvature_in, curvature_out) / abs(half) if sweep > 0 else 0.0,
                "convex_end": -1.0 if curvature_in > curvature_out else 1.0,
                "before": first + piece.before,
                "previous": NOTHING if piece.start_corner else first + piece.before,
                "next": NOTHING if piece.end_corner else first + piece.after,
                "start_corner": piece.start_corner,
                "end_corner": piece.end_corner,
                "first": first,
                "end": first + piece.pieces,
                "thin": piece.thin,
            }
        )
        gone += length
    return rows


def path_rows(edges: Sequence[Edge], first: int) -> list[Fields]:
    """A slot's path, as `piece_rows`. It is smooth, but where it has ends."""
    count, is_open = len(edges), edges[0].start != edges[-1].end
    pieces = (
        CurvePiece(
            edge.profile, i, count, (i - 1) % count, (i + 1) % count, is_open and i == 0, is_open and i == count - 1
        )
        for i, edge in enumerate(edges)
    )
    return piece_rows([Solid(edge[:2], piece=piece) for edge, piece in zip(edges, pieces, strict=True)], first)
