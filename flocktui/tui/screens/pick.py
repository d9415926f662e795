"""Asks which run to play beside the current run."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from ...data.entries import CellEntry, StudyEntry
from ...data.sources import Changed, Fresh, Source, Stored
from ...render.text import printable
from ..widgets.table import Table, text_column
from .base import Dialog


class PickScreen(Dialog[Source]):
    """Lists the same run in other cells, the most alike first, then the next run and a copy."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "close", "Cancel")]

    def __init__(
        self, source: Source, studies: Sequence[StudyEntry], following: Source | None
    ) -> None:
        super().__init__()
        self._run = source.run
        current = source.cell if isinstance(source, Stored) else None
        others = [
            (study, cell)
            for study in studies
            for cell in study.cells
            if cell is not current and not cell.setup.design
        ]
        others.sort(
            key=lambda other: (_dissimilarity(source, other[1]), current not in other[0].cells)
        )
        self._choices: list[tuple[str, str, Source]] = [
            (
                cell.label,
                study.name if cell.holds(source.run) or cell.setup.observation else "to simulate",
                Stored(cell, 0).at(source.run),
            )
            for study, cell in others
        ]
        if isinstance(source, Changed):
            without = "the what-if" if source.is_disturbed else "the changes"
            self._choices.insert(0, (f"this run without {without}", "", source.origin))
        if following:
            self._choices.append((f"run {following.run}, the next in the list", "", following))
        copy = Fresh(source.setup, source.seed, source.run)
        self._choices.append(
            ("a copy of this flight", "", source)
            if source.setup.observation
            else ("a copy of this run, to edit with e", "", copy)
        )

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog list") as dialog:
            dialog.border_title = f"Compare with run {self._run} of"
            dialog.border_subtitle = "enter picks, esc cancels"
            yield Table()

    def on_mount(self) -> None:
        cells, studies = ([printable(choice[part]) for choice in self._choices] for part in (0, 1))
        self.query_one(Table).fill([text_column("cell", cells), text_column("study", studies, 20)])

    def on_table_opened(self) -> None:
        self.action_close(self._choices[self.query_one(Table).item or 0][2])


def _dissimilarity(source: Source, cell: CellEntry) -> tuple[bool, bool, int]:
    """A sort key: the most similar cells first, then identical cells, then other starts."""
    ours, theirs = source.setup.parameters, cell.setup.parameters
    differing = {name for name in ours | theirs if ours.get(name) != theirs.get(name)}
    other_start = cell.seed != source.seed or bool(differing & {"birds", "start", "arena"})
    return other_start, not differing, len(differing)
