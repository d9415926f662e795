"""Which existing files a command may replace: only its own kind of output, unless it is forced."""

import csv
import mmap
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from flocktui.engine.core.variables import SETTLING
from flocktui.engine.indicators.registry import INDICATORS
from flocktui.engine.support.inputs import InputError

_STARTS = {
    ".pdf": b"%PDF-1.4\n%\xac\xdc \xab\xba",
    ".svg": b'<?xml version="1.0" encoding="utf-8" standalone="no"?>\n<!DOCTYPE svg',
}
"""How matplotlib begins these files. A document that includes or edits one keeps its signature."""


def require_replaceable(
    output: Path, command: str, is_ours: Callable[[Path], bool], *, force: bool
) -> None:
    if output.is_dir():
        raise InputError(f"{output} is a folder. Name a file.")
    if force or not os.path.lexists(output):
        return
    if not (output.is_file() and (output.stat().st_size == 0 or is_ours(output))):
        raise InputError(
            f"{output} exists, and is not like what `flocktui {command}` writes here. Name another "
            "file, or add --force to replace it."
        )


def is_signed(signature: str, picture: Path) -> bool:
    """Whether a picture has this signature in its metadata, and is still a picture by itself."""
    start = _STARTS.get(picture.suffix.lower(), b"")
    with picture.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as content:
        return content[: len(start)] == start and content.find(signature.encode()) >= 0


def is_exported(columns: Sequence[str], table: Path) -> bool:
    """Whether a table has these columns, or is a table of runs to which nobody has added any.

    An export of one run's positions may be someone's only tracks, so only its like replaces it.
    """
    with table.open(encoding="utf-8", errors="replace") as file:
        header = next(csv.reader([file.readline(100_000)]))
    if header[:2] in (["cell", "sweeps"], ["cell", "part"]) and "run" in header:
        values = header[header.index("run") + 1 :]
        return set(values) <= {*columns, *INDICATORS, *SETTLING, "bird", "other"}
    return header == list(columns)
