"""Which format a file is in, and which code made it."""

import inspect
from pathlib import Path

from ..inputs import InputError
from ..models.base import Model
from ..sources import fingerprint

FORMAT_VERSION = 1
"""A change of format needs a migration, and a test on files in the old one."""


def require_known_format(path: Path, version: int) -> None:
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path}: stored in format {version}, newer than this flocktui reads "
            f"({FORMAT_VERSION}). Upgrade flocktui."
        )


def code_fingerprint(kind: type[Model]) -> str:
    """Of the sources of this model, the measures and the run file's writer."""
    return fingerprint(Path(inspect.getfile(kind)), Path(__file__).with_name("write.py"))
