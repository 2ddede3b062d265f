"""Checks a scene's variables and its conditions, and lowers them to states and events."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from atwood.base.errors import InputError
from atwood.kernel.instructions import Op
from atwood.kernel.records import Law
from atwood.kernel.summaries.records import SummaryKind
from atwood.kinds.element import Element
from atwood.lowering.builder import ElementBuilder
from atwood.lowering.expressions import FORCE_READS, ONE, Expr, apply, called, reads
from atwood.lowering.resolving import Resolver, Use, add_variable, both
from atwood.lowering.scene import LoweredScene
from atwood.lowering.summaries import Event, Summary
from atwood.lowering.summaries import Variable as State
from atwood.lusine.evaluate import evaluate
from atwood.lusine.front import Type, check_expression, names_in
from atwood.scene.functions import SECONDS
from atwood.scene.names import Scope
from atwood.scene.variables import Variable
from atwood.schema.fields import shown, wanted
from atwood.schema.problems import FieldError, within
from atwood.schema.values import Values

ANY = Type(any_dimension=True)
BETWEEN_STEPS = FORCE_READS | {Op.SUMMARY, Op.EXTENT, Op.ACCOUNT}  # a force would read these otherwise


def type_variables(scope: Scope) -> None:
    """Give each variable its type in the scope. A state that starts at a bare number takes its unit from its rate."""
    variables, types = scope.document.variables, scope.variables
    order = in_order(scope)
    types.update(dict.fromkeys(variables, ANY))
    for name, variable in variables.items():
        with within("variables", name):
            check_fields(variable)
            if isinstance(variable.start, str):
                with within("start"):
                    types[name] = check_expression(variable.start, scope).type
    unknown = [name for name, variable in variables.items() if variable.value is None and types[name].any_dimension]
    while unknown:
        with suppress(InputError):  # it is reported below, once the units are settled
            type_expressions(scope, order)
        found = {name: own for name in unknown if (own := next(hints(scope, variables[name]), None))}
        types.update(found or dict.fromkeys(unknown, Type()))
        unknown = [name for name in unknown if types[name].any_dimension]
    type_expressions(scope, order)


def check_fields(variable: Variable) -> None:
    if variable.value is None and variable.start is None:
        if variable.rate is not None or variable.set:
            raise FieldError("start", 'missing; give the value that it starts with, such as "0 m"')
        raise InputError('it is empty; give an expression, or a "start" with a "rate" or a "set"')
    for field in ("start", "rate", "set") if variable.value is not None else ():
        if getattr(variable, field) not in (None, ()):
            raise FieldError(field, 'it has a "value" already; only a state, which has none, takes this')


def in_order(scope: Scope) -> list[str]:
    """The variables that name expressions, each after those that it uses."""
    named, uses = {name: each.value for name, each in scope.document.variables.items() if each.value is not None}, {}
    for name, value in named.items():
        with within("variables", name):
            uses[name] = sorted(names_in(value) & named.keys()) if isinstance(value, str) else []
    try:
        return list(TopologicalSorter(uses).static_order())
    except CycleError as error:
        loop = error.args[1][::-1]
        reason = f'it depends on itself ({" uses ".join(loop)}); make one of these a state, with a "start" and a "rate"'
        raise FieldError(("variables", loop[0]), reason) from None


def type_expressions(scope: Scope, order: list[str]) -> None:
    for name in order:
        with within("variables", name):
            value = scope.document.variables[name].value
            scope.variables[name] = check_expression(value, scope).type if isinstance(value, str) else Type()


def hints(scope: Scope, variable: Variable) -> Iterator[Type]:
    """The types that a state's rate and new values ask of it."""
    for written, time in ((variable.rate, SECONDS), *((reset.to, Type()) for reset in variable.set)):
        with suppress(InputError):
            if isinstance(written, str) and not (found := check_expression(written, scope).type).any_dimension:
                yield replace(found, dimension=found.dimension * time.dimension)


def condition_of(lowered: LoweredScene, text: str) -> Expr:
    found = lowered.values.check(text).type
    if not found.boolean:
        raise InputError(f'{shown(text)} is {found.noun}, not a condition; compare it, as in "ball.y < 0"')
    return lowered.expr(text)


