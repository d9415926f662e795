"""How far a study's workflow is, in a file from which any browser can follow it and stop it."""

import signal
import socket
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple, Self

import psutil
from pydantic import BaseModel, Field, ValidationError

from ..support.files import write_text
from ..support.inputs import InputError
from ..support.sources import digest
from . import layout

HEARTBEAT = 10
"""The most seconds for which a running workflow leaves its status unwritten."""
NOTHING_TO_DO = "Nothing to be done."
_SECONDS_OF_SILENCE = 6 * HEARTBEAT
JobState = Literal["waiting", "running", "done", "failed", "stopped"]
_BAR_WIDTH = 24
_CLOCK_DRIFT = 2  # seconds


class Process(BaseModel, frozen=True):
    machine: str
    """A hash of the machine's name, as results are passed on."""
    pid: int = Field(gt=0, lt=2**31)
    created: float
    """When it began, which tells it from a later process with its id."""
    is_embedded: bool = False
    """Whether it does more than this workflow, as a notebook does."""

    @classmethod
    def of(cls, pid: int, *, is_embedded: bool = False) -> Self:
        created = psutil.Process(pid).create_time()
        return cls(machine=_this_machine(), pid=pid, created=created, is_embedded=is_embedded)

    @property
    def is_here(self) -> bool:
        return self.machine == _this_machine()

    def find(self) -> psutil.Process | None:
        """The process, if it is alive on this machine."""
        with suppress(psutil.Error):
            found = psutil.Process(self.pid)
            is_same = self.is_here and abs(found.create_time() - self.created) < _CLOCK_DRIFT
            return found if is_same and found.status() != psutil.STATUS_ZOMBIE else None
        return None

    def stop(self) -> None:
        if not self.is_here:
            raise InputError("It runs on another machine. Stop it from there.")
        try:
            if found := self.find():
                found.send_signal(signal.SIGINT if self.is_embedded else signal.SIGTERM)
        except psutil.AccessDenied:
            raise InputError("Another user started it, so you cannot stop it.") from None
        except psutil.NoSuchProcess:
            pass


def _this_machine() -> str:
    return digest(socket.gethostname())


class JobStatus(NamedTuple):
    name: str
    work: str
    """The cell that it is at, or what else it does."""
    state: JobState
    done: int
    total: int
    """In runs, or for the report in figures."""
    time_left: str = ""
    message: str = ""


class Status(BaseModel, frozen=True):
    state: Literal["planning", "running", "finished", "failed", "stopped"]
    process: Process | None = None
    progress: str = ""
    jobs: list[JobStatus] = []
    message: str = ""

    @property
    def is_active(self) -> bool:
        return self.state in ("planning", "running")

    def ended(self, state: str, message: str = "") -> "Status":
        jobs = []
        for job in self.jobs:
            if state == "finished":
                job = job._replace(state="done", done=job.total)
            elif job.state in ("waiting", "running"):
                job = job._replace(state="stopped")
            jobs.append(job._replace(time_left=""))
        return self.model_validate({"state": state, "jobs": jobs, "message": message})

    def write(self, folder: Path) -> None:
        write_text(folder / layout.STATUS, self.model_dump_json())


def progress_bar(share: float) -> str:
    return f"[{'#' * int(share * _BAR_WIDTH):.<{_BAR_WIDTH}}]"


def is_running(folder: Path) -> bool:
    status = read_status(folder)
    return status is not None and status.is_active


def read_status(folder: Path) -> Status | None:
    """The status of the study's last workflow. One that died without a word has stopped."""
    try:
        status = Status.model_validate_json((folder / layout.STATUS).read_bytes())
        silence = time.time() - (folder / layout.STATUS).stat().st_mtime
    except (OSError, ValidationError):
        return None
    process = status.process
    if process is None or (process.find() if process.is_here else silence < _SECONDS_OF_SILENCE):
        return status
    if status.state == "planning":  # only what it printed can tell why it never began
        with suppress(OSError):
            if output := (folder / layout.OUTPUT).read_text("utf-8", "replace").strip():
                return status.ended("finished" if NOTHING_TO_DO in output else "failed", output)
    return status.ended("stopped")
