"""A resolved study: its cells, its sweeps, and the run files that belong to it."""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from ..inputs import InputError
from ..models.base import Model
from ..models.registry import make_model
from .version import FORMAT_VERSION, require_known_format


class RunFile(BaseModel, frozen=True):
    path: str
    """From the study's folder."""
    first: int
    last: int
    frames: int
    """How many of its runs, from the first on, keep every frame."""

    @property
    def runs(self) -> range:
        return range(self.first, self.last + 1)


class Cell(BaseModel, frozen=True):
    """One combination of parameters."""

    parameters: dict[str, Any]
    runs: int
    trajectories: int
    files: list[RunFile]

    @cached_property
    def model(self) -> Model:
        return make_model(self.parameters)

    def file_of(self, run: int) -> RunFile:
        for file in self.files:
            if run in file.runs:
                return file
        raise InputError(f"run is {run}, but this cell has runs 0 to {self.runs - 1}.")


class Sweep(BaseModel, frozen=True):
    dimensions: dict[str, list[Any]]
    runs: int
    cells: list[int]
    """Places in the manifest's cells. The last dimension varies fastest."""


class Manifest(BaseModel, frozen=True):
    format_version: int = FORMAT_VERSION
    name: str
    seed: int
    sweeps: dict[str, Sweep]
    cells: list[Cell]

    def run_files(self) -> Iterator[tuple[Cell, RunFile]]:
        return ((cell, file) for cell in self.cells for file in cell.files)

    def find(self, parameters: Mapping[str, Any]) -> Cell | None:
        """The cell with these parameters, and defaults for those left out.

        A study often sets `steps` once for all its cells, so that may be left out too.
        """
        wanted = make_model(parameters).parameters()
        alike = self._but_for_steps.get(_key_without_steps(wanted), [])
        if len(alike) == 1 and "steps" not in parameters:
            return alike[0]
        return next((cell for cell in alike if cell.model.steps == wanted["steps"]), None)

    def find_exactly(self, parameters: Mapping[str, Any]) -> Cell | None:
        """As `find`, but `steps` too has its default if it is left out."""
        return self.find({"steps": Model.model_fields["steps"].default, **parameters})

    @cached_property
    def _but_for_steps(self) -> dict[str, list[Cell]]:
        cells: dict[str, list[Cell]] = {}
        for cell in self.cells:
            cells.setdefault(_key_without_steps(cell.model.parameters()), []).append(cell)
        return cells

    def to_json(self) -> str:
        return self.model_dump_json(indent=1) + "\n"


def _key_without_steps(parameters: dict[str, Any]) -> str:
    return json.dumps({**parameters, "steps": None})


def read_manifest(path: Path) -> Manifest:
    try:
        stored = json.loads(path.read_bytes())
        require_known_format(path, stored["format_version"])
        return Manifest.model_validate(stored)
    except (json.JSONDecodeError, UnicodeDecodeError, ValidationError, KeyError, TypeError):
        raise InputError(f"{path}: not a flocktui manifest, or a damaged one.") from None
