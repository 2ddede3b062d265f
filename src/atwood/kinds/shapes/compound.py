import cmath
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from atwood.base.errors import InputError
from atwood.geometry.regions import union
from atwood.kinds.shape import Geometry, Layer, MassProperties, Shape
from atwood.kinds.shapes.box import Box
from atwood.kinds.shapes.cam import Cam
from atwood.kinds.shapes.capsule import Capsule
from atwood.kinds.shapes.circle import Circle
from atwood.kinds.shapes.curve import Curve
from atwood.kinds.shapes.ellipse import Ellipse
from atwood.kinds.shapes.polygon import Polygon
from atwood.kinds.shapes.ring import Ring
from atwood.schema.declared import Declared
from atwood.schema.fields import About, Number, Pair, Quantity, listed, vector
from atwood.schema.problems import FieldError, within
from atwood.schema.spelling import KIND_IN_ANY_CASE

MOST_PIECES = 500


class Piece(Declared):
    """One shape of a compound."""

    shape: Annotated[
        Annotated[
            Circle | Ring | Box | Capsule | Polygon | Ellipse | Curve | Cam,
            Field(discriminator="kind"),
            KIND_IN_ANY_CASE,
        ],
        About("Any shape but a plane, a sphere, an open curve or a compound."),
    ]
    position: Annotated[Pair, Quantity("Where the piece is, in the body's frame.", "m")] = (0, 0)
    angle: Annotated[Number, Quantity("How far the piece is turned in the body's frame.", "rad")] = 0
    mass: Annotated[
        Number | None, Quantity("A mass for this piece. The pieces that follow without a mass share it.", "kg", least=0)
    ] = None
    centre_of_mass: Annotated[
        Pair | None, Quantity("The centre of that mass, in the piece's frame. Default: as if it were uniform.", "m")
    ] = None
    radius_of_gyration: Annotated[
        Number | None,
        Quantity("That mass's radius of gyration about its centre. Default: as if it were uniform.", "m", above=0),
    ] = None

    def geometry(self) -> Geometry:
        for field in ("centre_of_mass", "radius_of_gyration"):
            if self.mass is None and getattr(self, field) is not None:
                raise FieldError(field, 'the piece has no mass of its own; give it a "mass", or remove this')
        with within("shape"):
            geometry = self.shape.geometry()
            if not geometry.loops:
                raise InputError("an open curve has no area to unite; close it, or weld it on as a body of its own")
            if geometry.volume is not None:
                raise FieldError("sphere", "the pieces share one thickness; weld a sphere on as a body of its own")
        return geometry.moved(vector(self.position), cmath.rect(1, float(self.angle)))

    def spread_over(self, figure: Geometry) -> MassProperties:
        """Its mass, in the body's frame."""
        centre = figure.centre
        if self.centre_of_mass is not None:
            centre = vector(self.position) + cmath.rect(1, float(self.angle)) * vector(self.centre_of_mass)
        gyration = figure.gyration if self.radius_of_gyration is None else float(self.radius_of_gyration) ** 2
        return MassProperties(float(self.mass or 0.0), centre, gyration)


class Compound(Shape):
    """Several shapes as one body, which is uniform unless they have masses. They may overlap, and need not touch."""

    kind: Literal["compound"] = "compound"
    pieces: Annotated[Sequence[Piece], listed(MOST_PIECES), About("Its shapes.")]

    example: ClassVar[Mapping[str, Any]] = {
        "pieces": [
            {"shape": {"kind": "box", "width": "40 cm", "height": "4 cm"}},
            {"shape": {"kind": "circle", "radius": "8 cm"}, "position": ["20 cm", 0]},
        ]
    }

    def geometry(self) -> Geometry:
        if not self.pieces:
            raise FieldError("pieces", f"it has 0; give from 1 to {MOST_PIECES}")
        pieces = []
        for index, piece in enumerate(self.pieces):
            with within("pieces", index):
                pieces.append(piece.geometry())
        starts = [index for index, piece in enumerate(self.pieces) if piece.mass is not None]
        with within("pieces", 0):
            if starts and starts[0]:
                raise FieldError("mass", "missing; a later piece has a mass, so give the first one too")
            if starts and not any(piece.mass for piece in self.pieces):
                raise FieldError("mass", "no piece has more than 0 kg; give one of them more, or remove their masses")
        layers = []
        for start, end in pairwise([*starts, len(pieces)]):
            figure = pieces[start] if end == start + 1 else joined(pieces[start:end])
            layers.append(Layer(figure, self.pieces[start].spread_over(figure), slice(start, end)))
        return replace(joined(pieces), layers=layers)


def joined(pieces: Sequence[Geometry]) -> Geometry:
    """Where they overlap, that counts once."""
    return Geometry.of([solid for piece in pieces for solid in piece.solids], union([piece.edges for piece in pieces]))
