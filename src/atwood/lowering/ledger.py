"""The measures of work, of lost energy and of impulses, as expressions over the kernel's accounts."""

from atwood.kernel.instructions import Op
from atwood.kernel.ledger.records import AccountKind, Total
from atwood.kernel.records import NOTHING
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.expressions import ONE, ZERO, Expr, called
from atwood.lowering.parts import Part
from atwood.lowering.summaries import Account

CAUSES = {
    "friction": AccountKind.FRICTION,
    "impacts": AccountKind.IMPACTS,
    "dampers": AccountKind.DAMPERS,
    "drag": AccountKind.FLUIDS,
    "cables": AccountKind.CABLES,
    "breaks": AccountKind.BREAKS,
}
STORES = {AccountKind.FLUIDS: Total.IN_POOLS, AccountKind.CABLES: Total.IN_CABLES}
SUDDEN = (AccountKind.IMPACTS, AccountKind.BREAKS)


def account(key: str, kind: AccountKind, parts: tuple[Part, ...] | None = None, **fields: int) -> Account:
    return Account(key, {"kind": kind, "cable": NOTHING} | fields, parts)


def balance(of: Account) -> Expr:
    """All that has gone into an account since the start."""
    return called("integral", of.key, of.flow) + of.booked


def total(which: Total) -> Expr:
    return Expr(Op.TOTAL, index=which)


def lost_to(cause: str) -> Expr:
    """What has taken energy from the bodies has lost it, unless it still holds it."""
    kind, key = CAUSES[cause], f"world.lost_to_{cause}"
    taken = -account(key, kind).booked if kind in SUDDEN else -balance(account(key, kind))
    if kind not in STORES:
        return taken
    return taken - (total(STORES[kind]) - called("when", f"{key} at first", ONE, total(STORES[kind])))


def net_power() -> Expr:
    """How fast the bodies and springs gain energy."""
    flows = (account(f"world.lost_to_{cause}", kind).flow for cause, kind in CAUSES.items() if kind not in SUDDEN)
    return sum(flows, account("world.work", AccountKind.SUPPLIED).flow)


def world_measure(name: str) -> Expr:
    supplied = account("world.work", AccountKind.SUPPLIED)
    if name in ("power", "work"):
        return supplied.flow if name == "power" else balance(supplied)
    if name.startswith("lost_to_") and name != "lost_to_impacts":
        return lost_to(name.removeprefix("lost_to_"))
    if name not in ("dissipated", "lost_to_impacts", "lost_otherwise"):
        return total(Total[name.upper()])
    known = sum(map(lost_to, CAUSES), ZERO)
    missing = balance(supplied) - known - total(Total.ENERGY)
    # A landing that is too gentle to be an impact is taken within a step, and shows only as a jump in the energy.
    gentle, otherwise = (
        called("jumps", "world.lost_to_landings", missing),
        called("drift", "world.lost_otherwise", missing),
    )
    if name == "lost_to_impacts":
        return lost_to("impacts") + gentle
    return otherwise if name == "lost_otherwise" else known + gentle + otherwise


def element_measure(builder: ElementBuilder, name: str) -> Expr:
    """`power` or `work`; or after `motor_`, the same of its motor alone, or its `force` or `torque`."""
    constraints, lowered, key = builder.constraints, builder.lowered, f"{builder.name}.work"
    if name.startswith("motor_"):
        constraints, key = [each for each in constraints if each.role == "motor"], f"{builder.name}.motor_work"
        if name in ("motor_force", "motor_torque"):
            return sum((each.force for each in constraints), ZERO)
    immersions = [each for each in lowered.immersions if each.owner == builder.name]
    fields = {
        f"{end}_{what}": items[place].index + past
        for what, items in (("constraint", constraints), ("part", builder.parts), ("immersion", immersions))
        for end, place, past in (("first", 0, 0), ("end", -1, 1))
        if items
    }
    fields |= {"cable": lowered.routes.index(builder.route)} if builder.route else {}
    parts = (*(end.part for end in builder.ends.values()), *(each.part for each in immersions))
    own = account(key, AccountKind.ELEMENT, parts, **fields)
    return own.flow if name.endswith("power") else balance(own)


def driver_measure(part: Part, name: str) -> Expr:
    """The `power` or the `work` of whatever drives a body."""
    own = account(f"{part.name}.work", AccountKind.DRIVEN, a=part.index)
    return own.flow if name == "power" else balance(own)


def impulse(axis: str, on: Part, source: Part) -> Expr:
    key, kind = f"impulse_{axis}({on.name}, {source.name})", AccountKind[f"IMPULSE_{axis.upper()}"]
    return balance(account(key, kind, (on, source), a=on.index, b=source.index))
