"""The terminal UI's frame: its keys, theme and palette."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, ClassVar

from rich.segment import Segment
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.filter import LineFilter
from textual.screen import Screen

from .screens.help import HelpScreen, keys_of
from .text import to_ascii


class AsciiFilter(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(to_ascii(text), style, control) for text, style, control in segments]


class FlockApp(App[None]):
    TITLE = "flocktui"
    CSS_PATH = "app.tcss"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "help", "Help", key_display="?", tooltip="List the keys"),
        Binding("q", "quit", "Quit"),
        Binding("ctrl+c", "quit", "Quit", show=False, system=True, priority=True),
    ]

    def __init__(self, first: Screen[Any], *, ascii_only: bool = False) -> None:
        super().__init__()
        self.first, self.ascii_only = first, ascii_only
        self._ascii_filter = AsciiFilter()
        # The terminal's own colours suit light and dark alike, and take the fewest bytes to send.
        self.theme = "ansi-dark"
        self.animation_level = "none"

    def on_mount(self) -> None:
        self.push_screen(self.first)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *([self._ascii_filter] if self.ascii_only else [])]

    def action_help(self) -> None:
        if not isinstance(self.screen, HelpScreen):
            self.push_screen(HelpScreen(self.screen))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """The palette offers whatever the screen's keys do."""
        for keys, binding, node in keys_of(screen):
            action = partial(node.run_action, binding.action)
            yield SystemCommand(binding.tooltip or binding.description, f"Key: {keys}", action)
