"""A cell's runs, with a preview of how the highlighted one ends."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input, Static

from engine.arrays import Columns
from engine.inputs import InputError
from engine.labels import telling
from engine.measures.indicators import FORMATION_WIDTH, NUMERIC

from ..background import in_background
from ..canvas import Canvas, Ink
from ..filters import EXAMPLES, matching
from ..library import Cell, Study
from ..sky import Layers, Sky, fitted_view
from ..sources import Stored
from ..text import COLUMN_NOTES, indicator_text, printable, short_name
from ..widgets.pane import WAITING
from ..widgets.picture import Picture
from ..widgets.table import Column, Table
from .base import Page
from .player import PlayerScreen

if TYPE_CHECKING:
    from ..replay import Replay


class RunsScreen(Page):
    AUTO_FOCUS = "Table"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "slash,f", "filter", "Filter", priority=True, tooltip="Filter by formation or condition"
        ),
    ]
    NOTES = (
        f"A filter keeps the runs that meet all its conditions, and are any of its formations:\n"
        f"{EXAMPLES}\n\n{COLUMN_NOTES}"
    )

    def __init__(self, cell: Cell, studies: Sequence[Study]) -> None:
        super().__init__()
        self.cell, self._studies = cell, studies
        self._columns: Columns = {}
        self._ending: Replay | str = WAITING
        self._title = Static(printable(cell.label), classes="title", markup=False)
        self._fault = Static(classes="remark", markup=False)
        self._filter = Input(
            placeholder=f"Filter, such as:  {EXAMPLES}",
            id="filter",
            compact=True,
            select_on_focus=False,
        )
        self._table, self._preview = Table(), Picture(bands=1, id="preview")

    def compose(self) -> ComposeResult:
        yield self._title
        yield self._filter
        yield self._fault
        with Vertical(id="body"):
            yield self._table
            yield self._preview
        yield self.footer()

    def on_mount(self) -> None:
        self._complain("")
        self._load()

    @work
    async def _load(self) -> None:
        try:
            columns = await in_background(self.cell.read)
        except InputError as error:
            self._ending = ""
            self._complain(str(error))
            self._draw_preview()
            return
        self._columns, runs = columns, columns["run"]
        shown = [Column("run", runs, lambda item: str(runs[item]), len(str(runs.max())))]
        for name in telling(("formation", *NUMERIC), [self.cell.model]):
            text = partial(lambda name, item: indicator_text(name, columns[name][item]), name)
            width = FORMATION_WIDTH if name == "formation" else 5
            shown.append(
                Column(short_name(name), columns[name], text, width, left=name == "formation")
            )
        self._table.fill(shown)
        self._apply_filter()

    def _complain(self, words: str) -> None:
        self._fault.update(printable(words))
        self._fault.display = bool(words)

    def action_filter(self) -> None:
        self.set_focus(self._filter.add_class("-open"))

    def on_input_changed(self) -> None:
        self._apply_filter(complain=False)  # it may be half typed

    def on_input_submitted(self) -> None:
        if self._apply_filter():
            self._filter.set_class(bool(self._filter.value), "-open")
            self._table.focus()

    def _apply_filter(self, *, complain: bool = True) -> bool:
        if not self._columns:
            return True
        try:
            self._table.keep(matching(self._filter.value, self._columns))
        except InputError as error:
            self._complain(str(error) if complain else "")
            return False
        shown, total = len(self._table.order), len(self._columns["run"])
        self._complain("" if shown else "No run fits. Esc clears the filter.")
        self._title.update(
            printable(f"{self.cell.label}  seed {self.cell.seed}  {shown:,} of {total:,} runs")
        )
        return True

    def action_back(self) -> None:
        if self._filter.has_class("-open"):
            self._filter.value = ""
            self.on_input_submitted()
        else:
            super().action_back()

    def _source(self) -> Stored | None:
        item = self._table.item
        return None if item is None else Stored(self.cell, int(self._columns["run"][item]))

    def on_table_highlighted(self) -> None:
        if self._columns:
            self._load_preview()

    @work(exclusive=True, group="preview")
    async def _load_preview(self) -> None:
        source = self._source()
        try:
            self._ending = await in_background(source.open_end) if source else ""
        except InputError as error:
            self._ending = str(error)
        context = "" if isinstance(self._ending, str) else f"   [dim]{self._ending.context}[/]"
        self._preview.border_title = f"Run {source.run} ends{context}" if source else ""
        self._draw_preview()

    def on_picture_resized(self) -> None:
        self._draw_preview()

    def _draw_preview(self) -> None:
        if isinstance(self._ending, str):
            canvas = Canvas(*self._preview.size)
            canvas.write(1, 0, ascii(self._ending)[1:-1][-max(1, canvas.width - 2) :], Ink.FAINT)
        else:
            canvas = Sky(self._ending, 0, fitted_view(self._ending, 0, *self._preview.size)).draw(
                Layers()
            )
        self._preview.show(canvas)

    async def on_table_opened(self) -> None:
        if source := self._source():
            runs = self._columns["run"]
            player = PlayerScreen(source, runs[self._table.order].tolist(), self._studies)
            await self.open(
                player, lambda _: self._table.highlight(int((runs == player.run).argmax()))
            )
