"""A Lusine program, stepped from Python."""

import numbers
import os
from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from atwood.base.errors import InputError, SimulationError
from atwood.base.spans import quote
from atwood.lusine.front.source import Source
from atwood.lusine.ir import Constant, Kind, Memory
from atwood.lusine.model import FAULT, HEADER, NO_FAULT, RESUME, STEPS, Lattice, Model
from atwood.lusine.run.machine import Machine, Words
from atwood.lusine.run.settings import as_word, setting
from atwood.lusine.shapes import Scalar, Shape, Struct

Backend = Literal["cpu", "gpu"]
Setting = float | bool | str
_MOST_STEPS = 1 << 30  # in one request to the routine, which counts them in an int


class Program:
    """A Lusine program, compiled and at its start.

    `settings` gives `host` globals other values before the start: `{"settings.dt": "5 ms"}`. A bare number is in SI.
    """

    def __init__(
        self, path: str | os.PathLike[str], *, backend: Backend = "cpu", settings: Mapping[str, Setting] | None = None
    ) -> None:
        self._load(Source.read(path), backend, settings)

    @classmethod
    def from_text(
        cls, text: str, *, backend: Backend = "cpu", settings: Mapping[str, Setting] | None = None
    ) -> "Program":
        if not isinstance(text, str):
            raise InputError(f"a program's text is a str, not {type(text).__name__}; for a file, use Program(path)")
        program = cls.__new__(cls)
        program._load(Source.of(text, "<text>"), backend, settings)
        return program

    def _load(self, source: Source, backend: Backend, settings: Mapping[str, Setting] | None) -> None:
        from atwood.lusine.lower import compile_program  # which imports the parser, and most users never need that

        if not isinstance(settings, Mapping | None):
            raise InputError('settings go by name; give a dict, such as {"settings.dt": "5 ms"}')
        self._model = model = compile_program(source)
        self._settings: dict[int, Constant] = model.defaults | dict(
            setting(model, *s) for s in (settings or {}).items()
        )
        self._machine = _machine_for(model, backend)
        self.reset()

    @property
    def steps(self) -> int:
        """How many have been finished since the start."""
        return self._steps

    def reset(self) -> None:
        """Go back to the start, keeping the settings as they are now."""
        self._steps = 0
        state = np.zeros(max((HEADER - 1, *self._settings)) + 1, np.int32)
        state[FAULT] = NO_FAULT
        state[list(self._settings)] = list(map(as_word, self._settings.values()))
        self._machine.clear()
        self._machine.write(0, state)
        self._run(0)

    def set(self, name: str, value: Setting) -> None:
        """Give one scalar of a `host` global another value, from the next step on."""
        address, number = setting(self._model, name, value)
        self._settings[address] = number
        self._machine.write(address, np.array([as_word(number)], np.int32))

    def step(self, count: int = 1) -> None:
        """Run `main` that many times. Raises SimulationError at a fault, such as a global that becomes infinite."""
        if not isinstance(count, numbers.Integral) or isinstance(count, bool) or count < 0:
            raise InputError(f"{quote(repr(count))} is not a count of steps; give a whole number, 0 or more")
        end = self._steps + int(count)
        while self._steps < end:
            self._run(min(end - self._steps, _MOST_STEPS))

    def _run(self, steps: int) -> None:
        """A step that Ctrl-C left half done is the first of these."""
        machine, end = self._machine, self._steps + steps
        machine.write(STEPS, np.array([steps], np.int32))
        try:
            while True:
                machine.run()
                header = machine.read(Memory.STATE, 0, HEADER)
                if header[FAULT] != NO_FAULT or not header[RESUME]:
                    break
        finally:
            self._steps = end - int(machine.read(Memory.STATE, STEPS, 1)[0])
        if header[FAULT] != NO_FAULT:
            when = f"in step {self._steps + 1}" if steps else "at the start"
            raise SimulationError(self._model.describe_fault(int(header[FAULT]), when))

    def globals(self) -> dict[str, Any]:
        """Each global by name, in SI. A struct is a dict, and a vector or an array is a NumPy array."""
        state = self._machine.read(Memory.STATE, 0, self._model.words[Memory.STATE])
        return {
            name: _decoded(each.shape, state[each.address : each.address + each.shape.words])
            for name, each in self._model.globals.items()
        }

    def lattices(self) -> dict[str, Any]:
        """Each lattice by name: a NumPy array indexed [x, y], or a dict of them if its cell is a struct."""
        return {name: _decoded(each.cell, self._cells(each)) for name, each in self._model.lattices.items()}

    def _cells(self, lattice: Lattice) -> Words:
        fronts = self._machine.read(Memory.STATE, lattice.fronts, lattice.cell.words).tolist()
        planes = [
            self._machine.read(Memory.CELLS, lattice.planes(k) + at, lattice.count) for k, at in enumerate(fronts)
        ]
        return np.stack(planes).reshape(len(planes), *reversed(lattice.extent)).T


def _machine_for(model: Model, backend: str) -> Machine:
    if backend == "cpu":
        from atwood.lusine.run.cpu import Cpu

        return Cpu(model)
    if backend == "gpu":
        from atwood.lusine.run.gpu import Gpu

        return Gpu(model)
    raise InputError(f'{quote(str(backend))} is not a back end; give "cpu" or "gpu"')


def _decoded(shape: Shape, words: Words) -> Any:
    """The last axis of `words` runs over one value. So an array of structs becomes a dict of arrays."""
    if isinstance(shape, Struct):
        members = shape.members.items()
        return {name: _decoded(m.shape, words[..., m.offset : m.offset + m.shape.words]) for name, m in members}
    if not isinstance(shape, Scalar):
        return _decoded(shape.item, words.reshape(*words.shape[:-1], shape.length, shape.item.words))
    ints = words[..., 0].copy()
    values: NDArray[Any] = (
        ints.view(np.float32) if shape.kind is Kind.FLOAT else ints if shape.kind is Kind.INT else ints != 0
    )
    return values if values.ndim else values.item()
