"""Tracks which study file a results folder belongs to, and builds the folder's copy of it."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..plugins.loading import IMPORTED, is_a_file
from ..plugins.revisions import Revisions
from ..store import layout
from ..store.discover import ResultsFolder
from ..store.manifest import SHIPPED, study_file
from ..study.document import parse_document, read_document
from ..study.resolve import Study
from ..support.inputs import InputError
from ..support.names import checked_name

_LARGEST_COPY = 50 * 2**20


def is_the_copy(study: Study, folder: Path) -> bool:
    return study.path.resolve().is_relative_to(folder.resolve() / layout.STUDY_COPY)


def source_of(study: Study, earlier: ResultsFolder, shipped: Path) -> str:
    """The reference to the study file that the manifest stores as its `source`.

    Raises InputError if the results belong to another study file that still exists.
    """
    path, folder = study.path.resolve(), earlier.folder.resolve()
    before = [manifest.source for manifest in (earlier.finished, earlier.plan) if manifest]
    if is_the_copy(study, folder):
        return next(iter(before), "")
    for source in filter(None, before):
        is_shipped, other = source.startswith(SHIPPED), study_file(source, folder, shipped)
        if _is_another_study(other.resolve(), study):
            where = (
                f"the study {other.stem} that comes with flocktui"
                if is_shipped
                else os.path.relpath(other)
            )
            raise InputError(
                f"{earlier.folder} holds the results of {where}, which {study.path} would replace. "
                f"Give one of them a name of its own, with a line such as  name: {study.name}-2"
            )
    return (
        SHIPPED + path.name if path.parent == shipped.resolve() else os.path.relpath(path, folder)
    )


def _is_another_study(other: Path, study: Study) -> bool:
    if not other.is_file() or other.samefile(study.path):
        return False
    with suppress(InputError):  # a file that cannot be parsed still counts as another study
        content, document = read_document(other)
        if content == study.content and not study.plugins:
            return False
        if "name" in document and checked_name("name", document["name"]) != study.name:
            # The other study now has another name, so it has given up this folder, unless both
            # studies were sent here by --config name=.
            return not _has_own_name(study)
    return True


def _has_own_name(study: Study) -> bool:
    return bool(study.name == parse_document(study.content).get("name", study.path.stem))


def _study_folder(study: Study) -> Path:
    return Path(os.path.abspath(study.path.parent))  # noqa: PTH100  (symbolic links are not resolved)


def _plugin_paths(study: Study) -> list[Path]:
    typed = (Path(plugin) for plugin in study.plugins if is_a_file(plugin))
    relative = (path for path in typed if not path.expanduser().is_absolute())
    return [Path(os.path.normpath(_study_folder(study) / path)) for path in relative]


def copy_root(study: Study) -> Path:
    """The folder that holds the study file and its plugins."""
    plugin_folders = (path.parent for path in _plugin_paths(study))
    return Path(os.path.commonpath([_study_folder(study), *plugin_folders]))


def study_copy(study: Study, revisions: Revisions) -> dict[str, bytes]:
    """The study file, its plugins, and their helpers and data, as bytes by path in the copy."""
    root, folder = copy_root(study), Path(layout.STUDY_COPY)
    users_code = revisions.all_users_code().values()
    others = [*map(Path, IMPORTED), *(path for code in users_code for path in code.data_files)]
    contents = {name: path.read_bytes() for name, path in names_in_copy(others, root).items()}
    contents |= {
        str(folder / path.relative_to(root)): path.read_bytes() for path in _plugin_paths(study)
    }
    yaml = folder / _study_folder(study).relative_to(root) / f"{study.name}.yaml"
    return contents | {str(yaml): study.content}


def names_in_copy(paths: Iterable[Path], root: Path) -> dict[str, Path]:
    """The files among `paths` that go into the study's copy, by their names in the copy.

    Hidden files are left out, because results are shared and hidden files hold keys and passwords.
    """
    root = root.resolve()
    # Use the names under which the files are opened, and do not resolve symbolic links.
    named = (Path(os.path.normpath(path)) for path in paths)
    inside = (path.relative_to(root) for path in named if root in path.parents)
    return {
        f"{layout.STUDY_COPY}/{name}": root / name
        for name in inside
        if not (name.is_relative_to(layout.RESULTS) or any(part[0] == "." for part in name.parts))
        if (root / name).is_file() and (root / name).stat().st_size <= _LARGEST_COPY
    }
