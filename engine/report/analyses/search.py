"""The figure and the table of a search for the best setting."""

from functools import partial

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from ...analyses.base import estimates_in, range_in, variable_in
from ...core.design import WORSE
from ...support.inputs import counted
from ..contents import AnswerFigure, PanelGrid
from ..figures.style import BLUE, GREY, INK, ORANGE, PALE, legible, margins, set_scale, ticks_for
from ..table import Entry, Heading, ReportTable

_MARKERS = {False: (BLUE, "o", "Not clearly worse"), True: (GREY, "s", "Clearly worse")}


def figures(answer: xr.Dataset) -> dict[str, AnswerFigure]:
    caption = (
        "Each parameter in turn, with the others at their best: means of "
        f"{counted(int(answer.fresh_runs), 'run')} on fresh seeds, with 95% intervals. The pale "
        "dots are points of the search's first round, each from few runs, and in them every "
        "parameter varies."
    )
    panels = {name: partial(_profile, answer, name) for name in answer.parameter.values.tolist()}
    draw = partial(PanelGrid, panels, 2, 2.3)
    return {"profile": AnswerFigure("Around the search's winner", caption, draw)}


def _profile(answer: xr.Dataset, name: str, axes: Axes) -> None:
    found = answer.sel(parameter=name, profile=answer.profile_parameter == name)
    if found.first_value.notnull().any():
        dots = found.first_setting, found.first_value, "."
        axes.plot(*dots, color=PALE, markersize=3, zorder=0, label="The first round")
    axes.plot(found.profile_setting, found.profile_value, color=BLUE, linewidth=0.7)
    for is_worse, (colour, marker, label) in _MARKERS.items():
        tried = found.sel(profile=(found.profile_verdict == WORSE) == is_worse)
        if values := estimates_in(tried, "profile_value"):
            bars = tried.profile_setting.values, tried.profile_value.values, margins(values)
            axes.errorbar(*bars, fmt=marker, color=colour, elinewidth=0.8, label=label)
    if not np.isnan(found.best):
        winner = found.best, found.value, "*"
        axes.plot(*winner, color=INK, markersize=9, zorder=5, label="The winner")
    if not np.isnan(found.default_value):
        axes.axhline(float(found.default_value), color=ORANGE, linestyle="--", label="The defaults")
    variable = variable_in(answer)
    axes.yaxis.set_major_formatter(ticks_for(variable.format))
    axes.set(xlabel=found.parameter_label.item(), ylabel=variable.label)
    axes.set_ylim(legible(*axes.get_ylim()))
    set_scale(axes, range_in(found))


def tables(answer: xr.Dataset) -> dict[str, ReportTable]:
    if answer.best.isnull().all():
        return {}
    variable = variable_in(answer)
    columns = [
        Heading("Parameter"),
        Heading("Setting", ""),
        Heading("Runs", ",d"),
        Heading(variable.label, variable.format),
        Heading("Against the best", f"+{variable.format}"),
        Heading("Verdict"),
    ]
    profile = zip(
        answer.profile_parameter.values.tolist(),
        answer.profile_setting.values.tolist(),
        estimates_in(answer, "profile_value"),
        estimates_in(answer, "profile_difference"),
        answer.profile_verdict.values.tolist(),
        strict=True,
    )
    rows: list[list[Entry]] = [
        [name, setting, int(answer.fresh_runs), *found] for name, setting, *found in profile
    ]
    note = (
        "Each setting flew the same fresh seeds as the best, with the other parameters at their "
        "best. A verdict holds at 5% after Holm's correction over this table."
    )
    return {"profile": ReportTable("The settings that were tried again", note, columns, rows)}
