"""Each indicator against each sampled parameter: as correlations, and as scatter plots."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...core.setup import Setup
from ...core.variables import Variable, Variables
from ...core.wording import axis_name, number, shortened
from ...indicators.kernels.shapes import is_headline
from ...inference.contrasts import holm
from ...store.results import Results
from ...store.rows import varied
from ...support.arrays import Columns, Flags, Floats, Ints, has_value
from ...support.statistics import ALPHA
from ..contents import PanelGrid
from ..effects import SweepValues
from ..selection import select
from .grid import settings_text
from .style import GREY, PALE, SERIES, panels, series, set_scale, ticks_for
from .sweeps import fewer_runs

MOST_DOTS = 400
_MOST_PANELS, _MOST_COLUMNS = 24, 4
_NUMBER_WIDTH = 0.36  # inches
_LONGEST_NAME, _FEWEST_POINTS = 32, 10


def _shown(results: Results, name: str) -> Variables:
    return {
        key: variable for key, variable in select(results, name).varying.items() if is_headline(key)
    }


def correlations(name: str, results: Results) -> Figure:
    parameters, shown = results.manifest.sweeps[name].sampled, _shown(results, name)
    table = SweepValues(results, name).by_point()
    values = np.array(
        [[_spearman(table[key], table[parameter]) for parameter in parameters] for key in shown]
    )
    names = [shortened(key, _LONGEST_NAME) for key in parameters]
    height = 0.4 + 0.24 * len(shown) + 0.045 * max(map(len, names))
    figure, (axes,) = panels(1, 1, max(2.2, height + 0.3))
    is_clear = _is_clear(values, np.array([[has_value(table[key]).sum()] for key in shown]))
    image = axes.imshow(
        np.where(is_clear, values, 0), "RdBu_r", clim=(-1, 1), aspect="auto", interpolation="none"
    )
    has_room = figure.get_figwidth() / 2 > _NUMBER_WIDTH * len(parameters)
    if has_room:
        for (row, column), value in np.ndenumerate(values):
            ink = GREY if not is_clear[row, column] else "white" if abs(value) > 0.6 else "black"
            text = number(value, ".2f")
            axes.text(column, row, text, ha="center", va="center", color=ink, size=6.5)
    axes.set_xticks(range(len(names)), names, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(shown)), [variable.title for variable in shown.values()])
    figure.colorbar(image, ax=axes, label="Rank correlation")
    return figure


def _spearman(values: Floats, parameter: Floats) -> float:
    from scipy.stats import spearmanr  # slow to import

    pair = values[has_value(values)], parameter[has_value(values)]
    return (
        float(spearmanr(*pair).statistic)
        if all(len(np.unique(column)) > 1 for column in pair)
        else np.nan
    )


def _is_clear(correlations: Floats, points: Ints) -> Flags:
    """Which correlations are significant by a t-test, with Holm's correction over the figure."""
    from scipy.special import stdtr

    freedom = np.where(points >= _FEWEST_POINTS, points - 2, np.nan)
    t = np.abs(correlations) * np.sqrt(freedom / np.maximum(1 - correlations**2, 1e-12))
    return np.reshape(holm((2 * stdtr(freedom, -t)).ravel()), t.shape) <= ALPHA


def trends(name: str, results: Results) -> PanelGrid:
    sweep, cells, values = (
        results.manifest.sweeps[name],
        results.cells_of(name),
        SweepValues(results, name),
    )
    lines = (
        {"The mean of all cells": values.by_point()}
        if len(cells) > len(SERIES)
        else {
            settings_text(sweep, cell, varied(sweep)): numbers.columns | numbers.points
            for cell in cells
            for numbers in [values.of_cell(cell)]
        }
    )
    shown, parameters = _shown(results, name), sweep.sampled
    drawn = {
        f"{key}-{parameter}": partial(_scatter, lines, parameter, cells[0].setup, key, variable)
        for key, variable in shown.items()
        for parameter in parameters
    }
    count = max(1, _MOST_PANELS // len(parameters))
    remarks = fewer_runs(results, name, dict(list(shown.items())[:count]))
    if count < len(shown):
        remarks += (
            f"These are the first {count} of {len(shown)} indicators. Name others first in the "
            "study's indicators, or get any panel with flocktui figure.",
        )
    rows_of_each = -(-len(parameters) // _MOST_COLUMNS)
    columns = -(-len(parameters) // rows_of_each) if len(parameters) > 1 else 3
    return PanelGrid(drawn, columns, 1.8, remarks, count * len(parameters))


def _scatter(
    lines: dict[str, Columns],
    parameter: str,
    setup: Setup,
    name: str,
    variable: Variable,
    axes: Axes,
) -> None:
    bounds = setup.ranges[parameter]
    for index, (label, columns) in enumerate(lines.items()):
        x = columns[parameter].astype(float)
        y, style = columns.get(name, x * np.nan).astype(float), series(index)
        dots = x[:MOST_DOTS], y[:MOST_DOTS], style["marker"]
        axes.plot(*dots, color=style["color"], markersize=2, alpha=0.6, label=label)
        x, y = x[~np.isnan(y)], y[~np.isnan(y)]
        if len(np.unique(x)) > 1:
            along, trend = np.polynomial.Polynomial.fit(
                np.log(x) if bounds.is_log else x, y, 1
            ).linspace(30)
            along = np.exp(along) if bounds.is_log else along
            axes.plot(along, trend.clip(y.min(), y.max()), color=style["color"])
    axes.axhline(0, color=PALE, linewidth=0.5, zorder=0)  # keeps 0 in view, for a fair scale
    axes.yaxis.set_major_formatter(ticks_for(variable.format))
    axes.xaxis.set_major_locator(MaxNLocator(3))
    axes.set(xlabel=axis_name(setup, parameter), ylabel=variable.label)
    set_scale(axes, bounds)
