"""A list of runs, with a preview of the highlighted run's final state."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from textual import work
from textual.app import ComposeResult

from flocktui.engine.core.labels import value_text
from flocktui.engine.support.inputs import InputError

from ...data.entries import CellEntry, StudyEntry
from ...data.filters import EXAMPLES, matching
from ...data.replay import Replay
from ...data.run_lists import RunList
from ...data.sources import Source, Stored, stored_source
from ...render.meanings import column_notes, meaning
from ...render.text import printable, short_name, short_unit, value_words, with_short_unit
from ..background import in_background
from ..widgets.gallery import Gallery
from ..widgets.key_line import KeyLine
from ..widgets.table import Column
from .filtered import FilteredPage
from .player import PlayerScreen


class RunsScreen(FilteredPage):
    def __init__(
        self,
        title: str,
        find: Callable[[], RunList],
        studies: Sequence[StudyEntry],
        conditions: str = "",
    ) -> None:
        super().__init__(f"Filter, such as:  {EXAMPLES}")
        self._heading, self._find, self._studies, self._conditions = (
            title,
            find,
            studies,
            conditions,
        )
        self._runs: RunList | None = None
        self._preview = Gallery()

    def notes(self) -> str:
        shown = (
            {name: self._runs.variables[name] for name in self._runs.shown} if self._runs else {}
        )
        return (
            "A filter keeps the runs that meet all its conditions, and are any of its formations:\n"
            f"{EXAMPLES}\n\n{column_notes(shown)}"
        )

    def compose(self) -> ComposeResult:
        yield from (self.breadcrumbs, self.filter, self.fault, self.table, self.meaning)
        yield from (self._preview, KeyLine())

    def on_mount(self) -> None:
        self.say_where(self._heading)
        self.filter.value = self._conditions
        self.filter.set_class(bool(self._conditions), "-open")
        self._load()

    @work
    async def _load(self) -> None:
        try:
            self._runs = runs = await in_background(self._find)
        except InputError as error:
            self.complain(str(error))
            return
        self.table.fill([_column(runs, name) for name in runs.shown])
        self.filtered()

    def apply_filter(self, text: str) -> None:
        if self._runs:
            self.table.keep(matching(text, self._runs.columns, self._runs.variables))
            counts = f"{len(self.table.order):,} of {len(self._runs.cell):,} runs"
            self.say_where(self._heading, status=counts)

    def _run(self, item: int) -> tuple[CellEntry, int]:
        assert self._runs is not None
        return self._runs.cells[self._runs.cell[item]], int(self._runs.number[item])

    def _source(self, item: int) -> Source | None:
        try:
            return stored_source(*self._run(item))
        except InputError as error:
            self.complain(str(error))
        return None

    def on_table_highlighted(self) -> None:
        item = self.table.item
        self._preview.load(None if item is None else partial(_final_state, *self._run(item)))

    async def on_table_opened(self) -> None:
        order, item = self.table.order, self.table.item
        if item is not None and (source := self._source(item)):

            def neighbour(index: int) -> Source | None:
                return self._source(order[index]) if 0 <= index < len(order) else None

            index, flight = int((order == item).argmax()), self._run(item)[0].beside
            beside = Stored(flight, 0) if flight else None
            player = PlayerScreen(source, neighbour, index, self._studies, beside)
            await self.open(player, lambda _: self.table.highlight(int(order[player.index])))


def _final_state(cell: CellEntry, number: int, room: int) -> list[tuple[str, Replay]]:
    stills = [(f"{cell.name_of(number).capitalize()} ends", Replay(cell.stills([number])[0]))]
    if cell.beside and room > 1:
        stills.append(("The real birds", Replay(cell.beside.stills([0])[0])))
    return stills


def _column(runs: RunList, name: str) -> Column:
    values, variable = runs.columns[name], runs.variables[name]
    units, about = (
        [cell.summary.variables.get(name, variable).unit for cell in runs.cells],
        meaning(name, variable),
    )
    if described := [
        cell.setup.describe(name) for cell in runs.cells if name in cell.setup.parameters
    ]:
        units = [
            cell.setup.describe(name).unit if name in cell.setup.parameters else ""
            for cell in runs.cells
        ]
        variable = variable._replace(
            unit=" or ".join(dict.fromkeys(each.unit for each in described))
        )
        about = f"{name}: {described[0].meaning}"
    is_mixed = " or " in variable.unit

    def bare_text(item: int) -> str:
        setup = runs.cells[runs.cell[item]].setup
        if name in setup.parameters and not (setup.design and name in setup.design.varied):
            return printable(value_text(setup.parameters[name]))
        return value_words(values[item], runs.variables[name])

    def text(item: int) -> str:
        return with_short_unit(bare_text(item), units[runs.cell[item]] if is_mixed else "")

    is_text = values.dtype.kind == "U"
    widest = (
        [np.char.str_len(values).argmax()]
        if is_text
        else np.argsort(np.nan_to_num(values * 1.0))[[0, -1]]
    )
    width = max(len(text(int(item))) for item in widest)
    keys = np.arange(len(values)) if name == "run" else values
    header, unit = short_name(name, runs.variables), "" if is_mixed else short_unit(variable.unit)
    width += is_mixed * max(map(len, units))
    return Column(header, keys, text, width if is_text else max(width, 4), is_text, unit, about)
