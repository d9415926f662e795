"""The trials of a study's plugins, which also tell what they cost."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..core.run import Run
from ..indicators.registry import INDICATORS, Indicator
from ..models.registry import MODELS, make_model
from ..plugins.names import require_one_meaning
from ..plugins.revisions import Revisions
from ..simulation.fly import is_built_in
from ..simulation.trials import fly_trial, measure_briefly, measure_trial
from ..store.cells import StoredCell
from ..store.chunks import compressed
from ..store.manifest import Manifest
from ..support.arrays import crc32

_SPLITTING = 3e-4  # the seconds that it takes to prepare a batch of frames, however small


class CostFactor(NamedTuple):
    """How a plugin's flights compare with its model's guesses, and what its indicators cost."""

    seconds: float = 1
    bytes: float = 1
    per_frame: float = 0
    """The seconds that the user's indicators take for one frame of `birds` birds."""
    per_flight: float = 0
    """The seconds that those of a whole flight take for each of its steps."""
    birds: int = 1


class Trial(NamedTuple):
    cell: int
    is_flown: bool
    """Whether the trial flies a run. If not, it measures a run that is stored."""
    checksum: int = 0
    """The checksum of its numbers, by which a job can tell whether it gets the same."""
    cost_factor: CostFactor = CostFactor()


def trials_for(manifest: Manifest, to_fly: Iterable[int], stored: Iterable[int]) -> list[Trial]:
    """A trial for each model that a plugin has a part in, in the smallest of these cells."""
    cells, has_indicators = manifest.cells, bool(_users_indicators(manifest))
    candidates = [*(Trial(cell, True) for cell in to_fly), *(Trial(cell, False) for cell in stored)]
    chosen: dict[str, Trial] = {}
    candidates.sort(key=lambda trial: (not trial.is_flown, cells[trial.cell].setup.birds))
    for trial in candidates:
        model = cells[trial.cell].setup.model
        if has_indicators or (trial.is_flown and MODELS[model].location):
            chosen.setdefault(model, trial)
    return list(chosen.values())


def try_out(trial: Trial, folder: Path, manifest: Manifest, revisions: Revisions) -> Trial:
    """Make the trial, and return it with its checksum and cost factor."""
    cell, indicators = manifest.cells[trial.cell], _users_indicators(manifest)
    modules, cost_factor = revisions.users_modules(cell.setup.model), CostFactor()
    if trial.is_flown:
        model = make_model(cell.setup.model_parameters)
        model, run, seconds = fly_trial(model, cell.seed, indicators, modules)
        if not is_built_in(model):
            size = sum(len(compressed(track, model.steps + 1)) for track in run.tracks.values())
            cost_factor = CostFactor(
                seconds / model.seconds_per_run(), size / model.bytes_per_run()
            )
    else:
        run = StoredCell(folder, cell).run(0)
    require_one_meaning((cell.setup for cell in manifest.cells), manifest.indicators, run.variables)
    values = measure_trial(run, indicators, modules)
    cost_factor = _with_indicators(cost_factor, run, indicators)
    numbers = (run.tracks | run.traits | run.results | values).values()
    return trial._replace(checksum=crc32(map(np.asarray, numbers)), cost_factor=cost_factor)


def _with_indicators(cost_factor: CostFactor, run: Run, indicators: list[Indicator]) -> CostFactor:
    """Add what the indicators cost. They have run twice by now, so nothing is left to compile."""

    def seconds(timed: list[Indicator]) -> float:
        began = time.perf_counter()
        measure_briefly(run, timed)
        return time.perf_counter() - began

    overhead = seconds([])
    of_frames = [indicator for indicator in indicators if indicator.of == "frame"]
    of_flights = [indicator for indicator in indicators if indicator.of == "flight"]
    return cost_factor._replace(
        per_frame=max(0, seconds(of_frames) - overhead - _SPLITTING) if of_frames else 0,
        per_flight=seconds(of_flights) / (run.setup.steps + 1) if of_flights else 0,
        birds=run.setup.birds,
    )


def _users_indicators(manifest: Manifest) -> list[Indicator]:
    return [INDICATORS[name] for name in manifest.indicators if INDICATORS[name].location]
