"""The shell commands that make a study's results again, from their own copy of the study."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from ..plugins.loading import is_a_file
from ..store import layout
from ..store.manifest import Manifest


def commands(manifest: Manifest, places: Sequence[Path]) -> dict[str, str]:
    """The copy lies in one of these `places`, and the commands have it at results/<name>."""
    folder = layout.RESULTS / manifest.name
    study = folder / _copy_of_study(manifest, places)
    settings = [f"{key}={value}" for key, value in manifest.overrides.items()]
    plugins = _plugins_beside(manifest, study)
    return {
        name: shlex.join(["flocktui", *words])
        for name, words in {
            "afresh": ["run", str(study), "--config", f"name={manifest.name}-again", *settings],
            "verify": ["verify", str(folder), "--all", *plugins],
            "figure": ["figure", str(folder), *plugins],
        }.items()
    }


def plugin_options(manifest: Manifest, folder: Path) -> list[str]:
    return _plugins_beside(manifest, folder / _copy_of_study(manifest, [folder]))


def _copy_of_study(manifest: Manifest, places: Sequence[Path]) -> Path:
    copies = (
        path.relative_to(place)
        for place in places
        for path in sorted((place / layout.STUDY_COPY).rglob("*.yaml"))
        if path.stem == manifest.name
    )
    return next(copies, Path(layout.STUDY_COPY, f"{manifest.name}.yaml"))


def _plugins_beside(manifest: Manifest, study: Path) -> list[str]:
    options = []
    for typed in manifest.plugins:
        is_copied = is_a_file(typed) and not typed.startswith("~")
        options += ["--plugin", os.path.normpath(study.parent / typed) if is_copied else typed]
    return options
