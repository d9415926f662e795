"""Simulates a run file, and measures one. The two steps share nothing but that file."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ..core.run import Run
from ..core.setup import OBSERVED
from ..core.variables import Variables
from ..indicators.judging import judged
from ..indicators.registry import INDICATORS, measure_flight
from ..indicators.summary import Values
from ..models.registry import MODELS, make_model
from ..plugins.revisions import Revisions
from ..plugins.values import require_one_type
from ..simulation.again import flown_again
from ..simulation.fly import fly_run
from ..simulation.provenance import provenance
from ..store import names
from ..store.cells import StoredCell, cut
from ..store.manifest import Cell, Manifest, RunFile
from ..store.measure_files import write_measures
from ..store.netcdf import UnreadableError
from ..store.run_files import read_values, write_runs
from ..support.arrays import Columns, joined
from ..support.inputs import InputError
from .jobs import Task
from .warm import compile_once


def do_tasks(folder: Path, manifest: Manifest, tasks: Iterable[Task]) -> None:
    checked: set[str] = set()
    for task in tasks:
        cell = manifest.cells[task.cell]
        file, model = cell.files[task.file], cell.setup.model
        is_new = not (folder / file.path).exists()
        _require_planned_code(manifest, model, always=model not in checked)
        if model not in checked:
            compile_once(make_model(cell.parameters) if is_new else None)
        if is_new:
            _simulate(folder, manifest, cell, file, is_first=model not in checked)
        _measure(StoredCell(folder, cell), file, manifest)
        checked.add(model)


def _require_planned_code(manifest: Manifest, model: str, *, always: bool = False) -> None:
    """A plugin may import a helper, or read its data, at any time. So it is checked each time."""
    if always or manifest.plugins:
        now = Revisions()
        is_same = model == OBSERVED or (
            model in MODELS and now.model(model) == manifest.revisions[model]
        )
        stored = {name: variable.revision for name, variable in manifest.indicators.items()}
        if not is_same or stored != {name: now.indicator(name) for name in INDICATORS}:
            raise InputError("The code changed while the workflow ran. Run it again.")


def _simulate(
    folder: Path, manifest: Manifest, cell: Cell, file: RunFile, *, is_first: bool
) -> None:
    model, seed = make_model(cell.parameters), cell.seed

    def runs() -> Iterator[Run]:
        results = []
        for row, number in enumerate(file.runs):
            run = fly_run(model, seed, number, keep_frames=row < file.frames)
            results.append((model.model, run.results))
            yield run
        require_one_type(results)
        _require_planned_code(manifest, model.model, always=is_first)

    attributes = provenance(model, seed, manifest.revisions[model.model]) | {"frames": file.frames}
    write_runs(folder / file.path, runs(), len(file.runs), attributes)


def _measure(stored: StoredCell, file: RunFile, manifest: Manifest) -> None:
    endings, wanted = stored.endings(file), manifest.indicators
    columns = _measured_before(stored.folder / file.measures, file.runs, wanted)
    lacking = [INDICATORS[name] for name in wanted if name not in columns]
    columns |= judged(endings, stored.run, [one for one in lacking if one.of == "frame"])
    if of_flights := [one for one in lacking if one.of == "flight"]:
        runs = (run if run.has_frames else flown_again(run) for run in map(stored.run, file.runs))
        rows = [measure_flight(run, of_flights) for run in runs]
        require_one_type(("", row) for row in rows)
        columns |= joined(rows, [1] * len(rows))
    _require_planned_code(manifest, stored.cell.setup.model)
    if clashes := endings.variables.keys() & wanted.keys():
        raise InputError(f"The name of the indicator {min(clashes)} is in use in the stored runs.")
    about = {
        name: INDICATORS[name]
        .variable.in_units(endings.setup.units)
        ._replace(revision=one.revision)
        for name, one in wanted.items()
    }
    values = Values(
        endings.results | {name: columns[name] for name in wanted}, endings.variables | about
    )
    write_measures(stored.folder / file.measures, stored.reader(file).header, file.runs, values)


def _measured_before(path: Path, runs: range, wanted: Variables) -> Columns:
    """The columns, in the cell's other measure files, that are of these runs and revisions."""
    columns: Columns = {}
    for other in sorted(path.parent.glob("*.nc")):
        match = names.MEASURE_FILE.fullmatch(other.name)
        if match and {runs[0], runs[-1]} <= set(names.runs_in(match)):
            with suppress(UnreadableError):  # then they are measured afresh
                header, values = read_values(other)
                for name, column in cut(values.columns, header.runs, runs).items():
                    if name in wanted and values.variables[name].revision == wanted[name].revision:
                        columns[name] = column
    return columns
