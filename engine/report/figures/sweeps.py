"""The indicators of any sweep."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ...baseline import random_line_share
from ...estimates import Estimate
from ...labels import telling
from ...measures.indicators import INDICATORS, NUMERIC
from ...store.manifest import Cell
from ..results import Results
from ..wording import format_of
from .grid import Grid
from .style import BLUE, GREY, legend_below, panels

_CHANCE = "Random positions"


def indicators(results: Results, name: str) -> Figure:
    sweep = results.manifest.sweeps[name]
    cells = [results.manifest.cells[index] for index in sweep.cells]

    def mean(indicator: str, cell: Cell) -> Estimate:
        return results.summary(cell, sweep.runs).means[indicator]

    shown = telling(NUMERIC, [cell.model for cell in cells])
    shown = [key for key in shown if any(mean(key, cell).runs for cell in cells)]
    if len(cells) == 1:
        figure, axes = panels(len(shown), 3, 1.7)
        for one, key in zip(axes, shown, strict=True):
            _histogram(one, results, cells[0], key, sweep.runs)
    else:
        grid = Grid(results.manifest, name)
        figure, axes = (
            panels(len(shown) + 1, 2, 2.3) if grid.is_heat_map else panels(len(shown), 3, 1.95)
        )
        for one, key in zip(axes, shown, strict=False):
            grid.plot(
                one, INDICATORS[key].label, partial(mean, key), percent=format_of(key).endswith("%")
            )
        _show_chance(grid, axes[-1] if grid.is_heat_map else axes[shown.index("line_share")])
        if grid.is_heat_map:  # one scale for the line share and its value by chance
            for one in (axes[-1], axes[shown.index("line_share")]):
                one.images[0].set_clim(0, 1)
    legend_below(figure, axes)
    return figure


def _show_chance(grid: Grid, axes: Axes) -> None:
    if grid.is_heat_map:
        grid.plot(
            axes,
            f"Share in lines, {_CHANCE.lower()}",
            lambda cell: random_line_share(cell.model),
            percent=False,
        )
        return
    for row in grid.rows:
        chance = [random_line_share(cell.model).mean for cell in row]
        axes.plot(
            grid.positions(),
            chance,
            ":_" if grid.numeric else "_",
            color=GREY,
            markersize=7,
            label=_CHANCE,
        )


def _histogram(axes: Axes, results: Results, cell: Cell, indicator: str, runs: int) -> None:
    values = results.values(cell, indicator)[:runs].astype(float)
    values = values[~np.isnan(values)]
    if indicator == "line_share":
        axes.axvline(random_line_share(cell.model).mean, color=GREY, linestyle=":", label=_CHANCE)
    distinct, counts = np.unique(values, return_counts=True)
    if indicator == "line_share":
        axes.bar(distinct, counts, 0.8 / cell.model.birds, color=BLUE)
    elif np.ptp(values) <= 20 and (distinct == distinct.round()).all():
        axes.bar(distinct, counts, color=BLUE)
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    else:
        axes.hist(values, 20, range=(distinct[0] - 1e-6, distinct[-1] + 1e-6), color=BLUE)
    if indicator == "stable":
        axes.set_xticks([0, 1], ["no", "yes"])
    elif format_of(indicator).endswith("%"):
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_locator(MaxNLocator("auto", integer=True))
    axes.set(xlabel=INDICATORS[indicator].label, ylabel="Runs")
