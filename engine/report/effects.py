"""What depends on what in a study, by contrasts that are fixed before the numbers are seen."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ..indicators.kernels.shapes import is_headline
from ..indicators.summary import Values
from ..inference.contrasts import Contrast, contrast, holm, paired_difference, pseudo_values
from ..store.manifest import Cell
from ..store.results import Results
from ..store.rows import are_numbers, varied
from ..support.arrays import NULLABLE_BOOL, Array, Columns, Flags, Ints, mean_of_known
from ..support.statistics import ALPHA, Estimate, estimate
from .selection import select

_MOST_VALUES, _FEWEST_RUNS = 500_000, 50  # of one indicator, for a whole sweep in memory
_FEWEST_FOR_HALVES, _FEWEST_VALUES = 6, 3


class Levels(NamedTuple):
    """Some values of a parameter, in their order, and a cell that has the first of them."""

    values: Sequence[Any]
    cell: Cell


class Effect(NamedTuple):
    """One indicator at some values of a parameter, against that at other values."""

    sweep: str
    parameter: str
    """A dimension of the sweep, or a parameter that it samples."""
    indicator: str
    ours: Levels
    baseline: Levels
    contrast: Contrast
    corrected_p: float = np.nan

    @property
    def is_clear(self) -> bool:
        return self.corrected_p <= ALPHA


class SweepValues:
    """The numbers that a study asks of a sweep, with its independent units on the last axis.

    Those are its runs, as run r of each cell has the same seed, or else its sampled points.
    """

    def __init__(self, results: Results, name: str) -> None:
        self.name, self.sweep = name, results.manifest.sweeps[name]
        self._results, self._cells = results, results.cells_of(name)
        units = self.sweep.points if self.sweep.has_points else self.sweep.runs
        self.units = min(units, max(_FEWEST_RUNS, _MOST_VALUES // len(self._cells)))
        self.tested = [key for key in select(results, name).varying if is_headline(key)]
        self._dimensions = list(self.sweep.dimensions)

    def of_cell(self, cell: Cell) -> Values:
        """A cell's numbers, with a row for each unit."""
        if not self.sweep.has_points:
            return self._results.values(cell, self.units).numbers
        return self._results.values(
            cell, self.sweep.runs // self.sweep.points * self.units
        ).by_point()

    def columns(self) -> Columns:
        columns = {key: np.full((len(self._cells), self.units), np.nan) for key in self.tested}
        for row, cell in enumerate(self._cells):
            of_cell = self.of_cell(cell).columns
            for key in columns.keys() & of_cell.keys():
                columns[key][row] = of_cell[key]
        summaries = (self._results.summary(cell, self.sweep.runs) for cell in self._cells)
        not_shares = {
            key
            for summary in summaries
            for key, moments in summary.moments.items()
            if not moments.is_share
        }
        return {
            key: column.reshape(*self.sweep.shape, -1).astype(
                float if key in not_shares else NULLABLE_BOOL
            )
            for key, column in columns.items()
        }

    def by_point(self) -> Columns:
        """The sampled parameters, and each point's numbers as means over the sweep's cells."""
        points = self.of_cell(self._cells[0]).points
        means = {
            key: mean_of_known(column.reshape(-1, self.units), 0)
            for key, column in self.columns().items()
        }
        return means | {name: points[name] for name in self.sweep.sampled}

    def overall_mean(self, key: str) -> tuple[Estimate, int]:
        """The mean of the cells that have enough values, and how many cells those are."""
        rows = self.columns()[key].reshape(-1, self.units)
        rows = rows[_has_enough(rows)] if len(rows) > 1 else rows
        if len(rows) <= 1:
            return estimate(rows.ravel()), len(rows)
        return estimate(pseudo_values(rows.astype(float)).mean(axis=0)), len(rows)

    def effects(self) -> Iterator[Effect]:
        """The effects of each parameter on each indicator, in the order that a reader needs."""
        columns = self.columns() if len(self._cells) > 1 else {}
        grid = np.arange(len(self._cells)).reshape(self.sweep.shape)
        for dimension in (key for key in self._dimensions if key in varied(self.sweep)):
            axis = self._dimensions.index(dimension)
            cells = [
                self._cells[index]
                for index in np.moveaxis(grid, axis, -1).reshape(-1, grid.shape[axis])[0]
            ]
            yield from self._of_levels(dimension, cells, columns)
        if self.sweep.has_points:
            yield from self._of_points()

    def _of_levels(self, dimension: str, cells: list[Cell], columns: Columns) -> Iterator[Effect]:
        levels = self.sweep.dimensions[dimension]
        for key, column in columns.items():
            values = np.moveaxis(column, self._dimensions.index(dimension), 0)
            values = values.reshape(len(cells), -1, values.shape[-1])  # level, other cell, unit
            order = np.flatnonzero(_has_enough(values).any(axis=1))
            splits = [(order[[level]], order[:1]) for level in range(1, len(order))]
            if are_numbers(self.sweep, dimension):
                splits = [*splits[-1:], *_splits_of_range(order)]
            for ours, theirs in splits:
                our_levels, their_levels = (
                    Levels([levels[level] for level in side], cells[side[0]])
                    for side in (ours, theirs)
                )
                if len(self._cells) == len(cells) and len(ours) == len(theirs) == 1:
                    # Paired as `compare` has it.
                    is_paired = our_levels.cell.shares_starts_with(their_levels.cell)
                    found = contrast(values[ours[0], 0], values[theirs[0], 0], is_paired=is_paired)
                else:
                    found = _averaged_contrast(values[ours], values[theirs])
                yield Effect(self.name, dimension, key, our_levels, their_levels, found)

    def _of_points(self) -> Iterator[Effect]:
        columns = self.by_point()
        for parameter in self.sweep.sampled:
            splits = list(_splits_of_range(np.argsort(columns[parameter], kind="stable")))
            for key, (ours, theirs) in product(self.tested, splits):
                found = contrast(columns[key][ours], columns[key][theirs], is_paired=False)
                our_levels, their_levels = (
                    Levels(columns[parameter][side[[0, -1]]].tolist(), self._cells[0])
                    for side in (ours, theirs)
                )
                yield Effect(self.name, parameter, key, our_levels, their_levels, found)


