"""Frees the space of stored files that a study no longer uses."""

from contextlib import suppress
from pathlib import Path

from ..store import layout
from ..store.discover import ResultsFolder, needed_files, study_at
from ..store.run_files import read_header
from ..support.inputs import InputError
from .locks import claim


def unused(study: ResultsFolder) -> list[Path]:
    """The run and measure files that a workflow made, and that the study no longer needs.

    A file is needed if the finished manifest, the unfinished plan or the study without its
    `--config` overrides uses it.
    """
    if (needed := needed_files(study)) is None:
        return []
    wanted = {study.folder / name for name in needed}
    return [
        path
        for part, pattern in (
            (layout.RUNS, layout.RUN_FILE),
            (layout.MEASURES, layout.MEASURE_FILE),
        )
        for path in sorted(study.folder.glob(f"{part}/*/*.nc"))
        if path not in wanted and pattern.fullmatch(path.name) and _is_workflow_file(path)
    ]


def _is_workflow_file(path: Path) -> bool:
    """Whether a file's folder has the name that a workflow gives it, unlike a user's backup."""
    with suppress(InputError):
        header = read_header(path)
        setup, revision = header.setup, header.attributes["code_fingerprint"]
        return path.parent.name == layout.cell_folder(setup, header.seed, revision)
    return False


def delete(folder: Path, confirmed: list[Path]) -> list[Path]:
    """Delete the confirmed files that are still unused, and return them.

    They are checked again because a workflow may have run since the user confirmed.
    """
    with claim(folder):
        still_unused = set(unused(study_at(folder)))
        to_delete = [path for path in confirmed if path in still_unused]
        for path in to_delete:
            path.unlink()
            with suppress(OSError):  # the folder holds other runs
                path.parent.rmdir()
    return to_delete
