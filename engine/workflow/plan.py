"""Plans the jobs that remain, given a study and what is already stored."""

import os
import secrets
import shutil
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from rich.filesize import decimal

from ..analyses.kinds import require_answerable
from ..plugins.loading import is_a_file
from ..plugins.revisions import Revisions
from ..store import layout
from ..store.discover import ResultsFolder, protected_files, read_if_there
from ..store.layout import NewerFormatError
from ..store.manifest import Manifest
from ..study.files import planned_manifest
from ..study.resolve import Study, read_study
from ..support.files import PARTIAL, write_text
from ..support.inputs import InputError, counted, error_context
from ..support.names import require_locale_for
from ..support.sources import ENGINE, fingerprint
from .batches import Costs, Missing, missing_files, share_out
from .dependencies import PluginEnvironment, StudyRevisions
from .forecast import duration, forecast, require_room, why_not_reused
from .jobs import REPORT_CORES, Batch, Jobs, is_a_jobs_log
from .locks import claim
from .source import copy_root, is_the_copy, source_of, study_copy
from .spot_checks import first_lists, manifest_without_stale_work
from .trial import Trial, trials_for, try_out

_PLANNING, _JOB_START = 1.5, 1.0  # seconds


class Plan:
    """The work that remains for a study. Nothing is written to the disk until `start`."""

    def __init__(
        self, study: Study, results: Path, shipped: Path, cores: int, conda: str = ""
    ) -> None:
        folder = results / study.name
        require_locale_for(os.path.relpath(study.path))
        earlier = _existing_manifests(folder)
        environment = PluginEnvironment(
            results=folder, study_folder=study.path.parent.resolve(), conda=conda
        )
        latest = earlier.plan or earlier.finished
        revisions = StudyRevisions(environment, latest.revisions_by_key() if latest else {})
        source = source_of(study, earlier, shipped)
        manifest, failed = manifest_without_stale_work(study, folder, revisions)
        manifest = manifest.model_copy(
            update={
                "source": source,
                "protected_files": _protected_files(study, earlier, revisions)
                if study.overrides
                else [],
                "derived_by": _report_fingerprint(),
            }
        )
        missing = missing_files(folder, manifest)
        is_current = not missing and _is_published(earlier, manifest)
        with error_context(study.path):
            trials = _run_trials(folder, manifest, missing, revisions)
            if not is_current:
                _require_answerable(study)
        cost_factors = {
            manifest.cells[trial.cell].setup.model: trial.cost_factor for trial in trials
        }
        costs = Costs(manifest, cost_factors)
        users_code, used = revisions.all_users_code(), manifest.revisions_by_key()
        is_from_copy = is_the_copy(study, folder)
        size = sum(map(costs.bytes, missing))
        require_room(folder, size)
        self.jobs = Jobs(
            folder=folder,
            home=folder / layout.JOBS / secrets.token_hex(4),
            manifest=manifest,
            plugins=[
                str(module.__file__) if is_a_file(typed) else typed
                for typed, module in study.plugins.items()
            ],
            environment=environment,
            code={
                key: code.sources | code.values for key, code in users_code.items() if key in used
            },
            trials=trials,
            batches=share_out(missing, costs, cores),
            compiles_first=costs.is_worth_compiling(missing),
            report_seconds=costs.report_seconds(missing, min(cores, REPORT_CORES)),
            is_current=is_current,
            copy_root=None if is_from_copy else copy_root(study),
        )
        self.published = earlier.finished
        self.forecast = list(forecast(folder, manifest, earlier.finished, missing, revisions))
        self.forecast[1:1] = why_not_reused(failed, revisions)
        self._first_lists = first_lists(failed, revisions)
        if not self.jobs.is_current:
            seconds = _PLANNING + _seconds_of(self.jobs.batches, cores) + self.jobs.report_seconds
            if self.jobs.compiles_first:
                from .warm import compiling_seconds  # it imports numba

                flown = [costs.model(file.cell) for file in missing if file.kind == "simulate"]
                seconds += compiling_seconds(flown)
            disk = f", and {decimal(int(size), precision=0)} of disk" if missing else ""
            if not missing:
                self.forecast.append("Only the report is to be made again.")
            self.forecast.append(
                f"It will take about {duration(seconds)} on {counted(cores, 'core')}{disk}."
            )
        self._copy = {} if is_from_copy else study_copy(study, revisions)
        self._held = ExitStack()
        self._unstored = {
            folder / cell.files[0].path: tracks
            for tracks, cell in zip(study.tracks, manifest.observed, strict=True)
            if not (folder / cell.files[0].path).exists()
        }

    def start(self) -> None:
        """Lock the study, remove earlier workflows' leftovers, and write the plan for the jobs."""
        jobs = self.jobs
        self._held.enter_context(claim(jobs.folder))
        shutil.rmtree(jobs.folder / layout.JOBS, ignore_errors=True)
        logs = jobs.folder.glob(layout.log_file("*"))
        for leftover in (*jobs.folder.rglob(PARTIAL), *filter(is_a_jobs_log, logs)):
            leftover.unlink(missing_ok=True)
        # Store real birds' tracks now, as their source files may change while the jobs run.
        for path, tracks in self._unstored.items():
            tracks.store(path, jobs.manifest.seed)
        for key, listed in self._first_lists.items():
            jobs.environment.store_list(key, jobs.manifest.revisions_by_key()[key], listed)
        write_text(jobs.folder / layout.PLAN, jobs.manifest.to_json())
        write_text(jobs.file, jobs.model_dump_json())
        for name, content in self._copy.items():
            (jobs.staging / name).parent.mkdir(parents=True, exist_ok=True)
            (jobs.staging / name).write_bytes(content)

    def finish(self) -> None:
        shutil.rmtree(self.jobs.home, ignore_errors=True)
        self._held.close()