def _splits_of_range(order: Ints) -> Iterator[tuple[Ints, Ints]]:
    """The sides to contrast: upper and lower half for a trend, and middle and ends for a peak."""
    half, third = len(order) // 2, max(1, len(order) // 3)
    if len(order) >= _FEWEST_FOR_HALVES:
        yield order[-half:], order[:half]
    if len(order) > 2:
        yield order[third:-third], np.r_[order[:third], order[-third:]]


def _has_enough(values: Array) -> Flags:
    """Whether each cell has enough units with a value to tell their spread."""
    return np.asarray((~np.isnan(values)).sum(axis=-1) >= min(_FEWEST_VALUES, values.shape[-1]))


def _averaged_contrast(ours: Array, theirs: Array) -> Contrast:
    """The contrast of (level, other cell, unit) values, over the cells with some on both sides."""
    is_shared = _has_enough(ours).any(axis=0) & _has_enough(theirs).any(axis=0)
    sides, runs = [], ours.shape[-1]
    for values in (ours[:, is_shared].astype(float), theirs[:, is_shared].astype(float)):
        values[~_has_enough(values)] = np.nan
        runs = min(runs, int((~np.isnan(values)).any(axis=(0, 1)).sum()))
        sides.append(mean_of_known(mean_of_known(pseudo_values(values), 0), 0))
    if runs < 2:
        return contrast(sides[0][:0], sides[1][:0], is_paired=True)
    return Contrast(
        estimate(sides[0]), estimate(sides[1]), *paired_difference(sides[0], sides[1], runs)
    )


def corrected(effects: list[Effect]) -> list[Effect]:
    """The effects with Holm's corrected p, without those that could not be tested."""
    effects = [effect for effect in effects if not np.isnan(effect.contrast.p)]
    adjusted = holm([effect.contrast.p for effect in effects])
    return [effect._replace(corrected_p=p) for effect, p in zip(effects, adjusted, strict=True)]


def contrast_of_cells(
    results: Results, cell: Cell, baseline: Cell, name: str, runs: slice = slice(None)
) -> Contrast:
    ours, theirs = (results.values(side).numbers.columns[name][runs] for side in (cell, baseline))
    return contrast(ours, theirs, is_paired=cell.shares_starts_with(baseline))


def best_of(
    results: Results, cells: Sequence[Cell], name: str, runs: int | None = None
) -> tuple[Cell, slice]:
    """The cell with the greatest mean in the first half of the runs, and the other half.

    The greatest of many means is partly luck, so only the other runs give a fair estimate of it.
    """
    half = max(1, (runs or min(cell.runs for cell in cells)) // 2)
    means = [results.summary(cell, half).average(name) for cell in cells]
    return cells[int(np.argmax(np.nan_to_num(means, nan=-np.inf)))], slice(half, None)
