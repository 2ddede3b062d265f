"""A model in the kernel's memory, and the calls into it."""

import copy
import math
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from atwood.base.errors import SimulationError
from atwood.kernel import entries
from atwood.kernel.declare import WIDTH
from atwood.kernel.heaps.batches import BITS
from atwood.kernel.instructions import Op
from atwood.kernel.records import NOTHING, BodyType
from atwood.kernel.solve.ladder import LADDER
from atwood.kernel.summaries.actions import switch_off_unwanted
from atwood.kernel.summaries.records import SummaryKind
from atwood.kernel.tape import evaluate
from atwood.kernel.world import Status
from atwood.lowering.expressions import SOLVED_READS, Expr, walk
from atwood.lowering.summaries import Summary
from atwood.lowering.tape import ENTERED
from atwood.native.machine import compiled
from atwood.native.memory import ITEMS, Memory
from atwood.native.threads import helped, thread_count
from atwood.scene.model import Model
from atwood.schema.problems import within
from atwood.simulation.clock import meant
from atwood.simulation.raw import bytes_of, copy_of, word_of
from atwood.simulation.troubles import fault_of, haste_message
from atwood.simulation.watching import arm_stop, key_of, lay_out

MOST_IMPULSES = 100_000  # that one call keeps
LOOK, MOST_PAUSES = 16, 200_000  # pauses: about half a second of work, and two hours
WORTH_HELP = 1000  # bodies in the heap: a step of fewer is over before another thread has woken
DONE, PAUSED, FULL = Status.DONE.value, Status.PAUSED.value, Status.FULL.value  # the members are slow to look up
STATUS = word_of("io.status")
SUBSTEPS, IMPULSES, HEAPED = (word_of(f"state.progress.{name}") for name in ("substeps", "impulses", "heaped"))
LAPSES = bytes_of("state.progress.lapses")


@dataclass(frozen=True, slots=True)
class Reading:
    """A measure on the tape."""

    formula: int
    unit: str
    needs_forces: bool
    known: int = NOTHING  # the formula of whether it has a value yet
    keys: frozenset[str] = frozenset()  # of the summaries and accounts that it reads


