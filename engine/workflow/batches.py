"""Guesses what the missing files will cost, and shares them out among jobs."""

import heapq
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, get_args

from ..core.setup import OBSERVED
from ..indicators.measuring import needs_frames
from ..indicators.registry import INDICATORS, Indicator
from ..models.base import Model
from ..models.registry import make_model
from ..simulation.points import SECONDS_PER_POINT
from ..store.manifest import Cell, Manifest, RunFile
from .jobs import Batch, Kind, Task
from .trial import CostFactor

_SHORTEST_JOB, _LONGEST_JOB = 3, 120  # seconds. Starting one takes about 1.
_SECONDS_TO_DRAW_A_PART, _FRAMES_TO_DRAW_A_SWEEP = 3, 2000
_MOST_WITHOUT_COMPILING = 0.003  # seconds of a kernel, whose plain Python takes 500 times as long
_JOBS_PER_CORE = 2  # so that a wrong guess does not leave cores idle for long


class Missing(NamedTuple):
    cell: int
    file: int
    kind: Kind


def missing_files(folder: Path, manifest: Manifest) -> list[Missing]:
    """The run files that are to be made or measured, each by the cell that takes most of it."""
    widest: dict[str, tuple[int, Missing]] = {}
    for cell_index, cell in enumerate(manifest.cells):
        for index, file in enumerate(cell.files):
            is_stored = (folder / file.path).exists()
            if is_stored and (folder / file.measures).exists():
                continue
            kind: Kind = "measure" if is_stored or cell.observation else "simulate"
            if file.last > widest.get(file.path, (-1,))[0]:
                widest[file.path] = file.last, Missing(cell_index, index, kind)
    return [missing for _, missing in widest.values()]


def _frame_seconds(birds: int, cost_factor: CostFactor) -> float:
    """The time to measure a frame. A user's indicators were timed on few birds, so scale up."""
    return 2e-5 + 5e-8 * birds**2 + cost_factor.per_frame * math.sqrt(birds / cost_factor.birds)


class Costs:
    def __init__(self, manifest: Manifest, cost_factors: Mapping[str, CostFactor]) -> None:
        self._manifest, self._cost_factors = manifest, cost_factors
        self.model = cache(lambda cell: make_model(manifest.cells[cell].setup.model_parameters))
        self._sharing = manifest.by_run_file()

    def _indicators(self, cell: Cell) -> list[Indicator]:
        return [INDICATORS[name] for name in self._manifest.indicators_of(cell)]

    def _needs_frames(self, cell: Cell) -> bool:
        return needs_frames(cell.setup, self._indicators(cell))

    def _cell(self, missing: Missing) -> Cell:
        return self._manifest.cells[missing.cell]

    def stage(self, missing: Missing) -> int:
        """A file's stage. Measuring needs no other cell, so only flying awaits earlier rounds."""
        return self._cell(missing).stage if missing.kind == "simulate" else 0

    def _of(self, missing: Missing) -> tuple[Model, RunFile, CostFactor]:
        model = self.model(missing.cell)
        file = self._cell(missing).files[missing.file]
        return model, file, self._cost_factors.get(model.model, CostFactor())

    def _observed(self, missing: Missing) -> tuple[int, int]:
        """The birds and the frames of a real flight, or zeros."""
        setup = self._cell(missing).setup
        return (setup.birds, setup.steps + 1) if setup.observation else (0, 0)

    def seconds(self, missing: Missing) -> float:
        if math.prod(size := self._observed(missing)):
            cost_factor = self._cost_factors.get(OBSERVED, CostFactor())
            return 0.1 + size[1] * (_frame_seconds(size[0], cost_factor) + cost_factor.per_flight)
        model, file, cost_factor = self._of(missing)
        runs, positions = len(file.runs), model.birds * model.steps
        flying = model.seconds_per_run() * cost_factor.seconds + 1e-4
        if design := self._cell(missing).design:
            flying += SECONDS_PER_POINT / design.runs
        storing = 8e-9 * positions + 2e-8 * model.bytes_per_run() * cost_factor.bytes + 1e-4
        seconds = runs * flying + file.frames * storing if missing.kind == "simulate" else 0
        for cell, used in self._sharing[file.path]:
            frames = model.steps if cell.window == "all" else cell.window
            seconds += 0.02 + len(used.runs) * frames * _frame_seconds(model.birds, cost_factor)
            seconds += len(used.runs) * model.steps * cost_factor.per_flight
            if self._needs_frames(cell):
                reading = len(used.runs) * (4e-8 * positions + 2e-3)
                seconds += (len(used.runs) - used.frames) * flying + reading
        return seconds

    def is_worth_compiling(self, missing: Sequence[Missing]) -> bool:
        """Whether the kernels have so much to do that compiling them is sure to save time."""
        seconds = 0.0
        for file in missing:
            cell = self._cell(file)
            frames = cell.setup.steps if cell.window == "all" else cell.window
            per_run = frames * _frame_seconds(cell.setup.birds, CostFactor())
            if file.kind == "simulate":
                per_run += self.model(file.cell).seconds_per_run()
            seconds += per_run * len(cell.files[file.file].runs)
        return seconds > _MOST_WITHOUT_COMPILING

    def report_seconds(self, missing: Sequence[Missing], cores: int) -> float:
        """A rough guess for the last job, which draws only what the missing files change."""
        manifest, changed = self._manifest, {file.cell for file in missing}
        sweeps = [sweep for sweep in manifest.sweeps.values() if changed.intersection(sweep.cells)]
        parts = (
            len(sweeps) + len(manifest.analyses) + 2 * len([*manifest.observed, *manifest.chapters])
        )
        seconds = 2.5 + 0.012 * len(self._sharing) + _SECONDS_TO_DRAW_A_PART * parts / cores
        for cell in (manifest.cells[sweep.cells[0]] for sweep in sweeps):
            if cell.trajectories:  # its curves over time are measured, which a plugin may slow
                cost_factor = self._cost_factors.get(cell.setup.model, CostFactor())
                frame = _frame_seconds(cell.setup.birds, cost_factor)
                seconds += _FRAMES_TO_DRAW_A_SWEEP * frame / cores
        for flight in manifest.observed:  # its frames are measured again, and its nulls too
            cost_factor = self._cost_factors.get(OBSERVED, CostFactor())
            seconds += 5 + 3 * flight.setup.steps * _frame_seconds(flight.setup.birds, cost_factor)
        return seconds

    def bytes(self, missing: Missing) -> float:
        if positions := math.prod(self._observed(missing)):
            return 80_000 + 24 * positions
        model, file, cost_factor = self._of(missing)
        indicators = self._indicators(self._cell(missing))
        values = sum(math.prod(indicator.shape(model.birds)) for indicator in indicators)
        size = 70_000.0 + 4 * values * len(file.runs)
        if missing.kind == "simulate":
            frames = file.frames * model.bytes_per_run() * cost_factor.bytes
            design = self._cell(missing).design
            kept = 1 + (design.recent_frames if design else 0)
            size += 30_000 + 12 * model.birds * kept * len(file.runs) + frames
        return size

    def megabytes(self, missing: Missing) -> int:
        if positions := math.prod(self._observed(missing)):
            return 600 + 250 * positions // 2**20
        model, file, _ = self._of(missing)
        is_read_whole = any(self._needs_frames(cell) for cell, _ in self._sharing[file.path])
        has_frames = file.frames or is_read_whole or model.model in self._cost_factors
        frames = model.steps if has_frames else 0
        indicators = self._indicators(self._cell(missing))
        pairs = 1 + 3 * len(file.runs) * sum(indicator.per == "pair" for indicator in indicators)
        return (
            600
            + model.birds * (len(file.runs) + frames) * 200 // 2**20
            + pairs * model.birds**2 * 8 // 2**20
        )


