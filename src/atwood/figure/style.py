"""Colours, sizes and the order of layers, for Python's figures and the studio alike.

After a change here or in `glyphs.py`, run `python -m atwood.figure.typescript > web/src/studio/view/style.ts`.
"""

from atwood.figure.marks import Role

# On light paper and on dark. From "blue" to "sky" the hues are Okabe and Ito's, which stay distinct with any colour
# blindness. The numbered fills and rims are those of the studio's bodies, and a rim is its body's curves' too.
COLOURS = {
    "paper": ("#fbfcfd", "#12161c"),
    "card": ("#ffffff", "#1b212a"),
    "ink": ("#1c2530", "#e8ecf1"),
    "soft": ("#5b6775", "#9aa7b6"),
    "grid": ("#eef1f5", "#181d25"),
    "major": ("#dfe4eb", "#29313c"),
    "earth": ("#e9ecf0", "#1e252e"),
    "steel": ("#66727f", "#8d9aa9"),
    "fixed": ("#d3d9e0", "#39434f"),
    "driven": ("#f6dfa6", "#54451c"),
    "brass": ("#9a7414", "#dcb955"),
    "rope": ("#8a5d33", "#c99a68"),
    "strand": ("#e9cfa9", "#5a3f23"),
    "water": ("#56b4e9", "#3f9fd8"),
    "note": ("#fff6cf", "#3a3620"),
    "accent": ("#0a6fd0", "#5cb0ff"),
    "bad": ("#c93a1c", "#ff8466"),
    "blue": ("#0072b2", "#3d9be9"),
    "vermilion": ("#d55e00", "#f5762a"),
    "green": ("#009e73", "#1fc493"),
    "purple": ("#c4679b", "#dd8fba"),
    "orange": ("#e69f00", "#f0c537"),
    "sky": ("#3fa6e0", "#9adcff"),
    "fill0": ("#cde4f8", "#203d59"),
    "rim0": ("#4687bd", "#6aa9dd"),
    "fill1": ("#fde0c2", "#533a22"),
    "rim1": ("#c9823a", "#e0a261"),
    "fill2": ("#cdeddc", "#1e4638"),
    "rim2": ("#43997a", "#62bd9b"),
    "fill3": ("#e5daf6", "#3b3159"),
    "rim3": ("#57359c", "#8a5cf0"),
    "fill4": ("#fad6dd", "#532d38"),
    "rim4": ("#8f2340", "#e0526f"),
    "fill5": ("#f3ecbd", "#46421f"),
    "rim5": ("#6b5f0a", "#f3ee8e"),
}
LIGHT = {name: light for name, (light, _) in COLOURS.items()}

# The fill and the stroke of each role. The studio gives each moving body a tint of its own.
ROLES: dict[Role, tuple[str, str]] = {
    "moving": ("fill0", "rim0"),
    "fixed": ("fixed", "steel"),
    "driven": ("driven", "brass"),
    "link": ("earth", "steel"),
    "rope": ("strand", "rope"),
    "load": ("orange", "orange"),
    "velocity": ("accent", "accent"),
    "liquid": ("water", "water"),
}

# From the back to the front: types of mark, and glyphs. Discs and outlines are "solid", unless they are "liquid".
LAYERS = (
    *("Fields", "outwards", "inwards", "field"),
    *("Ground", "Rail", "solid", "Teeth", "Trace", "liquid", "post", "support", "Line", "Cord", "Coil", "spiral"),
    *("Turn", "Arrow", "knot", "eyelet", "particle", "air", "balance", "positive", "negative"),
    *("section", "weld", "motor", "pin"),
)

# Sizes are in pixels, and angles in radians.
WIDTHS = {"outline": 1.6, "trace": 1.2, "link": 3.5, "cord": 3, "belt": 5, "coil": 1.6, "ground": 2, "surface": 2}
THINNEST = 6  # a long body that is thinner than this is drawn this thick
OPACITIES = {"liquid": 0.25, "slack": 0.4, "hatch": 0.55, "rail": 0.7}
ARROW = {"length": 56, "head": 12, "spread": 0.42, "solid": 2.6, "open": 1.8}  # the last two are widths of shafts
TURN = {"radius": 25, "before": 1.7, "sweep": 3.6}  # it starts this angle before the top
HATCH = {"pitch": 9, "depth": 7}
RAIL = {"gap": 3, "stop": 10, "stop_width": 3}  # to each side of its line
# A spring's straight ends, its turns and its radius grow with the length that it is drawn at, within these bounds.
COIL = {"lead": 0.14, "max_lead": 22, "pitch": 16, "min_turns": 5, "max_turns": 16, "max_radius": 10, "points": 16}

PAPER, INK, FAINT, EARTH = (LIGHT[name] for name in ("card", "ink", "soft", "earth"))
FILL = {role: LIGHT[fill] for role, (fill, _) in ROLES.items()}
STROKE = {role: LIGHT[stroke] for role, (_, stroke) in ROLES.items()}


def faded(colour: str, opacity: float) -> str:
    """The colour with an alpha channel."""
    return f"{colour}{round(255 * opacity):02x}" if opacity < 1 else colour
