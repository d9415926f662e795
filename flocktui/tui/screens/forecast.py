"""Asks before a study's plugins run, shows its forecast or its mistake, and starts it."""

from typing import ClassVar, Literal

from rich.text import Text
from textual import work
from textual.app import ComposeResult, SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from flocktui.engine.support.inputs import InputError

from ...data.study_file import Mistake, StudyFile, require_idle
from ...render.text import printable, printable_lines
from ..background import in_background
from .base import Dialog

_Stage = Literal["asking", "planning", "ready", "idle"]
_WARNING = "Their code can do all that you can. Allow it only if you trust it."
_KEYS = {"asking": "y allows them, ", "ready": "enter starts it, "}


class ForecastScreen(Dialog[bool]):
    """Closes with True once the study has started."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "start", "Start the study", priority=True),
        Binding("y", "allow", "Allow its plugins to run"),
        Binding("E", "edit", "Edit the study"),
        Binding("q", "close", "Close"),
    ]

    def __init__(self, study: StudyFile, *, edits_first: bool) -> None:
        super().__init__()
        self._study, self._edits_first = study, edits_first
        self._stage: _Stage = "idle"
        self._plugins: list[str] = []
        self._line: int | None = None
        self._planned = b""
        self._box, self._text = VerticalScroll(classes="dialog"), Static(markup=False)

    def compose(self) -> ComposeResult:
        with self._box:
            yield self._text

    def on_mount(self) -> None:
        self._box.border_title = Text(printable(self._study.path.name))
        if self._edits_first:
            self.call_after_refresh(self.action_edit)
        else:
            self._plan()

    def _say(self, stage: _Stage, words: object) -> None:
        self._stage, self._line = stage, words.line if isinstance(words, Mistake) else None
        self._text.update(printable_lines(words))
        self._box.border_subtitle = f"{_KEYS.get(stage, '')}E edits, esc closes"

    @work(exclusive=True)
    async def _plan(self) -> None:
        study = self._study
        try:
            self._planned, self._plugins = study.content(), study.plugins()
            require_idle(study.folder)
            if any(plugin not in study.allowed for plugin in self._plugins):
                names = "".join(f"\n  {printable(plugin)}" for plugin in self._plugins)
                self._say("asking", f"The study runs these plugins:\n{names}\n\n{_WARNING}")
                return
            self._say("planning", "Checking the study, and working out what is left to do…")
            forecast = await in_background(study.forecast)
            self._say("ready" if forecast.has_work else "idle", forecast.text)
        except InputError as error:
            self._say("idle", error)

    def action_allow(self) -> None:
        if self._stage == "asking":
            self._study.allowed.update(self._plugins)
            self._plan()

    def action_edit(self) -> None:
        if self._study.is_installed:
            self._say(
                "idle", f"This study comes with flocktui. To change it, copy {self._study.path}."
            )
            return
        try:
            with self.app.suspend():
                fault = self._study.edit(self._line)
        except SuspendNotSupported:
            fault = "This terminal cannot be handed to an editor."
        if fault:
            self._say("idle", fault)
        else:
            self._plan()

    def action_start(self) -> None:
        if self._stage != "ready":
            return
        try:
            if self._study.content() != self._planned:  # it may name other plugins by now
                self._plan()
                return
            self._study.start()
            self.action_close(True)
        except InputError as error:
            self._say("idle", error)
