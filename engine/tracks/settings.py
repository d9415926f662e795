"""What a user says of a set of tracks, the files that it names, and the limits on its size."""

import glob
import math
import os
import re
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import Any, Self

from pydantic import Field, FiniteFloat, field_validator, model_validator

from ..core.space import MeasuringLengths, Space
from ..core.species import KNOWN_SPECIES, SpeciesName, species_values
from ..core.units import Length, with_lengths_in
from ..support.inputs import (
    InputError,
    Settings,
    bare_number,
    invalid_value_message,
    normalize_word,
    parse_float,
    to_builtin,
)

MOST_BYTES, MOST_FIXES, MOST_BIRDS = 2 * 10**9, 20_000_000, 5000
MOST_POSITIONS = 30_000_000
_STRONGEST_WIND, _WIDEST = 50, 10  # m/s, and metres
_WIDEST_BIRD = 4
"""The widest wingspan, in metres. With a `scale`, a wider one is likely in the positions' unit."""
_SPLIT = "Make each flight a set of its own."
_WIND = "the air's speed in m/s to the east and to the north, such as [5, 0]"
_COLUMNS = "a mapping such as {bird: ring, time: [date, clock], x: east, y: north}"
_PERIOD = (
    "a start and an end, as clock times such as [2020-06-01 10:00, 2020-06-01 10:30], or as "
    "seconds from the first fix such as [60, 90]; or one day, such as 2020-06-01"
)

_ERROR = "the SD of a position's error in metres, such as 0.1, or a range of it, such as [0.1, 0.5]"
_LARGEST_ERROR = 5  # wingspans
_WIDEST_ERROR_RATIO = 100

Period = tuple[float, float] | tuple[str, str]


class MissingFileError(InputError):
    """A name or a pattern matches no file."""


class TrackOptions(Settings):
    """How to read a set of tracks, and the lengths, in metres, by which to measure them."""

    species: SpeciesName | None = None
    wingspan: float = Field(gt=0)
    mass: float | None = Field(None, gt=0, le=100)
    region_depth: float | None = Field(None, gt=0)
    reach: float | None = Field(None, gt=0)
    region_height: float | None = Field(None, gt=0)
    flock_radius: float | None = Field(None, gt=0)
    columns: dict[str, int | str | list[int | str] | None] = Field(
        {}, json_schema_extra={"allowed": _COLUMNS}
    )
    keypoint: str | None = Field(None, json_schema_extra={"allowed": "a keypoint's name"})
    scale: float | None = Field(None, gt=0)
    y_down: bool = False
    wind: tuple[FiniteFloat, FiniteFloat] | None = Field(None, json_schema_extra={"allowed": _WIND})
    rate: float | None = Field(None, gt=0)
    time_format: str | None = Field(None, json_schema_extra={"allowed": "as %d/%m/%Y %H:%M:%S"})
    period: Period | None = Field(None, json_schema_extra={"allowed": _PERIOD})
    longest_gap: float | None = Field(None, gt=0)
    shortest: float = Field(1, ge=0)
    min_confidence: float | None = Field(None, ge=0)
    min_speed: float = Field(2, ge=0)
    max_speed: float = Field(60, gt=0)
    error: tuple[float, float] | None = None
    missed: int | None = Field(None, ge=0, le=MOST_BIRDS)

    @model_validator(mode="before")
    @classmethod
    def _in_metres(cls, values: dict[str, Any]) -> dict[str, Any]:
        if wingspan := species_values(values.get("species")).get("wingspan"):
            values = {"wingspan": wingspan} | values
        elif normalize_word(values.get("species")) not in (None, "none"):
            raise InputError(invalid_value_message("species", values["species"], KNOWN_SPECIES))
        values = with_lengths_in("m", values, MeasuringLengths.model_fields)
        if normalize_word(error := to_builtin(values.get("error"))) not in (None, "none"):
            values["error"] = _error_range(error, values.get("wingspan"))
        return values

    @field_validator("period", mode="before")
    @classmethod
    def _as_seconds_or_text(cls, period: object) -> object:
        if period is None:
            return None
        is_one_day = isinstance(period, str | date) and ":" not in str(period)
        ends = [period] * 2 if is_one_day else period
        if not isinstance(ends, list | tuple):
            raise ValueError("not a pair")
        if all(re.search(r"\d[-:/]\d|\d\.\d+\.\d", str(end)) for end in ends):
            return tuple(str(end).strip() for end in ends)
        if is_one_day:
            raise ValueError("not a date")
        return tuple(map(parse_float, ends))

    @model_validator(mode="after")
    def _is_plausible(self) -> Self:
        if self.wind and math.hypot(*self.wind) > _STRONGEST_WIND:
            raise ValueError(
                f"wind is over {_STRONGEST_WIND} m/s. It must be {_WIND}, and not a speed and a "
                f"bearing."
            )
        widest = _WIDEST if self.scale is None else _WIDEST_BIRD
        if self.wingspan > widest and self.scale != 1:
            raise ValueError(
                f"wingspan is {self.wingspan:g}, but must be in metres, whatever the unit of the "
                "positions. If it is, give the positions in metres too, and set scale: 1"
            )
        if self.error:
            require_usable_error(self.error[1], Length(self.wingspan, "m"))
        return self

    @property
    def space(self) -> Space:
        given = self.model_dump(include=set(Space._fields), exclude_none=True)
        return Space.of_real_birds(self.wingspan)._replace(**given)


