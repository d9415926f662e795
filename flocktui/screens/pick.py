"""Asks which run to play beside this one."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from ..library import Cell, Study
from ..sources import Fresh, Source, Stored
from ..text import printable
from ..widgets.table import Column, Table
from .base import Dialog


class PickScreen(Dialog[Source]):
    """The same run in other cells, the most alike first; then the next run of this cell."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "close", "Cancel")]

    def __init__(self, source: Source, studies: Sequence[Study], next_run: int | None) -> None:
        super().__init__()
        self._run = source.run
        own = source.cell if isinstance(source, Stored) else None
        others = [
            (study, cell)
            for study in studies
            for cell in study.cells
            if cell is not own
            and any(source.run in digest.header.runs for digest in cell.files.values())
        ]
        others.sort(key=lambda other: (_unlikeness(source, other[1]), own not in other[0].cells))
        self._choices: list[tuple[str, str, Source]] = [
            (cell.label, study.name, Stored(cell, source.run)) for study, cell in others
        ]
        if next_run is not None:
            self._choices.append((f"run {next_run} of this cell", "", source.at(next_run)))
        self._choices.append(("a copy of this run, to edit with e", "", Fresh(source.recipe)))

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = f"Compare with run {self._run} of"
            dialog.border_subtitle = "enter picks, esc cancels"
            yield Table()

    def on_mount(self) -> None:
        cells, studies = ([printable(choice[part]) for choice in self._choices] for part in (0, 1))
        self.query_one(Table).fill(
            [
                Column(
                    "cell",
                    np.arange(len(cells)),
                    cells.__getitem__,
                    max(map(len, cells)),
                    left=True,
                ),
                Column(
                    "study",
                    np.array(studies),
                    studies.__getitem__,
                    min(20, max(map(len, studies))),
                    left=True,
                ),
            ]
        )

    def on_table_opened(self) -> None:
        self.action_close(self._choices[self.query_one(Table).item or 0][2])


def _unlikeness(source: Source, cell: Cell) -> tuple[bool, bool, int]:
    """Cells with another start come last, and so do those that are the same in all."""
    ours, theirs = source.recipe.model.parameters(), cell.model.parameters()
    differing = {name for name in ours | theirs if ours.get(name) != theirs.get(name)}
    other_start = cell.seed != source.recipe.seed or bool(differing & {"birds", "start", "arena"})
    return other_start, not differing, len(differing)
