"""What the full screens share."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer


class Page(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,backspace", "back", "Back")]
    NOTES: ClassVar[str] = ""
    """For the help, below the keys."""

    def footer(self) -> Footer:
        return Footer(compact=True, show_command_palette=False)

    def action_back(self) -> None:
        self.dismiss()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "back" or self.can_go_back()

    def can_go_back(self) -> bool:
        return self not in self.app.screen_stack[:2]  # the first is Textual's own blank screen
