"""The thesis's charts of its indicators."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from ...report.figures.over_time import draw_settled
from ...report.figures.style import (
    BLUE,
    INK,
    ORANGE,
    SKY,
    legend_below,
    lettered,
    margins,
    panels,
    say_missing,
)
from ...store.manifest import Cell
from ...store.results import Results
from ..cells import ANGLES, SIZES, large, small, variable_of
from .curves import compactness_curves, distance_over_time
from .published import FIVE_INDICATORS, published_means

_CURVES = 10
_NO_FRAMES = "No frames were kept."


def indicators(model: str, results: Results) -> Figure:
    figure, axes = panels(6, 3, 2.35)
    published = published_means() if model == "large" and results.find_exactly(large()) else {}
    for index, name in enumerate(FIVE_INDICATORS):
        for shift, angle, colour, hatch in zip(
            (-0.19, 0.19), ANGLES, (SKY, ORANGE), ("", "////"), strict=True
        ):
            cells = [results.cell({**large(birds, angle), "model": model}) for birds in SIZES]
            means = [results.mean(cell, name) for cell in cells]
            at = np.arange(len(SIZES)) + shift
            axes[index].bar(
                at,
                [mean.mean for mean in means],
                0.36,
                yerr=margins(means),
                color=colour,
                hatch=hatch,
                edgecolor="white",
                linewidth=0,
                error_kw={"lw": 0.8, "capsize": 2},
                label=f"α = {angle}°",
            )
            if published:
                theirs = [published.get((name, birds, angle), np.nan) for birds in SIZES]
                axes[index].plot(
                    at + 0.1, theirs, "D", color=INK, markerfacecolor="white", label="Published"
                )
        axes[index].set_xticks(range(len(SIZES)), map(str, SIZES))
        label = variable_of(name).label
        axes[index].set(
            title=lettered(index, variable_of(name).title), xlabel="Flock size n", ylabel=label
        )
    _distance_over_time(axes[-1], results, results.cell({**large(25, 170), "model": model}))
    legend_below(figure, axes)
    return figure


def _distance_over_time(axes: Axes, results: Results, cell: Cell) -> None:
    if not cell.trajectories:
        say_missing(axes, _NO_FRAMES)
        return
    for run in results.with_frames(cell, _CURVES):
        distance = distance_over_time(
            run.full_track("x").T, run.full_track("y").T, cell.setup.space
        )
        axes.plot(distance, color=BLUE, linewidth=0.6, alpha=0.8)
    axes.set(
        title=lettered(5, "n = 25, α = 170°"),
        yscale="log",
        xlabel="Time (steps)",
        ylabel="Distance to segments (px)",
    )
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter(NullFormatter())


def compactness(results: Results) -> Figure:
    figure, axes = panels(2, 2, 2.7)
    axes[1].sharey(axes[0])
    for index, cell in enumerate(map(results.cell, (small(), small(clearance=0)))):
        if not cell.trajectories:
            say_missing(axes[index], _NO_FRAMES)
            continue
        curves = compactness_curves(results, cell, _CURVES)
        axes[index].plot(curves.T, color=BLUE, linewidth=0.7, alpha=0.8)
        title = f"Δ = {cell.parameters['clearance']:g}, n = 25, α = 180°"
        axes[index].set(
            title=lettered(index, title), xlabel="Time (steps)", ylabel="Compactness (px)"
        )
    return figure


def settling(results: Results) -> Figure:
    figure, axes = panels(len(SIZES), len(SIZES), 2.2)
    for index, birds in enumerate(SIZES):
        cells = {f"α = {angle}°": results.cell(large(birds, angle)) for angle in ANGLES}
        draw_settled(results, cells, None, axes[index])
        axes[index].set_title(lettered(index, f"n = {birds}"))
    legend_below(figure, axes)
    return figure
