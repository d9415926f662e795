"""Reads the runs and values of one cell, and checks each file against what the manifest says."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from ..core.final_states import FinalStates
from ..core.run import Run
from ..indicators.summary import Values
from .manifest import Cell, RunFile
from .netcdf import DamagedError, UnreadableError
from .run_files import Header, RunReader, read_values

_POSITIONS_AT_ONCE = 1_500_000


@dataclass(eq=False)
class StoredCell:
    """The reader of every stored run, in any format, and whether or not it is a study's."""

    folder: Path
    cell: Cell
    is_in_study: bool = True
    _latest: RunReader | None = field(default=None, init=False)
    _last_read: range = field(default=range(0), init=False)
    _read_ahead: dict[tuple[int, object], Run] = field(default_factory=dict, init=False)

    @classmethod
    def of_file(cls, path: Path) -> Self:
        """A run file that belongs to no study, as a cell of its own."""
        header = RunReader(path).header
        file = RunFile(path=path.name, first=header.runs[0], last=header.runs[-1], frames=0)
        return cls(path.parent, Cell.of(header.setup, header.seed, [file]), is_in_study=False)

    @property
    def path(self) -> Path:
        """The study's folder, or the file that belongs to no study."""
        return self.folder if self.is_in_study else self.folder / self.cell.files[0].path

    def header(self, file: RunFile) -> Header:
        return self._reader(file).header

    def run(self, number: int, names: Sequence[str] | None = None) -> Run:
        """The run with its frames, if they were kept. With `names`, only of those tracks.

        Opening a file costs as much as reading a run. So for as long as a caller asks for runs in
        order, twice as many are read each time.
        """
        first, last = self.cell.files[0].first, self.cell.files[-1].last
        if not (self.is_in_study or first <= number <= last):
            raise UnreadableError(self.path, f"no run {number}. It holds runs {first} to {last}.")
        tracks = None if names is None else tuple(names)
        if run := self._read_ahead.pop((number, tracks), None):
            return run
        file, setup, count = self.cell.file_of(number), self.cell.setup, 1
        if number == self._last_read.stop:
            most = _POSITIONS_AT_ONCE // (setup.birds * (setup.steps + 1))
            count = max(1, min(2 * len(self._last_read), most, file.last + 1 - number))
        self._last_read = numbers = range(number, number + count)
        run, *later = self._read(file, numbers, names)
        self._read_ahead = {(number + ahead, tracks): run for ahead, run in enumerate(later, 1)}
        return run

    def _read(self, file: RunFile, numbers: range, names: Sequence[str] | None) -> list[Run]:
        if self.cell.design:
            return list(map(self.final_state, numbers))
        reader = self._reader(file)
        with self._with_hint(file.path):
            runs = reader.runs(numbers, names)
            for run in runs:
                if run.number < self.cell.trajectories and not run.has_frames:
                    raise DamagedError(
                        reader.path, f"damaged: run {run.number} has lost its frames."
                    )
        return runs

    def final_state(self, number: int) -> Run:
        return self._reader(self.cell.file_of(number)).final_states.run(number)

    def final_states(self, files: list[RunFile]) -> FinalStates:
        parts = [self._reader(file).final_states.select(file.runs) for file in files]
        return FinalStates.concatenate(parts)

    def values(
        self,
        files: list[RunFile] | None = None,
        *,
        with_arrays: bool = False,
        with_shares: bool = False,
    ) -> Values:
        """The results and indicators of the runs in these files, or in all.

        `with_arrays` adds the indicators of each bird and pair, and `with_shares` all `share_*`.
        """
        files = self.cell.files if files is None else files
        parts = [self._file_values(file, with_arrays) for file in files]
        values = Values.concatenate(parts, [file.runs for file in files])
        return values.with_shares() if with_shares else values

    def _file_values(self, file: RunFile, with_arrays: bool) -> Values:
        name = file.measures or file.path
        with self._with_hint(name):
            header, values = read_values(self.folder / name, with_arrays=with_arrays)
            self._check(self.folder / name, header, file)
        return values.select(header.runs, file.runs)

    def _reader(self, file: RunFile) -> RunReader:
        reader, path = self._latest, self.folder / file.path
        if reader is None or reader.path != path:
            with self._with_hint(file.path):
                reader = RunReader(path)
                self._check(path, reader.header, file)
            reader.final_states = replace(reader.final_states, setup=self.cell.setup)
            self._latest = reader
        return reader

    def _with_hint(self, name: str) -> AbstractContextManager[None]:
        return with_hint(self.folder, name) if self.is_in_study else nullcontext()

    def _check(self, path: Path, header: Header, file: RunFile) -> None:
        ours, theirs = self.cell.parameters, header.setup.parameters
        if (
            any(ours.get(name) != value for name, value in theirs.items())
            or (header.seed, header.setup.design) != (self.cell.seed, self.cell.design)
            or not (file.first in header.runs and file.last in header.runs)
        ):
            raise DamagedError(path, "it holds other runs than its name says.")


@contextmanager
def with_hint(folder: Path, name: str) -> Iterator[None]:
    """Adds what to do to the error about a study's file that cannot be read."""
    try:
        yield
    except DamagedError as error:
        reason = f"{error.reason} Delete it, and run the study again."
        raise DamagedError(error.path, reason) from None
    except UnreadableError as error:
        if os.path.lexists(folder / name) or not os.access(folder, os.X_OK):
            raise
        raise UnreadableError(error.path, "missing. Run the study to make it.") from None
