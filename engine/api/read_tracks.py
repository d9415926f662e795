"""Real birds, for Python users."""

import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import xarray as xr

from ..core.final_states import FinalStates
from ..core.run import Run
from ..indicators.summary import Values
from ..support.inputs import InputError, invalid_value_message
from ..tracks.read import read_flight
from ..tracks.settings import TrackOptions, files_named, gives_size, stem_of
from .datasets import run_dataset

_File: TypeAlias = str | os.PathLike[str]
Tracks: TypeAlias = _File | Iterable[_File] | pd.DataFrame | xr.Dataset | xr.DataArray


def read_tracks(files: Tracks, **settings: Any) -> xr.Dataset:
    """Read tracks of real birds as a run.

    It prints which columns it used and what it left out, which the attribute `notes` also keeps.

    Parameters
    ----------
    files : str, path, list, pandas.DataFrame or xarray.Dataset
        A file, a pattern or a list of those; a table with a row for each fix, or with columns for
        each bird; or a dataset of flocktui or of the movement package.
    **settings
        `wingspan`, in metres, is required, unless a `species` sets it. That, or a `mass` in kg,
        gives `watts_saved`. `columns`, `keypoint`, `scale`, `y_down`, `rate` and `time_format` say
        how to read the table, and `period`, `longest_gap`, `shortest`, `min_confidence`,
        `min_speed` and `max_speed` what to leave out. `wind` is in m/s to the east and north.
        `region_depth`, `reach`, `region_height` and `flock_radius` are the lengths to measure by,
        in metres. A fit allows for `error`, the SD of a position's error in metres or a range of
        it, and for up to `missed` birds that are unseen.

    Returns
    -------
    xarray.Dataset
        x, y, heading, flight_speed and perhaps z over (bird, time), in metres, radians and seconds.

    Examples
    --------
    >>> import pandas as pd
    >>> starts = {"A": (0, 0), "B": (-1.2, -2), "C": (1.2, -2)}
    >>> rows = [(bird, t, x, y + 15 * t) for bird, (x, y) in starts.items() for t in range(3)]
    >>> table = pd.DataFrame(rows, columns=["bird", "time", "x", "y"])
    >>> geese = flocktui.read_tracks(table, wingspan=1.4)
    >>> flocktui.measure(geese, window="all").follows.values.tolist()
    ['', 'A', 'A']
    """
    run = observed_run(files, settings)
    assert run.setup.observation
    notes = "\n".join(run.setup.observation.notes)
    print(notes, file=sys.stderr)
    attributes = {**run.setup.attributes(), "notes": notes}
    dataset = run_dataset(FinalStates.of([run]), Values({}, {}), lambda *_: run, attributes, run=0)
    return dataset[[*run.tracks, *run.traits]].drop_vars("run").load()


def observed_run(files: Tracks, settings: Mapping[str, Any]) -> Run:
    if not gives_size(settings):
        raise InputError("Tracks need the birds' wingspan, in metres, or their species.")
    options = TrackOptions.checked(settings)
    if isinstance(files, xr.Dataset | xr.DataArray | pd.DataFrame):
        return read_flight("table", files, options)
    names: Any = [files] if isinstance(files, str | os.PathLike) else files
    names = list(names) if isinstance(names, Iterable) else [names]
    if not all(isinstance(name, str | os.PathLike) for name in names):
        wanted = "a file, a pattern, a list of those, a DataFrame or a Dataset"
        raise InputError(invalid_value_message("files", files, wanted))
    paths = files_named(names, Path())
    name = stem_of(paths[0]) if len(paths) == 1 else paths[0].resolve().parent.name
    return read_flight(name, paths, options)
