"""Measured columns, matched to the scene's measures and checked."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from atwood.analysis.varied import value_of
from atwood.analysis.work import Array
from atwood.base.errors import InputError
from atwood.base.quantities import is_quantity
from atwood.scene.model import Model
from atwood.schema.fields import shown
from atwood.schema.problems import FieldError, choices, within
from atwood.schema.values import TIME, dimension_of
from atwood.tables.reading import Table

MOST_ROWS, MOST_COLUMNS = 100_000, 100


@dataclass(frozen=True)
class Observations:
    measures: list[str]
    units: list[str]
    times: Array | None  # None: the rows are points of a path
    values: Array  # a column for each measure; a blank is NaN
    errors: Array | None
    notes: list[str]


def observations_of(
    model: Model, data: Any, columns: Mapping[str, str] | None, uncertainties: Mapping[str, Any] | None
) -> Observations:
    """`data` is a dict of columns, a Table, a Run or a DataFrame. `columns` names the column of each measure."""
    if not (hasattr(data, "keys") and all(isinstance(name, str) for name in data)):
        raise FieldError("data", f'{shown(data)} does not fit; give columns, as in {{"t": [0, 1], "bob.x": [2, 3]}}')
    for field, given, example in (("columns", columns, '"x"'), ("uncertainties", uncertainties, '"4 mm"')):
        if not isinstance(given, Mapping | None):
            raise FieldError(field, f'{shown(given)} does not fit; give a dict, such as {{"bob.x": {example}}}')
    names, named = list(data), getattr(data, "units", None) or getattr(data, "attrs", {}).get("units", {})
    sources, notes = dict(columns or {}), list(data.notes) if isinstance(data, Table) else []
    for measure, name in sources.items():
        if name not in names:
            raise FieldError(
                ("columns", measure), f"the data have no column {shown(name)}; {choices(str(name), names)}"
            )
    clocks = [name for name in names if name.lower() in (TIME, "time")] or [n for n in names if named.get(n) == "s"]
    clock = sources.pop(TIME, None) or next((name for name in clocks if name not in sources.values()), None)
    sources = sources or recognised(model, [name for name in names if name != clock], isinstance(data, Table), notes)
    if not 0 < len(sources) <= MOST_COLUMNS:
        raise FieldError(
            "data", f'it has {len(sources)} columns to fit; give from 1 to {MOST_COLUMNS}, such as "bob.x"'
        )

    def column(name: str, unit: str, rows: int | None = None) -> Array:
        with within("data", name):
            if name in named and dimension_of(named[name]) != dimension_of(unit):
                theirs, ours = (dimension_of(each).noun for each in (named[name], unit))
                raise InputError(f"it is {theirs}, but its measure is {ours}; choose another column or measure")
            return array_of(model, data[name], unit, rows)

    units = [model.measure(measure)[1] for measure in sources]
    rows = len(column(next(iter(sources.values())), units[0]))
    values = np.column_stack([column(name, unit, rows) for name, unit in zip(sources.values(), units, strict=True)])
    times = column(clock, "s", rows) if clock else None
    values[np.isnan(values).any(axis=1) if times is None else np.isnan(times)] = np.nan
    for name in (name for name, each in zip(sources.values(), values.T, strict=True) if np.isnan(each).all()):
        raise FieldError(("data", name), "it has no row with a number to fit; leave it out")
    for measure in (uncertainties or {}).keys() - sources.keys():
        raise FieldError("uncertainties", f"{shown(measure)} is not fitted; {choices(str(measure), sources)}")
    errors = {}
    for (measure, name), unit, own in zip(sources.items(), units, values.T, strict=True):
        if measure in (uncertainties or {}):
            with within("uncertainties", measure):
                errors[measure] = spread_of(model, (uncertainties or {})[measure], unit, rows)
        elif f"{name} uncertainty" in names:
            errors[measure] = column(f"{name} uncertainty", unit, rows)
        elif f"{name} relative uncertainty" in names:
            errors[measure] = column(f"{name} relative uncertainty", "", rows) * abs(own)
        if measure in errors and len(bad := np.flatnonzero(~(errors[measure] > 0) & ~np.isnan(own))):
            raise FieldError(("uncertainties", measure), f"that of row {bad[0] + 1} is not above 0; give one that is")
    for measure in sources.keys() - errors.keys() if errors else ():
        raise FieldError(("uncertainties", measure), "missing, though another column has one; give all or none")
    spreads = np.column_stack(list(errors.values())) if errors else None
    return Observations(list(sources), units, times, values, spreads, notes)


def recognised(model: Model, names: list[str], lenient: bool, notes: list[str]) -> dict[str, str]:
    """A column's name is its measure. In a scene with one free body, "x" stands for that body's."""
    free = [name for name, (_, part) in model.bodies.items() if part.free]
    found, passed = {}, []
    for name in (name for name in names if not name.endswith(" uncertainty")):
        guess = f"{free[0]}.{name}" if len(free) == 1 and model.scope.measure(f"{free[0]}.{name}") else name
        with suppress(*[InputError] * lenient), within("data"):
            if guess not in model.inputs:
                model.measure(guess)
                found[guess] = name
        passed += [shown(name)] * (guess not in found)
    if passed and not found:
        remedy = f'say which is which, as in columns={{"{next(iter(free), "bob")}.x": {passed[0]}}}, or by --column'
        raise FieldError("data", f"no column is named as a measure; {remedy}")
    notes += [f"passed over what names no measure: {', '.join(passed)}"] * bool(passed)
    return found


def array_of(model: Model, given: Any, unit: str, rows: int | None) -> Array:
    try:
        array = np.array(given.magnitude if is_quantity(given) else given, float)
    except (TypeError, ValueError):
        array = np.zeros(())
    if is_quantity(given):
        array *= value_of(model, 1 * given.units, unit)
    if array.ndim != 1 or np.isinf(array).any():
        raise InputError("it is not a list of finite numbers; give them in SI, with NaN for a blank")
    if len(array) > MOST_ROWS or rows not in (None, len(array)):
        wanted = f"at most {MOST_ROWS:,}" if len(array) > MOST_ROWS else f"{rows:,}, as the first column has"
        raise InputError(f"it has {len(array):,} rows; give {wanted}")
    return array


def spread_of(model: Model, given: Any, unit: str, rows: int) -> Array:
    """One for all rows, which may have a unit, or one for each."""
    if np.ndim(getattr(given, "magnitude", given)):
        return array_of(model, given, unit, rows)
    return np.full(rows, value_of(model, given, unit))
