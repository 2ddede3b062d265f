"""A scene's variables: named expressions, and states that have a rate or are set by events."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator

from atwood.schema.declared import Declared
from atwood.schema.fields import About, Condition, Number, listed, number

MOST_VARIABLES = 10_000
MOST_RESETS = 100


class Reset(Declared):
    """Gives a variable a new value each time that a condition comes to hold, and at the start if it holds then."""

    when: Annotated[str, Condition("The condition, such as `ball.vy > 0`.")]
    to: Annotated[Number, About("The new value, such as `count + 1`. It reads the values from before the event.")]


class Variable(Declared):
    """A name for an expression, or a state with a `start`. A bare expression stands for `{"value": ...}`."""

    value: Annotated[Number | None, About("An expression over measures, parameters and other variables.")] = None
    start: Annotated[Number | None, About("Instead of a value: what a state starts at. This sets its unit too.")] = None
    rate: Annotated[Number | None, About("How fast the state changes. Default: it keeps its value.")] = None
    set: Annotated[Sequence[Reset], listed(MOST_RESETS), About("The events that give the state a new value.")] = ()


class BareVariable(Variable):
    def _as_data(self) -> Any:
        return self.value


def as_variable(given: object) -> object:
    return given if isinstance(given, Mapping | Variable) else BareVariable(value=number(given))


AnyVariable = Annotated[Variable, BeforeValidator(as_variable, json_schema_input_type=Number | Variable)]
