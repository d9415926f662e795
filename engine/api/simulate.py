"""Runs in memory, for Python users."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import xarray as xr
from pydantic import Field

from ..core.run import FinalStates, Run
from ..indicators.frames import Frames
from ..indicators.registry import (
    INDICATORS,
    measure_flight,
    measure_frames,
    of_a_flight,
    of_a_frame,
)
from ..indicators.summary import Values
from ..models.base import Model
from ..models.registry import make_model
from ..plugins.generators import refusing_shared_generators
from ..plugins.kernel import refresh_kernels
from ..plugins.revisions import loaded_revisions
from ..plugins.values import require_one_type
from ..simulation.again import flown_again
from ..simulation.fly import fly_run, is_built_in
from ..simulation.provenance import provenance
from ..simulation.sampling import DEFAULT_SEED, MAX_RUN_NUMBER, Sampling
from ..support.arrays import Columns, concatenate
from ..support.inputs import InputError
from ..support.jit import announcing
from ..support.stopping import in_threads, stop_flag
from .datasets import run_dataset

_RUNS_PER_BATCH = 100


class _Options(Sampling):
    cores: int = Field(1, ge=1, le=1024)
    run: int | None = Field(None, ge=0, le=MAX_RUN_NUMBER)


class _Batch(NamedTuple):
    final_states: FinalStates
    indicators: Columns
    kept: list[Run]


def simulate(
    *,
    runs: int = 1,
    run: int | None = None,
    seed: int = DEFAULT_SEED,
    cores: int = 1,
    trajectories: int | Literal["all"] = 10,
    **parameters: Any,
) -> xr.Dataset:
    """Simulate runs 0 to `runs` - 1, or just the run numbered `run`, and measure them.

    Takes any parameter of the model. The first `trajectories` runs keep their frames in memory,
    and the rest are simulated again when their frames are used. With 0, x and y are left out.

        runs = flocktui.simulate(model="small", birds=15, search_angle=170, runs=200)
        (runs.formation == "v").mean()
    """
    model = make_model(parameters)
    options = _Options.checked(
        {"runs": runs, "run": run, "seed": seed, "cores": cores, "trajectories": trajectories}
    )
    if options.run is not None and options.runs != 1:
        raise InputError("Give runs, for so many runs from 0, or run, for one by its number.")
    numbers = range(options.run or 0, (options.run or 0) + options.runs)
    kept = numbers[: options.runs_with_frames(model)]
    size = min(_RUNS_PER_BATCH, -(-options.runs // (2 * options.cores)))
    parts = [numbers[first : first + size] for first in range(0, options.runs, size)]
    refresh_kernels()
    revisions = loaded_revisions()
    modules = revisions.users_modules(model.model)

    def work(part: range) -> _Batch:
        with refusing_shared_generators(modules):
            return _batch(model, options.seed, kept, part)

    # A user's code may not be safe in threads, and as plain Python would gain nothing by them.
    is_compiled = is_built_in(model) and not any(one.location for one in INDICATORS.values())
    with announcing():
        batches = in_threads(work, parts, options.cores) if is_compiled else list(map(work, parts))

    require_one_type((model.model, one.final_states.results | one.indicators) for one in batches)
    final_states = FinalStates.concatenate([batch.final_states for batch in batches])
    columns = concatenate([batch.indicators for batch in batches], list(map(len, parts)))
    values = Values({name: columns[name] for name in INDICATORS}, revisions.variables())
    frames = _Frames(
        model, final_states, {run.number: run for batch in batches for run in batch.kept}
    )
    attributes = provenance(model, options.seed, revisions.model(model.model))
    dataset = run_dataset(final_states, values, frames if kept else None, attributes)
    return dataset if options.run is None else dataset.sel(run=options.run).load()


def _batch(model: Model, seed: int, kept: range, numbers: range) -> _Batch:
    of_flights = of_a_flight()
    if of_flights:
        Sampling().runs_with_frames(model)
    runs, measured = [], []
    for number in numbers:
        run = fly_run(model, seed, number, keep_frames=number in kept or bool(of_flights))
        if of_flights:
            measured.append(measure_flight(run, of_flights))
        runs.append(run if number in kept or not run.has_frames else run.final_state())
        if stop_flag()[0]:
            break
    require_one_type((model.model, row) for row in (*(run.results for run in runs), *measured))
    final_states = FinalStates.of(runs)
    columns = measure_frames(Frames.at_the_end(final_states), of_a_frame())
    columns |= concatenate(measured, [1] * len(measured))
    return _Batch(final_states, columns, [run for run in runs if run.has_frames])


@dataclass
class _Frames:
    model: Model
    final_states: FinalStates
    kept: dict[int, Run]

    def __call__(self, number: int, track: str) -> Run:
        return self.kept.get(number) or flown_again(self.final_states.run(number), self.model)
