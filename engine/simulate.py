"""Runs in memory, for Python users."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, Literal

import xarray as xr
from pydantic import Field

from .arrays import Columns, Floats
from .inputs import Whole
from .models.base import Flight, Model
from .models.registry import make_model
from .runs import all_frames, fly_run, outcomes, tracks
from .sampling import DEFAULT_SEED, Sampling
from .store import schema
from .store.datasets import run_dataset
from .store.read import joined

_RUNS_PER_BATCH = 25


class _Options(Sampling):
    cores: Whole = Field(1, ge=1, le=1024)


def simulate(
    *,
    runs: int = 1,
    seed: int = DEFAULT_SEED,
    cores: int = 1,
    trajectories: int | Literal["all"] = 10,
    **parameters: Any,
) -> xr.Dataset:
    """Simulate runs 0 to `runs` - 1, and return the dataset that a run file would hold.

    Takes any parameter of the model, such as model="small", birds=15 or search_angle=170.
    The first `trajectories` runs keep every frame; with 0, x and y are left out.
    """
    model = make_model(parameters)
    options = _Options.checked(
        {"runs": runs, "seed": seed, "cores": cores, "trajectories": trajectories}
    )
    kept = options.runs_with_frames(model)
    numbers = range(options.runs)
    size = min(_RUNS_PER_BATCH, -(-options.runs // options.cores))
    batches = [numbers[first : first + size] for first in numbers[::size]]
    pool = ThreadPoolExecutor(options.cores)
    try:
        results = list(pool.map(partial(_batch, model, options.seed, kept), batches))
    finally:
        pool.shutdown(cancel_futures=True)  # Ctrl-C does not wait for the rest
    flights = [tracks(flight) for _, with_frames in results for flight in with_frames]
    frames = {
        name: partial(_frames, [flight[name] for flight in flights], model.steps)
        for name in (flights[0] if flights else ())
    }
    columns = joined([batch for batch, _ in results])
    return run_dataset(model, numbers, columns, frames, schema.attributes(model, options.seed))


def _batch(model: Model, seed: int, kept: int, runs: range) -> tuple[Columns, list[Flight]]:
    flights = [fly_run(model, seed, run, keep_frames=run < kept) for run in runs]
    return outcomes(model, flights), flights[: max(0, kept - runs.start)]


def _frames(kept: list[Floats], steps: int, run: int) -> Floats | None:
    return all_frames(kept[run], steps) if run < len(kept) else None
