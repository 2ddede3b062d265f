"""Every kind of shape and element. Nothing outside this package knows one by name."""

from functools import reduce
from importlib import import_module
from inspect import getmembers, isclass
from operator import or_
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Annotated, get_args

from pydantic import Field

from atwood.kinds import elements
from atwood.kinds.element import Element
from atwood.kinds.shape import Shape
from atwood.kinds.shapes.box import Box
from atwood.kinds.shapes.cam import Cam
from atwood.kinds.shapes.capsule import Capsule
from atwood.kinds.shapes.circle import Circle
from atwood.kinds.shapes.compound import Compound
from atwood.kinds.shapes.curve import Curve
from atwood.kinds.shapes.ellipse import Ellipse
from atwood.kinds.shapes.plane import Plane
from atwood.kinds.shapes.polygon import Polygon
from atwood.kinds.shapes.ring import Ring
from atwood.schema.declared import Declared
from atwood.schema.spelling import KIND_IN_ANY_CASE

Shapes = Circle | Ring | Box | Capsule | Polygon | Ellipse | Curve | Cam | Compound | Plane
# The order of the reference and of the studio's tools. A kind that is not listed comes after these.
ORDER = "pin weld slider slot rod spring cable rope gears rack belt force torque drag pool point"


def name_of(kind: type[Declared]) -> str:
    return str(kind.model_fields["kind"].default)


def element_kinds() -> list[type[Element]]:
    """Each file in `elements/` declares one."""
    modules = (import_module(each.name) for each in iter_modules(elements.__path__, f"{elements.__name__}."))
    classes = (each for module in modules for _, each in getmembers(module, isclass))
    kinds = dict.fromkeys(each for each in classes if issubclass(each, Element) and "kind" in each.model_fields)
    return sorted(kinds, key=lambda kind: [*ORDER.split(), name_of(kind)].index(name_of(kind)))


SHAPES: dict[str, type[Shape]] = {name_of(kind): kind for kind in get_args(Shapes)}
ELEMENTS = {name_of(kind): kind for kind in element_kinds()}

AnyShape = Annotated[Shapes, Field(discriminator="kind"), KIND_IN_ANY_CASE]
if TYPE_CHECKING:
    AnyElement = Element
else:  # pydantic refuses two kinds of one name
    AnyElement = Annotated[reduce(or_, element_kinds()), Field(discriminator="kind"), KIND_IN_ANY_CASE]