def check_like(values: Values, written: float | str, own: Type) -> None:
    """Refuse what cannot stand for a value of this type. A bare number is in SI."""
    found = values.check(written).type if isinstance(written, str) else ANY
    if own.boolean and not (found.boolean or written in (0, 1)):
        raise InputError(f'{shown(written)} is not a condition; give one, such as "true" or "false", in quotes')
    if not own.boolean and (found.boolean or (not found.any_dimension and found.dimension != own.dimension)):
        raise InputError(f"{shown(written)} is {found.noun}; {wanted(own.dimension.symbol)}")


def declare_states(scope: Scope, lowered: LoweredScene) -> dict[str, State]:
    """Their rates and events come once every name can be looked up."""
    states, values = {}, lowered.values
    for name, variable in scope.document.variables.items():
        if (start := variable.start) is not None:
            with within("variables", name, "start"):
                if isinstance(start, str):
                    checked = values.check(start)
                    for used in sorted(checked.names - values.parameters.keys()):
                        raise InputError(
                            f'{shown(start)} uses "{used}", which changes during a run; use only parameters'
                        )
                    values.fixed_by.update(dict.fromkeys(checked.names, start))
                    start = evaluate(checked.expression, values.parameters)
            states[name] = add_variable(lowered, name, float(start), variable.rate is not None)
    return states


def lower_states(scope: Scope, states: dict[str, State], resolver: Resolver) -> None:
    lowered = resolver.lowered
    for name, state in states.items():
        variable, own = scope.document.variables[name], scope.variables[name]
        with within("variables", name, "rate"):
            if variable.rate is not None:
                if own.boolean:
                    raise InputError('a condition has none; change it by "set"')
                check_like(lowered.values, variable.rate, Type(own.dimension / SECONDS.dimension))
                state.rate = resolver.resolve(lowered.expr(variable.rate), Use.FORCE).whole
        for number, reset in enumerate(variable.set):
            with within("variables", name, "set", number, "when"):
                condition = resolver.resolve(condition_of(lowered, reset.when), Use.EVENT).value
            with within("variables", name, "set", number, "to"):
                check_like(lowered.values, reset.to, own)
                value = resolver.resolve(lowered.expr(reset.to), Use.EVENT).whole
            place = f"variables.{name}.set[{number}]"
            trigger = Summary(place, SummaryKind.TRIGGER, condition, value, True, f"{place}: its formula")
            lowered.events.append(Event(trigger, state, value))


def lower_switch(element: Element, builder: ElementBuilder, resolver: Resolver) -> None:
    """An element acts while its `active_when` holds, and until its `release_when` first does."""
    lowered, name, terms = builder.lowered, builder.name, []
    if element.active_when is not None:
        with within("active_when"):
            if builder.parts or builder.route or builder.breakable:
                why = "can break" if builder.breakable else "has parts that would move on"
                raise InputError(f'it {why}, and so cannot be switched back on; use "release_when"')
            terms.append(condition_of(lowered, element.active_when))
    if element.release_when is not None:
        with within("release_when"):
            condition = condition_of(lowered, element.release_when)
        has_held = apply(Op.GE, called("when", f"{name} is released", condition, ONE), 0)
        terms.append(apply(Op.NOT, apply(Op.OR, condition, has_held)))
    acts = resolver.resolve(both(terms[0], terms[-1]), Use.EVENT).value
    if is_applied(builder) and not reads(acts, BETWEEN_STEPS):  # as a formula's switch, it can hold a sliding mode
        for force in builder.switched:
            force.formula = force.formula and apply(Op.SELECT, acts, force.formula, 0)
        lowered.gates[name] = acts
        return
    switch = Summary(f"elements.{name}", SummaryKind.SWITCH, acts, steers=True, label=f"elements.{name}: its condition")
    immersions = [each.index for each in lowered.immersions if each.owner == name]
    lowered.events.append(Event(switch, constraints=[each.index for each in builder.switched], immersions=immersions))
    builder.collide_once_released()


def is_applied(builder: ElementBuilder) -> bool:
    """Whether an element does nothing but apply formulas."""
    laws = {each.law for each in builder.switched}
    return Law.FORCE in laws and laws <= {Law.FORCE, Law.ISLAND_EDGE}
