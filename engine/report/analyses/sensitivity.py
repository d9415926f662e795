"""The figures and the table of a sensitivity analysis."""

from functools import partial

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from ...analyses.base import range_in
from ...core.wording import range_text
from ...support.statistics import Estimate
from ..contents import AnswerFigure, PanelGrid
from ..figures.style import BLUE, ORANGE, PALE, say_missing, series, ticks_for
from ..table import Entry, Heading, ReportTable

_BARS = {"first_order": (-0.2, BLUE, "", "First order"), "total": (0.2, ORANGE, "///", "Total")}
_BOUNDS = ("", "_low", "_high")


def figures(answer: xr.Dataset) -> dict[str, AnswerFigure]:
    by_name = {name: answer.sel(indicator=name) for name in answer.indicator.values.tolist()}
    caption = (
        "Sobol's indices, with 95% intervals. The first-order index is what a factor explains "
        "alone, and the total adds what it does together with others. A parameter that only "
        "reshuffles a run's luck has a total too, which is at most that of chance."
    )
    bars = {name: partial(_bars, indices) for name, indices in by_name.items()}
    height = 0.75 + 0.3 * answer.sizes["parameter"]
    found = {"indices": AnswerFigure("What matters", caption, partial(PanelGrid, bars, 2, height))}
    gaps = {name: partial(_gaps, indices) for name, indices in by_name.items() if indices.missing}
    if gaps:
        caption = "The share of runs that have no value, in each fifth of each parameter's range."
        draw = partial(PanelGrid, gaps, 2)
        found["missing"] = AnswerFigure("Where values are missing", caption, draw)
    return found


def _bars(indices: xr.Dataset, axes: Axes) -> None:
    title, factors = indices.indicator_title.item(), indices.parameter.values
    if indices.total.isnull().all():
        reason = "some runs have no value" if indices.missing else "it never varies"
        say_missing(axes, f"{title}:\n{reason}")
        return
    rows = np.arange(len(factors))
    for kind, (shift, colour, hatch, label) in _BARS.items():
        index, low, high = (indices[kind + suffix].values for suffix in _BOUNDS)
        bars = rows + shift, index, 0.38
        axes.barh(*bars, color=colour, hatch=hatch, edgecolor="white", linewidth=0, label=label)
        axes.hlines(rows + shift, low, high, color="black", linewidth=0.8)
    axes.axvline(0, color=PALE, linewidth=0.5, zorder=0)
    axes.set_yticks(rows, factors)
    axes.xaxis.set_major_formatter(ticks_for(".0%"))
    axes.set(title=title, xlabel="Share of the variance", ylim=(len(rows) - 0.5, -0.5))
    axes.set_xlim(right=max(1, axes.get_xlim()[1]))


def _gaps(indices: xr.Dataset, axes: Axes) -> None:
    middles = (np.arange(indices.sizes["bin"]) + 0.5) / indices.sizes["bin"]
    for index, name in enumerate(indices.parameter.values[:-1]):  # the last is chance
        parameter = indices.sel(parameter=name)
        label = f"{name}, {range_text(*range_in(parameter))}"
        axes.plot(middles, parameter.missing_share, label=label, **series(index))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(ticks_for(".0%"))
    axes.set(
        title=indices.indicator_title.item(),
        xlabel="Place in the range",
        ylabel="Runs with no value",
        xlim=(0, 1),
    )
    axes.set_ylim(bottom=0)


def tables(answer: xr.Dataset) -> dict[str, ReportTable]:
    runs, rows = int(answer.runs), list[list[Entry]]()
    for name in answer.indicator.values[answer.total.notnull().any("parameter")].tolist():
        for factor in answer.parameter.values.tolist():
            indices = answer.sel(indicator=name, parameter=factor)
            bounded = ([float(indices[kind + suffix]) for suffix in _BOUNDS] for kind in _BARS)
            estimates = (Estimate(runs, index, np.nan, low, high) for index, low, high in bounded)
            rows.append([name, factor, runs, *estimates])
    columns = [Heading("Indicator"), Heading("Factor"), Heading("Runs", ",d")]
    columns += [Heading("First order", ".3f"), Heading("Total", ".3f")]
    note = "With 95% intervals. Noise can put an estimate a little below 0 or above 1."
    return {"indices": ReportTable("Sobol's indices", note, columns, rows)} if rows else {}
