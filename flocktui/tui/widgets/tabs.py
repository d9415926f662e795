"""One line of tabs. Unlike Textual's Tabs, it lets its tabs be replaced at any moment."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.message import Message
from textual.widget import Widget


class TabLine(Widget):
    class Chosen(Message):
        def __init__(self, index: int) -> None:
            super().__init__()
            self.index = index

    def __init__(self) -> None:
        super().__init__()
        self.names: Sequence[str] = ()
        self._active = 0

    def show(self, names: Sequence[str], active: int) -> None:
        self.names, self._active = names, active
        self.refresh()

    def _in_view(self) -> Iterator[tuple[int, str]]:
        labels = [
            f"[{name}] " if index == self._active else f" {name}  "
            for index, name in enumerate(self.names)
        ]
        first = 0
        while (
            first < self._active
            and cell_len("".join(labels[first : self._active + 1])) > self.size.width
        ):
            first += 1
        return enumerate(labels[first:], first)

    def render(self) -> Text:
        tabs = (
            (label, "bold" if index == self._active else "dim") for index, label in self._in_view()
        )
        return Text.assemble(*tabs, no_wrap=True, overflow="ellipsis")

    def on_click(self, event: events.Click) -> None:
        edge = 0
        for index, label in self._in_view():
            edge += cell_len(label)
            if event.x < edge:
                self.post_message(self.Chosen(index))
                return
