"""How a few cells get to where they end."""

import textwrap
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...core.labels import own_label
from ...core.run import Run
from ...core.variables import POSITIONS, Variable, Variables
from ...indicators.frames import Frames
from ...indicators.kernels.shapes import SHARES
from ...indicators.measuring import measure_frames
from ...indicators.registry import INDICATORS, Indicator, of_kind
from ...store.manifest import Cell
from ...store.results import Results
from ...store.rows import varied
from ...support.arrays import Array, Columns, Ints, stack_rows
from ...support.source_locations import PluginError
from ...support.statistics import estimate
from ..contents import Sheet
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
    faults: dict[str, str] = {}
    measured = {
        label: _measured(results, cell, min(RUNS, sweep.runs), tracks, faults)
        for label, cell in cells.items()
    }
    for key, variable in (shown | tracks).items():
        if key not in faults and any(key in columns for _, columns in measured.values()):
            panels[key] = partial(_draw_means, measured, key, variable)
    return Sheet(panels, remarks=tuple(faults.values()))


def indicators(results: Results) -> list[Indicator]:
    """The study's indicators that give one number for each frame."""
    chosen = (INDICATORS[name] for name in results.manifest.indicators if name not in SHARES)
    return [one for one in of_kind(chosen, "frame", "flock") if one.no_value != ""]


def draw_settled(results: Results, cells: Mapping[str, Cell], runs: int | None, axes: Axes) -> None:
    for index, (label, cell) in enumerate(cells.items()):
        columns = results.columns(cell, runs)
        if not np.isnan(columns["stable"]).all():
            settled = np.sort(columns["stabilization_time"][columns["stable"] == 1])
            times = np.linspace(0, cell.setup.steps, 201)
            shares = np.searchsorted(settled, times, "right") / len(columns["stable"])
            axes.plot(times, shares, label=label, **_line(index, len(times)))
    axes.set(xlabel="Time (steps)", ylabel="Runs settled", ylim=(-0.03, 1.03))
    axes.yaxis.set_major_formatter(ticks_for("%"))


def _measured(
    results: Results, cell: Cell, most: int, tracks: Variables, faults: dict[str, str]
) -> tuple[Ints, Columns]:
    """The times, and (run, time) values.

    It adds the model's own tracks to `tracks`, and to `faults` why an indicator is left out.
    """
    times = np.unique((np.linspace(0, 1, _TIMES) ** 2 * cell.setup.steps).round().astype(int))
    most = min(most, max(2, _MOST_PAIRS // (len(times) * cell.setup.birds**2)))
    rows = []
    for run in results.with_frames(cell, most):
        frames = Frames.of_run(run, times)
        failures: dict[str, PluginError] = {}  # an indicator need only work on the final frames
        row = measure_frames(
            frames, [one for one in indicators(results) if one.name not in faults], failures
        )
        for name, error in failures.items():
            faults[name] = _fault(run, times, INDICATORS[name], error)
        for name in [name for name in run.tracks if name not in POSITIONS]:
            variable = run.variables[name]
            tracks[name] = variable._replace(title=f"{variable.title}, mean of the birds")
            row[name] = frames.mean_of_birds(name)
        rows.append({name: values for name, values in row.items() if values.dtype.kind != "U"})
    return times, stack_rows(rows)


def _fault(run: Run, times: Ints, indicator: Indicator, error: PluginError) -> str:
    """Names the first step at which it fails."""
    where = f"in run {run.number} of {own_label(run.setup)}"
    for time in times:
        try:
            measure_frames(Frames.of_run(run, np.array([time])), [indicator])
        except PluginError as first:
            where, error = f"at step {time} {where}", first
            break
    folder = Path(indicator.location.file).parent if indicator.location else ""
    words = str(error).removeprefix(f"{folder}/")  # a report is for others too
    return f"The panel of {indicator.name} is left out, as it fails {where}: {words}"


def _draw_means(
    measured: Mapping[str, tuple[Array, Columns]], name: str, variable: Variable, axes: Axes
) -> None:
    for index, (label, (times, columns)) in enumerate(measured.items()):
        if name in columns:
            _, mean, _, low, high = np.array([estimate(column) for column in columns[name].T]).T
            style = _line(index, len(times))
            axes.fill_between(times, low, high, color=style["color"], alpha=0.18, linewidth=0)
            axes.plot(times, mean, label=label, **style)
    axes.axhline(0, color=PALE, linewidth=0.5, zorder=0)  # so that no difference is magnified
    axes.set(xlabel="Time (steps)", ylabel=textwrap.fill(variable.label, 22))
    axes.yaxis.set_major_formatter(ticks_for(variable.format))


def _line(index: int, points: int) -> dict[str, Any]:
    every = max(1, points // 4)
    return {**series(index), "markevery": (index * every // 7 % every, every), "linewidth": 1}
