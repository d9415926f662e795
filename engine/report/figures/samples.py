"""Each indicator against each sampled parameter: as correlations, and as scatter plots."""

from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...core.variables import Variable, Variables
from ...inference.contrasts import holm
from ...inference.selection import is_headline, select
from ...store.manifest import POINT, Cell
from ...store.results import Results
from ...store.rows import rows_along, varied
from ...support.arrays import Flags, Floats, Ints
from ...support.statistics import ALPHA, Estimate
from ..contents import Sheet
from ..sizes import MOST_PANELS_OF_A_SAMPLE
from ..wording import axis_name, number, shortened
from .grid import settings_text
from .style import GREY, PALE, SERIES, panels, series, ticks_for
from .sweeps import fewer_runs, mean_of

_MOST_COLUMNS = 4
_NUMBER_WIDTH = 0.36  # inches
_LONGEST_NAME, _FEWEST_POINTS = 32, 10


def _shown(results: Results, name: str) -> Variables:
    return {key: one for key, one in select(results, name).varying.items() if is_headline(key)}


def correlations(name: str, results: Results) -> Figure:
    import pandas as pd  # slow to import, and few studies have a sample

    cells, parameters = results.cells_of(name), results.manifest.sweeps[name].sampled
    shown = _shown(results, name)
    table = pd.DataFrame(
        {key: [mean_of(results, name, key, cell).mean for cell in cells] for key in shown}
        | {key: [cell.parameters[key] for cell in cells] for key in parameters}
    )
    table = table.groupby([cell.seed for cell in cells]).mean()  # a point may be in several cells
    values = table.corr("spearman").loc[list(shown), parameters].to_numpy()
    names = [shortened(key, _LONGEST_NAME) for key in parameters]
    height = 0.4 + 0.24 * len(shown) + 0.045 * max(map(len, names))
    figure, (axes,) = panels(1, 1, max(2.2, height + 0.3))
    is_clear = _is_clear(values, table[list(shown)].count().to_numpy()[:, None])
    image = axes.imshow(
        np.where(is_clear, values, 0), "RdBu_r", clim=(-1, 1), aspect="auto", interpolation="none"
    )
    has_room = figure.get_figwidth() / 2 > _NUMBER_WIDTH * len(parameters)
    for (row, column), value in np.ndenumerate(values) if has_room else ():
        ink = GREY if not is_clear[row, column] else "white" if abs(value) > 0.6 else "black"
        axes.text(column, row, number(value, ".2f"), ha="center", va="center", color=ink, size=6.5)
    axes.set_xticks(range(len(names)), names, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(shown)), [one.title for one in shown.values()])
    figure.colorbar(image, ax=axes, label="Rank correlation")
    return figure


def _is_clear(correlations: Floats, points: Ints) -> Flags:
    """By the t-test of a correlation, with Holm's correction over the figure."""
    from scipy.special import stdtr

    freedom = np.where(points >= _FEWEST_POINTS, points - 2, np.nan)
    t = np.abs(correlations) * np.sqrt(freedom / np.maximum(1 - correlations**2, 1e-12))
    return np.reshape(holm((2 * stdtr(freedom, -t)).ravel()), t.shape) <= ALPHA


def trends(name: str, results: Results) -> Sheet:
    sweep, cells = results.manifest.sweeps[name], results.manifest.cells
    others = [key for key in varied(sweep) if key != POINT]
    rows = [[cells[index] for index in row.cells] for row in rows_along(sweep, POINT)]
    lines = {settings_text(sweep, row[0], others): row for row in rows}
    if len(lines) > len(SERIES):
        lines = {"All cells together": results.cells_of(name)}
    shown, parameters = _shown(results, name), sweep.sampled
    drawn = {
        f"{key}-{parameter}": partial(
            _scatter, lines, parameter, variable, partial(mean_of, results, name, key)
        )
        for key, variable in shown.items()
        for parameter in parameters
    }
    count = max(1, MOST_PANELS_OF_A_SAMPLE // len(parameters))
    remarks = fewer_runs(results, name, dict(list(shown.items())[:count]))
    if count < len(shown):
        remarks += (
            f"These are the first {count} of {len(shown)} indicators. Name others first in the "
            "study's indicators, or get any panel with flocktui figure.",
        )
    rows_of_each = -(-len(parameters) // _MOST_COLUMNS)
    columns = -(-len(parameters) // rows_of_each) if len(parameters) > 1 else 3
    return Sheet(drawn, columns, 1.8, remarks, count * len(parameters))


def _scatter(
    lines: dict[str, list[Cell]],
    parameter: str,
    variable: Variable,
    mean: Callable[[Cell], Estimate],
    axes: Axes,
) -> None:
    for index, (label, cells) in enumerate(lines.items()):
        x, y = np.array([(cell.parameters[parameter], mean(cell).mean) for cell in cells]).T
        x, y = x[~np.isnan(y)], y[~np.isnan(y)]
        style = series(index)
        axes.plot(x, y, style["marker"], color=style["color"], markersize=2, alpha=0.6, label=label)
        if len(np.unique(x)) > 1:
            along, trend = np.polynomial.Polynomial.fit(x, y, 1).linspace(30)
            axes.plot(along, trend.clip(y.min(), y.max()), color=style["color"])
    axes.axhline(0, color=PALE, linewidth=0.5, zorder=0)  # keeps 0 in view, for a fair scale
    axes.yaxis.set_major_formatter(ticks_for(variable.format))
    axes.xaxis.set_major_locator(MaxNLocator(3))
    axes.set(xlabel=axis_name(cells[0].setup, parameter), ylabel=variable.label)
