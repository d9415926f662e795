"""Plots a value over a sweep's cells: as lines, or as a heat map if there would be too many."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage

from ...core.labels import value_text
from ...core.variables import Variable
from ...core.wording import axis_name, setting, shortened
from ...store.manifest import CASE, Cell, Manifest, Sweep
from ...store.rows import are_numbers, rows_along, varied
from ...support.statistics import Estimate
from .style import PALE, SERIES, legible, margins, series, ticks_for

_MOST_TICKS, _LONGEST_TICK = 7, 24
_MOST_ROW_LABELS, _MOST_WORDS = 20, 12


def case_texts(manifest: Manifest, name: str) -> list[str]:
    sweep = manifest.sweeps[name]
    cells = rows_along(sweep, CASE)[0].cells if CASE in sweep.dimensions else []
    return [settings_text(sweep, manifest.cells[index], [CASE]) for index in cells]


def settings_text(sweep: Sweep, cell: Cell, dimensions: list[str]) -> str:
    """The parameter values that the dimensions set in a cell. A case expands to its parameters."""
    names = [name for key in dimensions for name in sweep.along.get(key, [key])]
    return ", ".join(setting(cell.setup, name) for name in names if name in cell.parameters)


class Grid:
    """A sweep's cells with one dimension along x, and a row for each combination of the rest."""

    def __init__(self, manifest: Manifest, name: str) -> None:
        self.sweep = sweep = manifest.sweeps[name]
        *self.others, self.key = keys = varied(sweep)
        rows = rows_along(sweep, self.key)
        self.rows = [[manifest.cells[index] for index in row.cells] for row in rows]
        self._fixed = [row.fixed for row in rows]
        self.values, self.numeric = sweep.dimensions[self.key], are_numbers(sweep, self.key)
        is_plane = len(keys) == 2 and all(are_numbers(sweep, key) for key in keys)
        self.is_heat_map = len(self.rows) > (2 if is_plane else len(SERIES))

    @property
    def sheet_shape(self) -> tuple[int, float]:
        """The columns and the height of a row, with room for slanted labels."""
        labelled = min(len(self.rows), _MOST_ROW_LABELS)
        columns, height = (2, max(2.1, 0.8 + 0.115 * labelled)) if self.is_heat_map else (3, 1.95)
        longest = max(map(len, self._x_labels())) * self._are_slanted
        return (2 if longest > 12 else columns), height + 0.045 * longest

    def plot(
        self,
        variable: Variable,
        value: Callable[[Cell], Estimate],
        axes: Axes,
        *,
        is_share: bool = False,
    ) -> None:
        table = [[value(cell) for cell in row] for row in self.rows]
        if not self.is_heat_map:
            self._lines(axes, variable, table)
            return
        means = np.array([[mean.mean for mean in row] for row in table])
        limits = (0, 1) if is_share else legible(np.nanmin(means), np.nanmax(means))
        image = self.heat_map(axes, variable.label, means, cmap="viridis", clim=limits)
        axes.figure.colorbar(image, ax=axes, format=ticks_for(variable.format))

    def positions(self) -> list[float]:
        return self.values if self.numeric else list(range(len(self.values)))

    def heat_map(self, axes: Axes, title: str, values: Any, **colours: Any) -> AxesImage:
        image = axes.imshow(values, aspect="auto", origin="lower", interpolation="none", **colours)
        self._label_x(axes, list(range(len(self.values))))
        shown = range(0, len(self.rows), -(-len(self.rows) // _MOST_ROW_LABELS))
        axes.set_yticks(shown, [self._tick(row, 0, self.others) for row in shown])
        names = (self._axis_name(key, short=len(self.others) > 1) for key in self.others)
        axes.set(title=title, ylabel=", ".join(names), xlabel=self._axis_name(self.key))
        return image

    def _lines(self, axes: Axes, variable: Variable, table: list[list[Estimate]]) -> None:
        for index, (row, means) in enumerate(zip(self.rows, table, strict=True)):
            shift = 0 if self.numeric else 0.1 * (index - (len(table) - 1) / 2)
            style: dict[str, Any] = series(index) | ({} if self.numeric else {"linestyle": ""})
            axes.errorbar(
                np.add(self.positions(), shift),
                [mean.mean for mean in means],
                margins(means),
                elinewidth=0.8,
                label=settings_text(self.sweep, row[0], self.others),
                **style,
            )
        if not self.numeric or len(self.values) <= 3:
            self._label_x(axes, self.positions())
        if not self.numeric:
            axes.set_xlim(-0.5, len(self.values) - 0.5)
        axes.axhline(0, color=PALE, linewidth=0.5, zorder=0)  # keeps 0 in view, for a fair scale
        if all(mean.mean == 0 for means in table for mean in means):
            axes.set_ylim(-0.05, 1)
        axes.set(xlabel=self._axis_name(self.key), ylabel=variable.label)
        axes.yaxis.set_major_formatter(ticks_for(variable.format))

    def _axis_name(self, key: str, *, short: bool = False) -> str:
        setups = [cell.setup for row in self.rows for cell in row]
        if self._is_numbered(key):
            return "Case"
        names = self.sweep.along.get(key, [key])
        owners = {
            name: next(setup for setup in setups if name in setup.parameters) for name in names
        }
        return ", ".join(
            axis_name(owners[name], name, short=short or len(names) > 1) for name in names
        )

    def _is_numbered(self, key: str) -> bool:
        """Cases of many parameters go by their numbers, which the report lists."""
        return key == CASE and len(self.sweep.along[key]) > 2

    def _tick(self, row: int, column: int, dimensions: list[str]) -> str:
        cell, words = self.rows[row][column], []
        for key in dimensions:
            if self._is_numbered(key):
                words.append(str(self.values[column] if key == self.key else self._fixed[row][key]))
            else:
                names = self.sweep.along.get(key, [key])
                words += (value_text(cell.parameters.get(name, "–")) for name in names)
        return ", ".join(words)

    @property
    def _every(self) -> int:
        return -(-len(self.values) // (_MOST_TICKS if self.numeric else _MOST_WORDS))

    def _x_labels(self) -> list[str]:
        ticks = (
            self._tick(0, column, [self.key]) for column in range(0, len(self.values), self._every)
        )
        return [shortened(tick, _LONGEST_TICK) for tick in ticks]

    @property
    def _are_slanted(self) -> bool:
        labels = self._x_labels()
        is_labelled = self.is_heat_map or not self.numeric or len(self.values) <= 3
        return is_labelled and len(labels) * max(map(len, labels)) > 22

    def _label_x(self, axes: Axes, positions: list[float]) -> None:
        slant: dict[str, Any] = (
            {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if self._are_slanted else {}
        )
        axes.set_xticks(positions[:: self._every], self._x_labels(), **slant)
