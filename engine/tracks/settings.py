"""What a user says of a set of tracks, and the files that it names."""

import glob
import os
from collections.abc import Iterable
from pathlib import Path

from pydantic import Field

from ..core.space import Space
from ..support.inputs import InputError, Settings

MOST_BYTES = 2 * 10**9
_COLUMNS = "a mapping such as {bird: ring, time: [date, clock], x: east, y: north}"


class MissingFileError(InputError):
    """A name or a pattern matches no file."""


class TrackOptions(Settings):
    """How to read a set of tracks, and the lengths, in metres, by which to measure them."""

    wingspan: float = Field(gt=0)
    region_depth: float | None = Field(None, gt=0)
    reach: float | None = Field(None, gt=0)
    region_height: float | None = Field(None, gt=0)
    flock_radius: float | None = Field(None, gt=0)
    columns: dict[str, str | list[str] | None] = Field({}, json_schema_extra={"allowed": _COLUMNS})
    rate: float | None = Field(None, gt=0)
    time_format: str | None = Field(None, json_schema_extra={"allowed": "as %d/%m/%Y %H:%M:%S"})
    longest_gap: float | None = Field(None, gt=0)
    shortest: float = Field(1, ge=0)
    min_speed: float = Field(2, ge=0)

    @property
    def space(self) -> Space:
        given = self.model_dump(include=set(Space._fields), exclude_none=True)
        return Space.of_real_birds(self.wingspan)._replace(**given)


def files_named(names: Iterable[str | os.PathLike[str]], folder: Path) -> list[Path]:
    """Each name is a file, or else a pattern."""
    found: dict[Path, Path] = {}
    for name in map(os.path.expanduser, names):
        if (folder / name).is_dir():
            raise InputError(f"{name} is a folder. Name its files, as in {Path(name) / '*.csv'}")
        matches = [name] if (folder / name).exists() else glob.glob(name, root_dir=folder)  # noqa: PTH207
        files = [folder / match for match in sorted(matches) if (folder / match).is_file()]
        if not files:
            raise MissingFileError(f"{folder / name}: there is no such file.")
        found |= {file.resolve(): file for file in files}
    if not found:
        raise InputError("No file is named.")
    size = sum(file.stat().st_size for file in found)
    if size > MOST_BYTES:
        raise InputError(
            f"These tracks have {size:,} bytes, but may have at most {MOST_BYTES:,}. Make each "
            "flight a set of its own."
        )
    return sorted(found.values())


def bird_names(files: list[Path]) -> list[str]:
    """For a file each: their stems, or as much of their paths as tells them apart."""
    stems = [file.stem for file in files]
    if len(set(stems)) == len(stems):
        return stems
    root = os.path.commonpath([file.absolute() for file in files])
    return [os.path.relpath(file, root) for file in files]
