"""Plots any value over the cells of a sweep: as lines, or where there are many, as a heat map."""

import textwrap
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from ...estimates import Estimate
from ...labels import value_text
from ...store.manifest import Cell, Manifest
from ..wording import setting
from .style import PALE, SERIES, margins

_MOST_TICKS = 8
_MOST_ROW_LABELS = 14


class Grid:
    """A sweep's cells with one parameter along x, and a row for each combination of the rest."""

    def __init__(self, manifest: Manifest, name: str) -> None:
        sweep = manifest.sweeps[name]
        varied = {key: values for key, values in sweep.dimensions.items() if len(values) > 1}
        places = np.reshape(sweep.cells, [len(values) for values in varied.values()])
        for axis, (key, values) in enumerate(varied.items()):
            if _are_numbers(values):
                places, varied[key] = places.take(np.argsort(values), axis), sorted(values)
        # Names vary slowest, and the longest list of numbers runs along x.
        *self.others, self.key = keys = sorted(
            varied, key=lambda key: (_are_numbers(varied[key]), len(varied[key]))
        )
        places = places.transpose([list(varied).index(key) for key in keys])
        self.values, self.numeric = varied[self.key], _are_numbers(varied[self.key])
        self.rows = [
            [manifest.cells[index] for index in row] for row in places.reshape(-1, len(self.values))
        ]
        self.row_values = list(product(*(varied[key] for key in self.others)))
        self.is_heat_map = len(self.rows) > len(SERIES)

    def plot(
        self, axes: Axes, title: str, value: Callable[[Cell], Estimate], *, percent: bool
    ) -> None:
        table = [[value(cell) for cell in row] for row in self.rows]
        axes.set_xlabel(self._axis_name(self.key))
        if self.is_heat_map:
            self._heat_map(axes, title, table, percent)
        else:
            self._lines(axes, title, table, percent)

    def _axis_name(self, key: str, *, short: bool = False) -> str:
        meaning, symbol, unit = self.rows[0][0].model.describe(key)
        words = [symbol or key] if short else ["Model" if key == "model" else meaning, symbol]
        return " ".join(filter(None, [*words, unit and f"({unit})"]))

    def positions(self) -> list[float]:
        return self.values if self.numeric else list(range(len(self.values)))

    def _lines(self, axes: Axes, title: str, table: list[list[Estimate]], percent: bool) -> None:
        for place, (row, means, (colour, marker)) in enumerate(
            zip(self.rows, table, SERIES, strict=False)
        ):
            shift = 0 if self.numeric else 0.1 * (place - (len(table) - 1) / 2)
            axes.errorbar(
                np.add(self.positions(), shift),
                [mean.mean for mean in means],
                margins(means),
                color=colour,
                marker=marker,
                linestyle="-" if self.numeric else "",
                elinewidth=0.8,
                label=", ".join(setting(row[0].model, key) for key in self.others),
            )
        if not self.numeric or len(self.values) <= 3:
            _label_x(axes, self.positions(), self.values)
        if not self.numeric:
            axes.margins(x=0.2)
        axes.axhline(0, color=PALE, linewidth=0.5, zorder=0)  # so that no difference is magnified
        if all(mean.mean == 0 for means in table for mean in means):
            axes.set_ylim(-0.05, 1)
        axes.set_ylabel(textwrap.fill(title, 22))
        if percent:
            axes.yaxis.set_major_formatter(PercentFormatter(1))

    def _heat_map(self, axes: Axes, title: str, table: list[list[Estimate]], percent: bool) -> None:
        means = [[mean.mean for mean in row] for row in table]
        image = axes.imshow(
            means, aspect="auto", origin="lower", cmap="viridis", interpolation="none"
        )
        axes.figure.colorbar(image, ax=axes, format=PercentFormatter(1) if percent else None)
        _label_x(axes, list(range(len(self.values))), self.values)
        shown = range(0, len(self.rows), -(-len(self.rows) // _MOST_ROW_LABELS))
        axes.set_yticks(shown, [", ".join(map(value_text, self.row_values[row])) for row in shown])
        axes.set(
            title=title,
            ylabel=", ".join(
                self._axis_name(key, short=len(self.others) > 1) for key in self.others
            ),
        )


def _label_x(axes: Axes, positions: list[float], values: list[Any]) -> None:
    every = -(-len(values) // _MOST_TICKS)
    labels = [value_text(value) for value in values[::every]]
    crowded = len("".join(labels)) > 20
    axes.set_xticks(
        positions[::every], labels, rotation=45 * crowded, ha="right" if crowded else "center"
    )


def _are_numbers(values: list[Any]) -> bool:
    return all(isinstance(value, int | float) for value in values)
