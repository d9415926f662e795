"""The first screen: studies, their cells, and how the highlighted cell's runs end."""

import asyncio
from collections.abc import Callable
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from ...data.catalog import Catalog, Contents
from ...data.entries import CellEntry, StudyEntry
from ...data.filters import is_about, matching, terms_of
from ...data.replay import load_kernels
from ...data.run_lists import RunList, most_unusual, parameter_columns, runs_of
from ...data.sources import Source, Stored
from ...render.cell_table import identities, means, shown_variables, typical_final_states
from ...render.cell_text import details, opening
from ...render.meanings import column_notes
from ...render.status import progress_line
from ...render.text import clipped, printable
from ..background import in_background
from ..widgets.finding import FindingPicture
from ..widgets.gallery import Gallery
from ..widgets.key_line import KeyLine
from ..widgets.lines import Line
from ..widgets.table import Column, text_column
from ..widgets.tabs import TabLine
from .filtered import FilteredPage
from .fitting import Fitting
from .prompt import NoticeScreen
from .study_actions import StudyActions

if TYPE_CHECKING:
    from ...data.study_file import StudyFile

_STARTUP_DELAY = 0.15  # seconds for the first gallery to load, before other background work
_POLL_INTERVAL = 2  # seconds
_TALL = 40  # the fewest rows at which the details also list every parameter


class CellsScreen(FilteredPage, StudyActions, Fitting):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "answer", "Answer", tooltip="Read the whole answer of this analysis"),
        Binding("tab", "study(1)", "Study", tooltip="Next study"),
        Binding("shift+tab", "study(-1)", "Previous study", show=False),
        Binding("c", "chart", "Chart", tooltip="Chart this cell and its sweeps"),
        Binding("u", "unusual", "Unusual", tooltip="List the most unusual runs of these cells"),
    ]

    def __init__(self, catalog: Catalog, study_file: "StudyFile | None" = None) -> None:
        super().__init__("Filter cells (birds > 20 small), or find runs (inverted_v, leaders > 5)")
        self.catalog, self.contents = catalog, Contents()
        self._tab, self.study_file = 0, study_file
        self._tabs, self._gallery, self._finding = TabLine(), Gallery(), FindingPicture()
        self._progress = Line("remark")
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
        yield from (self._gallery, KeyLine())

    def on_mount(self) -> None:
        self._answer.display = False
        self.follow_status()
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
        setup, studies = self.cell.setup if self.cell else None, contents.studies
        # Once a workflow ends, its tabs give way to those of its results.
        folder = self.study and self.study.folder
        of_folder = [index for index, tab in enumerate(studies) if tab.folder == folder]
        same = [
            index for index in of_folder if self.study and studies[index].name == self.study.name
        ]
        stays = bool(same)
        if same or of_folder or first or self.study or not contents.problems:
            self._tab = max(
                same or of_folder or range(len(studies)),
                key=lambda index: (
                    studies[index].modified,
                    str(studies[index].folder),
                    bool(studies[index].planned_runs),
                    bool(studies[index].answer),
                    -index,
                ),
                default=0,
            )
        else:
            self._tab = len(studies)
        self.contents = contents
        self._fill(afresh=not stays)
        if stays and self.study:  # cells may have come and gone before the highlighted one
            setups = [cell.setup for cell in self.study.cells]
            if setup is None or setups.count(setup) < 2:  # rows that share a cell never come or go
                self.table.highlight(setups.index(setup) if setup in setups else None)

    @property
    def study(self) -> StudyEntry | None:
        return self.contents.studies[self._tab] if self._tab < len(self.contents.studies) else None

    @property
    def cell(self) -> CellEntry | None:
        item = self.table.item
        return None if self.study is None or item is None else self.study.cells[item]

    @property
    def folder(self) -> Path | None:
        if self.study_file:
            return self.catalog.root
        return self.study.folder if self.study and self.study.is_study else None

    @property
    def real_birds(self) -> Source | None:
        return Stored(self.cell, 0) if self.cell and self.cell.setup.observation else None

    def show_status(self) -> None:
        tabs = [tab for tab in self.contents.studies if tab.folder == self.folder]
        self._progress.show(
            progress_line(self.status, tabs, is_new=bool(self.study_file) and not tabs)
        )

    async def after_forecast(self, has_started: bool | None) -> None:
        if self.study_file and self.study_file.folder != self.catalog.root:  # it has a new name
            self.catalog = Catalog(self.study_file.folder, is_to_come=True)
        self.read_status()
        if has_started:
            await self.action_jobs()

    async def action_jobs(self) -> None:
        from .jobs import JobsScreen

        if self.folder:
            await self.open(JobsScreen(self.folder, self.study_file), self.after_forecast)

    def on_tab_line_chosen(self, event: TabLine.Chosen) -> None:
        self.action_study(event.index - self._tab)

    def action_study(self, way: int) -> None:
        self._tab = (self._tab + way) % len(self._tabs.names)
        self._fill(afresh=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "study":
            return len(self._tabs.names) > 1
        if action == "jobs":
            return self.status is not None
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
                for header, values, texts, unit, about, left in (
                    *named,
                    *means(study.cells, study.indicators),
                )
            ]
        else:
            named, files, reasons = (
                [],
                *([printable(problem[part]) for problem in problems] for part in (0, 1)),
            )
            columns = [
                text_column("file", files, 36),
                text_column("reason", [clipped(reason, 39) for reason in reasons]),
            ]
        self.table.fill(
            columns, afresh=afresh, pinned=1 if study and study.answer else max(1, len(named))
        )
        self.filtered(complain=False)
        has_picture = study and any(cell.finding for cell in study.cells)
        room = self.size.height // 4 if has_picture else (self.size.height - 7) * 11 // 20
        self.table.styles.height = max(
            3, min(len(columns[0].values) + self.table.header_rows, room)
        )
        names = [printable(entry.name) for entry in self.contents.studies]
        self._tabs.show(names + ([f"Unreadable ({len(problems)})"] if problems else []), self._tab)
        self.say_where(
            self.study_file.path.name if self.study_file else self.catalog.name,
            *([study.name] if study else []),
        )
        self._answer.update(opening(study.answer if study else [], *self.size))
        self._answer.display = bool(study and study.answer)
        self.table.display = bool(study or problems)
        if self.table.display and self.focused is None:
            self.set_focus(self.table)
        self.read_status()
        self.show_status()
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
            self._details.update(details(study, cell, is_tall=self.size.height >= _TALL))
        else:
            problem = () if study or item is None else self.contents.problems[item]
            self._details.update("\n".join(map(printable, problem)))
        self.refresh_bindings()
        finding = cell.finding if cell else None
        self._finding.load(finding)
        self._details.display = not finding and self.table.display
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
            await self.open(RunsScreen(cell.place, partial(runs_of, [cell]), self.contents.studies))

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