def share_out(missing: Sequence[Missing], costs: Costs, cores: int) -> list[Batch]:
    """Share the files among jobs. The cores decide only which files share a job."""
    batches: list[Batch] = []
    for stage in sorted(set(map(costs.stage, missing))):
        files = [file for file in missing if costs.stage(file) == stage]
        new = [
            batch
            for kind in get_args(Kind)
            for batch in _batches([file for file in files if file.kind == kind], costs, cores)
        ]
        before = [batch for batch in batches if batch.stage == batches[-1].stage]
        # Stages that each fill one job share it, as starting a job may take longer than a stage.
        if len(before) == len(new) == 1 and before[0].kind == "simulate":
            (last,), (batch,) = before, new
            if last.seconds + batch.seconds <= _LONGEST_JOB:
                megabytes = max(last.megabytes, batch.megabytes)
                update = {"tasks": last.tasks + batch.tasks, "megabytes": megabytes}
                batches[-1], new = last.model_copy(update=update), []
        batches += new
    return batches


def _batches(files: Sequence[Missing], costs: Costs, cores: int) -> Iterator[Batch]:
    """The jobs for files of one stage and kind, with loads that are about equal."""
    if not files:
        return
    kind, stage = files[0].kind, costs.stage(files[0])
    tasks = [
        Task(*file[:2], costs.seconds(file), costs.seconds(file._replace(kind="measure")))
        for file in files
    ]
    total = sum(task.seconds for task in tasks)
    most = cores if stage else _JOBS_PER_CORE * cores
    count = max(min(total / _SHORTEST_JOB, most), total / _LONGEST_JOB, 1)
    shares: list[list[Task]] = [[] for _ in range(min(int(count), len(tasks)))]
    loads = [(0.0, index) for index in range(len(shares))]
    for task in sorted(tasks, key=lambda task: -task.seconds):
        load, index = loads[0]
        shares[index].append(task)
        heapq.heapreplace(loads, (load + task.seconds, index))
    for share in shares:
        megabytes = max(costs.megabytes(Missing(*task[:2], kind)) for task in share)
        yield Batch(kind=kind, stage=stage, tasks=sorted(share), megabytes=megabytes)
