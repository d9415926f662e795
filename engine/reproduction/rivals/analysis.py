"""Compares a study's cells of the rival models with the thesis's claims about them."""

from functools import cached_property, partial

from ...core.wording import cell_name, with_interval
from ...indicators.by_chance import random_line_share
from ...indicators.field_savings import DRAG_CAVEAT
from ...report.contents import Chapter, FigureSpec, Outline, ReportPart, ReportSection
from ...report.effects import best_of
from ...report.figures.final_states import typical
from ...report.table import Entry, Heading, ReportTable
from ...store.analysis_files import LabelledArrays
from ...store.manifest import Cell
from ...support.inputs import counted
from ...support.statistics import estimate
from .. import verdicts
from ..cells import RIVALS, large, rival, with_cells
from . import figures
from .claims import RIVAL_CLAIMS

_STRIP = "Run 0 of each model at equal intervals. Wings are to scale, and a tail shows the heading."
_STARTS = {
    "2.6": ("random", "random positions"),
    "2.7": ("circle", "a circle"),
    "2.8": ("line", "a line"),
}
_FIGURES = (
    (list(map(rival, RIVALS)), figures.COMPARED, FigureSpec(
        "rivals", "The models compared",
        f"At their default settings, in {{runs}} a cell, with 95% intervals. {DRAG_CAVEAT}",
        figures.comparison)),
    ([rival("reynolds")], [], FigureSpec(
        "figure-2.5", "Figure 2.5",
        "The largest flock at the end of Reynolds's first three runs, turned to fly upward.",
        figures.school)),
    *(
        ([rival("reynolds", start), rival("fuzzy", start)], [rival("flake", start)], FigureSpec(
            f"figure-{number}", f"Figure {number}", f"From {words}. {_STRIP}",
            partial(figures.strips, start)))
        for number, (start, words) in _STARTS.items()
    ),
)  # fmt: skip
"""The cells that each figure needs, those that it uses if they are there, and the figure."""


class Rivals(ReportPart):
    name = "rivals"
    indicators = ("formation", "line_share", "drag_saving", "polarization", "flocks")

    def cells(self) -> list[Cell]:
        return [cell for cell in self.results.manifest.fixed if cell.setup.model in RIVALS]

    @cached_property
    def _findings(self) -> list[verdicts.Finding]:
        return [finding for finding in RIVAL_CLAIMS.tested(self.results) if finding.checks]

    def dataset(self) -> LabelledArrays | None:
        return verdicts.claims_dataset(self._findings)

    @cached_property
    def _pictures(self) -> list[FigureSpec]:
        return [
            with_cells(picture, self.results, [*needs, *others])
            for needs, others, picture in _FIGURES
            if all(map(self.results.find, needs))
        ]

    @cached_property
    def _compared(self) -> list[Cell]:
        """The large birds and each rival at their defaults, if the study is about just that."""
        cells = list(filter(None, map(self.results.find_exactly, (large(), *map(rival, RIVALS)))))
        return cells if len(cells) > len(RIVALS) and self._findings else []

    def outline(self) -> Outline:
        if not (cells := self._compared):
            return Outline(self._pictures)
        caption = "How 25 birds end under the thesis's rules, and in run 0 of two rivals."
        opening = FigureSpec("endings", "Endings", caption, typical, [cells[0], *cells[2:]])
        return Outline(self._pictures, opening, "Do the earlier models make birds fly in lines?")

    def section(self) -> ReportSection:
        results, findings = self.results, self._findings
        if not (self._pictures or findings):
            return ReportSection()
        context = {"findings": findings, "verdicts": verdicts}
        chapters = [Chapter("rivals", "Rival models", "rivals.html", self._pictures, context)]
        tables = {"rival-claims": verdicts.claims_table(findings)} if findings else {}
        if not (cells := self._compared):
            return ReportSection(chapters, tables)

        tried = [cell for cell in self.cells() if cell.parameters["start"] == "random"]
        best, held_out = best_of(results, tried, "line_share")
        confirmed = estimate(results.column(best, "line_share")[held_out])
        rows: list[list[Entry]] = [
            [cell.setup.title, cell.runs, results.mean(cell, "line_share")] for cell in cells
        ]
        columns = [
            Heading("Model"),
            Heading("Runs", ",d"),
            Heading("Share of birds in lines", ".2f"),
        ]
        answer: list[str | ReportTable] = [
            "In flocks of 25 at their default settings, the models put these shares of birds in "
            f"lines, where random positions put {random_line_share(cells[0].setup).mean:.2f}.",
            ReportTable("Birds in lines", "", columns, rows),
            f"Of {len(tried)} settings of the rivals with a random start, the best in the first "
            f"half of the runs is: {cell_name(best.setup)}. In the other "
            f"{counted(confirmed.runs, 'run')} it reaches {with_interval(confirmed, '.2f')}.",
            f"Of the thesis's {verdicts.tally(findings)}",
        ]
        return ReportSection(chapters, tables, answer)
