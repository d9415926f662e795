"""Takes the steps of a study that has one analysis, but keeps its runs in memory."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, Self

import xarray as xr
from pydantic import Field
from tqdm import tqdm

from ..analyses.base import AnalysisRequest, SharedSettings
from ..analyses.kinds import parse_analysis, points_of, require_answerable
from ..analyses.settings import indicators_for
from ..core.design import Analysis
from ..core.final_states import FinalStates
from ..core.run import Run
from ..core.setup import Tracker
from ..core.space import Space
from ..indicators.measuring import needs_frames
from ..indicators.registry import Indicator, select_indicators
from ..indicators.summary import Runs
from ..plugins.kernel import refresh_kernels
from ..plugins.revisions import loaded_revisions
from ..simulation.batches import RunsInMemory
from ..simulation.fly import is_built_in
from ..simulation.trials import fly_trial, measure_trial
from ..study.files import require_few_runs
from ..study.lengths import StudyLengths
from ..study.resolve import chosen_indicators
from ..support.inputs import Settings, error_context
from ..support.jit import announcing
from .measure import LabelledPositions, tracks_of, with_space_coordinate
from .observe import tracker_of
from .simulate import MOST_CORES, with_snapshot

_MOST_DEFAULT_CORES = 8
_SECONDS_OF_SILENCE = 2
_MOST_BYTES_KEPT = 200_000_000
_kept: dict[tuple[str, int], FinalStates] = {}
"""The latest runs of built-in models that were flown for tracks, as other tracks can use them."""


class _Options(Settings):
    cores: int | None = Field(ge=1, le=MOST_CORES)


class GivenBirds(NamedTuple):
    run: Run
    tracker: Tracker

    @classmethod
    def of(cls, dataset: xr.Dataset) -> Self:
        dataset = with_space_coordinate(dataset)
        run = LabelledPositions.of(tracks_of(dataset), None, {}).as_run(dataset)
        if "description" in dataset.attrs and "observation" not in dataset.attrs:
            # A model's own lengths are among what the fit is to find, so they cannot measure it.
            space = run.setup.space.like(Space.of_real_birds(1))
            run = replace(run, setup=replace(run.setup, space=space))
        return cls(run, tracker_of(dataset))

    @property
    def space(self) -> Space:
        return self.run.setup.space

    @property
    def length_unit(self) -> str:
        return self.run.setup.units["length"]


def flown_analysis(
    settings: dict[str, Any], seed: int, cores: int | None, flights: Mapping[str, GivenBirds]
) -> tuple[Analysis, dict[str, Runs], dict[str, Run]]:
    """The analysis that these settings ask for, the runs of its parts, and its real flights."""
    cores = _Options.checked({"cores": cores}).cores
    cores = cores or min(_MOST_DEFAULT_CORES, os.cpu_count() or 1)
    settings = with_snapshot(settings)
    indicators = chosen_indicators(settings.pop("indicators", None))
    given_lengths = settings.pop("lengths", None)
    request = parse_analysis(settings, SharedSettings({"seed": seed}, {}, indicators, flights))
    runs = {name: flight.run for name, flight in flights.items()}
    if given_lengths is not None:
        with error_context("lengths"):
            lengths = StudyLengths(given_lengths, list(request.parts.values()), flights)
            request = lengths.for_analysis(request)
            for name, (run, _) in flights.items():
                space = run.setup.space._replace(**lengths.for_real_birds(flights[name]))
                runs[name] = replace(run, setup=replace(run.setup, space=space))
    require_few_runs(request.parts.values())
    analysis = request.analysis
    indicators = [indicator for indicator in indicators_for(analysis) if indicator.per == "flock"]
    refresh_kernels()
    with announcing():
        _try_users_code(request, indicators)
        require_answerable(request, runs)
        return analysis, _fly(request, indicators, cores), runs


def _try_users_code(request: AnalysisRequest, indicators: list[Indicator]) -> None:
    users = [indicator for indicator in indicators if indicator.location]
    for name, cell in {cell.model.model: cell for cell in request.parts.values()}.items():
        if users or not is_built_in(cell.model):
            modules = loaded_revisions().users_modules(name)
            measure_trial(fly_trial(cell.model, cell.seed, users, modules).run, users, modules)


def _fly(request: AnalysisRequest, indicators: list[Indicator], cores: int) -> dict[str, Runs]:
    flown: dict[str, Runs] = {}
    total = sum(cell.runs for cell in request.parts.values())
    with tqdm(total=total, unit=" runs", delay=_SECONDS_OF_SILENCE, leave=False) as progress:
        for part, cell in request.parts.items():
            setup, points = cell.setup, None
            if cell.design:
                earlier = {
                    name: flown[name] for name in flown if request.parts[name].stage < cell.stage
                }
                rows = range(cell.runs)
                points = points_of(
                    request.analysis, setup, cell.seed, cell.runs, rows, earlier.copy
                )
            wanted = select_indicators([indicator.name for indicator in indicators], cell.window)
            runs = RunsInMemory(cell, wanted, points=points)
            flown[part] = _flown_or_kept(runs, cores, progress.update)
    return flown


def _flown_or_kept(runs: RunsInMemory, cores: int, on_progress: Callable[[int], object]) -> Runs:
    cell = runs.cell
    key = cell.flights, cell.runs
    if key in _kept and not needs_frames(cell.setup, runs.indicators):
        states = replace(_kept.pop(key), setup=cell.setup)
        values = runs.measure(states)
        on_progress(cell.runs)
    else:
        states, values, _ = runs.fly(cores, on_progress)
    if states.recent and is_built_in(cell.model):  # a user's model may change between two calls
        _kept[key] = states
        while sum(map(_size, _kept.values())) > _MOST_BYTES_KEPT:
            del _kept[next(iter(_kept))]
    return Runs.in_memory(states, values, states.run)


def _size(states: FinalStates) -> int:
    return sum(track.nbytes for track in (*states.recent.values(), *states.finals.values()))
