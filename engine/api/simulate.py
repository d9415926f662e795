"""Runs in memory, for Python users."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import xarray as xr
from pydantic import Field

from ..core.final_states import FinalStates
from ..core.run import Run
from ..core.setup import DEFAULT_MODEL, Setup, Window
from ..indicators.measuring import measure_runs, needs_frames
from ..indicators.registry import Indicator, select_indicators
from ..indicators.summary import Values
from ..models.base import Model
from ..models.registry import make_model, model_class, models_with
from ..models.starts import Snapshot
from ..plugins.generators import refusing_shared_generators
from ..plugins.kernel import refresh_kernels
from ..plugins.revisions import loaded_revisions
from ..plugins.values import require_one_type
from ..simulation.again import simulate_again
from ..simulation.fly import fly_run, is_built_in
from ..simulation.provenance import provenance
from ..simulation.sampling import DEFAULT_SEED, MAX_RUN_NUMBER, Sampling
from ..simulation.snapshots import snapshot_of
from ..support.arrays import Columns, concatenate
from ..support.inputs import InputError, error_context, unknown_key_message
from ..support.jit import announcing
from ..support.stopping import map_in_threads, stop_flag
from .datasets import run_dataset
from .measure import LabelledPositions, tracks_of, with_space_coordinate

_RUNS_PER_BATCH = 100
_POSITIONS_PER_BATCH = 1_000_000
_SECONDS_WORTH_A_THREAD = 0.01


class _Options(Sampling):
    cores: int = Field(1, ge=1, le=1024)
    run: int | None = Field(None, ge=0, le=MAX_RUN_NUMBER)


class _Batch(NamedTuple):
    states: FinalStates
    indicators: Columns
    with_frames: dict[int, Run]


def simulate(
    *,
    runs: int = 1,
    run: int | None = None,
    seed: int = DEFAULT_SEED,
    cores: int = 1,
    trajectories: int | Literal["all"] = 10,
    window: Window = 1,
    indicators: Iterable[str] | None = None,
    **parameters: Any,
) -> xr.Dataset:
    """Simulate runs of a model, and measure them.

    Parameters
    ----------
    runs : int, optional
        Simulate runs 0 to `runs` - 1.
    run : int, optional
        Or just this one, with no `run` dimension.
    seed : int, optional
        With a run's number, it decides all of that run's random numbers.
    cores : int, optional
        Threads, for the built-in models and indicators. The values do not depend on it.
    trajectories : int or "all", optional
        How many runs keep their frames in memory. The others are simulated again when their
        frames are used. With 0, the tracks are left out.
    window : int or "all", optional
        The indicators are means over so many last frames, and `share_v` and the like are added.
    indicators : list of str, optional
        Measure only these.
    **parameters
        `model`, by default "large", and any of its parameters: see `help(flocktui.LargeBirds)`.
        `start` may also be one frame of any run, such as `geese.isel(time=0)`. Its birds are turned
        to fly along +y, and scaled to the model's wingspan.

    Returns
    -------
    xarray.Dataset
        Tracks over (run, bird, time), and indicators over run, bird and other as they apply.

    Examples
    --------
    >>> runs = flocktui.simulate(birds=15, runs=4, indicators=["leaders", "formation"])
    >>> runs.leaders.values
    array([1., 1., 1., 1.])
    """
    fields = model_class(parameters.get("model", DEFAULT_MODEL)).model_fields
    for name in [name for name in parameters if not models_with(name)]:
        raise InputError(unknown_key_message(name, [*fields, *_Options.model_fields, "indicators"]))
    if isinstance(parameters.get("start"), xr.Dataset):
        parameters["start"] = _snapshot(parameters["start"])
    model = make_model(parameters)
    given = {"runs": runs, "run": run, "seed": seed, "cores": cores, "trajectories": trajectories}
    options = _Options.checked({**given, "window": window})
    if options.run is not None and options.runs != 1:
        raise InputError("Give runs, for so many runs from 0, or run, for one by its number.")
    chosen = select_indicators(indicators, options.window)
    setup = options.checked_setup(model, chosen)
    numbers = range(options.run or 0, (options.run or 0) + options.runs)
    kept = numbers[: options.runs_with_frames(model)]
    refresh_kernels()
    revisions = loaded_revisions()
    with announcing():
        batches = _measured_batches(model, setup, options, numbers, kept, chosen)

    require_one_type((model.model, one.states.results | one.indicators) for one in batches)
    states = FinalStates.concatenate([batch.states for batch in batches])
    columns = concatenate(
        [one.indicators for one in batches], [len(one.states.runs) for one in batches]
    )
    values = Values({one.name: columns[one.name] for one in chosen}, revisions.variables(chosen))
    in_memory = {number: run for batch in batches for number, run in batch.with_frames.items()}
    source = _FrameSource(model, states, in_memory) if kept else None
    attributes = provenance(model, options.seed, revisions.model(model.model))
    dataset = run_dataset(states, values, source, attributes, run=options.run)
    for name in states.finals if kept and options.run is not None else ():
        dataset.variables[name].load()
    return dataset


def _snapshot(frame: xr.Dataset) -> Snapshot:
    with error_context("start"):
        frame = with_space_coordinate(frame)
        for name in (name for name in ("time", "run") if frame.sizes.get(name, 1) > 1):
            raise InputError(f"it must be one frame. Select one, as in .isel({name}=0).")
        return snapshot_of(
            LabelledPositions.of(tracks_of(frame), None, {}).one_frame(), "this frame"
        )


def _measured_batches(
    model: Model,
    setup: Setup,
    options: _Options,
    numbers: range,
    kept: range,
    indicators: Sequence[Indicator],
) -> list[_Batch]:
    """Built-in code runs in threads. A user's may not be safe there, so it runs in this one."""
    users = [one for one in indicators if one.location]
    with_frames, size = kept, min(_RUNS_PER_BATCH, -(-options.runs // (2 * options.cores)))
    if needs_frames(setup, indicators):
        with_frames = numbers
        size = max(1, min(size, _POSITIONS_PER_BATCH // (model.birds * model.steps)))
    # A first batch of one run shows a fault in a user's indicator before the long work.
    edges = sorted({0, int(bool(users)), *range(0, options.runs, size), options.runs})
    parts = [numbers[start:end] for start, end in pairwise(edges)]
    built_in = [one for one in indicators if not one.location]
    fly = partial(_fly_batch, model, setup, options.seed, with_frames, built_in)
    is_brief = options.runs * model.seconds_per_run() < _SECONDS_WORTH_A_THREAD
    in_threads = is_built_in(model) and not is_brief
    flown = map_in_threads(fly, parts, options.cores) if in_threads else (fly(one) for one in parts)
    modules = loaded_revisions().users_modules(model.model)
    batches = []
    with closing(flown):
        for _ in parts:
            with refusing_shared_generators(modules):
                states, columns, runs = next(flown)
                columns |= measure_runs(states, runs.__getitem__, users) if users else {}
            batches.append(_Batch(states, columns, {key: runs[key] for key in runs if key in kept}))
    return batches


def _fly_batch(
    model: Model,
    setup: Setup,
    seed: int,
    with_frames: range,
    indicators: Sequence[Indicator],
    numbers: range,
) -> _Batch:
    runs = []
    for number in numbers:
        runs.append(fly_run(model, seed, number, keep_frames=number in with_frames))
        if stop_flag()[0]:
            break
    require_one_type((model.model, run.results) for run in runs)
    states = replace(FinalStates.of(runs), setup=setup)
    whole = {run.number: run for run in runs if run.has_frames}
    return _Batch(states, measure_runs(states, whole.__getitem__, indicators), whole)


@dataclass
class _FrameSource:
    model: Model
    states: FinalStates
    in_memory: dict[int, Run]

    def __call__(self, number: int, track: str) -> Run:
        return self.in_memory.get(number) or simulate_again(self.states.run(number), self.model)
