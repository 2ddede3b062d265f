"""Lays out an engine's summaries and accounts as it is asked for them, and takes them out and puts them back by key."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from atwood.kernel.instructions import Op
from atwood.kernel.records import NOTHING
from atwood.kernel.summaries.records import HEADER, MAX_INSTANTS, MEASURING, PAST, ROWS, SummaryKind
from atwood.lowering.expressions import SOLVED_READS
from atwood.lowering.rows import table
from atwood.lowering.summaries import Account, Summary
from atwood.lowering.tape import Tape
from atwood.native.memory import Memory
from atwood.simulation.raw import fill, numbers

Numbers = Sequence[float | None]  # None stands for NaN, which JSON lacks


def lay_out(memory: Memory, tape: Tape) -> None:
    """Add what has been written on the tape since the last time. Those that steer were there first, and stay put."""
    known = len(memory["accounts"])
    accounts = [dict(each.fields) for _, each in tape.accounts.values()]
    if len(accounts) > known:
        memory.resize("accounts", len(accounts))[known:] = table("accounts", accounts[known:])
        memory.scratch["all_asleep"] = False  # so that the state is copied afresh
    known = len(memory["summaries"])
    if len(tape.summaries) == known:
        return
    summaries, observers = memory.resize("summaries", len(tape.summaries)), memory.resize("observers", 2)
    observers["width"], observers["reads_forces"], observers["ends_steps"] = HEADER, False, False
    observers["integrates"] = False
    steering = sum(each.steers for _, each, _ in tape.summaries.values())
    observers["first"], observers["end"] = (0, steering), (steering, len(summaries))
    for index, summary, formula in tape.summaries.values():
        record, observer = summaries[index], observers[int(not summary.steers)]
        first, end = tape.formulas[formula][:2]
        ops = {instruction[0] for instruction in tape.instructions[first:end]}
        record["kind"], record["formula"], record["slot"] = summary.kind, formula, observer["width"]
        record["reads_forces"], record["nested"] = bool(ops & SOLVED_READS), bool(ops & {Op.SUMMARY, Op.EXTENT})
        if index >= known:
            record["active"] = summary.kind != SummaryKind.STOP
            record["now"]["holds"] = record["now"]["extent"] = summary.kind == SummaryKind.SWITCH
        observer["width"] += 2 * (end - first)
        observer["reads_forces"] |= record["reads_forces"]
        observer["integrates"] |= summary.kind == SummaryKind.INTEGRAL
        observer["ends_steps"] |= summary.kind >= SummaryKind.STOP
    observers["first_cell"], observers["kept"]["count"][MEASURING] = (0, ROWS * observers["width"][0]), 0
    memory.resize("points", ROWS * int(observers["width"].sum()))
    memory.resize("instants", MAX_INSTANTS)


def arm_stop(memory: Memory, index: int) -> None:
    """Make this the one stop that is looked for, or none for NOTHING."""
    summaries = memory["summaries"]
    summaries["active"][summaries["kind"] == SummaryKind.STOP], memory.watch["stopped"] = False, False
    if index != NOTHING:
        summaries["active"][index], summaries["now"]["holds"][index] = True, False
        memory["observers"]["kept"]["count"][MEASURING] = 0


def key_of(source: Summary | Account) -> str:
    """In `totals_of`."""
    return f"{source.key} booked" if isinstance(source, Account) else source.key


def spelt(values: Sequence[float]) -> list[float | None]:
    return [float(value) if math.isfinite(value) else None for value in values]


def totals_of(memory: Memory, tape: Tape) -> dict[str, list[float | None]]:
    """Each summary's accumulator and each account's booking."""
    accumulators, booked = numbers(memory["summaries"]["now"]), memory["accounts"]["booked"].tolist()
    found = {
        key: accumulators[index] for key, (index, each, _) in tape.summaries.items() if each.kind != SummaryKind.STOP
    }
    found |= {f"{key} booked": [booked[index]] for key, (index, _) in tape.accounts.items()}
    return {key: spelt(values) for key, values in found.items()}


def restore_totals(memory: Memory, tape: Tape, totals: Mapping[str, Numbers]) -> None:
    """Raises ValueError for one that does not fit."""
    for key, (index, _, _) in tape.summaries.items():
        if key in totals:
            fill(memory["summaries"]["now"][index : index + 1], [totals[key]])
    for key, (index, _) in tape.accounts.items():
        if f"{key} booked" in totals:
            (memory["accounts"]["booked"][index],) = np.array(totals[f"{key} booked"], float)
            memory.scratch["all_asleep"] = False


def kept_rows(memory: Memory, observer: Any) -> Any:
    first = observer["first_cell"] + PAST * observer["width"]
    return memory["points"][first : first + PAST * observer["width"]]


def past_points(memory: Memory) -> list[Any]:
    """What the next stretch of each summary is interpolated from."""
    rings = numbers(memory["observers"]["kept"])
    return [[ring, spelt(kept_rows(memory, each))] for ring, each in zip(rings, memory["observers"], strict=True)]


def restore_points(memory: Memory, saved: list[Any]) -> None:
    """An observer whose summaries are no longer the same starts afresh."""
    observers = memory["observers"]
    for index, (ring, cells) in enumerate(saved[: len(observers)]):
        if len(cells) == len(rows := kept_rows(memory, observers[index])):
            rows[:] = np.array(cells, float)
            fill(observers["kept"][index : index + 1], [ring])
    if not ((observers["kept"]["count"] // (PAST + 1) == 0) & (observers["kept"]["head"] // PAST == 0)).all():
        raise ValueError
