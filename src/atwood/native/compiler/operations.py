"""Defines an operation for the kernel by the instructions that it emits."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin


def operation(
    function: Callable[..., Any], result: Any, on: Any = None, is_typed: bool = False
) -> Callable[[Callable[..., Any]], None]:
    """One of Python's own operators keeps its meaning for all but the type that it is defined `on`.

    One that `is_typed` is given its first argument's type before its arguments.
    """

    def define(emit: Callable[..., Any]) -> None:
        class Typing(AbstractTemplate):  # type: ignore[misc]
            key = function

            def generic(self, arguments: Any, _: Any) -> Any:
                return signature(result, *arguments) if on is None or all(each == on for each in arguments) else None

        def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
            value = emit(builder, *call.args[:is_typed], *values)
            if isinstance(value, list):
                return context.make_tuple(builder, result, value)
            return context.get_dummy_value() if result == types.none else value

        if on is None:
            infer_global(function, types.Function(Typing))
        else:
            infer_global(function)(Typing)
        lower_builtin(function, *[on or types.Any] * (emit.__code__.co_argcount - 1 - is_typed))(lower)

    return define
