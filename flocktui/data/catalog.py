"""The studies and cells under a folder, as the browser lists them. Nothing is ever written."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TypeVar, cast

from flocktui.engine.indicators.measuring import measure_runs
from flocktui.engine.indicators.registry import of_kind, select_indicators
from flocktui.engine.indicators.summary import Values
from flocktui.engine.store import layout
from flocktui.engine.store.cells import StoredCell
from flocktui.engine.store.discover import ResultsFolder, discover
from flocktui.engine.store.gather import read_gathered, read_summaries
from flocktui.engine.store.manifest import Manifest
from flocktui.engine.store.netcdf import UnreadableError
from flocktui.engine.store.run_files import read_header
from flocktui.engine.support.inputs import InputError

from .analysis_tabs import with_findings
from .entries import CellEntry, Problem, StudyEntry

_Read = TypeVar("_Read")


@dataclass
class Contents:
    studies: list[StudyEntry] = field(default_factory=list)
    problems: list[tuple[str, str]] = field(default_factory=list)
    """Pairs of a file's name and the reason why the file cannot be read."""


class Catalog:
    def __init__(self, root: Path, *, is_to_come: bool = False) -> None:
        """Makes a catalog. A folder whose results are still to come may be empty or missing."""
        self.root, self._is_to_come = root, is_to_come
        self.cells_read = 0
        self._cache: dict[object, object] = {}
        self._next_cache: dict[object, object] = {}

    @property
    def name(self) -> str:
        return self._name(self.root)

    def scan(self, *, at_a_glance: bool = False) -> Contents:
        """List the folder's contents. Files that have not changed are not read again.

        With `at_a_glance`, a finished study's summary file is trusted, and its other files are not
        checked.
        """
        contents, problems, self._next_cache = Contents(), [], {}
        try:
            for found in discover(self.root, may_be_empty=self._is_to_come):
                if found.problem:
                    problems.append((found.folder, found.problem))
                loose = [self._cached([path], partial(_loose_entry, path)) for path in found.loose]
                others = [
                    self._cached([path], partial(_read_problem, path)) for path in found.others
                ]
                problems += [entry for entry in (*loose, *others) if isinstance(entry, tuple)]
                cells = [entry for entry in loose if isinstance(entry, CellEntry)]
                studies = (
                    [StudyEntry(self._name(found.folder), found.folder, cells, is_study=False)]
                    if cells
                    else []
                )
                studies += [
                    tab
                    for manifest in (found.finished, found.plan)
                    if manifest
                    for tab in self._tabs(found, manifest, at_a_glance)
                ]
                problems += [
                    problem
                    for study in studies
                    for cell in study.cells
                    for problem in cell.problems
                ]
                contents.studies += studies
        except (InputError, OSError) as error:
            problems.append((self.root, str(error)))
        self._cache = self._next_cache
        contents.problems = [(self._name(path), reason) for path, reason in dict(problems).items()]
        return contents

    def _tabs(
        self, found: ResultsFolder, manifest: Manifest, at_a_glance: bool
    ) -> list[StudyEntry]:
        """A tab for the study's sweeps and real flights, and then one for each of its analyses."""
        folder, is_finished = found.folder, manifest is found.finished
        cells, listed = (
            self._cells(folder, manifest, is_finished, at_a_glance),
            len(manifest.listed),
        )

        def tab(name: str, entries: list[CellEntry]) -> StudyEntry:
            planned = 0 if is_finished else sum(entry.stored.cell.runs for entry in entries)
            name = f"{self._name(folder)}{name}{'' if is_finished else ' (unfinished)'}"
            return StudyEntry(name, folder, entries, {}, planned, folder.stat().st_mtime)

        tabs = [replace(tab("", cells[:listed]), sweeps=manifest.sweeps)] if listed else []
        flights = {
            entry.setup.parameters["tracks"]: entry for entry in cells if entry.setup.observation
        }
        for name, analysis in manifest.analyses.items():
            for part, index in analysis.parts.items():
                cells[index].title = part
            tabs.append(tab(f": {name}", [cells[index] for index in analysis.parts.values()]))
            if is_finished:
                find = partial(with_findings, tabs[-1], name, analysis, flights)
                paths = [folder / layout.analysis_file(name)]
                tabs[-1] = self._cached(paths, find, *flights.values(), *tabs[-1].cells)
        return tabs

    def _cells(
        self, folder: Path, manifest: Manifest, is_finished: bool, at_a_glance: bool
    ) -> list[CellEntry]:
        cells = [StoredCell(folder, cell) for cell in manifest.cells]
        summaries = read_summaries(folder) if is_finished and at_a_glance else []
        if len(summaries) == len(cells):
            return [
                CellEntry(stored, [range(stored.cell.runs)], stored.values, summary=summary)
                for stored, summary in zip(cells, summaries, strict=True)
            ]
        return [
            self._cached(
                [
                    folder / name
                    for file in stored.cell.files
                    for name in (file.path, file.measures)
                    if name
                ],
                partial(_cell_entry, stored, index, is_finished),
                is_finished,
                stored.cell.runs,
                stored.cell.analysis and index,
            )
            for index, stored in enumerate(cells)
        ]

    def _cached(self, paths: list[Path], read: Callable[[], _Read], *others: object) -> _Read:
        key = *others, *((path, _stat_signature(path)) for path in paths)
        if key not in self._cache:
            self._cache[key] = read()
            self.cells_read += 1
        self._next_cache[key] = self._cache[key]
        return cast(_Read, self._cache[key])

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
                if has_runs:
                    problems.append((error.path, error.reason))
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
        indicator
        for indicator in of_kind(select_indicators(window=setup.window), "frame", "flock")
        if indicator.name not in values.columns
    ]
    columns = measure_runs(stored.final_states(stored.cell.files), stored.run, lacking)
    variables = {indicator.name: indicator.variable.in_units(setup.units) for indicator in lacking}
    return Values(values.columns | columns, values.variables | variables)
