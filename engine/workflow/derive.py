"""The last job: it makes all the derived files aside, and only then publishes them."""

import os
import shutil
from pathlib import Path

from ..plugins.loading import IMPORTED
from ..plugins.values import require_one_type
from ..report.build import build_report
from ..store import layout
from ..store.analysis_files import read_analysis
from ..store.cells import StoredCell
from ..store.gather import gather
from ..store.results import Results
from ..support.external_inputs import Input
from ..support.files import lock, replacing
from ..support.inputs import InputError
from .analyses import ANALYSES
from .dependencies import files_read
from .jobs import Jobs
from .publish import last_manifest, publish
from .source import names_in_copy


def derive_and_publish(jobs: Jobs, cores: int, *, with_report: bool = True) -> None:
    if jobs.plugins:  # each job has seen only its own files
        require_one_type(
            (
                cell.setup.model,
                StoredCell(jobs.folder, cell).values([file], with_arrays=True).columns,
            )
            for cell, file in jobs.manifest.run_files()
        )
    results = Results(jobs.folder, jobs.manifest)
    gather(results, jobs.staging)
    if jobs.copy_root:
        _copy_what_plugins_read(jobs, jobs.copy_root)
    if with_report:
        last = last_manifest(jobs.folder)
        published = last.derived if last else {}
        empty = build_report(results, jobs.staging, cores, ANALYSES, published, jobs.note_figures)
        for name, question in jobs.manifest.analyses.items():
            answer = read_analysis(jobs.staging / layout.analysis_file(name))[1]
            for line in answer[: len(question.indicators) if question.kind == "sensitivity" else 1]:
                jobs.say(f"{name}: {line}")
        if empty:
            jobs.tell("The study lacks the cells or the indicators for these chapters", empty)
    with lock(jobs.folder / layout.DERIVING_LOCK, wait=True):
        if not jobs.file.exists():  # a cluster's job may outlive its workflow
            raise InputError("A newer workflow has taken over this study.")
        publish(jobs)


def _copy_what_plugins_read(jobs: Jobs, root: Path) -> None:
    """The plan copied the study and its plugins, but only the jobs know the rest."""
    read = files_read(jobs.context, jobs.manifest.revisions_by_key())
    paths = [path for path, state in read if Input("file", str(path)).state() == state]
    paths += map(Path, IMPORTED)
    names = names_in_copy(paths, root)
    for name, path in names.items():
        if not (jobs.staging / name).exists():
            with replacing(jobs.staging / name) as partial:
                shutil.copyfile(path, partial)
    lacking = {
        os.path.relpath(path)
        for path in paths
        if path.is_file() and path not in names.values()
        if not any(folder.name.startswith(".") for folder in path.parents)  # a library's settings
    }
    if lacking:
        jobs.tell(
            f"To run elsewhere, the copy in {layout.STUDY_COPY}/ needs these too", sorted(lacking)
        )
