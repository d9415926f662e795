"""Replaces a study's derived files with those that the workflow has just made."""

import json
import os
import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..store import layout
from ..store.discover import read_if_there
from ..store.manifest import Manifest
from ..store.ownership import UNKNOWN_CHECKSUM, derived_checksums, remove_obsolete_files
from ..support.files import checksum, unused_name, write_text
from ..support.inputs import InputError
from ..support.orphans import UNINTERRUPTED
from .jobs import Jobs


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
        jobs.tell(f"Kept in {kept}/, as you may have made or changed them", sorted(conflicts))
    checksums = {name: [one[name] for one in (ours, new) if name in one] for name in ours | new}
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
    names += [] if last_manifest(folder) else [layout.MANIFEST]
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
