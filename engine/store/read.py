"""Reads run files. Each call opens, reads and closes, so it sees one version of a file."""

import json
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np

from ..arrays import Columns, Floats
from ..inputs import InputError
from ..measures.indicators import INDICATORS
from ..models.base import Model
from ..models.registry import make_model
from .manifest import Cell, RunFile
from .schema import OUTCOMES, TRACKS
from .version import require_known_format

# The NetCDF library is not thread-safe.
_LIBRARY = threading.Lock()


class UnreadableError(InputError):
    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(path, reason)
        self.path, self.reason = path, reason

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


@dataclass(frozen=True)
class Header:
    model: Model
    seed: int
    runs: range
    tracks: tuple[str, ...]
    """The variables that hold frames."""
    attributes: dict[str, Any]


@dataclass(frozen=True)
class StoredRun:
    header: Header
    run: int
    outcome: Columns
    """Final frames and indicators."""
    frames: dict[str, Floats]
    """(bird, time) arrays. Empty if they were not kept."""


def read_outcomes(path: Path, names: Iterable[str] = OUTCOMES) -> tuple[Header, Columns]:
    """The final frames and indicators of every run in a file."""
    with _opened(path) as (file, header):
        return header, _columns(file, names, slice(None))


def read_run(path: Path, run: int | None = None, *, with_frames: bool = True) -> StoredRun:
    """One run, by default the file's first."""
    with _opened(path) as (file, header):
        if run is not None and run not in header.runs:
            reason = f"no run {run}. It holds runs {header.runs[0]} to {header.runs[-1]}."
            raise UnreadableError(path, reason)
        row = 0 if run is None else header.runs.index(run)
        frames = {name: file[name][row] for name in header.tracks if with_frames}
        kept = frames and not np.isnan(frames["x"][0, 0])
        return StoredRun(
            header, header.runs[row], _columns(file, OUTCOMES, row), frames if kept else {}
        )


def read_track(path: Path, name: str, run: int) -> Floats:
    """One variable of one run, as (bird, time)."""
    with _opened(path) as (file, header):
        return np.asarray(file[name][header.runs.index(run)])


def read_planned(
    folder: Path, seed: int, cell: Cell, file: RunFile, names: Iterable[str] = OUTCOMES
) -> tuple[Header, Columns]:
    """As `read_outcomes`, for a file that must hold what its manifest says."""
    try:
        header, columns = read_outcomes(folder / file.path, names)
        if (header.model, header.seed, header.runs) != (cell.model, seed, file.runs):
            raise UnreadableError(folder / file.path, "it holds other runs than its name says.")
    except UnreadableError as error:
        advice = "If it is damaged or missing, delete it and run the study again."
        raise UnreadableError(error.path, f"{error.reason} {advice}") from None
    return header, columns


def read_cell(folder: Path, seed: int, cell: Cell, names: Collection[str] = INDICATORS) -> Columns:
    return joined([read_planned(folder, seed, cell, file, names)[1] for file in cell.files])


def joined(parts: list[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _columns(file: netCDF4.Dataset, names: Iterable[str], rows: int | slice) -> Columns:
    return {
        name: np.asarray(
            file[name][rows], type(INDICATORS[name].missing) if name in INDICATORS else float
        )
        for name in names
        if name in INDICATORS or name in file.variables
    }


@contextmanager
def _opened(path: Path) -> Iterator[tuple[netCDF4.Dataset, Header]]:
    try:
        # An absolute path, or the library could take a name for a URL.
        with _LIBRARY, netCDF4.Dataset(path.absolute()) as file:
            file.set_auto_mask(False)
            yield file, _header(path, file)
    except UnreadableError:
        raise
    except InputError as error:
        raise UnreadableError(path, str(error).removeprefix(f"{path}: ")) from None
    except (FileNotFoundError, PermissionError) as error:
        raise UnreadableError(path, f"{error.strerror}.") from None
    except (OSError, RuntimeError):
        raise UnreadableError(path, "truncated, damaged, or not NetCDF.") from None
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):
        raise UnreadableError(path, "NetCDF, but not a flocktui run file.") from None


def _header(path: Path, file: netCDF4.Dataset) -> Header:
    attributes = {name: file.getncattr(name) for name in file.ncattrs()}
    require_known_format(path, attributes["format_version"])
    numbers = file["run"][:]
    runs = range(numbers[0], numbers[0] + len(numbers))
    if not np.array_equal(numbers, runs):
        raise InputError("its runs are not numbered consecutively.")
    return Header(
        model=make_model(json.loads(attributes["parameters"])),
        seed=int(attributes["seed"]),
        runs=runs,
        tracks=tuple(name for name in TRACKS if name in file.variables),
        attributes=attributes,
    )
