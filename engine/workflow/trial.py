"""Tries a study's plugins on one short run, so that a fault shows before the long work."""

import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..core.final_states import FinalStates
from ..core.run import Run, arrays_equal
from ..indicators.measuring import measure_runs
from ..indicators.registry import INDICATORS, Indicator
from ..models.base import Model
from ..models.registry import MODELS, make_model
from ..plugins.generators import refusing_shared_generators
from ..plugins.needs import require_known_needs
from ..plugins.revisions import Revisions
from ..simulation.fly import MAX_KEPT_POSITIONS, fly_run
from ..store.cells import StoredCell
from ..store.chunks import compressed
from ..store.manifest import Cell, Manifest
from ..support.arrays import Columns, crc32
from ..support.inputs import InputError

_SHORT = 30
_SPLITTING = 3e-4  # the seconds that it takes to prepare a batch of frames, however small


class CostFactor(NamedTuple):
    """How a plugin's flights compare with its model's guesses, and what its indicators cost."""

    seconds: float = 1
    bytes: float = 1
    per_frame: float = 0
    """The seconds that the user's indicators take for one frame of `birds` birds."""
    per_flight: float = 0
    """The same for those of a whole flight, for each of its steps."""
    birds: int = 1


class Trial(NamedTuple):
    cell: int
    is_flown: bool
    """If not, it measures a run that is stored."""
    checksum: int = 0
    """Of its numbers, by which a job can tell whether it gets the same."""
    cost_factor: CostFactor = CostFactor()


def trials_for(manifest: Manifest, to_fly: Iterable[int], stored: Iterable[int]) -> list[Trial]:
    """One for each model that a plugin has a part in, in the smallest of these cells."""
    cells, has_indicators = manifest.cells, bool(_users_indicators(manifest))
    candidates = [*(Trial(cell, True) for cell in to_fly), *(Trial(cell, False) for cell in stored)]
    chosen: dict[str, Trial] = {}
    for one in sorted(candidates, key=lambda one: (not one.is_flown, cells[one.cell].setup.birds)):
        model = cells[one.cell].setup.model
        if has_indicators or (one.is_flown and MODELS[model].location):
            chosen.setdefault(model, one)
    return list(chosen.values())


def try_out(trial: Trial, folder: Path, manifest: Manifest, revisions: Revisions) -> Trial:
    """Returns it with its checksum and cost factor."""
    cell, own = manifest.cells[trial.cell], _users_indicators(manifest)
    with refusing_shared_generators(revisions.users_modules(cell.setup.model)):
        run, again, cost_factor = _flown(cell, own) if trial.is_flown else _stored(folder, cell)
        values, values_again = _measured(run, own), _measured(run, own)
        cost_factor = _with_indicators(cost_factor, run, own)
    for indicator in own:
        require_known_needs(indicator, run.variables)
    model = cell.setup.model
    if (differing := again.differences(run)) and (location := MODELS[model].location):
        raise location.error(
            f"the model {model} gave another {differing[0]} when it flew run 0 again. Draw "
            "random numbers only from `streams` or `rng`, and keep nothing between runs."
        )
    for name in values:
        if not arrays_equal(values[name], values_again[name]) and (
            location := INDICATORS[name].location
        ):
            raise location.error(
                f"the indicator {name} gave another value when it measured the same run again. "
                "Draw random numbers only from np.random itself, and keep nothing between runs."
            )
    numbers = (run.tracks | run.traits | run.results | values).values()
    return trial._replace(checksum=crc32(map(np.asarray, numbers)), cost_factor=cost_factor)


def _with_indicators(cost_factor: CostFactor, run: Run, own: list[Indicator]) -> CostFactor:
    """They have run twice by now, so nothing is left to compile."""

    def seconds(indicators: list[Indicator]) -> float:
        began = time.perf_counter()
        _measured(run, indicators)
        return time.perf_counter() - began

    overhead = seconds([])
    of_frames, of_flights = ([one for one in own if one.of == of] for of in ("frame", "flight"))
    return cost_factor._replace(
        per_frame=max(0, seconds(of_frames) - overhead - _SPLITTING) if of_frames else 0,
        per_flight=seconds(of_flights) / (run.setup.steps + 1) if of_flights else 0,
        birds=run.setup.birds,
    )


def _stored(folder: Path, cell: Cell) -> tuple[Run, Run, CostFactor]:
    run = StoredCell(folder, cell).run(0)
    return run, run, CostFactor()


def _flown(cell: Cell, indicators: list[Indicator]) -> tuple[Run, Run, CostFactor]:
    model = make_model(cell.setup.model_parameters)
    # A model may count on its full length, so only a fault in a real run is held against it.
    with suppress(InputError):
        short = _flown_twice(
            model.model_copy(update={"steps": min(model.steps, _SHORT)}), cell.seed
        )
        _measured(short[0], indicators)
        return short
    return _flown_twice(model, cell.seed)


def _flown_twice(model: Model, seed: int) -> tuple[Run, Run, CostFactor]:
    run = fly_run(model, seed, 0, keep_frames=model.birds * model.steps <= MAX_KEPT_POSITIONS)
    if MODELS[model.model].location is None:
        return run, run, CostFactor()
    began = time.perf_counter()
    again = fly_run(model, seed, 0, keep_frames=False)
    seconds = time.perf_counter() - began
    size = sum(len(compressed(track, model.steps + 1)) for track in run.tracks.values())
    return run, again, CostFactor(seconds / model.seconds_per_run(), size / model.bytes_per_run())


def _users_indicators(manifest: Manifest) -> list[Indicator]:
    return [INDICATORS[name] for name in manifest.indicators if INDICATORS[name].location]


def _measured(run: Run, indicators: list[Indicator]) -> Columns:
    """In place of a whole window, it measures one frame."""
    frame = run.at_frame(run.representative_frame)
    states = replace(FinalStates.of([frame]), setup=replace(run.setup, window=1))
    possible = [one for one in indicators if one.of == "frame" or run.has_frames]
    return measure_runs(states, lambda _: run, possible)
