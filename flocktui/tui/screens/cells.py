"""The first screen: studies, their cells, and how the highlighted cell's runs end."""

import asyncio
import textwrap
from collections.abc import Callable
from functools import partial
from itertools import chain, repeat
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.widgets import Static

from flocktui.engine.core.labels import value_text
from flocktui.engine.core.wording import with_unit

from ...data.catalog import Catalog, Contents
from ...data.entries import CellEntry, StudyEntry
from ...data.filters import is_about, matching, terms_of
from ...data.replay import load_kernels
from ...data.run_lists import RunList, most_unusual, parameter_columns, runs_of
from ...render.cell_table import identities, means, shown_variables, typical_final_states
from ...render.meanings import column_notes
from ...render.text import printable
from ..background import in_background
from ..widgets.finding import FindingPicture
from ..widgets.gallery import Gallery
from ..widgets.table import Column, text_column
from ..widgets.tabs import TabLine
from .filtered import FilteredPage
from .prompt import NoticeScreen

_STARTUP_DELAY = 0.15  # seconds for the first gallery to load, before other background work
_POLL_INTERVAL = 2  # seconds
_BAR_WIDTH = 20
_TALL = 40  # the fewest rows at which the details also list every parameter


class CellsScreen(FilteredPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "u",
            "unusual",
            "Unusual",
            show=False,
            tooltip="List the most unusual runs of these cells",
        ),
        Binding("c", "chart", "Chart", tooltip="Chart this cell and its sweeps"),
        Binding("a", "answer", "Answer", tooltip="Read the whole answer of this analysis"),
        Binding("tab", "study(1)", "Study", tooltip="Next study"),
        Binding("shift+tab", "study(-1)", "Previous study", show=False),
    ]

    def __init__(self, catalog: Catalog) -> None:
        super().__init__("Filter cells (birds > 20 small), or find runs (inverted_v, leaders > 5)")
        self.catalog, self.contents = catalog, Contents()
        self._tab = 0
        self._tabs, self._gallery, self._finding = TabLine(), Gallery(), FindingPicture()
        self._progress = Static(classes="remark", markup=False)
        self._answer = Static(id="answer", markup=False)
        self._details = Static(id="details", markup=False)
        self._gallery_cell: object = None

    def notes(self) -> str:
        return (
            "A cell is one setting of the parameters. After those, "
            "its columns are means and shares. "
            "A dot stands for a default. Click a header to sort, and a row twice to open it.\n\n"
            "Conditions on parameters filter the cells. With any other, Enter finds the runs that "
            "fit, in all of "
            f"them.\n\n{column_notes(shown_variables(self.study.cells if self.study else []))}"
        )

    def compose(self) -> ComposeResult:
        yield from (self.breadcrumbs, self._tabs, self._progress, self._answer, self.filter)
        yield from (self.fault, self.table, self.meaning, self._details, self._finding)
        yield from (self._gallery, self.footer())

    def on_mount(self) -> None:
        self._progress.display = self._answer.display = False
        self._watch_folder()

    @work
    async def _watch_folder(self) -> None:
        counter = self.set_interval(
            0.3, lambda: self._details.update(f"Read {self.catalog.cells_read} cells…")
        )
        contents = await in_background(lambda: self.catalog.scan(at_a_glance=True))
        counter.stop()
        self._show(contents, first=True)
        self._load_kernels()
        for pause in chain([_STARTUP_DELAY], repeat(_POLL_INTERVAL)):
            await asyncio.sleep(pause)
            if (
                self.is_current
                and (contents := await in_background(self.catalog.scan)) != self.contents
            ):
                self._show(contents, first=False)

    @work
    async def _load_kernels(self) -> None:
        await asyncio.sleep(_STARTUP_DELAY)
        await in_background(load_kernels)
        self._gallery.draw()  # leaders can be marked now that the kernels are loaded

    def _show(self, contents: Contents, *, first: bool) -> None:
        setup = self.cell.setup if self.cell else None
        names = [study.name for study in contents.studies]
        folders = [study.folder for study in contents.studies]
        stays = self.study is not None and self.study.folder in folders
        if self.study and stays:
            name, folder = self.study.name, self.study.folder
            self._tab = names.index(name) if name in names else folders.index(folder)
        elif first or self.study or not contents.problems:
            self._tab = max(
                range(len(names)),
                key=lambda index: (
                    contents.studies[index].modified,
                    str(folders[index]),
                    bool(contents.studies[index].planned_runs),
                    bool(contents.studies[index].answer),
                    -index,
                ),
                default=0,
            )
        else:
            self._tab = len(names)
        self.contents = contents
        self._fill(afresh=not stays)
        if stays and self.study:  # cells may have come and gone before the highlighted one
            setups = [cell.setup for cell in self.study.cells]
            self.table.highlight(setups.index(setup) if setup in setups else None)

    @property
    def study(self) -> StudyEntry | None:
        return self.contents.studies[self._tab] if self._tab < len(self.contents.studies) else None

    @property
    def cell(self) -> CellEntry | None:
        item = self.table.item
        return None if self.study is None or item is None else self.study.cells[item]

    def on_tab_line_chosen(self, event: TabLine.Chosen) -> None:
        self.action_study(event.index - self._tab)

    def action_study(self, way: int) -> None:
        self._tab = (self._tab + way) % len(self._tabs.names)
        self._fill(afresh=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "study":
            return len(self._tabs.names) > 1
        if action == "answer":
            return bool(self.study and self.study.answer)
        if action in ("chart", "unusual", "filter"):
            return self.study is not None
        return super().check_action(action, parameters)

    def on_resize(self) -> None:
        if self.table.columns:
            item = self.table.item
            self._fill(afresh=False)
            self.table.highlight(item)

    def _fill(self, *, afresh: bool) -> None:
        study, problems = self.study, self.contents.problems
        if study:
            named = identities(study.cells, self.size.width)
            columns = [
                Column(header, values, texts.__getitem__, max(map(len, texts)), left, unit, about)
                for header, values, texts, unit, about, left in (*named, *means(study.cells))
            ]
        else:
            named, files, reasons = (
                [],
                *([printable(problem[part]) for problem in problems] for part in (0, 1)),
            )
            columns = [
                text_column("file", files, 36),
                text_column("reason", [reason[:39] for reason in reasons]),
            ]
        self.table.fill(
            columns, afresh=afresh, pinned=1 if study and study.answer else max(1, len(named))
        )
        self.filtered(complain=False)
        self.table.styles.height = max(
            3,
            min(len(columns[0].values) + self.table.header_rows, (self.size.height - 7) * 11 // 20),
        )
        names = [printable(entry.name) for entry in self.contents.studies]
        self._tabs.show(names + ([f"Unreadable ({len(problems)})"] if problems else []), self._tab)
        self.say_where(self.catalog.name, *([study.name] if study else []))
        self._answer.update(_opening(study.answer if study else [], self.size))
        self._answer.display = bool(study and study.answer)
        self._progress.update(_progress(study))
        self._progress.display = bool(study and study.planned_runs)
        self.refresh_bindings()

    def apply_filter(self, text: str) -> None:
        if self.study:
            parameters = parameter_columns(self.study.cells)
            known = parameters.columns, parameters.variables
            self.table.keep(
                matching([term for term in terms_of(text) if is_about(term, *known)], *known)
            )

    def filter_accepted(self) -> None:
        if self.study:
            parameters = parameter_columns(self.study.cells)
            terms = terms_of(self.filter.value)
            if others := [
                term[0]
                for term in terms
                if not is_about(term, parameters.columns, parameters.variables)
            ]:
                self.run_worker(
                    self._list_runs(
                        "Runs of", runs_of, " ".join(condition.strip() for condition in others)
                    )
                )

    async def action_unusual(self) -> None:
        await self._list_runs(
            "The most unusual runs of", lambda cells: most_unusual(runs_of(cells))
        )

    async def _list_runs(
        self, heading: str, find: Callable[[list[CellEntry]], RunList], conditions: str = ""
    ) -> None:
        from .runs import RunsScreen

        if self.study:
            cells = [self.study.cells[item] for item in sorted(self.table.order)]
            title = f"{heading} {self.study.name}, {len(cells):,} cells"
            await self.open(
                RunsScreen(title, partial(find, cells), self.contents.studies, conditions)
            )

    def on_table_highlighted(self) -> None:
        study, cell, item = self.study, self.cell, self.table.item
        if study and cell:
            self._details.update(_details(study, cell, is_tall=self.size.height >= _TALL))
        else:
            problem = () if study or item is None else self.contents.problems[item]
            self._details.update("\n".join(map(printable, problem)))
        finding = cell.finding if cell else None
        self._finding.load(finding)
        self._details.display = not finding
        self._gallery.display = not finding or self.size.height >= _TALL
        if cell is not self._gallery_cell:
            self._gallery_cell = cell
            self._gallery.load(
                partial(typical_final_states, cell)
                if cell and cell.count and not cell.remark
                else None
            )

    async def on_table_opened(self) -> None:
        from .runs import RunsScreen

        if cell := self.cell:
            title = cell.label if cell.setup.design else f"{cell.label}  seed {cell.seed}"
            await self.open(RunsScreen(title, partial(runs_of, [cell]), self.contents.studies))

    async def action_answer(self) -> None:
        if self.study:
            await self.open(
                NoticeScreen(
                    printable(self.study.name), "\n\n".join(map(printable, self.study.answer))
                )
            )

    async def action_chart(self) -> None:
        from .chart import ChartScreen  # plotext is not needed until now

        if self.study and self.cell:
            await self.open(ChartScreen(self.study, self.cell))


def _opening(answer: list[str], size: Size) -> str:
    """As much of an analysis's answer as leaves room for its table and its gallery."""
    lines = [
        part for line in answer for part in textwrap.wrap(printable(line), max(20, size.width - 2))
    ]
    room = max(2, size.height // 5)
    return "\n".join(
        lines if len(lines) <= room else [*lines[: room - 1], "… Press a for the rest."]
    )


def _progress(study: StudyEntry | None) -> str:
    if not (study and study.planned_runs):
        return ""
    done = sum(cell.count for cell in study.cells)
    bar = ("#" * (_BAR_WIDTH * done // study.planned_runs)).ljust(_BAR_WIDTH, ".")
    return f"The workflow has not finished: [{bar}] {done:,} of {study.planned_runs:,} runs"


def _details(study: StudyEntry, cell: CellEntry, *, is_tall: bool) -> Text:
    index, counts = study.cells.index(cell), cell.summary.formations
    facts = {
        "Note": cell.remark,
        "Ends as": ", ".join(
            f"{name} {count / counts.total():.1%}" for name, count in counts.most_common()
        ),
    }
    if is_tall:
        settings = (
            with_unit(f"{name}={value_text(value)}", cell.setup.describe(name).unit)
            for name, value in cell.setup.parameters.items()
        )
        facts["Sweeps"] = ", ".join(
            name for name, sweep in study.sweeps.items() if index in sweep.cells
        )
        facts[f"Seed {cell.seed}"] = "  ".join(settings)
    lines = (
        Text.assemble((f"{name}: ", "bold"), printable(text))
        for name, text in facts.items()
        if text
    )
    return Text("\n").join(lines)
