"""Frees the space of run files that a study no longer uses."""

from contextlib import suppress
from pathlib import Path

from ..store import layout
from ..store.discover import Collection, discover
from ..store.identity import RUN_FILE_PATH
from ..store.manifest import read_manifest
from .locks import claim


def unused(study: Collection) -> list[Path]:
    """Only files that a workflow named. An interruption or a trial leaves the rest still wanted."""
    plans = filter(Path.exists, (study.folder / layout.PLAN, study.folder / layout.FULL_PLAN))
    wanted = {file.path for plan in plans for _, file in read_manifest(plan).run_files()}
    names = {path: path.relative_to(study.folder).as_posix() for path in study.others}
    return [
        path for path, name in names.items() if RUN_FILE_PATH.fullmatch(name) and name not in wanted
    ]


def delete(folder: Path, confirmed: list[Path]) -> list[Path]:
    """Delete those that are still unused, and return them. A workflow may have run since."""
    with claim(folder):
        still_unused = set(unused(discover(folder)[0]))
        doomed = [path for path in confirmed if path in still_unused]
        for path in doomed:
            path.unlink()
            with suppress(OSError):  # the folder holds other runs
                path.parent.rmdir()
    return doomed
