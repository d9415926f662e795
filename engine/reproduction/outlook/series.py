"""Cells that differ in one parameter, and their figure."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from matplotlib.axes import Axes

from ...core.labels import value_text
from ...core.space import Space
from ...core.variables import Variable
from ...indicators.frames import Frames
from ...indicators.measuring import measure_frames
from ...indicators.registry import INDICATORS
from ...inference.contrasts import contrast_of_cells
from ...report.contents import Sheet
from ...report.figures.style import PALE, margins, series, ticks_for
from ...report.wording import axis_name, with_interval
from ...store.manifest import Cell
from ...store.results import Results
from ...support.statistics import Estimate, estimate

AS_REAL_BIRDS = "share_v_as_real_birds"
V_AS_REAL_BIRDS = Variable("Share of runs: V, measured as real birds are", format=".1%")


class Series:
    """The study's cells with the `fixed` parameters, any value of `key`, and else defaults."""

    def __init__(self, results: Results, key: str, **fixed: Any) -> None:
        self.results, self.key = results, key
        values = {
            cell.parameters[key] for cell in results.manifest.simulated if key in cell.parameters
        }
        found = {
            value: results.find_exactly({"model": "migrants", **fixed, key: value})
            for value in sorted(values, key=lambda value: math.inf if value is None else value)
        }
        self.cells = {value: cell for value, cell in found.items() if cell}

    def mean(self, value: Any, name: str) -> Estimate:
        cell = self.cells[value]
        return (
            self._vs_as_real_birds(cell)
            if name == AS_REAL_BIRDS
            else self.results.summary(cell).mean(name)
        )

    def _vs_as_real_birds(self, cell: Cell) -> Estimate:
        frames = Frames.of_final_states(self.results.stored(cell).final_states(cell.files))
        frames = replace(frames, space=frames.space.like(Space.of_real_birds(1)))
        return estimate(measure_frames(frames, [INDICATORS["share_v"]])["share_v"])

    def text(self, value: Any, name: str, spec: str = ".0%") -> str:
        return with_interval(self.mean(value, name), spec)

    def listed(self, name: str, spec: str = ".0%") -> str:
        return ", ".join(
            f"{self.text(value, name, spec)} at {value_text(value)}" for value in self.cells
        )

    def best(self, name: str) -> Any:
        return max(self.cells, key=lambda value: self.mean(value, name).mean)

    def gain(self, value: Any, name: str, over: "Series", its_value: Any) -> Estimate:
        """Run by run, as the two cells share their starts."""
        cells = self.cells[value], over.cells[its_value]
        return contrast_of_cells(self.results, *cells, name).difference


class Panel(NamedTuple):
    """Each line is its name in the legend, its cells, and what to plot of them."""

    lines: Sequence[tuple[str, Series, str]]
    title: str = ""


def sheet(panels: Sequence[Panel], results: Results) -> Sheet:
    drawn = {panel.lines[0][2]: partial(_draw, panel) for panel in panels}
    return Sheet({**drawn}, len(panels), 2.3)


def _draw(panel: Panel, axes: Axes) -> None:
    """The values are evenly spaced, as they span magnitudes and include none."""
    _, first, name = panel.lines[0]
    values = list(first.cells)
    for index, (label, line, own) in enumerate(panel.lines):
        known = [value for value in values if value in line.cells]
        means = [line.mean(value, own) for value in known]
        style: dict[str, Any] = series(index) | (
            {"linestyle": ""} if isinstance(values[0], str) else {}
        )
        axes.errorbar(
            list(map(values.index, known)),
            [mean.mean for mean in means],
            margins(means),
            elinewidth=0.8,
            label=label,
            **style,
        )
    cell = first.cells[values[-1]]
    variable = first.results.summary(cell).variables[name]
    labels = list(map(value_text, values))
    crowded = len("".join(labels)) > 22
    axes.set_xticks(
        range(len(values)), labels, rotation=35 * crowded, ha="right" if crowded else "center"
    )
    if not panel.title:
        axes.axhline(0, color=PALE, linewidth=0.5, zorder=0)
    axes.set_xlabel(textwrap.fill(axis_name(cell.setup, first.key), 34))
    axes.set_ylabel(textwrap.fill(panel.title or variable.label, 28))
    axes.yaxis.set_major_formatter(ticks_for(variable.format))
