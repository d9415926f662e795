"""The figures of a fit."""

import json
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ....analyses.base import range_in, variable_in
from ....analyses.fit.summaries import has_default_summaries, is_main_summary
from ....core.design import Range
from ....core.space import Space
from ....core.units import with_length_unit
from ....core.wording import shortened
from ....indicators.kernels.shapes import formation_title
from ...contents import AnswerFigure, PanelGrid
from ...figures.birds import Still, gallery
from ...figures.style import BLUE, GREY, INK, ORANGE, legible, series, set_scale, ticks_for
from .selection import (
    estimates_of,
    explained_groups,
    groups_of,
    metres_in_unit,
    plausible_candidates,
)

_LONGEST_NAME, _BARS = 16, 20
_MARKERS = {True: (BLUE, "o", "Can explain"), False: (GREY, "s", "Cannot explain")}


def figures(answer: xr.Dataset) -> dict[str, AnswerFigure]:
    return _nearest_figure(answer) | _posterior_figures(answer) | _comparison_figures(answer)


def _has_flight(answer: xr.Dataset) -> bool:
    return bool(answer.published_sd.isnull().all())


def _nearest_figure(answer: xr.Dataset) -> dict[str, AnswerFigure]:
    caption = "The last frames of each candidate's nearest runs."
    if _has_flight(answer):
        caption = (
            "A frame of the real flock, or of several the smallest, and the last frame of each "
            "candidate's nearest run, as the tracker would have seen it."
        )
    caption += " All are at one scale, and leaders are orange triangles."
    return {"nearest": AnswerFigure("The nearest runs", caption, partial(_nearest, answer))}


def _nearest(answer: xr.Dataset) -> Figure:
    frames = (answer.isel(frame=index) for index in range(answer.sizes["frame"]))
    stills = [_still(frame) for frame in frames if frame.frame_position.notnull().any()]
    return gallery(stills or ["No run has every matched value."], min(4, max(2, len(stills))))[0]


def _still(frame: xr.Dataset) -> Still:
    positions = frame.frame_position.values
    x, y, z, heading = positions[:, ~np.isnan(positions[0])]
    name = shortened(frame.frame_candidate.item(), _LONGEST_NAME)
    group, shape = frame.frame_group.item(), formation_title(frame.frame_formation.item())
    about = f"Point {int(frame.frame_point)}" if name else shortened(group, _LONGEST_NAME)
    title = f"{name or 'The real birds'}\n{', '.join(filter(None, [about, shape]))}"
    space = Space(**json.loads(frame.frame_lengths.item()))
    heading = None if space.has_regions or np.isnan(heading).all() else heading
    z = None if np.isnan(z).all() else z
    return Still(title, space, x - x.mean(), y - y.mean(), heading, z, "wingspans")


def _posterior_figures(answer: xr.Dataset) -> dict[str, AnswerFigure]:
    candidates, found = list(plausible_candidates(answer)), {}
    if panels := {
        f"{estimate.candidate.item()}-{estimate.parameter.item()}": partial(_marginal, estimate)
        for candidate in candidates
        for estimate in estimates_of(candidate)
    }:
        caption = (
            "The posterior of each parameter, over its whole range, with its median and 90% "
            "interval above. Before the fit, all values were equally likely."
        )
        found["estimates"] = AnswerFigure("Estimates", caption, _grid(panels, 1.8))
    if candidates and (pairs := list(combinations(estimates_of(candidates[0]), 2))):
        panels = {
            f"{across.parameter.item()}-{up.parameter.item()}": partial(_joint, across, up)
            for across, up in pairs
        }
        caption = (
            f"Each point is an accepted setting of “{candidates[0].candidate.item()}”. A slanted "
            "cloud means that one parameter can make up for another."
        )
        found["joint"] = AnswerFigure("The joint posterior", caption, _grid(panels, 2))
    return found


def _grid(panels: dict[str, partial[None]], row_height: float) -> partial[PanelGrid]:
    return partial(PanelGrid, panels, 4 if len(panels) in (4, 7, 8) else 3, row_height)


def _axis(estimate: xr.Dataset) -> tuple[str, Range, float]:
    """A parameter's label and range, in metres if it has any, and the factor that gives those."""
    label, bounds = estimate.parameter_label.item(), range_in(estimate)
    size = metres_in_unit(estimate)
    if np.isnan(size) or bounds.is_whole:
        return label, bounds, 1
    in_metres = Range(bounds.low * size, bounds.high * size, bounds.is_log)
    unit = estimate.unit.item()
    return label.replace(f"({unit})", f"({with_length_unit(unit, 'm')})"), in_metres, size


def _style(estimate: xr.Dataset, group: str) -> dict[str, Any]:
    index = list(groups_of(estimate)).index(group)
    style = series(index + bool(index))  # the second colour stands for the real birds
    return {"color": style["color"], "marker": style["marker"]}


