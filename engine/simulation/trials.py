"""Tries a user's code on one short run, so that a fault shows before the long work."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..core.final_states import FinalStates
from ..core.run import Run, arrays_equal
from ..indicators.measuring import measure_runs
from ..indicators.registry import Indicator
from ..models.base import Model
from ..models.registry import MODELS
from ..plugins.generators import refusing_shared_generators
from ..plugins.needs import require_known_needs
from ..plugins.snapshot import Module
from ..support.arrays import Columns
from ..support.inputs import InputError
from .fly import MAX_KEPT_POSITIONS, fly_run, is_built_in

_SHORT = 30


class TrialFlight(NamedTuple):
    model: Model
    """The model as it flew, which may be with fewer steps."""
    run: Run
    seconds: float


def fly_trial(
    model: Model, seed: int, indicators: Sequence[Indicator], modules: set[Module]
) -> TrialFlight:
    """Fly run 0, and refuse a user's model that flies it differently a second time."""
    with refusing_shared_generators(modules):
        try:
            short = model.model_copy(update={"steps": min(model.steps, _SHORT)})
            trial, again = _flown_twice(short, seed)
            measure_briefly(trial.run, indicators)
        except InputError:
            # A model may count on its full length, so only a fault in a real run counts.
            trial, again = _flown_twice(model, seed)
    if (differing := again.differences(trial.run)) and (location := MODELS[model.model].location):
        raise location.error(
            f"the model {model.model} gave another {differing[0]} when it flew run 0 again. Draw "
            "random numbers only from `streams` or `rng`, and keep nothing between runs."
        )
    return trial


def _flown_twice(model: Model, seed: int) -> tuple[TrialFlight, Run]:
    run = fly_run(model, seed, 0, keep_frames=model.birds * model.steps <= MAX_KEPT_POSITIONS)
    began = time.perf_counter()
    again = run if is_built_in(model) else fly_run(model, seed, 0, keep_frames=False)
    return TrialFlight(model, run, time.perf_counter() - began), again


def measure_trial(run: Run, indicators: Sequence[Indicator], modules: set[Module]) -> Columns:
    """Measure a run, and refuse a user's indicator that gives another value a second time."""
    with refusing_shared_generators(modules):
        values, again = measure_briefly(run, indicators), measure_briefly(run, indicators)
    for indicator in indicators:
        name = indicator.name
        require_known_needs(indicator, run.variables)
        if indicator.location and name in values and not arrays_equal(values[name], again[name]):
            raise indicator.location.error(
                f"the indicator {name} gave another value when it measured the same run again. "
                "Draw random numbers only from np.random itself, and keep nothing between runs."
            )
    return values


def measure_briefly(run: Run, indicators: Sequence[Indicator]) -> Columns:
    """Measure one frame of a run, in place of its whole window."""
    frame = run.at_frame(run.representative_frame)
    states = replace(FinalStates.of([frame]), setup=replace(run.setup, window=1))
    possible = [indicator for indicator in indicators if indicator.of == "frame" or run.has_frames]
    return measure_runs(states, lambda _: run, possible)
