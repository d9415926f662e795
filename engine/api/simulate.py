"""Runs in memory, for Python users."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import xarray as xr
from pydantic import Field

from ..core.final_states import FinalStates
from ..core.run import Run
from ..core.setup import DEFAULT_MODEL, Window
from ..indicators.registry import select_indicators
from ..models.base import Model
from ..models.registry import make_model, model_class, models_with, require_sensible_lengths
from ..plugins.kernel import refresh_kernels
from ..plugins.revisions import loaded_revisions
from ..simulation.again import simulate_again
from ..simulation.batches import RunsInMemory
from ..simulation.changes import Schedule, parameters_by_step
from ..simulation.designs import CellRequest
from ..simulation.fly import fly_run
from ..simulation.provenance import provenance
from ..simulation.sampling import DEFAULT_SEED, MAX_RUN_NUMBER, Sampling, require_room_for_frames
from ..simulation.snapshots import snapshot_of
from ..support.inputs import InputError, error_context, unknown_key_message
from ..support.jit import announcing
from .datasets import run_dataset
from .measure import LabelledPositions, tracks_of, with_space_coordinate

MOST_CORES = 1024


class _Options(Sampling):
    cores: int = Field(1, ge=1, le=MOST_CORES)
    run: int | None = Field(None, ge=0, le=MAX_RUN_NUMBER)


def simulate(
    *,
    runs: int = 1,
    run: int | None = None,
    seed: int = DEFAULT_SEED,
    cores: int = 1,
    trajectories: int | Literal["all"] = 10,
    window: Window = 1,
    indicators: Iterable[str] | None = None,
    changes: Mapping[int, Mapping[str, Any]] | None = None,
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
    changes : dict of int to dict, optional
        New values of parameters, by the step from which they hold, as in
        `{300: {"search_angle": 170}}`. A step beyond `steps` makes the run that long. The runs are
        labelled with the last values, and measured by the lengths that those give.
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
    for name in parameters:
        if not models_with(name):
            known = *fields, *_Options.model_fields, "indicators", "changes"
            raise InputError(unknown_key_message(name, known))
    parameters = with_snapshot(parameters)
    require_sensible_lengths(parameters)
    model = make_model(parameters)
    schedule = None if changes is None else Schedule.checked(model, changes)
    if schedule:
        model = schedule.last_model
        require_room_for_frames(model, "A run with changes keeps them while it flies.")
    fly = schedule.fly_run if schedule else fly_run
    given = {"runs": runs, "run": run, "seed": seed, "cores": cores, "trajectories": trajectories}
    options = _Options.checked({**given, "window": window})
    if options.run is not None and options.runs != 1:
        raise InputError("Give runs, for so many runs from 0, or run, for one by its number.")
    chosen = select_indicators(indicators, options.window)
    options.checked_setup(model, chosen)
    with_frames = options.runs_with_frames(model)
    cell = CellRequest(model, options.seed, options.window, options.runs, with_frames)
    refresh_kernels()
    with announcing():
        flying = RunsInMemory(cell, chosen, options.run or 0, fly_run=fly)
        states, values, kept = flying.fly(options.cores)
    source = _FrameSource(model, fly, states, kept) if kept else None
    attributes = provenance(model, options.seed, loaded_revisions().model(model.model))
    if schedule:
        attributes["changes"] = json.dumps(parameters_by_step(schedule.changes))
    dataset = run_dataset(states, values, source, attributes, run=options.run)
    if kept and options.run is not None:
        for name in states.finals:
            dataset.variables[name].load()
    return dataset


def with_snapshot(parameters: dict[str, Any]) -> dict[str, Any]:
    """The parameters, with a `start` that is one frame of a run replaced by its snapshot."""
    frame = parameters.get("start")
    if not isinstance(frame, xr.Dataset):
        return parameters
    with error_context("start"):
        for name in ("time", "run"):
            if frame.sizes.get(name, 1) > 1:
                raise InputError(f"it must be one frame. Select one, as in .isel({name}=0).")
        positions = LabelledPositions.of(tracks_of(with_space_coordinate(frame)), None, {})
        return parameters | {"start": snapshot_of(positions.one_frame(), "this frame")}


@dataclass
class _FrameSource:
    model: Model
    fly: Callable[..., Run]
    states: FinalStates
    in_memory: dict[int, Run]

    def __call__(self, number: int, track: str) -> Run:
        if number in self.in_memory:
            return self.in_memory[number]
        return simulate_again(self.states.run(number), self.model, self.fly)
