"""Cells that differ in one parameter, and their figure."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from matplotlib.axes import Axes

from ...core.labels import value_text
from ...core.space import Space
from ...core.variables import Variable
from ...core.wording import axis_name, with_interval
from ...indicators.frames import Frames
from ...indicators.measuring import measure_frames
from ...indicators.registry import INDICATORS
from ...inference.contrasts import Contrast
from ...report.contents import PanelGrid
from ...report.effects import best_of, contrast_of_cells
from ...report.figures.style import PALE, margins, series, ticks_for
from ...report.table import Entry, Heading, ReportTable
from ...store.manifest import Cell
from ...store.results import Results
from ...support.statistics import Estimate, estimate

AS_REAL_BIRDS = "share_v_as_real_birds"
V_AS_REAL_BIRDS = Variable("Share of runs: V, measured as real birds are", format=".1%")
_NONE = Estimate(0, *[math.nan] * 4)


class Series:
    """The study's cells with the `fixed` parameters, any value of `key`, and else defaults."""

    def __init__(self, results: Results, key: str, **fixed: Any) -> None:
        self.results, self.key = results, key
        values = {cell.parameters[key] for cell in results.manifest.fixed if key in cell.parameters}
        found = {
            value: results.find_exactly({"model": "migrants", **fixed, key: value})
            for value in sorted(values, key=lambda value: math.inf if value is None else value)
        }
        self.cells = {value: cell for value, cell in found.items() if cell}
        self._as_real_birds: dict[Any, Estimate] = {}

    def mean(self, value: Any, name: str) -> Estimate:
        if name != AS_REAL_BIRDS:
            return self.results.mean(self.cells[value], name)
        if value not in self._as_real_birds:
            cell = self.cells[value]
            frames = Frames.of_final_states(self.results.stored(cell).final_states(cell.files))
            frames = replace(frames, space=frames.space.like(Space.of_real_birds(1)))
            shares = measure_frames(frames, [INDICATORS["share_v"]])["share_v"]
            self._as_real_birds[value] = estimate(shares)
        return self._as_real_birds[value]

    def text(self, value: Any, name: str, spec: str = ".0%") -> str:
        return with_interval(self.mean(value, name), spec)

    def best(self, name: str, runs: int | None = None) -> tuple[Any, slice]:
        """The value that does best in half of the runs, and the other half, to judge it by."""
        cell, held_out = best_of(self.results, list(self.cells.values()), name, runs)
        return cell.parameters[self.key], held_out

    def gain(
        self, value: Any, name: str, over: "Series", its_value: Any, runs: slice = slice(None)
    ) -> Contrast:
        return contrast_of_cells(self.results, self.cells[value], over.cells[its_value], name, runs)

    def variable(self, name: str) -> Variable:
        last = list(self.cells.values())[-1]
        return (
            V_AS_REAL_BIRDS if name == AS_REAL_BIRDS else self.results.summary(last).variables[name]
        )


class Panel(NamedTuple):
    """A panel of lines. Each is its name in the legend, its cells, and what to plot of them."""

    lines: Sequence[tuple[str, Series, str]]
    title: str = ""


def cells_of(panels: Sequence[Panel]) -> list[Cell]:
    lines = (line for panel in panels for _, line, _ in panel.lines)
    return list({id(cell): cell for line in lines for cell in line.cells.values()}.values())


def tables(panels: Sequence[Panel], title: str) -> list[ReportTable]:
    """The numbers of the panels, with a table for each parameter that they are drawn against."""
    by_key: dict[str, list[tuple[str, Series, str]]] = {}
    for panel in panels:
        for label, line, name in panel.lines:
            by_key.setdefault(line.key, []).append((label, line, name))
    made = []
    for key, lines in by_key.items():
        first = lines[0][1]
        columns = [Heading(axis_name(cells_of(panels)[0].setup, key)), Heading("Runs", ",d")]
        for label, line, name in lines:
            variable = line.variable(name)
            is_told_apart = [entry[2] for entry in lines].count(name) > 1
            header = f"{variable.label}, {label.lower()}" if is_told_apart else variable.label
            columns.append(Heading(header, variable.format))
        rows: list[list[Entry]] = []
        for value, cell in first.cells.items():
            means = (
                line.mean(value, name) if value in line.cells else _NONE for _, line, name in lines
            )
            rows.append([value_text(value), cell.runs, *means])
        made.append(ReportTable(f"{title} By {key}", "", columns, rows))
    return made


def panel_grid(panels: Sequence[Panel], results: Results) -> PanelGrid:
    drawn = {panel.lines[0][2]: partial(_draw, panel) for panel in panels}
    return PanelGrid(drawn, len(panels), 2.3)


def _draw(panel: Panel, axes: Axes) -> None:
    """Draws a panel, with the values evenly spaced, as they span magnitudes and include none."""
    _, first, name = panel.lines[0]
    values = list(first.cells)
    for index, (label, line, indicator) in enumerate(panel.lines):
        known = [value for value in values if value in line.cells]
        means = [line.mean(value, indicator) for value in known]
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
    variable = first.variable(name)
    labels = list(map(value_text, values))
    crowded = len("".join(labels)) > 22
    axes.set_xticks(
        range(len(values)), labels, rotation=35 * crowded, ha="right" if crowded else "center"
    )
    if not panel.title:
        axes.axhline(0, color=PALE, linewidth=0.5, zorder=0)
    axes.set_xlabel(axis_name(cell.setup, first.key))
    axes.set_ylabel(panel.title or variable.label)
    axes.yaxis.set_major_formatter(ticks_for(variable.format))
