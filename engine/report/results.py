"""A study's stored runs, as the report reads them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..estimates import Estimate, estimate
from ..measures.curves import compactness_over_time
from ..measures.indicators import NUMERIC
from ..store.manifest import Cell, Manifest
from ..store.read import StoredRun, read_cell, read_run
from .cells import Wanted

IN_LINES = 0.9
"""A run has formed lines if its `line_share` reaches this."""


@dataclass(frozen=True)
class Summary:
    means: dict[str, Estimate]
    formations: Counter[str]
    in_lines: Estimate


class Results:
    """It keeps only summaries, so its memory does not grow with the number of runs."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self._summaries: dict[tuple[str, int], Summary] = {}

    def cell(self, wanted: Wanted) -> Cell:
        found = self.manifest.find(wanted)
        assert found is not None, "a figure uses a cell that is not among its needs"
        return found

    def values(self, cell: Cell, indicator: str) -> NDArray[Any]:
        return read_cell(self.folder, self.manifest.seed, cell, [indicator])[indicator]

    def summary(self, cell: Cell, runs: int | None = None) -> Summary:
        """Of the cell's first `runs` runs, or of all."""
        key = cell.files[0].path, runs or cell.runs
        if key not in self._summaries:
            columns = {
                name: values[:runs]
                for name, values in read_cell(self.folder, self.manifest.seed, cell).items()
            }
            self._summaries[key] = Summary(
                means={name: estimate(columns[name]) for name in NUMERIC},
                formations=Counter(filter(None, columns["formation"].tolist())),
                in_lines=estimate(columns["line_share"] >= IN_LINES),
            )
        return self._summaries[key]

    def run(self, cell: Cell, run: int) -> StoredRun:
        return read_run(self.folder / cell.file_of(run).path, run)

    def runs_where(
        self, cell: Cell, *, with_frames: bool = False, **indicators: object
    ) -> Iterator[StoredRun]:
        """The runs whose indicators have these values, lowest number first."""
        fits = np.arange(cell.runs) < (cell.trajectories if with_frames else cell.runs)
        for name, value in indicators.items():
            fits &= self.values(cell, name) == value
        return (self.run(cell, int(run)) for run in np.flatnonzero(fits))

    def paths(self, cell: Cell, most: int) -> Iterator[tuple[Floats, Floats]]:
        """x and y as (time, bird), for the first runs that kept their frames."""
        for run in range(min(most, cell.trajectories)):
            frames = self.run(cell, run).frames
            yield frames["x"].T, frames["y"].T

    def compactness_curves(self, cell: Cell, most: int) -> Floats:
        """As (run, time)."""
        yardstick = cell.model.yardstick()
        return np.array([compactness_over_time(x, y, yardstick) for x, y in self.paths(cell, most)])
