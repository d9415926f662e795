"""A page with a table that a line of conditions filters."""

from abc import abstractmethod
from typing import ClassVar

from textual import on
from textual.binding import Binding, BindingType
from textual.widgets import Input, Static

from flocktui.engine.support.inputs import InputError

from ...render.text import printable
from ..widgets.lines import Line
from ..widgets.table import Table
from .base import Page


class FilteredPage(Page):
    AUTO_FOCUS = "Table"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "slash", "filter", "Filter", priority=True, tooltip="Filter by formation or condition"
        ),
        Binding("f", "filter", "Filter", show=False),
    ]

    def __init__(self, examples: str) -> None:
        super().__init__()
        self.table, self.meaning = Table(), Line("meaning")
        self.fault = Static(classes="remark", markup=False)
        self.fault.display = False
        self.filter = Input(placeholder=examples, id="filter", compact=True, select_on_focus=False)

    @abstractmethod
    def apply_filter(self, text: str) -> None:
        """Filter the table. Raises InputError if the text cannot be parsed."""

    @on(Table.Highlighted)
    def _explain_column(self) -> None:
        self.meaning.show(self.table.meaning)

    def complain(self, words: str) -> None:
        self.fault.update(printable(words))
        self.fault.display = bool(words)

    def action_filter(self) -> None:
        self.set_focus(self.filter.add_class("-open"))

    def on_input_changed(self) -> None:
        self.filtered(complain=False)  # the filter may be half typed

    def on_input_submitted(self) -> None:
        if self.filtered():
            self.filter.set_class(bool(self.filter.value), "-open")
            self.table.focus()
            self.filter_accepted()

    def filter_accepted(self) -> None:
        pass

    def filtered(self, *, complain: bool = True) -> bool:
        try:
            self.complain("")
            self.apply_filter(self.filter.value)
        except InputError as error:
            self.complain(str(error) if complain else "")
            return False
        if self.filter.value and self.table.columns and not len(self.table.order):
            self.complain("Nothing fits. Esc clears the filter.")
        return True

    def can_go_back(self) -> bool:
        return self.filter.has_class("-open") or super().can_go_back()

    async def action_back(self) -> None:
        if self.filter.has_class("-open"):
            self.filter.value = ""
            self.on_input_submitted()
        else:
            await super().action_back()
