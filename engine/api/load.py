"""From a cell's parameters to its stored runs."""

from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import xarray as xr
from pydantic import Field

from ..core.run import FinalStates, Run
from ..simulation.again import flown_again
from ..store.cells import StoredCell, find_stored
from ..support.inputs import Settings
from .datasets import run_dataset


class _Choice(Settings):
    run: int = Field(ge=0)


def load(study: str | PathLike[str], *, run: int | None = None, **parameters: Any) -> xr.Dataset:
    """The stored runs of one cell of a study, or just the run numbered `run`.

    A parameter that is left out takes the study's only value, or else its default. `case` and
    `point` pick from those designs, and `tracks` a real flight. Frames are read when they are
    used, and those that were not kept are simulated again.

        run = flocktui.load("results/thesis", birds=25, search_angle=170, run=17)
    """
    stored = find_stored(Path(study).expanduser().absolute(), parameters)
    number = None if run is None else _Choice.checked({"run": run}).run
    files = stored.cell.files if number is None else [stored.cell.file_of(number)]
    final_states = FinalStates.concatenate([stored.final_states(file) for file in files])
    attributes = stored.reader(files[0]).header.attributes
    dataset = run_dataset(final_states, stored.values(files), partial(_frames, stored), attributes)
    if number is None and stored.cell.observation:
        number = 0
    if number is None:
        return dataset
    one = dataset.sel(run=number)
    return one.load() if number < stored.cell.trajectories else one


def _frames(stored: StoredCell, number: int, track: str) -> Run:
    run = stored.run(number, [track])
    return run if run.has_frames else flown_again(run)
