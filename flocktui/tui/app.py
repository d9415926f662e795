"""The Textual application: its global keys, theme and command palette."""

import asyncio
import signal
from collections.abc import Sequence
from typing import Any, ClassVar

from rich.console import RenderableType
from rich.segment import Segment
from textual.app import App
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.filter import LineFilter
from textual.screen import Screen

from ..render.text import to_ascii
from .driver import TolerantDriver
from .screens.base import Page
from .screens.help import HelpScreen, keys_of
from .screens.palette import Command, PaletteScreen


class AsciiFilter(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(to_ascii(text), style, control) for text, style, control in segments]


class FlockApp(App[None]):
    TITLE = "flocktui"
    CSS_PATH = "app.tcss"
    ALLOW_SELECT = ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "help", "Help", key_display="?", tooltip="List the keys"),
        Binding("q", "quit", "Quit"),
        Binding("ctrl+p", "palette", "Search these keys", show=False, priority=True),
        Binding("ctrl+z", "suspend_process", "Suspend", show=False, priority=True),
        Binding("ctrl+c", "quit", "Quit", show=False, system=True, priority=True),
    ]

    def __init__(
        self, first: Screen[Any], *, ascii_only: bool = False, plugins: Sequence[str] = ()
    ) -> None:
        super().__init__(driver_class=TolerantDriver, ansi_color=True)
        self.first, self.ascii_only = first, ascii_only
        self.plugins = list(plugins)
        """Those that the command named, which a fit takes as further candidates."""
        self._ascii_filter = AsciiFilter()
        # The terminal's own colours suit light and dark alike, and take the fewest bytes to send.
        self.theme = "ansi-dark"
        self.animation_level = "none"

    def on_mount(self) -> None:
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
            if not self.is_headless and signal.getsignal(number) != signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(number, self.exit, None, 128 + number)
        self.push_screen(self.first)

    def panic(self, *renderables: RenderableType) -> None:
        self._return_code = 1  # Textual would let some crashes exit with 0
        super().panic(*renderables)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *([self._ascii_filter] if self.ascii_only else [])]

    def action_help(self) -> None:
        if not isinstance(self.screen, HelpScreen):
            self.push_screen(HelpScreen(self.screen))

    def action_palette(self) -> None:
        async def run(command: Command | None) -> None:
            if command:
                await command[2].run_action(command[1].action)

        if isinstance(self.screen, Page):
            self.push_screen(PaletteScreen(list(keys_of(self.screen))), run)
