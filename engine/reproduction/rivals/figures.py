"""Figures that compare the rival models with the thesis's models."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ...core.run import Run
from ...indicators.by_chance import random_line_share
from ...indicators.kernels.scores import structure
from ...report.figures.birds import around, draw_headed, frame
from ...report.figures.style import (
    INK,
    SERIES,
    legend_below,
    lettered,
    margins,
    panels,
    say_missing,
)
from ...report.tables import IN_LINES, in_lines
from ...store.manifest import Cell
from ...store.results import CellQuery, Results
from ...support.arrays import Floats
from ..cells import RIVALS, SIZES, rival, variable_of

_MOMENTS = 4
_MODELS = ("large", "small", *RIVALS)
COMPARED: list[CellQuery] = [{"model": name, "birds": birds} for name in _MODELS for birds in SIZES]


def comparison(results: Results) -> Figure:
    figure, axes = panels(3, 3, 2.9)
    cells = {(query["model"], query["birds"]): results.find(query) for query in COMPARED}
    titles = {
        name: cell.setup.title.removesuffix(" birds") for (name, _), cell in cells.items() if cell
    }
    for shift, birds, (colour, marker) in zip((-0.24, 0, 0.24), SIZES, SERIES, strict=False):
        found = {
            index + shift: cell for index, name in enumerate(titles) if (cell := cells[name, birds])
        }
        if not found:
            continue
        summaries = [results.summary(cell) for cell in found.values()]
        series = (
            [summary.mean("line_share") for summary in summaries],
            [in_lines(results, cell) for cell in found.values()],
            [summary.mean("drag_saving") for summary in summaries],
        )
        for panel, means in zip(axes, series, strict=True):
            panel.errorbar(
                list(found),
                [mean.mean for mean in means],
                margins(means),
                fmt=marker,
                color=colour,
                lw=0.9,
                label=f"n = {birds}",
            )
        chance = [random_line_share(cell.setup).mean for cell in found.values()]
        axes[0].plot(list(found), chance, "_", color=INK, markersize=6, label="Random positions")
    labels = (
        variable_of("line_share").label,
        f"Runs that reach {IN_LINES}",
        variable_of("drag_saving").label,
    )
    for index, (panel, label) in enumerate(zip(axes, labels, strict=True)):
        panel.set_xticks(range(len(titles)), titles.values(), rotation=30, ha="right")
        panel.set(title=lettered(index, label), ylabel=label)
        panel.axhline(0, color=INK, linewidth=0.4)
        if index:
            panel.yaxis.set_major_formatter(PercentFormatter(1))
    legend_below(figure, axes)
    return figure


def school(results: Results) -> Figure:
    cell = results.cell(rival("reynolds"))
    flocks = [_largest_flock(results.run(cell, run)) for run in range(min(3, cell.runs))]
    size = max(max(np.ptp(x), np.ptp(y)) for x, y, _ in flocks) + 3 * cell.setup.space.wingspan
    figure, axes = panels(len(flocks), 3, 2.55)
    for run, (panel, (x, y, heading)) in enumerate(zip(axes, flocks, strict=True)):
        draw_headed(panel, x, y, heading, cell.setup.space.wingspan, 0.9)
        frame(panel, around(x, size), around(y, size))
        panel.set_title(lettered(run, f"Run {run}: {len(x)} of {cell.setup.birds} birds"))
    return figure


def _largest_flock(stored: Run) -> tuple[Floats, Floats, Floats]:
    x, y, heading = (stored.final(name) for name in ("x", "y", "heading"))
    found = structure({"x": x, "y": y, "heading": heading}, stored.setup.space)
    members = found.flock == np.bincount(found.flock).argmax()
    course = np.angle(np.exp(1j * heading[members]).sum())
    return (
        found.offsets[members, 0],
        found.offsets[members, 1],
        heading[members] - course + np.pi / 2,
    )


def strips(start: str, results: Results) -> Figure:
    cells = list(filter(None, (results.find(rival(name, start)) for name in RIVALS)))
    figure, axes = panels(len(cells) * _MOMENTS, _MOMENTS, 1.6)
    for row, cell in enumerate(cells):
        _strip(axes[row * _MOMENTS : (row + 1) * _MOMENTS], cell, results.run(cell, 0))
    return figure


def _strip(axes: list[Axes], cell: Cell, stored: Run) -> None:
    model, space = cell.setup, cell.setup.space
    for panel, time in zip(axes, np.linspace(0, model.steps, _MOMENTS).astype(int), strict=True):
        if not stored.has_frames:
            say_missing(panel, "No frames were kept.")
            continue
        x, y, heading = (stored.tracks[name][:, time] for name in ("x", "y", "heading"))
        draw_headed(panel, x, y, heading, space.wingspan, 0.7)
        frame(panel, (0, space.torus_width), (0, space.torus_height))
        panel.set_title(f"{model.title}, t = {time}")
        panel.spines[:].set_visible(True)
        panel.label_outer()
