"""From a cell's parameters to its stored runs."""

from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import xarray as xr
from pydantic import Field

from ..core.run import Run
from ..simulation.again import simulate_again
from ..store.cells import StoredCell
from ..store.results import find_stored
from ..support.inputs import InputError, Settings
from .datasets import run_dataset


class _Choice(Settings):
    run: int = Field(ge=0)


def load(study: str | PathLike[str], *, run: int | None = None, **parameters: Any) -> xr.Dataset:
    """Open the stored runs of one cell of a study.

    Frames are read when they are used, and those that were not kept are simulated again.

    Parameters
    ----------
    study : str or path
        The folder of the study's results.
    run : int, optional
        Just this run, with no `run` dimension.
    **parameters
        The cell's parameters. One that is left out takes the study's only value, or else its
        default. `case` and `point` pick from those designs, `window` among cells that differ in
        it, and `tracks` a real flight. `analysis` picks the runs of an analysis, and `part` one of
        its candidates or rounds.

    Returns
    -------
    xarray.Dataset
        Tracks over (run, bird, time), and indicators over run, bird and other as they apply.
        Without `point`, a sample or an analysis gives the final frames of all its points, with
        their parameters along `run`.

    Examples
    --------
    >>> runs = flocktui.load("results/demo", birds=15, search_angle=170)
    >>> dict(runs.x.sizes)
    {'run': 12, 'bird': 15, 'time': 2001}
    """
    stored = find_stored(Path(study).expanduser().absolute(), parameters)
    if stored.cell.design and run is not None:
        raise InputError("These runs are of many points. Say which, with point, or leave out run.")
    number = None if run is None else _Choice.checked({"run": run}).run
    if number is None and stored.cell.observation:  # a real flight is its cell's only run
        number = 0
    files = stored.cell.files if number is None else [stored.cell.file_of(number)]
    states, values = stored.final_states(files), stored.values(files, with_arrays=True)
    attributes = stored.header(files[0]).attributes
    source = None if stored.cell.design else partial(_frames, stored)
    dataset = run_dataset(states, values, source, attributes, run=number)
    return dataset.load() if number is not None and number < stored.cell.trajectories else dataset


def _frames(stored: StoredCell, number: int, track: str) -> Run:
    run = stored.run(number, [track])
    return run if run.has_frames else simulate_again(run)
