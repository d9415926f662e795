"""Makes the derived files aside, and only then puts them in the place of the last ones."""

import json
import os
import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..plugins.values import require_one_type
from ..store import format1, layout
from ..store.cells import StoredCell
from ..store.discover import read_if_there
from ..store.gather import gather
from ..store.manifest import Manifest
from ..support.files import checksum, lock, replacing, unused_name, write_text
from ..support.inputs import InputError
from ..support.orphans import UNINTERRUPTED
from .dependencies import files_read
from .jobs import Jobs
from .source import names_in_copy

_UNKNOWN = ""
"""In place of a checksum that an earlier release did not keep."""


def derive_and_publish(jobs: Jobs, cores: int) -> None:
    from ..report.build import build_report
    from ..reproduction.additions import ADDITIONS

    gather_checked(jobs)
    build_report(jobs.folder, jobs.manifest, jobs.staging, cores, ADDITIONS)
    with lock(jobs.folder / layout.DERIVING_LOCK, wait=True):
        if not jobs.file.exists():  # a cluster's job may outlive its workflow
            raise InputError("A newer workflow has taken over this study.")
        publish(jobs)


def gather_checked(jobs: Jobs) -> None:
    if jobs.plugins:  # each job has seen only its own files
        require_one_type(
            (cell.setup.model, StoredCell(jobs.folder, cell).file_values(file).columns)
            for cell, file in jobs.manifest.run_files()
        )
    gather(jobs.folder, jobs.manifest, jobs.staging)
    if jobs.copy_root:  # only the jobs know all that the plugins read
        revisions = {
            key: one for key, one in jobs.manifest.revisions_by_key().items() if key in jobs.code
        }
        for name, path in names_in_copy(
            files_read(jobs.context, revisions), jobs.copy_root
        ).items():
            if not (jobs.staging / name).exists():
                with replacing(jobs.staging / name) as partial:
                    shutil.copyfile(path, partial)


def publish(jobs: Jobs) -> None:
    """Replaces or deletes only the files that a workflow made, and that nobody has changed."""
    folder, staging = jobs.folder, jobs.staging
    made = sorted(path for path in staging.rglob("*") if path.is_file())
    derived = {path.relative_to(staging).as_posix(): checksum(path) for path in made}
    known = _published(folder)
    found = {name: checksum(folder / name) for name in known | derived if (folder / name).is_file()}
    ours = {name for name in found if found[name] in (derived.get(name), *known.get(name, ()))}
    # A study that is run from its copy may be the only one that there is.
    inputs = {
        name
        for name in known
        if jobs.copy_root is None and Path(name).parts[0] == layout.STUDY_COPY
    }
    stale = ours - derived.keys() - inputs
    listed = derived | {name: found[name] for name in ours & inputs}
    uncertain = {name for name in found if _UNKNOWN in known.get(name, ())} - inputs
    theirs = ({name for name in derived if os.path.lexists(folder / name)} | uncertain) - ours
    if os.path.lexists(folder / layout.MANIFEST) and _last_manifest(folder) is None:
        theirs.add(layout.MANIFEST)
    # All that needs room on the disk comes first.
    manifest = jobs.manifest.model_copy(update={"derived": dict(sorted(listed.items()))})
    write_text(staging / layout.MANIFEST, manifest.to_json())
    kept = unused_name(folder / layout.KEPT)
    for path in (*(folder / name for name in derived), *(kept / name for name in theirs)):
        path.parent.mkdir(parents=True, exist_ok=True)
    if theirs:
        write_text(jobs.notice, _kept_notice(sorted(theirs), kept))
    both = {name: [found[name]] for name in ours}
    both |= {name: [*both.get(name, ()), new] for name, new in derived.items()}
    with _uninterrupted():
        write_text(folder / layout.PUBLISHING, json.dumps(both))
        for name in theirs:
            shutil.move(folder / name, kept / name)
        for name in (*derived, layout.MANIFEST):
            shutil.move(staging / name, folder / name)
        for name in stale:
            (folder / name).unlink()
        shutil.rmtree(folder / format1.STAMPS, ignore_errors=True)
        for name in (format1.FULL_PLAN, layout.PLAN, layout.PUBLISHING):
            (folder / name).unlink(missing_ok=True)


def _kept_notice(names: list[str], kept: Path) -> str:
    listed = ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if names[3:] else "")
    return f"Kept in {kept}/, as you may have made or changed them: {listed}."


def _last_manifest(folder: Path) -> Manifest | None:
    with suppress(InputError, OSError):
        return read_if_there(folder / layout.MANIFEST)
    return None


def _published(folder: Path) -> dict[str, list[str]]:
    """What earlier workflows derived, each with the checksums that they may have left it with."""
    known: dict[str, list[str]] = {}
    if old := _last_manifest(folder):
        if old.format_version == 1:
            known = {name: [_UNKNOWN] for name in format1.derived_files(folder, list(old.sweeps))}
        known |= {name: [value] for name, value in old.derived.items()}
    with suppress(FileNotFoundError):
        interrupted = json.loads((folder / layout.PUBLISHING).read_bytes())
        for name in interrupted:  # format 2 has a list of names
            values = interrupted[name] if isinstance(interrupted, dict) else [_UNKNOWN]
            known[name] = [*known.get(name, ()), *values]
    never = {"/", "..", layout.RUNS, layout.MEASURES, layout.MANIFEST}
    return {
        name: values
        for name, values in known.items()
        if (parts := Path(name).parts) and parts[0] not in never and ".." not in parts
    }


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """For a few milliseconds. After a kill here, PUBLISHING has the next workflow start over."""
    numbers = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
    handlers = [signal.signal(number, signal.SIG_IGN) for number in numbers]
    try:
        with UNINTERRUPTED:
            yield
    finally:
        for number, handler in zip(numbers, handlers, strict=True):
            signal.signal(number, handler)
