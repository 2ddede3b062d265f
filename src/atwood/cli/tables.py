"""The bounds of a checked run, as a plain text table."""

import math

import numpy as np

from atwood.base.rounding import round_up
from atwood.base.text_tables import lines_of
from atwood.simulation.columns import headings
from atwood.simulation.run import Run


def rounded_up(bound: float) -> str:
    return "none" if math.isnan(bound) else f"{round_up(bound):g}" if 0 < bound < math.inf else f"{bound:g}"


def errors_table(run: Run) -> str:
    """The bounds of a run that was checked."""
    last, worst = (
        [rounded_up(np.fmax.reduce(each[span])) for each in run.errors.values()]
        for span in (slice(-1, None), slice(None))
    )
    columns = ["error of", *headings(run)[1:]], ["at the end", *last], ["at most", *worst]
    return "\n".join(lines_of(columns, words=1)) + "\n"
