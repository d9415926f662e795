"""A workflow's progress line, worked out from the files so far and the jobs' notes of pace."""

import os
import shutil
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from ..support.inputs import counted
from ..support.recording import ignore_this_thread
from .forecast import duration
from .jobs import Batch, Jobs
from .pace import WARM_UP, Pace, read_pace

_BAR_WIDTH = 24
_FIRST_PAUSE, _LONGEST_PAUSE = 10, 300  # seconds between lines, where there is no terminal


@dataclass
class _File:
    """A file that a job is to make."""

    name: str
    work: tuple[int, bool]
    """Its cell, and whether it is flown. Files of the same work go at the same pace."""
    runs: int
    is_counted: bool
    """Whether its runs count as done with it. Those that are flown do not count again."""
    seconds: float
    """The plan's guess of the time that it takes."""
    pace: Pace | None = None
    noted_at: float = 0

    @property
    def runs_done(self) -> int:
        return self.pace.runs if self.pace else 0

    def seconds_left(self, slowdown: float, now: float) -> float:
        each = self.seconds * slowdown / self.runs
        if self.pace is None:
            return each * self.runs
        waited = now - self.noted_at
        if self.pace.runs > 1:
            each = self.pace.seconds_per_run
        else:
            each = max(each, self.pace.seconds_per_run, 0 if self.pace.runs else waited - WARM_UP)
        # A run that is overdue is taken to need as long again.
        return max(0, self.runs - self.pace.runs - 1) * each + abs(each - waited)


def _expected_files(jobs: Jobs, batch: Batch) -> Iterator[_File]:
    """A batch's files, in their order of writing."""
    is_flying = batch.kind == "simulate"
    for tasks in jobs.by_stage(batch.tasks):
        files = [(jobs.manifest.cells[task.cell].files[task.file], task) for task in tasks]
        if is_flying:
            for file, task in files:
                seconds = task.seconds - task.measuring
                yield _File(file.path, (task.cell, True), len(file.runs), True, seconds)
        for file, task in files:
            work = task.cell, False
            yield _File(file.measures, work, len(file.runs), not is_flying, task.measuring)


def _bar(share: float) -> str:
    return f"[{'#' * int(share * _BAR_WIDTH):.<{_BAR_WIDTH}}]"


class Progress:
    def __init__(self, jobs: Jobs, cores: int) -> None:
        self._jobs, self._cores = jobs, min(cores, len(jobs.batches) or 1)
        self._left = [deque(_expected_files(jobs, batch)) for batch in jobs.batches]
        files = [file for batch in self._left for file in batch]
        self._runs = sum(file.runs for file in files if file.is_counted)
        self._seconds = sum(file.seconds for file in files)
        self._runs_done, self._seconds_done = 0, 0.0
        self._slowdowns: dict[tuple[int, bool], float] = {}
        self._start_time = time.monotonic()
        self._ended, self._write_lock = threading.Event(), threading.Lock()

    def line(self) -> str:
        now = time.monotonic()
        for batch in self._left:
            self._update(batch, now)
        begun = [batch[0] for batch in self._left if batch]
        if not begun:
            return self._line_of_report()
        runs = self._runs_done + sum(file.runs_done for file in begun if file.is_counted)
        done = self._seconds_done + sum(file.seconds * file.runs_done / file.runs for file in begun)
        elapsed = now - self._start_time
        slowdown = (elapsed * self._cores + 60) / (done + 60)  # the guess weighs as a minute's work
        lefts = [
            sum(file.seconds_left(self._slowdowns.get(file.work, slowdown), now) for file in batch)
            for batch in self._left
        ]
        left = max(*lefts, sum(lefts) / self._cores)
        return (
            f"{_bar(done / self._seconds)} {runs:,} of {self._runs:,} runs, "
            f"about {duration(left + self._jobs.report_seconds)} left"
        )

    def _update(self, batch: deque[_File], now: float) -> None:
        while batch and (self._jobs.folder / batch[0].name).exists():
            file = batch.popleft()
            if file.is_counted:
                self._runs_done += file.runs
            self._seconds_done += file.seconds
        pace = read_pace(self._jobs.home, batch[0].name) if batch else None
        if pace and pace != (file := batch[0]).pace:
            file.pace, file.noted_at = pace, now
            if pace.runs > 1:
                self._slowdowns[file.work] = pace.seconds_per_run * file.runs / file.seconds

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
        ignore_this_thread()  # a plugin may be running in this process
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
