"""The plan that a workflow hands to its jobs. Jobs never read the study file, which may change."""

import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

from ..store import layout
from ..store.manifest import Manifest
from ..support.files import write_text
from .dependencies import PluginEnvironment
from .trial import Trial

Kind = Literal["simulate", "measure"]
JOBS_VARIABLE = "FLOCKTUI_JOBS"
"""The environment variable that gives the plan's folder to each cluster job's own Snakemake."""
REPORT_CORES = 2
_FILE, _FIGURES = "jobs.json", "figures.txt"


def is_a_jobs_log(path: Path) -> bool:
    return bool(re.fullmatch(r"(simulate|measure|report)-(0|[1-9]\d*)", path.stem))


class Task(NamedTuple):
    """One run file to measure, and to simulate first if it is missing."""

    cell: int
    file: int
    seconds: float
    """The task's estimated time. `measuring` is the part of that time spent on measuring."""
    measuring: float


class Batch(BaseModel, frozen=True):
    """Tasks that share a process."""

    kind: Kind
    stage: int
    """The stage of its first tasks. It starts only after all the batches of earlier stages."""
    tasks: list[Task]
    megabytes: int

    @property
    def seconds(self) -> float:
        return sum(task.seconds for task in self.tasks)

    @property
    def minutes(self) -> int:
        """The job's time limit. It is generous, as a cluster kills a job that runs over."""
        return 10 + int(20 * self.seconds / 60)


class Jobs(BaseModel, frozen=True):
    """All that the jobs of one workflow need to know.

    Snakemake deletes a job's outputs before it reruns the job, and when the job is interrupted. So
    each job's declared output is a marker file in `home`, and the results are never at risk.
    """

    folder: Path
    """The study's results folder."""
    home: Path
    manifest: Manifest
    plugins: list[str]
    environment: PluginEnvironment
    code: dict[str, dict[str, str]]
    """What makes up the revision of each of the user's models and indicators."""
    trials: list[Trial]
    batches: list[Batch]
    compiles_first: bool
    """Whether the jobs begin by compiling. A tiny study is over sooner in plain Python."""
    report_seconds: float
    """The last job's estimated time on the clock."""
    is_current: bool
    """Whether the published results are up to date, so that there is nothing to do."""
    copy_root: Path | None
    """The folder that study/ is copied from. None if the study is run from study/ itself."""

    @classmethod
    def read(cls, home: Path) -> "Jobs":
        return cls.model_validate_json((home / _FILE).read_bytes())

    @property
    def file(self) -> Path:
        return self.home / _FILE

    @property
    def staging(self) -> Path:
        """The folder in which derived files are made, before they replace the old files."""
        return self.home / "new"

    @property
    def notice(self) -> Path:
        """The file in which the last job leaves any message for the user."""
        return self.home / "notice.txt"

    def add_file_notice(self, words: str, names: list[str]) -> None:
        """Adds a line about these files to the notice."""
        listed = ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if names[3:] else "")
        self.add_notice(f"{words}: {listed}.")

    def add_notice(self, line: str) -> None:
        """Adds a line to the notice."""
        with self.notice.open("a", encoding="utf-8", errors="replace") as file:
            print(line, file=file)

    def notices(self) -> str:
        return self.notice.read_text(encoding="utf-8").strip() if self.notice.exists() else ""

    def report_message(self) -> str:
        return f"The report is {self.folder / layout.REPORT}"

    def note_figures(self, drawn: int, total: int) -> None:
        """Tell the progress line how far the last job is."""
        write_text(self.home / _FIGURES, f"{drawn} {total}\n")

    def figures(self) -> tuple[int, int] | None:
        """How many figures are drawn, and of how many, once the last job has begun to draw."""
        with suppress(OSError):
            drawn, total = map(int, (self.home / _FIGURES).read_text(encoding="ascii").split())
            return drawn, total
        return None

    def by_stage(self, tasks: Iterable[Task]) -> list[list[Task]]:
        """A job's tasks in the groups that it does one after another."""
        stages: dict[int, list[Task]] = {}
        for task in tasks:
            stages.setdefault(self.manifest.cells[task.cell].stage, []).append(task)
        return [stages[stage] for stage in sorted(stages)]

    def marker_path(self, kind: str, batch: object = "{batch}") -> str:
        return str(self.home / f"{kind}-{batch}.done")

    def log(self, kind: str, batch: object = "{batch}") -> str:
        return str(self.folder / layout.log_file(f"{kind}-{batch}"))

    def marker_paths(self) -> list[str]:
        return [self.marker_path(batch.kind, number) for number, batch in enumerate(self.batches)]

    def earlier_markers(self, wildcards: dict[str, str]) -> list[str]:
        stage = self.batches[int(wildcards["batch"])].stage
        return [
            marker
            for marker, batch in zip(self.marker_paths(), self.batches, strict=True)
            if batch.stage < stage
        ]

    def last_marker(self) -> list[str]:
        return [
            str(self.folder / layout.MANIFEST) if self.is_current else self.marker_path("report", 0)
        ]

    def command(self) -> list[str]:
        """The command that starts a job. The caller appends the job's name and argument."""
        python = "python" if self.environment.conda else sys.executable
        launch, package = Path(__file__).with_name("launch.py"), sys.modules["flocktui"].__file__
        return [python, "-P", str(launch), str(package), str(self.home)]

    def batch_megabytes(self, wildcards: dict[str, str]) -> int:
        return self.batches[int(wildcards["batch"])].megabytes

    def batch_minutes(self, wildcards: dict[str, str]) -> int:
        return self.batches[int(wildcards["batch"])].minutes

    def report_megabytes(self, wildcards: object, threads: int) -> int:
        """The memory for the report job and all its workers."""
        cells = self.manifest.cells
        frames = max(
            cell.setup.birds * cell.setup.steps if cell.trajectories else 0 for cell in cells
        )
        data_bytes = max(cell.runs for cell in cells) * 500 + frames * 100 + len(cells) * 20_000
        return (threads + 1) * (450 + data_bytes // 2**20)

    def report_minutes(self) -> int:
        return 15 + int(20 * self.report_seconds / 60)
