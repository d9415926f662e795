"""A workflow's progress line, worked out from the output files that exist so far."""

import os
import shutil
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from ..support.inputs import counted
from .forecast import duration
from .jobs import Batch, Jobs

_BAR_WIDTH = 24
_FIRST_PAUSE, _LONGEST_PAUSE = 10, 300  # seconds between lines, where there is no terminal


def _expected_files(jobs: Jobs, batch: Batch) -> Iterator[tuple[str, int, float]]:
    """Yield a batch's files in order of writing, each with its runs and estimated seconds."""
    files = [(jobs.manifest.cells[task.cell].files[task.file], task) for task in batch.tasks]
    is_flying = batch.kind == "simulate"
    for file, task in files if is_flying else ():
        yield file.path, len(file.runs), task.seconds - task.measuring
    for file, task in files:
        yield file.measures, 0 if is_flying else len(file.runs), task.measuring


def _bar(share: float) -> str:
    return f"[{'#' * int(share * _BAR_WIDTH):.<{_BAR_WIDTH}}]"


class Progress:
    def __init__(self, jobs: Jobs, cores: int) -> None:
        self._jobs, self._cores = jobs, min(cores, len(jobs.batches) or 1)
        self._left = [deque(_expected_files(jobs, batch)) for batch in jobs.batches]
        self._runs = sum(runs for batch in self._left for _, runs, _ in batch)
        self._seconds = sum(seconds for batch in self._left for _, _, seconds in batch)
        self._runs_done, self._seconds_done, self._slowdown = 0, 0.0, 1.0
        self._start_time = time.monotonic()
        self._ended, self._write_lock = threading.Event(), threading.Lock()

    def line(self) -> str:
        elapsed, before = time.monotonic() - self._start_time, self._seconds_done
        for batch in self._left:
            while batch and (self._jobs.folder / batch[0][0]).exists():
                _, runs, seconds = batch.popleft()
                self._runs_done += runs
                self._seconds_done += seconds
        if not any(self._left):
            return self._line_of_report()
        if self._seconds_done > before:  # the initial estimate weighs as much as a minute's work
            self._slowdown = (elapsed * self._cores + 60) / (self._seconds_done + 60)
        left = max(0, self._seconds * self._slowdown / self._cores - elapsed)
        return (
            f"{_bar(self._seconds_done / self._seconds)} {self._runs_done:,} of {self._runs:,} "
            f"runs, about {duration(left + self._jobs.report_seconds)} left"
        )

    def _line_of_report(self) -> str:
        drawn, total = self._jobs.figures() or (0, 0)
        if not total:
            return "Gathering the results, and testing them"
        return f"{_bar(drawn / total)} {drawn:,} of {counted(total, 'figure')}"

    def start(self) -> None:
        threading.Thread(target=self._show, daemon=True).start()

    def stop(self) -> None:
        self._ended.set()
        self.say("")

    def say(self, text: str) -> None:
        """Print text above the progress line, which is redrawn at its next update."""
        self._write(("\r\x1b[K" if _is_terminal() else "") + (f"{text}\n" if text else ""))

    def _show(self) -> None:
        pause, due, last, last_stage = _FIRST_PAUSE, 0.0, "", (False, False)
        while not self._ended.wait(0.5):
            line = self.line()
            if (stage := (any(self._left), bool(self._jobs.figures()))) != last_stage:
                pause, due, last_stage = _FIRST_PAUSE, 0.0, stage
            if _is_terminal():
                if not self._ended.is_set():
                    self._write(f"\r{line[: shutil.get_terminal_size().columns - 1]}\x1b[K")
            elif line != last and time.monotonic() >= due:
                self.say(last := line)
                due, pause = time.monotonic() + pause, min(2 * pause, _LONGEST_PAUSE)

    def _write(self, text: str) -> None:
        with self._write_lock, suppress(OSError):  # the terminal may be gone, and the work goes on
            sys.stderr.write(text)
            sys.stderr.flush()


def _is_terminal() -> bool:
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
