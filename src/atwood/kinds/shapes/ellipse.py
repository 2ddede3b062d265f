import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Literal

import numpy as np

from atwood.geometry.curves import fitted
from atwood.kinds.shape import Geometry, Shape
from atwood.lowering.curves import curved_solids
from atwood.schema.fields import Number, Quantity
from atwood.schema.problems import FieldError

THINNEST = 1e-3  # of its length


class Ellipse(Shape):
    """An ellipse, centred on the body's position."""

    kind: Literal["ellipse"] = "ellipse"
    width: Annotated[Number, Quantity("Its whole size along the body's x axis.", "m", above=0)]
    height: Annotated[Number, Quantity("Its whole size along the body's y axis.", "m", above=0)]

    example: ClassVar[Mapping[str, Any]] = {"width": "30 cm", "height": "20 cm"}

    def geometry(self) -> Geometry:
        width, height = float(self.width), float(self.height)
        if min(width, height) < (least := THINNEST * max(width, height)):
            raise FieldError(
                "width" if width < height else "height", f"too thin; give at least {least:g} m, or use a box"
            )
        return ellipse(width / 2, height / 2)


@lru_cache(maxsize=256)
def ellipse(a: float, b: float) -> Geometry:
    edges = fitted(lambda u: a * np.cos(u) + 1j * b * np.sin(u), np.linspace(0, math.tau, 9).tolist())
    loop = [*edges[:-1], edges[-1]._replace(end=edges[0].start)]
    return Geometry(curved_solids([loop]), [loop], math.pi * a * b, gyration=(a * a + b * b) / 4)
