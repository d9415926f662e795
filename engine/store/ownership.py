"""Which files in a study's folder are a workflow's, in any format. `clean` and publishing ask."""

import shutil
from pathlib import Path

from . import format1
from .discover import Collection, read_if_there
from .manifest import Manifest

UNKNOWN_CHECKSUM = ""
"""Stands in for a checksum that an earlier release did not keep."""


def protected_files(study: Collection) -> list[str]:
    """The stored files of the full study, if its last workflow was a trial with `--config`."""
    listed = [name for one in (study.finished, study.plan) if one for name in one.protected_files]
    full = read_if_there(study.folder / format1.FULL_PLAN)
    return [*listed, *(full.stored_files() if full else ())]


def needed_files(study: Collection) -> set[str] | None:
    """The run and measure files that a study still uses, or None if nothing tells."""
    manifests = [one for one in (study.finished, study.plan) if one]
    has_plan = study.plan or (study.folder / format1.FULL_PLAN).exists()
    if not has_plan and any(one.format_version == 1 for one in manifests):
        return None  # copied without .workflow/, so the manifest may be a trial's
    return {*protected_files(study), *(name for one in manifests for name in one.stored_files())}


def derived_checksums(folder: Path, manifest: Manifest) -> dict[str, str]:
    """The files that a finished workflow made from its runs, with their checksums."""
    unlisted = (
        format1.derived_files(folder, list(manifest.sweeps)) if manifest.format_version == 1 else []
    )
    return dict.fromkeys(unlisted, UNKNOWN_CHECKSUM) | manifest.derived


def remove_obsolete_files(folder: Path) -> None:
    shutil.rmtree(folder / format1.STAMPS, ignore_errors=True)
    (folder / format1.FULL_PLAN).unlink(missing_ok=True)
