"""The rival models beside the thesis's."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ...arrays import Floats
from ...baseline import random_line_share
from ...measures.frames import anatomy
from ...measures.indicators import INDICATORS
from ...store.manifest import Cell
from ...store.read import StoredRun
from ..cells import RIVALS, SIZES, rival
from ..results import IN_LINES, Results
from .birds import around, draw_headed, frame
from .style import INK, SERIES, legend_below, lettered, margins, panels, say_missing

_MOMENTS = 4


def comparison(results: Results) -> Figure:
    figure, axes = panels(3, 3, 2.9)
    names = ("large", "small", *RIVALS)
    cells = {
        (name, birds): results.manifest.find({"model": name, "birds": birds})
        for name in names
        for birds in SIZES
    }
    titles = {
        name: cell.model.title.removesuffix(" birds") for (name, _), cell in cells.items() if cell
    }
    for shift, birds, (colour, marker) in zip((-0.24, 0, 0.24), SIZES, SERIES, strict=False):
        found = {
            place + shift: cell for place, name in enumerate(titles) if (cell := cells[name, birds])
        }
        if not found:
            continue
        summaries = [results.summary(cell) for cell in found.values()]
        series = (
            [summary.means["line_share"] for summary in summaries],
            [summary.in_lines for summary in summaries],
            [summary.means["drag_saving"] for summary in summaries],
        )
        for one, means in zip(axes, series, strict=True):
            one.errorbar(
                list(found),
                [mean.mean for mean in means],
                margins(means),
                fmt=marker,
                color=colour,
                lw=0.9,
                label=f"n = {birds}",
            )
        chance = [random_line_share(cell.model).mean for cell in found.values()]
        axes[0].plot(list(found), chance, "_", color=INK, markersize=6, label="Random positions")
    labels = (
        INDICATORS["line_share"].label,
        f"Runs that reach {IN_LINES}",
        INDICATORS["drag_saving"].label,
    )
    for place, (one, label) in enumerate(zip(axes, labels, strict=True)):
        one.set_xticks(range(len(titles)), titles.values(), rotation=30, ha="right")
        one.set(title=lettered(place, label), ylabel=label)
        one.axhline(0, color=INK, linewidth=0.4)
        if place:
            one.yaxis.set_major_formatter(PercentFormatter(1))
    legend_below(figure, axes)
    return figure


def school(results: Results) -> Figure:
    cell = results.cell(rival("reynolds"))
    flocks = [_largest_flock(results.run(cell, run)) for run in range(min(3, cell.runs))]
    size = max(max(np.ptp(x), np.ptp(y)) for x, y, _ in flocks) + 3 * cell.model.wingspan
    figure, axes = panels(len(flocks), 3, 2.55)
    for run, (one, (x, y, heading)) in enumerate(zip(axes, flocks, strict=True)):
        draw_headed(one, x, y, heading, cell.model.wingspan, 0.9)
        frame(one, cell.model, around(x, size), around(y, size))
        one.set_title(lettered(run, f"Run {run}: {len(x)} of {cell.model.birds} birds"))
    return figure


def _largest_flock(stored: StoredRun) -> tuple[Floats, Floats, Floats]:
    x, y, heading = (stored.outcome[f"{name}_final"] for name in ("x", "y", "heading"))
    found = anatomy(x, y, heading, stored.header.model.yardstick())
    members = found.flock == np.bincount(found.flock).argmax()
    course = np.angle(np.exp(1j * heading[members]).sum())
    return (
        found.offsets[members, 0],
        found.offsets[members, 1],
        heading[members] - course + np.pi / 2,
    )


def strips(results: Results, start: str) -> Figure:
    cells = list(filter(None, (results.manifest.find(rival(name, start)) for name in RIVALS)))
    figure, axes = panels(len(cells) * _MOMENTS, _MOMENTS, 1.6)
    for row, cell in enumerate(cells):
        _strip(axes[row * _MOMENTS : (row + 1) * _MOMENTS], cell, results.run(cell, 0))
    return figure


def _strip(axes: list[Axes], cell: Cell, stored: StoredRun) -> None:
    model, yardstick = cell.model, cell.model.yardstick()
    for one, time in zip(axes, np.linspace(0, model.steps, _MOMENTS).astype(int), strict=True):
        if not stored.frames:
            say_missing(one, "No frames were kept.")
            continue
        x, y, heading = (stored.frames[name][:, time] for name in ("x", "y", "heading"))
        draw_headed(one, x, y, heading, model.wingspan, 0.7)
        frame(one, model, (0, yardstick.torus_width), (0, yardstick.torus_height))
        one.set_title(f"{model.title}, t = {time}")
        one.spines[:].set_visible(True)
        one.label_outer()
