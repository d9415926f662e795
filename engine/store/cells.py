"""Reads a study's cells, and holds each file to what the manifest says of it."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..core.run import FinalStates, Run
from ..indicators.summary import Values
from ..support.arrays import Columns
from ..support.inputs import InputError, error_context
from .discover import study_at
from .lookup import find_cell
from .manifest import Cell, RunFile
from .netcdf import DamagedError, UnreadableError
from .run_files import Header, RunReader, read_values


@dataclass(eq=False)
class StoredCell:
    folder: Path
    cell: Cell
    _latest: RunReader | None = None

    def reader(self, file: RunFile) -> RunReader:
        reader, path = self._latest, self.folder / file.path
        if reader is None or reader.path != path:
            with with_hint(self.folder, file.path):
                reader = RunReader(path)
                self._check(path, reader.header, file)
            self._latest = reader
        return reader

    def run(self, number: int, names: list[str] | None = None) -> Run:
        """With its frames, if they were kept."""
        file = self.cell.file_of(number)
        reader = self.reader(file)
        with with_hint(self.folder, file.path):
            run = reader.run(number, names)
            if number < self.cell.trajectories and not run.has_frames:
                raise DamagedError(reader.path, f"damaged: run {number} has lost its frames.")
        return run

    def final_state(self, number: int) -> Run:
        return self.reader(self.cell.file_of(number)).final_state(number)

    def final_states(self, file: RunFile) -> FinalStates:
        every = self.reader(file).final_states
        finals, traits, results = (
            cut(part, every.runs, file.runs) for part in (every.finals, every.traits, every.results)
        )
        return replace(
            every,
            setup=self.cell.setup,
            runs=file.runs,
            finals=finals,
            traits=traits,
            results=results,
        )

    def file_values(self, file: RunFile) -> Values:
        name = file.measures or file.path
        with with_hint(self.folder, name):
            header, values = read_values(self.folder / name)
            self._check(self.folder / name, header, file)
        return replace(values, columns=cut(values.columns, header.runs, file.runs))

    def values(self, files: list[RunFile] | None = None) -> Values:
        files = self.cell.files if files is None else files
        return Values.concatenate(list(map(self.file_values, files)), [file.runs for file in files])

    def _check(self, path: Path, header: Header, file: RunFile) -> None:
        ours, theirs = self.cell.parameters, header.setup.parameters
        if (
            any(ours.get(name) != value for name, value in theirs.items())
            or header.seed != self.cell.seed
            or not (file.first in header.runs and file.last in header.runs)
        ):
            raise DamagedError(path, "it holds other runs than its name says.")


@contextmanager
def with_hint(folder: Path, name: str) -> Iterator[None]:
    """Says what to do about a study's file that cannot be read."""
    try:
        yield
    except DamagedError as error:
        reason = f"{error.reason} Delete it, and run the study again."
        raise DamagedError(error.path, reason) from None
    except UnreadableError as error:
        if os.path.lexists(folder / name) or not os.access(folder, os.X_OK):
            raise
        raise UnreadableError(error.path, "missing. Run the study to make it.") from None


def cut(columns: Columns, held: range, wanted: range) -> Columns:
    rows = slice(wanted.start - held.start, wanted.stop - held.start)
    return {name: column[rows] for name, column in columns.items()}


def find_stored(folder: Path, parameters: Mapping[str, Any]) -> StoredCell:
    """In the results that were last finished, or else among those of an unfinished workflow."""
    study = study_at(folder)
    *others, last = filter(None, (study.finished, study.plan))
    for manifest in others:
        with suppress(InputError):
            return StoredCell(folder, find_cell(manifest, parameters))
    with error_context(folder):
        return StoredCell(folder, find_cell(last, parameters))
