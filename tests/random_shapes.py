"""Seeded random shapes as the data of their files, and the same figures as Shapely draws them."""

import cmath
import math

import numpy as np
import shapely
from random_scenes import xy
from shapely import affinity

QUARTER = 128  # chords to a quarter circle
FACETED = 2 * (math.tau / 4 / QUARTER) ** 2 / 6  # the share of a disk's inertia that such chords lose
KINDS = ("circle", "ring", "box", "rounded", "capsule", "star", "soft star", "maze", "compound", "snapped")


def star(rng, most=14):
    count = rng.integers(4, most)
    angles = (np.arange(count) + rng.uniform(-0.3, 0.3, count)) * math.tau / count
    return [xy(cmath.rect(rng.uniform(0.2, 0.5), angle)) for angle in angles][:: rng.choice([1, -1])]


def maze(rng):
    """Cells of a grid: full of corners in line with each other, and often with holes."""
    while True:
        cells = [shapely.box(x, y, x + 1, y + 1) for x in range(-3, 3) for y in range(-3, 3) if rng.random() < 0.75]
        largest = max(shapely.get_parts(shapely.union_all(cells)), key=lambda part: part.area)
        if largest.boundary.is_simple:
            outer, *holes = ((np.array(loop.coords) / 8).tolist() for loop in shapely.get_rings(largest))
            return {"kind": "polygon", "vertices": outer, "holes": [{"vertices": hole} for hole in holes]}


def loose_piece(rng):
    shape = any_shape(rng, rng.choice(KINDS[:7]))
    return {"shape": shape, "position": rng.uniform(-0.3, 0.3, 2).tolist(), "angle": rng.uniform(-3, 3)}


def snapped_piece(rng):
    """As drawn on squared paper, so that edges coincide and circles touch."""
    a, b = (0.1 * rng.integers(1, 3, 2)).tolist()
    shapes = [
        {"kind": "circle", "radius": a},
        {"kind": "ring", "radius": a + b, "inner_radius": a},
        {"kind": "box", "width": 2 * a, "height": 2 * b},
        {"kind": "box", "width": 2 * a, "height": 4 * b, "rounding": 0.1},
        {"kind": "capsule", "length": 2 * a, "radius": b},
        {"kind": "polygon", "vertices": [[0, 0], [2 * a, 0], [0, 2 * b]]},
    ]
    pose = {"position": (0.1 * rng.integers(-2, 3, 2)).tolist(), "angle": math.pi / 2 * int(rng.integers(4))}
    return {"shape": shapes[rng.integers(len(shapes))]} | pose


def any_shape(rng, kind):
    a, b = rng.uniform(0.2, 0.4, 2).tolist()
    match kind:
        case "circle":
            return {"kind": "circle", "radius": a}
        case "ring":
            return {"kind": "ring", "radius": a, "inner_radius": a * rng.uniform(0.3, 0.9)}
        case "box" | "rounded":
            return {"kind": "box", "width": 2 * a, "height": b, "rounding": (kind != "box") * rng.uniform(0.01, 0.1)}
        case "capsule":
            return {"kind": "capsule", "length": a, "radius": b / 2}
        case "star" | "soft star":
            return {"kind": "polygon", "vertices": star(rng), "rounding": (kind != "star") * 0.01}
        case "maze":
            return maze(rng)
    piece = loose_piece if kind == "compound" else snapped_piece
    return {"kind": "compound", "pieces": [piece(rng) for _ in range(rng.integers(2, 5))]}


def figure(item):
    """Of a body or a compound's piece, where it stands."""
    turned = affinity.rotate(own_figure(item["shape"]), item.get("angle", 0), (0, 0), use_radians=True)
    return affinity.translate(turned, *item.get("position", (0, 0)))


def own_figure(shape):
    def disk(radius):
        return shapely.Point(0, 0).buffer(radius, QUARTER)

    match shape["kind"]:
        case "circle":
            return disk(shape["radius"])
        case "ring":
            return disk(shape["radius"]) - disk(shape["inner_radius"])
        case "capsule":
            half = shape["length"] / 2
            return shapely.LineString([(-half, 0), (half, 0)]).buffer(shape["radius"], QUARTER)
        case "box":
            r = shape.get("rounding", 0)
            x, y = shape["width"] / 2 - r, shape["height"] / 2 - r
            return shapely.MultiPoint([(-x, -y), (x, -y), (x, y), (-x, y)]).convex_hull.buffer(r, QUARTER)
        case "polygon":
            sharp = shapely.Polygon(shape["vertices"], [hole["vertices"] for hole in shape.get("holes", ())])
            r = shape.get("rounding", 0)
            return sharp.buffer(-r, join_style="mitre", mitre_limit=1e9).buffer(r, QUARTER) if r else sharp
        case "curve":
            outer, *holes = map(traced, [shape, *shape.get("holes", ())])
            return shapely.make_valid(shapely.Polygon(outer, holes), method="structure")
    return shapely.union_all([figure(piece) for piece in shape["pieces"]], grid_size=1e-12)


def traced(curve):
    """Points along a curve that is given by its sides."""
    points, t = [complex(*curve["sides"][0]["to"])], np.linspace(0, 1, 2 * QUARTER + 1)[1:-1, None]
    for side in curve["sides"][1:]:
        start, end = points[-1], complex(*side["to"])
        if sweep := side.get("sweep"):
            points += list(start + (end - start) * (np.exp(1j * sweep * t[:, 0]) - 1) / (cmath.exp(1j * sweep) - 1))
        elif inner := side.get("controls"):
            k, weights = np.arange(len(inner) + 2), [1, *side.get("weights", [1] * len(inner)), 1]
            shares = np.array([math.comb(k[-1], each) for each in k]) * weights * t**k * (1 - t) ** k[::-1]
            points += list(shares @ [start, *(complex(*each) for each in inner), end] / shares.sum(1))
        points.append(end)
    return list(map(xy, points))


def plates(region):
    return [part for part in shapely.get_parts(region) if part.area]


def polar_moment(region):
    """About its centroid, by Green's theorem."""
    total = 0.0
    for loop in shapely.get_rings(shapely.orient_polygons(plates(region))):
        x, y = (np.array(loop.coords) - region.centroid.coords[0]).T
        squares = sum(u[:-1] ** 2 + u[:-1] * u[1:] + u[1:] ** 2 for u in (x, y))
        total += (x[:-1] * y[1:] - x[1:] * y[:-1]) @ squares / 12
    return total


def sheet(rng, kind, **fields):
    """A body of 1 kg/m², so that its mass is its area, at any pose near the origin."""
    pose = {"position": rng.uniform(-0.1, 0.1, 2).tolist(), "angle": rng.uniform(-3, 3)}
    return {"shape": any_shape(rng, kind), "density": 10, "thickness": 0.1} | pose | fields


def alone(body, **elements):
    return {"format": 1, "world": {"gravity": [0, 0]}, "bodies": {"it": body}, "elements": elements}
