"""The keys with which a page runs, edits and stops a study."""

from abc import abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType

from flocktui.engine.store.status import Status, read_status
from flocktui.engine.support.inputs import InputError

from .base import Page

if TYPE_CHECKING:
    from ...data.study_file import StudyFile

_POLL_INTERVAL = 0.5  # seconds


class StudyActions(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("R", "run", "Run", tooltip="See the study's forecast, and start it"),
        Binding("J", "jobs", "Jobs", tooltip="See the jobs of the study's last workflow"),
        Binding("E", "run(True)", "Edit", tooltip="Open the study in $EDITOR, and check it"),
        Binding("S", "stop", "Stop", tooltip="Stop the study. What is finished is kept"),
    ]
    study_file: "StudyFile | None" = None
    """The study that was opened by its file."""
    status: Status | None = None

    @property
    @abstractmethod
    def folder(self) -> Path | None:
        """The results of the study in view."""

    @abstractmethod
    def show_status(self) -> None: ...

    def follow_status(self) -> None:
        self.set_interval(_POLL_INTERVAL, self.read_status)
        self.read_status()

    def read_status(self) -> None:
        status = read_status(folder) if (folder := self.folder) else None
        if status != self.status:
            before, self.status = self.status, status
            self.show_status()
            if (before and before.state) != (status and status.state):
                self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        is_active = bool(self.status and self.status.is_active)
        if action == "run":
            return self.folder is not None and (bool(parameters) or not is_active)
        return is_active if action == "stop" else super().check_action(action, parameters)

    async def action_run(self, edits_first: bool = False) -> None:
        from ...data.study_file import StudyFile
        from .forecast import ForecastScreen

        assert self.folder
        try:
            study = self.study_file or StudyFile.of_results(self.folder)
        except InputError as error:
            self.report(error)
            return
        await self.open(ForecastScreen(study, edits_first=edits_first), self.after_forecast)

    async def after_forecast(self, has_started: bool | None) -> None:
        self.read_status()

    def action_stop(self) -> None:
        try:
            if self.status and self.status.process:
                self.status.process.stop()
        except InputError as error:
            self.report(error)
