"""What is stored under a folder, as the browser lists it. It only ever reads."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.arrays import Columns
from engine.inputs import InputError
from engine.labels import own_label
from engine.measures.indicators import INDICATORS, NUMERIC
from engine.models.base import Model
from engine.store.discover import Collection, discover
from engine.store.manifest import Sweep
from engine.store.read import Header, UnreadableError, joined, read_outcomes


class Digest(NamedTuple):
    """What the list of cells needs from one version of a run file."""

    header: Header
    sums: dict[str, tuple[float, int]]
    formations: Counter[str]


@dataclass
class Cell:
    model: Model
    seed: int
    files: dict[Path, Digest] = field(default_factory=dict)
    """Those that can be read."""
    suffix: str = ""

    @property
    def label(self) -> str:
        return own_label(self.model) + self.suffix

    @property
    def runs(self) -> int:
        return sum(len(digest.header.runs) for digest in self.files.values())

    def mean(self, indicator: str) -> float:
        sums = [digest.sums[indicator] for digest in self.files.values()]
        count = sum(count for _, count in sums)
        return sum(total for total, _ in sums) / count if count else np.nan

    def formations(self) -> Counter[str]:
        return sum((digest.formations for digest in self.files.values()), Counter())

    def file_of(self, run: int) -> Path:
        for path, digest in self.files.items():
            if run in digest.header.runs:
                if not path.exists():
                    raise InputError(
                        "This run's file is gone. Go back for the study's current cells."
                    )
                return path
        raise InputError(f"{self.label} has no run {run}.")

    def read(self) -> Columns:
        """The indicators of every run, and `run`."""
        parts = [read_outcomes(path, INDICATORS) for path in self.files]
        if not parts:
            raise InputError("None of this cell's run files can be read.")
        return joined([{"run": np.array(header.runs), **columns} for header, columns in parts])


@dataclass
class Study:
    name: str
    folder: Path
    cells: list[Cell] = field(default_factory=list)
    sweeps: dict[str, Sweep] = field(default_factory=dict)
    remark: str = ""
    modified: float = 0

    def place_of(self, cell: Cell) -> int:
        """The number by which sweeps name it."""
        return next(place for place, other in enumerate(self.cells) if other is cell)


@dataclass
class Shelf:
    studies: list[Study] = field(default_factory=list)
    problems: list[tuple[str, str]] = field(default_factory=list)
    """Each is a file and the reason why it cannot be read."""


class Library:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.files_read = 0
        self._known: dict[Path, tuple[object, Digest | str]] = {}

    def scan(self) -> Shelf:
        """Look again. A file that has not changed is not read again."""
        shelf = Shelf()
        try:
            for collection in discover(self.root):
                study = self._study(collection, shelf)
                if study.cells:
                    shelf.studies.append(study)
        except (InputError, OSError) as error:
            shelf.problems.append((str(self.root), str(error)))
        return shelf

    def _study(self, found: Collection, shelf: Shelf) -> Study:
        digests = {}
        for path in (*found.current, *found.others):
            result = self._digest(path)
            if isinstance(result, Digest):
                digests[path] = result
            else:
                shelf.problems.append((self._name(path), result))
        if found.problem:
            shelf.problems.append((self._name(found.folder), found.problem))
        study = Study(self._name(found.folder), found.folder)
        if found.manifest is None:
            for path, digest in digests.items():
                suffix = f" ({self._name(path)})"
                study.cells.append(
                    Cell(digest.header.model, digest.header.seed, {path: digest}, suffix)
                )
            return study
        try:
            for cell in found.manifest.cells:
                paths = (found.folder / file.path for file in cell.files)
                files = {path: digests[path] for path in paths if path in digests}
                study.cells.append(Cell(cell.model, found.manifest.seed, files))
        except InputError as error:  # such as a model that this flocktui lacks
            shelf.problems.append((self._name(found.folder), str(error)))
            return Study(study.name, study.folder)
        study.sweeps, study.modified = found.manifest.sweeps, found.folder.stat().st_mtime
        study.remark = "" if found.finished else "The workflow has not finished this study."
        return study

    def _digest(self, path: Path) -> Digest | str:
        try:
            status = path.stat()
        except OSError as error:
            return f"{error.strerror}."
        version = status.st_ino, status.st_size, status.st_mtime_ns
        if self._known.get(path, (None,))[0] != version:
            self._known[path] = version, _read_digest(path)
            self.files_read += 1
        return self._known[path][1]

    def _name(self, path: Path) -> str:
        below = path != self.root and path.is_relative_to(self.root)
        return str(path.relative_to(self.root)) if below else path.resolve().name


def _read_digest(path: Path) -> Digest | str:
    try:
        header, columns = read_outcomes(path, INDICATORS)
    except UnreadableError as error:
        return error.reason
    sums = {
        name: (float(np.nansum(columns[name])), int((~np.isnan(columns[name])).sum()))
        for name in NUMERIC
    }
    return Digest(header, sums, Counter(filter(None, columns["formation"].tolist())))
