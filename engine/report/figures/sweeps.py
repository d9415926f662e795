"""The indicators of a sweep, or how they are spread in its one cell."""

from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ...core.variables import Variable, Variables
from ...core.wording import runs_text
from ...indicators.by_chance import random_line_share
from ...indicators.kernels.shapes import SHARES
from ...store.manifest import Cell
from ...store.results import Results
from ...support.arrays import Array, is_boolean
from ...support.statistics import Estimate
from ..contents import PanelGrid
from ..selection import select
from .grid import Grid
from .style import BLUE, GREY, legible, ticks_for

_CHANCE = "Random positions"


def mean_of(results: Results, sweep: str, name: str, cell: Cell) -> Estimate:
    return results.mean(cell, name, results.manifest.sweeps[sweep].runs)


def fewer_runs(results: Results, sweep: str, variables: Variables) -> tuple[str, ...]:
    """Says which means rest on fewer runs than the caption gives."""
    plan, titles = results.manifest.sweeps[sweep], dict[str, list[str]]()
    unit, units = ("point", plan.points) if plan.has_points else ("run", plan.runs)
    summaries = [results.summary(cell, plan.runs) for cell in results.cells_of(sweep)]
    for name, variable in variables.items():
        counts = [summary.moments[name].runs for summary in summaries if name in summary.moments]
        if min(counts) < units:
            titles.setdefault(runs_text(counts, unit), []).append(variable.title)
    said = "; ".join(f"{', '.join(group)} ({words})" for words, group in titles.items())
    return (
        (f"Only some {unit}s of a cell have a value for: {said}. A cell with none is blank.",)
        if titles
        else ()
    )


def indicators(sweep: str, results: Results) -> PanelGrid:
    cells, runs = results.cells_of(sweep), results.manifest.sweeps[sweep].runs
    shown = {
        name: variable
        for name, variable in select(results, sweep).varying.items()
        if name not in SHARES
    }
    remarks = fewer_runs(results, sweep, shown)
    panels: dict[str, Callable[[Axes], None]]
    if len(cells) == 1:
        columns = results.columns(cells[0], runs)
        chance = {"line_share": random_line_share(cells[0].setup).mean}
        panels = {
            name: partial(_histogram, columns[name], variable, chance.get(name))
            for name, variable in shown.items()
        }
        return PanelGrid(panels, 3, 1.7, remarks)
    grid = Grid(results.manifest, sweep)
    panels = {
        name: partial(
            grid.plot,
            variable,
            partial(mean_of, results, sweep, name),
            is_share=name in ("stable", "line_share"),
        )
        for name, variable in shown.items()
    }
    if "line_share" in panels and grid.is_heat_map:
        shares = sorted(f"{random_line_share(cell.setup).mean:.2f}" for cell in cells)
        span = " to ".join(dict.fromkeys([shares[0], shares[-1]]))
        remarks += (f"Random positions have a share of {span} in lines.",)
    elif "line_share" in panels:
        panels["line_share"] = partial(_with_chance, grid, panels["line_share"])
    return PanelGrid(panels, *grid.sheet_shape, remarks)


def _with_chance(grid: Grid, draw: Callable[[Axes], None], axes: Axes) -> None:
    draw(axes)
    for row in grid.rows:
        chance = [random_line_share(cell.setup).mean for cell in row]
        axes.plot(
            grid.positions(),
            chance,
            ":_" if grid.numeric else "_",
            color=GREY,
            markersize=7,
            label=_CHANCE,
        )


def _histogram(column: Array, variable: Variable, by_chance: float | None, axes: Axes) -> None:
    values = column[~np.isnan(column)].astype(float)
    distinct, counts = np.unique(values, return_counts=True)
    if is_boolean(column):
        axes.bar(["no", "yes"], [(values == 0).sum(), values.sum()], color=BLUE)
    elif np.ptp(values) <= 20 and (distinct == distinct.round()).all() and by_chance is None:
        axes.bar(distinct, counts, color=BLUE)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    else:
        limits = legible(distinct[0], distinct[-1]) if by_chance is None else (0, 1)
        axes.hist(values, 20, range=limits, color=BLUE)
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.xaxis.set_major_formatter(ticks_for(variable.format))
    if by_chance is not None:
        axes.axvline(by_chance, color=GREY, linestyle=":", label=_CHANCE)
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set(xlabel=variable.label, ylabel="Runs")
