"""The command palette, which searches a screen's key bindings by their descriptions."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input

from ..widgets.table import Table, text_column
from .base import Dialog

Command = tuple[str, Binding, Any]


class PaletteScreen(Dialog[Command]):
    """Replaces Textual's palette, which fills its list late and can crash on a key before then."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)"),
        Binding("up", "move(-1)"),
        Binding("pagedown", "move(10)"),
        Binding("pageup", "move(-10)"),
    ]

    def __init__(self, commands: Sequence[Command]) -> None:
        super().__init__()
        self._commands, self._table = commands, Table()
        self._descriptions = [binding.tooltip or binding.description for _, binding, _ in commands]

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog list") as dialog:
            dialog.border_title, dialog.border_subtitle = "Commands", "enter runs, esc cancels"
            yield Input(placeholder="Search", compact=True)
            yield self._table

    def on_mount(self) -> None:
        keys = [command[0] for command in self._commands]
        self._table.fill([text_column("command", self._descriptions), text_column("key", keys)])
        self.set_focus(self.query_one(Input))

    def action_move(self, rows: int) -> None:
        self._table.action_move(rows)

    def on_input_changed(self) -> None:
        words = self.query_one(Input).value.lower().split()
        fits = [all(word in text.lower() for word in words) for text in self._descriptions]
        self._table.keep(np.array(fits))

    def on_input_submitted(self) -> None:
        self.on_input_changed()
        self.on_table_opened()

    def on_table_opened(self) -> None:
        if self._table.item is not None:
            self.action_close(self._commands[self._table.item])
