"""An indicator's mean along a sweep, and its histogram in one cell."""

from itertools import product
from typing import ClassVar

import numpy as np
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static

from engine.arrays import Columns
from engine.inputs import InputError
from engine.labels import telling, value_text
from engine.measures.indicators import INDICATORS, NUMERIC

from ..background import in_background
from ..library import Cell, Study
from ..text import COLUMN_NOTES, printable, short_name
from ..widgets.chart import MARKERS, Chart
from .base import Page


class ChartScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "indicator(1)", "Indicator", key_display="↑↓", tooltip="Next indicator"),
        Binding("up,k", "indicator(-1)", "Previous indicator", show=False),
        Binding(
            "right,l", "axis(1)", "Parameter", key_display="←→", tooltip="Next parameter or sweep"
        ),
        Binding("left,h", "axis(-1)", "Previous parameter or sweep", show=False),
    ]
    NOTES = f"Left: means along this cell's sweeps. Right: its own runs.\n\n{COLUMN_NOTES}"

    def __init__(self, study: Study, cell: Cell) -> None:
        super().__init__()
        self._study, self._cell = study, cell
        self._place = study.place_of(cell)
        self._axes = [
            (name, key)
            for name, sweep in study.sweeps.items()
            for key, values in sweep.dimensions.items()
            if self._place in sweep.cells and len(values) > 1
        ]
        self._indicators = telling(NUMERIC, [cell.model])
        self._axis, self._indicator = 0, int("stabilization_time" in self._indicators)
        self._runs: Columns | str = "Loading…"
        self._title, self._means, self._spread = (
            Static(classes="title", markup=False),
            Chart(),
            Chart(),
        )

    def compose(self) -> ComposeResult:
        yield self._title
        yield Horizontal(self._means, self._spread, id="charts")
        yield self.footer()

    def on_mount(self) -> None:
        self._draw()
        self._load()

    @work
    async def _load(self) -> None:
        try:
            self._runs = await in_background(self._cell.read)
        except InputError as error:
            self._runs = printable(error)
        self._draw()

    def action_indicator(self, way: int) -> None:
        self._indicator = (self._indicator + way) % len(self._indicators)
        self._draw()

    def action_axis(self, way: int) -> None:
        self._axis = (self._axis + way) % max(1, len(self._axes))
        self._draw()

    def _draw(self) -> None:
        name = self._indicators[self._indicator]
        sweep = f"  sweep {self._axes[self._axis][0]}" if self._axes else ""
        self._title.update(printable(f"{INDICATORS[name].label}  {self._cell.label}{sweep}"))
        self._draw_means(name)
        if isinstance(self._runs, str):
            self._spread.say(self._runs)
        elif len(values := self._runs[name][~np.isnan(self._runs[name])].astype(float)):
            self._spread.histogram(f"This cell's {len(values):,} runs", short_name(name), values)
        else:
            self._spread.say("No run has a value.")

    def _draw_means(self, indicator: str) -> None:
        if not self._axes:
            self._means.say("This cell is in no sweep that varies a parameter.")
            return
        name, key = self._axes[self._axis]
        dimensions, cells = self._study.sweeps[name].dimensions, self._study.sweeps[name].cells
        grid = np.reshape(cells, [len(values) for values in dimensions.values()])
        rows = np.moveaxis(grid, list(dimensions).index(key), -1).reshape(-1, len(dimensions[key]))
        settings = product(
            *(
                [f"{other}={value_text(value)}" for value in values]
                for other, values in dimensions.items()
                if other != key
            )
        )
        lines = sorted(
            zip(settings, rows.tolist(), strict=True), key=lambda line: self._place not in line[1]
        )
        series = [
            (" ".join(setting), [self._study.cells[place].mean(indicator) for place in row])
            for setting, row in lines[: len(MARKERS)]
        ]
        values = [
            value if isinstance(value, int | float) else value_text(value)
            for value in dimensions[key]
        ]
        some = f", {len(series)} of {len(lines)} lines" if len(lines) > len(series) else ""
        self._means.lines(f"Mean {short_name(indicator)}{some}", key, values, series)
