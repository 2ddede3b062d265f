"""Plots a sweep: lines against the parameter with the most values, or a map where two both have many."""

import io
import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from atwood.base.errors import InputError
from atwood.simulation.columns import Columns, headings
from atwood.simulation.plot import (
    COLOURS,
    MOST_PANELS,
    Lines,
    check_measures,
    check_size,
    draw_panel,
    label,
    panels,
    plotted,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_LINES = 24  # in a panel: as many as colours and dashes can tell apart


def is_map(shape: tuple[int, ...]) -> bool:
    counts = [count for count in shape if count > 1]
    return len(counts) == 2 and min(counts) > len(COLOURS)


def check_sweep_plot(shape: tuple[int, ...], measures: int) -> None:
    """All that can be refused before the runs."""
    check_measures(measures)
    if (lines := math.prod(shape) // max(shape)) > MOST_LINES and not is_map(shape):
        raise InputError(f"{lines} lines are too many to plot; vary two parameters, or give the others fewer values")
    if lines > 1 and measures > MOST_PANELS:
        raise InputError(f"{measures} measures need too many panels; plot at most {MOST_PANELS} at a time")


def sweep_plotted(kind: str, result: Columns, shape: tuple[int, ...], varied: list[str]) -> bytes:
    measures = list(result)[len(varied) :]
    check_sweep_plot(shape, len(measures))
    if len(varied) > len(shape):  # no one parameter orders a list of rows
        rows = np.arange(shape[0], dtype=float)
        return plotted(kind, result.title, rows, {name: result[name] for name in measures}, result.units, "row")
    titles, across = dict(zip(result, headings(result), strict=True)), int(np.argmax(shape))
    others = [name for name, count in zip(varied, shape, strict=True) if count > 1 and name != varied[across]]
    # Each becomes a row for each line, in the order of x.
    grids = {name: np.moveaxis(result[name].reshape(shape), across, -1).reshape(-1, shape[across]) for name in result}
    order = np.argsort(grids[varied[across]][0])
    grids = {name: grid[:, order] for name, grid in grids.items()}
    x, x_title = grids[varied[across]][0], titles[varied[across]]
    if not others:
        return plotted(kind, result.title, x, {name: grids[name][0] for name in measures}, result.units, x_title)
    check_size(grids)
    picture = io.BytesIO()
    with panels(picture, kind, result.title, len(measures), x_title) as column_of_axes:
        for axes, name in zip(column_of_axes, measures, strict=True):
            if is_map(shape):
                draw_map(axes, x, grids[others[0]][:, 0], grids[name], titles[others[0]], titles[name])
            else:
                lines = zip(line_names(result, grids, others), grids[name], strict=True)
                draw_panel(axes, x, dict(lines), titles[name])
    return picture.getvalue()


def line_names(result: Columns, grids: Lines, others: list[str]) -> list[str]:
    """With just enough digits to tell them apart."""
    lines = [{name: grids[name][line, 0] for name in others} for line in range(len(grids[others[0]]))]
    spellings = ([spelt(result, line, digits) for line in lines] for digits in range(4, 18))
    return max(spellings, key=lambda names: len(set(names)))


def draw_map(
    axes: "Axes", x: NDArray[np.float64], y: NDArray[np.float64], grid: NDArray[np.float64], y_title: str, title: str
) -> None:
    order = np.argsort(y)
    axes.grid(visible=False)
    mesh = axes.pcolormesh(x, y[order], grid[order], shading="nearest", rasterized=True)
    axes.set_ylabel(label(y_title, 32))
    axes.figure.colorbar(mesh, label=label(title, 32), pad=0.02)


def spelt(result: Columns, values: dict[str, float], digits: int = 10) -> str:
    return ", ".join(f"{name} = {value:.{digits}g} {result.units[name]}".rstrip() for name, value in values.items())
