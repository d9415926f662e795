"""Reads all of every stored file, and measures and simulates its runs again."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ..core.run import Run, arrays_equal
from ..indicators.measuring import measure_runs, needs_frames
from ..indicators.registry import INDICATORS, Indicator
from ..indicators.summary import Values
from ..models.registry import MODELS, make_model
from ..plugins.revisions import code_part, is_as_stored, loaded_revisions
from ..simulation.fly import fly_run
from ..store.cells import StoredCell
from ..store.discover import ResultsFolder
from ..store.manifest import RunFile
from ..store.netcdf import opened
from ..store.run_files import Header
from ..support.arrays import Array, Columns, select_rows
from ..support.files import checksum
from ..support.inputs import InputError

Progress = Callable[[Sequence[int]], Iterable[int]]
_ROUNDING = 1e-10
_NEEDS_FRAMES = (
    "indicators over a window or a whole flight, of runs that kept no frames and were not "
    "simulated again (--all does that)"
)


@dataclass
class Findings:
    measured: int = 0
    simulated: int = 0
    differing: dict[int, list[str]] = field(default_factory=dict)
    unchecked: list[str] = field(default_factory=list)

    def note(self, run: int, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.differing.setdefault(run, []):
                self.differing[run].append(name)


@dataclass(frozen=True)
class FileCheck:
    path: Path
    planned: tuple[StoredCell, RunFile] | None = None
    """The file's cell and entry in a study. It must then also hold what the manifest says."""

    def findings(self, sample: int | None, progress: Progress) -> Findings:
        """Simulates `sample` runs again, or all. Raises InputError if the file is damaged."""
        # A copy, so that what it reads is freed with this check.
        stored = replace(self.planned[0]) if self.planned else StoredCell.of_file(self.path)
        file = self.planned[1] if self.planned else stored.cell.files[0]
        header, states = stored.header(file), stored.final_states([file])
        values = stored.values([file], with_arrays=True)
        found = Findings(measured=len(states.runs))
        indicators = _comparable(values, found)
        of_whole_runs = [
            indicator for indicator in indicators if needs_frames(states.setup, [indicator])
        ]
        others = [indicator for indicator in indicators if indicator not in of_whole_runs]
        fresh = states.results | measure_runs(states, stored.run, others)
        _compare(values.columns, fresh, states.runs, found)
        chosen = _evenly_spaced(states.runs, sample) if _can_simulate(header, found) else set()
        for number in progress(states.runs):
            run, row = stored.run(number), range(number, number + 1)
            if number in chosen:
                run = _compare_again(run, number, bool(of_whole_runs), found)
            if of_whole_runs and run.has_frames:
                fresh = measure_runs(states.select(row), {number: run}.__getitem__, of_whole_runs)
                _compare(select_rows(values.columns, states.runs, row), fresh, row, found)
            elif of_whole_runs:
                found.unchecked.append(_NEEDS_FRAMES)
        if not header.has_checksums and len(chosen) < len(states.runs):
            found.unchecked.append(
                "format 1 has no checksums, so neither stable nor stabilization_time of the runs "
                "that were not simulated again (--all does that)"
            )
        return found


def file_checks(found: ResultsFolder) -> list[FileCheck]:
    if found.manifest is None:
        return [FileCheck(path) for path in found.loose]
    return [
        FileCheck(found.folder / file.path, (StoredCell(found.folder, cell), file))
        for cell, file in found.manifest.run_files()
        if found.finished or (found.folder / (file.measures or file.path)).exists()
    ]


def derived_faults(found: ResultsFolder) -> Iterator[str]:
    derived = found.finished.derived if found.finished else {}
    for name, expected in derived.items():
        path = found.folder / name
        try:
            if expected and checksum(path) != expected:
                yield f"{path}: damaged or edited. To make it again, delete it and run the study."
            elif not expected and path.suffix == ".nc" and path.exists():
                with opened(path) as reader:
                    for variable in reader.file.variables:
                        reader.read(variable)
        except OSError as error:
            yield f"{path}: {error.strerror}."
        except InputError as error:
            yield str(error)
    if found.plan and not found.finished:
        yield f"{found.folder}: the workflow has not finished this study."


def _comparable(values: Values, found: Findings) -> list[Indicator]:
    """The stored indicators whose code is still the same."""
    comparable = []
    for name, variable in values.variables.items():
        if not variable.revision:
            continue
        if name not in INDICATORS:
            found.unchecked.append(f"{name}, which needs its plugin (--plugin)")
        elif not is_as_stored(name, variable):
            found.unchecked.append(f"{name}, whose definition has changed")
        else:
            comparable.append(INDICATORS[name])
    return comparable


def _compare(stored: Columns, fresh: Columns, runs: range, found: Findings) -> None:
    for name, column in fresh.items():
        kept = stored.get(name, np.full(column.shape, np.nan))
        if not _agree(kept, column):
            for number, ours, theirs in zip(runs, kept, column, strict=True):
                found.note(number, [] if _agree(ours, theirs) else [name])


def _agree(stored: Array, fresh: Array) -> bool:
    """Whether values are equal but for rounding, as another release may sum in another order."""
    are_numbers = stored.dtype.kind == fresh.dtype.kind == "f" and stored.shape == fresh.shape
    if are_numbers:
        return np.allclose(stored, fresh, _ROUNDING, _ROUNDING, equal_nan=True)
    return arrays_equal(stored, fresh)


def _can_simulate(header: Header, found: Findings) -> bool:
    name = header.setup.model
    if header.setup.observation:
        return False
    if name not in MODELS:
        found.unchecked.append(f"the flights of {name}, which need its plugin (--plugin)")
    elif loaded_revisions().model(name) != code_part(header.attributes["code_fingerprint"]):
        found.unchecked.append(
            f"the code of {name} that made these runs, as it has changed. Today's code flew them"
        )
    return name in MODELS


def _compare_again(stored: Run, number: int, wants_frames: bool, found: Findings) -> Run:
    model = make_model(stored.setup.model_parameters)
    keep_frames = stored.has_frames or wants_frames or bool(stored.recent)
    fresh = fly_run(model, stored.seed, stored.number, keep_frames=keep_frames)
    found.simulated += 1
    found.note(number, stored.differences(fresh))
    return stored if stored.has_frames else fresh


def _evenly_spaced(runs: range, size: int | None) -> set[int]:
    count = len(runs) if size is None else min(size, len(runs))
    return {runs[index] for index in np.linspace(0, len(runs) - 1, count).round().astype(int)}
