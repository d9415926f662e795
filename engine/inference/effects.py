"""What depends on what in a study, by contrasts that are fixed before the numbers are seen."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..store.manifest import POINT, Cell
from ..store.results import Results
from ..store.rows import are_numbers, varied
from ..support.arrays import NULLABLE_BOOL, Array, Columns, Flags, Ints, mean_of_known
from ..support.statistics import ALPHA, Estimate, estimate
from .contrasts import Contrast, contrast, holm, paired_difference, pseudo_values, share_starts
from .selection import is_headline, select

_MOST_VALUES, _FEWEST_RUNS = 500_000, 50  # of one indicator, for a whole sweep in memory
_FEWEST_FOR_HALVES, _FEWEST_VALUES = 6, 3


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

    def overall_mean(self, key: str) -> tuple[Estimate, int]:
        """The mean of the cells that have enough values, and how many cells those are."""
        values = self._with_units_last(self.columns()[key])
        rows = values.reshape(-1, values.shape[-1])
        rows = rows[_has_enough(rows)] if len(rows) > 1 else rows
        cells = len(self._cells) if self.sweep.sampled else len(rows)
        if len(rows) <= 1:
            return estimate(rows.ravel()), cells
        return estimate(pseudo_values(rows.astype(float)).mean(axis=0)), cells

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
        others = [key for key in self._dimensions if key != POINT or not self.sweep.sampled]
        for key, column in columns.items():
            values = np.moveaxis(self._with_units_last(column), others.index(dimension), 0)
            values = values.reshape(len(cells), -1, values.shape[-1])  # level, other cell, unit
            order = np.flatnonzero(_has_enough(values).any(axis=1))
            splits = [(order[[level]], order[:1]) for level in range(1, len(order))]
            if are_numbers(self.sweep, dimension):
                splits = [*splits[-1:], *_splits_of_range(order)]
            for ours, theirs in splits:
                sides = [cells[level] for level in ours], [cells[level] for level in theirs]
                if len(self._cells) == len(cells) and len(ours) == len(theirs) == 1:
                    is_paired = share_starts(sides[0][0], sides[1][0])  # as `compare` has it
                    found = contrast(values[ours[0], 0], values[theirs[0], 0], is_paired=is_paired)
                else:
                    found = _averaged_contrast(values[ours], values[theirs])
                yield Effect(self.name, dimension, key, *sides, found)

    def _of_points(self, cells: list[Cell], columns: Columns) -> Iterator[Effect]:
        means = {
            key: mean_of_known(self._with_units_last(column).reshape(-1, len(cells)), 0)
            for key, column in columns.items()
        }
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
        return np.moveaxis(mean_of_known(values, -1), self._dimensions.index(POINT), -1)


def _splits_of_range(order: Ints) -> Iterator[tuple[Ints, Ints]]:
    """The upper half against the lower finds a trend, and the middle against the ends a peak."""
    half, third = len(order) // 2, max(1, len(order) // 3)
    if len(order) >= _FEWEST_FOR_HALVES:
        yield order[-half:], order[:half]
    if len(order) > 2:
        yield order[third:-third], np.r_[order[:third], order[-third:]]


def _has_enough(values: Array) -> Flags:
    """Whether each cell has enough units with a value to tell their spread."""
    return np.asarray((~np.isnan(values)).sum(axis=-1) >= min(_FEWEST_VALUES, values.shape[-1]))


def _averaged_contrast(ours: Array, theirs: Array) -> Contrast:
    """Of (level, other cell, unit) values, over the other cells that have some on both sides."""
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
    """Without those that could not be tested."""
    effects = [one for one in effects if not np.isnan(one.contrast.p)]
    adjusted = holm([one.contrast.p for one in effects])
    return [one._replace(corrected_p=p) for one, p in zip(effects, adjusted, strict=True)]
