"""How a few cells get to where they end."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from ...core.labels import setup_label
from ...core.run import Run
from ...core.setup import Setup
from ...core.units import STEPS
from ...core.variables import POSITIONS, SETTLING, Variable, Variables
from ...core.wording import runs_text
from ...indicators.frames import Frames
from ...indicators.kernels.shapes import SHARES
from ...indicators.measuring import measure_frames
from ...indicators.registry import INDICATORS, Indicator, of_kind
from ...indicators.summary import possible_values
from ...store.manifest import Cell
from ...store.results import Results
from ...store.rows import varied
from ...support.arrays import Array, Columns, Ints, stack_rows
from ...support.inputs import counted
from ...support.source_locations import PluginError
from ...support.statistics import estimate
from ..contents import PanelGrid
from ..selection import select
from .grid import settings_text
from .style import PALE, say_missing, series, ticks_for

MOST_CELLS = 12
_FEWEST_RUNS, _MOST_RUNS, _FRAMES = 3, 20, 41
_MOST_PAIRS = 100_000_000  # of birds, over a cell's frames


class _Curves(NamedTuple):
    setup: Setup
    times: Ints
    runs: int
    columns: Columns
    """Each indicator's values, as a (run, time) array."""


def has_panels(results: Results, name: str) -> bool:
    has_frames = any(cell.trajectories for cell in results.cells_of(name))
    return _shows_settling(results, name) or (has_frames and bool(_indicators(results, name)))


def curves(name: str, results: Results) -> PanelGrid:
    sweep = results.manifest.sweeps[name]
    cells = {settings_text(sweep, cell, varied(sweep)): cell for cell in results.cells_of(name)}
    panels: dict[str, Callable[[Axes], None]] = {}
    remarks = []
    if _shows_settling(results, name):
        panels["settled"] = partial(draw_settled, results, cells, sweep.runs)
        remarks.append(f"The share that has settled for good is of {counted(sweep.runs, 'run')}.")
    indicators = _indicators(results, name)
    asked_for = _asked_for(results, name)
    variables = {indicator.name: asked_for[indicator.name] for indicator in indicators}
    faults: dict[str, str] = {}
    measured = {
        label: _measured(results, cell, min(_MOST_RUNS, sweep.runs), indicators, variables, faults)
        for label, cell in cells.items()
    }
    unchanging = []
    for key, variable in variables.items():
        values = [curve.columns[key].ravel() for curve in measured.values() if key in curve.columns]
        known = np.concatenate([[], *values])
        if key in faults or not len(known := known[~np.isnan(known)]):
            continue
        if np.ptp(known) > 1e-9 * np.abs(known).max():
            panels[key] = partial(_draw_means, measured, key, variable)
        else:
            unchanging.append(variable.title)
    if counts := [
        curve.runs for curve in measured.values() if curve.runs and panels.keys() - {"settled"}
    ]:
        remarks.append(
            f"Indicators are means of each cell's first {runs_text(counts)} with frames, and bands "
            f"are 95% intervals. Where under {_FEWEST_RUNS} runs have a value, there is no band."
        )
    if unchanging:
        remarks.append(f"These never change: {', '.join(unchanging)}.")
    panels = panels or {"none": lambda axes: say_missing(axes, "Nothing changes over time.")}
    return PanelGrid(panels, remarks=(*remarks, *faults.values()))


def _asked_for(results: Results, name: str) -> Variables:
    """The numbers that the study asks for, even those that end alike, as they may change first."""
    varying, constant, _ = select(results, name)
    return varying | constant


def _shows_settling(results: Results, name: str) -> bool:
    return not SETTLING.keys().isdisjoint(select(results, name).varying)


def _indicators(results: Results, name: str) -> list[Indicator]:
    """The study's indicators that give one number for each frame, and whose code is loaded."""
    names = _asked_for(results, name).keys() - SHARES.keys()
    return [
        indicator
        for indicator in of_kind(INDICATORS.values(), "frame", "flock")
        if indicator.name in names
    ]


