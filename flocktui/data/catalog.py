"""The studies and cells under a folder, as the browser lists them. Nothing is ever written."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from flocktui.engine.core.labels import own_label
from flocktui.engine.core.run import Run
from flocktui.engine.core.setup import Setup
from flocktui.engine.indicators.measuring import measure_runs
from flocktui.engine.indicators.registry import of_kind, select_indicators
from flocktui.engine.indicators.summary import Summary, Values
from flocktui.engine.store import layout
from flocktui.engine.store.cells import StoredCell
from flocktui.engine.store.discover import Collection, discover
from flocktui.engine.store.gather import read_gathered
from flocktui.engine.store.manifest import Manifest, Sweep
from flocktui.engine.store.netcdf import UnreadableError
from flocktui.engine.store.run_files import read_header
from flocktui.engine.store.summaries import read_summaries
from flocktui.engine.support.inputs import InputError

Problem = tuple[Path, str]


@dataclass(eq=False)
class CellEntry:
    """A cell, or a run file that belongs to no study."""

    stored: StoredCell
    runs: list[range]
    """The numbers of the runs whose values can be read."""
    read: Callable[[], Values]
    problems: list[Problem] = field(default_factory=list)
    remark: str = ""
    summary: Summary = field(default_factory=Values({}, {}).summary)

    @property
    def setup(self) -> Setup:
        return self.stored.cell.setup

    @property
    def seed(self) -> int:
        return self.stored.cell.seed

    @property
    def label(self) -> str:
        return own_label(self.setup)

    @property
    def count(self) -> int:
        return sum(map(len, self.runs))

    def holds(self, run: int) -> bool:
        return any(run in runs for runs in self.runs)

    def stills(self, numbers: list[int]) -> list[Run]:
        """The numbered runs, each with only its representative frame."""
        stored = replace(self.stored)  # a copy with its own reader, as several threads call this
        if self.setup.window == "all":
            return [run.at_frame(run.representative_frame) for run in map(stored.run, numbers)]
        return list(map(stored.final_state, numbers))

    def run(self, number: int) -> Run:
        return replace(self.stored).run(number)

    def bird_values(self, number: int) -> Values:
        """A run's stored indicators of each bird and pair, if its measure file can be read."""
        file = self.stored.cell.file_of(number)
        with suppress(UnreadableError):
            values, row = self.stored.values([file], with_arrays=True), file.runs.index(number)
            arrays = {name: own[row] for name, own in values.columns.items() if own.ndim > 1}
            return Values(arrays, {name: values.variables[name] for name in arrays})
        return Values({}, {})


@dataclass
class StudyEntry:
    name: str
    folder: Path
    cells: list[CellEntry] = field(default_factory=list)
    sweeps: dict[str, Sweep] = field(default_factory=dict)
    planned_runs: int = 0
    """The number of runs planned, if the workflow has not finished. Otherwise 0."""
    modified: float = 0


@dataclass
class Contents:
    studies: list[StudyEntry] = field(default_factory=list)
    problems: list[tuple[str, str]] = field(default_factory=list)
    """Pairs of a file's name and the reason why the file cannot be read."""


