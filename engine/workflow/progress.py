"""A workflow's progress and status, from the files so far and the jobs' notes of pace."""

import os
import shutil
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..core.labels import setup_label
from ..store.status import HEARTBEAT, JobState, JobStatus, Process, Status, progress_bar
from ..support.inputs import counted
from ..support.recording import ignore_this_thread
from .forecast import duration
from .jobs import Batch, Jobs
from .pace import WARM_UP, Pace, read_pace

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


class Progress:
    def __init__(self, jobs: Jobs, cores: int, *, is_embedded: bool = False) -> None:
        self._is_embedded = is_embedded
        self.failures: dict[str, str] = {}
        """The message of each job that has failed, by the job's name."""
        self._jobs, self._cores = jobs, min(cores, len(jobs.batches) or 1)
        self._left = [deque(_expected_files(jobs, batch)) for batch in jobs.batches]
        files = [file for batch in self._left for file in batch]
        self._runs = [sum(file.runs for file in batch if file.is_counted) for batch in self._left]
        self._seconds, self._seconds_done = sum(file.seconds for file in files), 0.0
        self._slowdowns: dict[tuple[int, bool], float] = {}
        self._start_time = time.monotonic()
        self._ended, self._write_lock = threading.Event(), threading.Lock()
        self._thread: threading.Thread | None = None

    def status(self) -> Status:
        now = time.monotonic()
        for batch in self._left:
            self._update(batch, now)
        begun = [batch[0] for batch in self._left if batch]
        done = self._seconds_done + sum(file.seconds * file.runs_done / file.runs for file in begun)
        elapsed = now - self._start_time
        slowdown = (elapsed * self._cores + 60) / (done + 60)  # the guess weighs as a minute's work
        lefts = [
            sum(file.seconds_left(self._slowdowns.get(file.work, slowdown), now) for file in batch)
            for batch in self._left
        ]
        jobs = [self._job(number, seconds) for number, seconds in enumerate(lefts)]
        report = self._report_job(is_due=not begun)
        if begun:
            left = max(*lefts, sum(lefts) / self._cores) + self._jobs.report_seconds
            line = (
                f"{progress_bar(done / self._seconds)} {sum(job.done for job in jobs):,} of "
                f"{sum(self._runs):,} runs, about {duration(left)} left"
            )
        elif report.total:
            figures = counted(report.total, "figure")
            line = f"{progress_bar(report.done / report.total)} {report.done:,} of {figures}"
        else:
            line = "Gathering the results, and testing them"
        process = Process.of(os.getpid(), is_embedded=self._is_embedded)
        return Status(state="running", process=process, progress=line, jobs=[*jobs, report])

    def _job(self, number: int, seconds: float) -> JobStatus:
        batch, files, total = self._jobs.batches[number], self._left[number], self._runs[number]
        name, cell = f"{batch.kind}-{number}", files[0].work[0] if files else batch.tasks[-1].cell
        done = total - sum(file.runs - file.runs_done for file in files if file.is_counted)
        has_begun = (
            done or (files and files[0].pace) or Path(self._jobs.log(batch.kind, number)).exists()
        )
        work = setup_label(self._jobs.manifest.cells[cell].setup)
        if not files:
            return self._job_status(name, work, "done", done, total)
        state: JobState = "running" if has_begun else "waiting"
        return self._job_status(name, work, state, done, total, duration(seconds))

    def _report_job(self, *, is_due: bool) -> JobStatus:
        state: JobState = "running" if is_due else "waiting"
        return self._job_status("report-0", "the report", state, *(self._jobs.figures() or (0, 0)))

    def _job_status(
        self, name: str, work: str, state: JobState, done: int, total: int, time_left: str = ""
    ) -> JobStatus:
        if name in self.failures:
            return JobStatus(name, work, "failed", done, total, message=self.failures[name])
        return JobStatus(name, work, state, done, total, time_left)

    def _update(self, batch: deque[_File], now: float) -> None:
        while batch and (self._jobs.folder / batch[0].name).exists():
            file = batch.popleft()
            self._seconds_done += file.seconds
        pace = read_pace(self._jobs.home, batch[0].name) if batch else None
        if pace and pace != (file := batch[0]).pace:
            file.pace, file.noted_at = pace, now
            if pace.runs > 1:
                self._slowdowns[file.work] = pace.seconds_per_run * file.runs / file.seconds

    def start(self, *, is_quiet: bool = False) -> None:
        self._thread = threading.Thread(target=self._show, args=[is_quiet], daemon=True)
        self._thread.start()

    def stop(self, state: str, message: str = "") -> None:
        """Clear the progress line, and leave a last status for the browser."""
        self._ended.set()
        self.say("")
        if self._thread:
            self._thread.join()
            self._publish(self.status().ended(state, message))

    def _publish(self, status: Status) -> None:
        with suppress(OSError):  # a job says so if the disk is full
            status.write(self._jobs.folder)

    def say(self, text: str) -> None:
        """Print text above the progress line, which is redrawn at its next update."""
        self._write(("\r\x1b[K" if _is_terminal() else "") + (f"{text}\n" if text else ""))

    def _show(self, is_quiet: bool) -> None:
        ignore_this_thread()  # a plugin may be running in this process
        pause, due, last, last_stage = _FIRST_PAUSE, 0.0, "", (False, False)
        self._publish(published := self.status())
        published_at = time.monotonic()
        while not self._ended.wait(0.5):
            status = self.status()
            if status != published or time.monotonic() > published_at + HEARTBEAT:
                self._publish(published := status)
                published_at = time.monotonic()
            if is_quiet:
                continue
            line = status.progress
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
