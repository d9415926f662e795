"""Simulates runs into a run file, holding one run's frames at a time."""

from pathlib import Path

import netCDF4

from ..models.base import Model
from ..runs import all_frames, ending, fly_run, outcomes, tracks
from . import schema
from .netcdf import add, define


def write_runs(path: Path, model: Model, seed: int, runs: range, frames: int) -> None:
    """The first `frames` runs keep every frame. With none, the file has no x and y."""
    with netCDF4.Dataset(path, "w") as file:
        file.setncatts(schema.attributes(model, seed))
        coordinates = {"run": runs, "bird": range(model.birds)}
        if frames:
            coordinates["time"] = range(model.steps + 1)
        for name, numbers in coordinates.items():
            add(file, name, numbers, *schema.variable(name, model))

        endings = []
        for row, run in enumerate(runs):
            flight = fly_run(model, seed, run, keep_frames=row < frames)
            endings.append(ending(flight))
            for name, track in tracks(flight).items() if row < frames else ():
                padded = all_frames(track, model.steps)
                if row == 0:
                    define(file, name, float, *schema.variable(name, model), (1, *padded.shape))
                file[name][row] = padded

        for name, values in outcomes(model, endings).items():
            add(file, name, values, *schema.variable(name, model))
