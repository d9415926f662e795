"""Reads all of every stored file, and measures and simulates its runs again."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..core.run import FinalStates, Run, same
from ..indicators.judging import judged
from ..indicators.registry import INDICATORS, Indicator, measure_flight
from ..indicators.summary import Values
from ..models.registry import MODELS, make_model
from ..plugins.revisions import code_part, loaded_revisions
from ..simulation.fly import fly_run
from ..store.cells import StoredCell
from ..store.discover import Collection
from ..store.manifest import RunFile
from ..store.netcdf import opened
from ..store.run_files import RunReader, read_values
from ..support.arrays import Columns
from ..support.files import checksum
from ..support.inputs import InputError

Progress = Callable[[Sequence[int]], Iterable[int]]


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
    """In a study, the file must also hold what the manifest says."""

    def findings(self, sample: int | None, progress: Progress) -> Findings:
        """Simulates `sample` runs again, or all. Raises InputError if the file is damaged."""
        if self.planned:
            stored, file = self.planned
            stored = StoredCell(stored.folder, stored.cell)  # freed with this check
            reader, final_states, read = stored.reader(file), stored.final_states(file), stored.run
            values = stored.file_values(file)
        else:
            reader = RunReader(self.path)
            final_states, read, values = reader.final_states, reader.run, read_values(self.path)[1]
        found = Findings(measured=len(final_states.runs))
        indicators = _comparable(values, found)
        of_frames = [one for one in indicators if one.of == "frame"]
        _compare(final_states, values, judged(final_states, read, of_frames), found)
        chosen = _spread(final_states.runs, sample) if _can_simulate(reader, found) else set()
        of_flights = [one for one in indicators if one.of == "flight"]
        for number in progress(final_states.runs):
            run = read(number)
            if number in chosen:
                run = _compare_again(run, bool(of_flights), found)
            if run.has_frames and of_flights:
                for name, fresh in measure_flight(run, of_flights).items():
                    stored_value = values.columns[name][final_states.runs.index(number)]
                    found.note(number, [] if same(stored_value, fresh[0]) else [name])
        if reader.header.version == 1 and len(chosen) < len(final_states.runs):
            found.unchecked.append(
                "format 1 has no checksums, so neither stable nor stabilization_time of the runs "
                "that were not simulated again (--all does that)"
            )
        return found


def file_checks(found: Collection) -> list[FileCheck]:
    if found.manifest is None:
        return [FileCheck(path) for path in found.loose]
    return [
        FileCheck(found.folder / file.path, (StoredCell(found.folder, cell), file))
        for cell, file in found.manifest.run_files()
        if found.finished or (found.folder / (file.measures or file.path)).exists()
    ]


def derived_faults(found: Collection) -> Iterator[str]:
    for name, expected in (found.finished.derived if found.finished else {}).items():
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
        elif code_part(variable.revision) != loaded_revisions().indicator(name):
            found.unchecked.append(f"{name}, whose definition has changed")
        else:
            comparable.append(INDICATORS[name])
    return comparable


def _compare(final_states: FinalStates, values: Values, fresh: Columns, found: Findings) -> None:
    for name, column in (final_states.results | fresh).items():
        stored = values.columns.get(name, np.full(len(column), np.nan))
        if not same(stored, column):
            for number, ours, theirs in zip(final_states.runs, stored, column, strict=True):
                found.note(number, [] if same(ours, theirs) else [name])


def _can_simulate(reader: RunReader, found: Findings) -> bool:
    name = reader.header.setup.model
    if reader.header.setup.observation:
        return False
    if name not in MODELS:
        found.unchecked.append(f"the flights of {name}, which need its plugin (--plugin)")
    elif loaded_revisions().model(name) != code_part(reader.header.attributes["code_fingerprint"]):
        found.unchecked.append(
            f"whether the code of {name} that made them gives these runs: it has changed"
        )
    return name in MODELS


def _compare_again(stored: Run, wants_frames: bool, found: Findings) -> Run:
    model = make_model(stored.setup.parameters)
    fresh = fly_run(
        model, stored.seed, stored.number, keep_frames=stored.has_frames or wants_frames
    )
    found.simulated += 1
    found.note(stored.number, stored.differences(fresh))
    return stored if stored.has_frames else fresh


def _spread(runs: range, size: int | None) -> set[int]:
    count = len(runs) if size is None else min(size, len(runs))
    return {runs[index] for index in np.linspace(0, len(runs) - 1, count).round().astype(int)}
