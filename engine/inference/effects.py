"""What depends on what in a study, by contrasts that are fixed before the numbers are seen."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..store.manifest import POINT, Cell
from ..store.results import Results
from ..store.rows import are_numbers, varied
from ..support.arrays import NULLABLE_BOOL, Array, Columns, Ints, mean_of_known
from ..support.statistics import ALPHA, Estimate, estimate
from .contrasts import Contrast, contrast, holm, share_starts
from .selection import is_headline, select

_MOST_VALUES, _FEWEST_RUNS = 500_000, 50  # of one indicator, for a whole sweep in memory
_FEWEST_FOR_HALVES = 6


class Effect(NamedTuple):
    """One indicator at some values of a parameter, against that at other values."""

    sweep: str
    parameter: str
    """A dimension of the sweep, or a parameter that it samples."""
    indicator: str
    ours: list[Cell]
    baseline: list[Cell]
    """One cell for each of those values, in their order."""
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
        self.runs = min(self.sweep.runs, max(_FEWEST_RUNS, _MOST_VALUES // len(self._cells)))
        self.tested = [key for key in select(results, name).varying if is_headline(key)]
        self._dimensions = list(self.sweep.dimensions)

    def columns(self) -> Columns:
        columns = {key: np.full((len(self._cells), self.runs), np.nan) for key in self.tested}
        for row, cell in enumerate(self._cells):
            own = self._results.values(cell, self.runs).numbers.columns
            for key in columns.keys() & own.keys():
                columns[key][row] = own[key]
        summaries = (self._results.summary(cell, self.sweep.runs) for cell in self._cells)
        not_shares = {
            key for one in summaries for key, own in one.moments.items() if not own.is_share
        }
        return {
            key: column.reshape(*self.sweep.shape, -1).astype(
                float if key in not_shares else NULLABLE_BOOL
            )
            for key, column in columns.items()
        }

    def overall_mean(self, key: str) -> Estimate:
        return estimate(_by_unit(self._with_units_last(self.columns()[key])))

    def effects(self) -> Iterator[Effect]:
        """For each parameter and indicator, in the order in which a reader should hear of them."""
        columns = self.columns() if len(self._cells) > 1 else {}
        grid = np.arange(len(self._cells)).reshape(self.sweep.shape)
        for dimension in (key for key in self._dimensions if key in varied(self.sweep)):
            axis = self._dimensions.index(dimension)
            cells = [
                self._cells[index]
                for index in np.moveaxis(grid, axis, -1).reshape(-1, grid.shape[axis])[0]
            ]
            if dimension == POINT:
                yield from self._of_points(cells, columns)
            else:
                yield from self._of_levels(dimension, cells, columns)

    def _of_levels(self, dimension: str, cells: list[Cell], columns: Columns) -> Iterator[Effect]:
        axis, order = self._dimensions.index(dimension), np.arange(len(cells))
        if are_numbers(self.sweep, dimension):
            splits = [(order[-1:], order[:1]), *_splits_of_range(order)]
        else:
            splits = [(order[[level]], order[:1]) for level in order[1:]]
        for key, column in columns.items():
            for split in splits:
                ours, theirs = (
                    self._with_units_last(_mean_over(column.take(own, axis), axis)) for own in split
                )
                sides = [[cells[level] for level in own] for own in split]
                # One cell against another is the contrast that `compare` gives.
                are_two_cells = len(self._cells) == len(cells) and len(np.r_[split]) == 2
                is_paired = not are_two_cells or share_starts(sides[0][0], sides[1][0])
                if is_paired:
                    ours, theirs = ours + 0 * theirs, theirs + 0 * ours
                found = contrast(_by_unit(ours), _by_unit(theirs), is_paired=is_paired)
                yield Effect(self.name, dimension, key, sides[0], sides[1], found)

    def _of_points(self, cells: list[Cell], columns: Columns) -> Iterator[Effect]:
        means = {key: _by_unit(self._with_units_last(column)) for key, column in columns.items()}
        for parameter in self.sweep.sampled:
            values = np.array([cell.parameters[parameter] for cell in cells])
            order = np.argsort(values, kind="stable")
            for key, own in means.items():
                for ours, theirs in _splits_of_range(order):
                    found = contrast(own[ours], own[theirs], is_paired=False)
                    yield Effect(
                        self.name,
                        parameter,
                        key,
                        [cells[i] for i in ours],
                        [cells[i] for i in theirs],
                        found,
                    )

    def _with_units_last(self, values: Array) -> Array:
        if not self.sweep.sampled:
            return values
        return np.moveaxis(_mean_over(values, -1)[..., 0], self._dimensions.index(POINT), -1)


def _splits_of_range(order: Ints) -> Iterator[tuple[Ints, Ints]]:
    """The upper half against the lower finds a trend, and the middle against the ends a peak."""
    half, third = len(order) // 2, max(1, len(order) // 3)
    if len(order) >= _FEWEST_FOR_HALVES:
        yield order[-half:], order[:half]
    if len(order) > 2:
        yield order[third:-third], np.r_[order[:third], order[-third:]]


def _mean_over(values: Array, axis: int) -> Array:
    """It keeps the axis. A single value keeps its type, which tells that it is true or false."""
    return values if values.shape[axis] == 1 else np.expand_dims(mean_of_known(values, axis), axis)


def _by_unit(values: Array) -> Array:
    return np.asarray(_mean_over(values.reshape(-1, values.shape[-1]), 0)[0])


def corrected(effects: list[Effect]) -> list[Effect]:
    """Without those that could not be tested."""
    effects = [one for one in effects if not np.isnan(one.contrast.p)]
    adjusted = holm([one.contrast.p for one in effects])
    return [one._replace(corrected_p=p) for one, p in zip(effects, adjusted, strict=True)]
