"""A request is a method, a space, and its arguments as a JSON object. The answer holds a result or an error."""

import json
import sys
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from pydantic import ValidationError, validate_call
from pydantic_core import to_json

from atwood.base.errors import AtwoodError
from atwood.schema.declared import Data

Methods = Mapping[str, Callable[..., Any]]

LOG = "browser's console" if sys.platform == "emscripten" else "terminal"


def verbs_of(*functions: Callable[..., Any]) -> Methods:
    return {function.__name__: checked(function) for function in functions}


def checked(function: Callable[..., Any]) -> Callable[..., Any]:
    """With its arguments checked by their types. The checker is slow to make, and so waits for the first call."""
    made = cache(lambda: validate_call(function))
    return lambda **fields: made()(**fields)


def answer(methods: Methods, request: str) -> bytes:
    method, _, arguments = request.partition(" ")
    try:
        fields = parsed(arguments)
        if method not in methods or fields is None:
            raise AtwoodError("the server did not understand a message; reload the page")
        return to_json({"result": methods[method](**fields)}, inf_nan_mode="null")
    except ValidationError as error:
        first = error.errors()[0]
        reason = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    except AtwoodError as error:
        reason = str(error)
    except MemoryError:
        reason = "the scene needs too much memory; make it simpler"
    except Exception as error:
        traceback.print_exc()
        reason = f"atwood failed ({type(error).__name__}: {error}); the {LOG} has the details"
    return json.dumps({"error": reason}).encode()


def parsed(arguments: str) -> Data | None:
    with suppress(ValueError, RecursionError):
        if isinstance(fields := json.loads(arguments), dict):
            return fields
    return None
