"""A simulated run is judged by how it ends. A real flight has no end, so all its frames count."""

from collections.abc import Callable, Iterable

import numpy as np

from ..core.run import FinalStates, Run
from ..support.arrays import Array, Columns, has_value
from .frames import Frames
from .registry import Indicator, measure_frames


def flock_frames(run: Run) -> Frames:
    return Frames.of_run(run, run.with_birds(2))


def judged(
    final_states: FinalStates, with_frames: Callable[[int], Run], indicators: Iterable[Indicator]
) -> Columns:
    """A row for each run. That of a real flight has means, and of words the commonest."""
    if not final_states.setup.observation:
        return measure_frames(Frames.at_the_end(final_states), indicators)
    columns = measure_frames(flock_frames(with_frames(final_states.runs[0])), indicators)
    return {name: np.array([_typical(column)]) for name, column in columns.items()}


def _typical(column: Array) -> float | str:
    known = column[has_value(column)]
    if column.dtype.kind != "U":
        return float(known.mean()) if len(known) else np.nan
    words, counts = np.unique(known, return_counts=True)
    return str(words[counts.argmax()]) if len(known) else ""
