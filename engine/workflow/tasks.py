"""Simulates a run file, and measures one. The two steps share nothing but that file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ..analyses.kinds import points_of
from ..core.final_states import FinalStates
from ..core.run import Run
from ..core.variables import Variables
from ..indicators.measuring import measure_runs
from ..indicators.registry import INDICATORS
from ..indicators.summary import Runs, Values
from ..models.registry import MODELS, make_model
from ..plugins.generators import refusing_shared_generators
from ..plugins.revisions import Revisions, code_part
from ..plugins.values import require_one_type
from ..simulation.again import simulate_again
from ..simulation.designs import fly_points
from ..simulation.fly import fly_run
from ..simulation.provenance import provenance
from ..store.cells import StoredCell
from ..store.earlier_measures import measured_before
from ..store.manifest import Cell, RunFile
from ..store.points import runs_stored_elsewhere
from ..store.results import Results
from ..store.run_files import RunReader, write_design, write_measures, write_runs
from ..support.inputs import InputError
from .dependencies import Recorder, changed_meanwhile
from .jobs import Jobs, Task
from .pace import PaceNotes
from .trial import try_out
from .warm import compile_once


class PlannedCode:
    """Checks that a job runs the planned code, so that no result gets a wrong revision."""

    def __init__(self, jobs: Jobs) -> None:
        """Raises InputError unless the plugins that this process has imported are as planned."""
        self._jobs, self.planned = jobs, jobs.manifest.revisions_by_key()
        self.revisions, self._recorder = Revisions(), Recorder(jobs.environment)
        self.check_built_in(self.revisions)
        has_indicators = jobs.manifest.indicators.keys() <= INDICATORS.keys()
        if not (has_indicators and jobs.manifest.revisions.keys() <= MODELS.keys()):
            raise changed_meanwhile("the plugins define other names")
        unsteady: list[str] = []
        for key, planned in jobs.code.items():
            code = self.revisions.users_code(key)
            if code.revision != code_part(self.planned[key]):
                for name in code.sources:
                    if code.sources[name] != planned.get(name):
                        raise changed_meanwhile(name)
                unsteady += (name for name in code.values if code.values[name] != planned.get(name))
        if unsteady:
            self._require_the_same_trials(unsteady[0])

    def _require_the_same_trials(self, unsteady: str) -> None:
        """Rerun the plan's trial runs, and raise InputError if their results differ.

        A global, such as a clock time, may differ in each process without affecting any result.
        """
        jobs = self._jobs
        for trial in jobs.trials:
            if (
                try_out(trial, jobs.folder, jobs.manifest, self.revisions).checksum
                != trial.checksum
            ):
                raise InputError(
                    f"A job got other numbers than the plan did, as {unsteady} has another value "
                    "in it. Give it the same value at every import: seed what is random."
                )

    def check_built_in(self, now: Revisions | None = None) -> None:
        """Raise InputError if flocktui's own code has changed since the plan was made.

        Kernels are imported only when they first run, so call this again after that.
        """
        for key, revision in (now or Revisions()).built_in.items():
            if self.planned.get(key, revision) != revision:
                raise changed_meanwhile(f"flocktui's {key}")

    def note_inputs(self, *keys: str) -> None:
        """Record what these models or indicators have read. Call this before storing results."""
        for key in self._jobs.code.keys() & keys:
            self._recorder.note(key, self.planned[key], self.revisions.users_code(key))


def do_tasks(jobs: Jobs, tasks: Sequence[Task]) -> None:
    """Do a job's tasks, stage by stage.

    Within a stage all the flying comes first, so that no indicator can have a part in a flight.
    """
    code, manifest, flown = PlannedCode(jobs), jobs.manifest, set()
    results, sharing = Results(jobs.folder, manifest), manifest.by_run_file()
    for stage in jobs.by_stage(tasks):
        files = [(cell := manifest.cells[task.cell], cell.files[task.file]) for task in stage]
        try:
            for cell, file in files:
                if not (jobs.folder / file.path).exists():
                    is_first = cell.setup.model not in flown
                    _simulate(jobs, results, cell, file, code, is_first=is_first)
                    flown.add(cell.setup.model)
        finally:  # after a fault too, so that the finished files can be opened
            if jobs.compiles_first:
                compile_once(None)
            for cell, file in (pair for _, made in files for pair in sharing[made.path]):
                if (jobs.folder / file.path).exists() and not (
                    jobs.folder / file.measures
                ).exists():
                    wanted = manifest.indicators_of(cell)
                    pace = PaceNotes(jobs.home, file.measures)
                    _measure(StoredCell(jobs.folder, cell), file, wanted, code, pace)


def _simulate(
    jobs: Jobs, results: Results, cell: Cell, file: RunFile, code: PlannedCode, *, is_first: bool
) -> None:
    model = make_model(cell.setup.model_parameters)
    key, path = f"model {model.model}", jobs.folder / file.path
    if is_first and jobs.compiles_first:
        compile_once(model)
    pace = PaceNotes(jobs.home, file.path)
    attributes = provenance(model, cell.seed, code.planned[key], cell.design) | {
        "frames": file.frames
    }

    @contextmanager
    def checking_the_code() -> Iterator[None]:
        with refusing_shared_generators(code.revisions.users_modules(model.model)):
            yield
        if is_first:
            code.check_built_in()
        code.note_inputs(key)

    def runs() -> Iterator[Run]:
        outcomes = []
        with checking_the_code():
            for row, number in enumerate(file.runs):
                run = fly_run(model, cell.seed, number, keep_frames=row < file.frames)
                outcomes.append((model.model, run.results))
                yield run
            require_one_type(outcomes)

    if cell.design:
        with checking_the_code():
            states = _fly_design(results, cell, file, pace)
        write_design(path, states, attributes)
    else:
        write_runs(path, pace.counting(runs()), len(file.runs), attributes)


def _fly_design(results: Results, cell: Cell, file: RunFile, pace: PaceNotes) -> FinalStates:
    def earlier_parts() -> dict[str, Runs]:
        parts = results.manifest.parts_of(cell.analysis).items()
        return {part: results.runs(other) for part, other in parts if other.stage < cell.stage}

    analysis = results.manifest.analyses.get(cell.analysis)
    points = points_of(analysis, cell.setup, cell.seed, cell.runs, file.runs, earlier_parts)
    stored = {}
    for path, rows, others in runs_stored_elsewhere(results.folder, cell, file):
        states = RunReader(path).final_states
        for row, other in zip(rows.tolist(), others.tolist(), strict=True):
            stored[row - file.first] = states.run(other)
    runs = list(pace.counting(fly_points(cell.setup, points, keep_frames=False, stored=stored)))
    require_one_type((cell.setup.model, run.results) for run in runs)
    return FinalStates.of_design(cell.setup, cell.seed, file.runs, runs, points)


def _measure(
    stored: StoredCell, file: RunFile, wanted: Variables, code: PlannedCode, pace: PaceNotes
) -> None:
    states = stored.final_states([file])
    if clashes := states.variables.keys() & wanted.keys():
        raise InputError(f"The name of the indicator {min(clashes)} is in use in the stored runs.")
    columns = measured_before(stored.folder / file.measures, states, wanted)
    lacking = [INDICATORS[name] for name in wanted if name not in columns]

    def with_frames(number: int) -> Run:
        if number != file.first:
            pace.run_done()
        run = stored.run(number)
        return run if run.has_frames else simulate_again(run)

    with refusing_shared_generators(code.revisions.users_modules(states.setup.model)):
        columns |= measure_runs(states, with_frames, lacking)
    code.note_inputs(*(f"indicator {indicator.name}" for indicator in lacking))
    units = states.setup.units
    about = {
        name: INDICATORS[name].variable.in_units(units)._replace(revision=variable.revision)
        for name, variable in wanted.items()
    }
    values = Values(
        states.results | {name: columns[name] for name in wanted}, states.variables | about
    )
    write_measures(stored.folder / file.measures, stored.header(file), states, values)
