"""Makes the derived files aside, and only then puts them in the place of the last ones."""

import json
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
from ..support.files import checksum, lock, write_text
from ..support.inputs import InputError
from ..support.orphans import UNINTERRUPTED
from .jobs import Jobs


def derive_and_publish(jobs: Jobs, cores: int) -> None:
    from ..report.build import build_report
    from ..reproduction.additions import ADDITIONS

    gather_checked(jobs)
    build_report(jobs.folder, jobs.manifest, jobs.staging, cores, ADDITIONS)
    with lock(jobs.folder / layout.DERIVING_LOCK, wait=True):
        if not jobs.file.exists():  # a cluster's job may outlive its workflow
            raise InputError("A newer workflow has taken over this study.")
        publish(jobs.folder, jobs.manifest, jobs.staging)


def gather_checked(jobs: Jobs) -> None:
    if jobs.plugins:  # each job has seen only its own files
        require_one_type(
            (cell.setup.model, StoredCell(jobs.folder, cell).file_values(file).columns)
            for cell, file in jobs.manifest.run_files()
        )
    gather(jobs.folder, jobs.manifest, jobs.staging)


def publish(folder: Path, manifest: Manifest, staging: Path) -> None:
    made = sorted(path for path in staging.rglob("*") if path.is_file())
    derived = {path.relative_to(staging).as_posix(): checksum(path) for path in made}
    # All that needs room on the disk comes first.
    write_text(
        staging / layout.MANIFEST, manifest.model_copy(update={"derived": derived}).to_json()
    )
    stale = _published(folder) - derived.keys()
    for name in derived:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    with _uninterrupted():
        write_text(folder / layout.PUBLISHING, json.dumps(sorted({*stale, *derived})))
        for name in (*derived, layout.MANIFEST):
            shutil.move(staging / name, folder / name)
        for name in stale - {layout.MANIFEST}:
            if not Path(name).is_absolute() and ".." not in Path(name).parts:
                (folder / name).unlink(missing_ok=True)
        shutil.rmtree(folder / format1.STAMPS, ignore_errors=True)
        for name in (format1.FULL_PLAN, layout.PLAN, layout.PUBLISHING):
            (folder / name).unlink(missing_ok=True)


def _published(folder: Path) -> set[str]:
    """What earlier workflows derived. A user's own files in the same folders are not among them."""
    names: set[str] = set()
    with suppress(FileNotFoundError):
        names.update(json.loads((folder / layout.PUBLISHING).read_bytes()))
    with suppress(InputError):
        if old := read_if_there(folder / layout.MANIFEST):
            names.update(old.derived)
            if old.format_version == 1:
                names.update(format1.derived_files(folder, list(old.sweeps)))
    return {
        name for name in names if Path(name).parts[:1] not in ((layout.RUNS,), (layout.MEASURES,))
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
