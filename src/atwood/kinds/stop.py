"""One stop on a cable's path."""

import math
from typing import Annotated, Literal

from pydantic import StrictBool

from atwood.base.errors import InputError
from atwood.kernel.records import GROUND, BodyType
from atwood.kinds.wheels import require_centred
from atwood.lowering.parts import End
from atwood.lowering.routes import Waypoint
from atwood.schema.declared import Declared
from atwood.schema.fields import About, BodyRef, Number, Pair, Point, Quantity, vector, whole
from atwood.schema.problems import FieldError, within
from atwood.schema.spelling import ANY_CASE


class Stop(Declared):
    """A point that a cable is tied to or threaded through (`body`, `at`), or a wheel that it passes `around`."""

    body: Annotated[str | None, BodyRef("The body that the point is on. Default: the fixed world.")] = None
    at: Annotated[
        Pair | None, Point("The point that the cable is tied to or passes through. Default: the centre of mass.")
    ] = None
    around: Annotated[str | None, BodyRef("A wheel that the cable passes round. Its centre is its centre of mass.")] = (
        None
    )
    turn: Annotated[
        Literal["cw", "ccw"] | None,
        ANY_CASE,
        About("Which way the cable turns round the wheel, as the path is followed."),
    ] = None
    radius: Annotated[
        Number | None,
        Quantity("The radius at which the cable runs on the wheel. Default: that of its circle.", "m", above=0),
    ] = None
    turns: Annotated[
        Number, Quantity("How many whole turns it makes round the wheel, beyond what is drawn.", least=0, most=1e6)
    ] = 0
    wound: Annotated[
        Number | None, Quantity("Makes a wheel at an end a drum, with this much cable on it.", "m", least=0)
    ] = None
    grip: Annotated[
        StrictBool | None,
        About("If true, it cannot slip here. If false, it slides. Default: true on a wheel that can turn."),
    ] = None
    friction: Annotated[
        Number | None, Quantity("Instead of `grip`: it slips at a ratio of tensions of e^(friction · angle).", least=0)
    ] = None

    def waypoint(self, end: End, is_end: bool) -> Waypoint:
        """Of a resolved copy. A drum's is its wheel alone."""
        if self.grip is not None and self.friction is not None:
            raise FieldError("friction", 'it has a "grip" already; give one or the other')
        if is_end:
            self._refuse(("grip", "friction", "turns"), "an end is tied, so it takes no such field; remove it")
        else:
            self._refuse(("wound",), 'only an end can be a drum; for more turns round a wheel, give "turns"')
        point = self._point(end) if self.around is None else self._wheel(end, is_end)
        point.friction = float(self.friction or 0.0)
        return point

    def _point(self, end: End) -> Waypoint:
        self._refuse(("turn", "radius", "turns", "wound"), 'this is for a wheel; name one in "around", or remove it')
        if self.at is None and end.part.index == GROUND:
            raise InputError('it names nothing; give a "body", a fixed point "at", or a wheel to pass "around"')
        anchor = 0j if self.at is None else end.local(vector(self.at))
        return Waypoint(end.part, anchor, holds=bool(self.grip or self.friction))

    def _wheel(self, end: End, is_end: bool) -> Waypoint:
        part = end.part
        self._refuse(("body", "at"), 'a stop is a point or a wheel, and this has "around"; make it two stops')
        if self.turn is None:
            raise FieldError("turn", 'missing; give "cw" or "ccw", the way that the path turns round the wheel')
        require_centred(part, "around")
        if self.radius is None and not part.round:
            raise FieldError("around", f'"{part.name}" is not a circle; give a "radius", or let the cable "wraps" it')
        if is_end and self.wound is None:
            raise FieldError("wound", 'missing; a wheel at an end is a drum, so give the length on it, such as "2 m"')
        if part.pointlike and (is_end or self.grip or self.friction):
            raise FieldError("around", f'"{part.name}" is a particle, which does not turn; give it an inertia')
        grips = (part.turns or part.type == BodyType.DRIVEN) if self.grip is None else self.grip
        holds = not is_end and (grips if self.friction is None else bool(self.friction))
        with within("turns"):
            wrap = math.tau * whole(self.turns)
        sense = 1 if self.turn == "ccw" else -1
        return Waypoint(part, 0j, float(self.radius or part.outline.radius), sense, holds, wrap=wrap)

    def _refuse(self, fields: tuple[str, ...], reason: str) -> None:
        for field in fields:
            if field in self.model_fields_set and getattr(self, field) is not None:
                raise FieldError(field, reason)
