"""How far a job is with the file that it is making, which it notes for the progress line."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from ..support.sources import digest

_Item = TypeVar("_Item")
WARM_UP = 3
"""The seconds of a first run that may go to loading kernels, and say nothing of the other runs."""
_SECONDS_BETWEEN_NOTES = 1


class Pace(NamedTuple):
    runs: int
    """The number of runs that are done."""
    seconds_per_run: float


def _note(home: Path, file: str) -> Path:
    return home / f"pace-{digest(file)}"


def read_pace(home: Path, file: str) -> Pace | None:
    """The pace on this run file or measure file, or None if no job has begun it."""
    with suppress(OSError, ValueError):  # the job may be writing the note
        runs, seconds = _note(home, file).read_text(encoding="ascii").split()
        return Pace(int(runs), float(seconds))
    return None


class PaceNotes:
    def __init__(self, home: Path, file: str) -> None:
        self._path, self._runs = _note(home, file), 0
        self._began = self._first_done = self._noted = time.monotonic()
        self._write(0)

    def run_done(self) -> None:
        self._runs, now = self._runs + 1, time.monotonic()
        if self._runs == 1:
            self._first_done = now
        if now - self._noted >= _SECONDS_BETWEEN_NOTES:
            self._noted = now
            if self._runs == 1:
                self._write(max(0, now - self._began - WARM_UP))
            else:
                self._write((now - self._first_done) / (self._runs - 1))

    def counting(self, runs: Iterable[_Item]) -> Iterator[_Item]:
        for run in runs:
            self.run_done()
            yield run

    def _write(self, seconds_per_run: float) -> None:
        with suppress(OSError):  # the work matters more than its progress line
            self._path.write_text(f"{self._runs} {seconds_per_run}\n", encoding="ascii")
