"""Answers the questions of the thesis's future work, from a study's cells of migrants."""

from functools import partial

import xarray as xr

from ...core.variables import Variable
from ...indicators.field_savings import DRAG_CAVEAT
from ...report.analysis import Analysis
from ...report.contents import Chapter, Illustration, ReportSection
from ...report.figures.final_states import typical_of
from ...store.manifest import Cell
from .questions import QUESTIONS
from .series import AS_REAL_BIRDS, V_AS_REAL_BIRDS, Series, sheet

_OURS = (
    "The thesis proposes these questions (§7.2) but gives no rules for them, so the rules are "
    f"ours. The gains in range are a ceiling. {DRAG_CAVEAT}"
)
_MODELS = ("migrants", "small_migrants")
_GUSTS_SHOWN = (0, 1, 3)


class Outlook(Analysis):
    name = "outlook"
    indicators = ("formation", "line_share", "drag_saving", "height_spread")

    def cells(self) -> list[Cell]:
        return [cell for cell in self.results.manifest.simulated if cell.setup.model in _MODELS]

    def dataset(self) -> xr.Dataset | None:
        """The share of Vs by gust, by the model's own lengths and by those of real birds."""
        gust = Series(self.results, "gust")
        shares = {
            name: (
                "gust",
                [gust.mean(value, name).mean for value in gust.cells],
                about.attributes(),
            )
            for name, about in {
                "share_v": Variable("Share of runs: V"),
                AS_REAL_BIRDS: V_AS_REAL_BIRDS,
            }.items()
        }
        return xr.Dataset(shares, {"gust": list(gust.cells)}) if len(gust.cells) > 1 else None

    def section(self) -> ReportSection:
        results = self.results
        answered = [
            (question, ask.__name__, answer)
            for question, ask in QUESTIONS.items()
            if (answer := ask(results))
        ]
        if not answered:
            return ReportSection()
        pictures = [
            Illustration(
                f"outlook-{name}",
                f"Question {list(QUESTIONS).index(question) + 1}",
                f"{answer.caption} Means, with 95% intervals.",
                partial(sheet, answer.panels),
            )
            for question, name, answer in answered
        ]
        context = {"answered": answered, "ours": _OURS}
        chapters = [
            Chapter("outlook", "The thesis's future work", "outlook.html", pictures, context)
        ]
        if len(answered) < len(QUESTIONS):
            return ReportSection(chapters)
        wanted = ({"model": "migrants", "gust": gust} for gust in _GUSTS_SHOWN)
        cells = list(filter(None, map(results.find_exactly, wanted)))
        caption = (
            "How 25 birds end in still air and in gusts. Each is the lowest-numbered run of its "
            "cell's commonest formation, as named by the model's own regions. Birds that slip out "
            "of those shallow regions count as leaders, even where they keep their V."
        )
        return ReportSection(
            chapters,
            question="What do effort, gusts and height do to the V?",
            answer=[*(f"{question} {answer.short}" for question, _, answer in answered), _OURS],
            opening=Illustration("endings", "Typical endings", caption, partial(typical_of, cells)),
        )
