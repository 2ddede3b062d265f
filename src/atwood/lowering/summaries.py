"""Summaries, accounts, variables and events as they go into the kernel."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from atwood.kernel.instructions import Op
from atwood.kernel.summaries.records import SummaryKind
from atwood.lowering.expressions import ZERO, Expr
from atwood.lowering.parts import Part


@dataclass(frozen=True, eq=False)
class Summary:
    """Two with one key are the same. It is what a saved run knows the summary by."""

    key: str
    kind: SummaryKind
    condition: Expr
    operand: Expr = ZERO
    steers: bool = False  # the motion depends on it
    label: str = ""  # what to call it if it has no value

    @property
    def value(self) -> Expr:
        return Expr(Op.SUMMARY, source=self)

    @property
    def extent(self) -> Expr:
        return Expr(Op.EXTENT, source=self)


@dataclass(frozen=True, eq=False)
class Account:
    key: str
    fields: Mapping[str, int]  # of the kernel's account
    parts: tuple[Part, ...] | None = None  # the bodies that its rate depends on; None: all

    @property
    def flow(self) -> Expr:
        return Expr(Op.FLOW, source=self)

    @property
    def booked(self) -> Expr:
        return Expr(Op.ACCOUNT, source=self)


@dataclass(eq=False)
class Variable:
    """One with a state. One that has a rate steps with the island of its `hub`, a hidden body without mass."""

    name: str
    index: int
    start: float
    rate: Expr | None = None
    hub: Part | None = None
    sets_speed: bool = False  # a motor's speed reads it

    @property
    def value(self) -> Expr:
        return Expr(Op.VARIABLE, index=self.index, source=self)


@dataclass
class Event:
    """A trigger or a switch, and what it does."""

    summary: Summary
    variable: Variable | None = None
    to: Expr = ZERO
    constraints: list[int] = field(default_factory=list)
    immersions: list[int] = field(default_factory=list)
