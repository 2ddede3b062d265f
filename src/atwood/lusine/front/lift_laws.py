"""The usual laws by which a cam lifts its follower. Each is 0 up to x = 0, rises to 1 at x = 1, and stays there."""

import math

from atwood.lusine import ir

LIFT_LAWS = ("harmonic", "cycloidal", "polynomial345")
LEVELS = 30  # of nesting that a call counts for. It repeats its argument, so calls in calls would soon be huge


def of(op: str, *operands: ir.Expression | float) -> ir.Expression:
    return ir.Operation(op, tuple(ir.Constant(each) if isinstance(each, float | int) else each for each in operands))


def lift_law(name: str, argument: ir.Expression) -> ir.Expression:
    x = of("min", of("max", argument, 0.0), 1.0)
    if name == "harmonic":
        return of("mul", 0.5, of("sub", 1.0, of("cos", of("mul", math.pi, x))))
    if name == "cycloidal":
        return of("sub", x, of("div", of("sin", of("mul", math.tau, x)), math.tau))
    return of("mul", of("pow", x, 3.0), of("add", 10.0, of("mul", x, of("sub", of("mul", 6.0, x), 15.0))))
