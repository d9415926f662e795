"""A study's stored runs, as the report reads them."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ..core.run import Run
from ..core.variables import Variables, merge_variables
from ..indicators.summary import Summary
from ..store.cells import StoredCell
from ..store.lookup import default_cell
from ..store.manifest import Cell, Manifest
from ..support.arrays import Array, Columns
from ..support.statistics import Estimate, estimate

IN_LINES = 0.9
"""A run has formed lines if its `line_share` reaches this."""

_RUNS_KEPT = 100_000

CellQuery = Mapping[str, Any]


class Results:
    """It keeps summaries, and the values of only a few cells, so its memory is bounded."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self._summaries: dict[tuple[str, int], tuple[Summary, Estimate]] = {}
        self._latest: StoredCell | None = None
        cells = {cell.files[0].path: cell for cell in manifest.cells}
        room = max(1, _RUNS_KEPT // max(cell.runs for cell in manifest.cells))
        self._values = lru_cache(room)(lambda path: self.stored(cells[path]).values())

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

    def values(self, cell: Cell, name: str) -> Array:
        return self.columns(cell)[name]

    def columns(self, cell: Cell, runs: int | None = None) -> Columns:
        return self._values(cell.files[0].path).first(runs).columns

    def summary(self, cell: Cell, runs: int | None = None) -> Summary:
        """Of the cell's first `runs` runs, or of all."""
        return self._summed_up(cell, runs)[0]

    def in_lines(self, cell: Cell) -> Estimate:
        return self._summed_up(cell, None)[1]

    def _summed_up(self, cell: Cell, runs: int | None) -> tuple[Summary, Estimate]:
        key = cell.files[0].path, runs or cell.runs
        if key not in self._summaries:
            values = self._values(key[0]).first(runs)
            shares = values.columns["line_share"]
            self._summaries[key] = values.summary(), estimate(shares[~np.isnan(shares)] >= IN_LINES)
        return self._summaries[key]

    def shown(self, cells: list[Cell], runs: int | None = None) -> Variables:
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
            fits &= self.values(cell, name) == value
        return map(stored.run if with_frames else stored.final_state, np.flatnonzero(fits).tolist())

    def with_frames(self, cell: Cell, most: int) -> Iterator[Run]:
        return map(self.stored(cell).run, range(min(most, cell.trajectories)))
