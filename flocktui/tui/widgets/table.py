"""A table that sorts, and draws only the rows in view: a cell may have a million runs."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.cells import set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from flocktui.engine.support.arrays import Flags, Ints


class Column(NamedTuple):
    header: str
    values: NDArray[Any]
    """The column's sort keys."""
    text: Callable[[int], str]
    """Gives an item's text from its index."""
    width: int
    left: bool = False
    unit: str = ""
    meaning: str = ""


def text_column(header: str, texts: Sequence[str], widest: int = 200) -> Column:
    width = min(widest, max(map(len, texts), default=0))
    return Column(header, np.arange(len(texts)), texts.__getitem__, width, left=True)


class Table(ScrollView, can_focus=True):
    """A table whose rows show items, numbered from 0. Pinned columns stay as the others scroll."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open", tooltip="Open the highlighted row"),
        Binding("down,j", "move(1)", "Down", show=False),
        Binding("up,k", "move(-1)", "Up", show=False),
        Binding("pagedown", "page(1)", "Page down", show=False),
        Binding("pageup", "page(-1)", "Page up", show=False),
        Binding("home,g", "page(-1000000)", "First row", show=False),
        Binding("end,G", "page(1000000)", "Last row", show=False),
        Binding("right,l", "sort(1)", "Sort", key_display="←→", tooltip="Sort by the next column"),
        Binding("left,h", "sort(-1)", "Sort by the previous column", show=False),
        Binding("r", "reverse", "Reverse", show=False, tooltip="Reverse the order"),
    ]

    class Highlighted(Message):
        pass

    class Opened(Message):
        pass

    def __init__(self, *, is_plain: bool = False) -> None:
        """Makes a table. The rows of a plain one neither open nor sort."""
        super().__init__()
        self._is_plain = is_plain
        self.columns: Sequence[Column] = ()
        self.order: Ints = np.empty(0, int)
        self._mask: Flags | None = None
        self._cursor = self._sorted_by = 0
        self._descending, self._pinned = False, 1

    @property
    def item(self) -> int | None:
        return int(self.order[self._cursor]) if len(self.order) else None

    @property
    def header_rows(self) -> int:
        """One for the names, and one more for the units if there are any."""
        return 1 + any(column.unit for column in self.columns)

    @property
    def meaning(self) -> str:
        """That of the highlighted column, which is the one that sorts."""
        return self.columns[self._sorted_by].meaning if self.columns else ""

    def fill(self, columns: Sequence[Column], *, afresh: bool = False, pinned: int = 1) -> None:
        """Replace the columns. Unless `afresh`, keep the highlighted item and the sort order."""
        item, self.columns, self._mask, self._pinned = self.item, columns, None, pinned
        if afresh or self._sorted_by >= len(columns):
            item, self._sorted_by, self._descending = None, 0, False
        self._sort_rows(item)

    def keep(self, items: Flags) -> None:
        if not np.array_equal(items, np.ones_like(items) if self._mask is None else self._mask):
            self._mask = items
            self._sort_rows(None)

    def highlight(self, item: int | None) -> None:
        self._go_to(int(np.argmax(self.order == item)) if len(self.order) else 0)

    def _sort_rows(self, item: int | None) -> None:
        values = self.columns[self._sorted_by].values
        items = np.arange(len(values)) if self._mask is None else np.flatnonzero(self._mask)
        # In both directions, ties keep their order and NaN comes last.
        keys = values[items]
        keys = (
            np.unique(keys, return_inverse=True)[1]
            if keys.dtype.kind == "U"
            else keys.astype(float)
        )
        self.order = items[np.argsort(-keys if self._descending else keys, kind="stable")]
        self.virtual_size = Size(0, len(self.order) + self.header_rows)
        self.highlight(item)

    def _go_to(self, row: int) -> None:
        self._cursor = max(0, min(row, len(self.order) - 1))
        visible = max(1, self.size.height - self.header_rows)
        top = min(max(self.scroll_offset.y, self._cursor - visible + 1), self._cursor)
        self.scroll_to(y=top, animate=False, immediate=True, force=True)
        self.refresh()
        self.post_message(self.Highlighted())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in ("open", "sort", "reverse") or (self.display and not self._is_plain)

    def on_resize(self) -> None:
        self._go_to(self._cursor)

    def action_move(self, rows: int) -> None:
        self._go_to(self._cursor + rows)

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(1, self.size.height - 2))

    def action_open(self) -> None:
        if self.item is not None:
            self.post_message(self.Opened())

    def action_sort(self, columns: int) -> None:
        if self.columns and not self._is_plain:
            self._sorted_by = (self._sorted_by + columns) % len(self.columns)
            self._sort_rows(None)

    def action_reverse(self) -> None:
        if self.columns and not self._is_plain:
            self._descending = not self._descending
            self._sort_rows(None)

    def on_click(self, event: events.Click) -> None:
        if event.y < self.header_rows:
            edges = np.cumsum([width for _, width in self._visible_columns()])
            for (index, _), edge in zip(self._visible_columns(), edges, strict=True):
                if event.x < edge:
                    return (
                        self.action_reverse()
                        if index == self._sorted_by
                        else self.action_sort(index - self._sorted_by)
                    )
        elif (row := event.y - self.header_rows + self.scroll_offset.y) == self._cursor:
            self.action_open()
        elif row < len(self.order):
            self._go_to(row)
        return None

    def _visible_columns(self) -> list[tuple[int, int]]:
        """The index and width of each column that fits, scrolled to include the sort column."""
        if not self.columns:
            return []
        room = self.scrollable_content_region.width - 1
        widths = [
            max(column.width, len(column.unit), len(column.header) + (index == self._sorted_by)) + 1
            for index, column in enumerate(self.columns)
        ]
        widths[0] = min(widths[0], max(room * 3 // 5, room - sum(widths[1:])))
        pinned = first = self._pinned if sum(widths[: self._pinned]) + 12 <= room else 1
        while (
            first < self._sorted_by
            and sum(widths[:pinned] + widths[first : self._sorted_by + 1]) > room
        ):
            first += 1
        indices = [*range(pinned), *range(first, len(widths))]
        edges = np.cumsum([widths[index] for index in indices])
        return [
            (index, widths[index])
            for index, edge in zip(indices, edges, strict=True)
            if edge <= room
        ]

    def render_line(self, y: int) -> Strip:
        row, shown = y - self.header_rows + self.scroll_offset.y, self._visible_columns()
        width = self.scrollable_content_region.width
        if y == 0:
            segments = [self._header(index, size) for index, size in shown]
            more = shown and shown[-1][0] < len(self.columns) - 1
            return Strip([*segments, Segment("…" if more else "", Style())]).adjust_cell_length(
                width, Style()
            )
        if y < self.header_rows:
            columns = ((self.columns[index], size) for index, size in shown)
            units = "".join(_fitted(column.unit, size, column.left) for column, size in columns)
            return Strip([Segment(set_cell_size(units, width), Style(dim=True))])
        if row >= len(self.order):
            return Strip.blank(width, Style())
        item = int(self.order[row])
        text = "".join(
            _fitted(self.columns[index].text(item), size, self.columns[index].left)
            for index, size in shown
        )
        if row == self._cursor:
            return Strip([Segment(set_cell_size(">" + text[1:], width), Style(reverse=True))])
        return Strip([Segment(set_cell_size(text, width), Style())])

    def _header(self, index: int, width: int) -> Segment:
        column, sorts = self.columns[index], index == self._sorted_by and not self._is_plain
        arrow = "▼" if self._descending else "▲"
        text = (
            (column.header + arrow if column.left else arrow + column.header)
            if sorts
            else column.header
        )
        return Segment(
            _fitted(text, width, column.left), Style(bold=True, color="cyan", underline=sorts)
        )


def _fitted(text: str, width: int, left: bool) -> str:
    if len(text) >= width:
        start = max(0, width - 2) // 3  # names that are alike differ at the end
        text = text[:start] + "…" + text[len(text) - max(0, width - 2 - start) :]
    return " " + set_cell_size(text, width - 1) if left else text.rjust(width)
