"""A study's results, as the Python calls, the report and the terminal all read them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..core.run import Run
from ..core.variables import Variables, merge_variables
from ..indicators.summary import Runs, Summary, Values, possible_values
from ..support.arrays import Array, Columns
from ..support.inputs import InputError, error_context
from ..support.statistics import Estimate
from .cells import StoredCell
from .discover import study_at
from .lookup import default_cell, find_cell
from .manifest import Cell, Manifest
from .points import StoredPoint, point_conditions

_RUNS_KEPT = 100_000

CellQuery = Mapping[str, Any]
"""Parameters by their names."""


class Results:
    """A study's results. To bound memory, it keeps every summary but only a few cells' values."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self._summaries: dict[tuple[int, int], Summary] = {}
        self._latest: StoredCell | None = None
        cells = {id(cell): cell for cell in manifest.cells}
        room = max(1, _RUNS_KEPT // max(cell.runs for cell in manifest.cells))
        self._cached_values = lru_cache(room)(
            lambda key: self.stored(cells[key]).values(with_shares=manifest.has_shares)
        )

    @classmethod
    def open(cls, folder: Path) -> Self:
        """The results that were last finished in a study's folder."""
        if (manifest := study_at(folder).finished) is None:
            raise InputError(f"{folder}: the workflow has not finished this study.")
        return cls(folder, manifest)

    def only(self, cells: Sequence[Cell], sweep: str = "") -> Self:
        """These results as if the study had just these cells, or just this sweep."""
        manifest, sweeps = self.manifest, {}
        if sweep:
            cells = self.cells_of(sweep)
            sweeps[sweep] = manifest.sweeps[sweep].model_copy(
                update={"cells": list(range(len(cells)))}
            )
        part = copy(self)  # so that it shares the caches
        part.manifest = manifest.model_copy(update={"cells": list(cells), "sweeps": sweeps})
        return part

    def find(self, wanted: CellQuery) -> Cell | None:
        """The cell with these parameters and the others at their defaults, but for `steps`."""
        return default_cell(self.manifest, wanted, any_steps=True)

    def find_exactly(self, wanted: CellQuery) -> Cell | None:
        return default_cell(self.manifest, wanted, any_steps=False)

    def cell(self, wanted: CellQuery) -> Cell:
        found = self.find(wanted)
        assert found is not None, "a figure uses a cell that is not among its needs"
        return found

    def cells_of(self, sweep: str) -> list[Cell]:
        return [self.manifest.cells[index] for index in self.manifest.sweeps[sweep].cells]

    def stored(self, cell: Cell) -> StoredCell:
        if self._latest is None or self._latest.cell is not cell:
            self._latest = StoredCell(self.folder, cell)
        return self._latest

    def values(self, cell: Cell, runs: int | None = None) -> Values:
        """The single values of the cell's first `runs` runs, or of all."""
        return self._cached_values(id(cell))[:runs]

    def runs(self, cell: Cell) -> Runs:
        stored = StoredCell(self.folder, cell)
        final_states = cache(partial(stored.final_states, cell.files))
        return Runs(cell.setup, cell.seed, self.values(cell), final_states, stored.run)

    def columns(self, cell: Cell, runs: int | None = None) -> Columns:
        return self.values(cell, runs).columns

    def column(self, cell: Cell, name: str) -> Array:
        return self.columns(cell)[name]

    def summary(self, cell: Cell, runs: int | None = None) -> Summary:
        key = id(cell), runs or cell.runs
        if key not in self._summaries:
            self._summaries[key] = self.values(cell, runs).summary()
        return self._summaries[key]

    def mean(self, cell: Cell, name: str, runs: int | None = None) -> Estimate:
        """A number's mean, with an interval that holds no impossible value."""
        mean = self.summary(cell, runs).mean(name)
        seen = self.values(cell).numbers.columns[name] if mean.low < 0 <= mean.mean else None
        return mean.within(possible_values(name, cell.setup, seen))

    def informative_variables(self, cells: list[Cell], runs: int | None = None) -> Variables:
        """The numbers that say something of at least one of these cells."""
        summaries = [self.summary(cell, runs) for cell in cells]
        telling = {name for summary in summaries for name in summary.shown}
        variables = merge_variables(summary.variables for summary in summaries)
        return {name: variable for name, variable in variables.items() if name in telling}

    def run(self, cell: Cell, run: int) -> Run:
        return self.stored(cell).run(run)

    def runs_where(
        self, cell: Cell, *, with_frames: bool = False, **wanted: object
    ) -> Iterator[Run]:
        """The runs whose indicators have these values, lowest number first."""
        stored = self.stored(cell)
        fits = np.arange(cell.runs) < (cell.trajectories if with_frames else cell.runs)
        for name, value in wanted.items():
            fits &= self.column(cell, name) == value
        return map(stored.run if with_frames else stored.final_state, np.flatnonzero(fits).tolist())

    def with_frames(self, cell: Cell, most: int) -> Iterator[Run]:
        return map(self.stored(cell).run, range(min(most, cell.trajectories)))


def find_stored(folder: Path, parameters: CellQuery) -> StoredCell:
    """A cell of the results that were last finished, or else of an unfinished workflow."""
    study = study_at(folder)
    *others, last = filter(None, (study.finished, study.plan))
    for manifest in others:
        with suppress(InputError):
            return find_in(folder, manifest, parameters)
    with error_context(folder):
        return find_in(folder, last, parameters)


def find_in(folder: Path, manifest: Manifest, parameters: CellQuery) -> StoredCell:
    """A cell, or one point of a design if the parameters pick one."""
    stored = StoredCell(folder, find_cell(manifest, parameters))
    conditions = point_conditions(stored.cell, parameters)
    return StoredPoint.find(stored, conditions) if conditions else stored
