"""Simulates stored runs again, and compares them exactly."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .runs import all_frames, fly_run, outcomes, tracks
from .store.discover import Collection
from .store.manifest import Cell, RunFile
from .store.read import StoredRun, read_outcomes, read_planned, read_run


def sample(runs: range, size: int | None) -> list[int]:
    """Up to `size` runs, evenly spread from the first to the last. With None, all of them."""
    count = len(runs) if size is None else min(size, len(runs))
    return [runs[place] for place in np.linspace(0, len(runs) - 1, count).round().astype(int)]


@dataclass(frozen=True)
class Checker:
    """For one run file. In a study, it must also hold what the manifest says."""

    path: Path
    planned: tuple[Path, int, Cell, RunFile] | None = None

    def runs(self) -> range:
        if self.planned:
            return read_planned(*self.planned, [])[0].runs
        return read_outcomes(self.path, [])[0].runs

    def differences(self, run: int) -> list[str]:
        stored = read_run(self.path, run)
        lost = self.planned and run < self.planned[2].trajectories and not stored.frames
        return (["x", "y"] if lost else []) + differences(stored)


def checkers(found: Collection) -> list[Checker]:
    if found.manifest is None:
        return [Checker(path) for path in found.current]
    return [
        Checker(found.folder / file.path, (found.folder, found.manifest.seed, cell, file))
        for cell, file in found.manifest.run_files()
        if found.finished or (found.folder / file.path).exists()
    ]


def differences(stored: StoredRun) -> list[str]:
    """The variables whose stored values today's code does not give."""
    model = stored.header.model
    flight = fly_run(model, stored.header.seed, stored.run, keep_frames=bool(stored.frames))
    fresh = {name: values[0] for name, values in outcomes(model, [flight]).items()}
    if stored.frames:
        fresh |= {name: all_frames(track, model.steps) for name, track in tracks(flight).items()}
    return [
        name
        for name, values in (stored.frames | stored.outcome).items()
        if not np.array_equal(values, fresh.get(name, ()), equal_nan=values.dtype.kind == "f")
    ]
