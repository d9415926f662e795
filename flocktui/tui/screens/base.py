"""The base classes of the screens."""

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.screen import ModalScreen, Screen
from textual.widgets import Footer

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

    def notes(self) -> str:
        """Text for the help screen to show below the keys."""
        return ""

    def footer(self) -> Footer:
        return Footer(compact=True, show_command_palette=False)

    async def open(self, screen: Screen[Any], then: Callable[[Any], Any] | None = None) -> None:
        if self.is_active:
            await self.app.push_screen(screen, then)

    def action_back(self) -> None:
        if self.is_active:
            self.dismiss()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "back" or self.can_go_back()

    def can_go_back(self) -> bool:
        return self not in self.app.screen_stack[:2]  # the first is Textual's own blank screen
