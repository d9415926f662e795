"""Dialogs that ask for a line of text until it is valid, or show a notice."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Input, Static

from flocktui.engine.support.inputs import InputError

from ...render.text import printable_lines
from .base import Answer, Dialog


class PromptScreen(Dialog[Answer]):
    def __init__(
        self, question: str, example: str, read: Callable[[str], Answer], context: str = ""
    ) -> None:
        super().__init__()
        self._question, self._example, self._read, self._background = (
            question,
            example,
            read,
            context,
        )

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = (
                self._question,
                "enter accepts, esc cancels",
            )
            yield Input(placeholder=self._example, compact=True)
            yield Static(id="fault", classes="remark", markup=False)
            yield Static(self._background, markup=False)

    def on_mount(self) -> None:
        self.set_focus(self.query_one(Input))  # at once, for keys that were typed ahead

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self.action_close(self._read(event.value))
        except InputError as error:
            self.query_one("#fault", Static).update(printable_lines(error))


class NoticeScreen(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,q,y", "close", "Close")]

    def __init__(self, heading: str, text: str) -> None:
        super().__init__()
        self._heading, self._text = heading, text

    def compose(self) -> ComposeResult:
        # With no side borders, so that the terminal's own selection takes the text alone.
        with VerticalScroll(classes="dialog notice") as dialog:
            dialog.border_title, dialog.border_subtitle = (
                self._heading,
                "shift-drag selects, esc closes",
            )
            yield Static(printable_lines(self._text), markup=False)
