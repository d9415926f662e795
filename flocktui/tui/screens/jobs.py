"""The jobs of a study's last workflow."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from flocktui.engine.store.status import JobStatus
from flocktui.engine.support.inputs import counted

from ...render.status import status_line
from ...render.text import clipped, printable, printable_lines
from ..widgets.key_line import KeyLine
from ..widgets.lines import Line
from ..widgets.table import Column, Table, text_column
from .study_actions import StudyActions

if TYPE_CHECKING:
    from ...data.study_file import StudyFile


class JobsScreen(StudyActions):
    AUTO_FOCUS = "Table"

    def __init__(self, folder: Path, study_file: "StudyFile | None") -> None:
        super().__init__()
        self._folder, self.study_file = folder, study_file
        self._line, self._table, self._message = (
            Line("title"),
            Table(is_plain=True),
            Static(markup=False),
        )
        self._failed: int | None = None

    @property
    def folder(self) -> Path:
        return self._folder

    async def after_forecast(self, has_started: bool | None) -> None:
        if self.study_file:  # an edit may have given it a new name
            self._folder = self.study_file.folder
        await super().after_forecast(has_started)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "jobs" and super().check_action(action, parameters)

    def notes(self) -> str:
        return (
            "The study goes on if you quit, or if your connection drops. Open it again to find it."
        )

    def compose(self) -> ComposeResult:
        yield from (self.breadcrumbs, self._line, self._table)
        yield from (VerticalScroll(self._message, id="message"), KeyLine())

    def on_mount(self) -> None:
        self.say_where("jobs")
        self.follow_status()

    def show_status(self) -> None:
        if self.status is None:
            return
        self._line.show(status_line(self.status))
        jobs = self.status.jobs
        counts = [_count(job) for job in jobs]
        columns = [
            text_column("job", [printable(job.name) for job in jobs]),
            text_column("state", [job.state for job in jobs])._replace(width=7),
            Column(
                "progress",
                np.arange(len(jobs)),
                counts.__getitem__,
                max(map(len, counts), default=0),
            ),
            text_column("time left", [printable(job.time_left) for job in jobs])._replace(width=10),
        ]
        room = self.size.width - sum(
            max(column.width, len(column.header)) + 2 for column in columns
        )
        works = [clipped(printable(job.work), max(10, room - 2)) for job in jobs]
        self._table.fill([*columns, text_column("at work on", works)])
        self._table.styles.height = len(jobs) + 1
        failed = next((index for index, job in enumerate(jobs) if job.state == "failed"), None)
        if failed is not None and failed != self._failed:
            self._table.highlight(failed)
        self._failed = failed

    def on_resize(self) -> None:
        self.show_status()

    def on_table_highlighted(self) -> None:
        item, status = self._table.item, self.status
        if status:
            message = (item is not None and status.jobs[item].message) or status.message
            if (text := printable_lines(message)) != self._message.content:
                self._message.update(text)
            self.query_one("#message").display = bool(message)


def _count(job: JobStatus) -> str:
    thing = "figure" if job.name.startswith("report") else "run"
    return f"{job.done:,} of {counted(job.total, thing)}" if job.total else ""
