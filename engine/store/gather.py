"""Collects the indicators of a study's run files, one cell at a time."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np

from ..arrays import Columns
from ..estimates import estimate
from ..files import replacing, write_text
from ..labels import coordinate, parameter_attributes, parameter_names, varying
from ..measures.indicators import INDICATORS, NUMERIC
from ..models.base import Model
from . import layout
from .identity import RUNS_PER_FILE
from .manifest import Manifest, Sweep
from .netcdf import add, define, fill
from .read import read_cell
from .schema import COORDINATES
from .version import FORMAT_VERSION


def gather(folder: Path, manifest: Manifest) -> None:
    _write_all_cells(folder, manifest)
    for name, sweep in manifest.sweeps.items():
        _write_sweep(folder, manifest, name, sweep)
    write_text(folder / layout.MANIFEST, manifest.to_json())


def _write_all_cells(folder: Path, manifest: Manifest) -> None:
    models = [cell.model for cell in manifest.cells]
    names = parameter_names(models)
    runs = [cell.runs for cell in manifest.cells]
    with (
        _new_file(folder / layout.INDICATORS, manifest, max(runs)) as file,
        replacing(folder / layout.SUMMARY) as partial,
        partial.open("w", encoding="utf-8", newline="") as text,
    ):
        add(file, "cell", range(len(models)), ["cell"], {"long_name": "Cell", "units": "1"})
        add(file, "runs", runs, ["cell"], {"long_name": "Runs stored", "units": "1"})
        for name in names:
            add(
                file, name, _along_cells(models, name), ["cell"], parameter_attributes(models, name)
            )
        # Cells with fewer runs are padded. A boolean could only be padded with False, which would
        # make stable.mean("run") silently wrong.
        _define_indicators(file, ["cell"], ["runs", *names], stable=float)
        summary = csv.writer(text)
        summary.writerow(["cell", *names, "indicator", "count", "mean", "sd", "ci_low", "ci_high"])
        for index, cell in enumerate(manifest.cells):
            columns = read_cell(folder, manifest.seed, cell)
            _fill_indicators(file, (index,), columns, cell.runs)
            values = [coordinate(cell.parameters.get(name, "")) for name in names]
            for name in NUMERIC:
                numbers = ["" if np.isnan(number) else number for number in estimate(columns[name])]
                summary.writerow([index, *values, name, *numbers])


def _write_sweep(folder: Path, manifest: Manifest, name: str, sweep: Sweep) -> None:
    cells = [manifest.cells[index] for index in sweep.cells]
    models = [cell.model for cell in cells]
    fixed = {
        key: value
        for key, value in cells[0].parameters.items()
        if key not in sweep.dimensions and all(cell.parameters.get(key) == value for cell in cells)
    }
    with _new_file(folder / layout.sweep_file(name), manifest, sweep.runs) as file:
        file.setncattr("sweep", name)
        for key, values in sweep.dimensions.items():
            add(
                file,
                key,
                [coordinate(value) for value in values],
                [key],
                parameter_attributes(models, key),
            )
        for key, value in fixed.items():
            add(file, key, coordinate(value), [], parameter_attributes(models, key))
        shape = tuple(map(len, sweep.dimensions.values()))
        # Such as `birds`, where starts of several sizes set it.
        implied = [key for key in varying(models) if key not in sweep.dimensions]
        for key in implied:
            grid = np.reshape(_along_cells(models, key), shape)
            add(file, key, grid, list(sweep.dimensions), parameter_attributes(models, key))
        _define_indicators(file, list(sweep.dimensions), [*fixed, *implied], stable=bool)
        for place, cell in zip(np.ndindex(shape), cells, strict=True):
            _fill_indicators(file, place, read_cell(folder, manifest.seed, cell), sweep.runs)


@contextmanager
def _new_file(path: Path, manifest: Manifest, runs: int) -> Iterator[netCDF4.Dataset]:
    with replacing(path) as partial, netCDF4.Dataset(partial, "w") as file:
        file.setncatts(
            {"format_version": FORMAT_VERSION, "study": manifest.name, "seed": manifest.seed}
        )
        add(file, "run", np.arange(runs), *COORDINATES["run"])
        yield file


def _along_cells(models: Sequence[Model], name: str) -> list[Any]:
    """NaN or "" stands for a parameter that a cell's model lacks."""
    values = [model.parameters().get(name) for model in models]
    lacking = "" if any(isinstance(value, str | dict) for value in values) else np.nan
    return [lacking if value is None else coordinate(value) for value in values]


def _define_indicators(
    file: netCDF4.Dataset, dimensions: list[str], coordinates: list[str], *, stable: type
) -> None:
    chunks = [*(1 for _ in dimensions), min(len(file.dimensions["run"]), RUNS_PER_FILE)]
    for name, indicator in INDICATORS.items():
        dtype = stable if name == "stable" else type(indicator.missing)
        attributes = {**indicator.attributes, "coordinates": " ".join(coordinates)}
        define(file, name, dtype, [*dimensions, "run"], attributes, chunks)


def _fill_indicators(
    file: netCDF4.Dataset, place: tuple[int, ...], columns: Columns, runs: int
) -> None:
    for name in INDICATORS:
        fill(file[name], (*place, slice(runs)), columns[name][:runs])
