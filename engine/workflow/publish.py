"""The last job: it makes all the derived files aside, and then replaces the old ones together."""

import json
import os
import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..plugins.loading import IMPORTED
from ..plugins.values import require_one_type
from ..report.build import build_report
from ..store import layout
from ..store.analysis_files import read_analysis
from ..store.cells import StoredCell
from ..store.discover import (
    UNKNOWN_CHECKSUM,
    derived_checksums,
    read_if_there,
    remove_obsolete_files,
)
from ..store.gather import gather
from ..store.manifest import Manifest
from ..store.results import Results
from ..support.external_inputs import Input
from ..support.files import checksum, lock, replacing, unused_name, write_text
from ..support.inputs import InputError
from ..support.orphans import UNINTERRUPTED
from .dependencies import files_read
from .jobs import Jobs
from .report_parts import REPORT_PARTS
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
        empty = build_report(
            results, jobs.staging, cores, REPORT_PARTS, published, jobs.note_figures
        )
        for name in jobs.manifest.analyses:
            _, attributes = read_analysis(jobs.staging / layout.analysis_file(name))
            for line in attributes["headline"].splitlines():
                jobs.add_notice(f"{name}: {line}")
        if empty:
            jobs.add_file_notice(
                "The study lacks the cells or the indicators for these chapters", empty
            )
    with lock(jobs.folder / layout.DERIVING_LOCK, wait=True):
        if not jobs.file.exists():  # a cluster's job may outlive its workflow
            raise InputError("A newer workflow has taken over this study.")
        publish(jobs)


def _copy_what_plugins_read(jobs: Jobs, root: Path) -> None:
    """Add what plugins read to the study's copy. Only the jobs know that, and not the plan."""
    read = files_read(jobs.environment, jobs.manifest.revisions_by_key())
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
        jobs.add_file_notice(
            f"To run elsewhere, the copy in {layout.STUDY_COPY}/ needs these too", sorted(lacking)
        )


def publish(jobs: Jobs) -> None:
    """Move the staged files into place, replacing or deleting only a workflow's unchanged files."""
    folder, staging = jobs.folder, jobs.staging
    made = sorted(path for path in staging.rglob("*") if path.is_file())
    new = {path.relative_to(staging).as_posix(): checksum(path) for path in made}
    ours, conflicts = _ownership(folder, new)
    # If the study is run from its copy in the results, keep that copy: there may be no other.
    staying = {
        name: value
        for name, value in ours.items()
        if jobs.copy_root is None and Path(name).parts[0] == layout.STUDY_COPY
    }
    # Do all that needs disk space first, so that a full disk leaves the old results intact.
    manifest = jobs.manifest.model_copy(update={"derived": dict(sorted((new | staying).items()))})
    write_text(staging / layout.MANIFEST, manifest.to_json())
    kept = unused_name(folder / layout.KEPT)
    for path in (*(folder / name for name in new), *(kept / name for name in conflicts)):
        path.parent.mkdir(parents=True, exist_ok=True)
    if conflicts:
        jobs.add_file_notice(
            f"Kept in {kept}/, as you may have made or changed them", sorted(conflicts)
        )
    checksums = {
        name: [files[name] for files in (ours, new) if name in files] for name in ours | new
    }
    with _uninterrupted():
        write_text(folder / layout.PUBLISHING, json.dumps(checksums))
        for name in conflicts:
            shutil.move(folder / name, kept / name)
        for name in (*new, layout.MANIFEST):
            shutil.move(staging / name, folder / name)
        for name in ours.keys() - new.keys() - staying.keys():
            (folder / name).unlink()
        remove_obsolete_files(folder)
        for name in (layout.PLAN, layout.PUBLISHING):
            (folder / name).unlink(missing_ok=True)


def _ownership(folder: Path, new: dict[str, str]) -> tuple[dict[str, str], set[str]]:
    """The checksums of a workflow's unchanged files, and the names of the files to move aside.

    A user's file is moved if a new file needs its name, or if it could be mistaken for a new file.
    """
    known = _published(folder)
    found = {name: checksum(folder / name) for name in known | new if (folder / name).is_file()}
    ours = {
        name: value
        for name, value in found.items()
        if value in (new.get(name), *known.get(name, ()))
    }
    names = [*new, *(name for name in known if UNKNOWN_CHECKSUM in known[name])]
    if not last_manifest(folder):
        names.append(layout.MANIFEST)
    return ours, {name for name in names if name not in ours and os.path.lexists(folder / name)}


def last_manifest(folder: Path) -> Manifest | None:
    with suppress(InputError, OSError):
        return read_if_there(folder / layout.MANIFEST)
    return None


def _published(folder: Path) -> dict[str, list[str]]:
    """The files that earlier workflows derived, each with the checksums that it may have."""
    known: dict[str, list[str]] = {}
    if old := last_manifest(folder):
        known = {name: [value] for name, value in derived_checksums(folder, old).items()}
    with suppress(FileNotFoundError):
        interrupted = json.loads((folder / layout.PUBLISHING).read_bytes())
        for name in interrupted:  # format 2 has a list of names
            values = interrupted[name] if isinstance(interrupted, dict) else [UNKNOWN_CHECKSUM]
            known[name] = [*known.get(name, ()), *values]
    never = {"/", layout.RUNS, layout.MEASURES, layout.MANIFEST}
    return {
        name: values
        for name, values in known.items()
        if (parts := Path(name).parts) and parts[0] not in never and ".." not in parts
    }


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ignore termination signals for the few milliseconds in which files are moved.

    After a kill in this block, the PUBLISHING file remains, and makes the next workflow publish
    again.
    """
    numbers = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
    handlers = [signal.signal(number, signal.SIG_IGN) for number in numbers]
    try:
        with UNINTERRUPTED:
            yield
    finally:
        for number, handler in zip(numbers, handlers, strict=True):
            signal.signal(number, handler)