def gives_size(settings: Mapping[str, Any]) -> bool:
    return "wingspan" in settings or "species" in settings


def require_usable_error(error: float, wingspan: Length) -> None:
    if error > _LARGEST_ERROR * wingspan.size:
        raise InputError(
            f"error is {Length(error, wingspan.unit)}, which is over {_LARGEST_ERROR} wingspans, "
            f"so no track could show who flies behind whom. Is it in {wingspan.unit}?"
        )


def _error_range(typed: object, wingspan: object) -> tuple[float, float]:
    """The ends of an error that is one length, a pair, or a range with `from` and `to`."""
    ends: list[object] = [typed, typed]
    if isinstance(typed, dict) and typed.keys() == {"from", "to"}:
        ends = list(typed.values())
    elif isinstance(typed, list | tuple):
        ends = list(typed)
    sizes = [
        bare_number(with_lengths_in("m", {"error": end}, ["error"], bare_number(wingspan))["error"])
        for end in ends
    ]
    known = sorted(size for size in sizes if size is not None and size >= 0)
    if len(known) != 2 or len(sizes) != 2:
        raise InputError(invalid_value_message("error", typed, _ERROR))
    # A fit spreads the error evenly in its logarithm, which 0 lacks.
    return known[0] or known[1] / _WIDEST_ERROR_RATIO, known[1]


def files_named(names: Iterable[str | os.PathLike[str]], folder: Path) -> list[Path]:
    """The files that these names stand for. Each name is a file, or else a pattern."""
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
    require_few_bytes(sum(file.stat().st_size for file in found))
    return sorted(found.values())


def short_names(files: list[Path]) -> list[str]:
    """As much of their paths as tells the files apart."""
    root = os.path.commonpath([file.absolute().parent for file in files])
    return [os.path.relpath(file, root) for file in files]


def bird_names(files: list[Path]) -> list[str]:
    """The birds' names where each has a file: the files' stems, unless two are the same."""
    stems = list(map(stem_of, files))
    return stems if len(set(stems)) == len(stems) else short_names(files)


def stem_of(file: Path) -> str:
    return Path(file.stem).stem if file.suffix.lower() in (".gz", ".zip") else file.stem


def require_few_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"Tracks may have at most {MOST_BYTES:,} bytes, unpacked. {_SPLIT}")


def require_few_fixes(count: int) -> None:
    if count > MOST_FIXES:
        raise InputError(
            f"These tracks have {count:,} fixes, but may have at most {MOST_FIXES:,}. {_SPLIT}"
        )


def require_few_birds(count: int) -> None:
    if count > MOST_BIRDS:
        raise InputError(
            f"There are {count:,} birds, but may be at most {MOST_BIRDS:,}. In a table with a row "
            "for each fix, raising shortest leaves out scraps of tracks."
        )
