"""Which study file a folder of results belongs to, and the copy of it that is kept there."""

import os
from contextlib import suppress
from pathlib import Path

from ..indicators.registry import INDICATORS, Indicator
from ..models.registry import MODELS, Entry
from ..plugins.loading import is_a_file
from ..plugins.reach import reach_of
from ..plugins.revisions import data_files
from ..store import layout
from ..store.discover import Collection
from ..study.document import parse_document, read_document
from ..study.names import checked_name
from ..study.resolve import Study
from ..support.inputs import InputError

_SHIPPED = "flocktui:"
_LARGEST_COPY = 50 * 2**20


def is_the_copy(study: Study, folder: Path) -> bool:
    return study.path.resolve().is_relative_to(folder.resolve() / layout.STUDY_COPY)


def source_of(study: Study, earlier: Collection, shipped: Path) -> str:
    """Raises InputError if the results are those of another study file that still exists."""
    path, folder = study.path.resolve(), earlier.folder.resolve()
    before = [manifest.source for manifest in (earlier.finished, earlier.plan) if manifest]
    if is_the_copy(study, folder):
        return next(iter(before), "")
    for source in filter(None, before):
        is_shipped = source.startswith(_SHIPPED)
        other = shipped / source.removeprefix(_SHIPPED) if is_shipped else folder / source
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
        _SHIPPED + path.name if path.parent == shipped.resolve() else os.path.relpath(path, folder)
    )


def _is_another_study(other: Path, study: Study) -> bool:
    if not other.is_file() or other.samefile(study.path):
        return False
    with suppress(InputError):  # one that is being edited is still there
        content, document = read_document(other)
        if content == study.content and not study.plugins:
            return False
        if "name" in document and checked_name("name", document["name"]) != study.name:
            return not _has_own_name(study)  # it has moved on, unless both came here by --config
    return True


def _has_own_name(study: Study) -> bool:
    return bool(study.name == parse_document(study.content).get("name", study.path.stem))


def study_copy(study: Study) -> dict[str, bytes]:
    """The study file, its plugins, and their helpers and data, laid out as they are."""
    home = Path(os.path.abspath(study.path.parent))  # noqa: PTH100  (as typed, links and all)
    plugins = {
        Path(os.path.normpath(home / typed)): module
        for typed, module in study.plugins.items()
        if is_a_file(typed) and not Path(typed).expanduser().is_absolute()
    }
    root = Path(os.path.commonpath([home, *(path.parent for path in plugins)]))
    definitions: list[Entry | Indicator] = [*MODELS.values(), *INDICATORS.values()]
    others = [
        path for one in definitions if one.place for path in data_files(one.place, one.depends)
    ]
    for module in study.plugins.values():
        if module.__file__:
            others += reach_of(module.__name__, Path(module.__file__), None).files.values()
    copy = {path.relative_to(root): path for path in plugins}
    for path in map(Path.resolve, others):
        if path.is_relative_to(root.resolve()) and path.stat().st_size <= _LARGEST_COPY:
            copy[path.relative_to(root.resolve())] = path
    contents = {name: path.read_bytes() for name, path in copy.items()}
    contents[home.relative_to(root) / f"{study.name}.yaml"] = study.content
    return {f"{layout.STUDY_COPY}/{name}": content for name, content in contents.items()}