def draw_settled(results: Results, cells: Mapping[str, Cell], runs: int | None, axes: Axes) -> None:
    unit = _time_unit(cell.setup for cell in cells.values())
    for index, (label, cell) in enumerate(cells.items()):
        columns = results.columns(cell, runs)
        if not np.isnan(columns["stable"]).all():
            settled = np.sort(columns["stabilization_time"][columns["stable"] == 1])
            frames = np.linspace(0, cell.setup.steps, 201)
            counts = np.searchsorted(settled, cell.setup.time_of(frames), "right")
            times, shares = _times(cell.setup, frames, unit), counts / len(columns["stable"])
            axes.plot(times, shares, label=label, **_line(index, len(times)))
    axes.set(xlabel=f"Time ({unit})", ylabel="Runs settled", ylim=(-0.03, 1.03))
    axes.yaxis.set_major_formatter(ticks_for("%"))


def _measured(
    results: Results,
    cell: Cell,
    most: int,
    indicators: list[Indicator],
    variables: Variables,
    faults: dict[str, str],
) -> _Curves:
    """Measures a cell's first runs over time.

    It adds the model's own tracks to `variables`, and to `faults` why an indicator is left out.
    """
    times = np.unique((np.linspace(0, 1, _FRAMES) ** 2 * cell.setup.steps).round().astype(int))
    most = min(most, max(2, _MOST_PAIRS // (len(times) * cell.setup.birds**2)))
    rows = []
    for run in results.with_frames(cell, most):
        frames = Frames.of_run(run, times)
        failures: dict[str, PluginError] = {}  # an indicator need only work on the final frames
        row = measure_frames(
            frames,
            [indicator for indicator in indicators if indicator.name not in faults],
            failures,
        )
        for name, error in failures.items():
            faults[name] = _fault(run, times, INDICATORS[name], error)
        for name in [name for name in run.tracks if name not in POSITIONS]:
            variable = run.variables[name]
            variables[name] = variable._replace(title=f"{variable.title}, mean of the birds")
            row[name] = frames.mean_of_birds(name)
        rows.append({name: values for name, values in row.items() if values.dtype.kind != "U"})
    return _Curves(cell.setup, times, len(rows), stack_rows(rows))


def _fault(run: Run, times: Ints, indicator: Indicator, error: PluginError) -> str:
    """Says why an indicator's panel is left out, with the first step at which it fails."""
    where = f"in run {run.number} of {setup_label(run.setup)}"
    for time in times:
        try:
            measure_frames(Frames.of_run(run, np.array([time])), [indicator])
        except PluginError as first:
            where, error = f"at {run.setup.time_text(time)} {where}", first
            break
    folder = Path(indicator.location.file).parent if indicator.location else ""
    words = str(error).removeprefix(f"{folder}/")  # a report is for others too
    return f"The panel of {indicator.name} is left out, as it fails {where}: {words}"


def _draw_means(measured: Mapping[str, _Curves], name: str, variable: Variable, axes: Axes) -> None:
    unit = _time_unit(curves.setup for curves in measured.values())
    for index, (label, (setup, frames, _, columns)) in enumerate(measured.items()):
        if name in columns:
            times = _times(setup, frames, unit)
            runs, mean, _, *limits = np.array([estimate(column) for column in columns[name].T]).T
            ends = np.clip(limits, *possible_values(name, setup, columns[name]))
            low, high = np.where(runs < _FEWEST_RUNS, np.nan, ends)
            style = _line(index, len(times))
            axes.fill_between(times, low, high, color=style["color"], alpha=0.18, linewidth=0)
            axes.plot(times, mean, label=label, **style)
    axes.axhline(0, color=PALE, linewidth=0.5, zorder=0)  # so that no difference is magnified
    axes.set(xlabel=f"Time ({unit})", ylabel=variable.label)
    axes.yaxis.set_major_formatter(ticks_for(variable.format))


def _time_unit(setups: Iterable[Setup]) -> str:
    """The unit of an axis of time. Cells that differ in theirs are drawn against their steps."""
    first, *others = {setup.units["time"] for setup in setups}
    return STEPS if others else first


def _times(setup: Setup, frames: Array, unit: str) -> Any:
    return setup.time_of(frames) if unit == setup.units["time"] else frames


def _line(index: int, points: int) -> dict[str, Any]:
    every = max(1, points // 4)
    return {**series(index), "markevery": (index * every // 7 % every, every), "linewidth": 1}
