"""The first screen: studies and their cells."""

import asyncio
import gc
import textwrap
from typing import ClassVar

import numpy as np
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from engine.labels import telling, value_text
from engine.measures.indicators import NUMERIC

from ..background import in_background
from ..library import Cell, Library, Shelf, Study
from ..text import COLUMN_NOTES, CONTEXT, indicator_text, printable, short_name
from ..widgets.table import Column, Table
from ..widgets.tabs import TabLine
from .base import Page
from .runs import RunsScreen

_LOOK_EVERY = 2  # seconds


class CellsScreen(Page):
    AUTO_FOCUS = "Table"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "chart", "Chart", tooltip="Chart this cell and its sweeps"),
        Binding("tab", "study(1)", "Study", tooltip="Next study"),
        Binding("shift+tab", "study(-1)", "Previous study", show=False),
    ]
    NOTES = (
        "A cell is one setting of the parameters. Its name leaves out those at their defaults, and "
        "its columns are means. Click a header to sort, and a row twice to open it."
        f"\n\n{COLUMN_NOTES}"
    )

    def __init__(self, library: Library) -> None:
        super().__init__()
        self.library, self.shelf = library, Shelf()
        self._tab = 0
        self._table, self._tabs = Table(), TabLine()
        self._details = Static(id="details", markup=False)

    def compose(self) -> ComposeResult:
        yield self._tabs
        yield self._table
        yield self._details
        yield self.footer()

    def on_mount(self) -> None:
        self._watch_folder()

    @work
    async def _watch_folder(self) -> None:
        counter = self.set_interval(
            0.3, lambda: self._details.update(f"Read {self.library.files_read} files…")
        )
        shelf = await in_background(self.library.scan)
        counter.stop()
        self._show(shelf, first=True)
        await in_background(_load_player)
        while True:
            await asyncio.sleep(_LOOK_EVERY)
            if self.is_current and (shelf := await in_background(self.library.scan)) != self.shelf:
                self._show(shelf, first=False)

    def _show(self, shelf: Shelf, *, first: bool) -> None:
        label = self.cell.label if self.cell else ""
        folders = [study.folder for study in shelf.studies]
        stays = self.study is not None and self.study.folder in folders
        if self.study and stays:
            self._tab = folders.index(self.study.folder)
        elif first or self.study or not shelf.problems:
            self._tab = max(
                range(len(folders)), key=lambda place: shelf.studies[place].modified, default=0
            )
        else:
            self._tab = len(folders)
        self.shelf = shelf
        self._fill(afresh=not stays)
        if stays and self.study:  # cells may have come and gone before the highlighted one
            labels = [cell.label for cell in self.study.cells]
            self._table.highlight(labels.index(label) if label in labels else None)

    @property
    def study(self) -> Study | None:
        return self.shelf.studies[self._tab] if self._tab < len(self.shelf.studies) else None

    @property
    def cell(self) -> Cell | None:
        return (
            None
            if self.study is None or self._table.item is None
            else self.study.cells[self._table.item]
        )

    def on_tab_line_chosen(self, event: TabLine.Chosen) -> None:
        self.action_study(event.place - self._tab)

    def action_study(self, way: int) -> None:
        self._tab = (self._tab + way) % len(self._tabs.names)
        self._fill(afresh=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "study":
            return len(self._tabs.names) > 1
        return (
            self.study is not None
            if action == "chart"
            else super().check_action(action, parameters)
        )

    def _fill(self, *, afresh: bool) -> None:
        columns = (
            _cell_columns(self.study.cells) if self.study else _problem_columns(self.shelf.problems)
        )
        self._table.fill(columns, afresh=afresh)
        names = [printable(study.name) for study in self.shelf.studies]
        names += [f"Unreadable ({len(self.shelf.problems)})"] if self.shelf.problems else []
        self._tabs.show(names, self._tab)
        self.refresh_bindings()

    def on_table_highlighted(self) -> None:
        if self.study and self.cell:
            self._details.update(_details(self.study, self.cell))
        elif self._table.item is not None:
            self._details.update("\n".join(map(printable, self.shelf.problems[self._table.item])))

    async def on_table_opened(self) -> None:
        if self.cell:
            await self.open(RunsScreen(self.cell, self.shelf.studies))

    async def action_chart(self) -> None:
        from .chart import ChartScreen  # plotext is not needed until now

        if self.study and self.cell:
            await self.open(ChartScreen(self.study, self.cell))


def _load_player() -> None:
    """Load numba and the kernels while the user reads, so that the first run opens at once."""
    from ..replay import warm_up

    warm_up()
    gc.freeze()  # or each full collection walks all of numba, and a key waits for it


def _cell_columns(cells: list[Cell]) -> list[Column]:
    labels, runs = (
        [printable(cell.label) for cell in cells],
        np.array([cell.runs for cell in cells]),
    )
    columns = [
        Column("cell", np.arange(len(cells)), labels.__getitem__, max(map(len, labels)), left=True),
        Column("runs", runs, lambda item: str(runs[item]), len(str(runs.max()))),
    ]
    told = [telling(NUMERIC, [cell.model]) for cell in cells]
    means = {
        name: np.array(
            [
                cell.mean(name) if name in own else np.nan
                for cell, own in zip(cells, told, strict=True)
            ]
        )
        for name in NUMERIC
    }
    # Where models are mixed, first what they all have.
    shown = telling(NUMERIC, [cell.model for cell in cells])
    for name in sorted(shown, key=lambda name: any(name not in own for own in told)):
        texts = [indicator_text(name, mean, mean=True) for mean in means[name]]
        columns.append(
            Column(short_name(name), means[name], texts.__getitem__, max(map(len, texts)))
        )
    return columns


def _problem_columns(problems: list[tuple[str, str]]) -> list[Column]:
    names, reasons = ([printable(problem[part]) for problem in problems] for part in (0, 1))
    return [
        Column(
            "file",
            np.arange(len(names)),
            names.__getitem__,
            min(36, max(map(len, names), default=0)),
            left=True,
        ),
        Column(
            "reason",
            np.array(reasons, str),
            lambda item: textwrap.shorten(reasons[item], 39, placeholder="…"),
            39,
            left=True,
        ),
    ]


def _details(study: Study, cell: Cell) -> Text:
    place, counts = study.place_of(cell), cell.formations()
    sweeps = [name for name, sweep in study.sweeps.items() if place in sweep.cells]
    facts = {
        "Note": study.remark,
        "Ends as": ", ".join(
            f"{name} {count / counts.total():.1%}" for name, count in counts.most_common()
        ),
        "Sweeps": ", ".join(sweeps),
        f"Seed {cell.seed}": " ".join(
            f"{name}={value_text(value)}" for name, value in cell.model.parameters().items()
        ),
        "Mind": CONTEXT,
    }
    return Text("\n").join(
        Text.assemble((f"{name}: ", "bold"), printable(text))
        for name, text in facts.items()
        if text
    )
