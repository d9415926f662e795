"""The line of main keys. Unlike Textual's Footer, it leaves out whole keys to fit."""

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.widget import Widget

_ALWAYS = 2  # the last keys, which are those of the help and of quitting


class KeyLine(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._keys: list[Binding] = []

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self._find_keys())
        self._find_keys()

    def _find_keys(self) -> None:
        by_action: dict[str, Binding] = {}
        for active in self.screen.active_bindings.values():
            if active.enabled and active.binding.show:
                by_action.setdefault(active.binding.action, active.binding)
        if (keys := list(by_action.values())) != self._keys:
            self._keys = keys
            self.refresh()

    def _fitting(self) -> list[tuple[Binding, Text]]:
        keys = [
            (
                key,
                Text.assemble(
                    (self.app.get_key_display(key).replace("⏎", "enter"), "bold magenta"),
                    f" {key.description} ",
                ),
            )
            for key in self._keys
        ]
        while (
            len(keys) > _ALWAYS
            and sum(cell_len(text.plain) for _, text in keys) > self.size.width + 1
        ):
            del keys[-_ALWAYS - 1]
        return keys

    def render(self) -> Text:
        return Text(no_wrap=True).join(text for _, text in self._fitting())

    def on_click(self, event: events.Click) -> None:
        edge = 0
        for key, text in self._fitting():
            edge += cell_len(text.plain)
            if event.x < edge:
                self.app.simulate_key(key.key)
                return
