"""Cuts each cell's runs into files, and takes those that are already stored."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..core.setup import WINDOW, Setup
from ..core.variables import Variables
from ..models.base import Model
from ..plugins.revisions import Revisions
from ..store import layout, names
from ..store.manifest import Cell, Manifest, RunFile, Sweep, stored_indicators
from ..support.inputs import InputError, error_context
from .resolve import CellRequest, Study, flights_key

MAX_RUN_FILES = 200_000
_MAX_RUNS = 20_000_000
_SIZES = (1000, 500, 200, 100, 50, 20, 10, 5, 2, 1)
_SECONDS_PER_FILE = 20
_MOST_FILES_IN_A_CELL = 1000


class _Size(NamedTuple):
    runs: int
    with_frames: int
    runs_per_file: int


def planned_manifest(study: Study, folder: Path, revisions: Revisions) -> Manifest:
    cells, indicators = study.cells, revisions.variables([*study.indicators, *study.for_real_birds])
    only_for_real_birds = [one.name for one in study.for_real_birds]
    stored_by = partial(stored_indicators, indicators, only_for_real_birds)
    _require_at_most(study, sum(one.runs for one in cells.values()), _MAX_RUNS, "runs")
    files = sum(-(-one.runs // runs_per_file(one.model, one.runs)) for one in cells.values())
    _require_at_most(study, files, MAX_RUN_FILES, "run files")
    indices = {key: index for index, key in enumerate(cells)}
    models = {one.model.model: one.model.setup.description for one in cells.values()}
    has_windows = any(one.window != 1 for one in cells.values())
    # Cells that differ only in their window take their runs from the same files.
    sharing: dict[str, list[CellRequest]] = {}
    for (key, _), request in cells.items():
        sharing.setdefault(key, []).append(request)

    def listing_window(setup: Setup) -> Setup:
        listed = {WINDOW: setup.window} if has_windows else {}
        return replace(setup, parameters=setup.parameters | listed)

    def simulated(key: str, request: CellRequest) -> Cell:
        model, seed, window, runs, _ = request
        name = names.cell_folder(model.setup, seed, revisions.model(model.model))
        most = max(one.runs for one in sharing[key])
        with_frames = max(one.with_frames for one in sharing[key])
        setup = listing_window(replace(model.setup, window=window))
        size = _Size(most, with_frames, runs_per_file(model, most))
        return _cell(name, setup, seed, runs, size, folder, stored_by(setup))

    with error_context(study.path):
        observed = [tracks.cell(folder, study.seed) for tracks in study.tracks]
    return Manifest(
        name=study.name,
        seed=study.seed,
        overrides=study.overrides,
        plugins=list(study.plugins),
        models=models | {setup.model: setup.description for _, setup, _ in observed},
        revisions={name: revisions.model(name) for name in models},
        indicators=indicators,
        named_indicators=study.named_indicators,
        chapters=study.chapters,
        only_for_real_birds=only_for_real_birds,
        track_settings={tracks.name: tracks.settings for tracks in study.tracks},
        sweeps={
            name: Sweep(
                dimensions=sweep.dimensions,
                runs=sweep.sampling.runs,
                cells=[
                    indices[flights_key(*cell), sweep.sampling.window] for cell in sweep.cells()
                ],
                along=sweep.along,
            )
            for name, sweep in study.sweeps.items()
        },
        cells=[
            *(simulated(key, request) for (key, _), request in cells.items()),
            *(
                _cell(
                    name, listing_window(setup), seed, 1, _Size(1, 1, 1), folder, stored_by(setup)
                )
                for name, setup, seed in observed
            ),
        ],
    )


def runs_per_file(model: Model, runs: int) -> int:
    """So that a slow cell uses every core, and a kill loses little. No clock has a say in it."""
    quick = [size for size in _SIZES if size * model.seconds_per_run() <= _SECONDS_PER_FILE]
    few = min(size for size in _SIZES if size * _MOST_FILES_IN_A_CELL >= runs)
    return max([*quick, few])


def _require_at_most(study: Study, count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(
            f"{study.path}: that makes {count:,} {what}, but a study may have at most {most:,}. "
            "Use fewer runs or cells."
        )


def _cell(
    name: str, setup: Setup, seed: int, count: int, size: _Size, folder: Path, indicators: Variables
) -> Cell:
    """A cell of the first `count` runs in the run files of the folder `name`."""
    files = [
        RunFile(
            path=path,
            first=runs[0],
            last=runs[-1],
            frames=_kept(runs, size),
            measures=names.measure_file(name, runs, indicators, setup),
        )
        for path, held in _cover(folder, name, size)
        if (runs := held[: max(0, count - held.start)])
    ]
    return Cell.of(setup, seed, files)


def _kept(runs: range, size: _Size) -> int:
    return len(runs[: max(0, size.with_frames - runs.start)])


def _cover(folder: Path, cell: str, size: _Size) -> Iterator[tuple[str, range]]:
    """A file for every run: a stored one wherever it has the frames that are wanted."""
    stored: dict[int, tuple[int, int, str]] = {}
    for held, frames, name in _stored(folder / layout.RUNS / cell):
        used = held[: max(0, size.runs - held.start)]
        if used and min(frames, len(used)) == _kept(used, size):
            choice = len(used), -len(held), name
            stored[held.start] = max(choice, stored.get(held.start, choice))
    first = 0
    while first < size.runs:
        if first in stored:
            runs = range(first, first + stored[first][0])
            yield f"{layout.RUNS}/{cell}/{stored[first][2]}", runs
        else:
            end = min(size.runs, (first // size.runs_per_file + 1) * size.runs_per_file)
            runs = range(first, next((run for run in range(first, end) if run in stored), end))
            yield names.run_file(cell, runs, _kept(runs, size)), runs
        first = runs.stop


def _stored(folder: Path) -> Iterator[tuple[range, int, str]]:
    for name in os.listdir(folder) if folder.is_dir() else ():  # noqa: PTH208
        if match := names.RUN_FILE.fullmatch(name):
            held = names.runs_in(match)
            yield held, int(match["frames"] or len(held)), name