class Catalog:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.cells_read = 0
        self._cache: dict[object, CellEntry | Problem | None] = {}
        self._next_cache: dict[object, CellEntry | Problem | None] = {}

    def scan(self, *, at_a_glance: bool = False) -> Contents:
        """List the folder's contents. Files that have not changed are not read again.

        With `at_a_glance`, a finished study's summary file is trusted, and its other files are not
        checked.
        """
        contents, problems, self._next_cache = Contents(), [], {}
        try:
            for found in discover(self.root):
                problems += [(found.folder, found.problem)] if found.problem else []
                loose = [self._cached([path], partial(_loose_entry, path)) for path in found.loose]
                others = [
                    self._cached([path], partial(_read_problem, path)) for path in found.others
                ]
                problems += [one for one in (*loose, *others) if isinstance(one, tuple)]
                cells = [one for one in loose if isinstance(one, CellEntry)]
                studies = (
                    [StudyEntry(self._name(found.folder), found.folder, cells)] if cells else []
                )
                studies += [
                    self._study(found, one, at_a_glance)
                    for one in (found.finished, found.plan)
                    if one
                ]
                problems += [
                    one for study in studies for cell in study.cells for one in cell.problems
                ]
                contents.studies += studies
        except (InputError, OSError) as error:
            problems.append((self.root, str(error)))
        self._cache = self._next_cache
        contents.problems = [(self._name(path), reason) for path, reason in dict(problems).items()]
        return contents

    def _study(self, found: Collection, manifest: Manifest, at_a_glance: bool) -> StudyEntry:
        folder, is_finished = found.folder, manifest is found.finished
        study = StudyEntry(
            self._name(folder), folder, [], manifest.sweeps, 0, folder.stat().st_mtime
        )
        if not is_finished:
            study.name += " (unfinished)"
            study.planned_runs = sum(cell.runs for cell in manifest.cells)
        summaries = read_summaries(folder) if is_finished and at_a_glance else []
        if len(summaries) == len(manifest.cells):
            for cell, summary in zip(manifest.cells, summaries, strict=True):
                stored = StoredCell(folder, cell)
                study.cells.append(
                    CellEntry(stored, [range(cell.runs)], stored.values, summary=summary)
                )
            return study
        for index, cell in enumerate(manifest.cells):
            paths = [
                folder / name for file in cell.files for name in (file.path, file.measures) if name
            ]
            stored = StoredCell(folder, cell)
            entry = self._cached(
                paths, partial(_cell_entry, stored, index, is_finished), is_finished, cell.runs
            )
            assert isinstance(entry, CellEntry)
            study.cells.append(entry)
        return study

    def _cached(
        self, paths: list[Path], read: Callable[[], CellEntry | Problem | None], *others: object
    ) -> CellEntry | Problem | None:
        key = *others, *((path, _stat_signature(path)) for path in paths)
        if key not in self._cache:
            self._cache[key] = read()
            self.cells_read += 1
        self._next_cache[key] = self._cache[key]
        return self._cache[key]

    def _name(self, path: Path) -> str:
        below = path != self.root and path.is_relative_to(self.root)
        return str(path.relative_to(self.root)) if below else path.resolve().name


def _stat_signature(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns


def _cell_entry(stored: StoredCell, index: int, is_finished: bool) -> CellEntry:
    folder, cell = stored.folder, stored.cell
    files, parts, problems = [], [], []
    has_runs = (folder / layout.RUNS).is_dir()
    for file in cell.files:
        if is_finished or (folder / (file.measures or file.path)).exists():
            try:
                parts.append(stored.values([file]))
                files.append(file)
                if has_runs and file.measures:
                    read_header(folder / file.path)
            except UnreadableError as error:
                problems += [(error.path, error.reason)] if has_runs else []
    runs = [file.runs for file in files]
    entry = CellEntry(stored, runs, partial(stored.values, files), problems)
    entry.summary = Values.concatenate(parts, runs).summary()
    if is_finished and len(files) < len(cell.files):
        with suppress(UnreadableError):
            gathered = partial(read_gathered, folder, index, cell.runs)
            entry.summary, entry.read, entry.runs = (
                gathered().summary(),
                gathered,
                [range(cell.runs)],
            )
    if is_finished and not has_runs:
        entry.remark = f"The runs are missing: this folder has no {layout.RUNS}/."
    return entry


def _read_problem(path: Path) -> Problem | None:
    try:
        read_header(path)
    except UnreadableError as error:
        return path, error.reason
    return None


def _loose_entry(path: Path) -> CellEntry | Problem:
    try:
        stored = StoredCell.of_file(path)
        summary = _measured(stored).summary()
    except InputError as error:
        return path, getattr(error, "reason", str(error))
    return CellEntry(
        stored, [stored.cell.files[0].runs], partial(_measured, stored), summary=summary
    )


def _measured(loose: StoredCell) -> Values:
    """The values in a run file, and any indicators of the flock that it lacks, measured now."""
    stored, setup = replace(loose), loose.cell.setup
    values = stored.values()
    lacking = [
        one
        for one in of_kind(select_indicators(window=setup.window), "frame", "flock")
        if one.name not in values.columns
    ]
    columns = measure_runs(stored.final_states(stored.cell.files), stored.run, lacking)
    variables = {one.name: one.variable.in_units(setup.units) for one in lacking}
    return Values(values.columns | columns, values.variables | variables)
