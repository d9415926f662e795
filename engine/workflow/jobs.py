"""What a workflow hands to its jobs. They never read the study file, which may be edited."""

import re
import sys
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

from ..store import layout
from ..store.manifest import Manifest
from .dependencies import Context
from .trial import Trial

Kind = Literal["simulate", "measure"]
JOBS_VARIABLE = "FLOCKTUI_JOBS"
"""Tells the Snakemake that a cluster starts for each job where the workflow left its plan."""
_FILE = "jobs.json"


def is_a_jobs_log(path: Path) -> bool:
    return bool(re.fullmatch(r"(simulate|measure|report)-(0|[1-9]\d*)", path.stem))


class Task(NamedTuple):
    """One run file, to simulate if it is missing, and to measure."""

    cell: int
    file: int
    seconds: float
    """A guess, as is the part of it that is `measuring`."""
    measuring: float


class Batch(BaseModel, frozen=True):
    """Tasks that share a process."""

    kind: Kind
    tasks: list[Task]
    megabytes: int

    @property
    def minutes(self) -> int:
        """Generous, as a cluster kills a job that runs over."""
        return 10 + int(20 * sum(task.seconds for task in self.tasks) / 60)


class Jobs(BaseModel, frozen=True):
    """Each job leaves a mark in `home`, and Snakemake waits for those.

    It never owns a result: it would delete an output before making it again, and one of a job
    that was interrupted.
    """

    folder: Path
    """The study's results."""
    home: Path
    manifest: Manifest
    plugins: list[str]
    context: Context
    code: dict[str, dict[str, str]]
    """What makes up the revision of each of the user's models and indicators."""
    trials: list[Trial]
    batches: list[Batch]
    is_current: bool
    """If so, there is nothing to do."""
    copy_root: Path | None
    """What study/ is a copy of. None if the study is run from that very copy."""

    @classmethod
    def read(cls, home: Path) -> "Jobs":
        return cls.model_validate_json((home / _FILE).read_bytes())

    @property
    def file(self) -> Path:
        return self.home / _FILE

    @property
    def staging(self) -> Path:
        """Where the derived files are made, before they take the place of the old."""
        return self.home / "new"

    @property
    def notice(self) -> Path:
        """What the last job has to tell the user, if anything."""
        return self.home / "notice.txt"

    def tell(self, words: str, names: list[str]) -> None:
        """Adds a line about these files to the notice."""
        listed = ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if names[3:] else "")
        with self.notice.open("a", encoding="utf-8", errors="replace") as file:
            print(f"{words}: {listed}.", file=file)

    def mark(self, kind: str, batch: object = "{batch}") -> str:
        return str(self.home / f"{kind}-{batch}.done")

    def log(self, kind: str, batch: object = "{batch}") -> str:
        return str(self.folder / layout.log_file(f"{kind}-{batch}"))

    def marks(self) -> list[str]:
        return [self.mark(batch.kind, number) for number, batch in enumerate(self.batches)]

    def last_mark(self) -> list[str]:
        return [str(self.folder / layout.MANIFEST) if self.is_current else self.mark("report", 0)]

    def command(self) -> list[str]:
        """Starts a job, whose name and argument follow."""
        python = "python" if self.context.conda else sys.executable
        launch, package = Path(__file__).with_name("launch.py"), sys.modules["flocktui"].__file__
        return [python, "-P", str(launch), str(package), str(self.home)]

    def batch_megabytes(self, wildcards: dict[str, str]) -> int:
        return self.batches[int(wildcards["batch"])].megabytes

    def batch_minutes(self, wildcards: dict[str, str]) -> int:
        return self.batches[int(wildcards["batch"])].minutes

    def report_megabytes(self, wildcards: object, threads: int) -> int:
        """For the job and each of its workers."""
        cells = self.manifest.cells
        frames = max(
            cell.setup.birds * cell.setup.steps * bool(cell.trajectories) for cell in cells
        )
        own = max(cell.runs for cell in cells) * 500 + frames * 100 + len(cells) * 20_000
        return (threads + 1) * (450 + own // 2**20)

    def report_minutes(self) -> int:
        return 15 + sum(len(cell.files) for cell in self.manifest.cells) // 100
