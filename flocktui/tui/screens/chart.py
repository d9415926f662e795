"""Charts an indicator: its mean over one or two parameters of a sweep, and one cell's histogram."""

from typing import ClassVar, NamedTuple

import numpy as np
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from flocktui.engine.core.design import POINT
from flocktui.engine.core.labels import value_text
from flocktui.engine.indicators.summary import Values
from flocktui.engine.store.rows import Row, are_numbers, rows_along, varied
from flocktui.engine.support.inputs import InputError, counted
from flocktui.engine.support.statistics import Estimate

from ...data.entries import CellEntry, StudyEntry
from ...render.cell_table import shown_variables
from ...render.meanings import column_notes, meaning
from ...render.text import printable, short_name, unit_suffix
from ..background import in_background
from ..widgets.chart import MARKERS, Chart, ChartLine
from ..widgets.key_line import KeyLine
from ..widgets.lines import Line
from .base import Page

_MOST_DOTS = 300


class _Axes(NamedTuple):
    sweep: str
    """The sweep's name, which is empty for the points within one cell."""
    dimension: str
    parameter: str
    """What is along x: the dimension itself, or one of the parameters of a sample."""
    upward: str = ""
    """The second dimension of a heat map."""


class ChartScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "indicator(1)", "Indicator", key_display="↑↓", tooltip="Next indicator"),
        Binding("up,k", "indicator(-1)", "Previous indicator", show=False),
        Binding(
            "right,l",
            "axis(1)",
            "Parameter",
            key_display="←→",
            tooltip="Next parameter, heat map or sweep",
        ),
        Binding("left,h", "axis(-1)", "Previous parameter, heat map or sweep", show=False),
    ]

    def __init__(self, study: StudyEntry, cell: CellEntry) -> None:
        super().__init__()
        self._study, self._cell, self._cell_index = study, cell, study.cells.index(cell)
        sweeps = {
            name: sweep for name, sweep in study.sweeps.items() if self._cell_index in sweep.cells
        }
        sampled = cell.setup.design.ranges if cell.setup.design else ()
        self._axes = [_Axes("", POINT, name) for name in sampled]
        self._axes += (axes for name in sweeps for axes in self._axes_of(name))
        peers = [study.cells[index] for sweep in sweeps.values() for index in sweep.cells]
        self._variables = shown_variables([cell, *peers]) or cell.summary.variables
        self._axis = self._indicator = 0
        self._runs: Values | str = "Loading…"
        self._title = Line("title")
        self._means, self._histogram = Chart(id="means"), Chart()

    def _axes_of(self, name: str) -> list[_Axes]:
        sweep = self._study.sweeps[name]
        keys = varied(sweep)[::-1]
        lines = [
            _Axes(name, key, parameter)
            for key in keys
            for parameter in (sweep.along[key] if key == POINT else [key])
        ]
        numeric = [key for key in keys if are_numbers(sweep, key)]
        if len(numeric) < 2:
            return lines
        heat_map = _Axes(name, numeric[0], numeric[0], numeric[1])
        return [heat_map, *lines] if len(sweep.dimensions[numeric[1]]) > 2 else [*lines, heat_map]

    def notes(self) -> str:
        return (
            "Left: means along this cell's sweeps, with bars for their 95% intervals. Right: its "
            f"own runs.\n\n{column_notes(self._variables)}"
        )

    def compose(self) -> ComposeResult:
        yield from (self.breadcrumbs, self._title)
        yield Horizontal(self._means, self._histogram, id="charts")
        yield KeyLine()

    def on_mount(self) -> None:
        self._draw()
        self._load()

    @work
    async def _load(self) -> None:
        try:
            self._runs = await in_background(lambda: self._cell.read().numbers)
        except InputError as error:
            self._runs = printable(error)
        self._draw()

    def action_indicator(self, way: int) -> None:
        self._indicator = (self._indicator + way) % len(self._variables)
        self._draw()

    def action_axis(self, way: int) -> None:
        self._axis = (self._axis + way) % max(1, len(self._axes))
        self._draw()

    def _draw(self) -> None:
        name = list(self._variables)[self._indicator]
        variable = self._variables[name]
        short = short_name(name, self._variables) + unit_suffix(variable.unit)
        sweep = (
            f"sweep {self._axes[self._axis].sweep}"
            if self._axes and self._axes[self._axis].sweep
            else ""
        )
        self.say_where(self._cell.place, "chart", status=sweep)
        self._title.show(meaning(name, variable))
        if not self._axes:
            self._means.say("This cell is in no sweep that varies a parameter.")
        elif not self._axes[self._axis].sweep:
            self._draw_points(name, short)
        else:
            (self._draw_map if self._axes[self._axis].upward else self._draw_lines)(name, short)
        column = (
            np.array([])
            if isinstance(self._runs, str)
            else self._runs.columns.get(name, np.array([]))
        )
        if len(values := column[~np.isnan(column)]):
            self._histogram.histogram(
                f"This cell's {counted(len(values), 'run')}", short, values, variable
            )
        else:
            self._histogram.say(
                self._runs if isinstance(self._runs, str) else "No run has a value."
            )

    def _draw_points(self, name: str, short: str) -> None:
        """Draws the cell's own points, along one of the parameters that it varies."""
        if isinstance(self._runs, str) or name not in self._runs.columns or not self._runs.points:
            self._means.say("There are no values to draw yet.")
            return
        every, parameter = self._runs.by_point(), self._axes[self._axis].parameter
        count, some = len(every.columns[name]), every[:_MOST_DOTS]
        dots = ChartLine("", [Estimate(1, mean, *[np.nan] * 3) for mean in some.columns[name]])
        first = f"{_MOST_DOTS} of " if count > _MOST_DOTS else ""
        title = f"{short}, {first}{counted(count, 'point')}"
        values = some.points[parameter].tolist()
        self._means.lines(
            title, self._axis_name(parameter), values, [dots], self._variables[name], dots=True
        )

    def _axis_name(self, name: str) -> str:
        setup = self._cell.setup
        unit = setup.describe(name).unit if name in setup.parameters else ""
        return printable(name) + unit_suffix(unit)

    def _rows(self) -> list[Row]:
        """The sweep's rows along the chosen dimension, with this cell's row first."""
        axes = self._axes[self._axis]
        rows = rows_along(self._study.sweeps[axes.sweep], axes.dimension)
        return sorted(rows, key=lambda row: self._cell_index not in row.cells)

    def _draw_lines(self, name: str, short: str) -> None:
        axes, rows, cells = self._axes[self._axis], self._rows(), self._study.cells
        values = [
            cells[index].setup.parameters.get(axes.parameter, at)
            for at, index in enumerate(rows[0].cells)
        ]
        series = [
            ChartLine(
                _settings_text(row.fixed), [cells[index].summary.mean(name) for index in row.cells]
            )
            for row in rows[: len(MARKERS)]
        ]
        some = f", {len(series)} of {len(rows)} lines" if len(rows) > len(series) else ""
        is_sample = axes.dimension == POINT
        self._means.lines(
            f"Mean {short}{some}",
            self._axis_name(axes.parameter),
            values,
            series,
            self._variables[name],
            dots=is_sample,
        )

    def _draw_map(self, name: str, short: str) -> None:
        axes, rows = self._axes[self._axis], self._rows()
        dimensions = self._study.sweeps[axes.sweep].dimensions
        fixed = {key: value for key, value in rows[0].fixed.items() if key != axes.upward}
        plane = {
            row.fixed[axes.upward]: row.cells for row in rows if fixed.items() <= row.fixed.items()
        }
        means = [
            [self._study.cells[index].summary.average(name) for index in plane[value]]
            for value in dimensions[axes.upward]
        ]
        across, up = (
            (self._axis_name(key), list(map(value_text, dimensions[key])))
            for key in (axes.dimension, axes.upward)
        )
        self._means.heat_map(
            f"Mean {short}  {_settings_text(fixed)}",
            across,
            up,
            np.array(means),
            self._variables[name],
        )


def _settings_text(settings: dict[str, object]) -> str:
    return printable(" ".join(f"{name}={value_text(value)}" for name, value in settings.items()))
