"""Frees the space of stored files that a study no longer uses."""

from contextlib import suppress
from pathlib import Path

from ..store import format1, layout, names
from ..store.discover import Collection, read_if_there, study_at
from ..store.run_files import read_header
from ..support.inputs import InputError
from .locks import claim


def unused(study: Collection) -> list[Path]:
    """Those that a workflow made, and that no finished, unfinished or full study needs."""
    full = read_if_there(study.folder / format1.FULL_PLAN)
    manifests = [one for one in (study.finished, study.plan, full) if one]
    if any(one.format_version == 1 for one in manifests) and not (full or study.plan):
        return []  # copied without .workflow/, so nothing says whether the manifest is a trial's
    wanted = {
        study.folder / name
        for one in manifests
        for name in (*one.stored_files(), *one.protected_files)
    }
    return [
        path
        for part, pattern in ((layout.RUNS, names.RUN_FILE), (layout.MEASURES, names.MEASURE_FILE))
        for path in sorted(study.folder.glob(f"{part}/*/*.nc"))
        if path not in wanted and pattern.fullmatch(path.name) and _is_ours(path)
    ]


def _is_ours(path: Path) -> bool:
    """A workflow names a folder by what its files hold. A user's backup has another name."""
    with suppress(InputError):
        header = read_header(path)
        setup, revision = header.setup, header.attributes["code_fingerprint"]
        return path.parent.name == names.cell_folder(setup, header.seed, revision)
    return False


def delete(folder: Path, confirmed: list[Path]) -> list[Path]:
    """Delete those that are still unused, and return them. A workflow may have run since."""
    with claim(folder):
        still_unused = set(unused(study_at(folder)))
        doomed = [path for path in confirmed if path in still_unused]
        for path in doomed:
            path.unlink()
            with suppress(OSError):  # the folder holds other runs
                path.parent.rmdir()
    return doomed
