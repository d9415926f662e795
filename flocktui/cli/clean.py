"""flocktui clean: deletes the run files that no study uses."""

from collections.abc import Callable
from pathlib import Path

from rich.filesize import decimal

from flocktui.engine.store.discover import discover
from flocktui.engine.support.inputs import InputError
from flocktui.engine.workflow.clean import delete, unused

from ..render.text import printable


def clean(results: Path, confirm: Callable[[str], bool]) -> None:
    found = discover(results)
    for collection in found:
        if collection.problem:
            print(f"Left alone: {printable(collection.problem)}")
    studies = {study.folder: unused(study) for study in found if study.manifest}
    if not studies:
        raise InputError(f"{results} holds no study, so nothing says which files are in use.")
    sizes = {path: path.stat().st_size for paths in studies.values() for path in paths}
    if not sizes:
        print("Every stored file is in use.")
        return
    for path, size in sizes.items():
        print(f"{decimal(size):>10}  {printable(path)}")
    print("These belong to earlier settings or code. Going back to one would make them again.")
    if confirm(f"Delete {len(sizes)} files, {decimal(sum(sizes.values()))}?"):
        deleted = [
            path for folder, paths in studies.items() if paths for path in delete(folder, paths)
        ]
        print(f"Deleted {len(deleted)} files, {decimal(sum(sizes[path] for path in deleted))}.")
