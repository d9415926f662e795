"""Cuts each cell's runs into files, and takes those that are already stored."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ..core.design import Design
from ..core.setup import WINDOW, Setup, Window
from ..core.variables import Variables
from ..indicators.kernels.shapes import SHARES
from ..plugins.revisions import Revisions
from ..simulation.designs import CellRequest
from ..simulation.points import SECONDS_PER_POINT
from ..store import layout
from ..store.manifest import Cell, Manifest, RunFile, Sweep, stored_indicators
from ..support.inputs import InputError, error_context
from ..support.sources import digest
from .resolve import Study
from .sweeps import Combinations

MAX_RUN_FILES = 200_000
_MAX_RUNS = 20_000_000
_SIZES: tuple[int, ...] = (1000, 500, 200, 100, 50, 20, 10, 5, 2, 1)
_SECONDS_PER_FILE = 20
_SIZES_OF_DESIGNS, _SECONDS_PER_FILE_OF_A_DESIGN = (5000, 2000, *_SIZES), 3
"""A design's runs keep no frames, so more fit in a file. But one cell must feed every core."""
_MOST_FILES_IN_A_CELL = 1000


class _Size(NamedTuple):
    runs: int
    with_frames: int
    runs_per_file: int


def planned_manifest(study: Study, folder: Path, revisions: Revisions) -> Manifest:
    indicators = revisions.variables([*study.indicators, *study.for_real_birds])
    only_for_real_birds = [indicator.name for indicator in study.for_real_birds]
    stored_by = partial(stored_indicators, indicators, only_for_real_birds)
    swept, parts = study.cells, _parts(study, indicators)
    requests = [*swept.values(), *parts.values()]
    with error_context(study.path):
        require_few_runs(requests)
        files = sum(-(-request.runs // runs_per_file(request)) for request in requests)
        _require_at_most(files, MAX_RUN_FILES, "run files")
    models = {request.model.model: request.model.setup.description for request in requests}
    has_windows = any(request.window != 1 for request in swept.values())
    # Cells that differ only in how they are measured take their runs from the same files.
    sharing: dict[str, list[CellRequest]] = {}
    for request in requests:
        sharing.setdefault(request.flights, []).append(request)

    def cell(name: str, setup: Setup, seed: int, runs: int, size: _Size, **others: Any) -> Cell:
        listed = {WINDOW: setup.window} if has_windows else {}
        setup = replace(setup, parameters=setup.parameters | listed)
        return Cell.of(
            setup, seed, _files(name, setup, runs, size, folder, stored_by(setup)), **others
        )

    def simulated(request: CellRequest, analysis: str = "") -> Cell:
        setup, sharers = request.setup, sharing[request.flights]
        name = layout.cell_folder(setup, request.seed, revisions.model(setup.model))
        largest = max(sharers, key=lambda sharer: sharer.runs)
        with_frames = max(sharer.with_frames for sharer in sharers)
        size = _Size(largest.runs, with_frames, runs_per_file(largest))
        others = {"analysis": analysis, "stage": request.stage}
        return cell(name, setup, request.seed, request.runs, size, **others)

    with error_context(study.path):
        observed = [tracks.cell(folder, study.seed) for tracks in study.tracks]
    swept_index = {key: index for index, key in enumerate(swept)}
    part_index = {key: index for index, key in enumerate(parts, len(swept) + len(observed))}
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
        lengths=study.lengths,
        only_for_real_birds=only_for_real_birds,
        track_settings={tracks.name: tracks.settings for tracks in study.tracks},
        sweeps={name: _sweep(sweep, swept_index) for name, sweep in study.sweeps.items()},
        analyses={
            name: analysis.model_copy(
                update={"parts": {part: part_index[name, part] for part in its_parts}}
            )
            for name, (analysis, its_parts) in study.analyses.items()
        },
        cells=[
            *map(simulated, swept.values()),
            *(cell(name, setup, seed, 1, _Size(1, 1, 1)) for name, setup, seed in observed),
            *(simulated(request, name) for (name, _), request in parts.items()),
        ],
    )


def _parts(study: Study, indicators: Variables) -> dict[tuple[str, str], CellRequest]:
    """The cells of the analyses. How runs are measured decides which points a search keeps."""
    parts = {}
    for name, (analysis, requests) in study.analyses.items():
        targets = ("formation" if target in SHARES else target for target in analysis.indicators)
        revisions = [indicators[target].revision for target in targets if target in indicators]
        for part, request in requests.items():
            if request.design and request.stage:
                lengths = str(request.reference_space)
                identity = digest(request.design.identity, *revisions, lengths)
                design = request.design.model_copy(update={"identity": identity})
                request = request._replace(design=design)
            parts[name, part] = request
    return parts


def _sweep(sweep: Combinations, indices: dict[tuple[str, Window], int]) -> Sweep:
    first = sweep.cells[0]
    return Sweep(
        dimensions=sweep.dimensions,
        runs=first.runs,
        cells=[indices[cell.flights, cell.window] for cell in sweep.cells],
        along=sweep.along,
        points=sweep.points,
        sampled=list(first.design.ranges) if first.design else [],
    )


def runs_per_file(request: CellRequest) -> int:
    """A file's runs, so few that a slow cell uses every core, and a kill loses little.

    No clock has a say in it.
    """
    sizes, most, seconds = _SIZES, _SECONDS_PER_FILE, request.model.seconds_per_run()
    if request.design:
        sizes, most = _SIZES_OF_DESIGNS, _SECONDS_PER_FILE_OF_A_DESIGN
        seconds += SECONDS_PER_POINT
    quick = [size for size in sizes if size * seconds <= most]
    few = [size for size in sizes if size * _MOST_FILES_IN_A_CELL >= request.runs]
    return max([*quick, min(few, default=sizes[0])])


def require_few_runs(requests: Iterable[CellRequest]) -> None:
    _require_at_most(sum(request.runs for request in requests), _MAX_RUNS, "runs")


def _require_at_most(count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(
            f"that makes {count:,} {what}, but a study may have at most {most:,}. Use fewer runs "
            "or cells."
        )


def _files(
    name: str, setup: Setup, count: int, size: _Size, folder: Path, indicators: Variables
) -> list[RunFile]:
    """The files with the first `count` runs in the folder `name`."""
    return [
        RunFile(
            path=path,
            first=runs[0],
            last=runs[-1],
            frames=_kept(runs, size),
            measures=layout.measure_file(name, runs, indicators, setup),
        )
        for path, held in _cover(folder, name, size, setup.design)
        if (runs := held[: max(0, count - held.start)])
    ]


def _kept(runs: range, size: _Size) -> int:
    return len(runs[: max(0, size.with_frames - runs.start)])


def _cover(
    folder: Path, cell: str, size: _Size, design: Design | None
) -> Iterator[tuple[str, range]]:
    """A file for every run: a stored one wherever it has the frames that are wanted."""
    stored: dict[int, tuple[int, int, str]] = {}
    for held, frames, name in _stored(folder / layout.RUNS / cell, design):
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
            yield layout.run_file(cell, runs, _kept(runs, size), design), runs
        first = runs.stop


def _stored(folder: Path, design: Design | None) -> Iterator[tuple[range, int, str]]:
    """The runs, the number of those with frames, and the name of each file that may serve."""
    for name in layout.run_files_in(folder):
        held = layout.runs_in(name)
        if not design:
            yield held, int(name["frames"] or len(held)), name[0]
        elif int(name["each"] or 0) == design.runs:
            yield held, 0, name[0]
