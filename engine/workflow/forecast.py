"""Says what a workflow is about to do, and why."""

import json
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from rich.filesize import decimal

from ..store.manifest import Cell, Manifest, RunFile
from ..store.points import runs_stored_elsewhere
from ..support.inputs import InputError, counted
from .batches import Missing
from .dependencies import StudyRevisions
from .spot_checks import Difference

_MOST_CAUSES = 4


def duration(seconds: float) -> str:
    for size, unit in ((86400, "day"), (3600, "hour"), (60, "minute")):
        if seconds >= 1.5 * size:
            return counted(round(seconds / size), unit)
    return counted(max(5, 5 * round(seconds / 5)), "second")


def require_room(folder: Path, size: float) -> None:
    """Refuse a study that cannot fit on the disk even if it takes half of the guess."""
    nearest = next(
        path for path in (folder.absolute(), *folder.absolute().parents) if path.exists()
    )
    free = shutil.disk_usage(nearest).free
    if size / 2 > free:
        raise InputError(
            f"This study needs about {decimal(int(size))}, but {folder} has {decimal(free)} free. "
            "Keep fewer frames, with a line such as  trajectories: 10"
        )


def forecast(
    folder: Path,
    manifest: Manifest,
    earlier: Manifest | None,
    missing: Sequence[Missing],
    revisions: StudyRevisions,
) -> Iterator[str]:
    cells = manifest.cells
    observed = [cells[entry.cell] for entry in missing if cells[entry.cell].observation]
    missing = [entry for entry in missing if not cells[entry.cell].observation]

    def new_runs(cell: Cell, file: RunFile) -> int:
        is_stored = (folder / file.path).exists()
        held = () if is_stored else runs_stored_elsewhere(folder, cell, file)
        return len(file.runs) - sum(len(rows) for _, rows, _ in held)

    def amount(kind: str) -> str:
        files = [(cells[entry.cell], entry.file) for entry in missing if entry.kind == kind]
        runs = sum(new_runs(cell, cell.files[file]) for cell, file in files)
        return f"{counted(runs, 'run')} in {counted(len({id(cell) for cell, _ in files}), 'cell')}"

    runs = sum(cell.runs for cell in manifest.cells)
    simulated = [entry for entry in missing if entry.kind == "simulate"]
    sharing = manifest.by_run_file()
    paths = (cells[entry.cell].files[entry.file].path for entry in simulated)
    new = sum(new_runs(*pair) for path in paths for pair in sharing[path])
    yield (
        f"{manifest.name}: {counted(runs, 'run')} in {counted(len(manifest.cells), 'cell')}, "
        f"of which {runs - new - len(observed):,} are cached."
    )
    for cell in observed:
        yield f"To measure: the tracks {cell.parameters['tracks']}."
        if cell.observation:
            yield from (f"  {note}" for note in cell.observation.notes)
    if simulated:
        yield f"To simulate: {amount('simulate')}."
    repeated = Counter(_why_again(manifest, earlier, simulated, revisions))
    for why, count in repeated.most_common(_MOST_CAUSES):
        yield f"That repeats {counted(count, 'finished cell')}, as {why}."
    if others := sum(count for _, count in repeated.most_common()[_MOST_CAUSES:]):
        yield f"That repeats {counted(others, 'more finished cell')}, for other such reasons."
    if len(simulated) < len(missing):
        yield f"To measure again: {amount('measure')}{_why_measure(manifest, earlier, revisions)}."


def why_not_reused(failed: Sequence[Difference], revisions: StudyRevisions) -> list[str]:
    """A line for each plugin whose stored work has failed a spot check."""
    lines: dict[str, str] = {}
    for difference in sorted(failed, key=lambda failure: not failure.key.startswith("model")):
        plugin = Path(revisions.users_code(difference.key).location.file).name
        work = "runs" if difference.key.startswith("model") else "indicators"
        lines.setdefault(
            plugin,
            f"{difference.words} So data that {plugin} reads have changed, or this machine "
            f"computes otherwise, and the latest {work} of that plugin are not reused.",
        )
    return list(lines.values())


def _why_again(
    manifest: Manifest,
    earlier: Manifest | None,
    missing: Sequence[Missing],
    revisions: StudyRevisions,
) -> Iterator[str]:
    if earlier is None:
        return
    shared = {
        model: [name for name in described.parameters if name in earlier.models[model].parameters]
        for model, described in manifest.models.items()
        if model in earlier.models
    }

    def key(cell: Cell) -> str:
        names = shared.get(cell.setup.model, ["model"])
        return json.dumps([cell.seed, str(cell.design), *(cell.parameters[name] for name in names)])

    @cache
    def why_flown(model: str) -> str:
        if earlier.format_version < 3 and f"model {model}" not in revisions.built_in:
            return f"an earlier release may have missed an edit to the model {model}"
        if earlier.revisions.get(model) in revisions.rejected.get(f"model {model}", ()):
            return f"the stored runs of the model {model} may be stale"
        causes = revisions.causes(f"model {model}", earlier.revisions.get(model, ""))
        return f"the code of the model {model} has changed{_listed(causes)}"

    before = {key(cell): cell for cell in earlier.cells}
    firsts = {entry.cell: entry.file for entry in reversed(missing)}
    for cell_index, file_index in firsts.items():
        cell = manifest.cells[cell_index]
        old, file = before.get(key(cell)), cell.files[file_index]
        if old is None or file.first >= old.runs:
            continue
        if Path(old.files[0].path).parent != Path(file.path).parent:
            yield why_flown(cell.setup.model)
        elif old.trajectories != cell.trajectories:
            yield "other frames are to be kept"
        else:
            yield "run files are missing"


def _why_measure(manifest: Manifest, earlier: Manifest | None, revisions: StudyRevisions) -> str:
    if earlier is None:
        return ""
    if earlier.format_version < manifest.format_version:
        return ", as an earlier release stored them"
    if earlier.lengths != manifest.lengths:
        return ", as the study's lengths have changed"
    changed = [
        name
        for name, variable in manifest.indicators.items()
        if earlier.indicators.get(name) != variable
    ]
    causes = (
        cause
        for name in changed
        if name in earlier.indicators
        for cause in revisions.causes(f"indicator {name}", earlier.indicators[name].revision)
    )
    return f", for what is new or changed: {', '.join(changed)}{_listed(causes)}" if changed else ""


def _listed(causes: Iterable[str]) -> str:
    names = list(dict.fromkeys(causes))
    more = f", and {len(names) - _MOST_CAUSES} more" if names[_MOST_CAUSES:] else ""
    return f" (because of {', '.join(names[:_MOST_CAUSES])}{more})" if names else ""