class Engine:
    def __init__(self, model: Model) -> None:
        self.model, self.memory, self.tape = model, Memory(), model.tables.tape.copy()
        self.progress = self.memory.progress
        self._readings: dict[str, Reading] = {}
        self._formulas: dict[Expr, int] = {}
        self.stop_time: float | None = None  # when the last run's stop came to hold
        self._behind = bool(self.tape.summaries or self.tape.accounts)  # the kernel's watch is not up to date
        self._observed = 0  # 1: the forces are those of the present state; 2: and so is their leeway
        memory, arrays = self.memory, model.tables.arrays
        self.helpers = thread_count() - 1 if len(arrays["bodies"]) >= WORTH_HELP else 0
        for name, array in arrays.items():
            if len(array):
                memory[name] = copy_of(array)
        memory["inputs"] = list(model.parameters.values.values())
        memory["ladder"] = LADDER
        self._upload_tape(0, 0)
        bodies, shapes = len(arrays["bodies"]), len(arrays["shapes"])
        memory["movers"] = np.flatnonzero(arrays["bodies"]["type"] != BodyType.FIXED)
        lengths = dict.fromkeys(
            ("per_body", "roots", "places", "islands", "nodes", "buckets", "crowds", "grains"), bodies
        )
        lengths |= dict.fromkeys(("speeds", "first_speeds", "increments", "shifts", "pushes"), bodies + 1)
        lengths |= {
            "bounds": shapes,
            "leaves": shapes,
            "branches": shapes + 1,
            "enclosures": len(self.tape.instructions),
        }
        if model.document.world.mode == "sandbox":  # each table that has to grow costs a step many times its own time
            pairs = 2 * min(len(memory["movers"]), shapes) + 16
            lengths |= dict.fromkeys(
                ("soft_contacts", "other_soft_contacts", "contact_rows", "upwards", "candidates", "found"), pairs
            )
            lengths |= dict.fromkeys(("batches", "order", "colour_ends"), pairs // WIDTH + 2 * BITS)
        for name, length in lengths.items():
            if length:
                memory.resize(name, length)
        # Each is written before it is read, and most never are: clearing them would take longer than a short run.
        memory["impulses"] = np.empty(MOST_IMPULSES + 1, ITEMS["impulses"])
        memory["impulses"][:1] = 0  # the system may take a tenth of a millisecond over the first page, so not in a step
        self.memory.model["gravity"], self.memory.model["impact_duration"] = model.gravity, model.impact_duration
        for name in ("gravitational_constant", "coulomb_constant", "electric_field", "magnetic_field"):
            self.memory.model[name] = getattr(model.lowered, name)
        self.memory.model["sleep_threshold"], self.memory.model["research"] = (
            model.restful,
            model.document.world.mode == "research",
        )
        self.memory.model["joint_constraints"] = len(arrays["constraints"])
        self.memory.model["substep"] = float(meant(model.step) / model.substeps)
        self.memory.model["tolerance"], self.memory.model["stride"], self.progress["span"] = (
            model.tolerance,
            model.stride,
            1.0,
        )

    @property
    def time(self) -> float:
        # The sum of two fractions, rounded once. Written out, as `Fraction` takes longer over it than a step does.
        origin, step = meant(float(self.progress["origin"])), meant(self.model.step)
        below = step.denominator * self.model.substeps
        above: int = origin.numerator * below + self.memory.words[SUBSTEPS] * step.numerator * origin.denominator
        return above / (origin.denominator * below) + float(self.progress["fraction"] * self.memory.model["substep"])

    def lay_out(self) -> None:
        lay_out(self.memory, self.tape)

    def catch_up(self) -> None:
        """Start the summaries that are new, and act on the events that an edit has set off."""
        if self._behind:
            self._behind = False
            self.lay_out()
            self._run(entries.begin)

    def asked(self) -> list[str]:
        return [text for text, reading in self._readings.items() if reading.keys]

    def switched_off(self) -> set[str]:
        """The elements that are not to be drawn. A rope that is released still is."""
        holds, elements = self.memory["summaries"]["now"]["holds"], self.model.elements
        keys = (key for key, (index, _, _) in self.tape.summaries.items() if index < len(holds) and not holds[index])
        names = (key.removeprefix("elements.") for key in keys if key.startswith("elements."))
        if self.model.tables.gates:
            self.observe()
        idle = {name for name, acts in self.model.tables.gates.items() if not self.value(acts)}
        return idle | {name for name in names if name in elements and not elements[name].element.hidden_parts()}

    def switch_at_start(self) -> None:
        """Turn off the elements whose conditions say so, before they can give an impulse."""
        if self._behind:
            self.lay_out()
            self.memory.call(switch_off_unwanted, True)

    def snap_to_supports(self) -> None:
        self._run(entries.snap_to_supports)

    def settle(self, unjoined: bool = False) -> None:
        """`unjoined`: joints may have gone, and what they leave in overlap passes through until it has parted."""
        self.memory.io["unjoined"] = unjoined
        self._step_explicitly()
        self._run(entries.settle)
        self.memory.io["unjoined"] = False
        self._behind = bool(self.tape.summaries)

    def step(self, count: int) -> None:
        if self._behind:
            self.catch_up()
        words, self._observed = self.memory.words, 0
        until, words[IMPULSES] = words[SUBSTEPS] + count * self.model.substeps, 0
        # One plain call nearly always does it, and takes less time than `_run` would add.
        status = PAUSED if self.helpers else compiled(entries.step)(self.memory.address, until)
        if status > FULL:
            self._fail()
        if status != DONE:
            end = self.progress["origin"] + until * self.memory.model["substep"]
            self._go_on(partial(self._run, entries.step, until), end)

    def stop_at(self, time: float, stop: str | None = None) -> None:
        """Go on to a time that need not end a step, or until a condition holds. Later steps count from there."""
        with self._stopping(stop):
            self._go_on(lambda: self._run(entries.stop_at, time), time)

    def snapshot(self) -> "Engine":
        """A copy at the speed of memory. It keeps no log of impulses, which is large."""
        other, memory = copy.copy(self), self.memory.copy(shortened="impulses")
        other.memory, other.progress = memory, memory.progress
        other.tape, other._readings, other._formulas = self.tape.copy(), dict(self._readings), dict(self._formulas)
        return other

    def lapse_mark(self) -> bytes:
        """It changes whenever accuracy is given up."""
        return bytes(self.memory.bytes[LAPSES])

    def observe(self, with_null_space: bool = False) -> None:
        self.catch_up()
        if self._observed <= with_null_space:
            self._run(entries.observe, with_null_space)
            self._observed = 1 + with_null_space

    def set_inputs(self, values: list[float]) -> None:
        self.catch_up()
        if values != self.memory["inputs"].tolist():
            self._step_explicitly()
            if self.tape.summaries:
                self.memory["observers"]["kept"]["count"], self._behind = 0, True
        self.memory["inputs"][:], self._observed = values, 0

    def reading(self, text: str) -> Reading:
        """A summary that is new to the engine starts from the present time."""
        if not isinstance(text, str) or text not in self._readings:
            (value, known), unit = self.model.partial(text)
            value = value if self.model.is_condition(text) else self.tape.mixed(value)
            label, leaves = f'measure "{text}"', [*walk(value), *walk(known)]
            self._readings[text] = reading = Reading(
                self._write(value, label),
                unit,
                any(leaf.op in SOLVED_READS for leaf in leaves),
                NOTHING if known.equals(1) else self._write(known, label),
                frozenset(key_of(leaf.source) for leaf in leaves if leaf.op in ENTERED and leaf.op != Op.FLOW),
            )
            self._behind = self._behind or bool(reading.keys) or any(leaf.op == Op.FLOW for leaf in leaves)
        return self._readings[text]

    def measure(self, text: str) -> float:
        """NaN if it has no value yet."""
        reading = self.reading(text)
        if self._behind:
            self.catch_up()
        if reading.needs_forces:
            self.observe()
        return self._evaluate(reading.formula) if reading.known < 0 or self._evaluate(reading.known) else math.nan

    def value(self, expr: Expr) -> float:
        """Of one of the model's own expressions. Follows `observe` if it reads forces."""
        if expr not in self._formulas:
            self._formulas[expr] = self._write(expr, "a force")
        return self._evaluate(self._formulas[expr])

    def sample(
        self,
        times: NDArray[np.float64],
        readings: list[Reading],
        report: Callable[[float], object],
        stop: str | None = None,
    ) -> tuple[NDArray[np.float64], list[bool]]:
        """Run on through the times. Returns a row of values for each, and which columns are not unique.

        If the `stop` comes to hold, that moment is the last row, and is kept as `stop_time`.
        """
        with closing(self.sampling(times, readings, stop)) as pauses:
            for now in pauses:
                report(now)
        return self.samples()

    def sampling(
        self, times: NDArray[np.float64], readings: list[Reading], stop: str | None
    ) -> Generator[float, None, None]:
        """The run of `sample`. It yields the time reached, every few hundredths of a second."""
        self.memory["times"], self.memory.io["sampled"] = times, 0
        self.memory["columns"] = [(reading.formula, reading.known, False) for reading in readings]
        self.memory["samples"] = np.empty(len(times) * len(readings))
        with_forces = any(reading.needs_forces for reading in readings)
        with self._stopping(stop):
            self.memory.resize("alternatives", len(self.tape.instructions))
            yield from self._pauses(lambda: self._run(entries.sample, with_forces), times[-1] if len(times) else 0.0)

    def samples(self) -> tuple[NDArray[np.float64], list[bool]]:
        values = self.memory["samples"].reshape(len(self.memory["times"]), len(self.memory["columns"]))
        return values[: self.memory.io["sampled"]], self.memory["columns"]["indeterminate"].tolist()

    @contextmanager
    def _stopping(self, stop: str | None) -> Iterator[None]:
        """Look for a stop, if there is one, in the run that this holds."""
        self.stop_time = None
        if stop is None:
            self.catch_up()
            yield
            return
        with within("stop"):
            summary = Summary(f"stop {stop}", SummaryKind.STOP, self.model.condition(stop), label=f'stop "{stop}"')
        self._write(summary.value, summary.label)
        self._behind = True
        self.catch_up()
        arm_stop(self.memory, self.tape.place_of(summary))
        try:
            yield
            self.stop_time = float(self.memory.watch["stop_time"]) if self.memory.watch["stopped"] else None
        finally:
            arm_stop(self.memory, NOTHING)

    def _step_explicitly(self) -> None:
        """An edit may start a vibration, which the implicit method would damp (kernel/implicit.py)."""
        self.memory["bodies"]["state"]["explicit"] = 0.0

    def _go_on(self, call: Callable[[], int], end: float) -> None:
        for _ in self._pauses(call, end):
            pass

    def _pauses(self, call: Callable[[], int], end: float) -> Iterator[float]:
        """Repeat a call while it pauses. Refuse a motion so fast that reaching the time `end` would take hours."""
        pauses, mark = 0, self.time
        while call() == PAUSED:
            pauses, now = pauses + 1, self.time
            yield now
            if pauses % LOOK == 0:
                if self.progress["span"] < 1 and (end - now) * LOOK > (now - mark) * MOST_PAUSES:
                    raise SimulationError(haste_message(self.model, self.memory, now, end))
                mark = now

    def _write(self, expr: Expr, label: str) -> int:
        instructions, formulas = len(self.tape.instructions), len(self.tape.formulas)
        formula = self.tape.add(expr, label)
        self._upload_tape(instructions, formulas)
        return formula

    def _evaluate(self, formula: int) -> float:
        self.memory.words[STATUS] = DONE
        value: float = self.memory.call(evaluate, formula)
        if self.memory.words[STATUS] > FULL:
            self._fail()
        return value

    def _run(self, entry: Callable[..., Status], *arguments: float) -> int:
        self._observed = 0
        if self.helpers and self.memory.words[HEAPED] >= WORTH_HELP:
            with helped(self.memory, self.helpers):
                status = self.memory.run(entry, *arguments)
        else:
            status = self.memory.run(entry, *arguments)
        if status > FULL:
            self._fail()
        return status

    def _fail(self) -> NoReturn:
        fault = fault_of(self.model, self.tape, self.memory.io)
        self.memory.scratch["time"] = self.time
        raise fault

    def _upload_tape(self, instructions: int, formulas: int) -> None:
        """Send the kernel what has been written on the tape beyond these counts."""
        for name, items, known in (
            ("tape", self.tape.instructions, instructions),
            ("formulas", self.tape.formulas, formulas),
        ):
            if len(items) > len(self.memory[name]):
                self.memory.resize(name, 2 * len(items))
            self.memory[name][known : len(items)] = np.array(items[known:], ITEMS[name])
