"""What several commands take, and how their values are read."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from atwood.base.errors import InputError
from atwood.base.spans import quote
from atwood.base.text import plain_signs
from atwood.cli.completion import measure_names, parameter_names
from atwood.cli.output import say

if TYPE_CHECKING:
    from atwood.simulation.simulation import Simulation

SceneFile = Annotated[Path, typer.Argument(metavar="FILE", help="A scene, or a saved simulation.")]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="NAME=VALUE",
        help='Give a parameter another value: "m1=3 kg". May be repeated.',
        autocompletion=parameter_names,
    ),
]
Measures = Annotated[
    list[str] | None,
    typer.Option(
        metavar="EXPR",
        help="A measure such as bob.x, or an expression. May be repeated. Default: each moving body's pose.",
        autocompletion=measure_names,
    ),
]
Until = Annotated[str, typer.Option(metavar="T", help='When to stop: 2.5, or "3 min".')]
Stop = Annotated[
    str | None, typer.Option(metavar="CONDITION", help='End sooner, at the first moment that this holds: "ball.y < 0".')
]
CsvFile = Annotated[Path | None, typer.Option(metavar="PATH", help="Write CSV there; - is standard output.")]
PlotFile = Annotated[Path | None, typer.Option(metavar="PATH", help="Plot to a .png or .svg file.")]

DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"


def quantity(text: str) -> float | str:
    """A bare number or fraction is in SI. Anything else is an expression, whose unit will be checked."""
    if match := re.fullmatch(rf"\s*([-+]?{DECIMAL})(?:\s*/\s*({DECIMAL}))?\s*", plain_signs(text)):
        with suppress(ZeroDivisionError):
            value = float(match[1]) / float(match[2] or 1)
            return int(value) if value.is_integer() and abs(value) < 1e15 else value
    return text


def parameters(settings: Iterable[str] | None) -> dict[str, float | str]:
    found: dict[str, float | str] = {}
    for setting in settings or ():
        name, _, value = (part.strip() for part in setting.partition("="))
        if not (name and value):
            raise InputError(f'--set: {quote(setting)} is not NAME=VALUE; give both, as in --set "m1=3 kg"')
        if name in found:
            raise InputError(f"--set: {quote(name)} is set twice; remove one")
        found[name] = quantity(value)
    return found


@contextmanager
def opened(file: Path, settings: Iterable[str] | None) -> Iterator["Simulation"]:
    """A simulation of the file. Its warnings are reported at the end, even a bad one, which they may explain."""
    from atwood.scene.scene import load
    from atwood.simulation.simulation import Simulation

    simulation = Simulation(load(file), parameters(settings))
    try:
        yield simulation
    finally:
        for warning in simulation.warnings:
            say(f"warning: {warning}")
