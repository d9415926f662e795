"""Puts a study's new derived files in the place of the last ones."""

import json
import os
import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..store import format1, layout
from ..store.discover import read_if_there
from ..store.manifest import Manifest
from ..support.files import checksum, unused_name, write_text
from ..support.inputs import InputError
from ..support.orphans import UNINTERRUPTED
from .jobs import Jobs

_UNKNOWN = ""
"""In place of a checksum that an earlier release did not keep."""


def publish(jobs: Jobs) -> None:
    """Replaces or deletes only the files that a workflow made, and that nobody has changed."""
    folder, staging = jobs.folder, jobs.staging
    made = sorted(path for path in staging.rglob("*") if path.is_file())
    new = {path.relative_to(staging).as_posix(): checksum(path) for path in made}
    ours, in_the_way = _ownership(folder, new)
    # A study that is run from its copy may be the only one that there is, so that copy stays.
    staying = {
        name: value
        for name, value in ours.items()
        if jobs.copy_root is None and Path(name).parts[0] == layout.STUDY_COPY
    }
    # All that needs room on the disk comes first.
    manifest = jobs.manifest.model_copy(update={"derived": dict(sorted((new | staying).items()))})
    write_text(staging / layout.MANIFEST, manifest.to_json())
    kept = unused_name(folder / layout.KEPT)
    for path in (*(folder / name for name in new), *(kept / name for name in in_the_way)):
        path.parent.mkdir(parents=True, exist_ok=True)
    if in_the_way:
        jobs.tell(f"Kept in {kept}/, as you may have made or changed them", sorted(in_the_way))
    checksums = {name: [one[name] for one in (ours, new) if name in one] for name in ours | new}
    with _uninterrupted():
        write_text(folder / layout.PUBLISHING, json.dumps(checksums))
        for name in in_the_way:
            shutil.move(folder / name, kept / name)
        for name in (*new, layout.MANIFEST):
            shutil.move(staging / name, folder / name)
        for name in ours.keys() - new.keys() - staying.keys():
            (folder / name).unlink()
        shutil.rmtree(folder / format1.STAMPS, ignore_errors=True)
        for name in (format1.FULL_PLAN, layout.PLAN, layout.PUBLISHING):
            (folder / name).unlink(missing_ok=True)


def _ownership(folder: Path, new: dict[str, str]) -> tuple[dict[str, str], set[str]]:
    """The files that are as a workflow made them, with their checksums, and those to move aside.

    A file of the user's is moved if a new one needs its name, or if it could pass for a new one.
    """
    known = _published(folder)
    found = {name: checksum(folder / name) for name in known | new if (folder / name).is_file()}
    ours = {
        name: value
        for name, value in found.items()
        if value in (new.get(name), *known.get(name, ()))
    }
    names = [*new, *(name for name in known if _UNKNOWN in known[name])]
    names += [] if _last_manifest(folder) else [layout.MANIFEST]
    return ours, {name for name in names if name not in ours and os.path.lexists(folder / name)}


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
    never = {"/", layout.RUNS, layout.MEASURES, layout.MANIFEST}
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