def _marginal(estimate: xr.Dataset, axes: Axes) -> None:
    (label, bounds, size), groups = _axis(estimate), explained_groups(estimate)
    bars = min(_BARS, int(bounds.high - bounds.low) + 1) if bounds.is_whole else _BARS
    edges = bounds.edges_at(np.linspace(0, 1, bars + 1)) - bounds.is_whole / 2
    for row, (name, group) in enumerate(groups.items()):
        style, draws = _style(estimate, name), (group.posterior.values * size).clip(*edges[[0, -1]])
        axes.hist(draws, edges.tolist(), color=style["color"], alpha=0.9 / len(groups), label=name)
        low, median, high = group.estimate.values * size
        place: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "color": style["color"]}
        axes.plot([low, high], [0.95 - 0.07 * row] * 2, **place)
        axes.plot(median, 0.95 - 0.07 * row, style["marker"], markersize=4, **place)
    if bounds.low <= (default := float(estimate.default) * size) <= bounds.high:
        axes.axvline(default, color=INK, linestyle="--", linewidth=0.8, label="The model's default")
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.set_ylim(0, axes.get_ylim()[1] * (1.08 + 0.1 * len(groups)))
    axes.set(title=estimate.candidate.item(), xlabel=label, ylabel="Accepted settings")
    set_scale(axes, bounds)


def _joint(across: xr.Dataset, up: xr.Dataset, axes: Axes) -> None:
    (x_label, x_bounds, x_size), (y_label, y_bounds, y_size) = _axis(across), _axis(up)
    for name, group in explained_groups(across).items():
        x, y = group.posterior.values * x_size, groups_of(up)[name].posterior.values * y_size
        style = _style(across, name)
        axes.plot(x, y, linestyle="", markersize=2.5, alpha=0.6, clip_on=False, label=name, **style)
    axes.set(xlabel=x_label, ylabel=y_label, xlim=x_bounds.ends, ylim=y_bounds.ends)
    set_scale(axes, y_bounds, "y")
    set_scale(axes, x_bounds)


def _comparison_figures(answer: xr.Dataset) -> dict[str, AnswerFigure]:
    names, matched = answer.compared.values.tolist(), answer.sizes["indicator"]
    is_long = has_default_summaries(names[:matched])
    spread = "The median of each candidate's accepted runs, and the range that holds 90% of them."
    use = "test it afresh" if _has_flight(answer) else "are its predictions"
    kinds = {
        "matched": (
            "The main matched numbers" if is_long else "The matched numbers",
            spread,
            [name for name in names[:matched] if not is_long or is_main_summary(name)],
        ),
        "unmatched": (
            "The other indicators",
            f"The fit did not look at these, so they {use}. {spread}",
            names[matched:],
        ),
    }
    rows = max(2, answer.sizes["candidate"] * len(groups_of(answer)))
    found = {}
    for kind, (title, caption, shown) in kinds.items():
        numbers = {name: answer.sel(compared=name) for name in shown}
        if panels := {
            name: partial(_against_observed, number, _has_flight(answer))
            for name, number in numbers.items()
            if number.predicted.notnull().any()
            if number.compared_value.notnull().any() or not _has_flight(answer)
        }:
            found[kind] = AnswerFigure(
                title, caption, partial(PanelGrid, panels, 3, 0.7 + 0.2 * rows)
            )
    return found


def _against_observed(number: xr.Dataset, has_flight: bool, axes: Axes) -> None:
    labels: list[str] = []
    for name, group in groups_of(number).items():
        first = len(labels)
        for index, (low, middle, high) in enumerate(group.predicted.values):
            if not np.isnan(middle):
                colour, marker, label = _MARKERS[bool(group.can_explain[index])]
                axes.plot([low, high], [len(labels)] * 2, color=colour)
                axes.plot(middle, len(labels), marker, color=colour, label=label)
                words = ": ".join(filter(None, [name, number.candidate.values[index]]))
                labels.append(shortened(words, _LONGEST_NAME))
        if not np.isnan(observed := float(group.compared_value)):
            label = "The real birds" if has_flight else "Published"
            axes.plot([observed] * 2, [first - 0.5, len(labels) - 0.5], color=ORANGE, label=label)
    if not np.isnan(spread := float(number.published_sd)):
        axes.axvspan(observed - spread, observed + spread, color=ORANGE, alpha=0.15, linewidth=0)
    variable = variable_in(number)
    axes.set_yticks(range(len(labels)), labels)
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.xaxis.set_major_formatter(ticks_for(variable.format))
    label = variable.label.replace("Share of frames:", "Share:").replace("Share of runs:", "Share:")
    axes.set(xlabel=label, xlim=legible(*axes.get_xlim()), ylim=(len(labels) - 0.5, -0.5))
