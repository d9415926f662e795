"""Scatter plots of each indicator against each sampled parameter."""

import textwrap
from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from scipy.stats import spearmanr

from ...core.variables import Variable
from ...indicators.kernels.shapes import SHARES
from ...store.manifest import POINT, Cell
from ...store.results import Results
from ...store.rows import rows_along, varied
from ...support.statistics import Estimate
from ..contents import Sheet
from ..wording import axis_name, number
from .grid import settings_text
from .style import PALE, SERIES, series, ticks_for
from .sweeps import mean_of

_MOST_COLUMNS = 4


def trends(name: str, results: Results) -> Sheet:
    sweep, cells = results.manifest.sweeps[name], results.manifest.cells
    others = [key for key in varied(sweep) if key != POINT]
    rows = [[cells[index] for index in row.cells] for row in rows_along(sweep, POINT)]
    lines = {settings_text(sweep, row[0], others): row for row in rows}
    if len(lines) > len(SERIES):
        lines = {"All cells together": results.cells_of(name)}
    shown = results.shown(results.cells_of(name), sweep.runs)
    order = sorted(shown, key=lambda key: key != "share_v")
    parameters = sweep.sampled
    panels: dict[str, Callable[[Axes], None]] = {
        f"{key}-{parameter}": partial(
            _scatter, lines, parameter, shown[key], partial(mean_of, results, name, key)
        )
        for key in order
        if key == "share_v" or key not in SHARES
        for parameter in parameters
    }
    return Sheet(panels, max(2, min(len(parameters), _MOST_COLUMNS)), 1.8)


def _scatter(
    lines: dict[str, list[Cell]],
    parameter: str,
    variable: Variable,
    mean: Callable[[Cell], Estimate],
    axes: Axes,
) -> None:
    correlations = []
    for index, (label, cells) in enumerate(lines.items()):
        x, y = np.array([(cell.parameters[parameter], mean(cell).mean) for cell in cells]).T
        x, y = x[~np.isnan(y)], y[~np.isnan(y)]
        style = series(index)
        axes.plot(x, y, style["marker"], color=style["color"], markersize=2, alpha=0.6, label=label)
        if len(np.unique(x)) > 1:
            axes.plot(*np.polynomial.Polynomial.fit(x, y, 1).linspace(2), color=style["color"])
        is_varied = len(np.unique(x)) > 1 and len(np.unique(y)) > 1
        correlations.append(number(spearmanr(x, y).statistic if is_varied else np.nan, ".2f"))
    axes.axhline(0, color=PALE, linewidth=0.5, zorder=0)  # keeps 0 in view, for a fair scale
    axes.yaxis.set_major_formatter(ticks_for(variable.format))
    axes.set(
        title=f"ρ = {', '.join(correlations)}",
        xlabel=axis_name(cells[0].setup, parameter),
        ylabel=textwrap.fill(variable.label, 20),
    )
