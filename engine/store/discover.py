"""Finds the studies and run files under a folder, and tells a workflow's files from a user's."""

import os
import shutil
import time
from dataclasses import dataclass, field
from pathlib import Path

from ..support.inputs import InputError
from . import format1, layout
from .manifest import Manifest, read_manifest

_SECONDS_TO_PUBLISH = 1
UNKNOWN_CHECKSUM = ""
"""The stand-in for a checksum that an earlier release did not keep."""


@dataclass
class ResultsFolder:
    """A study's folder, or the run files that belong to no study."""

    folder: Path
    finished: Manifest | None = None
    plan: Manifest | None = None
    """The manifest of a running or unfinished workflow. Some of its files may not exist yet."""
    problem: str = ""
    loose: list[Path] = field(default_factory=list)
    """Run files that no manifest describes."""
    others: list[Path] = field(default_factory=list)
    """NetCDF files in a study's folder that its manifest does not name."""

    @property
    def manifest(self) -> Manifest | None:
        return self.finished or self.plan


def discover(root: Path, *, may_be_empty: bool = False) -> list[ResultsFolder]:
    """Find the studies and loose run files under `root`.

    Raises InputError if there are none, with advice on how to make results.
    """
    if root.is_file():
        return [ResultsFolder(root.parent, loose=[root])]
    studies, rest = [], ResultsFolder(root)
    visited = set()
    for name, subfolders, files in os.walk(root, followlinks=True):
        folder = Path(name)
        if folder.resolve() in visited:
            subfolders.clear()
        elif _is_study(folder):
            studies.append(_study(folder))
            subfolders.clear()
        else:
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            rest.loose += [folder / name for name in sorted(files) if name.endswith(".nc")]
        visited.add(folder.resolve())
    if not (studies or rest.loose or may_be_empty):
        lack = "has no run files" if root.exists() else "does not exist"
        raise InputError(
            f"{root} {lack}. To make results, run `flocktui run --cores 8`, "
            "or `snakemake --cores 8` in a checkout."
        )
    return [*studies, *([rest] if rest.loose else [])]


def _is_study(folder: Path) -> bool:
    has = os.path.exists  # unlike Path.exists, this does not raise in an unreadable folder
    ours = layout.RUNS, layout.MEASURES, layout.INDICATORS
    return has(folder / layout.PLAN) or (
        has(folder / layout.MANIFEST) and any(has(folder / name) for name in ours)
    )


def _study(folder: Path) -> ResultsFolder:
    study = ResultsFolder(folder)
    try:
        study = study_at(folder)
    except (InputError, OSError) as error:
        study.problem = str(error)
    found = sorted(
        Path(parent, name)
        for parent, _, names in os.walk(folder / layout.RUNS)
        for name in names
        if name.endswith(".nc")
    )
    if study.manifest is None:
        study.loose = found
        return study
    named = {folder / name for name in study.manifest.stored_files()}
    beside = [path for path in folder.glob("*.nc") if path.name != layout.INDICATORS]
    study.others = sorted({*found, *beside} - named)
    return study


def read_if_there(path: Path) -> Manifest | None:
    try:
        return read_manifest(path)
    except FileNotFoundError:
        return None


def study_at(folder: Path) -> ResultsFolder:
    """Read a study's manifests. Raises InputError if there is no study, or one is unreadable."""
    if not _is_study(folder) and not (folder / layout.MANIFEST).is_file():
        studies = ", ".join(
            str(path.parent) for path in sorted(folder.glob(f"*/{layout.MANIFEST}"))
        )
        advice = f"Did you mean {studies}?" if studies else "`flocktui run` makes one."
        raise InputError(f"{folder} is not the folder of a study. {advice}")
    _wait_for_publishing(folder)
    finished = read_if_there(folder / layout.MANIFEST)
    return ResultsFolder(folder, finished, read_if_there(folder / layout.PLAN))


def _wait_for_publishing(folder: Path) -> None:
    """Wait while a workflow replaces the derived files, as new and old files would disagree."""
    deadline = time.monotonic() + _SECONDS_TO_PUBLISH
    while (folder / layout.PUBLISHING).exists():
        if time.monotonic() > deadline:
            raise InputError(
                f"{folder}: its workflow was interrupted while it put new results in the place of "
                "the old. No run is lost: run the study again to finish that."
            )
        time.sleep(0.05)


def protected_files(study: ResultsFolder) -> list[str]:
    """The stored files of the full study, if its last workflow was a trial with `--config`."""
    manifests = filter(None, (study.finished, study.plan))
    listed = [name for manifest in manifests for name in manifest.protected_files]
    full = read_if_there(study.folder / format1.FULL_PLAN)
    return [*listed, *(full.stored_files() if full else ())]


def needed_files(study: ResultsFolder) -> set[str] | None:
    """The run and measure files that a study still uses, or None if nothing tells."""
    manifests = [manifest for manifest in (study.finished, study.plan) if manifest]
    has_plan = study.plan or (study.folder / format1.FULL_PLAN).exists()
    if not has_plan and any(manifest.format_version == 1 for manifest in manifests):
        return None  # copied without .workflow/, so the manifest may be a trial's
    stored = (name for manifest in manifests for name in manifest.stored_files())
    return {*protected_files(study), *stored}


def derived_checksums(folder: Path, manifest: Manifest) -> dict[str, str]:
    """The files that a finished workflow made from its runs, with their checksums."""
    unlisted = (
        format1.derived_files(folder, list(manifest.sweeps)) if manifest.format_version == 1 else []
    )
    return dict.fromkeys(unlisted, UNKNOWN_CHECKSUM) | manifest.derived


def remove_obsolete_files(folder: Path) -> None:
    shutil.rmtree(folder / format1.STAMPS, ignore_errors=True)
    (folder / format1.FULL_PLAN).unlink(missing_ok=True)
