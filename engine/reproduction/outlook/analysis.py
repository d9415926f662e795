"""Answers the questions of the thesis's future work, from a study's cells of migrants."""

from functools import cached_property, partial

from ...core.variables import Variable
from ...core.wording import runs_text
from ...indicators.field_savings import DRAG_CAVEAT
from ...report.contents import Chapter, FigureSpec, Outline, ReportPart, ReportSection
from ...report.figures.final_states import typical
from ...store.analysis_files import LabelledArrays
from ...store.manifest import Cell
from .questions import QUESTIONS, Answer, answers
from .series import AS_REAL_BIRDS, V_AS_REAL_BIRDS, Series, cells_of, panel_grid, tables

_OURS = (
    "The thesis proposes these questions (§7.2) but gives no rules for them, so the rules are "
    f"ours. The gains in range are a ceiling. {DRAG_CAVEAT}"
)
_MODELS = ("migrants", "small_migrants")
_GUSTS_SHOWN = (0, 1, 3)


class Outlook(ReportPart):
    name = "outlook"
    indicators = ("formation", "line_share", "drag_saving", "height_spread")

    def cells(self) -> list[Cell]:
        return [cell for cell in self.results.manifest.fixed if cell.setup.model in _MODELS]

    def dataset(self) -> LabelledArrays | None:
        """The share of Vs by gust, by the model's own lengths and by those of real birds."""
        gust = Series(self.results, "gust")
        shares: LabelledArrays = {
            name: (
                ["gust"],
                [gust.mean(value, name).mean for value in gust.cells],
                about.attributes(),
            )
            for name, about in {
                "share_v": Variable("Share of runs: V"),
                AS_REAL_BIRDS: V_AS_REAL_BIRDS,
            }.items()
        }
        return shares | {"gust": (["gust"], list(gust.cells), {})} if len(gust.cells) > 1 else None

    @cached_property
    def _answered(self) -> list[tuple[str, str, Answer]]:
        return answers(self.results)

    @cached_property
    def _pictures(self) -> list[FigureSpec]:
        pictures = []
        for question, name, answer in self._answered:
            cells = cells_of(answer.panels)
            title = f"Question {list(QUESTIONS).index(question) + 1}"
            runs = runs_text(cell.runs for cell in cells)
            caption = f"{answer.caption} Means of {runs} a cell, with 95% intervals."
            draw = partial(panel_grid, answer.panels)
            pictures.append(FigureSpec(f"outlook-{name}", title, caption, draw, cells))
        return pictures

    def outline(self) -> Outline:
        if len(self._answered) < len(QUESTIONS):
            return Outline(self._pictures)
        wanted = ({"model": "migrants", "gust": gust} for gust in _GUSTS_SHOWN)
        cells = list(filter(None, map(self.results.find_exactly, wanted)))
        caption = (
            "How 25 birds end in still air and in gusts. Each is the lowest-numbered run of its "
            "cell's commonest formation, as named by the model's own regions. Birds that slip out "
            "of those shallow regions count as leaders, even where they keep their V."
        )
        opening = FigureSpec("endings", "Typical endings", caption, typical, cells)
        return Outline(self._pictures, opening, "What do effort, gusts and height do to the V?")

    def section(self) -> ReportSection:
        if not (answered := self._answered):
            return ReportSection()
        by_name = {
            name: [*tables(answer.panels, question), *answer.more_tables]
            for question, name, answer in answered
        }
        files = {
            f"outlook-{name}-{count}": table
            for name, of_question in by_name.items()
            for count, table in enumerate(of_question, 1)
        }
        context = {"answered": answered, "tables": by_name, "ours": _OURS}
        title = "The thesis's future work"
        chapters = [Chapter("outlook", title, "outlook.html", self._pictures, context)]
        if len(answered) < len(QUESTIONS):
            return ReportSection(chapters, files)
        lines = [f"{question} {answer.short}" for question, _, answer in answered]
        return ReportSection(chapters, files, [*lines, f"{_OURS} {_basis(self.cells())}"])


def _basis(cells: list[Cell]) -> str:
    return (
        f"Each number rests on {runs_text(cell.runs for cell in cells)}, or for the best of "
        "several settings on the half that did not pick it. Brackets hold 95% intervals, each by "
        "itself, and the tests of differences are corrected by Holm's method."
    )
