"""Does one run of each stored cell of a plugin again, before a plan reuses that cell.

No record of what Python opens can see what a C library or another program reads. The outcome can.
"""

import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..core.labels import setup_label
from ..core.run import Run, arrays_equal
from ..indicators.measuring import measure_runs, needs_frames
from ..indicators.registry import INDICATORS
from ..models.registry import MODELS
from ..plugins.generators import refusing_shared_generators
from ..plugins.revisions import Revisions
from ..simulation.again import model_of
from ..simulation.fly import fly_run
from ..store.cells import StoredCell
from ..store.earlier_measures import measured_before
from ..store.manifest import Cell, Manifest, RunFile
from ..study.files import planned_manifest
from ..study.resolve import Study
from ..support.arrays import crc32
from ..support.inputs import counted, error_context
from ..support.sources import digest
from .dependencies import Dependencies, StudyRevisions

_SECONDS_OF_SILENCE = 5
_SECONDS_FOR_MORE_RUNS = 0.5


class Difference(NamedTuple):
    """A plugin's stored value that does not come out the same here and now."""

    key: str
    """The key of the model or the indicator, such as "model clumsy"."""
    words: str
    outcome: str
    """A hash of which run it is, and of what that gives now."""


def manifest_without_stale_work(
    study: Study, folder: Path, revisions: StudyRevisions
) -> tuple[Manifest, list[Difference]]:
    """A manifest that reuses no work which fails a spot check, and the checks that failed."""
    failed: list[Difference] = []
    while True:
        manifest = planned_manifest(study, folder, revisions)
        with error_context(study.path):
            found = _differences(folder, manifest, revisions)
        known = {
            key: {outcome for stored in revisions.lists(key) for outcome in stored.outcomes}
            for key in {difference.key for difference in found}
        }
        stale = {
            difference.key
            for difference in found
            if difference.outcome not in known[difference.key]
        }
        if not stale:
            return manifest, failed
        revisions.reject(stale)
        failed += [difference for difference in found if difference.key in revisions.rejected]


def first_lists(failed: list[Difference], revisions: StudyRevisions) -> dict[str, Dependencies]:
    """For each revision that failed checks have begun, a dependency list with their outcomes."""
    lists = {}
    for key in {difference.key for difference in failed}:
        if not revisions.lists(key):
            code = revisions.users_code(key)
            lists[key] = Dependencies(
                code=code.sources | code.values,
                environment=revisions.environment.runtime,
                inputs=[],
                outcomes=sorted(
                    {difference.outcome for difference in failed if difference.key == key}
                ),
            )
    return lists


def _differences(folder: Path, manifest: Manifest, revisions: Revisions) -> list[Difference]:
    has_indicators = any(INDICATORS[name].location for name in manifest.indicators)
    cells = [cell for cell in manifest.cells if has_indicators or _has_users_model(cell)]
    flown: set[str] = set()
    files: list[tuple[Cell, RunFile]] = []
    found: list[Difference] = []
    for cell in _announced(cells):
        file = next((file for file in cell.files if (folder / file.path).exists()), None)
        if file is None:
            continue
        stored = StoredCell(folder, cell)
        with refusing_shared_generators(revisions.users_modules(cell.setup.model)):
            if _has_users_model(cell) and file.path not in flown:
                flown.add(file.path)
                found += _of_model(stored.final_state(file.first))
            found += _of_indicators(stored, file, file.runs[:1], manifest)
        files.append((cell, file))
    if has_indicators and not found:
        return _in_more_runs(folder, files, manifest)
    return found


def _in_more_runs(
    folder: Path, files: list[tuple[Cell, RunFile]], manifest: Manifest
) -> list[Difference]:
    """The differences in more final frames, as a count or a yes or no may stay the same in one.

    The order is fixed, so that a machine which computes otherwise meets the same difference again.
    """
    deadline, start = time.monotonic() + _SECONDS_FOR_MORE_RUNS, 1
    while files := [(cell, file) for cell, file in files if file.runs[start:]]:
        for cell, file in files:
            if time.monotonic() > deadline:
                return []
            runs = file.runs[start : 2 * start]
            if found := list(_of_indicators(StoredCell(folder, cell), file, runs, manifest)):
                return found
        start *= 2
    return []


def _has_users_model(cell: Cell) -> bool:
    return not cell.observation and MODELS[cell.setup.model].location is not None


def _fly(run: Run, *, keep_frames: bool) -> Run:
    return fly_run(model_of(run.setup), run.seed, run.number, keep_frames=keep_frames)


def _of_model(run: Run) -> Iterator[Difference]:
    now = _fly(run, keep_frames=False)
    if differing := run.differences(now):
        words = f"{_name(run)} no longer flies as it is stored, in {differing[0]}."
        numbers = *now.tracks.values(), *now.traits.values(), *now.results.values()
        outcome = _outcome(run, [*numbers, now.frames_checksum or 0])
        yield Difference(f"model {run.setup.model}", words, outcome)


def _of_indicators(
    stored: StoredCell, file: RunFile, runs: range, manifest: Manifest
) -> Iterator[Difference]:
    """The differences in a user's indicators, in any measure file that a job would take from."""
    wanted = manifest.indicators_of(stored.cell)
    wanted = {name: variable for name, variable in wanted.items() if INDICATORS[name].location}
    if not wanted:
        return
    states = stored.final_states([file]).select(runs)
    before = measured_before(stored.folder / file.measures, states, wanted)
    indicators, whole = [INDICATORS[name] for name in before], None
    if runs[0] == file.first and needs_frames(states.setup, indicators):
        whole = _with_frames(stored.run(file.first))
    if whole is None:
        indicators = [
            indicator for indicator in indicators if not needs_frames(states.setup, [indicator])
        ]
    whole_run = {file.first: whole}.__getitem__ if whole else stored.run
    for name, column in measure_runs(states, whole_run, indicators).items():
        for row, number in enumerate(runs):
            if not arrays_equal(before[name][row : row + 1], column[row : row + 1]):
                run = stored.final_state(number)
                words = f"{_name(run)} no longer has the {name} that is stored."
                yield Difference(f"indicator {name}", words, _outcome(run, [column[row]]))
                break


def _with_frames(run: Run) -> Run | None:
    """The run with its frames, or None if they were not kept, and it no longer flies as it did."""
    if run.has_frames:
        return run
    whole = _fly(run, keep_frames=True)
    return None if run.differences(whole) else replace(whole, setup=run.setup)


def _name(run: Run) -> str:
    return f"Run {run.number} of {setup_label(run.setup)}"


def _outcome(run: Run, numbers: Sequence[Any]) -> str:
    return digest(_name(run), str(run.seed), str(crc32(map(np.asarray, numbers))))


def _announced(cells: list[Cell]) -> Iterator[Cell]:
    """Yield the cells, and say at ever longer intervals what takes so long, if it does."""
    began, silence = time.monotonic(), _SECONDS_OF_SILENCE
    for done, cell in enumerate(cells):
        if time.monotonic() - began > silence:
            silence *= 2
            count = f"{done:,} of {counted(len(cells), 'cell')}"
            print(f"Checking that stored runs still come out the same: {count}", file=sys.stderr)
        yield cell
