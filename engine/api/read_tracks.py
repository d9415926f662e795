"""Real birds, for Python users."""

import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import xarray as xr

from ..core.run import FinalStates, Run
from ..indicators.summary import Values
from ..support.inputs import InputError
from ..tracks.read import read_flight
from ..tracks.settings import TrackOptions, files_named
from .datasets import run_dataset

Tracks: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | pd.DataFrame


def read_tracks(files: Tracks, **settings: Any) -> xr.Dataset:
    """Tracks of real birds as a run: x, y, z and heading over bird and time, in metres and seconds.

    Takes a path, a pattern, a list of those, or a DataFrame, and the birds' `wingspan`. The other
    settings are columns, rate, time_format, longest_gap, shortest, min_speed, region_depth, reach
    and region_height. It prints what it did, which the attribute `notes` also keeps.

        geese = flocktui.read_tracks("geese.csv", wingspan=1.4)
        flocktui.measure(geese).formation
    """
    run = observed_run(files, settings)
    assert run.setup.observation
    notes = "\n".join(run.setup.observation.notes)
    print(notes, file=sys.stderr)
    attributes = {**run.setup.attributes(), "notes": notes}
    dataset = run_dataset(FinalStates.of([run]), Values({}, {}), lambda *_: run, attributes)
    return dataset[list(run.tracks)].sel(run=0, drop=True).load()


def observed_run(files: Tracks, settings: Mapping[str, Any]) -> Run:
    if "wingspan" not in settings:
        raise InputError("Tracks need the birds' wingspan, in metres.")
    options = TrackOptions.checked(settings)
    if isinstance(files, pd.DataFrame):
        return read_flight("table", files, options)
    paths = files_named([files] if isinstance(files, str | os.PathLike) else files, Path())
    name = paths[0].stem if len(paths) == 1 else paths[0].resolve().parent.name
    return read_flight(name, paths, options)
