"""From a cell's parameters to its stored runs."""

from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import xarray as xr
from pydantic import Field

from ..arrays import Floats
from ..inputs import InputError, Settings, Whole
from ..labels import label, varying
from .datasets import run_dataset
from .layout import MANIFEST
from .manifest import Cell, Manifest, read_manifest
from .read import joined, read_planned, read_track
from .schema import TRACKS

_CELLS_LISTED = 20


class _Choice(Settings):
    run: Whole = Field(ge=0)


def load(study: str | PathLike[str], *, run: int | None = None, **parameters: Any) -> xr.Dataset:
    """The stored runs of one cell of a study, or just the run numbered `run`.

    `study` is a folder such as "results/thesis". Parameters left out have their defaults.
    Frames are read when they are used, and are NaN for a run that did not keep them.
    """
    folder = Path(study).expanduser().absolute()
    manifest = _manifest(folder)
    cell = _cell(folder, manifest, parameters)
    number = None if run is None else _Choice.checked({"run": run}).run
    files = cell.files if number is None else [cell.file_of(number)]
    headers, parts = zip(
        *(read_planned(folder, manifest.seed, cell, file) for file in files), strict=True
    )
    runs = range(files[0].first, files[-1].last + 1)
    frames = {
        name: partial(_frames, folder, cell, name, runs)
        for name in TRACKS
        if cell.trajectories and f"{name}_final" in parts[0]
    }
    dataset = run_dataset(cell.model, runs, joined(list(parts)), frames, headers[0].attributes)
    return dataset if number is None else dataset.sel(run=number).load()


def _manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        studies = ", ".join(str(path.parent) for path in sorted(folder.glob(f"*/{MANIFEST}")))
        advice = f"Did you mean {studies}?" if studies else "`flocktui run` makes one."
        raise InputError(f"{folder} is not the folder of a finished study. {advice}")
    return read_manifest(folder / MANIFEST)


def _cell(folder: Path, manifest: Manifest, parameters: dict[str, Any]) -> Cell:
    if cell := manifest.find(parameters):
        return cell
    models = [cell.model for cell in manifest.cells]
    names = varying(models, or_not_default=True)
    lines = [label(model, names) for model in models[:_CELLS_LISTED]]
    if len(models) > _CELLS_LISTED:
        lines.append(f"and {len(models) - _CELLS_LISTED} more in {MANIFEST}")
    raise InputError("\n  ".join([f"{folder} has no cell with these parameters. It has:", *lines]))


def _frames(folder: Path, cell: Cell, name: str, runs: range, row: int) -> Floats | None:
    run = runs[row]
    return (
        read_track(folder / cell.file_of(run).path, name, run) if run < cell.trajectories else None
    )
