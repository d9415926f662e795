"""How a few cells get to where they end."""

import textwrap
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...core.variables import POSITIONS, Variable, Variables
from ...indicators.frames import Frames
from ...indicators.registry import measure_frames, of_a_frame
from ...store.manifest import Cell
from ...store.rows import varied
from ...support.arrays import Array, Columns, Ints, stacked
from ...support.statistics import estimate
from ..contents import Sheet
from ..results import Results
from .grid import settings_text
from .style import PALE, series, ticks_for

RUNS = 20
_TIMES = 41
_MOST_PAIRS = 100_000_000  # of birds, over a cell's frames


def curves(name: str, results: Results) -> Sheet:
    sweep = results.manifest.sweeps[name]
    cells = {settings_text(sweep, cell, varied(sweep)): cell for cell in results.cells_of(name)}
    shown = results.shown(list(cells.values()), sweep.runs)
    panels: dict[str, Callable[[Axes], None]] = {}
    if "stable" in shown:
        panels["settled"] = partial(draw_settled, results, cells, sweep.runs)
    tracks: Variables = {}
    measured = {
        label: _measured(results, cell, min(RUNS, sweep.runs), tracks)
        for label, cell in cells.items()
    }
    for key, variable in (shown | tracks).items():
        if any(key in columns for _, columns in measured.values()):
            panels[key] = partial(_draw_means, measured, key, variable)
    return Sheet(panels)


def draw_settled(results: Results, cells: Mapping[str, Cell], runs: int | None, axes: Axes) -> None:
    for place, (label, cell) in enumerate(cells.items()):
        columns = results.columns(cell, runs)
        if not np.isnan(columns["stable"]).all():
            settled = np.sort(columns["stabilization_time"][columns["stable"] == 1])
            times = np.linspace(0, cell.setup.steps, 201)
            shares = np.searchsorted(settled, times, "right") / len(columns["stable"])
            axes.plot(times, shares, label=label, **_line(place, len(times)))
    axes.set(xlabel="Time (steps)", ylabel="Runs settled", ylim=(-0.03, 1.03))
    axes.yaxis.set_major_formatter(ticks_for("%"))


def _measured(results: Results, cell: Cell, most: int, tracks: Variables) -> tuple[Ints, Columns]:
    """The times, and (run, time) values. Adds the model's own tracks to `tracks`."""
    times = np.unique((np.linspace(0, 1, _TIMES) ** 2 * cell.setup.steps).round().astype(int))
    most = min(most, max(2, _MOST_PAIRS // (len(times) * cell.setup.birds**2)))
    rows = []
    for run in results.with_frames(cell, most):
        frames = Frames.of_run(run, times)
        row = measure_frames(frames, of_a_frame())
        for name in [name for name in run.tracks if name not in POSITIONS]:
            variable = run.variables[name]
            tracks[name] = variable._replace(title=f"{variable.title}, mean of the birds")
            row[name] = frames.mean_of_birds(name)
        rows.append({name: values for name, values in row.items() if values.dtype.kind != "U"})
    return times, stacked(rows)


def _draw_means(
    measured: Mapping[str, tuple[Array, Columns]], name: str, variable: Variable, axes: Axes
) -> None:
    for place, (label, (times, columns)) in enumerate(measured.items()):
        if name in columns:
            _, mean, _, low, high = np.array([estimate(column) for column in columns[name].T]).T
            style = _line(place, len(times))
            axes.fill_between(times, low, high, color=style["color"], alpha=0.18, linewidth=0)
            axes.plot(times, mean, label=label, **style)
    axes.axhline(0, color=PALE, linewidth=0.5, zorder=0)  # so that no difference is magnified
    axes.set(xlabel="Time (steps)", ylabel=textwrap.fill(variable.label, 22))
    axes.yaxis.set_major_formatter(ticks_for(variable.format))


def _line(place: int, points: int) -> dict[str, Any]:
    every = max(1, points // 4)
    return {**series(place), "markevery": (place * every // 7 % every, every), "linewidth": 1}
