"""Finds the studies and run files under a folder."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from ..inputs import InputError
from . import layout
from .manifest import Manifest, read_manifest


@dataclass
class Collection:
    """A study's folder, or the run files that belong to no study."""

    folder: Path
    manifest: Manifest | None = None
    finished: bool = True
    """If not, the manifest is a plan, and some of its files may be still to come."""
    problem: str = ""
    current: list[Path] = field(default_factory=list)
    others: list[Path] = field(default_factory=list)
    """NetCDF files in a study's folder that its manifest does not name."""


def discover(root: Path) -> list[Collection]:
    """Raises InputError if there is nothing, saying how to make results."""
    if root.is_file():
        return [Collection(root.parent, current=[root])]
    studies, loose = [], Collection(root)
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
            loose.current += [folder / name for name in sorted(files) if name.endswith(".nc")]
        visited.add(folder.resolve())
    if not studies and not loose.current:
        lack = "has no run files" if root.exists() else "does not exist"
        raise InputError(
            f"{root} {lack}. To make results, run `flocktui run --cores 8`, "
            "or `snakemake --cores 8` in a checkout."
        )
    return [*studies, *([loose] if loose.current else [])]


def _is_study(folder: Path) -> bool:
    has = os.path.exists  # unlike Path.exists, it does not raise in a folder that is not ours
    return has(folder / layout.PLAN) or (
        has(folder / layout.MANIFEST) and has(folder / layout.RUNS)
    )


def _study(folder: Path) -> Collection:
    study = Collection(folder, finished=os.path.exists(folder / layout.MANIFEST))  # noqa: PTH110
    try:
        study.manifest = read_manifest(
            folder / (layout.MANIFEST if study.finished else layout.PLAN)
        )
    except (InputError, OSError) as error:
        study.problem = str(error)
    found = sorted(
        Path(parent, name)
        for parent, _, names in os.walk(folder / layout.RUNS)
        for name in names
        if name.endswith(".nc")
    )
    if study.manifest is None:
        study.current = found
        return study
    named = [folder / file.path for _, file in study.manifest.run_files()]
    study.current = named if study.finished else [path for path in named if path.exists()]
    beside = [path for path in folder.glob("*.nc") if path.name != layout.INDICATORS]
    study.others = sorted({*found, *beside} - set(named))
    return study