def _seconds_of(batches: list[Batch], cores: int) -> float:
    """The time on the clock that these jobs take, one stage after another."""
    loads: dict[int, list[float]] = {}
    for batch in batches:
        loads.setdefault(batch.stage, []).append(batch.seconds + _JOB_START)
    return sum(max([*seconds, sum(seconds) / cores]) for seconds in loads.values())


def _existing_manifests(folder: Path) -> ResultsFolder:
    """The existing manifest and plan. A damaged file is ignored, but a newer format raises."""
    manifests = []
    for name in (layout.MANIFEST, layout.PLAN):
        try:
            manifests.append(read_if_there(folder / name))
        except NewerFormatError:
            raise
        except InputError:
            manifests.append(None)
    return ResultsFolder(folder, manifests[0], manifests[1])


def _protected_files(trial: Study, earlier: ResultsFolder, revisions: Revisions) -> list[str]:
    """The full study's stored files, which `clean` must keep after a run with overrides."""
    folder, last = earlier.folder, earlier.finished
    names = last.stored_files() if last and not last.overrides else []
    with suppress(InputError):  # the study may be too large without its overrides
        full = replace(read_study(trial.path, {"name": trial.name}), tracks=trial.tracks)
        names += planned_manifest(full, folder, revisions).stored_files()
    with suppress(InputError):
        names += protected_files(replace(earlier, plan=None))
    of_trial = set(planned_manifest(trial, folder, revisions).stored_files())
    return sorted(name for name in set(names) - of_trial if (folder / name).exists())


def _require_answerable(study: Study) -> None:
    flights = {tracks.name: tracks for tracks in study.tracks}
    for name, request in study.analyses.items():
        with error_context(f"analysis {name}"):
            require_answerable(request, {key: flights[key].run for key in request.analysis.tracks})


def _run_trials(
    folder: Path,
    manifest: Manifest,
    missing: list[Missing],
    revisions: Revisions,
) -> list[Trial]:
    cells = {file.cell for file in missing}
    to_fly = {file.cell for file in missing if file.kind == "simulate"}
    stored = (cell for cell in cells if (folder / manifest.cells[cell].files[0].path).exists())
    trials = trials_for(manifest, sorted(to_fly), sorted(stored))
    return [try_out(trial, folder, manifest, revisions) for trial in trials]


def _is_published(earlier: ResultsFolder, manifest: Manifest) -> bool:
    last, folder = earlier.finished, earlier.folder
    return (
        last is not None
        and last.model_copy(update={"derived": {}}).to_json() == manifest.to_json()
        and all((folder / name).exists() for name in last.derived)
        and not any((folder / name).exists() for name in (layout.PUBLISHING, layout.PLAN))
    )


def _report_fingerprint() -> str:
    folders = ("analyses", "report", "reproduction")
    paths = (path for folder in folders for path in (ENGINE / folder).rglob("*"))
    files = (path for path in paths if path.suffix in (".py", ".html", ".csv"))
    return fingerprint(ENGINE / "store/gather.py", ENGINE / "workflow/report_parts.py", *files)
