"""The base classes of the screens."""

from collections.abc import Callable
from itertools import takewhile
from typing import Any, ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.screen import ModalScreen, Screen

from ...render.text import printable_lines
from ..widgets.lines import Breadcrumbs

Answer = TypeVar("Answer")

# Over a slow link keys arrive together, and a screen may get one after it was closed or covered.
# Hence `is_active` below, and `priority` on keys whose effect the next key depends on.


class Dialog(ModalScreen[Answer]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "Close", priority=True)]

    def action_close(self, answer: Answer | None = None) -> None:
        if self.is_active:
            self.dismiss(answer)


class Page(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,backspace", "back", "Back")]

    def __init__(self) -> None:
        super().__init__()
        self.breadcrumbs = Breadcrumbs()
        self._regions: list[Region] = []

    def on_mount(self) -> None:
        self.screen_layout_refresh_signal.subscribe(self, lambda _: self._repaint_if_moved())

    def _repaint_if_moved(self) -> None:
        """After a table has scrolled, Textual can miss that widgets moved, and leave stale rows."""
        before, self._regions = self._regions, [child.region for child in self.children]
        if before and before != self._regions:
            self.refresh()

    def say_where(self, *places: str, status: str = "") -> None:
        """Show this page's places after those of the page that opened it."""
        stack = self.app.screen_stack
        below = [
            page
            for page in takewhile(lambda page: page is not self, stack)
            if isinstance(page, Page)
        ]
        self.breadcrumbs.show([*(below[-1].breadcrumbs.places if below else ()), *places], status)

    def notes(self) -> str:
        """Text for the help screen to show below the keys."""
        return ""

    def report(self, error: Exception) -> None:
        self.notify(printable_lines(error), markup=False, severity="error", timeout=10)

    async def open(self, screen: Screen[Any], then: Callable[[Any], Any] | None = None) -> None:
        if self.is_active:
            await self.app.push_screen(screen, then)

    async def action_back(self) -> None:
        if self.is_active:
            self.dismiss()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "back" or self.can_go_back()

    def can_go_back(self) -> bool:
        return self not in self.app.screen_stack[:2]  # the first is Textual's own blank screen
