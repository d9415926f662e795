"""The help screen, which lists another screen's key bindings."""

from collections.abc import Iterator
from typing import Any, ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.containers import VerticalScroll
from textual.keys import key_to_character
from textual.screen import Screen
from textual.widgets import Static

from .base import Dialog, Page

_BUILT_IN_ACTIONS = ("scroll_", "page_", "app.focus_", "screen.copy", "help_quit")
_KEY_NAMES = {"pagedown": "pgdn", "pageup": "pgup", "escape": "esc"}


def keys_of(screen: Screen[Any]) -> Iterator[tuple[str, Binding, Any]]:
    """Yield each enabled action's keys, its first binding, and the node that handles it."""
    actions: dict[str, list[ActiveBinding]] = {}
    for active in screen.active_bindings.values():
        if (
            active.enabled
            and not active.binding.system
            and not active.binding.action.startswith(_BUILT_IN_ACTIONS)
        ):
            actions.setdefault(active.binding.action, []).append(active)
    for group in actions.values():
        keys = " ".join(_key_name(active.binding.key) for active in group)
        yield keys, group[0].binding, group[0].node


def _key_name(key: str) -> str:
    symbol = key_to_character(key) or ""
    return symbol if symbol.isprintable() and symbol.strip() else _KEY_NAMES.get(key, key)


class HelpScreen(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark,q", "close", "Close"),
        Binding("j", "scroll(1)", "Down"),
        Binding("k", "scroll(-1)", "Up"),
    ]

    def __init__(self, about: Screen[Any]) -> None:
        super().__init__()
        self._keys = [
            (keys, binding.tooltip or binding.description) for keys, binding, _ in keys_of(about)
        ]
        self._notes = about.notes() if isinstance(about, Page) else ""

    def compose(self) -> ComposeResult:
        table = Table.grid(padding=(0, 2))
        table.add_column(style="bold cyan", no_wrap=True)
        for keys, meaning in self._keys:
            table.add_row(Text(keys), Text(meaning))
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Help", "↑↓ scroll, esc closes"
            yield Static(table)
            yield Static(f"\n{self._notes}", markup=False)

    def action_scroll(self, rows: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=rows, animate=False)
